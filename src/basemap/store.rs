//! Fetching the tiles in view, and only those, in the background.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use image::RgbaImage;
use parking_lot::{Condvar, Mutex};

use super::fetch::{Fetcher, Refusal};
use super::{TileId, TileOptions, TileSource};

/// OpenStreetMap's tile policy allows no more.
const CONNECTIONS: usize = 2;
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

/// Hands out each wanted tile once, from the cache or the network. After a failure it leaves the
/// server alone for a while, and then tries again.
pub struct TileStore(Arc<Shared>);

pub struct Arrival {
    pub tile: TileId,
    pub image: RgbaImage,
    /// Otherwise it is old, and a new one follows for as long as the tile is wanted.
    pub is_final: bool,
}

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    fetcher: Fetcher,
    first_pause: Duration,
    wake: Box<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
struct State {
    wanted: Vec<TileId>,
    /// The next step for each wanted tile that has had one. A new tile starts at the disk.
    progress: HashMap<TileId, Progress>,
    /// The server has none of these, so it is not asked again.
    missing: HashSet<TileId>,
    arrived: Vec<Arrival>,
    trouble: Option<Outage>,
    closed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Busy,
    NeedsServer,
    Done,
}

struct Outage {
    reason: String,
    pause: Duration,
    until: Instant,
}

impl TileStore {
    /// `wake` is called from another thread when there is a new tile or new trouble.
    pub fn new(options: TileOptions, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let threads = if options.source == TileSource::None { 0 } else { CONNECTIONS };
        let shared = Arc::new(Shared {
            state: Mutex::default(),
            changed: Condvar::new(),
            first_pause: options.first_pause,
            fetcher: Fetcher::new(options),
            wake: Box::new(wake),
        });
        for _ in 0..threads {
            let shared = shared.clone();
            std::thread::spawn(move || shared.serve());
        }
        Self(shared)
    }

    /// Replaces the tiles to get, most urgent first. What has left the view is never requested.
    pub fn want(&self, tiles: Vec<TileId>) {
        let mut state = self.0.state.lock();
        if state.wanted != tiles {
            let progress = &mut state.progress;
            progress.retain(|tile, step| *step == Progress::Busy || tiles.contains(tile));
            state.wanted = tiles;
            self.0.changed.notify_all();
        }
    }

    /// The tiles that came since the last call.
    pub fn arrivals(&self) -> Vec<Arrival> {
        std::mem::take(&mut self.0.state.lock().arrived)
    }

    /// The tiles' own credits, with the one that the user has `given`.
    pub fn credits(&self, given: &str) -> Vec<String> {
        self.0.fetcher.credits(given)
    }

    /// Why the server is being left alone, until it next answers.
    pub fn trouble(&self) -> Option<String> {
        self.0.state.lock().trouble.as_ref().map(|trouble| trouble.reason.clone())
    }

    /// Whether every wanted tile has come or is known not to exist.
    pub fn is_settled(&self) -> bool {
        let state = self.0.state.lock();
        state.wanted.iter().all(|tile| state.progress.get(tile) == Some(&Progress::Done))
    }
}

impl Drop for TileStore {
    fn drop(&mut self) {
        self.0.state.lock().closed = true;
        self.0.changed.notify_all();
    }
}

impl Shared {
    fn serve(&self) {
        while let Some((tile, from_server)) = self.next_task() {
            let (image, next) =
                if from_server { self.ask_server(tile) } else { self.ask_disk(tile) };
            let is_news = from_server || image.is_some();
            let mut state = self.state.lock();
            let is_final = next == Progress::Done;
            state.arrived.extend(image.map(|image| Arrival { tile, image, is_final }));
            state.progress.remove(&tile);
            if state.wanted.contains(&tile) {
                state.progress.insert(tile, next);
            }
            drop(state);
            self.changed.notify_all();
            if is_news {
                (self.wake)();
            }
        }
    }

    /// Waits for a tile to look for, and says whether at the server. `None` once the store is gone.
    fn next_task(&self) -> Option<(TileId, bool)> {
        let mut state = self.state.lock();
        while !state.closed {
            let until = state.trouble.as_ref().map(|trouble| trouble.until);
            let paused_until = until.filter(|&until| until > Instant::now());
            let at = |step: Option<Progress>| {
                state.wanted.iter().copied().find(|tile| state.progress.get(tile).copied() == step)
            };
            let from_server = || at(Some(Progress::NeedsServer)).filter(|_| paused_until.is_none());
            let from_disk = at(None).map(|tile| (tile, false));
            if let Some(task) = from_disk.or_else(|| Some((from_server()?, true))) {
                state.progress.insert(task.0, Progress::Busy);
                return Some(task);
            }
            match paused_until {
                Some(until) => drop(self.changed.wait_until(&mut state, until)),
                None => self.changed.wait(&mut state),
            }
        }
        None
    }

    /// An old tile is shown while a new one is fetched.
    fn ask_disk(&self, tile: TileId) -> (Option<RgbaImage>, Progress) {
        let (image, fresh) = self.fetcher.cached(tile).unzip();
        let is_final = fresh == Some(true) || self.state.lock().missing.contains(&tile);
        (image, if is_final { Progress::Done } else { Progress::NeedsServer })
    }

    fn ask_server(&self, tile: TileId) -> (Option<RgbaImage>, Progress) {
        let answer = self.fetcher.download(tile);
        let mut state = self.state.lock();
        let now = Instant::now();
        let earlier = state.trouble.take();
        if let Err(Refusal::Unavailable { reason, wait }) = answer {
            let (pause, not_before) = match earlier {
                // The other connection met the same trouble.
                Some(trouble) if trouble.until > now => (trouble.pause, trouble.until),
                Some(trouble) => ((trouble.pause * 2).min(LONGEST_PAUSE), now),
                None => (self.first_pause, now),
            };
            let until = not_before.max(now + pause.max(wait.unwrap_or_default()));
            state.trouble = Some(Outage { reason, pause, until });
            return (None, Progress::NeedsServer);
        }
        state.trouble = earlier.filter(|trouble| trouble.until > now);
        if answer.is_err() {
            state.missing.insert(tile);
        }
        (answer.ok(), Progress::Done)
    }
}
