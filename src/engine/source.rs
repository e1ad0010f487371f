//! The stages that read and prepare.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::RecordBatch;

use super::cache::Cache;
use super::{Analysis, Settings, Staged};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::import::{self, Loaded, ReadOptions};
use crate::trajectory::{self, Dataset, Preparation};

/// What is kept of results that nothing shows any more.
const CACHE_BYTES: usize = 1 << 30;
/// The same for results with a value for each fix, which are large and quick to make again.
const FIX_CACHE_BYTES: usize = 1 << 27;

/// Where fixes come from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// Files, folders, archives, `sample:harbour` or `sample:city`.
    Paths(Vec<PathBuf>),
    /// A table in memory, whose columns are recognised like those of a file.
    Arrow(Vec<RecordBatch>),
}

/// What was read, with the cache of all that is computed from it.
#[derive(Clone)]
pub struct SourceData {
    read: Arc<(Input, ReadOptions)>,
    loaded: Staged<Loaded>,
    pub(super) caches: Arc<Caches>,
}

pub(super) struct Caches {
    pub general: Cache,
    pub of_fixes: Cache,
    /// Held by the one method of places that may run on very many fixes.
    pub turn: parking_lot::Mutex<()>,
}

impl Deref for SourceData {
    type Target = Loaded;

    fn deref(&self) -> &Loaded {
        &self.loaded
    }
}

impl SourceData {
    /// Reads anew, since files change.
    pub fn read(input: Input, options: &ReadOptions, token: &CancelToken) -> Result<Self> {
        let loaded = token.timed("load", || match &input {
            Input::Paths(paths) => import::load(paths, options, token),
            Input::Arrow(batches) => {
                import::from_batches("the table", batches.clone(), options, token)
            }
        })?;
        log::info!("{} has {} tracks", loaded.title, loaded.tracks.len());
        let [general, of_fixes] = [CACHE_BYTES, FIX_CACHE_BYTES].map(Cache::new);
        let caches = Arc::new(Caches { general, of_fixes, turn: <_>::default() });
        Ok(Self {
            read: Arc::new((input, options.clone())),
            loaded: Staged::unique(loaded),
            caches,
        })
    }

    /// Whether it marks some fixes as outliers, or as having no fix.
    pub fn has_marks(&self) -> bool {
        trajectory::has_marks(&self.attributes)
    }

    /// Whether some of its tracks are not yet trips.
    pub fn has_recordings(&self) -> bool {
        self.tracks.iter().any(|track| track.label.kind == trajectory::Kind::Recording)
    }

    /// Reads again if `settings` ask for another reading.
    pub fn prepare(&self, settings: Settings, token: &CancelToken) -> Result<Analysis> {
        let (input, reading) = &*self.read;
        if settings.reading != *reading {
            return Self::read(input.clone(), &settings.reading, token)?.prepare(settings, token);
        }
        let (how, fixes) = (&settings.preparation, (&self.tracks[..], &self.attributes));
        let bytes =
            |data: &Dataset| Dataset::BYTES_PER_FIX * data.len() + size_of_val(&data.legs[..]);
        let key = |how: &Preparation| self.loaded.key("prepare").and_value(how);
        let whole = how.with_all_trips().and_then(|whole| self.caches.of_fixes.known(key(&whole)));
        let prepare = || match whole.as_deref() {
            Some(whole) => trajectory::narrowed(whole, how, token),
            None => trajectory::prepare(fixes, &self.report, how, token),
        };
        let data =
            self.caches.of_fixes.get(key(how), bytes, token, || token.timed("prepare", prepare))?;
        let (source, settings, token) = (self.clone(), settings.into(), token.clone());
        Ok(Analysis { source, data, _with_all_trips: whole, settings, token })
    }
}

impl Analysis {
    /// Reads and prepares trips to predict like this data.
    pub fn unfinished(&self, input: Input) -> Result<Self> {
        Self::of_unfinished(input, self.settings().clone(), &self.token)
    }

    /// The same under any `settings`.
    pub fn of_unfinished(
        input: Input,
        mut settings: Settings,
        token: &CancelToken,
    ) -> Result<Self> {
        // Cutting or selecting would lose trips for being unfinished.
        settings.reading.row_filter = <_>::default();
        let Preparation { cutting, cut_by, fixes, trips, .. } = &mut settings.preparation;
        (*cutting, *cut_by, *fixes, *trips) = <_>::default();
        let source = SourceData::read(input, &settings.reading, token)?;
        let unfinished = source.prepare(settings, token)?;
        if unfinished.data.trip_count() == 0 {
            let cause = "no row has a trip id. Fill in that column, or remove it.";
            return Err(Error::file(&source.title, cause));
        }
        Ok(unfinished)
    }

    /// The fixes that preparing dropped for `reason`.
    pub fn dropped(&self, reason: &'static str) -> Result<Staged<Dataset>> {
        let fixes = (&self.source.tracks[..], &*self.source.attributes);
        trajectory::dropped(fixes, &self.settings.preparation, reason, &self.token)
            .map(Staged::unique)
    }
}
