//! A trained predictor: asking it, saving it and loading it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::*;
use crate::analysis::predict::{DensityModel, Trained, too_few_trips};
use crate::project::ModelFile;

/// The parameters that change the fixes of a trip, so that new trips must get them too.
const CLEANING: [&str; 8] = [
    "gcj02",
    "keep-hidden",
    "one-per-second",
    "no-clean",
    "leap-speed",
    "median",
    "resample",
    "time-zone",
];

/// A predictor that has learned from all trips of some data.
#[derive(Clone)]
pub struct TrainedModel {
    model: Arc<ModelFile>,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    Data(Data),
    File(PathBuf),
}

impl Data {
    /// Trains on all trips.
    pub fn train(&self, predictor: Predictor) -> Result<TrainedModel> {
        let set = |name: &str| {
            Vec::from_iter(
                self.value(Parameter::known(name)).into_iter().map(|text| (name.into(), text)),
            )
        };
        let (cleaning, trained) =
            (CLEANING.into_iter().flat_map(set).collect(), self.analysis.train_all(predictor)?);
        let model = ModelFile { cleaning, trained }.into();
        Ok(TrainedModel { model, origin: Origin::Data(self.clone()) })
    }
}

impl TrainedModel {
    /// Reads what [`Self::save`] wrote, in this release or an earlier one.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let model = ModelFile::read(path.as_ref())?.into();
        Ok(Self { model, origin: Origin::File(path.as_ref().into()) })
    }

    /// Under any name but that of a project. The file holds positions and object ids of the training trips.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Self::check_name(path.as_ref())?;
        self.model.write(match &self.origin {
            Origin::Data(data) => data.output(path.as_ref(), Output::ANY)?,
            Origin::File(_) => Output::new(path.as_ref(), Output::ANY, [])?,
        })
    }

    #[doc(hidden)]
    pub fn check_name(path: &Path) -> Result<()> {
        match path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("whither")) {
            true => Err(Error::file(
                path.display(),
                "this is the name of a project. Give another, such as NAME.model.",
            )),
            false => Ok(()),
        }
    }

    /// A sentence if it has learned from too few trips.
    pub fn warning(&self) -> Option<String> {
        too_few_trips(self.trained_on())
    }

    fn trained(&self) -> &Trained {
        &self.model.trained
    }

    /// The one that it was trained as.
    pub fn predictor(&self) -> Predictor {
        self.trained().predictor
    }

    /// How many trips it has learned from.
    pub fn trained_on(&self) -> usize {
        self.trained().neighbours.trips()
    }

    /// Reads trips to predict, cleaned and smoothed as the training trips were, with `options` laid over that.
    pub fn unfinished(&self, trips: Input, options: &Options, token: &CancelToken) -> Result<Data> {
        let is_given = |name: &str| options.names().any(|given| given == name);
        let mut saved = self.model.cleaning.iter().filter(|(name, _)| !is_given(name));
        let saved = saved.try_fold(Options::new(), |all, (name, text)| all.set(name, text))?;
        // Last, since `raw` and a preset replace all that came before them.
        let project = Project::default().with(options)?.with(&saved)?;
        Ok(Data::of_unfinished(Analysis::of_unfinished(trips, project.settings, token)?))
    }

    /// The names of those `options` that [`Self::unfinished`] does not read.
    pub fn without_effect(&self, options: &Options) -> impl Iterator<Item = &'static str> {
        const READING: [&str; 7] =
            ["columns", "crs", "input-time-zone", "date-order", "encoding", "raw", "preset"];
        options.names().filter(|name| !CLEANING.contains(name) && !READING.contains(name))
    }

    /// Where and when each trip will end. [`Data::unfinished`] and [`Self::unfinished`] read such trips.
    pub fn predict(&self, unfinished: &Data) -> Result<Outcome<Predictions>> {
        let analysis = unfinished.analysis();
        let guesses = self.trained().guesses(analysis.data(), analysis.token())?;
        Ok(self.outcome(unfinished, Predictions { trips: unfinished.clone(), guesses }))
    }

    /// The smallest areas that hold each trip's destination half of the time, and nine times in ten.
    pub fn regions(&self, unfinished: &Data) -> Result<Outcome<PredictedRegions>> {
        let (trips, token) = (unfinished.analysis().data(), unfinished.analysis().token());
        let regions = token.timed("regions", || {
            let model = DensityModel::fit(self.trained().neighbours.clone(), token)?;
            token.begin("Tracing regions", trips.trip_count());
            let of_trip = |number: usize| {
                let trip = trips.trip(number);
                let suggestions =
                    self.trained().neighbours.suggestions(&trip, trip.positions.len() - 1);
                token.advance(1).map(|()| model.density(&suggestions).regions())
            };
            (0..trips.trip_count()).into_par_iter().map(of_trip).collect::<Result<_>>()
        })?;
        Ok(self.outcome(unfinished, PredictedRegions { trips: unfinished.clone(), regions }))
    }

    /// The trips, the training data and a model's file are all inputs, which no output replaces.
    #[doc(hidden)]
    pub fn guarded(&self, unfinished: &Data) -> Data {
        match &self.origin {
            Origin::Data(data) => data.guarding(&unfinished.analysis().source().files),
            Origin::File(path) => unfinished.guarding(std::slice::from_ref(path)),
        }
    }

    fn outcome<T>(&self, unfinished: &Data, value: T) -> Outcome<T> {
        Outcome::new(&self.guarded(unfinished), Staged::unique(value))
    }
}
