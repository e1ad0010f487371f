//! Cabspotting: a file for each cab, with lines of latitude, longitude, occupancy and Unix time.

use std::sync::Arc;

use crate::error::Result;
use crate::import::fields::{self, UNREADABLE_ROW};
use crate::import::formats::TextFormat;
use crate::import::source::Text;
use crate::import::times::Epoch;
use crate::import::{FileTracks, Loader, Source};
use crate::trajectory::{Fix, Kind, Label, Report, Track};

pub(in crate::import) const FORMAT: TextFormat =
    TextFormat { name: "Cabspotting", endings: "txt", recognises, read };

fn recognises(head: &str) -> bool {
    head.lines().take(5).any(|line| parse(line).is_ok())
}

fn read(source: &Source, text: Text, loader: &Loader) -> Result<FileTracks> {
    let (mut report, mut rows) = (Report::default(), Vec::new());
    source.lines(text, |_, line| {
        match parse(line) {
            Ok(row) => rows.push(row),
            Err(reason) => report.skip(reason, 1),
        }
        loader.count_up_to(rows.len(), source)
    })?;
    // The files have the newest fix first.
    rows.reverse();
    rows.sort_by_key(|(fix, _)| fix.time);

    let cab: Arc<str> = source.name.strip_prefix("new_").unwrap_or(&source.name).into();
    let (mut tracks, mut rest) = (Vec::new(), &rows[..]);
    while let Some(&(_, occupied)) = rest.first() {
        let run = rest.iter().take_while(|row| row.1 == occupied).count();
        let (label, length) = if occupied && run < rest.len() {
            (Label::new(Kind::Trip, cab.clone(), cab.clone()), run + 1)
        } else {
            (Label::new(Kind::Pause, cab.clone(), ""), run)
        };
        tracks.push(Track { label, fixes: rest[..length].iter().map(|row| row.0).collect() });
        rest = &rest[length..];
    }
    report.assume("A trip is a fare: a run of occupied fixes and the first vacant one.");
    Ok(FileTracks { tracks, report, ..FileTracks::default() })
}

/// A fix, and whether the cab had a passenger.
fn parse(line: &str) -> Result<(Fix, bool), &'static str> {
    let mut cells = line.split_ascii_whitespace();
    let [Some(lat), Some(lon), Some(occupancy @ ("0" | "1")), Some(seconds), None] =
        std::array::from_fn(|_| cells.next())
    else {
        return Err(UNREADABLE_ROW);
    };
    let time = fields::number(seconds).and_then(|s| Epoch::UNIX_SECONDS.time(s));
    let time = time.ok_or(fields::UNREADABLE_TIME)?;
    Ok((Fix::new(fields::plain_position(lat, lon)?, time), occupancy == "1"))
}
