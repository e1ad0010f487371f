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
    ground: RasterLayer<Tone>,
}

impl Layers {
    /// All trips in grey, under the playback.
    pub fn show_ground(&mut self, canvas: &MapCanvas, projected: &Staged<ProjectedData>) {
        self.ground.show(canvas, projected, canvas.tokens.tone, |projected, &tone| {
            in_grey(projected, tone)
        });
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
            let (job, request) = ((cx.worker, Lane::Drawing), (projected.clone(), column, tone));
            let answer = self.colours.ask(job, request, |(projected, column, tone), _, _| {
                ColumnColours::new(projected, column, *tone).map(Staged::unique)
            });
            answer.fresh().cloned()
        });
        let subject = (cx.view.colouring, colours.clone(), reason.is_some(), tone);
        self.trips.show(canvas, projected, subject, |projected, subject| match *subject {
            (.., true, tone) => in_grey(projected, tone),
            (_, Some(ref by_column), ..) => by_column.layer.clone(),
            (plain, None, _, tone) => plain.layer(projected, tone),
        });
        match (reason, colours.as_deref()) {
            (Some(reason), _) => self.show_dropped(ui, canvas, cx, reason),
            (None, Some(ColumnColours { ramp: Some(legend), .. })) => canvas.legend(ui, legend),
            (None, Some(colours)) => canvas.keys(ui, &colours.keys),
            (None, None) => {
                let legend = cx.view.colouring.legend(projected, tone);
                legend.iter().for_each(|legend| canvas.legend(ui, legend));
            }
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
            let project = |data| ProjectedData::in_aspect(data, aspect, analysis.token());
            Ok(data.map(project).transpose()?.map(Staged::unique))
        });
        let found = found.fresh();
        if let Some(Some(projected)) = found {
            self.dropped.show(canvas, projected, tokens(ui).tone, |projected, &tone| Layer::Dots {
                shades: vec![1; projected.points.len()],
                palette: vec![palette::hue(4, tone); 2],
            });
        }
        let detail = match found {
            Some(None) => "These rows could not be read, so they are nowhere on the map.",
            _ => reason,
        };
        canvas.title(ui, "Dropped fixes", detail, self.finding.is_stale());
        canvas.failure(ui, self.finding.failure());
    }
}
