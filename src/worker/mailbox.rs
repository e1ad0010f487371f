//! One view's slot for work, where the newest request wins.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};
use thread_priority::ThreadPriority;

use super::{Lane, Worker};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};

/// During a drag, a job this quick is finished although it is stale, so the map moves with the hand.
const QUICK: Duration = Duration::from_millis(200);

/// Out of 99. The lowest would starve behind a busy window.
const LOW_PRIORITY: u8 = 37;

/// Keeps the result of the newest `Request` coming, and the last one up until then.
///
/// Each mailbox has threads of its own. rayon has no priorities, and in a shared pool a picture
/// would queue behind a matrix; the operating system shares the cores fairly.
pub struct Mailbox<Request, Value> {
    name: &'static str,
    lane: Lane,
    worker: Worker,
    pool: Option<ThreadPool>,
    running: Option<Running<Request, Value>>,
    last: Option<(Request, Value)>,
    failure: Option<(Request, Error)>,
    is_stale: bool,
}

struct Running<Request, Value> {
    request: Request,
    token: CancelToken,
    started: Instant,
    outcome: Receiver<(Result<Value>, Duration)>,
    /// Cancelled for a newer request, not by the user.
    superseded: bool,
}

impl<Request, Value> Mailbox<Request, Value>
where
    Request: Clone + PartialEq + Send + 'static,
    Value: Send + 'static,
{
    /// The status bar shows `name`.
    pub fn new(worker: &Worker, name: &'static str, lane: Lane) -> Self {
        Self {
            name,
            lane,
            worker: worker.clone(),
            pool: None,
            running: None,
            last: None,
            failure: None,
            is_stale: false,
        }
    }

    /// Says what is wanted now. Call it on every frame: `work` runs only for a new request.
    ///
    /// Returns whether a new value arrived.
    pub fn want(
        &mut self,
        request: Request,
        work: impl FnOnce(&Request, &CancelToken) -> Result<Value> + Send + 'static,
    ) -> bool {
        self.want_from_last(request, |_| work)
    }

    /// [`Self::want`], for work that starts from the last value, such as keeping its colours.
    pub fn want_from_last<Work>(
        &mut self,
        request: Request,
        work: impl FnOnce(Option<&Value>) -> Work,
    ) -> bool
    where
        Work: FnOnce(&Request, &CancelToken) -> Result<Value> + Send + 'static,
    {
        let arrived = self.collect();
        self.failure.take_if(|(failed, _)| *failed != request);
        self.is_stale = self.last.as_ref().is_none_or(|(answered, _)| *answered != request);
        match &mut self.running {
            Some(running) if running.request != request => {
                let is_quick = running.started.elapsed() < QUICK;
                if !(self.lane == Lane::Drawing || is_quick && self.worker.is_dragging()) {
                    running.supersede();
                }
            }
            None if self.is_stale && self.failure.is_none() => {
                let work = work(self.value());
                self.start(request, work);
            }
            _ => {}
        }
        arrived
    }

    /// The last value, which may answer an older request.
    pub fn value(&self) -> Option<&Value> {
        self.last.as_ref().map(|(_, value)| value)
    }

    /// The last value with the request that it answers.
    pub fn answer(&self) -> Option<&(Request, Value)> {
        self.last.as_ref()
    }

    /// Whether the last value, if any, does not answer what is wanted.
    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    /// Why what is wanted has no value. That includes the user's Cancel.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref().map(|(_, error)| error)
    }

    /// Lets a failed request run again.
    pub fn retry(&mut self) {
        self.failure = None;
    }

    /// Says that nothing is wanted now, which cancels the job. The last value stays.
    pub fn rest(&mut self) {
        self.collect();
        self.running.iter_mut().for_each(Running::supersede);
    }

    /// Hands over the last value with its request, and forgets it.
    pub fn take(&mut self) -> Option<(Request, Value)> {
        self.last.take()
    }

    /// For work that is done once: how it ended. The same request then runs anew.
    pub fn take_outcome(&mut self) -> Option<Result<Value>> {
        self.take().map(|(_, value)| Ok(value)).or(self.failure.take().map(|(_, error)| Err(error)))
    }

    fn collect(&mut self) -> bool {
        let outcome = self.running.as_ref().and_then(|running| running.outcome.try_recv().ok());
        let Some(((outcome, took), running)) =
            outcome.and_then(|outcome| Some((outcome, self.running.take()?)))
        else {
            return false;
        };
        match outcome {
            Ok(value) => {
                let old = self.last.replace((running.request.clone(), value));
                // Freeing a large result would hold up the window.
                self.pool.iter().zip([old]).for_each(|(pool, old)| pool.spawn(move || drop(old)));
                if self.lane == Lane::Analysis {
                    *self.worker.0.last_finished.lock() = Some((self.name, took));
                }
                return true;
            }
            Err(Error::Cancelled) if running.superseded => {}
            Err(error) => self.failure = Some((running.request.clone(), error)),
        }
        false
    }

    fn start(
        &mut self,
        request: Request,
        work: impl FnOnce(&Request, &CancelToken) -> Result<Value> + Send + 'static,
    ) {
        let pool = match self.pool.take().map_or_else(|| threads(self.name, self.lane), Ok) {
            Ok(pool) => self.pool.insert(pool),
            Err(error) => return self.failure = Some((request, error)),
        };
        let (job, (sender, outcome)) = (self.worker.start(self.name, self.lane), mpsc::channel());
        let (worker, asked) = (self.worker.clone(), request.clone());
        let (token, started) = (job.token.clone(), job.started);
        pool.spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&asked, &job.token)))
                .unwrap_or_else(|panic| {
                    let message = panic
                        .downcast_ref::<String>()
                        .map(String::as_str)
                        .or(panic.downcast_ref::<&str>().copied());
                    Err(Error::Bug(message.unwrap_or("a job panicked").to_owned()))
                });
            // The job ends here, also if its view is hidden and never collects it.
            let _ = sender.send((outcome, started.elapsed()));
            drop(job);
            (worker.0.wake)();
        });
        self.running = Some(Running { request, token, started, outcome, superseded: false });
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

