//! One short walk in Zurich, in every format.

use std::io::{Cursor, Write};

/// Latitudes at longitude 8.54, a minute apart from 10:00 UTC on 15 June 2024.
const LATS: [&str; 3] = ["47.37", "47.371", "47.372"];
const START_S: usize = 1_718_445_600;

/// `template` for each fix, with `LAT`, `MIN` and `UNIX` filled in, and `E7` for the latitude as an integer.
pub fn each(template: &str, between: &str) -> String {
    let fill = |(minute, lat): (usize, &&str)| {
        let text = template.replace("LAT", lat).replace("MIN", &format!("0{minute}"));
        text.replace("UNIX", &(START_S + 60 * minute).to_string())
            .replace("E7#", &(473_700_000 + 10_000 * minute).to_string())
    };
    LATS.iter().enumerate().map(fill).collect::<Vec<_>>().join(between)
}

pub fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn gzipped(content: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    gzip.write_all(content).unwrap();
    gzip.finish().unwrap()
}

pub fn table(header: &str, row: &str) -> String {
    format!("{header}\n{}\n", each(row, "\n"))
}

fn xlsx() -> Vec<u8> {
    let text = |text: &str| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
    let days = |minute: usize| 45_458.5 + minute as f64 / 1440.0;
    let row = |(minute, lat)| {
        format!(
            r#"<row><c s="1"><v>{}</v></c><c><v>{lat}</v></c><c><v>8.54</v></c></row>"#,
            days(minute)
        )
    };
    let rows: String = LATS.iter().enumerate().map(row).collect();
    let sheet = format!(
        "<worksheet><sheetData><row>{}</row><row>{}</row>{rows}</sheetData></worksheet>",
        text("My walk"),
        ["Time", "Lat", "Lon"].map(text).concat()
    );
    let link = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    zipped(&[
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml").as_bytes()),
        ("xl/workbook.xml", br#"<workbook xmlns:r="r"><sheets><sheet name="A" sheetId="1" r:id="r1"/></sheets></workbook>"#),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/a.xml").as_bytes()),
        ("xl/styles.xml", br#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>"#),
        ("xl/worksheets/a.xml", sheet.as_bytes()),
    ])
}

fn fit() -> Vec<u8> {
    // A definition of `record` with its time, latitude and longitude, then the records.
    let mut messages = vec![0x40, 0, 0, 20, 0, 3, 253, 4, 0x86, 0, 4, 0x85, 1, 4, 0x85];
    for (minute, lat) in LATS.iter().enumerate() {
        let angle = |degrees: f64| (degrees / 180.0 * 2f64.powi(31)).round() as u32;
        messages.push(0);
        messages.extend(
            [
                (START_S + 60 * minute - 631_065_600) as u32,
                angle(lat.parse().unwrap()),
                angle(8.54),
            ]
            .map(u32::to_le_bytes)
            .concat(),
        );
    }
    let file =
        [&[12, 0x10, 100, 0][..], &(messages.len() as u32).to_le_bytes(), b".FIT", &messages]
            .concat();
    let sum = file.iter().fold(0u16, |sum, &byte| {
        (0..8).fold(sum ^ u16::from(byte), |sum, _| (sum >> 1) ^ ((sum & 1) * 0xa001))
    });
    [&file[..], &sum.to_le_bytes()].concat()
}

fn nmea() -> String {
    let signed =
        |body: String| format!("${body}*{:02X}\r\n", body.bytes().fold(0, |sum, byte| sum ^ byte));
    let both = |minute: usize| {
        let place = format!("47{:.4},N,00832.4000,E", 22.2 + 0.06 * minute as f64);
        signed(format!("GPGGA,100{minute}00.00,{place},1,08,1.0,400.0,M,47.0,M,,"))
            + &signed(format!("GNRMC,100{minute}00.00,A,{place},3.6,0.0,150624,,,A"))
    };
    (0..3).map(both).collect()
}

pub fn all() -> Vec<(&'static str, Vec<u8>)> {
    let iso =
        |template: &str, between| each(&template.replace("ISO", "2024-06-15T10:MIN:00Z"), between);
    let kml = format!(
        "<kml><Placemark><gx:Track>{}{}</gx:Track></Placemark></kml>",
        iso("<when>ISO</when>", ""),
        each("<gx:coord>8.54 LAT 0</gx:coord>", "")
    );
    let gpx = format!(
        "<gpx><trk><trkseg>{}</trkseg></trk></gpx>",
        iso("<trkpt lat='LAT' lon='8.54'><time>ISO</time></trkpt>", "\n")
    );
    let point = r#"{"type":"Feature","properties":{"time":"ISO"},"geometry":{"type":"Point","coordinates":[8.54,LAT]}}"#;
    let (line, times) = (each("[8.54,LAT]", ","), iso(r#""ISO""#, ","));
    let texts = [
        ("gpx", gpx.clone()),
        ("kml track", kml.clone()),
        (
            "kml points",
            format!(
                "<kml>{}</kml>",
                iso(
                    "<Placemark><TimeStamp><when>ISO</when></TimeStamp><Point><coordinates>8.54, LAT</coordinates></Point></Placemark>",
                    ""
                )
            ),
        ),
        (
            "tcx",
            format!(
                "<TrainingCenterDatabase><Activity>{}</Activity></TrainingCenterDatabase>",
                iso(
                    "<Trackpoint><Time>ISO</Time><Position><LatitudeDegrees>LAT</LatitudeDegrees><LongitudeDegrees>8.54</LongitudeDegrees></Position></Trackpoint>",
                    ""
                )
            ),
        ),
        ("nmea", nmea()),
        (
            "geojson points",
            format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, iso(point, ",")),
        ),
        ("geojson sequence", iso(&format!("\u{1e}{point}"), "\n")),
        (
            "coordTimes",
            format!(
                r#"{{"type":"Feature","geometry":{{"type":"LineString","coordinates":[{line}]}},"properties":{{"coordTimes":[{times}]}}}}"#
            ),
        ),
        (
            "fourth coordinate",
            format!(
                r#"{{"type":"LineString","coordinates":[{}]}}"#,
                each("[8.54,LAT,400,UNIX]", ",")
            ),
        ),
        (
            "moving feature",
            format!(
                r#"{{"type":"Feature","temporalGeometry":{{"type":"MovingPoint","coordinates":[{line}],"datetimes":[{times}]}}}}"#
            ),
        ),
        ("json records", format!("[{}]", each(r#"{"ts":UNIX,"at":{"lat":LAT,"lng":8.54}}"#, ","))),
        (
            "google records",
            format!(
                r#"{{"locations":[{}]}}"#,
                each(r#"{"timestampMs":"UNIX000","latitudeE7":E7#,"longitudeE7":85400000}"#, ",")
            ),
        ),
        (
            "google timeline",
            format!(
                r#"{{"semanticSegments":[{{"timelinePath":[{}]}}]}}"#,
                iso(r#"{"point":"LAT°, 8.54°","time":"ISO"}"#, ",")
            ),
        ),
        (
            "nested records",
            format!(
                r#"{{"points":[{}],"user":"a"}}"#,
                each(r#"{"time":UNIX,"data":{"lat":LAT,"lon":8.54}}"#, ",")
            ),
        ),
        (
            "prefixed date and time",
            table("GMT Date,GMT Time,lat,lon", "2024-06-15,10:MIN:00,LAT,8.54"),
        ),
        (
            "local time beside utc",
            table("Date,UTC Time,Local Time,lat,lon", "2024-06-15,22:MIN,12:MIN,LAT,8.54"),
        ),
        (
            "day 0 and midnight",
            table("Date,Time,lat,lon", "2024-06-15 00:00:00,1899-12-30 12:MIN:00,LAT,8.54"),
        ),
        (
            "other times",
            table(
                "t,start_time,created_at,captured_at,lat,lon,mode",
                "MIN,2024-06-15 11:00,2024-06-15 17:MIN,2024-06-15 12:MIN,LAT,8.54,A",
            ),
        ),
        ("digits of a date", table("time,lat,lon,objectid", "2024061512MIN00.000,LAT,8.54,MIN")),
        ("measured line", format!("geom\n\"LINESTRING M ({})\"\n", each("8.54 LAT UNIX", ","))),
        (
            "line with a span",
            format!(
                r#"{{"type":"Feature","geometry":{{"type":"LineString","coordinates":[{line}]}},"properties":{{"started_at":1718445600,"finished_at":1718445720}}}}"#
            ),
        ),
        ("wkt", table("t,geometry", "UNIX,POINT (8.54 LAT)")),
        ("pair", table("time,latlng", "UNIX,\"(LAT, 8.54)\"")),
        ("aligned", table("time       lat   lon", "UNIX   LAT  8.54")),
        (
            "parts of a clock",
            table("year,month,day,hour,minute,lat,lon", "2024,6,15,12,MIN,LAT,8.54"),
        ),
        ("zone column", table("time,tz,lat,lon", "2024-06-15 19:MIN,Asia/Tokyo,LAT,8.54")),
        (
            "unknown names",
            table(
                "OBJECTID,logged,fix_latitude,fix_longitude",
                "1MIN,15.06.2024 12:MIN CEST,LAT,8.54",
            ),
        ),
        ("title about positions", table("Columns: time, lat, lon\ntime;lat;lon", "UNIX;LAT;8,54")),
    ];
    let utf16: Vec<_> = ("\u{feff}".to_owned() + &table("time\tlat\tlon", "UNIX\tLAT\t8.54"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let binaries = [
        ("xlsx", xlsx()),
        ("fit", fit()),
        ("kmz", zipped(&[("doc.kml", kml.as_bytes())])),
        (
            "gz in zip",
            zipped(&[
                ("a/walk.fit.gz", &gzipped(&fit())),
                ("__MACOSX/a/._walk.gpx", gpx.as_bytes()),
                ("photo.jpg", b"\xff\xd8"),
            ]),
        ),
        ("utf-16", utf16),
    ];
    texts.into_iter().map(|(name, text)| (name, text.into_bytes())).chain(binaries).collect()
}
