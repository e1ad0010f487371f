//! The plots of one place in time.

use serde::{Deserialize, Serialize};

use crate::analysis::places::Presence;
use crate::basemap::Tone;
use crate::scene::{Axis, Heatmap, Plot, Series, Shape, durations_plot, palette};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PresencePlot {
    Week,
    ComingAndGoing,
    Durations,
}

impl PresencePlot {
    pub const ALL: [Self; 3] = [Self::Week, Self::ComingAndGoing, Self::Durations];

    /// `None` if its visits have no times.
    pub fn of(self, presence: &Presence, tone: Tone) -> Option<Plot> {
        presence.durations_s.first()?;
        Some(match self {
            Self::Week => Plot::of_heatmap(
                "When someone is there",
                Heatmap::of_week(&presence.hours, "hours"),
            ),
            Self::Durations => durations_plot(&mut presence.durations_s.clone(), "Visits", tone)?,
            Self::ComingAndGoing => {
                let bars = |(hue, (name, counts)): (u8, (&str, [usize; 24]))| {
                    let middle = |hour: u8| f64::from(hour) + 0.28 + 0.44 * f64::from(hue);
                    let points =
                        (0..).zip(counts).map(|(hour, count)| [middle(hour), count as f64]);
                    Series::new(
                        name,
                        palette::hue(hue.into(), tone),
                        Shape::Bars(0.42),
                        points.collect(),
                    )
                };
                let both = [("arrive", presence.arrivals), ("leave", presence.departures)];
                let axes =
                    [Axis::new("Local hour", "h", Some(0.0..24.0)), Axis::new("Visits", "", None)];
                Plot::new("Coming and going", axes, (0..).zip(both).map(bars).collect())
            }
        })
    }
}
