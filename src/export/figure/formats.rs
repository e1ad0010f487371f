//! A drawing as SVG, PDF, PNG, or plain pixels.

use std::io::Write;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg;

use super::detached::detached;
use super::{Drawing, POINTS_PER_MM, PageRect};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::export::xml;
use crate::scene::assets::{INTER_BOLD, INTER_REGULAR};

/// Opaque RGBA, and its width and height.
type Pixels = (Vec<u8>, [usize; 2]);

const CREATOR: &str = concat!("whither ", env!("CARGO_PKG_VERSION"));

pub fn bug(error: impl std::fmt::Debug) -> Error {
    Error::Bug(format!("a figure could not be made: {error:?}"))
}

/// With the dpi and a description, if it is a file of its own.
pub fn png(
    rgba: &[u8],
    [width, height]: [usize; 2],
    about: Option<(f64, &str)>,
    token: &CancelToken,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    if let Some((dpi, description)) = about {
        let per_metre = (dpi / 0.0254).round() as u32;
        encoder.set_compression(png::Compression::Balanced);
        let density =
            png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter };
        encoder.set_pixel_dims(Some(density));
        encoder.add_itxt_chunk("Description".into(), description.into()).map_err(bug)?;
    }
    let mut writer = encoder.write_header().map_err(bug)?;
    let mut rows = writer.stream_writer_with_size(1 << 16).map_err(bug)?;
    for row in rgba.chunks(4 * width) {
        token.check()?;
        rows.write_all(row).map_err(bug)?;
    }
    rows.finish().map_err(bug)?;
    writer.finish().map_err(bug)?;
    Ok(bytes)
}

impl Drawing {
    pub(super) fn encoded(&self, format: &str, token: &CancelToken) -> Result<Vec<u8>> {
        Ok(match format {
            "pdf" => self.pdf()?,
            "png" => {
                let (rgba, size) = self.pixels(self.dpi)?;
                png(&rgba, size, Some((self.dpi, &self.provenance)), token)?
            }
            _ => {
                let faces = [(400, INTER_REGULAR), (600, INTER_BOLD)].map(|(weight, font)| {
                    let source = format!("url(data:font/ttf;base64,{})", STANDARD.encode(font));
                    format!("@font-face{{font-family:Inter;font-weight:{weight};src:{source}}}")
                });
                self.document(&format!("<style>{}</style>", faces.concat())).into_bytes()
            }
        })
    }

    fn document(&self, style: &str) -> String {
        let ([width, height], [width_mm, height_mm]) =
            (self.size, self.size.map(|side| side / POINTS_PER_MM));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{width_mm:.2}mm\" height=\"{height_mm:.2}mm\" \
             viewBox=\"0 0 {width:.2} {height:.2}\" font-family=\"Inter, sans-serif\">\n<metadata>{}</metadata>\n{style}\n\
             <rect x=\"-1\" y=\"-1\" width=\"{}\" height=\"{}\" fill=\"#ffffff\"/>\n{}</svg>\n",
            xml::escape(&self.provenance),
            width.ceil() + 2.0,
            height.ceil() + 2.0,
            self.svg.body
        )
    }

    fn tree(&self) -> Result<&usvg::Tree> {
        if let Some(tree) = self.tree.get() {
            return Ok(tree);
        }
        let mut options = usvg::Options::default();
        [INTER_REGULAR, INTER_BOLD]
            .into_iter()
            .for_each(|font| options.fontdb_mut().load_font_data(font.into()));
        // Inter has Latin, Greek and Cyrillic. Text in another script needs the system's fonts.
        if self.svg.body.chars().any(|c| c.is_alphabetic() && c >= '\u{530}') {
            options.fontdb_mut().load_system_fonts();
        }
        let tree = usvg::Tree::from_str(&self.document(""), &options).map_err(bug)?;
        Ok(self.tree.get_or_init(|| tree))
    }

    pub(super) fn pixels(&self, dpi: f64) -> Result<Pixels> {
        self.pixels_in(self.page(), dpi)
    }

    pub fn page(&self) -> PageRect {
        PageRect { corner: [0.0; 2], size: self.size }
    }

    /// A part of the page, for a screen.
    pub fn picture(
        self: &Arc<Self>,
        part: PageRect,
        dpi: f64,
        token: &CancelToken,
    ) -> Result<Pixels> {
        let drawing = self.clone();
        detached(token, move || drawing.pixels_in(part, dpi))
    }

    fn pixels_in(&self, part: PageRect, dpi: f64) -> Result<Pixels> {
        let size = part.size.map(|side| ((f64::from(side) / 72.0 * dpi).round() as u32).max(1));
        let mut pixmap = Pixmap::new(size[0], size[1]).ok_or_else(|| bug("it has no size"))?;
        pixmap.fill(resvg::tiny_skia::Color::WHITE);
        let tree = self.tree()?;
        let [x, y] = [0, 1].map(|axis| size[axis] as f32 / part.size[axis]);
        let transform = Transform::from_scale(x, y)
            .pre_translate(-part.corner[0], -part.corner[1])
            .pre_scale(self.size[0] / tree.size().width(), self.size[1] / tree.size().height());
        resvg::render(tree, transform, &mut pixmap.as_mut());
        Ok((pixmap.take(), size.map(|side| side as usize)))
    }

    fn pdf(&self) -> Result<Vec<u8>> {
        let size = krilla::geom::Size::from_wh(self.size[0], self.size[1])
            .ok_or_else(|| bug("it has no size"))?;
        let mut document = krilla::Document::new();
        let metadata = Metadata::new().title(self.title.clone()).creator(CREATOR.into());
        document.set_metadata(metadata.description(self.provenance.clone()));
        let mut page = document.start_page_with(PageSettings::new(size));
        let mut surface = page.surface();
        surface.draw_svg(self.tree()?, size, SvgSettings::default());
        surface.finish();
        page.finish();
        document.finish().map_err(bug)
    }
}
