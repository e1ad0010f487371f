//! The stages that train predictors and put trips to them.

use rayon::prelude::*;

use super::routes::need_trips;
use super::{Engine, PredictSettings, Staged};
use crate::analysis::evaluate::Fold;
use crate::analysis::evaluate::Moments;
use crate::analysis::predict::{
    Circles, Classifier, ClusterModel, Evidence, Features, Forecast, Guess, Neighbours, Predictor,
    Verdict,
};
use crate::analysis::routes::Steps;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::trajectory::{Dataset, Time, Trip};

/// What predictors are trained on and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    pub data: Staged<Dataset>,
    pub settings: PredictSettings,
    pub seed: u64,
}

/// The models that some predictors need.
#[derive(Clone, Debug, PartialEq)]
pub struct Models {
    pub neighbours: Option<Staged<Neighbours>>,
    pub bdp: Option<Staged<Classifier>>,
    pub dpts: Option<Staged<Classifier>>,
}

/// For each trip, something at each moment.
type AtMoments<T> = Vec<Option<Vec<T>>>;

impl Engine {
    /// Trains on all of the study's trips, and says where each `unfinished` one will end.
    pub fn guesses(
        &self,
        study: &Study,
        predictor: Predictor,
        unfinished: &Staged<Dataset>,
        token: &CancelToken,
    ) -> Result<Vec<(Guess, Circles)>> {
        // Every predictor's circles come from the neighbours, which take the cores that a linkage leaves idle.
        let train =
            |predictors: &[_]| self.train(study, &study.data.all_trips(), predictors, token);
        let models = std::thread::scope(|scope| {
            scope.spawn(|| train(&[Predictor::Neighbours]));
            train(&[predictor, Predictor::Neighbours])
        })?;
        let evidence =
            self.evidence(&models, unfinished, &unfinished.all_trips(), Moments::LastFix, token)?;
        let guesses = evidence.par_iter().enumerate().map(|(number, evidence)| {
            let (guess, trip) =
                (predictor.guess(&evidence[0], study.settings.threshold)?, unfinished.trip(number));
            let neighbours = models.neighbours.as_ref()?;
            let cloud = neighbours.cloud(&trip, trip.positions.len() - 1);
            Some((guess, neighbours.circles(&cloud, guess.destination)))
        });
        guesses.collect::<Option<_>>().ok_or(Error::Bug("a trip got no prediction".into()))
    }

    /// Trains what `predictors` need on the `trips` with these numbers.
    pub fn train(
        &self,
        study: &Study,
        trips: &[usize],
        predictors: &[Predictor],
        token: &CancelToken,
    ) -> Result<Models> {
        need_trips(trips)?;
        let Study { data, settings, seed } = study;
        let any = |needs: fn(Predictor) -> bool| predictors.iter().copied().any(needs);
        let bdp = || {
            self.classifier(
                study,
                trips,
                &Steps::bdp(settings.bdp_clusters),
                Features::default(),
                token,
            )
        };
        let dpts = || {
            self.classifier(study, trips, &settings.steps_for(data), study.features(trips)?, token)
        };
        let neighbours = || {
            self.cache.get(
                data.key("neighbours").and((trips, seed)),
                Neighbours::bytes,
                token,
                || token.timed("neighbours", || Neighbours::train(data, trips, *seed, token)),
            )
        };
        Ok(Models {
            bdp: any(Predictor::needs_bdp).then(bdp).transpose()?,
            dpts: any(Predictor::needs_dpts).then(dpts).transpose()?,
            neighbours: predictors.contains(&Predictor::Neighbours).then(neighbours).transpose()?,
        })
    }

    fn classifier(
        &self,
        study: &Study,
        trips: &[usize],
        steps: &Steps,
        features: Features,
        token: &CancelToken,
    ) -> Result<Staged<Classifier>> {
        let routes = self.routes(&study.data, trips, (steps, study.seed), token)?;
        let bytes = |classifier: &Classifier| size_of_val(&classifier.models[..]);
        let key = routes.key("classifier").and((features, study.settings.limits, study.seed));
        self.cache.get(key, bytes, token, || {
            token.begin("Fitting mixtures", trips.len());
            let fits = routes.clusters().par_iter().with_max_len(1).map(|cluster| {
                let model = self.cluster_model(study, &cluster.trips, features, token)?;
                token.advance(cluster.trips.len()).map(|()| model.shared())
            });
            let models = token.timed("mixtures", || fits.collect::<Result<_>>())?;
            Ok(Classifier { routes: routes.shared(), features, models })
        })
    }

