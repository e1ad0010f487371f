//! The library's short ways to the commonest results, as plain values.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray, TimestampMillisecondArray};

use crate::core::geo::LatLon;
use crate::core::{
    Arrival, CancelToken, Data, Error, Input, Method, Options, Place, PlaceMethod, Predictor,
    Result,
};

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
    /// When it will end, unless the training trips had no times.
    pub arrival: Option<Arrival>,
    /// It is where no like trip ever was, so all this is rough.
    pub is_unfamiliar: bool,
}

impl Data {
    /// Reads and prepares files, folders, archives, `sample:harbour` or `sample:city`.
    ///
    /// A project (`NAME.whither`) brings its inputs and all its settings.
    pub fn open(inputs: &[impl AsRef<Path>]) -> Result<Self> {
        Self::open_with(inputs, &Options::new(), &CancelToken::default())
    }

    /// Prepares fixes from memory, each with the name of its object.
    pub fn from_fixes(
        fixes: &[(&str, SystemTime, LatLon)],
        options: &Options,
        token: &CancelToken,
    ) -> Result<Self> {
        let ms = |time| jiff::Timestamp::try_from(time).map(|time| time.as_millisecond()).ok();
        let times = fixes.iter().map(|fix| ms(fix.1)).collect::<TimestampMillisecondArray>();
        let columns: [(_, ArrayRef); 4] = [
            ("object", Arc::new(StringArray::from_iter_values(fixes.iter().map(|fix| fix.0)))),
            ("time", Arc::new(times.with_timezone_utc())),
            ("lat", Arc::new(fixes.iter().map(|fix| fix.2.lat).collect::<Float64Array>())),
            ("lon", Arc::new(fixes.iter().map(|fix| fix.2.lon).collect::<Float64Array>())),
        ];
        let batch =
            RecordBatch::try_from_iter(columns).map_err(|error| Error::Bug(error.to_string()))?;
        Self::from_arrow(vec![batch], options, token)
    }

    /// Of every fix, trip by trip, with those of the pauses between.
    pub fn positions(&self) -> &[LatLon] {
        &self.analysis().data().positions
    }

    /// The positions of each trip.
    pub fn trips(&self) -> impl ExactSizeIterator<Item = &[LatLon]> {
        self.analysis().data().trips().map(|trip| trip.positions)
    }

    /// A sentence for all that reading and preparing skipped or assumed.
    pub fn notes(&self) -> Vec<String> {
        let report = &self.analysis().data().report;
        let skipped =
            report.skipped.iter().map(|(reason, count)| format!("Skipped {count}: {reason}."));
        skipped.chain(report.assumed.iter().map(ToString::to_string)).collect()
    }

    /// Finds places with values that come from the data, or from the project.
    pub fn places(&self, method: PlaceMethod) -> Result<Places> {
        self.places_by(self.method(method)?)
    }

    /// Finds places with these values.
    pub fn places_by(&self, method: Method) -> Result<Places> {
        let found = self.find_places(method)?;
        let place_of_fix =
            (0..self.analysis().data().len()).map(|fix| found.clustering.place_of(fix)).collect();
        Ok(Places { method, places: found.places.clone(), place_of_fix })
    }

    /// Clusters the trips by `steps`, such as `hour:6,sspd:25`.
    pub fn routes(&self, steps: &str) -> Result<Routes> {
        let routes = self.with(&Options::new().set("steps", steps)?)?.cluster_trips()?;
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
        let unfinished = self.unfinished(Input::Paths(vec![unfinished.as_ref().into()]))?;
        let (trips, found) =
            (unfinished.analysis().data(), self.train(predictor)?.predict(&unfinished)?);
        let predictions = trips.trips().zip(&found.guesses).map(|(trip, said)| Prediction {
            object: trip.leg.label.object.to_string(),
            trip: trip.leg.label.trip.to_string(),
            destination: said.guess.destination,
            radius50_m: said.circles.half_m,
            radius90_m: said.circles.most_m,
            arrival: said.arrival,
            is_unfamiliar: said.is_unfamiliar,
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
