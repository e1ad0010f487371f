//! Sweeps of D-DBSCAN's values, filled in as the runs finish. A click applies a run.

use egui::{Align2, Rect, Sense, StrokeKind, Ui, vec2};

use crate::app::context::ViewContext;
use crate::app::theme::{ROW, SMALL_TEXT, regular, tokens};
use crate::app::widgets::{failure, note, plot};
use crate::core::numbers::{count, percent};
use crate::core::scene::places::omega_plots;
use crate::core::{Lane, PlaceSettings, PlaceSweep, Query, SweepRun, Swept};

/// The room for the labels of a heat map's rows.
const LABELS: f32 = 44.0;

/// A heat map's title, and for a run its text and its strength from 0 to 1.
type Measure<'a> = (&'a str, &'a dyn Fn(&SweepRun) -> Option<(String, f64)>);

#[derive(Default)]
pub(super) struct Sweeps {
    query: Query<(Swept, PlaceSettings), PlaceSweep>,
    /// The sweep lies around these values, until the user sets one that it does not run.
    asked: Option<(Swept, PlaceSettings)>,
}

impl Sweeps {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext, swept: Swept) {
        let job = cx.job(Lane::Background("Sweeping"));
        let settings = &mut cx.settings.places;
        let now = PlaceSettings { eps_m: None, ..*settings };
        let stays = |(kind, asked): &(Swept, PlaceSettings)| {
            *kind == swept && self.query.value().is_some_and(|sweep| sweep.covers(asked, &now))
        };
        let asked = *self.asked.insert(self.asked.filter(stays).unwrap_or((swept, now)));
        self.query.analyse(job, asked, |analysis, &(swept, around), post| {
            analysis.with_places(around).sweep_places(swept, post)
        });
        failure(ui, self.query.failure());
        let sweep = self.query.value();
        let is_asked =
            |sweep: &PlaceSweep| (sweep.epsilons_m2ps.len() == 1) == (swept == Swept::Omega);
        let Some(sweep) = sweep.filter(|sweep| is_asked(sweep)) else { return };

        let suggestion = sweep.suggestion().filter(|_| !self.query.is_stale());
        let mut picked = None;
        ui.horizontal(|ui| {
            if ui.add_enabled(suggestion.is_some(), egui::Button::new("Suggest")).clicked() {
                picked = suggestion.as_ref().map(|(run, _)| *run);
            }
            let progress = format!("{} of {} runs", sweep.runs.len(), sweep.points().len());
            note(ui, suggestion.as_ref().map_or(progress, |(_, why)| why.clone()));
        });
        picked = match swept {
            Swept::Omega => curves(ui, sweep, settings),
            Swept::EpsilonAndOmega => heat_maps(ui, sweep, settings),
        }
        .or(picked);
        if let Some(run) = picked {
            settings.omega_mps = Some(run.omega_mps);
            if swept != Swept::Omega {
                settings.epsilon_m2ps = Some(run.epsilon_m2ps);
            }
        }
    }
}

fn curves<'a>(
    ui: &mut Ui,
    sweep: &'a PlaceSweep,
    settings: &PlaceSettings,
) -> Option<&'a SweepRun> {
    let plots = omega_plots(sweep, tokens(ui).tone);
    let [omega, _] = ui.columns_const(|columns: &mut [Ui; 3]| {
        let panels = columns.iter_mut().zip(&plots);
        panels.filter_map(|(ui, one)| plot::show(ui, one, settings.omega_mps)).last()
    })?;
    let away = |run: &SweepRun| (run.omega_mps - omega).abs();
    sweep.runs.iter().min_by(|a, b| away(a).total_cmp(&away(b)))
}

fn heat_maps<'a>(
    ui: &mut Ui,
    sweep: &'a PlaceSweep,
    settings: &PlaceSettings,
) -> Option<&'a SweepRun> {
    let most = sweep.runs.iter().map(|run| run.places).fold(1, usize::max) as f64;
    let measures: [Measure; 3] = [
        ("Silhouette", &|run| run.measures.silhouette.map(|value| (format!("{value:.2}"), value))),
        ("Places", &|run| Some((count(run.places), run.places as f64 / most))),
        ("Strip share", &|run| run.measures.strip_share.map(|share| (percent(share), share))),
    ];
    ui.columns_const(|columns: &mut [Ui; 3]| {
        let panels = columns.iter_mut().zip(measures);
        panels.filter_map(|(ui, measure)| heat_map(ui, sweep, settings, measure)).last()
    })
}

fn heat_map<'a>(
    ui: &mut Ui,
    sweep: &'a PlaceSweep,
    settings: &PlaceSettings,
    (title, measure): Measure,
) -> Option<&'a SweepRun> {
    note(ui, format!("{title} by ε (across) and ω"));
    let (id, whole) = ui.allocate_space(ui.available_size());
    let (t, painter, rows) = (tokens(ui), ui.painter(), sweep.omegas_mps.len());
    let grid = whole.with_min_x(whole.left() + LABELS).with_max_y(whole.bottom() - ROW / 2.0);
    let size = grid.size() / vec2(sweep.epsilons_m2ps.len() as f32, rows as f32);
    let cell = |column: usize, row: usize| {
        Rect::from_min_size(grid.min + size * vec2(column as f32, row as f32), size).shrink(0.5)
    };
    let text = |at, align, text: String, colour| {
        painter.text(at, align, text, regular(SMALL_TEXT - 1.5), colour)
    };
    for (row, omega) in sweep.omegas_mps.iter().enumerate() {
        text(cell(0, row).left_center(), Align2::RIGHT_CENTER, format!("{omega} m/s "), t.weak);
    }
    for (column, epsilon) in sweep.epsilons_m2ps.iter().enumerate() {
        text(cell(column, rows).center_top(), Align2::CENTER_TOP, epsilon.to_string(), t.weak);
    }
    let mut picked = None;
    for (number, run) in sweep.runs.iter().enumerate() {
        let (rect, (value, strength)) =
            (cell(number / rows, number % rows), measure(run).unwrap_or(("–".into(), 0.0)));
        let fill = t.raised.lerp_to_gamma(t.accent, 0.65 * strength.clamp(0.0, 1.0) as f32);
        painter.rect_filled(rect, 0, fill);
        let name = format!("{title} {value} at ε {} and ω {}", run.epsilon_m2ps, run.omega_mps);
        let button = ui.interact(rect, id.with(number), Sense::click());
        button
            .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &name));
        text(rect.center(), Align2::CENTER_CENTER, value, t.strong);
        let chosen = settings.epsilon_m2ps.zip(settings.omega_mps);
        if chosen == Some((run.epsilon_m2ps, run.omega_mps)) {
            painter.rect_stroke(rect, 0, (1.5, t.strong), StrokeKind::Inside);
        }
        if button.clicked() {
            picked = Some(run);
        }
    }
    picked
}
