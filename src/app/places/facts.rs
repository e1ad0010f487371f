//! The inspector of places: the measures of both sides, the speed regions, and the selected place.

use egui::{RichText, Ui};

use super::{Both, Comparison, SideMap};
use crate::analysis::places::{Measures, STRIP_DIAGONAL_M};
use crate::app::theme::{GAP_S, tokens};
use crate::app::widgets::{columns_row, columns_titles, heading, note, warning};
use crate::basemap::Tone;
use crate::engine::Places;
use crate::numbers::{count, length, percent, significant};
use crate::scene::ProjectedData;
use crate::worker::Mailbox;

const COLUMN: f32 = 80.0;
const MOST_REGIONS: usize = 7;

pub(super) fn show(
    ui: &mut Ui,
    projected: &ProjectedData,
    sides: &[SideMap; 2],
    comparison: &Mailbox<(Both, Tone), Comparison>,
    selected_fix: Option<usize>,
) {
    let t = tokens(ui);
    let found = sides.each_ref().map(|side| side.map().map(|map| &*map.found));
    let is_stale = comparison.is_stale() || sides.iter().any(|side| side.settled().is_none());
    let row = |ui: &mut Ui, name: &str, tip: &str, cells: [Option<String>; 2]| {
        let cells = cells.map(|cell| {
            RichText::new(cell.unwrap_or("–".into())).color(if is_stale {
                t.weak
            } else {
                t.strong
            })
        });
        columns_row(ui, COLUMN, &cells, |ui| {
            drop(ui.label(RichText::new(name).color(t.weak)).on_hover_text(tip))
        });
    };
    let of_both = |cell: &dyn Fn(&Places) -> Option<String>| found.map(|found| cell(found?));
    let measure = |cell: fn(&Measures) -> Option<String>| {
        [0, 1].map(|side| cell(&comparison.value()?.measures[side]))
    };

    let names = found.map(|found| found.map_or("", |found| found.method.name()));
    heading(ui, "Measures");
    columns_titles(ui, COLUMN, "", &names);
    row(
        ui,
        "Kept",
        "The fixes that lie in a place.",
        of_both(&|found| Some(count(found.clustering.kept()))),
    );
    row(
        ui,
        "Places",
        "The clusters that were found.",
        of_both(&|found| Some(count(found.places.len()))),
    );
    let tip = "From -1 to 1: how much nearer a kept fix is to its own place than to the next.";
    row(ui, "Silhouette", tip, measure(|measures| Some(format!("{:.2}", measures.silhouette?))));
    let tip = format!(
        "The share of kept fixes in places over {STRIP_DIAGONAL_M} m across: roads, not spots."
    );
    row(ui, "Strip share", &tip, measure(|measures| measures.strip_share.map(percent)));

    if let Some(comparison) = comparison.value().filter(|found| !found.regions[1].is_empty()) {
        regions(ui, comparison, names, projected.data.len());
    }

    heading(ui, "Selected place");
    let Some(fix) = selected_fix else { return drop(note(ui, "Click a place on either map.")) };
    let of_place = |cell: &dyn Fn(usize, &Places) -> String| {
        of_both(&|found| Some(cell(found.clustering.place_of(fix)?, found)))
    };
    row(
        ui,
        "Number",
        "Places are numbered from the largest.",
        of_place(&|place, _| count(place + 1)),
    );
    row(
        ui,
        "Fixes",
        "The fixes in the place.",
        of_place(&|place, found| count(found.places[place].fixes)),
    );
    row(
        ui,
        "Across",
        "The diagonal of its bounding box.",
        of_place(&|place, found| length(found.places[place].bounds.diagonal_m())),
    );
    row(
        ui,
        "Latitude",
        "Of the mean of its fixes.",
        of_place(&|place, found| format!("{:.5}", found.places[place].centre.lat)),
    );
    row(
        ui,
        "Longitude",
        "Of the mean of its fixes.",
        of_place(&|place, found| format!("{:.5}", found.places[place].centre.lon)),
    );
}

fn regions(ui: &mut Ui, comparison: &Comparison, names: [&str; 2], fixes: usize) {
    let [left, right] = &comparison.regions;
    heading(ui, "Kept in each speed region");
    columns_titles(ui, COLUMN, "Up to", &names);
    for ((left, right), lead) in
        left.iter().zip(right).zip(&comparison.regions[comparison.lead]).take(MOST_REGIONS)
    {
        let name = RichText::new(format!("{} m/s", significant(right.max_speed_mps, 3)))
            .color(tokens(ui).weak);
        let radius =
            lead.eps_m.map(|eps_m| format!(", with a radius of {} under D-DBSCAN", length(eps_m)));
        let tip = format!("{} fixes{}.", count(right.fixes), radius.unwrap_or_default());
        columns_row(ui, COLUMN, &[left, right].map(|region| count(region.kept).into()), |ui| {
            drop(ui.label(name).on_hover_text(tip))
        });
    }
    if right.len() > MOST_REGIONS {
        let kept = [left, right].map(|regions| {
            count(regions[MOST_REGIONS..].iter().map(|region| region.kept).sum()).into()
        });
        columns_row(ui, COLUMN, &kept, |ui| {
            drop(ui.label(RichText::new("faster").color(tokens(ui).weak)))
        });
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
