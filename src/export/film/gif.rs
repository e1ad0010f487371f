//! An animated GIF with one palette, in which a frame holds only what has changed.

use color_quant::NeuQuant;
use rayon::prelude::*;

use super::Frames;
use crate::basemap::Tone;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::export::Output;
use crate::export::figure::{bug, detached};
use crate::scene::palette::{HUES, hue};

/// The one index that is no colour.
const UNCHANGED: u8 = 255;
/// Browsers slow down a frame that is shorter than two hundredths of a second.
const MOST_PER_SECOND: usize = 50;

pub(super) fn write(frames: &Frames, output: Output, token: &CancelToken) -> Result<()> {
    if frames.per_second > MOST_PER_SECOND {
        return Err(Error::unsuitable(
            "A GIF has at most 50 frames a second. Lower the rate, or write an MP4.",
        ));
    }
    let sample = sample(frames)?;
    let colours = detached(token, move || Ok(NeuQuant::new(3, UNCHANGED.into(), &sample)))?;
    let [width, height] = frames.size.map(|side| side as u16);
    let mut encoder =
        gif::Encoder::new(Vec::new(), width, height, &colours.color_map_rgb()).map_err(bug)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(bug)?;
    // What the film shows so far: each pixel as it was drawn, and its index.
    let mut shown = vec![([0; 4], UNCHANGED); frames.size[0] * frames.size[1]];
    for (number, rgba) in frames.each(token).enumerate() {
        let index = |(&pixel, (old, index)): (&[u8; 4], &mut ([u8; 4], u8))| {
            let new = if std::mem::replace(old, pixel) == pixel {
                *index
            } else {
                colours.index_of(&pixel) as u8
            };
            if std::mem::replace(index, new) == new { UNCHANGED } else { new }
        };
        let buffer: Vec<_> = rgba?.as_chunks().0.par_iter().zip(&mut shown).map(index).collect();
        let next = number + 1 + if number + 1 == frames.count { frames.pause } else { 0 };
        let [start, end] = [number, next].map(|frame| 100 * frame / frames.per_second);
        let (delay, transparent) = ((end - start) as u16, Some(UNCHANGED));
        let frame = gif::Frame {
            width,
            height,
            delay,
            transparent,
            buffer: buffer.into(),
            ..<_>::default()
        };
        encoder.write_frame(&frame).map_err(bug)?;
    }
    let bytes = encoder.into_inner().map_err(bug)?;
    output.write(|out| out.write_all(&bytes))
}

/// Pixels from three frames. Markers are too small to earn colours of their own, so the hues join them.
fn sample(frames: &Frames) -> Result<Vec<u8>> {
    const PIXELS: usize = 60_000;
    let mut pixels = Vec::new();
    for number in [0, frames.count / 2, frames.count - 1] {
        let rgba = (frames.draw)(number)?;
        let all = rgba.as_chunks::<4>().0;
        // Wide plain ground would otherwise take most of the colours.
        let varied: Vec<_> =
            all.chunk_by(|a, b| a == b).flat_map(|same| same.iter().step_by(32)).collect();
        pixels.extend(varied.iter().step_by(varied.len() / PIXELS + 1).copied());
    }
    let share = pixels.len() / 100 + 100;
    pixels.extend((0..HUES).flat_map(|number| vec![hue(number, Tone::Light).0; share]));
    pixels.extend(vec![[255; 4]; 4 * share]);
    Ok(pixels.into_flattened())
}
