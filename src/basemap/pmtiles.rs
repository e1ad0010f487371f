//! Finding one tile in a PMTiles file. Only the directories on the way to it are read.
//!
//! The library's own reader lists every tile first, and trusts each count that it reads.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use lru::LruCache;
use pmtiles2::{Compression, Header, util};

use super::TileId;

/// No directory, tile or description may unpack to more.
const MOST_BYTES: u64 = 8 << 20;
/// The most entries of one directory, and of all that are kept together.
const MOST_ENTRIES: usize = 1 << 20;
/// Real files have two levels of directories. A damaged one may lead in a ring.
const MOST_LEVELS: usize = 4;

pub(super) struct Reader {
    pub header: Header,
    file: File,
    /// By their offsets in the file.
    directories: LruCache<u64, Vec<Entry>>,
    kept_entries: usize,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    first_tile: u64,
    /// How many tiles in a row share its bytes. With 0, the bytes are another directory.
    run: u64,
    length: u64,
    offset: u64,
}

impl Reader {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let header = Header::from_reader(&mut file)?;
        let root = (header.root_directory_offset, header.root_directory_length);
        let mut reader = Self { header, file, directories: LruCache::unbounded(), kept_entries: 0 };
        reader.entry(root, 0)?;
        Ok(reader)
    }

    /// The JSON that describes the file.
    pub fn metadata(&mut self) -> io::Result<Vec<u8>> {
        let part = (self.header.json_metadata_offset, self.header.json_metadata_length);
        self.unpack(part, self.header.internal_compression)
    }

    /// `None` if the file does not have it.
    pub fn tile(&mut self, tile: TileId) -> io::Result<Option<Vec<u8>>> {
        let number = util::tile_id(tile.zoom, tile.x.into(), tile.y.into());
        let mut directory = (self.header.root_directory_offset, self.header.root_directory_length);
        for _ in 0..MOST_LEVELS {
            let Some(entry) = self.entry(directory, number)? else { return Ok(None) };
            let part = |start: u64| (start.saturating_add(entry.offset), entry.length);
            match entry.run {
                0 => directory = part(self.header.leaf_directories_offset),
                run if number - entry.first_tile >= run => return Ok(None),
                _ => {
                    let part = part(self.header.tile_data_offset);
                    return self.unpack(part, self.header.tile_compression).map(Some);
                }
            }
        }
        Err(io::ErrorKind::InvalidData.into())
    }

    /// The last entry of a directory that starts at or before the tile with this `number`.
    fn entry(&mut self, directory: (u64, u64), number: u64) -> io::Result<Option<Entry>> {
        if !self.directories.contains(&directory.0) {
            let bytes = self.unpack(directory, self.header.internal_compression)?;
            let entries = entries(&bytes).ok_or(io::ErrorKind::InvalidData)?;
            self.kept_entries += entries.len();
            while self.kept_entries > MOST_ENTRIES
                && let Some((_, oldest)) = self.directories.pop_lru()
            {
                self.kept_entries -= oldest.len();
            }
            self.directories.put(directory.0, entries);
        }
        let entries = self.directories.get(&directory.0).map_or(&[][..], Vec::as_slice);
        Ok(entries[..entries.partition_point(|entry| entry.first_tile <= number)].last().copied())
    }

    fn unpack(
        &mut self,
        (offset, length): (u64, u64),
        packing: Compression,
    ) -> io::Result<Vec<u8>> {
        self.file.seek(SeekFrom::Start(offset))?;
        let (mut packed, mut bytes) = ((&self.file).take(length), Vec::new());
        util::decompress(packing, &mut packed)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
        let fits = bytes.len() as u64 <= MOST_BYTES;
        if fits { Ok(bytes) } else { Err(io::ErrorKind::InvalidData.into()) }
    }
}

