//! Each result as a [`Table`]. Places and clusters count from 1, in files as in the window.

use super::Table;
use crate::analysis::evaluate::{COMPLETIONS, Evaluation, Search, percent_of};
use crate::analysis::next_place::{Group, Scores};
use crate::analysis::places::{Place, PlaceSweep, Routine, Visit, Visits};
use crate::analysis::predict::{Region, TripGuess};
use crate::analysis::routes::RouteTree;
use crate::scene::flows::FlowMap;
use crate::scene::places::PlaceMarks;
use crate::scene::time::calendar::time_of_day;
use crate::scene::{Plot, Series, Shape};
use crate::trajectory::{Dataset, Time};

pub fn places<'a>(
    data: &'a Dataset,
    places: &'a [Place],
    visits: &'a [Visits],
    names: &'a [Option<String>],
) -> Table<'a> {
    let only_object = |visits: &Visits| match visits.ends {
        Some([first, _]) if visits.objects == 1 => &*data.leg_of(first).label.object,
        _ => "",
    };
    let seen = |ends: Option<[usize; 2]>, end: usize| {
        ends.map_or(Time::UNKNOWN, |ends| data.times[ends[end]])
    };
    Table::of(0..places.len())
        .count("place", |&n| n + 1)
        .number("lat", 7, |&n| places[n].centre.lat)
        .number("lon", 7, |&n| places[n].centre.lon)
        .count("fixes", |&n| places[n].fixes)
        .count("visits", |&n| visits[n].count)
        .count("objects", |&n| visits[n].objects)
        .number("time_spent_s", 0, |&n| visits[n].spent_s)
        .number("extent_m", 1, |&n| places[n].bounds.diagonal_m())
        .text("only_object", move |&n| only_object(&visits[n]))
        .time("first_seen", move |&n| seen(visits[n].ends, 0))
        .time("last_seen", move |&n| seen(visits[n].ends, 1))
        .text("name", |&n| names[n].as_deref().unwrap_or_default())
        .with_points(|&n| places[n].centre)
}

/// A row, and an area, for each place.
pub fn outlines(marks: &PlaceMarks) -> Table<'_> {
    Table::of(marks.iter())
        .count("rank", |mark| mark.number + 1)
        .text("name", |mark| mark.name.clone().unwrap_or_default())
        .count("visits", |mark| mark.visits)
        .count("fixes", |mark| marks.found.places[mark.number].fixes)
        .flag("strip", |mark| mark.is_strip)
        .count("place", |mark| mark.number + 1)
        .with_areas(|mark| vec![vec![marks.ring(mark.number)]])
}

/// A row for each visit, at the centre of its place.
pub fn visits<'a>(
    data: &'a Dataset,
    places: &'a [Place],
    visits: &'a [Visit],
    names: &'a [Option<String>],
) -> Table<'a> {
    let timed =
        |visit: &Visit| (data.times[visit.ends[1]] != Time::UNKNOWN).then_some(visit.spent_s);
    Table::of(visits.iter())
        .text("object", |visit| &data.leg_of(visit.ends[0]).label.object)
        .count("place", |visit| visit.place + 1)
        .text("name", |visit| names[visit.place].as_deref().unwrap_or_default())
        .time("arrival", |visit| data.times[visit.ends[0]])
        .time("departure", |visit| data.times[visit.ends[1]])
        .number("duration_s", 3, move |visit| timed(visit))
        .count("fixes", |visit| visit.fixes)
        .number("lat", 7, |visit| places[visit.place].centre.lat)
        .number("lon", 7, |visit| places[visit.place].centre.lon)
        .with_points(|visit| places[visit.place].centre)
}

/// A row, and a line, for each trip.
pub fn clusters<'a>(data: &'a Dataset, routes: &RouteTree) -> Table<'a> {
    Table::of(data.trips().zip(routes.labels(routes.levels.len() - 1, data.trip_count())))
        .ids(|(trip, _)| &trip.leg.label)
        .count("cluster", |(_, cluster)| cluster.map(|cluster| cluster + 1))
        .with_lines(|(trip, _)| trip.positions)
}

