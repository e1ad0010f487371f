//! Cleaning and cutting, held to the truth of simulated movers.

use std::f64::consts::TAU;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Fix, Kind, Label, Preparation, Report, Time, Track, prepare};
use crate::cancel::CancelToken;
use crate::geo::{LatLon, Plane};

const START_S: f64 = 1_718_445_600.0;
const STEPS_S: [f64; 9] = [0.2, 1.0, 5.0, 15.0, 60.0, 300.0, 1800.0, 7200.0, 21_600.0];

#[derive(Clone, Copy, Debug)]
struct Mover {
    speed_mps: f64,
    /// The standard deviation of its receiver's error.
    noise_m: f64,
    /// Of a trip and of a rest, unless the steps are too long to show that.
    least_s: [f64; 2],
}

const WALKER: Mover = Mover { speed_mps: 1.4, noise_m: 4.0, least_s: [900.0, 1800.0] };
const CAR: Mover = Mover { speed_mps: 14.0, noise_m: 4.0, least_s: [400.0, 1800.0] };
const SHIP: Mover = Mover { speed_mps: 6.0, noise_m: 8.0, least_s: [1200.0, 1800.0] };
const AIRCRAFT: Mover = Mover { speed_mps: 230.0, noise_m: 10.0, least_s: [1200.0, 1800.0] };
const ANIMAL: Mover = Mover { speed_mps: 0.1, noise_m: 4.0, least_s: [9000.0, 7200.0] };

#[derive(Clone, Copy, Debug)]
struct Recording {
    mover: Mover,
    step_s: f64,
    has_strays: bool,
    /// The logger is off during every other rest.
    has_gaps: bool,
    /// Several fixes share each time.
    is_coarse: bool,
    is_backwards: bool,
    seed: u64,
}

#[derive(Default)]
struct Truth {
    fixes: Vec<Fix>,
    /// The numbers of the fixes that are not where the mover was.
    strays: Vec<usize>,
    /// The first and the last fix of each trip.
    trips: Vec<[usize; 2]>,
}

impl Recording {
    fn truth(self) -> Truth {
        let (Self { mover, step_s, .. }, mut truth) = (self, Truth::default());
        let random = &mut Pcg64Mcg::seed_from_u64(self.seed);
        let mut at =
            LatLon::new(random.random_range(-60.0..60.0), random.random_range(-180.0..180.0));
        let moved = |from: LatLon, metres: f64, course: f64| {
            Plane::at(from).unproject([metres * course.sin(), metres * course.cos()])
        };
        let tick_s = if self.is_coarse { 4.0 * step_s } else { step_s };
        let mut count = 0;
        let mut record = |truth: &mut Truth, at: LatLon, steps: usize, random: &mut Pcg64Mcg| {
            count += steps;
            let error_m = mover.noise_m * (-2.0 * random.random_range(1e-4..1.0f64).ln()).sqrt();
            let seconds = START_S + ((count as f64 + 0.01) * step_s / tick_s).floor() * tick_s;
            let position = moved(at, error_m, random.random_range(0.0..TAU));
            truth.fixes.push(Fix::new(position, Time::from_ms((seconds * 1000.0).round() as i64)));
        };
        let steps = |least_s: f64, random: &mut Pcg64Mcg| {
            let least_s = least_s.max(12.0 * step_s).max(4.0 * tick_s);
            (least_s * random.random_range(1.0..1.5) / step_s) as usize
        };
        // An aircraft with hours between its fixes is not in the air all that time.
        let step_m = (mover.speed_mps * step_s).min(500_000.0);
        record(&mut truth, at, 0, random);
        for trip in 0..3 {
            let (first, mut course) = (truth.fixes.len() - 1, random.random_range(0.0..TAU));
            let (length, pace) = (steps(mover.least_s[0], random), random.random_range(0.8..1.2));
            for _ in 0..length {
                course += random.random_range(-1.0..1.0) / (length as f64).sqrt();
                at = moved(at, step_m * pace * random.random_range(0.8..1.2), course);
                record(&mut truth, at, 1, random);
            }
            truth.trips.push([first, truth.fixes.len() - 1]);
            let rest = steps(mover.least_s[1], random);
            match trip {
                0 if self.has_gaps => record(&mut truth, at, 5 * rest, random),
                0 | 1 => (0..rest).for_each(|_| record(&mut truth, at, 1, random)),
                _ => {}
            }
        }
        if self.has_strays {
            let [[_, first_end], [second, second_end], [third, last]] = truth.trips[..] else {
                panic!()
            };
            let wild_m = (80.0 * step_m / step_s * tick_s).clamp(5000.0, 8e6);
            let mut strays = vec![(0, wild_m), (first_end / 2, wild_m), (last, wild_m)];
            strays.extend(self.has_gaps.then_some((second, wild_m)));
            // Those from a mast are near enough to be real.
            strays.extend(
                [1, 2].map(|third_of| (second_end + (third - second_end) * third_of / 3, 900.0)),
            );
            // Nothing on the globe is far enough to be out of a sparse aircraft's reach.
            strays.retain(|&(_, metres)| metres < 8e6);
            for (fix, metres) in strays {
                let position = &mut truth.fixes[fix].position;
                *position = moved(*position, metres, random.random_range(0.0..TAU));
                truth.strays.push(fix);
            }
        }
        truth
    }

