//! The panels that are maps.

use super::places::{self, PlacePanels};
use super::{
    Content, Counted, Key, MapContent, MapSubject, Mark, Panel, PanelLegend, PanelLook, ReplayFilm,
    Sources, Swatch, TONE, timed,
};
use crate::analysis::predict::Predictor;
use crate::engine::Staged;
use crate::error::{Error, Result};
use crate::geo::WorldPoint;
use crate::numbers::{count, counted};
use crate::scene::evaluation::ErrorMap;

use crate::scene::routes::{RouteMap, RouteOverview};
use crate::scene::trips::Colouring;
use crate::scene::{ColumnColours, Extent, Landmarks, ProjectedData};
use crate::trajectory::Dataset;

/// The maps of one page, which take their colours from those before them.
pub(super) struct MapPanels<'a> {
    landmarks: &'a Landmarks,
    places: PlacePanels<'a>,
    last_routes: Option<(RouteMap, Staged<Dataset>)>,
    /// The first map of speeds in the page's legend, whose scale the others take.
    first_speeds: Option<Staged<ProjectedData>>,
}

impl<'a> MapPanels<'a> {
    pub fn new(landmarks: &'a Landmarks) -> Self {
        Self {
            landmarks,
            places: PlacePanels::new(&landmarks.names),
            last_routes: None,
            first_speeds: None,
        }
    }

    pub fn panel(
        &mut self,
        sources: &Sources,
        subject: &MapSubject,
        look: &PanelLook,
    ) -> Result<Panel> {
        let mut panel = match &look.part {
            Some(part) => timed::part(sources, self.landmarks, subject, (part, look))?,
            None => self.whole(sources, subject, look)?,
        };
        let (Content::Map(content), false) = (&mut panel.content, look.time.is_off()) else {
            return Ok(panel);
        };
        sources.analysis.need_times("Maps of chosen times")?;
        let times = look.time.words(&sources.projected.summary.zone());
        let is_counted_in_time = look.part.is_some()
            || matches!(subject, MapSubject::Flows(_) | MapSubject::Playback(_));
        content.fixes = content.fixes.take().or(look.time.fixes(&sources.projected.data));
        if is_counted_in_time {
            panel.note += &format!(" Only {times}.");
        } else {
            panel.counts = format!("All data: {}\nDrawn: only {times}", panel.counts);
        }
        Ok(panel)
    }

    fn whole(
        &mut self,
        sources: &Sources,
        subject: &MapSubject,
        look: &PanelLook,
    ) -> Result<Panel> {
        match subject {
            MapSubject::Flows(view) => timed::flows(sources, self.landmarks, view, look),
            MapSubject::Playback(moment) => timed::moment(sources, self.landmarks, *moment, look),
            MapSubject::Trips { colouring, column } => {
                let is_joined =
                    *colouring == Colouring::Speed && column.is_none() && !look.has_own_legend;
                let scale = match is_joined {
                    true => self.first_speeds.get_or_insert_with(|| sources.projected.clone()),
                    false => &sources.projected,
                };
                trips(sources, (*colouring, scale), column.as_deref())
            }
            MapSubject::Places(side) => self.places.panel(sources, *side, look.link.is_some()),
            MapSubject::Difference(sides) => places::difference(sources, **sides),
            MapSubject::Routes => self.routes(sources, look),
            MapSubject::Errors(predictor) => errors(sources, *predictor),
            MapSubject::Replay { replayed, completion } => {
                let film = ReplayFilm::of(sources, replayed)?;
                Ok(film.panel(*completion, Some(film.ground())))
            }
        }
    }

