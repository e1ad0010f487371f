//! One file, sample or member of an archive, opened as bytes or as text.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::PathBuf;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::archive::Archive;
use super::limits::{self, ByteCounter};
use super::shared_file::SharedFile;
use super::{Loader, Sample, partitions};
use crate::error::{Error, Fault, Message, Result};
use crate::trajectory::composed;

/// Enough of a file to tell its format and find its header.
const HEAD_BYTES: usize = 64 * 1024;

#[derive(Clone, Default)]
pub(super) struct Source {
    /// For a member, it goes on from its archive's.
    pub path: PathBuf,
    /// The object's name where the file gives none.
    pub name: String,
    /// As it is stored.
    pub bytes: usize,
    pub store: Store,
    /// ReadResults in a folder or an archive, not named by the user.
    pub in_folder: bool,
    /// The columns that the folders above it stand for, with their values.
    pub partitions: Vec<(String, String)>,
    /// Other files may hold more of the same table.
    pub is_part_of_table: bool,
}

#[derive(Clone, Default)]
pub(super) enum Store {
    #[default]
    Disk,
    Sample(Sample),
    Member(Archive, usize),
}

/// A source's bytes, unzipped if they were gzipped.
pub(super) struct Stream<'a> {
    pub head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
    was_gzipped: bool,
    /// Set from the start if the user has named it.
    encoding: OnceCell<&'static Encoding>,
    decoded_head: OnceCell<String>,
}

/// UTF-8, with U+FFFD for what could not be decoded.
pub(super) struct Text<'a> {
    pub head: String,
    pub reader: BufReader<Box<dyn Read + 'a>>,
    /// Reset it after each line or element.
    pub counter: ByteCounter,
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

    pub fn open<T>(&self, loader: &Loader, read: impl FnOnce(Stream) -> Result<T>) -> Result<T> {
        let (mut archive, damaged) = (None, self.io_fault(None));
        let stored: Box<dyn Read> = match &self.store {
            Store::Disk => Box::new(File::open(&self.path).map_err(damaged)?),
            Store::Sample(sample) => Box::new(sample.gzipped_table()),
            Store::Member(shared, number) => {
                Box::new(archive.insert(shared.clone()).member(*number).map_err(damaged)?)
            }
        };
        // A member's progress is that of its archive.
        let (packed, is_outermost) =
            (ByteCounter::default(), !matches!(self.store, Store::Member(..)));
        let report = |read, _| {
            loader.token.advance(read * usize::from(is_outermost)).map_err(io::Error::other)
        };
        let mut rest: Box<dyn Read> = Box::new(packed.around(stored, report));
        let mut head = head_of(&mut rest).map_err(damaged)?;
        let was_gzipped = head.starts_with(b"\x1f\x8b");
        if was_gzipped {
            let unzipped = MultiGzDecoder::new(Cursor::new(head).chain(rest));
            let check = move |_, unpacked| {
                limits::growth(self.growth(), packed.bytes(), unpacked).map(drop)
            };
            rest = Box::new(ByteCounter::default().around(unzipped, check));
            head = head_of(&mut rest).map_err(damaged)?;
        }
        let named =
            loader.options.encoding.as_ref().and_then(|name| Encoding::for_label(name.as_bytes()));
        let encoding = named.map(OnceCell::from).unwrap_or_default();
        read(Stream { head, rest, was_gzipped, encoding, decoded_head: OnceCell::new() })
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
            text.counter.reset();
            let filled = text.reader.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut block);
            let whole = filled.and_then(|_| text.reader.read_until(b'\n', &mut block));
            whole.map_err(self.io_fault(Some(number)))?;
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

    pub fn fault(&self, line: Option<u64>, cause: impl Into<Message>) -> Error {
        self.error(line, Fault::Other(cause.into()))
    }

    pub fn io_fault<E: std::error::Error>(&self, line: Option<u64>) -> impl Fn(E) -> Error + Copy {
        move |error| self.fault(line, error.to_string())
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
    pub fn seekable(self, source: &Source) -> Result<SharedFile> {
        let file = || {
            if matches!(source.store, Store::Disk) && !self.was_gzipped && source.path.is_file() {
                return File::open(&source.path);
            }
            let mut file = tempfile::tempfile()?;
            io::copy(&mut self.bytes(), &mut file).map(|_| file)
        };
        file().and_then(SharedFile::new).map_err(source.io_fault(None))
    }

    fn encoding(&self) -> &'static Encoding {
        self.encoding.get_or_init(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&self.head, false);
            detector.guess(None, Utf8Detection::Allow)
        })
    }

    /// That of its text, unless that is Unicode.
    pub fn legacy_encoding(&self) -> Option<&'static Encoding> {
        Some(self.encoding()).filter(|&own| own != UTF_8 && Encoding::for_bom(&self.head).is_none())
    }

    /// Past any spaces, and past the separator that a sequence of GeoJSON texts has before each.
    pub fn start_of_text(&self) -> &str {
        let head = self.decoded_head.get_or_init(|| self.encoding().decode(&self.head).0.into());
        head.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{1e}')
    }

    pub fn text(self, source: &Source) -> Result<Text<'a>> {
        let mut decoded = DecodeReaderBytesBuilder::new()
            .encoding(Some(self.encoding()))
            .bom_override(true)
            .strip_bom(true)
            .build(self.bytes());
        let start = head_of(&mut decoded).map_err(source.io_fault(None))?;
        let (head, counter) = (String::from_utf8_lossy(&start).into(), ByteCounter::default());
        let limited = Box::new(counter.limiting(Cursor::new(start).chain(decoded)));
        Ok(Text { head, reader: BufReader::with_capacity(HEAD_BYTES, limited), counter })
    }
}