    fn check(self) -> Result<(), TestCaseError> {
        let Truth { fixes, strays, trips } = self.truth();
        let mut track =
            Track { label: Label::new(Kind::Recording, "a", "a"), fixes: fixes.clone() };
        if self.is_backwards {
            track.fixes.reverse();
        }
        track.put_in_order();
        let how = Preparation { time_zone: Some("UTC".into()), ..Preparation::default() };
        let data = prepare(
            (&[track.into()], &Arc::default()),
            &Report::default(),
            &how,
            &CancelToken::default(),
        );
        let data = data.map_err(|error| TestCaseError::fail(error.to_string()))?;

        let mut kept = data.positions.iter().peekable();
        for (number, fix) in fixes.iter().enumerate() {
            let is_kept = kept.next_if(|&&position| position == fix.position).is_some();
            prop_assert!(
                is_kept || strays.contains(&number),
                "fix {number} is lost: {:?}",
                data.scales
            );
        }
        prop_assert_eq!(data.trip_count(), trips.len(), "{:?}", data.scales);
        for (found, [first, last]) in data.trips().zip(trips) {
            let good = |fix: &usize| !strays.contains(fix);
            let ends = [(first..last).find(good), (first..=last).rfind(good)].map(Option::unwrap);
            for (found, end) in [found.origin(), found.destination()].into_iter().zip(ends) {
                let off_m = found.distance_m(fixes[end].position);
                prop_assert!(off_m < 100.0, "fix {end} is missed by {off_m} m: {:?}", data.scales);
            }
            let has = |stray: &usize| found.positions.contains(&fixes[*stray].position);
            prop_assert!(!strays.iter().any(has), "a trip has a stray fix: {:?}", data.scales);
        }
        Ok(())
    }
}

fn recordings(mover: Mover, step_s: f64) -> impl Strategy<Value = Recording> {
    any::<([bool; 4], u64)>().no_shrink().prop_map(
        move |([has_strays, has_gaps, is_coarse, is_backwards], seed)| Recording {
            mover,
            step_s,
            has_strays,
            has_gaps,
            is_coarse,
            is_backwards,
            seed,
        },
    )
}

fn holds_at_every_step(mover: Mover) {
    for step_s in STEPS_S {
        let config = crate::property_tests(if step_s < 5.0 { 4 } else { 24 });
        TestRunner::new(config).run(&recordings(mover, step_s), Recording::check).unwrap();
    }
}

#[test]
fn a_walker() {
    holds_at_every_step(WALKER);
}

#[test]
fn a_car() {
    holds_at_every_step(CAR);
}

#[test]
fn a_ship() {
    holds_at_every_step(SHIP);
}

#[test]
fn an_aircraft() {
    holds_at_every_step(AIRCRAFT);
}

#[test]
fn a_slow_animal() {
    holds_at_every_step(ANIMAL);
}
