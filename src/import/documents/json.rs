//! JSON as a stream of items: the members of its long lists, each parsed alone.

use std::fmt;
use std::io::Read;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::features::Features;
use super::{geojson, google, plain_point};
use crate::error::{Error, Result};
use crate::import::devices::Recorder;
use crate::import::formats::TextFormat;
use crate::import::limits::{ByteCounter, TOO_DEEP};
use crate::import::source::Text;
use crate::import::tables;
use crate::import::{FileTracks, Loader, Source, fields};
use crate::trajectory::Block;

pub(in crate::import) const FORMAT: TextFormat = TextFormat {
    name: "JSON, GeoJSON, Google's location history",
    endings: "json geojson geojsonl geojsons jsonl ndjson mfjson",
    recognises,
    read,
};

const BATCH_BYTES: usize = 1 << 19;
const NO_COMMENTS: &str = "JSON has no comments, and null stands for NaN or Infinity.";
const LISTS: [&str; 5] =
    ["features", "locations", "timelineObjects", "semanticSegments", "rawSignals"];
/// Lists of plain records, which share the other members of their object.
const NESTED: [&str; 6] = ["points", "positions", "data", "records", "track", "fixes"];

fn recognises(start: &str) -> bool {
    // A table's title may begin with a bracket too.
    let is_commented =
        start.starts_with(['/', '`']) && start.lines().take(10).any(|line| line.starts_with('{'));
    let first_item = start.strip_prefix('[').unwrap_or_default().trim_start();
    is_commented || start.starts_with('{') || first_item.starts_with(['{', '[', ']'])
}

/// What the items have turned out to be.
struct Items<'a> {
    features: Features,
    history: Recorder<'a>,
    /// Plain objects, as the rows of a table.
    records: Block,
    counter: ByteCounter,
    failure: Option<Error>,
    source: &'a Source,
}

fn read(source: &Source, text: Text, loader: &Loader) -> Result<FileTracks> {
    let mut items = Items {
        features: Features::default(),
        history: google::recorder(source, loader),
        records: Block::default(),
        counter: text.counter,
        failure: None,
        source,
    };
    let mut parser =
        serde_json::Deserializer::from_reader(std::io::BufReader::new(Unseparated(text.reader)));
    // There may be a document on each line.
    let outcome = loop {
        let parsed = Document(&mut items).deserialize(&mut parser);
        if parsed.is_err() || parser.end().is_ok() {
            break parsed;
        }
    };
    let Items { mut features, history, records, failure, .. } = items;
    let is_cut_short = match (failure, outcome) {
        (Some(error), _) => return Err(error),
        (None, Ok(())) => false,
        (None, Err(error)) if error.is_eof() => true,
        (None, Err(error)) => {
            let line = Some(error.line() as u64).filter(|&line| line > 0);
            let (cause, column) = (without_place(&error), error.column());
            let is_empty = features.is_empty() && records.is_empty() && history.fixes() == 0;
            let cause = match &*cause {
                "recursion limit exceeded" => TOO_DEEP.into(),
                _ if error.is_io() => cause,
                _ if is_empty && source.in_folder => {
                    return Err(source.no_tracks("it is not valid JSON."));
                }
                "expected value" => format!("there is no value at column {column}. {NO_COMMENTS}"),
                _ => format!("the JSON is damaged at column {column}: {cause}."),
            };
            return Err(source.fault(line, cause));
        }
    };
    if !features.is_empty() {
        features.others += records.len();
        features.finish(source, loader, is_cut_short)
    } else if history.fixes() > 0 || records.is_empty() {
        history.finish(is_cut_short, "this JSON holds no points, lines or location history.")
    } else {
        let mut part = tables::read_block(source, &records, None, loader)?;
        is_cut_short.then(|| part.report.warn(fields::ends_early(&source.name)));
        Ok(part)
    }
}

impl Items<'_> {
    fn add<E: de::Error>(&mut self, item: &Value) -> Result<(), E> {
        self.counter.reset();
        let added = if geojson::recognises(item) {
            geojson::add(item, &mut self.features).map_err(|cause| self.source.fault(None, cause))
        } else if google::recognises(item) {
            google::add(item, &mut self.history)
        } else {
            self.add_record(item, &[]);
            Ok(())
        };
        added.map_err(|error| E::custom(self.failure.insert(error)))
    }

    fn add_record(&mut self, record: &Value, shared: &[(String, String)]) {
        let cells = [&geojson::properties(record), shared].concat();
        match NESTED.iter().find_map(|&name| {
            record[name].as_array().filter(|list| list.iter().any(Value::is_object))
        }) {
            Some(list) => list.iter().for_each(|inner| self.add_record(inner, &cells)),
            None if cells.is_empty() => {}
            None => drop(self.records.push(fields::pairs(&cells))),
        }
    }
}

/// A tree takes many times the memory of its text, so the text is taken first, under its limit.
fn parsed<E: de::Error>(text: &RawValue) -> Result<Value, E> {
    serde_json::from_str(text.get()).map_err(|error| E::custom(without_place(&error)))
}

fn without_place(error: &serde_json::Error) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().into()
}

/// A list of items, or an object that is one or holds such lists.
struct Document<'a, 'b>(&'a mut Items<'b>);

impl<'de> DeserializeSeed<'de> for Document<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// Under a list's name there may be a plain value, which is no item.
macro_rules! passing_over {
    ($($visit:ident($($kind:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $kind)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for Document<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or a list")
    }

    passing_over!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let (mut pending, mut ending) = (Vec::<Box<RawValue>>::new(), None);
        while ending.is_none() || !pending.is_empty() {
            let (features, mut next, mut plain) = (&mut self.0.features, Vec::new(), 0);
            // Another core takes in one batch of points while this one finds the items of the next.
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    plain =
                        pending.iter().map_while(|item| plain_point::add(item, features)).count()
                });
                let mut bytes = 0;
                while ending.is_none() && bytes < BATCH_BYTES {
                    match list.next_element::<Box<RawValue>>() {
                        Ok(Some(item)) => {
                            bytes += item.get().len();
                            next.push(item);
                        }
                        last => ending = Some(last.map(drop)),
                    }
                    self.0.counter.reset();
                }
            });
            for item in &pending[plain..] {
                if plain_point::add(item, &mut self.0.features).is_none() {
                    self.0.add(&parsed(item)?)?;
                }
            }
            pending = next;
        }
        ending.unwrap_or(Ok(()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let (mut rest, mut has_lists) = (Map::new(), false);
        while let Some(name) = object.next_key::<String>()? {
            if LISTS.contains(&&*name) {
                object.next_value_seed(Document(self.0))?;
                has_lists = true;
            } else {
                rest.insert(name, parsed(&object.next_value::<Box<RawValue>>()?)?);
                geojson::note_crs(&rest, &mut self.0.features).map_err(|cause| {
                    de::Error::custom(self.0.failure.insert(self.0.source.fault(None, cause)))
                })?;
            }
        }
        if has_lists { Ok(()) } else { self.0.add(&rest.into()) }
    }
}

/// Puts a space for the separator of a GeoJSON text sequence, which cannot occur within JSON.
struct Unseparated<R>(R);

impl<R: Read> Read for Unseparated<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|&read| {
            buffer[..read].iter_mut().filter(|byte| **byte == 0x1e).for_each(|byte| *byte = b' ')
        })
    }
}
