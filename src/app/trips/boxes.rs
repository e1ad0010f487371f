//! Selecting by boxes that are drawn on the map, or by zones.

use egui::{Align2, Button, ComboBox, CursorIcon, Key, Rect, Sense, StrokeKind, Ui, vec2};

use crate::app::context::ViewContext;
use crate::app::map::MapCanvas;
use crate::app::theme::{GAP_XS, ROW, tokens};
use crate::app::widgets::{full_width, note};
use crate::app::zones::Zones;
use crate::core::geo::{Aspect, Bounds, Geofence};
use crate::core::scene::View;
use crate::core::{Parameter, Preparation, TripSelection};

/// The parameters, each with its tag on the map.
const ROLES: [(&str, &str); 5] = [
    ("starts-in", "Trips start here"),
    ("ends-in", "Trips end here"),
    ("passes", "Trips pass here"),
    ("stays-in", "Trips stay within"),
    ("bbox", "Fixes within"),
];

fn areas(
    Preparation { trips, fixes, .. }: &mut Preparation,
) -> [&mut Option<Geofence>; ROLES.len()] {
    let TripSelection { starts_in, ends_in, passes, stays_in, .. } = trips;
    [starts_in, ends_in, passes, stays_in, &mut fixes.within]
}

#[derive(Default)]
pub struct Boxes {
    /// The role of the box that the next drag draws.
    armed: Option<usize>,
    corner: Option<egui::Pos2>,
    /// The whole map is the box, which needs no mouse.
    takes_view: bool,
}

impl Boxes {
    pub fn is_armed(&self) -> bool {
        self.armed.is_some()
    }

    pub fn buttons(
        &mut self,
        ui: &mut Ui,
        how: &mut Preparation,
        (zones, view): (&mut Zones, &mut View),
    ) {
        let was_armed = self.armed;
        ui.label("By a box or a zone");
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (GAP_XS, 0.0);
            let size =
                vec2(((ui.available_width() + GAP_XS) / ROLES.len() as f32).floor() - GAP_XS, ROW);
            for (role, ((name, _), area)) in ROLES.into_iter().zip(areas(how)).enumerate() {
                let &Parameter { title: name, help: tip, .. } = Parameter::known(name);
                let is_on = area.is_some() || self.armed == Some(role);
                let button = ui.add_sized(size, Button::new(name).selected(is_on));
                if button.on_hover_text(format!("{tip} Click again to remove it.")).clicked() {
                    (self.armed, *area) = ((!is_on).then_some(role), None);
                }
            }
        });
        let Some(role) = self.armed else { return zones.stop_drawing() };
        if !zones.is_drawing() {
            note(ui, "Drag over the map to draw the box.");
            self.takes_view =
                full_width(ui, Button::new("Or take all that the map shows")).clicked();
        }
        zones.draw_buttons(ui);
        let all = zones.all();
        if !all.is_empty() {
            let list = ComboBox::from_id_salt("zones")
                .selected_text("Or take a zone")
                .width(ui.available_width());
            let list = list.show_ui(ui, |ui| {
                for zone in all.iter().filter(|zone| ui.button(&zone.name).clicked()) {
                    (*areas(how)[role], self.armed) = (Some(Geofence::Zone(zone.clone())), None);
                }
            });
            list.response.accessible_name("Take a zone");
        }
        zones.file_controls(ui, view);
        (self.armed != was_armed).then(|| ui.scroll_to_cursor(None));
    }

    pub fn draw(&mut self, ui: &mut Ui, canvas: &MapCanvas, cx: &mut ViewContext) {
        let how = &mut cx.settings.preparation;
        let t = tokens(ui);
        let (fill, edge) = (t.accent.gamma_multiply(0.06), (1.5, t.accent));
        let outline = |rect: Rect| canvas.painter.rect(rect, 0, fill, edge, StrokeKind::Middle);
        for ((_, tag), area) in ROLES.into_iter().zip(areas(how)) {
            let edges = match area {
                None => continue,
                Some(Geofence::Box(bounds)) => vec![canvas.outline(*bounds)],
                Some(Geofence::Zone(zone)) => {
                    let on_map = |ring: Vec<_>| {
                        canvas
                            .camera
                            .aspect
                            .project_line(&ring)
                            .into_iter()
                            .map(|at| canvas.at(at))
                            .collect()
                    };
                    zone.rings().map(on_map).collect()
                }
            };
            let rect = Rect::from_points(&edges.concat());
            if matches!(area, Some(Geofence::Box(_))) && canvas.camera.aspect == Aspect::Normal {
                outline(rect);
            } else {
                edges.into_iter().for_each(|ring| canvas.path(ring, edge.into()));
            }
            canvas.tag(rect.left_top() - vec2(0.0, GAP_XS), Align2::LEFT_BOTTOM, tag, t.accent);
        }
        self.armed.take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));
        let Some(role) = self.armed else { return };
        if cx.zones.is_drawing() {
            if let Some(zone) = cx.zones.draw(ui, canvas, cx.view) {
                (*areas(how)[role], self.armed) = (Some(Geofence::Zone(zone)), None);
            }
            return;
        }
        let drag = ui
            .interact(canvas.rect, egui::Id::unique("box"), Sense::drag())
            .accessible_name("Draw the box")
            .on_hover_cursor(CursorIcon::Crosshair);
        self.corner = ui.input(|input| input.pointer.press_origin()).or(self.corner);
        let corners = self.corner.zip(drag.interact_pointer_pos());
        let drawn = corners.map(|(from, to)| Rect::from_two_pos(from, to));
        let whole = std::mem::take(&mut self.takes_view).then_some(canvas.rect);
        let Some(rect) = whole.or(drawn) else { return };
        outline(rect);
        if (drag.drag_stopped() || whole.is_some()) && rect.size().min_elem() >= 2.0 {
            let camera = canvas.camera;
            let corner = camera.unproject((rect.min - canvas.rect.center()).into());
            let bottom = camera.unproject((rect.max - canvas.rect.center()).into()).y;
            let size = [f64::from(rect.width()) / camera.scale(), f64::from(bottom - corner.y)];
            let Bounds { west, south, east, north } = camera.aspect.bounds_around(corner, size);
            let [west, south, east, north] =
                [west, south, east, north].map(|degrees| (degrees * 1e6).round() / 1e6);
            *areas(how)[role] = Some(Bounds::new(west, south, east, north).into());
            self.armed = None;
        }
    }
}
