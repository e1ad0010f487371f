//! Our model: what followed the earlier visits to this place, weighted by how alike they were.
//!
//! A precedent is a visit of this object or of another. Its weight is a softmax over its likenesses,
//! beside one for a move without precedent. How much each likeness counts is learned for each object.
//! The guess is the weighted geometric median, which minimises the mean error.

use std::collections::BTreeMap;

use super::adam::Adam;
use super::history::offset_m;
use super::{Forecaster, History, ModelInput, Ranking, Visit, VisitForecast};
use crate::analysis::choice_model::dot;
use crate::analysis::lanes::softmax;
use crate::analysis::{median::geometric_median, seeded_sample};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{LatLon, Plane, Xyz, squared_chord_m2};

const SIMILARITIES: usize = 14;
/// What each likeness counts before learning, and what a short history keeps close to.
const PRIOR: Similarity = [1.5, 0.5, 0.5, 0.5, 2.0, 0.5, 0.3, 0.5, 0.3, 0.0, 0.5, -1.0, 1.0, 0.5];
/// Two visits are compared over at most this many before them.
const LONGEST_CONTEXT: usize = 32;
/// At one place: of the object's own, and again of the others'.
const MOST_PRECEDENTS: usize = 200;
const MOST_EXAMPLES: usize = 2000;
/// A visit learns only from other stretches of the history: its own trip would give it away.
const STRETCHES: usize = 8;

/// A move without precedent stays put by this share, and else is like the moves nearby.
const STAYING: f32 = 0.4;
/// Moves nearby are the latest of the nearest places, and fade over this many usual steps.
const NEARBY_PLACES: usize = 12;
const NEARBY_MOVES: usize = 30;
const FADING_STEPS: f32 = 3.0;

type Similarity = [f32; SIMILARITIES];

/// One visit's precedents and the move without one, each with whether it was right.
type Example = Vec<(Similarity, bool)>;

/// The visits that may serve as precedents.
struct PrecedentIndex<'a> {
    history: &'a History,
    /// The object's own visits, and then those of the others.
    visits: Vec<Visit>,
    /// For each of them, how many of the same object came before.
    depths: Vec<usize>,
    log_gaps: Vec<f32>,
    /// For each place, the visits to it whose follower is known: the object's own, and the others'.
    by_place: Vec<[Vec<usize>; 2]>,
    /// For each place, the nearest ones, itself included, with their weights.
    nearby: Vec<Vec<(usize, f32)>>,
}

pub(super) struct Precedents;

impl Forecaster for Precedents {
    fn name(&self) -> &'static str {
        "precedents"
    }

    fn forecast(
        &self,
        &ModelInput { history, others, token, .. }: &ModelInput,
    ) -> Result<VisitForecast> {
        let others = others()?;
        VisitForecast::by(history, |part| {
            let memory = PrecedentIndex::new(history, &others, part.start);
            let weights = learn(&memory.examples(part.start), token)?;
            part.map(|visit| token.check().map(|()| memory.guess(visit - 1, &weights))).collect()
        })
    }
}

impl<'a> PrecedentIndex<'a> {
    /// Of the `others`, it knows only what came before the last of its own `known` visits.
    fn new(history: &'a History, others: &[Vec<Visit>], known: usize) -> Self {
        let (mut visits, now) = (history.visits.clone(), history.visits[known - 1].time);
        let mut by_place = vec![[Vec::new(), Vec::new()]; history.places.len()];
        (0..known - 1).for_each(|visit| by_place[visits[visit].place][0].push(visit));
        let mut depths = Vec::from_iter(0..visits.len());
        for other in others {
            let is_past =
                |visit: &&Visit| now.seconds_since(visit.time).is_none_or(|ago_s| ago_s >= 0.0);
            let first = visits.len();
            visits.extend(other.iter().take_while(is_past));
            depths.extend(0..visits.len() - first);
            (first..visits.len() - 1)
                .for_each(|visit| by_place[visits[visit].place][1].push(visit));
        }
        for own in by_place.as_flattened_mut() {
            *own =
                seeded_sample(own.len(), MOST_PRECEDENTS, 0).into_iter().map(|i| own[i]).collect();
        }
        let log_gap = |visit: usize| {
            let gap_s = visits[visit].time.seconds_since(visits[visit - depths[visit].min(1)].time);
            (gap_s.unwrap_or(0.0).abs() as f32).ln_1p()
        };
        let (centres, fading_m): (Vec<_>, _) = (
            history.places.iter().map(|place| place.xyz()).collect(),
            FADING_STEPS * history.usual_step_m(known),
        );
        let nearest = |&centre: &Xyz| {
            let squares = centres.iter().map(|&other| squared_chord_m2(centre, other) as f32);
            let mut places: Vec<_> = squares.enumerate().collect();
            let count = NEARBY_PLACES.min(places.len());
            places.select_nth_unstable_by(count - 1, |a, b| a.1.total_cmp(&b.1));
            places[..count]
                .iter()
                .map(|&(place, m2)| (place, (-m2.sqrt() / fading_m).exp()))
                .collect()
        };
        let (log_gaps, nearby) =
            ((0..visits.len()).map(log_gap).collect(), centres.iter().map(nearest).collect());
        Self { history, visits, depths, log_gaps, by_place, nearby }
    }

