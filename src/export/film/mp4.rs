//! An MP4, which the system's `ffmpeg` encodes.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::Frames;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::export::Output;

/// Most players take only these pixels, whose sides must be even.
const ENCODING: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709 -crf 20 -movflags +faststart -f mp4 -y";

/// It is ended with its film, however that ends.
struct Encoder(Child);

impl Drop for Encoder {
    fn drop(&mut self) {
        // It has mostly ended by itself.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub(super) fn check_for_ffmpeg(path: &Path) -> Result<()> {
    let cause = "an MP4 needs the program ffmpeg, which is not on the PATH. Install it (apt install ffmpeg, brew install ffmpeg or winget install ffmpeg), or write a .gif, or numbered PNGs such as frame-%04d.png.";
    let answer = Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output();
    answer.map(drop).map_err(|_| Error::file(path.display(), cause))
}

pub(super) fn write(frames: &Frames, output: Output, token: &CancelToken) -> Result<()> {
    let failed =
        |cause: String| Error::unsuitable(format!("ffmpeg could not write the film: {cause}"));
    let io_failed = |error: std::io::Error| failed(format!("{error}."));
    let ([width, height], rate) = (frames.size, frames.per_second);
    let input =
        format!("-loglevel error -f rawvideo -pix_fmt rgba -s {width}x{height} -r {rate} -i -");
    // A pipe that nobody reads would fill up, and stop it.
    let mut log = tempfile::tempfile().map_err(io_failed)?;
    // A path could be taken for an option, or for a protocol.
    let mut target = std::ffi::OsString::from("file:");
    target.push(output.draft_path());
    let mut command = Command::new("ffmpeg");
    command.args(input.split(' ').chain(ENCODING.split(' '))).arg(target);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone().map_err(io_failed)?);
    let mut encoder = Encoder(command.spawn().map_err(io_failed)?);

    let mut is_whole = true;
    if let Some(mut pipe) = encoder.0.stdin.take() {
        for rgba in frames.each(token) {
            is_whole = pipe.write_all(&rgba?).is_ok();
            if !is_whole {
                break;
            }
        }
    }
    let status = loop {
        match token.check().and_then(|()| encoder.0.try_wait().map_err(io_failed))? {
            Some(status) => break status,
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    };
    if status.success() && is_whole {
        return output.write(|_| Ok(()));
    }
    let mut said = Vec::new();
    log.rewind().and_then(|()| log.take(1000).read_to_end(&mut said)).map_err(io_failed)?;
    Err(failed(format!("{status}. {}", String::from_utf8_lossy(&said).trim())))
}
