//! What the engine reuses, and what it keeps from the models.

use whither::analysis::evaluate::{Moments, Split, SplitBy};
use whither::analysis::predict::{Evidence, Features, Predictor, Threshold};
use whither::analysis::routes::Criterion;
use whither::cancel::CancelToken;
use whither::engine::{Engine, PredictSettings, Staged, Study};
use whither::error::Error;
use whither::geo::LatLon;
use whither::import::ReadOptions;
use whither::trajectory::{Dataset, Preparation};

use crate::program::{Scratch, forking_trips};

fn prepared(engine: &Engine, table: &str) -> Staged<Dataset> {
    let (scratch, token) = (Scratch::with(&[("a.csv", table)]), CancelToken::default());
    let loaded = Engine::load(&[scratch.path("a.csv")], &ReadOptions::default(), &token).unwrap();
    engine.prepare(&loaded, &Preparation::raw(), &token).unwrap()
}

fn study(engine: &Engine, table: &str) -> Study {
    Study { data: prepared(engine, table), settings: PredictSettings::default(), seed: 0 }
}

#[test]
fn a_slider_reruns_only_the_stages_that_read_it() {
    let engine = Engine::default();
    let first = study(&engine, &forking_trips(60, 12));
    let run = |bdp_clusters, threshold| {
        let study = Study {
            settings: PredictSettings { bdp_clusters, threshold, ..PredictSettings::default() },
            ..first.clone()
        };
        let token = CancelToken::default();
        let bdp = engine.trial(&study, 0, &Predictor::ALL, &token).unwrap().models.bdp.unwrap();
        (bdp, token.stages().into_iter().map(|(stage, _)| stage).collect::<Vec<_>>())
    };
    let (two, stages) = run(Some(2), Threshold::DYNAMIC);
    assert_eq!(stages, ["distances", "linkage", "mixtures", "neighbours", "predict"]);
    assert_eq!(run(Some(2), Threshold::STATIC).1, [""; 0]);

    let (three, stages) = run(Some(3), Threshold::DYNAMIC);
    assert_eq!(stages, ["linkage", "mixtures", "predict"]);
    let is_reused = |model: &&_| two.models.iter().any(|old| std::sync::Arc::ptr_eq(old, model));
    assert_eq!(three.models.iter().filter(is_reused).count(), 1);
}

#[test]
fn no_predictor_sees_the_future_of_its_trip_or_another_unseen_trip() {
    let answers = |table: &str| {
        let (engine, token) = (Engine::default(), CancelToken::default());
        let mut study = study(&engine, table);
        // Finer clusters of these nearly equal trips would hang on the rounding of the distances.
        (study.settings.bdp_clusters, study.settings.steps) =
            (Some(2), "hour:6,sspd:1".parse().ok());
        let fold = study.fold_of(0).unwrap();
        let models = engine.trial(&study, fold, &Predictor::ALL, &token).unwrap().models;
        let evidence = engine
            .evidence(&models, &study.data, &[0], Moments::EveryFix, &token)
            .unwrap()
            .concat();
        let guesses = |evidence: &Evidence| {
            Predictor::ALL.map(|p| p.guess(evidence, Threshold::DYNAMIC).unwrap())
        };
        evidence
            .iter()
            .map(|evidence| (guesses(evidence), evidence.neighbours.unwrap().circles))
            .collect::<Vec<_>>()
    };
    // After its seventh fix trip 0 turns the other way, and later. Another of its fold changes whole.
    let table = forking_trips(60, 12);
    let study = study(&Engine::default(), &table);
    let other = study.fold(study.fold_of(0).unwrap()).unwrap().unseen[1];
    let changed = table.split_inclusive('\n').enumerate().map(|(line, row)| {
        match (8..=12).contains(&line) || line.div_ceil(12) == other + 1 {
            true => row.replace(",8.5", ",8.4").replace("T06:", "T07:"),
            false => row.to_owned(),
        }
    });
    let (before, after) = (answers(&table), answers(&changed.collect::<String>()));
    assert_eq!(before[..7], after[..7]);
    assert!(before[11].0.iter().zip(after[11].0).all(|(before, after)| *before != after));
}

#[test]
fn a_split_keeps_objects_together_or_the_latest_trips_apart() {
    let rows =
        (0..20).map(|trip| format!("{},{trip},{},47,8\n", trip % 7, 1_718_445_600 - trip * 60));
    let data = prepared(
        &Engine::default(),
        &format!("vehicle,trip,time,lat,lon\n{}", rows.collect::<String>()),
    );
    let unseen = |by, folds, fold| Split { by, folds }.fold(&data, 0, fold).unwrap().unseen;
    assert!((0..10).all(|fold| unseen(SplitBy::Trips, 10, fold).len() == 2));
    for fold in 0..5 {
        let trips = unseen(SplitBy::Objects, 5, fold);
        let is_of_one = |trip: &usize| trips.iter().any(|unseen| unseen % 7 == trip % 7);
        assert!(!trips.is_empty() && (0..20).filter(is_of_one).eq(trips.iter().copied()));
    }
    assert_eq!(unseen(SplitBy::Date, 10, 0), [0, 1, 2, 3]);

    let (picking, reporting) = Split::default().for_search(&data, 0).unwrap();
    let mut all = [picking.training, picking.unseen, reporting].concat();
    all.sort_unstable();
    assert_eq!(all, (0..20).collect::<Vec<_>>());
}

#[test]
fn the_ellipses_of_a_straight_road_are_60_m_from_it() {
    let rows = (0..500).map(|fix| format!("1,{},8\n", 47.0 + f64::from(fix) * 1e-5));
    let engine = Engine::default();
    let study = study(&engine, &format!("trip,lat,lon\n{}", rows.collect::<String>()));
    let ellipses = engine
        .cluster_model(&study, &[0], Features::default(), &CancelToken::default())
        .unwrap()
        .ellipses();
    let aside_m = ellipses[0].iter().map(|corner| corner.distance_m(LatLon::new(corner.lat, 8.0)));
    assert_eq!(aside_m.fold(0.0, f64::max).round(), 60.0);
}

#[test]
fn a_cancelled_job_gives_no_result() {
    let engine = Engine::default();
    let (data, token) = (prepared(&engine, &forking_trips(20, 12)), CancelToken::default());
    token.cancel();
    assert_eq!(engine.distances(&data, (Criterion::SSPD, 0), &token).err(), Some(Error::Cancelled));
    let loaded = Engine::load(&["sample:city".into()], &ReadOptions::default(), &token);
    assert_eq!(loaded.err(), Some(Error::Cancelled));
}
