//! The stages that find places.

use std::time::Duration;

use parking_lot::MutexGuard;

use super::{Engine, PlaceMethod, PlaceSettings, Staged};
use crate::analysis::places::{
    self, Clustering, FirstValues, KDistances, Measures, Method, Per, Place, PlaceSweep,
    RegionRule, Regions, Rests, Subset, Swept, Visits,
};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::trajectory::Dataset;

/// With more, methods run one after the other. At once they would be no faster, and need twice the memory.
const FIXES_TAKING_TURNS: usize = 2_000_000;

/// The result of one method.
pub struct Places {
    pub method: Method,
    pub clustering: Clustering,
    pub places: Vec<Place>,
}

/// The k-distances of all fixes, and within each speed region.
pub struct KDistancePlot {
    pub all: Staged<KDistances>,
    pub by_region: Vec<Staged<KDistances>>,
}

impl Engine {
    pub fn regions(
        &self,
        data: &Staged<Dataset>,
        rule: RegionRule,
        omega_mps: f64,
        token: &CancelToken,
    ) -> Result<Staged<Regions>> {
        let key = data.key("regions").and_value((rule, omega_mps));
        self.fix_cache.get(
            key,
            |_| 4 * data.len(),
            token,
            || Regions::new(&data.speeds_mps, rule, omega_mps, token),
        )
    }

    /// Within the region of that number, or among all fixes.
    fn k_distances(
        &self,
        data: &Staged<Dataset>,
        region: Option<(&Staged<Regions>, usize)>,
        k: usize,
        seed: u64,
        token: &CancelToken,
    ) -> Result<Staged<KDistances>> {
        let key = data.key("k-distances").and_value((region, k, seed));
        self.cache.get(
            key,
            |distances: &KDistances| size_of_val(&distances.0[..]),
            token,
            || {
                let subset = region.map_or(Subset::all(&data.positions), |(regions, number)| {
                    Subset::of(&data.positions, &regions.0[number].fixes)
                });
                token.timed("k-distance", || KDistances::new(subset, k, seed, token))
            },
        )
    }

    /// The curves of all fixes and of the slowest regions, up to `most_regions`.
    pub fn k_distance_plot(
        &self,
        data: &Staged<Dataset>,
        regions: &Staged<Regions>,
        most_regions: usize,
        (k, seed): (usize, u64),
        token: &CancelToken,
    ) -> Result<KDistancePlot> {
        token.begin("Measuring k-distances", 0);
        let within = |number| self.k_distances(data, Some((regions, number)), k, seed, token);
        let by_region =
            (0..regions.0.len().min(most_regions)).map(within).collect::<Result<_>>()?;
        Ok(KDistancePlot { all: self.k_distances(data, None, k, seed, token)?, by_region })
    }

    /// They depend on no slider, so that moving one never moves another.
    pub fn first_values(
        &self,
        data: &Staged<Dataset>,
        rule: RegionRule,
        seed: u64,
        token: &CancelToken,
    ) -> Result<FirstValues> {
        let of_rests = self.cache.get(
            data.key("first values of rests").and((rule, seed)),
            |_| 0,
            token,
            || {
                let Some(rests) = Rests::find(data, seed) else { return Ok(None) };
                let omega_mps =
                    places::first_omega_mps(&data.speeds_mps).max(rests.least_omega_mps(data));
                let regions = self.regions(data, rule, omega_mps, token)?;
                rests.first_values(data, (&regions, omega_mps), token)
            },
        )?;
        of_rests.map_or_else(|| self.first_values_of_traffic(data, rule, seed, token), Ok)
    }

    /// Those that find where fixes are densest, whether or not anything rests there.
    pub(super) fn first_values_of_traffic(
        &self,
        data: &Staged<Dataset>,
        rule: RegionRule,
        seed: u64,
        token: &CancelToken,
    ) -> Result<FirstValues> {
        let key = data.key("first values of traffic").and((rule, seed));
        let values = self.cache.get(
            key,
            |_| 0,
            token,
            || {
                let omega_mps = places::first_omega_mps(&data.speeds_mps);
                let regions = self.regions(data, rule, omega_mps, token)?;
                let plot =
                    self.k_distance_plot(data, &regions, 1, (FirstValues::MIN_PTS, seed), token)?;
                Ok(FirstValues::new(&plot.all, &plot.by_region[0], &regions.0[0], omega_mps))
            },
        );
        Ok(*values?)
    }

