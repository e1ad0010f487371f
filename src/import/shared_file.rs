//! A file that several threads read at once. Clones of a `File` share one position.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, Length};

#[derive(Clone)]
pub(super) struct SharedFile {
    file: Arc<Mutex<File>>,
    pub length: u64,
    position: u64,
}

impl SharedFile {
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Self { length: file.metadata()?.len(), file: Arc::new(Mutex::new(file)), position: 0 })
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(self.position))?;
        file.read(buffer).inspect(|&read| self.position += read as u64)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<Self>;

    fn get_read(&self, position: u64) -> Result<Self::T> {
        Ok(BufReader::new(Self { position, ..self.clone() }))
    }

    fn get_bytes(&self, position: u64, length: usize) -> Result<Bytes> {
        if position.saturating_add(length as u64) > self.length {
            return Err(ParquetError::EOF("a page reaches past the end".into()));
        }
        let mut bytes = vec![0; length];
        Self { position, ..self.clone() }.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
