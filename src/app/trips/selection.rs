//! Choosing fixes and trips: by lists, times, sizes, columns, and boxes drawn on the map.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Button, CollapsingHeader, ComboBox, Key, ScrollArea, TextEdit, Ui};
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::boxes::Boxes;
use crate::app::theme::{GAP_S, GAP_XS, ROW, icon};
use crate::app::widgets::{NumberSlider, checkbox, heading, icon_button, note, warning};
use crate::app::zones::Zones;
use crate::core::numbers::{count, significant};
use crate::core::scene::View;
use crate::core::{
    Condition, Label, Loaded, Parameter, Settings, StoredTrack, TripSelection, WEEKDAYS,
};

pub struct Selection {
    objects: Vec<Arc<str>>,
    modes: Vec<Arc<str>>,
    most_fixes: usize,
    farthest_m: f64,
    pub boxes: Boxes,
    typed_dates: [String; 2],
    typed_condition: String,
}

impl Selection {
    pub fn new(loaded: &Loaded) -> Self {
        let (mut objects, mut modes) = (BTreeSet::new(), BTreeSet::new());
        let is_alike = |a: &Label, b: &Label| a.object == b.object && a.mode == b.mode;
        for run in loaded.tracks.chunk_by(|a, b| is_alike(&a.label, &b.label)) {
            objects.insert(run[0].label.object.clone());
            modes.extend(run[0].label.mode.clone());
        }
        let some = || loaded.tracks.iter().step_by(loaded.tracks.len() / 500 + 1);
        // The window waits for this, so a very long track is not unpacked.
        let reach_m = |track: &StoredTrack| match track.fix_count() {
            ..=20_000 => {
                let fixes = track.fixes();
                fixes[0].position.distance_m(fixes[fixes.len() / 2].position)
            }
            _ => 50e3,
        };
        Self {
            objects: objects.into_iter().collect(),
            modes: modes.into_iter().collect(),
            boxes: Boxes::default(),
            typed_dates: <_>::default(),
            typed_condition: String::new(),
            most_fixes: some().map(StoredTrack::fix_count).max().unwrap_or(0).clamp(10, 1000),
            farthest_m: significant((2.0 * some().map(reach_m).fold(500.0, f64::max)).min(1e6), 1),
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        (settings, view, zones): (&mut Settings, &mut View, &mut Zones),
        (columns, zone): (&[String], &TimeZone),
    ) {
        let how = &mut settings.preparation;
        heading(ui, "Selection");
        for (noun, all, chosen) in [
            ("objects", &self.objects, &mut how.fixes.objects),
            ("modes", &self.modes, &mut how.fixes.modes),
        ] {
            if all.len() > 1 {
                any_of(ui, noun, all, chosen);
                ui.add_space(GAP_S);
            }
        }
        let (most_fixes, farthest_m) = (self.most_fixes as f64, self.farthest_m);
        NumberSlider::limit("min-length", 0.0..=farthest_m, 0.0).edit(ui, settings, view);
        NumberSlider::limit("min-fixes", 1.0..=most_fixes, 1.0).edit(ui, settings, view);
        let how = &mut settings.preparation;
        self.boxes.buttons(ui, how, (zones, view));
        if !how.fixes.during.is_off() {
            ui.horizontal(|ui| {
                let words = format!("Only {}", how.fixes.during.words(zone));
                icon_button(ui, icon::CLOSE, "Analyse all times")
                    .clicked()
                    .then(|| how.fixes.during = <_>::default());
                note(ui, words);
            });
        }
        ui.add_space(GAP_XS);
        // A section that is in use starts open, so that no selection is hidden.
        let (fixes, trips) = (&mut how.fixes, &mut how.trips);
        let by_time = fixes.from.or(fixes.to).is_some()
            || trips.hours.is_some()
            || !trips.weekdays.is_empty();
        let header = CollapsingHeader::new("By date, hour and weekday").default_open(by_time);
        header.show_unindented(ui, |ui| {
            ui.columns_const(|[left, right]| {
                date(left, "First day", &mut fixes.from, &mut self.typed_dates[0]);
                date(right, "Last day", &mut fixes.to, &mut self.typed_dates[1]);
            });
            start_times(ui, trips);
        });
        let by_size =
            trips.max_length_m.or(trips.max_speed_mps).is_some() || trips.max_fixes.is_some();
        CollapsingHeader::new("By upper limits").default_open(by_size).show_unindented(ui, |ui| {
            let ends = [10.0 * farthest_m, 10.0 * most_fixes, 300.0];
            for (name, end) in ["max-length", "max-fixes", "max-speed"].into_iter().zip(ends) {
                NumberSlider::limit(name, 1.0..=end, end).whole().edit(ui, settings, view);
            }
        });
        let fixes = &mut settings.preparation.fixes;
        if !columns.is_empty() {
            let header =
                CollapsingHeader::new("By a column").default_open(!fixes.conditions.is_empty());
            header.show_unindented(ui, |ui| self.conditions(ui, &mut fixes.conditions, columns));
        }
    }

    fn conditions(&mut self, ui: &mut Ui, conditions: &mut Vec<Condition>, columns: &[String]) {
        conditions.retain(|condition| {
            let row = ui.horizontal(|ui| {
                let stays = !icon_button(ui, icon::CLOSE, &format!("Remove {condition}")).clicked();
                ui.add(egui::Label::new(condition.to_string()).truncate());
                stays
            });
            row.inner
        });
        let field = TextEdit::singleline(&mut self.typed_condition)
            .hint_text(format!("{} = …", columns[0]))
            .desired_width(f32::INFINITY);
        let is_entered = ui.add(field).accessible_name("Condition").lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter));
        match self.typed_condition.parse() {
            Ok(condition) if is_entered => {
                conditions.push(condition);
                self.typed_condition.clear();
            }
            _ => {
                let names = columns[..columns.len().min(30)].join(", ");
                let advice =
                    "Type a condition such as speed < 30 or route = 14, 15 and press Enter.";
                note(ui, format!("{advice} The columns: {names}."));
            }
        }
    }
}

