//! What the inspector leads with: the likeliest destinations as bars, and the time of arrival.

use egui::{Sense, Ui, vec2};

use super::replay_map::Moment;
use crate::app::context::ViewContext;
use crate::app::theme::{self, tokens};
use crate::app::widgets::{ChanceBar, chance_bars, fact, heading, note, warning};
use crate::core::numbers::{duration, length, percent};
use crate::core::scene::time::calendar::formatted;
use crate::core::scene::{Behind, Explanation, marks};
use crate::core::{Arrival, LikelyDestination, Predictor};

/// Returns the destination that was clicked.
pub(super) fn destinations(
    ui: &mut Ui,
    cx: &ViewContext,
    ((replay, _), explanation): (Moment, &Explanation),
    behind: Option<Behind>,
) -> Option<Behind> {
    heading(ui, "Where it will end");
    if explanation.is_unfamiliar {
        warning(
            ui,
            "This trip is unfamiliar: none like it came this way. Its regions are wide, and no place is named.",
        );
        return None;
    }
    let true_place = replay.destination.and_then(|end| replay.density.place_at(end));
    let radius = length(explanation.place_radius_m);
    let bar =
        |one @ &LikelyDestination { place, centre, probability }: &LikelyDestination| ChanceBar {
            key: place,
            name: explanation.name(one, &cx.view.place_names),
            probability,
            is_true: true_place == Some(place),
            tip: format!(
                "Within {radius} of {:.4}, {:.4}. Click for the past trips that ended there.",
                centre.lat, centre.lon
            ),
        };
    let bars = Vec::from_iter(explanation.destinations.iter().map(bar));
    let selected =
        bars.iter().map(|bar| bar.key).find(|&place| behind == Some(Behind::Destination(place)));
    let colour = theme::colour(marks::colour(Predictor::Neighbours, tokens(ui).tone));
    let clicked = chance_bars(ui, &bars, colour, selected).map(Behind::Destination);
    let listed: f64 = explanation.destinations.iter().map(|one| one.probability).sum();
    note(ui, format!("Somewhere else: {}.", percent((1.0 - listed).max(0.0))));
    clicked
}

pub(super) fn arrival(ui: &mut Ui, (replay, playhead): Moment, explanation: &Explanation) {
    let Some(Arrival { remaining_s, low_s, high_s }) = explanation.arrival else { return };
    heading(ui, "When");
    let trip = replay.trip();
    let (now, end) = (trip.times[playhead.fix()], trip.times[replay.last_fix()]);
    let true_s = replay.destination.and(end.seconds_since(now));
    let clock = |later_s: f64| match now.ms() {
        Some(ms) => {
            let format = if high_s < 43_200.0 { "%H:%M" } else { "%d %b %H:%M" };
            formatted(ms + (1000.0 * later_s) as i64, &trip.leg.zone, format)
        }
        None => duration(later_s),
    };
    let soon = now.ms().map(|_| format!(", in {}", duration(remaining_s))).unwrap_or_default();
    fact(ui, "Arrives", clock(remaining_s) + &soon);
    fact(ui, "8 times in 10", format!("{} to {}", clock(low_s), clock(high_s)));
    true_s.map(|true_s| fact(ui, "It arrived", clock(true_s)));

    // From now: the interval, the guess in it, and the true arrival.
    let t = tokens(ui);
    let colour = theme::colour(marks::colour(Predictor::Neighbours, t.tone));
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 12.0), Sense::hover());
    let whole_s = 1.1 * high_s.max(true_s.unwrap_or(0.0)).max(1.0);
    let at = |seconds: f64| rect.lerp_inside([(seconds / whole_s) as f32, 0.5]);
    let painter = ui.painter();
    painter.line_segment([at(0.0), at(whole_s)], (2.0, t.line));
    painter.line_segment([at(low_s), at(high_s)], (6.0, colour.gamma_multiply(0.5)));
    painter.circle_filled(at(remaining_s), 4.5, colour);
    true_s.map(|true_s| painter.vline(at(true_s).x, rect.y_range(), (2.0, t.strong)));
}
