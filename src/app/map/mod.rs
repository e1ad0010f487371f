//! A map: walkers for the gestures and the tiles, one picture for the fixes, shapes on top.

mod base;
mod canvas;
mod choice;
mod flight;
mod furniture;
pub mod markers;
mod raster_layer;
mod symbols;

use egui::{EventFilter, Id, Key, Rect, Ui, UiBuilder, Vec2};
use walkers::{MapMemory, Position};

pub use base::BaseMap;
pub use canvas::MapCanvas;
pub(super) use choice::TileChoice;
pub use raster_layer::{Brush, Picture, RasterLayer};
pub use symbols::Pointed;

use super::widgets::{clipboard, context_menu};
use crate::core::geo::{Aspect, LatLon, wrap_degrees};
use crate::core::scene::figure::Area;
use crate::core::scene::{Camera, Extent};
use flight::Flight;

/// The gestures of one or more maps under one camera.
#[derive(Default)]
pub struct Maps {
    /// Keeps the glide after a drag.
    memory: MapMemory,
    /// The camera that `memory` stands for.
    known: Option<Camera>,
    /// The map that the pointer last touched. Only it moves the camera, or all would add their moves.
    driver: usize,
    /// The map that has the keyboard.
    focused: Option<Id>,
    /// The points at the top that a framed extent keeps clear of.
    headroom: f32,
    /// Of each map in the last frame.
    size: Vec2,
    flight: Option<Flight>,
}

impl Maps {
    /// For maps whose every marker matters, so that none is framed under the title.
    pub fn clear_of_title() -> Self {
        Self { headroom: furniture::TITLE_ROOM, ..Self::default() }
    }

    fn framing(&self, extent: Extent) -> Camera {
        let headroom = self.headroom.min(self.size.y / 2.0);
        let camera = Camera::framing(extent, [self.size.x, self.size.y - headroom]);
        let camera = camera.zoomed_to(camera.zoom);
        Camera { centre: camera.unproject([0.0, -headroom / 2.0]), ..camera }
    }

    /// One map in the space that is left.
    pub fn fill(
        &mut self,
        ui: &mut Ui,
        base: &mut BaseMap,
        camera: &mut Option<Camera>,
        extent: Extent,
    ) -> MapCanvas {
        let [canvas] = self.show(ui, [ui.available_rect_before_wrap()], base, camera, extent);
        canvas
    }

    /// Shows a map in each of `rects`. A `camera` of `None` frames `extent`.
    pub fn show<const N: usize>(
        &mut self,
        ui: &mut Ui,
        rects: [Rect; N],
        base: &mut BaseMap,
        camera: &mut Option<Camera>,
        extent: impl Into<Extent>,
    ) -> [MapCanvas; N] {
        let mut canvases = self.show_all(ui, &rects, base, camera, extent.into()).into_iter();
        rects.map(|_| canvases.next().expect("each rectangle has its map"))
    }

    /// Takes `camera` to `goal` over the next frames, unless the user moves the map first.
    pub fn fly_to(&mut self, goal: Camera) {
        self.flight = Some(Flight::to(goal.zoomed_to(goal.zoom)));
    }

    /// The same, to where a map of the last frame's size shows all of `extent`.
    pub fn fly_over(&mut self, extent: Extent) {
        // A title stands above it and a caption below, and some ground around it shows where it is.
        let height = (self.size.y - 3.0 * furniture::TITLE_ROOM).max(self.size.y / 2.0);
        let camera = Camera::framing(extent, [0.9 * self.size.x, height]);
        self.fly_to(camera.zoomed_to(camera.zoom.min(16.5)));
    }

