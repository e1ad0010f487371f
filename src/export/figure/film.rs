//! Drawing the frames of a replay, and of a playback.

use std::sync::Arc;

use super::detached::detached;
use super::frames::{MapFrame, PRINTED_POINT, PageRect, PanelFrame};
use super::svg::{Font, GREY};
use super::{Drawing, FigureRenderer, POINTS_PER_MM, StillGround};
use crate::basemap::Tone;
use crate::engine::Staged;
use crate::error::Result;
use crate::export::film::Frames;
use crate::numbers::{amount, duration, significant};
use crate::scene::figure::{Area, Figure, FilmSize, MapContent, PanelLook, ReplayFilm};
use crate::scene::palette::{faint, hue};
use crate::scene::raster::{Raster, Shown};
use crate::scene::time::{Playback, PlaybackChoice};
use crate::scene::{Camera, Viewport};

/// Above the map of a playback, in typographic points.
const HEAD: f32 = 17.0;
const MARGIN: f32 = 4.0;

impl FigureRenderer {
    /// With the seconds, the number of frames and the frames in a second.
    fn timing(&self) -> (f64, usize, usize) {
        let (seconds, per_second) = self.choice.film.timing(self.choice.kind);
        (seconds, ((seconds * per_second as f64).round() as usize).max(2), per_second)
    }

    /// Each frame is a page of 120 mm.
    pub fn replay_frames(mut self, film: Staged<ReplayFilm>) -> Result<Frames> {
        const WIDTH_MM: f32 = 120.0;
        let ((_, count, per_second), size) = (self.timing(), self.choice.film.size);
        let width = WIDTH_MM * POINTS_PER_MM;
        self.choice.width_mm = WIDTH_MM.into();
        self.still_ground = Some(StillGround::new(film.ground()));
        self.choice.dpi =
            size.map_or(150.0, |FilmSize([pixels, _])| f64::from(pixels as f32 / width * 72.0));
        let page = move |renderer: &Self, number: usize, height: Option<f32>| {
            let mut figure = Figure::of_panel(film.panel(number as f64 / (count - 1) as f64, None));
            figure.rows[0].height = height;
            renderer.set(&figure)
        };
        // The errors above the map may take one more line in another frame.
        let first = page(&self, 0, None)?;
        let (usual, scale) =
            (first.size[1] + Font::TEXT.line_height(), self.choice.dpi as f32 / 72.0);
        let size =
            size.map_or([width, usual].map(|side| (side * scale).round() as usize), |size| size.0);
        let height = (first.panels[0].row_height + size[1] as f32 / scale - usual) / width;
        let pause = if self.choice.film.seconds.is_none() { per_second * 7 / 5 } else { 0 };
        let shared = Arc::new((self, page));
        let draw = move |number| {
            let own = shared.clone();
            detached(&shared.0.token, move || {
                let (renderer, page) = &*own;
                let (mut rgba, _) =
                    page(renderer, number, Some(height))?.pixels(renderer.choice.dpi)?;
                rgba.resize(4 * size[0] * size[1], 255);
                Ok(rgba)
            })
        };
        Ok(Frames { size, count, per_second, pause, draw: Box::new(draw) })
    }

