//! One file, sample or member of an archive, opened as bytes or as text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::PathBuf;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::archive::Archive;
use super::limits::{self, Meter};
use super::{Job, Sample, partitions};
use crate::error::{Error, Fault, Message, Result};
use crate::trajectory::composed;

/// Enough of a file to tell its format and find its header.
const HEAD_BYTES: usize = 64 * 1024;

#[derive(Clone)]
pub(super) struct Source {
    /// For a member, it goes on from its archive's.
    pub path: PathBuf,
    /// The object's name where the file gives none.
    pub name: String,
    /// As it is stored.
    pub bytes: usize,
    pub store: Store,
    /// Found in a folder or an archive, not named by the user.
    pub in_folder: bool,
    /// The columns that the folders above it stand for, with their values.
    pub partitions: Vec<(String, String)>,
    /// Other files may hold more of the same table.
    pub is_part_of_table: bool,
}

#[derive(Clone)]
pub(super) enum Store {
    Disk,
    Sample(Sample),
    Member(Archive, usize),
}

/// A source's bytes, unzipped if they were gzipped.
pub(super) struct Stream<'a> {
    pub head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
    was_gzipped: bool,
}

/// UTF-8, with U+FFFD for what could not be decoded.
pub(super) struct Text<'a> {
    pub head: String,
    pub reader: BufReader<Box<dyn Read + 'a>>,
    /// Reset it after each line or element.
    pub meter: Meter,
    /// What it was decoded from, unless that is Unicode.
    pub legacy: Option<&'static Encoding>,
}

fn head_of(reader: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD_BYTES);
    reader.take(HEAD_BYTES as u64).read_to_end(&mut head).map(|_| head)
}

impl Source {
    pub fn new(path: PathBuf, store: Store, bytes: usize, in_folder: bool) -> Self {
        let is_gzipped = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
        let unzipped = if is_gzipped { path.with_extension("") } else { path.clone() };
        let name = unzipped.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let partitions = partitions::of(&path);
        let of_table = &partitions[partitions.len().saturating_sub(partitions::depth(&path))..];
        let is_shard = partitions::is_shard(&path, !of_table.is_empty());
        let is_part_of_table = is_shard || in_folder && !of_table.is_empty();
        let in_table = || partitions::object(&path, (!is_shard).then_some(&*name), of_table);
        let name = composed(is_part_of_table.then(in_table).flatten().as_ref().unwrap_or(&name))
            .into_owned();
        Self { path, name, bytes, store, in_folder, partitions, is_part_of_table }
    }

    pub fn sample(&self) -> Option<Sample> {
        if let Store::Sample(sample) = self.store { Some(sample) } else { None }
    }

    /// How many times their size on the disk the archives around it have become.
    pub fn growth(&self) -> f64 {
        if let Store::Member(archive, _) = &self.store { archive.growth } else { 1.0 }
    }

    pub fn open<T>(&self, job: &Job, read: impl FnOnce(Stream) -> Result<T>) -> Result<T> {
        let (mut archive, damaged) = (None, |error| self.fault(None, error));
        let stored: Box<dyn Read> = match &self.store {
            Store::Disk => Box::new(File::open(&self.path).map_err(damaged)?),
            Store::Sample(sample) => Box::new(sample.gzipped_table()),
            Store::Member(shared, number) => {
                Box::new(archive.insert(shared.clone()).member(*number).map_err(damaged)?)
            }
        };
        // A member's progress is that of its archive.
        let (packed, is_outermost) = (Meter::default(), !matches!(self.store, Store::Member(..)));
        let report =
            |read, _| job.token.advance(read * usize::from(is_outermost)).map_err(io::Error::other);
        let mut rest: Box<dyn Read> = Box::new(packed.around(stored, report));
        let mut head = head_of(&mut rest).map_err(damaged)?;
        let was_gzipped = head.starts_with(b"\x1f\x8b");
        if was_gzipped {
            let unzipped = MultiGzDecoder::new(Cursor::new(head).chain(rest));
            let check = move |_, unpacked| {
                limits::growth(self.growth(), packed.bytes(), unpacked).map(drop)
            };
            rest = Box::new(Meter::default().around(unzipped, check));
            head = head_of(&mut rest).map_err(damaged)?;
        }
        read(Stream { head, rest, was_gzipped })
    }

    /// Calls `visit` with each line that is not empty, and its number.
    pub fn lines(
        &self,
        mut text: Text,
        mut visit: impl FnMut(u64, &str) -> Result<()>,
    ) -> Result<()> {
        let (mut block, mut number) = (Vec::with_capacity(2 * HEAD_BYTES), 1);
        loop {
            block.clear();
            text.meter.reset();
            let filled = text.reader.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut block);
            let whole = filled.and_then(|_| text.reader.read_until(b'\n', &mut block));
            whole.map_err(|error| self.fault(Some(number), error))?;
            if block.is_empty() {
                return Ok(());
            }
            let (lines, mut start) = (UTF_8.decode_without_bom_handling(&block).0, 0);
            for end in memchr::memchr2_iter(b'\n', b'\r', lines.as_bytes()).chain([lines.len()]) {
                let line = lines[start..end].trim_ascii();
                if !line.is_empty() {
                    visit(number, line)?;
                }
                number += u64::from(lines.as_bytes().get(end) == Some(&b'\n'));
                start = end + 1;
            }
        }
    }

    pub fn error(&self, line: Option<u64>, fault: Fault) -> Error {
        Error::File { file: self.path.display().to_string(), line, fault }
    }

    pub fn fault(&self, line: Option<u64>, cause: impl ToString) -> Error {
        self.error(line, Fault::Other(cause.to_string().into()))
    }

    pub fn no_tracks(&self, why: impl Into<Message>) -> Error {
        self.error(None, Fault::NoTracks(why.into()))
    }
}

impl<'a> Stream<'a> {
    pub fn bytes(self) -> impl Read + 'a {
        Cursor::new(self.head).chain(self.rest)
    }

    /// For formats that are not read from start to end. What is packed goes to a file with no name.
    pub fn seekable(self, source: &Source) -> Result<File> {
        let file = || {
            if matches!(source.store, Store::Disk) && !self.was_gzipped && source.path.is_file() {
                return File::open(&source.path);
            }
            let mut file = tempfile::tempfile()?;
            io::copy(&mut self.bytes(), &mut file)?;
            file.rewind().map(|()| file)
        };
        file().map_err(|error| source.fault(None, error))
    }

    pub fn text(self, source: &Source, job: &Job) -> Result<Text<'a>> {
        let named =
            job.options.encoding.as_ref().and_then(|name| Encoding::for_label(name.as_bytes()));
        let encoding = named.unwrap_or_else(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&self.head, false);
            detector.guess(None, Utf8Detection::Allow)
        });
        let legacy = Some(encoding)
            .filter(|&encoding| encoding != UTF_8 && Encoding::for_bom(&self.head).is_none());
        let mut decoded = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding))
            .bom_override(true)
            .strip_bom(true)
            .build(self.bytes());
        let (head, meter) =
            (head_of(&mut decoded).map_err(|error| source.fault(None, error))?, Meter::default());
        Ok(Text {
            head: UTF_8.decode_without_bom_handling(&head).0.into_owned(),
            reader: BufReader::with_capacity(
                HEAD_BYTES,
                Box::new(meter.limiting(Cursor::new(head).chain(decoded))),
            ),
            meter,
            legacy,
        })
    }
}
