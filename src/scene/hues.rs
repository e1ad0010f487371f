//! Giving clusters their colours, so that each keeps its own while a slider moves.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::palette::HUES;

/// The hue of each cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hues(pub Vec<u8>);

impl Hues {
    /// The hues that `clusters` new clusters inherit, from the pairs of an item's old and new cluster.
    /// Each old cluster hands its hue to the new one that shares most with it.
    pub fn inherited(
        &self,
        clusters: usize,
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> Vec<Option<u8>> {
        self.handed_on(clusters, overlaps(moves))
    }

    /// The same from the [`overlaps`] of the old and the new clusters.
    pub(super) fn handed_on(
        &self,
        clusters: usize,
        overlaps: Vec<([usize; 2], usize)>,
    ) -> Vec<Option<u8>> {
        let mut unclaimed: Vec<_> = self.0.iter().copied().map(Some).collect();
        let mut hues = vec![None; clusters];
        for ([old, new], _) in overlaps {
            hues[new] = hues[new].or_else(|| unclaimed[old].take());
        }
        hues
    }

    /// The inherited hues, and for the other clusters each hue in turn.
    pub fn filled(inherited: Vec<Option<u8>>) -> Self {
        let hues = inherited.into_iter().enumerate();
        Self(hues.map(|(cluster, hue)| hue.unwrap_or((cluster % HUES) as u8)).collect())
    }
}

/// How often each pair of clusters occurs, from the most frequent.
pub(super) fn overlaps(moves: impl Iterator<Item = (usize, usize)>) -> Vec<([usize; 2], usize)> {
    let (mut shared, mut moves) = (HashMap::<[usize; 2], usize>::default(), moves.peekable());
    while let Some(pair) = moves.next() {
        // Neighbouring fixes mostly move together, which saves most look-ups.
        *shared.entry(pair.into()).or_default() +=
            1 + std::iter::from_fn(|| moves.next_if_eq(&pair)).count();
    }
    let mut shared: Vec<_> = shared.into_iter().collect();
    shared.sort_unstable_by_key(|&(pair, items)| (Reverse(items), pair));
    shared
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_larger_part_of_a_split_and_of_a_merge_keeps_the_hue() {
        let split = Hues(vec![5]).inherited(2, [(0, 0), (0, 1), (0, 1)].into_iter());
        assert_eq!(Hues::filled(split).0, [0, 5]);
        let merged = Hues(vec![3, 6]).inherited(1, [(0, 0), (1, 0), (1, 0)].into_iter());
        assert_eq!(merged, [Some(6)]);
    }
}
