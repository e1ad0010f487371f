//! A replay as an animated GIF.

use super::FigureRenderer;
use super::formats::bug;
use crate::basemap::Tone;
use crate::error::Result;
use crate::scene::figure::{Figure, ReplayFilm};
use crate::scene::palette::{HUES, hue};

impl FigureRenderer {
    /// It is 120 mm wide, at 150 dpi.
    pub fn film(mut self, film: &ReplayFilm) -> Result<Vec<u8>> {
        const FRAMES: usize = 41;
        const HUNDREDTHS_A_FRAME: u16 = 20;
        (self.choice.width_mm, self.choice.dpi) = (120.0, 150.0);
        let (mut frames, mut before) = (Vec::new(), Vec::new());
        for number in 0..FRAMES {
            self.token.enter_round("Drawing frames", number, FRAMES);
            let figure = Figure::of_panel(film.panel(number as f64 / (FRAMES - 1) as f64));
            let (rgba, size) = self.set(&figure)?.pixels(self.choice.dpi)?;
            let delay = HUNDREDTHS_A_FRAME * if number + 1 == FRAMES { 8 } else { 1 };
            frames.push(gif::Frame { delay, ..quantised(changes(&rgba, &before), size) });
            before = rgba;
        }
        let height = frames.iter().map(|frame| frame.height).max().unwrap_or(1);
        let mut encoder =
            gif::Encoder::new(Vec::new(), frames[0].width, height, &[]).map_err(bug)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(bug)?;
        frames.iter().try_for_each(|frame| encoder.write_frame(frame)).map_err(bug)?;
        encoder.into_inner().map_err(bug)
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
