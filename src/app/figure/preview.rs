//! The page on the screen, which zooms and scrolls.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{
    Button, Color32, ColorImage, Context, Panel, Pos2, Rect, ScrollArea, Sense, TextureHandle, Ui,
    Vec2, WidgetInfo, pos2,
};

use crate::app::theme::{GAP_S, GAP_XL, icon, tokens};
use crate::app::widgets::{from_right, icon_button, note, warning};
use crate::core::scene::figure::Page;
use crate::core::{Data, Drawing, Lane, PageRect, Query, Result, Task, Worker};

/// The window's points for each typographic point, at the printed size on a usual screen.
const PRINT_SCALE: f32 = 96.0 / 72.0;
const SCALES: [f32; 2] = [0.05 * PRINT_SCALE, 12.0 * PRINT_SCALE];
const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

pub(super) struct Preview {
    pub page: Page,
    pub drawing: Arc<Drawing>,
    /// Of the whole page.
    pub image: ColorImage,
    pub texture: TextureHandle,
    pub methods: String,
}

impl Preview {
    pub fn new(ctx: &Context, data: &Data) -> Result<Self> {
        /// Any graphics card holds as many along a side.
        const MOST_PIXELS: f32 = 2000.0;
        let page = data.figure_page()?;
        let drawing = Arc::new(data.draw_page(&page)?);
        let dpi = (MOST_PIXELS * 72.0 / drawing.size[0].max(drawing.size[1]))
            .min(192.0 * ctx.pixels_per_point());
        let (rgba, size) = drawing.picture(drawing.page(), dpi.into(), data.analysis().token())?;
        let image = ColorImage::from_rgba_unmultiplied(size, &rgba);
        let texture = ctx.load_texture("figure", image.clone(), Default::default());
        Ok(Self { page, drawing, image, texture, methods: data.methods_text(&Task::Figure)? })
    }

    /// Whether its frames are those of the panels of `page`, though their looks may have changed.
    pub fn has_the_panels_of(&self, page: &Page) -> bool {
        let lengths = |page: &Page| Vec::from_iter(page.rows.iter().map(|row| row.panels.len()));
        let mut pairs = self.page.panels().zip(page.panels());
        lengths(&self.page) == lengths(page) && pairs.all(|(old, new)| old.subject == new.subject)
    }
}

/// Where the page lies on the screen.
#[derive(Clone, Copy)]
pub(super) struct Sheet {
    pub rect: Rect,
    /// The window's points for each of the page's.
    pub scale: f32,
}

impl Sheet {
    pub fn pos(self, point: [f32; 2]) -> Pos2 {
        self.rect.min + Vec2::from(point) * self.scale
    }

    pub fn point(self, pos: Pos2) -> [f32; 2] {
        ((pos - self.rect.min) / self.scale).into()
    }

    pub fn on_screen(self, rect: PageRect) -> Rect {
        Rect::from_min_size(self.pos(rect.corner), Vec2::from(rect.size) * self.scale)
    }

    pub fn on_page(self, rect: Rect) -> PageRect {
        PageRect { corner: self.point(rect.min), size: (rect.size() / self.scale).into() }
    }
}

/// The part of a drawing that is in view, at the screen's own resolution.
struct Detail {
    of: Arc<Drawing>,
    part: PageRect,
    texture: TextureHandle,
}

#[derive(Default)]
pub(super) struct Viewer {
    /// `None` fits the page to the window.
    chosen_scale: Option<f32>,
    /// As it lay in the last frame.
    last: Option<Sheet>,
    /// By the address of the drawing, the part and the dpi.
    detail: Query<(usize, PageRect, f32), Detail>,
}

impl Viewer {
    pub fn zoom_buttons(&mut self, ui: &mut Ui, preview: Option<&Preview>) {
        let scale = self.last.map_or(PRINT_SCALE, |sheet| sheet.scale);
        from_right(ui, |ui| {
            if icon_button(ui, icon::FIT, "Fit the page").clicked() {
                self.chosen_scale = None;
            }
            let larger = icon_button(ui, icon::PLUS, "Enlarge the page");
            let percent = Button::new(format!("{:.0}%", 100.0 * scale / PRINT_SCALE));
            let printed =
                ui.add(percent.frame_when_inactive(false)).accessible_name("Printed size");
            let printed =
                printed.on_hover_text("Show it at its printed size. Ctrl and the wheel zoom.");
            let smaller = icon_button(ui, icon::MINUS, "Shrink the page");
            let goals = [(larger, scale * 1.5), (printed, PRINT_SCALE), (smaller, scale / 1.5)];
            for (_, goal) in goals.into_iter().filter(|(button, _)| button.clicked()) {
                self.chosen_scale = Some(goal.clamp(SCALES[0], SCALES[1]));
            }
            let Some(Preview { drawing, .. }) = preview else { return };
            let [width, height] = drawing.size.map(|side| side * 25.4 / 72.0);
            let base = drawing.base_map_dpi.map(|dpi| format!(", base map {dpi:.0} dpi"));
            note(ui, format!("{width:.0} × {height:.0} mm{}", base.unwrap_or_default()));
        });
    }

