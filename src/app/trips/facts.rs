//! The data, and one trip or fix of it, in words.

use egui::Ui;
use jiff::tz::TimeZone;

use crate::app::theme::SMALL_TEXT;
use crate::app::widgets::{fact, heading, note, worded};
use crate::core::numbers::{count, duration, length, significant};
use crate::core::scene::ProjectedData;
use crate::core::{Dataset, Label, Leg, Time};

pub(super) const DAY_AND_MINUTE: &str = "%a %-d %b %Y, %H:%M";

pub(super) fn show(
    ui: &mut Ui,
    projected: &ProjectedData,
    selected: (Option<usize>, Option<&Leg>),
    shown: &mut Option<&'static str>,
) {
    let (summary, report) = (&projected.summary, &projected.data.report);
    heading(ui, "Data");
    fact(ui, "Fixes", count(summary.fixes));
    fact(ui, "Trips", count(summary.trips));
    fact(ui, "Objects", count(summary.objects));
    fact(ui, "Length of trips", length(summary.length_m));
    let zone = summary.zone();
    fact(ui, "From", local(summary.start, &zone, DAY_AND_MINUTE));
    fact(ui, "To", local(summary.end, &zone, DAY_AND_MINUTE));
    fact(ui, "Time zone", &summary.time_zone);

    heading(ui, "Selected trip");
    match selected {
        (Some(trip), _) => trip_facts(ui, projected, trip),
        (None, Some(pause)) => drop(note(ui, format!("{}.", trip_name(&pause.label)))),
        (None, None) => drop(note(ui, "Click a trip on the map or in the table.")),
    }

    heading(ui, "Skipped");
    for (&reason, &skipped) in &report.skipped {
        let text = egui::RichText::new(format!("{}: {reason}", count(skipped))).size(SMALL_TEXT);
        let button = ui.add(egui::Button::selectable(*shown == Some(reason), text).wrap());
        if button.on_hover_text("Shows them on the map.").clicked() {
            *shown = Some(reason).filter(|_| *shown != Some(reason));
        }
    }
    shown.take_if(|reason| !report.skipped.contains_key(reason));
    if report.skipped.is_empty() {
        note(ui, "Nothing.");
    }
    if !report.assumed.is_empty() {
        heading(ui, "Assumed");
        report.assumed.iter().take(50).for_each(|sentence| drop(note(ui, worded(sentence))));
    }
}

pub fn trip_facts(ui: &mut Ui, projected: &ProjectedData, number: usize) {
    let trip = projected.data.trip(number);
    fact(ui, "Object", &*trip.leg.label.object);
    fact(ui, "Trip", &*trip.leg.label.trip);
    if let Some(mode) = &trip.leg.label.mode {
        fact(ui, "Mode", &**mode);
    }
    fact(ui, "Start", local(trip.times[0], &trip.leg.zone, DAY_AND_MINUTE));
    let took = trip.duration_s().map(|seconds| format!(" in {}", duration(seconds)));
    fact(ui, "Length", length(projected.summary.lengths_m[number]) + &took.unwrap_or_default());
    fact(ui, "Fixes", count(trip.positions.len()));
    for name in projected.data.attributes.names.iter().take(12) {
        let Ok(cells) = projected.data.cells(name) else { continue };
        let [first, last] = [trip.leg.fixes.start, trip.leg.fixes.end - 1].map(cells);
        let value = if first == last { first.to_owned() } else { format!("{first} … {last}") };
        (!value.is_empty()).then(|| fact(ui, &name.chars().take(18).collect::<String>(), value));
    }
}

pub fn trip_name(label: &Label) -> String {
    if label.is_trip() {
        format!("Trip {} of {}", label.trip, label.object)
    } else {
        format!("A pause of {}", label.object)
    }
}

pub(super) fn fix_name(data: &Dataset, fix: usize) -> String {
    let leg = data.leg_of(fix);
    let time = local(data.times[fix], &leg.zone, DAY_AND_MINUTE);
    format!(
        "{}\n{time} · {} m/s",
        trip_name(&leg.label),
        significant(data.speeds_mps[fix].into(), 2)
    )
}

pub(super) fn local(time: Time, zone: &TimeZone, format: &str) -> String {
    time.in_zone(zone).map_or("no time".into(), |time| time.strftime(format).to_string())
}
