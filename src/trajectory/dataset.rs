//! All fixes in columns, with legs as ranges of them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use jiff::{ZonedDateTime, tz::TimeZone};
use rayon::prelude::*;

use super::steps::Steps;
use super::traffic::Traffic;
use super::{
    Attributes, Clock, Fix, HourRun, Kind, Label, Preset, Report, ScalesInUse, Time, Track,
};
use crate::error::Result;
use crate::geo::{LatLon, zone_at};

/// A trip or a pause: at least one fix, in order of time.
#[derive(Clone, Debug)]
pub struct Leg {
    pub label: Label,
    pub fixes: Range<usize>,
    /// The zone of its hours and weekdays.
    pub zone: TimeZone,
    pub length_m: f64,
}

/// Prepared fixes: what every analysis reads. Every fix belongs to one leg.
#[derive(Clone, Debug, Default)]
pub struct Dataset {
    pub positions: Vec<LatLon>,
    pub times: Vec<Time>,
    pub speeds_mps: Vec<f32>,
    /// Each fix's row in `attributes`. Empty if there are none.
    pub(super) rows: Vec<u32>,
    pub attributes: Arc<Attributes>,
    pub legs: Vec<Leg>,
    /// The legs that are trips. A trip's number is its position here.
    trip_legs: Vec<usize>,
    pub report: Report,
    pub scales: ScalesInUse,
    /// The one that selected it.
    pub preset: Option<Preset>,
    traffic: OnceLock<Traffic>,
    hour_runs: OnceLock<Vec<HourRun>>,
}

/// A view of one leg's fixes.
#[derive(Clone, Copy, Debug)]
pub struct Trip<'a> {
    pub leg: &'a Leg,
    pub positions: &'a [LatLon],
    pub times: &'a [Time],
}

impl Dataset {
    /// What a fix takes, at most.
    pub const BYTES_PER_FIX: usize = 32;

    /// Lays `tracks` end to end. With no `zone`, each leg takes the zone of its first fix.
    pub fn new(mut tracks: Vec<Track>, zone: Option<&TimeZone>) -> Self {
        tracks.retain(|track| !track.fixes.is_empty());
        let mut data = Self::default();
        data.append(&tracks, zone);
        data
    }

    /// Room that is never used costs no memory, while growing would copy.
    pub(super) fn with_capacity(fixes: usize) -> Self {
        Self {
            positions: Vec::with_capacity(fixes),
            times: Vec::with_capacity(fixes),
            speeds_mps: Vec::with_capacity(fixes),
            ..Self::default()
        }
    }

    /// None of `tracks` may be empty.
    pub(super) fn append(&mut self, tracks: &[Track], zone: Option<&TimeZone>) {
        let derive = |track: &Track| {
            let zone = zone.cloned().unwrap_or_else(|| zone_at(track.fixes[0].position));
            let Steps { length_m, speeds_mps } = Steps::of(&track.fixes);
            ((zone, length_m), Vec::from_iter(speeds_mps.iter().map(|&mps| mps as f32)))
        };
        let (zones, speeds): (Vec<_>, Vec<_>) = tracks.par_iter().map(derive).unzip();
        let mut start = self.len();
        for (Track { label, fixes }, (zone, length_m)) in tracks.iter().zip(zones) {
            self.add_leg(Leg {
                label: label.clone(),
                fixes: start..start + fixes.len(),
                zone,
                length_m,
            });
            start += fixes.len();
        }
        let Self { positions, times, speeds_mps, rows, .. } = self;
        let others = || {
            for (Track { fixes, .. }, speeds) in tracks.iter().zip(speeds) {
                if !rows.is_empty() || fixes.iter().any(|fix| fix.row != Fix::NO_ROW) {
                    rows.reserve(times.capacity().saturating_sub(rows.len()));
                    rows.resize(times.len(), Fix::NO_ROW);
                    rows.extend(fixes.iter().map(|fix| fix.row));
                }
                times.extend(fixes.iter().map(|fix| fix.time));
                speeds_mps.extend(speeds);
            }
        };
        let of_track = |track: &Track| positions.extend(track.fixes.iter().map(|fix| fix.position));
        rayon::join(|| tracks.iter().for_each(of_track), others);
    }

