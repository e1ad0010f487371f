//! Made-up histories in which one part of a model decides.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;
use crate::cancel::CancelToken;
use crate::geo::{LatLon, Plane};
use crate::trajectory::{Clock, Time};

const HOME: usize = 0;
const JUNCTION: usize = 1;
const EAST: usize = 2;
const WEST: usize = 3;

/// From each visit's place, seconds since the one before, and weekday.
fn history(steps: impl IntoIterator<Item = (usize, i64, u8)>) -> History {
    let plane = Plane::at(LatLon::new(47.0, 8.0));
    let places = [[0.0, 0.0], [0.0, 1000.0], [1000.0, 1500.0], [-1000.0, 1500.0]]
        .map(|at| plane.unproject(at));
    let mut now_s = 0;
    let visit = |(place, gap_s, weekday)| {
        now_s += gap_s;
        let clock = Some(Clock { hour: (now_s / 3600 % 24) as u8, weekday });
        Visit { place, time: Time::from_seconds(now_s), clock, heading: [0.0; 2] }
    };
    let visits: Vec<_> = steps.into_iter().map(visit).collect();
    History {
        object: "made up".into(),
        group: Group::Long,
        places: places.into(),
        first_scored: visits.len() * 4 / 5,
        visits,
    }
}

pub(super) fn wanderer() -> History {
    let mut random = Pcg64Mcg::seed_from_u64(3);
    history((0..100).map(|_| {
        (random.random_range(0..4), 1 << random.random_range(4..17), random.random_range(0..7))
    }))
}

/// Rounds from home over the junction to the east or the west, by the toss of a coin. `cue` gives
/// the gap before the junction and the weekday.
fn commuter(cue: fn(bool) -> (i64, u8)) -> History {
    let mut random = Pcg64Mcg::seed_from_u64(5);
    history((0..160).flat_map(|_| {
        let goes_east = random.random_bool(0.5);
        let (gap_s, weekday) = cue(goes_east);
        [
            (HOME, 600, weekday),
            (JUNCTION, gap_s, weekday),
            (if goes_east { EAST } else { WEST }, 600, weekday),
        ]
    }))
}

fn trained(history: &History, model: Model, seed: u64) -> VisitForecast {
    let training = Training { window: 4, hidden: 16, epochs: 30 };
    let (so_far, other, token) = (&|_: &[_]| {}, &|_| unreachable!(), &CancelToken::default());
    model
        .forecaster()
        .forecast(&ModelInput {
            history,
            others: &|| Ok(Vec::new()),
            training,
            seed,
            so_far,
            other,
            token,
        })
        .unwrap()
}

fn mae_m(history: &History, forecast: &VisitForecast) -> f64 {
    Errors::of_scored(history, forecast).mae_m()
}

fn assert_clearly_beats_rnn(history: &History, model: Model) {
    let [plain_m, error_m] =
        [Model::Rnn, model].map(|model| mae_m(history, &trained(history, model, 0)));
    assert!(error_m < plain_m / 3.0, "{error_m} against {plain_m}");
    let ours_m = mae_m(history, &trained(history, Model::Precedents, 0));
    assert!(ours_m < plain_m / 3.0, "precedents: {ours_m} against {plain_m}");
}

#[test]
fn the_semantic_input_finds_the_weekend() {
    assert_clearly_beats_rnn(&commuter(|east| (600, if east { 6 } else { 1 })), Model::RnnSi);
}

#[test]
fn st_rnn_finds_the_time_gap() {
    assert_clearly_beats_rnn(&commuter(|east| (if east { 7200 } else { 120 }, 1)), Model::StRnn);
}

#[test]
fn stf_rnn_learns_a_round() {
    let history = history((0..200).map(|visit| (visit % 4, 600, 1)));
    assert!(mae_m(&history, &trained(&history, Model::StfRnn, 0)) < 1.0);
}

#[test]
fn delta_moves_and_a_seed_repeats() {
    let history = commuter(|east| (600, if east { 6 } else { 1 }));
    let [first, again, other] = [0, 0, 1].map(|seed| trained(&history, Model::AttentionRnn, seed));
    assert!((first.delta.unwrap() - 1.0).abs() > 0.005, "{:?}", first.delta);
    assert!(first == again && first != other);
}

#[test]
fn no_model_sees_the_visit_that_it_predicts() {
    let (history, mut changed) = (wanderer(), wanderer());
    let next = history.first_scored + 5;
    changed.visits[next..].iter_mut().for_each(|visit| *visit = history.visits[0]);
    let all = |history: &History| {
        let networks = Model::RIVALS.map(|model| trained(history, model, 0));
        let others = [trained(history, Model::Markov, 0), trained(history, Model::Precedents, 0)];
        networks
            .into_iter()
            .chain(others)
            .map(|forecast| forecast.scored[..=5].to_vec())
            .collect::<Vec<_>>()
    };
    assert_eq!(all(&history), all(&changed));
}

#[test]
fn markov_uses_two_places_and_backs_off() {
    let round = [HOME, JUNCTION, EAST, JUNCTION].into_iter().cycle().take(84);
    let history = history(round.chain([WEST, EAST, JUNCTION]).map(|place| (place, 600, 1)));
    let errors_m: Vec<_> = history
        .errors_m(history.first_scored, &trained(&history, Model::Markov, 0).scored)
        .map(f64::round)
        .collect();
    let (known, new) = errors_m.split_at(errors_m.len() - 3);
    assert!(known.iter().all(|&error_m| error_m == 0.0));
    assert_eq!(new, [1803.0, 2000.0, 0.0]);
}

#[test]
fn turns_run_from_straight_on_to_back() {
    let turns =
        history([HOME, JUNCTION, JUNCTION, HOME, JUNCTION, EAST].map(|place| (place, 1, 1)))
            .turns();
    let expected = [0.0, 0.0, 0.0, 1.0, 1.0, (2f32.atan() / 2.0).sin()];
    assert!(
        turns.iter().zip(expected).all(|(turn, expected)| (turn - expected).abs() < 1e-3),
        "{turns:?}"
    );
}

#[test]
fn auto_leaves_its_usual_model_only_for_a_clearly_better_one() {
    let history = history((0..200).map(|visit| (visit % 4, 600, 1)));
    let (right, wrong) = (trained(&history, Model::Markov, 0), trained(&history, Model::Stay, 0));
    let mut lucky = wrong.clone();
    lucky.validation[0] = right.validation[0];
    let chosen =
        |rival| auto::choose(&history, ("usual", &wrong), [("rival", rival)].into_iter()).chosen;
    assert_eq!([chosen(&right), chosen(&lucky)], [Some("rival"), Some("usual")]);
}
