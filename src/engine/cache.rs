//! Results of stages, bounded in bytes.

use std::any::Any;
use std::collections::HashSet;
use std::fmt::{self, Debug};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use lru::LruCache;
use parking_lot::{Condvar, Mutex};

use crate::cancel::CancelToken;
use crate::error::{Error, Result};

/// Names a result by its stage, its inputs' keys and the settings that the stage reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key(u64);

impl Key {
    pub fn and(self, part: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (self.0, part).hash(&mut hasher);
        Self(hasher.finish())
    }

    /// For settings with floats, which have no `Hash` but print exactly.
    pub fn and_value(self, part: impl Debug) -> Self {
        self.and(format!("{part:?}"))
    }
}

/// A stage's result. Two are equal when they came from the same inputs and settings.
pub struct Staged<T> {
    key: Key,
    value: Arc<T>,
}

impl<T> Staged<T> {
    /// A result that equals no other.
    pub fn unique(value: T) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { key: Key(NEXT.fetch_add(1, Ordering::Relaxed)), value: Arc::new(value) }
    }

    /// The start of the key of a `stage` that reads this.
    pub(super) fn key(&self, stage: &str) -> Key {
        self.key.and(stage)
    }

    pub fn shared(&self) -> Arc<T> {
        self.value.clone()
    }
}

impl<T> Clone for Staged<T> {
    fn clone(&self) -> Self {
        Self { key: self.key, value: self.value.clone() }
    }
}

impl<T> PartialEq for Staged<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<T> Debug for Staged<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.key.fmt(f)
    }
}

impl<T> Deref for Staged<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

pub(super) struct Cache {
    budget_bytes: usize,
    state: Mutex<State>,
    finished: Condvar,
}

struct State {
    entries: LruCache<Key, Entry>,
    bytes: usize,
    running: HashSet<Key>,
}

struct Entry {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

impl Cache {
    pub fn new(budget_bytes: usize) -> Self {
        let state = State { entries: LruCache::unbounded(), bytes: 0, running: HashSet::new() };
        Self { budget_bytes, state: Mutex::new(state), finished: Condvar::new() }
    }

    /// The result under `key`, if it is at hand.
    pub fn known<T: Send + Sync + 'static>(&self, key: Key) -> Option<Staged<T>> {
        let value = self.state.lock().entries.get(&key)?.value.clone().downcast().ok()?;
        Some(Staged { key, value })
    }

    /// The result under `key`: remembered, awaited from the job that is computing it, or computed.
    ///
    /// Inside a parallel iterator, `compute` must not use rayon itself: its thread could steal a
    /// task that waits for this very result.
    pub fn get<T: Send + Sync + 'static>(
        &self,
        key: Key,
        bytes: impl FnOnce(&T) -> usize,
        token: &CancelToken,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<Staged<T>> {
        let mut state = self.state.lock();
        loop {
            if let Some(entry) = state.entries.get(&key) {
                let value = entry.value.clone().downcast();
                return Ok(Staged {
                    key,
                    value: value.map_err(|_| Error::Bug("two stages share a key".into()))?,
                });
            }
            token.check()?;
            if state.running.insert(key) {
                break;
            }
            self.finished.wait_for(&mut state, Duration::from_millis(10));
        }
        drop(state);

        log::debug!("computing {}", std::any::type_name::<T>());
        let _claim = Claim { cache: self, key };
        let value = Arc::new(compute()?);
        let entry = Entry { bytes: size_of::<T>() + bytes(&value), value: value.clone() };
        // Freed after the lock is released, as that can take a while.
        let _evicted = self.state.lock().insert(key, entry, self.budget_bytes);
        Ok(Staged { key, value })
    }
}

impl State {
    /// Makes room by taking out the oldest entries that nobody else holds.
    fn insert(&mut self, key: Key, entry: Entry, budget_bytes: usize) -> Vec<Entry> {
        self.bytes += entry.bytes;
        self.entries.put(key, entry);
        if self.bytes <= budget_bytes {
            return Vec::new();
        }
        let idle = self.entries.iter().filter(|(_, entry)| Arc::strong_count(&entry.value) == 1);
        let beyond_budget = idle.scan(0, |newer_bytes, (&key, entry)| {
            let fits = *newer_bytes + entry.bytes <= budget_bytes;
            *newer_bytes += if fits { entry.bytes } else { 0 };
            Some((!fits).then_some(key))
        });
        let keys: Vec<_> = beyond_budget.flatten().collect();
        let evicted: Vec<_> = keys.iter().filter_map(|key| self.entries.pop(key)).collect();
        self.bytes -= evicted.iter().map(|entry| entry.bytes).sum::<usize>();
        evicted
    }
}

/// Lets the waiting jobs go on, also when a stage fails or panics.
struct Claim<'a> {
    cache: &'a Cache,
    key: Key,
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.cache.state.lock().running.remove(&self.key);
        self.cache.finished.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the stage had to run.
    fn fetch(cache: &Cache, key: u64) -> (Staged<u64>, bool) {
        let mut ran = false;
        let compute = || {
            ran = true;
            std::thread::sleep(Duration::from_millis(5));
            Ok(key)
        };
        (cache.get(Key(key), |_| 92, &CancelToken::default(), compute).unwrap(), ran)
    }

    #[test]
    fn two_consumers_share_one_run() {
        let cache = Cache::new(1000);
        let runs = std::thread::scope(|scope| {
            [(); 4].map(|()| scope.spawn(|| fetch(&cache, 1).1)).map(|t| t.join().unwrap())
        });
        assert_eq!(runs.iter().filter(|&&ran| ran).count(), 1);
    }

    #[test]
    fn evicts_the_oldest_but_not_what_is_held() {
        let cache = Cache::new(200);
        let _held = fetch(&cache, 0);
        (1..6).for_each(|key| drop(fetch(&cache, key)));
        assert_eq!([0, 5, 1].map(|key| fetch(&cache, key).1), [false, false, true]);
    }

    #[test]
    fn a_failure_is_not_remembered() {
        let cache = Cache::new(1000);
        assert!(
            cache
                .get::<u64>(Key(1), |_| 0, &CancelToken::default(), || Err(Error::Cancelled))
                .is_err()
        );
        assert!(fetch(&cache, 1).1);
    }
}
