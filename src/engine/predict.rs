//! The stages that train predictors and put trips to them.

use rayon::prelude::*;

use super::routes::need_trips;
use super::{Analysis, Staged};
use crate::analysis::evaluate::{Moments, Variant};
use crate::analysis::predict::{
    Classifier, ClusterModel, DensityModel, Evidence, Features, ModelKind, Neighbours, Predictor,
    RouteClassifier, Trained, too_few_trips,
};
use crate::analysis::routes::Steps;
use crate::error::{Error, Message, Result};

use crate::trajectory::{Dataset, Time, Trip};

/// The models that some predictors need.
#[derive(Clone, Debug, PartialEq)]
pub struct Models {
    pub neighbours: Option<Staged<Neighbours>>,
    pub bdp: Option<Staged<RouteClassifier>>,
    pub dpts: Option<Staged<RouteClassifier>>,
}

impl Models {
    /// Without those that `predictor` does not ask.
    pub fn only_for(&self, predictor: Predictor) -> Self {
        let is_asked = |kind: ModelKind| kind.serves(&[predictor]);
        Self {
            neighbours: self.neighbours.clone().filter(|_| is_asked(ModelKind::Neighbours)),
            bdp: self.bdp.clone().filter(|_| is_asked(ModelKind::Bdp)),
            dpts: self.dpts.clone().filter(|_| is_asked(ModelKind::Dpts)),
        }
    }

    /// For work that has trained the neighbours.
    pub fn forest(&self) -> Result<&Staged<Neighbours>> {
        self.neighbours.as_ref().ok_or(Error::Bug("neighbours were not trained".into()))
    }
}

/// For each trip, something at each moment.
type AtMoments<T> = Vec<Option<Vec<T>>>;

/// Some trips of some data, and when the models are asked about them.
pub type Asked<'a> = (&'a Staged<Dataset>, &'a [usize], Moments);

impl Analysis {
    /// Trains on all trips.
    pub fn train_all(&self, predictor: Predictor) -> Result<Trained> {
        let models = self.train(&self.data.all_trips(), &[predictor, Predictor::Neighbours])?;
        let [bdp, dpts] =
            [&models.bdp, &models.dpts].map(|own| Some(own.as_ref()?.classifier.clone()));
        let (threshold, neighbours) = (self.settings.predict.threshold, models.forest()?.shared());
        Ok(Trained { predictor, threshold, neighbours, bdp, dpts })
    }

    /// What gives the regions and the likeliest destinations.
    pub fn density_model(&self, models: &Models) -> Result<Staged<DensityModel>> {
        let (neighbours, token) = (models.forest()?, &self.token);
        // It keeps the forest alive, so it weighs as much.
        self.stage(
            neighbours.key("density"),
            |_| neighbours.bytes(),
            || token.timed("regions", || DensityModel::fit(neighbours.shared(), token)),
        )
    }

    /// Trains what `predictors` need on the `trips` with these numbers.
    pub fn train(&self, trips: &[usize], predictors: &[Predictor]) -> Result<Models> {
        need_trips(trips)?;
        let (Self { data, token, .. }, seed) = (self, self.settings.seed);
        let bdp = || self.classifier(trips, &self.bdp_steps(), Features::default());
        let dpts = || self.classifier(trips, &self.steps(), self.features(trips)?);
        let neighbours = || {
            self.stage(data.key("neighbours").and((trips, seed)), Neighbours::bytes, || {
                token.timed("neighbours", || Neighbours::train(data, trips, seed, token))
            })
        };
        let classifiers = || -> Result<_> {
            let bdp = ModelKind::Bdp.serves(predictors).then(bdp).transpose()?;
            Ok((bdp, ModelKind::Dpts.serves(predictors).then(dpts).transpose()?))
        };
        // The neighbours share no stage with the others, and take the cores that a linkage leaves idle.
        let (classifiers, neighbours) =
            rayon::join(classifiers, || ModelKind::Neighbours.serves(predictors).then(neighbours));
        let (bdp, dpts) = classifiers?;
        Ok(Models { bdp, dpts, neighbours: neighbours.transpose()? })
    }

    fn classifier(
        &self,
        trips: &[usize],
        steps: &Steps,
        features: Features,
    ) -> Result<Staged<RouteClassifier>> {
        let (Self { settings, token, .. }, routes) = (self, self.routes_of(trips, steps)?);
        let bytes = |own: &RouteClassifier| size_of_val(&own.classifier.models[..]);
        let key = routes.key("classifier").and((features, settings.predict.limits, settings.seed));
        self.stage(key, bytes, || {
            token.begin("Fitting mixtures", trips.len());
            let fits = routes.clusters().par_iter().with_max_len(1).map(|cluster| {
                let model = self.cluster_model(&cluster.trips, features)?;
                token.advance(cluster.trips.len()).map(|()| model.shared())
            });
            let models = token.timed("mixtures", || fits.collect::<Result<_>>())?;
            let destinations =
                routes.clusters().iter().map(|cluster| cluster.destination).collect();
            let classifier = Classifier { features, models, destinations }.into();
            Ok(RouteClassifier { routes: routes.shared(), classifier })
        })
    }

