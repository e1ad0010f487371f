//! Showing a [`Plot`] with egui_plot.

use egui::{
    Align, Align2, Label, Layout, Rect, Response, RichText, Sense, TextStyle, Ui, pos2, vec2,
};
use egui_plot::{Bar, BarChart, GridInput, GridMark, HoverPosition, LineStyle, PlotTransform};

use super::row_from_right;
use crate::app::theme::{self, GAP_M, GAP_XS, ROW, SMALL_TEXT, bold, regular, tokens};
use crate::core::numbers::{count, significant};
use crate::core::scene::{Axis, Band, Plot, Shape};

const TO_SAVE: &str = "plot to save";

/// The plot that the user asked to save, once.
pub fn take_request(ctx: &egui::Context) -> Option<Plot> {
    ctx.data_mut(|data| data.remove_temp::<Option<Plot>>(egui::Id::unique(TO_SAVE)))?
}

/// Fills the space that is left. Returns the point under the pointer while its button is down.
pub fn show(ui: &mut Ui, plot: &Plot, cursor: Option<f64>) -> Option<[f64; 2]> {
    if plot.heatmap.is_some() {
        show_cells(ui, plot, |_| true);
        return None;
    }
    let (response, transform) = curves(ui, plot, cursor);
    let is_primary =
        ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
    let point =
        transform.value_from_position(response.interact_pointer_pos().filter(|_| is_primary)?);
    let [(left, right), _] = plot.ranges();
    Some([point.x.clamp(left, right), plot.y.unscaled(point.y)])
}

/// The same, but it returns the place along x that the pointer is merely over.
pub fn show_pointed(ui: &mut Ui, plot: &Plot, cursor: Option<f64>) -> Option<f64> {
    let (response, transform) = curves(ui, plot, cursor);
    Some(transform.value_from_position(response.hover_pos()?).x)
}

/// For a heatmap, whose cells are grey unless they are lit. Returns the one that was clicked.
pub fn show_cells(
    ui: &mut Ui,
    plot: &Plot,
    is_lit: impl Fn([usize; 2]) -> bool,
) -> Option<[usize; 2]> {
    let whole = ui.available_rect_before_wrap();
    header(ui, plot);
    let shown = super::heatmap::show(ui, &plot.title, plot.heatmap.as_ref()?, is_lit);
    menu(&shown.response, plot, whole);
    shown.pointed.filter(|_| shown.response.clicked())
}

fn menu(response: &Response, plot: &Plot, whole: Rect) {
    super::context_menu(response, |ui| {
        super::clipboard::entry(ui, whole.expand(GAP_XS));
        if super::export_button(ui, "Save this plot…") {
            ui.data_mut(|data| data.insert_temp(egui::Id::unique(TO_SAVE), Some(plot.clone())));
        }
    });
}

fn curves(ui: &mut Ui, plot: &Plot, cursor: Option<f64>) -> (Response, PlotTransform) {
    let whole = ui.available_rect_before_wrap();
    header(ui, plot);
    let t = tokens(ui);
    let ([(left, right), (low, high)], scale) = (plot.ranges(), |y| plot.y.scaled(y));
    ui.style_mut().text_styles.insert(TextStyle::Body, regular(SMALL_TEXT));
    ui.visuals_mut().override_text_color = Some(t.weak);

    let unscaled = |y| plot.y.unscaled(y);
    let x_axis = egui_plot::AxisHints::new_x().label_spacing(1.0..=2.0);
    let y_axis = egui_plot::AxisHints::new_y().label_spacing(1.0..=2.0).min_thickness(44.0);
    let x_spacing =
        if plot.x.clock.is_some() { 80.0 } else { 30.0 + 10.0 * plot.x.unit.len() as f64 };
    let x_label =
        |place, step| plot.x.clock_label(place, step).unwrap_or(with_unit(place, &plot.x));
    let ground = ui.painter().add(egui::Shape::Noop);
    let shown = egui_plot::Plot::new(ui.next_auto_id())
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .sense(Sense::click_and_drag())
        .show_background(false)
        .show_crosshair(false)
        .show_grid([false, true])
        .grid_color(t.line)
        .grid_spacing(1.0..=2.0)
        .x_grid_spacer(|input| ticks(&plot.x, &input, x_spacing))
        .y_grid_spacer(|input| ticks(&plot.y, &input, 22.0))
        .custom_x_axes(vec![x_axis.formatter(|mark, _| x_label(mark.value, mark.step_size))])
        .custom_y_axes(vec![y_axis.formatter(|mark, _| with_unit(unscaled(mark.value), &plot.y))])
        .label_formatter(|hover| match hover {
            HoverPosition::NearDataPoint { plot_name, position, .. } => {
                let [x, y] = [x_label(position.x, 1.0), with_unit(unscaled(position.y), &plot.y)];
                Some(format!("{plot_name}\n{y} at {x}").trim().to_owned())
            }
            HoverPosition::Elsewhere { .. } => None,
        })
        .show(ui, |canvas| {
            canvas.set_plot_bounds(egui_plot::PlotBounds::from_min_max([left, low], [right, high]));
            for (number, series) in plot.series.iter().enumerate() {
                let (id, colour) = (egui::Id::unique(number), theme::colour(series.colour));
                let points = series.points.iter().map(|&[x, y]| [x, scale(y)]);
                let line = || {
                    egui_plot::Line::new(&series.name, points.clone().collect::<Vec<_>>())
                        .id(id)
                        .color(colour)
                        .width(1.6)
                        // Its merging of points that share an x would smear steps into bands.
                        .allow_band(false)
                };
                match &series.shape {
                    Shape::Ribbon(highs) => {
                        let (xs, lows): (Vec<_>, Vec<_>) =
                            points.clone().map(|[x, y]| (x, y)).unzip();
                        let area = egui_plot::FilledArea::new("", &xs, &lows, highs);
                        canvas.add(area.fill_color(colour).id(id).allow_hover(false));
                    }
                    Shape::Line => canvas.line(line()),
                    Shape::Dashes => canvas.line(line().style(LineStyle::Dashed { length: 5.0 })),
                    Shape::Bars(width) => {
                        let bars = points.clone().map(|[x, y]| {
                            Bar::new(x, y).width(*width).fill(colour).stroke(egui::Stroke::NONE)
                        });
                        let axis = plot.y.clone();
                        let chart = BarChart::new(&series.name, bars.collect()).id(id);
                        canvas.bar_chart(chart.element_formatter(Box::new(move |bar, _| {
                            count(axis.unscaled(bar.value).round() as usize)
                        })));
                    }
                }
            }
        });

    let (frame, painter) = (*shown.transform.frame(), ui.painter());
    painter.set(ground, bands(ui, plot, &shown.transform));
    if let Some(x) = cursor.map(|x| shown.transform.position_from_point_x(x)) {
        painter.vline(x, frame.y_range(), (1.5, t.strong));
        painter.circle_filled(pos2(x, frame.top()), GAP_XS, t.strong);
    }
    let response = shown.response.accessible_name(&plot.title);
    menu(&response, plot, whole);
    (response, shown.transform)
}

