//! The positions in a row: finding their columns, reading them, and telling when they are not what they seem.

use csv::StringRecord;
use geo_traits::{
    CoordTrait, GeometryTrait, GeometryType, LineStringTrait, MultiLineStringTrait,
    MultiPointTrait, PointTrait,
};

use super::names::{self, Names};
use super::table::{Row, shortened, unquoted};
use super::{ColumnChoice, Known, Line};
use crate::error::{Error, Fault, Result};
use crate::geo::LatLon;
use crate::import::crs::Projection;
use crate::import::fields::{self, DEGREES_PER_SEMICIRCLE, NO_POSITION};
use crate::import::{Crs, Source};

/// Where a table keeps its positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Geometry {
    /// With the columns N/S and E/W, and the units in a degree.
    Apart { lat: usize, lon: usize, hemispheres: [Option<usize>; 2], per_degree: f64 },
    /// Latitude and longitude in one cell.
    Pair(usize),
    /// A point or a line, as WKT or as WKB in hexadecimal digits.
    Shape(usize),
    /// Porto's whole trip in one cell.
    Polyline(usize),
}

/// With `prefers_grid`, eastings and northings go before degrees.
pub(super) fn recognise(
    names: &Names,
    header: &[String],
    below: &[StringRecord],
    (choice, prefers_grid): (&ColumnChoice, bool),
) -> Option<Geometry> {
    let both =
        |lat: Option<usize>, lon: Option<usize>| lat.zip(lon).filter(|(lat, lon)| lat != lon);
    let (degrees, grid) = (
        both(names.known(names::LAT), names.known(names::LON)),
        both(names.known(names::Y), names.known(names::X)),
    );
    let own = both(names.exactly(Known::Y), names.exactly(Known::X));
    let has_shapes = |&column: &usize| {
        below
            .iter()
            .take(20)
            .filter_map(|row| row.get(column))
            .any(|cell| shape(unquoted(cell)).is_some())
    };
    let shape = || {
        names.known(names::SHAPE).filter(has_shapes).or_else(|| {
            (0..header.len())
                .find(|column| names.key(*column).contains("geo") && has_shapes(column))
        })
    };
    let found = own
        .or(grid.filter(|_| prefers_grid))
        .or(degrees.filter(|_| !prefers_grid || shape().is_none()));
    let is_chosen = choice.lat.is_some() || choice.lon.is_some();
    if found.is_none() && !is_chosen {
        let single = names
            .known("polyline")
            .map(Geometry::Polyline)
            .or_else(|| shape().map(Geometry::Shape))
            .or(names.known(names::PAIR).map(Geometry::Pair));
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
    let lat = pick(&choice.lat, found.map(|(lat, _)| lat).or(names.known(names::LAT)))?;
    let lon = pick(&choice.lon, found.map(|(_, lon)| lon).or(names.known(names::LON)))?;
    if lat == lon {
        return Some(if has_shapes(&lat) { Geometry::Shape(lat) } else { Geometry::Pair(lat) });
    }
    // FIT's own name for the column, with its own unit.
    let is_fit = names.key(lat) == "positionlat"
        && below
            .iter()
            .filter_map(|row| row.get(lat)?.trim().parse().ok())
            .any(|angle: i32| angle.unsigned_abs() > 1000);
    let title = if is_fit { "semicircles".into() } else { header[lat].to_lowercase() };
    let units = [
        ("e7", 1e7),
        ("e6", 1e6),
        ("semicircles", 1.0 / DEGREES_PER_SEMICIRCLE),
        ("(rad", 1f64.to_radians()),
    ];
    let per_degree = units
        .into_iter()
        .find(|(unit, _)| title.contains(unit))
        .map_or(1.0, |(_, per_degree)| per_degree);
    // The letters stand under a name of their own, or just after their number.
    let has_letters = |column: usize, letters: [&str; 2]| {
        let cells = || {
            below
                .iter()
                .filter_map(|row| row.get(column))
                .map(unquoted)
                .filter(|cell| !cell.is_empty())
        };
        (2 * cells().filter(|cell| letters.contains(cell)).count() > cells().count())
            .then_some(column)
    };
    let hemispheres =
        [("ns", lat, ["N", "S"]), ("ew", lon, ["E", "W"])].map(|(name, column, letters)| {
            names.known(name).or_else(|| has_letters(column + 1, letters))
        });
    Some(Geometry::Apart { lat, lon, hemispheres, per_degree })
}

impl Geometry {
    pub fn roles(&self) -> Vec<(&'static str, Option<usize>)> {
        match *self {
            Self::Apart { lat, lon, hemispheres: [ns, ew], .. } => vec![
                ("latitude", Some(lat)),
                ("longitude", Some(lon)),
                ("north or south", ns),
                ("east or west", ew),
            ],
            Self::Pair(column) | Self::Shape(column) | Self::Polyline(column) => {
                vec![("position", Some(column))]
            }
        }
    }

    /// Whether a row has digits where its position belongs.
    pub fn seems_filled(&self, record: &StringRecord) -> bool {
        let cell = |column: usize| unquoted(record.get(column).unwrap_or_default());
        match *self {
            Self::Apart { lat, lon, .. } => {
                fields::degrees(cell(lat)).and(fields::degrees(cell(lon))).is_some()
            }
            Self::Pair(column) | Self::Shape(column) | Self::Polyline(column) => {
                cell(column).contains(|c: char| c.is_ascii_digit())
            }
        }
    }
}

/// A shape's points as east, north and last coordinate, and its reference system if it names one.
fn shape(text: &str) -> Option<(Vec<[f64; 3]>, Option<Crs>)> {
    fn points(shape: &impl GeometryTrait<T = f64>) -> Option<Vec<[f64; 3]>> {
        fn three(at: impl CoordTrait<T = f64>) -> [f64; 3] {
            [
                at.x(),
                at.y(),
                at.nth(at.dim().size() - 1).filter(|_| at.dim().size() > 2).unwrap_or(0.0),
            ]
        }
        Some(match shape.as_type() {
            GeometryType::Point(point) => vec![three(point.coord()?)],
            GeometryType::MultiPoint(all) => {
                all.points().filter_map(|point| point.coord().map(three)).collect()
            }
            GeometryType::LineString(line) => line.coords().map(three).collect(),
            GeometryType::MultiLineString(all) => all
                .line_strings()
                .flat_map(|line| line.coords().map(three).collect::<Vec<_>>())
                .collect(),
            _ => return None,
        })
    }
    // As R writes a point, and as PostgreSQL writes bytes.
    if let Some((x, y)) =
        text.strip_prefix("c(").and_then(|rest| rest.strip_suffix(')')?.split_once(", "))
    {
        return Some((vec![[x.parse().ok()?, y.parse().ok()?, 0.0]], None));
    }
    let text = text.trim_start_matches("\\x");
    if text.starts_with('0') {
        let byte = |digits: &[u8]| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        let bytes: Vec<_> = text.as_bytes().chunks(2).map(byte).collect::<Option<_>>()?;
        let word = |start: usize| {
            bytes.get(start..)?.first_chunk().map(|&word| {
                if bytes[0] == 0 { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) }
            })
        };
        // PostGIS flags a code after the type. A count beyond the bytes would be taken at its word.
        let (kind, has_code) = ((word(1)? & 0xffff) % 1000, word(1)? & 0x2000_0000 != 0);
        let is_sound = kind == 1
            || (2..=5).contains(&kind)
                && kind != 3
                && (word(if has_code { 9 } else { 5 })? as usize) < bytes.len() / 8;
        return Some((
            points(&is_sound.then(|| wkb::reader::read_wkb(&bytes).ok())??)?,
            word(5).filter(|_| has_code).map(Crs),
        ));
    }
    let (code, text) =
        text.strip_prefix("SRID=").and_then(|rest| rest.split_once(';')).unwrap_or(("", text));
    // A collection could be nested without end.
    let text = Some(text).filter(|text| text.starts_with(['P', 'L', 'M', 'p', 'l', 'm']))?;
    Some((points(&text.parse::<wkt::Wkt>().ok()?)?, code.parse().ok().map(Crs)))
}

