//! The base map of a figure: one picture, and never one with holes.

use image::{RgbaImage, imageops};
use rayon::prelude::*;

use super::fetch::Fetcher;
use super::retry::Retries;
use super::{Outlines, TILE_PIXELS, TileId, TileOptions, TileSource, Tone};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::geo::{Aspect, WorldPoint};

/// A larger picture is made from coarser tiles.
const MOST_TILES: i64 = 300;
/// Tiles this many levels coarser than the picture still beat the built-in map.
const COARSER_LEVELS: u8 = 4;

pub struct Backdrop {
    fetcher: Fetcher,
    retries: Retries,
    source: TileSource,
    /// What the user gave as the credit of the tiles.
    credit: String,
    outlines: Outlines,
}

/// What a picture shows.
#[derive(Clone, Copy)]
pub struct Window {
    pub aspect: Aspect,
    pub centre: WorldPoint,
    /// The zoom at which lines have their usual widths, and the pixels for each of its own.
    pub zoom: f64,
    pub density: f64,
    pub pixels: [u32; 2],
}

#[derive(Clone)]
pub struct Picture {
    pub image: RgbaImage,
    pub credits: Vec<String>,
    /// The source's pixels for each of the picture's, up to 1.
    pub fineness: f64,
    /// Tiles were wanted, but the built-in map had to stand in.
    pub lacks_tiles: bool,
}

impl Backdrop {
    /// OpenStreetMap's tiles come from the disk alone: its policy allows fetching only what a
    /// person is looking at.
    pub fn new(options: &TileOptions, credit: &str, outlines: Outlines) -> Result<Self> {
        let offline = options.offline || options.source == TileSource::OpenStreetMap;
        let fetcher = Fetcher::new(TileOptions { offline, ..options.clone() });
        if let Some(Err(reason)) = fetcher.archive() {
            return Err(Error::unsuitable(format!("{reason}.")));
        }
        let (source, credit) = (options.source.clone(), credit.to_owned());
        Ok(Self { fetcher, retries: Retries::new(), source, credit, outlines })
    }

    /// Why the server was given up on, if it was.
    pub fn failure(&self) -> Option<String> {
        self.retries.failure()
    }

    pub fn picture(&self, window: Window, token: &CancelToken) -> Result<Picture> {
        let (drawn_zoom, scale) =
            (window.zoom.round() as u8, (window.density * 1.42).ceil().min(16.0) as u32);
        let finest = window.zoom + window.density.log2();
        let tiled = |mut image: RgbaImage, source_zoom: f64| {
            Tone::Light.mute(&mut image);
            Picture {
                image,
                credits: self.fetcher.credits(&self.credit),
                fineness: (source_zoom - finest).min(0.0).exp2(),
                lacks_tiles: false,
            }
        };
        let archive = self.fetcher.archive().and_then(|archive| archive.as_ref().ok());
        let has_tiles = self.source != TileSource::None && window.aspect == Aspect::Normal;
        let found = match archive {
            _ if !has_tiles => None,
            Some(archive) if archive.is_vector => window
                .mosaic(drawn_zoom, token, |tile| Some((archive.image(tile, scale)?.0, 99)))
                .map(|(image, _)| tiled(image, finest)),
            _ => {
                let deepest = (finest.ceil() as u8).min(TileSource::DEEPEST_ZOOM);
                let get = |tile: TileId| match archive {
                    Some(archive) => archive.image(tile, 1),
                    None => Some((self.retries.tile(&self.fetcher, tile, token)?, tile.zoom)),
                };
                let mut zooms = (deepest.saturating_sub(COARSER_LEVELS)..=deepest).rev();
                let mosaic = zooms.find_map(|zoom| window.mosaic(zoom, token, get));
                mosaic.map(|(image, zoom)| tiled(image, f64::from(zoom)))
            }
        };
        let built_in = || {
            let outlines = self.outlines.in_aspect(window.aspect);
            let draw = |tile| Some((outlines.draw(tile, Tone::Light, scale), 0));
            let (image, _) = window.mosaic(drawn_zoom, token, draw)?;
            // Far inland or close up, the built-in map is one plain colour, which is nobody's work.
            let is_plain = image.pixels().all(|pixel| {
                pixel.0.iter().zip(image[(0, 0)].0).all(|(own, first)| own.abs_diff(first) <= 1)
            });
            let sources = outlines.credits().iter().copied().filter(|_| !is_plain);
            let credits = window.aspect.name().into_iter().chain(sources);
            let credits = credits.map(String::from).collect();
            Some(Picture { image, credits, fineness: 1.0, lacks_tiles: has_tiles })
        };
        let picture = found.or_else(built_in);
        token.check()?;
        picture.ok_or_else(|| {
            Error::unsuitable("The figure's map is too large to draw. Make it narrower.")
        })
    }
}

impl Window {
    /// The picture from the tiles of `zoom`, and the coarsest zoom that any was made from. `None`
    /// if one is missing.
    fn mosaic(
        self,
        zoom: u8,
        token: &CancelToken,
        get: impl Fn(TileId) -> Option<(RgbaImage, u8)> + Sync,
    ) -> Option<(RgbaImage, u8)> {
        let side = 1i64 << zoom;
        let tiles_per_pixel =
            (f64::from(zoom) - self.zoom).exp2() / self.density / f64::from(TILE_PIXELS);
        let centre = [self.centre.x, self.centre.y]
            .map(|unit| f64::from(unit) / WorldPoint::SIDE * side as f64);
        let place = |axis: usize, pixel: u32| {
            let from_middle = f64::from(pixel) + 0.5 - f64::from(self.pixels[axis]) / 2.0;
            let place = centre[axis] + from_middle * tiles_per_pixel;
            // The world repeats to the sides. Above and below, its last row goes on.
            if axis == 0 { place } else { place.clamp(0.0, side as f64 - 1e-6) }
        };
        let [(left, columns), (top, rows)] = [0, 1].map(|axis| {
            let [first, last] =
                [0, self.pixels[axis] - 1].map(|pixel| place(axis, pixel).floor() as i64);
            (first, last - first + 1)
        });
        let numbers = Some(0..columns * rows).filter(|numbers| numbers.end <= MOST_TILES)?;
        let tile = |number: i64| {
            let (x, y) = ((left + number % columns).rem_euclid(side), top + number / columns);
            token.check().ok().and_then(|()| get(TileId { zoom, x: x as u32, y: y as u32 }))
        };
        // In two halves, so that a server never has more connections than the window gives it.
        let half = (numbers.end as usize / 2).max(2);
        let numbers = Vec::from_iter(numbers).into_par_iter().with_min_len(half);
        let tiles: Vec<_> = numbers.map(tile).collect::<Option<_>>()?;
        let pixel = |x: u32, y: u32| {
            let [across, down] = [place(0, x) - left as f64, place(1, y) - top as f64];
            let (image, _) = &tiles[down as usize * columns as usize + across as usize];
            imageops::sample_bilinear(image, across.fract() as f32, down.fract() as f32)
                .unwrap_or([255; 4].into())
        };
        let mut image = RgbaImage::new(self.pixels[0], self.pixels[1]);
        image.par_chunks_mut(4 * self.pixels[0] as usize).enumerate().for_each(|(y, row)| {
            (0..).zip(row.as_chunks_mut().0).for_each(|(x, out)| *out = pixel(x, y as u32).0);
        });
        Some((image, tiles.iter().map(|&(_, zoom)| zoom).min()?))
    }
}