    /// Fills the space that is left. `over` adds what lies on the page.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        worker: &Worker,
        preview: &Preview,
        over: impl FnOnce(&mut Ui, Sheet),
    ) {
        if let Some(sentence) = preview.drawing.warning() {
            let frame = egui::Frame::new().fill(tokens(ui).panel).inner_margin(GAP_S);
            let panel = Panel::bottom("figure warning").resizable(false).frame(frame);
            panel.show(ui, |ui| warning(ui, sentence));
        }
        let (room, size) = (ui.available_rect_before_wrap(), Vec2::from(preview.drawing.size));
        let pointer =
            ui.input(|input| input.pointer.hover_pos()).filter(|_| ui.rect_contains_pointer(room));
        let pinch = ui.input(|input| input.zoom_delta());
        if let Some(last) = self.last.filter(|_| pinch != 1.0 && pointer.is_some()) {
            self.chosen_scale = Some((last.scale * pinch).clamp(SCALES[0], SCALES[1]));
        }
        let fitting = ((room.size() - Vec2::splat(2.0 * GAP_XL + 1.0)) / size).min_elem();
        let scale = self.chosen_scale.unwrap_or(fitting.clamp(SCALES[0], SCALES[1]));
        let contents = (size * scale + Vec2::splat(2.0 * GAP_XL)).max(room.size().floor());

        let mut area = ScrollArea::both().auto_shrink(false);
        // What lies under the pointer, or in the middle, stays there through a zoom.
        if let Some(last) = self.last.filter(|last| last.scale != scale) {
            let fixed = pointer.unwrap_or(room.center());
            let within = (contents - size * scale) / 2.0 + Vec2::from(last.point(fixed)) * scale;
            area = area.scroll_offset(
                (within - (fixed - room.min))
                    .clamp(Vec2::ZERO, (contents - room.size()).max(Vec2::ZERO)),
            );
        }
        let shown = area.show(ui, |ui| {
            let (whole, _) = ui.allocate_exact_size(contents, Sense::hover());
            let sheet = Sheet { rect: Rect::from_center_size(whole.center(), size * scale), scale };
            ui.painter().rect_filled(sheet.rect.expand(GAP_S), 0, Color32::WHITE);
            ui.painter().image(preview.texture.id(), sheet.rect, WHOLE, Color32::WHITE);
            ui.interact(sheet.rect, ui.make_persistent_id("sheet"), Sense::hover())
                .widget_info(|| WidgetInfo::labeled(Role::Image, true, "The figure"));
            self.sharpen(ui, worker, &preview.drawing, sheet);
            over(ui, sheet);
            sheet
        });
        self.last = Some(shown.inner);
    }

    fn sharpen(&mut self, ui: &Ui, worker: &Worker, drawing: &Arc<Drawing>, sheet: Sheet) {
        let visible = egui::emath::GuiRounding::round_to_pixels(
            sheet.rect.intersect(ui.clip_rect()),
            ui.pixels_per_point(),
        );
        let most_points = ui.input(|input| input.max_texture_side) as f32 / ui.pixels_per_point();
        if !visible.is_positive() {
            return;
        }
        let share = ((most_points - 1.0) / visible.size().max_elem()).min(1.0);
        let dpi = 72.0 * sheet.scale * ui.pixels_per_point() * share;
        let (ctx, own) = (ui.ctx().clone(), drawing.clone());
        let request = (Arc::as_ptr(drawing) as usize, sheet.on_page(visible), dpi);
        let answer =
            self.detail.ask((worker, Lane::Drawing), request, move |&(_, part, dpi), _, token| {
                let (rgba, size) = own.picture(part, dpi.into(), token)?;
                let image = ColorImage::from_rgba_unmultiplied(size, &rgba);
                Ok(Detail {
                    of: own,
                    part,
                    texture: ctx.load_texture("detail", image, <_>::default()),
                })
            });
        if let Some(detail) = answer.shown().filter(|detail| Arc::ptr_eq(&detail.of, drawing)) {
            ui.painter().image(
                detail.texture.id(),
                sheet.on_screen(detail.part),
                WHOLE,
                Color32::WHITE,
            );
        }
    }
}
