//! A drawing as SVG, PDF, PNG, or a frame of a GIF.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg;

use super::{Drawing, FigureRenderer, POINTS_PER_MM};
use crate::basemap::Tone;
use crate::error::{Error, Result};
use crate::export::{Output, xml};
use crate::scene::assets::{INTER_BOLD, INTER_REGULAR};
use crate::scene::figure::{FigureChoice, ReplayFilm};
use crate::scene::palette::{HUES, hue};

const CREATOR: &str = concat!("whither ", env!("CARGO_PKG_VERSION"));

fn bug(error: impl std::fmt::Debug) -> Error {
    Error::Bug(format!("a figure could not be made: {error:?}"))
}

/// With the dpi and a description, if it is a file of its own.
pub(super) fn png(
    rgba: &[u8],
    [width, height]: [usize; 2],
    about: Option<(f64, &str)>,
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
    encoder.write_header().and_then(|mut writer| writer.write_image_data(rgba)).map_err(bug)?;
    Ok(bytes)
}

impl Drawing {
    /// In the format of the output's name.
    pub fn write(&self, output: Output) -> Result<()> {
        let bytes = match output.format {
            "pdf" => self.pdf()?,
            "png" => self
                .pixels(self.dpi)
                .and_then(|(rgba, size)| png(&rgba, size, Some((self.dpi, &self.provenance))))?,
            _ => {
                let faces = [(400, INTER_REGULAR), (600, INTER_BOLD)].map(|(weight, font)| {
                    let source = format!("url(data:font/ttf;base64,{})", STANDARD.encode(font));
                    format!("@font-face{{font-family:Inter;font-weight:{weight};src:{source}}}")
                });
                self.document(&format!("<style>{}</style>", faces.concat())).into_bytes()
            }
        };
        output.write(|out| out.write_all(&bytes))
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

    fn tree(&self) -> Result<usvg::Tree> {
        let mut options = usvg::Options::default();
        [INTER_REGULAR, INTER_BOLD]
            .into_iter()
            .for_each(|font| options.fontdb_mut().load_font_data(font.into()));
        // Inter has Latin, Greek and Cyrillic. Text in another script needs the system's fonts.
        if self.svg.body.chars().any(|c| c.is_alphabetic() && c >= '\u{530}') {
            options.fontdb_mut().load_system_fonts();
        }
        usvg::Tree::from_str(&self.document(""), &options).map_err(bug)
    }

    /// Opaque RGBA, and its width and height.
    pub fn pixels(&self, dpi: f64) -> Result<(Vec<u8>, [usize; 2])> {
        let [width, height] =
            self.size.map(|side| ((f64::from(side) / 72.0 * dpi).round() as u32).max(1));
        let mut pixmap = Pixmap::new(width, height).ok_or_else(|| bug("it has no size"))?;
        pixmap.fill(resvg::tiny_skia::Color::WHITE);
        let tree = self.tree()?;
        let (x, y) = (width as f32 / tree.size().width(), height as f32 / tree.size().height());
        resvg::render(&tree, Transform::from_scale(x, y), &mut pixmap.as_mut());
        Ok((pixmap.take(), [width as usize, height as usize]))
    }

    fn pdf(&self) -> Result<Vec<u8>> {
        let size = krilla::geom::Size::from_wh(self.size[0], self.size[1])
            .ok_or_else(|| bug("it has no size"))?;
        let mut document = krilla::Document::new();
        let metadata = Metadata::new().title(self.title.clone()).creator(CREATOR.into());
        document.set_metadata(metadata.description(self.provenance.clone()));
        let mut page = document.start_page_with(PageSettings::new(size));
        let mut surface = page.surface();
        surface.draw_svg(&self.tree()?, size, SvgSettings::default());
        surface.finish();
        page.finish();
        document.finish().map_err(bug)
    }
}

impl FigureRenderer<'_> {
    /// Writes the replay as an animated GIF, 120 mm wide at 150 dpi.
    pub fn film(self, film: &ReplayFilm, output: Output) -> Result<()> {
        const FRAMES: usize = 41;
        const HUNDREDTHS_A_FRAME: u16 = 20;
        let choice = FigureChoice { width_mm: 120.0, dpi: 150.0, ..self.choice.clone() };
        let (renderer, mut frames) = (FigureRenderer { choice: &choice, ..self }, Vec::new());
        let mut before = Vec::new();
        for number in 0..FRAMES {
            renderer.token.enter_round("Drawing frames", number, FRAMES);
            let (rgba, [width, height]) = renderer
                .set(&film.at(&[number as f64 / (FRAMES - 1) as f64]))?
                .pixels(choice.dpi)?;
            let delay = HUNDREDTHS_A_FRAME * if number + 1 == FRAMES { 8 } else { 1 };
            frames
                .push(gif::Frame { delay, ..quantised(changes(&rgba, &before), [width, height]) });
            before = rgba;
        }
        let height = frames.iter().map(|frame| frame.height).max().unwrap_or(1);
        output.write(|out| {
            let mut encoder = gif::Encoder::new(out, frames[0].width, height, &[])
                .map_err(std::io::Error::other)?;
            encoder
                .set_repeat(gif::Repeat::Infinite)
                .and_then(|()| frames.iter().try_for_each(|frame| encoder.write_frame(frame)))
                .map_err(std::io::Error::other)
        })
    }
}

/// Pixels that stay as they were become transparent, which packs to next to nothing.
fn changes(rgba: &[u8], before: &[u8]) -> Vec<u8> {
    let mut changes = rgba.to_vec();
    for (pixel, old) in changes.as_chunks_mut::<4>().0.iter_mut().zip(before.as_chunks().0) {
        if pixel == old {
            *pixel = [0; 4];
        }
    }
    changes
}

/// The markers are too small to earn colours of their own, so stripes of them join in the choice.
fn quantised(mut rgba: Vec<u8>, [width, height]: [usize; 2]) -> gif::Frame<'static> {
    const STRIPE_ROWS: usize = 12;
    let stripe = |number| hue(number, Tone::Light).0.repeat(width * STRIPE_ROWS);
    rgba.extend((0..HUES).flat_map(stripe));
    let rows = (height + HUES * STRIPE_ROWS) as u16;
    let mut frame = gif::Frame::from_rgba_speed(width as u16, rows, &mut rgba, 10);
    frame.buffer.to_mut().truncate(width * height);
    gif::Frame { height: height as u16, ..frame }
}
