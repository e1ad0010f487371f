//! What is past a stated limit is refused, and a file reaches nothing outside itself.

use crate::program::Scratch;
use crate::specimens::{gzipped, zipped};

#[test]
fn deep_nesting_and_endless_lines_are_refused() {
    let scratch = Scratch::with(&[
        ("deep.gpx", &("<gpx>".to_owned() + &"<a>".repeat(200))),
        ("deep.json", &("[".repeat(200) + &"]".repeat(200))),
        ("long.csv", &("lat,lon\n47,8\n".to_owned() + &"7".repeat(65 << 20))),
    ]);
    for (name, limit) in [("deep.gpx", "128"), ("deep.json", "128"), ("long.csv", "64 MB")] {
        assert!(scratch.refusal(&format!("info {name}")).contains(limit), "{name}");
    }
}

#[test]
fn archives_that_grow_a_thousand_times_are_refused_also_within_each_other() {
    let (scratch, table) =
        (Scratch::with(&[]), "lat,lon\n".to_owned() + &"47.1,8.5\n".repeat(400_000));
    scratch.write("twice.zip", zipped(&[("a.zip", &zipped(&[("a.csv", table.as_bytes())]))]));
    scratch.write("both.zip", zipped(&[("a.csv.gz", &gzipped(table.as_bytes()))]));
    scratch
        .write("once.csv.gz", gzipped(&[&b"lat,lon\n47,8\n"[..], &vec![b'\n'; 40 << 20]].concat()));
    for name in ["twice.zip", "both.zip", "once.csv.gz"] {
        assert!(scratch.refusal(&format!("info {name}")).contains("1,000 times"), "{name}");
    }
}

#[test]
fn entities_stay_text_and_links_are_not_followed() {
    let point = "<trkpt lat='47' lon='8'><name>&own; &amp; &#233;</name></trkpt>";
    let scratch = Scratch::with(&[
        (
            "a.gpx",
            &format!(
                "<!DOCTYPE gpx [<!ENTITY own SYSTEM 'link.kml'>]><gpx><trk><trkseg>{point}</trkseg></trk></gpx>"
            ),
        ),
        ("link.kml", "<kml><NetworkLink><Link><href>a.gpx</href></Link></NetworkLink></kml>"),
    ]);
    scratch.json("convert a.gpx --out a.csv");
    assert_eq!(scratch.column("a.csv", "name"), ["&own; & é"]);
    assert!(scratch.refusal("info link.kml").contains("no points or lines"));
}