    fn add_leg(&mut self, leg: Leg) {
        self.trip_legs.extend(leg.label.is_trip().then_some(self.legs.len()));
        self.legs.push(leg);
    }

    /// A copy of some `legs`, which may be cut short.
    pub(super) fn of_legs(&self, legs: Vec<Leg>) -> Self {
        fn parts<T: Copy>(column: &[T], legs: &[Leg]) -> Vec<T> {
            let legs = if column.is_empty() { &[] } else { legs };
            let mut all = Vec::with_capacity(legs.iter().map(|leg| leg.fixes.len()).sum());
            legs.iter().for_each(|leg| all.extend_from_slice(&column[leg.fixes.clone()]));
            all
        }
        let others = || {
            (parts(&self.times, &legs), parts(&self.speeds_mps, &legs), parts(&self.rows, &legs))
        };
        let (positions, (times, speeds_mps, rows)) =
            rayon::join(|| parts(&self.positions, &legs), others);
        let attributes = self.attributes.clone();
        let (mut part, mut end) =
            (Self { positions, times, speeds_mps, rows, attributes, ..Self::default() }, 0);
        for leg in legs {
            end += leg.fixes.len();
            part.add_leg(Leg { fixes: end - leg.fixes.len()..end, ..leg });
        }
        part
    }

    /// Each leg up to its first fix that is not `kept`.
    pub fn beginnings(&self, kept: impl Fn(usize) -> bool) -> Self {
        let beginning = |leg: &Leg| {
            let fixes =
                leg.fixes.start..leg.fixes.clone().find(|&fix| !kept(fix)).unwrap_or(leg.fixes.end);
            let steps = self.positions[fixes.clone()].array_windows();
            let length_m = steps.fold(0.0, |sum, [from, to]| sum + from.distance_m(*to));
            (!fixes.is_empty()).then(|| Leg { fixes, length_m, ..leg.clone() })
        };
        self.of_legs(self.legs.iter().filter_map(beginning).collect())
    }

    /// Some rising `fixes` alone, for methods that look at no trips. Each object's are pauses.
    pub fn of_fixes(&self, fixes: &[u32]) -> Self {
        fn picked<T: Copy + Send + Sync>(column: &[T], fixes: &[u32]) -> Vec<T> {
            fixes.par_iter().map(|&fix| column[fix as usize]).collect()
        }
        let (positions, times) = (picked(&self.positions, fixes), picked(&self.times, fixes));
        let speeds_mps = picked(&self.speeds_mps, fixes);
        let mut part = Self { positions, times, speeds_mps, ..Self::default() };
        let before = |fix: usize| fixes.partition_point(|&own| (own as usize) < fix);
        for legs in self.legs.chunk_by(|a, b| a.label.object == b.label.object) {
            let own = before(legs[0].fixes.start)..before(legs[legs.len() - 1].fixes.end);
            let label = Label::new(Kind::Pause, legs[0].label.object.clone(), "");
            let leg = Leg { label, fixes: own, zone: legs[0].zone.clone(), length_m: 0.0 };
            part.legs.extend(Some(leg).filter(|leg| !leg.fixes.is_empty()));
        }
        part
    }

