//! Settings in, results out: a graph of pure stages, each cached under what it reads.
//!
//! ```text
//! load → prepare → regions → places → measures
//!                → distances → linkage → cut → mixtures → evidence → scores
//!                → neighbours ───────────────────────────┘
//!                → training part → places → histories → forecasts → scores
//! ```

mod cache;
mod evaluate;
mod next_place;
mod places;
mod predict;
mod routes;
mod search;
mod settings;

use std::path::PathBuf;

pub use cache::Staged;
pub use evaluate::FoldResult;
pub use next_place::Experiment;
pub use places::{KDistancePlot, Places};
pub use predict::{Models, Study};
pub use settings::{NextPlaceSettings, PlaceMethod, PlaceSettings, PredictSettings, Settings};

use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::import::{self, Loaded, ReadOptions};
use crate::trajectory::{self, Dataset, Preparation};
use cache::Cache;

/// What is kept of results that nothing shows any more.
const CACHE_BYTES: usize = 1 << 30;
/// The same for results with a value for each fix, which are large and quick to make again.
const FIX_CACHE_BYTES: usize = 1 << 27;

/// Runs stages and remembers their results. Many threads may share one.
pub struct Engine {
    cache: Cache,
    fix_cache: Cache,
    turn: parking_lot::Mutex<()>,
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            cache: Cache::new(CACHE_BYTES),
            fix_cache: Cache::new(FIX_CACHE_BYTES),
            turn: <_>::default(),
        }
    }
}

impl Engine {
    /// Reads the inputs anew, since files change.
    pub fn load(
        inputs: &[PathBuf],
        options: &ReadOptions,
        token: &CancelToken,
    ) -> Result<Staged<Loaded>> {
        token.timed("load", || import::load(inputs, options, token)).map(Staged::unique)
    }

    /// Reads and prepares trips to predict, for models that were trained under `training`.
    pub fn unfinished(
        &self,
        inputs: &[PathBuf],
        training: &Settings,
        token: &CancelToken,
    ) -> Result<(Staged<Loaded>, Staged<Dataset>)> {
        // Cutting or selecting would lose trips for being unfinished.
        let loaded = Self::load(
            inputs,
            &ReadOptions { row_filter: <_>::default(), ..training.reading.clone() },
            token,
        )?;
        let whole = Preparation {
            cutting: None,
            cut_by: None,
            fixes: <_>::default(),
            trips: <_>::default(),
            ..training.preparation.clone()
        };
        let data = self.prepare(&loaded, &whole, token)?;
        if data.trip_count() == 0 {
            return Err(Error::file(
                &loaded.title,
                "no row has a trip id. Fill in that column, or remove it.",
            ));
        }
        Ok((loaded, data))
    }

    /// The fixes that preparing drops for `reason`.
    pub fn dropped(
        loaded: &Loaded,
        how: &Preparation,
        reason: &'static str,
        token: &CancelToken,
    ) -> Result<Staged<Dataset>> {
        trajectory::dropped((&loaded.tracks, &loaded.attributes), how, reason, token)
            .map(Staged::unique)
    }

    pub fn prepare(
        &self,
        loaded: &Staged<Loaded>,
        how: &Preparation,
        token: &CancelToken,
    ) -> Result<Staged<Dataset>> {
        let key = loaded.key("prepare").and_value(how);
        let bytes =
            |data: &Dataset| Dataset::BYTES_PER_FIX * data.len() + size_of_val(&data.legs[..]);
        self.fix_cache.get(key, bytes, token, || {
            token.timed("prepare", || {
                trajectory::prepare(
                    (&loaded.tracks, &loaded.attributes),
                    &loaded.report,
                    how,
                    token,
                )
            })
        })
    }
}
