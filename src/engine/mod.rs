//! Settings in, results out: a graph of pure stages, each cached under what it reads.
//!
//! ```text
//! load → prepare → regions → places → measures
//!                → distances → linkage → cut → mixtures → evidence → scores
//!                → neighbours ───────────────────────────┘
//!                → trip ends
//!                → training part → places → histories → forecasts → scores
//! ```

mod cache;
mod evaluate;
mod flows;
mod next_place;
mod places;
mod predict;
mod routes;
mod search;
mod settings;
mod source;

use std::sync::Arc;

pub use cache::Staged;
pub use evaluate::{FoldModels, FoldResult};
pub use next_place::Experiment;
pub use places::{FoundPlaces, KDistancePlot};
pub use predict::Models;
pub use settings::{FlowSettings, NextPlaceSettings, PredictSettings, Settings};
pub use source::{Input, SourceData};

use crate::analysis::places::PlaceSettings;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::trajectory::Dataset;
use cache::Key;

/// Prepared data with the settings of its analysis. Its methods are the stages.
///
/// The data is always the one that the settings give. Clones are cheap and share one cache.
#[derive(Clone)]
pub struct Analysis {
    source: SourceData,
    data: Staged<Dataset>,
    /// Held, so that the next choice of trips can be made from it too.
    _with_all_trips: Option<Staged<Dataset>>,
    settings: Arc<Settings>,
    token: CancelToken,
}

impl PartialEq for Analysis {
    fn eq(&self, other: &Self) -> bool {
        self.data == other.data && self.settings == other.settings
    }
}

impl Analysis {
    pub fn source(&self) -> &SourceData {
        &self.source
    }

    pub fn data(&self) -> &Staged<Dataset> {
        &self.data
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn token(&self) -> &CancelToken {
        &self.token
    }

    pub fn with_token(&self, token: &CancelToken) -> Self {
        Self { token: token.clone(), ..self.clone() }
    }

    pub fn with_places(&self, places: PlaceSettings) -> Self {
        self.changed(|settings| settings.places = places)
    }

    pub fn with_predict(&self, predict: &PredictSettings) -> Self {
        self.changed(|settings| settings.predict = predict.clone())
    }

    pub fn with_next_place(&self, next_place: NextPlaceSettings) -> Self {
        self.changed(|settings| settings.next_place = next_place)
    }

    /// With the values of all methods that `settings` have, and its own data.
    pub fn with_methods(&self, settings: &Settings) -> Self {
        self.with_places(settings.places).with_flows(settings.flows).with_predict(&settings.predict)
    }

    /// Refuses data without times. `what` is the start of a sentence, in the plural.
    pub fn need_times(&self, what: &str) -> Result<()> {
        let cause = || Error::unsuitable(format!("{what} need times, and this data has none."));
        self.data.hour_runs().first().map(drop).ok_or_else(cause)
    }

    fn changed(&self, change: impl FnOnce(&mut Settings)) -> Self {
        let mut changed = self.clone();
        change(Arc::make_mut(&mut changed.settings));
        changed
    }

    /// The result under `key`, which `compute` gives if it is not known.
    fn stage<T: Send + Sync + 'static>(
        &self,
        key: Key,
        bytes: impl FnOnce(&T) -> usize,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<Staged<T>> {
        self.source.caches.general.get(key, bytes, &self.token, compute)
    }

    /// A stage that reads the data alone, and has a value of `bytes` for each fix.
    pub(crate) fn stage_of_fixes<T: Send + Sync + 'static>(
        &self,
        (name, values): (&str, impl std::fmt::Debug),
        bytes: usize,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<Staged<T>> {
        let key = self.data.key(name).and_value(values);
        self.source.caches.of_fixes.get(key, |_| bytes * self.data.len(), &self.token, compute)
    }
}
