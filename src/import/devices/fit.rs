//! Garmin's FIT. Its `record` messages are the fixes.

use std::io::Read;

use fitparser::de::{DecodeOption, FitObject, FitStreamProcessor};
use fitparser::profile::MesgNum;
use fitparser::{ErrorKind, FitDataRecord, Value};

use super::Recorder;
use crate::error::Result;
use crate::import::fields::DEGREES_PER_SEMICIRCLE;
use crate::import::formats::BinaryFormat;
use crate::import::panics::catch_panic;
use crate::import::{FileTracks, Loader, Source};
use crate::trajectory::Time;

pub(in crate::import) const FORMAT: BinaryFormat = BinaryFormat {
    name: "FIT",
    endings: "fit",
    recognises: |head| matches!(head.first(), Some(12 | 14)) && head.get(8..12) == Some(b".FIT"),
    read: |source, stream, loader| {
        catch_panic(source, || Ok(read(source, stream.bytes(), loader)?.into()))
    },
};

/// More than the longest message: 510 fields of 255 bytes.
const CHUNK_BYTES: usize = 1 << 18;

fn read(source: &Source, mut bytes: impl Read, loader: &Loader) -> Result<FileTracks> {
    let (mut recorder, mut decoder) = (Recorder::new(source, loader), FitStreamProcessor::new());
    decoder.add_option(DecodeOption::DropUnknownFields);
    let damaged = |error| source.fault(None, format!("the file is damaged: {error}."));
    let (mut buffer, mut start, mut is_whole, mut has_more) = (Vec::new(), 0, false, true);
    loop {
        if has_more && buffer.len() - start < CHUNK_BYTES {
            buffer.drain(..std::mem::take(&mut start));
            let read = bytes.by_ref().take(2 * CHUNK_BYTES as u64).read_to_end(&mut buffer);
            has_more = read.map_err(source.io_fault(None))? > 0;
        }
        let (rest, object) = match decoder.deserialize_next(&buffer[start..]) {
            Ok(next) => next,
            // Files are chained, and some have padding after the last.
            Err(error) if is_whole || matches!(*error, ErrorKind::UnexpectedEof(_)) => break,
            Err(error) => return Err(damaged(error)),
        };
        (start, is_whole) = (buffer.len() - rest.len(), matches!(object, FitObject::Crc(_)));
        match object {
            FitObject::DataMessage(message) => {
                add(&decoder.decode_message(message).map_err(damaged)?, &mut recorder)?
            }
            FitObject::Crc(_) => {
                decoder.reset();
                recorder.end_run();
            }
            FitObject::Header(_) | FitObject::DefinitionMessage(_) => {}
        }
    }
    recorder.finish(!is_whole, "it has no positions.")
}

fn add(message: &FitDataRecord, recorder: &mut Recorder) -> Result<()> {
    if message.kind() != MesgNum::Record {
        return Ok(());
    }
    let (mut lat, mut lon, mut time) = (None, None, Time::UNKNOWN);
    let degrees = |angle| Some(f64::from(angle) * DEGREES_PER_SEMICIRCLE);
    for field in message.fields() {
        match (field.name(), field.value()) {
            ("position_lat", &Value::SInt32(angle)) => lat = degrees(angle),
            ("position_long", &Value::SInt32(angle)) => lon = degrees(angle),
            ("timestamp", Value::Timestamp(at)) => time = Time::from_seconds(at.timestamp()),
            (_, Value::Timestamp(_) | Value::Array(_)) => {}
            (name, value) => recorder.note(name.trim_start_matches("enhanced_"), value),
        }
    }
    recorder.point(lat.zip(lon), Some(time))
}