    /// The precedents of the visit `now` that `count`, with the places that followed them. Last comes
    /// the move without precedent.
    fn candidates(
        &self,
        now: usize,
        counts: impl Fn(usize) -> bool,
    ) -> Vec<(Similarity, Option<usize>)> {
        let precedents =
            self.by_place[self.visits[now].place].iter().flatten().filter(|&&then| counts(then));
        let precedent =
            |&then: &usize| (self.likeness(now, then), Some(self.visits[then + 1].place));
        let mut all = Vec::from_iter(precedents.map(precedent));
        let mut none = [0.0; SIMILARITIES];
        none[SIMILARITIES - 2..].copy_from_slice(&[1.0, (all.len() as f32).ln_1p()]);
        all.push((none, None));
        all
    }

    fn likeness(&self, now: usize, then: usize) -> Similarity {
        let visits = &self.visits;
        let same = |back: usize| {
            self.depths[now].min(self.depths[then]) >= back
                && visits[now - back].place == visits[then - back].place
        };
        let shared = (1..=LONGEST_CONTEXT).take_while(|&back| same(back)).count() as f32;
        // The same way, although a place on it was missed.
        let before = |visit: usize| &visits[visit - self.depths[visit].min(6)..visit];
        let is_in_both = |own: &&Visit| before(then).iter().any(|other| other.place == own.place);
        let overlap = before(now).iter().filter(is_in_both).count() as f32 / 3.0;
        let (a, b) = (&visits[now], &visits[then]);
        let (hours, weekend) = a.clock.zip(b.clock).map_or((0.0, 0.0), |(a, b)| {
            let apart = a.hour.abs_diff(b.hour);
            (f32::from(apart.min(24 - apart)), f32::from(a.is_weekend() == b.is_weekend()))
        });
        let days = a.time.seconds_since(b.time).unwrap_or(0.0).abs() as f32 / 86_400.0;
        [
            shared.min(1.0),
            (shared - 1.0).clamp(0.0, 1.0),
            (shared / 2.0).max(1.0).ln(),
            overlap,
            a.alignment(b),
            (-hours / 2.0).exp(),
            weekend,
            -(self.log_gaps[now] - self.log_gaps[then]).abs().min(4.0) / 2.0,
            -days.ln_1p(),
            f32::from(a.heading == b.heading),
            (8.0 * (a.alignment(b) - 1.0)).exp(),
            f32::from(then >= self.history.visits.len()),
            0.0,
            0.0,
        ]
    }

    fn examples(&self, known: usize) -> Vec<Example> {
        let stretch = |visit| visit * STRETCHES / known;
        let example = |now: usize| -> Example {
            let next = Some(self.visits[now + 1].place);
            let all = self.candidates(now, |then| then >= known || stretch(then) != stretch(now));
            let right = next.filter(|_| all.iter().any(|&(_, place)| place == next));
            all.into_iter().map(|(likeness, place)| (likeness, place == right)).collect()
        };
        let sample = seeded_sample(known - 1, MOST_EXAMPLES, 0);
        sample.into_iter().map(example).filter(|example| example.len() > 1).collect()
    }

