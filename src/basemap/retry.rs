//! Getting the tiles of a figure, which can wait for its server only briefly.

use std::num::NonZero;
use std::time::{Duration, Instant};

use image::RgbaImage;
use lru::LruCache;
use parking_lot::Mutex;

use super::TileId;
use super::fetch::{Fetcher, Refusal};
use crate::cancel::CancelToken;

/// A server that asks for a longer pause, or for more pauses, is left alone instead.
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
const MOST_PAUSES: usize = 3;
/// How soon a wait notices that it was cancelled.
const CANCEL_POLL: Duration = Duration::from_millis(100);
/// As many as one picture can have.
const MOST_REMEMBERED: NonZero<usize> = NonZero::new(300).unwrap();

/// What one figure knows of its server.
pub(super) struct Retries(Mutex<State>);

struct State {
    not_before: Instant,
    pauses: usize,
    /// Why the server is asked no more.
    failure: Option<String>,
    /// Each frame of a film needs the same tiles, which the disk may not be allowed to keep.
    answers: LruCache<TileId, Option<RgbaImage>>,
}

impl Retries {
    pub fn new() -> Self {
        let answers = LruCache::new(MOST_REMEMBERED);
        Self(State { not_before: Instant::now(), pauses: 0, failure: None, answers }.into())
    }

    pub fn failure(&self) -> Option<String> {
        self.0.lock().failure.clone()
    }

    /// An old tile serves if the server gives no new one.
    pub fn tile(&self, fetcher: &Fetcher, tile: TileId, token: &CancelToken) -> Option<RgbaImage> {
        match fetcher.cached(tile) {
            Some((image, true)) => Some(image),
            old => self.download(fetcher, tile, token).or(old.map(|(image, _)| image)),
        }
    }

    fn download(&self, fetcher: &Fetcher, tile: TileId, token: &CancelToken) -> Option<RgbaImage> {
        while token.check().is_ok() {
            let wait = {
                let mut state = self.0.lock();
                match state.answers.get(&tile).cloned() {
                    Some(answer) => return answer,
                    None if state.failure.is_some() => return None,
                    None => state.not_before.saturating_duration_since(Instant::now()),
                }
            };
            if !wait.is_zero() {
                std::thread::sleep(wait.min(CANCEL_POLL));
                continue;
            }
            let answer = fetcher.download(tile);
            let mut state = self.0.lock();
            match answer {
                Err(Refusal::Unavailable { reason, wait }) => state.pause(reason, wait),
                answer => drop(state.answers.put(tile, answer.ok())),
            }
        }
        None
    }
}

impl State {
    fn pause(&mut self, reason: String, wait: Option<Duration>) {
        let now = Instant::now();
        // The other connection may have met the same pause.
        self.pauses += usize::from(self.not_before <= now);
        match wait.filter(|&wait| wait <= LONGEST_PAUSE && self.pauses <= MOST_PAUSES) {
            Some(wait) => self.not_before = self.not_before.max(now + wait),
            None => drop(self.failure.get_or_insert(reason)),
        }
    }
}
