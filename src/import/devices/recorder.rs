//! Gathering a device's points into recordings.

use crate::error::Result;
use crate::import::fields::{self, NO_POSITION, UNREADABLE_TIME};
use crate::import::{FileTracks, Loader, Source};
use crate::trajectory::{Fix, Kind, Label, Time, Track};

pub(in crate::import) struct Recorder<'a> {
    source: &'a Source,
    loader: &'a Loader<'a>,
    /// Of the run under way.
    pub label: Label,
    pub part: FileTracks,
    run: Vec<Fix>,
    /// The other values of the point under way.
    noted: Vec<(String, String)>,
}

impl<'a> Recorder<'a> {
    pub fn new(source: &'a Source, loader: &'a Loader) -> Self {
        let label = Label::new(Kind::Recording, &*source.name, &*source.name);
        Self {
            source,
            loader,
            label,
            part: FileTracks::default(),
            run: Vec::new(),
            noted: Vec::new(),
        }
    }

    pub fn note(&mut self, name: &str, value: impl ToString) {
        self.noted.push((name.into(), value.to_string()));
    }

    /// Adds a point with what has been noted, or counts why not. `None` is what could not be read.
    pub fn point(&mut self, lat_lon: Option<(f64, f64)>, time: Option<Time>) -> Result<()> {
        let position = lat_lon.ok_or(NO_POSITION).and_then(|(lat, lon)| fields::position(lat, lon));
        match position.and_then(|position| Ok((position, time.ok_or(UNREADABLE_TIME)?))) {
            Ok((position, time)) => {
                let row = self.part.cells.push(fields::pairs(&self.noted));
                self.run.push(Fix { position, time, row });
                self.loader.count_up_to(row as usize, self.source)?;
            }
            Err(reason) => self.part.report.skip(reason, 1),
        }
        self.noted.clear();
        Ok(())
    }

    pub fn end_run(&mut self) {
        let fixes = Some(std::mem::take(&mut self.run)).filter(|fixes| !fixes.is_empty());
        self.part.tracks.extend(fixes.map(|fixes| Track { label: self.label.clone(), fixes }));
    }

    pub fn fixes(&self) -> usize {
        self.part.cells.len()
    }

    /// `lacking` says what a file with no point holds instead.
    pub fn finish(mut self, is_cut_short: bool, lacking: &str) -> Result<FileTracks> {
        self.end_run();
        let (fixes, Self { source, mut part, .. }) = (self.fixes(), self);
        if part.report.skipped.get(UNREADABLE_TIME).is_some_and(|&bad| bad > fixes) {
            let cause = "most of its times are not dates and times like 2024-06-15T13:05:00Z.";
            return Err(source.fault(None, cause));
        } else if fixes == 0 {
            return Err(match part.report.skipped.keys().next() {
                Some(reason) => source.no_tracks(format!("every point {reason}.")),
                None if is_cut_short => source.no_tracks("the file ends before its first point."),
                None => source.no_tracks(lacking),
            });
        }
        if is_cut_short {
            part.report.warn(fields::ends_early(&source.name));
        }
        Ok(part)
    }
}
