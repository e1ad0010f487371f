//! The median filter.

use super::Fix;
use crate::geo::{LatLon, wrap_degrees};

/// Replaces each coordinate by its median over `window` fixes. The window shrinks evenly at the
/// ends, so the first and the last fix stay.
pub(super) fn median_filter(fixes: &mut [Fix], window: usize) {
    let original: Vec<LatLon> = fixes.iter().map(|fix| fix.position).collect();
    let mut near = Vec::with_capacity(window.min(original.len()));
    for (i, fix) in fixes.iter_mut().enumerate() {
        let reach = (window / 2).min(i).min(original.len() - 1 - i);
        near.clear();
        near.extend_from_slice(&original[i - reach..=i + reach]);
        let east_of_here = |other: &LatLon| wrap_degrees(other.lon - original[i].lon);
        let lat = near.select_nth_unstable_by(reach, |a, b| a.lat.total_cmp(&b.lat)).1.lat;
        let by_lon = |a: &LatLon, b: &LatLon| east_of_here(a).total_cmp(&east_of_here(b));
        fix.position = LatLon::new(lat, near.select_nth_unstable_by(reach, by_lon).1.lon);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trajectory::Time;

    #[test]
    fn removes_an_outlier_and_keeps_the_ends_across_the_antimeridian() {
        let fix = |(lat, lon)| Fix::new(LatLon::new(lat, lon), Time::UNKNOWN);
        let mut fixes =
            [(9.0, 178.0), (1.0, 179.0), (50.0, 180.0), (3.0, -179.0), (4.0, -178.0)].map(fix);
        median_filter(&mut fixes, 5);
        let wanted = [(9.0, 178.0), (9.0, 179.0), (4.0, 180.0), (4.0, -179.0), (4.0, -178.0)];
        assert_eq!(fixes, wanted.map(fix));
    }
}
