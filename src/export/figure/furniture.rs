//! What tells a reader where a map is, and how large: its scale bar, coordinates and locator map.

use super::frames::{MapFrame, PRINTED_POINT, PageRect};
use super::free_space::FreeSpace;
use super::svg::{BLACK, Font, Svg, WHITE};
use super::{Drawing, FigureRenderer};
use crate::basemap::Tone;
use crate::error::Result;
use crate::geo::{Aspect, LatLon, wrap_degrees};
use crate::scene::figure::{Area, MapContent};
use crate::scene::palette::{faint, hue};
use crate::scene::{Axis, Camera, Layer};

const FONT: Font = Font { colour: BLACK, ..Font::SMALL };
const BACKING_OPACITY: f32 = 0.8;

/// In a corner at the bottom.
pub(super) fn scale_bar(svg: &mut Svg, MapFrame { rect, camera }: MapFrame, space: &mut FreeSpace) {
    let (text, points) = camera.scale_bar((rect.size[0] * 0.35).min(50.0) / PRINTED_POINT);
    let length = points * PRINTED_POINT;
    let size = [length.max(FONT.width(&text) + 1.5) + 4.0, 10.5];
    let mut corners = [[0.0, 1.0], [1.0, 1.0]].map(|corner| in_corner(rect, corner, size));
    corners.sort_by_key(|corner| space.crowding(corner));
    let backing = space.take_best(corners);
    let [left, y] = [backing.corner[0] + 2.0, backing.corner[1] + 8.5];
    svg.fill(backing.corner, backing.size, WHITE.with_opacity(BACKING_OPACITY));
    let bar = [[left, y - 1.5], [left, y], [left + length, y], [left + length, y - 1.5]];
    svg.line(&bar, BLACK, 0.5, false);
    svg.text([left + 1.2, y - 2.6], "start", &text, FONT);
}

fn in_corner(frame: PageRect, shares: [f32; 2], size: [f32; 2]) -> PageRect {
    PageRect::around(frame.at(shares), size).within(&frame.grown(-2.0))
}

/// A round longitude and a round latitude on the edges, where they hide least. On a polar map, whose
/// edges follow neither, the position of its centre.
pub(super) fn coordinates(svg: &mut Svg, frame: MapFrame, space: &mut FreeSpace) {
    const TICK: f32 = 2.5;
    let (rect, middle) = (frame.rect, frame.camera.position());
    let size = |text: &str| [FONT.width(text) + 2.0, 6.5];
    let write = |svg: &mut Svg, at: PageRect, text: &str| {
        svg.fill(at.corner, at.size, WHITE.with_opacity(BACKING_OPACITY));
        svg.text([at.corner[0] + 1.0, at.corner[1] + 5.1], "start", text, FONT);
    };
    if frame.camera.aspect != Aspect::Normal {
        let [lat, lon] = [degrees(middle.lat, 0.01, "NS"), degrees(middle.lon, 0.01, "EW")];
        let text = format!("centre {lat}, {lon}");
        let corners = [[1.0, 1.0], [0.0, 0.0]].map(|corner| in_corner(rect, corner, size(&text)));
        return space.take_free(corners).into_iter().for_each(|at| write(svg, at, &text));
    }
    let [top_left, bottom] = [[0.25, 0.0], [0.5, 1.0]].map(|at| frame.position_at(rect.at(at)));
    let half_width = 2.0 * wrap_degrees(middle.lon - top_left.lon).abs();
    let ranges = [(middle.lon - half_width, middle.lon + half_width), (bottom.lat, top_left.lat)];
    for (axis, (low, high)) in ranges.into_iter().enumerate() {
        let (mut values, step) = Axis::default().ticks((low, high), (high - low) / 8.0);
        let away = |value: f64| (value - (low + high) / 2.0).abs();
        values.sort_by(|a, b| away(*a).total_cmp(&away(*b)));
        // Along the top, or else the bottom; along the left, or else the right.
        let sides = [0.0, 1.0].into_iter().flat_map(|side| values.iter().map(move |v| (side, *v)));
        let labelled_tick = |(side, value): (f32, f64)| {
            let (position, text) = match axis {
                0 => {
                    let lon = wrap_degrees(value);
                    (LatLon { lon, ..middle }, degrees(lon, step, "EW"))
                }
                _ => (LatLon { lat: value, ..middle }, degrees(value, step, "NS")),
            };
            let (across, inward) = (1 - axis, 1.0 - 2.0 * side);
            let mut tick = [frame.point_of(position); 3];
            let edge = rect.at([side; 2])[across];
            let depths = [0.0, TICK, TICK + 0.3 + size(&text)[across] / 2.0];
            tick.iter_mut().zip(depths).for_each(|(at, depth)| at[across] = edge + inward * depth);
            (PageRect::around(tick[2], size(&text)), [tick[0], tick[1]], text)
        };
        let mut ticks: Vec<_> = sides.map(labelled_tick).collect();
        ticks.sort_by_cached_key(|(label, ..)| space.crowding(label));
        if let Some((label, tick, text)) =
            ticks.iter().find(|own| space.take_free([own.0]).is_some())
        {
            svg.line(tick, BLACK, 0.5, false);
            write(svg, *label, text);
        }
    }
}

