//! Places made of stays: the stays of [stay points](super::stay_points), gathered where they are densest.

use rayon::prelude::*;

use super::stay_points::{StayPoints, of_each_object};
use super::{Method, PlaceFinder, are_positive};
use crate::analysis::leaders::leaders;
use crate::analysis::median::geometric_median;
use crate::analysis::places::{Clustering, NOISE, Per, PlaceSettings, Region};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{Plane, Xyz, chord_m, squared_chord_m2};
use crate::numbers::counted;
use crate::trajectory::Dataset;

pub(super) struct StayClusters {
    pub stays: StayPoints,
    pub place_radius_m: f64,
    pub min_stays: usize,
    pub per: Per,
}

pub(super) fn method(settings: &PlaceSettings) -> Method {
    let &PlaceSettings { stay_radius_m, stay_s, place_radius_m, min_stays, per, .. } = settings;
    Method::StayClusters {
        radius_m: stay_radius_m,
        least_s: stay_s,
        place_radius_m,
        min_stays,
        per,
    }
}

impl PlaceFinder for StayClusters {
    fn name(&self) -> &'static str {
        "Stay clusters"
    }

    fn values(&self) -> String {
        let (stays, least) = (self.stays.values(), counted(self.min_stays, "stay"));
        format!("{stays}, at least {least} within {} m{}", self.place_radius_m, self.per.remark())
    }

    fn main_values(&self) -> String {
        format!("{}, within {} m", self.stays.values(), self.place_radius_m)
    }

    fn sentence(&self) -> String {
        format!(
            "Stays were found as stay points (Li et al. 2008), and gathered into places of a fixed radius around the densest of them ({}).",
            self.values()
        )
    }

    fn is_valid(&self) -> bool {
        self.stays.is_valid() && are_positive(&[self.place_radius_m, self.min_stays as f64])
    }

    fn settings(&self, others: PlaceSettings) -> PlaceSettings {
        let &Self { place_radius_m, min_stays, per, .. } = self;
        PlaceSettings { place_radius_m, min_stays, per, ..self.stays.settings(others) }
    }

    fn radius_parameter(&self) -> Option<&'static str> {
        None
    }

    fn why_no_places(&self) -> String {
        match self.min_stays {
            1 => self.stays.why_no_places(),
            least => format!("No places: no spot has {least} stays. Try fewer."),
        }
    }

    fn radius_m(&self, _: &Region) -> Option<f64> {
        Some(self.place_radius_m)
    }

    fn cluster(&self, data: &Dataset, token: &CancelToken) -> Result<Clustering> {
        let stays_of = |fixes: Vec<u32>, stays: Vec<std::ops::Range<usize>>| {
            let stay =
                |own: &[u32]| Stay { fixes: own.into(), position: position_of_stay(data, own) };
            let stays = stays.into_iter().map(|own| stay(&fixes[own]));
            stays.take_while(|_| token.check().is_ok()).collect()
        };
        let mut groups: Vec<Vec<Stay>> = of_each_object(&self.stays, data, token, stays_of)?;
        if self.per == Per::All {
            groups = vec![groups.into_iter().flatten().collect()];
        }
        let reach_m = chord_m(self.place_radius_m);
        let places_of = |stays: &Vec<Stay>| {
            leaders(
                &stays.iter().map(|stay| stay.position).collect::<Vec<_>>(),
                |_| 1.0,
                reach_m,
                token,
            )
        };
        let places: Vec<_> = groups.par_iter().map(places_of).collect::<Result<_>>()?;
        let places = groups.iter().zip(&places).flat_map(|(stays, places)| {
            places.iter().filter(|own| own.len() >= self.min_stays).map(move |own| (stays, own))
        });

        // A stay begins and ends up to its radius away, on the ways to and from the place.
        let mut labels = token.filled(data.len(), || NOISE)?;
        let mut stays_at = labels.clone();
        for (place, (stays, own)) in (0..).zip(places) {
            let centre = stays[own[0]].position;
            for fix in own.iter().flat_map(|&stay| &stays[stay].fixes).map(|&fix| fix as usize) {
                token.check()?;
                stays_at[fix] = place;
                if squared_chord_m2(data.positions[fix].xyz(), centre) <= reach_m * reach_m {
                    labels[fix] = place;
                }
            }
        }
        Clustering::with_stays(labels, Some(stays_at), token)
    }
}

struct Stay {
    fixes: Vec<u32>,
    /// That of one of its fixes.
    position: Xyz,
}

/// A stay lies at the fix nearest to where its time was spent. A silence counts for the fix before it,
/// since a receiver that wakes up is often some way off before it has a fix.
pub fn position_of_stay(data: &Dataset, fixes: &[u32]) -> Xyz {
    let point = |fix: u32| data.positions[fix as usize].xyz();
    let plane = Plane::at(data.positions[fixes[0] as usize]);
    let weighted = fixes.array_windows().map(|&[fix, next]| {
        let spent_s = data.times[next as usize].seconds_since(data.times[fix as usize]);
        (plane.project(point(fix)).map(|metres| metres as f32), spent_s.unwrap_or(0.0) as f32)
    });
    let middle = plane.unproject(geometric_median(weighted).map(f64::from)).xyz();
    let away = fixes.iter().map(|&fix| (squared_chord_m2(point(fix), middle), fix));
    point(away.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(fixes[0], |(_, fix)| fix))
}
