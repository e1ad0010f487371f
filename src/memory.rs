//! Refusing a job that cannot fit in memory, before the system ends the program for it.

use std::sync::OnceLock;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::error::{Error, Message, Result};
use crate::numbers::significant;

/// The way out of most refusals.
pub const FEWER_FIXES: &str = "Select fewer fixes, by a box, by dates or by object.";
/// Asking the system would cost more than a job this small.
const NEGLIGIBLE_BYTES: usize = 32 << 20;

static LIMIT_BYTES: OnceLock<u64> = OnceLock::new();

/// Holds the whole program to less than the computer has. Only the first call counts.
pub fn limit(bytes: u64) {
    LIMIT_BYTES.get_or_init(|| bytes);
}

/// Fails unless `bytes` more are free. The message begins with `job` and ends with `way_out`.
pub fn need(bytes: usize, job: impl FnOnce() -> String, way_out: impl Into<Message>) -> Result<()> {
    let free = (bytes > NEGLIGIBLE_BYTES).then(free_bytes).flatten();
    let Some(free) = free.filter(|&free| free < bytes as u64) else { return Ok(()) };
    let [needed, free] = [bytes as f64, free as f64].map(|bytes| significant(bytes / 1e9, 2));
    let cause = format!("{} needs {needed} GB more memory, and {free} GB are free.", job());
    Err(Error::unsuitable(way_out.into().preceded_by(&cause)))
}

/// Gives freed memory back to the system. An idle thread would keep its share from the others.
pub(crate) fn release() {
    mimalloc::collect(true);
    rayon::spawn_broadcast(|_| mimalloc::collect(true));
}

/// What the program holds now.
fn used_bytes() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    let memory = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
    Some(system.process(own)?.memory())
}

/// The least of what the computer, a container and [`limit`] leave.
fn free_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let computer =
        (system.total_memory() > 0).then(|| system.available_memory() + system.free_swap());
    // A container's own figure of free memory counts cached files as used.
    let container = system
        .cgroup_limits()
        .map(|group| group.total_memory.saturating_sub(group.rss) + group.free_swap);
    let own = LIMIT_BYTES.get().and_then(|limit| Some(limit.saturating_sub(used_bytes()?)));
    [computer, container, own].into_iter().flatten().min()
}
