//! A tile server on loopback.

use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use whither::basemap::{TileOptions, TileSource};

pub const TILE_COLOUR: [u8; 4] = [10, 200, 90, 255];

#[derive(Clone, Copy)]
pub enum Answer {
    Tile,
    /// A tile with these headers.
    TileWith(&'static str),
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
                let request = request(&stream);
                log.lock().unwrap().push((Instant::now(), request));
                match answers[number.min(answers.len() - 1)] {
                    Answer::Tile => respond(&stream, "200 OK", &png()),
                    Answer::TileWith(headers) => {
                        respond(&stream, &format!("200 OK\r\n{headers}"), &png())
                    }
                    Answer::Empty(status) => respond(&stream, status, b""),
                    Answer::Page => respond(&stream, "200 OK", b"<html>Please log in</html>"),
                    Answer::Silence => kept_waiting.push(stream),
                }
            }
        });
        Self { port, requests, cache: tempfile::tempdir().unwrap() }
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{{z}}/{{x}}/{{y}}.png", self.port)
    }

    pub fn options(&self) -> TileOptions {
        TileOptions {
            source: TileSource::Xyz(self.address()),
            offline: false,
            cache: Some(self.cache.path().to_owned()),
            most_cache_bytes: 1 << 30,
            timeout: Duration::from_secs(60),
            first_pause: Duration::from_millis(50),
        }
    }

    pub fn requests(&self) -> Vec<(Instant, String)> {
        self.requests.lock().unwrap().clone()
    }
}

/// A SOCKS5 proxy on loopback, which answers each request itself, with a tile. Returns its port, and
/// a message for each tile that was asked for.
pub fn socks_proxy() -> (u16, mpsc::Receiver<String>) {
    let (listener, (log, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let port = listener.local_addr().unwrap().port();
    let serve = move |mut stream: TcpStream| {
        let mut bytes = [0; 255];
        stream.read_exact(&mut bytes[..2])?;
        let methods = usize::from(bytes[1]);
        stream.read_exact(&mut bytes[..methods])?;
        stream.write_all(&[5, 0])?;
        // The request to connect to an IPv4 address.
        stream.read_exact(&mut bytes[..10])?;
        stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        log.send(request(&stream)).map_err(std::io::Error::other)?;
        respond(&stream, "200 OK", &png());
        std::io::Result::Ok(())
    };
    std::thread::spawn(move || {
        listener.incoming().flatten().for_each(|stream| drop(serve(stream)))
    });
    (port, requests)
}

/// Its line and its headers.
fn request(stream: &TcpStream) -> String {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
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
