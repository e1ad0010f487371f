//! Jobs in the background. The window asks, and never waits.

mod mailbox;
mod stream;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

pub use mailbox::Mailbox;
pub use stream::Stream;

use crate::cancel::CancelToken;

/// Whom a mailbox's jobs serve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// The result that the user is waiting for. The status bar reports it.
    Analysis,
    /// Results that may follow later. They run at a lower priority.
    Background,
    /// Pictures: redrawn so often that reporting or cancelling them would be noise.
    Drawing,
}

/// What all mailboxes share. Clones are handles on the same worker.
#[derive(Clone)]
pub struct Worker(Arc<Shared>);

struct Shared {
    wake: Box<dyn Fn() + Send + Sync>,
    dragging: AtomicBool,
    started: AtomicUsize,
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
            started: AtomicUsize::new(0),
            jobs: Mutex::default(),
            last_finished: Mutex::default(),
        }))
    }

    /// While the hand is moving, quick jobs finish although newer requests have come.
    pub fn set_dragging(&self, dragging: bool) {
        self.0.dragging.store(dragging, Ordering::Relaxed);
    }

    fn is_dragging(&self) -> bool {
        self.0.dragging.load(Ordering::Relaxed)
    }

    /// The jobs under way, oldest first.
    pub fn jobs(&self) -> Vec<Arc<Job>> {
        self.0.jobs.lock().iter().filter_map(Weak::upgrade).collect()
    }

    /// How many jobs there have been. A quick one may come and go between two looks at [`Self::jobs`].
    pub fn jobs_started(&self) -> usize {
        self.0.started.load(Ordering::Relaxed)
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

    fn start(&self, name: &'static str, lane: Lane) -> Arc<Job> {
        let job = Arc::new(Job { token: CancelToken::default(), started: Instant::now(), lane });
        job.token.begin(name, 0);
        self.0.started.fetch_add(1, Ordering::Relaxed);
        let mut jobs = self.0.jobs.lock();
        jobs.retain(|job| job.strong_count() > 0);
        jobs.push(Arc::downgrade(&job));
        job
    }
}
