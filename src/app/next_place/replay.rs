//! Training one object's network, and stepping through the part of its history that it never saw.

use std::sync::Arc;
use std::time::Duration;

use egui::{Key, RichText, Ui};

use super::step_map::{self, ModelGuesses};
use crate::app::context::ViewContext;
use crate::app::map::Maps;
use crate::app::theme::{self, GAP_S, GAP_XS, ROW, icon, tokens};
use crate::app::widgets::{
    ChanceBar, chance_bars, columns_row, columns_titles, fact, from_right, heading, icon_button,
    inspector, note, play_button, plot, plots_panel, swatch, take_key,
};
use crate::core::numbers::{count, length, percent};
use crate::core::scene::next_place::{colour, errors_plot, loss_plot};
use crate::core::scene::places::PlaceName;
use crate::core::scene::{Camera, Plot};
use crate::core::{
    Analysis, Design, Forecaster, Histories, History, Lane, Model, Query, Result, Staged, Training,
    VisitForecast,
};

const SECONDS_PER_VISIT: f64 = 0.7;

/// A history by its number, and how to train on it.
type TrainingRequest = (Staged<Histories>, usize, Training, u64);

pub(super) struct Mode {
    maps: Maps,
    /// `None` follows the window.
    camera: Option<Camera>,
    training: Query<(TrainingRequest, Design), Arc<Trained>>,
    baselines: Query<TrainingRequest, Vec<ModelGuesses>>,
    auto: Query<TrainingRequest, ModelGuesses>,
    /// The history that is shown, and how many of its scored visits lie behind.
    place: Option<(Arc<History>, usize)>,
    /// While playing: when the next step is due.
    due: Option<f64>,
    turns: Vec<f32>,
}

/// While it trains, it has only epochs.
struct Trained {
    history: Arc<History>,
    forecast: Arc<VisitForecast>,
    guesses: Option<ModelGuesses>,
}

impl Default for Mode {
    fn default() -> Self {
        let (camera, training, baselines, auto, place, due, turns) = Default::default();
        Self { maps: Maps::clear_of_title(), camera, training, baselines, auto, place, due, turns }
    }
}

impl Mode {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext, histories: &Staged<Histories>) {
        let number = histories.number_of(cx.view.next_place.object.as_deref());
        let history = &histories.usable[number];
        if !self.place.as_ref().is_some_and(|(shown, _)| Arc::ptr_eq(shown, history)) {
            (self.place, self.camera, self.turns) =
                (Some((history.clone(), 0)), None, history.turns());
        }
        let request =
            (histories.clone(), number, cx.settings.next_place.training, cx.settings.seed);
        let (trained, models) = self.request(cx, &request);
        let mut step = self.place.as_ref().map_or(0, |&(_, step)| step);
        let (visit, tone) = (history.first_scored + step, tokens(ui).tone);

        inspector(ui, |ui| {
            inspect(ui, history, step, &models, trained.as_deref(), &cx.view.place_names)
        });
        plots_panel(ui, "next place", ROW, |ui| {
            self.controls(ui, history, &mut step);
            let lines = models
                .iter()
                .filter(|one| one.is_on_map())
                .map(|one| (one.name, colour(one.model, tone), one.errors_m.to_vec()));
            let plots: [Plot; 2] = [
                loss_plot(trained.as_ref().map_or(&[], |trained| &trained.forecast.epochs), tone),
                errors_plot(lines),
            ];
            ui.columns_const(|[left, right]: &mut [Ui; 2]| {
                plot::show(left, &plots[0], None);
                if let Some([at, _]) = plot::show(right, &plots[1], Some(step as f64 + 1.0)) {
                    (step, self.due) =
                        ((at.round() as usize).clamp(1, history.scored().len()) - 1, None);
                }
            });
        });
        if history.first_scored + step != visit {
            self.place = Some((history.clone(), step));
            ui.request_repaint();
        }

