//! A slider with a unit, a field to type in, a reset and a tooltip.

use std::ops::RangeInclusive;

use egui::{DragValue, Slider, SliderClamping, Stroke, Ui, vec2};

use super::{from_right, icon_button, row};
use crate::app::theme::{GAP_L, GAP_XS, ROW, icon, tokens};
use crate::core::numbers::significant;
use crate::core::parameters::{Limits, SliderRange, ValueKind};
use crate::core::scene::View;
use crate::core::{Parameter, Settings};

pub struct NumberSlider<'a> {
    name: &'a str,
    tip: &'a str,
    unit: &'a str,
    /// What the slider reaches. Typing may go higher.
    range: RangeInclusive<f64>,
    is_logarithmic: bool,
    is_whole: bool,
    /// The parameter that it edits, and the value that it shows while that is left to the data.
    parameter: Option<(&'static Parameter, f64)>,
    /// The value at which the parameter is not set.
    off: Option<f64>,
}

impl<'a> NumberSlider<'a> {
    /// `tip` says in a sentence what it does.
    pub fn new(name: &'a str, unit: &'a str, range: RangeInclusive<f64>, tip: &'a str) -> Self {
        let (is_logarithmic, is_whole, parameter, off) = Default::default();
        Self { name, tip, unit, range, is_logarithmic, is_whole, parameter, off }
    }

    /// As the table has it. `first` is what the data gives, if the table has no constant.
    pub fn of(name: &str, first: Option<f64>) -> Self {
        let parameter @ &Parameter { title, help, .. } = Parameter::known(name);
        let constant = || parameter.number(&Settings::default(), &View::default());
        let first = first.or_else(constant).unwrap_or(f64::NAN);
        let ([low, high], is_logarithmic) = match parameter.slider {
            SliderRange::Linear(low, high) => ([low, high], false),
            SliderRange::Logarithmic(ends) => (ends(first), true),
        };
        let is_whole =
            matches!(parameter.kind, ValueKind::Number(_, Limits::Whole(..) | Limits::Odd, _));
        let slider = Self::new(title, parameter.unit(), low..=high, help);
        Self { is_logarithmic, is_whole, parameter: Some((parameter, first)), ..slider }
    }

    /// For a limit that is off at `value`, which is an end of the `range`.
    pub fn limit(name: &str, range: RangeInclusive<f64>, value: f64) -> Self {
        Self { off: Some(value), ..Self::of(name, Some(value)) }.reaching(range).logarithmic()
    }

    pub fn reaching(self, range: RangeInclusive<f64>) -> Self {
        Self { range, ..self }
    }

    /// With another value to show while its parameter is not set, and the same range.
    pub fn with_first(self, first: f64) -> Self {
        Self { parameter: self.parameter.map(|(parameter, _)| (parameter, first)), ..self }
    }

    pub fn with_tip(self, tip: &'a str) -> Self {
        Self { tip, ..self }
    }

    pub fn logarithmic(self) -> Self {
        Self { is_logarithmic: true, ..self }
    }

    pub fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }

    /// Edits `chosen`, where `None` stands for the `first` value. Returns whether it is being dragged.
    pub fn show(self, ui: &mut Ui, chosen: &mut Option<f64>, first: f64) -> bool {
        let mut value = chosen.unwrap_or(first);
        let (mut typed, mut reset) = (false, false);
        let row = row(ui, ROW, |ui| {
            ui.label(self.name).on_hover_text(self.tip);
            from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = GAP_XS;
                typed = self.field(ui, &mut value);
                if chosen.is_some_and(|chosen| chosen != first) {
                    reset = icon_button(ui, icon::RESET, &format!("Reset {}", self.name)).clicked();
                }
            });
        });
        let slider = ui.push_id(row.response.id, |ui| self.slider(ui, &mut value)).inner;
        ui.add_space(GAP_XS);
        if reset {
            *chosen = None;
        } else if typed || slider.changed() {
            let digits = if typed || slider.has_focus() { 4 } else { 2 };
            *chosen = Some(if self.is_whole { value.round() } else { significant(value, digits) });
        }
        slider.dragged()
    }

    /// Edits its parameter. Returns whether it is being dragged.
    pub fn edit(self, ui: &mut Ui, settings: &mut Settings, view: &mut View) -> bool {
        let Some((parameter, first)) = self.parameter else { return false };
        let ValueKind::Number(_, range, _) = parameter.kind else { return false };
        let (before, off) =
            (parameter.number(settings, view).map(|value| significant(value, 9)), self.off);
        let mut chosen = before;
        let is_dragged = self.show(ui, &mut chosen, first);
        if chosen != before {
            let allowed = |value| range.nearest(value, before.unwrap_or(first));
            let value = chosen.filter(|&value| Some(value) != off).map(allowed);
            parameter.set_number(settings, view, value);
        }
        is_dragged
    }

    /// [`Self::show`] for an hour of the day.
    pub fn hour(ui: &mut Ui, (name, tip): (&'a str, &'a str), hour: &mut u8, first: u8) {
        let mut chosen = Some(f64::from(*hour));
        Self::new(name, "h", 0.0..=23.0, tip).whole().show(ui, &mut chosen, first.into());
        *hour = chosen.map_or(first, |hour| hour.min(23.0) as u8);
    }

    fn field(&self, ui: &mut Ui, value: &mut f64) -> bool {
        let start = *self.range.start();
        let least = if self.is_whole { start } else { start.min(0.01) };
        let speed =
            if self.is_logarithmic { *value / 100.0 } else { (self.range.end() - start) / 200.0 };
        let field = DragValue::new(value)
            .range(least..=1e9)
            .clamp_existing_to_range(false)
            .speed(speed.max(if self.is_whole { 0.1 } else { 1e-3 }))
            .update_while_editing(false)
            .custom_formatter(|value, _| value.to_string())
            .custom_parser(|text| {
                text.trim().replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())
            })
            .suffix(if self.unit.is_empty() { String::new() } else { format!(" {}", self.unit) })
            .min_size(vec2(76.0, ROW));
        ui.add(field)
            .accessible_name(format!("{} as a number", self.name))
            .on_hover_text(self.tip)
            .changed()
    }

    fn slider(&self, ui: &mut Ui, value: &mut f64) -> egui::Response {
        let t = tokens(ui);
        (ui.spacing_mut().slider_width, ui.spacing_mut().interact_size.y) =
            (ui.available_width(), GAP_L);
        let visuals = ui.visuals_mut();
        (visuals.selection.bg_fill, visuals.widgets.inactive.bg_fill) = (t.accent, t.hovered);
        let widgets = &mut visuals.widgets;
        for widget in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            widget.fg_stroke = Stroke::new(2.0, t.accent);
        }
        (widgets.hovered.bg_fill, widgets.active.bg_fill) = (t.accent, t.accent);
        let slider = Slider::new(value, self.range.clone())
            .show_value(false)
            .logarithmic(self.is_logarithmic)
            .smallest_positive(self.range.end() / 1000.0)
            .clamping(SliderClamping::Edits)
            .smart_aim(false)
            .handle_shape(egui::style::HandleShape::Circle)
            .trailing_fill(true)
            .step_by(if self.is_whole { 1.0 } else { 0.0 });
        let slider = ui.add(slider);
        // A tap can begin and end within one frame, and is then no drag.
        let _ = slider.interact(egui::Sense::click());
        slider.accessible_name(self.name).on_hover_text(self.tip)
    }
}
