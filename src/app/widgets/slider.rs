//! A slider with a unit, a field to type in, a reset and a tooltip.

use std::ops::RangeInclusive;

use egui::style::HandleShape;
use egui::{DragValue, Response, Slider, SliderClamping, Ui, vec2};

use super::slider_curves::ShownCurve;
use super::slider_track::{HANDLE_RADIUS, Track};
use super::{from_right, icon_button, row, tip_beside};
use crate::app::theme::{GAP_XS, ROW, icon};
use crate::core::numbers::significant;
use crate::core::parameters::{Limits, SliderRange, ValueKind};
use crate::core::scene::View;
use crate::core::scene::range_curve::SliderScale;
use crate::core::{Parameter, Settings};

pub struct NumberSlider<'a> {
    name: &'a str,
    tip: &'a str,
    unit: &'a str,
    /// What the slider reaches. Typing may go higher.
    pub scale: SliderScale,
    behind: Option<ShownCurve<'a>>,
    /// The parameter that it edits, and the value that it shows while that is left to the data.
    parameter: Option<(&'static Parameter, f64)>,
    /// The value at which the parameter is not set.
    off: Option<f64>,
}

impl<'a> NumberSlider<'a> {
    /// `tip` says in a sentence what it does.
    pub fn new(name: &'a str, unit: &'a str, range: RangeInclusive<f64>, tip: &'a str) -> Self {
        let scale = SliderScale { range, is_logarithmic: false, is_whole: false };
        Self { name, tip, unit, scale, behind: None, parameter: None, off: None }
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
        let scale = SliderScale { is_logarithmic, is_whole, ..slider.scale };
        Self { scale, parameter: Some((parameter, first)), ..slider }
    }

    /// For a limit that is off at `value`, which is an end of the `range`.
    pub fn limit(name: &str, range: RangeInclusive<f64>, value: f64) -> Self {
        Self { off: Some(value), ..Self::of(name, Some(value)) }.reaching(range).logarithmic()
    }

    pub fn reaching(self, range: RangeInclusive<f64>) -> Self {
        Self { scale: SliderScale { range, ..self.scale }, ..self }
    }

    /// With another value to show while its parameter is not set, and the same range.
    pub fn with_first(self, first: f64) -> Self {
        Self { parameter: self.parameter.map(|(parameter, _)| (parameter, first)), ..self }
    }

    pub fn with_tip(self, tip: &'a str) -> Self {
        Self { tip, ..self }
    }

    pub fn logarithmic(self) -> Self {
        Self { scale: SliderScale { is_logarithmic: true, ..self.scale }, ..self }
    }

    pub fn whole(self) -> Self {
        Self { scale: SliderScale { is_whole: true, ..self.scale }, ..self }
    }

    pub fn with_curve(self, curve: ShownCurve<'a>) -> Self {
        Self { behind: Some(curve), ..self }
    }

    /// Edits `chosen`, where `None` stands for the `first` value. Returns whether it is being dragged.
    pub fn show(self, ui: &mut Ui, chosen: &mut Option<f64>, first: f64) -> bool {
        let mut value = chosen.unwrap_or(first);
        let (mut typed, mut reset) = (false, false);
        let row = row(ui, ROW, |ui| {
            let name = ui.label(self.name);
            self.show_tip(ui, &name);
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
            let is_fine = !self.scale.is_whole && (typed || slider.has_focus());
            *chosen = Some(if is_fine { significant(value, 4) } else { self.scale.rounded(value) });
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
        let &SliderScale { ref range, is_logarithmic, is_whole } = &self.scale;
        let least = if is_whole { *range.start() } else { range.start().min(0.01) };
        let speed =
            if is_logarithmic { *value / 100.0 } else { (range.end() - range.start()) / 200.0 };
        let field = DragValue::new(value)
            .range(least..=1e9)
            .clamp_existing_to_range(false)
            .speed(speed.max(if is_whole { 0.1 } else { 1e-3 }))
            .update_while_editing(false)
            .custom_formatter(|value, _| value.to_string())
            .custom_parser(|text| {
                text.trim().replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())
            })
            .suffix(if self.unit.is_empty() { String::new() } else { format!(" {}", self.unit) })
            .min_size(vec2(76.0, ROW));
        let field = ui.add(field).accessible_name(format!("{} as a number", self.name));
        self.show_tip(ui, &field);
        field.changed()
    }

    fn show_tip(&self, ui: &Ui, control: &Response) {
        tip_beside(ui, control, |ui| drop(ui.label(self.tip)));
    }

    fn slider(&self, ui: &mut Ui, value: &mut f64) -> Response {
        let track = Track { scale: &self.scale, unit: self.unit, behind: self.behind };
        (ui.spacing_mut().slider_width, ui.spacing_mut().interact_size.y) =
            (ui.available_width(), track.height());
        // egui's handle has a radius of two fifths of the height, and keeps that far from the ends.
        let aspect_ratio = HANDLE_RADIUS / (0.4 * track.height());
        let slider = Slider::new(value, self.scale.range.clone())
            .show_value(false)
            .logarithmic(self.scale.is_logarithmic)
            .smallest_positive(self.scale.least_positive())
            .clamping(SliderClamping::Edits)
            .smart_aim(false)
            .handle_shape(HandleShape::Rect { aspect_ratio })
            .step_by(if self.scale.is_whole { 1.0 } else { 0.0 });
        // egui moves it unseen, since it would draw the rail through the middle of the curve.
        let opacity = ui.opacity();
        ui.set_opacity(0.0);
        let slider = ui.add(slider).accessible_name(self.name);
        ui.set_opacity(opacity);
        track.paint(ui, &slider, *value);
        if let Some(marks) = track.marks_in_words() {
            ui.ctx().accesskit_node_builder(slider.id, |node| node.set_description(marks));
        }
        // A tap can begin and end within one frame, and is then no drag.
        let _ = slider.interact(egui::Sense::click());
        tip_beside(ui, &slider, |ui| track.tooltip(ui, &slider, self.tip));
        slider
    }
}
