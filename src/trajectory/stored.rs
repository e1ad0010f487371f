//! A track as it was read, kept so that it can be prepared again. Very many fixes are packed without loss.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Fix, Label, Time, Track};
use crate::geo::{LatLon, ROUNDER};

/// Most files have no more than seven decimals.
const UNITS_PER_DEGREE: f64 = 1e7;
const BLOCK_FIXES: usize = 256;

#[derive(Clone, Debug)]
pub struct StoredTrack {
    pub label: Label,
    count: usize,
    fixes: Storage,
}

#[derive(Clone, Debug)]
enum Storage {
    Plain(Vec<Fix>),
    /// [`Block`]s in postcard's form, where a small integer takes a byte or two. Tracks may share the bytes.
    Packed(Arc<Vec<u8>>, Range<usize>),
}

#[derive(Serialize, Deserialize)]
struct Block {
    /// Coordinates count [`UNITS_PER_DEGREE`]. Otherwise they are the bits of floats.
    is_decimal: bool,
    /// From the fix before: in latitude, longitude, time and row.
    steps: Vec<(i64, i64, i64, i32)>,
}

impl From<Track> for StoredTrack {
    fn from(Track { label, fixes }: Track) -> Self {
        Self { label, count: fixes.len(), fixes: Storage::Plain(fixes) }
    }
}

impl StoredTrack {
    /// In about a quarter of the memory.
    pub fn packed(track: Track) -> Self {
        let add = |bytes, fixes| postcard::to_extend(&Block::of(fixes), bytes);
        let bytes = Vec::with_capacity(16 * track.fixes.len() + 32);
        match track.fixes.chunks(BLOCK_FIXES).try_fold(bytes, add) {
            // Copied, since shrinking may leave a block as large as it was.
            Ok(bytes) => Self {
                fixes: Storage::Packed(Arc::new(bytes.to_vec()), 0..bytes.len()),
                ..track.into()
            },
            Err(_) => track.into(),
        }
    }

    /// Moves all packed fixes together. Strewn about, they keep the freed memory between them in use.
    pub fn gather(tracks: &mut [Self]) {
        let packed = tracks.iter_mut().filter_map(|track| match &mut track.fixes {
            Storage::Packed(bytes, own) => Some((bytes, own)),
            Storage::Plain(_) => None,
        });
        let mut packed: Vec<_> = packed.collect();
        let mut all = Vec::with_capacity(packed.iter().map(|(_, own)| own.len()).sum());
        for (bytes, own) in &mut packed {
            all.extend_from_slice(&bytes[(*own).clone()]);
            **own = all.len() - own.len()..all.len();
        }
        let all = Arc::new(all);
        packed.into_iter().for_each(|(bytes, _)| *bytes = all.clone());
    }

    pub fn fix_count(&self) -> usize {
        self.count
    }

    /// Block by block.
    pub fn read(&self, mut visit: impl FnMut(&[Fix])) {
        match &self.fixes {
            Storage::Plain(fixes) => fixes.chunks(16 * BLOCK_FIXES).for_each(visit),
            Storage::Packed(bytes, own) => {
                let (mut rest, mut fixes) = (&bytes[own.clone()], Vec::new());
                while let Ok((block, after)) = postcard::take_from_bytes::<Block>(rest) {
                    fixes.clear();
                    fixes.extend(block.fixes());
                    visit(&fixes);
                    rest = after;
                }
            }
        }
    }

    pub fn fixes(&self) -> Vec<Fix> {
        let mut fixes = Vec::with_capacity(self.count);
        self.read(|some| fixes.extend_from_slice(some));
        fixes
    }

    pub fn first_fix(&self) -> Option<Fix> {
        match &self.fixes {
            Storage::Plain(fixes) => fixes.first().copied(),
            Storage::Packed(bytes, own) => {
                postcard::take_from_bytes::<Block>(&bytes[own.clone()]).ok()?.0.fixes().next()
            }
        }
    }

    pub fn track(&self) -> Track {
        Track { label: self.label.clone(), fixes: self.fixes() }
    }
}

fn units(degrees: f64) -> i64 {
    (degrees * UNITS_PER_DEGREE + ROUNDER - ROUNDER) as i64
}

fn degrees(units: i64) -> f64 {
    units as f64 / UNITS_PER_DEGREE
}

impl Block {
    fn of(fixes: &[Fix]) -> Self {
        let fits = |own: f64| degrees(units(own)).to_bits() == own.to_bits();
        let is_decimal = fixes.iter().all(|fix| fits(fix.position.lat) && fits(fix.position.lon));
        let integer = |own: f64| if is_decimal { units(own) } else { own.to_bits() as i64 };
        let mut last = (0, 0, 0, 0);
        let step = |&Fix { position, time, row }: &Fix| {
            let (lat, lon) = (integer(position.lat), integer(position.lon));
            let (ms, row) = (time.ms().unwrap_or(i64::MIN), row as i32);
            let (a, b, c, d) = std::mem::replace(&mut last, (lat, lon, ms, row));
            (lat.wrapping_sub(a), lon.wrapping_sub(b), ms.wrapping_sub(c), row.wrapping_sub(d))
        };
        Self { is_decimal, steps: fixes.iter().map(step).collect() }
    }

    fn fixes(&self) -> impl Iterator<Item = Fix> {
        let float =
            |own: i64| if self.is_decimal { degrees(own) } else { f64::from_bits(own as u64) };
        let (mut lat, mut lon, mut ms, mut row) = (0i64, 0i64, 0i64, 0i32);
        self.steps.iter().map(move |&(a, b, c, d)| {
            (lat, lon) = (lat.wrapping_add(a), lon.wrapping_add(b));
            (ms, row) = (ms.wrapping_add(c), row.wrapping_add(d));
            let position = LatLon::new(float(lat), float(lon));
            Fix { position, time: Time::from_ms(ms), row: row as u32 }
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::trajectory::Kind;

    proptest! {
        #![proptest_config(crate::property_tests(64))]

        #[test]
        fn packing_keeps_every_bit(
            rows in prop::collection::vec((-90.0..=90.0f64, -180.0..=180.0f64, any::<Option<i64>>(), any::<u32>()), 1..700),
            decimals in 0..12usize,
        ) {
            let written = |degrees: f64| format!("{degrees:.decimals$}").parse().unwrap();
            let fix = |&(lat, lon, ms, row): &(f64, f64, Option<i64>, u32)| {
                Fix { position: LatLon::new(written(lat), written(lon)), time: ms.map_or(Time::UNKNOWN, Time::from_ms), row }
            };
            let track = Track { label: Label::new(Kind::Trip, "a", "1"), fixes: rows.iter().map(fix).collect() };
            let turned = Track { fixes: track.fixes.iter().rev().copied().collect(), ..track.clone() };
            let tracks = [track, turned];
            let mut stored = tracks.clone().map(StoredTrack::packed);
            StoredTrack::gather(&mut stored);
            for (stored, track) in stored.iter().zip(&tracks) {
                prop_assert!(matches!(stored.fixes, Storage::Packed(..)));
                // As text, which tells the two zeros apart.
                prop_assert_eq!(format!("{:?}", stored.track()), format!("{track:?}"));
                prop_assert_eq!(stored.first_fix().map(|fix| fix.row), Some(track.fixes[0].row));
            }
        }
    }
}
