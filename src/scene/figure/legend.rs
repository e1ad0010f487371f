//! The legends and the notes of panels, and how those of a page are joined.

use super::{Figure, Panel, Symbol, TONE, grouped, letters};
use crate::numbers::{amount, significant};

use crate::scene::trips::Legend;
use crate::scene::{Colour, Heatmap, Plot, Series, Shape};

#[derive(Clone, Default, PartialEq)]
pub struct PanelLegend {
    pub ramp: Option<Legend>,
    pub keys: Vec<Key>,
}

/// An entry of a legend.
#[derive(Clone, PartialEq)]
pub struct Key {
    pub text: String,
    pub swatch: Swatch,
    /// The swatch is drawn once in each.
    pub colours: Vec<Colour>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Swatch {
    Symbol(Symbol),
    Line,
    Dashes,
    Bar,
    StripOutline,
    /// A bar of this width, and a disc of this radius, in the window's points.
    Width(f32),
    Disc(f32),
}

impl Key {
    pub(crate) fn new(text: &str, swatch: Swatch, colour: Colour) -> Self {
        Self { text: text.into(), swatch, colours: vec![colour] }
    }

    pub(crate) fn dot(text: &str, colour: Colour) -> Self {
        Self::new(text, Swatch::Symbol(Symbol::DISC), colour)
    }
}

impl PanelLegend {
    pub(super) fn of_keys(keys: impl IntoIterator<Item = Key>) -> Self {
        Self { ramp: None, keys: keys.into_iter().collect() }
    }

    pub(super) fn of_plot(Plot { series, heatmap, .. }: &Plot) -> Self {
        if let Some(heatmap) = heatmap {
            let top = heatmap.top();
            let key = |share: f64| {
                let unit = if share == 1.0 { heatmap.unit } else { "" };
                let text = format!("{} {unit}", amount(significant(share * top, 3)));
                Key::new(text.trim_end(), Swatch::Bar, Heatmap::colour(share, TONE))
            };
            return Self::of_keys([0.1, 0.5, 1.0].into_iter().filter(|_| top > 0.0).map(key));
        }
        let key = |series: &Series| {
            let swatch = match series.shape {
                Shape::Line => Swatch::Line,
                Shape::Dashes => Swatch::Dashes,
                Shape::Bars(_) | Shape::Ribbon(_) => Swatch::Bar,
            };
            Key::new(&series.name, swatch, series.colour)
        };
        Self::of_keys(series.iter().filter(|series| !series.name.is_empty()).map(key))
    }

    fn holds(&self, other: &Self) -> bool {
        self.ramp == other.ramp && self.keys.starts_with(&other.keys)
    }
}

impl Figure {
    /// Those of the panels that have none of their own. Where they differ, each has its letters.
    pub fn legends(&self) -> Vec<(String, &PanelLegend)> {
        let is_joined = |(_, panel): &(usize, &Panel)| {
            !panel.look.has_own_legend && panel.legend != PanelLegend::default()
        };
        let joined = || self.panels().enumerate().filter(is_joined);
        let fullest = joined().filter_map(|(number, panel)| {
            let all = joined().map(|(_, other)| &other.legend);
            let holding = all.filter(|other| other.holds(&panel.legend));
            Some((number, holding.max_by_key(|other| other.keys.len())?))
        });
        let groups = grouped(fullest);
        let is_one = groups.len() == 1;
        let lettered = |(numbers, legend): (Vec<_>, _)| {
            (if is_one { String::new() } else { letters(&numbers) }, legend)
        };
        groups.into_iter().map(lettered).collect()
    }

    /// The sentences under the figure. One that is not about all panels has its letters.
    pub fn notes(&self) -> String {
        let panels: Vec<_> = self.panels().collect();
        let cells = panels.iter().enumerate().filter(|(_, panel)| panel.look.cell.is_some());
        let grids = grouped(cells.map(|(number, panel)| (number, (&panel.name, panel.look.link))));
        let of_grids = grids.into_iter().map(|(numbers, (name, _))| {
            let values = |number: usize| panels[number].values.split(", ");
            let is_common =
                |value: &&str| numbers.iter().all(|&cell| values(cell).any(|own| own == *value));
            let common = values(numbers[0]).filter(is_common);
            let sentence = [&**name].into_iter().chain(common).collect::<Vec<_>>().join(", ") + ".";
            (numbers, sentence)
        });
        let own = panels.iter().map(|panel| panel.note.clone()).enumerate();
        let notes = of_grids.chain(grouped(own.filter(|(_, note)| !note.is_empty())));
        let lettered = |(numbers, note): (Vec<_>, String)| match numbers.len() == panels.len() {
            true => note,
            false => format!("{} {note}", letters(&numbers).replace(' ', "\u{a0}")),
        };
        notes.map(lettered).collect::<Vec<_>>().join(" ")
    }
}