    /// [`Self::show`] for any number of maps but none.
    pub fn show_all(
        &mut self,
        ui: &mut Ui,
        rects: &[Rect],
        base: &mut BaseMap,
        camera: &mut Option<Camera>,
        extent: Extent,
    ) -> Vec<MapCanvas> {
        (self.size, self.driver) = (rects[0].size(), self.driver.min(rects.len() - 1));
        let aspect = extent.aspect;
        let mut before =
            camera.map_or_else(|| self.framing(extent), |moved| moved.in_aspect(aspect));
        self.flight.take_if(|flight| !flight.advance(ui, &mut before, camera, self.size.x));
        base.aspect = aspect;
        if self.known != Some(before) {
            self.memory = memory_of(before);
        }
        if !ui.input(|input| input.pointer.any_down() || input.pointer.any_released()) {
            let hovered = rects.iter().position(|&rect| ui.rect_contains_pointer(rect));
            self.driver = hovered.unwrap_or(self.driver);
        }
        let driven = one_map(ui, rects[self.driver], self.driver, base, &mut self.memory);
        let mut after = if driven.changed() { camera_of(&self.memory, aspect) } else { before };
        if let Some(steered) = self.focused.and_then(|map| steered(ui, map, after)) {
            (after, self.memory) = (steered, memory_of(steered));
        }
        let is_off_world = |centre: Position| centre.x().abs() > 180.0 || centre.y().abs() > 85.0;
        if !Camera::ZOOMS.contains(&after.zoom) {
            after = before.zoomed_to(after.zoom);
            self.memory = memory_of(after);
        } else if self.memory.detached().is_some_and(is_off_world) && !driven.dragged() {
            self.memory = memory_of(after);
        }
        (self.known, base.last_camera) = (Some(after), Some(after));
        base.area.get_or_insert(Area::seen_by(after, self.size.into()));
        if after != before {
            *camera = Some(after);
        }

        self.focused = None;
        let all = rects.iter().fold(Rect::NOTHING, |all, &rect| all | rect);
        let canvas = |number: usize| {
            let response = if number == self.driver {
                driven.clone()
            } else {
                one_map(ui, rects[number], number, base, &mut memory_of(after))
            };
            let (rect, tokens) = (rects[number], super::theme::tokens(ui));
            let canvas = MapCanvas {
                camera: after,
                rect,
                painter: ui.painter_at(rect),
                response,
                tokens,
                brush: base.brush,
            };

            context_menu(&canvas.response, |ui| clipboard::entry(ui, all));
            let ink = tokens.strong;
            let overlay = base.overlay.iter().filter(|overlay| overlay.aspect == aspect);
            for line in overlay.flat_map(|overlay| &overlay.lines) {
                match line[..] {
                    [at] => drop(canvas.painter.circle_stroke(canvas.at(at), 4.0, (1.5, ink))),
                    _ => canvas.path(line.iter().map(|&at| canvas.at(at)), (1.5, ink).into()),
                }
            }
            if canvas.response.has_focus() {
                self.focused = Some(canvas.response.id);
                canvas.crosshair(ink);
            }
            base.pointer = canvas.position_under_pointer().or(base.pointer);
            canvas
        };
        (0..rects.len()).map(canvas).collect()
    }
}

/// Where the arrows, + and − take the camera, if any was pressed.
fn steered(ui: &Ui, map: Id, camera: Camera) -> Option<Camera> {
    let arrows =
        EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(map, arrows));
    ui.input(|input| {
        let more = |up: &[Key], down: Key| {
            up.iter().map(|&key| input.num_presses(key) as f32).sum::<f32>()
                - input.num_presses(down) as f32
        };
        let step = if input.modifiers.shift { 4.0 } else { 40.0 };
        let offset =
            [more(&[Key::ArrowRight], Key::ArrowLeft), more(&[Key::ArrowDown], Key::ArrowUp)];
        let levels = more(&[Key::Plus, Key::Equals], Key::Minus);
        (!input.modifiers.command && (offset != [0.0; 2] || levels != 0.0)).then(|| Camera {
            centre: camera.unproject(offset.map(|presses| presses * step)),
            zoom: camera.zoom + f64::from(levels),
            ..camera
        })
    })
}

fn one_map(
    ui: &mut Ui,
    rect: Rect,
    number: usize,
    base: &mut BaseMap,
    memory: &mut MapMemory,
) -> egui::Response {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(("map", number)));
    ui.painter().rect_filled(rect, 0, base.ground());
    let map = walkers::Map::new(None, memory, Position::default())
        .with_layer(base::AroundTheGlobe(base), 1.0);
    let map = map.zoom_with_ctrl(false).zoom_speed(zoom_speed(&ui)).double_click_to_zoom(true);
    ui.add(map).accessible_name(format!("Map {}", number + 1))
}

/// walkers multiplies a turn of the wheel by the frame's duration. This divides that out again, so
/// that a notch zooms as far on a slow machine as on a fast one.
fn zoom_speed(ui: &Ui) -> f64 {
    const LEVELS_PER_POINT: f32 = 0.01;
    ui.input(|input| {
        let seconds = input.stable_dt.clamp(input.predicted_dt * 0.5, input.predicted_dt * 2.0);
        let is_wheel = input.smooth_scroll_delta.y != 0.0;
        if is_wheel { f64::from(4.0 * LEVELS_PER_POINT / seconds) } else { 1.5 }
    })
}

/// walkers knows only the normal aspect, so it is given the position that has the same point there.
fn memory_of(camera: Camera) -> MapMemory {
    let (mut memory, centre) = (MapMemory::default(), Aspect::Normal.unproject(camera.centre));
    memory.center_at(walkers::lat_lon(centre.lat.clamp(-85.0, 85.0), centre.lon));
    // Every zoom of a camera is one that walkers takes.
    let _ = memory.set_zoom(camera.zoom);
    memory
}

fn camera_of(memory: &MapMemory, aspect: Aspect) -> Camera {
    let centre = memory.detached().unwrap_or_default();
    let centre = Aspect::Normal.project(LatLon::new(centre.y(), wrap_degrees(centre.x())));
    Camera { centre, zoom: memory.zoom(), aspect }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replay_is_framed_below_the_title() {
        let corners = [LatLon::new(47.4, 8.5), LatLon::new(47.3, 8.6)];
        for height in [200.0, 400.0, 900.0] {
            let maps = Maps { size: egui::vec2(800.0, height), ..Maps::clear_of_title() };
            let camera = maps.framing(Extent::around(Aspect::Normal, corners));
            let [top, bottom] =
                corners.map(|at| height / 2.0 + camera.project(Aspect::Normal.project(at))[1]);
            assert!(top > furniture::TITLE_ROOM && bottom < height, "{top} {bottom}");
        }
    }
}
