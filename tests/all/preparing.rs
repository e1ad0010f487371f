//! Cutting, selecting and refining, by flags and in the window.

use std::fmt::Write;

use crate::program::{Scratch, forking_trips};

/// Made up: a cab that drives north at 10 m/s for 30 fixes, with a fare in the middle ten.
fn cab() -> Scratch {
    let mut table = "time,lat,lon,occupied,speed,visible\n".to_owned();
    for fix in 0..30 {
        let lat = 47.0 + f64::from(fix) * 100.0 / 111_195.0;
        writeln!(
            table,
            "{},{lat},8,{},36,{}",
            1_718_445_600 + 10 * fix,
            u8::from(fix / 10 == 1),
            fix != 25
        )
        .unwrap();
    }
    Scratch::with(&[("cab.csv", &table)])
}

#[test]
fn columns_cut_select_and_hide() {
    let scratch = cab();
    let counts = |flags: &str| {
        let found = scratch.json(&format!("info cab.csv {flags}"));
        ["fixes", "trips"].map(|field| found[field].as_u64().unwrap())
    };
    assert_eq!(
        ["", "--keep-hidden", "--cut-by occupied", "--cut-by occupied --where occupied=1"]
            .map(counts),
        [[29, 1], [30, 1], [29, 3], [10, 1]]
    );
    assert_eq!(counts("--resample 2"), [146, 1]);
    assert!(scratch.refusal("info cab.csv --where fare>1").contains("occupied, speed, visible"));
}

#[test]
fn a_recorded_speed_needs_the_unit_that_fits() {
    let scratch = cab();
    assert!(scratch.refusal("places cab.csv --speed-column speed").contains("3.6 times"));
    let top = |unit: &str| {
        scratch.json(&format!("places cab.csv --speed-column speed --speed-unit {unit}"))["regions"]
            [0]["mean_speed"]
            .as_f64()
            .unwrap()
            .round()
    };
    assert_eq!(["km/h", "m/s"].map(top), [10.0, 36.0]);
}

#[test]
fn trips_are_selected_by_start_and_by_a_box_between_two_fixes() {
    let scratch = Scratch::with(&[("a.csv", &forking_trips(28, 12))]);
    let trips =
        |flags: &str| scratch.json(&format!("info a.csv {flags}"))["trips"].as_u64().unwrap();
    assert_eq!(
        ["--hours 7-9", "--hours 19-8", "--weekdays sat,sun", "--passes 8.546,47.384,8.547,47.386"]
            .map(trips),
        [14, 28, 8, 14]
    );
}

#[test]
fn hours_keep_the_pauses_of_those_hours_and_a_selection_of_everything_changes_nothing() {
    let scratch = Scratch::with(&[("a.csv", include_str!("../cases/parked-with-tower-fixes.csv"))]);
    let counts = |flags: &str| {
        let found = scratch.json(&format!("info a.csv --time-zone UTC {flags}"));
        ["fixes", "trips"].map(|field| found[field].as_u64().unwrap())
    };
    let all = counts("");
    for everything in [
        "--weekdays mon,tue,wed,thu,fri,sat,sun",
        "--hours 5-4",
        "--hours 10-14 --weekdays sat",
        "--min-fixes 1 --starts-in 0,0,90,90",
    ] {
        assert_eq!(counts(everything), all, "{everything}");
    }
    // The car is parked from 10:11 to 14:11, with a fix every five minutes.
    assert_eq!(counts("--hours 11-12"), [24, 0]);
}

#[test]
fn a_stay_spans_a_night_but_not_two_years() {
    let years = include_str!("../cases/stay-across-years.csv");
    let night = years.replace("2026-06-15T10", "2024-06-15T22");
    let scratch = Scratch::with(&[("years.csv", years), ("night.csv", &night)]);
    for method in ["stay-points", "dbscan --eps 50 --min-pts 3"] {
        let spent_s = |name: &str| -> f64 {
            scratch.json(&format!("places {name} --method {method} --out places.csv"));
            scratch
                .column("places.csv", "time_spent_s")
                .iter()
                .map(|s| s.parse::<f64>().unwrap())
                .sum()
        };
        assert_eq!(["years.csv", "night.csv"].map(spent_s), [3000.0, 46_200.0], "{method}");
    }
}

#[test]
fn gcj_02_is_shifted_back_in_china_alone() {
    // The pair that libraries for this shift commonly test with.
    let scratch = Scratch::with(&[(
        "a.csv",
        "trip,lat,lon\n1,39.91640428150164,116.41024449916938\n2,47.0,8.0\n",
    )]);
    scratch.json("convert a.csv --gcj02 --out b.csv");
    assert_eq!(scratch.degrees("b.csv"), [["39.915000", "47.000000"], ["116.404000", "8.000000"]]);
}

#[cfg(feature = "gui")]
#[test]
fn a_drawn_box_selects_trips_and_the_dropped_ones_can_be_shown() {
    use egui_kittest::kittest::Queryable;
    let (_scratch, mut window) = crate::gestures::forks("Trips");
    window.click("End");
    let map = window.0.get_by_label("Map 1").rect();
    let [from, to] = [[0.55, 0.02], [0.93, 0.9]].map(|shares| map.lerp_inside(shares));
    window.press(from, true);
    window.0.hover_at(to);
    window.settle();
    window.press(to, false);
    window.settle();
    window.click("360: in no selected trip");
    assert!(window.shows("Dropped fixes"));
    window.click("End");
    assert!(!window.shows("Dropped fixes"));
}

#[test]
fn selecting_from_prepared_trips_gives_what_preparing_anew_does() {
    use whither::{CancelToken, Data, Options};
    let whole = Data::open(&["sample:city"]).unwrap();
    let facts = |data: &Data| {
        let own = data.analysis().data();
        let legs = own.legs.iter().map(|leg| (leg.label.clone(), leg.fixes.clone()));
        let columns = (own.positions.clone(), own.times.clone(), own.speeds_mps.clone());
        (Vec::from_iter(legs), columns, data.notes())
    };
    for (name, value) in
        [("min-fixes", 1), ("min-fixes", 60), ("min-length", 3000), ("max-speed", 15)]
    {
        let options = Options::new().set(name, value).unwrap();
        let anew = Data::open_with(&["sample:city"], &options, &CancelToken::default()).unwrap();
        assert_eq!(anew.trips().len() < whole.trips().len(), value > 1, "{name} {value}");
        assert!(facts(&whole.with(&options).unwrap()) == facts(&anew), "{name} {value}");
    }
}

#[test]
fn two_cabs_under_one_id_are_named_and_teach_no_leap_speed() {
    // Made up: six cabs at 10 m/s. A seventh, 20 km away, often sends its fixes under the first one's id.
    let mut table = "object,time,lat,lon\n".to_owned();
    for (cab, fix) in (0..6).flat_map(|cab| (0..1000).map(move |fix| (cab, fix))) {
        let is_other = cab == 0 && fix > 300 && [1, 3, 4].contains(&(fix % 7));
        let (lat, lon) = (47.0 + f64::from(fix) * 0.0027, if is_other { 8.26 } else { 8.0 });
        writeln!(table, "cab{cab},{},{lat},{lon}", 1_718_445_600 + 30 * fix).unwrap();
    }
    let said = Scratch::with(&[("cabs.csv", &table)]).json("info cabs.csv").to_string();
    assert!(said.contains("of cab0 leap to and fro"), "{said}");
    assert!(said.contains("leaps faster than 30 m/s."), "{said}");
}
