//! Declaring a table: its rows, and for each column how a row gives its value.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int64Array, LargeBinaryArray, LargeStringArray,
    TimestampMillisecondArray,
};
use arrow_schema::Field;
use geo_types::{Geometry, LineString, Point};

use super::{DECIMALS, Table, polygons};
use crate::geo::LatLon;
use crate::trajectory::{Label, Time};

type Column<'a, Row> = Box<dyn Fn(&[Row]) -> ArrayRef + 'a>;

pub(in crate::export) struct TableBuilder<'a, Row> {
    rows: Box<dyn Iterator<Item = Row> + 'a>,
    fields: Vec<Field>,
    columns: Vec<Column<'a, Row>>,
}

impl<'a> Table<'a> {
    pub(in crate::export) fn of<Row>(
        rows: impl Iterator<Item = Row> + 'a,
    ) -> TableBuilder<'a, Row> {
        TableBuilder { rows: Box::new(rows), fields: Vec::new(), columns: Vec::new() }
    }
}

impl<'a, Row: 'a> TableBuilder<'a, Row> {
    fn column<Array: arrow_array::Array + 'static>(
        mut self,
        name: &str,
        metadata: Option<(&str, String)>,
        array: impl Fn(&[Row]) -> Array + 'a,
    ) -> Self {
        let mut field = Field::new(name, array(&[]).data_type().clone(), true);
        field.metadata_mut().extend(metadata);
        self.fields.push(field);
        self.columns.push(Box::new(move |rows| Arc::new(array(rows))));
        self
    }

    /// Empty text is a missing value.
    pub fn text<T: AsRef<str>>(self, name: &str, text: impl Fn(&Row) -> T + 'a) -> Self {
        let cell = move |row: &Row| Some(text(row)).filter(|text| !text.as_ref().is_empty());
        self.column(name, None, move |rows| LargeStringArray::from_iter(rows.iter().map(&cell)))
    }

    /// A file gets all its digits, or so many `decimals`.
    pub fn number<T: Into<Option<f64>>>(
        self,
        name: &str,
        decimals: impl Into<Option<u8>>,
        number: impl Fn(&Row) -> T + 'a,
    ) -> Self {
        let metadata = decimals.into().map(|decimals| (DECIMALS, decimals.to_string()));
        let cell = move |row: &Row| number(row).into();
        self.column(name, metadata, move |rows| Float64Array::from_iter(rows.iter().map(&cell)))
    }

    pub fn count<T: Into<Option<usize>>>(self, name: &str, count: impl Fn(&Row) -> T + 'a) -> Self {
        let cell = move |row: &Row| count(row).into().map(|count| count as i64);
        self.column(name, None, move |rows| Int64Array::from_iter(rows.iter().map(&cell)))
    }

    pub fn flag(self, name: &str, flag: impl Fn(&Row) -> bool + 'a) -> Self {
        self.column(name, None, move |rows| {
            BooleanArray::from_iter(rows.iter().map(&flag).map(Some))
        })
    }

    pub fn time(self, name: &str, time: impl Fn(&Row) -> Time + 'a) -> Self {
        self.column(name, None, move |rows| {
            let ms = rows.iter().map(|row| time(row).ms());
            TimestampMillisecondArray::from_iter(ms).with_timezone("UTC")
        })
    }

    /// The columns `object` and `trip`.
    pub fn ids(self, label: impl Fn(&Row) -> &'a Label + Copy + 'a) -> Self {
        self.text("object", move |row| &label(row).object).text("trip", move |row| &label(row).trip)
    }

    pub fn build(self) -> Table<'a> {
        let Self { mut rows, fields, columns } = self;
        let next = Box::new(move |most, width| {
            let rows: Vec<_> = rows.by_ref().take(most).collect();
            columns[..width].iter().map(|column| column(&rows)).collect()
        });
        Table { fields, has_geometry: false, next }
    }

    pub fn with_points(self, point: impl Fn(&Row) -> LatLon + 'a) -> Table<'a> {
        self.with_geometry(move |row| Point::from(xy(&point(row))).into())
    }

    pub fn with_lines<Line: AsRef<[LatLon]>>(self, line: impl Fn(&Row) -> Line + 'a) -> Table<'a> {
        // A line has two positions or more, and a layer one kind of geometry.
        let of = |line: &[LatLon]| {
            LineString::from_iter(line.iter().cycle().take(line.len().max(2)).map(xy))
        };
        self.with_geometry(move |row| of(line(row).as_ref()).into())
    }

    /// Each in parts, and each part as a closed ring with the rings of its holes.
    pub fn with_areas(self, parts: impl Fn(&Row) -> Vec<Vec<Vec<LatLon>>> + 'a) -> Table<'a> {
        self.with_geometry(move |row| polygons::area(&parts(row)))
    }

    fn with_geometry(self, shape: impl Fn(&Row) -> Geometry + 'a) -> Table<'a> {
        let cell = move |row: &Row| {
            let mut bytes = Vec::new();
            wkb::writer::write_geometry(&mut bytes, &shape(row), &<_>::default())
                .ok()
                .and(Some(bytes))
        };
        let metadata = Some(("ARROW:extension:name", "geoarrow.wkb".into()));
        let array = move |rows: &[Row]| LargeBinaryArray::from_iter(rows.iter().map(&cell));
        Table { has_geometry: true, ..self.column("geometry", metadata, array).build() }
    }
}

fn xy(at: &LatLon) -> (f64, f64) {
    (at.lon, at.lat)
}
