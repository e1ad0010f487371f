//! The library gives what the commands give.

use std::time::{Duration, SystemTime};

use whither::arrow_array::cast::AsArray;
use whither::{
    CancelToken, Data, Error, Input, LatLon, Method, Options, Per, PlaceMethod, Predictor,
    SearchKind, Swept, Task,
};

use crate::program::{Scratch, forking_trips};

#[test]
fn the_library_agrees_with_the_commands() {
    let scratch =
        Scratch::with(&[("trips.csv", &forking_trips(60, 12)), ("new.csv", &forking_trips(2, 10))]);
    let data = Data::open(&[scratch.path("trips.csv")]).unwrap();
    let found = data.places_by(Method::Dbscan { eps_m: 30.0, min_pts: 10, per: Per::All }).unwrap();
    let printed = scratch.json("places trips.csv --method dbscan --eps 30 --min-pts 10");
    assert_eq!(printed["places"], found.places.len());
    assert_eq!(printed["kept"], found.place_of_fix.iter().flatten().count());
    assert!(
        data.places_by(Method::Dbscan { eps_m: f64::NAN, min_pts: 10, per: Per::All }).is_err()
    );
    assert_eq!(data.routes("sspd:2").unwrap().clusters[0], (0..60).step_by(2).collect::<Vec<_>>());

    let guesses = data.predict(scratch.path("new.csv"), Predictor::Neighbours).unwrap();
    scratch.json("predict trips.csv --trips new.csv --out guesses.csv");
    assert_eq!(scratch.degrees("guesses.csv")[1][1], format!("{:.6}", guesses[1].destination.lon));
}

#[test]
fn every_result_is_saved_as_its_command_saves_it() {
    let scratch =
        Scratch::with(&[("trips.csv", &forking_trips(40, 12)), ("new.csv", &forking_trips(2, 10))]);
    let options = Options::new().set("folds", 2).unwrap().set("kappa", 2).unwrap();
    let data = Data::open(&[scratch.path("trips.csv")]).unwrap().with(&options).unwrap();
    let unfinished = data.unfinished(Input::Paths(vec![scratch.path("new.csv")])).unwrap();
    let (own, places) = (
        scratch.path("own.csv"),
        data.find_places(data.method(PlaceMethod::DDbscan).unwrap()).unwrap(),
    );
    let check = |saved: whither::Result<()>, command: &str| {
        saved.unwrap();
        scratch.json(&command.replacen(' ', " trips.csv ", 1).replace("FILE", "other.csv"));
        assert_eq!(scratch.read("own.csv"), scratch.read("other.csv"), "{command}");
    };
    check(data.fixes().save(&own), "convert --out FILE");
    check(places.save(&own), "places --out FILE");
    check(places.labels().save(&own), "places --labels FILE");
    check(places.visits().save(&own), "places --visits FILE");
    places.outlines().save(scratch.path("own.geojson")).unwrap();
    scratch.json("places trips.csv --outlines other.geojson");
    assert_eq!(scratch.read("own.geojson"), scratch.read("other.geojson"));
    check(data.sweep_places(Swept::Omega).unwrap().save(&own), "sweep --over omega --out FILE");
    check(data.cluster_trips().unwrap().save(&own), "routes --labels FILE");
    let guesses = data.train(Predictor::Bdp).unwrap().predict(&unfinished).unwrap();
    check(guesses.save(&own), "predict --predictor bdp --kappa 2 --trips new.csv --out FILE");
    let errors = data.evaluate(&[Predictor::Bdp]).unwrap().trip_errors();
    check(errors.save(&own), "evaluate --predictors bdp --folds 2 --kappa 2 --errors FILE");
    check(
        data.search(SearchKind::Threshold).unwrap().save(&own),
        "sweep --over threshold --kappa 2 --out FILE",
    );
    assert!(
        guesses.save(scratch.path("new.csv")).is_err()
            && places.save(scratch.path("trips.csv")).is_err()
    );

    assert!(data.with_tiles("nonsense").is_err());
    data.with_tiles("none").unwrap().save_figure(scratch.path("own.svg")).unwrap();
    data.save_project(scratch.path("own.whither")).unwrap();
    let drawn = scratch.json("figure own.whither --tiles none --out other.svg");
    assert_eq!(scratch.read("own.svg"), scratch.read("other.svg"));
    assert_eq!(drawn["methods"], data.methods_text(&Task::Figure).unwrap());
}

#[test]
fn fixes_from_memory_give_tables_in_memory() {
    let at = |step: u32| {
        SystemTime::UNIX_EPOCH + Duration::from_secs(1_718_445_600 + u64::from(step) * 10)
    };
    let fix = |step: u32| {
        (
            ["007", "b"][step as usize % 2],
            at(step),
            LatLon::new(47.0 + f64::from(step % 2), 8.0 + f64::from(step) * 1e-3),
        )
    };
    let (fixes, token) = ((0..40).map(fix).collect::<Vec<_>>(), CancelToken::default());
    let data = Data::from_fixes(&fixes, &Options::new(), &token).unwrap();
    let summary = data.summary().unwrap();
    assert_eq!(
        (summary.fixes, summary.objects, summary.start.ms()),
        (40, 2, Some(1_718_445_600_000))
    );
    assert!(token.stages().iter().any(|(stage, _)| *stage == "prepare"));

    let table =
        data.with(&Options::new().set("objects", "007").unwrap()).unwrap().fixes().table().unwrap();
    assert_eq!((table.num_rows(), table["object"].as_string::<i64>().value(0)), (20, "007"));
    let again = Data::from_arrow(vec![table], &Options::new(), &token).unwrap();
    assert_eq!(again.positions(), &data.positions()[..20]);

    token.cancel();
    assert_eq!(data.cluster_trips().err(), Some(Error::Cancelled));
    assert!(data.with_token(&CancelToken::default()).cluster_trips().is_ok());
}
