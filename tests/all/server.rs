//! A tile server on loopback.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use whither::basemap::{TileOptions, TileSource};

pub const TILE_COLOUR: [u8; 4] = [10, 200, 90, 255];

#[derive(Clone, Copy)]
pub enum Answer {
    Tile,
    /// A status line's end, and any headers.
    Empty(&'static str),
    Page,
    Silence,
}

pub struct Server {
    port: u16,
    /// When each came, and its line and headers.
    requests: Arc<Mutex<Vec<(Instant, String)>>>,
    cache: tempfile::TempDir,
}

impl Server {
    /// Gives `answers` in turn, and the last from then on.
    pub fn new(answers: &'static [Answer]) -> Self {
        let (listener, requests) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<_>>>::default());
        let (port, log) = (listener.local_addr().unwrap().port(), requests.clone());
        std::thread::spawn(move || {
            let mut kept_waiting = Vec::new();
            for (number, stream) in listener.incoming().map(Result::unwrap).enumerate() {
                let lines = BufReader::new(&stream)
                    .lines()
                    .map_while(Result::ok)
                    .take_while(|line| !line.is_empty());
                let request = lines.collect::<Vec<_>>().join("\n");
                log.lock().unwrap().push((Instant::now(), request));
                match answers[number.min(answers.len() - 1)] {
                    Answer::Tile => respond(&stream, "200 OK", &png()),
                    Answer::Empty(status) => respond(&stream, status, b""),
                    Answer::Page => respond(&stream, "200 OK", b"<html>Please log in</html>"),
                    Answer::Silence => kept_waiting.push(stream),
                }
            }
        });
        Self { port, requests, cache: tempfile::tempdir().unwrap() }
    }

    pub fn options(&self) -> TileOptions {
        TileOptions {
            source: TileSource::Xyz(format!(
                "http://127.0.0.1:{}/{{z}}/{{x}}/{{y}}.png",
                self.port
            )),
            offline: false,
            cache: Some(self.cache.path().to_owned()),
            timeout: Duration::from_secs(60),
            first_pause: Duration::from_millis(50),
        }
    }

    pub fn requests(&self) -> Vec<(Instant, String)> {
        self.requests.lock().unwrap().clone()
    }
}

fn respond(mut stream: &TcpStream, status: &str, body: &[u8]) {
    let head =
        format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    // The client may have gone with its test.
    let _ = stream.write_all(&[head.as_bytes(), body].concat());
}

pub fn png() -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(256, 256, TILE_COLOUR.into())
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

/// Waits for something that another thread brings about. The limit only keeps a failure from hanging.
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}
