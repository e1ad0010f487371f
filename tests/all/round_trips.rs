//! Seeded properties: what is written reads back, and damage never panics.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use whither::cancel::CancelToken;
use whither::engine::Staged;
use whither::error::Result;
use whither::export::{Output, write_fixes};
use whither::trajectory::Dataset;
use whither::{Data, Options};

use crate::program::Scratch;
use crate::specimens;

const FORMATS: [&str; 4] = ["csv", "parquet", "geojson", "gpx"];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn read(path: &Path) -> Result<Staged<Dataset>> {
    let data =
        Data::open_with(&[path], &Options::new().set("raw", true)?, &CancelToken::default())?;
    Ok(data.analysis().data().clone())
}

fn write(data: &Dataset, path: &Path) {
    write_fixes(data, None, Output::new(path, Output::FIXES, []).unwrap()).unwrap();
}

/// All that is known of each fix.
fn facts(data: &Dataset) -> Vec<String> {
    let columns = ["mode", "note", "ele"].map(|name| data.cells(name).ok());
    let one = |fix| {
        let (label, cells) = (
            &data.leg_of(fix).label,
            columns.each_ref().map(|cells| cells.as_ref().map_or("", |cells| cells(fix))),
        );
        format!("{:?}", (&label.object, &label.trip, data.fix(fix), cells))
    };
    (0..data.len()).map(one).collect()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn what_is_written_reads_back_whole(
        is_timed in any::<bool>(),
        trips in prop::collection::vec(("[=+@a-cé<&,;0-9]{1,6}", "(car|bus|)"), 1..4),
        fixes in prop::collection::vec((-89.0..89.0, -180.0..180.0, 0..4_000_000_000_000i64, "(|007|1.50|-3|a \"b\" c|x,y|=1\\+1|東京)", 0..9000), 1..6),
    ) {
        let (scratch, mut table) = (Scratch::with(&[]), csv::Writer::from_writer(Vec::new()));
        table.write_record(["vehicle", "trip_id", "time", "lat", "lon", "mode", "note", "ele"]).unwrap();
        for (number, (id, mode)) in trips.iter().enumerate() {
            for (lat, lon, ms, note, ele) in &fixes {
                let (lat, lon, ele): (&f64, &f64, &i32) = (lat, lon, ele);
                let time = if is_timed { jiff::Timestamp::from_millisecond(*ms).unwrap().to_string() } else { String::new() };
                table.write_record([id, &format!("0{number}"), &time, &lat.to_string(), &lon.to_string(), mode, note, &ele.to_string()]).unwrap();
            }
        }
        scratch.write("in.csv", table.into_inner().unwrap());
        let data = read(&scratch.path("in.csv")).unwrap();
        prop_assert_eq!(data.len(), trips.len() * fixes.len());
        for path in FORMATS.map(|format| scratch.path(&format!("out.{format}"))) {
            write(&data, &path);
            prop_assert_eq!(facts(&read(&path).unwrap()), facts(&data), "{:?}", path);
        }
    }

    #[test]
    fn a_cut_or_damaged_file_is_read_or_named(changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4), is_cut in any::<bool>()) {
        let scratch = Scratch::with(&[("in.csv", &specimens::table("time,lat,lon", "UNIX,LAT,8.54"))]);
        write(&read(&scratch.path("in.csv")).unwrap(), &scratch.path("a.parquet"));
        let parquet = ("parquet", std::fs::read(scratch.path("a.parquet")).unwrap());
        for (format, mut content) in specimens::all().into_iter().chain([parquet]) {
            for (place, byte) in &changes {
                *place.get_mut(&mut content) = *byte;
            }
            content.truncate(if is_cut { changes[0].0.index(content.len()) } else { usize::MAX });
            scratch.write("damaged", content);
            match read(&scratch.path("damaged")) {
                Ok(data) => prop_assert!((1..=6).contains(&data.len()), "{format}"),
                Err(error) => prop_assert!(error.to_string().contains("damaged"), "{format}: {error}"),
            }
        }
    }
}
