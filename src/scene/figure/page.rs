//! A page as it is saved: rows of panels, each with its own settings.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Annotation, Area, Callout, MapSubject, Moment, Subject};
use crate::engine::Settings;
use crate::scene::time::MapSplit;
use crate::trajectory::TimeFilter;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub rows: Vec<Row<PanelChoice>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row<Panel> {
    /// That of its maps and plots, as a share of the page's width. `None` suits what they show.
    pub height: Option<f32>,
    pub panels: Vec<Panel>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PanelChoice {
    pub subject: Subject,
    pub look: PanelLook,
    /// But for the reading, which is the project's.
    pub settings: Settings,
}

/// All about a panel that changes no result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PanelLook {
    /// With none, the panel names what it shows.
    pub title: String,
    /// In a grid: the values that tell it from the other cells.
    pub cell: Option<String>,
    /// Only these times are shown.
    pub time: TimeFilter,
    /// In a split map: the name of its part.
    pub part: Option<(MapSplit, String)>,
    /// As a share of its row. Shares that add up to more than 1 are scaled down.
    pub width: f32,
    /// The lines of values and counts under the title.
    pub shows_details: bool,
    /// Otherwise its legend joins that of the page.
    pub has_own_legend: bool,
    /// Maps with the same number have one area and the same call-outs.
    pub link: Option<usize>,
    /// `None` frames the data.
    pub area: Option<Area>,
    pub callouts: Vec<Callout>,
    /// While it has no call-outs, the largest strips in view get one each.
    pub picks_callouts: bool,
    pub has_locator: bool,
    /// With their ranks and names.
    pub labels_places: bool,
    pub annotations: Vec<Annotation>,
}

impl Default for PanelLook {
    fn default() -> Self {
        Self {
            title: String::new(),
            cell: None,
            time: TimeFilter::default(),
            part: None,
            width: 1.0,
            shows_details: true,
            has_own_legend: false,
            link: None,
            area: None,
            callouts: Vec::new(),
            picks_callouts: false,
            has_locator: false,
            labels_places: true,
            annotations: Vec::new(),
        }
    }
}

impl PanelChoice {
    pub fn new(subject: Subject, settings: &Settings) -> Self {
        let look = PanelLook { has_own_legend: !subject.is_map(), ..PanelLook::default() };
        Self { subject, look, settings: Settings { reading: <_>::default(), ..settings.clone() } }
    }
}

impl Page {
    pub const MOST_PANELS: usize = 100;
    pub const WIDTHS: RangeInclusive<f32> = 0.01..=1.0;
    pub const HEIGHTS: RangeInclusive<f32> = 0.02..=2.0;

    /// In rows of `columns`, of which the last may have room to spare.
    pub fn in_columns(mut panels: Vec<PanelChoice>, columns: usize) -> Self {
        panels.iter_mut().for_each(|panel| panel.look.width = 1.0 / columns as f32);
        let rows = panels.chunks(columns).map(|row| Row { height: None, panels: row.into() });
        Self { rows: rows.collect() }
    }

    /// Row by row. A panel's number is its place in this order.
    pub fn panels(&self) -> impl Iterator<Item = &PanelChoice> {
        self.rows.iter().flat_map(|row| &row.panels)
    }

    pub fn panels_mut(&mut self) -> impl Iterator<Item = &mut PanelChoice> {
        self.rows.iter_mut().flat_map(|row| &mut row.panels)
    }

    /// The row and the column of a panel.
    pub fn slot(&self, number: usize) -> Option<[usize; 2]> {
        let rows = self.rows.iter().enumerate();
        rows.flat_map(|(row, own)| (0..own.panels.len()).map(move |column| [row, column]))
            .nth(number)
    }

    /// Says what is wrong with a page that did not come from the window.
    pub fn check(&self) -> Result<(), String> {
        if self.panels().count() > Self::MOST_PANELS {
            return Err(format!("a page has at most {} panels", Self::MOST_PANELS));
        }
        for (number, row) in (1..).zip(&self.rows) {
            if row.panels.is_empty() || row.height.is_some_and(|own| !Self::HEIGHTS.contains(&own))
            {
                return Err(format!("row {number} has no panel, or its height is out of range"));
            }
        }
        for (number, PanelChoice { subject, look, .. }) in self.panels().enumerate() {
            let completion = match subject {
                Subject::Map(MapSubject::Replay { completion, .. }) => *completion,
                _ => 0.0,
            };
            let is_timely =
                |moment: &Moment| moment.at_ms.unsigned_abs() < 1 << 50 && moment.trail_s > 0.0;
            let parts = [
                (
                    "moment",
                    !matches!(subject, Subject::Map(MapSubject::Playback(own)) if !is_timely(own)),
                ),
                ("width", Self::WIDTHS.contains(&look.width)),
                ("completion", (0.0..=1.0).contains(&completion)),
                ("area", look.area.iter().all(Area::is_valid)),
                ("number of call-outs", look.callouts.len() <= Callout::MOST),
                ("call-out", look.callouts.iter().all(Callout::is_valid)),
                ("label or arrow", look.annotations.iter().all(Annotation::is_valid)),
            ];
            if let Some((part, _)) = parts.into_iter().find(|&(_, is_valid)| !is_valid) {
                return Err(format!("the {part} of panel {} is out of range", letter(number)));
            }
        }
        Ok(())
    }
}

/// Of the panel with this number: a to z, then aa, ab and so on.
pub fn letter(number: usize) -> String {
    let last = char::from(b'a' + (number % 26) as u8);
    if number < 26 { last.into() } else { format!("{}{last}", letter(number / 26 - 1)) }
}

/// Of some panels in order, such as `(a–c, e)`.
pub fn letters(numbers: &[usize]) -> String {
    let run = |run: &[usize]| match *run {
        [first, _, .., last] => format!("{}–{}", letter(first), letter(last)),
        _ => run.iter().map(|&number| letter(number)).collect::<Vec<_>>().join(", "),
    };
    let runs: Vec<_> = numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect();
    format!("({})", runs.join(", "))
}

/// Each value that some panels have, with their numbers, in the order in which it first occurs.
pub fn grouped<T: PartialEq>(values: impl IntoIterator<Item = (usize, T)>) -> Vec<(Vec<usize>, T)> {
    let mut groups = Vec::<(Vec<usize>, T)>::new();
    for (number, value) in values {
        match groups.iter_mut().find(|(_, known)| *known == value) {
            Some((numbers, _)) => numbers.push(number),
            None => groups.push((vec![number], value)),
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_go_on_past_z_and_runs_are_shortened() {
        assert_eq!([0, 25, 26, 63].map(letter), ["a", "z", "aa", "bl"]);
        assert_eq!(letters(&[0, 1, 2, 4, 6, 7]), "(a–c, e, g, h)");
    }
}
