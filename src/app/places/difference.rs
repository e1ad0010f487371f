//! One map of what differs between the two sides.

use egui::{Align2, Rect, Stroke, Ui};

use super::changes::{Changes, Compared};
use super::marks;
use crate::app::map::{MapCanvas, RasterLayer};
use crate::app::theme::{self, GAP_M};
use crate::core::Staged;
use crate::core::basemap::Tone;
use crate::core::numbers::count;
use crate::core::scene::ProjectedData;
use crate::core::scene::places::{Change, ChangeKind, Difference};

/// More would hide the fixes.
const MOST_TAGS: usize = 12;

#[derive(Default)]
pub(super) struct DifferenceMap(RasterLayer<(Staged<Compared>, Tone)>);

impl DifferenceMap {
    pub fn draw(
        &mut self,
        ui: &mut Ui,
        canvas: &MapCanvas,
        projected: &Staged<ProjectedData>,
        changes: &mut Changes,
    ) {
        let (Some(compared), tone) = (changes.compared().cloned(), canvas.tokens.tone) else {
            return;
        };
        self.0.show(canvas, projected, (compared.clone(), tone), |_, (compared, tone)| {
            compared.difference.layer(*tone)
        });
        let (all, colours) = (changes.all(), Difference::colours(tone).map(theme::colour));
        let lead =
            |change: &Change| compared.marks[change.side()].get(change.places[change.side()][0]);
        let outlines = |change: &Change, stroke: &dyn Fn(usize) -> Stroke| {
            for (side, places) in change.places.iter().enumerate() {
                for &place in places.iter().take(marks::MOST_MARKS) {
                    marks::outline(canvas, &compared.marks[side].get(place), stroke(side));
                }
            }
        };
        let in_view = all.iter().filter(|change| canvas.rect.contains(canvas.at(lead(change).at)));
        let in_view: Vec<_> = in_view.take(marks::MOST_MARKS).collect();
        in_view.iter().for_each(|change| outlines(change, &|side| Stroke::new(1.0, colours[side])));

        let hovered =
            self.0.hovered(canvas, projected).first().and_then(|&fix| compared.holding(&all, fix));
        for change in hovered.iter().chain(changes.current()) {
            outlines(change, &|side| {
                Stroke::new(2.5, colours[side].lerp_to_gamma(canvas.tokens.strong, 0.35))
            });
        }
        let mut taken: Vec<Rect> = canvas.covered_corner().into_iter().collect();
        let tagged = in_view.iter().filter_map(|change| Some((change, tag(change)?)));
        for (change, text) in tagged.take(MOST_TAGS) {
            let at = canvas.at(lead(change).at) - egui::vec2(0.0, GAP_M);
            let rect = canvas.tag_rect(at, Align2::CENTER_BOTTOM, &text);
            if canvas.rect.contains_rect(rect) && !taken.iter().any(|other| other.intersects(rect))
            {
                canvas.tag(at, Align2::CENTER_BOTTOM, &text, colours[change.side()]);
                taken.push(rect);
            }
        }
        hovered.iter().for_each(|change| canvas.tooltip(compared.describe(change)));
        if canvas.response.clicked() {
            changes.pick(hovered);
            ui.request_repaint();
        }
        canvas.keys(ui, &compared.difference.keys(tone));
    }
}

/// The colours of the fixes tell the other kinds.
fn tag(change: &Change) -> Option<String> {
    let parts = count(change.places[1 - change.side()].len());
    match change.kind {
        ChangeKind::Splits => Some(format!("splits into {parts}")),
        ChangeKind::Merges => Some(format!("{parts} merge")),
        _ => None,
    }
}
