//! The parameters of reading and preparing.

use super::{Limits::*, NO_LIMIT, Parameter, SliderRange::*, name, number, switch, text};
use crate::engine::Settings;
use crate::scene::View;
use crate::trajectory::{Cutting, Preparation};

const READ: &str = "The files were read with";
const FIXES: &str = "We kept the fixes";
const TRIPS: &str = "We kept the trips that";

pub(super) const READING: &[Parameter] = &[
    text("columns", "Columns", "lat=A,lon=B,…", |s, _| &mut s.reading.columns)
        .help("Chooses the columns of lat, lon, time, trip, object and mode by name or number. An empty name chooses none.")
        .first("by their names and values")
        .phrase(READ, "{}"),
    text("crs", "Coordinates", "EPSG:N", |s, _| &mut s.reading.crs)
        .help("The system of projected coordinates.")
        .first("the file's own, or degrees")
        .phrase(READ, "coordinates in {}"),
    name("input-time-zone", "Time zone", "ZONE", zone, |s, _| &mut s.reading.time_zone)
        .help("The zone of times without an offset.")
        .first("where the data lies")
        .phrase(READ, "times on the clock of {}"),
    text("date-order", "Dates", "ORDER", |s, _| &mut s.reading.date_order)
        .help("The order of a date, where no date in the file settles it.")
        .phrase(READ, "dates in the order {}"),
    name("encoding", "Encoding", "NAME", encoding, |s, _| &mut s.reading.encoding)
        .help("The encoding of text, such as windows-1252.")
        .first("what the start of the file shows")
        .phrase(READ, "text in {}"),
];

pub(super) const CLEANING: &[Parameter] = &[
    text("preset", "Preset", "NAME", |s, _| &mut s.preparation)
        .help("A paper's selection, which other options refine.")
        .phrase("", "The selection was whither's preset \"{}\"")
        .then(|s, _| s.reading.row_filter = <_>::default()),
    switch("raw", "Raw", is_raw, |s, on| {
        s.preparation = if on { Preparation::raw() } else { s.preparation.clone() }
    })
    .help("Keeps every valid fix and the file's own trips: no cleaning and no cutting.")
    .then(|s, _| s.reading.row_filter = <_>::default())
    .excludes(&["preset"]),
    switch("gcj02", "Shift from GCJ-02", |s| s.preparation.from_gcj02, |s, on| {
        s.preparation.from_gcj02 = on
    })
    .help("Shifts positions from maps and phones in mainland China, which lie some hundred metres off, to WGS 84.")
    .phrase("", "Positions in China were shifted from GCJ-02 to WGS 84")
    .then(|s, _| s.reading.row_filter.within = None),
    switch("keep-hidden", "Keep marked outliers", |s| s.preparation.keeps_hidden, |s, on| {
        s.preparation.keeps_hidden = on
    })
    .help("Keeps the fixes that their file marks as not visible, or as having no fix.")
    .phrase("", "No fix was dropped for a mark in its file"),
    switch("one-per-second", "One fix a second", |s| s.preparation.one_fix_a_second, |s, on| {
        s.preparation.one_fix_a_second = on
    })
    .help("Keeps only the first fix of each second.")
    .phrase("", "Only the first fix of each second was kept"),
    switch("no-clean", "Drop repeats and leaps", |s| !s.preparation.clean, |s, on| {
        s.preparation.clean = !on
    })
    .help("Keeps a fix that repeats the one before, and short leaps far away and back.")
    .phrase("", "The fixes were not cleaned"),
    number("leap-speed", "Leap speed", "m/s", Positive, |s, _| &mut s.preparation.leap_mps)
        .help("A fix leaps if it is reached and left faster than this, and much faster than the track around it.")
        .first("from each object's track")
        .slider(Logarithmic(|_| [1.0, 400.0]))
        .only_if(|s, _| s.preparation.clean)
        .then(|s, _| s.preparation.clean = true)
        .excludes(&["no-clean"]),
    switch("no-cut", "Cut at gaps and stays", |s| s.preparation.cutting.is_none(), |s, on| {
        s.preparation.cutting = (!on).then(|| *cutting(s))
    })
    .help("Cuts at no gap or stay.")
    .phrase("", "No track was cut at a pause")
    .excludes(&["cut-gap", "cut-stay", "cut-radius"]),
    number("cut-gap", "Gap", "min", Positive, |s, _| &mut cutting(s).gap_s)
        .help("A trip ends where nothing was recorded for this long, and for ten of the object's usual steps.")
        .first("from each object's track")
        .slider(Logarithmic(|_| [1.0, 1440.0])),
    number("cut-stay", "Stay", "min", Positive, |s, _| &mut cutting(s).stay_s)
        .help("A trip ends where the object keeps within the stay radius for this long.")
        .first("from each object's track")
        .slider(Logarithmic(|_| [1.0, 1440.0])),
    number("cut-radius", "Stay radius", "m", Positive, |s, _| &mut cutting(s).stay_radius_m)
        .help("How far an object may move while it stays.")
        .first("from each object's track")
        .slider(Logarithmic(|_| [10.0, 5000.0])),
    text("cut-by", "Cut by column", "COLUMN", |s, _| &mut s.preparation.cut_by)
        .help("Cuts wherever this column changes.")
        .phrase("", "Tracks were cut where \"{}\" changed"),
];

