//! Computing the points of curves. Nothing is kept of a point but its measures.

use std::cmp::Reverse;

use super::{CurveKind, CurvePoint, RangeCurve, SliderScale};
use crate::analysis::evaluate::Split;
use crate::analysis::places::{Clustering, Method, describe};
use crate::analysis::routes::{Step, Steps};
use crate::engine::Analysis;
use crate::error::{Error, Result};

/// The most points of a curve that only cuts a tree. That is every K that its slider reaches.
const CUTS: usize = 100;

/// Building HDBSCAN's tree takes about this many times as long as another method's run.
const COST_OF_A_TREE: usize = 20;

/// All that a curve depends on, which leaves out the value of its own slider.
#[derive(Clone, Debug, PartialEq)]
pub struct CurveRequest {
    /// Tells its slider from the others.
    pub name: String,
    pub scale: SliderScale,
    /// Whether it takes so long that it should wait until it is asked for.
    pub is_costly: bool,
    values: Vec<f64>,
    subject: Subject,
}

#[derive(Clone, Debug, PartialEq)]
enum Subject {
    /// The method at each value.
    Places(Vec<Method>),
    Step {
        before: Steps,
        step: Step,
        fold: Option<(Split, usize)>,
    },
}

impl CurveRequest {
    /// `method` gives the method at a value. More `fixes` get fewer points.
    pub fn places(
        name: &str,
        scale: SliderScale,
        fixes: usize,
        mut method: impl FnMut(f64) -> Method,
    ) -> Self {
        let [low, high] = [scale.range.start(), scale.range.end()].map(|&end| tree_of(method(end)));
        let (points, is_costly) = match fixes * if low == high { 1 } else { COST_OF_A_TREE } {
            ..500_000 => (33, false),
            500_000..2_000_000 => (17, false),
            _ => (9, true),
        };
        let values = scale.values(points);
        let subject = Subject::Places(values.iter().copied().map(method).collect());
        Self { name: name.into(), scale, is_costly, values, subject }
    }

    /// For the step of that `number`, on the trips outside `fold`.
    pub fn step(
        name: &str,
        scale: SliderScale,
        (steps, number): (&Steps, usize),
        fold: Option<(Split, usize)>,
    ) -> Self {
        let values = scale.values(if scale.is_whole { CUTS } else { 33 });
        let (before, step) = (Steps(steps.0[..number].into()), steps.0[number].clone());
        let subject = Subject::Step { before, step: Step { value: None, ..step }, fold };
        Self { name: name.into(), scale, is_costly: false, values, subject }
    }

    pub fn kind(&self) -> CurveKind {
        match &self.subject {
            Subject::Places(_) => CurveKind::Places,
            Subject::Step { step, .. } => CurveKind::of_step(step.criterion),
        }
    }

    pub(super) fn method_name(&self) -> Option<&'static str> {
        let Subject::Places(methods) = &self.subject else { return None };
        methods.first().map(Method::name)
    }
}

/// Finishes the `curves` together, from coarse to fine. `between` is called before each run.
///
/// A curve that cannot be computed ends with the points that it has: the map says why.
pub fn trace(
    analysis: &Analysis,
    curves: &mut [RangeCurve],
    between: impl Fn(&[RangeCurve]) -> Result<()>,
) -> Result<()> {
    let total: usize = curves.iter().map(|curve| curve.request.values.len()).sum();
    loop {
        let unfinished = (0..curves.len()).filter(|&number| !curves[number].is_finished);
        let Some(next) = unfinished.min_by_key(|&number| curves[number].points.len()) else {
            return Ok(());
        };
        let done = curves.iter().map(|curve| curve.points.len()).sum();
        analysis.token().enter_round("Tracing the sliders", done, total);
        between(curves)?;
        match curves[next].advance(analysis) {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            outcome => curves[next].is_finished |= outcome.is_err(),
        }
    }
}

impl RangeCurve {
    fn advance(&mut self, analysis: &Analysis) -> Result<()> {
        let values = &self.request.values;
        match &self.request.subject {
            Subject::Places(methods) => {
                let number = coarse_to_fine(values.len())[self.points.len()];
                let clustering = clustering(analysis, methods, number)?;
                self.points.push(measured(analysis, values[number], &clustering)?);
                self.points.sort_by(|a, b| a.value.total_cmp(&b.value));
            }
            Subject::Step { before, step, fold } => {
                let cuts =
                    analysis.cuts(&analysis.trips_outside(*fold)?, (before, step), values)?;
                self.is_sampled = cuts.iter().any(|cut| cut.is_sampled);
                self.points.extend(cuts.into_iter().zip(values).map(|(cut, &value)| CurvePoint {
                    value,
                    count: cut.clusters,
                    share: cut.small_share,
                    spread_m: cut.spread_m,
                    is_natural: cut.is_natural,
                }));
            }
        }
        self.is_finished = self.points.len() == values.len();
        Ok(())
    }
}

/// Past the cache, which so many results would empty of those that the maps go back to. A stage
/// that all points share is read from it, as the map has left it there.
fn clustering(analysis: &Analysis, methods: &[Method], number: usize) -> Result<Clustering> {
    let (data, token, method) = (analysis.data(), analysis.token(), methods[number]);
    let (plain, dwell_s) = (method.with_min_dwell(0.0), method.min_dwell_s());
    let clustering = match plain {
        _ if methods.iter().all(|other| other.with_min_dwell(0.0) == plain) => {
            analysis.places(plain)?.clustering.clone()
        }
        Method::Hdbscan { min_cluster_size, min_pts, per }
            if methods.iter().all(|&other| tree_of(other) == tree_of(plain)) =>
        {
            analysis.cluster_trees(min_pts, per)?.cut(data, min_cluster_size, token)?
        }
        _ => Clustering::by(plain, data, token)?,
    };
    if dwell_s > 0.0 { clustering.dwelling(dwell_s, data, token) } else { Ok(clustering) }
}

/// The MinPts of the tree that the method cuts, if it is HDBSCAN.
fn tree_of(method: Method) -> Option<usize> {
    if let Method::Hdbscan { min_pts, .. } = method.with_min_dwell(0.0) {
        Some(min_pts)
    } else {
        None
    }
}

fn measured(analysis: &Analysis, value: f64, clustering: &Clustering) -> Result<CurvePoint> {
    let places = describe(&analysis.data().positions, clustering, analysis.token())?;
    let strips = places.iter().filter(|place| place.is_strip());
    let share =
        strips.map(|strip| strip.fixes).sum::<usize>() as f64 / clustering.kept().max(1) as f64;
    Ok(CurvePoint { value, count: places.len(), share, spread_m: 0.0, is_natural: false })
}

/// The numbers below `count`: both ends, and then those that halve the gaps.
fn coarse_to_fine(count: usize) -> Vec<usize> {
    let mut numbers = Vec::from_iter(0..count);
    numbers.sort_by_key(|&n| Reverse(if n + 1 == count { u32::MAX } else { n.trailing_zeros() }));
    numbers
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_ends_come_first_and_then_the_middles() {
        assert_eq!(super::coarse_to_fine(9), [8, 0, 4, 2, 6, 1, 3, 5, 7]);
    }
}
