//! Counting the trips that pass through each cell of a grid over a map.

use rayon::prelude::*;

use super::figure::{Key, Swatch};
use super::palette::Ramp;
use super::{Camera, Colour, Layer, ProjectedData};
use crate::basemap::Tone;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::WorldPoint;
use crate::numbers::{amount, length, significant};
use crate::trajectory::FixRanges;

/// A cell is about this wide, in the window's points.
const CELL_POINTS: f64 = 2.0;
const CLASSES: usize = 6;

/// Square cells of a round size, over all that a map shows.
#[derive(Clone, Copy)]
pub(super) struct TrafficCells {
    corner: WorldPoint,
    side_m: f64,
    /// In the world's units.
    side: f64,
    counts: [usize; 2],
}

impl TrafficCells {
    /// For a map of `size` points.
    pub fn new(camera: Camera, size: [f32; 2]) -> Self {
        let side_m = significant(CELL_POINTS * camera.metres_per_point(camera.centre), 1);
        let side = side_m / camera.centre.unit_m();
        let counts =
            size.map(|points| (f64::from(points) / camera.scale()).min(WorldPoint::SIDE) / side);
        let corner = camera.centre.shifted(counts.map(|cells| -cells * side / 2.0));
        Self { corner, side_m, side, counts: counts.map(|cells| cells as usize + 1) }
    }

    /// For each cell, the trips that pass it between two of the `fixes`. A trip counts once.
    pub fn trips(
        &self,
        projected: &ProjectedData,
        fixes: &FixRanges,
        token: &CancelToken,
    ) -> Result<Vec<u32>> {
        let (data, [columns, rows]) = (&projected.data, self.counts);
        let middle = self.corner.shifted(self.counts.map(|cells| cells as f64 * self.side / 2.0));
        let cell_of = |fix: usize| {
            let offset = projected.points[fix].offset_from(middle);
            [0, 1].map(|axis| offset[axis] as f64 / self.side + self.counts[axis] as f64 / 2.0)
        };
        let threads = rayon::current_num_threads();
        let of_share = |share: usize| {
            // Each cell has its count, and the last trip that it counted.
            let mut cells = vec![(0u32, usize::MAX); columns * rows];
            for trip in (share..data.trip_count()).step_by(threads) {
                token.check()?;
                for own in fixes.within(data.trip(trip).leg.fixes.clone()) {
                    let mut from = cell_of(own.start);
                    for to in own.map(cell_of) {
                        self.walk([std::mem::replace(&mut from, to), to], |cell| {
                            let (count, last) = &mut cells[cell];
                            *count += u32::from(std::mem::replace(last, trip) != trip);
                        });
                    }
                }
            }
            Ok(Vec::from_iter(cells.into_iter().map(|(count, _)| count)))
        };
        let sum = |a: Vec<u32>, b: Vec<u32>| Ok(a.into_iter().zip(b).map(|(a, b)| a + b).collect());
        (0..threads).into_par_iter().map(of_share).try_reduce_with(sum).unwrap_or(Ok(Vec::new()))
    }

    /// Visits the cells along a step, as far as it lies on the grid.
    #[inline]
    fn walk(&self, [from, to]: [[f64; 2]; 2], mut visit: impl FnMut(usize)) {
        let step = [to[0] - from[0], to[1] - from[1]];
        let (mut enters, mut leaves) = (0.0f64, 1.0f64);
        for axis in 0..2 {
            let [a, b] =
                [0.0, self.counts[axis] as f64].map(|edge| (edge - from[axis]) / step[axis]);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
        // A step that seems to go round the world crosses its edge.
        if enters > leaves || step[0].abs() * self.side > WorldPoint::SIDE / 2.0 {
            return;
        }
        let pieces = ((leaves - enters) * step[0].abs().max(step[1].abs())) as usize + 1;
        let piece = (leaves - enters) / pieces as f64;
        for share in (0..=pieces).map(|number| enters + number as f64 * piece) {
            let [x, y] = [0, 1].map(|axis| {
                ((from[axis] + share * step[axis]) as usize).min(self.counts[axis] - 1)
            });
            visit(y * self.counts[0] + x);
        }
    }

    /// A layer for each of the `amounts`, with the keys of their one scale.
    pub fn layers(&self, amounts: &[Vec<f64>], unit: &str, tone: Tone) -> (Vec<Layer>, Vec<Key>) {
        let filled = amounts.iter().flatten().copied().filter(|&amount| amount > 0.0);
        let (least, top) =
            filled.fold((f64::MAX, 0.0f64), |(least, top), own| (least.min(own), top.max(own)));
        let round =
            (-6..9).flat_map(|power| [1.0, 3.0].map(|n| significant(n * 10f64.powi(power), 1)));
        let mut limits: Vec<_> = round.filter(|&limit| least < limit && limit <= top).collect();
        limits.drain(..limits.len().saturating_sub(CLASSES - 1));
        let colour =
            |class: usize| Ramp::density(tone).at((class + 1) as f32 / (limits.len() + 1) as f32);
        let palette: Vec<_> =
            [Colour::default()].into_iter().chain((0..=limits.len()).map(colour)).collect();
        let shade =
            |&own: &f64| u8::from(own > 0.0) + limits.partition_point(|&limit| limit <= own) as u8;
        let layer = |amounts: &Vec<f64>| Layer::Cells {
            corner: self.corner,
            side: self.side,
            columns: self.counts[0],
            shades: amounts.iter().map(shade).collect(),
            palette: palette.clone(),
        };
        let what = format!("{unit} through a cell of {}", length(self.side_m));
        let key = |class: usize| {
            let text = match (
                class.checked_sub(1).map(|below| amount(limits[below])),
                limits.get(class),
            ) {
                (None, Some(&high)) => format!("under {}", amount(high)),
                (Some(low), Some(&high)) => format!("{low} to {}", amount(high)),
                (Some(low), None) => format!("{low} or more {what}"),
                (None, None) => format!("up to {} {what}", amount(top)),
            };
            Key::new(&text, Swatch::Bar, colour(class))
        };
        (amounts.iter().map(layer).collect(), (0..=limits.len()).map(key).collect())
    }
}
