//! Choosing the colours of route clusters. Siblings, which come from one cluster, never share one.

use std::collections::HashMap;

use crate::analysis::routes::Cluster;
use crate::scene::Hues;
use crate::scene::palette::HUES;

/// All that a hue's number can stand for. More siblings than that repeat them.
const COLOURS: usize = 1 << u8::BITS;
/// The first clusters, among which one that goes the same way is sought. More would slow the slider.
const MOST_COMPARED: usize = 100;

/// Completes the `inherited` hues, of which each is kept by the first sibling in `order` that has it.
///
/// Clusters of different hours or days share roads, so one that `goes_with` an earlier one takes
/// its hue. Any other takes the plainest hue that has the fewest trips so far.
pub(super) fn distinct_hues(
    clusters: &[Cluster],
    order: &[usize],
    inherited: Vec<Option<u8>>,
    goes_with: impl Fn(usize, usize) -> bool,
) -> Hues {
    let (mut hues, mut taken) = (inherited, HashMap::<usize, [bool; COLOURS]>::new());
    let mut trips_of_hue = [0; HUES];
    for &number in order {
        let taken = taken.entry(clusters[number].parent).or_insert([false; COLOURS]);
        hues[number].take_if(|hue| std::mem::replace(&mut taken[usize::from(*hue)], true));
        if let Some(hue) = hues[number] {
            trips_of_hue[usize::from(hue) % HUES] += clusters[number].trips.len();
        }
    }
    for (rank, &number) in order.iter().enumerate() {
        if hues[number].is_some() {
            continue;
        }
        let taken = taken.entry(clusters[number].parent).or_insert([false; COLOURS]);
        if !taken.contains(&false) {
            taken.fill(false);
        }
        let earlier = &order[..rank.min(MOST_COMPARED)];
        let twins = earlier.iter().filter(|&&other| goes_with(number, other));
        let of_twin =
            twins.filter_map(|&twin| hues[twin].map(usize::from)).find(|&hue| !taken[hue]);
        let hue = of_twin.unwrap_or_else(|| {
            let free = (0..COLOURS).filter(|&hue| !taken[hue]);
            let hue = free.min_by_key(|hue| (hue / HUES, trips_of_hue[hue % HUES])).unwrap_or(0);
            trips_of_hue[hue % HUES] += clusters[number].trips.len();
            hue
        });
        (taken[hue], hues[number]) = (true, Some(hue as u8));
    }
    Hues(hues.into_iter().flatten().collect())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;
    use crate::basemap::Tone;
    use crate::geo::LatLon;
    use crate::scene::palette::tinted_hue;

    /// From each cluster's parent, the way that it goes, and its old hue.
    fn hues_of(drawn: &[(usize, usize, Option<u8>)]) -> Vec<u8> {
        let destination = LatLon::new(0.0, 0.0);
        let cluster = |&(parent, ..): &(usize, usize, _)| Cluster {
            trips: vec![0],
            parent,
            block: None,
            destination,
        };
        let clusters: Vec<_> = drawn.iter().map(cluster).collect();
        let (order, old) = (Vec::from_iter(0..drawn.len()), drawn.iter().map(|one| one.2));
        distinct_hues(&clusters, &order, old.collect(), |a, b| drawn[a].1 == drawn[b].1).0
    }

    proptest! {
        #![proptest_config(crate::property_tests(40))]

        #[test]
        fn siblings_differ_whatever_they_inherit(
            drawn in prop::collection::vec((0..6usize, 0..20usize, any::<Option<u8>>()), 1..600),
        ) {
            let hues = hues_of(&drawn);
            for tone in [Tone::Light, Tone::Dark] {
                let coloured = drawn.iter().zip(&hues).map(|(one, &hue)| (one.0, tinted_hue(hue, tone).0));
                prop_assert_eq!(coloured.collect::<HashSet<_>>().len(), drawn.len());
            }
        }
    }

    #[test]
    fn clusters_of_other_hours_share_a_hue_only_if_they_go_the_same_way() {
        let clusters = [(0, 0), (0, 1), (1, 2), (1, 1), (1, 0), (1, 0)];
        assert_eq!(hues_of(&clusters.map(|(parent, way)| (parent, way, None))), [0, 1, 2, 1, 0, 3]);
    }
}
