//! Coordinates in another reference system than latitude and longitude on WGS 84.

mod register;

use std::str::FromStr;

use proj4rs::Proj;
use serde::{Deserialize, Serialize};

use crate::geo::LatLon;
use crate::numbers::{length, significant};
use crate::trajectory::Report;
use register::System;

/// How closely a conversion must reproduce the control points of its system.
const TOLERANCE_M: f64 = 2.0;
/// A smaller error of the datum is lost in the noise of the fixes.
const HARMLESS_DATUM_ERROR_M: f64 = 20.0;

/// A code of the EPSG register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crs(pub u32);

impl Crs {
    pub const WGS_84: Self = Self(4326);

    /// From a name in a file, such as `urn:ogc:def:crs:EPSG::32632`.
    pub(super) fn named(name: &str) -> Option<Self> {
        let code = name.trim().rsplit([':', '/']).next()?;
        if code.starts_with("CRS84") { Some(Self::WGS_84) } else { code.parse().ok().map(Self) }
    }
}

impl FromStr for Crs {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let crs = Self::named(text).ok_or("give a code such as EPSG:32632")?;
        Projection::new(crs).map(|_| crs)
    }
}

impl std::fmt::Display for Crs {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "EPSG:{}", self.0)
    }
}

pub(super) struct Projection {
    pub crs: Crs,
    from: Proj,
    to: Proj,
    datum_error_m: Option<f64>,
}

impl Projection {
    /// Refuses a system unless its control points land where PROJ puts them.
    pub fn new(crs: Crs) -> Result<Self, String> {
        let unknown = || {
            format!(
                "{crs} is not a system that whither can convert. Convert the file to EPSG:4326 first"
            )
        };
        let System { definition, datum_error_m, control_points } =
            System::find(crs.0).ok_or_else(unknown)?;
        let parse = |text| Proj::from_proj_string(text).map_err(|_| unknown());
        let (from, to) = (parse(definition)?, parse("+proj=longlat +datum=WGS84")?);
        let projection = Self { crs, from, to, datum_error_m };
        let is_right = control_points.iter().all(|&(point, truth)| {
            let found = projection.degrees(point).map(|[lon, lat]| LatLon::new(lat, lon));
            found.is_some_and(|found| found.distance_m(truth) <= TOLERANCE_M)
        });
        if is_right { Ok(projection) } else { Err(unknown()) }
    }

    pub fn is_in_degrees(&self) -> bool {
        self.from.is_latlong()
    }

    /// Longitude and latitude, from east and north.
    pub fn degrees(&self, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        let point = if self.is_in_degrees() { (x.to_radians(), y.to_radians()) } else { (x, y) };
        let (lon, lat) =
            proj4rs::adaptors::transform_vertex_2d(&self.from, &self.to, point).ok()?;
        Some([lon.to_degrees(), lat.to_degrees()])
    }

    pub fn state(&self, report: &mut Report) {
        report.assume(format!("Coordinates are in {}.", self.crs));
        match self.datum_error_m {
            None => report.warn(format!("The shift of the datum of {} is not known, so all positions may lie some hundred metres off.", self.crs)),
            Some(error_m) if error_m > HARMLESS_DATUM_ERROR_M => report.warn(format!(
                "The shift of the datum of {} differs from place to place, so positions may lie {} off.",
                self.crs,
                length(significant(error_m, 1))
            )),
            Some(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warnings(code: u32) -> Vec<crate::error::Message> {
        let mut report = Report::default();
        Projection::new(Crs(code)).unwrap().state(&mut report);
        report.warnings
    }

    /// The coordinates are pyproj's, and are none of the table's control points.
    #[test]
    fn lands_where_proj_does() {
        for (code, point, [lon, lat]) in [
            (5513, [1043051.9, 742905.6], [14.42, 50.087]),
            (2065, [1043051.9, 742905.6], [14.42, 50.087]),
            (5514, [-742905.6, -1043051.9], [14.42, 50.087]),
            (8044, [-227791.6, -20208.3], [14.42, 50.087]),
            (3167, [20412.2, 17603.6], [101.69, 3.2]),
            (9377, [4880248.5, 2066385.8], [-74.08, 4.6]),
            (27700, [530591.2, 179571.1], [-0.12, 51.5]),
            (7405, [530591.2, 179571.1], [-0.12, 51.5]),
            (27572, [600990.9, 2427961.5], [2.35, 48.85]),
            (2053, [94952.9, 2899340.0], [28.05, -26.2]),
            (3413, [94644.2, -1081788.0], [-40.0, 80.0]),
            (2263, [984250.0, 194305.3], [-74.0, 40.7]),
            (26718, [584448.2, 4505724.1], [-74.0, 40.7]),
        ] {
            let [x, y] = Projection::new(Crs(code)).unwrap().degrees(point).unwrap();
            let miss_m = LatLon::new(y, x).distance_m(LatLon::new(lat, lon));
            assert!(miss_m < 15.0, "EPSG:{code} misses by {miss_m} m");
        }
    }

    #[test]
    fn refuses_what_it_cannot_place_and_warns_of_a_doubtful_datum() {
        // Geocentric, in grads, only a height, and no system at all.
        for code in [4978, 4807, 5703, 1, u32::MAX] {
            assert!(Projection::new(Crs(code)).is_err(), "{code}");
        }
        assert!(warnings(8044)[0].contains("not known") && warnings(4267)[0].contains("20 m"));
        assert!(warnings(32632).is_empty() && warnings(4490).is_empty());
    }
}
