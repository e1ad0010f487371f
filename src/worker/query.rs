//! One result that a view wants, where the newest request wins.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};
use thread_priority::ThreadPriority;

use super::{Lane, Worker};
use crate::cancel::CancelToken;
use crate::engine::Analysis;
use crate::error::{Error, Result};

/// During a drag, a job this quick is finished although it is stale, so the map moves with the hand.
const QUICK: Duration = Duration::from_millis(200);
/// After a job this long, getting its memory anew costs little by comparison.
const LONG_JOB: Duration = Duration::from_secs(2);

/// Out of 99. The lowest would starve behind a busy window.
const LOW_PRIORITY: u8 = 37;

/// Keeps the result of the newest `Request` coming, and the last one up until then.
///
/// Each query has threads of its own. rayon has no priorities, and in a shared pool a picture
/// would queue behind a matrix; the operating system shares the cores fairly.
pub struct Query<Request, Value> {
    pool: Option<ThreadPool>,
    /// That of the pool.
    lane: Option<Lane>,
    /// What [`Self::analyse`] was last given.
    analysis: Option<Analysis>,
    wanted: Option<Request>,
    running: Option<Running<Request, Value>>,
    last: Option<(Request, Value)>,
    /// The last value is what a job had so far.
    is_partial: bool,
    /// Of what is wanted, with the worker's count of retries at that time.
    failure: Option<(Error, usize)>,
}

