//! From a table's times as they are written to instants, once their unit and order are known.

use std::collections::BTreeSet;
use std::ops::Range;

use jiff::tz::TimeZone;
use rayon::prelude::*;

use super::chunked::Chunked;
use super::raw_times::{PackedTime, RawTimes};
use crate::cancel::CancelToken;
use crate::error::{Message, Result};
use crate::geo::{LatLon, zone_at};
use crate::import::Source;
use crate::import::fields::UNREADABLE_TIME;
use crate::import::times::{self, DateOrder, Epoch, RawTime, RawZone};
use crate::trajectory::{Fix, Report, Time};

/// Gives each row its instant.
pub(super) struct TimeResolver {
    pub written: RawTimes,
    pub order: DateOrder,
    pub epoch: Option<Epoch>,
    /// The zone of every time without an offset, where the user or the format names one.
    pub zone: Option<TimeZone>,
    /// The rows from which on a column names another zone.
    pub zones: Vec<(usize, String, Option<TimeZone>)>,
}

/// One track, as far as its rows have been read.
#[derive(Default)]
struct Timed {
    fixes: Vec<Fix>,
    /// Its first position gives it, as a logger's clock does not change at a border.
    zone: Option<TimeZone>,
    /// An abbreviation that its zone does not have.
    foreign: Option<[u8; 3]>,
}

impl TimeResolver {
    /// The fixes of each track, which is given as runs of rows. They know their row if it `keeps_rows`.
    pub fn fixes(
        &self,
        tracks: &[Vec<Range<u32>>],
        (positions, keeps_rows): (&Chunked<LatLon>, bool),
        source: &Source,
        token: &CancelToken,
    ) -> Result<(Vec<Vec<Fix>>, Report)> {
        let of_track = |runs: &Vec<Range<u32>>| {
            let fixes = Vec::with_capacity(runs.iter().map(Range::len).sum());
            let mut track = Timed { fixes, ..Timed::default() };
            for mut rows in runs.iter().cloned() {
                while !rows.is_empty() {
                    token.check()?;
                    let [first, count] = [rows.start as usize, rows.len()];
                    let (positions, times) =
                        (positions.run_from(first), self.written.packed.run_from(first));
                    let times = &times[..count.min(positions.len()).min(times.len())];
                    for ((&position, &time), row) in positions.iter().zip(times).zip(rows.clone()) {
                        let resolved = || self.time((row as usize, time), position, &mut track);
                        let Some(time) = time.instant().or_else(resolved) else { continue };
                        let row = if keeps_rows { row } else { Fix::NO_ROW };
                        track.fixes.push(Fix { position, time, row });
                    }
                    rows.start += times.len() as u32;
                }
            }
            Ok(track)
        };
        let tracks = tracks.par_iter().map(of_track).collect::<Result<Vec<_>>>()?;
        if let Some(letters) = tracks.iter().find_map(|track| track.foreign) {
            let doubt = "which names several zones but not the one where the data lies";
            let cause = format!("its times are in {}, {doubt}.", String::from_utf8_lossy(&letters));
            let message = Message::new(cause).remedy("Name the zone", "input-time-zone", "");
            return Err(source.fault(None, message));
        }
        let name = |zone: &TimeZone| match zone.iana_name() {
            Some(name) => name.to_owned(),
            None => format!("UTC{}", zone.to_offset(jiff::Timestamp::UNIX_EPOCH)),
        };
        let mut report = Report::default();
        for zone in tracks.iter().flat_map(|track| &track.zone).map(name).collect::<BTreeSet<_>>() {
            report.assume(format!("Times without an offset are on the clock of {zone}."));
        }
        let timed: usize = tracks.iter().map(|track| track.fixes.len()).sum();
        report.skip(UNREADABLE_TIME, positions.len() - timed);
        Ok((tracks.into_iter().map(|track| track.fixes).collect(), report))
    }

    fn time(
        &self,
        (row, time): (usize, PackedTime),
        position: LatLon,
        track: &mut Timed,
    ) -> Option<Time> {
        let (clock, raw_zone) = match self.written.unpacked(time) {
            RawTime::Instant(time) => return Some(time),
            RawTime::Number(count) => return self.epoch?.time(count),
            other => match other.ordered(self.order)? {
                RawTime::Clock(clock, raw_zone @ (RawZone::Unsaid | RawZone::Abbreviation(_))) => {
                    (clock, raw_zone)
                }
                settled => return settled.in_utc(),
            },
        };
        let named = self.zones[..self.zones.partition_point(|&(first, ..)| first <= row)].last();
        let zone = match named.and_then(|(.., zone)| zone.as_ref()) {
            Some(zone) => zone,
            None => track
                .zone
                .get_or_insert_with(|| self.zone.clone().unwrap_or_else(|| zone_at(position))),
        };
        let RawZone::Abbreviation(letters) = raw_zone else {
            return times::on_local_clock(clock, zone, &track.fixes);
        };
        let readings = zone.to_ambiguous_timestamp(clock);
        let has_letters = |&instant: &jiff::Timestamp| {
            zone.to_offset_info(instant).abbreviation().as_bytes() == letters
        };
        let instant =
            [readings.earlier(), readings.later()].into_iter().flatten().find(has_letters);
        track.foreign = track.foreign.or(instant.is_none().then_some(letters));
        instant.map(Time::from)
    }
}
