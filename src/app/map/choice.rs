//! Choosing the base map and the overlay: by a project, and in a dialog.

use egui::{Context, TextEdit, Ui};

use crate::app::widgets::{PathEntry, answers, dialog, note, segmented, warning};
use crate::core::Project;
use crate::core::basemap::TileSource;

pub struct TileChoice {
    /// What the user last chose, by a flag or in the dialog.
    named: TileSource,
    /// The credit that they gave for it.
    credit: String,
    dialog: Option<Dialog>,
}

impl TileChoice {
    pub fn new(named: TileSource, first: &Project) -> Self {
        let credit = Some(first.view.tiles_credit.clone()).filter(|_| first.tiles == named);
        Self { named, credit: credit.unwrap_or_default(), dialog: None }
    }

    pub fn open(&mut self, current: &TileSource) {
        self.dialog = Some(Dialog::new(current));
    }

    /// The source to show under a project. It may come from a stranger: only the user names a new host.
    pub fn adopt(&mut self, project: &mut Project) -> TileSource {
        let tiles = &mut project.tiles;
        if *tiles == TileSource::default() && project.checksum.is_none() {
            *tiles = self.named.clone();
            if project.view.tiles_credit.is_empty() {
                project.view.tiles_credit.clone_from(&self.credit);
            }
        }
        let is_named = *tiles == TileSource::default()
            || tiles.without_secrets() == self.named.without_secrets();
        self.dialog = (!is_named && tiles.is_served()).then(|| Dialog::asking(tiles));
        match self.dialog {
            Some(_) => TileSource::None,
            None if is_named => self.named.clone(),
            None => tiles.clone(),
        }
    }

    /// Returns the source that the user has just chosen.
    pub fn show(&mut self, ctx: &Context, project: &mut Project) -> Option<TileSource> {
        let dialog = self.dialog.as_mut()?;
        let (stays, chosen) = (dialog.show(ctx, project), dialog.chosen.take());
        self.dialog.take_if(|_| !stays);
        if let Some(source) = &chosen {
            (project.tiles, self.named) = (source.clone(), source.clone());
        }
        if project.tiles == self.named {
            self.credit.clone_from(&project.view.tiles_credit);
        }
        chosen
    }
}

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

struct Dialog {
    sort: Sort,
    own: PathEntry,
    refusal: Option<&'static str>,
    /// A host that a project names, and the user has not.
    unconfirmed_host: Option<String>,
    overlay: PathEntry,
    /// What the user has just chosen.
    chosen: Option<TileSource>,
}

impl Dialog {
    fn new(source: &TileSource) -> Self {
        let (sort, typed) = match source {
            TileSource::OpenStreetMap => (Sort::OpenStreetMap, String::new()),
            TileSource::None => (Sort::BuiltIn, String::new()),
            TileSource::Xyz(address) => (Sort::Own, address.clone()),
            TileSource::File(path) => (Sort::Own, path.display().to_string()),
        };
        let (own, overlay) = (PathEntry::with(typed), PathEntry::default());
        Self { sort, own, refusal: None, unconfirmed_host: None, overlay, chosen: None }
    }

    /// Asks before the server of a project is contacted.
    fn asking(source: &TileSource) -> Self {
        Self { unconfirmed_host: source.host().map(str::to_owned), ..Self::new(source) }
    }

    /// Returns whether it stays open.
    fn show(&mut self, ctx: &Context, project: &mut Project) -> bool {
        dialog(ctx, "Base map", |ui| {
            let before = self.sort;
            self.source(ui);
            let credit = &mut project.view.tiles_credit;
            if self.sort != before {
                credit.clear();
            }
            if self.sort == Sort::Own {
                ui.label("Credit: drawn with these tiles, also in figures");
                let field = TextEdit::singleline(credit).hint_text("© The map's maker");
                ui.add(field.desired_width(f32::INFINITY)).accessible_name("Credit");
            }
            ui.label("Overlay: a GeoJSON file, drawn on every map");
            let overlay = &mut project.view.overlay;
            *overlay = self.overlay.open(ui, ("Overlay's file", "Open")).or(overlay.take());
            let removal = overlay.as_ref().map(|_| ((), "Remove overlay"));
            let close = if self.unconfirmed_host.is_some() { "Not now" } else { "Done" };
            if answers(ui, close, removal.as_slice()).is_some() {
                *overlay = None;
            }
        })
    }

    fn source(&mut self, ui: &mut Ui) {
        if let Some(host) = &self.unconfirmed_host {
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
            (self.unconfirmed_host, self.refusal) = (None, None);
        }
    }

    fn own(&mut self, ui: &mut Ui) -> Option<TileSource> {
        let entered = self.own.open(ui, ("Tiles", "Use"));
        match self.refusal {
            Some(refusal) => warning(ui, format!("That cannot be used: {refusal}.")),
            None => drop(note(
                ui,
                "An address with {z}, {x} and {y}, or a PMTiles file. Whatever could be a key is left out of projects.",
            )),
        }
        let source = entered?.to_string_lossy().parse().and_then(|source: TileSource| {
            if source.lacks_key() { Err("put your own key in place of {key}") } else { Ok(source) }
        });
        source.inspect_err(|&refusal| self.refusal = Some(refusal)).ok()
    }
}
