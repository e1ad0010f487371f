//! What the engine reuses, and what it keeps from the models.

use whither::analysis::evaluate::{Moments, Split, SplitBy};
use whither::analysis::predict::{Evidence, Features, Predictor, Threshold};
use whither::core::{Analysis, PredictSettings};
use whither::{CancelToken, Data, Error, LatLon, Options};

use crate::program::{Scratch, forking_trips};

fn prepared(table: &str) -> Analysis {
    let (scratch, raw) =
        (Scratch::with(&[("a.csv", table)]), Options::new().set("raw", true).unwrap());
    Data::open_with(&[scratch.path("a.csv")], &raw, &CancelToken::default())
        .unwrap()
        .analysis()
        .clone()
}

#[test]
fn a_slider_reruns_only_the_stages_that_read_it() {
    let first = prepared(&forking_trips(60, 12));
    let run = |bdp_clusters, threshold| {
        let (settings, token) =
            (PredictSettings { bdp_clusters, threshold, ..<_>::default() }, CancelToken::default());
        let analysis = first.with_predict(&settings).with_token(&token);
        let bdp = analysis.score_fold(0, &Predictor::ALL).unwrap().models.bdp.unwrap();
        (bdp, token.stages().into_iter().map(|(stage, _)| stage).collect::<Vec<_>>())
    };
    let (two, stages) = run(Some(2), Threshold::DYNAMIC);
    assert_eq!(stages, ["distances", "linkage", "mixtures", "neighbours", "predict"]);
    assert_eq!(run(Some(2), Threshold::STATIC).1, [""; 0]);

    let (three, stages) = run(Some(3), Threshold::DYNAMIC);
    assert_eq!(stages, ["linkage", "mixtures", "predict"]);
    let is_reused =
        |model: &&_| two.classifier.models.iter().any(|old| std::sync::Arc::ptr_eq(old, model));
    assert_eq!(three.classifier.models.iter().filter(is_reused).count(), 1);
}

#[test]
fn no_predictor_sees_the_future_of_its_trip_or_another_unseen_trip() {
    let answers = |table: &str| {
        // Finer clusters of these nearly equal trips would hang on the rounding of the distances.
        let (bdp_clusters, steps) = (Some(2), "hour:6,sspd:1".parse().ok());
        let analysis = prepared(table).with_predict(&PredictSettings {
            bdp_clusters,
            steps,
            ..<_>::default()
        });
        let models =
            analysis.score_fold(analysis.fold_of(Some(0)), &Predictor::ALL).unwrap().models;
        let evidence = analysis
            .evidence(&models, (analysis.data(), &[0], Moments::EveryFix))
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
    let analysis = prepared(&table);
    let other = analysis.fold(analysis.fold_of(Some(0))).unwrap().unseen[1];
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
    let data = prepared(&format!("vehicle,trip,time,lat,lon\n{}", rows.collect::<String>()))
        .data()
        .clone();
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
    let analysis = prepared(&format!("trip,lat,lon\n{}", rows.collect::<String>()));
    let ellipses = analysis.cluster_model(&[0], Features::default()).unwrap().ellipses();
    let aside_m = ellipses[0].iter().map(|corner| corner.distance_m(LatLon::new(corner.lat, 8.0)));
    assert_eq!(aside_m.fold(0.0, f64::max).round(), 60.0);
}

#[test]
fn a_cancelled_job_gives_no_result() {
    let (analysis, token) = (prepared(&forking_trips(20, 12)), CancelToken::default());
    token.cancel();
    assert_eq!(analysis.with_token(&token).routes().err(), Some(Error::Cancelled));
    assert_eq!(
        Data::open_with(&["sample:city"], &Options::new(), &token).err(),
        Some(Error::Cancelled)
    );
}
