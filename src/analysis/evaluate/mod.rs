//! Scoring predictors on trips that they were not trained on.

mod completion;
mod curves;
mod scores;
mod search;
mod split;
mod uncertainty;

pub use completion::{COMPLETIONS, Moments, SCORED, completions, fix_at, percent_of};
pub use curves::{Curves, Estimate, Evaluation};
pub use scores::{Score, TripScore};
pub use search::{Search, SearchKind, SearchRun, Variant, Winner};
pub use split::{Fold, Split, SplitBy};
pub use uncertainty::{JudgedMoment, UncertaintyScores};
