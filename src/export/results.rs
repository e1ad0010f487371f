//! Each result as a [`Table`]. Places and clusters count from 1, in files as in the window.

use super::{Cell, Geometry, Row, Table};
use crate::analysis::evaluate::{COMPLETIONS, Evaluation, Search, percent_of};
use crate::analysis::next_place::{Group, Scores};
use crate::analysis::places::{Place, PlaceSweep, Visits};
use crate::analysis::predict::{Circles, Guess};
use crate::analysis::routes::Routes;
use crate::geo::LatLon;
use crate::scene::{Plot, Shape};
use crate::trajectory::{Dataset, Label, Time};

pub(super) fn ids(label: &Label) -> [Cell<'_>; 2] {
    [Cell::text(&*label.object), Cell::text(&*label.trip)]
}

fn degrees(at: LatLon) -> [Cell<'static>; 2] {
    [at.lat, at.lon].map(|degrees| Cell::rounded(degrees, 7))
}

fn plain(cells: Vec<Cell>) -> Row {
    Row { cells, geometry: Geometry::None }
}

pub fn places<'a>(data: &'a Dataset, places: &'a [Place], visits: &'a [Visits]) -> Table<'a> {
    let row = |(number, (place, visits)): (usize, (&Place, &Visits))| {
        let counts = [place.fixes, visits.count, visits.objects].map(Cell::count);
        let visitor = visits
            .ends
            .filter(|_| visits.objects == 1)
            .map(|[first, _]| &*data.leg_of(first).label.object);
        let sizes = [Cell::rounded(visits.spent_s, 0), Cell::rounded(place.bounds.diagonal_m(), 1)];
        let cells = [Cell::count(number)]
            .into_iter()
            .chain(degrees(place.centre))
            .chain(counts)
            .chain(sizes)
            .chain([Cell::text(visitor.unwrap_or_default())])
            .chain([0, 1].map(|end| {
                Cell::Time(visits.ends.map_or(Time::UNKNOWN, |ends| data.times[ends[end]]))
            }))
            .collect();
        Row { cells, geometry: Geometry::Point(place.centre) }
    };
    Table::new(
        [
            "place",
            "lat",
            "lon",
            "fixes",
            "visits",
            "objects",
            "time_spent_s",
            "extent_m",
            "only_object",
            "first_seen",
            "last_seen",
        ],
        (1..).zip(places.iter().zip(visits)).map(row),
    )
}

/// A row, and a line, for each trip.
pub fn clusters<'a>(data: &'a Dataset, routes: &Routes) -> Table<'a> {
    let rows = data.trips().zip(routes.labels(routes.levels.len() - 1, data.trip_count())).map(
        |(trip, cluster)| {
            let cells = ids(&trip.leg.label)
                .into_iter()
                .chain([Cell::count(cluster.map(|cluster| cluster + 1))])
                .collect();
            Row { cells, geometry: Geometry::Line(trip.positions) }
        },
    );
    Table::new(["object", "trip", "cluster"], rows)
}

pub fn guesses<'a>(unfinished: &'a Dataset, guesses: &'a [(Guess, Circles)]) -> Table<'a> {
    let rows = unfinished.trips().zip(guesses).map(|(trip, (guess, circles))| {
        let guess = guess.destination;
        let radii = [circles.half_m, circles.most_m].map(|metres| Cell::rounded(metres, 1));
        Row {
            cells: ids(&trip.leg.label).into_iter().chain(degrees(guess)).chain(radii).collect(),
            geometry: Geometry::Point(guess),
        }
    });
    Table::new(["object", "trip", "lat", "lon", "radius50_m", "radius90_m"], rows)
}

/// A row for each trip, completion and predictor.
pub fn errors<'a>(data: &'a Dataset, evaluation: &'a Evaluation) -> Table<'a> {
    let moments =
        evaluation.trips.iter().flat_map(|scored| (0..COMPLETIONS).map(move |step| (scored, step)));
    let rows = moments.flat_map(move |(scored, step)| {
        evaluation.curves.iter().zip(&scored.scores).map(move |(curves, score)| {
            let own = [
                Cell::count(scored.fold),
                Cell::count(percent_of(step)),
                Cell::text(curves.predictor.name()),
                Cell::rounded(f64::from(score.errors_m[step]), 1),
            ];
            plain(ids(&data.trip(scored.trip).leg.label).into_iter().chain(own).collect())
        })
    });
    Table::new(["object", "trip", "fold", "completion", "predictor", "error_m"], rows)
}

