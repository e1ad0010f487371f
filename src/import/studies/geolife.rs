//! GeoLife: a folder for each user, with `Trajectory/*.plt` and perhaps `labels.txt`. Times are UTC.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use rayon::prelude::*;

use crate::error::Result;
use crate::import::fields::{self, UNREADABLE_ROW, UNREADABLE_TIME};
use crate::import::source::Store;
use crate::import::times::{RawTime, fixed};
use crate::import::{FileTracks, Loader, Source, inputs};
use crate::trajectory::{Fix, Kind, Label, Report, Time, Track};

const HEADER_LINES: u64 = 6;

pub(in crate::import) struct User {
    name: Arc<str>,
    pub files: Vec<Source>,
    pub labels: Option<Source>,
}

/// Groups PLT files by the user whose folder holds them, and takes their labels out of `others`.
pub(in crate::import) fn users(recordings: Vec<Source>, others: &mut Vec<Source>) -> Vec<User> {
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    let whole = |source: &Source| source.path.canonicalize().unwrap_or(source.path.clone());
    let mut users = HashMap::new();
    for source in recordings {
        let user = users.entry(source.path.parent().map(Path::to_owned)).or_insert_with(|| {
            let whole = whole(&source);
            let folder = whole.parent().unwrap_or(Path::new(""));
            folder.parent().filter(|_| folder.ends_with("Trajectory")).unwrap_or(folder).to_owned()
        });
        by_folder.entry(user.clone()).or_default().push(source);
    }
    let user = |(folder, files): (std::path::PathBuf, Vec<Source>)| {
        let path = folder.join("labels.txt");
        let is_labels = |other: &Source| other.path.ends_with("labels.txt") && whole(other) == path;
        let listed = others.iter().position(is_labels).map(|number| others.remove(number));
        let is_on_disk = matches!(files[0].store, Store::Disk) && path.is_file();
        let labels = listed.or_else(|| is_on_disk.then(|| inputs::file(path, false)));
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into();
        User { name, files, labels }
    };
    by_folder.into_iter().map(user).collect()
}

/// A trip for each label, and a recording for each run of a file between them.
pub(in crate::import) fn read(user: &User, loader: &Loader) -> Result<FileTracks> {
    let mut report = Report::default();
    let labels = user.labels.as_ref().map(|source| read_labels(source, loader, &mut report));
    let labels = labels.transpose()?.unwrap_or_default();
    let read =
        |file| read_plt(file, loader).map(|(fixes, skipped)| (runs(fixes, &labels), skipped));
    let files = user.files.par_iter().map(read).collect::<Result<Vec<_>>>()?;

    let mut tracks = Vec::new();
    let mut labelled = vec![Vec::new(); labels.len()];
    for (source, (runs, skipped)) in user.files.iter().zip(files) {
        report.absorb(skipped);
        for (label, fixes) in runs {
            match label {
                Some(number) if labelled[number].is_empty() => labelled[number] = fixes,
                Some(number) => labelled[number].extend(fixes),
                None => {
                    let label = Label::new(Kind::Recording, user.name.clone(), &*source.name);
                    tracks.push(Track { label, fixes });
                }
            }
        }
    }
    for (label, fixes) in labels.into_iter().zip(labelled).filter(|(_, fixes)| !fixes.is_empty()) {
        let trip =
            Label::new(Kind::Trip, user.name.clone(), format!("{}-{}", label.mode, label.line));
        tracks.push(Track { label: Label { mode: Some(label.mode), ..trip }, fixes });
    }
    tracks.sort_by_key(|track| track.fixes[0].time);
    report.assume("GeoLife's times are UTC, and each line of a labels.txt is a trip.");
    Ok(FileTracks { tracks, report, ..FileTracks::default() })
}

