//! Where one object goes next: the attention RNN of Pan, Li and Chong (2020,
//! doi:10.3390/ijgi9050302), its rivals, baselines, and our own model.

mod adam;
mod auto;
mod history;
mod markov;
mod model;
mod network;
mod precedents;
mod scores;
#[cfg(test)]
mod tests;
mod visits;

pub use history::{Group, Histories, History, LeftOut, Sequence, Visit, training_part};

pub use model::{Design, Epoch, Forecaster, Model, ModelInput, Ranking, Training, VisitForecast};

pub use scores::{ErrorSummary, Errors, Scores, SeedRange};
