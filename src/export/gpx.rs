//! Fixes as GPX 1.1, a track for each leg. What GPX has no element for goes into its extensions.

use std::io::{self, Write};

use super::fixes::Extra;
use crate::trajectory::{Dataset, Label};

fn xml(text: &str) -> String {
    let one = |c: char| match c {
        '<' | '>' | '&' | '"' | '\n' | '\r' | '\t' => format!("&#{};", u32::from(c)),
        // XML cannot hold these.
        ..' ' | '\u{fffe}' | '\u{ffff}' => " ".into(),
        _ => c.into(),
    };
    text.chars().map(one).collect()
}

pub(super) fn write(data: &Dataset, extras: &[Extra], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<gpx version="1.1" creator="whither" xmlns="http://www.topografix.com/GPX/1/1" xmlns:whither="urn:whither:gpx:1">"#
    )?;
    for leg in &data.legs {
        let Label { object, trip, mode, .. } = &leg.label;
        let (object, trip) = (xml(object), xml(trip));
        write!(
            out,
            "<trk><name>{object} {}</name>",
            if leg.label.is_trip() { &trip } else { "(pause)" }
        )?;
        mode.iter().try_for_each(|mode| write!(out, "<type>{}</type>", xml(mode)))?;
        writeln!(
            out,
            r#"<extensions><whither:leg object="{object}" trip="{trip}"/></extensions><trkseg>"#
        )?;
        for fix in leg.fixes.clone() {
            let values = extras
                .iter()
                .map(|extra| (&extra.name, (extra.cell)(fix).written(xml)))
                .filter(|(_, value)| !value.is_empty());
            let (heights, others): (Vec<_>, Vec<_>) = values.partition(|(name, value)| {
                *name == "ele" && value.parse::<f64>().is_ok_and(f64::is_finite)
            });
            write!(
                out,
                r#"<trkpt lat="{}" lon="{}">"#,
                data.positions[fix].lat, data.positions[fix].lon
            )?;
            heights.iter().try_for_each(|(_, metres)| write!(out, "<ele>{metres}</ele>"))?;
            data.times[fix]
                .timestamp()
                .iter()
                .try_for_each(|time| write!(out, "<time>{time}</time>"))?;
            if !others.is_empty() {
                write!(out, "<extensions>")?;
                others.iter().try_for_each(|(name, value)| {
                    write!(out, r#"<whither:value column="{}">{value}</whither:value>"#, xml(name))
                })?;
                write!(out, "</extensions>")?;
            }
            writeln!(out, "</trkpt>")?;
        }
        writeln!(out, "</trkseg></trk>")?;
    }
    writeln!(out, "</gpx>")
}
