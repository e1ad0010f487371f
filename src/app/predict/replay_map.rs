//! The map that the replay and Ask share: past trips, one predictor's reasons, and the markers.

use egui::Ui;

use super::replay_markers::ReplayMarkers;
use crate::app::context::ViewContext;
use crate::app::map::{MapCanvas, RasterLayer};
use crate::app::theme::tokens;
use crate::core::basemap::Tone;
use crate::core::scene::replay::Replay;
use crate::core::scene::trips::in_grey;
use crate::core::scene::{Explanation, Layer, Playhead};
use crate::core::{Lane, Predictor, Query, Staged};

/// One instant of a replay.
pub(super) type Moment<'a> = (&'a Staged<Replay>, Playhead);

#[derive(Default)]
pub(super) struct ReplayMap {
    context: RasterLayer<Tone>,
    reasons: RasterLayer<(Option<Staged<Explanation>>, Tone)>,
    explanation: Query<(Staged<Replay>, usize, Predictor), Option<Staged<Explanation>>>,
    markers: ReplayMarkers,
}

impl ReplayMap {
    /// The explained predictor's reasons at this moment, or at the one just before.
    pub fn explanation(
        &mut self,
        cx: &ViewContext,
        moment: Option<Moment>,
    ) -> Option<Staged<Explanation>> {
        let (replay, playhead) = moment?;
        let request = (replay.clone(), playhead.fix(), cx.view.explained);
        self.explanation.ask((cx.worker, Lane::Drawing), request, |(replay, fix, of), _, _| {
            Ok(Explanation::new(replay, *fix, *of).map(Staged::unique))
        });
        self.explanation.value().cloned().flatten()
    }

    pub fn draw(&mut self, ui: &Ui, canvas: &MapCanvas, cx: &ViewContext, moment: Option<Moment>) {
        let tone = tokens(ui).tone;
        self.context.show(canvas, cx.projected, tone, |projected, &tone| in_grey(projected, tone));
        let explanation = self.explanation(cx, moment);
        let subject = (explanation.clone(), tone);
        self.reasons.show(canvas, cx.projected, subject, |projected, (reasons, tone)| {
            reasons.as_ref().map_or(Layer::Stack(Vec::new()), |one| one.layer(projected, *tone))
        });
        if let Some(moment) = moment {
            let shown = cx.view.shown_predictors();
            self.markers.draw(ui, canvas, moment, &shown, explanation.as_deref());
        }
    }
}