/// Reads positions, and keeps count of what is wrong with them.
#[derive(Default)]
pub(super) struct Locator {
    pub projection: Option<Projection>,
    /// The points of the last row, or why each is none.
    pub points: Vec<Result<LatLon, &'static str>>,
    /// Their Unix times, if the shape has them as a further coordinate.
    pub measures: Vec<f64>,
    good: usize,
    swapped: usize,
    /// Beyond the range of degrees, and not just one value that stands for a missing position.
    beyond: usize,
    last_beyond: [f64; 2],
    within: usize,
    /// The line and the text of the first position that made no sense.
    example: Option<(Line, String)>,
}

impl Locator {
    pub fn project_from(&mut self, crs: Option<Crs>, source: &Source) -> Result<()> {
        if let Some(crs) =
            crs.filter(|&crs| self.projection.is_none() && crs != Crs::WGS_84 && crs.0 != 0)
        {
            self.projection =
                Some(Projection::new(crs).map_err(|cause| source.fault(None, cause + "."))?);
        }
        Ok(())
    }

    pub fn read(&mut self, row: &Row) -> Result<()> {
        self.points.clear();
        self.measures.clear();
        let geometry = row.columns.geometry;
        match geometry {
            Geometry::Apart { lat, lon, hemispheres, per_degree } => {
                let is_grid =
                    self.projection.as_ref().is_some_and(|projection| !projection.is_in_degrees());
                let value = |column, letters: Option<usize>| {
                    let value = if is_grid {
                        fields::metres(row.cell(column))?
                    } else {
                        // Some exports have negative integers wrapped around as unsigned ones.
                        let units = fields::degrees(row.cell(column))?;
                        (if per_degree >= 1e7 && units > f64::from(i32::MAX) {
                            units - 2f64.powi(32)
                        } else {
                            units
                        }) / per_degree
                    };
                    Some(
                        if letters.is_some_and(|letters| {
                            row.cell(letters).starts_with(['S', 's', 'W', 'w'])
                        }) {
                            -value.abs()
                        } else {
                            value
                        },
                    )
                };
                self.add(
                    value(lon, hemispheres[1]).zip(value(lat, hemispheres[0])).map(Into::into),
                );
            }
            Geometry::Pair(column) => {
                let text = row.cell(column).trim_matches(['(', ')', '[', ']']);
                let halves =
                    [";", ", ", " ", ","].iter().find_map(|&between| text.split_once(between));
                self.add(halves.and_then(|(lat, lon)| {
                    Some([fields::degrees(lon.trim())?, fields::degrees(lat.trim())?])
                }));
            }
            Geometry::Shape(column) | Geometry::Polyline(column) => {
                match shape(row.cell(column)).filter(|(points, _)| !points.is_empty()) {
                    Some((points, crs)) => {
                        self.project_from(crs, row.source)?;
                        if points.iter().all(|&[.., last]| last > fields::LEAST_UNIX_TIME) {
                            self.measures.extend(points.iter().map(|&[.., last]| last));
                        }
                        points.into_iter().for_each(|[x, y, _]| self.add(Some([x, y])));
                    }
                    None => self.add(None),
                }
            }
        }
        let is_telling =
            self.points[0].is_err() && (self.example.is_none() || self.swapped + self.beyond == 1);
        if is_telling {
            let cells: Vec<_> = geometry
                .roles()
                .into_iter()
                .filter_map(|(_, column)| Some(row.cell(column?)))
                .collect();
            self.example = Some((row.line, shortened(&cells.join(", "))));
        }
        Ok(())
    }

