//! Parquet as data lakes and GIS programs write it.

use std::sync::Arc;

use parquet::data_type::{DoubleType, Int96, Int96Type};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use serde_json::{Value, json};

use crate::program::Scratch;
use crate::specimens::zipped;

/// A table with an old file of 4 fixes and a new one of 3, and these versions in its log.
fn delta(versions: &[(usize, &[Value])]) -> Scratch {
    let scratch = Scratch::with(&[("clean.csv", include_str!("../cases/clean.csv"))]);
    for &(version, actions) in versions {
        let lines: String = actions.iter().map(|action| format!("{action}\n")).collect();
        scratch.write(&format!("table/_delta_log/{version:020}.json"), lines);
    }
    scratch.json("convert clean.csv --out table/old.parquet");
    scratch.json("convert clean.csv --bbox 8,47.3705,9,48 --out table/new%.parquet");
    scratch
}

#[test]
fn a_delta_table_is_read_by_its_log() {
    let first = [json!({ "add": { "path": "old.parquet" } })];
    let second = [
        json!({ "remove": { "path": "old.parquet" } }),
        json!({ "add": { "path": "new%25.parquet" } }),
    ];
    assert_eq!(delta(&[(0, &first)]).json("info table")["fixes"], 4);
    assert_eq!(delta(&[(0, &first), (1, &second)]).json("info table")["fixes"], 3);
}

#[test]
fn a_log_that_cannot_be_followed_is_refused_with_the_way_out() {
    let plain = [json!({ "add": { "path": "old.parquet" } })];
    let with_vector =
        [json!({ "add": { "path": "old.parquet", "deletionVector": { "cardinality": 1 } } })];
    let iceberg = delta(&[(0, &plain)]);
    std::fs::remove_dir_all(iceberg.path("table/_delta_log")).unwrap();
    iceberg.write("table/metadata/v2.metadata.json", "{}");
    for scratch in [delta(&[(10, &plain)]), delta(&[(0, &with_vector)]), iceberg] {
        assert!(scratch.refusal("info table").contains("plain Parquet"));
    }
    let scratch = Scratch::with(&[]);
    scratch.write("table.zip", zipped(&[("t/_delta_log/0.json", b"{}")]));
    assert!(scratch.refusal("info table.zip").contains("Unpack it"));
}

#[test]
fn a_duration_keeps_its_unit() {
    let scratch = Scratch::with(&[]);
    scratch.write("a.parquet", include_bytes!("../cases/time-as-duration.parquet"));
    assert_eq!(scratch.json("info a.parquet")["end"], "1970-01-01T00:04:55Z");
}

#[test]
fn geoarrow_lines_are_tracks() {
    let schema = "message m { optional group geometry (LIST) { repeated group list { required group element { required double x; required double y; } } } }";
    let geo = json!({ "primary_column": "geometry", "columns": { "geometry": { "encoding": "linestring" } } });
    let about = vec![KeyValue::new("geo".into(), geo.to_string())];
    let properties = WriterProperties::builder().set_key_value_metadata(Some(about)).build();
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let mut file = SerializedFileWriter::new(Vec::new(), schema, Arc::new(properties)).unwrap();
    let mut group = file.next_row_group().unwrap();
    // A line of three points, no line, and a line of two.
    for values in [[8.5, 8.6, 8.7, 9.0, 9.1], [47.0, 47.1, 47.2, 48.0, 48.1]] {
        let mut column = group.next_column().unwrap().unwrap();
        let (depths, repeats) = ([2, 2, 2, 0, 2, 2], [0, 1, 1, 0, 0, 1]);
        column.typed::<DoubleType>().write_batch(&values, Some(&depths), Some(&repeats)).unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    let scratch = Scratch::with(&[]);
    scratch.write("lines.parquet", file.into_inner().unwrap());
    let found = scratch.json("info lines.parquet");
    assert_eq!([&found["fixes"], &found["trips"]], [5, 2]);
    assert_eq!(found["bounds"], json!([8.5, 47.0, 9.1, 48.1]));
}

#[test]
fn sparks_times_of_96_bits_are_in_utc_in_any_year() {
    let schema = "message m { required double lat; required double lon; required int96 time; required group valid { required int96 until; } }";
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let mut file = SerializedFileWriter::new(Vec::new(), schema, <_>::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    for degrees in [47.37, 8.54] {
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<DoubleType>().write_batch(&[degrees], None, None).unwrap();
        column.close().unwrap();
    }
    for julian_day in [2_460_477, 2_816_788] {
        let mut column = group.next_column().unwrap().unwrap();
        let midnight = Int96::from(vec![0, 0, julian_day]);
        column.typed::<Int96Type>().write_batch(&[midnight], None, None).unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    let scratch = Scratch::with(&[]);
    scratch.write("a.parquet", file.into_inner().unwrap());
    scratch.json("convert a.parquet --out a.csv");
    assert_eq!(scratch.column("a.csv", "time"), ["2024-06-15T00:00:00Z"]);
    assert_eq!(scratch.column("a.csv", "valid.until"), ["3000-01-01T00:00:00Z"]);
}
