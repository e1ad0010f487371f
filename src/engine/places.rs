//! The stages that find places.

use std::time::Duration;

use parking_lot::MutexGuard;

use super::{Analysis, Staged};
use crate::analysis::places::{
    self, ClusterTrees, Clustering, FirstValues, KDistances, Measures, Method, Per, Place,
    PlaceMethod, PlaceSettings, PlaceSweep, RegionRule, Regions, Rests, Subset, SweepRun, Swept,
    Visits,
};
use crate::error::Result;

/// With more, methods run one after the other. At once they would be no faster, and need twice the memory.
const FIXES_TAKING_TURNS: usize = 2_000_000;

/// The result of one method.
pub struct FoundPlaces {
    pub method: Method,
    pub clustering: Clustering,
    pub places: Vec<Place>,
}

/// The k-distances of all fixes, and within each speed region.
pub struct KDistancePlot {
    pub all: Staged<KDistances>,
    pub by_region: Vec<Staged<KDistances>>,
}

impl Analysis {
    pub fn regions(&self, rule: RegionRule, omega_mps: f64) -> Result<Staged<Regions>> {
        self.stage_of_fixes(("regions", (rule, omega_mps)), 4, || {
            Regions::new(&self.data.speeds_mps, rule, omega_mps, &self.token)
        })
    }

    /// The curves of all fixes and of the slowest regions, up to `most_regions`.
    pub fn k_distances(
        &self,
        regions: &Staged<Regions>,
        most_regions: usize,
        k: usize,
    ) -> Result<KDistancePlot> {
        let (Self { data, token, .. }, seed) = (self, self.settings.seed);
        token.begin("Measuring k-distances", 0);
        let within = |region: Option<usize>| {
            let key = data.key("k-distances").and_value((region.map(|at| (regions, at)), k, seed));
            let bytes = |distances: &KDistances| size_of_val(&distances.0[..]);
            self.stage(key, bytes, || {
                let of_region = |at: usize| Subset::of(&data.positions, &regions.0[at].fixes);
                let subset = region.map_or(Subset::all(&data.positions), of_region);
                token.timed("k-distance", || KDistances::new(subset, k, seed, token))
            })
        };
        let by_region = (0..regions.0.len().min(most_regions)).map(Some).map(within);
        Ok(KDistancePlot { by_region: by_region.collect::<Result<_>>()?, all: within(None)? })
    }

    /// They depend on no slider, so that moving one never moves another.
    pub fn first_values(&self, rule: RegionRule) -> Result<FirstValues> {
        let (data, seed) = (&self.data, self.settings.seed);
        let of_rests = || {
            let Some(rests) = Rests::find(data, seed) else { return Ok(None) };
            let omega_mps =
                places::first_omega_mps(&data.speeds_mps).max(rests.least_omega_mps(data));
            rests.first_values(data, (&*self.regions(rule, omega_mps)?, omega_mps), &self.token)
        };
        let key = data.key("first values of rests").and((rule, seed));
        self.stage(key, |_| 0, of_rests)?.map_or_else(|| self.first_values_of_traffic(rule), Ok)
    }

    /// Those that find where fixes are densest, whether or not anything rests there.
    pub(super) fn first_values_of_traffic(&self, rule: RegionRule) -> Result<FirstValues> {
        let compute = || {
            let omega_mps = places::first_omega_mps(&self.data.speeds_mps);
            let regions = self.regions(rule, omega_mps)?;
            let plot = self.k_distances(&regions, 1, FirstValues::MIN_PTS)?;
            Ok(FirstValues::new(
                &plot.all,
                &plot.by_region[0],
                &regions.0[0],
                omega_mps,
                self.data.len(),
            ))
        };
        let key = self.data.key("first values of traffic").and((rule, self.settings.seed));
        Ok(*self.stage(key, |_| 0, compute)?)
    }

    /// With the values of the settings, and first values for the rest.
    pub fn method(&self, method: PlaceMethod) -> Result<Method> {
        self.method_from(method, Self::first_values)
    }

    /// `first` is asked only if a value is lacking.
    pub(super) fn method_from(
        &self,
        method: PlaceMethod,
        first: fn(&Self, RegionRule) -> Result<FirstValues>,
    ) -> Result<Method> {
        let settings = &self.settings.places;
        let given = method.with(settings, &FirstValues::default());
        Ok(if given.is_valid() {
            given
        } else {
            method.with(settings, &first(self, settings.rule)?)
        })
    }

    pub fn places(&self, method: Method) -> Result<Staged<FoundPlaces>> {
        let Self { data, token, .. } = self;
        let bytes = |found: &FoundPlaces| found.clustering.bytes() + size_of_val(&found.places[..]);
        self.source.caches.of_fixes.get(data.key("places").and_value(method), bytes, token, || {
            // Moving the least dwell only drops places from a result that is known.
            let plain = Some(method.with_min_dwell(0.0)).filter(|&plain| plain != method);
            let plain = plain.map(|plain| self.places(plain)).transpose()?;
            token.begin("Finding places", 0);
            let _turn = self.take_turn()?;
            let clustering = token.timed("cluster", || match (plain, method) {
                (Some(plain), _) => plain.clustering.dwelling(method.min_dwell_s(), data, token),
                (None, Method::Hdbscan { min_cluster_size, min_pts, per }) => {
                    self.cluster_trees(min_pts, per)?.cut(data, min_cluster_size, token)
                }
                (None, _) => Clustering::by(method, data, token),
            })?;
            let places =
                token.timed("measure", || places::describe(&data.positions, &clustering, token))?;
            Ok(FoundPlaces { method, clustering, places })
        })
    }

