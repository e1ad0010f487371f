//! The base map's tiles as textures, behind walkers' `Tiles` trait.

use std::num::NonZero;

use egui::{Color32, ColorImage, Context, Rect, TextureHandle, TextureOptions, pos2, vec2};
use image::RgbaImage;
use lru::LruCache;
use rayon::prelude::*;
use walkers::sources::Attribution;
use walkers::{Canvas, Layer, MapMemory, Projector, Tile, TilePiece, Tiles};

use crate::core::basemap::{
    Outlines, TILE_PIXELS, TileId, TileOptions, TileSource, TileStore, Tone,
};
use crate::core::geo::{Aspect, LatLon};
use crate::core::scene::figure::Area;
use crate::core::{Lane, Query, Sample};

/// Twice what a 4K screen shows at the smallest scale of a tile.
const MOST_TEXTURES: NonZero<usize> = NonZero::new(600).unwrap();
/// A fetched tile enlarged further than this is worse than the outlines.
const MOST_ENLARGEMENTS: u8 = 4;

/// A tile of the built-in map. One frame may show maps in two aspects.
type DrawnTile = (Aspect, TileId);

/// What else the built-in map's tiles depend on.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    outlines: Outlines,
    tone: Tone,
    scale: u32,
}

pub struct BaseMap {
    store: TileStore,
    pub options: TileOptions,
    pub overlay: Option<std::sync::Arc<crate::core::Overlay>>,
    /// What the user gave as the credit of the tiles.
    pub given_credit: String,
    /// That of the map that is being drawn, or was drawn last.
    pub(super) aspect: Aspect,
    look: Look,
    samples: Vec<Sample>,
    /// With whether no newer one is to come.
    fetched: LruCache<TileId, (TextureHandle, bool)>,
    drawn: LruCache<DrawnTile, TextureHandle>,
    drawing: Query<(Vec<DrawnTile>, Look), Vec<ColorImage>>,
    frame: Frame,
    /// Where the pointer is over a map in this frame.
    pub pointer: Option<LatLon>,
    /// What the first map of this frame shows.
    pub area: Option<Area>,
    /// That of the map that was drawn last, in this frame or an earlier one.
    pub last_camera: Option<crate::core::scene::Camera>,
    pub brush: super::Brush,
}

/// What the maps of one frame asked for and got.
#[derive(Default)]
struct Frame {
    to_fetch: Vec<TileId>,
    to_draw: Vec<DrawnTile>,
    shows_fetched: bool,
    shows_drawn: bool,
}

impl BaseMap {
    pub fn new(options: TileOptions, ctx: &Context) -> Self {
        let ctx = ctx.clone();
        Self {
            options: options.clone(),
            overlay: None,
            given_credit: String::new(),
            aspect: Aspect::Normal,
            store: TileStore::new(options, move || ctx.request_repaint()),
            look: Look { outlines: Outlines::World, tone: Tone::default(), scale: 0 },
            samples: Vec::new(),
            fetched: LruCache::new(MOST_TEXTURES),
            drawn: LruCache::new(MOST_TEXTURES),
            drawing: Query::default(),
            frame: Frame::default(),
            pointer: None,
            area: None,
            last_camera: None,
            brush: <_>::default(),
        }
    }

    pub fn switch(&mut self, source: TileSource, ctx: &Context) {
        if source != self.options.source {
            *self = Self::new(TileOptions { source, ..self.options.clone() }, ctx);
            ctx.request_repaint();
        }
    }

    /// Call it before the maps of a frame.
    pub fn begin(&mut self, ctx: &Context, tone: Tone, samples: &[Sample]) {
        let outlines = Outlines::around(samples);
        let look = Look { outlines, tone, scale: if ctx.pixels_per_point() > 1.3 { 2 } else { 1 } };
        if look != self.look {
            self.store.want(Vec::new());
            self.fetched.clear();
            self.drawn.clear();
        }
        self.area = None;
        (self.look, self.samples, self.frame, self.pointer) =
            (look, samples.to_vec(), Frame::default(), None);
        for mut arrival in self.store.arrivals() {
            tone.mute(&mut arrival.image);
            self.fetched
                .put(arrival.tile, (texture(ctx, picture(&arrival.image)), arrival.is_final));
        }
    }

    /// Call it after them, to get the tiles that they lacked.
    pub fn end(&mut self, ctx: &Context) {
        self.store.want(std::mem::take(&mut self.frame.to_fetch));
        let tiles = std::mem::take(&mut self.frame.to_draw);
        if tiles.is_empty() {
            self.drawing.rest();
        } else {
            let job = (&crate::app::worker(ctx), Lane::Drawing);
            self.drawing.ask(job, (tiles, self.look), |(tiles, look), _, _| {
                let draw = |&(aspect, tile): &DrawnTile| {
                    picture(&look.outlines.in_aspect(aspect).draw(tile, look.tone, look.scale))
                };
                Ok(tiles.par_iter().map(draw).collect())
            });
        }
        if let Some(((tiles, look), pictures)) = self.drawing.take() {
            for (tile, picture) in tiles.into_iter().zip(pictures).filter(|_| look == self.look) {
                self.drawn.put(tile, texture(ctx, picture));
            }
            ctx.request_repaint();
        }
    }

