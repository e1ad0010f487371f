//! Both coordinates in one cell, such as `47.37, 8.54` or `47°22'N 8°32'E`.

use crate::import::fields;

/// The two angles as they are written, and whether their letters put the longitude first.
fn angles(text: &str) -> Option<([f64; 2], Option<bool>)> {
    let text = text.trim_start_matches("geo:").trim_matches(['(', ')', '[', ']', '{', '}', ' ']);
    let mut letters = text.match_indices(['N', 'S', 'E', 'W']);
    let (halves, is_lon_first) = match (letters.next(), letters.next()) {
        // The letters stand before their numbers, or after them.
        (Some((first, letter)), Some((second, _))) => (
            text.split_at(if first == 0 { second } else { first + 1 }),
            Some("EW".contains(letter)),
        ),
        _ => {
            ([";", ", ", " ", ",", "/"].iter().find_map(|&between| text.split_once(between))?, None)
        }
    };
    let [a, b] = <[&str; 2]>::from(halves)
        .map(|half| fields::degrees(half.trim_matches([' ', ',', ';', '/'])));
    Some(([a?, b?], is_lon_first))
}

/// The longitude and the latitude. Letters go before `is_lon_first`.
pub(super) fn position(text: &str, is_lon_first: bool) -> Option<[f64; 2]> {
    let ([a, b], lettered) = angles(text)?;
    Some(if lettered.unwrap_or(is_lon_first) { [a, b] } else { [b, a] })
}

/// Whether it is surely a pair, and not one number with a decimal comma or a fraction.
pub(super) fn is_pair(text: &str) -> bool {
    let has_two_angles = text.matches(['.', '°']).count() >= 2 || text.matches(',').count() >= 2;
    has_two_angles
        && angles(text).is_some_and(|(angles, _)| angles.iter().all(|angle| angle.abs() <= 360.0))
}

/// Whether the longitude comes first, if some of the `cells` show it.
pub(super) fn shown_order<'a>(cells: impl Iterator<Item = &'a str>) -> Option<bool> {
    cells.filter_map(angles).find_map(|([a, b], lettered)| {
        lettered.or(((a.abs() > 90.0) != (b.abs() > 90.0)).then_some(a.abs() > 90.0))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_as_people_write_them() {
        for text in [
            "-33.5,151.25",
            "(-33.5, 151.25)",
            "-33,5; 151,25",
            "geo:-33.5,151.25",
            "33.5 S 151.25 E",
            "S 33° 30' E 151° 15'",
            "151°15'00\"E, 33°30'00\"S",
        ] {
            assert!(is_pair(text), "{text}");
            assert_eq!(position(text, false), Some([151.25, -33.5]), "{text}");
        }
        assert!(!["47,37", "1/2", "2024-06-15 10.00.00"].into_iter().any(is_pair));
    }
}
