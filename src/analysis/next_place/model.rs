//! The list of models, and what each of them takes and gives.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{History, Visit, auto, markov, precedents};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::LatLon;

/// A way of guessing where an object goes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum)]
pub enum Model {
    /// The current place
    Stay,
    /// Second-order transitions, backing off to first order
    Markov,
    /// An Elman network on positions
    Rnn,
    /// Embedded places and hours, with a softmax over places
    StfRnn,
    /// Matrices for the time gap and the distance
    StRnn,
    /// rnn with the semantic input: weekday or weekend
    RnnSi,
    /// rnn-si with turn coefficients
    AttentionRnn,
    /// The geometric median of what followed in like situations
    Precedents,
    /// The best of the others for each object, by its validation part
    Auto,
}

impl Model {
    pub const ALL: [Self; 9] = [
        Self::Stay,
        Self::Markov,
        Self::Rnn,
        Self::StfRnn,
        Self::StRnn,
        Self::RnnSi,
        Self::AttentionRnn,
        Self::Precedents,
        Self::Auto,
    ];
    /// Every table has these.
    pub const BASELINES: [Self; 2] = [Self::Stay, Self::Markov];
    /// The paper's Table 4.
    pub const RIVALS: [Self; 4] = [Self::Rnn, Self::StfRnn, Self::StRnn, Self::AttentionRnn];
    /// Its Table 5.
    pub const ABLATION: [Self; 3] = [Self::Rnn, Self::RnnSi, Self::AttentionRnn];

    pub(crate) fn forecaster(self) -> &'static dyn Forecaster {
        match self {
            Self::Stay => &markov::Stay,
            Self::Markov => &markov::Markov,
            Self::Rnn => &Design::Elman { semantic: false, attention: false },
            Self::StfRnn => &Design::Stf,
            Self::StRnn => &Design::St,
            Self::RnnSi => &Design::Elman { semantic: true, attention: false },
            Self::AttentionRnn => &Design::Elman { semantic: true, attention: true },
            Self::Precedents => &precedents::Precedents,
            Self::Auto => &auto::Auto,
        }
    }

    pub fn name(self) -> &'static str {
        self.forecaster().name()
    }
}

/// What a model does with one history.
pub trait Forecaster {
    fn name(&self) -> &'static str;
    /// Whether the settings of the training, and the seed, change its guesses.
    fn trains_networks(&self) -> bool {
        false
    }
    fn forecast(&self, input: &ModelInput) -> Result<VisitForecast>;
}

pub struct ModelInput<'a> {
    pub history: &'a History,
    /// Gives the visits that other objects would have paid to its places.
    pub others: &'a dyn Fn() -> Result<Vec<Vec<Visit>>>,
    pub training: Training,
    pub seed: u64,
    /// A network gives it the epochs after each.
    pub so_far: &'a dyn Fn(&[Epoch]),
    /// The forecast of another model for the same input.
    pub other: &'a dyn Fn(Model) -> Result<Arc<VisitForecast>>,
    pub token: &'a CancelToken,
}

/// What a network sees, and how it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Design {
    Elman {
        semantic: bool,
        attention: bool,
    },
    /// Al-Molegi, Jabreel and Ghaleb (2016).
    Stf,
    /// Liu, Wu, Wang and Tan (2016).
    St,
}

/// How networks are sized and trained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Training {
    /// The visits that a prediction sees.
    pub window: usize,
    pub hidden: usize,
    /// At most; training stops earlier once the validation part no longer gains.
    pub epochs: usize,
}

impl Training {
    /// Those of the paper's figure 5.
    pub const SWEPT_WINDOWS: [usize; 6] = [5, 10, 20, 30, 40, 50];
}

impl Default for Training {
    fn default() -> Self {
        Self { window: 10, hidden: 64, epochs: 100 }
    }
}

/// The mean errors of one pass over the training windows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Epoch {
    pub training_m: f64,
    pub validation_m: f64,
}

/// The likeliest next places, from the first, each with its probability.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking(pub Vec<(usize, f32)>);

impl Ranking {
    pub const PLACES: usize = 5;

    /// Of two that are as likely, the earlier of the `places` comes first.
    pub(super) fn of(places: impl IntoIterator<Item = (usize, f32)>) -> Self {
        let mut places = Vec::from_iter(places);
        places.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self(places[..places.len().min(Self::PLACES)].into())
    }

    /// From 0.
    pub fn rank(&self, place: usize) -> Option<usize> {
        self.0.iter().position(|&(own, _)| own == place)
    }
}

/// One model's guesses for one history.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VisitForecast {
    /// For each visit of the validation part, learned from the visits before that part.
    pub validation: Vec<LatLon>,
    /// For each scored visit.
    pub scored: Vec<LatLon>,
    /// For each scored visit, if the model ranks places.
    pub rankings: Vec<Ranking>,
    /// A network's training, and the epoch whose weights were kept.
    pub epochs: Vec<Epoch>,
    pub best_epoch: usize,
    /// The learned δ of the attention.
    pub delta: Option<f32>,
    /// What `auto` took.
    pub chosen: Option<&'static str>,
}

impl VisitForecast {
    /// `guess` gets the visits to predict, and may learn from those before them.
    pub(super) fn by(
        history: &History,
        guess: impl Fn(Range<usize>) -> Result<Vec<(LatLon, Option<Ranking>)>>,
    ) -> Result<Self> {
        let validation = guess(history.validation())?.into_iter().map(|(at, _)| at).collect();
        let (scored, rankings): (_, Vec<_>) = guess(history.scored())?.into_iter().unzip();
        let rankings = rankings.into_iter().flatten().collect();
        Ok(Self { validation, scored, rankings, ..Self::default() })
    }
}
