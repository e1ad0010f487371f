//! The project's zones: reading their file, drawing one on a map, and their list.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Button, CursorIcon, Key, Stroke, Ui};

use super::map::MapCanvas;
use super::theme::{GAP_S, GAP_XL, GAP_XS, icon};
use super::widgets::{PathEntry, TextField, failure, full_width, icon_button, note};
use crate::core::geo::{LatLon, Zone};
use crate::core::numbers::counted;
use crate::core::scene::{Landmarks, View};
use crate::core::{Lane, Query, Worker};

/// The drawn zones, and the file.
type Sources = (Vec<Zone>, Option<PathBuf>);

#[derive(Default)]
pub(super) struct Zones {
    reading: Query<Sources, Arc<[Zone]>>,
    /// Those of the zone that is being drawn.
    corners: Option<Vec<LatLon>>,
    is_finished: bool,
    file: PathEntry,
    names: Vec<TextField>,
}

impl Zones {
    /// Call it on every frame.
    pub fn update(&mut self, worker: &Worker, view: &View) {
        let request = (view.drawn_zones.clone(), view.zones_file.clone());
        self.reading.ask((worker, Lane::Drawing), request, |(drawn, file), _, _| {
            Landmarks::zones(drawn, file.as_deref()).map(Arc::from)
        });
    }

    pub fn all(&self) -> Arc<[Zone]> {
        self.reading.answer().shown().cloned().unwrap_or_default()
    }

    pub fn is_drawing(&self) -> bool {
        self.corners.is_some()
    }

    pub fn stop_drawing(&mut self) {
        self.corners = None;
    }

    /// The button that starts a zone, or those that end it.
    pub fn draw_buttons(&mut self, ui: &mut Ui) {
        let Some(corners) = &self.corners else {
            let start = full_width(ui, Button::new((icon::PLUS, "Draw a zone")))
                .accessible_name("Draw a zone");
            return self.corners = start.clicked().then(Vec::new);
        };
        note(
            ui,
            "Click each corner on the map, and then the first one again. Backspace takes one back.",
        );
        let can_finish = corners.len() >= 3;
        ui.horizontal(|ui| {
            self.is_finished = ui.add_enabled(can_finish, Button::new("Finish the zone")).clicked();
            ui.button("Stop drawing").clicked().then(|| self.stop_drawing());
        });
    }

    /// The drawn ones with their names, and the file.
    pub fn list(&mut self, ui: &mut Ui, view: &mut View) {
        self.names.resize_with(view.drawn_zones.len(), TextField::default);
        let mut fields = (1..).zip(&mut self.names);
        view.drawn_zones.retain_mut(|zone| {
            let Some((number, field)) = fields.next() else { return true };
            let row = ui.horizontal(|ui| {
                let width = ui.available_width() - GAP_XL - 2.0 * GAP_S;
                let typed =
                    field.show(ui, [&format!("Name of zone {number}"), "Name"], &zone.name, width);
                typed
                    .filter(|name| !name.trim().is_empty())
                    .inspect(|name| zone.name = name.trim().into());
                !icon_button(ui, icon::CLOSE, &format!("Remove {}", zone.name)).clicked()
            });
            row.inner
        });
        ui.add_space(GAP_XS);
        self.draw_buttons(ui);
        ui.add_space(GAP_S);
        self.file_controls(ui, view);
    }

    pub fn file_controls(&mut self, ui: &mut Ui, view: &mut View) {
        match &view.zones_file {
            None => {
                note(ui, "Or open a GeoJSON file of polygons.");
                view.zones_file = self.file.open(ui, ("File of zones", "Open"));
            }
            Some(path) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                ui.horizontal(|ui| {
                    view.zones_file.take_if(|_| {
                        icon_button(ui, icon::CLOSE, "Close the file of zones").clicked()
                    });
                    ui.add(egui::Label::new(name).truncate());
                });
                failure(ui, self.reading.failure());
                self.reading
                    .fresh()
                    .map(|all| note(ui, format!("{} in all.", counted(all.len(), "zone"))));
            }
        }
    }

    /// Takes the map's clicks while a zone is being drawn. Returns the zone, which the view now has, once it is whole.
    pub fn draw(&mut self, ui: &Ui, canvas: &MapCanvas, view: &mut View) -> Option<Zone> {
        let pressed =
            |key| !ui.ctx().text_edit_focused() && ui.input(|input| input.key_pressed(key));
        self.corners.take_if(|_| pressed(Key::Escape));
        let (corners, t) = (self.corners.as_mut()?, canvas.tokens);
        canvas.response.clone().on_hover_cursor(CursorIcon::Crosshair);
        let (pointer, first) =
            (canvas.pointer_position(), corners.first().map(|&at| canvas.at(at)));
        let closes =
            corners.len() >= 3 && pointer.zip(first).is_some_and(|(a, b)| a.distance(b) < GAP_S);
        if pressed(Key::Backspace) {
            corners.pop();
        } else if canvas.response.clicked() && !closes {
            corners.extend(canvas.position_under_pointer());
        }
        let points = || corners.iter().map(|&at| canvas.at(at));
        canvas.path(points().chain(pointer), Stroke::new(2.0, t.accent));
        first
            .zip(pointer)
            .inspect(|&(first, last)| canvas.dashes([last, first], Stroke::new(1.0, t.accent)));
        for (number, at) in points().enumerate() {
            canvas.painter.circle(
                at,
                if closes && number == 0 { 7.0 } else { 3.5 },
                t.panel,
                (2.0, t.accent),
            );
        }
        if !(std::mem::take(&mut self.is_finished) || closes && canvas.response.clicked()) {
            return None;
        }
        let (corners, known) =
            (self.corners.take()?, [&self.all()[..], &view.drawn_zones].concat());
        let mut names = (1..).map(|number| format!("Zone {number}"));
        let name = names.find(|name| known.iter().all(|zone| zone.name != *name))?;
        let zone = Zone::within(name, &corners).ok()?;
        view.drawn_zones.push(zone.clone());
        Some(zone)
    }
}
