//! The places where the training trips ended, and the chance of each.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use kiddo::{ImmutableKdTree, SquaredEuclidean};

use super::density::Density;
use crate::analysis::choice_model::{Choice, dot};
use crate::analysis::lanes::softmax;
use crate::analysis::leaders::leaders;
use crate::analysis::seeded_sample;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::geo::{LatLon, Xyz};

const LISTED: usize = 5;
const MOST_ENDS: usize = 20_000;

/// A place where a trip may end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LikelyDestination {
    /// From 0, for the place where most training trips ended.
    pub place: usize,
    pub centre: LatLon,
    pub probability: f64,
}

pub(super) struct EndPlaces {
    centres: Vec<Xyz>,
    tree: ImmutableKdTree<f64, 3>,
    radius_m: f64,
}

/// The likeliest places, from the first, each with its share of a density.
pub(super) struct Shortlist(Vec<(usize, f32)>);

impl EndPlaces {
    pub fn new(ends: &[Xyz], radius_m: f64, token: &CancelToken) -> Result<Self> {
        let some = Vec::from_iter(
            seeded_sample(ends.len(), MOST_ENDS, 0).into_iter().map(|end| ends[end]),
        );
        let mut places = leaders(&some, |_| 1.0, radius_m, token)?;
        places.sort_by_key(|members| Reverse(members.len()));
        let centres: Vec<_> = places.iter().map(|members| some[members[0]]).collect();
        let tree = ImmutableKdTree::new_from_slice(&centres)
            .map_err(|error| Error::Bug(error.to_string()))?;
        Ok(Self { tree, centres, radius_m })
    }

    /// The nearest, if it reaches that far.
    pub fn at(&self, point: Xyz) -> Option<usize> {
        let nearest = self.tree.query(&point).nearest_one::<SquaredEuclidean<f64>>().execute();
        (nearest.distance <= self.radius_m.powi(2)).then_some(nearest.item as usize)
    }

    pub fn shortlist(&self, density: &Density) -> Shortlist {
        let mut shares = BTreeMap::new();
        for (position, share) in density.shares() {
            self.at(position).inspect(|&place| *shares.entry(place).or_insert(0.0) += share);
        }
        let mut places = Vec::from_iter(shares);
        places.sort_by(|a: &(usize, f32), b| b.1.total_cmp(&a.1));
        places.truncate(LISTED);
        Shortlist(places)
    }

    /// With the `weights` that were fitted to [`Shortlist::choice`]s.
    pub fn calibrated(&self, list: &Shortlist, weights: [f32; 2]) -> Vec<LikelyDestination> {
        let shares = softmax(list.candidates().iter().map(|features| dot(&weights, features)));
        let likely = |(&(place, _), share): (&(usize, f32), f32)| LikelyDestination {
            place,
            centre: LatLon::from_xyz(self.centres[place]),
            probability: share.into(),
        };
        list.0.iter().zip(shares).map(likely).collect()
    }
}

impl Shortlist {
    /// They leave the shares as they are.
    pub const PLAIN_WEIGHTS: [f32; 2] = [1.0, 0.0];

    /// The log of each share, and whether it is the last candidate, which is "somewhere else".
    fn candidates(&self) -> Vec<[f32; 2]> {
        let rest = 1.0 - self.0.iter().map(|(_, share)| share).sum::<f32>();
        let places = self.0.iter().map(|&(_, share)| (share, 0.0));
        places
            .chain([(rest, 1.0)])
            .map(|(share, is_else)| [share.max(1e-3).ln(), is_else])
            .collect()
    }

    pub fn choice(&self, true_place: Option<usize>) -> Choice<2> {
        let chosen = self.0.iter().position(|&(place, _)| Some(place) == true_place);
        let mut candidates = self.candidates();
        candidates.swap(0, chosen.unwrap_or(self.0.len()));
        candidates
    }
}
