//! Setting a figure's rows on its page, from the top down.

use std::collections::HashMap;

use super::frames::{MapFrame, PRINTED_POINT, PageRect, PanelFrame};
use super::svg::{Font, Svg};
use super::{Drawing, FigureRenderer, POINTS_PER_MM, annotations, check_pixels, legend, plot};
use crate::error::{Error, Result};
use crate::scene::Camera;
use crate::scene::figure::{Area, Callout, Content, Figure, MapContent, Panel, Row, letter};

const MARGIN: f32 = 1.0;
const GAP: f32 = 8.0;

/// For each link, what its first map shows.
type Links = HashMap<usize, (Area, Vec<Callout>)>;

impl FigureRenderer {
    pub fn set(&self, figure: &Figure) -> Result<Drawing> {
        let (mut page, width) = (Drawing::default(), self.choice.width_mm as f32 * POINTS_PER_MM);
        let (inner, mut links) = (width - 2.0 * MARGIN, Links::new());
        let bodies = bodies(figure, inner)?;
        check_pixels([width, bodies.iter().map(|row| row[0].size[1]).sum()], self.choice.dpi)?;

        let mut top = MARGIN
            + page.svg.paragraph([MARGIN, MARGIN], inner, &self.choice.title, Font::TITLE) * 1.4;
        let count = figure.panels().count();
        for (row, bodies) in figure.rows.iter().zip(bodies) {
            let mut frames = Vec::new();
            let mut head_height: f32 = 0.0;
            for (panel, body) in row.panels.iter().zip(bodies) {
                self.token.check()?;
                let frame = frame(panel, body, &mut links);
                let letter = (count > 1).then(|| letter(page.panels.len() + frames.len()));
                head_height = head_height.max(head(&mut page.svg, panel, &frame, letter, top));
                frames.push(frame);
            }
            let mut bottom = top;
            for (panel, frame) in row.panels.iter().zip(&mut frames) {
                frame.body.corner[1] = top + head_height + 2.0;
                bottom = bottom.max(self.body(&mut page, panel, frame)?);
            }
            for mut frame in frames {
                (frame.bounds.corner[1], frame.bounds.size[1]) = (top, bottom - top);
                page.panels.push(frame);
            }
            top = bottom + GAP * 0.75;
        }
        top -= GAP / 4.0;
        for (letters, own) in figure.legends() {
            top += legend::draw(&mut page.svg, &letters, own, [MARGIN, top], inner);
        }
        top += page.svg.paragraph([MARGIN, top], inner, &figure.notes(), Font::TEXT);
        top += page.svg.paragraph([MARGIN, top], inner, &self.credit(&page.credits), Font::SMALL);

        let size = [width, top + MARGIN];
        check_pixels(size, self.choice.dpi)?;
        let (title, dpi) = (self.choice.title.clone(), self.choice.dpi);
        let (provenance, tile_failure) = (self.provenance.clone(), self.backdrop.failure());
        Ok(Drawing { provenance, title, dpi, size, tile_failure, ..page })
    }

    /// Draws all of a panel that lies under its head, and returns where that ends.
    fn body(&self, page: &mut Drawing, panel: &Panel, frame: &mut PanelFrame) -> Result<f32> {
        let (left, width) = (frame.bounds.corner[0], frame.bounds.size[0]);
        let mut bottom = frame.body.at([1.0; 2])[1];
        match &panel.content {
            Content::Plot(own) => frame.body = plot::draw(&mut page.svg, own, frame.body),
            Content::Map(content) => {
                bottom = self.map(page, (content, &panel.look), frame)?;
                if panel.look.has_own_legend {
                    let corner = [left, bottom + 2.0];
                    bottom += 2.0 + legend::draw(&mut page.svg, "", &panel.legend, corner, width);
                }
            }
        }
        annotations::draw(&mut page.svg, frame, &panel.look.annotations);
        Ok(bottom)
    }

    pub(super) fn credit(&self, of_maps: &[String]) -> String {
        let mut credits: Vec<_> = self.samples.iter().map(|sample| sample.credit()).collect();
        for credit in of_maps {
            credits.extend(Some(&**credit).filter(|credit| !credits.contains(credit)));
        }
        credits.join(" · ")
    }
}

/// For each row, the room for each of its maps and plots, all at the top of the page.
fn bodies(figure: &Figure, page_width: f32) -> Result<Vec<Vec<PageRect>>> {
    let tallest_plot = if figure.rows.len() == 1 { 190.0 } else { 110.0 };
    let of_row = |(number, Row { height, panels }): (usize, &Row<Panel>)| {
        let widths = widths(panels, page_width).ok_or_else(|| {
            Error::unsuitable(format!(
                "The {} panels of row {number} do not fit side by side. Widen the page, or move some to another row.",
                panels.len()
            ))
        })?;
        let suiting = panels.iter().zip(&widths).map(|(panel, width)| match &panel.content {
            Content::Map(content) => width * height_share(figure, panel, content),
            Content::Plot(_) => (width * 0.62).clamp(60.0, tallest_plot) + 20.0,
        });
        let given = height.map(|share| share * (page_width + 2.0 * MARGIN));
        let height = given.unwrap_or(suiting.fold(0.0, f32::max));
        let (height, mut next) = (panels.iter().map(least_side).fold(height, f32::max), MARGIN);
        let body = |width: f32| {
            next += width + GAP;
            PageRect { corner: [next - width - GAP, 0.0], size: [width, height] }
        };
        Ok(widths.into_iter().map(body).collect())
    };
    (1..).zip(&figure.rows).map(of_row).collect()
}

