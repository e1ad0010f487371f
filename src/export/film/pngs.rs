//! A numbered PNG for each frame.

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::Frames;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::export::Output;
use crate::export::figure::png;

/// A file's name with `%d` or such as `%04d` where the number goes.
pub struct Names {
    pattern: PathBuf,
    around: [String; 2],
    digits: usize,
}

impl Names {
    pub(super) fn of(path: &Path) -> Option<Self> {
        let (before, rest) = path.file_name()?.to_str()?.split_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
        Some(Self { pattern: path.into(), around: [before, after].map(String::from), digits })
    }

    /// From 1.
    fn path(&self, number: usize) -> PathBuf {
        let Self { pattern, around: [before, after], digits } = self;
        pattern.with_file_name(format!("{before}{number:0digits$}{after}"))
    }
}

pub(super) fn write(frames: &Frames, names: &Names, token: &CancelToken) -> Result<()> {
    // Frames cannot all be replaced in one step, and one too many would join the new film.
    if let Some(old) =
        (1..=frames.count + 1).map(|number| names.path(number)).find(|path| path.exists())
    {
        return Err(Error::file(
            old.display(),
            "this frame is there already. Remove the old frames, or give another name.",
        ));
    }
    let failed = |error: io::Error| Error::file(names.pattern.display(), error);
    // Nothing appears until the last frame is drawn.
    let folder = names.pattern.with_file_name(".");
    let (mut spool, mut lengths) = (tempfile::tempfile_in(folder).map_err(failed)?, Vec::new());
    for rgba in frames.each(token) {
        let bytes = png(&rgba?, frames.size, None, token)?;
        spool.write_all(&bytes).map_err(failed)?;
        lengths.push(bytes.len() as u64);
    }
    spool.rewind().map_err(failed)?;
    for (number, length) in (1..).zip(lengths) {
        let output = token.check().and_then(|()| Output::new(&names.path(number), &["png"], []));
        let copy =
            |out: &mut (dyn Write + Send)| io::copy(&mut (&spool).take(length), out).map(drop);
        output.and_then(|output| output.write(copy)).inspect_err(|_| {
            (1..number).for_each(|written| drop(std::fs::remove_file(names.path(written))))
        })?;
    }
    Ok(())
}