    /// The mixture of the `trips` with these numbers.
    pub fn cluster_model(
        &self,
        trips: &[usize],
        features: Features,
    ) -> Result<Staged<ClusterModel>> {
        let (limits, seed) = (self.settings.predict.limits, self.settings.seed);
        let key = self.data.key("mixture").and((trips, features, limits, seed));
        self.stage(key, ClusterModel::bytes, || {
            let trips: Vec<_> = trips.iter().map(|&trip| self.data.trip(trip)).collect();
            ClusterModel::fit(&trips, features, limits, seed, &self.token)
        })
    }

    /// What `models` make of each trip at each of its moments.
    pub fn evidence(&self, models: &Models, asked: Asked) -> Result<Vec<Vec<Evidence>>> {
        let ((data, trips, moments), token) = (asked, &self.token);
        let verdicts = |model: &Staged<RouteClassifier>| {
            self.answers(model, asked, |trip, fixes| model.classifier.follow(trip, fixes, token))
        };
        let forecasts = |model: &Staged<Neighbours>| {
            self.answers(model, asked, |trip, fixes| model.follow(trip, fixes, token).map(Some))
        };
        let bdp = models.bdp.as_ref().map(verdicts).transpose()?;
        let dpts = models.dpts.as_ref().map(verdicts).transpose()?;
        let neighbours = models.neighbours.as_ref().map(forecasts).transpose()?;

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

    fn answers<Model, T: Send + Sync + 'static>(
        &self,
        model: &Staged<Model>,
        (data, trips, moments): Asked,
        follow: impl Fn(&Trip, &[usize]) -> Result<Option<Vec<T>>> + Sync,
    ) -> Result<Staged<AtMoments<T>>> {
        let bytes =
            |all: &AtMoments<T>| all.iter().flatten().map(|one| size_of_val(&one[..])).sum();
        self.stage(model.key("answers").and_value(data).and((trips, moments)), bytes, || {
            self.token.begin("Predicting", trips.len());
            let answers = trips.par_iter().map(|&number| {
                let trip = data.trip(number);
                self.token.advance(1).and_then(|()| follow(&trip, &moments.fixes(&trip)))
            });
            self.token.timed("predict", || answers.collect())
        })
    }

    /// The settings of DPTS that a search varies.
    pub fn variant(&self) -> Variant {
        let (settings, steps) = (&self.settings.predict, self.steps());
        let features = settings.features.unwrap_or(Features::for_steps(&steps));
        Variant { steps, features, threshold: settings.threshold }
    }

    /// What DPTS's mixtures see of these trips.
    pub fn features(&self, trips: &[usize]) -> Result<Features> {
        let all_timed = trips.iter().all(|&trip| self.data.trip(trip).times[0] != Time::UNKNOWN);
        match self.settings.predict.features {
            _ if all_timed => Ok(self.variant().features),
            Some(chosen) if chosen != Features::default() => {
                let cause = format!(
                    "The features {} need times, and not all trips have them.",
                    chosen.name()
                );
                Err(Error::unsuitable(Message::new(cause).remedy(
                    "Use position alone",
                    "features",
                    "position",
                )))
            }
            _ => Ok(Features::default()),
        }
    }

    /// What will work, but not as the user may expect, when `predictors` learn from `trips` trips.
    pub fn advice(&self, predictors: &[Predictor], trips: usize) -> Vec<Message> {
        let untimed =
            "These trips have no times, so no predictor can use hours, weekdays or speeds.";
        let untimed =
            Message::new(untimed).remedy("If a column has them, name it", "columns", "time=NAME");
        let too_many = |(kind, steps): (ModelKind, Steps)| {
            steps.too_many_clusters(trips).filter(|_| kind.serves(predictors)).map(Message::new)
        };
        let general =
            [too_few_trips(trips).map(Message::new), (!self.data.has_times()).then_some(untimed)];
        let own =
            [(ModelKind::Bdp, self.bdp_steps()), (ModelKind::Dpts, self.steps())].map(too_many);
        let mut all: Vec<_> = general.into_iter().chain(own).flatten().collect();
        all.dedup();
        all
    }
}
