//! Writing SVG, in typographic points.

use std::fmt::Write;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ttf_parser::Face;

use super::{PageRect, clipping};
use crate::export::xml;
use crate::scene::Colour;
use crate::scene::assets::{INTER_BOLD, INTER_REGULAR};
use crate::scene::figure::Symbol;

pub(super) type Point = [f32; 2];

pub(super) const BLACK: Colour = Colour::hex(0x16191f);
pub(super) const GREY: Colour = Colour::hex(0x555c66);
pub(super) const WHITE: Colour = Colour::hex(0xffffff);

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: f32,
    pub is_bold: bool,
    pub colour: Colour,
}

impl Font {
    /// Journals ask for 5 to 7 pt.
    pub const TITLE: Self = Self { size: 7.0, is_bold: true, colour: BLACK };
    pub const TEXT: Self = Self { size: 6.0, is_bold: false, colour: BLACK };
    pub const SMALL: Self = Self { size: 5.0, is_bold: false, colour: GREY };

    pub fn line_height(self) -> f32 {
        self.size * 1.3
    }

    /// Without kerning. A letter that Inter lacks counts as a square.
    pub fn width(self, text: &str) -> f32 {
        static FACES: LazyLock<[Face; 2]> = LazyLock::new(|| {
            [INTER_REGULAR, INTER_BOLD].map(|font| Face::parse(font, 0).expect("a built-in font"))
        });
        let face = &FACES[usize::from(self.is_bold)];
        let (em, advance) = (face.units_per_em(), |c| face.glyph_hor_advance(face.glyph_index(c)?));
        let units: f32 = text.chars().map(|c| f32::from(advance(c).unwrap_or(em))).sum();
        units / f32::from(em) * self.size
    }

    /// A word that is wider than a line is broken.
    pub fn wrap(self, text: &str, width: f32) -> Vec<String> {
        let mut lines = Vec::<String>::new();
        for paragraph in text.lines() {
            let first = lines.len();
            for word in paragraph.split(' ') {
                match lines[first..].last_mut() {
                    Some(line) if self.width(&format!("{line} {word}")) <= width => {
                        *line += &format!(" {word}")
                    }
                    _ => lines.extend(self.broken(word, width)),
                }
            }
        }
        lines
    }

    fn broken(self, word: &str, width: f32) -> Vec<String> {
        let (mut parts, mut part) = (Vec::new(), String::new());
        for letter in word.chars() {
            if !part.is_empty() && self.width(&format!("{part}{letter}")) > width {
                parts.push(std::mem::take(&mut part));
            }
            part.push(letter);
        }
        parts.push(part);
        parts
    }
}

#[derive(Default)]
pub(super) struct Svg {
    pub body: String,
    clips: usize,
    /// While a clip is in force: what may be written, which reaches as far beyond it as a mark is wide.
    within: Option<PageRect>,
}

