//! The panels of flows, of a moment of the playback, and of one part of a split map.

use super::maps::extent_of_trips;
use super::{
    Content, Counted, MapContent, MapSubject, Mark, Moment, Panel, PanelLegend, PanelLook, Sources,
    Symbol, TONE,
};
use crate::error::{Error, Result};
use crate::numbers::counted;
use crate::scene::flows::{FlowMap, FlowsView, zone_layer};
use crate::scene::time::{MapSplit, Playback};
use crate::scene::trips::in_grey;
use crate::scene::{
    Camera, Extent, Landmarks, Layer, SizeScale, SmallMaps, SmallMapsRequest, Symbols,
};

impl Symbols {
    fn into_marks(self) -> Vec<Mark> {
        let discs = self.discs.into_iter().map(|(at, radius, colour)| Mark::Marker {
            at,
            symbol: Symbol::DISC,
            radius,
            colour,
        });
        let labels =
            self.labels.into_iter().map(|(at, radius, text)| Mark::Label { at, radius, text });
        discs.chain(self.arrows.into_iter().map(Mark::Arrow)).chain(labels).collect()
    }
}

fn extent_of_flows(sources: &Sources, map: &FlowMap, view: &FlowsView) -> Extent {
    map.extent(&map.drawn(view)).unwrap_or(extent_of_trips(&sources.projected))
}

pub(super) fn flows(
    sources: &Sources,
    landmarks: &Landmarks,
    view: &FlowsView,
    look: &PanelLook,
) -> Result<Panel> {
    let Sources { analysis, projected } = sources;
    let map = landmarks.flows(analysis, view, look.time.fixes(analysis.data()).as_ref())?;
    let drawn = map.drawn(view);
    let scales = map.scales(&drawn, 1.0);
    let zones = zone_layer(map.zones(), projected.aspect, TONE);
    let (extent, layer) =
        (extent_of_flows(sources, &map, view), Layer::Stack(vec![in_grey(projected, TONE), zones]));
    let marks = map.symbols(&drawn, 1.0, scales, TONE).into_marks();
    let content = MapContent { marks, ..MapContent::new(sources, extent, layer, Counted::Nothing) };
    let keys = scales[0].keys(("trips", 1.0), FlowMap::colour(TONE), SizeScale::bar);
    let keys = keys.into_iter().filter(|_| !drawn.is_empty());
    Ok(Panel {
        values: map.between(),
        counts: [map.coverage(view)]
            .into_iter()
            .chain(map.outside())
            .collect::<Vec<_>>()
            .join(". "),
        legend: PanelLegend::of_keys(keys),
        note: FlowMap::NOTE.into(),
        ..Panel::new(map.heading(view), Content::Map(content))
    })
}

/// The ground of a playback: all its tracks in grey, and the places that have names.
pub fn playback_ground(sources: &Sources, landmarks: &Landmarks) -> MapContent {
    let projected = &sources.projected;
    let label = |one: &crate::scene::places::PlaceName| Mark::Label {
        at: projected.aspect.project(one.position),
        radius: 5.0,
        text: one.name.clone(),
    };
    let plain = MapContent::new(
        sources,
        extent_of_trips(projected),
        in_grey(projected, TONE),
        Counted::Nothing,
    );
    MapContent { marks: landmarks.names.iter().map(label).collect(), ..plain }
}

pub(super) fn moment(
    sources: &Sources,
    landmarks: &Landmarks,
    moment: Moment,
    look: &PanelLook,
) -> Result<Panel> {
    let playback = Playback::of(&sources.analysis, look.time, moment.fold)?;
    let frame = playback.frame(moment.at_ms, moment.trail_s, TONE);
    let ground = playback_ground(sources, landmarks);
    let content = MapContent { layer: Layer::Stack(vec![ground.layer, frame.layer]), ..ground };
    Ok(Panel {
        counts: counted(frame.movers.len(), "object"),
        note: format!(
            "A trail is the way of the last {}.",
            crate::numbers::duration(moment.trail_s)
        ),
        ..Panel::new(playback.clock(moment.at_ms), Content::Map(content))
    })
}

pub(super) fn part(
    sources: &Sources,
    landmarks: &Landmarks,
    subject: &MapSubject,
    ((split, name), look): (&(MapSplit, String), &PanelLook),
) -> Result<Panel> {
    /// A panel may be wider or taller than the area that it must show, so more ground is counted.
    const POINTS: [f32; 2] = [450.0; 2];
    const MORE: f32 = 2.0;
    let Sources { analysis, projected } = sources;
    let extent = match subject {
        MapSubject::Flows(view) => {
            let fixes = look.time.fixes(analysis.data());
            extent_of_flows(sources, &landmarks.flows(analysis, view, fixes.as_ref())?, view)
        }
        _ if !subject.sides().is_empty() => projected.main_region,
        _ => extent_of_trips(projected),
    };
    let camera = look
        .area
        .map_or(Camera::framing(extent, POINTS), |area| area.camera(projected.aspect, POINTS));
    let view = matches!(subject, MapSubject::Trips { .. })
        .then_some((camera, POINTS.map(|side| MORE * side)));
    let (subject, split, landmarks) = (subject.clone(), split.clone(), landmarks.clone());
    let is_of_column = matches!(split, MapSplit::Column(_));
    let all = SmallMaps::of(
        analysis,
        &SmallMapsRequest { subject, split, filter: look.time, landmarks, view, tone: TONE },
    )?;
    let number = all.parts.iter().position(|part| part.name == *name);
    let number =
        number.ok_or_else(|| Error::unsuitable(format!("The data has no part \"{name}\".")))?;
    let map = &all.maps[number];
    let content = MapContent {
        marks: map.symbols.clone().into_marks(),
        fixes: Some(all.parts[number].fixes.clone()),
        ..MapContent::new(sources, extent, Layer::clone(&map.layer), Counted::Nothing)
    };
    let is_full = is_of_column && all.parts.len() == MapSplit::MOST_PARTS;
    let rest = if is_full { " Only the commonest values have a map." } else { "" };
    Ok(Panel {
        counts: map.counts.clone(),
        legend: PanelLegend::of_keys(all.keys.clone()),
        note: format!("{}. The counts include what lies off the map.{rest}", all.name),
        ..Panel::new(name.clone(), Content::Map(content))
    })
}
