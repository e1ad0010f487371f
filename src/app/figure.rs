//! The Figure workspace: the page as it will be printed, and saving it.

use egui::{Atom, Button, ColorImage, Image, ScrollArea, Sense, TextEdit, TextureHandle, Ui, Vec2};

use super::context::ViewContext;
use super::theme::{GAP_L, GAP_S, ROW, tokens};
use super::widgets::{
    self, NumberSlider, SaveField, combo, heading, note, segmented, settings_panel, warning,
};
use crate::core::basemap::TileSource;
use crate::core::scene::View;
use crate::core::scene::figure::{FigureChoice, Kind, MapOf};
use crate::core::{Answer, Drawing, Lane, Query, Settings, Task};

/// The window's points in an inch of a usual screen.
const POINTS_PER_INCH: f32 = 96.0;
/// The widest preview in pixels: any graphics card holds it.
const MOST_PIXELS: f64 = 2000.0;
const KINDS: [(Kind, &str); 9] = [
    (Kind::Strips, "Places compared"),
    (Kind::Map, "Map"),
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

pub(super) struct Workspace {
    /// The number is the preview's dots per inch.
    preview: Query<(Settings, View, TileSource, u32), Preview>,
    field: SaveField,
}

struct Preview {
    drawing: Drawing,
    image: ColorImage,
    texture: TextureHandle,
    methods: String,
}

impl Default for Workspace {
    fn default() -> Self {
        Self { preview: Query::default(), field: SaveField::new("figure.pdf") }
    }
}

impl Workspace {
    /// Sets up the film of the trip that is replayed.
    pub fn film(&mut self, view: &mut View) {
        (view.workspace, view.figure.kind) = (crate::core::scene::Workspace::Figure, Kind::Replay);
        self.field.set_ending("gif");
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        settings_panel(ui, |ui| {
            choices(ui, cx);
            self.saving(ui, cx);
        });
        let widest = MOST_PIXELS * 25.4 / cx.view.figure.width_mm;
        let dpi = f64::from(POINTS_PER_INCH * ui.pixels_per_point() * 2.0).min(widest) as u32;
        let (ctx, data, job) =
            (ui.ctx().clone(), cx.data(), (cx.worker, Lane::Foreground("Drawing the figure")));
        let request = (cx.settings.clone(), cx.view.clone(), cx.base.options.source.clone(), dpi);
        self.preview.ask(job, request, move |_, _, token| {
            let data = data(token)?;
            let drawing = data.draw_figure()?;
            let taller = f64::from(drawing.size[1] / drawing.size[0]).max(1.0);
            let (rgba, size) = drawing.pixels(f64::from(dpi).min(widest / taller))?;
            let image = ColorImage::from_rgba_unmultiplied(size, &rgba);
            let texture = ctx.load_texture("figure", image.clone(), Default::default());
            Ok(Preview { drawing, image, texture, methods: data.methods_text(&Task::Figure)? })
        });

        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0, tokens(ui).raised);
        ScrollArea::both()
            .auto_shrink(false)
            .show(ui, |ui| ui.vertical_centered(|ui| self.page(ui, &mut cx.view.figure)));
    }

    fn page(&mut self, ui: &mut Ui, choice: &mut FigureChoice) {
        ui.add_space(2.0 * GAP_L);
        let Preview { drawing, texture, .. } = match self.preview.answer() {
            Answer::Fresh(preview) | Answer::Stale(Some(preview)) => preview,
            Answer::Stale(None) => return drop(ui.label("Drawing the figure…")),
            Answer::Failed(error) => return widgets::failure(ui, Some(error)),
        };
        let scale = POINTS_PER_INCH / 72.0;
        let size = Vec2::from(drawing.size) * scale;
        let page =
            ui.add(Image::new((texture.id(), size)).alt_text("The figure").sense(Sense::click()));
        let clicked =
            page.interact_pointer_pos().filter(|_| page.clicked() && choice.kind == Kind::Strips);
        if let Some(at) = clicked.filter(|_| choice.callouts.len() < FigureChoice::MOST_CALLOUTS) {
            let point = ((at - page.rect.min) / scale).into();
            if let Some((under, aspect)) =
                drawing.frames.iter().find_map(|frame| frame.under(point))
            {
                choice.add_callout(under, aspect);
            }
        }
        ui.add_space(GAP_S);
        let [width, height] = drawing.size.map(|side| side * 25.4 / 72.0);
        let base = drawing.base_map_dpi.map(|dpi| format!(", base map {dpi:.0} dpi"));
        note(ui, format!("{width:.0} × {height:.0} mm{}", base.unwrap_or_default()));
        drawing.warning().into_iter().for_each(|sentence| warning(ui, sentence));
    }

    fn saving(&mut self, ui: &mut Ui, cx: &ViewContext) {
        heading(ui, "Save");
        let endings = [("pdf", "PDF"), ("svg", "SVG"), ("png", "PNG"), ("gif", "GIF")];
        self.field.endings(ui, &endings[..if cx.view.figure.kind == Kind::Replay { 4 } else { 3 }]);
        self.field.show(ui, "Figure's file", || {
            let data = cx.data();
            move |path, token| data(token)?.save_figure(path).map(drop)
        });
        ui.add_space(GAP_S);
        let preview = self.preview.fresh();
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

fn choices(ui: &mut Ui, cx: &mut ViewContext) {
    let choice = &mut cx.view.figure;
    heading(ui, "Figure");
    combo(ui, "Kind", &mut choice.kind, &KINDS);
    if choice.kind == Kind::Map {
        combo(ui, "Of", &mut choice.map_of, &MAPS);
    }
    ui.add(TextEdit::singleline(&mut choice.title).hint_text("Title").desired_width(f32::INFINITY))
        .accessible_name("Title");
    if choice.kind == Kind::Strips {
        note(ui, "Click a map to place a call-out. With none, the largest strips are picked.");
        if !choice.callouts.is_empty() && ui.button("Remove call-outs").clicked() {
            choice.callouts.clear();
        }
    }

    heading(ui, "Size");
    segmented(ui, &mut choice.width_mm, &[(89.0, "One column"), (183.0, "Two columns")]);
    ui.add_space(GAP_S);
    NumberSlider::of("width-mm", None).whole().edit(ui, cx.settings, cx.view);
    cx.slider(ui, "dpi");
}
