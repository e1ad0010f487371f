//! Disjoint sets that many threads join at once.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A set's root is its lowest member, so the result does not depend on the order of the joins.
pub(super) struct UnionFind(Vec<AtomicU32>);

impl UnionFind {
    pub fn new(members: usize) -> Self {
        Self((0..members as u32).map(AtomicU32::new).collect())
    }

    pub fn root(&self, mut member: usize) -> usize {
        loop {
            let parent = self.0[member].load(Relaxed);
            let grandparent = self.0[parent as usize].load(Relaxed);
            if parent == grandparent {
                return parent as usize;
            }
            // Any ancestor is a right parent for a member that is no root, so a race is harmless.
            self.0[member].store(grandparent, Relaxed);
            member = grandparent as usize;
        }
    }

    /// For each member its set, numbered from 0 in order of appearance.
    pub fn numbers(&self) -> Vec<u32> {
        let (mut numbers, mut sets) = (Vec::with_capacity(self.0.len()), 0);
        for member in 0..self.0.len() {
            let known = numbers.get(self.root(member)).copied();
            numbers.push(known.unwrap_or(sets));
            sets += u32::from(known.is_none());
        }
        numbers
    }

    pub fn join(&self, a: usize, b: usize) {
        loop {
            let (a, b) = (self.root(a) as u32, self.root(b) as u32);
            let (low, high) = (a.min(b), a.max(b));
            if a == b || self.0[high as usize].compare_exchange(high, low, Relaxed, Relaxed).is_ok()
            {
                return;
            }
        }
    }
}
