//! The library: the commands' results, for a Rust program.

use std::path::{Path, PathBuf};

use crate::analysis::places::{Method, Place};
use crate::analysis::predict::Predictor;
use crate::analysis::routes::Steps;
use crate::cancel::CancelToken;
use crate::engine::{Engine, PlaceMethod, Settings, Staged, Study};
use crate::error::{Error, Result};
use crate::geo::LatLon;
use crate::project::Project;
use crate::trajectory::Dataset;

/// Prepared fixes and trips. It keeps what it has computed, so a second question is quicker.
pub struct Data {
    engine: Engine,
    settings: Settings,
    data: Staged<Dataset>,
}

/// The result of a method of finding places.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Places {
    /// With all its values, also those that came from the data.
    pub method: Method,
    /// The largest first.
    pub places: Vec<Place>,
    /// For each of [`Data::positions`], its index in `places`; `None` for noise.
    pub place_of_fix: Vec<Option<usize>>,
}

/// Where an unfinished trip will end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prediction {
    /// Whose trip it is.
    pub object: String,
    /// Its id.
    pub trip: String,
    /// The guess.
    pub destination: LatLon,
    /// The circle of this radius around it holds the true end half of the time.
    pub radius50_m: f64,
    /// And this one nine times in ten.
    pub radius90_m: f64,
}

impl Data {
    /// Reads and prepares files, folders, archives, `sample:harbour` or `sample:city`.
    ///
    /// A project (`NAME.whither`) brings its inputs and all its settings.
    pub fn open(inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let project = Project::of(
            &inputs.iter().map(|input| input.as_ref().into()).collect::<Vec<PathBuf>>(),
        )?;
        project.check_inputs()?;
        let (engine, token, settings) =
            (Engine::default(), CancelToken::default(), project.settings);
        let loaded = Engine::load(&project.inputs, &settings.reading, &token)?;
        Ok(Self { data: engine.prepare(&loaded, &settings.preparation, &token)?, engine, settings })
    }

    /// Of every fix, trip by trip, with those of the pauses between.
    pub fn positions(&self) -> &[LatLon] {
        &self.data.positions
    }

    /// The positions of each trip.
    pub fn trips(&self) -> impl ExactSizeIterator<Item = &[LatLon]> {
        self.data.trips().map(|trip| trip.positions)
    }

    /// A sentence for all that reading and preparing skipped or assumed.
    pub fn notes(&self) -> Vec<String> {
        let skipped = self
            .data
            .report
            .skipped
            .iter()
            .map(|(reason, count)| format!("Skipped {count}: {reason}."));
        skipped.chain(self.data.report.assumed.iter().map(ToString::to_string)).collect()
    }

    /// Finds places with values that come from the data, or from the project.
    pub fn places(&self, method: PlaceMethod) -> Result<Places> {
        let Settings { places, seed, .. } = &self.settings;
        self.places_by(self.engine.method(
            &self.data,
            method,
            places,
            *seed,
            &CancelToken::default(),
        )?)
    }

    /// Finds places with these values.
    pub fn places_by(&self, method: Method) -> Result<Places> {
        if !method.is_valid() {
            return Err(Error::unsuitable(format!(
                "Every value must be above 0: {}.",
                method.values()
            )));
        }
        let found = self.engine.places(&self.data, method, &CancelToken::default())?;
        let place_of_fix = (0..self.data.len()).map(|fix| found.clustering.place_of(fix)).collect();
        Ok(Places { method, places: found.places.clone(), place_of_fix })
    }

    /// Clusters the trips by `steps`, such as `hour:6,sspd:25`.
    pub fn routes(&self, steps: &str) -> Result<Routes> {
        let steps: Steps = steps.parse().map_err(Error::unsuitable)?;
        let (trips, seed) = (self.data.all_trips(), self.settings.seed);
        let routes =
            self.engine.routes(&self.data, &trips, (&steps, seed), &CancelToken::default())?;
        let clusters = routes.clusters().iter().map(|cluster| cluster.trips.clone()).collect();
        Ok(Routes { clusters, approximations: routes.approximations.clone() })
    }

    /// Trains `predictor` on all trips, and predicts each trip of the file `unfinished`.
    ///
    /// BDP and DPTS cluster the trips as [`Self::routes`] does, with the same approximations.
    pub fn predict(
        &self,
        unfinished: impl AsRef<Path>,
        predictor: Predictor,
    ) -> Result<Vec<Prediction>> {
        let (Self { engine, settings, data }, token) = (self, CancelToken::default());
        let (_, trips) = engine.unfinished(&[unfinished.as_ref().into()], settings, &token)?;
        let guesses = engine.guesses(&Study::new(data, settings), predictor, &trips, &token)?;
        let predictions = trips.trips().zip(guesses).map(|(trip, (guess, circles))| Prediction {
            object: trip.leg.label.object.to_string(),
            trip: trip.leg.label.trip.to_string(),
            destination: guess.destination,
            radius50_m: circles.half_m,
            radius90_m: circles.most_m,
        });
        Ok(predictions.collect())
    }
}

/// Clusters of trips.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Routes {
    /// Each has indices into [`Data::trips`].
    pub clusters: Vec<Vec<usize>>,
    /// A sentence for each way in which they are not exact, where the trips are very many or very long.
    pub approximations: Vec<String>,
}
