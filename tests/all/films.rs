//! Films of a playback and of a replay, as GIF, numbered PNGs and MP4.

use std::fs::{self, File};

use whither::{CancelToken, Data, Error, Options};

use crate::program::{Scratch, forking_trips};
use crate::time::commuter;

const PLAYBACK: &str =
    "figure ada.csv --kind playback --tiles none --film-size 321x200 --film-length 2 --fps 6";

fn files(scratch: &Scratch) -> Vec<String> {
    let entries = fs::read_dir(scratch.path(".")).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Its size, its frames and its length in hundredths of a second.
fn gif(scratch: &Scratch) -> ([u16; 2], usize, u16) {
    let mut decoder =
        gif::DecodeOptions::new().read_info(File::open(scratch.path("f.gif")).unwrap()).unwrap();
    let size = [decoder.width(), decoder.height()];
    let delays =
        Vec::from_iter(std::iter::from_fn(|| Some(decoder.read_next_frame().unwrap()?.delay)));
    (size, delays.len(), delays.iter().sum())
}

#[test]
fn a_gif_has_the_chosen_size_length_and_rate() {
    let scratch = commuter();
    scratch.json(&format!("{PLAYBACK} --out f.gif"));
    assert_eq!(gif(&scratch), ([321, 200], 12, 200));
    scratch.write("trips.csv", forking_trips(60, 12));
    scratch.json("figure trips.csv --kind replay --tiles none --film-size 400x300 --film-length 1 --fps 3 --out f.gif");
    assert_eq!(gif(&scratch), ([400, 300], 3, 100));
}

#[test]
fn numbered_pictures_show_the_traffic_move_and_never_mix_with_older_ones() {
    let scratch = commuter();
    scratch.json(&format!("{PLAYBACK} --fold day --show 7 --out f-%03d.png"));
    assert_eq!(
        files(&scratch)[1..],
        Vec::from_iter((1..=12).map(|number| format!("f-{number:03}.png")))
    );
    // Ada is drawn in the first hue, and goes north between 7:30 and 7:50.
    let highest = |name: &str| {
        let picture = image::open(scratch.path(name)).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (321, 200));
        let hers = picture
            .enumerate_pixels()
            .filter(|&(_, y, pixel)| y > 40 && pixel.0 == [0x00, 0x72, 0xb2]);
        hers.map(|(_, y, _)| y).min().unwrap()
    };
    let rows = ["f-002.png", "f-005.png", "f-008.png", "f-012.png"].map(highest);
    assert!(rows[0] == rows[1] && rows[1] > rows[2] + 10 && rows[2] > rows[3] + 10, "{rows:?}");
    assert!(scratch.refusal(&format!("{PLAYBACK} --out f-%03d.png")).contains("is there already"));
}

#[test]
fn without_ffmpeg_it_says_how_to_get_it_and_writes_nothing() {
    let scratch = commuter();
    let output = scratch
        .command(&format!("{PLAYBACK} --out f.mp4"))
        .env("PATH", scratch.path("none"))
        .output()
        .unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("apt install ffmpeg"));
    assert_eq!((output.status.code(), files(&scratch)), (Some(1), vec!["ada.csv".to_owned()]));
}

fn cancelled_film_leaves_the_old_file(name: &str) {
    let (scratch, token) = (commuter(), CancelToken::default());
    scratch.write(name, "old");
    let options = Options::new().set("kind", "playback").unwrap().set("film-length", 600).unwrap();
    let data = Data::open_with(
        &[scratch.path("ada.csv")],
        &options.set("film-size", "200x200").unwrap(),
        &token,
    )
    .unwrap();
    std::thread::scope(|scope| {
        let writing = scope.spawn(|| data.save_figure(scratch.path(name)));
        while !writing.is_finished()
            && !matches!(token.progress(), ("Drawing frames", Some(0.001..)))
        {
            std::thread::yield_now();
        }
        token.cancel();
        assert!(matches!(writing.join().unwrap(), Err(Error::Cancelled)));
    });
    assert_eq!((files(&scratch).len(), scratch.read(name)), (2, "old".into()));
}

#[test]
fn a_cancelled_film_leaves_nothing() {
    ["f.gif", "f-%d.png"].into_iter().for_each(cancelled_film_leaves_the_old_file);
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp4_has_the_chosen_length_and_rate_and_is_whole_or_absent() {
    let scratch = commuter();
    scratch.json(&format!("{PLAYBACK} --out=-a:b.mp4"));
    let asked = "-v error -count_frames -show_entries stream=width,height,pix_fmt,duration,nb_read_frames -of csv=p=0";
    let probe = std::process::Command::new("ffprobe")
        .args(asked.split(' '))
        .arg(scratch.path("-a:b.mp4"))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8(probe.stdout).unwrap().trim(), "322,200,yuv420p,2.000000,12");
    cancelled_film_leaves_the_old_file("f.mp4");
}
