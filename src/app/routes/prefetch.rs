//! The slow stages under the sliders of Routes and Predict.
//!
//! A slider's job is cancelled when the slider moves on. These stages do not depend on that slider,
//! so they have queries of their own, and are not cancelled with it.

use crate::app::context::ViewContext;
use crate::app::theme::GAP_S;
use crate::app::widgets::{NumberSlider, SliderCurves, warning};
use crate::core::scene::range_curve::CurveRequest;
use crate::core::{Criterion, Error, Lane, Query, Split, Staged, Step, Steps, TripDistances};

/// A split, and the number of the fold that is left out.
type HeldOut = (Split, usize);

#[derive(Default)]
pub struct RoutePrefetch {
    /// Holding the matrices also keeps them in the engine's cache.
    distances: Query<Steps, Vec<Staged<TripDistances>>>,
    /// Its value says how they are not exact.
    trees: Query<(Option<HeldOut>, Vec<Steps>), Vec<String>>,
    /// They are read from those trees.
    curves: SliderCurves,
}

impl RoutePrefetch {
    /// Works towards each of `lists` on the trips outside `fold`. Returns whether the distances are in.
    pub fn prepare(
        &mut self,
        cx: &ViewContext,
        fold: Option<HeldOut>,
        mut lists: Vec<Steps>,
    ) -> bool {
        let is_used = |by: &&Criterion| by.compares_paths() && lists.iter().any(|all| all.uses(by));
        let used = Steps(Criterion::all().filter(is_used).map(|by| Step::new(by, None)).collect());
        let job = cx.job(Lane::Foreground("Comparing trips"));
        let distances =
            self.distances.analyse(job, used, |analysis, used, _| analysis.distances(used));
        if distances.fresh().is_none() {
            return false;
        }
        // The last step's value only cuts the trees that this builds.
        lists.iter_mut().filter_map(|steps| steps.0.last_mut()).for_each(|last| last.value = None);
        let job = cx.job(Lane::Background("Clustering trips"));
        self.trees.analyse(job, (fold, lists), |analysis, (fold, lists), _| {
            let trips = analysis.trips_outside(*fold)?;
            lists.iter().try_for_each(|steps| analysis.routes_of(&trips, steps).map(drop))?;
            Ok(analysis.token().approximations())
        });
        true
    }

    /// Gives the slider of a step its curve, on the trips that were last prepared.
    pub fn with_curve<'a>(
        &'a mut self,
        slider: NumberSlider<'a>,
        name: &str,
        step: (&Steps, usize),
    ) -> NumberSlider<'a> {
        let fold = self.trees.last().and_then(|((fold, _), _)| *fold);
        let is_ready = self.distances.fresh().is_some() && self.trees.fresh().is_some();
        let request = CurveRequest::step(name, slider.scale.clone(), step, fold);
        slider.with_curve(self.curves.curve(request, is_ready))
    }

    /// Call it after the sliders.
    pub fn trace_curves(&mut self, ui: &egui::Ui, cx: &ViewContext) {
        self.curves.update(ui, cx.worker, cx.analysis);
    }

    pub fn show_approximations(&self, ui: &mut egui::Ui) {
        for sentence in self.trees.value().into_iter().flatten() {
            ui.add_space(GAP_S);
            warning(ui, sentence);
        }
    }

    /// Whether the distances are under way, so that nothing after them has been asked yet.
    pub fn is_stale(&self) -> bool {
        self.distances.is_stale()
    }

    pub fn failure(&self) -> Option<&Error> {
        self.distances.failure()
    }
}
