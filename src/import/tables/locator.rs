//! Reading the positions in a row, and telling when they are not what they seem.

use super::Line;
use super::geometry::Geometry;
use super::pair;
use super::shape::shape;
use super::table::{Row, shortened};
use crate::error::{Error, Fault, Result};
use crate::geo::LatLon;
use crate::import::crs::Projection;
use crate::import::fields::{self, NO_POSITION};
use crate::import::{Crs, Source};

const AIS_NO_LONGITUDE: f64 = 181.0;

/// Reads positions, and keeps count of what is wrong with them.
#[derive(Default)]
pub(super) struct Locator {
    pub projection: Option<Projection>,
    /// The points of the last row, or why each is none.
    pub points: Vec<Result<LatLon, &'static str>>,
    /// Their Unix times, if the shape has them as a further coordinate.
    pub measures: Vec<f64>,
    /// The system that the geometries name.
    named: Option<Crs>,
    /// One that was given holds for all of them.
    is_given: bool,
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
    pub fn new(crs: Option<Crs>, source: &Source) -> Result<Self> {
        let mut locator = Self { is_given: crs.is_some(), ..Self::default() };
        locator.project_from(crs, source).map(|()| locator)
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

    pub fn read(&mut self, row: &Row) -> Result<()> {
        self.points.clear();
        self.measures.clear();
        let (geometry, is_ais) = (row.columns.geometry, row.columns.is_ais);
        // Nearly every row of a large file is this plain, and needs none of the bookkeeping below.
        if let Geometry::Apart { lat, lon, hemispheres: [None, None], per_degree: 1.0 } = geometry
            && self.projection.is_none()
            && let Ok(position) = fields::plain_position(row.cell(lat), row.cell(lon))
            && position.lon != AIS_NO_LONGITUDE - 360.0
        {
            self.good += 1;
            self.points.push(Ok(position));
            return Ok(());
        }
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
                    is_ais,
                );
            }
            Geometry::Pair { column, is_lon_first } => {
                self.add(pair::position(row.cell(column), is_lon_first == Some(true)), is_ais);
            }
            Geometry::Shape(column) | Geometry::Polyline(column) => {
                match shape(row.cell(column)).filter(|(points, _)| !points.is_empty()) {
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
            let cells: Vec<_> = geometry
                .roles()
                .into_iter()
                .filter_map(|(_, column)| Some(row.cell(column?)))
                .collect();
            self.example = Some((row.line, shortened(&cells.join(", "))));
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
                    if is_empty {
                        Fault::NoTracks(cause.into())
                    } else {
                        Fault::Other(cause.into())
                    },
                ));
            }
            _ => return None,
        };
        let (line, text) = self.example.as_ref()?;
        Some(source.fault(*line, format!("\"{text}\" {cause}")))
    }
}
