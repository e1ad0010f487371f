//! The slow stages under the sliders of Routes and Predict.
//!
//! A slider's job is cancelled when the slider moves on. These stages do not depend on that slider,
//! so they have mailboxes of their own, and are not cancelled with it.

use crate::analysis::evaluate::Split;
use crate::analysis::routes::{Criterion, Steps, TripDistances};
use crate::app::session::ViewContext;
use crate::app::theme::GAP_S;
use crate::app::widgets::warning;
use crate::engine::Staged;
use crate::error::Error;
use crate::worker::{Lane, Mailbox, Worker};

/// A split, and the number of the fold that is left out.
type HeldOut = (Split, usize);

pub struct RoutePrefetch {
    /// Holding the matrices also keeps them in the engine's cache.
    distances: Mailbox<(Vec<&'static Criterion>, u64), Vec<Staged<TripDistances>>>,
    /// Its value says how they are not exact.
    trees: Mailbox<(Option<HeldOut>, Vec<Steps>), Vec<String>>,
    needs_distances: bool,
}

impl RoutePrefetch {
    pub fn new(worker: &Worker) -> Self {
        Self {
            distances: Mailbox::new(worker, "Comparing trips", Lane::Analysis),
            trees: Mailbox::new(worker, "Clustering trips", Lane::Background),
            needs_distances: false,
        }
    }

    /// Works towards each of `lists` on the trips outside `fold`. Returns whether the distances are in.
    pub fn prepare(&mut self, cx: &ViewContext, fold: Option<HeldOut>, lists: &[Steps]) -> bool {
        let seed = cx.settings.seed;
        let is_used = |by: &&Criterion| by.compares_paths() && lists.iter().any(|all| all.uses(by));
        let used: Vec<_> = Criterion::all().filter(is_used).collect();
        self.needs_distances = !used.is_empty();
        if self.needs_distances {
            let (engine, projected) = (cx.engine.clone(), cx.projected.clone());
            self.distances.want((used, seed), move |(used, seed), token| {
                used.iter()
                    .map(|by| engine.distances(&projected.data, (by, *seed), token))
                    .collect()
            });
            if self.distances.is_stale() {
                return false;
            }
        } else {
            self.distances.rest();
        }

        // The last step's value only cuts the trees that this builds.
        let mut lists = lists.to_vec();
        lists.iter_mut().filter_map(|steps| steps.0.last_mut()).for_each(|last| last.value = None);
        let (engine, projected) = (cx.engine.clone(), cx.projected.clone());
        self.trees.want((fold, lists), move |(fold, lists), token| {
            let trips = match *fold {
                Some((split, number)) => split.fold(&projected.data, seed, number)?.training,
                None => projected.data.all_trips(),
            };
            lists.iter().try_for_each(|steps| {
                engine.routes(&projected.data, &trips, (steps, seed), token).map(drop)
            })?;
            Ok(token.approximations())
        });
        true
    }

    pub fn show_approximations(&self, ui: &mut egui::Ui) {
        for sentence in self.trees.value().into_iter().flatten() {
            ui.add_space(GAP_S);
            warning(ui, sentence);
        }
    }

    pub fn failure(&self) -> Option<&Error> {
        self.distances.failure().filter(|_| self.needs_distances)
    }

    pub fn retry(&mut self) {
        self.distances.retry();
        self.trees.retry();
    }
}
