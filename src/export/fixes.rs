//! The prepared fixes with all their columns, in a form that reads back as it was.

use super::results::ids;
use super::{Cell, Geometry, Output, Row, Table, gpx};
use crate::analysis::places::Clustering;
use crate::error::Result;
use crate::import::OWN_COLUMNS;
use crate::trajectory::Dataset;

/// One of the columns after the first five.
pub(super) struct Extra<'a> {
    pub name: String,
    pub cell: Box<dyn Fn(usize) -> Cell<'a> + 'a>,
}

/// `object,trip,time,lat,lon`, then the mode and the attributes, then `place` if `places` is given.
pub fn write_fixes(data: &Dataset, places: Option<&Clustering>, output: Output) -> Result<()> {
    let has_modes = data.legs.iter().any(|leg| leg.label.mode.is_some());
    let own: Vec<_> = OWN_COLUMNS
        .into_iter()
        .chain(has_modes.then_some("mode"))
        .chain(places.map(|_| "place"))
        .chain(["geometry"])
        .collect();
    let mut extras = Vec::new();
    // GPX has an element for the mode.
    if has_modes && output.format != "gpx" {
        let cell =
            Box::new(|fix| Cell::text(data.leg_of(fix).label.mode.as_deref().unwrap_or_default()));
        extras.push(Extra { name: "mode".into(), cell });
    }
    let has_types = ["parquet", "geojson"].contains(&output.format);
    for name in &data.attributes.names {
        // Only what reads back the same, but for a `.0`, is a number: 007 and long ids stay text.
        let is_number = |text: &str| {
            text.parse().is_ok_and(|number: f64| {
                number.abs() < 1e15
                    && (number + 0.0).to_string()
                        == text.strip_suffix(".0").filter(|_| has_types).unwrap_or(text)
            })
        };
        let (are_numbers, cells) =
            (data.attributes.column(name)?.values().all(is_number), data.cells(name)?);
        let cell = Box::new(move |fix| {
            if are_numbers {
                cells(fix).parse().map_or(Cell::Empty, Cell::Number)
            } else {
                Cell::text(cells(fix))
            }
        });
        let is_taken = own.iter().any(|own| own.eq_ignore_ascii_case(name));
        extras.push(Extra {
            name: if is_taken { format!("source_{name}") } else { name.clone() },
            cell,
        });
    }
    if let Some(places) = places {
        extras.push(Extra {
            name: "place".into(),
            cell: Box::new(|fix| Cell::count(places.place_of(fix).map(|place| place + 1))),
        });
    }
    if output.format == "gpx" {
        return output.write(|out| gpx::write(data, &extras, out));
    }
    let rows = data.legs.iter().flat_map(|leg| leg.fixes.clone().map(move |fix| (leg, fix))).map(
        |(leg, fix)| {
            let at = data.positions[fix];
            let first = ids(&leg.label).into_iter().chain([
                Cell::Time(data.times[fix]),
                Cell::Number(at.lat),
                Cell::Number(at.lon),
            ]);
            Row {
                cells: first.chain(extras.iter().map(|extra| (extra.cell)(fix))).collect(),
                geometry: Geometry::Point(at),
            }
        },
    );
    Table::new(OWN_COLUMNS.into_iter().chain(extras.iter().map(|extra| &*extra.name)), rows)
        .write(output)
}
