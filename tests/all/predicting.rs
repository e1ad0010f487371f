//! `predict`, `evaluate` and `sweep` on made-up trips, which show behaviour and not accuracy.

use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::program::{Scratch, forking_trips};

fn forks() -> Scratch {
    Scratch::with(&[("trips.csv", &forking_trips(60, 12))])
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[test]
fn before_the_fork_only_those_that_read_the_clock_know_the_way() {
    let scratch = forks();
    let sides = |fixes: usize, predictor: &str| {
        scratch.write("unfinished.csv", forking_trips(2, fixes));
        scratch.json(&format!("predict trips.csv --trips unfinished.csv --predictor {predictor} --bdp-clusters 2 --out out.csv"));
        let lons = scratch.column("out.csv", "lon");
        lons.iter()
            .map(|lon| ((lon.parse::<f64>().unwrap() - 8.54) / 0.02).round() as i32)
            .collect::<Vec<_>>()
    };
    assert_eq!(sides(1, "dpts"), [1, -1]);
    assert_eq!(sides(1, "neighbours"), [1, -1]);
    assert_eq!(sides(1, "bdp-weighted"), [1, -1]);
    assert_eq!(sides(1, "bdp-mean"), [0, 0]);
    assert_eq!(sides(9, "bdp"), [1, -1]);
    assert_eq!(sides(9, "stay"), [0, 0]);
    // Staying put is 1.1 km from where the trips end, and its circles say so.
    let radii = ["radius50_m", "radius90_m"]
        .map(|title| scratch.column("out.csv", title)[0].parse::<f64>().unwrap());
    assert!(radii[0] > 500.0 && radii[0] <= radii[1] && radii[1] < 3000.0, "{radii:?}");
}

/// Straight trips from anywhere, in any direction, of 5 to 15 steps of `step_degrees`.
pub fn straight_trips(trips: usize, step_degrees: f64) -> String {
    let (mut table, mut random) =
        ("trip,time,lat,lon\n".to_owned(), rand_pcg::Pcg64Mcg::seed_from_u64(2));
    for trip in 0..trips {
        let [lat, lon] = [(); 2].map(|()| 1.0 + random.random::<f64>() * 40.0 * step_degrees);
        let (north, east) = (random.random::<f64>() * std::f64::consts::TAU).sin_cos();
        for step in 0..random.random_range(6..17) {
            let (time, along) =
                (1_718_445_600 + trip * 5000 + step * 60, step as f64 * step_degrees);
            writeln!(table, "{trip},{time},{},{}", lat + north * along, lon + east * along)
                .unwrap();
        }
    }
    table
}

#[test]
fn neighbours_take_their_scale_from_the_data_and_their_circles_hold() {
    let gain = |step_degrees| {
        let scratch = Scratch::with(&[("a.csv", &straight_trips(400, step_degrees))]);
        let found =
            &scratch.json("evaluate a.csv --raw --predictors neighbours --folds 3")["predictors"];
        let [half, most] =
            [0, 1].map(|circle| number(&found["neighbours"]["circles_held"][circle]));
        assert!((half - 0.5).abs() < 0.06 && (most - 0.9).abs() < 0.04, "{half}, {most}");
        number(&found["neighbours"]["mean_error_m"]) / number(&found["stay"]["mean_error_m"])
    };
    let (walkers, ships) = (gain(1e-4), gain(3e-2));
    assert!(walkers < 0.7 && (walkers - ships).abs() < 0.02, "{walkers}, {ships}");
}

#[test]
fn evaluate_gives_curves_that_its_table_of_errors_adds_up_to() {
    let scratch = forks();
    let found = scratch.json(
        "evaluate trips.csv --predictors bdp,dpts --bdp-clusters 2 --steps hour:6 --errors out.csv",
    );
    let predictors = found["predictors"].as_object().unwrap();
    assert_eq!(predictors.keys().collect::<Vec<_>>(), ["bdp", "dpts", "stay"]);
    assert_eq!(found["split"], "10 folds by trips");
    let (stay, bdp, dpts) = (&predictors["stay"], &predictors["bdp"], &predictors["dpts"]);
    assert_eq!([&stay["error_m"][20], &dpts["accuracy"][0], &bdp["accuracy"][20]], [0.0, 1.0, 1.0]);
    assert!((0.3..0.7).contains(&number(&bdp["accuracy"][0])), "at the stand BDP can only guess");
    assert!(stay["accuracy"].is_null() && number(&dpts["minus_bdp_interval_m"][1]) < 0.0);

    let [completions, names, errors] =
        ["completion", "predictor", "error_m"].map(|title| scratch.column("out.csv", title));
    assert_eq!(errors.len(), 60 * 21 * 3);
    let scored = (0..errors.len()).filter(|&row| names[row] == "bdp" && completions[row] != "100");
    let mean_m = scored.map(|row| errors[row].parse::<f64>().unwrap()).sum::<f64>() / (60.0 * 20.0);
    assert!((mean_m - number(&bdp["mean_error_m"])).abs() < 0.1);
}

#[test]
fn a_sweep_picks_its_best_run_and_reports_it_on_other_trips() {
    let scratch = forks();
    let found = scratch.json("sweep trips.csv --over threshold --bdp-clusters 2");
    let (runs, best) = (found["runs"].as_array().unwrap(), &found["best"]);
    assert_eq!(runs.len(), 21 + 11);
    assert_eq!(runs[20]["parameters"]["threshold"], "static:1");
    assert_eq!(runs[20]["mean_error_m"], found["bdp_error_m"], "nothing passes it");
    let least_m = runs.iter().map(|run| number(&run["mean_error_m"])).fold(f64::INFINITY, f64::min);
    assert_eq!(number(&best["picked_at_m"]), least_m);
    assert!(
        best["mean_error_m"] != best["picked_at_m"]
            && number(&best["mean_error_m"]) < number(&best["bdp_error_m"])
    );

    let found = scratch.json("sweep trips.csv --over steps --kappa 2");
    let tried = found["runs"].to_string();
    for steps in
        ["\"sspd:15,hour:6\"", "\"day:2,sspd\"", "\"hour:8,day:1,sspd\",\"features\":\"position\""]
    {
        assert!(tried.contains(steps), "{steps}");
    }
}

#[test]
fn what_cannot_work_gets_a_sentence_that_says_what_to_do() {
    let untimed: String = forking_trips(30, 12).replace("time", "note").replace(':', "h");
    let scratch = Scratch::with(&[("few.csv", &forking_trips(4, 12)), ("untimed.csv", &untimed)]);
    for (arguments, sentence) in [
        ("evaluate few.csv", "4 trips, which is too few to split 10 ways. Use fewer folds"),
        (
            "evaluate few.csv --split objects",
            "1 object, which is too few to split 10 ways. Split by trips",
        ),
        ("evaluate untimed.csv --split date", "needs times"),
        ("evaluate untimed.csv --features hour", "Use position alone"),
        ("sweep untimed.csv --over steps", "Search the threshold instead"),
    ] {
        assert!(scratch.refusal(arguments).contains(sentence), "{arguments}");
    }
    let output = scratch.run(
        "predict few.csv --trips untimed.csv --predictor dpts --bdp-clusters 25 --out out.csv",
    );
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        said.contains("25 clusters are more than the 4 trips") && said.contains("Use 30 or more"),
        "{said}"
    );
    assert_eq!(scratch.column("out.csv", "radius90_m").len(), 30);
}

