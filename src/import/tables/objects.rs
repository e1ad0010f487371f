//! ObjectColumn the column that tells objects apart, where no name gives it away.
//!
//! In order of time, the rows of several objects jump from one to the next. The right column is the
//! one whose values each make shorter steps than those jumps.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::names;
use crate::import::fields;
use crate::import::times::RawTime;
use crate::trajectory::{Column, Fix, Time};

/// A shorter step may be a receiver's error.
const NOISE_M: f64 = 50.0;
/// A longer step has a direction, and an object that gets farther has moved.
const STEP_M: f64 = 200.0;
/// Enough to judge a column by.
const MOST_CHANGES: usize = 100_000;

pub(super) enum ObjectColumn<'a> {
    OneObject,
    Column(&'a Column),
    /// The rows seem to be of several objects, and one of these may tell them apart.
    Unclear(Vec<&'a Column>),
}

/// `tracks` have the fixes as the listed columns group them, and `has_trips` says that those are trips.
pub(super) fn find<'a>(
    columns: &'a [Column],
    tracks: &[Vec<Fix>],
    has_trips: bool,
) -> ObjectColumn<'a> {
    let varies = |column: &&Column| column.values().nth(1).is_some();
    let columns: Vec<_> = columns.iter().filter(varies).collect();
    if columns.is_empty() {
        return ObjectColumn::OneObject;
    }
    let mut fixes: Vec<&Fix> = tracks.iter().flatten().collect();
    fixes.par_sort_unstable_by_key(|fix| (fix.time, fix.row));
    let judge = |column: &'a Column| {
        let steps = Changes::by(column, &fixes)?;
        let name = &column.name;
        let is_sure = steps.verdict(names::is_id(name), names::is_no_object(name), has_trips)?;
        let is_candidate = !has_trips || !names_the_trips(column, tracks);
        is_candidate.then_some(Candidate { column, is_sure, steps })
    };
    let mut found: Vec<_> = columns.into_par_iter().filter_map(judge).collect();
    let has_sure = found.iter().any(|one| one.is_sure);
    found.retain(|one| one.is_sure == has_sure);
    let best = found.iter().map(|one| one.steps.gain_per_row()).fold(f64::MIN, f64::max);
    found.retain(|one| one.steps.gain_per_row() >= best - 0.1 * best.abs());
    found.sort_by_key(|one| {
        (!names::is_id(&one.column.name), !one.steps.are_names, one.steps.values)
    });
    match &found[..] {
        [] => ObjectColumn::OneObject,
        [first, others @ ..]
            if has_sure && others.iter().all(|other| are_nested(first, other, &fixes)) =>
        {
            ObjectColumn::Column(first.column)
        }
        _ => ObjectColumn::Unclear(found.iter().map(|one| one.column).collect()),
    }
}

struct Candidate<'a> {
    column: &'a Column,
    is_sure: bool,
    steps: Changes,
}

/// Whether one column only divides the other's groups further, as a storm's number does its name.
fn are_nested(a: &Candidate, b: &Candidate, fixes: &[&Fix]) -> bool {
    let sample = || fixes.iter().step_by(fixes.len() / MOST_CHANGES + 1);
    let count = |columns: [&Column; 2]| {
        sample().map(|fix| columns.map(|column| column.get(fix.row))).collect::<HashSet<_>>().len()
    };
    count([a.column, b.column]) == count([a.column; 2]).max(count([b.column; 2]))
}

/// Whether it has one value for each trip.
fn names_the_trips(column: &Column, tracks: &[Vec<Fix>]) -> bool {
    let mut seen = HashSet::new();
    tracks.iter().filter_map(|fixes| Some([fixes.first()?, fixes.last()?])).all(|ends| {
        let [first, last] = ends.map(|fix| column.get(fix.row));
        first == last && seen.insert(first)
    })
}

/// What happens, in order of time, where a column's value changes.
#[derive(Default)]
struct Changes {
    rows: usize,
    values: usize,
    /// No value is a date, a year or a small number.
    are_names: bool,
    changes: usize,
    /// The changes back to an earlier value.
    returns: usize,
    /// The changes within one reading of the clock.
    simultaneous: usize,
    /// The changes at over three times the speed of the value's own step.
    too_fast: usize,
    /// The sum of the logarithms of each jump over the value's own step.
    gain: f64,
    /// The changes whose own step is short, leads on from the one before, or is small beside the way so far.
    smooth: usize,
    /// The values that leave their spot.
    moving: usize,
    /// The jumps that are small beside how far the value has come.
    close_by: usize,
}

/// One value's fixes so far.
struct Seen<'a> {
    first: &'a Fix,
    last_two: [&'a Fix; 2],
    has_moved: bool,
}

fn metres(a: &Fix, b: &Fix) -> f64 {
    a.position.distance_m(b.position)
}

fn is_name(value: &str) -> bool {
    match RawTime::parse(value) {
        Some(RawTime::Number(number)) => number > 2100.0 && number.fract() == 0.0,
        written => written.is_none(),
    }
}