pub fn guesses<'a>(unfinished: &'a Dataset, guesses: &'a [TripGuess]) -> Table<'a> {
    Table::of(unfinished.trips().zip(guesses))
        .ids(|(trip, _)| &trip.leg.label)
        .number("lat", 7, |(_, said)| said.guess.destination.lat)
        .number("lon", 7, |(_, said)| said.guess.destination.lon)
        .number("radius50_m", 1, |(_, said)| said.circles.half_m)
        .number("radius90_m", 1, |(_, said)| said.circles.most_m)
        .number("remaining_s", 1, |(_, said)| Some(said.arrival?.remaining_s))
        .number("remaining_low_s", 1, |(_, said)| Some(said.arrival?.low_s))
        .number("remaining_high_s", 1, |(_, said)| Some(said.arrival?.high_s))
        .flag("unfamiliar", |(_, said)| said.is_unfamiliar)
        .with_points(|(_, said)| said.guess.destination)
}

/// A row, and an area, for each trip and level.
pub fn regions<'a>(unfinished: &'a Dataset, regions: &'a [[Region; 2]]) -> Table<'a> {
    let levels = |(trip, [half, most]): (_, &'a [Region; 2])| [(trip, 50, half), (trip, 90, most)];
    Table::of(unfinished.trips().zip(regions).flat_map(levels))
        .ids(|(trip, ..)| &trip.leg.label)
        .count("level", |&(_, level, _)| level)
        .with_areas(|(.., region)| region.parts.clone())
}

/// A row for each trip, completion and predictor.
pub fn errors<'a>(data: &'a Dataset, evaluation: &'a Evaluation) -> Table<'a> {
    let moments =
        evaluation.trips.iter().flat_map(|scored| (0..COMPLETIONS).map(move |step| (scored, step)));
    let rows = moments.flat_map(|(scored, step)| {
        let scores = evaluation.curves.iter().zip(&scored.scores);
        scores.map(move |(curves, score)| (scored, step, curves.predictor, score.errors_m[step]))
    });
    Table::of(rows)
        .ids(|(scored, ..)| &data.trip(scored.trip).leg.label)
        .count("fold", |(scored, ..)| scored.fold)
        .count("completion", |&(_, step, ..)| percent_of(step))
        .text("predictor", |(.., predictor, _)| predictor.name())
        .number("error_m", 1, |&(.., error_m)| f64::from(error_m))
        .build()
}

/// A row for each predictor.
pub fn evaluation(evaluation: &Evaluation) -> Table<'_> {
    Table::of(evaluation.curves.iter())
        .text("predictor", |curves| curves.predictor.name())
        .number("mean_error_m", 0, |curves| curves.mean_error_m.value)
        .number("low_m", 0, |curves| curves.mean_error_m.low)
        .number("high_m", 0, |curves| curves.mean_error_m.high)
        .number("minus_bdp_m", 0, |curves| curves.above_bdp_m.map(|above| above.value))
        .number("minus_bdp_low_m", 0, |curves| curves.above_bdp_m.map(|above| above.low))
        .number("minus_bdp_high_m", 0, |curves| curves.above_bdp_m.map(|above| above.high))
        .number("early_error_m", 0, |curves| curves.early_error_m.value)
        .text("split", |_| evaluation.split.to_string())
        .build()
}

pub fn search(search: &Search) -> Table<'_> {
    Table::of(search.runs.iter())
        .text("steps", |run| run.variant.steps.to_string())
        .text("features", |run| run.variant.features.name())
        .text("threshold", |run| run.variant.threshold.to_string())
        .count("clusters", |run| run.clusters)
        .number("mean_error_m", 0, |run| run.mean_error_m)
        .number("early_error_m", 0, |run| run.early_error_m)
        .number("accuracy", 3, |run| run.accuracy)
        .build()
}

pub fn sweep(sweep: &PlaceSweep) -> Table<'_> {
    Table::of(sweep.runs.iter())
        .number("epsilon", None, |run| run.epsilon_m2ps)
        .number("omega", None, |run| run.omega_mps)
        .count("kept", |run| run.kept)
        .count("places", |run| run.places)
        .number("silhouette", 3, |run| run.measures.silhouette)
        .number("strip_share", 3, |run| run.measures.strip_share)
        .build()
}