/// The title, and the legend beside it if that fits.
fn header(ui: &mut Ui, plot: &Plot) {
    let t = tokens(ui);
    row_from_right(ui, ROW, |ui| {
        ui.spacing_mut().item_spacing.x = GAP_XS;
        let named = plot.series.iter().rev().filter(|series| !series.name.is_empty());
        let letters =
            plot.title.len() + named.clone().map(|series| series.name.len() + 4).sum::<usize>();
        let fits = letters as f32 * SMALL_TEXT * 0.5 <= ui.available_width();
        for series in named.filter(|_| fits) {
            ui.label(RichText::new(&series.name).size(SMALL_TEXT).color(t.weak));
            let (rect, _) = ui.allocate_exact_size(vec2(GAP_M - 2.0, 3.0), Sense::hover());
            ui.painter().rect_filled(rect, 1.0, theme::colour(series.colour));
            if series.shape == Shape::Dashes {
                ui.painter().rect_filled(rect.shrink2(vec2(GAP_XS, 0.0)), 0, t.panel);
            }
            ui.add_space(GAP_XS);
        }
        let title = RichText::new(&plot.title).font(bold(SMALL_TEXT)).color(t.strong);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(title).truncate())
        });
    });
}

/// Round values about `spacing` points apart.
fn ticks(axis: &Axis, input: &GridInput, spacing: f64) -> Vec<GridMark> {
    let (values, step_size) = axis.ticks(input.bounds, input.base_step_size * spacing);
    values.into_iter().map(|value| GridMark { value, step_size }).collect()
}

fn with_unit(value: f64, axis: &Axis) -> String {
    match axis.unit {
        "m" if value >= 1000.0 => format!("{} km", significant(value / 1000.0, 3)),
        "" if value >= 1000.0 => count(value as usize),
        "" | "%" => format!("{}{}", significant(value, 3), axis.unit),
        unit => format!("{} {unit}", significant(value, 3)),
    }
}

/// Labels the bands, and returns their grounds, which go under the plot.
fn bands(ui: &Ui, plot: &Plot, transform: &PlotTransform) -> Vec<egui::Shape> {
    let (t, frame) = (tokens(ui), transform.frame());
    let ground = |(number, band): (usize, &Band)| {
        let [left, right] =
            [band.range.start, band.range.end].map(|x| transform.position_from_point_x(x));
        let rect = Rect::from_x_y_ranges(left..=right, frame.y_range());
        let fill = if number % 2 == 0 { t.raised } else { t.panel };
        let label =
            ui.painter().layout_no_wrap(band.label.clone(), regular(SMALL_TEXT - 1.5), t.text);
        if label.size().x + GAP_XS <= rect.width() {
            let place =
                Align2::CENTER_TOP.anchor_size(rect.center_top() + vec2(0.0, GAP_XS), label.size());
            ui.painter().rect_filled(place.expand2(vec2(2.0, 0.0)), 0, fill);
            ui.painter().galley(place.min, label, t.text);
        }
        egui::Shape::rect_filled(rect, 0, fill)
    };
    plot.bands.iter().enumerate().map(ground).collect()
}
