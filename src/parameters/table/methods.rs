//! The parameters of the methods.

use super::{Limits::*, NO_LIMIT, Parameter, Reader::*, SliderRange::*, number, text};
use crate::analysis::evaluate::SplitBy;
use crate::analysis::places::PlaceMethod::{DDbscan, Dbscan, Hdbscan, StayClusters, StayPoints};
use crate::analysis::predict::MixtureLimits;
use crate::analysis::predict::ModelKind::{Bdp, Dpts};
use crate::engine::Settings;
use crate::numbers::significant;
use crate::scene::{Side, View, figure};

pub(super) const SAMPLING: &[Parameter] = &[text("seed", "Seed", "N", |s, _| &mut s.seed)
    .help("The seed of every sample, and of the folds.")
    .read_by(&[Samples])];

pub(super) const PLACES: &[Parameter] = &[
    number("eps", "Eps", "m", Positive, |s, _| &mut s.places.eps_m)
        .help("The radius within which a fix counts its neighbours, at any speed.")
        .first("from the data")
        .read_by(&[Places(Dbscan)])
        .slider(Logarithmic(around)),
    number("epsilon", "ε", "m²/s", Positive, |s, _| &mut s.places.epsilon_m2ps)
        .help("A speed region's radius is ε over its mean speed, so slow fixes reach further.")
        .first("from the data")
        .read_by(&[Places(DDbscan)])
        .slider(Logarithmic(around)),
    number("omega", "ω", "m/s", Positive, |s, _| &mut s.places.omega_mps)
        .help("The width of each speed region, or of the gap in the sorted speeds that starts one.")
        .first("from the data")
        .read_by(&[Places(DDbscan)])
        .slider(Logarithmic(|first| [first / 15.0, first * 10.0].map(|end| significant(end, 1)))),
    text("regions", "Speed regions", "RULE", |s, _| &mut s.places.rule)
        .help("How the speeds are divided into regions, also for the first values.")
        .read_by(&[Places(Dbscan), Places(DDbscan), Places(Hdbscan)]),
    number("min-cluster-size", "Least size", "fixes", Whole(2.0, NO_LIMIT), |s, _| {
        &mut s.places.min_cluster_size
    })
    .help("A place of HDBSCAN has at least this many fixes. Larger ones run along roads.")
    .first("from the data")
    .read_by(&[Places(Hdbscan)])
    .slider(Logarithmic(|first| [2.0, significant(40.0 * first, 1).max(1000.0)])),
    number("min-pts", "MinPts", "fixes", Whole(1.0, NO_LIMIT), |s, _| &mut s.places.min_pts)
        .help("A core fix has at least this many fixes within its radius, itself included.")
        .first("from the data; 20 if the radius is given")
        .read_by(&[Places(Dbscan), Places(DDbscan), Places(Hdbscan)])
        .slider(Logarithmic(|first| [1.0, (10.0 * first).max(500.0)])),
    text("per", "Objects", "WHO", |s, _| &mut s.places.per)
        .help("Whose fixes may form a place together.")
        .read_by(&[Places(Dbscan), Places(DDbscan), Places(Hdbscan), Places(StayClusters)]),
    number("stay-radius", "Radius", "m", Positive, |s, _| &mut s.places.stay_radius_m)
        .help("A stay keeps this near to its first fix.")
        .read_by(&[Places(StayPoints), Places(StayClusters)])
        .slider(Logarithmic(|_| [10.0, 2000.0])),
    number("stay-minutes", "Duration", "min", Positive, |s, _| &mut s.places.stay_s)
        .help("A stay lasts at least this long.")
        .read_by(&[Places(StayPoints), Places(StayClusters)])
        .slider(Logarithmic(|_| [1.0, 600.0])),
    number("place-radius", "Place radius", "m", Positive, |s, _| &mut s.places.place_radius_m)
        .help("A place gathers the stays that lie this near to its densest one.")
        .read_by(&[Places(StayClusters)])
        .slider(Logarithmic(|_| [10.0, 2000.0])),
    number("min-stays", "Least stays", "", Whole(1.0, NO_LIMIT), |s, _| &mut s.places.min_stays)
        .help("A place has at least this many stays.")
        .read_by(&[Places(StayClusters)])
        .slider(Logarithmic(|_| [1.0, 100.0])),
    number("min-dwell", "Least dwell", "min", Within(0.0, NO_LIMIT), |s, _| {
        &mut s.places.min_dwell_s
    })
    .help("A place whose mean visit is shorter is dropped, such as a traffic light. 0 keeps all.")
    .read_by(&[
        Places(Dbscan),
        Places(DDbscan),
        Places(Hdbscan),
        Places(StayPoints),
        Places(StayClusters),
    ])
    .slider(Linear(0.0, 60.0)),
];

