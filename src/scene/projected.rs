//! A data set made ready for drawing.

use rayon::prelude::*;

use super::Extent;
use crate::cancel::CancelToken;
use crate::engine::{Analysis, Staged};
use crate::error::Result;
use crate::geo::{Aspect, WorldPoint};
use crate::numbers::quantile;
use crate::trajectory::{Dataset, Summary};

const SAMPLE: usize = 20_000;
/// The share of the fixes that may lie off each side of the map.
const STRAY: f64 = 0.01;

pub struct ProjectedData {
    pub data: Staged<Dataset>,
    pub aspect: Aspect,
    /// Each fix on the map.
    pub points: Vec<WorldPoint>,
    /// Around all fixes.
    pub whole: Extent,
    /// Around the bulk of the fixes: one stray flight must not shrink a city to a dot.
    pub extent: Extent,
    /// Around the region with most of the fixes. Places are too small to show from farther away.
    pub main_region: Extent,
    pub summary: Summary,
    /// What a `column:` step can go by.
    pub attributes: Vec<String>,
    /// The speed that all but a hundredth of the fixes keep under.
    pub top_speed_mps: f64,
}

impl ProjectedData {
    pub fn of(analysis: &Analysis) -> Result<Staged<Self>> {
        let data = analysis.data();
        analysis.stage_of_fixes(("projected", ()), size_of::<WorldPoint>(), || {
            Self::in_aspect(data.clone(), Aspect::suiting(&data.positions), analysis.token())
        })
    }

    /// For data that is drawn on the map of other data.
    pub fn in_aspect(data: Staged<Dataset>, aspect: Aspect, token: &CancelToken) -> Result<Self> {
        const BATCH: usize = 1 << 16;
        token.begin("Laying out the map", data.len());
        let mut points = token.filled(data.len(), WorldPoint::default)?;
        points.par_chunks_mut(BATCH).zip(data.positions.par_chunks(BATCH)).try_for_each(
            |(points, positions)| {
                aspect.project_all(positions, points);
                token.advance(points.len())
            },
        )?;
        let stride = data.len() / SAMPLE + 1;
        let mut speeds: Vec<_> =
            data.speeds_mps.iter().step_by(stride).map(|&mps| f64::from(mps)).collect();
        let trips = (0..data.trip_count()).map(|trip| data.trip(trip).leg.fixes.clone());
        let whole = Extent::of_lines(aspect, &points, trips);
        Ok(Self {
            aspect,
            whole,
            extent: whole.without_strays(&points, STRAY),
            main_region: whole.main_region(&points, STRAY),
            summary: Summary::of(&data, token)?,
            attributes: data.attribute_names().into_iter().map(String::from).collect(),
            top_speed_mps: quantile(&mut speeds, 0.99).filter(|&speed| speed > 0.0).unwrap_or(1.0),
            points,
            data,
        })
    }

    pub fn trip_points(&self, trip: usize) -> &[WorldPoint] {
        &self.points[self.data.trip(trip).leg.fixes.clone()]
    }
}
