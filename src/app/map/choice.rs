//! The dialog that chooses the base map and the overlay.

use egui::{Context, Ui};

use crate::app::widgets::{PathEntry, answers, dialog, note, segmented, warning};
use crate::basemap::TileSource;
use crate::project::Project;

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    OpenStreetMap,
    BuiltIn,
    Own,
}

const SORTS: [(Sort, &str); 3] = [
    (Sort::OpenStreetMap, "OpenStreetMap"),
    (Sort::BuiltIn, "Built in"),
    (Sort::Own, "Address or file"),
];

pub struct MapChoice {
    sort: Sort,
    own: PathEntry,
    refusal: Option<&'static str>,
    /// A host that a project names, and the user has not.
    stranger: Option<String>,
    overlay: PathEntry,
    /// What the user has just chosen.
    pub chosen: Option<TileSource>,
}

impl MapChoice {
    pub fn new(source: &TileSource) -> Self {
        let (sort, typed) = match source {
            TileSource::OpenStreetMap => (Sort::OpenStreetMap, String::new()),
            TileSource::None => (Sort::BuiltIn, String::new()),
            TileSource::Xyz(address) => (Sort::Own, address.clone()),
            TileSource::File(path) => (Sort::Own, path.display().to_string()),
        };
        let (own, overlay) = (PathEntry::with(typed), PathEntry::default());
        Self { sort, own, refusal: None, stranger: None, overlay, chosen: None }
    }

    /// Asks before the server of a project is contacted.
    pub fn asking(source: &TileSource) -> Self {
        Self { stranger: source.host().map(str::to_owned), ..Self::new(source) }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &Context, project: &mut Project) -> bool {
        dialog(ctx, "Base map", |ui| {
            self.source(ui);
            ui.label("Overlay: a GeoJSON file, drawn on every map");
            let overlay = &mut project.view.overlay;
            *overlay = self.overlay.open(ui, ("Overlay's file", "Open")).or(overlay.take());
            let removal = overlay.as_ref().map(|_| ((), "Remove overlay"));
            let close = if self.stranger.is_some() { "Not now" } else { "Done" };
            if answers(ui, close, removal.as_slice()).is_some() {
                *overlay = None;
            }
        })
    }

    fn source(&mut self, ui: &mut Ui) {
        if let Some(host) = &self.stranger {
            warning(
                ui,
                format!(
                    "This project takes its tiles from {host}, which has not been contacted. If you use it, it learns which areas you look at."
                ),
            );
        }
        let before = self.sort;
        segmented(ui, &mut self.sort, &SORTS);
        self.chosen = match self.sort {
            Sort::OpenStreetMap => Some(TileSource::OpenStreetMap).filter(|_| self.sort != before),
            Sort::BuiltIn => Some(TileSource::None).filter(|_| self.sort != before),
            Sort::Own => self.own(ui),
        };
        if self.chosen.is_some() {
            (self.stranger, self.refusal) = (None, None);
        }
    }

    fn own(&mut self, ui: &mut Ui) -> Option<TileSource> {
        let entered = self.own.open(ui, ("Tiles", "Use"));
        match self.refusal {
            Some(refusal) => warning(ui, format!("That cannot be used: {refusal}.")),
            None => drop(note(
                ui,
                "An address with {z}, {x} and {y}, or a PMTiles file. What looks like a key is left out of projects.",
            )),
        }
        let source = entered?.to_string_lossy().parse().and_then(|source: TileSource| {
            if source.lacks_key() { Err("put your own key in place of {key}") } else { Ok(source) }
        });
        source.inspect_err(|&refusal| self.refusal = Some(refusal)).ok()
    }
}
