//! A paragraph for a paper's methods: the parameters, the version, and where we depart from the papers.

mod data;
mod prediction;

use crate::analysis::next_place::Sequence;
use crate::analysis::places::{Method, RegionRule};
use crate::engine::{NextPlaceSettings, PlaceMethod};
use crate::error::Result;
use crate::numbers::counted;
use crate::scene::figure::{Kind, MapOf, Sources};

/// For the figure that the view asks for.
pub fn methods_text(sources: &Sources) -> Result<String> {
    let Sources { engine, projected, settings, view, token } = sources;
    let (summary, choice) = (&projected.summary, &view.figure);
    let mut sentences = vec![format!(
        "We analysed {} in {} of {} with whither {} (seed {}).",
        counted(summary.fixes, "fix"),
        counted(summary.trips, "trip"),
        counted(summary.objects, "object"),
        env!("CARGO_PKG_VERSION"),
        settings.seed
    )];
    sentences.extend(data::reading(&settings.reading));
    sentences.extend(data::preparation(&settings.preparation, &projected.data));
    let live =
        |method| engine.method(&projected.data, method, &settings.places, settings.seed, token);
    let side = |number: usize| {
        view.sides[number].pinned.map_or_else(|| live(view.sides[number].method), Ok)
    };
    match (choice.kind, choice.map_of) {
        (Kind::Map, MapOf::Trips) => {}
        (Kind::Strips, _) => {
            sentences.extend([places(side(0)?), places(side(1)?), MEASURES.into()])
        }
        (Kind::Map, MapOf::Places) => sentences.extend([places(side(1)?), MEASURES.into()]),
        (Kind::KDistance, _) => sentences.push(format!(
            "The k-distance is that from a fix to its k-th nearest, itself included, at a sample of at most 10,000 fixes. The radii marked are those of DBSCAN ({}) and of D-DBSCAN ({}).",
            live(PlaceMethod::Dbscan)?.values(),
            live(PlaceMethod::DDbscan)?.values()
        )),
        (Kind::Omega, _) => {
            let swept = "ω was then varied as the figure shows.".into();
            sentences.extend([places(live(PlaceMethod::DDbscan)?), swept, MEASURES.into()])
        }
        (Kind::Window, _) => sentences.extend([
            places(engine.histories(&projected.data, settings, token)?.method),
            next_place(&settings.next_place),
        ]),
        (Kind::Map, MapOf::Routes) => sentences.push(prediction::routes(sources)?),
        _ => sentences.extend(prediction::predictors(sources)?),
    }
    sentences.dedup();
    Ok(sentences.join(" "))
}

const MEASURES: &str = "The silhouette is over a sample of at most 6,000 kept fixes, and a strip is a place whose bounding box has a diagonal over 500 m.";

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
