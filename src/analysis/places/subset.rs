//! All fixes or some of them, without a copy.

use crate::geo::{LatLon, Plane};

/// Its members are numbered from 0.
#[derive(Clone, Copy)]
pub struct Subset<'a> {
    positions: &'a [LatLon],
    fixes: Option<&'a [u32]>,
}

impl<'a> Subset<'a> {
    pub fn all(positions: &'a [LatLon]) -> Self {
        Self { positions, fixes: None }
    }

    pub fn of(positions: &'a [LatLon], fixes: &'a [u32]) -> Self {
        Self { positions, fixes: Some(fixes) }
    }

    pub(super) fn len(&self) -> usize {
        self.fixes.map_or(self.positions.len(), <[u32]>::len)
    }

    #[inline]
    pub(super) fn get(&self, member: usize) -> LatLon {
        self.positions[self.fixes.map_or(member, |fixes| fixes[member] as usize)]
    }

    /// The plane in their middle.
    pub(super) fn plane(&self) -> Plane {
        Plane::amid(self.len(), |member| self.get(member))
    }
}
