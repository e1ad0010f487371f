//! Choosing the colours of route clusters. Siblings, which come from one cluster, never share one.

use super::Hues;
use super::palette::HUES;
use crate::analysis::routes::{Cluster, RouteTree};

/// All that a hue's number can stand for. More siblings than that repeat them.
const COLOURS: usize = 1 << u8::BITS;
/// Of the clusters that are no siblings. More would slow the slider.
const MOST_COMPARED: usize = 400;

/// Completes the `inherited` hues, where each is kept by the first sibling that has it.
pub(super) fn distinct_hues(routes: &RouteTree, inherited: Vec<Option<u8>>) -> Hues {
    let (clusters, mut hues, mut start) = (routes.clusters(), inherited, 0);
    let families = clusters.chunk_by(|a, b| a.parent == b.parent);
    for siblings in families.flat_map(|family| family.chunks(COLOURS)) {
        let numbers = start..start + siblings.len();
        start = numbers.end;
        // Tints are harder to tell apart, so they come only once the plain hues are used up.
        let mut free: Vec<_> = (0..=u8::MAX).take(siblings.len().next_multiple_of(HUES)).collect();
        for hue in &mut hues[numbers.clone()] {
            *hue = free.iter().position(|&free| Some(free) == *hue).map(|place| free.remove(place));
        }
        for number in numbers.clone() {
            if hues[number].is_none() {
                let others =
                    (0..clusters.len().min(MOST_COMPARED)).filter(|n| !numbers.contains(n));
                let coloured = |other: usize| Some((&clusters[other], hues[other]?));
                let siblings = numbers.clone().filter_map(coloured);
                let place = best(&free, &clusters[number], siblings, others.filter_map(coloured));
                hues[number] = Some(free.remove(place));
            }
        }
    }
    Hues(hues.into_iter().flatten().collect())
}

/// The place in `free` of the hue for `cluster`. Clusters of different hours or days share the same
/// roads, so it takes the hue of the one that ends nearest, if no sibling ends nearer. Otherwise it
/// takes the plainest hue whose other tints are farthest away.
fn best<'a>(
    free: &[u8],
    cluster: &Cluster,
    siblings: impl Iterator<Item = (&'a Cluster, u8)>,
    others: impl Iterator<Item = (&'a Cluster, u8)>,
) -> usize {
    let distance_m = |other: &Cluster| other.destination.distance_m(cluster.destination);
    let (mut to_sibling_m, mut to_other_m) = ([f64::INFINITY; HUES], [f64::INFINITY; COLOURS]);
    for (sibling, hue) in siblings {
        let nearest_m = &mut to_sibling_m[usize::from(hue) % HUES];
        *nearest_m = nearest_m.min(distance_m(sibling));
    }
    for (other, hue) in others {
        to_other_m[usize::from(hue)] = to_other_m[usize::from(hue)].min(distance_m(other));
    }
    let hue = |place: usize| usize::from(free[place]);
    let twin = (0..free.len())
        .filter(|&place| to_other_m[hue(place)] < to_sibling_m[hue(place) % HUES])
        .min_by(|&a, &b| to_other_m[hue(a)].total_cmp(&to_other_m[hue(b)]));
    let plainest = (0..free.len()).take_while(|&place| hue(place) / HUES == hue(0) / HUES);
    let apart_m = |place: usize| to_sibling_m[hue(place) % HUES];
    twin.or(plainest.min_by(|&a, &b| apart_m(b).total_cmp(&apart_m(a)))).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;
    use crate::basemap::Tone;
    use crate::geo::LatLon;
    use crate::scene::palette::tinted_hue;

    /// From each cluster's parent and the latitude of its destination.
    fn routes(clusters: impl Iterator<Item = (usize, f64)>) -> RouteTree {
        let cluster = |(parent, lat)| Cluster {
            trips: Vec::new(),
            parent,
            block: None,
            destination: LatLon::new(lat, 0.0),
        };
        let levels = vec![clusters.map(cluster).collect()];
        let distance = crate::analysis::routes::Criterion::SSPD;
        RouteTree { levels, first_values: Vec::new(), approximations: Vec::new(), distance }
    }

    proptest! {
        #![proptest_config(crate::property_tests(40))]

        #[test]
        fn siblings_differ_whatever_they_inherit(
            mut drawn in prop::collection::vec((0..6usize, 0.0..1.0, any::<Option<u8>>()), 1..600),
        ) {
            drawn.sort_by_key(|&(parent, ..)| parent);
            let routes = routes(drawn.iter().map(|&(parent, lat, _)| (parent, lat)));
            let hues = distinct_hues(&routes, drawn.iter().map(|&(.., hue)| hue).collect());
            for tone in [Tone::Light, Tone::Dark] {
                let coloured = drawn.iter().zip(&hues.0).map(|(one, &hue)| (one.0, tinted_hue(hue, tone).0));
                prop_assert_eq!(coloured.collect::<HashSet<_>>().len(), drawn.len());
            }
        }
    }

    #[test]
    fn clusters_of_other_hours_that_end_alike_share_a_plain_hue() {
        let clusters = [(0, 0.0), (0, 1.0), (0, 2.0), (1, 2.01), (1, 0.01), (1, 0.02)];
        let Hues(hues) = distinct_hues(&routes(clusters.into_iter()), vec![None; 6]);
        assert_eq!((hues[3], hues[4]), (hues[2], hues[0]));
        assert!(hues[5] != hues[4] && hues.iter().all(|&hue| usize::from(hue) < HUES));
    }
}
