//! A data set made ready for drawing.

use rayon::prelude::*;

use crate::cancel::Watch;
use crate::engine::Staged;
use crate::error::Result;
use crate::geo::WorldPoint;
use crate::numbers::quantile;
use crate::trajectory::{Dataset, Summary};

const SAMPLE: usize = 20_000;

pub struct Atlas {
    pub data: Staged<Dataset>,
    /// Each fix on the map.
    pub points: Vec<WorldPoint>,
    /// Two corners around the bulk of the fixes: one stray flight must not shrink a city to a dot.
    pub extent: [WorldPoint; 2],
    pub summary: Summary,
    /// What a `column:` step can go by.
    pub attributes: Vec<String>,
    /// The speed that all but a hundredth of the fixes keep under.
    pub top_speed_mps: f64,
}

impl Atlas {
    /// `data` must have a fix.
    pub fn new(data: Staged<Dataset>, watch: &Watch) -> Result<Self> {
        const BATCH: usize = 1 << 18;
        watch.begin("Laying out the map", data.len());
        let mut points = Vec::with_capacity(data.len());
        for positions in data.positions.chunks(BATCH) {
            watch.advance(positions.len())?;
            points.par_extend(positions.par_iter().map(|&position| WorldPoint::from(position)));
        }
        let stride = data.len() / SAMPLE + 1;
        let mut speeds: Vec<_> = data.speeds_mps.iter().step_by(stride).copied().collect();
        Ok(Self {
            extent: extent(&points, 0.01),
            summary: Summary::of(&data, watch)?,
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

/// The box that leaves the share `stray` of some points off each side, unless a quarter more takes them in.
pub(super) fn extent(points: &[WorldPoint], stray: f64) -> [WorldPoint; 2] {
    let origin = points[points.len() / 2];
    let stray = if points.len() < 1000 { 0.0 } else { stray };
    let stride = points.len() / SAMPLE + 1;
    let [across, down] = [0, 1].map(|axis| {
        let mut offsets: Vec<_> =
            points.iter().step_by(stride).map(|p| p.offset_from(origin)[axis]).collect();
        let [least, low, high, most] =
            [0.0, stray, 1.0 - stray, 1.0].map(|share| quantile(&mut offsets, share).unwrap_or(0));
        let room = (high - low) / 4;
        [
            if least >= low - room { least } else { low },
            if most <= high + room { most } else { high },
        ]
    });
    [0, 1].map(|corner| origin.shifted([across[corner] as f64, down[corner] as f64]))
}
