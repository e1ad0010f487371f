//! From a table's times as they are written to instants, once their unit and order are known.

use std::collections::{BTreeSet, HashMap};

use jiff::tz::TimeZone;
use rayon::prelude::*;

use crate::cancel::Watch;
use crate::error::Result;
use crate::geo::{LatLon, zone_at};
use crate::import::Source;
use crate::import::times::{self, DateOrder, Epoch, Written, Zoning};
use crate::trajectory::{Fix, Report, Time};

/// Gives each row its instant.
pub(super) struct Clock {
    pub written: Vec<Written>,
    pub order: DateOrder,
    pub epoch: Option<Epoch>,
    /// The zone of every time without an offset, where the user or the format names one.
    pub zone: Option<TimeZone>,
    pub zones: Vec<(usize, String, Option<TimeZone>)>,
    pub by_track: HashMap<u32, TimeZone>,
    /// An abbreviation that the zone of its data does not have.
    pub foreign: Option<[u8; 3]>,
}

impl Clock {
    /// Works out on all cores the times that do not depend on the rows before them.
    pub fn settle(&mut self, tracks: &[u32], positions: &[LatLon], watch: &Watch) -> Result<()> {
        let is_local = |time: &Written| {
            matches!(
                time.ordered(self.order),
                Some(Written::Clock(_, Zoning::Unsaid | Zoning::Abbreviation(_)))
            )
        };
        if self.zones.is_empty() {
            let mut last = None;
            for ((time, &track), &position) in self.written.iter().zip(tracks).zip(positions) {
                if last != Some(track) && is_local(time) {
                    watch.check()?;
                    last = Some(track);
                    self.by_track
                        .entry(track)
                        .or_insert_with(|| self.zone.clone().unwrap_or_else(|| zone_at(position)));
                }
            }
        }
        let rows = self.written.par_chunks_mut(1 << 14).zip(tracks.par_chunks(1 << 14));
        rows.try_for_each(|(times, tracks)| {
            for (time, track) in times.iter_mut().zip(tracks) {
                let instant = match time.ordered(self.order) {
                    Some(Written::Number(count)) => self.epoch.and_then(|epoch| epoch.time(count)),
                    Some(Written::Clock(clock, Zoning::Unsaid)) => {
                        self.by_track.get(track).and_then(|zone| {
                            zone.to_ambiguous_timestamp(clock).unambiguous().ok().map(Time::from)
                        })
                    }
                    other => other.and_then(Written::in_utc),
                };
                *time = instant.map_or(*time, Written::Instant);
            }
            watch.check()
        })
    }

    /// The first position of a `track` gives its zone: a logger's clock does not change at a border.
    #[inline]
    pub fn time(
        &mut self,
        row: usize,
        track: u32,
        position: LatLon,
        before: &[Fix],
    ) -> Option<Time> {
        let (clock, zoning) = match self.written[row].ordered(self.order)? {
            Written::Number(count) => return self.epoch?.time(count),
            Written::Clock(clock, zoning @ (Zoning::Unsaid | Zoning::Abbreviation(_))) => {
                (clock, zoning)
            }
            settled => return settled.in_utc(),
        };
        let named = self.zones[..self.zones.partition_point(|&(first, ..)| first <= row)].last();
        let zone = match named.and_then(|(.., zone)| zone.as_ref()) {
            Some(zone) => zone,
            None => self
                .by_track
                .entry(track)
                .or_insert_with(|| self.zone.clone().unwrap_or_else(|| zone_at(position))),
        };
        let Zoning::Abbreviation(letters) = zoning else {
            return times::on_local_clock(clock, zone, before);
        };
        let readings = zone.to_ambiguous_timestamp(clock);
        let has_letters = |&instant: &jiff::Timestamp| {
            zone.to_offset_info(instant).abbreviation().as_bytes() == letters
        };
        let instant =
            [readings.earlier(), readings.later()].into_iter().flatten().find(has_letters);
        self.foreign = self.foreign.or(instant.is_none().then_some(letters));
        instant.map(Time::from)
    }

    pub fn finish(&self, source: &Source, report: &mut Report) -> Result<()> {
        if let Some(letters) = self.foreign {
            let cause = format!(
                "its times are in {}, which names several zones but not the one where the data lies. Name the zone with --input-time-zone.",
                String::from_utf8_lossy(&letters)
            );
            return Err(source.fault(None, cause));
        }
        let name = |zone: &TimeZone| {
            zone.iana_name().map_or_else(
                || format!("UTC{}", zone.to_offset(jiff::Timestamp::UNIX_EPOCH)),
                str::to_owned,
            )
        };
        for zone in self.by_track.values().map(name).collect::<BTreeSet<_>>() {
            report.assume(format!("Times without an offset are on the clock of {zone}."));
        }
        Ok(())
    }
}
