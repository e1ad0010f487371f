//! Where a slider leads: two measures along its whole range, and the stretches where they hold.

mod scale;
mod tracing;

use std::ops::RangeInclusive;

pub use scale::SliderScale;
pub use tracing::{CurveRequest, trace};

use crate::analysis::routes::{Cluster, Criterion};
use crate::numbers::{count, counted, length, percent, quantile};

/// Within a stable stretch the count varies by at most this factor, and the share by this much.
const STABLE_FACTOR: f64 = 1.15;
const STABLE_SHARE: f64 = 0.1;
/// Of the slider's length.
const SHORTEST_STRETCH: f32 = 0.11;
/// A count that drifts slowly would otherwise be marked from end to end.
const MOST_STRETCHES: usize = 2;

/// What the two measures are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CurveKind {
    /// The places, and their strip share.
    Places,
    /// The clusters of trips, and the share of the trips in small ones.
    Clusters,
    /// The spread within clusters, and that share.
    Spread,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    pub value: f64,
    /// Of places or clusters.
    pub count: usize,
    pub share: f64,
    spread_m: f64,
    is_natural: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RangeCurve {
    pub request: CurveRequest,
    /// Those that are known so far, by rising value.
    pub points: Vec<CurvePoint>,
    pub is_finished: bool,
    is_sampled: bool,
}

impl CurveKind {
    pub fn of_step(criterion: &Criterion) -> Self {
        if criterion.compares_paths() { Self::Spread } else { Self::Clusters }
    }

    /// The names of the area, the line and the marks.
    pub fn legend(self) -> [&'static str; 3] {
        match self {
            Self::Places => ["places", "strip share", "stable"],
            Self::Clusters => ["clusters", "in small ones", "stable"],
            Self::Spread => ["spread", "in small ones", "natural"],
        }
    }

    /// What the legend means.
    pub fn explanation(self) -> String {
        let small = format!("the share of the trips in clusters of under {}", Cluster::FEW_TRIPS);
        let stable = "A mark is a stretch in which both hardly change.";
        match self {
            Self::Places => format!(
                "Behind each slider, with the others as they are: the number of places, and the share of their fixes that lie in strips. {stable}"
            ),
            Self::Clusters => format!("The clusters after this step, and {small}. {stable}"),
            Self::Spread => format!(
                "The distance of the trips from their clusters' centres, and {small}. At a mark, one more cluster would gain under half of what the last did."
            ),
        }
    }
}

impl RangeCurve {
    pub fn new(request: CurveRequest) -> Self {
        Self { request, points: Vec::new(), is_finished: false, is_sampled: false }
    }

    /// Whether it has enough points to show its shape.
    pub fn has_shape(&self) -> bool {
        self.is_finished || self.points.len() >= 5
    }

    /// The height of the area at each point, from 0 to 1. Far above the median it rises ever more
    /// slowly, so that a peak of fragments does not flatten the rest.
    pub fn heights(&self) -> Vec<f32> {
        let is_spread = self.request.kind() == CurveKind::Spread;
        let level = |at: &CurvePoint| if is_spread { at.spread_m } else { at.count as f64 };
        let mut levels: Vec<_> =
            self.points.iter().map(level).filter(|&level| level > 0.0).collect();
        let [median, most] = [0.5, 1.0].map(|share| quantile(&mut levels, share).unwrap_or(1.0));
        let height = |level: f64| level / (level + 3.0 * median);
        self.points.iter().map(|point| (height(level(point)) / height(most)) as f32).collect()
    }