fn threads(name: &'static str, lane: Lane) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    let pool = pool.thread_name(move |_| name.to_owned()).start_handler(move |_| {
        if lane == Lane::Background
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
mod tests {
    use super::*;

    /// Asks for `request` until the mailbox has a value or a failure for it.
    fn settle(
        mailbox: &mut Mailbox<u32, u32>,
        request: u32,
        work: fn(&u32, &CancelToken) -> Result<u32>,
    ) {
        for _ in 0..10_000 {
            mailbox.want(request, work);
            if !mailbox.is_stale() || mailbox.failure().is_some() {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("request {request} was never answered");
    }

    /// Request 0 runs until it is cancelled, and request 13 panics.
    fn double(&request: &u32, token: &CancelToken) -> Result<u32> {
        assert_ne!(request, 13, "unlucky");
        if request == 0 {
            loop {
                token.check()?;
                std::thread::sleep(Duration::from_millis(1));
            }
        }
        Ok(request * 2)
    }

    fn mailbox() -> (Worker, Mailbox<u32, u32>) {
        let worker = Worker::new(|| {});
        let mailbox = Mailbox::new(&worker, "test", Lane::Analysis);
        (worker, mailbox)
    }

    #[test]
    fn the_last_value_stays_up_and_stale_work_is_cancelled() {
        for dragging in [false, true] {
            let (worker, mut mailbox) = mailbox();
            worker.set_dragging(dragging);
            settle(&mut mailbox, 1, double);
            mailbox.want(0, double);
            assert_eq!((mailbox.value(), mailbox.is_stale()), (Some(&2), true));
            settle(&mut mailbox, 5, double);
            assert_eq!((mailbox.value(), mailbox.failure()), (Some(&10), None));
        }
    }

    #[test]
    fn during_a_drag_a_quick_job_finishes_and_only_the_newest_follows() {
        let (worker, mut mailbox) = mailbox();
        worker.set_dragging(true);
        let (release, gate) = mpsc::channel::<()>();
        mailbox.want(1, move |_, token| gate.recv().map_or(Ok(1), |()| token.check().map(|()| 1)));
        mailbox.want(2, |_, _| panic!("overtaken before its turn"));
        release.send(()).unwrap();
        while !mailbox.want(3, double) {}
        assert_eq!(mailbox.value(), Some(&1));
        settle(&mut mailbox, 3, double);
        assert_eq!(mailbox.value(), Some(&6));
    }

    #[test]
    fn the_users_cancel_holds_until_a_retry() {
        let (worker, mut mailbox) = mailbox();
        mailbox.want(0, double);
        worker.cancel();
        settle(&mut mailbox, 0, double);
        assert_eq!(mailbox.failure(), Some(&Error::Cancelled));
        mailbox.retry();
        settle(&mut mailbox, 0, |_, _| Ok(7));
        assert_eq!(mailbox.value(), Some(&7));
    }

    #[test]
    fn a_job_that_nobody_collects_is_no_longer_under_way() {
        let (woke, woken) = mpsc::channel();
        let worker = Worker::new(move || woke.send(()).unwrap());
        let mut mailbox = Mailbox::new(&worker, "test", Lane::Analysis);
        mailbox.want(1, double);
        woken.recv().unwrap();
        assert!(worker.jobs().is_empty());
    }

    #[test]
    fn a_panic_is_a_failed_job() {
        let (_, mut mailbox) = mailbox();
        settle(&mut mailbox, 13, double);
        assert!(
            matches!(mailbox.failure(), Some(Error::Bug(message)) if message.contains("unlucky"))
        );
    }
}
