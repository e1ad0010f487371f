//! What is said of a trip at one fix, and one predictor's reasons for its guess.

use super::places::PlaceName;
use super::replay::Replay;
use super::trips::lit_over_grey;
use super::{Layer, Line, ProjectedData, marks};
use crate::analysis::predict::{
    Arrival, Circles, LikelyDestination, ModelKind, PastTrip, Predictor, Region, RouteClassifier,
};
use crate::basemap::Tone;
use crate::geo::{LatLon, WorldPoint};

/// So many of the heaviest past trips are drawn.
const PAST_TRIPS: usize = 30;

pub struct Explanation {
    /// Whose answer it is: BDP's, where DPTS falls back.
    pub answerer: Predictor,
    pub guess: LatLon,
    pub circles: Circles,
    pub reasons: Reasons,
    /// These four come from `neighbours`, whatever the predictor.
    pub destinations: Vec<LikelyDestination>,
    pub place_radius_m: f64,
    pub arrival: Option<Arrival>,
    pub is_unfamiliar: bool,
}

pub enum Reasons {
    None,
    /// The past trips from the heaviest, each with the place where it ended.
    Neighbours {
        regions: [Region; 2],
        past: Vec<(PastTrip, Option<usize>)>,
    },
    /// The clusters from the one that fits best, each with its share of the likelihood.
    Clusters {
        of: Predictor,
        model: RouteClassifier,
        ranking: Vec<(usize, f64)>,
    },
}

/// Which past trips are drawn whole. Of `neighbours`, only their ways ahead are drawn otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Behind {
    Guess,
    /// Those that ended at this place.
    Destination(usize),
}

impl Explanation {
    /// `None` if the predictor was not trained. `trained` are the trips that the models know.
    pub fn new(
        replay: &Replay,
        fix: usize,
        predictor: Predictor,
        trained: &ProjectedData,
    ) -> Option<Self> {
        let (guess, neighbours) =
            (replay.guess(fix, predictor)?, replay.models.neighbours.as_ref()?);
        let (trip, answerer) =
            (replay.trip(), if guess.fell_back { Predictor::Bdp } else { predictor });
        let suggestions = neighbours.suggestions(&trip, fix);
        let (cloud, density) = (&suggestions.cloud, replay.density.density(&suggestions));
        let clusters = |of, model: &RouteClassifier| {
            let ranking = model.classifier.ranking(&trip, fix);
            Reasons::Clusters { of, model: model.clone(), ranking }
        };
        let ended = |past: PastTrip| {
            (past, replay.density.place_at(trained.data.trip(past.trip).destination()))
        };
        let reasons = match answerer.about().models.first() {
            None => Reasons::None,
            Some(ModelKind::Neighbours) => {
                let past = neighbours.past_trips(cloud).into_iter().map(ended).collect();
                Reasons::Neighbours { regions: density.regions(), past }
            }
            Some(ModelKind::Dpts) => clusters(Predictor::Dpts, replay.models.dpts.as_ref()?),
            Some(ModelKind::Bdp) => clusters(Predictor::Bdp, replay.models.bdp.as_ref()?),
        };
        Some(Self {
            answerer,
            guess: guess.destination,
            circles: neighbours.circles(cloud, guess.destination),
            reasons,
            destinations: density.destinations(),
            place_radius_m: neighbours.place_radius_m(),
            arrival: neighbours.arrival(&suggestions),
            is_unfamiliar: neighbours.is_unfamiliar(cloud),
        })
    }

    /// The name that the user gave its spot, or else its number.
    pub fn name(&self, destination: &LikelyDestination, names: &[PlaceName]) -> String {
        let named = PlaceName::nearest(names, destination.centre, self.place_radius_m);
        named.map_or(format!("Destination {}", destination.place + 1), |own| own.name.clone())
    }

    /// The heaviest of those `behind` something.
    pub fn past_trips(&self, behind: Behind) -> Vec<PastTrip> {
        let Reasons::Neighbours { past, .. } = &self.reasons else { return Vec::new() };
        let counts = |place: Option<usize>| {
            behind == Behind::Guess || place.map(Behind::Destination) == Some(behind)
        };
        past.iter().filter(|own| counts(own.1)).map(|own| own.0).take(PAST_TRIPS).collect()
    }

    /// The rings of the 50% and the 90% region. Only `neighbours` has them.
    pub fn rings(&self, projected: &ProjectedData) -> Option<[Vec<Vec<WorldPoint>>; 2]> {
        let Reasons::Neighbours { regions, .. } = &self.reasons else { return None };
        let ring =
            |ring: &Vec<LatLon>| ring.iter().map(|&at| projected.aspect.project(at)).collect();
        Some(regions.each_ref().map(|region| region.parts.iter().flatten().map(ring).collect()))
    }

    /// `projected` is of the training data.
    pub fn layer(&self, projected: &ProjectedData, behind: Option<Behind>, tone: Tone) -> Layer {
        let colour = marks::colour(self.answerer, tone);
        if let Reasons::Clusters { model, ranking, .. } = &self.reasons {
            let trips = &model.routes.clusters()[ranking[0].0].trips;
            return lit_over_grey(projected, &[], trips, |_| colour.with_opacity(0.5), tone);
        }
        let areas = self.rings(projected).into_iter().flatten().zip([0.3, 0.14]);
        let areas = areas
            .map(|(rings, opacity)| Layer::Area { rings, colour: colour.with_opacity(opacity) });
        let past = self.past_trips(behind.unwrap_or(Behind::Guess));
        let line = |own: &PastTrip| {
            let (all, share) =
                (&projected.data.trip(own.trip).leg.fixes, own.weight / past[0].weight);
            Line {
                fixes: all.start + behind.map_or(own.fix, |_| 0)..all.end,
                colour: Some(colour.with_opacity(0.15 + 0.5 * share)),
                width_points: 0.9 + 2.1 * share,
            }
        };
        let lines = past.iter().rev().map(line).collect();
        let lines = Layer::Lines { lines, shades: Vec::new(), palette: Vec::new() };
        Layer::Stack(areas.chain([lines]).collect())
    }
}
