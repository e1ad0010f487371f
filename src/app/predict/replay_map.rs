//! The map that the replay and Ask share: past trips, one predictor's reasons, and the markers.

use egui::Ui;

use super::replay_markers::ReplayMarkers;
use super::{forecast, reasons};
use crate::app::context::ViewContext;
use crate::app::map::{MapCanvas, RasterLayer};
use crate::app::theme::tokens;
use crate::core::basemap::Tone;
use crate::core::scene::replay::Replay;
use crate::core::scene::trips::in_grey;
use crate::core::scene::{Behind, Explanation, Layer, Playhead};
use crate::core::{Lane, Predictor, Query, Staged};

/// One instant of a replay.
pub(super) type Moment<'a> = (&'a Staged<Replay>, Playhead);

#[derive(Default)]
pub(super) struct ReplayMap {
    context: RasterLayer<Tone>,
    reasons: RasterLayer<(Option<Staged<Explanation>>, Option<Behind>, Tone)>,
    behind: Option<Behind>,
    explanation: Query<(Staged<Replay>, usize, Predictor), Option<Staged<Explanation>>>,
    markers: ReplayMarkers,
}

impl ReplayMap {
    /// The explained predictor's reasons at this moment, or at the one just before.
    fn explanation(
        &mut self,
        cx: &ViewContext,
        moment: Option<Moment>,
    ) -> Option<Staged<Explanation>> {
        let (replay, playhead) = moment?;
        let (request, projected) =
            ((replay.clone(), playhead.fix(), cx.view.explained), cx.projected.clone());
        self.explanation.analyse(cx.job(Lane::Drawing), request, move |_, (replay, fix, of), _| {
            // A predictor that is still training leaves the map to `neighbours`.
            let explain = |of| Explanation::new(replay, *fix, of, &projected);
            Ok(explain(*of).or_else(|| explain(Predictor::Neighbours)).map(Staged::unique))
        });
        self.explanation.value().cloned().flatten()
    }

    /// Where and when the trip will end.
    pub fn show_forecast(&mut self, ui: &mut Ui, cx: &mut ViewContext, moment: Moment) {
        let Some(explanation) = self.explanation(cx, Some(moment)) else { return };
        // A destination stays chosen only while its bar is there to let it go.
        let is_listed =
            |own| explanation.destinations.iter().any(|one| Behind::Destination(one.place) == own);
        self.behind = self.behind.filter(|&own| own == Behind::Guess || is_listed(own));
        if let Some(clicked) = forecast::destinations(ui, cx, (moment, &explanation), self.behind) {
            self.behind = Some(clicked).filter(|_| self.behind != Some(clicked));
            cx.view.explained = Predictor::Neighbours;
        }
        // The times count from the fix that was explained, which may lag behind.
        let fix = self
            .explanation
            .last()
            .filter(|((own, ..), _)| own == moment.0)
            .map(|((_, fix, _), _)| *fix);
        forecast::arrival(ui, (moment.0, fix.map_or(moment.1, Playhead::at_fix)), &explanation);
    }

    pub fn show_reasons(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        moment: Moment,
        true_cluster: impl Fn(Predictor) -> Option<usize>,
    ) {
        let explanation = self.explanation(cx, Some(moment));
        reasons::show(ui, cx, (moment, explanation.as_deref()), &mut self.behind, true_cluster);
    }

    /// Shows the past trips behind a guess, or hides them again.
    pub fn ask_why(&mut self, cx: &mut ViewContext, predictor: Predictor) {
        let is_shown = cx.view.explained == predictor && self.behind == Some(Behind::Guess);
        (cx.view.explained, self.behind) = (predictor, (!is_shown).then_some(Behind::Guess));
    }

    /// Returns the predictor whose guess was clicked.
    pub fn draw(
        &mut self,
        ui: &Ui,
        canvas: &MapCanvas,
        cx: &ViewContext,
        moment: Option<Moment>,
    ) -> Option<Predictor> {
        let tone = tokens(ui).tone;
        self.context.show(canvas, cx.projected, tone, |projected, &tone| in_grey(projected, tone));
        let explanation = self.explanation(cx, moment);
        let subject = (explanation.clone(), self.behind, tone);
        self.reasons.show(canvas, cx.projected, subject, |projected, (own, behind, tone)| {
            own.as_ref()
                .map_or(Layer::Stack(Vec::new()), |own| own.layer(projected, *behind, *tone))
        });
        self.markers.draw(ui, canvas, cx, moment?, explanation.as_deref())
    }
}
