//! Tables in memory: Arrow record batches in and out.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::*;
use arrow_schema::{DataType, Field, Schema};
use whither::cancel::CancelToken;
use whither::error::{Error, Result};
use whither::export::{Output, fixes_table, results};
use whither::import::{self, Loaded, ReadOptions};
use whither::trajectory::Dataset;

use crate::program::Scratch;

/// 10:00 UTC on 15 June 2024, which is noon in Zurich.
const START_S: i64 = 1_718_445_600;
const LATS: [f64; 3] = [47.37, 47.371, 47.372];

fn seconds() -> [i64; 3] {
    [0, 60, 120].map(|seconds| START_S + seconds)
}

fn array(array: impl Array + 'static) -> ArrayRef {
    Arc::new(array)
}

/// A walk of three fixes, with `changes` in place of its columns or after them.
fn walk(changes: &[(&str, ArrayRef)]) -> RecordBatch {
    let mut columns = vec![
        ("time", array(Int64Array::from_iter_values(seconds()))),
        ("lat", array(Float64Array::from_iter_values(LATS))),
        ("lon", array(Float64Array::from_value(8.54, 3))),
    ];
    columns.retain(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
    RecordBatch::try_from_iter([&columns, changes].concat()).unwrap()
}

fn read(batches: Vec<RecordBatch>) -> Result<Loaded> {
    import::from_batches("walk", batches, &ReadOptions::default(), &CancelToken::default())
}

fn fixes(loaded: &Loaded) -> Vec<(f64, f64, Option<i64>)> {
    let all = loaded.tracks.iter().flat_map(|track| track.fixes());
    all.map(|fix| (fix.position.lat, fix.position.lon, fix.time.ms())).collect()
}

fn wkb_point(x: f64, y: f64) -> Vec<u8> {
    [&[1, 1, 0, 0, 0][..], &x.to_le_bytes(), &y.to_le_bytes()].concat()
}

#[test]
fn every_type_of_time_and_position_gives_the_same_walk_in_memory_and_in_parquet() {
    let scaled = |per_second: i64| seconds().map(|seconds| seconds * per_second);
    let local = seconds().map(|seconds| (seconds + 7200) * 1_000_000_000);
    let digits = [20240615120000, 20240615120100, 20240615120200];
    let noon_us = [0, 60, 120].map(|seconds| (43_200 + seconds) * 1_000_000);
    let day = ("date", array(Date32Array::from_value((START_S / 86_400) as i32, 3)));
    let decimals = Decimal128Array::from(vec![47370, 47371, 47372]).with_precision_and_scale(9, 3);
    let zoned = TimestampMicrosecondArray::from_iter_values(scaled(1_000_000));
    let cases = [
        vec![],
        vec![("time", array(zoned.with_timezone("Asia/Tokyo")))],
        vec![("time", array(TimestampNanosecondArray::from_iter_values(local)))],
        vec![("time", array(Float64Array::from_iter_values(scaled(1000).map(|ms| ms as f64))))],
        vec![("time", array(UInt32Array::from_iter_values(seconds().map(|s| s as u32))))],
        vec![("time", array(Int64Array::from_iter_values(digits)))],
        vec![("time", array(StringViewArray::from_iter_values(digits.map(|n| n.to_string()))))],
        vec![day.clone(), ("time", array(Time64MicrosecondArray::from_iter_values(noon_us)))],
        vec![day, ("time", array(DurationMicrosecondArray::from_iter_values(noon_us)))],
        vec![("lat", array(Float32Array::from_iter_values(LATS.map(|lat| lat as f32))))],
        vec![("lat", array(decimals.unwrap()))],
    ];
    let wanted = [0, 1, 2].map(|fix| (LATS[fix], 8.54, Some(seconds()[fix] * 1000)));
    let scratch = Scratch::with(&[]);
    let points = array(BinaryArray::from_iter_values(LATS.map(|lat| wkb_point(8.54, lat))));
    let shapes = walk(&[("geometry", points)]).project(&[0, 3]).unwrap();
    for batch in cases.iter().map(|changes| walk(changes)).chain([shapes]) {
        let mut file =
            parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
        file.write(&batch).unwrap();
        scratch.write("walk", file.into_inner().unwrap());
        let stored =
            import::load(&[scratch.path("walk")], &<_>::default(), &<_>::default()).unwrap();
        let held = read(vec![batch.slice(0, 0), batch.slice(0, 1), batch.slice(1, 2)]).unwrap();
        assert_eq!(fixes(&held), wanted, "{batch:?}");
        assert_eq!((fixes(&stored), &stored.report), (fixes(&held), &held.report), "{batch:?}");
    }
}

#[test]
fn ids_and_attributes_keep_all_their_digits_and_lists_are_left_out() {
    let modes = DictionaryArray::<Int8Type>::from_iter(["walk"; 3]);
    let lists = ListArray::from_iter_primitive::<Int8Type, _, _>([Some([Some(1)]); 3]);
    let accuracy = array(Float64Array::from(vec![Some(0.1), None, Some(3.0)]));
    let loaded = read(vec![walk(&[
        ("vehicle", array(UInt64Array::from_value(u64::MAX, 3))),
        ("trip", array(Int64Array::from_value(1_372_636_858_620_000_589, 3))),
        ("mode", array(modes)),
        ("tags", array(lists)),
        ("gps", array(StructArray::try_from(vec![("accuracy", accuracy)]).unwrap())),
    ])])
    .unwrap();
    let label = &loaded.tracks[0].label;
    assert_eq!([&*label.object, &*label.trip], ["18446744073709551615", "1372636858620000589"]);
    assert_eq!(label.mode.as_deref(), Some("walk"));
    assert_eq!(loaded.attributes.names, ["gps.accuracy"]);
    let column = loaded.attributes.column("gps.accuracy").unwrap();
    assert_eq!([0, 1, 2].map(|row| column.get(row)), ["0.1", "", "3"]);
}

#[test]
fn a_geoarrow_column_names_its_system() {
    let with_system = |crs: &str| {
        let about = [("ARROW:extension:name", "geoarrow.wkb"), ("ARROW:extension:metadata", crs)];
        let schema =
            Schema::new(vec![Field::new("at", DataType::Binary, true).with_metadata(about)]);
        let points = array(BinaryArray::from_iter_values([wkb_point(500_000.0, 5_247_000.0)]));
        read(vec![RecordBatch::try_new(schema.into(), vec![points]).unwrap()])
    };
    let placed = with_system(r#"{"crs":{"id":{"authority":"EPSG","code":32632}}}"#).unwrap();
    assert!((fixes(&placed)[0].1 - 9.0).abs() < 1e-7);
    let refusal = with_system(r#"{"crs":{"name":"Our yard"}}"#).unwrap_err().message();
    assert_eq!(refusal.remedies[0].parameter, "crs");
}

#[test]
fn bad_batches_are_refused_with_their_title_and_no_flag() {
    let unnamed = walk(&[]).project(&[0, 1]).unwrap();
    let nowhere = walk(&[("lat", array(Float64Array::from_value(f64::NAN, 3)))]);
    let notes = StringArray::from_iter_values(["x".repeat(65 << 20), "".into(), "".into()]);
    for (batches, wanted) in [
        (vec![walk(&[("note", array(notes))])], "64 MB"),
        (vec![], "no rows"),
        (vec![walk(&[]).slice(0, 0)], "no rows"),
        (vec![walk(&[]), unnamed.clone()], "different columns"),
        (vec![unnamed], "with the parameter columns"),
        (vec![nowhere], "not a valid latitude"),
    ] {
        let message = read(batches).unwrap_err().to_string();
        assert!(message.starts_with("walk: ") && message.contains(wanted), "{message}");
        assert!(!message.contains("--"), "{message}");
    }
    let token = CancelToken::default();
    token.cancel();
    let cancelled = import::from_batches("walk", vec![walk(&[])], &<_>::default(), &token);
    assert_eq!(cancelled.unwrap_err(), Error::Cancelled);
}

#[test]
fn a_long_batch_is_read_in_order_and_comes_back_as_a_batch() {
    let (rows, lat) = (70_000, |row: i64| 47.0 + row as f64 / 3e6);
    let columns = [
        ("time", array(Int64Array::from_iter_values((0..rows).map(|row| START_S + row)))),
        ("lat", array(Float64Array::from_iter_values((0..rows).map(lat)))),
        ("lon", array(Float64Array::from_value(8.54, rows as usize))),
    ];
    let loaded = read(vec![RecordBatch::try_from_iter(columns.clone()).unwrap()]).unwrap();
    let data = Dataset::new(loaded.tracks.iter().map(|track| track.track()).collect(), None);
    let batch = fixes_table(&data, None).unwrap().into_batch().unwrap();
    assert!(batch["lat"] == columns[1].1.clone());
    assert_eq!(batch["object"].as_string::<i64>().value(0), "walk");
    assert!(fixes(&read(vec![batch]).unwrap()) == fixes(&loaded));
}

#[test]
fn only_files_round_a_result() {
    let ships = whither::Data::open(&["sample:harbour"]).unwrap();
    let places = ships.places(whither::PlaceMethod::DDbscan).unwrap().places[..1].to_vec();
    let (data, visits) = (Dataset::default(), [<_>::default()]);
    let batch = results::places(&data, &places, &visits, &[None]).into_batch().unwrap();
    let lat = places[0].centre.lat;
    assert_eq!(batch["lat"].as_primitive::<Float64Type>().value(0), lat);
    assert_eq!(batch["place"].as_primitive::<Int64Type>().value(0), 1);
    assert!(batch["first_seen"].is_null(0));

    let scratch = Scratch::with(&[]);
    let output = Output::new(&scratch.path("places.csv"), Output::MAP_TABLES, []).unwrap();
    results::places(&data, &places, &visits, &[None]).write(output).unwrap();
    let written: f64 = scratch.column("places.csv", "lat")[0].parse().unwrap();
    assert!(written != lat && written == format!("{lat:.7}").parse::<f64>().unwrap());
}
