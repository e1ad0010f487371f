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

/// All that a curve depends on, which leaves out the value of its own slider.
#[derive(Clone, Debug, PartialEq)]
pub struct CurveRequest {
    /// Tells its slider from the others.
    pub name: String,
    pub scale: SliderScale,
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

/// Whether a curve of places takes so long that it should wait until it is asked for.
pub fn is_costly(fixes: usize) -> bool {
    fixes > 2_000_000
}

impl CurveRequest {
    /// `method` gives the method at a value. More `fixes` get fewer points.
    pub fn places(
        name: &str,
        scale: SliderScale,
        fixes: usize,
        method: impl FnMut(f64) -> Method,
    ) -> Self {
        let points = match fixes {
            _ if is_costly(fixes) => 9,
            500_000.. => 17,
            _ => 33,
        };
        let values = scale.values(points);
        let subject = Subject::Places(values.iter().copied().map(method).collect());
        Self { name: name.into(), scale, values, subject }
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
        Self { name: name.into(), scale, values, subject }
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

/// Past the cache, which so many results would empty of those that the maps go back to. Only the
/// curve of the least dwell reads it, as all its points drop places from the one result on the map.
fn clustering(analysis: &Analysis, methods: &[Method], number: usize) -> Result<Clustering> {
    let (data, token, method) = (analysis.data(), analysis.token(), methods[number]);
    let plain = method.with_min_dwell(0.0);
    match methods.iter().all(|other| other.with_min_dwell(0.0) == plain) && method != plain {
        true => analysis.places(plain)?.clustering.dwelling(method.min_dwell_s(), data, token),
        false => Clustering::by(method, data, token),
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
