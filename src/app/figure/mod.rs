//! The Figure workspace: the page as it will be printed, composing it, and saving it.

mod adding;
mod editing;
mod handles;
mod page_controls;
mod panel_controls;
mod placing;
mod preview;

use std::sync::Arc;

use egui::{Atom, Button, Panel, Ui, Vec2};

use super::context::ViewContext;
use super::theme::{GAP_M, GAP_S, ROW, tokens};
use super::widgets::{self, SaveField, heading, segmented, settings_panel, tool_bar};
use crate::core::basemap::TileSource;
use crate::core::scene::View;
use crate::core::scene::figure::{Kind, Page};
use crate::core::{Lane, Query, Settings};
use adding::Adding;
pub(super) use adding::append;
use editing::Editor;
use preview::{Preview, Viewer};

type Request = (Settings, View, TileSource);

pub(super) struct Workspace {
    pub adding: Adding,
    drawing: Query<Request, Arc<Preview>>,
    /// Neither changes during a drag, so that the page holds still under the hand.
    request: Option<Request>,
    shown: Option<Arc<Preview>>,
    viewer: Viewer,
    editor: Editor,
    field: SaveField,
}

impl Default for Workspace {
    fn default() -> Self {
        let (adding, drawing, request, shown, viewer, editor) = Default::default();
        let field = SaveField::new("figure.pdf");
        Self { adding, drawing, request, shown, viewer, editor, field }
    }
}

impl Workspace {
    /// Sets up the film of the trip that is replayed, or of the playback.
    pub fn film(&mut self, view: &mut View, kind: Kind) {
        (view.workspace, view.figure.kind) = (crate::core::scene::Workspace::Figure, kind);
        self.field.set_ending(if kind == Kind::Replay { "gif" } else { "mp4" });
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        self.draw(ui, cx);
        let (choice, shown) = (&cx.view.figure, self.shown.clone());
        let is_composed = choice.kind == Kind::Page && choice.panel_titles.is_empty();
        // The first edit of a template makes it the composed page.
        let before = match is_composed {
            true => choice.page.clone(),
            false => self.drawing.fresh().map(|preview| preview.page.clone()).unwrap_or_default(),
        };
        let mut page = before.clone();
        let drawn = shown.as_deref().filter(|preview| preview.has_the_panels_of(&page));
        self.editor.begin(&page, is_composed || self.drawing.fresh().is_some());

        settings_panel(ui, |ui| self.controls(ui, cx, &mut page, drawn));
        tool_bar(Panel::top("figure tools"), ui, |ui| {
            self.editor.tools(ui);
            self.viewer.zoom_buttons(ui, shown.as_deref());
        });
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0, tokens(ui).raised);
        match (&shown, self.drawing.failure()) {
            (Some(preview), None) => self.viewer.show(ui, cx.worker, preview, |ui, sheet| {
                drawn.inspect(|drawn| self.editor.on_page(ui, sheet, drawn, &mut page));
            }),
            (_, failure) => widgets::page(ui, |ui| match failure {
                Some(_) => widgets::failure(ui, failure),
                None => drop(ui.label("Drawing the figure…")),
            }),
        }
        if page != before {
            cx.view.figure.compose(page);
        }
    }

    fn draw(&mut self, ui: &Ui, cx: &ViewContext) {
        let is_held = self.editor.is_dragging(ui);
        let now = || (cx.settings.clone(), cx.view.clone(), cx.base.options.source.clone());
        let request = self.request.take().filter(|_| is_held).unwrap_or_else(now);
        let (ctx, data) = (ui.ctx().clone(), cx.data());
        let job = (cx.worker, Lane::Foreground("Drawing the figure"));
        let answer = self.drawing.ask(job, request.clone(), move |_, _, token| {
            Preview::new(&ctx, &data(token)?).map(Arc::new)
        });
        if !is_held {
            self.shown = answer.shown().cloned();
        }
        self.request = Some(request);
    }

    fn controls(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        page: &mut Page,
        drawn: Option<&Preview>,
    ) {
        ui.add_space(GAP_M);
        let mut is_of_panel = self.editor.panel().is_some();
        segmented(ui, &mut is_of_panel, &[(false, "Page"), (true, "Panel")]);
        if is_of_panel != self.editor.panel().is_some() {
            self.editor.select_panel(is_of_panel.then_some(0));
        }
        page_controls::template_note(ui, &cx.view.figure, is_of_panel);
        if is_of_panel {
            panel_controls::show(ui, cx, (&mut self.editor, page), drawn);
            // A file that is being written needs its field in every frame.
            if !self.field.is_writing() {
                return;
            }
        } else {
            self.adding.message = page_controls::show(ui, cx, page).or(self.adding.message.take());
        }
        self.saving(ui, cx);
    }

    fn saving(&mut self, ui: &mut Ui, cx: &ViewContext) {
        heading(ui, "Save");
        let endings =
            [("pdf", "PDF"), ("svg", "SVG"), ("png", "PNG"), ("gif", "GIF"), ("mp4", "MP4")];
        let has_film = cx.view.figure.kind.has_film();
        self.field.endings(ui, &endings[..if has_film { 5 } else { 3 }]);
        self.field.show(ui, "Figure's file", || {
            let data = cx.data();
            move |path, token| data(token)?.save_figure(path).map(drop)
        });
        has_film.then(|| {
            widgets::note(ui, "A name such as frame-%04d.png gives the film as numbered pictures.")
        });
        ui.add_space(GAP_S);
        let preview = self.drawing.fresh();
        let mut pressed = |name| {
            let button = Button::new((Atom::grow(), name, Atom::grow()))
                .min_size(Vec2::new(ui.available_width(), ROW));
            let is_pressed = ui.add_enabled(preview.is_some(), button).clicked();
            preview.filter(|_| is_pressed)
        };
        let (image, text) = (pressed("Copy as image"), pressed("Copy methods text"));
        image.into_iter().for_each(|preview| ui.ctx().copy_image(preview.image.clone()));
        text.into_iter().for_each(|preview| ui.copy_text(preview.methods.clone()));
    }
}