/// A row for each model, group and, in a sweep, window. Low and high are over the seeds.
pub fn next_places(runs: &[Scores]) -> Table<'_> {
    let rows = runs.iter().flat_map(|run| {
        let groups = Group::ALL.map(Some).into_iter().chain([None]);
        groups.filter_map(move |group| Some((run, group, run.of_group(group)?)))
    });
    Table::of(rows)
        .text("model", |(run, ..)| run.model.name())
        .count("window", |(run, ..)| run.window)
        .text("recordings", |(_, group, _)| group.map_or("all", Group::name))
        .number("mae_m", 0, |(.., score)| score.mae_m.mean)
        .number("mae_low_m", 0, |(.., score)| score.mae_m.low)
        .number("mae_high_m", 0, |(.., score)| score.mae_m.high)
        .number("rmse_m", 0, |(.., score)| score.rmse_m.mean)
        .number("rmse_low_m", 0, |(.., score)| score.rmse_m.low)
        .number("rmse_high_m", 0, |(.., score)| score.rmse_m.high)
        .number("accuracy_at_1", 3, |(.., score)| Some(score.accuracy?[0]))
        .number("accuracy_at_5", 3, |(.., score)| Some(score.accuracy?[1]))
        .build()
}

/// A row for each point. A band has its lower edge under the y axis's title, and its upper one under `up to`.
pub fn plot(plot: &Plot) -> Table<'_> {
    if let Some(heatmap) = &plot.heatmap {
        let names = if heatmap.is_of_hours { &heatmap.columns } else { &heatmap.rows };
        return Table::of(heatmap.cells())
            .text(heatmap.axes[0], |&([row, _], _)| &heatmap.rows[row])
            .text(heatmap.axes[1], |&([_, column], _)| &names[column])
            .number(heatmap.unit, 6, |&(_, value)| value)
            .build();
    }
    let rows = (1..).zip(&plot.series).flat_map(|(number, series)| {
        (0..series.points.len()).map(move |point| (number, series, point))
    });
    let table = Table::of(rows).text("series", |(number, series, _)| match &*series.name {
        "" => format!("series {number}"),
        name => name.into(),
    });
    let across = |&(_, series, point): &(_, &Series, usize)| series.points[point][0];
    let table = match plot.x.clock {
        Some(_) => {
            table.time("time", move |row| Time::from_ms((across(row) * 1000.0).round() as i64))
        }
        None => table.number(&plot.x.title(), 6, across),
    };
    table
        .number(&plot.y.title(), 6, |&(_, series, point)| series.points[point][1])
        .number("up to", 6, |&(_, series, point)| match &series.shape {
            Shape::Ribbon(highs) => Some(highs[point]),
            _ => None,
        })
        .build()
}

/// A row, and a straight line, for each flow.
pub fn flows(map: &FlowMap) -> Table<'_> {
    Table::of(map.flows().iter())
        .text("origin", |flow| map.name(flow.origin))
        .text("destination", |flow| map.name(flow.destination))
        .count("trips", |flow| flow.trips.len())
        .number("median_duration_s", 3, |flow| flow.median_duration_s)
        .number("origin_lat", 7, |flow| map.centre(flow.origin).lat)
        .number("origin_lon", 7, |flow| map.centre(flow.origin).lon)
        .number("destination_lat", 7, |flow| map.centre(flow.destination).lat)
        .number("destination_lon", 7, |flow| map.centre(flow.destination).lon)
        .with_lines(|flow| [flow.origin, flow.destination].map(|end| map.centre(end)))
}

/// A row for each home and each workplace, at the centre of its place.
pub fn routines<'a>(routines: &'a [Routine], places: &'a [Place]) -> Table<'a> {
    let both = |one: &'a Routine| {
        [("home", one.home), ("work", one.work)].map(|(role, own)| Some((one, role, own?)))
    };
    Table::of(routines.iter().flat_map(both).flatten())
        .text("object", |&(one, ..)| &one.object)
        .text("role", |&(_, role, _)| role)
        .count("place", |(.., own)| own.place + 1)
        .number("lat", 7, |(.., own)| places[own.place].centre.lat)
        .number("lon", 7, |(.., own)| places[own.place].centre.lon)
        .count("days", |(.., own)| own.days)
        .text("leaves_at", |(.., own)| own.leaves_s.map(time_of_day).unwrap_or_default())
        .with_points(|(.., own)| places[own.place].centre)
}