fn speed_mps(a: &Fix, b: &Fix) -> f64 {
    b.time.seconds_since(a.time).map_or(0.0, |seconds| metres(a, b) / seconds.max(1.0))
}

impl Changes {
    /// `None` if the column is plainly not that of the objects.
    fn by(column: &Column, fixes: &[&Fix]) -> Option<Self> {
        let (mut steps, mut seen, mut blanks) = (Self::default(), HashMap::<&str, Seen>::new(), 0);
        let mut before: Option<&Fix> = None;
        for run in fixes.chunk_by(|a, b| column.get(a.row) == column.get(b.row)) {
            let (value, first, last) = (column.get(run[0].row), run[0], run[run.len() - 1]);
            steps.rows += run.len();
            if fields::is_blank(value) {
                blanks += run.len();
                continue;
            }
            let earlier = seen.get(value);
            if let Some(before) = before {
                steps.add_change(before, run, earlier);
            }
            let origin = earlier.map_or(first, |earlier| earlier.first);
            let is_away = |fix: &Fix| metres(origin, fix) > STEP_M;
            let has_moved = earlier.is_some_and(|earlier| earlier.has_moved)
                || is_away(last)
                || is_away(run[run.len() / 2]);
            let previous = run.iter().nth_back(1).copied().or(earlier.map(|one| one.last_two[1]));
            seen.insert(
                value,
                Seen { first: origin, last_two: [previous.unwrap_or(last), last], has_moved },
            );
            before = Some(last);
            let is_hopeless = steps.returns >= 200 && steps.gain < 0.0 && !steps.is_simultaneous();
            if is_hopeless {
                return None;
            } else if steps.changes >= MOST_CHANGES {
                break;
            }
        }
        steps.values = seen.len();
        steps.moving = seen.values().filter(|one| one.has_moved).count();
        steps.are_names = seen.keys().all(|value| is_name(value));
        (steps.values >= 2 && 2 * steps.values <= steps.rows && 10 * blanks <= steps.rows)
            .then_some(steps)
    }

    fn add_change(&mut self, before: &Fix, run: &[&Fix], earlier: Option<&Seen>) {
        let (fix, jump_m) = (run[0], metres(before, run[0]));
        self.changes += 1;
        self.returns += usize::from(earlier.is_some());
        self.simultaneous += usize::from(before.time == fix.time && fix.time != Time::UNKNOWN);
        // The value's own step to this fix, or else its first, between two fixes of its own.
        let [beyond, a, b] = match (earlier, run) {
            (Some(&Seen { last_two: [second_last, last], .. }), _) => [second_last, last, fix],
            (None, &[a, b, c, ..]) => [c, b, a],
            (None, &[a, b]) => [b, b, a],
            (None, _) => return self.smooth += 1,
        };
        let step_m = metres(a, b);
        self.gain += ((NOISE_M + jump_m) / (NOISE_M + step_m)).ln();
        let leads_on = metres(beyond, b) >= step_m.max(metres(beyond, a));
        let has_wandered = earlier.is_some_and(|one| 3.0 * step_m < metres(one.first, fix));
        self.smooth += usize::from(step_m <= STEP_M || leads_on || has_wandered);
        let own_mps = if a.time <= b.time { speed_mps(a, b) } else { speed_mps(b, a) };
        self.too_fast +=
            usize::from(jump_m > STEP_M && speed_mps(before, fix) > (3.0 * own_mps).max(1.0));
        self.close_by +=
            usize::from(earlier.is_some_and(|one| 10.0 * jump_m < metres(one.first, fix)));
    }

    fn gain_per_row(&self) -> f64 {
        self.gain / self.rows as f64
    }

    fn is_simultaneous(&self) -> bool {
        3 * self.simultaneous > self.changes
    }

    /// `None` if the values are no objects, and false if they may be.
    fn verdict(&self, is_id: bool, is_no_object: bool, has_trips: bool) -> Option<bool> {
        let (is_id, is_usual) = (is_id && !is_no_object, |count: usize| 2 * count > self.changes);
        let ratio = (self.gain / self.changes as f64).exp();
        let is_smooth = 4 * self.smooth >= 3 * self.changes;
        let moves = self.moving >= 2 && 3 * self.moving >= self.values;
        if self.returns < 2 || 3 * self.returns < self.changes {
            // One value follows another. So do the days of a single logger, which is why more is asked.
            let stands_apart = is_usual(self.too_fast) || self.are_names && self.values >= 3;
            let is_shown = !has_trips && !is_no_object && is_smooth && moves && stands_apart;
            return (ratio >= 4.0 && (is_id || is_shown)).then_some(true);
        }
        // Two sources of one object's fixes keep close to each other.
        let is_shown = is_smooth && (moves && !is_usual(self.close_by) || self.is_simultaneous());
        // Against a column's name, a few rows prove nothing.
        let is_shown = is_shown && (!is_no_object || self.changes >= 20 && moves);
        if ratio >= 1.5 && (is_id || is_shown) || is_id && self.is_simultaneous() && ratio >= 0.3 {
            Some(true)
        } else {
            (ratio >= 2.0 && !is_no_object && !has_trips && self.changes >= 4).then_some(false)
        }
    }
}
