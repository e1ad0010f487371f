//! Splitting one cluster by one step.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Dendrogram, Dissimilarity, clock_blocks, sampling};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::trajectory::WEEKDAYS;

/// Some trips, and what they share in words, if it can be said.
pub(super) type Group = (Vec<usize>, Option<String>);

/// `tree` gives the dendrogram of some trips, where one is needed. Also says whether that was a sample.
pub(super) fn split(
    trips: &[usize],
    (by, value): (&Dissimilarity, f64),
    tree: impl FnOnce(&[usize]) -> Result<Arc<Dendrogram>>,
    seed: u64,
    token: &CancelToken,
) -> Result<(Vec<Group>, bool)> {
    match by {
        Dissimilarity::Cyclic(values, period) => {
            return Ok((by_clock(trips, values, *period, value), false));
        }
        Dissimilarity::Texts(texts) => {
            let name = |text: Option<&str>| text.unwrap_or("empty").to_owned();
            return Ok((by_key(trips, |trip| texts[trip], name), false));
        }
        // Numbers that must be equal are ids, which need no tree.
        Dissimilarity::Numbers(values) if value == 0.0 => {
            let bits = |trip: usize| values[trip].map(|value| (value + 0.0).to_bits());
            let mut groups =
                by_key(trips, bits, |bits| range(bits.map(f64::from_bits).into_iter()));
            groups.sort_by_key(|(trips, _)| (std::cmp::Reverse(trips.len()), trips[0]));
            return Ok((groups, false));
        }
        _ => {}
    }
    let sample = by.sample(trips, seed);
    let (tree, is_sampled) = (tree(&sample)?, sample.len() < trips.len());
    let mut groups = match by {
        Dissimilarity::Paths(_) => tree.cut_into(value as usize),
        _ => tree.cut_at(value),
    };
    groups.iter_mut().flatten().for_each(|item| *item = sample[*item]);
    if is_sampled {
        let others: Vec<_> =
            trips.iter().copied().filter(|trip| sample.binary_search(trip).is_err()).collect();
        let homes = sampling::assign(&others, &groups, by, token)?;
        others.into_iter().zip(homes).for_each(|(trip, home)| groups[home].push(trip));
        groups.iter_mut().for_each(|group| group.sort_unstable());
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let group = |trips: Vec<usize>| {
        let name = match by {
            Dissimilarity::Numbers(values) => {
                Some(range(trips.iter().filter_map(|&trip| values[trip])))
            }
            _ => None,
        };
        (trips, name)
    };
    Ok((groups.into_iter().map(group).collect(), is_sampled))
}

fn range(values: impl Iterator<Item = f64> + Clone) -> String {
    match values.clone().reduce(f64::min).zip(values.reduce(f64::max)) {
        None => "empty".into(),
        Some((low, high)) if low == high => low.to_string(),
        Some((low, high)) => format!("{low} to {high}"),
    }
}

fn by_key<K: Ord>(
    trips: &[usize],
    key: impl Fn(usize) -> K,
    name: impl Fn(K) -> String,
) -> Vec<Group> {
    let mut groups = BTreeMap::<K, Vec<usize>>::new();
    trips.iter().for_each(|&trip| groups.entry(key(trip)).or_default().push(trip));
    groups.into_iter().map(|(key, trips)| (trips, Some(name(key)))).collect()
}

/// Trips without times form a last block of their own.
fn by_clock(trips: &[usize], values: &[Option<u8>], period: u8, limit: f64) -> Vec<Group> {
    let blocks = clock_blocks::blocks(trips.iter().filter_map(|&trip| values[trip]), period, limit);
    let block_of = |trip: usize| {
        blocks.iter().position(|block| values[trip].is_some_and(|value| block.contains(&value)))
    };
    let name = |block: usize| match blocks.get(block).map(|block| clock_blocks::span(block, period))
    {
        None => "no time".to_owned(),
        Some((first, last)) if period == 24 => format!("{first:02}:00–{last:02}:59"),
        Some((first, last)) if first == last => WEEKDAYS[usize::from(first)].to_owned(),
        Some((first, last)) => {
            format!("{}–{}", WEEKDAYS[usize::from(first)], WEEKDAYS[usize::from(last)])
        }
    };
    by_key(trips, |trip| block_of(trip).unwrap_or(blocks.len()), name)
}
