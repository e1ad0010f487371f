//! The panels that show places.

use std::sync::Arc;

use super::{Content, Counted, Key, MapContent, Panel, PanelLegend, Sources, Swatch, TONE};
use crate::analysis::places::STRIP_DIAGONAL_M;
use crate::engine::{FoundPlaces, Staged};
use crate::error::Result;
use crate::numbers::{count, counted, length, percent};
use crate::scene::places::{ChangeKind, Difference, PlaceMap, PlaceMarks, PlaceName};
use crate::scene::{Extent, ProjectedData, Side, palette};

/// The maps of places of one page, in which one spot has one colour.
pub(super) struct PlacePanels<'a> {
    names: &'a [PlaceName],
    /// The maps so far, each with the data that it is of.
    earlier: Vec<(Arc<PlaceMap>, Staged<ProjectedData>)>,
}

impl<'a> PlacePanels<'a> {
    pub fn new(names: &'a [PlaceName]) -> Self {
        Self { names, earlier: Vec::new() }
    }

    pub fn panel(&mut self, sources: &Sources, side: Side, is_compared: bool) -> Result<Panel> {
        let Sources { analysis, projected } = sources;
        let found = analysis.places(side.values(analysis)?)?;
        let measures = analysis.measures(&found)?;
        let (places, kept) = (counted(found.places.len(), "place"), count(found.clustering.kept()));
        let mut counts = format!("{places} of {kept} fixes");
        if let Some(silhouette) = measures.silhouette {
            counts += &format!(", silhouette\u{a0}{silhouette:.2}").replace('-', "−");
        }
        if let Some(share) = measures.strip_share {
            counts += &format!(", {}\u{a0}in\u{a0}strips", percent(share));
        }
        let extent =
            if is_compared { around_kept(projected, &found) } else { projected.main_region };
        let (marks, map) =
            (PlaceMarks::new(analysis, &found, self.names)?, self.map(sources, &found));
        let content =
            MapContent::new(sources, extent, map.layer(TONE), Counted::Places(marks, map));
        let plain = Panel::new(found.method.label().into(), Content::Map(content));
        Ok(Panel { values: found.method.values(), counts, legend: legend(&found), ..plain })
    }

    fn map(&mut self, sources: &Sources, found: &Staged<FoundPlaces>) -> Arc<PlaceMap> {
        /// Each costs a pass over the fixes.
        const MOST_MODELS: usize = 8;
        let Sources { analysis, projected } = sources;
        let (same, other): (Vec<_>, Vec<_>) =
            self.earlier.iter().partition(|(_, of)| of.data == projected.data);
        let models = same.iter().map(|(map, _)| &**map).take(MOST_MODELS);
        let mut map =
            PlaceMap::new(found.clone(), models.take_while(|_| analysis.token().check().is_ok()));
        if let Some((model, _)) = other.first().filter(|_| same.is_empty()) {
            take_hues_by_position(&mut map, model);
        }
        let map = Arc::new(map);
        self.earlier.push((map.clone(), projected.clone()));
        map
    }
}

/// Another selection has other fixes, so its places are matched by where they lie.
fn take_hues_by_position(map: &mut PlaceMap, model: &PlaceMap) {
    const MOST_PLACES: usize = 1000;
    let mut unclaimed: Vec<_> =
        model.found.places.iter().zip(&model.hues.0).take(MOST_PLACES).collect();
    for (place, hue) in map.found.places.iter().zip(&mut map.hues.0).take(MOST_PLACES) {
        let twin = unclaimed.iter().position(|(other, _)| {
            other.bounds.contains(place.centre) || place.bounds.contains(other.centre)
        });
        *hue = twin.map_or(*hue, |twin| *unclaimed.remove(twin).1);
    }
}

/// Where the places are, which is what a comparison is about.
fn around_kept(projected: &ProjectedData, found: &FoundPlaces) -> Extent {
    let kept: Vec<_> = (0..projected.points.len())
        .filter(|&fix| found.clustering.place_of(fix).is_some())
        .map(|fix| projected.points[fix])
        .collect();
    if kept.len() < 1000 { projected.main_region } else { projected.whole.main_region(&kept, 0.04) }
}

fn legend(found: &FoundPlaces) -> PanelLegend {
    let colours = (0..3).map(|hue| palette::hue(hue, TONE)).collect();
    let text = "fixes in a place, coloured by place and numbered from the largest";
    let kept = Key { colours, ..Key::dot(text, palette::ink(TONE)) };
    let strip = format!("a strip: a place over {} across", length(STRIP_DIAGONAL_M));
    let strip = Some(Key::new(&strip, Swatch::StripOutline, palette::ink(TONE)))
        .filter(|_| found.places.iter().any(|place| place.is_strip()));
    PanelLegend::of_keys(
        [kept, Key::dot("other fixes", palette::grey(TONE))].into_iter().chain(strip),
    )
}

pub(super) fn difference(sources: &Sources, sides: [Side; 2]) -> Result<Panel> {
    let Sources { analysis, projected } = sources;
    let [a, b] = sides.map(|side| analysis.places(side.values(analysis)?));
    let (a, b) = (a?, b?);
    let difference = Difference::new(analysis, [&a, &b])?;
    let changes = ChangeKind::ALL.into_iter().filter_map(|kind| {
        let words = match kind {
            ChangeKind::Splits => "split",
            ChangeKind::Merges => "merged",
            ChangeKind::OnlyA => "only in A",
            ChangeKind::OnlyB => "only in B",
            _ => return None,
        };
        Some(difference.count(kind)).filter(|&n| n > 0).map(|n| format!("{} {words}", count(n)))
    });
    let sizes =
        format!("{} in A, {} in B", counted(a.places.len(), "place"), count(b.places.len()));
    let counts = [sizes].into_iter().chain(changes).collect::<Vec<_>>().join(", ");
    let side = |found: &FoundPlaces| format!("{}, {}", found.method.label(), found.method.values());
    let legend =
        PanelLegend::of_keys(difference.keys(TONE).map(|(text, own)| Key::dot(&text, own)));
    let (extent, layer) = (around_kept(projected, &a), difference.layer(TONE));
    let content =
        MapContent::new(sources, extent, layer, Counted::Difference([a.clone(), b.clone()]));
    let name = format!("Where {} and {} differ", a.method.name(), b.method.name());
    let name =
        if a.method.name() == b.method.name() { "Where A and B differ".into() } else { name };
    let values = format!("A: {}\nB: {}", side(&a), side(&b));
    Ok(Panel { values, counts, legend, ..Panel::new(name, Content::Map(content)) })
}
