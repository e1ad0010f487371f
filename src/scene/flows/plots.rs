//! The matrix of the busiest ends, and the durations of one flow.

use super::FlowMap;
use crate::basemap::Tone;
use crate::scene::{Heatmap, Plot, durations_plot};
use crate::trajectory::Dataset;

impl FlowMap {
    /// With the ends of its rows and columns, which are at `most` the busiest.
    pub(crate) fn matrix(&self, most: usize) -> (Plot, Vec<usize>) {
        let mut ends = self.ends_of(&Vec::from_iter(0..self.flows().len()));
        let title = match ends.len() > most {
            true => {
                format!("Trips between the {most} busiest of {}", crate::numbers::count(ends.len()))
            }
            false => "Trips from each to each".into(),
        };
        ends.truncate(most);
        let (mut values, slot) =
            (vec![0.0; ends.len().pow(2)], |end| ends.iter().position(|&own| own == end));
        for flow in self.flows() {
            if let Some((row, column)) =
                slot(flow.origin).and_then(|row| Some((row, slot(flow.destination)?)))
            {
                values[row * ends.len() + column] = flow.trips.len() as f64;
            }
        }
        // A name is too long to stand over a column, so each end has a letter.
        let columns: Vec<_> = ('A'..='Z').take(ends.len()).map(String::from).collect();
        let rows = ends.iter().map(|&end| self.title(end)).collect();
        let matrix = Heatmap {
            axes: ["From", "To"],
            rows,
            columns,
            values,
            unit: "trips",
            is_of_hours: false,
        };
        (Plot::of_heatmap(&title, matrix), ends)
    }

    /// The number of the flow between two ends.
    #[doc(hidden)]
    pub fn flow_between(&self, ends: [usize; 2]) -> Option<usize> {
        self.flows().iter().position(|flow| [flow.origin, flow.destination] == ends)
    }

    #[doc(hidden)]
    pub fn durations(&self, data: &Dataset, flow: usize, tone: Tone) -> Option<Plot> {
        let trips = self.flows()[flow].trips.iter();
        let mut durations_s: Vec<_> =
            trips.filter_map(|&trip| data.trip(trip).duration_s()).collect();
        durations_plot(&mut durations_s, "Trips", tone)
    }
}