    /// The ground is drawn once. Each frame lays its trails over it, and has its clock above it.
    pub fn playback_frames(
        mut self,
        (playback, choice): (Staged<Playback>, PlaybackChoice),
        (ground, area): (MapContent, Option<Area>),
    ) -> Result<Frames> {
        let (seconds, count, per_second) = self.timing();
        let size = self.choice.film.size.map_or([1280, 720], |size| size.0);
        self.choice.dpi = (size[0].min(size[1]) as f64 / 4.0).max(150.0);
        let (dpi, title, token) = (self.choice.dpi, self.choice.title.clone(), self.token.clone());
        let (pixels, viewport, top) = detached(&token, move || self.still(&ground, area, size))?;

        let speed = playback.length_ms() / 1000.0 / seconds;
        let trail_s = playback.trail_s(&choice, speed);
        let pace = format!("{}× · trails of {}", amount(significant(speed, 2)), duration(trail_s));
        let draw = move |number: usize| {
            let share = number as f64 / (count - 1) as f64;
            let at_ms = playback.time_after(share * playback.length_ms());
            let (mut rgba, trails) =
                (pixels.clone(), playback.frame(at_ms, trail_s, Tone::Light).layer);
            let (above, map) = rgba.split_at_mut(4 * size[0] * top);
            Raster::new(&trails, &[], Shown::default(), viewport).lay_over(map);
            let room = [size[0], top].map(|side| side as f32 * 72.0 / dpi as f32);
            above.copy_from_slice(
                &head(room, [&playback.clock(at_ms), &title, &pace], share).pixels(dpi)?.0,
            );
            Ok(rgba)
        };
        Ok(Frames { size, count, per_second, pause: 0, draw: Box::new(draw) })
    }

    /// The map over its credit, with the viewport of that map and the row where it begins.
    fn still(
        &self,
        ground: &MapContent,
        area: Option<Area>,
        size: [usize; 2],
    ) -> Result<(Vec<u8>, Viewport, usize)> {
        let point = 72.0 / self.choice.dpi as f32;
        let ([width, height], whole) =
            (size.map(|side| side as f32 * point), |own: f32| (own / point).ceil());
        // Only the drawn map knows its credit, which may need more lines than it was given.
        let mut lines = 1;
        loop {
            let [top, foot] = [HEAD, lines as f32 * Font::SMALL.line_height() + 3.0]
                .map(|own| whole(own) * point);
            let rect =
                PageRect { corner: [0.0, top], size: [width, (height - top - foot).max(point)] };
            let framing =
                Camera::framing(ground.extent, rect.size.map(|side| side / PRINTED_POINT));
            let map = area.map_or(MapFrame { rect, camera: framing }, |area| {
                MapFrame::showing(area, framing, rect)
            });
            let mut page = Drawing { size: [width, height], ..Drawing::default() };
            let mut frame =
                PanelFrame { bounds: rect, body: rect, map: Some(map), ..PanelFrame::default() };
            let bottom = self.map(&mut page, (ground, &PanelLook::default()), &mut frame)?;
            let (credit, room) = (self.credit(&page.credits), width - 2.0 * MARGIN);
            let needed = Font::SMALL.wrap(&credit, room).len();
            if needed <= lines {
                page.svg.paragraph([MARGIN, bottom + 1.0], room, &credit, Font::SMALL);
                return Ok((
                    page.pixels(self.choice.dpi)?.0,
                    self.viewport(map),
                    whole(HEAD) as usize,
                ));
            }
            lines = needed;
        }
    }
}

/// The clock, the title and the pace as far as they fit, over a bar of how much has been played.
fn head(size: [f32; 2], [clock, title, pace]: [&str; 3], share: f64) -> Drawing {
    let (mut page, baseline) = (Drawing { size, ..Drawing::default() }, size[1] - 5.5);
    let large = Font { size: (size[0] / 14.0).min(9.0), ..Font::TITLE };
    page.svg.text([MARGIN, baseline], "start", clock, large);
    // The names of days and months differ in width, and nothing may jump with them.
    let room = size[0] - 3.0 * MARGIN - 13.5 * large.size;
    let beside = Font { colour: GREY, size: 6.5, ..Font::TEXT };
    let texts = [format!("{title} · {pace}"), title.into(), pace.into()];
    let fitting = texts
        .iter()
        .skip(if title.is_empty() { 2 } else { 0 })
        .find(|text| beside.width(text) < room);
    fitting.inspect(|text| page.svg.text([size[0] - MARGIN, baseline], "end", text, beside));
    for (colour, length) in [(faint(Tone::Light), 1.0), (hue(0, Tone::Light), share as f32)] {
        page.svg.fill([0.0, size[1] - 1.5], [length * size[0], 1.5], colour);
    }
    page
}