fn paint(role: &str, Colour([r, g, b, opacity]): Colour) -> String {
    let opacity = if opacity == 255 {
        String::new()
    } else {
        format!(r#" {role}-opacity="{:.2}""#, f32::from(opacity) / 255.0)
    };
    format!(r##"{role}="#{r:02x}{g:02x}{b:02x}"{opacity}"##)
}

impl Svg {
    fn put(&mut self, element: std::fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.body, "{element}");
    }

    /// `anchor` is SVG's: start, middle or end. `at` is on the baseline.
    pub fn text(&mut self, [x, y]: Point, anchor: &str, text: &str, font: Font) {
        let (weight, fill) = (if font.is_bold { 600 } else { 400 }, paint("fill", font.colour));
        self.put(format_args!(r#"<text x="{x:.2}" y="{y:.2}" font-size="{}" font-weight="{weight}" text-anchor="{anchor}" {fill}>{}</text>"#, font.size, xml::escape(text)));
    }

    /// Writes lines downwards from `top`, and returns their height.
    pub fn paragraph(&mut self, [x, top]: Point, width: f32, text: &str, font: Font) -> f32 {
        let lines = font.wrap(text, width);
        for (number, line) in lines.iter().enumerate() {
            let baseline = top + font.size + number as f32 * font.line_height();
            self.text([x, baseline], "start", line, font);
        }
        lines.len() as f32 * font.line_height()
    }

    pub fn upright_text(&mut self, [x, y]: Point, text: &str, font: Font) {
        self.put(format_args!(r#"<g transform="translate({x:.2} {y:.2}) rotate(-90)">"#));
        self.text([0.0; 2], "middle", text, font);
        self.put(format_args!("</g>"));
    }

    pub fn line(&mut self, points: &[Point], colour: Colour, width: f32, is_dashed: bool) {
        let dashes =
            if is_dashed { r#" stroke-dasharray="2.2 1.8""# } else { r#" stroke-linecap="round""# };
        for points in
            &self.within.map_or(vec![points.into()], |rect| clipping::lines_within(points, rect))
        {
            self.put(format_args!(r#"<polyline points="{}" fill="none" {} stroke-width="{width:.2}" stroke-linejoin="round"{dashes}/>"#, listed(points), paint("stroke", colour)));
        }
    }

    pub fn area(&mut self, corners: &[Point], colour: Colour) {
        let corners =
            self.within.map_or(corners.into(), |rect| clipping::area_within(corners, rect));
        let (corners, fill) = (listed(&corners), paint("fill", colour));
        (!corners.is_empty())
            .then(|| self.put(format_args!(r#"<polygon points="{corners}" {fill}/>"#)));
    }

    pub fn fill(&mut self, corner: Point, size: Point, colour: Colour) {
        self.area(&corners(corner, size)[..4], colour);
    }

    pub fn frame(&mut self, corner: Point, size: Point, colour: Colour, width: f32) {
        self.line(&corners(corner, size), colour, width, false);
    }

    pub fn disc(&mut self, [x, y]: Point, radius: f32, colour: Colour) {
        if self.within.is_some_and(|rect| !rect.holds([x, y])) {
            return;
        }
        let fill = paint("fill", colour);
        self.put(format_args!(r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}" {fill}/>"#));
    }

    pub fn ring(&mut self, [x, y]: Point, radius: f32, colour: Colour, width: f32) {
        if self.within.is_some_and(|rect| !rect.grown(radius).holds([x, y])) {
            return;
        }
        self.put(format_args!(r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}" fill="none" {} stroke-width="{width}"/>"#, paint("stroke", colour)));
    }

    /// With a white edge, so that it shows on anything.
    pub fn symbol(&mut self, symbol: Symbol, [x, y]: Point, radius: f32, colour: Colour) {
        for (grown, colour) in [(0.45, WHITE), (0.0, colour)] {
            let place = |scale: f32| move |&[dx, dy]: &Point| [x + dx * scale, y + dy * scale];
            match symbol {
                Symbol::Shape([]) => self.disc([x, y], radius * 0.9 + grown, colour),
                Symbol::Shape(corners) => {
                    self.area(&Vec::from_iter(corners.iter().map(place(radius + grown))), colour)
                }
                Symbol::Flag => {
                    let flag = [[0.0, 0.0], [0.0, -2.2], [1.5, -1.65], [0.0, -1.1]];
                    let flag = flag.each_ref().map(place(radius));
                    self.line(&flag, colour, 0.6 + 2.0 * grown, false);
                    self.area(&flag[1..], colour);
                }
            }
        }
    }

    /// One that `fits_pixels` of the page is drawn without smoothing.
    pub fn image(&mut self, [x, y]: Point, [width, height]: Point, png: &[u8], fits_pixels: bool) {
        let rendering = if fits_pixels { r#" image-rendering="optimizeSpeed""# } else { "" };
        let data = STANDARD.encode(png);
        self.put(format_args!(r#"<image x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" preserveAspectRatio="none"{rendering} xlink:href="data:image/png;base64,{data}"/>"#));
    }

    pub fn clipped<T>(
        &mut self,
        corner: Point,
        size: Point,
        draw: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.clips += 1;
        let (id, outline) = (self.clips, listed(&corners(corner, size)));
        self.put(format_args!(r#"<clipPath id="clip{id}"><polygon points="{outline}"/></clipPath><g clip-path="url(#clip{id})">"#));
        let outer = self.within.replace(PageRect { corner, size }.grown(6.0));
        let drawn = draw(self);
        self.within = outer;
        self.put(format_args!("</g>"));
        drawn
    }
}

fn corners([x, y]: Point, [width, height]: Point) -> [Point; 5] {
    [[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]]
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|[x, y]| format!("{x:.2},{y:.2}")).collect::<Vec<_>>().join(" ")
}
