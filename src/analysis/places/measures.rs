//! What the places are, and how good.

use rayon::prelude::*;

use super::{Clustering, NOISE};
use crate::analysis::seeded_sample;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{Bounds, LatLon, Reach, Xyz, squared_chord_m2};

/// A place whose bounding box has a longer diagonal is a strip: a road, not a spot.
pub const STRIP_DIAGONAL_M: f64 = 500.0;
const SILHOUETTE_SAMPLE: usize = 6000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// The mean of its fixes.
    pub centre: LatLon,
    pub bounds: Bounds,
    pub fixes: usize,
}

impl Place {
    pub fn is_strip(&self) -> bool {
        self.bounds.diagonal_m() > STRIP_DIAGONAL_M
    }
}

/// The places of a clustering, in the order of their numbers.
pub fn describe(
    positions: &[LatLon],
    clustering: &Clustering,
    token: &CancelToken,
) -> Result<Vec<Place>> {
    const BATCH: usize = 1 << 16;
    // Summed batch by batch, so that the centres do not depend on the number of threads.
    let batch = |(positions, labels): (&[LatLon], &[u32])| {
        let (mut runs, mut rest) = (Vec::new(), positions);
        for same in labels.chunk_by(|a, b| a == b) {
            let run = rest.split_off(..same.len()).unwrap_or_default();
            runs.extend((same[0] != NOISE).then(|| (same[0], Gathered::of(run))));
        }
        runs
    };
    let mut places = vec![Gathered::default(); clustering.sizes.len()];
    for (positions, labels) in
        positions.chunks(16 * BATCH).zip(clustering.labels.chunks(16 * BATCH))
    {
        token.check()?;
        let runs: Vec<_> =
            positions.par_chunks(BATCH).zip(labels.par_chunks(BATCH)).map(batch).collect();
        runs.iter().flatten().for_each(|(label, run)| places[*label as usize].absorb(run));
    }
    let place = |(place, &fixes): (Gathered, _)| {
        Some(Place { bounds: place.reach.bounds()?, fixes, centre: LatLon::from_xyz(place.sum) })
    };
    Ok(places.into_iter().zip(&clustering.sizes).filter_map(place).collect())
}

#[derive(Clone, Default)]
struct Gathered {
    reach: Reach,
    sum: Xyz,
}

impl Gathered {
    fn of(positions: &[LatLon]) -> Self {
        let add = |sum: Xyz, [x, y, z]: Xyz| [sum[0] + x, sum[1] + y, sum[2] + z];
        Self {
            reach: Reach::of_all(positions),
            sum: positions.iter().map(|at| at.xyz()).fold([0.0; 3], add),
        }
    }

    #[inline]
    fn absorb(&mut self, other: &Self) {
        self.reach = self.reach.union(other.reach);
        self.sum = std::array::from_fn(|axis| self.sum[axis] + other.sum[axis]);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Measures {
    /// Over a seeded sample of the kept fixes. `None` with fewer than two places.
    pub silhouette: Option<f64>,
    /// The share of the kept fixes that lie in strips. `None` with no places.
    pub strip_share: Option<f64>,
}

impl Measures {
    pub fn new(
        positions: &[LatLon],
        clustering: &Clustering,
        places: &[Place],
        seed: u64,
        token: &CancelToken,
    ) -> Result<Self> {
        let in_strips: usize =
            places.iter().filter(|place| place.is_strip()).map(|place| place.fixes).sum();
        let (kept, mut next) = (clustering.kept(), 0);
        let mut fixes =
            clustering.labels.iter().zip(positions).filter(|&(&label, _)| label != NOISE);
        let labelled =
            seeded_sample(kept, SILHOUETTE_SAMPLE, seed).into_iter().filter_map(|rank| {
                let (&label, position) =
                    fixes.nth(rank - std::mem::replace(&mut next, rank + 1))?;
                Some((label, position.xyz()))
            });
        Ok(Self {
            silhouette: silhouette(labelled.collect(), token)?,
            strip_share: (kept > 0).then(|| in_strips as f64 / kept as f64),
        })
    }
}

/// Rousseeuw's (1987) mean silhouette. A point alone in its cluster scores 0.
fn silhouette(mut labelled: Vec<(u32, Xyz)>, token: &CancelToken) -> Result<Option<f64>> {
    labelled.sort_by_key(|&(label, _)| label);
    let sizes: Vec<_> = labelled.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).collect();
    if sizes.len() < 2 {
        return Ok(None);
    }
    let columns =
        [0, 1, 2].map(|axis| labelled.iter().map(|(_, point)| point[axis]).collect::<Vec<_>>());
    let score = |distances_m: &mut Vec<f32>, i: usize| {
        token.check()?;
        distances_from(labelled[i].1, &columns, distances_m);
        let (mut within_m, mut nearest_m, mut start) = (None, f32::INFINITY, 0);
        for &size in &sizes {
            let sum_m: f32 = distances_m[start..start + size].iter().sum();
            if (start..start + size).contains(&i) {
                within_m = (size > 1).then(|| sum_m / (size - 1) as f32);
            } else {
                nearest_m = nearest_m.min(sum_m / size as f32);
            }
            start += size;
        }
        let score = within_m.map(|within_m| (nearest_m - within_m) / nearest_m.max(within_m));
        Ok(f64::from(score.filter(|score| score.is_finite()).unwrap_or(0.0)))
    };
    let scores = (0..labelled.len()).into_par_iter().map_init(|| vec![0.0; labelled.len()], score);
    Ok(Some(scores.collect::<Result<Vec<_>>>()?.iter().sum::<f64>() / labelled.len() as f64))
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn distances_from(point: Xyz, columns: &[Vec<f64>; 3], distances_m: &mut [f32]) {
    let [xs, ys, zs] = columns;
    for (distance_m, ((&x, &y), &z)) in distances_m.iter_mut().zip(xs.iter().zip(ys).zip(zs)) {
        *distance_m = (squared_chord_m2(point, [x, y, z]) as f32).sqrt();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Plane;

    fn measured(north_m: &[f64], labels: &[u32]) -> Measures {
        let plane = Plane::at(LatLon::new(47.0, 8.0));
        let positions: Vec<_> = north_m.iter().map(|&m| plane.unproject([0.0, m])).collect();
        let clustering = Clustering::new(labels.to_vec(), &CancelToken::default()).unwrap();
        let places = describe(&positions, &clustering, &CancelToken::default()).unwrap();
        Measures::new(&positions, &clustering, &places, 0, &CancelToken::default()).unwrap()
    }

    #[test]
    fn silhouette_by_hand() {
        let measures = measured(&[0.0, 2.0, 10.0, 99.0], &[0, 0, 1, NOISE]);
        assert!((measures.silhouette.unwrap() - (0.8 + 0.75 + 0.0) / 3.0).abs() < 1e-5);
    }

    #[test]
    fn strips_are_longer_than_500_m() {
        let measures = measured(&[0.0, 300.0, 501.0, 1000.0, 1499.0], &[0, 0, 0, 1, 1]);
        assert_eq!(measures.strip_share, Some(0.6));
        assert_eq!(measured(&[0.0], &[NOISE]), Measures { silhouette: None, strip_share: None });
    }
}
