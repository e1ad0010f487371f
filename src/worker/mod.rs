//! Jobs in the background. The window asks, and never waits.

mod query;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

pub use query::{Answer, Post, Query};

use crate::cancel::CancelToken;

/// Whom a query's jobs serve, with the name that the status bar shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    /// The result that the user is waiting for. The status bar reports it.
    Foreground(&'static str),
    /// Results that may follow later. They run at a lower priority.
    Background(&'static str),
    /// Hints that nothing waits for. They run at a lower priority, and make no view stale.
    Idle(&'static str),
    /// Pictures: redrawn so often that reporting or cancelling them would be noise.
    Drawing,
}

impl Lane {
    fn name(self) -> &'static str {
        if let Self::Foreground(name) | Self::Background(name) | Self::Idle(name) = self {
            name
        } else {
            "Drawing"
        }
    }
}

/// What all queries share. Clones are handles on the same worker.
#[derive(Clone)]
pub struct Worker(Arc<Shared>);

struct Shared {
    wake: Box<dyn Fn() + Send + Sync>,
    dragging: AtomicBool,
    shows_stale: AtomicBool,
    retries: AtomicUsize,
    started: Mutex<HashMap<Lane, usize>>,
    jobs: Mutex<Vec<Weak<Job>>>,
    last_finished: Mutex<Option<(&'static str, Duration)>>,
}

/// A job under way.
pub struct Job {
    pub token: CancelToken,
    pub started: Instant,
    pub lane: Lane,
}

impl Worker {
    /// `wake` is called from another thread whenever a result is ready.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(Shared {
            wake: Box::new(wake),
            dragging: AtomicBool::new(false),
            shows_stale: AtomicBool::new(false),
            retries: AtomicUsize::new(0),
            started: Mutex::default(),
            jobs: Mutex::default(),
            last_finished: Mutex::default(),
        }))
    }

    /// While the hand is moving, quick jobs finish although newer requests have come.
    pub fn begin_frame(&self, is_dragging: bool) {
        self.0.dragging.store(is_dragging, Ordering::Relaxed);
        self.0.shows_stale.store(false, Ordering::Relaxed);
    }

    /// Whether a query of this frame has only an earlier result to show, or a part.
    pub fn shows_stale(&self) -> bool {
        self.0.shows_stale.load(Ordering::Relaxed)
    }

    /// Lets every failed request run again.
    pub fn retry(&self) {
        self.0.retries.fetch_add(1, Ordering::Relaxed);
    }

    /// The jobs under way, oldest first.
    pub fn jobs(&self) -> Vec<Arc<Job>> {
        self.0.jobs.lock().iter().filter_map(Weak::upgrade).collect()
    }

    /// How many jobs such lanes have had. A quick one may come and go between two looks at [`Self::jobs`].
    pub fn jobs_started(&self, counts: impl Fn(Lane) -> bool) -> usize {
        self.0.started.lock().iter().filter(|(lane, _)| counts(**lane)).map(|(_, jobs)| jobs).sum()
    }

    /// Cancels every job but the drawing.
    pub fn cancel(&self) {
        self.jobs()
            .iter()
            .filter(|job| job.lane != Lane::Drawing)
            .for_each(|job| job.token.cancel());
    }

    /// The name of the last analysis that finished, and how long it took.
    pub fn last_finished(&self) -> Option<(&'static str, Duration)> {
        *self.0.last_finished.lock()
    }

    fn start(&self, lane: Lane) -> Arc<Job> {
        let job = Arc::new(Job { token: CancelToken::default(), started: Instant::now(), lane });
        job.token.begin(lane.name(), 0);
        *self.0.started.lock().entry(lane).or_default() += 1;
        let mut jobs = self.0.jobs.lock();
        jobs.retain(|job| job.strong_count() > 0);
        jobs.push(Arc::downgrade(&job));
        job
    }
}