fn least_side(panel: &Panel) -> f32 {
    if matches!(panel.content, Content::Map(_)) { 34.0 } else { 60.0 }
}

/// By their shares. One that would be too narrow takes from the others, if they have enough.
fn widths(panels: &[Panel], page_width: f32) -> Option<Vec<f32>> {
    let shares = panels.iter().map(|panel| panel.look.width).sum::<f32>().max(1.0);
    let wanted = |panel: &Panel| panel.look.width / shares * (page_width + GAP) - GAP;
    let spare = |panel: &Panel| (wanted(panel) - least_side(panel)).max(0.0);
    let room = page_width + GAP - panels.iter().map(|panel| least_side(panel) + GAP).sum::<f32>();
    let granted = (room / panels.iter().map(spare).sum::<f32>()).min(1.0);
    let widths = panels.iter().map(|panel| least_side(panel) + spare(panel) * granted);
    (room >= 0.0).then(|| widths.collect())
}

/// The height over the width that suits a map, and all that are linked to it.
fn height_share(figure: &Figure, panel: &Panel, content: &MapContent) -> f32 {
    let first = figure.panels().find_map(|other| match &other.content {
        Content::Map(first) if other.look.link.is_some() && other.look.link == panel.look.link => {
            Some(first)
        }
        _ => None,
    });
    let size = panel.look.area.map_or(first.unwrap_or(content).extent.size, |area| area.size_m);
    ((size[1].max(1.0) / size[0].max(1.0)) as f32).clamp(0.65, 1.05)
}

/// With the camera and the call-outs of a map, which its head needs.
fn frame(panel: &Panel, body: PageRect, links: &mut Links) -> PanelFrame {
    let (look, title, row_height) = (&panel.look, panel.title().to_owned(), body.size[1]);
    let plain = PanelFrame { bounds: body, body, row_height, title, ..PanelFrame::default() };
    let Content::Map(content) = &panel.content else { return plain };
    let size = body.size.map(|side| side / PRINTED_POINT);
    let framing = MapFrame { rect: body, camera: Camera::framing(content.extent, size) };
    let showing = |area| MapFrame::showing(area, framing.camera, body);
    if let Some((area, callouts)) = look.link.and_then(|link| links.get(&link)) {
        return PanelFrame { map: Some(showing(*area)), callouts: callouts.clone(), ..plain };
    }
    let map = look.area.map_or(framing, showing);
    let callouts = match look.picks_callouts && look.callouts.is_empty() {
        true => content.picked_callouts(map.camera, size),
        false => look.callouts.clone(),
    };
    links.extend(look.link.map(|link| (link, (look.area.unwrap_or(map.area()), callouts.clone()))));
    PanelFrame { map: Some(map), callouts, ..plain }
}

/// A panel's letter, title and details, and a plot's legend. Returns their height.
fn head(svg: &mut Svg, panel: &Panel, frame: &PanelFrame, letter: Option<String>, top: f32) -> f32 {
    let (left, width) = (frame.bounds.corner[0], frame.bounds.size[0]);
    let title = letter.map_or(frame.title.clone(), |letter| format!("({letter}) {}", frame.title));
    let mut height = svg.paragraph([left, top], width, &title, Font::TITLE);
    match (&panel.content, frame.map) {
        (Content::Map(content), Some(map)) if panel.look.shows_details => {
            let in_view = content.in_view(map.camera, map.window_size());
            let font = if width < 100.0 { Font { size: 5.0, ..Font::TEXT } } else { Font::TEXT };
            height += svg.paragraph([left, top + height], width, &details(panel, in_view), font);
        }
        (Content::Plot(_), _) if panel.look.has_own_legend => {
            height += legend::draw(svg, "", &panel.legend, [left, top + height], width);
        }
        _ => {}
    }
    height
}

/// The cell of a grid gives only the values that vary, and the note under the figure the others.
fn details(panel: &Panel, in_view: Option<String>) -> String {
    let is_titled = !panel.look.title.trim().is_empty();
    let values = match (&panel.look.cell, is_titled) {
        (Some(cell), true) => cell.clone(),
        (Some(_), false) => String::new(),
        (None, _) => panel.values.clone(),
    };
    let counts = format!("{}{}", if in_view.is_some() { "All data: " } else { "" }, panel.counts);
    let lines = [values, counts].into_iter().chain(in_view).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n")
}