    /// The stretches of values to mark, once all points are known.
    pub fn stable(&self) -> Vec<RangeInclusive<f64>> {
        let (points, scale) = (&self.points[..], &self.request.scale);
        if !self.is_finished {
            return Vec::new();
        } else if self.request.kind() == CurveKind::Spread {
            let natural = points.iter().filter(|point| point.is_natural && point.share < 0.5);
            return natural.map(|point| point.value..=point.value).collect();
        }
        let from = |first: usize| {
            let holds = |&last: &usize| is_stable(&points[first..=last]);
            Some(
                points[first].value..=points[(first..points.len()).take_while(holds).last()?].value,
            )
        };
        let width =
            |run: &RangeInclusive<f64>| scale.share_of(*run.end()) - scale.share_of(*run.start());
        let mut runs: Vec<_> = (0..points.len()).filter_map(from).collect();
        runs.sort_by(|a, b| width(b).total_cmp(&width(a)));
        let mut chosen = Vec::<RangeInclusive<f64>>::new();
        for run in runs.into_iter().filter(|run| width(run) >= SHORTEST_STRETCH) {
            let is_apart =
                chosen.iter().all(|old| old.end() < run.start() || run.end() < old.start());
            chosen.extend((is_apart && chosen.len() < MOST_STRETCHES).then_some(run));
        }
        chosen.sort_by(|a, b| a.start().total_cmp(b.start()));
        chosen
    }

    /// The known point that is nearest to `share` of the slider's length.
    pub fn nearest(&self, share: f32) -> Option<&CurvePoint> {
        let apart = |point: &CurvePoint| (self.request.scale.share_of(point.value) - share).abs();
        self.points.iter().min_by(|a, b| apart(a).total_cmp(&apart(b)))
    }

    /// Such as `82 places by DBSCAN, 3% of their fixes in strips`.
    pub fn reading(&self, point: &CurvePoint) -> String {
        let (share, few) = (percent(point.share), count(Cluster::FEW_TRIPS));
        let clusters = counted(point.count, "cluster");
        let small = format!("{share} of the trips in those of under {few}");
        let reading = match (self.request.method_name(), self.request.kind()) {
            (Some(method), _) if point.count == 0 => format!("no places by {method}"),
            (Some(method), _) => {
                format!("{} by {method}, {share} in strips", counted(point.count, "place"))
            }
            (_, CurveKind::Spread) => {
                format!("{clusters} with a spread of {}, {small}", length(point.spread_m))
            }
            _ => format!("{clusters}, {small}"),
        };
        reading + if self.is_sampled { " (from a sample of the trips)" } else { "" }
    }
}

/// One place or cluster, or none, is no finding however long it lasts.
fn is_stable(run: &[CurvePoint]) -> bool {
    let ends = |measure: fn(&CurvePoint) -> f64| {
        let all = run.iter().map(measure);
        (all.clone().fold(f64::INFINITY, f64::min), all.fold(0.0, f64::max))
    };
    let ((fewest, most), (low, high)) = (ends(|at| at.count as f64), ends(|at| at.share));
    fewest > 1.0 && most <= fewest * STABLE_FACTOR && high - low <= STABLE_SHARE && high < 0.5
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stable(measures: &[(usize, f64)]) -> Vec<RangeInclusive<f64>> {
        let point = |(value, &(count, share)): (u8, &(usize, f64))| CurvePoint {
            value: value.into(),
            count,
            share,
            spread_m: 0.0,
            is_natural: false,
        };
        let scale = SliderScale { range: 0.0..=16.0, is_logarithmic: false, is_whole: true };
        let method =
            |_| crate::analysis::places::Method::StayPoints { radius_m: 1.0, least_s: 1.0 };
        let curve = RangeCurve::new(CurveRequest::places("eps", scale, 0, method));
        let points = (0..).zip(measures).map(point).collect();
        RangeCurve { points, is_finished: true, ..curve }.stable()
    }

    #[test]
    fn a_plateau_is_stable_unless_it_is_empty_or_of_strips() {
        let counts = [0, 0, 0, 9, 40, 42, 44, 41, 90, 20, 20, 20, 20];
        assert_eq!(stable(&counts.map(|count| (count, 0.0))), [4.0..=7.0, 9.0..=12.0]);
        let strips = |count| if count == 20 { 0.9 } else { 0.0 };
        assert_eq!(stable(&counts.map(|count| (count, strips(count)))), [4.0..=7.0]);
        assert_eq!(stable(&[(9, 0.0), (9, 0.0), (9, 0.2), (9, 0.4)]), []);
    }
}
