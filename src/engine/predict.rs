//! The stages that train predictors and put trips to them.

use rayon::prelude::*;

use super::routes::need_trips;
use super::{Analysis, Staged};
use crate::analysis::evaluate::{Moments, Variant};
use crate::analysis::predict::{
    Circles, Classifier, ClusterModel, Evidence, Features, Guess, ModelKind, Neighbours, Predictor,
};
use crate::analysis::routes::Steps;
use crate::error::{Error, Message, Result};
use crate::numbers::counted;
use crate::trajectory::{Dataset, Time, Trip};

/// The models that some predictors need.
#[derive(Clone, Debug, PartialEq)]
pub struct Models {
    pub neighbours: Option<Staged<Neighbours>>,
    pub bdp: Option<Staged<Classifier>>,
    pub dpts: Option<Staged<Classifier>>,
}

/// For each trip, something at each moment.
type AtMoments<T> = Vec<Option<Vec<T>>>;

/// Some trips of some data, and when the models are asked about them.
pub type Asked<'a> = (&'a Staged<Dataset>, &'a [usize], Moments);

impl Analysis {
    /// Trains on all trips what [`Self::guesses`] needs.
    pub fn train_all(&self, predictor: Predictor) -> Result<Models> {
        // Every predictor's circles come from the neighbours, which take the cores that a linkage leaves idle.
        let train = |predictors: &[_]| self.train(&self.data.all_trips(), predictors);
        std::thread::scope(|scope| {
            scope.spawn(|| train(&[Predictor::Neighbours]));
            train(&[predictor, Predictor::Neighbours])
        })
    }

    /// Where each `unfinished` trip will end.
    pub fn guesses(
        &self,
        (models, predictor): (&Models, Predictor),
        unfinished: &Staged<Dataset>,
    ) -> Result<Vec<(Guess, Circles)>> {
        let evidence =
            self.evidence(models, (unfinished, &unfinished.all_trips(), Moments::LastFix))?;
        let guesses = evidence.par_iter().enumerate().map(|(number, evidence)| {
            let guess = predictor.guess(&evidence[0], self.settings.predict.threshold)?;
            let (neighbours, trip) = (models.neighbours.as_ref()?, unfinished.trip(number));
            let cloud = neighbours.cloud(&trip, trip.positions.len() - 1);
            Some((guess, neighbours.circles(&cloud, guess.destination)))
        });
        guesses.collect::<Option<_>>().ok_or(Error::Bug("a trip got no prediction".into()))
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
        Ok(Models {
            bdp: ModelKind::Bdp.serves(predictors).then(bdp).transpose()?,
            dpts: ModelKind::Dpts.serves(predictors).then(dpts).transpose()?,
            neighbours: ModelKind::Neighbours.serves(predictors).then(neighbours).transpose()?,
        })
    }

    fn classifier(
        &self,
        trips: &[usize],
        steps: &Steps,
        features: Features,
    ) -> Result<Staged<Classifier>> {
        let (Self { settings, token, .. }, routes) = (self, self.routes_of(trips, steps)?);
        let bytes = |classifier: &Classifier| size_of_val(&classifier.models[..]);
        let key = routes.key("classifier").and((features, settings.predict.limits, settings.seed));
        self.stage(key, bytes, || {
            token.begin("Fitting mixtures", trips.len());
            let fits = routes.clusters().par_iter().with_max_len(1).map(|cluster| {
                let model = self.cluster_model(&cluster.trips, features)?;
                token.advance(cluster.trips.len()).map(|()| model.shared())
            });
            let models = token.timed("mixtures", || fits.collect::<Result<_>>())?;
            Ok(Classifier { routes: routes.shared(), features, models })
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
        let verdicts = |model: &Staged<Classifier>| {
            self.answers(model, asked, |trip, fixes| model.follow(trip, fixes, token))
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
        let few = counted(trips, "trip");
        let few = format!(
            "With only {few} to learn from, guesses and circles are rough. Use 30 or more."
        );
        let too_many = |(kind, steps): (ModelKind, Steps)| {
            steps.too_many_clusters(trips).filter(|_| kind.serves(predictors)).map(Message::new)
        };
        let general =
            [(trips < 24).then(|| few.into()), (!self.data.has_times()).then_some(untimed)];
        let own =
            [(ModelKind::Bdp, self.bdp_steps()), (ModelKind::Dpts, self.steps())].map(too_many);
        let mut all: Vec<_> = general.into_iter().chain(own).flatten().collect();
        all.dedup();
        all
    }
}
