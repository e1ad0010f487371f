//! The map that the replay and Ask share: past trips, one predictor's reasons, and the markers.

use egui::Ui;

use super::stage::Stage;
use crate::analysis::predict::Predictor;
use crate::app::map::{MapCanvas, RasterLayer};
use crate::app::session::ViewContext;
use crate::app::theme::tokens;
use crate::basemap::Tone;
use crate::engine::Staged;
use crate::scene::replay::Replay;
use crate::scene::trips::in_grey;
use crate::scene::{Explanation, Layer, Playhead};
use crate::worker::{Lane, Mailbox, Worker};

/// One instant of a replay.
pub(super) type Moment<'a> = (&'a Staged<Replay>, Playhead);

pub(super) struct ReplayMap {
    context: RasterLayer<Tone>,
    reasons: RasterLayer<(Option<Staged<Explanation>>, Tone)>,
    explanation: Mailbox<(Staged<Replay>, usize, Predictor), Option<Staged<Explanation>>>,
    stage: Stage,
}

impl ReplayMap {
    pub fn new(worker: &Worker) -> Self {
        let explanation = Mailbox::new(worker, "Explanation", Lane::Drawing);
        Self {
            context: RasterLayer::new(worker),
            reasons: RasterLayer::new(worker),
            explanation,
            stage: Stage::default(),
        }
    }

    /// The explained predictor's reasons at this moment, or at the one just before.
    pub fn explanation(
        &mut self,
        cx: &ViewContext,
        moment: Option<Moment>,
    ) -> Option<Staged<Explanation>> {
        let (replay, playhead) = moment?;
        self.explanation.want(
            (replay.clone(), playhead.fix(), cx.view.explained),
            |(replay, fix, predictor), _| {
                Ok(Explanation::new(replay, *fix, *predictor).map(Staged::unique))
            },
        );
        self.explanation.value().cloned().flatten()
    }

    pub fn draw(&mut self, ui: &Ui, canvas: &MapCanvas, cx: &ViewContext, moment: Option<Moment>) {
        let tone = tokens(ui).tone;
        self.context.show(canvas, cx.projected, tone, |projected, &tone| in_grey(projected, tone));
        let explanation = self.explanation(cx, moment);
        self.reasons.show(
            canvas,
            cx.projected,
            (explanation.clone(), tone),
            |projected, (explanation, tone)| {
                explanation.as_ref().map_or(Layer::Stack(Vec::new()), |explanation| {
                    explanation.layer(projected, *tone)
                })
            },
        );
        if let Some(moment) = moment {
            self.stage.draw(
                ui,
                canvas,
                moment,
                &cx.view.shown_predictors(),
                explanation.as_deref(),
            );
        }
    }
}
