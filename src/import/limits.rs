//! What is too large to read, and the guards that refuse it early.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Loader, Source};
use crate::error::{Message, Result};
use crate::memory;
use crate::numbers::counted;
use crate::trajectory::{Dataset, Fix, MOST_FIXES};

pub(super) const DEEPEST_NESTING: usize = 128;
pub(super) const TOO_DEEP: &str = "it is nested deeper than the limit of 128 levels.";
pub(super) const TOO_LONG: &str = "a line, field or feature is longer than the limit of 64 MB.";
pub(super) const LONGEST_PIECE_BYTES: usize = 64 << 20;
const MOST_GROWTH: f64 = 1000.0;
/// Anything may grow to this size: a small file packs better than its share.
const HARMLESS_BYTES: f64 = 1e6;
/// What a fix that has been read still needs, to be prepared and drawn.
const BYTES_TO_COME: usize = Dataset::BYTES_PER_FIX + 8;
/// Between two looks at the limits.
const FIXES_PER_LOOK: usize = 500_000;
const BATCH: usize = 1024;

impl Loader<'_> {
    /// Adds to the fixes that all readers have found.
    pub(super) fn count(&self, fixes: usize, source: &Source) -> Result<()> {
        let before = self.fixes.fetch_add(fixes.min(MOST_FIXES + 1), Relaxed);
        let now = before.saturating_add(fixes);
        if now > MOST_FIXES || now / FIXES_PER_LOOK > before / FIXES_PER_LOOK {
            make_room(now, BYTES_TO_COME, source)?;
        }
        self.token.check()
    }

    /// For a format that says how many fixes it has before they are read.
    pub(super) fn expect(&self, fixes: usize, source: &Source) -> Result<()> {
        make_room(fixes, size_of::<Fix>() + BYTES_TO_COME, source)
    }

    /// Call it with each fix's number in its file. It counts in batches, which threads do not fight over.
    pub(super) fn count_up_to(&self, number: usize, source: &Source) -> Result<()> {
        if (number + 1).is_multiple_of(BATCH) { self.count(BATCH, source) } else { Ok(()) }
    }
}

fn make_room(fixes: usize, bytes_each: usize, source: &Source) -> Result<()> {
    let way_out = Message::new("Open a part of the data.")
        .remedy("From a folder of Parquet files, read only a box", "bbox", "")
        .remedy("only the later days", "from", "")
        .remedy("only the earlier days", "to", "");
    if fixes > MOST_FIXES {
        let cause = "the inputs hold more than the limit of 500 million fixes.";
        return Err(source.fault(None, way_out.preceded_by(cause)));
    }
    let job = || format!("Opening {} or more", counted(fixes, "fix"));
    memory::need(fixes * bytes_each, job, way_out)
}

/// How many times its size on the disk something has become, if it had grown `before` it was packed.
pub(super) fn growth(before: f64, packed: u64, unpacked: u64) -> io::Result<f64> {
    let growth = before * unpacked as f64 / packed.max(1) as f64;
    if growth > MOST_GROWTH && unpacked as f64 > HARMLESS_BYTES {
        return Err(io::Error::other(
            "it unpacks to over 1,000 times its size, which is the limit.",
        ));
    }
    Ok(growth.max(1.0))
}

/// The bytes that have passed through a reader.
#[derive(Clone, Default)]
pub(super) struct ByteCounter(Rc<Cell<u64>>);

impl ByteCounter {
    pub fn bytes(&self) -> u64 {
        self.0.get()
    }

    pub fn reset(&self) {
        self.0.set(0);
    }

    /// `check` gets the bytes of each read, and those since the last reset.
    pub fn around<R: Read, Check: Fn(usize, u64) -> io::Result<()>>(
        &self,
        inner: R,
        check: Check,
    ) -> impl Read + use<R, Check> {
        Counted { inner, counter: self.clone(), check }
    }

    /// Fails if a line, a field or an element gets too long. Reset the counter after each.
    pub fn limiting<R: Read>(&self, inner: R) -> impl Read + use<R> {
        self.around(inner, |_, bytes| match bytes > LONGEST_PIECE_BYTES as u64 {
            true => Err(io::Error::other(TOO_LONG)),
            false => Ok(()),
        })
    }
}

struct Counted<R, Check> {
    inner: R,
    counter: ByteCounter,
    check: Check,
}

impl<R: Read, Check: Fn(usize, u64) -> io::Result<()>> Read for Counted<R, Check> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        self.counter.0.set(self.counter.bytes() + read as u64);
        (self.check)(read, self.counter.bytes()).map(|()| read)
    }
}
