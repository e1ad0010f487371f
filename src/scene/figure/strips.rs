//! The comparison of two ways of finding places, as in the D-DBSCAN paper's figure 3.

use super::{Figure, Key, MapPanel, Panel, Sources, TONE};
use crate::engine::{FoundPlaces, Staged};
use crate::error::Result;
use crate::geo::WorldPoint;
use crate::numbers::{count, counted, percent};
use crate::scene::places::PlaceMap;
use crate::scene::{Extent, ProjectedData, Side, palette};

const PICKED_CALLOUTS: usize = 3;
/// An inset shows this share of the map's longer side.
const INSET_SHARE: f64 = 0.09;

pub(super) fn figure(sources: &Sources) -> Result<Figure> {
    let (projected, [left, right]) = (&sources.projected, sources.view.sides);
    let places = |side: Side| sources.analysis.places(side.values(sources.analysis)?);
    let (left, right) = (places(left)?, places(right)?);
    let kept: Vec<_> = (0..projected.points.len())
        .filter(|&fix| left.clustering.place_of(fix).is_some())
        .map(|fix| projected.points[fix])
        .collect();
    let extent = sources.extent(|| {
        if kept.len() < 1000 {
            projected.main_region
        } else {
            projected.whole.main_region(&kept, 0.04)
        }
    });
    let inset_side = extent.longer_side().max(10_000.0) * INSET_SHARE;
    let mut insets = sources.view.figure.callouts_in(projected.aspect);
    if insets.is_empty() {
        insets = largest_strips(projected, &left, extent, inset_side);
    }
    let panel = |found| {
        Ok(Panel::Map(MapPanel {
            insets: insets.clone(),
            inset_side,
            ..panel(sources, found, extent)?
        }))
    };
    Ok(Figure {
        panels: vec![panel(left)?, panel(right)?],
        least_panel_mm: 70.0,
        keys: keys(),
        ..Figure::default()
    })
}

pub(super) fn panel(
    sources: &Sources,
    found: Staged<FoundPlaces>,
    extent: Extent,
) -> Result<MapPanel> {
    let measures = sources.analysis.measures(&found)?;
    let facts = [
        Some(format!(
            "{} of {} fixes",
            counted(found.places.len(), "place"),
            count(found.clustering.kept())
        )),
        measures
            .silhouette
            .map(|silhouette| format!("silhouette {silhouette:.2}").replace('-', "−")),
        measures.strip_share.map(|share| format!("{} in strips", percent(share))),
    ];
    let detail = format!(
        "{}\n{}",
        found.method.values(),
        facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    );
    Ok(MapPanel::new(
        found.method.label().into(),
        detail,
        extent,
        PlaceMap::new(found, None).layer(TONE),
    ))
}

pub(super) fn keys() -> Vec<Key> {
    let hues = (0..3).map(|hue| {
        Key::dot(
            if hue == 2 { "fixes in a place, coloured by place" } else { "" },
            palette::hue(hue, TONE),
        )
    });
    hues.chain([Key::dot("other fixes", palette::grey(TONE))]).collect()
}

/// A fix in the middle of each of the largest strips, or places, that are in view and apart.
fn largest_strips(
    projected: &ProjectedData,
    found: &FoundPlaces,
    extent: Extent,
    side: f64,
) -> Vec<WorldPoint> {
    let mut middles = vec![(f64::INFINITY, WorldPoint::default()); found.places.len().min(200)];
    let centres: Vec<_> = found
        .places
        .iter()
        .take(middles.len())
        .map(|place| projected.aspect.project(place.centre))
        .collect();
    let apart = |a: WorldPoint, b: WorldPoint| {
        a.offset_from(b).map(i64::abs).into_iter().max().unwrap_or(0) as f64
    };
    for (fix, &point) in projected.points.iter().enumerate() {
        if let Some(place) = found.clustering.place_of(fix).filter(|&place| {
            place < middles.len() && apart(point, centres[place]) < middles[place].0
        }) {
            middles[place] = (apart(point, centres[place]), point);
        }
    }
    let mut places: Vec<_> = (0..middles.len()).collect();
    places.sort_by_key(|&place| !found.places[place].is_strip());
    let mut picked = Vec::new();
    for point in places.into_iter().map(|place| middles[place].1) {
        if extent.contains(point)
            && picked.len() < PICKED_CALLOUTS
            && picked.iter().all(|&other| apart(point, other) > 1.5 * side)
        {
            picked.push(point);
        }
    }
    picked
}
