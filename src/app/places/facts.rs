//! The inspector of places: the measures of both sides, and the speed regions.

use egui::{RichText, Ui};

use super::{Both, Comparison, SideMap};
use crate::app::theme::{GAP_S, tokens};
use crate::app::widgets::{columns_row, columns_titles, heading, warning};
use crate::core::basemap::Tone;
use crate::core::numbers::{count, length, percent, significant};
use crate::core::scene::ProjectedData;
use crate::core::scene::places::SIDES;
use crate::core::{FoundPlaces, Measures, Query, STRIP_DIAGONAL_M};

const COLUMN: f32 = 80.0;
const MOST_REGIONS: usize = 7;

/// A name with its tooltip, and a value for each side.
pub(super) fn row(ui: &mut Ui, [name, tip]: [&str; 2], cells: [Option<String>; 2], is_stale: bool) {
    let t = tokens(ui);
    let ink = if is_stale { t.weak } else { t.strong };
    let cells = cells.map(|cell| RichText::new(cell.unwrap_or("–".into())).color(ink));
    let name = RichText::new(name).color(t.weak);
    columns_row(ui, COLUMN, &cells, |ui| drop(ui.label(name).on_hover_text(tip)));
}

/// Two runs of one method go by their letters.
fn names(sides: &[SideMap; 2]) -> [&'static str; 2] {
    let names = sides.each_ref().map(|side| side.map().map_or("", |map| map.found.method.name()));
    if names[0] == names[1] { SIDES } else { names }
}

pub(super) fn measures(
    ui: &mut Ui,
    sides: &[SideMap; 2],
    comparison: &Query<(Both, Tone), Comparison>,
) {
    let found = sides.each_ref().map(|side| side.map().map(|map| &*map.found));
    let is_stale = comparison.is_stale() || sides.iter().any(|side| side.finding.is_stale());
    let row = |ui: &mut Ui, name: &str, tip: &str, cells| row(ui, [name, tip], cells, is_stale);
    let of_both = |cell: &dyn Fn(&FoundPlaces) -> Option<String>| found.map(|found| cell(found?));
    let measure = |cell: fn(&Measures) -> Option<String>| {
        [0, 1].map(|side| cell(&comparison.value()?.measures[side]))
    };

    heading(ui, "Measures");
    columns_titles(ui, COLUMN, "", &names(sides));
    let kept = of_both(&|found| Some(count(found.clustering.kept())));
    row(ui, "Kept", "The fixes that lie in a place.", kept);
    let places = of_both(&|found| Some(count(found.places.len())));
    row(ui, "Places", "The clusters that were found.", places);
    let tip = "From -1 to 1: how much nearer a kept fix is to its own place than to the next.";
    row(ui, "Silhouette", tip, measure(|measures| Some(format!("{:.2}", measures.silhouette?))));
    let tip = format!(
        "The share of kept fixes in places over {STRIP_DIAGONAL_M} m across: roads, not spots."
    );
    row(ui, "Strip share", &tip, measure(|measures| measures.strip_share.map(percent)));
}

pub(super) fn regions(
    ui: &mut Ui,
    projected: &ProjectedData,
    sides: &[SideMap; 2],
    comparison: &Query<(Both, Tone), Comparison>,
) {
    let Some(comparison) = comparison.value().filter(|found| !found.regions[1].is_empty()) else {
        return;
    };
    let (names, fixes) = (names(sides), projected.data.len());
    let [left, right] = &comparison.regions;
    heading(ui, "Kept in each speed region");
    columns_titles(ui, COLUMN, "Up to", &names);
    let lead = &comparison.regions[comparison.lead];
    for ((left, right), lead) in left.iter().zip(right).zip(lead).take(MOST_REGIONS) {
        let name = RichText::new(format!("{} m/s", significant(right.max_speed_mps, 3)))
            .color(tokens(ui).weak);
        let radius =
            lead.eps_m.map(|eps_m| format!(", with a radius of {} under D-DBSCAN", length(eps_m)));
        let tip = format!("{} fixes{}.", count(right.fixes), radius.unwrap_or_default());
        let kept = [left, right].map(|region| count(region.kept).into());
        columns_row(ui, COLUMN, &kept, |ui| drop(ui.label(name).on_hover_text(tip)));
    }
    if right.len() > MOST_REGIONS {
        let kept = [left, right].map(|regions| {
            count(regions[MOST_REGIONS..].iter().map(|region| region.kept).sum()).into()
        });
        let name = RichText::new("faster").color(tokens(ui).weak);
        columns_row(ui, COLUMN, &kept, |ui| drop(ui.label(name)));
    }
    let largest = right.iter().map(|region| region.fixes).max().unwrap_or(0) as f64 / fixes as f64;
    if largest >= 0.99 {
        ui.add_space(GAP_S);
        let share = (largest * 1e4).floor() / 100.0;
        warning(
            ui,
            format!(
                "One region holds {share}% of the fixes, so D-DBSCAN is plain DBSCAN here. Use speed bands, or a smaller ω."
            ),
        );
    }
}