#[test]
fn folds_do_not_fall_in_step_with_a_routine() {
    // Made up: five trips a day from one door, each always in its own direction.
    let row = |(trip, fix): (i32, i32)| {
        let (north, east) = (f64::from(trip % 5) * 1.2).sin_cos();
        let [lat, lon] =
            [47.0 + 0.002 * north * f64::from(fix), 8.0 + 0.003 * east * f64::from(fix)];
        format!(
            "{trip},{},{lat},{lon}\n",
            1_718_427_600 + trip / 5 * 86_400 + trip % 5 * 10_800 + 60 * fix
        )
    };
    let rows: String =
        (0..100).flat_map(|trip| (0..10).map(move |fix| (trip, fix))).map(row).collect();
    let scratch = Scratch::with(&[("a.csv", &format!("trip,time,lat,lon\n{rows}"))]);
    let folds = |seed: u8| {
        let found = scratch.json(&format!(
            "evaluate a.csv --predictors neighbours --folds 5 --seed {seed} --errors e.csv"
        ));
        assert!(
            found["predictors"]["neighbours"]["mean_error_m"].as_f64().unwrap() < 100.0,
            "{found}"
        );
        let [trips, folds] = ["trip", "fold"].map(|title| scratch.column("e.csv", title));
        trips.into_iter().zip(folds).collect::<std::collections::BTreeMap<_, _>>()
    };
    assert_ne!(folds(0), folds(1));
}
