//! Our model: what followed the earlier visits to this place, weighted by how alike they were.
//!
//! A precedent's weight is a softmax over its likenesses. How much each likeness counts is learned
//! for each object. The guess is the weighted geometric median, which minimises the mean error.
//! Where precedents are few, staying put and the moves made at places nearby outweigh them.

use std::collections::BTreeMap;

use super::adam::Adam;
use super::history::offset_m;
use super::{Forecaster, History, ModelInput, VisitForecast};
use crate::analysis::{median::geometric_median, seeded_sample};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{LatLon, Plane, Xyz, squared_chord_m2};

const SIMILARITIES: usize = 9;
/// What each likeness counts before learning, and what a short history keeps close to.
const PRIOR: [f32; SIMILARITIES] = [1.5, 0.5, 0.5, 2.0, 0.5, 0.3, 0.5, 0.3, 0.0];
const MOST_PRECEDENTS: usize = 200;
const MOST_EXAMPLES: usize = 3000;
/// A visit learns only from other stretches of the history: its own trip would give it away.
const STRETCHES: usize = 16;

/// What staying put, and all the moves nearby, weigh in precedents.
const STAYING: f32 = 0.7;
const NEARBY: f32 = 1.0;
/// Moves nearby are the latest of the nearest places, and fade over this many usual steps.
const NEARBY_PLACES: usize = 12;
const NEARBY_MOVES: usize = 30;
const FADING_STEPS: f32 = 3.0;

type Similarity = [f32; SIMILARITIES];

/// One visit's precedents, each with whether it was followed by the right place.
type Example = Vec<(Similarity, bool)>;

/// The visits that may serve as precedents.
struct PrecedentIndex<'a> {
    history: &'a History,
    /// For each place, the visits to it whose follower is known.
    by_place: Vec<Vec<usize>>,
    log_gaps: Vec<f32>,
    /// For each place, the nearest ones, itself included, with their weights.
    nearby: Vec<Vec<(usize, f32)>>,
}

pub(super) struct Precedents;

impl Forecaster for Precedents {
    fn name(&self) -> &'static str {
        "precedents"
    }

    fn forecast(&self, &ModelInput { history, token, .. }: &ModelInput) -> Result<VisitForecast> {
        let guesses = |part: std::ops::Range<usize>| {
            let memory = PrecedentIndex::new(history, part.start);
            let weights = learn(&memory.examples(part.start), token)?;
            part.map(|visit| token.check().map(|()| memory.guess(visit - 1, &weights)))
                .collect::<Result<_>>()
        };
        let (validation, scored) = (guesses(history.validation())?, guesses(history.scored())?);
        Ok(VisitForecast { validation, scored, ..VisitForecast::default() })
    }
}

impl<'a> PrecedentIndex<'a> {
    fn new(history: &'a History, known: usize) -> Self {
        let mut by_place = vec![Vec::new(); history.places.len()];
        (0..known - 1).for_each(|visit| by_place[history.visits[visit].place].push(visit));
        for visits in &mut by_place {
            *visits = seeded_sample(visits.len(), MOST_PRECEDENTS, 0)
                .into_iter()
                .map(|i| visits[i])
                .collect();
        }
        let log_gaps =
            (0..history.visits.len()).map(|visit| history.gap_s(visit).ln_1p()).collect();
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
        Self { history, by_place, log_gaps, nearby: centres.iter().map(nearest).collect() }
    }

    fn of(&self, now: usize) -> impl Iterator<Item = usize> {
        self.by_place[self.history.visits[now].place].iter().copied()
    }

    fn likeness(&self, now: usize, then: usize) -> Similarity {
        let visits = &self.history.visits;
        let same = |back: usize| {
            now.min(then) >= back && visits[now - back].place == visits[then - back].place
        };
        let shared = (1..=8).take_while(|&back| same(back)).count() as f32;
        let (a, b) = (&visits[now], &visits[then]);
        let (hours, weekend) = a.clock.zip(b.clock).map_or((0.0, 0.0), |(a, b)| {
            let apart = a.hour.abs_diff(b.hour);
            (f32::from(apart.min(24 - apart)), f32::from(a.is_weekend() == b.is_weekend()))
        });
        let days = a.time.seconds_since(b.time).unwrap_or(0.0).abs() as f32 / 86_400.0;
        [
            shared.min(1.0),
            (shared - 1.0).clamp(0.0, 1.0),
            (shared - 2.0).max(0.0) / 6.0,
            a.alignment(b),
            (-hours / 2.0).exp(),
            weekend,
            -(self.log_gaps[now] - self.log_gaps[then]).abs().min(4.0) / 2.0,
            -days.ln_1p(),
            f32::from(a.heading == b.heading),
        ]
    }