/// A directory is its number of entries, and then one column after another.
fn entries(mut bytes: &[u8]) -> Option<Vec<Entry>> {
    let count = usize::try_from(varint(&mut bytes)?).ok();
    let count = count.filter(|&count| count <= MOST_ENTRIES.min(bytes.len() / 4))?;
    let (mut entries, mut tile, mut end) = (vec![Entry::default(); count], 0u64, 0u64);
    for entry in &mut entries {
        tile = tile.checked_add(varint(&mut bytes)?)?;
        entry.first_tile = tile;
    }
    for entry in &mut entries {
        entry.run = varint(&mut bytes)?;
    }
    for entry in &mut entries {
        entry.length = varint(&mut bytes)?;
    }
    for entry in &mut entries {
        // Offsets are stored plus one. A zero means straight after the entry before.
        entry.offset = varint(&mut bytes)?.checked_sub(1).unwrap_or(end);
        end = entry.offset.checked_add(entry.length)?;
    }
    Some(entries)
}

/// Takes a number off the front: seven bits a byte, the lowest first.
fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)?;
    let digits = bytes.split_off(..=last)?;
    Some(digits.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use pmtiles2::{PMTiles, TileType};

    use super::*;

    const TILE: TileId = TileId { zoom: 15, x: 5241, y: 12_667 };

    /// A file whose root directory is these numbers, and whose only tile is `sea`.
    fn with_root(numbers: &[u64]) -> io::Result<Reader> {
        let mut root = Vec::new();
        for mut number in numbers.iter().copied() {
            while number >= 0x80 {
                root.push(number as u8 | 0x80);
                number >>= 7;
            }
            root.push(number as u8);
        }
        let header = Header {
            root_directory_offset: 130,
            root_directory_length: root.len() as u64,
            leaf_directories_offset: 130,
            tile_data_offset: 127,
            internal_compression: Compression::None,
            tile_compression: Compression::None,
            ..Header::default()
        };
        let mut file = tempfile::NamedTempFile::new()?;
        header.to_writer(&mut file)?;
        file.write_all(&[b"sea", &root[..]].concat())?;
        Reader::open(file.path())
    }

    #[test]
    fn a_run_of_billions_of_tiles_is_one_entry() {
        let mut reader = with_root(&[1, 0, 4_000_000_000, 3, 1]).unwrap();
        assert_eq!(reader.tile(TILE).unwrap().unwrap(), b"sea");
        assert_eq!(reader.tile(TileId { zoom: 17, ..TILE }).unwrap(), None);
        assert_eq!(reader.kept_entries, 1);
    }

    #[test]
    fn a_false_count_an_overflow_and_a_ring_of_directories_are_errors() {
        assert!(with_root(&[1 << 60, 0, 1, 3, 1]).is_err());
        assert!(with_root(&[2, u64::MAX, 1, 1, 1, 3, 3, 1, 1]).is_err());
        assert!(with_root(&[1, 0, 0, 5, 1]).unwrap().tile(TILE).is_err());
    }

    #[test]
    fn finds_tiles_through_leaf_directories_and_reads_only_those() {
        // Uneven gaps keep the directory from packing so well that it fits the root.
        let tile = |n: u32| TileId { zoom: 12, x: n.wrapping_mul(2_654_435_761) >> 20, y: n / 8 };
        let mut archive = PMTiles::new(TileType::Png, Compression::None);
        for (n, TileId { zoom, x, y }) in (0..30_000).map(|n| (n, tile(n))) {
            archive.add_tile(util::tile_id(zoom, x.into(), y.into()), n.to_string()).unwrap();
        }
        let mut file = tempfile::NamedTempFile::new().unwrap();
        archive.to_writer(&mut file).unwrap();
        let mut reader = Reader::open(file.path()).unwrap();
        assert_eq!(reader.tile(tile(12_345)).unwrap().unwrap(), b"12345");
        assert!(reader.directories.len() == 2 && reader.kept_entries < 10_000);
        for n in (0..30_000).step_by(97) {
            assert_eq!(reader.tile(tile(n)).unwrap().unwrap(), n.to_string().as_bytes());
        }
        assert_eq!(reader.tile(TileId { zoom: 12, x: 0, y: 4095 }).unwrap(), None);
    }
}
