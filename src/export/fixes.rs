//! The prepared fixes with all their columns, in a form that reads back as it was.

use super::{Output, Table, gpx};
use crate::analysis::places::Clustering;
use crate::error::Result;
use crate::import::OWN_COLUMNS;
use crate::trajectory::Dataset;

/// The place of each fix, and the user's name for each place.
type Places<'a> = (&'a Clustering, &'a [Option<String>]);

/// `object,trip,time,lat,lon`, then the mode and the attributes, then `place` if `places` is given,
/// and `name` if any of them has one.
pub fn fixes_table<'a>(data: &'a Dataset, places: Option<Places<'a>>) -> Result<Table<'a>> {
    table(data, places, true)
}

/// [`fixes_table`] in the format of the output's name.
pub fn write_fixes(data: &Dataset, places: Option<Places>, output: Output) -> Result<()> {
    let table = table(data, places, ["parquet", "geojson"].contains(&output.format))?;
    match output.format {
        "gpx" => output.write(|out| gpx::write(data, table, out)),
        _ => table.write(output),
    }
}

fn table<'a>(data: &'a Dataset, places: Option<Places<'a>>, has_types: bool) -> Result<Table<'a>> {
    let rows = data.legs.iter().flat_map(|leg| leg.fixes.clone().map(|fix| (&leg.label, fix)));
    let mut table = Table::of(rows)
        .ids(|(label, _)| label)
        .time("time", |&(_, fix)| data.times[fix])
        .number("lat", None, |&(_, fix)| data.positions[fix].lat)
        .number("lon", None, |&(_, fix)| data.positions[fix].lon);
    let mut own = Vec::from_iter(
        OWN_COLUMNS.into_iter().chain(places.and(Some("place"))).chain(["geometry"]),
    );
    if data.legs.iter().any(|leg| leg.label.mode.is_some()) {
        own.push("mode");
        table = table.text("mode", |&(label, _)| label.mode.as_deref().unwrap_or_default());
    }
    // Only what reads back the same, but for a `.0`, is a number: 007 and long ids stay text.
    let is_number = |text: &str| {
        let digits = text.strip_suffix(".0").filter(|_| has_types).unwrap_or(text);
        text.parse()
            .is_ok_and(|number: f64| number.abs() < 1e15 && (number + 0.0).to_string() == digits)
    };
    for name in &data.attributes.names {
        let is_taken = own.iter().any(|own| own.eq_ignore_ascii_case(name));
        let title = format!("{}{name}", if is_taken { "source_" } else { "" });
        let cells = data.cells(name)?;
        table = match data.attributes.column(name)?.values().all(is_number) {
            true => table.number(&title, None, move |&(_, fix)| cells(fix).parse::<f64>().ok()),
            false => table.text(&title, move |&(_, fix)| cells(fix)),
        };
    }
    if let Some((places, names)) = places {
        table = table.count("place", |&(_, fix)| places.place_of(fix).map(|place| place + 1));
        if names.iter().any(Option::is_some) {
            // The data's own columns keep their titles.
            let is_taken = |title: &str| {
                data.attributes.names.iter().any(|own| own.eq_ignore_ascii_case(title))
            };
            let mut title = "name".to_owned();
            while is_taken(&title) {
                title.insert_str(0, "place_");
            }
            let name = |fix: usize| names[places.place_of(fix)?].as_deref();
            table = table.text(&title, move |&(_, fix)| name(fix).unwrap_or_default());
        }
    }
    Ok(table.with_points(|&(_, fix)| data.positions[fix]))
}