    /// The number of fixes.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    pub fn trip_count(&self) -> usize {
        self.trip_legs.len()
    }

    /// The numbers of all trips.
    pub fn all_trips(&self) -> Vec<usize> {
        (0..self.trip_count()).collect()
    }

    pub fn trip(&self, number: usize) -> Trip<'_> {
        let leg = &self.legs[self.trip_legs[number]];
        let (positions, times) =
            (&self.positions[leg.fixes.clone()], &self.times[leg.fixes.clone()]);
        Trip { leg, positions, times }
    }

    pub fn trips(&self) -> impl ExactSizeIterator<Item = Trip<'_>> + Clone {
        (0..self.trip_count()).map(|number| self.trip(number))
    }

    /// The names that [`Self::cells`] knows.
    pub fn attribute_names(&self) -> Vec<&str> {
        let mode = self.legs.iter().any(|leg| leg.label.mode.is_some()).then_some("mode");
        ["object"]
            .into_iter()
            .chain(mode)
            .chain(self.attributes.names.iter().map(|name| &**name))
            .collect()
    }

    /// Gives each fix's value of an attribute, or its object or mode. It is empty where there is none.
    pub fn cells<'a>(
        &'a self,
        name: &str,
    ) -> Result<Box<dyn Fn(usize) -> &'a str + Send + Sync + 'a>> {
        Ok(match (self.attributes.column(name), &*name.to_lowercase()) {
            (Ok(column), _) => {
                Box::new(move |fix| self.rows.get(fix).map_or("", |&row| column.get(row)))
            }
            (_, "object") => Box::new(|fix| &self.leg_of(fix).label.object),
            (_, "mode") => {
                Box::new(|fix| self.leg_of(fix).label.mode.as_deref().unwrap_or_default())
            }
            (Err(error), _) => return Err(error),
        })
    }

    /// Whether any trip has times.
    pub fn has_times(&self) -> bool {
        self.trips().any(|trip| trip.times[0] != Time::UNKNOWN)
    }

    pub fn traffic(&self) -> Traffic {
        *self.traffic.get_or_init(|| Traffic::of(self))
    }

    pub fn hour_runs(&self) -> &[HourRun] {
        self.hour_runs.get_or_init(|| HourRun::all(self))
    }

    /// Each object's legs, in the order of the data.
    pub fn objects(&self) -> Vec<Vec<&Leg>> {
        let (mut numbers, mut objects) = (HashMap::new(), Vec::<Vec<&Leg>>::new());
        for legs in self.legs.chunk_by(|a, b| a.label.object == b.label.object) {
            let number = *numbers.entry(&legs[0].label.object).or_insert(objects.len());
            objects.resize(objects.len().max(number + 1), Vec::new());
            objects[number].extend(legs);
        }
        objects
    }

    /// The fixes of some `legs`, in order of time.
    pub fn history(&self, legs: &[&Leg]) -> Vec<u32> {
        let mut history = Vec::with_capacity(legs.iter().map(|leg| leg.fixes.len()).sum());
        legs.iter().for_each(|leg| history.extend(leg.fixes.start as u32..leg.fixes.end as u32));
        let follows = |[a, b]: &[&Leg; 2]| self.times[a.fixes.end - 1] <= self.times[b.fixes.start];
        if !legs.array_windows().all(follows) {
            history.sort_by_key(|&fix| self.times[fix as usize]);
        }
        history
    }

    /// The [`Self::history`] of each object.
    pub fn histories(&self) -> Vec<Vec<u32>> {
        self.objects().par_iter().map(|legs| self.history(legs)).collect()
    }

    pub fn leg_of(&self, fix: usize) -> &Leg {
        &self.legs[self.legs.partition_point(|leg| leg.fixes.end <= fix)]
    }

    /// The number of the trip that holds `fix`, or `None` in a pause.
    pub fn trip_of(&self, fix: usize) -> Option<usize> {
        let number = self.trip_legs.partition_point(|&leg| self.legs[leg].fixes.end <= fix);
        self.legs[*self.trip_legs.get(number)?].fixes.contains(&fix).then_some(number)
    }

    pub fn fix(&self, fix: usize) -> Fix {
        Fix::new(self.positions[fix], self.times[fix])
    }
}

impl Trip<'_> {
    pub fn origin(&self) -> LatLon {
        self.positions[0]
    }

    pub fn destination(&self) -> LatLon {
        self.positions[self.positions.len() - 1]
    }

    /// The local time of the first fix.
    pub fn start(&self) -> Option<ZonedDateTime> {
        self.times[0].in_zone(&self.leg.zone)
    }

    pub fn clock(&self) -> Option<Clock> {
        self.start().map(Clock::from)
    }

    pub fn duration_s(&self) -> Option<f64> {
        self.times[self.times.len() - 1].seconds_since(self.times[0])
    }

    /// The length of the path up to each fix.
    pub fn along_m(&self) -> impl Iterator<Item = f64> {
        self.positions.iter().scan((self.origin(), 0.0), |(last, along), &position| {
            *along += last.distance_m(position);
            *last = position;
            Some(*along)
        })
    }

    pub fn length_m(&self) -> f64 {
        self.leg.length_m
    }
}