/// A row for each predictor.
pub fn evaluation(evaluation: &Evaluation) -> Table<'_> {
    let rows = evaluation.curves.iter().map(|curves| {
        let estimates = [Some(curves.mean_error_m), curves.above_bdp_m]
            .map(|e| [e.map(|e| e.value), e.map(|e| e.low), e.map(|e| e.high)]);
        let metres = estimates
            .into_iter()
            .flatten()
            .chain([Some(curves.early_error_m.value)])
            .map(|metres| Cell::rounded(metres, 0));
        plain(
            [Cell::text(curves.predictor.name())]
                .into_iter()
                .chain(metres)
                .chain([Cell::text(evaluation.split.to_string())])
                .collect(),
        )
    });
    Table::new(
        [
            "predictor",
            "mean_error_m",
            "low_m",
            "high_m",
            "minus_bdp_m",
            "minus_bdp_low_m",
            "minus_bdp_high_m",
            "early_error_m",
            "split",
        ],
        rows,
    )
}

pub fn search(search: &Search) -> Table<'_> {
    let rows = search.runs.iter().map(|run| {
        let texts = [
            run.variant.steps.to_string(),
            run.variant.features.name().into(),
            run.variant.threshold.to_string(),
        ]
        .map(Cell::text);
        let numbers = [
            Cell::count(run.clusters),
            Cell::rounded(run.mean_error_m, 0),
            Cell::rounded(run.early_error_m, 0),
            Cell::rounded(run.accuracy, 3),
        ];
        plain(texts.into_iter().chain(numbers).collect())
    });
    Table::new(
        ["steps", "features", "threshold", "clusters", "mean_error_m", "early_error_m", "accuracy"],
        rows,
    )
}

pub fn sweep(sweep: &PlaceSweep) -> Table<'_> {
    let rows = sweep.runs.iter().map(|run| {
        let measures = [run.measures.silhouette, run.measures.strip_share]
            .map(|measure| Cell::rounded(measure, 3));
        plain(
            [
                Cell::Number(run.epsilon_m2ps),
                Cell::Number(run.omega_mps),
                Cell::count(run.kept),
                Cell::count(run.places),
            ]
            .into_iter()
            .chain(measures)
            .collect(),
        )
    });
    Table::new(["epsilon", "omega", "kept", "places", "silhouette", "strip_share"], rows)
}

/// A row for each model, group and, in a sweep, window. Low and high are over the seeds.
pub fn next_places(runs: &[Scores]) -> Table<'_> {
    let groups = || Group::ALL.map(Some).into_iter().chain([None]);
    let rows = runs.iter().flat_map(move |run| {
        groups().filter_map(move |group| {
            let score = run.of_group(group)?;
            let names = [
                Cell::text(run.model.name()),
                Cell::count(run.window),
                Cell::text(group.map_or("all", Group::name)),
            ];
            let metres =
                [score.mae_m, score.rmse_m].into_iter().flat_map(|m| [m.mean, m.low, m.high]);
            Some(plain(
                names.into_iter().chain(metres.map(|metres| Cell::rounded(metres, 0))).collect(),
            ))
        })
    });
    Table::new(
        [
            "model",
            "window",
            "recordings",
            "mae_m",
            "mae_low_m",
            "mae_high_m",
            "rmse_m",
            "rmse_low_m",
            "rmse_high_m",
        ],
        rows,
    )
}

/// A row for each point. A band has its lower edge under the y axis's title, and its upper one under `up to`.
pub fn plot(plot: &Plot) -> Table<'_> {
    let rows = plot.series.iter().enumerate().flat_map(|(number, series)| {
        let name = if series.name.is_empty() {
            format!("series {}", number + 1)
        } else {
            series.name.clone()
        };
        series.points.iter().enumerate().map(move |(point, &[x, y])| {
            let high =
                if let Shape::Ribbon(highs) = &series.shape { Some(highs[point]) } else { None };
            plain(vec![
                Cell::text(name.clone()),
                Cell::rounded(x, 6),
                Cell::rounded(y, 6),
                Cell::rounded(high, 6),
            ])
        })
    });
    Table::new(["series".into(), plot.x.title(), plot.y.title(), "up to".into()], rows)
}
