//! NMEA 0183 from a receiver. RMC and GGA sentences of one instant are one fix.

use nmea::sentences::{FixType, parse_gga, rmc::RmcStatusOfFix};
use nmea::{Error, ParseResult};

use super::Recorder;
use crate::error::Result;
use crate::import::formats::TextFormat;
use crate::import::panics::catch_panic;
use crate::import::source::Text;
use crate::import::{FileTracks, Loader, Source, fields};
use crate::trajectory::Time;

pub(in crate::import) const FORMAT: TextFormat = TextFormat {
    name: "NMEA",
    endings: "nmea nma",
    recognises,
    read: |source, text, loader| catch_panic(source, || read(source, text, loader)),
};

/// Loggers write the sentences of one instant up to this many instants apart.
const MOST_OUT_OF_ORDER: usize = 20;
const DAY_MS: i64 = 86_400_000;

/// A logger may put its own text around a sentence.
fn sentence(line: &str) -> Option<&str> {
    let rest = &line[line.find('$')?..];
    ["RMC,", "GGA,", "ZDA,"]
        .contains(&rest.get(3..7)?)
        .then(|| rest.find('*').and_then(|star| rest.get(..star + 3)).unwrap_or(rest))
}

fn recognises(head: &str) -> bool {
    // In a table, a sentence is a cell beside those with the position.
    let first = head.lines().next().unwrap_or_default();
    let is_table = first.to_lowercase().contains("lat") && !first.contains('$');
    !is_table
        && !head.starts_with('<')
        && head.lines().take(200).any(|line| sentence(line).is_some())
}

/// The sentences of one instant.
#[derive(Default)]
struct Sentences {
    of_day_ms: i64,
    /// Since 1970.
    day: Option<i64>,
    lat_lon: Option<(f64, f64)>,
    knots: Option<f32>,
    altitude_m: Option<f32>,
    /// False if a sentence only told the time.
    is_fix: bool,
}

fn read(source: &Source, text: Text, loader: &Loader) -> Result<FileTracks> {
    let (mut recorder, mut instants) = (Recorder::new(source, loader), Vec::<Sentences>::new());
    source.lines(text, |_, line| {
        match sentence(line).map(parse) {
            Some(Ok(new)) => match instants.iter_mut().rev().take(MOST_OUT_OF_ORDER).find(|last| {
                last.of_day_ms == new.of_day_ms && last.day.zip(new.day).is_none_or(|(a, b)| a == b)
            }) {
                Some(last) => {
                    (last.day, last.lat_lon) = (last.day.or(new.day), last.lat_lon.or(new.lat_lon));
                    (last.knots, last.altitude_m) =
                        (last.knots.or(new.knots), last.altitude_m.or(new.altitude_m));
                    last.is_fix |= new.is_fix;
                }
                None => instants.push(new),
            },
            Some(Err(reason)) => recorder.part.report.skip(reason, 1),
            None => {}
        }
        Ok(())
    })?;
    // A receiver without a fix often has a wrong date too.
    for instant in instants.iter_mut().filter(|one| one.is_fix && one.lat_lon.is_none()) {
        instant.day = None;
    }
    let dated = instants.iter().find_map(|instant| Some(instant.day? * DAY_MS + instant.of_day_ms));
    if dated.is_none() {
        let warning = "The sentences have no date, shown as 1970: weekdays mean nothing.";
        recorder.part.report.warn(warning);
    }
    // An instant without a date is on the day that puts it nearest to the one before.
    let mut last_ms = dated.unwrap_or(DAY_MS / 2);
    for instant in instants {
        let day =
            instant.day.unwrap_or((last_ms - instant.of_day_ms + DAY_MS / 2).div_euclid(DAY_MS));
        last_ms = day * DAY_MS + instant.of_day_ms;
        if instant.is_fix {
            instant.knots.inspect(|knots| recorder.note("speed (kn)", knots));
            instant.altitude_m.inspect(|metres| recorder.note("ele", metres));
            recorder.point(instant.lat_lon, Some(Time::from_ms(last_ms)))?;
        }
    }
    recorder.finish(false, "it has no RMC or GGA sentence.")
}

fn parse(sentence: &str) -> Result<Sentences, &'static str> {
    let mut instant = Sentences { is_fix: true, ..Sentences::default() };
    let (time, date) = match parse_any_quality(sentence) {
        Ok(ParseResult::RMC(rmc)) => {
            let is_valid = rmc.status_of_fix != RmcStatusOfFix::Invalid;
            instant.lat_lon = rmc.lat.zip(rmc.lon).filter(|_| is_valid);
            instant.knots = rmc.speed_over_ground;
            (rmc.fix_time, rmc.fix_date)
        }
        Ok(ParseResult::GGA(gga)) => {
            let is_valid = gga.fix_type.is_some_and(|kind| kind != FixType::Invalid);
            instant.lat_lon = gga.latitude.zip(gga.longitude).filter(|_| is_valid);
            instant.altitude_m = gga.altitude;
            (gga.fix_time, None)
        }
        Ok(ParseResult::ZDA(zda)) => {
            instant.is_fix = false;
            (zda.utc_time, zda.utc_date())
        }
        Err(Error::ChecksumMismatch { .. }) => return Err("has a wrong checksum"),
        _ => return Err("is a damaged sentence, or lacks its checksum"),
    };
    // The defaults are midnight and 1 January 1970.
    let since_midnight = time.ok_or(fields::NO_POSITION)?.signed_duration_since(<_>::default());
    let of_day_us = since_midnight.num_microseconds().unwrap_or(0);
    let day = date.map(|date| date.signed_duration_since(<_>::default()).num_days());
    Ok(Sentences { of_day_ms: (of_day_us + 500) / 1000, day, ..instant })
}

/// The library knows the qualities 0 to 8 of a GGA sentence. Some receivers write 9 for a corrected fix.
fn parse_any_quality(sentence: &str) -> Result<ParseResult, Error<'_>> {
    const QUALITY: usize = 5;
    nmea::parse_str(sentence).or_else(|error| {
        let whole = nmea::parse_nmea_sentence(sentence).ok();
        let corrected = whole.filter(|all| all.checksum == all.calc_checksum()).and_then(|whole| {
            let mut cells: Vec<_> = whole.data.split(',').collect();
            *cells.get_mut(QUALITY).filter(|quality| **quality == "9")? = "2";
            parse_gga(nmea::NmeaSentence { data: &cells.join(","), ..whole }).ok()
        });
        corrected.map(ParseResult::GGA).ok_or(error)
    })
}