    /// The mixture of the `trips` with these numbers.
    pub fn cluster_model(
        &self,
        study: &Study,
        trips: &[usize],
        features: Features,
        token: &CancelToken,
    ) -> Result<Staged<ClusterModel>> {
        let (Study { data, seed, .. }, limits) = (study, study.settings.limits);
        self.cache.get(
            data.key("mixture").and((trips, features, limits, seed)),
            ClusterModel::bytes,
            token,
            || {
                let trips: Vec<_> = trips.iter().map(|&trip| data.trip(trip)).collect();
                ClusterModel::fit(&trips, features, limits, *seed, token)
            },
        )
    }

    /// What `models` make of the `trips` of `data` at each of their `moments`.
    pub fn evidence(
        &self,
        models: &Models,
        data: &Staged<Dataset>,
        trips: &[usize],
        moments: Moments,
        token: &CancelToken,
    ) -> Result<Vec<Vec<Evidence>>> {
        let asked = Asked { engine: self, data, trips, moments, token };
        let verdicts = |model: &Staged<Classifier>| {
            asked.of(model, |trip, fixes| model.follow(trip, fixes, token))
        };
        let forecasts = |model: &Staged<Neighbours>| {
            asked.of(model, |trip, fixes| model.follow(trip, fixes, token).map(Some))
        };
        let bdp: Option<Staged<AtMoments<Verdict>>> =
            models.bdp.as_ref().map(verdicts).transpose()?;
        let dpts = models.dpts.as_ref().map(verdicts).transpose()?;
        let neighbours: Option<Staged<AtMoments<Forecast>>> =
            models.neighbours.as_ref().map(forecasts).transpose()?;

        fn at<T: Copy>(
            all: &Option<Staged<AtMoments<T>>>,
            trip: usize,
            moment: usize,
        ) -> Option<T> {
            Some(all.as_ref()?[trip].as_ref()?[moment])
        }
        let of_trip = |(place, &number): (usize, &usize)| {
            let trip = data.trip(number);
            let after = |(moment, fix): (usize, usize)| Evidence {
                position: trip.positions[fix],
                bdp: at(&bdp, place, moment),
                dpts: at(&dpts, place, moment),
                neighbours: at(&neighbours, place, moment),
            };
            moments.fixes(&trip).into_iter().enumerate().map(after).collect()
        };
        Ok(trips.par_iter().enumerate().map(of_trip).collect())
    }
}

/// Some trips, and when the models are asked about them.
struct Asked<'a> {
    engine: &'a Engine,
    data: &'a Staged<Dataset>,
    trips: &'a [usize],
    moments: Moments,
    token: &'a CancelToken,
}

impl Asked<'_> {
    fn of<Model, T: Send + Sync + 'static>(
        &self,
        model: &Staged<Model>,
        follow: impl Fn(&Trip, &[usize]) -> Result<Option<Vec<T>>> + Sync,
    ) -> Result<Staged<AtMoments<T>>> {
        let Self { engine, data, trips, moments, token } = *self;
        let bytes = |all: &AtMoments<T>| {
            all.iter().flatten().map(|answers| size_of_val(&answers[..])).sum()
        };
        engine.cache.get(
            model.key("answers").and_value(data).and((trips, moments)),
            bytes,
            token,
            || {
                token.begin("Predicting", trips.len());
                let answers = trips.par_iter().map(|&number| {
                    let trip = data.trip(number);
                    token.advance(1).and_then(|()| follow(&trip, &moments.fixes(&trip)))
                });
                token.timed("predict", || answers.collect())
            },
        )
    }
}

impl Study {
    pub fn fold(&self, number: usize) -> Result<Fold> {
        self.settings.split.fold(&self.data, self.seed, number)
    }

    /// The fold in which `trip` is unseen.
    pub fn fold_of(&self, trip: usize) -> Option<usize> {
        self.settings.split.fold_of(&self.data, self.seed, trip)
    }

    pub fn new(data: &Staged<Dataset>, settings: &super::Settings) -> Self {
        Self { data: data.clone(), settings: settings.predict.clone(), seed: settings.seed }
    }

    /// What DPTS's mixtures see of these trips.
    pub fn features(&self, trips: &[usize]) -> Result<Features> {
        let all_timed = trips.iter().all(|&trip| self.data.trip(trip).times[0] != Time::UNKNOWN);
        match self.settings.features {
            _ if all_timed => Ok(self.settings.variant(&self.data).features),
            Some(chosen) if chosen != Features::default() => Err(Error::unsuitable(format!(
                "The features {} need times, and not all trips have them. Use position alone.",
                chosen.name()
            ))),
            _ => Ok(Features::default()),
        }
    }
}
