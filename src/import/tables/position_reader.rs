//! Reading the positions in a row, and telling when they are not what they seem.

use super::Line;
use super::pair;
use super::position_columns::Positions;
use super::shape::{shape, typed_shape};
use super::table::{Row, shortened};
use crate::error::{Error, Fault, Message, Result};
use crate::geo::LatLon;
use crate::import::crs::Projection;
use crate::import::fields::{self, NO_POSITION};
use crate::import::{Crs, Source};

const AIS_NO_LONGITUDE: f64 = 181.0;

/// Reads positions, and keeps count of what is wrong with them.
#[derive(Default)]
pub(super) struct PositionReader {
    pub projection: Option<Projection>,
    /// The points of the last row, or why each is none.
    pub points: Vec<Result<LatLon, &'static str>>,
    /// Their Unix times, if the shape has them as a further coordinate.
    pub measures: Vec<f64>,
    /// The system that the geometries name.
    named: Option<Crs>,
    /// One that was given holds for all of them.
    is_given: bool,
    pub good: usize,
    swapped: usize,
    /// Beyond the range of degrees, and not just one value that stands for a missing position.
    beyond: usize,
    last_beyond: [f64; 2],
    within: usize,
    /// The line and the text of the first position that made no sense.
    example: Option<(Line, String)>,
}

impl PositionReader {
    pub fn new(crs: Option<Crs>, source: &Source) -> Result<Self> {
        let mut reader = Self { is_given: crs.is_some(), ..Self::default() };
        reader.project_from(crs, source).map(|()| reader)
    }

    fn project_from(&mut self, crs: Option<Crs>, source: &Source) -> Result<()> {
        if let Some(crs) = crs.filter(|crs| !self.is_given && crs.0 != 0)
            && let Some(other) = self.named.replace(crs).filter(|&other| other != crs)
        {
            let cause = format!(
                "its geometries are in both {other} and {crs}. Bring them into one system."
            );
            return Err(source.fault(None, cause));
        }
        if let Some(crs) =
            crs.filter(|&crs| self.projection.is_none() && crs != Crs::WGS_84 && crs.0 != 0)
        {
            self.projection =
                Some(Projection::new(crs).map_err(|cause| source.fault(None, cause + "."))?);
        }
        Ok(())
    }

    /// Those of the latitude and the longitude, if they hold signed degrees.
    #[inline]
    pub fn plain_columns(&self, geometry: Positions) -> Option<[usize; 2]> {
        match geometry {
            Positions::Apart { lat, lon, hemispheres: [None, None], per_degree: 1.0 } => {
                self.projection.is_none().then_some([lat, lon])
            }
            _ => None,
        }
    }