    /// [`PlaceSettings::method`], with first values measured only if one is needed.
    pub fn method(
        &self,
        data: &Staged<Dataset>,
        method: PlaceMethod,
        settings: &PlaceSettings,
        seed: u64,
        token: &CancelToken,
    ) -> Result<Method> {
        let is_complete = settings.is_complete_for(method);
        let first = if is_complete {
            FirstValues::default()
        } else {
            self.first_values(data, settings.rule, seed, token)?
        };
        Ok(settings.method(method, &first))
    }

    pub fn places(
        &self,
        data: &Staged<Dataset>,
        method: Method,
        token: &CancelToken,
    ) -> Result<Staged<Places>> {
        let bytes = |found: &Places| 4 * data.len() + size_of_val(&found.places[..]);
        self.fix_cache.get(data.key("places").and_value(method), bytes, token, || {
            token.begin("Finding places", 0);
            let _turn = self.take_turn(data, token)?;
            let clustering = token.timed("cluster", || Clustering::by(method, data, token))?;
            let places =
                token.timed("measure", || places::describe(&data.positions, &clustering, token))?;
            Ok(Places { method, clustering, places })
        })
    }

    fn take_turn(&self, data: &Dataset, token: &CancelToken) -> Result<Option<MutexGuard<'_, ()>>> {
        while data.len() > FIXES_TAKING_TURNS {
            token.check()?;
            if let Some(turn) = self.turn.try_lock_for(Duration::from_millis(10)) {
                return Ok(Some(turn));
            }
        }
        Ok(None)
    }

    pub fn measures(
        &self,
        data: &Staged<Dataset>,
        found: &Staged<Places>,
        seed: u64,
        token: &CancelToken,
    ) -> Result<Staged<Measures>> {
        self.cache.get(
            found.key("measures").and(seed),
            |_| 0,
            token,
            || {
                token.begin("Measuring places", 0);
                token.timed("measure", || {
                    Measures::new(&data.positions, &found.clustering, &found.places, seed, token)
                })
            },
        )
    }

    /// The Eps at which DBSCAN keeps about `kept` fixes, for a fair comparison.
    pub fn eps_keeping(
        &self,
        data: &Staged<Dataset>,
        kept: usize,
        (min_pts, per): (usize, Per),
        token: &CancelToken,
    ) -> Result<f64> {
        let _turn = self.take_turn(data, token)?;
        places::eps_keeping(data, kept, (min_pts, per), token)
    }

    pub fn visits(
        &self,
        data: &Staged<Dataset>,
        found: &Staged<Places>,
        token: &CancelToken,
    ) -> Result<Staged<Vec<Visits>>> {
        let bytes = |visits: &Vec<Visits>| size_of_val(&visits[..]);
        self.cache.get(found.key("visits"), bytes, token, || {
            places::visits(data, &found.clustering, token)
        })
    }

    /// Sweeps D-DBSCAN with all else as in `settings`. `so_far` gets the result after each run.
    pub fn tune(
        &self,
        data: &Staged<Dataset>,
        swept: Swept,
        (settings, seed): (&PlaceSettings, u64),
        so_far: &dyn Fn(&PlaceSweep),
        token: &CancelToken,
    ) -> Result<PlaceSweep> {
        let first = self.first_values(data, settings.rule, seed, token)?;
        let run = |epsilon_m2ps, omega_mps| {
            self.places(
                data,
                PlaceSettings {
                    epsilon_m2ps,
                    omega_mps,
                    min_pts: Some(settings.min_pts_or(&first)),
                    ..*settings
                }
                .method(PlaceMethod::DDbscan, &first),
                token,
            )
        };
        let mut sweep = PlaceSweep::plan(
            swept,
            &first,
            settings.epsilon_m2ps.unwrap_or(first.epsilon_m2ps),
            run(None, None)?.clustering.kept(),
        );
        let points = sweep.points();
        for &(epsilon_m2ps, omega_mps) in &points {
            token.enter_round("Sweeping", sweep.runs.len(), points.len());
            let found = run(Some(epsilon_m2ps), Some(omega_mps))?;
            let measures = Measures::clone(&*self.measures(data, &found, seed, token)?);
            sweep.runs.push(places::SweepRun {
                epsilon_m2ps,
                omega_mps,
                kept: found.clustering.kept(),
                places: found.places.len(),
                measures,
            });
            so_far(&sweep);
        }
        Ok(sweep)
    }
}
