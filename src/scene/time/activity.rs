//! How many fixes there are along the recording, and in each hour of the week.

use jiff::tz::TimeZone;

use super::calendar::TimeStep;
use crate::scene::{Heatmap, Plot};
use crate::trajectory::{Clock, Dataset, WeekHours};

/// The fixes of a span in round steps of local time.
pub struct Activity {
    pub step: TimeStep,
    /// One more than there are steps.
    pub edges_ms: Vec<i64>,
    /// For each step its fixes, and those of them in the chosen hours.
    pub counts: Vec<[usize; 2]>,
}

impl Activity {
    /// In at most about `most` steps.
    pub fn new(
        data: &Dataset,
        (span_ms, zone): ([i64; 2], &TimeZone),
        most: f64,
        hours: WeekHours,
    ) -> Self {
        let step = TimeStep::at_least((span_ms[1] - span_ms[0]) as f64 / most);
        let edges_ms = step.edges(span_ms, zone);
        let mut counts = vec![[0; 2]; edges_ms.len() - 1];
        for run in data.hour_runs() {
            let [start, end] = run.hour.span_ms();
            let first = edges_ms.partition_point(|&edge| edge <= start).saturating_sub(1);
            let steps = edges_ms[first..].array_windows().zip(&mut counts[first..]);
            for (&edges, count) in steps.take_while(|(edges, _)| edges[0] < end) {
                let fixes = run.during(data, edges).len();
                count[0] += fixes;
                count[1] += if hours.admits(run.hour.clock()) { fixes } else { 0 };
            }
        }
        Self { step, edges_ms, counts }
    }

    /// The number of the step that holds a time.
    pub fn step_at(&self, ms: i64) -> Option<usize> {
        let number = self.edges_ms.partition_point(|&edge| edge <= ms).checked_sub(1)?;
        (number < self.counts.len()).then_some(number)
    }

    pub fn nearest_edge(&self, ms: i64) -> i64 {
        self.edges_ms.iter().copied().min_by_key(|edge| edge.abs_diff(ms)).unwrap_or(ms)
    }
}

/// The fixes of a span, or of all time, by weekday and hour.
pub fn week_plot(data: &Dataset, span_ms: Option<[i64; 2]>) -> Plot {
    let mut fixes = [[0.0; 24]; 7];
    for run in data.hour_runs() {
        let Clock { hour, weekday } = run.hour.clock();
        let own = span_ms.map_or(run.range(), |span| run.during(data, span));
        fixes[usize::from(weekday)][usize::from(hour)] += own.len() as f64;
    }
    Plot::of_heatmap("Fixes by weekday and hour", Heatmap::of_week(&fixes, "fixes"))
}