pub(super) const ROUTES: &[Parameter] =
    &[text("steps", "Steps", "STEPS", |s, _| &mut s.predict.steps)
        .help("The steps that cluster trips, in order. Each is one of {steps}.")
        .first("from the data")
        .read_by(&[Routes, Model(Dpts)])];

pub(super) const PREDICTORS: &[Parameter] = &[
    number("bdp-clusters", "K", "clusters", Whole(1.0, NO_LIMIT), |s, _| {
        &mut s.predict.bdp_clusters
    })
    .help("The clusters of past trips, by shape alone, that BDP chooses from.")
    .first("25, and at most a tenth of the trips")
    .read_by(&[Model(Bdp)]),
    text("threshold", "Threshold α", "static:A|dynamic:A", |s, _| &mut s.predict.threshold)
        .help("DPTS answers when its confidence exceeds α (static), or α times BDP's (dynamic). Otherwise BDP answers.")
        .read_by(&[Model(Dpts)]),
    text("features", "Features", "position|hour|day|hour,day", |s, _| &mut s.predict.features)
        .help("What DPTS's mixtures see of a fix beside its position. BDP's see the position alone.")
        .first("what the steps use")
        .read_by(&[Model(Dpts)]),
    number("mu", "μ", "fixes", Whole(1.0, NO_LIMIT), |s, _| &mut s.predict.limits.fixes)
        .help("A mixture is fitted to a sample of at most this many of its cluster's fixes.")
        .read_by(&[Model(Bdp), Model(Dpts)])
        .slider(Logarithmic(|_| [100.0, 100_000.0])),
    number("kappa", "κ", "", Whole(1.0, MOST_COMPONENTS), |s, _| &mut s.predict.limits.components)
        .help("A mixture has at most this many components; BIC picks how many.")
        .read_by(&[Model(Bdp), Model(Dpts)])
        .slider(Linear(1.0, 40.0)),
];

const MOST_COMPONENTS: f64 = MixtureLimits::MOST_COMPONENTS as f64;

pub(super) const EVALUATION: &[Parameter] = &[
    text("split", "Unseen trips", "BY", |s, _| &mut s.predict.split.by)
        .help("What is kept from the models when they are scored.")
        .read_by(&[Evaluation]),
    number("folds", "Folds", "", Whole(2.0, NO_LIMIT), |s, _| &mut s.predict.split.folds)
        .help("The parts that are kept from the models in turn.")
        .read_by(&[Evaluation])
        .slider(Linear(2.0, 20.0))
        .only_if(|s, _| s.predict.split.by != SplitBy::Date),
];

pub(super) const NEXT_PLACE: &[Parameter] = &[
    text("method", "Places by", "METHOD", |s, _| &mut s.next_place.method)
        .help("How places are found for next places, and for side B of a figure or its only map.")
        .read_by(&[Visits, PlaceMap])
        .then(show_on_the_right),
    text("sequence", "What a step is", "STEP", |s, _| &mut s.next_place.sequence)
        .help("What one step of a history is.")
        .read_by(&[Visits]),
    number("visit-radius", "Visit radius", "m", Positive, |s, _| &mut s.next_place.visit_radius_m)
        .help("Passing this near a place is a visit. Places within twice this are merged.")
        .read_by(&[Visits])
        .slider(Logarithmic(|_| [5.0, 5000.0])),
    number("window", "Window", "steps", Whole(1.0, 200.0), |s, _| {
        &mut s.next_place.training.window
    })
    .help("The last steps, from which a network predicts the next.")
    .read_by(&[Networks])
    .slider(Linear(1.0, 50.0)),
    number("hidden", "Hidden size", "units", Whole(1.0, 512.0), |s, _| {
        &mut s.next_place.training.hidden
    })
    .help("The size of a network's state. stf-rnn always has 20.")
    .read_by(&[Networks])
    .slider(Logarithmic(|_| [4.0, 128.0])),
    number("epochs", "Epochs", "", Whole(1.0, 10_000.0), |s, _| &mut s.next_place.training.epochs)
        .help("At most: training stops once the validation part no longer gains.")
        .read_by(&[Networks])
        .slider(Logarithmic(|_| [1.0, 300.0])),
    number("seeds", "Seeds", "", Whole(1.0, 20.0), |s, _| &mut s.next_place.seeds)
        .help("How many times each network is trained, to show its spread.")
        .read_by(&[Networks])
        .slider(Linear(1.0, 10.0)),
];

fn around(radius: f64) -> [f64; 2] {
    [radius / 10.0, (radius * 40.0).max(200.0)].map(|end| significant(end, 1))
}

/// Strips compare two methods, so there the one that is already on the left stays.
fn show_on_the_right(settings: &mut Settings, view: &mut View) {
    let method = settings.next_place.method;
    if view.figure.kind != figure::Kind::Strips || method != view.sides[0].method {
        view.sides[1] = Side { method, pinned: None };
    }
}