    /// Moving HDBSCAN's least cluster size only cuts these anew.
    pub(crate) fn cluster_trees(&self, min_pts: usize, per: Per) -> Result<Staged<ClusterTrees>> {
        let Self { data, token, .. } = self;
        let key = data.key("cluster trees").and_value((min_pts, per));
        self.stage(key, ClusterTrees::bytes, || ClusterTrees::new(data, min_pts, per, token))
    }

    fn take_turn(&self) -> Result<Option<MutexGuard<'_, ()>>> {
        while self.data.len() > FIXES_TAKING_TURNS {
            self.token.check()?;
            if let Some(turn) = self.source.caches.turn.try_lock_for(Duration::from_millis(10)) {
                return Ok(Some(turn));
            }
        }
        Ok(None)
    }

    pub fn measures(&self, found: &Staged<FoundPlaces>) -> Result<Measures> {
        let (Self { data, token, .. }, seed) = (self, self.settings.seed);
        let measure = || {
            token.begin("Measuring places", 0);
            Measures::new(&data.positions, &found.clustering, &found.places, seed, token)
        };
        let key = found.key("measures").and(seed);
        Ok(Measures::clone(&*self.stage(key, |_| 0, || token.timed("measure", measure))?))
    }

    /// The Eps at which DBSCAN keeps about as many fixes as `found`, for a fair comparison.
    pub fn eps_keeping(&self, found: &FoundPlaces) -> Result<f64> {
        let settings = self.settings.places;
        let values = (
            settings.min_pts_for(settings.eps_m, &self.first_values(settings.rule)?),
            settings.per,
            settings.min_dwell_s,
        );
        let _turn = self.take_turn()?;
        places::eps_keeping(&self.data, found.clustering.kept(), values, &self.token)
    }

    pub fn visits(&self, found: &Staged<FoundPlaces>) -> Result<Staged<Vec<Visits>>> {
        let bytes = |visits: &Vec<Visits>| size_of_val(&visits[..]);
        self.stage(found.key("visits"), bytes, || {
            places::visits(&self.data, &found.clustering, &self.token)
        })
    }

    /// Every visit, object by object in order of arrival.
    pub fn each_visit(&self, found: &Staged<FoundPlaces>) -> Result<Staged<Vec<places::Visit>>> {
        let bytes = |visits: &Vec<places::Visit>| size_of_val(&visits[..]);
        self.stage(found.key("each visit"), bytes, || {
            places::list_visits(&self.data, &found.clustering, &self.token)
        })
    }

    /// When someone is at one of the places, and who.
    pub fn presence(&self, found: &Staged<FoundPlaces>, place: usize) -> Result<places::Presence> {
        Ok(places::Presence::new(&self.data, &self.each_visit(found)?, place))
    }

    /// Each object's home and work among the places.
    pub fn routines(&self, found: &Staged<FoundPlaces>) -> Result<Vec<places::Routine>> {
        self.need_times("Homes and workplaces")?;
        Ok(places::Routine::of_all(&self.data, &self.each_visit(found)?))
    }

    /// Sweeps D-DBSCAN around the values of the settings. `so_far` gets the result after each run.
    pub fn sweep_places(&self, swept: Swept, so_far: &dyn Fn(PlaceSweep)) -> Result<PlaceSweep> {
        let (settings, first) =
            (self.settings.places, self.first_values(self.settings.places.rule)?);
        let min_pts = settings.min_pts_for(settings.epsilon_m2ps, &first);
        let run = |epsilon_m2ps, omega_mps| {
            let values =
                PlaceSettings { epsilon_m2ps, omega_mps, min_pts: Some(min_pts), ..settings };
            self.places(PlaceMethod::DDbscan.with(&values, &first))
        };
        let centre = [
            settings.epsilon_m2ps.unwrap_or(first.epsilon_m2ps),
            settings.omega_mps.unwrap_or(first.omega_mps),
        ];
        let mut sweep =
            PlaceSweep::plan(swept, centre, min_pts, run(None, None)?.clustering.kept());
        let points = sweep.points();
        for &(epsilon_m2ps, omega_mps) in &points {
            self.token.enter_round("Sweeping", sweep.runs.len(), points.len());
            let found = run(Some(epsilon_m2ps), Some(omega_mps))?;
            let (kept, places, measures) =
                (found.clustering.kept(), found.places.len(), self.measures(&found)?);
            sweep.runs.push(SweepRun { epsilon_m2ps, omega_mps, kept, places, measures });
            so_far(sweep.clone());
        }
        Ok(sweep)
    }
}
