//! Putting the fixes of a track in the order in which they were taken.

use jiff::civil::date;

use super::{Fix, Time, Track};

const DAY_MS: i64 = 86_400_000;
/// Under a finer clock, noise would decide which way is shorter.
const COARSE_S: f64 = 30.0;

/// The days that clocks show before they are set, and that programs write for no time: those of ISO
/// 8601, .NET, Windows, spreadsheets, NTP, Apple, Unix, FAT, GPS, FIT, clock chips and Apple again.
const ZEROS: [(i16, i8, i8); 12] = [
    (0, 1, 1),
    (1, 1, 1),
    (1601, 1, 1),
    (1899, 12, 30),
    (1900, 1, 1),
    (1904, 1, 1),
    (1970, 1, 1),
    (1980, 1, 1),
    (1980, 1, 6),
    (1989, 12, 31),
    (2000, 1, 1),
    (2001, 1, 1),
];
/// A month after the last of them, in Unix seconds.
const AFTER_ZEROS: Time = Time::from_seconds(981_000_000);

impl Track {
    /// Gives each fix without a time one from its neighbours, sorts by time, and returns how many
    /// times it filled in. A track with no time at all keeps its order.
    pub fn put_in_order(&mut self) -> usize {
        let fixes = &mut self.fixes;
        let is_rising = || fixes.array_windows().fold(true, |all, [a, b]| all & (a.time < b.time));
        if fixes.first().is_some_and(|first| first.time >= AFTER_ZEROS) && is_rising() {
            return 0;
        }
        let mut missing = 0;
        if fixes.iter().any(|fix| fix.time < AFTER_ZEROS) {
            forget_zeros(fixes);
            missing = fixes.iter().filter(|fix| fix.time == Time::UNKNOWN).count();
        }
        if missing == fixes.len() {
            return 0;
        } else if missing > 0 {
            fill_in_times(fixes);
        }
        sort(fixes);
        missing
    }
}

/// A time near a clock's zero is none, if the rest of the track is over a year from it.
fn forget_zeros(fixes: &mut [Fix]) {
    let zeros_ms = ZEROS.map(|(year, month, day)| {
        date(year, month, day).duration_since(date(1970, 1, 1)).as_millis() as i64
    });
    let is_within = |fix: &Fix, zero_ms: i64, days: i64| {
        fix.time.ms().is_some_and(|ms| (ms - zero_ms).abs() <= days * DAY_MS)
    };
    // Two days allow for any zone, and for a clock that has run on for some hours.
    let is_zero = |fix: &Fix| zeros_ms.iter().any(|&zero_ms| is_within(fix, zero_ms, 2));
    let others: Vec<_> =
        fixes.iter().filter(|fix| fix.time != Time::UNKNOWN && !is_zero(fix)).copied().collect();
    // Times that count from an unknown start are all near 1970, and they change.
    let never_runs = fixes.len() > 1 && fixes.iter().all(|fix| fix.time == fixes[0].time);
    for zero_ms in zeros_ms.into_iter().filter(|_| !others.is_empty() || never_runs) {
        if !others.iter().any(|fix| is_within(fix, zero_ms, 365)) {
            let unset = fixes.iter_mut().filter(|fix| is_within(fix, zero_ms, 2));
            unset.for_each(|fix| fix.time = Time::UNKNOWN);
        }
    }
}

/// At least one fix must have a time.
fn fill_in_times(fixes: &mut [Fix]) {
    let known: Vec<_> =
        fixes.iter().enumerate().filter_map(|(i, fix)| Some((i, fix.time.ms()?))).collect();
    let ((first, first_ms), (last, last_ms)) = (known[0], known[known.len() - 1]);
    // Before the first and after the last known time, the track keeps its mean step.
    let step_ms = (last_ms - first_ms) as f64 / (last - first).max(1) as f64;
    for i in (0..first).chain(last + 1..fixes.len()) {
        fixes[i].time = Time::from_ms(first_ms + (step_ms * (i as f64 - first as f64)) as i64);
    }
    for &[(from, from_ms), (to, to_ms)] in known.array_windows() {
        let step_ms = (to_ms - from_ms) as f64 / (to - from) as f64;
        for (steps, fix) in fixes[from..to].iter_mut().enumerate() {
            fix.time = Time::from_ms(from_ms + (step_ms * steps as f64) as i64);
        }
    }
}

/// Fixes that share a time run as the file does, unless the other way round is far shorter. That is
/// so where a spreadsheet has sorted the rows by a coarse clock.
fn sort(fixes: &mut [Fix]) {
    if fixes.is_sorted_by(|a, b| a.time < b.time) {
        return;
    }
    let rises: isize = fixes.array_windows().map(|[a, b]| b.time.cmp(&a.time) as isize).sum();
    if rises < 0 {
        fixes.reverse();
    }
    fixes.sort_by_key(|fix| fix.time);
    let groups = || fixes.chunk_by(|a, b| a.time == b.time);
    let (mut links, mut kept_m, mut turned_m) = (0, 0.0, 0.0);
    let is_coarse = |(a, b): &(&[Fix], &[Fix])| {
        a.len() + b.len() > 2 && b[0].time.seconds_since(a[0].time) >= Some(COARSE_S)
    };
    for (a, b) in groups().zip(groups().skip(1)).filter(is_coarse).take(1000) {
        links += 1;
        kept_m += a[a.len() - 1].position.distance_m(b[0].position);
        turned_m += a[0].position.distance_m(b[b.len() - 1].position);
    }
    if links >= 3 && 2.0 * turned_m < kept_m {
        fixes.chunk_by_mut(|a, b| a.time == b.time).for_each(<[Fix]>::reverse);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trajectory::track::tests::northward;
    use crate::trajectory::{Kind, Label};

    const NOW_S: i64 = 1_718_445_600;

    fn ordered(fixes: Vec<Fix>) -> (usize, Vec<Fix>) {
        let mut track = Track { label: Label::new(Kind::Trip, "a", "1"), fixes };
        (track.put_in_order(), track.fixes)
    }

    #[test]
    fn missing_times_and_a_clocks_zeros_come_from_the_neighbours() {
        let right = northward((0..6).map(|n| (NOW_S + 10 * n, n as f64)));
        let gps_zero = Time::from_seconds(315_964_800 + 7);
        for none in [Time::UNKNOWN, Time::from_seconds(0), Time::from_seconds(-3600), gps_zero] {
            let mut fixes = right.clone();
            (fixes[0].time, fixes[3].time) = (none, none);
            assert_eq!(ordered(fixes), (2, right.clone()));
        }
    }

    #[test]
    fn a_track_may_really_pass_a_clocks_zero() {
        let new_year_2000 = northward((-9..9).map(|day| (946_684_800 + day * 86_400, day as f64)));
        let from_an_unknown_start = northward((0..9).map(|s| (s, s as f64)));
        for fixes in [new_year_2000, from_an_unknown_start] {
            assert_eq!(ordered(fixes.clone()), (0, fixes));
        }
    }

    #[test]
    fn shared_times_keep_their_way_however_the_rows_were_turned() {
        let right = northward((0..30).map(|n| (NOW_S + n / 3 * 60, 25.0 * n as f64)));
        let backwards: Vec<_> = right.iter().rev().copied().collect();
        let by_minute = |fixes: &[Fix]| fixes.chunks(3).rev().flatten().copied().collect();
        for fixes in [by_minute(&right), by_minute(&backwards), backwards, right.clone()] {
            assert_eq!(ordered(fixes).1, right);
        }
    }
}
