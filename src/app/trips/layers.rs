//! The map of the trips: their lines in the chosen colours, and what was dropped.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::map::{MapCanvas, RasterLayer};
use crate::app::theme::tokens;
use crate::core::basemap::Tone;
use crate::core::geo::Aspect;
use crate::core::scene::trips::{Colouring, in_grey};
use crate::core::scene::{ColumnColours, Layer, ProjectedData, palette};
use crate::core::{Lane, Query, Staged};

#[derive(Default)]
pub(super) struct Layers {
    trips: RasterLayer<(Colouring, Option<Staged<ColumnColours>>, bool, Tone)>,
    colours: Query<(Staged<ProjectedData>, String, Tone), Staged<ColumnColours>>,
    finding: Query<(&'static str, Aspect), Option<Staged<ProjectedData>>>,
    dropped: RasterLayer<Tone>,
}

impl Layers {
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
            let request = (projected.clone(), column, tone);
            let answer = self.colours.ask(
                (cx.worker, Lane::Drawing),
                request,
                |(projected, column, tone), _, _| {
                    ColumnColours::new(projected, column, *tone).map(Staged::unique)
                },
            );
            answer.fresh().cloned()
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
        let (job, request) =
            (cx.job(Lane::Foreground("Finding what was dropped")), (reason, cx.projected.aspect));
        let found = self.finding.analyse(job, request, |analysis, &(reason, aspect), _| {
            let data = Some(analysis.dropped(reason)?).filter(|data| !data.is_empty());
            data.map(|data| {
                ProjectedData::in_aspect(data, aspect, analysis.token()).map(Staged::unique)
            })
            .transpose()
        });
        let found = found.fresh();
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
        canvas.failure(ui, self.finding.failure());
    }
}
