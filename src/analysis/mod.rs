//! The methods: places, routes, destinations and next places. Pure functions of a data set and settings.

mod choice_model;
pub mod evaluate;
pub mod flows;
mod lanes;
pub mod leaders;
mod median;
pub mod next_place;
pub mod places;
pub mod predict;
pub mod routes;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

/// Up to `most` of the numbers below `count`, in order, chosen by `seed`.
fn seeded_sample(count: usize, most: usize, seed: u64) -> Vec<usize> {
    if count <= most {
        return (0..count).collect();
    }
    let mut chosen =
        rand::seq::index::sample(&mut Pcg64Mcg::seed_from_u64(seed), count, most).into_vec();
    chosen.sort_unstable();
    chosen
}

/// Deals `count` things into `hands` that differ by at most one. Taking turns would fall in step with
/// a routine, such as five trips a day.
fn seeded_deal(count: usize, hands: usize, seed: u64) -> Vec<usize> {
    let mut dealt: Vec<_> = (0..count).map(|number| number % hands).collect();
    dealt.shuffle(&mut Pcg64Mcg::seed_from_u64(seed));
    dealt
}