    fn examples(&self, known: usize) -> Vec<Example> {
        let (visits, stretch) = (&self.history.visits, |visit| visit * STRETCHES / known);
        let example = |now: usize| -> Example {
            let others = self.of(now).filter(|&then| stretch(then) != stretch(now));
            let goes_alike = |then: usize| visits[then + 1].place == visits[now + 1].place;
            others.map(|then| (self.likeness(now, then), goes_alike(then))).collect()
        };
        let is_informative = |example: &Example| {
            [true, false].iter().all(|kind| example.iter().any(|(_, right)| right == kind))
        };
        let sample = seeded_sample(known - 1, MOST_EXAMPLES, 0);
        sample.into_iter().map(example).filter(is_informative).collect()
    }

    /// The place after the visit `now`.
    fn guess(&self, now: usize, weights: &[f32]) -> LatLon {
        let (History { visits, places, .. }, here) = (self.history, self.history.position(now));
        let (mut own, mut squares) = (BTreeMap::new(), 0.0);
        for then in self.of(now) {
            let strength = strength(&self.likeness(now, then), weights);
            *own.entry((visits[now].place, visits[then + 1].place)).or_insert(0.0) += strength;
            squares += strength * strength;
        }
        let mut near = BTreeMap::new();
        for &(place, nearness) in &self.nearby[visits[now].place] {
            for &then in self.by_place[place].iter().rev().take(NEARBY_MOVES) {
                let weight = nearness * (2.0 * (visits[now].alignment(&visits[then]) - 1.0)).exp();
                *near.entry((place, visits[then + 1].place)).or_insert(0.0) += weight;
            }
        }
        // Together the precedents weigh their effective number.
        let scales =
            [own.values().sum::<f32>() / squares, NEARBY / (near.values().sum::<f32>() + 1e-9)];
        let moves = [own, near].into_iter().zip(scales).flat_map(|(moves, scale)| {
            moves.into_iter().map(move |((from, to), weight)| {
                (offset_m(places[from], places[to]), weight * scale)
            })
        });
        Plane::at(here)
            .unproject(geometric_median(moves.chain([([0.0; 2], STAYING)])).map(f64::from))
    }
}

fn strength(likeness: &Similarity, weights: &[f32]) -> f32 {
    let sum: f32 = likeness.iter().zip(weights).map(|(like, weight)| like * weight).sum();
    sum.clamp(-35.0, 35.0).exp()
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

/// The mean of minus the log of the right precedents' share, with a pull to the prior; and its gradient.
fn loss(examples: &[Example], weights: &[f32]) -> (f32, Similarity) {
    let mut gradient: Similarity = std::array::from_fn(|k| weights[k] - PRIOR[k]);
    let mut loss = gradient.iter().map(|off| off * off / 2.0).sum::<f32>();
    for example in examples {
        let [mut all, mut right] = [(0.0, [0.0; SIMILARITIES]); 2];
        for (likeness, is_right) in example {
            let strength = strength(likeness, weights);
            for (total, sums) in [&mut all, &mut right].into_iter().take(1 + usize::from(*is_right))
            {
                *total += strength;
                sums.iter_mut().zip(likeness).for_each(|(sum, like)| *sum += strength * like);
            }
        }
        loss -= (right.0 / all.0).ln();
        (0..SIMILARITIES).for_each(|k| gradient[k] += all.1[k] / all.0 - right.1[k] / right.0);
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
            PrecedentIndex::new(&history, 60).examples(60),
            PRIOR.map(|weight| 0.7 - weight / 2.0),
        );
        assert_gradient(&weights, &loss(&examples, &weights).1, 0..SIMILARITIES, |weights| {
            loss(&examples, weights).0
        });
    }
}
