//! Cancellation and progress, shared between a job and whoever waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::prelude::*;

use crate::error::{Error, Result};

/// Cancels one job and tells its progress. Clones belong to the same job.
#[derive(Clone, Default)]
pub struct CancelToken(Arc<Shared>);

#[derive(Default)]
struct Shared {
    cancelled: AtomicBool,
    activity: Mutex<&'static str>,
    done: AtomicU64,
    total: AtomicU64,
    /// In a job that repeats its activities: what it does as a whole, and the share that is done.
    rounds: Mutex<Option<(&'static str, f32)>>,
    stages: Mutex<Vec<(&'static str, Duration)>>,
    approximations: Mutex<Vec<String>>,
}

impl CancelToken {
    /// The job ends soon, with [`Error::Cancelled`]. Any thread may call this.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Fails once the job is cancelled. Long loops call this every few milliseconds.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Names what the job does next, and how many units of work that is (0 if unknown).
    pub(crate) fn begin(&self, activity: &'static str, total: usize) {
        *self.0.activity.lock() = activity;
        self.0.done.store(0, Relaxed);
        self.0.total.store(total as u64, Relaxed);
    }

    /// From now on the progress is that of `whole`, which is at round `number`, from 0, of `rounds`.
    pub(crate) fn enter_round(&self, whole: &'static str, number: usize, rounds: usize) {
        *self.0.rounds.lock() = Some((whole, number as f32 / rounds as f32));
    }

    /// Counts finished work, and fails once the job is cancelled.
    pub(crate) fn advance(&self, units: usize) -> Result<()> {
        self.0.done.fetch_add(units as u64, Relaxed);
        self.check()
    }

    /// A long vector. The system can take tenths of a second to hand out its pages.
    pub(crate) fn filled<T: Send>(
        &self,
        length: usize,
        item: impl Fn() -> T + Sync,
    ) -> Result<Vec<T>> {
        const BATCH: usize = 1 << 20;
        let mut items = Vec::with_capacity(length);
        while items.len() < length {
            self.check()?;
            let batch = (items.len()..length.min(items.len() + BATCH)).into_par_iter();
            items.par_extend(batch.with_min_len(BATCH / 4).map(|_| item()));
        }
        Ok(items)
    }

    /// The current activity, and the share of it that is done if that is known.
    pub fn progress(&self) -> (&'static str, Option<f32>) {
        let (done, total) = (self.0.done.load(Relaxed), self.0.total.load(Relaxed));
        let share = (total > 0).then(|| (done as f32 / total as f32).min(1.0));
        self.0
            .rounds
            .lock()
            .map_or((*self.0.activity.lock(), share), |(whole, share)| (whole, Some(share)))
    }

    /// Notes a way in which the job's result is not exact.
    pub(crate) fn admit(&self, sentence: &str) {
        let mut all = self.0.approximations.lock();
        if !all.iter().any(|known| known == sentence) {
            all.push(sentence.into());
        }
    }

    /// A sentence for each way in which the results so far are not exact.
    pub fn approximations(&self) -> Vec<String> {
        self.0.approximations.lock().clone()
    }

    /// Runs `work` and adds its wall time to `stage`.
    pub(crate) fn timed<T>(&self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        log::info!("{stage} took {:.3} s", start.elapsed().as_secs_f64());
        let mut stages = self.0.stages.lock();
        match stages.iter_mut().find(|(name, _)| *name == stage) {
            Some((_, spent)) => *spent += start.elapsed(),
            None => stages.push((stage, start.elapsed())),
        }
        result
    }

    /// The stages that ran, in order, with their wall times.
    pub fn stages(&self) -> Vec<(&'static str, Duration)> {
        self.0.stages.lock().clone()
    }
}
