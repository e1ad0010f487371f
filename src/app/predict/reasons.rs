//! Why the explained predictor guesses what it does, in the inspector.

use egui::Ui;

use super::facts::{explained, not_trained};
use super::replay_map::Moment;
use crate::app::context::ViewContext;
use crate::app::widgets::{checkbox, fact, note};
use crate::core::Predictor;
use crate::core::numbers::{count, counted, length, percent};
use crate::core::scene::time::calendar::formatted;
use crate::core::scene::{Behind, Explanation, Reasons};

const LISTED: usize = 4;

/// `true_cluster` gives the trip's own among a predictor's clusters, once that is known.
pub(super) fn show(
    ui: &mut Ui,
    cx: &mut ViewContext,
    ((replay, playhead), explanation): (Moment, Option<&Explanation>),
    behind: &mut Option<Behind>,
    true_cluster: impl Fn(Predictor) -> Option<usize>,
) {
    explained(ui, cx);
    let Some(explanation) = explanation else { return };
    if replay.guess(0, cx.view.explained).is_none() {
        not_trained(ui, cx.view.explained);
    }
    match &explanation.reasons {
        Reasons::Neighbours { .. } => return past_trips(ui, cx, explanation, behind),
        Reasons::Clusters { of, model, ranking } => {
            let routes = &model.routes;
            let name = |cluster| routes.name(routes.levels.len() - 1, cluster);
            for &(cluster, share) in ranking.iter().take(LISTED) {
                let trips = counted(routes.clusters()[cluster].trips.len(), "trip");
                fact(ui, &percent(share), format!("{}, {trips}", name(cluster)));
            }
            let rank = |own| ranking.iter().position(|&(cluster, _)| cluster == own);
            if let Some((own, rank)) = true_cluster(*of).and_then(|own| Some((own, rank(own)?))) {
                let text = format!("rank {} of {}", count(rank + 1), count(ranking.len()));
                fact(ui, "Its true cluster", text).on_hover_text(name(own));
            }
            note(ui, "The trips of the first are lit, and the runners-up are numbered.");
        }
        Reasons::None => {}
    }
    fact(ui, "50% within", length(explanation.circles.half_m));
    fact(ui, "90% within", length(explanation.circles.most_m));
    let evidence = &replay.evidence[playhead.fix().min(replay.last_fix())];
    if let Some(bdp) = evidence.bdp.filter(|_| cx.view.explained == Predictor::Dpts) {
        let confidence = evidence.dpts.map(|dpts| format!("{:.3}", dpts.confidence));
        fact(ui, "DPTS confidence", confidence.unwrap_or("none without a time".into()));
        fact(ui, "Threshold", format!("{:.3}", replay.threshold.bar(bdp.confidence)));
        let answers = explanation.answerer == Predictor::Dpts;
        note(ui, if answers { "DPTS answers." } else { "DPTS falls back to BDP." });
    }
}

fn past_trips(
    ui: &mut Ui,
    cx: &ViewContext,
    explanation: &Explanation,
    behind: &mut Option<Behind>,
) {
    let mut is_on = behind.is_some();
    if checkbox(ui, &mut is_on, "Show the past trips").changed() {
        *behind = is_on.then_some(Behind::Guess);
    }
    let Some(behind) = *behind else {
        note(
            ui,
            "The shaded regions hold the end 50% and 90% of the time. The lines are the ways that like trips still went, wide by their weight. Click a guess to see why.",
        );
        return;
    };
    let past = explanation.past_trips(behind);
    for own in past.iter().take(LISTED) {
        let trip = cx.projected.data.trip(own.trip);
        let start = trip.times[0].ms().map(|ms| formatted(ms, &trip.leg.zone, "%a %d %b %H:%M"));
        let start = start.unwrap_or(trip.leg.label.trip.to_string());
        fact(ui, &percent(own.weight.into()), format!("{start}, {}", trip.leg.label.object));
    }
    let (trips, share) =
        (counted(past.len(), "past trip"), past.iter().map(|own| own.weight).sum::<f32>());
    let which = if behind == Behind::Guess { "" } else { " that ended there" };
    note(ui, format!("Lit: {trips}{which}, with {} of the weight.", percent(share.abs().into())));
}
