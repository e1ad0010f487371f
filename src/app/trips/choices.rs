//! The settings of the Trips workspace: colouring and preparation.

use std::collections::BTreeSet;

use egui::{CollapsingHeader, ComboBox, Ui};

use jiff::tz::TimeZone;

use super::selection::Selection;
use crate::app::theme::GAP_XS;
use crate::app::widgets::{NumberSlider, checkbox, combo, heading, named_combo, segmented};
use crate::app::zones::Zones;
use crate::core::geo::zone_at;
use crate::core::numbers::significant;
use crate::core::scene::View;
use crate::core::scene::trips::Colouring;
use crate::core::{
    Cutting, Parameter, Preparation, Preset, Scales, ScalesInUse, Settings, SourceData,
    SpeedColumn, SpeedUnit, Spread,
};

/// What the opened data offers to choose from.
pub struct Choices {
    pub selection: Selection,
    columns: Vec<String>,
    zones: Vec<String>,
    has_recordings: bool,
    has_marks: bool,
}

impl Choices {
    pub fn new(loaded: &SourceData) -> Self {
        let some = loaded.tracks.iter().step_by(loaded.tracks.len() / 50 + 1);
        let names = some
            .filter_map(|track| zone_at(track.first_fix()?.position).iana_name().map(String::from));
        let zones: BTreeSet<_> = names.chain(["UTC".into()]).collect();
        Self {
            selection: Selection::new(loaded),
            columns: loaded.attributes.names.clone(),
            has_marks: loaded.has_marks(),
            zones: zones.into_iter().collect(),
            has_recordings: loaded.has_recordings(),
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        (settings, view, zones): (&mut Settings, &mut View, &mut Zones),
        (in_use, zone): (&ScalesInUse, &TimeZone),
    ) {
        heading(ui, "Colour by");
        let mut plain = view.colour_column.is_none().then_some(view.colouring);
        segmented(ui, &mut plain, &Colouring::ALL.map(|(colouring, name)| (Some(colouring), name)));
        plain.inspect(|&colouring| (view.colouring, view.colour_column) = (colouring, None));
        if !self.columns.is_empty() {
            ui.add_space(GAP_XS);
            named_combo(ui, "Or by column", &mut view.colour_column, "None", &self.columns);
        }

        heading(ui, "Preparation");
        if preset(ui, &mut settings.preparation) {
            view.camera = None;
        }
        ui.add_space(GAP_XS);
        let usual = Scales::default();
        checkbox(ui, &mut settings.preparation.clean, "Drop repeats and leaps").on_hover_text(
            "Drops a fix that repeats the one before, and short leaps far away and back.",
        );
        if settings.preparation.clean {
            scale(ui, (settings, view), "leap-speed", in_use.leap_mps, usual.leap_mps);
        }
        self.has_marks.then(|| switch(ui, "keep-hidden", &mut settings.preparation.keeps_hidden));
        self.cutting(ui, &mut settings.preparation.cutting);
        if self.has_recordings && settings.preparation.cutting.is_some() {
            scale(ui, (settings, view), "cut-gap", in_use.gap_s, usual.gap_s);
            scale(ui, (settings, view), "cut-stay", in_use.stay_s, usual.stay_s);
            scale(ui, (settings, view), "cut-radius", in_use.stay_radius_m, usual.stay_radius_m);
        }
        if !self.columns.is_empty() {
            let cut_by = &mut settings.preparation.cut_by;
            named_combo(ui, "Cut by column", cut_by, "None", &self.columns);
        }
        ui.add_space(GAP_XS);
        CollapsingHeader::new("Smoothing, speeds and zone").show_unindented(ui, |ui| {
            NumberSlider::of("median", None).edit(ui, settings, view);
            NumberSlider::limit("resample", 0.0..=3600.0, 0.0).whole().edit(ui, settings, view);
            self.refinements(ui, &mut settings.preparation)
        });
        self.selection.show(ui, (settings, view, zones), (&self.columns, zone));
    }

    fn cutting(&self, ui: &mut Ui, cutting: &mut Option<Cutting>) {
        let (text, tip) = match self.has_recordings {
            true => (
                "Cut at gaps and stays",
                "Cuts recordings into trips, so that a destination is where something stopped.",
            ),
            false => (
                "Cut trips that run again",
                "The data has trips of its own. One whose id comes back for another run, as in a timetable, is cut there.",
            ),
        };
        let mut is_on = cutting.is_some();
        if checkbox(ui, &mut is_on, text).on_hover_text(tip).changed() {
            *cutting = is_on.then(Cutting::default);
        }
    }

    fn refinements(&mut self, ui: &mut Ui, how: &mut Preparation) {
        if !self.columns.is_empty() {
            let (mut name, mut unit) =
                how.speed.take().map_or((None, None), |speed| (Some(speed.name), speed.unit));
            named_combo(ui, "Speeds", &mut name, "Computed", &self.columns);
            let units = SpeedUnit::ALL.map(|(unit, symbol, ..)| (Some(unit), symbol));
            let units = [&[(None, "By its name")], &units[..]].concat();
            name.is_some().then(|| combo(ui, "Their unit", &mut unit, &units));
            how.speed = name.map(|name| SpeedColumn { name, unit });
        }
        named_combo(ui, "Hours in", &mut how.time_zone, "Local time", &self.zones);
        ui.add_space(GAP_XS);
        switch(ui, "gcj02", &mut how.from_gcj02);
    }
}

fn switch(ui: &mut Ui, name: &str, is_on: &mut bool) {
    let parameter = Parameter::known(name);
    checkbox(ui, is_on, parameter.title).on_hover_text(parameter.help);
}

/// Returns whether one was picked.
fn preset(ui: &mut Ui, how: &mut Preparation) -> bool {
    let in_zone = |preparation| Preparation { time_zone: how.time_zone.clone(), ..preparation };
    let own = [("Standard", Preparation::default()), ("Raw", Preparation::raw())];
    let all = own.into_iter().chain(Preset::ALL.map(|one| (one.title(), one.preparation())));
    let all: Vec<_> = all.map(|(name, preparation)| (name, in_zone(preparation))).collect();
    let current =
        all.iter().find(|(_, preparation)| preparation == how).map_or("Custom", |&(name, _)| name);
    let combo = ComboBox::from_id_salt("preset").selected_text(current).width(ui.available_width());
    let combo = combo.show_ui(ui, |ui| {
        all.into_iter().fold(false, |picked, (name, preparation)| {
            ui.selectable_value(how, preparation, name).clicked() || picked
        })
    });
    let tip = "A set of all these settings. The named ones select the papers' data.";
    combo.response.accessible_name("Preset").on_hover_text(tip);
    combo.inner == Some(true)
}

/// A value that each object has of its own until the user sets one for all. `usual` stands in while none is in use.
fn scale(
    ui: &mut Ui,
    (settings, view): (&mut Settings, &mut View),
    name: &str,
    in_use: Option<Spread>,
    usual: f64,
) {
    let parameter = Parameter::known(name);
    let in_units = |value: f64, digits| significant(value / parameter.stored_per_unit(), digits);
    let is_open = parameter.number(settings, view).is_none();
    // What is in use is the user's value once there is one, and resetting must stay possible.
    let first = is_open.then(|| in_units(in_use.map_or(usual, |all| all.median), 4));
    let own = in_use.filter(|all| is_open && all.least < all.most).map(|all| {
        let [least, most] = [all.least, all.most].map(|value| in_units(value, 2));
        format!(" Until you set it, each object has its own, from {least} to {most}.")
    });
    let tip = format!("{}{}", parameter.help, own.unwrap_or_default());
    NumberSlider::of(name, first).with_tip(&tip).edit(ui, settings, view);
}