pub(super) const SELECTING: &[Parameter] = &[
    text("objects", "Objects", "A,B", |s, _| &mut s.preparation.fixes.objects)
        .help("Keeps these objects.")
        .phrase(FIXES, "of the object {}"),
    text("modes", "Modes", "A,B", |s, _| &mut s.preparation.fixes.modes)
        .help("Keeps these modes of transport.")
        .phrase(FIXES, "of the mode {}"),
    text("from", "First day", "DATE", |s, _| &mut s.preparation.fixes.from)
        .help("Keeps the fixes from this local day on, such as 2024-06-15.")
        .phrase(FIXES, "from {} on")
        .then(|s, _| s.reading.row_filter.from = s.preparation.fixes.from),
    text("to", "Last day", "DATE", |s, _| &mut s.preparation.fixes.to)
        .help("Keeps the fixes up to and including this local day.")
        .phrase(FIXES, "up to and including {}")
        .then(|s, _| s.reading.row_filter.to = s.preparation.fixes.to),
    text("during", "Times", "TIMES", |s, _| &mut s.preparation.fixes.during)
        .help("Keeps the fixes at these times, each by its own clock.")
        .phrase(FIXES, "during {}"),
    text("bbox", "Clip", "W,S,E,N", |s, _| &mut s.preparation.fixes.within)
        .help("Keeps the fixes in a box or a zone.")
        .phrase(FIXES, "in {}")
        .then(read_only_the_box),
    text("where", "Condition", "CONDITION", |s, _| &mut s.preparation.fixes.conditions)
        .help("Keeps fixes by a column, such as 'accuracy<=20' or route=14,15. It may be repeated.")
        .phrase(FIXES, "with {}"),
    text("hours", "Hours", "FIRST-LAST", |s, _| &mut s.preparation.trips.hours)
        .help("Keeps the trips that start in these local hours, both included. They may reach over midnight, as in 22-5.")
        .phrase(TRIPS, "start from {}")
        .only_if(|s, _| s.preparation.trips.limits_times()),
    text("weekdays", "Weekdays", "mon,tue", |s, _| &mut s.preparation.trips.weekdays)
        .help("Keeps the trips that start on these days.")
        .phrase(TRIPS, "start on {}")
        .only_if(|s, _| s.preparation.trips.limits_times()),
    number("min-fixes", "Fewest fixes", "", Whole(0.0, NO_LIMIT), |s, _| {
        &mut s.preparation.trips.min_fixes
    })
    .help("Leaves out trips with fewer fixes, and all pauses.")
    .phrase(TRIPS, "have at least {} fixes"),
    number("max-fixes", "Most fixes", "", Whole(0.0, NO_LIMIT), |s, _| {
        &mut s.preparation.trips.max_fixes
    })
    .help("Leaves out trips with more fixes, and all pauses.")
    .phrase(TRIPS, "have at most {} fixes"),
    number("min-length", "Shortest trip", "m", Within(0.0, NO_LIMIT), |s, _| {
        &mut s.preparation.trips.min_length_m
    })
    .help("Leaves out trips with a shorter path, and all pauses.")
    .phrase(TRIPS, "are at least {} m long"),
    number("max-length", "Longest trip", "m", Positive, |s, _| {
        &mut s.preparation.trips.max_length_m
    })
    .help("Leaves out trips with a longer path, and all pauses.")
    .phrase(TRIPS, "are at most {} m long"),
    number("max-speed", "Top speed", "m/s", Positive, |s, _| &mut s.preparation.trips.max_speed_mps)
        .help("Leaves out trips that are ever faster, and all pauses.")
        .phrase(TRIPS, "never exceed {} m/s"),
    switch("limit-approach", "Limit the approach", |s| s.preparation.trips.limit_approach, |s, on| {
        s.preparation.trips.limit_approach = on
    })
    .help("Holds the step into a trip to the top speed too.")
    .phrase(TRIPS, "are approached no faster")
    .only_if(|s, _| s.preparation.trips.max_speed_mps.is_some()),
    text("starts-in", "Start", "W,S,E,N", |s, _| &mut s.preparation.trips.starts_in)
        .help("Keeps the trips that start in a box or a zone.")
        .phrase(TRIPS, "start in {}"),
    text("ends-in", "End", "W,S,E,N", |s, _| &mut s.preparation.trips.ends_in)
        .help("Keeps the trips that end in a box or a zone.")
        .phrase(TRIPS, "end in {}"),
    text("stays-in", "Stay", "W,S,E,N", |s, _| &mut s.preparation.trips.stays_in)
        .help("Keeps the trips that never leave a box or a zone.")
        .phrase(TRIPS, "stay in {}"),
    text("passes", "Pass", "W,S,E,N", |s, _| &mut s.preparation.trips.passes)
        .help("Keeps the trips that pass through a box or a zone.")
        .phrase(TRIPS, "pass {}"),
];

