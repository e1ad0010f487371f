//! A film's frames as MP4, as GIF or as numbered PNGs. Each appears whole or not at all.

mod gif;
mod mp4;
mod pngs;

use std::panic::resume_unwind;
use std::path::Path;

use super::Output;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::export::figure::BYTES_PER_PIXEL;
use crate::memory;

/// Of frames that are drawn side by side.
const MOST_AT_ONCE: usize = 8;

pub struct Frames {
    /// In pixels.
    pub size: [usize; 2],
    pub count: usize,
    pub per_second: usize,
    /// How many frames longer a GIF shows the last one, before it begins again.
    pub pause: usize,
    /// Gives one of them as opaque RGBA.
    pub draw: Box<dyn Fn(usize) -> Result<Vec<u8>> + Sync>,
}

/// Make it before the frames, so that what cannot be written is refused at once.
pub enum FilmFile {
    Gif(Output),
    Mp4(Output),
    Pngs(pngs::Names),
}

impl FilmFile {
    /// Gives the `output` back if its name is not that of a film.
    pub fn new(path: &Path, output: Output) -> Result<Result<Self, Output>> {
        Ok(match (output.format, pngs::Names::of(path)) {
            ("gif", _) => Ok(Self::Gif(output)),
            ("mp4", _) => Ok(mp4::check_for_ffmpeg(path).map(|()| Self::Mp4(output))?),
            ("png", Some(names)) => Ok(Self::Pngs(names)),
            _ => Err(output),
        })
    }

    pub fn write(self, frames: &Frames, token: &CancelToken) -> Result<()> {
        let [width, height] = frames.size;
        let job = || format!("A film of {width}×{height} pixels");
        memory::need(
            width * height * BYTES_PER_PIXEL * frames.at_once(),
            job,
            "Choose a smaller size.",
        )?;
        match self {
            Self::Gif(output) => gif::write(frames, output, token),
            Self::Mp4(output) => mp4::write(frames, output, token),
            Self::Pngs(names) => pngs::write(frames, &names, token),
        }
    }
}

impl Frames {
    /// In order, with the progress told.
    fn each(&self, token: &CancelToken) -> impl Iterator<Item = Result<Vec<u8>>> {
        let at_once = self.at_once();
        (0..self.count).step_by(at_once).flat_map(move |first| {
            token.enter_round("Drawing frames", first, self.count);
            // Threads of their own, since a frame waits for work that needs the pool.
            std::thread::scope(|scope| {
                let draw =
                    |number| scope.spawn(move || token.check().and_then(|()| (self.draw)(number)));
                let threads = Vec::from_iter((first..self.count.min(first + at_once)).map(draw));
                let drawn = threads.into_iter().map(|thread| thread.join());
                Vec::from_iter(
                    drawn.map(|frame| frame.unwrap_or_else(|panic| resume_unwind(panic))),
                )
            })
        })
    }

    fn at_once(&self) -> usize {
        rayon::current_num_threads().min(MOST_AT_ONCE)
    }
}
