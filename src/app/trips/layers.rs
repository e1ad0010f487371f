//! The map of the trips: their lines in the chosen colours, and what was dropped.

use egui::Ui;

use crate::app::map::{Bulk, Sheet};
use crate::app::session::Desk;
use crate::app::theme::tokens;
use crate::basemap::Tone;
use crate::engine::{Engine, Staged};
use crate::geo::Aspect;
use crate::scene::trips::{Colouring, in_grey};
use crate::scene::{Atlas, ColumnColours, Layer, palette};
use crate::trajectory::Preparation;
use crate::worker::{Lane, Mailbox, Worker};

pub(super) struct Layers {
    trips: Bulk<(Colouring, Option<Staged<ColumnColours>>, bool, Tone)>,
    colours: Mailbox<(Staged<Atlas>, String, Tone), Staged<ColumnColours>>,
    finding: Mailbox<(Preparation, &'static str, Aspect), Option<Staged<Atlas>>>,
    dropped: Bulk<Tone>,
}

impl Layers {
    pub fn new(worker: &Worker) -> Self {
        Self {
            trips: Bulk::new(worker),
            colours: Mailbox::new(worker, "Colouring", Lane::Drawing),
            finding: Mailbox::new(worker, "Finding what was dropped", Lane::Analysis),
            dropped: Bulk::new(worker),
        }
    }

    /// Returns the fix under the pointer.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        sheet: &Sheet,
        desk: &Desk,
        reason: Option<&'static str>,
    ) -> Option<usize> {
        let (atlas, tone) = (desk.atlas, tokens(ui).tone);
        let colours = desk.view.colour_column.clone().and_then(|column| {
            self.colours.want((atlas.clone(), column, tone), |(atlas, column, tone), _| {
                ColumnColours::new(atlas, column, *tone).map(Staged::unique)
            });
            self.colours.value().filter(|_| !self.colours.is_stale()).cloned()
        });
        self.trips.show(
            sheet,
            atlas,
            (desk.view.colouring, colours.clone(), reason.is_some(), tone),
            |atlas, (plain, by_column, is_context, tone)| match by_column {
                _ if *is_context => in_grey(atlas, *tone),
                Some(colours) => colours.layer.clone(),
                None => plain.layer(atlas, *tone),
            },
        );
        match (reason, &colours) {
            (Some(reason), _) => self.show_dropped(ui, sheet, desk, reason),
            (None, Some(colours)) if colours.ramp.is_none() => sheet.keys(ui, &colours.keys),
            (None, Some(colours)) => {
                colours.ramp.iter().for_each(|legend| sheet.legend(ui, legend))
            }
            (None, None) => desk
                .view
                .colouring
                .legend(atlas, tone)
                .iter()
                .for_each(|legend| sheet.legend(ui, legend)),
        }
        self.trips.hovered(sheet, atlas).first().copied()
    }

    fn show_dropped(&mut self, ui: &mut Ui, sheet: &Sheet, desk: &Desk, reason: &'static str) {
        let loaded = desk.loaded.clone();
        self.finding.want(
            (desk.settings.preparation.clone(), reason, desk.atlas.aspect),
            move |(how, reason, aspect), watch| {
                let data = Engine::dropped(&loaded, how, reason, watch)?;
                (!data.is_empty())
                    .then(|| Atlas::in_aspect(data, *aspect, watch).map(Staged::unique))
                    .transpose()
            },
        );
        let found = self.finding.value().filter(|_| !self.finding.is_stale());
        if let Some(Some(atlas)) = found {
            self.dropped.show(sheet, atlas, tokens(ui).tone, |atlas, &tone| Layer::Dots {
                shades: vec![1; atlas.points.len()],
                palette: vec![palette::hue(4, tone); 2],
            });
        }
        let detail = if matches!(found, Some(None)) {
            "These rows could not be read, so they are nowhere on the map."
        } else {
            reason
        };
        sheet.title(ui, "Dropped fixes", detail, self.finding.is_stale());
        if sheet.failure(ui, self.finding.failure()) {
            self.finding.retry();
        }
    }
}