    /// The moves from the places around that of the visit `now`, with weights that sum to 1.
    fn moves_nearby(&self, now: usize) -> BTreeMap<[usize; 2], f32> {
        let (visits, mut moves) = (&self.visits, BTreeMap::new());
        for &(place, nearness) in &self.nearby[visits[now].place] {
            for &then in self.by_place[place][0].iter().rev().take(NEARBY_MOVES) {
                let weight = nearness * (2.0 * (visits[now].alignment(&visits[then]) - 1.0)).exp();
                *moves.entry([place, visits[then + 1].place]).or_insert(0.0) += weight;
            }
        }
        let sum = moves.values().sum::<f32>() + 1e-9;
        moves.values_mut().for_each(|weight| *weight /= sum);
        moves
    }

    /// The place after the visit `now`.
    fn guess(&self, now: usize, weights: &Similarity) -> (LatLon, Option<Ranking>) {
        let (places, here) = (&self.history.places, self.visits[now].place);
        let candidates = self.candidates(now, |_| true);
        let shares = softmax(candidates.iter().map(|(likeness, _)| dot(weights, likeness)));
        let (mut next, unknown) = (BTreeMap::new(), shares[shares.len() - 1]);
        for (&(_, place), share) in candidates.iter().zip(shares) {
            place.inspect(|&place| *next.entry(place).or_insert(0.0) += share);
        }
        let nearby = self.moves_nearby(now);
        let known = next.iter().map(|(&to, &share)| ([here, to], share));
        let like_nearby =
            nearby.iter().map(|(&ends, share)| (ends, share * unknown * (1.0 - STAYING)));
        let moves = known.chain(like_nearby).chain([([here; 2], unknown * STAYING)]);
        let moves = moves.map(|([from, to], share)| (offset_m(places[from], places[to]), share));
        let guess = Plane::at(places[here]).unproject(geometric_median(moves).map(f64::from));
        // Half of the moves without precedent are left to places that nothing points to.
        for ([_, to], share) in nearby.into_iter().filter(|([_, to], _)| *to != here) {
            *next.entry(to).or_insert(0.0) += share * unknown / 2.0;
        }
        (guess, Some(Ranking::of(next)))
    }
}

fn learn(examples: &[Example], token: &CancelToken) -> Result<Similarity> {
    let (mut weights, mut adam) = (PRIOR, Adam::new(SIMILARITIES));
    for _ in 0..60 {
        token.check()?;
        let (_, gradient) = loss(examples, &weights);
        adam.step(&mut weights, &gradient, 0.1);
    }
    Ok(weights)
}

/// The mean of minus the log of the right candidates' share, with a pull to the prior; and its gradient.
fn loss(examples: &[Example], weights: &Similarity) -> (f32, Similarity) {
    let mut gradient: Similarity = std::array::from_fn(|k| weights[k] - PRIOR[k]);
    let mut loss = gradient.iter().map(|off| off * off / 2.0).sum::<f32>();
    for example in examples {
        let shares = softmax(example.iter().map(|(likeness, _)| dot(weights, likeness)));
        let each = || example.iter().zip(&shares);
        let right: f32 =
            each().filter(|((_, is_right), _)| *is_right).map(|(_, share)| share).sum();
        loss -= right.ln();
        for ((likeness, is_right), share) in each() {
            let slope = if *is_right { share - share / right } else { *share };
            gradient.iter_mut().zip(likeness).for_each(|(sum, like)| *sum += slope * like);
        }
    }
    let count = examples.len().max(1) as f32;
    (loss / count, gradient.map(|slope| slope / count))
}

#[cfg(test)]
mod tests {
    use super::super::adam::tests::assert_gradient;
    use super::super::tests::wanderer;
    use super::*;

    #[test]
    fn the_gradient_matches_numerical_differences() {
        let history = wanderer();
        let (examples, weights) = (
            PrecedentIndex::new(&history, &[history.visits[60..].into()], 60).examples(60),
            PRIOR.map(|weight| 0.7 - weight / 2.0),
        );
        assert_gradient(&weights, &loss(&examples, &weights).1, 0..SIMILARITIES, |weights| {
            loss(&examples, weights.try_into().unwrap()).0
        });
    }
}
