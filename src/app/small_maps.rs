//! A workspace's map, split into small ones under one camera and one legend.

use egui::{Panel, Rect, Ui, Vec2, vec2};

use super::context::ViewContext;
use super::map::{Maps, Picture};
use super::theme::{GAP_L, GAP_XS, tokens};
use super::widgets::{key_row, note, tool_bar};
use crate::core::scene::figure::MapSubject;
use crate::core::scene::raster::Shown;
use crate::core::scene::time::{MapPart, MapSplit};
use crate::core::scene::{Extent, SmallMaps, SmallMapsRequest, Viewport};
use crate::core::{Lane, Query, Settings, Staged, TimeFilter};

#[derive(Default)]
pub(super) struct SplitView {
    maps: Maps,
    parts: Query<(MapSplit, TimeFilter), Staged<Vec<MapPart>>>,
    counting: Query<(SmallMapsRequest, Settings), Staged<SmallMaps>>,
    drawing: Query<(Staged<SmallMaps>, Viewport), Vec<Picture>>,
}

impl SplitView {
    /// Fills the space that is left, and returns true, if the view splits its maps.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        subject: MapSubject,
        extent: Extent,
    ) -> bool {
        let Some(split) = cx.view.split.clone() else { return false };
        let (job, filter) = (cx.job(Lane::Foreground("Splitting the map")), cx.view.time);
        self.parts.analyse(job, (split.clone(), filter), |analysis, (split, filter), _| {
            split.parts(analysis, *filter)
        });
        let count = self.parts.answer().shown().map_or(1, |parts| parts.len());
        let shown = self.counting.answer().shown().filter(|all| all.maps.len() == count).cloned();
        tool_bar(Panel::top("legend"), ui, |ui| {
            let Some(all) = &shown else { return };
            key_row(ui, &all.keys);
            ui.add_space(GAP_L);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            (!matches!(subject, MapSubject::Trips { .. })).then(|| note(ui, &all.name));
        });
        let whole = ui.available_rect_before_wrap();
        ui.painter().rect_filled(whole, 0, tokens(ui).line);
        let (rects, columns) = layout(whole, count);
        let canvases = self.maps.show_all(ui, &rects, cx.base, &mut cx.view.camera, extent);
        let (first, tone) = (&canvases[0], tokens(ui).tone);

        if self.parts.fresh().is_some() {
            let view = matches!(subject, MapSubject::Trips { .. })
                .then_some((first.camera, first.rect.size().into()));
            let request =
                SmallMapsRequest { subject, split, filter, landmarks: cx.landmarks(), view, tone };
            self.counting.analyse(
                job,
                (request, cx.settings.clone()),
                |analysis, (request, settings), _| {
                    SmallMaps::of(&analysis.with_methods(settings), request)
                },
            );
        }
        if let Some(all) = &shown {
            let (ctx, projected) = (ui.ctx().clone(), cx.projected.clone());
            let request = (all.clone(), Picture::viewport(first));
            self.drawing.ask((cx.worker, Lane::Drawing), request, move |(all, viewport), _, _| {
                let each = all.maps.iter().zip(all.parts.iter()).map(|(map, part)| {
                    let shown = Shown { fixes: Some(&part.fixes), is_sketch: false };
                    Picture::new(&ctx, (&map.layer, &projected.points), shown, *viewport)
                });
                Ok(each.collect())
            });
        }
        // The titles and the marks are those of the pictures, which may be a little behind.
        let drawn =
            self.drawing.last().filter(|((all, _), _)| shown.is_some() && all.maps.len() == count);
        for (number, canvas) in canvases.iter().enumerate() {
            let Some(((all, _), pictures)) = drawn else { break };
            pictures[number].paint(canvas);
            canvas.symbols(&all.maps[number].symbols);
            canvas.title(
                ui,
                &all.parts[number].name,
                &all.maps[number].counts,
                self.counting.is_stale(),
            );
        }
        first.failure(ui, self.parts.failure().or(self.counting.failure()));
        first.scale_bar();
        canvases[count - 1].credit(cx.base);
        canvases[columns - 1].zoom_buttons(ui, &mut cx.view.camera);
        true
    }
}

/// In the number of columns that gives the largest maps.
fn layout(whole: Rect, count: usize) -> (Vec<Rect>, usize) {
    let gap = Vec2::splat(GAP_XS / 2.0);
    let step = |columns: usize| {
        ((whole.size() + gap) / vec2(columns as f32, count.div_ceil(columns) as f32)).floor()
    };
    let columns =
        (1..=count).rev().max_by_key(|&columns| step(columns).min_elem() as i32).unwrap_or(1);
    let rect = |map: usize| {
        let corner =
            whole.min + step(columns) * vec2((map % columns) as f32, (map / columns) as f32);
        Rect::from_min_size(corner, (step(columns) - gap).max(Vec2::splat(1.0)))
    };
    ((0..count).map(rect).collect(), columns)
}
