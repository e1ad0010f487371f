//! One predictor's reasons at one fix: the past trips behind its answer, and how sure it is.

use super::replay::Replay;
use super::trips::lit_over_grey;
use super::{Layer, ProjectedData, marks};
use crate::analysis::predict::{Circles, Cloud, LikelySpot, ModelKind, Predictor};
use crate::basemap::Tone;
use crate::geo::LatLon;

const HEAVIEST_TRIPS: usize = 25;
const LIKELIEST: usize = 3;

pub struct Explanation {
    /// Whose answer it is: BDP's, where DPTS falls back.
    pub answerer: Predictor,
    pub guess: LatLon,
    pub circles: Circles,
    /// The training trips behind the answer, and their cluster's name if they are one.
    pub trips: Vec<usize>,
    pub cluster: Option<String>,
    /// For `neighbours` alone: its likeliest spots, each of `spot_radius_m`, and its density.
    pub likeliest: Vec<LikelySpot>,
    pub spot_radius_m: f64,
    cloud: Option<Cloud>,
}

impl Explanation {
    /// `None` if the predictor was not trained.
    pub fn new(replay: &Replay, fix: usize, predictor: Predictor) -> Option<Self> {
        let (guess, neighbours) =
            (replay.guess(fix, predictor)?, replay.models.neighbours.as_ref()?);
        let cloud = neighbours.cloud(&replay.trip(), fix);
        let mut explanation = Self {
            answerer: if guess.fell_back { Predictor::Bdp } else { predictor },
            guess: guess.destination,
            circles: neighbours.circles(&cloud, guess.destination),
            trips: Vec::new(),
            cluster: None,
            likeliest: Vec::new(),
            spot_radius_m: neighbours.spot_radius_m(),
            cloud: None,
        };
        let (classifier, verdict) = match explanation.answerer.about().models.first() {
            None => return Some(explanation),
            Some(ModelKind::Neighbours) => {
                let trips = cloud.heaviest_trips(HEAVIEST_TRIPS);
                let likeliest = cloud.likeliest(LIKELIEST, explanation.spot_radius_m);
                return Some(Self { trips, likeliest, cloud: Some(cloud), ..explanation });
            }
            Some(ModelKind::Dpts) => (&replay.models.dpts, replay.evidence[fix].dpts?),
            Some(ModelKind::Bdp) => (&replay.models.bdp, replay.evidence[fix].bdp?),
        };
        let routes = &classifier.as_ref()?.routes;
        explanation.trips.clone_from(&routes.clusters()[verdict.cluster].trips);
        explanation.cluster = Some(routes.name(routes.levels.len() - 1, verdict.cluster));
        Some(explanation)
    }

    /// `projected` is of the training data.
    pub fn layer(&self, projected: &ProjectedData, tone: Tone) -> Layer {
        let colour = marks::colour(self.answerer, tone);
        let opacity = if self.cloud.is_some() { 0.3 } else { 0.5 };
        let lines =
            lit_over_grey(projected, &[], &self.trips, |_| colour.with_opacity(opacity), tone);
        let project = |(position, weight)| (projected.aspect.project(position), weight);
        let glow = self.cloud.as_ref().map(|cloud| Layer::Cloud {
            points: cloud.points().map(project).collect(),
            blur_m: self.circles.half_m / 6.0,
            colour: colour.with_opacity(0.8),
        });
        Layer::Stack([lines].into_iter().chain(glow).collect())
    }
}