/// The runs of a file, each with the number of its label.
fn runs(fixes: Vec<Fix>, labels: &[ModeLabel]) -> Vec<(Option<usize>, Vec<Fix>)> {
    let mut label_of = vec![None; fixes.len()];
    // In the file's order, so that the later of two overlapping labels wins.
    for (number, label) in labels.iter().enumerate() {
        if fixes.first().is_some_and(|first| first.time <= label.end) {
            let first = fixes.partition_point(|fix| fix.time < label.start);
            let end = fixes.partition_point(|fix| fix.time <= label.end);
            label_of[first..end.max(first)].fill(Some(number));
        }
    }
    let mut rest = &fixes[..];
    let run = |same: &[_]| (same[0], rest.split_off(..same.len()).unwrap_or_default().to_vec());
    label_of.chunk_by(|a, b| a == b).map(run).collect()
}

struct ModeLabel {
    start: Time,
    end: Time,
    mode: Arc<str>,
    line: u64,
}

fn read_labels(source: &Source, loader: &Loader, report: &mut Report) -> Result<Vec<ModeLabel>> {
    let parse = |line: u64, text: &str| {
        let cells: Vec<_> = text.split_whitespace().collect();
        let &[start_day, start, end_day, end, mode] = &cells[..] else { return None };
        let time = |day, time| RawTime::parse(&format!("{day} {time}"))?.in_utc();
        let (start, end) = (time(start_day, start)?, time(end_day, end)?);
        Some(ModeLabel { start, end, mode: mode.into(), line })
    };
    let mut labels = Vec::new();
    lines(source, loader, |line, text| match parse(line, text) {
        Some(label) => labels.push(label),
        None => report.skip("is not a readable label", usize::from(line > 1)),
    })?;
    Ok(labels)
}

fn lines(source: &Source, loader: &Loader, mut visit: impl FnMut(u64, &str)) -> Result<()> {
    source.open(loader, |stream| {
        source.lines(stream.text(source)?, |number, line| {
            visit(number, line);
            Ok(())
        })
    })
}

fn read_plt(source: &Source, loader: &Loader) -> Result<(Vec<Fix>, Report)> {
    let (mut fixes, mut report) =
        (Vec::with_capacity(source.bytes.min(1 << 26) / 60), Report::default());
    let mut day = (String::new(), 0);
    lines(source, loader, |number, line| match parse_fix(line, &mut day) {
        Ok(fix) => fixes.push(fix),
        Err(reason) => report.skip(reason, usize::from(number > HEADER_LINES)),
    })?;
    loader.count(fixes.len(), source)?;
    if fixes.is_empty() && !report.skipped.is_empty() {
        let cause = "no line reads as latitude,longitude,0,altitude,days,date,time.";
        return Err(source.fault(Some(HEADER_LINES + 1), cause));
    }
    fixes.sort_by_key(|fix| fix.time);
    Ok((fixes, report))
}

/// `day` keeps the last date and its midnight in Unix seconds, as most lines repeat it.
fn parse_fix(line: &str, day: &mut (String, i64)) -> Result<Fix, &'static str> {
    let (mut commas, mut start) = (memchr::memchr_iter(b',', line.as_bytes()), 0);
    let mut cell = || {
        let end = commas.next().unwrap_or(line.len());
        line.get(std::mem::replace(&mut start, end + 1)..end).ok_or(UNREADABLE_ROW)
    };
    let [lat, lon, _, _, _, date, time] =
        [cell()?, cell()?, cell()?, cell()?, cell()?, cell()?, cell()?];
    if date != day.0 || date.is_empty() {
        let midnight =
            date.parse::<Date>().and_then(|date| Offset::UTC.to_timestamp(DateTime::from(date)));
        *day = (date.into(), midnight.map_err(|_| UNREADABLE_TIME)?.as_second());
    }
    let time = fixed::time_of_day(time.as_bytes()).or_else(|| time.trim_end().parse().ok());
    let seconds = time.ok_or(UNREADABLE_TIME)?.duration_since(<_>::default()).as_secs();
    Ok(Fix::new(fields::plain_position(lat, lon)?, Time::from_seconds(day.1 + seconds)))
}