/// How a request stands.
pub enum Answer<'a, Value> {
    Fresh(&'a Value),
    /// It is under way. The value is a part of the result, or that of an earlier request.
    Stale(Option<&'a Value>),
    /// That includes the user's Cancel.
    Failed(&'a Error),
}

/// Takes what a long job has so far.
pub type Post<'a, Value> = &'a (dyn Fn(Value) + Sync);

struct Running<Request, Value> {
    request: Request,
    lane: Lane,
    token: CancelToken,
    started: Instant,
    /// The newest that the job has given, and its time once it has ended.
    posted: Posted<Value>,
    /// Cancelled for a newer request, not by the user.
    superseded: bool,
}

type Posted<Value> = Arc<Mutex<Option<(Result<Value>, Option<Duration>)>>>;

impl<Request, Value> Default for Query<Request, Value> {
    fn default() -> Self {
        let (pool, analysis, wanted, running, last, failure) = Default::default();
        Self { pool, lane: None, analysis, wanted, running, last, is_partial: false, failure }
    }
}

impl<Request, Value> Query<Request, Value>
where
    Request: Clone + PartialEq + Send + 'static,
    Value: Send + 'static,
{
    /// Says what is wanted now. Call it on every frame: `work` runs only for a new request.
    pub fn ask(
        &mut self,
        (worker, lane): (&Worker, Lane),
        request: Request,
        work: impl FnOnce(&Request, Post<Value>, &CancelToken) -> Result<Value> + Send + 'static,
    ) -> Answer<'_, Value> {
        self.collect(worker);
        let is_new = self.wanted.replace(request.clone()).is_none_or(|before| before != request);
        self.failure.take_if(|(_, retries)| is_new || *retries != worker.0.retries.load(Relaxed));
        let is_due = self.is_stale() && self.failure.is_none();
        match &mut self.running {
            Some(running) if running.request != request => {
                let is_quick = running.started.elapsed() < QUICK;
                if !(lane == Lane::Drawing || is_quick && worker.0.dragging.load(Relaxed)) {
                    running.supersede();
                }
            }
            None if is_due => self.start((worker, lane), request, work),
            _ => {}
        }
        if !matches!(lane, Lane::Drawing | Lane::Idle(_)) && self.is_stale() && self.last.is_some()
        {
            worker.0.shows_stale.store(true, Relaxed);
        }
        self.answer()
    }

    /// [`Self::ask`], for work on an analysis. Results of any other analysis are forgotten.
    pub fn analyse(
        &mut self,
        (worker, analysis, lane): (&Worker, &Analysis, Lane),
        request: Request,
        work: impl FnOnce(&Analysis, &Request, Post<Value>) -> Result<Value> + Send + 'static,
    ) -> Answer<'_, Value> {
        if self.analysis.as_ref() != Some(analysis) {
            *self = Self {
                analysis: Some(analysis.clone()),
                pool: self.pool.take(),
                lane: self.lane,
                ..Self::default()
            };
        }
        let analysis = analysis.clone();
        self.ask((worker, lane), request, move |request, post, token| {
            work(&analysis.with_token(token), request, post)
        })
    }

    pub fn answer(&self) -> Answer<'_, Value> {
        match (&self.failure, self.value()) {
            (Some((error, _)), _) => Answer::Failed(error),
            (None, Some(value)) if !self.is_stale() => Answer::Fresh(value),
            (None, value) => Answer::Stale(value),
        }
    }

    /// The last value, fresh or not.
    pub fn value(&self) -> Option<&Value> {
        self.last.as_ref().map(|(_, value)| value)
    }

    /// The last value with the request that it answers.
    pub fn last(&self) -> Option<&(Request, Value)> {
        self.last.as_ref()
    }

    /// The last value, or one that has only just arrived. For work that starts from it, as in keeping colours.
    pub fn newest(&mut self, worker: &Worker) -> Option<&Value> {
        self.collect(worker);
        self.value()
    }

    pub fn fresh(&self) -> Option<&Value> {
        self.answer().fresh()
    }

    /// Whether there is no whole value for what is wanted.
    pub fn is_stale(&self) -> bool {
        self.is_partial || self.last.is_none() || self.is_outdated()
    }

    /// Whether the last value is that of an earlier request.
    pub fn is_outdated(&self) -> bool {
        self.last.as_ref().is_some_and(|(answered, _)| Some(answered) != self.wanted.as_ref())
    }

    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref().map(|(error, _)| error)
    }

    /// Says that nothing is wanted now, which cancels the job. The last value stays.
    pub fn rest(&mut self) {
        self.running.iter_mut().for_each(Running::supersede);
    }

    /// Hands over the last value with its request, and forgets it.
    pub fn take(&mut self) -> Option<(Request, Value)> {
        self.last.take()
    }

    /// For work that is done once: how it ended. The same request then runs anew.
    pub fn take_outcome(&mut self) -> Option<Result<Value>> {
        let is_fresh = !self.is_stale();
        let value = self.take().filter(|_| is_fresh).map(|(_, value)| Ok(value));
        value.or(self.failure.take().map(|(error, _)| Err(error)))
    }

    fn collect(&mut self, worker: &Worker) {
        let Some(running) = &self.running else { return };
        let Some((outcome, took)) = running.posted.lock().take() else { return };
        match outcome {
            Ok(value) => {
                let old = self.last.replace((running.request.clone(), value));
                self.is_partial = took.is_none();
                // Freeing a large result would hold up the window.
                self.pool.iter().zip([old]).for_each(|(pool, old)| pool.spawn(move || drop(old)));
                if let (Lane::Foreground(name), Some(took)) = (running.lane, took) {
                    *worker.0.last_finished.lock() = Some((name, took));
                }
            }
            Err(Error::Cancelled) if running.superseded => {}
            Err(_) if Some(&running.request) != self.wanted.as_ref() => {}
            Err(error) => self.failure = Some((error, worker.0.retries.load(Relaxed))),
        }
        self.running.take_if(|_| took.is_some());
    }

    fn start(
        &mut self,
        (worker, lane): (&Worker, Lane),
        request: Request,
        work: impl FnOnce(&Request, Post<Value>, &CancelToken) -> Result<Value> + Send + 'static,
    ) {
        // A thread's priority can only fall, so another lane gets new threads.
        let known = self.pool.take().filter(|_| self.lane == Some(lane));
        self.lane = Some(lane);
        let pool = match known.map_or_else(|| threads(lane), Ok) {
            Ok(pool) => self.pool.insert(pool),
            Err(error) => return self.failure = Some((error, worker.0.retries.load(Relaxed))),
        };
        let (job, posted) = (worker.start(lane), Posted::default());
        let (worker, asked, slot) = (worker.clone(), request.clone(), posted.clone());
        let (token, started) = (job.token.clone(), job.started);
        pool.spawn(move || {
            let post = |part| *slot.lock() = Some((Ok(part), None));
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&asked, &post, &job.token)));
            let outcome = outcome.unwrap_or_else(|panic| {
                let message = panic.downcast_ref::<String>().map(String::as_str);
                let message = message.or(panic.downcast_ref::<&str>().copied());
                Err(Error::Bug(message.unwrap_or("a job panicked").to_owned()))
            });
            // The job ends here, also if its view is hidden and never collects it.
            *slot.lock() = Some((outcome, Some(started.elapsed())));
            drop(job);
            (worker.0.wake)();
            if started.elapsed() > LONG_JOB {
                crate::memory::release();
            }
        });
        self.running = Some(Running { request, lane, token, started, posted, superseded: false });
    }
}

impl<'a, Value> Answer<'a, Value> {
    pub fn fresh(self) -> Option<&'a Value> {
        if let Self::Fresh(value) = self { Some(value) } else { None }
    }

    /// What there is to show, fresh or not. After a failure that is nothing.
    pub fn shown(self) -> Option<&'a Value> {
        if let Self::Stale(value) = self { value } else { self.fresh() }
    }
}

impl<Request, Value> Running<Request, Value> {
    fn supersede(&mut self) {
        self.superseded = true;
        self.token.cancel();
    }
}

impl<Request, Value> Drop for Running<Request, Value> {
    fn drop(&mut self) {
        self.token.cancel();
    }
}

fn threads(lane: Lane) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    let pool = pool.thread_name(move |_| lane.name().to_owned()).start_handler(move |_| {
        if matches!(lane, Lane::Background(_) | Lane::Idle(_))
            && let Ok(low) = ThreadPriority::try_from(LOW_PRIORITY)
        {
            // Where the system refuses, the jobs still run.
            let _ = thread_priority::set_current_thread_priority(low);
        }
    });
    pool.build()
        .map_err(|error| Error::unsuitable(format!("No threads could be started: {error}.")))
}

#[cfg(test)]
mod tests;
