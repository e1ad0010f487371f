//! ObjectColumn the columns that hold a table's positions.

use super::names::{self, Names};
use super::pair;
use super::record::{Record, filled_cells};
use super::shape::shape;
use super::{ColumnChoice, X_COLUMN, Y_COLUMN};
use crate::import::fields::{self, DEGREES_PER_SEMICIRCLE};

/// Where a table keeps its positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Positions {
    /// With the columns N/S and E/W, and the units in a degree.
    Apart { lat: usize, lon: usize, hemispheres: [Option<usize>; 2], per_degree: f64 },
    /// Latitude and longitude in one cell. Their order is `None` if nothing shows it.
    Pair { column: usize, is_lon_first: Option<bool> },
    /// A point or a line, as WKT or as WKB in hexadecimal digits.
    Shape(usize),
    /// Porto's whole trip in one cell.
    Polyline(usize),
}

/// With `prefers_grid`, eastings and northings go before degrees.
pub(super) fn recognise(
    names: &Names,
    below: &[Record],
    choice: &ColumnChoice,
    prefers_grid: bool,
) -> Option<Positions> {
    let header = names.header;
    let both =
        |lat: Option<usize>, lon: Option<usize>| lat.zip(lon).filter(|(lat, lon)| lat != lon);
    let degrees = both(names.known(names::LAT), names.known(names::LON));
    let grid = both(names.known(names::Y), names.known(names::X));
    let own = both(names.exactly(Y_COLUMN), names.exactly(X_COLUMN));
    let has_shapes =
        |&column: &usize| below.iter().take(20).any(|row| shape(row.cell(column)).is_some());
    let is_geo = |column: &usize| names.key(*column).contains("geo") && has_shapes(column);
    let shape =
        || names.known(names::SHAPE).filter(has_shapes).or_else(|| (0..header.len()).find(is_geo));
    let cells = |column: usize| filled_cells(below, column);
    let has_pairs = |&column: &usize| {
        2 * cells(column).filter(|cell| pair::is_pair(cell)).count() > cells(column).count()
    };
    let pair = |column: usize, chosen: Option<bool>| {
        let named = [(names::PAIR, false), (names::TURNED_PAIR, true)]
            .into_iter()
            .find_map(|(list, is_lon_first)| names.rank(list, column).and(Some(is_lon_first)));
        let is_lon_first = chosen.or(named).or_else(|| pair::shown_order(cells(column)));
        Positions::Pair { column, is_lon_first }
    };
    let found = own
        .or(grid.filter(|_| prefers_grid))
        .or(degrees.filter(|_| !prefers_grid || shape().is_none()));
    let is_chosen = choice.lat.is_some() || choice.lon.is_some();
    if found.is_none() && !is_chosen {
        let named_pair =
            || Some(pair(names.known(names::PAIR).or(names.known(names::TURNED_PAIR))?, None));
        let polyline = names.known("polyline").map(Positions::Polyline);
        let single = polyline.or_else(|| shape().map(Positions::Shape)).or_else(named_pair);
        if single.is_some() {
            return single;
        }
    }
    let found = found
        .or_else(|| both(names.with_word(names::LAT_WORDS), names.with_word(names::LON_WORDS)))
        .or(grid);
    let pick = |chosen: &Option<String>, usual: Option<usize>| {
        chosen.as_deref().map_or(usual, |name| names.chosen(name).ok()?)
    };
    if found.is_none() && !is_chosen {
        let mut all = (0..header.len()).filter(has_pairs);
        let only = all.next().filter(|_| all.next().is_none());
        return Some(pair(names.all_known(names::ANY_PAIR).find(has_pairs).or(only)?, None));
    }
    // A column of pairs that is chosen for one coordinate has that one first.
    if let (Some(name), None) | (None, Some(name)) = (&choice.lat, &choice.lon)
        && let Some(column) = names.chosen(name).ok().flatten().filter(has_pairs)
    {
        return Some(pair(column, Some(choice.lon.is_some())));
    }
    let lat = pick(&choice.lat, found.map(|(lat, _)| lat).or(names.known(names::LAT)))?;
    let lon = pick(&choice.lon, found.map(|(_, lon)| lon).or(names.known(names::LON)))?;
    if lat == lon {
        let is_pair =
            !has_shapes(&lat) && cells(lat).any(|cell| pair::position(cell, false).is_some());
        return Some(if is_pair { pair(lat, None) } else { Positions::Shape(lat) });
    }
    // FIT's own name for the column, with its own unit.
    let is_large = |cell: &str| cell.parse().is_ok_and(|angle: i32| angle.unsigned_abs() > 1000);
    let is_fit = names.key(lat) == "positionlat" && cells(lat).any(is_large);
    let title = if is_fit { "semicircles".into() } else { header[lat].to_lowercase() };
    let units = [
        ("e7", 1e7),
        ("e6", 1e6),
        ("semicircles", 1.0 / DEGREES_PER_SEMICIRCLE),
        ("(rad", 1f64.to_radians()),
    ];
    let per_degree = units.iter().find(|(unit, _)| title.contains(unit)).map_or(1.0, |unit| unit.1);
    // The letters stand under a name of their own, or just after their number.
    let hemisphere = |name, next: usize, letters: [&str; 2]| {
        let cells = below.iter().map(|row| row.cell(next)).filter(|cell| !cell.is_empty());
        let has_letters =
            2 * cells.clone().filter(|cell| letters.contains(cell)).count() > cells.count();
        names.known(name).or((has_letters && next < header.len()).then_some(next))
    };
    let hemispheres =
        [hemisphere("ns", lat + 1, ["N", "S"]), hemisphere("ew", lon + 1, ["E", "W"])];
    Some(Positions::Apart { lat, lon, hemispheres, per_degree })
}

impl Positions {
    pub fn roles(&self) -> Vec<(&'static str, Option<usize>)> {
        match *self {
            Self::Apart { lat, lon, hemispheres: [ns, ew], .. } => vec![
                ("latitude", Some(lat)),
                ("longitude", Some(lon)),
                ("north or south", ns),
                ("east or west", ew),
            ],
            Self::Pair { column, .. } | Self::Shape(column) | Self::Polyline(column) => {
                vec![("position", Some(column))]
            }
        }
    }

    /// Whether a row has digits where its position belongs.
    pub fn seems_filled(&self, record: &Record) -> bool {
        let cell = |column: usize| record.cell(column);
        match *self {
            Self::Apart { lat, lon, .. } => {
                fields::degrees(cell(lat)).and(fields::degrees(cell(lon))).is_some()
            }
            Self::Pair { column, .. } | Self::Shape(column) | Self::Polyline(column) => {
                cell(column).contains(|c: char| c.is_ascii_digit())
            }
        }
    }
}
