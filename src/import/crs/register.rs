//! The systems of the EPSG register, from the table that `tools/coordinate_systems.py` writes.

use std::sync::LazyLock;

use flate2::read::GzDecoder;

use crate::geo::LatLon;

static TABLE: LazyLock<String> = LazyLock::new(|| {
    let gzipped: &[u8] = include_bytes!("../../../assets/crs/systems.tsv.gz");
    std::io::read_to_string(GzDecoder::new(gzipped)).expect("the built-in table is valid")
});

pub(super) struct System {
    /// In PROJ's notation.
    pub definition: &'static str,
    /// The most that its one datum shift misses by within its area. `None` if no shift is known.
    pub datum_error_m: Option<f64>,
    /// Coordinates in the system, each with the position that PROJ gives for them.
    pub control_points: Vec<([f64; 2], LatLon)>,
}

impl System {
    pub fn find(code: u32) -> Option<Self> {
        let start = format!("{code}\t");
        let mut cells = TABLE.lines().find_map(|row| row.strip_prefix(&start))?.split('\t');
        let control_point = |cell: &str| {
            let numbers: Vec<f64> = cell.split(' ').flat_map(str::parse).collect();
            let [x, y, lon, lat] = numbers.try_into().ok()?;
            Some(([x, y], LatLon::new(lat, lon)))
        };
        Some(Self {
            definition: cells.next()?,
            datum_error_m: cells.next()?.parse().ok(),
            control_points: cells.map(control_point).collect::<Option<_>>()?,
        })
    }
}