    fn routes(&mut self, sources: &Sources, look: &PanelLook) -> Result<Panel> {
        let Sources { analysis, projected } = sources;
        let last = self.last_routes.as_ref().filter(|(_, data)| *data == projected.data);
        let map = RouteMap::new(analysis, last.map(|(map, _)| map))?;
        let (RouteOverview { layer, arrows }, note) = match look.time.is_off() {
            true => (RouteOverview::new(&map, projected, None, TONE), RouteOverview::NOTE),
            false => {
                let trips = RouteOverview {
                    layer: map.trips_layer(projected, None, TONE),
                    arrows: Vec::new(),
                };
                (trips, "Each trip has the colour of its cluster.")
            }
        };
        // The keys of all cells would be longer than their grid.
        let keyed = arrows.iter().filter(|_| look.cell.is_none() || look.has_own_legend);
        let keys =
            keyed.map(|(number, arrow)| Key::new(&map.key(*number), Swatch::Bar, arrow.colour));
        let legend = PanelLegend::of_keys(keys);
        let content = MapContent {
            marks: arrows.into_iter().map(|(_, arrow)| Mark::Arrow(arrow)).collect(),
            ..MapContent::new(sources, extent_of_trips(projected), layer, Counted::Trips)
        };
        let clusters = counted(map.routes.clusters().len(), "cluster");
        self.last_routes = Some((map, projected.data.clone()));
        Ok(Panel {
            values: format!("by {}", analysis.steps()).replace(',', ", by "),
            counts: format!("{clusters} of {}", counted(projected.data.trip_count(), "trip")),
            legend,
            note: note.into(),
            ..Panel::new("Routes".into(), Content::Map(content))
        })
    }
}

/// The colours have the range that they have for the data `scale`.
fn trips(
    sources: &Sources,
    (colouring, scale): (Colouring, &ProjectedData),
    column: Option<&str>,
) -> Result<Panel> {
    let (projected, data) = (&sources.projected, &sources.projected.data);
    let trips = counted(data.trip_count(), "trip");
    let objects = counted(projected.summary.objects, "object");
    let counts = format!("{trips} of {objects}, {} fixes", count(data.len()));
    let (by, layer, legend) = match column {
        Some(column) => {
            let ColumnColours { layer, ramp, keys } = ColumnColours::new(projected, column, TONE)?;
            let keys = keys.iter().map(|(text, colour)| Key::dot(text, *colour)).collect();
            (column.into(), layer, PanelLegend { ramp, keys })
        }
        None => {
            let legend = PanelLegend { ramp: colouring.legend(scale, TONE), keys: Vec::new() };
            (
                format!("{colouring:?}").to_lowercase(),
                colouring.layer_up_to(projected, scale.top_speed_mps, TONE),
                legend,
            )
        }
    };
    let content = MapContent::new(sources, extent_of_trips(projected), layer, Counted::Trips);
    Ok(Panel { counts, legend, ..Panel::new(format!("Trips by {by}"), Content::Map(content)) })
}

fn errors(sources: &Sources, predictor: Predictor) -> Result<Panel> {
    let Sources { analysis, projected } = sources;
    let evaluation = analysis.evaluate(&[predictor], None)?;
    let map = ErrorMap::new(&evaluation, predictor)
        .ok_or(Error::Bug("a predictor was not scored".into()))?;
    let (extent, layer) = (extent_of_trips(projected), map.layer(projected, TONE));
    let content = Content::Map(MapContent::new(sources, extent, layer, Counted::Trips));
    let trips = counted(evaluation.trips.len(), "unseen trip");
    Ok(Panel {
        counts: format!("the ends of {trips}; {}", evaluation.split),
        legend: PanelLegend { ramp: Some(map.legend(TONE)), keys: Vec::new() },
        ..Panel::new(format!("Mean error of {}", predictor.name()), content)
    })
}

/// A reader cannot pan to a trip that was left out. So strays are left out only where they would
/// cost a region its detail, and never from trips that reach round half the world.
pub(super) fn extent_of_trips(projected: &ProjectedData) -> Extent {
    const REGION_SHARE: f64 = 1.0 / 16.0;
    let is_wide = projected.extent.longer_side() > REGION_SHARE * WorldPoint::SIDE
        || projected.whole.size[0] > WorldPoint::SIDE / 2.0;
    if is_wide { projected.whole } else { projected.extent }
}