    fn add(&mut self, written: Option<[f64; 2]>) {
        let degrees = match &self.projection {
            Some(projection) if written != Some([0.0; 2]) => {
                written.and_then(|point| projection.degrees(point))
            }
            _ => written,
        };
        let position = degrees.map_or(Err(NO_POSITION), |[lon, lat]| fields::position(lat, lon));
        if let Some([x, y]) = written {
            let is_within = x.abs() <= 360.0 && y.abs() <= 90.0;
            self.within += usize::from((x.abs() <= 360.0 || y.abs() <= 90.0) && position.is_ok());
            if position.is_err()
                && !is_within
                && std::mem::replace(&mut self.last_beyond, [x, y]) != [x, y]
            {
                *(if y.abs() <= 360.0 && x.abs() <= 90.0 {
                    &mut self.swapped
                } else {
                    &mut self.beyond
                }) += 1;
            }
        }
        self.good += usize::from(position.is_ok());
        self.points.push(position);
    }

    /// The fault of the whole file, if bad positions are too many to be slips.
    pub fn fault(&self, source: &Source) -> Option<Error> {
        let is_rule = |bad: usize| bad > self.good || bad >= 5 && 10 * bad > self.good;
        let cause = match &self.projection {
            Some(grid) if !grid.is_in_degrees() && self.good > 0 && self.within == self.good => {
                return Some(source.fault(
                    None,
                    format!(
                        "its coordinates look like degrees, not like {}. Leave out --crs.",
                        grid.crs
                    ),
                ));
            }
            Some(grid) if is_rule(self.swapped + self.beyond) => {
                &format!("is no position in {}. Check --crs.", grid.crs)
            }
            None if is_rule(self.swapped + self.beyond) && self.swapped > self.beyond => {
                "has a latitude over 90: the columns look swapped. Choose them with --columns lat=NAME,lon=NAME."
            }
            None if is_rule(self.swapped + self.beyond) => {
                "is not in degrees. If the coordinates are projected, name their system with --crs EPSG:N."
            }
            _ if self.good == 0 => {
                let (line, text) = self.example.as_ref()?;
                let cause = format!(
                    "\"{text}\" is not a valid latitude and longitude, and no other row has one."
                );
                // A logger's day without a fix is no reason to refuse its folder.
                let is_empty = !text.contains(|c: char| c.is_ascii_digit() && c != '0');
                return Some(source.error(
                    *line,
                    if is_empty { Fault::NoTracks(cause) } else { Fault::Other(cause) },
                ));
            }
            _ => return None,
        };
        let (line, text) = self.example.as_ref()?;
        Some(source.fault(*line, format!("\"{text}\" {cause}")))
    }
}
