//! A slider with a unit, a field to type in, a reset and a tooltip.

use std::ops::RangeInclusive;

use egui::{Align, DragValue, Layout, Slider, SliderClamping, Stroke, Ui, vec2};

use super::icon_button;
use crate::app::theme::{GAP_L, GAP_XS, ROW, icon, tokens};
use crate::numbers::significant;

pub struct NumberSlider<'a> {
    name: &'a str,
    tip: &'a str,
    unit: &'a str,
    /// What the slider reaches. Typing may go higher.
    range: RangeInclusive<f64>,
    is_logarithmic: bool,
    is_whole: bool,
}

impl<'a> NumberSlider<'a> {
    /// `tip` says in a sentence what it does.
    pub fn new(name: &'a str, unit: &'a str, range: RangeInclusive<f64>, tip: &'a str) -> Self {
        Self { name, tip, unit, range, is_logarithmic: false, is_whole: false }
    }

    pub fn tip(&self) -> &'a str {
        self.tip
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
        let row = ui.allocate_ui_with_layout(
            vec2(ui.available_width(), ROW),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.label(self.name).on_hover_text(self.tip);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.spacing_mut().item_spacing.x = GAP_XS;
                    typed = self.field(ui, &mut value);
                    if chosen.is_some_and(|chosen| chosen != first) {
                        reset =
                            icon_button(ui, icon::RESET, &format!("Reset {}", self.name)).clicked();
                    }
                });
            },
        );
        let slider = ui.push_id(row.response.id, |ui| self.slider(ui, &mut value)).inner;
        ui.add_space(GAP_XS);
        if reset {
            *chosen = None;
        } else if typed || slider.changed() {
            let rounded = if typed || slider.has_focus() {
                significant(value, 4)
            } else {
                significant(value, 2)
            };
            *chosen = Some(if self.is_whole { value.round() } else { rounded });
        }
        slider.dragged()
    }

    /// [`Self::show`] for a setting that always has a value.
    pub fn show_plain(self, ui: &mut Ui, value: &mut f64, first: f64) {
        let mut chosen = Some(*value).filter(|&value| value != first);
        self.show(ui, &mut chosen, first);
        *value = chosen.unwrap_or(first);
    }

    /// [`Self::show`] for a count.
    pub fn show_count(self, ui: &mut Ui, chosen: &mut Option<usize>, first: usize) {
        let mut value = chosen.map(|count| count as f64);
        self.whole().show(ui, &mut value, first as f64);
        *chosen = value.map(|count| count as usize);
    }

    /// The same for a count that always has a value.
    pub fn show_plain_count(self, ui: &mut Ui, count: &mut usize, first: usize) {
        let mut chosen = Some(*count);
        self.show_count(ui, &mut chosen, first);
        *count = chosen.unwrap_or(first);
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
        for widget in [
            &mut visuals.widgets.inactive,
            &mut visuals.widgets.hovered,
            &mut visuals.widgets.active,
        ] {
            widget.fg_stroke = Stroke::new(2.0, t.accent);
        }
        (visuals.widgets.hovered.bg_fill, visuals.widgets.active.bg_fill) = (t.accent, t.accent);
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
