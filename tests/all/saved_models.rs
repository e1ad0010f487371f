//! `predict --save-model` and `--model`.

use std::fs;

use crate::program::{Scratch, forking_trips};

fn format_1() -> Vec<u8> {
    fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/models/format-1.model")).unwrap()
}

#[test]
fn a_saved_model_gives_what_training_gives_without_the_data() {
    for predictor in ["neighbours", "dpts", "bdp-weighted"] {
        let scratch = Scratch::with(&[
            ("trips.csv", &forking_trips(40, 12)),
            ("new.csv", &forking_trips(3, 9)),
        ]);
        let train = format!(
            "predict trips.csv --predictor {predictor} --raw --median 5 --time-zone Asia/Tokyo"
        );
        scratch.json(&format!("{train} --trips new.csv --out a.csv --areas a.geojson"));
        scratch.json(&format!("{train} --save-model model"));
        fs::remove_file(scratch.path("trips.csv")).unwrap();
        let said = scratch
            .json("predict --model model --raw --trips new.csv --out b.csv --areas b.geojson");
        assert!(said["predictor"] == predictor && said["trained_on"] == 40);
        assert_eq!(
            ["a.csv", "a.geojson"].map(|name| scratch.read(name)),
            ["b.csv", "b.geojson"].map(|name| scratch.read(name))
        );
    }
}

/// It is `dpts` with `--steps hour:6`, trained on `forking_trips(8, 12)`.
#[test]
fn a_model_of_format_1_still_predicts() {
    let scratch = Scratch::with(&[("new.csv", &forking_trips(2, 4))]);
    scratch.write("model", format_1());
    scratch.json("predict --model model --trips new.csv --out out.csv --areas out.geojson");
    assert_eq!(scratch.degrees("out.csv")[1], ["8.560003", "8.520004"]);
    let remaining_s: f64 = scratch.column("out.csv", "remaining_s")[0].parse().unwrap();
    assert!((remaining_s - 480.0).abs() < 100.0, "{remaining_s}");
}

#[test]
fn a_damaged_newer_or_other_file_is_refused_by_its_name() {
    let scratch = Scratch::with(&[("new.csv", &forking_trips(2, 4))]);
    let changed = |at: usize| {
        let mut bytes = format_1();
        bytes[at] ^= 2;
        bytes
    };
    for (bytes, cause) in [
        (changed(format_1().len() / 2), "damaged"),
        (format_1()[..format_1().len() - 1].to_vec(), "damaged"),
        (format_1()[..16].to_vec(), "damaged"),
        (changed(14), "format 3"),
        (Vec::new(), "not a model"),
        (forking_trips(2, 4).into(), "not a model"),
    ] {
        scratch.write("taxis.model", bytes);
        let said = scratch.refusal("predict --model taxis.model --trips new.csv --out out.csv");
        assert!(said.contains("taxis.model") && said.contains(cause), "{said}");
        assert!(!scratch.path("out.csv").exists());
    }
}

#[test]
fn no_output_replaces_a_model_its_data_or_the_trips() {
    let scratch =
        Scratch::with(&[("trips.csv", &forking_trips(8, 12)), ("new.csv", &forking_trips(2, 4))]);
    scratch.write("model.csv", format_1());
    for arguments in [
        "trips.csv --save-model trips.csv",
        "trips.csv --trips new.csv --out out.csv --save-model new.csv",
        "--model model.csv --trips new.csv --out model.csv",
        "--model model.csv --trips new.csv --out new.csv",
    ] {
        assert!(
            scratch.refusal(&format!("predict {arguments}")).contains("is an input"),
            "{arguments}"
        );
    }
    assert!(scratch.refusal("predict trips.csv --save-model study.whither").contains("a project"));
    let output = scratch.run("predict --model model.csv --trips new.csv --out out.csv --seed 3");
    assert!(String::from_utf8_lossy(&output.stderr).contains("--seed has no effect"));
}