    pub fn ground(&self) -> Color32 {
        let [r, g, b] = self.look.tone.ground();
        Color32::from_rgb(r, g, b)
    }

    /// For what the maps of this frame show.
    pub fn credit(&self) -> String {
        let tiles = self.store.credits(&self.given_credit);
        let outlines = self.look.outlines.credits().iter().filter(|_| self.frame.shows_drawn);
        let samples = self.samples.iter().map(|sample| sample.credit());
        let mut credits: Vec<_> = samples
            .chain(self.aspect.name())
            .chain(tiles.iter().map(String::as_str).filter(|_| self.frame.shows_fetched))
            .chain(outlines.copied())
            .collect();
        credits.dedup();
        credits.join(" · ")
    }

    /// A sentence, while there are no tiles to be had.
    pub fn notice(&self) -> Option<String> {
        if self.aspect != Aspect::Normal && self.options.source != TileSource::None {
            return Some("Tiles end at 85°, so polar data has the built-in map".into());
        }
        if let Some(reason) = self.store.trouble() {
            return Some(format!("Map tiles are unavailable: {reason}. Trying again later."));
        }
        let is_cut_off = self.options.offline && self.options.source.is_served();
        is_cut_off.then(|| "Offline: cached tiles and the built-in map".into())
    }

    fn fetched_piece(&mut self, tile: TileId) -> Option<TilePiece> {
        let deepest = tile.ancestor(TileSource::DEEPEST_ZOOM);
        if !self.fetched.peek(&deepest).is_some_and(|&(_, is_final)| is_final) {
            want(&mut self.frame.to_fetch, deepest);
        }
        let mut zooms = (deepest.zoom.saturating_sub(MOST_ENLARGEMENTS)..=deepest.zoom).rev();
        zooms.find_map(|zoom| Some(piece(&self.fetched.get(&tile.ancestor(zoom))?.0, tile, zoom)))
    }
}

fn want<T: PartialEq>(list: &mut Vec<T>, tile: T) {
    list.extend(Some(tile).filter(|tile| !list.contains(tile)));
}

impl Tiles for BaseMap {
    fn at(&mut self, id: walkers::TileId) -> Option<TilePiece> {
        let side = 1 << id.zoom;
        let tile = (id.y < side).then_some(TileId { zoom: id.zoom, x: id.x % side, y: id.y })?;
        let aspect = self.aspect;
        if aspect == Aspect::Normal
            && let Some(piece) = self.fetched_piece(tile)
        {
            self.frame.shows_fetched = true;
            return Some(piece);
        }
        if !self.drawn.contains(&(aspect, tile)) {
            want(&mut self.frame.to_draw, (aspect, tile));
        }
        self.frame.shows_drawn = true;
        (0..=tile.zoom).rev().find_map(|zoom| {
            Some(piece(self.drawn.get(&(aspect, tile.ancestor(zoom)))?, tile, zoom))
        })
    }

    /// walkers does not draw this; [`BaseMap::credit`] is what the map shows.
    fn attribution(&self) -> Attribution {
        Attribution { text: "", url: "", logo_light: None, logo_dark: None }
    }

    fn tile_size(&self) -> u32 {
        TILE_PIXELS
    }
}

/// The part of its ancestor at `zoom` that shows `tile`.
fn piece(texture: &TextureHandle, tile: TileId, zoom: u8) -> TilePiece {
    let parts = 1u32 << (tile.zoom - zoom);
    let corner = pos2((tile.x % parts) as f32, (tile.y % parts) as f32) / parts as f32;
    let part = Rect::from_min_size(corner, vec2(1.0, 1.0) / parts as f32);
    TilePiece::new(Tile::Raster(texture.clone()), part)
}

fn picture(image: &RgbaImage) -> ColorImage {
    ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], image)
}

fn texture(ctx: &Context, picture: ColorImage) -> TextureHandle {
    ctx.load_texture("tile", picture, TextureOptions::LINEAR)
}

/// walkers' world ends at the antimeridian, so it is drawn again where the map reaches past that.
pub(super) struct AroundTheGlobe<'a>(pub &'a mut BaseMap);

impl Layer for AroundTheGlobe<'_> {
    fn draw(&mut self, canvas: &mut Canvas, projector: &Projector) {
        let rect = projector.clip_rect();
        let [west, centre, east] = [rect.left_center(), rect.center(), rect.right_center()]
            .map(|p| projector.unproject(p.to_vec2()));
        let turns = ((west.x() + 180.0) / 360.0).floor() as i32
            ..=((east.x() + 180.0) / 360.0).floor() as i32;
        for turn in turns {
            let mut memory = MapMemory::default();
            let _ = memory.set_zoom(projector.zoom());
            let centre = walkers::lon_lat(centre.x() - 360.0 * f64::from(turn), centre.y());
            let turned = Projector::new(rect, projector.projection(), &memory, centre);
            Layer::draw(&mut self.0, canvas, if turn == 0 { projector } else { &turned });
        }
    }
}
