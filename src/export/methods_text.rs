//! A paragraph for a paper's methods: the parameters, the version, and where we depart from the papers.

use crate::analysis::next_place::Sequence;
use crate::analysis::places::{Method, RegionRule};
use crate::analysis::predict::Predictor;
use crate::engine::{NextPlaceSettings, PlaceMethod};
use crate::error::Result;
use crate::numbers::counted;
use crate::scene::figure::{Kind, MapOf, Sources};
use crate::trajectory::Preparation;

/// For the figure that the view asks for.
pub fn methods_text(sources: &Sources) -> Result<String> {
    let Sources { engine, atlas, settings, view, watch } = sources;
    let (summary, choice) = (&atlas.summary, &view.figure);
    let mut sentences = vec![format!(
        "We analysed {} in {} of {} with whither {} (seed {}).",
        counted(summary.fixes, "fix"),
        counted(summary.trips, "trip"),
        counted(summary.objects, "object"),
        env!("CARGO_PKG_VERSION"),
        settings.seed
    )];
    sentences.extend(preparation(&settings.preparation));
    let live = |method| engine.method(&atlas.data, method, &settings.places, settings.seed, watch);
    let side = |number: usize| {
        view.sides[number].pinned.map_or_else(|| live(view.sides[number].method), Ok)
    };
    match (choice.kind, choice.map_of) {
        (Kind::Map, MapOf::Trips) => {}
        (Kind::Strips, _) => {
            sentences.extend([places(side(0)?), places(side(1)?), MEASURES.into()])
        }
        (Kind::Map, MapOf::Places) => sentences.extend([places(side(1)?), MEASURES.into()]),
        (Kind::KDistance | Kind::Omega, _) => {
            sentences.extend([places(live(PlaceMethod::DDbscan)?), MEASURES.into()])
        }
        (Kind::Window, _) => sentences.extend([
            places(engine.histories(&atlas.data, settings, watch)?.method),
            next_place(&settings.next_place),
        ]),
        (Kind::Map, MapOf::Routes) => sentences.push(steps(sources)?),
        _ => sentences.extend([steps(sources)?, prediction(sources)]),
    }
    sentences.dedup();
    Ok(sentences.join(" "))
}

const MEASURES: &str = "The silhouette is over a sample of at most 6,000 kept fixes, and a strip is a place whose bounding box has a diagonal over 500 m.";

fn preparation(how: &Preparation) -> impl Iterator<Item = String> {
    let cut = how.cutting.map(|cut| {
        let (gap, stay) = (cut.gap_s / 60.0, cut.stay_s / 60.0);
        format!("Recordings without trips of their own were cut at gaps over {gap} min and at stays of {stay} min within {} m.", cut.stay_radius_m)
    });
    let cleaned = how.clean.then(|| "Repeated fixes and short leaps were dropped.".to_owned());
    let smoothed = (how.median_fixes > 1).then(|| {
        format!("Each coordinate was smoothed by a median of {} fixes.", how.median_fixes)
    });
    let shifted =
        how.from_gcj02.then(|| "Positions were shifted from GCJ-02 to WGS 84.".to_owned());
    let cut_by =
        how.cut_by.as_ref().map(|column| format!("Tracks were cut where \"{column}\" changed."));
    let resampled =
        how.resample_s.map(|step_s| format!("Tracks were resampled to a fix every {step_s} s."));
    let speed =
        how.speed.as_ref().map(|column| format!("Speeds were the recorded \"{}\".", column.name));
    [shifted, cleaned, cut_by, cut, smoothed, resampled, speed].into_iter().flatten()
}

fn places(method: Method) -> String {
    let values = method.values();
    match method {
        Method::Dbscan { .. } => format!("Places were found by DBSCAN ({values})."),
        Method::StayPoints { .. } => {
            format!("Places were found as stay points (Li et al. 2008; {values}).")
        }
        Method::DDbscan { rule, .. } => format!(
            "Places were found by D-DBSCAN (Pan, Li and Chong 2020; {values}). Departing from that paper, ε is in m²/s{} a region's speed counts as at least 0.5 m/s.",
            if rule == RegionRule::Bands {
                ", the speed regions are bands of width ω rather than bounded by gaps, and"
            } else {
                " and"
            }
        ),
    }
}

fn steps(sources: &Sources) -> Result<String> {
    let (steps, routes) = (sources.steps(), sources.routes()?);
    let how = format!(
        "Trips were clustered by the DPTS steps {steps} (Ward's linkage for SSPD, complete linkage otherwise; a step without a value takes whither's default)."
    );
    Ok([&[how], &routes.approximations[..]].concat().join(" "))
}

fn prediction(Sources { atlas, settings, view, .. }: &Sources) -> String {
    let (predict, limits) = (&settings.predict, settings.predict.limits);
    let k = predict
        .bdp_clusters
        .map_or("25, or a tenth of the trips if fewer".into(), |k| k.to_string());
    let ours = if view.hidden_predictors.contains(&Predictor::Neighbours) {
        ""
    } else {
        " The predictor neighbours is whither's own: the geometric median of where like trips ended, by a forest of randomised trees."
    };
    format!(
        "BDP had K = {k}, and DPTS the threshold {} and the features {}. Mixtures had at most {} components over at most {} fixes; departing from the papers, (30 m)² was added to each variance, and clusters were formed on the training trips alone ({}).{ours}",
        predict.threshold,
        predict.variant(&atlas.data).features.name(),
        limits.components,
        limits.fixes,
        predict.split
    )
}

fn next_place(
    &NextPlaceSettings { sequence, visit_radius_m, training, seeds, .. }: &NextPlaceSettings,
) -> String {
    format!(
        "They came from the first 80% of each object's fixes, and were merged within {} m. A step was {} within {visit_radius_m} m of a place. Each object's attention RNN had {} hidden units, was trained {} by Adam for at most {} epochs with early stopping on the last eighth of that part, and was scored on the other 20%. Departing from the paper, it reads each position with its sinusoidal encoding and its step, gets each step's own turn coefficient, and predicts the offset from the current place with the distance as its loss.",
        2.0 * visit_radius_m,
        if sequence == Sequence::Fixes { "every fix" } else { "a change of place, on passing" },
        training.hidden,
        counted(seeds, "time"),
        training.epochs
    )
}