pub(super) const REFINING: &[Parameter] = &[
    number("median", "Median of", "", Odd, |s, _| &mut s.preparation.median_fixes)
        .help("Replaces each coordinate by its median over this many fixes.")
        .phrase("", "Each coordinate was smoothed by a median of {} fixes")
        .slider(Linear(1.0, 21.0)),
    number("resample", "Resample", "s", Positive, |s, _| &mut s.preparation.resample_s)
        .help("Gives every track a fix at this step, so that a logger that writes often does not look like a place.")
        .phrase("", "Tracks were resampled to a fix every {} s"),
    text("speed-column", "Speeds", "COLUMN", |s, _| &mut s.preparation.speed)
        .help("Uses this column's speeds in place of the computed ones.")
        .phrase("", "Speeds were the recorded \"{}\""),
    text("speed-unit", "Their unit", "UNIT", |s, _| {
        &mut s.preparation.speed.get_or_insert_default().unit
    })
    .help("The unit of that column.")
    .first("what its name says, or m/s")
    .phrase("", "They were in {}")
    .only_if(|s, _| s.preparation.speed.is_some())
    .then(|s, _| drop(s.preparation.speed.take_if(|column| column.name.is_empty()))),
    name("time-zone", "Hours in", "ZONE", zone, |s, _| &mut s.preparation.time_zone)
        .help("The zone of hours, weekdays and days.")
        .first("where each trip starts")
        .phrase("", "Hours and days were those of {}"),
];

fn is_raw(Settings { preparation: how, .. }: &Settings) -> bool {
    !how.clean && how.keeps_hidden && how.cutting.is_none()
}

fn cutting(settings: &mut Settings) -> &mut Cutting {
    settings.preparation.cutting.get_or_insert_default()
}

/// From a folder of Parquet files. The box is meant for the positions after their shift.
fn read_only_the_box(Settings { reading, preparation, .. }: &mut Settings, _: &mut View) {
    let area = preparation.fixes.within.as_ref().filter(|_| !preparation.from_gcj02);
    reading.row_filter.within = area.map(|area| area.bounds());
}

fn zone(name: &str) -> Result<(), &'static str> {
    jiff::tz::TimeZone::get(name).map(drop).or(Err("give a zone such as Europe/Lisbon or UTC"))
}

fn encoding(name: &str) -> Result<(), &'static str> {
    let found = encoding_rs::Encoding::for_label(name.as_bytes());
    found.map(drop).ok_or("give an encoding such as utf-8, utf-16le or windows-1252")
}
