//! The settings of the Trips workspace: colouring and preparation.

use egui::{CollapsingHeader, ComboBox, Ui};

use super::selection::Selection;
use crate::app::theme::GAP_XS;
use crate::app::widgets::{NumberSlider, checkbox, combo, heading, named_combo, segmented};
use crate::import::Loaded;
use crate::numbers::significant;
use crate::scene::View;
use crate::scene::trips::Colouring;
use crate::trajectory::{
    Cutting, Kind, Preparation, Preset, Scales, ScalesInUse, SpeedColumn, SpeedUnit, Spread,
    has_marks,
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
    pub fn new(loaded: &Loaded) -> Self {
        let firsts = loaded
            .tracks
            .iter()
            .step_by(loaded.tracks.len() / 50 + 1)
            .map(|track| crate::geo::zone_at(track.fixes[0].position));
        let zones: std::collections::BTreeSet<_> = firsts
            .filter_map(|zone| zone.iana_name().map(String::from))
            .chain(["UTC".into()])
            .collect();
        Self {
            selection: Selection::new(loaded),
            columns: loaded.attributes.names.clone(),
            has_marks: has_marks(&loaded.attributes),
            zones: zones.into_iter().collect(),
            has_recordings: loaded.tracks.iter().any(|track| track.label.kind == Kind::Recording),
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        how: &mut Preparation,
        in_use: &ScalesInUse,
        view: &mut View,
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
        if preset(ui, how) {
            view.camera = None;
        }
        ui.add_space(GAP_XS);
        checkbox(ui, &mut how.clean, "Drop repeats and leaps").on_hover_text(
            "Drops a fix that repeats the one before, and short leaps far away and back.",
        );
        if how.clean {
            let tip = "A fix leaps if it is reached and left faster than this, and much faster than the track around it.";
            let (slider, usual) =
                (NumberSlider::new("Leap speed", "m/s", 1.0..=400.0, tip), Scales::default());
            scale(ui, slider, &mut how.leap_mps, (in_use.leap_mps, usual.leap_mps), 1.0);
        }
        if self.has_marks {
            checkbox(ui, &mut how.keeps_hidden, "Keep marked outliers").on_hover_text(
                "The fixes that their file marks as not visible, or as having no fix.",
            );
        }
        if self.has_recordings {
            cutting(ui, &mut how.cutting, in_use);
        } else {
            let mut is_on = how.cutting.is_some();
            let tip = "The data has trips of its own. One whose id comes back for another run, as in a timetable, is cut there.";
            if checkbox(ui, &mut is_on, "Cut trips that run again").on_hover_text(tip).changed() {
                how.cutting = is_on.then(Cutting::default);
            }
        }

        if !self.columns.is_empty() {
            named_combo(ui, "Cut by column", &mut how.cut_by, "None", &self.columns);
        }
        ui.add_space(GAP_XS);
        CollapsingHeader::new("Smoothing, speeds and zone")
            .show_unindented(ui, |ui| self.refinements(ui, how));
        self.selection.show(ui, how, &self.columns);
    }

    fn refinements(&mut self, ui: &mut Ui, how: &mut Preparation) {
        let tip = "Replaces each coordinate by its median over this many fixes.";
        let before = how.median_fixes;
        NumberSlider::new("Median of", "", 1.0..=21.0, tip).show_plain_count(
            ui,
            &mut how.median_fixes,
            1,
        );
        how.median_fixes =
            how.median_fixes.saturating_sub(usize::from(how.median_fixes < before)) | 1;
        let tip = "Gives every track a fix at this step, so that a logger that writes often does not look like a place. 0 is off.";
        NumberSlider::new("Resample", "s", 0.0..=3600.0, tip).logarithmic().whole().show(
            ui,
            &mut how.resample_s,
            0.0,
        );
        how.resample_s.take_if(|step_s| *step_s <= 0.0);
        if !self.columns.is_empty() {
            let (mut name, mut unit) =
                how.speed.take().map_or((None, None), |speed| (Some(speed.name), speed.unit));
            named_combo(ui, "Speeds", &mut name, "Computed", &self.columns);
            let units: Vec<_> = [(None, "By its name")]
                .into_iter()
                .chain(SpeedUnit::ALL.map(|(unit, symbol, ..)| (Some(unit), symbol)))
                .collect();
            name.is_some().then(|| combo(ui, "Their unit", &mut unit, &units));
            how.speed = name.map(|name| SpeedColumn { name, unit });
        }
        named_combo(ui, "Hours in", &mut how.time_zone, "Local time", &self.zones);
        ui.add_space(GAP_XS);
        checkbox(ui, &mut how.from_gcj02, "Shift from GCJ-02").on_hover_text("For positions from maps and phones in mainland China, which lie some hundred metres off.");
    }
}

/// Returns whether one was picked.
fn preset(ui: &mut Ui, how: &mut Preparation) -> bool {
    let in_zone = |preparation| Preparation { time_zone: how.time_zone.clone(), ..preparation };
    let own = [("Standard", Preparation::default()), ("Raw", Preparation::raw())];
    let all: Vec<_> = own
        .into_iter()
        .chain(Preset::ALL.map(|p| (p.title(), p.preparation())))
        .map(|(name, p)| (name, in_zone(p)))
        .collect();
    let current =
        all.iter().find(|(_, preparation)| preparation == how).map_or("Custom", |&(name, _)| name);
    let combo = ComboBox::from_id_salt("preset")
        .selected_text(current)
        .width(ui.available_width())
        .show_ui(ui, |ui| {
            all.into_iter().fold(false, |picked, (name, preparation)| {
                ui.selectable_value(how, preparation, name).clicked() || picked
            })
        });
    combo
        .response
        .accessible_name("Preset")
        .on_hover_text("A set of all these settings. The named ones select the papers' data.");
    combo.inner == Some(true)
}

fn cutting(ui: &mut Ui, cutting: &mut Option<Cutting>, in_use: &ScalesInUse) {
    let mut is_on = cutting.is_some();
    if checkbox(ui, &mut is_on, "Cut at gaps and stays")
        .on_hover_text(
            "Cuts recordings into trips, so that a destination is where something stopped.",
        )
        .changed()
    {
        *cutting = is_on.then(Cutting::default);
    }
    let Some(Cutting { gap_s, stay_radius_m, stay_s }) = cutting else { return };
    let usual = Scales::default();
    let sliders = [
        (
            NumberSlider::new(
                "Gap",
                "min",
                1.0..=1440.0,
                "A trip ends where nothing was recorded for this long, and for ten of the object's usual steps.",
            ),
            gap_s,
            (in_use.gap_s, usual.gap_s),
            60.0,
        ),
        (
            NumberSlider::new(
                "Stay",
                "min",
                1.0..=1440.0,
                "A trip ends where the object keeps within the stay radius for this long.",
            ),
            stay_s,
            (in_use.stay_s, usual.stay_s),
            60.0,
        ),
        (
            NumberSlider::new(
                "Stay radius",
                "m",
                10.0..=5000.0,
                "How far an object may move while it stays.",
            ),
            stay_radius_m,
            (in_use.stay_radius_m, usual.stay_radius_m),
            1.0,
        ),
    ];
    for (slider, chosen, in_use, per_unit) in sliders {
        scale(ui, slider, chosen, in_use, per_unit);
    }
}

/// A value that each object has of its own until the user sets one for all. `usual` stands in while none is in use.
fn scale(
    ui: &mut Ui,
    slider: NumberSlider,
    chosen: &mut Option<f64>,
    (in_use, usual): (Option<Spread>, f64),
    per_unit: f64,
) {
    let in_units = |value: f64| significant(value / per_unit, 4);
    // What is in use is the user's value once there is one, and resetting must stay possible.
    let first =
        if chosen.is_some() { f64::NAN } else { in_units(in_use.map_or(usual, |all| all.median)) };
    let before = chosen.map(in_units);
    let mut shown = before;
    let own = in_use.filter(|all| chosen.is_none() && all.least < all.most).map(|all| {
        let [least, most] = [all.least, all.most].map(|value| significant(value / per_unit, 2));
        format!(" Until you set it, each object has its own, from {least} to {most}.")
    });
    let tip = format!("{}{}", slider.tip(), own.unwrap_or_default());
    slider.with_tip(&tip).logarithmic().show(ui, &mut shown, first);
    if shown != before {
        *chosen = shown.map(|units| units * per_unit);
    }
}
