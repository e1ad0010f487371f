//! The controls of the whole page: what it is, what it holds, and its size.

use egui::{Button, Popup, ScrollArea, TextEdit, Ui};

use super::adding;
use crate::app::context::ViewContext;
use crate::app::theme::GAP_S;
use crate::app::widgets::{NumberSlider, combo, full_width, heading, note, segmented, warning};
use crate::core::parameters::pages;
use crate::core::scene::figure::{
    FigureChoice, FilmChoice, FilmSize, Kind, MapOf, Page, PanelChoice,
};

const KINDS: [(Kind, &str); 14] = [
    (Kind::Page, "Your page"),
    (Kind::Strips, "Places compared"),
    (Kind::Grid, "Grid of maps"),
    (Kind::Difference, "Difference"),
    (Kind::Map, "Map"),
    (Kind::Flows, "Flows"),
    (Kind::Playback, "Playback"),
    (Kind::Replay, "Replay"),
    (Kind::KDistance, "k-distance"),
    (Kind::Omega, "Sweep of ω"),
    (Kind::Error, "Error"),
    (Kind::Accuracy, "Accuracy"),
    (Kind::Threshold, "Thresholds"),
    (Kind::Window, "Windows"),
];
const MAPS: [(MapOf, &str); 4] = [
    (MapOf::Trips, "Trips"),
    (MapOf::Places, "Places"),
    (MapOf::Routes, "Routes"),
    (MapOf::Errors, "Errors"),
];

/// Says what an edit does to a template.
pub(super) fn template_note(ui: &mut Ui, choice: &FigureChoice, is_of_panel: bool) {
    if choice.kind != Kind::Page && !choice.page.rows.is_empty() {
        ui.add_space(GAP_S);
        warning(ui, "Editing this template replaces your page. Add to figure keeps both.");
    } else if choice.kind != Kind::Page && !is_of_panel {
        ui.add_space(GAP_S);
        note(
            ui,
            "A template follows the other workspaces. Once you edit it, it is your page, and each panel keeps its settings.",
        );
    }
}

/// Returns a sentence for the status bar if a panel was added.
pub(super) fn show(ui: &mut Ui, cx: &mut ViewContext, page: &Page) -> Option<String> {
    let choice = &mut cx.view.figure;
    heading(ui, "Figure");
    combo(ui, "Kind", &mut choice.kind, &KINDS);
    if choice.kind == Kind::Map {
        combo(ui, "Of", &mut choice.map_of, &MAPS);
    }
    ui.add(TextEdit::singleline(&mut choice.title).hint_text("Title").desired_width(f32::INFINITY))
        .accessible_name("Title");
    ui.add_space(GAP_S);
    let added = add_panel(ui, cx, page);

    heading(ui, "Size");
    segmented(ui, &mut cx.view.figure.width_mm, &[(89.0, "One column"), (183.0, "Two columns")]);
    ui.add_space(GAP_S);
    NumberSlider::of("width-mm", None).whole().edit(ui, cx.settings, cx.view);
    cx.slider(ui, "dpi");
    cx.view.figure.kind.has_film().then(|| film(ui, cx));
    added
}

fn film(ui: &mut Ui, cx: &mut ViewContext) {
    heading(ui, "Film");
    let choice = &mut cx.view.figure;
    let usual = [[854, 480], [1280, 720], [1920, 1080], [1080, 1080], [3840, 2160]].map(FilmSize);
    let own = choice.film.size.filter(|size| !usual.contains(size));
    let name = |size: FilmSize| (Some(size), format!("{} × {}", size.0[0], size.0[1]));
    let sizes: Vec<_> = [(None, "Usual".into())]
        .into_iter()
        .chain(usual.into_iter().chain(own).map(name))
        .collect();
    let sizes: Vec<_> = sizes.iter().map(|(size, name)| (*size, &**name)).collect();
    combo(ui, "Pixels", &mut choice.film.size, &sizes);
    let (seconds, per_second) = FilmChoice::default().timing(choice.kind);
    for (name, first) in [("film-length", seconds), ("fps", per_second as f64)] {
        NumberSlider::of(name, Some(first)).edit(ui, cx.settings, cx.view);
    }
}

/// To the user's page, or else to the template that is shown, with the settings as they are now.
fn add_panel(ui: &mut Ui, cx: &mut ViewContext, page: &Page) -> Option<String> {
    let list = |ui: &mut Ui| {
        let mut chosen = None;
        let subjects = pages::subjects(cx.view);
        for sort in subjects.chunk_by(|a, b| a.is_map() == b.is_map()) {
            note(ui, if sort[0].is_map() { "Maps" } else { "Plots" });
            for subject in sort {
                let entry =
                    ui.button(subject.name()).accessible_name(format!("Add {}", subject.name()));
                chosen = entry.clicked().then(|| subject.clone()).or(chosen);
            }
        }
        chosen
    };
    let menu = Popup::menu(&full_width(ui, Button::new("Add a panel")));
    let subject = menu
        .show(|ui| {
            ScrollArea::vertical()
                .min_scrolled_height(ui.ctx().content_rect().height() * 0.7)
                .show(ui, list)
                .inner
        })?
        .inner?;
    let mut panel = PanelChoice::new(subject, cx.settings);
    panel.look.time = cx.view.time;
    let panel = Page::in_columns(vec![panel], 1);
    // A template must not take the place of a page that the user has composed.
    if cx.view.figure.page.rows.is_empty() {
        cx.view.figure.page = page.clone();
    }
    Some(adding::append(&mut cx.view.figure, panel))
}
