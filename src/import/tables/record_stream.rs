//! A table's rows, in chunks that can each be read without those before.

use std::collections::VecDeque;

use super::record::Record;
use super::row_batch::RowBatch;
use crate::error::Result;

/// Fills the record with the next row. False at the end.
pub(super) type NextRecord<'a> = dyn FnMut(&mut Record) -> Result<bool> + 'a;
pub(super) type Batch<'a> = Box<dyn RowBatch + 'a>;
/// The work for one thread.
pub(super) type Chunk<'a> = Box<dyn Iterator<Item = Result<Batch<'a>>> + Send + 'a>;

pub(super) struct RecordStream<'a> {
    /// These rows come first.
    pub read_ahead: VecDeque<Record>,
    current: Box<NextRecord<'a>>,
    /// The rest of the chunk that has been begun.
    begun: Option<Chunk<'a>>,
    chunks: Box<dyn Iterator<Item = Result<Chunk<'a>>> + 'a>,
}

impl<'a> RecordStream<'a> {
    /// Rows that can only be read from first to last.
    pub fn sequential(next: impl FnMut(&mut Record) -> Result<bool> + 'a) -> Self {
        Self { current: Box::new(next), ..Self::of(std::iter::empty()) }
    }

    pub fn of(chunks: impl Iterator<Item = Result<Chunk<'a>>> + 'a) -> Self {
        let (current, chunks) = (Box::new(|_: &mut _| Ok(false)), Box::new(chunks));
        Self { read_ahead: VecDeque::new(), current, begun: None, chunks }
    }

    /// The next row of the batch that has been begun.
    pub fn next_in_batch(&mut self, record: &mut Record) -> Result<bool> {
        let Some(next) = self.read_ahead.pop_front() else { return (self.current)(record) };
        *record = next;
        Ok(true)
    }

    pub fn next(&mut self, record: &mut Record) -> Result<bool> {
        while !self.next_in_batch(record)? {
            if let Some(batch) = self.begun.as_mut().and_then(Iterator::next).transpose()? {
                let mut rows = 0..batch.len();
                self.current = Box::new(move |record| {
                    rows.next().map_or(Ok(false), |row| batch.fill(row, record).map(|()| true))
                });
            } else {
                let Some(chunk) = self.chunks.next() else { return Ok(false) };
                self.begun = Some(chunk?);
            }
        }
        Ok(true)
    }

    /// Up to `most` rows.
    pub fn take(&mut self, most: usize) -> Result<Vec<Record>> {
        let (mut rows, mut record) = (Vec::new(), Record::default());
        while rows.len() < most && self.next(&mut record)? {
            rows.push(std::mem::take(&mut record));
        }
        Ok(rows)
    }

    /// Works on the batches that have not been begun on all cores, and gathers the results in order.
    pub fn map_chunks<T: Send>(
        &mut self,
        work: impl Fn(Chunk<'a>) -> Result<T> + Sync,
        mut gather: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let (mut done, wave) = (Vec::new(), (16 * rayon::current_num_threads()).min(128));
        let mut chunks = self.begun.take().map(Ok).into_iter().chain(&mut self.chunks);
        loop {
            let mut results: Vec<Option<Result<T>>> = (0..wave).map(|_| None).collect();
            // This thread fetches one wave and gathers the one before, while the others work.
            rayon::in_place_scope(|scope| {
                for (result, chunk) in results.iter_mut().zip(&mut chunks) {
                    let (work, is_last) = (&work, chunk.is_err());
                    scope.spawn(move |_| *result = Some(chunk.and_then(work)));
                    if is_last {
                        break;
                    }
                }
                done.drain(..).try_for_each(&mut gather)
            })?;
            done = results.into_iter().flatten().collect::<Result<_>>()?;
            if done.is_empty() {
                return Ok(());
            }
        }
    }
}