        let window = visit.saturating_sub(request.2.window)..visit;
        let extent = step_map::extent(cx.projected.aspect, history, window.clone(), &models);
        let canvas = self.maps.fill(ui, cx.base, &mut self.camera, extent);
        step_map::draw(&canvas, history, (window, &self.turns), &models);
        let detail = "Discs grow with the turn coefficient. The flag is the true next place.";
        canvas.title(ui, &history.object, detail, self.training.is_stale());
        let failure = self.training.failure().or(self.baselines.failure()).or(self.auto.failure());
        canvas.failure(ui, failure);
        canvas.furnish(ui, cx.base, &mut self.camera);
    }

    /// The network, and the guesses that there are for this history.
    fn request(
        &mut self,
        cx: &ViewContext,
        request: &TrainingRequest,
    ) -> (Option<Arc<Trained>>, Vec<ModelGuesses>) {
        let view = &cx.view.next_place;
        let design = Design::Elman { semantic: view.semantic, attention: view.attention };
        let job = cx.job(Lane::Background("Training"));
        self.training.analyse(
            job,
            (request.clone(), design),
            |analysis, (request, design), post| {
                let &(ref histories, number, training, seed) = request;
                let history = &histories.usable[number];
                let trained = |forecast, guesses| {
                    Arc::new(Trained { history: history.clone(), forecast, guesses })
                };
                let so_far = |epochs: &[_]| {
                    let forecast = VisitForecast { epochs: epochs.to_vec(), ..<_>::default() };
                    post(trained(forecast.into(), None));
                };
                let run = (design as &dyn Forecaster, training, seed);
                let forecast = analysis.forecast((histories, number), run, &so_far)?.shared();
                let guesses = ModelGuesses::new(Model::AttentionRnn, history, forecast.clone());
                Ok(trained(forecast, Some(ModelGuesses { name: design.name(), ..guesses })))
            },
        );
        let job = cx.job(Lane::Foreground("Baselines"));
        self.baselines.analyse(job, request.clone(), |analysis, request, _| {
            Model::BASELINES.into_iter().map(|model| guesses(analysis, request, model)).collect()
        });
        // It trains every network, so the one on show goes first.
        if self.training.is_stale() {
            self.auto.rest();
        } else {
            let job = cx.job(Lane::Background("Training the other networks"));
            self.auto.analyse(job, request.clone(), |analysis, request, _| {
                guesses(analysis, request, Model::Auto)
            });
        }

        let trained = self.training.value().cloned();
        let is_ours = |asked: &TrainingRequest| (&asked.0, asked.1) == (&request.0, request.1);
        let trained =
            trained.filter(|trained| Arc::ptr_eq(&trained.history, &request.0.usable[request.1]));
        let baselines = self.baselines.last().filter(|(asked, _)| is_ours(asked));
        let baselines = baselines.into_iter().flat_map(|(_, both)| both);
        let auto = self.auto.last().filter(|(asked, _)| asked == request).map(|(_, auto)| auto);
        let network = trained.iter().flat_map(|trained| &trained.guesses);
        let models = baselines.chain(network).chain(auto).cloned().collect();
        (trained, models)
    }

    fn controls(&mut self, ui: &mut Ui, history: &History, step: &mut usize) {
        let (last, now) = (history.scored().len() - 1, ui.input(|input| input.time));
        let [mut toggles, mut back, mut on] =
            [Key::Space, Key::ArrowLeft, Key::ArrowRight].map(|key| take_key(ui, key));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP_XS;
            toggles |= play_button(ui, self.due.is_some());
            from_right(ui, |ui| {
                on |= icon_button(ui, icon::NEXT, "Next visit").clicked();
                let text = format!("Unseen visit {} of {}", count(*step + 1), count(last + 1));
                ui.label(RichText::new(text).color(tokens(ui).weak));
                back |= icon_button(ui, icon::PREVIOUS, "Previous visit").clicked();
            });
        });
        if back || on {
            (*step, self.due) =
                ((*step + usize::from(on)).saturating_sub(back.into()).min(last), None);
        } else if toggles && self.due.take().is_none() {
            (*step, self.due) = (*step % last, Some(now + SECONDS_PER_VISIT));
        } else if self.due.is_some_and(|due| now >= due) {
            *step = last.min(*step + 1);
            self.due = (*step < last).then_some(now + SECONDS_PER_VISIT);
        }
        self.due.inspect(|due| ui.request_repaint_after(Duration::from_secs_f64(due - now)));
    }
}

