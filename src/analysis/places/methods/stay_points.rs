//! Stay points (Li et al. 2008): each stay of an object is a place. Fixes without a time are in none.

use std::ops::Range;

use rayon::prelude::*;

use super::{Method, PlaceFinder, are_positive, need_times};
use crate::analysis::places::{Clustering, NOISE, PlaceSettings, Region};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::trajectory::{Dataset, Time, stays_of_object};

pub(super) struct StayPoints {
    pub radius_m: f64,
    pub least_s: f64,
}

pub(super) fn method(settings: &PlaceSettings) -> Method {
    Method::StayPoints { radius_m: settings.stay_radius_m, least_s: settings.stay_s }
}

impl PlaceFinder for StayPoints {
    fn name(&self) -> &'static str {
        "Stay points"
    }

    fn values(&self) -> String {
        format!("{} m for {} min", self.radius_m, self.least_s / 60.0)
    }

    fn sentence(&self) -> String {
        format!("Places were found as stay points (Li et al. 2008; {}).", self.values())
    }

    fn is_valid(&self) -> bool {
        are_positive(&[self.radius_m, self.least_s])
    }

    fn settings(&self, others: PlaceSettings) -> PlaceSettings {
        PlaceSettings { stay_radius_m: self.radius_m, stay_s: self.least_s, ..others }
    }

    fn radius_parameter(&self) -> Option<&'static str> {
        None
    }

    fn why_no_places(&self) -> String {
        format!("No places: nothing keeps within {}. Try a shorter stay.", self.values())
    }

    fn radius_m(&self, _: &Region) -> Option<f64> {
        Some(self.radius_m)
    }

    fn cluster(&self, data: &Dataset, token: &CancelToken) -> Result<Clustering> {
        let labelled = |fixes: Vec<u32>, stays: Vec<Range<usize>>| {
            let mut labels = vec![NOISE; fixes.len()];
            (0..).zip(stays).for_each(|(number, stay)| labels[stay].fill(number));
            (labels, fixes)
        };
        let objects = of_each_object(self, data, token, labelled)?;
        Clustering::pooled(data, objects.into_par_iter().map(Ok), token)
    }
}

/// What `then` makes of each object's timed fixes, and of its stays among them.
pub(super) fn of_each_object<T: Send>(
    values: &StayPoints,
    data: &Dataset,
    token: &CancelToken,
    then: impl Fn(Vec<u32>, Vec<Range<usize>>) -> T + Sync,
) -> Result<Vec<T>> {
    need_times(data, "Stay points need times, and these fixes have none. Use DBSCAN.")?;
    let of_object = |legs: Vec<_>| {
        token.check()?;
        let mut fixes = data.history(&legs);
        fixes.retain(|&fix| data.times[fix as usize] != Time::UNKNOWN);
        let history: Vec<_> = fixes.iter().map(|&fix| data.fix(fix as usize)).collect();
        let result = then(fixes, stays_of_object(&history, values.radius_m, values.least_s, token));
        token.check().map(|()| result)
    };
    data.objects().into_par_iter().with_max_len(1).map(of_object).collect()
}