    pub fn read(&mut self, row: &Row) -> Result<()> {
        self.points.clear();
        self.measures.clear();
        let (geometry, is_ais) = (row.columns.geometry, row.columns.is_ais);
        let plain = |column| row.number(column, |text| text.parse().ok());
        // Nearly every row of a large file is this plain, and needs none of the bookkeeping below.
        if let Some([lat, lon]) = self.plain_columns(geometry)
            && let Some((lat, lon)) = plain(lat).zip(plain(lon))
            && is_plain(lat, lon)
        {
            self.good += 1;
            self.points.push(Ok(LatLon::new(lat, lon)));
            return Ok(());
        }
        match geometry {
            Positions::Apart { lat, lon, hemispheres, per_degree } => {
                let is_grid = self.projection.as_ref().is_some_and(|grid| !grid.is_in_degrees());
                let value = |column, letters: Option<usize>| {
                    let value = match is_grid {
                        true => row.number(column, fields::metres)?,
                        false => {
                            signed(row.number(column, fields::degrees)?, per_degree) / per_degree
                        }
                    };
                    let letter = letters.map_or("", |letters| row.cell(letters));
                    Some(if letter.starts_with(['S', 's', 'W', 'w']) {
                        -value.abs()
                    } else {
                        value
                    })
                };
                let point = value(lon, hemispheres[1]).zip(value(lat, hemispheres[0]));
                self.add(point.map(Into::into), is_ais);
            }
            Positions::Pair { column, is_lon_first } => {
                self.add(pair::position(row.cell(column), is_lon_first == Some(true)), is_ais);
            }
            Positions::Shape(column) | Positions::Polyline(column) => {
                let typed = row.record.value(column).and_then(typed_shape);
                match typed
                    .or_else(|| shape(row.cell(column)))
                    .filter(|(points, _)| !points.is_empty())
                {
                    Some((points, crs)) => {
                        self.project_from(crs, row.source)?;
                        if points.iter().all(|&[.., last]| last > fields::LEAST_UNIX_TIME) {
                            self.measures.extend(points.iter().map(|&[.., last]| last));
                        }
                        points.into_iter().for_each(|[x, y, _]| self.add(Some([x, y]), is_ais));
                    }
                    None => self.add(None, is_ais),
                }
            }
        }
        let is_telling =
            self.points[0].is_err() && (self.example.is_none() || self.swapped + self.beyond == 1);
        if is_telling {
            let columns = geometry.roles().into_iter().filter_map(|(_, column)| column);
            let cells: Vec<_> = columns.map(|column| row.cell(column)).collect();
            self.example = Some((row.record.line, shortened(&cells.join(", "))));
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, written: Option<[f64; 2]>, is_ais: bool) {
        let written = written.filter(|&[lon, _]| !is_ais || lon != AIS_NO_LONGITUDE);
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
                let is_swapped = y.abs() <= 360.0 && x.abs() <= 90.0;
                *(if is_swapped { &mut self.swapped } else { &mut self.beyond }) += 1;
            }
        }
        self.good += usize::from(position.is_ok());
        self.points.push(position);
    }

    /// `later` has read the rows that follow.
    pub fn append(&mut self, later: Self, source: &Source) -> Result<()> {
        if self.example.is_none()
            || self.swapped + self.beyond == 0 && later.swapped + later.beyond > 0
        {
            self.example = later.example;
        }
        self.good += later.good;
        self.swapped += later.swapped;
        self.beyond += later.beyond;
        self.within += later.within;
        self.project_from(later.named, source)
    }

    /// The fault of the whole file, if bad positions are too many to be slips.
    pub fn fault(&self, source: &Source) -> Option<Error> {
        let grid = self.projection.as_ref();
        if let Some(grid) = grid.filter(|grid| !grid.is_in_degrees())
            && self.good > 0
            && self.within == self.good
        {
            let cause = format!("its coordinates look like degrees, not like {}.", grid.crs);
            let message = Message::new(cause).remedy("Read them as degrees", "crs", "EPSG:4326");
            return Some(source.fault(None, message));
        }
        let (line, text) = self.example.as_ref()?;
        let about = |cause: &str| Message::new(format!("\"{text}\" {cause}."));
        let bad = self.swapped + self.beyond;
        let is_rule = bad > self.good || bad >= 5 && 10 * bad > self.good;
        let message = match grid {
            Some(grid) if is_rule => about(&format!("is no position in {}", grid.crs)).remedy(
                "Name the right system",
                "crs",
                "EPSG:N",
            ),
            None if is_rule && self.swapped > self.beyond => about(
                "has a latitude over 90: the columns look swapped",
            )
            .remedy("Choose them", "columns", "lat=NAME,lon=NAME"),
            None if is_rule => about("is not in degrees").remedy(
                "If the coordinates are projected, name their system",
                "crs",
                "EPSG:N",
            ),
            _ if self.good > 0 => return None,
            _ => about("is not a valid latitude and longitude, and no other row has one"),
        };
        // A logger's day without a fix is no reason to refuse its folder.
        let is_empty = !is_rule && !text.contains(|c: char| c.is_ascii_digit() && c != '0');
        Some(
            source.error(
                *line,
                if is_empty { Fault::NoTracks(message) } else { Fault::Other(message) },
            ),
        )
    }
}

/// Whether these degrees are a position just as they are.
#[inline]
pub(super) fn is_plain(lat: f64, lon: f64) -> bool {
    (lat.abs() <= 90.0) & (lon.abs() <= 180.0) & ((lat != 0.0) | (lon != 0.0))
}

/// Some exports have negative integers wrapped around as unsigned ones.
fn signed(units: f64, per_degree: f64) -> f64 {
    if per_degree >= 1e7 && units > f64::from(i32::MAX) { units - 2f64.powi(32) } else { units }
}