fn date(ui: &mut Ui, name: &str, day: &mut Option<Date>, typed: &mut String) {
    let field = ui.add(TextEdit::singleline(typed).hint_text(name));
    let field = field.accessible_name(name).on_hover_text("Such as 2024-06-15.");
    let parsed = Some(typed.trim()).filter(|text| !text.is_empty()).map(str::parse).transpose();
    match parsed {
        Ok(parsed) if field.changed() => *day = parsed,
        Err(_) if field.has_focus() => warning(ui, "As 2024-06-15"),
        _ if !field.has_focus() => *typed = day.map(|day| day.to_string()).unwrap_or_default(),
        _ => {}
    }
}

fn start_times(ui: &mut Ui, trips: &mut TripSelection) {
    ui.add_space(GAP_XS);
    let ([mut first, mut last], tip) =
        (trips.hours.unwrap_or([0, 23]), Parameter::known("hours").help);
    NumberSlider::hour(ui, ("First hour", tip), &mut first, 0);
    NumberSlider::hour(ui, ("Last hour", tip), &mut last, 23);
    trips.hours = Some([first, last]).filter(|&hours| hours != [0, 23]);
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 0.0);
        let width = (ui.available_width() / 7.0).floor();
        for (day, name) in (0..).zip(WEEKDAYS) {
            let is_on = trips.weekdays.contains(&day);
            let button = ui.add_sized([width, ROW], Button::selectable(is_on, name));
            if button.on_hover_text("With no day chosen, all are kept.").clicked() {
                trips.weekdays.retain(|&other| other != day);
                trips.weekdays.extend((!is_on).then_some(day));
            }
        }
    });
}

/// A list to tick. With nothing ticked, all are kept.
fn any_of(ui: &mut Ui, noun: &str, all: &[Arc<str>], chosen: &mut Vec<String>) {
    let text = match chosen[..] {
        [] => format!("All {} {noun}", count(all.len())),
        _ => chosen.join(", "),
    };
    let combo =
        ComboBox::from_id_salt(noun).selected_text(text).width(ui.available_width()).truncate();
    let shown =
        combo.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
            if ui.selectable_label(chosen.is_empty(), "All").clicked() {
                chosen.clear();
            }
            let list = ScrollArea::vertical().max_height(12.0 * ROW).auto_shrink([false, true]);
            list.show_rows(ui, ROW, all.len(), |ui, rows| {
                for name in &all[rows] {
                    let place = chosen.iter().position(|known| **known == **name);
                    match (checkbox(ui, &mut place.is_some(), name).changed(), place) {
                        (true, Some(place)) => drop(chosen.remove(place)),
                        (true, None) => chosen.push(name.to_string()),
                        (false, _) => {}
                    }
                }
            });
        });
    shown.response.accessible_name(format!("Selected {noun}"));
}
