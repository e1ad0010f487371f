//! KML: tracks, lines, and points with times. Links to other files are never followed.

use super::features::{Features, Properties, Vertex};
use crate::error::Result;
use crate::import::formats::TextFormat;
use crate::import::source::Text;
use crate::import::xml::{self, Tag};
use crate::import::{FileTracks, Loader, Source};

pub(in crate::import) const FORMAT: TextFormat = TextFormat {
    name: "KML",
    endings: "kml",
    recognises: |start| xml::has_root(start, &["kml", "Document", "Folder", "Placemark"]),
    read,
};

/// The placemark under way. Its data may come before its geometry, or after.
#[derive(Default)]
struct Placemark {
    properties: Properties,
    folder: usize,
    time: String,
    points: Vec<Vertex>,
    lines: Vec<Line>,
}

#[derive(Default)]
struct Line {
    vertices: Vec<Vertex>,
    times: Vec<String>,
    series: Vec<(String, Vec<String>)>,
}

fn read(source: &Source, text: Text, loader: &Loader) -> Result<FileTracks> {
    let (mut features, mut mark, mut name) =
        (Features::default(), Placemark::default(), String::new());
    // The number and the name of the latest folder: people keep one for each object or day.
    let mut folder = (0, String::new());
    let is_cut_short = xml::walk(source, text, |path, tag| {
        match (path, tag, mark.lines.last_mut()) {
            ([.., "Folder"], Tag::Open(_), _) => folder = (folder.0 + 1, String::new()),
            ([.., "Folder", "name"], Tag::Close(text), _) => folder.1 = text.into(),
            ([.., "Placemark"], Tag::Open(_), _) => {
                let properties = vec![("folder".into(), folder.1.clone())];
                mark = Placemark { folder: folder.0, properties, ..Placemark::default() };
            }
            ([.., "Placemark", part @ "name"], Tag::Close(text), _)
            | ([.., "Placemark", "TimeSpan", part], Tag::Close(text), _) => {
                mark.properties.push(((*part).into(), text.into()))
            }
            ([.., "Placemark"], Tag::Close(_), _) => {
                let fits = |line: &Line| [0, line.vertices.len()].contains(&line.times.len());
                if !mark.lines.iter().all(fits) {
                    return Err(source.fault(None, "a track has not as many times as positions."));
                }
                std::mem::take(&mut mark).add_to(&mut features);
            }
            ([.., "Track" | "LineString"], Tag::Open(_), _) => mark.lines.push(Line::default()),
            ([.., "Track", "when"], Tag::Close(text), Some(line)) => line.times.push(text.into()),
            ([.., "Track", "coord"], Tag::Close(text), Some(line)) => {
                line.vertices.push(vertex(text.split([' ', ',']).filter(|part| !part.is_empty())));
            }
            ([.., "LineString", "coordinates"], Tag::Close(text), Some(line)) => {
                line.vertices.extend(tuples(text))
            }
            ([.., "Point", "coordinates"], Tag::Close(text), _) => mark.points.extend(tuples(text)),
            ([.., "Placemark", "TimeStamp", "when"], Tag::Close(text), _) => {
                mark.time = text.into()
            }
            ([.., "Data" | "SimpleData"], Tag::Open(element), _) => {
                name = element.attribute("name").unwrap_or_default()
            }
            ([.., "Data", "value"] | [.., "SimpleData"], Tag::Close(text), _) => {
                mark.properties.push((name.clone(), text.into()))
            }
            ([.., "SimpleArrayData"], Tag::Open(element), Some(line)) => {
                line.series.push((element.attribute("name").unwrap_or_default(), Vec::new()))
            }
            ([.., "SimpleArrayData", "value"], Tag::Close(text), Some(line)) => {
                line.series.last_mut().into_iter().for_each(|(_, values)| values.push(text.into()))
            }
            _ => {}
        }
        Ok(())
    })?;
    mark.add_to(&mut features);
    features.finish(source, loader, is_cut_short)
}

fn vertex<'a>(mut parts: impl Iterator<Item = &'a str>) -> Vertex {
    let [x, y] = [(); 2].map(|()| parts.next().unwrap_or_default().into());
    Vertex { x, y, time: String::new() }
}

/// People put spaces after the commas, where the format has none.
fn tuples(text: &str) -> Vec<Vertex> {
    let tight = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    tight.split_whitespace().map(|tuple| vertex(tuple.split(','))).collect()
}

impl Placemark {
    fn add_to(self, features: &mut Features) {
        for point in self.points {
            let point = Vertex { time: self.time.clone(), ..point };
            features.point(&point, &self.properties, self.folder);
        }
        for Line { mut vertices, times, series } in self.lines {
            vertices.iter_mut().zip(times).for_each(|(vertex, time)| vertex.time = time);
            features.line(vertices.into_iter(), &self.properties, &series);
        }
    }
}
