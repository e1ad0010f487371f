//! The sentences on how the data was read, prepared and selected.

use crate::geo::Bounds;
use crate::import::ReadOptions;
use crate::trajectory::{
    Dataset, FixSelection, Preparation, Preset, SpeedUnit, TripSelection, WEEKDAYS,
};

/// `a`, `a and b`, or `a, b and c`.
pub(super) fn listed(items: &[impl AsRef<str>], joint: &str) -> String {
    let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    match &items[..] {
        [others @ .., last] if !others.is_empty() => {
            format!("{} {joint} {last}", others.join(", "))
        }
        _ => items.concat(),
    }
}

fn sentence(start: &str, parts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| format!("{start} {}.", listed(&parts, "and")))
}

fn area(Bounds { west, south, east, north }: Bounds) -> String {
    format!("the box from longitude {west} to {east} and latitude {south} to {north}")
}

/// What the user told about the files.
pub(super) fn reading(options: &ReadOptions) -> Option<String> {
    let ReadOptions { columns, date_order, time_zone, crs, encoding: _, row_filter: _ } = options;
    let mut columns = columns.clone();
    let roles = columns.roles().map(|(role, name)| match name.as_deref()? {
        "" => Some(format!("no column as {role}")),
        name => Some(format!("\"{name}\" as {role}")),
    });
    let others = [
        crs.map(|crs| format!("coordinates in {crs}")),
        time_zone.as_ref().map(|zone| format!("times on the clock of {zone}")),
        date_order.map(|order| {
            format!("the {} first in dates", ["day", "month", "year"][order as usize])
        }),
    ];
    sentence("The files were read with", roles.into_iter().chain(others))
}

/// In the order in which it was done.
pub(super) fn preparation(how: &Preparation, data: &Dataset) -> Vec<String> {
    let Preparation {
        from_gcj02,
        keeps_hidden: _,
        clean: _,
        leap_mps: _,
        one_fix_a_second,
        cutting: _,
        cut_by,
        fixes,
        trips,
        median_fixes,
        resample_s,
        speed,
        time_zone,
    } = how;
    let is_it = |preset: &Preset| {
        Preparation { time_zone: time_zone.clone(), ..preset.preparation() } == *how
    };
    let marked = data.report.skipped.keys().filter_map(|reason| reason.strip_prefix("is marked "));
    let symbol = |unit| SpeedUnit::ALL.iter().find(|known| known.0 == unit).map(|known| known.1);
    let before = [
        Preset::ALL
            .into_iter()
            .find(is_it)
            .map(|preset| format!("The selection was whither's preset \"{}\".", preset.title())),
        from_gcj02.then(|| "Positions in China were shifted from GCJ-02 to WGS 84.".into()),
        sentence("We dropped the fixes that their file marks", marked.map(|how| Some(how.into()))),
        one_fix_a_second.then(|| "Only the first fix of each second was kept.".into()),
    ];
    let after = [
        cut_by.as_ref().map(|column| format!("Tracks were cut where \"{column}\" changed.")),
        chosen_fixes(fixes),
        chosen_trips(trips),
        (*median_fixes > 1)
            .then(|| format!("Each coordinate was smoothed by a median of {median_fixes} fixes.")),
        resample_s.map(|step_s| format!("Tracks were resampled to a fix every {step_s} s.")),
        speed.as_ref().map(|column| {
            let unit = column.unit.and_then(symbol).map(|symbol| format!(", in {symbol}"));
            format!("Speeds were the recorded \"{}\"{}.", column.name, unit.unwrap_or_default())
        }),
        time_zone.as_ref().map(|zone| format!("Hours and days were those of {zone}.")),
    ];
    let scales = data.scales.sentences();
    before.into_iter().flatten().chain(scales).chain(after.into_iter().flatten()).collect()
}

fn chosen_fixes(
    FixSelection { objects, modes, from, to, within, conditions }: &FixSelection,
) -> Option<String> {
    let any = |what: &str, names: &[String]| {
        (!names.is_empty()).then(|| format!("of the {what} {}", listed(names, "or")))
    };
    let parts = [
        any("object", objects),
        any("mode", modes),
        from.map(|day| format!("from {day} on")),
        to.map(|day| format!("up to and including {day}")),
        within.map(|bounds| format!("in {}", area(bounds))),
    ];
    let conditions = conditions.iter().map(|condition| Some(format!("with {condition}")));
    sentence("We kept the fixes", parts.into_iter().chain(conditions))
}

fn chosen_trips(selection: &TripSelection) -> Option<String> {
    let TripSelection {
        starts_in,
        ends_in,
        stays_in,
        passes,
        hours,
        weekdays,
        min_fixes,
        max_fixes,
        min_length_m,
        max_length_m,
        max_speed_mps,
        limit_approach,
    } = selection;
    let by_time = selection.limits_times();
    let days: Vec<_> = (0..)
        .zip(WEEKDAYS)
        .filter(|(day, _)| weekdays.contains(day))
        .map(|(_, name)| name)
        .collect();
    let boxes =
        [("start in", starts_in), ("end in", ends_in), ("stay in", stays_in), ("pass", passes)];
    let approach = if *limit_approach { " (the step into the trip included)" } else { "" };
    let parts = [
        hours
            .filter(|_| by_time)
            .map(|[first, last]| format!("start from {first}:00 to {last}:59")),
        (by_time && !days.is_empty()).then(|| format!("start on {}", listed(&days, "or"))),
        min_fixes.map(|least| format!("have at least {least} fixes")),
        max_fixes.map(|most| format!("have at most {most} fixes")),
        min_length_m.map(|least| format!("are at least {least} m long")),
        max_length_m.map(|most| format!("are at most {most} m long")),
        max_speed_mps.map(|most| format!("never exceed {most} m/s{approach}")),
    ];
    let boxes = boxes.map(|(verb, bounds)| bounds.map(|bounds| format!("{verb} {}", area(bounds))));
    sentence("We kept the trips that", parts.into_iter().chain(boxes))
}
