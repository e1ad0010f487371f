//! A history as the numbers that networks read, scaled by its training windows alone.

use std::f32::consts::TAU;

use ndarray::Array2;

use crate::analysis::median::{padded, weiszfeld};
use crate::analysis::next_place::History;
use crate::geo::{LatLon, Plane};
use crate::numbers::quantile;

/// Waves across the map, whose lengths in usual steps rise by this factor from this many. From two
/// plain coordinates a small network cannot tell neighbouring places apart.
const WAVES: usize = 14;
const SHORTEST_WAVE: f32 = 2.0;
const WAVE_GROWTH: f32 = 1.35;
/// The position, its waves, the step that led there, and a constant.
pub(super) const FEATURES: usize = 2 + 2 * WAVES + 4 + 1;
const STEP: std::ops::Range<usize> = FEATURES - 5..FEATURES - 1;

/// ST-RNN has a matrix at each of these gaps, and at each of these distances in usual steps.
const GAP_EDGES_S: [f32; EDGES] = [0.0, 60.0, 600.0, 3600.0, 21_600.0, 86_400.0];
const DISTANCE_EDGES: [f32; EDGES] = [0.0, 0.5, 1.0, 2.0, 5.0, 20.0];
pub(super) const EDGES: usize = 6;

/// One visit, apart from its features.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub place: usize,
    pub hour: usize,
    pub is_weekend: bool,
    pub turn: f32,
    pub gap: Between,
    pub distance: Between,
    /// From the visit before, in usual steps.
    pub offset: [f32; 2],
    /// The direction of that step, and the step with its length shortened to a logarithm.
    bearing: [f32; 4],
}

/// A value's share of each of the two edges around it.
pub(super) type Between = [(usize, f32); 2];

pub(super) struct Inputs<'a> {
    history: &'a History,
    pub steps: Vec<Step>,
    /// The features of each place, with no step.
    places: Vec<[f32; FEATURES]>,
    usual_step_m: f32,
    plane: Plane,
    /// The places east and north on that plane, padded to whole lanes.
    columns_m: [Vec<f32>; 2],
}

/// Some windows. Row `t * windows + w` is step `t` of window `w`.
pub(super) struct Batch {
    pub steps: Vec<Step>,
    pub features: Array2<f32>,
    /// What follows each window.
    pub answers: Vec<Step>,
}

impl<'a> Inputs<'a> {
    pub fn new(history: &'a History) -> Self {
        let length = |[east, north]: [f32; 2]| east.hypot(north);
        let fitted = 0..history.validation().start;
        let usual_step_m = history.usual_step_m(fitted.end);
        let positions: Vec<_> = fitted.map(|visit| history.position(visit)).collect();
        let plane = Plane::amid(positions.len(), |i| positions[i]);
        let project =
            |at: &LatLon| plane.project(at.xyz()).map(|metres| metres as f32 / usual_step_m);
        let mut radii: Vec<_> = positions.iter().map(|at| length(project(at))).collect();
        let radius = quantile(&mut radii, 0.5).unwrap_or(1.0).max(1.0);

        let mut places = vec![[0.0; FEATURES]; history.places.len()];
        for (row, [x, y]) in places.iter_mut().zip(history.places.iter().map(project)) {
            (row[0], row[1], row[FEATURES - 1]) = ((x / radius).asinh(), (y / radius).asinh(), 1.0);
            for wave in 0..WAVES {
                // The golden angle spreads their directions evenly.
                let (sin, cos) = (2.399_963 * wave as f32).sin_cos();
                let phase =
                    TAU * (x * cos + y * sin) / (SHORTEST_WAVE * WAVE_GROWTH.powi(wave as i32));
                (row[2 + 2 * wave], row[3 + 2 * wave]) = phase.sin_cos();
            }
        }
        let step = |(visit, turn): (usize, f32)| {
            let (offset, clock) =
                (history.step_m(visit).map(|m| m / usual_step_m), history.visits[visit].clock);
            Step {
                place: history.visits[visit].place,
                hour: clock.map_or(0, |clock| clock.hour.into()),
                is_weekend: clock.is_some_and(|clock| clock.is_weekend()),
                turn,
                gap: between(&GAP_EDGES_S, history.gap_s(visit)),
                distance: between(&DISTANCE_EDGES, length(offset)),
                offset,
                bearing: bearing(offset),
            }
        };
        let steps = history.turns().into_iter().enumerate().map(step).collect();
        let columns_m = [0, 1].map(|axis| {
            padded(history.places.iter().map(|at| project(at)[axis] * usual_step_m).collect())
        });
        Self { history, steps, places, usual_step_m, plane, columns_m }
    }

    /// The windows that end before each of `targets`. One that starts before the history repeats its first visit.
    pub fn batch(&self, targets: &[usize], window: usize) -> Batch {
        let visits = (0..window).flat_map(|t| {
            targets.iter().map(move |target| (t, (target + t).saturating_sub(window)))
        });
        let rows = window * targets.len();
        let (mut steps, mut features) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
        for (t, visit) in visits {
            // A window knows nothing of the visits before it.
            let mut step = self.steps[visit];
            if t == 0 {
                let Step { gap, distance, offset, bearing, .. } = self.steps[0];
                step = Step { gap, distance, offset, bearing, ..step };
            }
            step.turn *= f32::from(t >= 2);
            let mut row = self.places[step.place];
            row[STEP].copy_from_slice(&step.bearing);
            features.push(row);
            steps.push(step);
        }
        let features = Array2::from(features);
        let answers = targets.iter().map(|&target| self.steps[target]).collect();
        Batch { steps, features, answers }
    }

    /// The guess with the least expected error, given each place's probability. The likeliest
    /// place may lie far from all the others.
    pub fn median(&self, probabilities: Vec<f32>) -> LatLon {
        let [east, north] = &self.columns_m;
        self.plane
            .unproject(weiszfeld([east, north, &padded(probabilities)], 0.1, 40).map(f64::from))
    }

    /// Where `offset` leads from the visit before `target`.
    pub fn reached(&self, target: usize, offset: [f32; 2]) -> LatLon {
        Plane::at(self.history.position(target - 1))
            .unproject(offset.map(|steps| f64::from(steps * self.usual_step_m)))
    }
}

fn bearing([east, north]: [f32; 2]) -> [f32; 4] {
    let length = (east * east + north * north).sqrt().max(1e-6);
    let shortened = length.ln_1p() / length;
    [east / length, north / length, east * shortened, north * shortened]
}

fn between(edges: &[f32; EDGES], value: f32) -> Between {
    let low = edges.partition_point(|&edge| edge <= value).clamp(1, EDGES - 1) - 1;
    let share = ((value - edges[low]) / (edges[low + 1] - edges[low])).clamp(0.0, 1.0);
    [(low, 1.0 - share), (low + 1, share)]
}