fn guesses(analysis: &Analysis, request: &TrainingRequest, model: Model) -> Result<ModelGuesses> {
    let &(ref histories, number, training, seed) = request;
    let forecast =
        analysis.forecast((histories, number), (model.forecaster(), training, seed), &|_| {})?;
    Ok(ModelGuesses::new(model, &histories.usable[number], forecast.shared()))
}

fn next_five(
    ui: &mut Ui,
    history: &History,
    step: usize,
    models: &[ModelGuesses],
    names: &[PlaceName],
) {
    let Some((one, ranking)) = step_map::ranking(models, step) else { return };
    heading(ui, &format!("The next place, by {}", one.name));
    let bar = |(rank, &(place, probability)): (usize, &(usize, f32))| {
        let at = history.places[place];
        let named = PlaceName::nearest(names, at, 0.0).map(|own| own.name.clone());
        let position = format!("{:.4}, {:.4}", at.lat, at.lon);
        ChanceBar {
            key: place,
            name: format!("{}  {}", rank + 1, named.as_ref().unwrap_or(&position)),
            probability: probability.into(),
            is_true: history.visits[history.first_scored + step].place == place,
            tip: position,
        }
    };
    let bars = Vec::from_iter(ranking.0.iter().enumerate().map(bar));
    chance_bars(ui, &bars, theme::colour(colour(one.model, tokens(ui).tone)), None);
    if let Some([first, five]) = one.all.accuracy().map(|both| both.map(percent)) {
        note(
            ui,
            format!(
                "Over all unseen visits, the first was right in {first}, and one of the five in {five}."
            ),
        );
    }
}

fn inspect(
    ui: &mut Ui,
    history: &History,
    step: usize,
    models: &[ModelGuesses],
    trained: Option<&Trained>,
    names: &[PlaceName],
) {
    const COLUMN: f32 = 68.0;
    next_five(ui, history, step, models, names);
    heading(ui, "Error");
    columns_titles(ui, COLUMN, "", &["Now", "MAE"]);
    for one in models {
        let cells =
            [one.errors_m[step], one.all.mae_m()].map(|metres| length(metres.round()).into());
        columns_row(ui, COLUMN, &cells, |ui| {
            swatch(ui, theme::colour(colour(one.model, tokens(ui).tone)));
            ui.label(one.name);
        });
    }
    ui.add_space(GAP_S);
    let chosen = models.iter().find_map(|one| one.forecast.chosen);
    let chosen = chosen.map(|name| format!(" auto chose {name}.")).unwrap_or_default();
    note(ui, format!("MAE is over all unseen visits, with one seed.{chosen}"));

    heading(ui, "Training");
    if let Some(Trained { forecast, guesses, .. }) = trained {
        fact(ui, "Epochs", count(forecast.epochs.len()));
        guesses.as_ref().map(|_| fact(ui, "Weights kept from", count(forecast.best_epoch + 1)));
        forecast.delta.map(|delta| fact(ui, "Learned δ", format!("{delta:.2}")));
    }
    heading(ui, "History");
    fact(ui, "Places", count(history.places.len()));
    fact(ui, "Visits to train", count(history.first_scored));
    fact(ui, "Of those, to validate", count(history.validation().len()));
    fact(ui, "Unseen visits", count(history.scored().len()));
    heading(ui, "Turn coefficient");
    note(
        ui,
        "sin(β/2) for a change of direction β: 0 straight on, 1 for turning back. It is an angle, not a learned importance.",
    );
}