/// With the decimals of its `step`, and one of the two letters of its `hemispheres`.
fn degrees(value: f64, step: f64, hemispheres: &str) -> String {
    let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
    let letter = &hemispheres[usize::from(value < 0.0)..][..1];
    format!("{:.decimals$}° {letter}", value.abs())
}

impl FigureRenderer {
    /// In the emptiest corner. It shows a close view within the data, and a wider one within its
    /// part of the world. A map of a continent needs none.
    pub(super) fn locator(
        &self,
        page: &mut Drawing,
        content: &MapContent,
        map: MapFrame,
        space: &mut FreeSpace,
    ) -> Result<()> {
        const WORLD_PART_M: f64 = 2.5e6;

        let (projected, shown) = (&content.projected, map.area());
        let side = (map.rect.size[0].min(map.rect.size[1]) * 0.24).clamp(24.0, 56.0);
        if shown.size_m[0] > WORLD_PART_M / 3.0
            || map.rect.size[0].min(map.rect.size[1]) < 2.0 * side
        {
            return Ok(());
        }
        let mut corners = [[1.0, 0.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
            .map(|corner| in_corner(map.rect, corner, [side; 2]));
        corners.sort_by_key(|corner| space.crowding(corner));
        let rect = space.take_best(corners);

        let region = projected.main_region;
        let around_data =
            MapFrame { rect, camera: Camera::framing(region, [side / PRINTED_POINT; 2]) };
        let is_close = region.contains(map.camera.centre)
            && around_data.rect_of(shown).size.iter().all(|&own| own < side / 3.0);
        let part = Area { size_m: [WORLD_PART_M; 2], ..shown };
        let frame = if is_close { around_data } else { MapFrame::showing(part, map.camera, rect) };
        let (picture, viewport) = self.picture(&self.built_in, frame)?;
        page.credits.extend(picture.credits);
        self.image(&mut page.svg, frame, &picture.image, viewport)?;
        if is_close {
            let shades = vec![0; projected.points.len()];
            let layer = Layer::Dots { shades, palette: vec![faint(Tone::Light)] };
            self.raster(
                &mut page.svg,
                (&layer, &projected.points, <_>::default()),
                frame,
                viewport,
            )?;
        }
        let (boxed, colour) = (frame.rect_of(shown).grown(0.4), hue(4, Tone::Light));
        match boxed.size[0] < 2.5 {
            true => page.svg.disc(boxed.at([0.5; 2]), 1.4, colour),
            false => page.svg.frame(boxed.within(&rect).corner, boxed.size, colour, 0.7),
        }
        page.svg.frame(rect.corner, rect.size, BLACK, 0.4);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coordinate_has_the_decimals_of_its_step_and_its_hemisphere() {
        assert_eq!(degrees(116.3, 0.1, "EW"), "116.3° E");
        assert_eq!(degrees(-29.905, 0.005, "NS"), "29.905° S");
        assert_eq!(degrees(-20.0, 10.0, "EW"), "20° W");
    }
}
