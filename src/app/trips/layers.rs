//! The map of the trips: their lines in the chosen colours, and what was dropped.

use egui::Ui;

use crate::app::map::{MapCanvas, RasterLayer};
use crate::app::session::ViewContext;
use crate::app::theme::tokens;
use crate::basemap::Tone;
use crate::engine::{Engine, Staged};
use crate::geo::Aspect;
use crate::scene::trips::{Colouring, in_grey};
use crate::scene::{ColumnColours, Layer, ProjectedData, palette};
use crate::trajectory::Preparation;
use crate::worker::{Lane, Mailbox, Worker};

pub(super) struct Layers {
    trips: RasterLayer<(Colouring, Option<Staged<ColumnColours>>, bool, Tone)>,
    colours: Mailbox<(Staged<ProjectedData>, String, Tone), Staged<ColumnColours>>,
    finding: Mailbox<(Preparation, &'static str, Aspect), Option<Staged<ProjectedData>>>,
    dropped: RasterLayer<Tone>,
}

impl Layers {
    pub fn new(worker: &Worker) -> Self {
        Self {
            trips: RasterLayer::new(worker),
            colours: Mailbox::new(worker, "Colouring", Lane::Drawing),
            finding: Mailbox::new(worker, "Finding what was dropped", Lane::Analysis),
            dropped: RasterLayer::new(worker),
        }
    }

    /// Returns the fix under the pointer.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        canvas: &MapCanvas,
        cx: &ViewContext,
        reason: Option<&'static str>,
    ) -> Option<usize> {
        let (projected, tone) = (cx.projected, tokens(ui).tone);
        let colours = cx.view.colour_column.clone().and_then(|column| {
            self.colours.want((projected.clone(), column, tone), |(projected, column, tone), _| {
                ColumnColours::new(projected, column, *tone).map(Staged::unique)
            });
            self.colours.value().filter(|_| !self.colours.is_stale()).cloned()
        });
        self.trips.show(
            canvas,
            projected,
            (cx.view.colouring, colours.clone(), reason.is_some(), tone),
            |projected, (plain, by_column, is_context, tone)| match by_column {
                _ if *is_context => in_grey(projected, *tone),
                Some(colours) => colours.layer.clone(),
                None => plain.layer(projected, *tone),
            },
        );
        match (reason, &colours) {
            (Some(reason), _) => self.show_dropped(ui, canvas, cx, reason),
            (None, Some(colours)) if colours.ramp.is_none() => canvas.keys(ui, &colours.keys),
            (None, Some(colours)) => {
                colours.ramp.iter().for_each(|legend| canvas.legend(ui, legend))
            }
            (None, None) => cx
                .view
                .colouring
                .legend(projected, tone)
                .iter()
                .for_each(|legend| canvas.legend(ui, legend)),
        }
        self.trips.hovered(canvas, projected).first().copied()
    }

    fn show_dropped(
        &mut self,
        ui: &mut Ui,
        canvas: &MapCanvas,
        cx: &ViewContext,
        reason: &'static str,
    ) {
        let loaded = cx.loaded.clone();
        self.finding.want(
            (cx.settings.preparation.clone(), reason, cx.projected.aspect),
            move |(how, reason, aspect), token| {
                let data = Engine::dropped(&loaded, how, reason, token)?;
                (!data.is_empty())
                    .then(|| ProjectedData::in_aspect(data, *aspect, token).map(Staged::unique))
                    .transpose()
            },
        );
        let found = self.finding.value().filter(|_| !self.finding.is_stale());
        if let Some(Some(projected)) = found {
            self.dropped.show(canvas, projected, tokens(ui).tone, |projected, &tone| Layer::Dots {
                shades: vec![1; projected.points.len()],
                palette: vec![palette::hue(4, tone); 2],
            });
        }
        let detail = if matches!(found, Some(None)) {
            "These rows could not be read, so they are nowhere on the map."
        } else {
            reason
        };
        canvas.title(ui, "Dropped fixes", detail, self.finding.is_stale());
        if canvas.failure(ui, self.finding.failure()) {
            self.finding.retry();
        }
    }
}
