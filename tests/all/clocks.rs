//! Dates, clocks, offsets and positions as tables from other fields write them.

use crate::program::Scratch;

/// A table in Zurich with these cells before each position.
fn table(header: &str, rows: &[&str]) -> Scratch {
    let rows: String = rows.iter().map(|cells| format!("{cells},47.37,8.54\n")).collect();
    Scratch::with(&[("a.csv", &format!("{header},lat,lon\n{rows}"))])
}

#[test]
fn every_spelling_of_two_times_gives_them() {
    for (header, rows) in [
        ("date,utc", ["20240915,0", "20240915,630"]),
        ("date,utc", ["20240915,0000", "20240915,0630"]),
        ("date,utc", ["2024-09-15,0", "2024-09-15,63000"]),
        ("date,utc", ["14.09.2024,2400", "15.09.2024,630"]),
        ("date,utc", ["15092024,0:00", "15092024,6:30"]),
        ("date,utc", ["20240915.0,0.0", "20240915.0,630.0"]),
        ("Lcl Date,Lcl Time", ["45550,02:00:00", "45550,08:30:00"]),
        ("year,month,day,utc", ["2024,9,15,0", "2024,9,15,630"]),
        ("year,month,day,time", ["2024,9,15,2:00", "2024,9,15,8:30"]),
        ("year,month,day,hour", ["2024,9,15,200", "2024,9,15,830"]),
        ("time", ["02:00 15/09/2024", "8:30 AM 15/09/2024"]),
        ("time,GMT offset", ["2024-09-14 19:00,-5", "2024-09-15 12:00,5.5"]),
        ("time,offset", ["2024-09-14 19:00,-05:00", "2024-09-15 12:00,+05:30"]),
        ("time,utc_offset_min", ["2024-09-14 19:00,-300", "2024-09-15 12:00,330"]),
    ] {
        let found = table(header, &rows).json("info a.csv --raw");
        let span = ["start", "end"].map(|field| found[field].as_str().unwrap());
        assert_eq!(span, ["2024-09-15T00:00:00Z", "2024-09-15T06:30:00Z"], "{header} {rows:?}");
    }
}

#[test]
fn a_storms_date_with_its_hour_is_no_unix_time() {
    let found = table("time (UTC)", &["2024091518", "2024091600"]).json("info a.csv --raw");
    assert_eq!(found["end"], "2024-09-16T00:00:00Z");
}

#[test]
fn digits_that_could_mean_two_things_are_asked_about() {
    let six = table("date,utc", &["240615,100000", "240615,100100"]);
    assert!(six.refusal("info a.csv").contains("--date-order"));
    assert_eq!(six.json("info a.csv --date-order dmy")["start"], "2015-06-24T10:00:00Z");
    let seconds = table("date,time", &["2024-06-15,36050", "2024-06-15,36070", "2024-06-15,36090"]);
    assert!(seconds.refusal("info a.csv").contains("no times of day"));
}

#[test]
fn the_order_of_a_pair_comes_from_its_name_its_values_or_the_user() {
    let west = |header: &str, cell: &str, flags: &str| {
        let scratch = Scratch::with(&[("a.csv", &format!("t,{header}\n1718445600,\"{cell}\"\n"))]);
        let found = scratch.json(&format!("info a.csv {flags}"));
        (
            found["bounds"][0].as_f64().unwrap(),
            found["assumed"].to_string().contains("latitude first"),
        )
    };
    assert_eq!(west("where", "47.37, 8.54", ""), (8.54, true));
    assert_eq!(west("where", "8.54, 47.37", "--columns lon=where"), (8.54, false));
    assert_eq!(west("lng_lat", "8.54 47.37", ""), (8.54, false));
    assert_eq!(west("coordinates", "[-122.42, 37.77]", ""), (-122.42, false));
}

#[test]
fn a_longitude_just_past_180_wraps_outside_ais() {
    let scratch = Scratch::with(&[("a.csv", "lat,lon\n10,181\n"), ("b.csv", "lat,lon\n10,-181\n")]);
    let west = |name: &str| scratch.json(&format!("info {name}"))["bounds"][0].clone();
    assert_eq!(["a.csv", "b.csv"].map(west), [-179.0, 179.0]);
}
