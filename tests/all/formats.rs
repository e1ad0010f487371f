//! What each format, and each awkward file, is read as.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::program::Scratch;

const CLEAN: &str = include_str!("../cases/clean.csv");

fn agrees(field: &str, found: &Value, wanted: &Value) -> bool {
    let near = |a: &Value, b: &Value, slack: f64| {
        (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= slack
    };
    let instant = |time: &Value| time.as_str().map(|text| text.parse::<jiff::Timestamp>().unwrap());
    match field {
        "start" | "end" => instant(found) == instant(wanted),
        "bounds" => (0..4).all(|edge| near(&found[edge], &wanted[edge], 1e-6)),
        "length_m" => near(found, wanted, 0.5 + 1e-5 * wanted.as_f64().unwrap()),
        "fixes" if wanted.is_array() => {
            (wanted[0].as_u64()..=wanted[1].as_u64()).contains(&found.as_u64())
        }
        "skipped" => {
            found.as_object().unwrap().values().filter_map(Value::as_u64).sum::<u64>() == *wanted
        }
        _ => found == wanted,
    }
}

#[test]
fn every_case_gives_its_expected_result() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let cases: Value =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let scratch = Scratch::with(&[]);
    for (name, case) in cases.as_object().unwrap() {
        let files = walkdir::WalkDir::new(folder.join(name)).into_iter().map(Result::unwrap);
        for file in files.filter(|entry| entry.file_type().is_file()) {
            let inside = file.path().strip_prefix(&folder).unwrap();
            scratch.write(inside.to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        if let Some(word) = case["error_mentions"][0].as_str() {
            let message = scratch.refusal(&format!("info {name}"));
            assert!(
                message.contains(name) && message.replace(name, "").contains(word),
                "{message}"
            );
            continue;
        }
        let options: Vec<_> =
            case["args"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let found = scratch.json(&format!("info {name} {}", options.join(" ")));
        for (field, wanted) in case["expect"].as_object().unwrap() {
            assert!(
                agrees(field, &found[field], wanted),
                "{name}: {field} is {}, not {wanted}",
                found[field]
            );
        }
    }
}

#[test]
fn other_ways_of_saving_a_table_give_the_same_fixes() {
    let scratch = Scratch::with(&[("a.csv", CLEAN)]);
    let converted = || {
        scratch.json("convert a.csv --out out.csv");
        ["object", "trip", "time", "lat", "lon"].map(|name| scratch.column("out.csv", name))
    };
    let wanted = converted();
    let utf16: Vec<u8> = format!("\u{feff}{}", CLEAN.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let numbered: String = CLEAN
        .lines()
        .enumerate()
        .map(|(n, row)| format!("{},{row}\n", if n == 0 { "id".into() } else { n.to_string() }))
        .collect();
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', ", "),
        CLEAN.replace(',', "|"),
        CLEAN.replace("lat,lon", "Latitude (deg),Longitude (deg)"),
        format!("Exported by a logger\n\n{CLEAN}\n,,\n"),
        numbered,
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        scratch.write("a.csv", &bytes);
        assert_eq!(converted(), wanted, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_bad_file_is_named_with_the_place_and_the_cause() {
    let scratch = Scratch::with(&[
        ("quote.csv", &CLEAN.replacen(",47.371", ",\"47.371", 1)),
        ("clock.csv", "time,lat,lon\nnoon,47.1,8.5\n"),
        ("mixed.csv", "time,lat,lon\n13/01/2024 10:00,47.1,8.5\n01/14/2024 10:00,47.1,8.5\n"),
        (
            "broken.gpx",
            "<gpx>\n<trk><trkseg>\n<trkpt lat='1' lon='2'></wpt>\n</trkseg></trk></gpx>",
        ),
        ("empty.csv", ""),
    ]);
    let plain = "user,lat,lon\n".to_owned() + &"Meier,47.1,8.5\n".repeat(9000);
    scratch.write("latin.csv", [plain.as_bytes(), b"M\xfcller,47.1,8.5\n"].concat());
    for (name, wanted) in [
        ("quote.csv", "quote.csv, line 3: a quote"),
        ("clock.csv", "clock.csv, line 2: \"noon\" is not a date"),
        ("mixed.csv", "mixed.csv, line 3: \"01/14/2024 10:00\" cannot have the day first"),
        ("broken.gpx", "broken.gpx, line 3: the XML is damaged"),
        ("latin.csv", "latin.csv, line 9002: \"M\u{fffd}ller\" is not in the encoding"),
        ("empty.csv", "empty.csv: the file is empty"),
        ("absent.csv", "absent.csv: "),
        ("sample:moon", "sample:harbour"),
    ] {
        let message = scratch.refusal(&format!("info {name}"));
        assert!(message.contains(wanted), "{message}");
    }
}

#[test]
fn options_settle_what_a_file_leaves_open() {
    let scratch = Scratch::with(&[("a.csv", "wann,nord,ost\n03/04/2024 12:00,47.37,8.54\n")]);
    let start = |options: &str| {
        scratch.json(&format!("info a.csv --columns lat=nord,lon=ost,time=wann {options}"))["start"]
            .clone()
    };
    assert_eq!(start("--date-order dmy"), "2024-04-03T10:00:00Z");
    assert_eq!(start("--date-order mdy --input-time-zone UTC"), "2024-03-04T12:00:00Z");
}

#[test]
fn the_order_of_rows_settles_the_hour_that_the_clock_repeats() {
    let rows = ["01:55", "02:15", "02:35", "02:55", "02:15", "02:35"]
        .map(|time| format!("2024-10-27 {time},47.37,8.54\n"));
    let scratch = Scratch::with(&[("a.csv", &format!("time,lat,lon\n{}", rows.concat()))]);
    let found = scratch.json("info a.csv --raw");
    assert_eq!([&found["start"], &found["end"]], ["2024-10-26T23:55:00Z", "2024-10-27T01:35:00Z"]);
}

#[test]
fn a_folder_joins_an_objects_files_and_passes_over_the_others() {
    let scratch = Scratch::with(&[
        ("data/monday.csv", "vehicle,time,lat,lon\nvan,1718445600,47.37,8.54\n"),
        ("data/more/tuesday.csv", "vehicle,time,lat,lon\nvan,1718445660,47.38,8.54\n"),
        ("data/anna/walk.csv", CLEAN),
        ("data/ben/walk.csv", CLEAN),
        ("data/notes.txt", "Nothing to see."),
    ]);
    let found = scratch.json("info data data/monday.csv");
    assert_eq!([&found["fixes"], &found["trips"], &found["objects"]], [10, 3, 3]);
    assert!(found["assumed"].to_string().contains("notes.txt"));
}

#[test]
fn gpx_segments_become_numbered_trips() {
    let point = |lat| {
        format!("<trkpt lat='{lat}' lon='8.5'><extensions><time>0</time></extensions></trkpt>")
    };
    let gpx = format!(
        "<gpx><wpt lat='1' lon='1'/><trk><trkseg>{}</trkseg><trkseg/><trkseg>{}</trkseg></trk></gpx>",
        point(47),
        point(48)
    );
    let scratch = Scratch::with(&[("ride.gpx", &gpx)]);
    scratch.json("convert ride.gpx --out out.csv");
    assert_eq!(
        scratch.read("out.csv"),
        "object,trip,time,lat,lon,source_time\nride,ride#1,,47,8.5,0\nride,ride#2,,48,8.5,0\n"
    );
}

#[test]
fn geolife_labels_are_trips_and_the_later_one_wins() {
    let fixes = (0..8).map(|n| format!("39.9{n},116.3,0,492,39744.1,2008-10-23,02:53:0{n}\r\n"));
    let plt = format!(
        "Geolife trajectory\nWGS 84\nAltitude is in Feet\nReserved 3\n0,2,255,My Track,0,0,2,8421376\n0\n{}",
        fixes.collect::<String>()
    );
    let labels = "Start Time\tEnd Time\tTransportation Mode\n\
                  2008/10/23 02:53:01\t2008/10/23 02:53:04\tcar\n2008/10/23 02:53:04\t2008/10/23 02:53:06\tbus\n";
    let scratch =
        Scratch::with(&[("Data/007/Trajectory/a.plt", &plt), ("Data/007/labels.txt", labels)]);
    scratch.json("convert Data --raw --out out.csv");
    assert_eq!(
        scratch.column("out.csv", "mode"),
        ["", "car", "car", "car", "bus", "bus", "bus", ""]
    );
    let cars = scratch.json("info Data --preset geolife-cars");
    assert_eq!(
        [&cars["fixes"], &cars["start"], &cars["time_zone"]],
        [&json!(3), &json!("2008-10-23T02:53:01Z"), &json!("Asia/Shanghai")]
    );
}

#[test]
fn a_fare_ends_at_the_first_vacant_fix_and_its_approach_counts_for_caltrain() {
    let cab = |first_lat: f64| {
        let rows =
            [(first_lat, 0), (37.7767, 1), (37.78, 1), (37.783, 0), (37.784, 0), (37.785, 1)];
        let line = |(minute, (lat, occupied))| {
            format!("{lat} -122.395 {occupied} {}\n", 1_211_251_600 + 60 * minute)
        };
        rows.into_iter().enumerate().rev().map(line).collect::<String>()
    };
    let scratch =
        Scratch::with(&[("cabs/new_calm.txt", &cab(37.776)), ("cabs/new_wild.txt", &cab(37.70))]);
    scratch.json("convert cabs --objects calm --out out.csv");
    assert_eq!(scratch.column("out.csv", "trip"), ["", "calm", "calm", "calm", "", ""]);
    scratch.json("convert cabs --preset caltrain --out out.csv");
    assert_eq!(scratch.column("out.csv", "object"), ["calm"; 3]);
}

#[test]
fn a_porto_row_is_a_trip_with_a_fix_every_15_seconds() {
    let table = "TRIP_ID,TAXI_ID,TIMESTAMP,POLYLINE\n\
                 T1,20,1372636858,\"[[-8.6107,41.1455],[-8.6110,41.1460],[-8.6120,41.1470]]\"\n\
                 T2,20,1372637000,[]\n\
                 T3,21,1372637000,\"[[-8.6000,41.1455],[-8.6010,41.1460],[-8.6020,41.1470]]\"\n";
    let scratch = Scratch::with(&[("train.csv", table)]);
    let found = scratch.json("info train.csv --preset sao-bento");
    assert_eq!([&found["trips"], &found["end"]], [&json!(1), &json!("2013-07-01T00:01:28Z")]);
    assert_eq!(found["skipped"], json!({ "has an empty polyline": 1, "in no selected trip": 3 }));
}

/// Twenty rows a minute apart, from a function of their number.
fn table(header: &str, row: impl Fn(usize) -> String) -> String {
    let rows = (0..20).map(|n| format!("2024-06-15 10:{n:02}:00,{}\n", row(n)));
    format!("{header}\n{}", rows.collect::<String>())
}

#[test]
fn columns_that_look_like_something_else() {
    let scratch = Scratch::with(&[]);
    let info = |text: String, options: &str| {
        scratch.write("a.csv", text);
        scratch.json(&format!("info a.csv {options}"))
    };
    let place = |n: usize| format!("47.{:03},8.5", 100 + 5 * n);
    assert_eq!(
        info(table("time,lat,lon,track", |n| format!("{},{}", place(n), n * 7)), "")["trips"],
        1
    );
    assert_eq!(
        info(table("time,lat,lon,id", |n| format!("{},{}", place(n), n.max(1))), "")["objects"],
        1
    );
    assert_eq!(info(table("time (UTC+5:30),lat,lon", place), "")["start"], "2024-06-15T04:30:00Z");
    assert_eq!(
        info(table("time,lat,N/S,lon,E/W", |_| "33.4,S,70.6,W".into()), "")["time_zone"],
        "America/Santiago"
    );
    assert_eq!(
        info("time (ms),lat,lon\n0,47,8\n1500,47.1,8\n".into(), "")["end"],
        "1970-01-01T00:00:01.5Z"
    );

    let modes = table("time,lat,lon,mode", |n| {
        format!("{},{}", place(n), if n / 5 == 1 { "walk" } else { "car" })
    });
    let cars = info(modes, "--modes car");
    assert_eq!([&cars["fixes"], &cars["trips"]], [15, 2]);
}

#[test]
fn tables_that_would_be_misread_are_refused() {
    let scratch = Scratch::with(&[
        (
            "quotes.csv",
            &table("time,lat,lon,note", |n| {
                format!("47.1,8.5,{}", if n % 9 == 2 { "\"big" } else { "" })
            }),
        ),
        ("logger.csv", "date,time,lat,lon\n2024-06-15,80100,47.1,8.5\n"),
    ]);
    scratch.write(
        "mixed.csv",
        (0..60).fold("time,lat,lon\n".to_owned(), |text, n| {
            text + &format!("{},{},8.5\n", 1_718_445_600 + n, 40 + n % 2)
        }),
    );
    assert!(scratch.refusal("info quotes.csv").contains("line 4: a quote"));
    assert!(scratch.refusal("info mixed.csv").contains("--columns object="));
    assert!(scratch.refusal("info logger.csv").contains("no times of day"));
}

#[test]
fn trip_1_of_another_day_is_another_trip_and_other_commands_warn_too() {
    let monday = table("time,lat,lon,vehicle,trip", |n| format!("47.{n:02},8.5,van,1"));
    let scratch = Scratch::with(&[
        ("d/a.csv", &monday),
        ("d/b.csv", &monday.replace("06-15", "06-16")),
        ("d/c.csv", "x1,y1\n1,2\n"),
    ]);
    assert_eq!(scratch.json("info d")["trips"], 2);
    assert!(String::from_utf8(scratch.run("routes d").stderr).unwrap().contains("c.csv"));
}
