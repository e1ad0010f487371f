//! Fixes as GPX 1.1, a track for each leg. What GPX has no element for goes into its extensions.

use std::io::{self, Write};

use super::{Table, xml};
use crate::trajectory::{Dataset, Label};

const ROOT: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" creator="whither" xmlns="http://www.topografix.com/GPX/1/1" xmlns:whither="urn:whither:gpx:1">"#;

/// `fixes` is the table of all the fixes of `data`.
pub(super) fn write(data: &Dataset, fixes: Table, out: &mut dyn Write) -> io::Result<()> {
    let mut rows = fixes.text_rows(xml::escape);
    let names = rows.next().unwrap_or_default();
    // The column of modes comes first, and GPX has an element for it.
    let first_extra = 5 + usize::from(data.legs.iter().any(|leg| leg.label.mode.is_some()));
    writeln!(out, "{ROOT}")?;
    for leg in &data.legs {
        let Label { object, trip, mode, .. } = &leg.label;
        let (object, trip) = (xml::escape(object), xml::escape(trip));
        let name = if leg.label.is_trip() { &trip } else { "(pause)" };
        write!(out, "<trk><name>{object} {name}</name>")?;
        mode.iter().try_for_each(|mode| write!(out, "<type>{}</type>", xml::escape(mode)))?;
        write!(out, r#"<extensions><whither:leg object="{object}" trip="{trip}"/></extensions>"#)?;
        writeln!(out, "<trkseg>")?;
        for row in rows.by_ref().take(leg.fixes.len()) {
            let (time, lat, lon) = (&row[2], &row[3], &row[4]);
            write!(out, r#"<trkpt lat="{lat}" lon="{lon}">"#)?;
            let mut others = String::new();
            for (name, value) in names.iter().zip(&row).skip(first_extra) {
                if name == "ele" && value.parse().is_ok_and(f64::is_finite) {
                    write!(out, "<ele>{value}</ele>")?;
                } else if !value.is_empty() {
                    others += &format!(r#"<whither:value column="{name}">{value}</whither:value>"#);
                }
            }
            for (tag, content) in [("time", time), ("extensions", &others)] {
                if !content.is_empty() {
                    write!(out, "<{tag}>{content}</{tag}>")?;
                }
            }
            writeln!(out, "</trkpt>")?;
        }
        writeln!(out, "</trkseg></trk>")?;
    }
    writeln!(out, "</gpx>")
}
