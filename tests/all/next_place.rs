//! The commands and the workspace of next places.

use std::fmt::Write;

use crate::program::Scratch;

const FLAGS: &str = "rounds.csv --raw --method dbscan --eps 20 --min-pts 10 --hidden 8 --epochs 8";

/// Made up: `anna` goes round three places for ten days, and in her last fifth also stops at a new
/// one. `ben` goes round four times.
fn rounds() -> Scratch {
    let mut table = "object,time,lat,lon\n".to_owned();
    for (object, rounds) in [("anna", 40), ("ben", 4)] {
        for round in 0..rounds {
            for stop in 0..if round >= 36 { 4 } else { 3 } {
                for fix in 0..5 {
                    let (time, lat) = (
                        1_718_000_000 + round * 21_600 + stop * 900 + fix * 10,
                        47.0 + 0.01 * f64::from(stop),
                    );
                    writeln!(table, "{object},{time},{lat},{}", 8.0 + 1e-5 * f64::from(fix))
                        .unwrap();
                }
            }
        }
    }
    Scratch::with(&[("rounds.csv", &table)])
}

#[test]
fn places_come_from_the_training_part_and_short_histories_are_named() {
    let result = rounds().json(&format!("next-place {FLAGS} --models rnn"));
    let anna = &result["histories"][0];
    assert_eq!([&anna["places"], &anna["training"], &anna["scored"]], [3, 100, 20]);
    assert_eq!(result["left_out"][0], "ben has 10 + 2 visits, and needs 40 to train + 10 to score");
    let mae_m = |model: &str| result["models"][model]["mae_m"].as_f64().unwrap();
    assert_eq!([mae_m("stay").round(), mae_m("markov")], [1446.0, 0.0]);
    assert!(mae_m("rnn") < mae_m("stay") / 3.0, "{}", mae_m("rnn"));
    assert_eq!(result["groups"]["medium"], result["objects"]["anna"]);
    assert_ne!(
        result["models"]["rnn"]["mae_range_m"][0],
        result["models"]["rnn"]["mae_range_m"][1]
    );
}

#[test]
fn an_object_learns_a_turn_that_only_another_has_taken_and_only_from_the_past() {
    // Made up: both go round A, B and C. `guide` always goes on from B to D when it came from D,
    // which `pupil` does only in its last fifth.
    let accuracy = |guide_starts_s: i32| {
        let mut table = "object,time,lat,lon\n".to_owned();
        let (usual, other) = ([0, 1, 2, 3], [3, 1]);
        let pupil = [usual.repeat(40), other.repeat(20)].concat();
        let guide = [usual.repeat(3), other.repeat(3)].concat().repeat(10);
        for (object, start_s, stops) in [("pupil", 0, pupil), ("guide", guide_starts_s, guide)] {
            for (visit, fix) in
                (0..stops.len()).flat_map(|visit| (0..5).map(move |fix| (visit, fix)))
            {
                let time = 1_718_000_000 + start_s + visit as i32 * 900 + fix * 10;
                let [lat, lon] =
                    [[47.0, 8.0], [47.01, 8.0], [47.01, 8.02], [47.0, 8.02]][stops[visit]];
                writeln!(table, "{object},{time},{lat},{}", lon + 1e-5 * f64::from(fix)).unwrap();
            }
        }
        let found = Scratch::with(&[("rounds.csv", &table)])
            .json(&format!("next-place {FLAGS} --models precedents"));
        assert!(found["models"]["stay"]["accuracy_at_1"].is_null());
        found["objects"]["pupil"]["precedents"]["accuracy_at_5"].as_f64().unwrap()
    };
    assert_eq!(accuracy(-86_400), 1.0);
    assert!(accuracy(9_000_000) <= accuracy(-86_400));
}

#[test]
fn with_every_fix_as_a_step_staying_put_looks_good() {
    let result = rounds().json(&format!("next-place {FLAGS} --models stay --sequence fixes"));
    assert!(result["models"]["stay"]["mae_m"].as_f64().unwrap() < 300.0);
}

#[test]
fn any_number_of_threads_gives_the_same_table() {
    let scratch = rounds();
    for n in [1, 3] {
        scratch.json(&format!("next-place {FLAGS} --seeds 2 --threads {n} --out {n}.csv"));
    }
    assert_eq!(scratch.read("1.csv"), scratch.read("3.csv"));
    assert_eq!(scratch.column("1.csv", "model").last().unwrap(), "auto");
}

#[test]
fn windows_are_swept_and_drawn() {
    let scratch = rounds();
    let sweep = scratch.json(&format!("sweep {FLAGS} --over window --seeds 1"));
    let alone =
        scratch.json(&format!("next-place {FLAGS} --models attention-rnn --seeds 1 --window 20"));
    assert_eq!(sweep["runs"][2]["mae_m"], alone["models"]["attention-rnn"]["mae_m"]);
    scratch.json(&format!("figure {FLAGS} --kind window --seeds 1 --out f.svg"));
    assert!(scratch.read("f.svg").contains(">markov</text>"));
}

#[test]
fn too_few_visits_are_refused_by_name() {
    let refusal = rounds().refusal(&format!("next-place {FLAGS} --objects ben"));
    assert!(refusal.contains("ben has 10 + 2 visits"), "{refusal}");
}

#[cfg(feature = "gui")]
#[test]
fn the_workspace_trains_switches_steps_and_fills_the_table() {
    use egui_kittest::kittest::Queryable;
    let scratch = rounds();
    let mut window = crate::gestures::opened(&[scratch.path("rounds.csv")]);
    window.click("Next place");
    assert!(
        window.shows("attention-rnn") && window.shows("Learned δ") && window.shows("auto chose")
    );
    window.click("Next visit");
    assert!(window.shows("Unseen visit 2 of"));
    window.0.get_by_label("Attention").click();
    window.settle();
    assert!(window.shows("rnn-si") && !window.shows("Learned δ"));
    window.click("Models");
    assert!(window.shows("stf-rnn") && window.shows("What auto chose"));
}
