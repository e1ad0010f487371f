//! Columns in which a device says that it had no fix.

use std::collections::BTreeSet;

use super::{Attributes, Lookup};

/// Words in the name of a column that may tell the state of a receiver.
const STATE_WORDS: [&str; 9] =
    ["fix", "valid", "status", "state", "quality", "gps", "gnss", "lock", "mode"];
/// In any such column.
const NO_FIX: &[&str] = &["nofix", "nogpsfix", "fixnotvalid", "nolock", "nosignal", "noposition"];
/// Columns that answer "is there a fix?", or give its kind.
const VERDICTS: &str = "valid isvalid validity validfix fixvalid gpsvalid positionvalid fix gpsfix gnssfix hasfix \
    fixtype gpsfixtype fixquality gpsquality gpsqual fixstatus gpsstatus fixmode";
const NO: &[&str] =
    &["0", "false", "f", "no", "n", "none", "v", "void", "invalid", "notvalid", "failed"];
/// A column with more values than this counts or measures something.
const MOST_STATES: usize = 12;

/// Each such column with its values that mean no fix.
pub(super) struct NoFixMarks<'a>(Vec<(Lookup<'a>, Vec<&'a str>)>);

/// Whether a file marks fixes as bad, in this way or by Movebank's `visible`.
pub fn has_marks(attributes: &Attributes) -> bool {
    attributes.column("visible").is_ok() || NoFixMarks::among(attributes).is_some()
}

/// Without case and punctuation.
fn key(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<'a> NoFixMarks<'a> {
    /// `None` if no row is marked.
    pub fn among(attributes: &'a Attributes) -> Option<Self> {
        let marks = |name: &String| {
            let column = attributes.column(name).ok()?;
            let marks = marks(&key(name), &column)?;
            Some((column, marks))
        };
        let columns: Vec<_> = attributes.names.iter().filter_map(marks).collect();
        (!columns.is_empty()).then_some(Self(columns))
    }

    pub fn hold_for(&self, row: u32) -> bool {
        self.0.iter().any(|(column, marks)| marks.contains(&column.get(row)))
    }
}

fn marks<'a>(name: &str, column: &Lookup<'a>) -> Option<Vec<&'a str>> {
    let is_argos_class = ["argoslc", "lc", "locationclass"].contains(&name);
    if !is_argos_class && !STATE_WORDS.iter().any(|word| name.contains(word)) {
        return None;
    }
    let mut states = BTreeSet::new();
    for value in column.values() {
        if states.insert(value) && states.len() > MOST_STATES {
            return None;
        }
    }
    // A short file may number its fixes from 0.
    let counts_up = (0..4).eq(column.values().take(4).map_while(|value| value.parse::<u8>().ok()));
    let is_verdict = !counts_up && VERDICTS.split_whitespace().any(|verdict| verdict == name);
    // NMEA's letters for a valid and a void position.
    let is_nmea = states.iter().eq(&["A", "V"]);
    let is_mark = |value: &&str| {
        let key = key(value);
        let key = key.trim_start_matches(|c: char| c.is_ascii_digit() && key.len() > 2);
        NO_FIX.contains(&key)
            || is_verdict && (NO.contains(&key) || *value == "0.0")
            || is_nmea && key == "v"
            || is_argos_class && key == "z"
    };
    let marks: Vec<_> = states.iter().copied().filter(is_mark).collect();
    // A column that says no on every row was never filled in. GPX marks the bad points alone.
    let is_in_use = marks.len() < states.len() || column.has_blanks();
    (!marks.is_empty() && is_in_use).then_some(marks)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trajectory::Block;

    fn marked(name: &str, values: &[&str]) -> Vec<u32> {
        let (mut block, mut attributes) = (Block::default(), Attributes::default());
        for value in values {
            block.push([(name, *value)].into_iter());
        }
        attributes.add(block, &mut []);
        let marks = NoFixMarks::among(&attributes);
        (0..values.len() as u32)
            .filter(|&row| marks.as_ref().is_some_and(|m| m.hold_for(row)))
            .collect()
    }

    #[test]
    fn devices_say_no_in_many_ways() {
        for (name, good, bad) in [
            ("VALID", "SPS", "NO FIX"),
            ("fix", "3d", "none"),
            ("fix", "", "none"),
            ("Fix Quality", "1", "0"),
            ("is_valid", "True", "False"),
            ("status", "A", "V"),
            ("GPS state", "3D", "no-fix"),
            ("argos:lc", "0", "Z"),
        ] {
            assert_eq!(marked(name, &[good, bad, good]), [1], "{name}");
        }
    }

    #[test]
    fn other_zeros_are_no_marks() {
        assert_eq!(marked("status", &["0", "5", "0"]), [0; 0]);
        assert_eq!(marked("fix", &["0", "1", "2", "3", "4"]), [0; 0]);
        assert_eq!(marked("valid", &["0", "0", "0"]), [0; 0]);
    }
}
