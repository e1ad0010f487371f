//! The map that the replay and Ask share: past trips, one predictor's reasons, and the markers.

use egui::Ui;

use super::stage::Stage;
use crate::analysis::predict::Predictor;
use crate::app::map::{Bulk, Sheet};
use crate::app::session::Desk;
use crate::app::theme::tokens;
use crate::basemap::Tone;
use crate::engine::Staged;
use crate::scene::replay::Replay;
use crate::scene::trips::in_grey;
use crate::scene::{Layer, Outlook, Playhead};
use crate::worker::{Lane, Mailbox, Worker};

/// One instant of a replay.
pub(super) type Moment<'a> = (&'a Staged<Replay>, Playhead);

pub(super) struct Scenery {
    context: Bulk<Tone>,
    reasons: Bulk<(Option<Staged<Outlook>>, Tone)>,
    outlook: Mailbox<(Staged<Replay>, usize, Predictor), Option<Staged<Outlook>>>,
    stage: Stage,
}

impl Scenery {
    pub fn new(worker: &Worker) -> Self {
        let outlook = Mailbox::new(worker, "Outlook", Lane::Drawing);
        Self {
            context: Bulk::new(worker),
            reasons: Bulk::new(worker),
            outlook,
            stage: Stage::default(),
        }
    }

    /// The explained predictor's reasons at this moment, or at the one just before.
    pub fn outlook(&mut self, desk: &Desk, moment: Option<Moment>) -> Option<Staged<Outlook>> {
        let (replay, playhead) = moment?;
        self.outlook.want(
            (replay.clone(), playhead.fix(), desk.view.explained),
            |(replay, fix, predictor), _| {
                Ok(Outlook::new(replay, *fix, *predictor).map(Staged::unique))
            },
        );
        self.outlook.value().cloned().flatten()
    }

    pub fn draw(&mut self, ui: &Ui, sheet: &Sheet, desk: &Desk, moment: Option<Moment>) {
        let tone = tokens(ui).tone;
        self.context.show(sheet, desk.atlas, tone, |atlas, &tone| in_grey(atlas, tone));
        let outlook = self.outlook(desk, moment);
        self.reasons.show(sheet, desk.atlas, (outlook.clone(), tone), |atlas, (outlook, tone)| {
            outlook.as_ref().map_or(Layer::Stack(Vec::new()), |outlook| outlook.layer(atlas, *tone))
        });
        if let Some(moment) = moment {
            self.stage.draw(ui, sheet, moment, &desk.view.shown_predictors(), outlook.as_deref());
        }
    }
}
