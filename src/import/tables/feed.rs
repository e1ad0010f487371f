//! A table's rows, in stretches that can each be read without those before.

use std::collections::VecDeque;

use csv::StringRecord;

use super::Line;
use crate::error::Result;

/// Fills the record with the next row, and gives its line if the file has lines. `None` at the end.
type NextRow<'a> = dyn FnMut(&mut StringRecord) -> Result<Option<Line>> + 'a;
pub(super) type Records<'a> = &'a mut NextRow<'a>;
/// [`Records`] for another thread.
pub(super) type Stretch<'a> = Box<dyn FnMut(&mut StringRecord) -> Result<Option<Line>> + Send + 'a>;

pub(super) struct Feed<'a> {
    /// Rows that were read ahead, which come first.
    pub waiting: VecDeque<(Line, StringRecord)>,
    /// About how many stretches there are.
    pub likely_stretches: usize,
    current: Box<NextRow<'a>>,
    stretches: Box<dyn Iterator<Item = Result<Stretch<'a>>> + 'a>,
}

impl<'a> Feed<'a> {
    /// Rows that can only be read from first to last.
    pub fn whole(records: Records<'a>) -> Self {
        Self { current: Box::new(records), ..Self::of(std::iter::empty()) }
    }

    pub fn of(stretches: impl Iterator<Item = Result<Stretch<'a>>> + 'a) -> Self {
        Self {
            waiting: VecDeque::new(),
            likely_stretches: stretches.size_hint().0,
            current: Box::new(|_| Ok(None)),
            stretches: Box::new(stretches),
        }
    }

    /// The next row of the stretch that has been begun.
    pub fn row_of_stretch(&mut self, record: &mut StringRecord) -> Result<Option<Line>> {
        let Some((line, row)) = self.waiting.pop_front() else { return (self.current)(record) };
        *record = row;
        Ok(Some(line))
    }

    pub fn row(&mut self, record: &mut StringRecord) -> Result<Option<Line>> {
        loop {
            if let Some(line) = self.row_of_stretch(record)? {
                return Ok(Some(line));
            }
            let Some(next) = self.stretches.next() else { return Ok(None) };
            self.current = next?;
        }
    }

    /// Up to `most` rows.
    pub fn rows(&mut self, most: usize) -> Result<Vec<(Line, StringRecord)>> {
        let (mut rows, mut record) = (Vec::new(), StringRecord::new());
        while rows.len() < most
            && let Some(line) = self.row(&mut record)?
        {
            rows.push((line, record.clone()));
        }
        Ok(rows)
    }

    /// Works on the stretches that have not been begun on all cores, and gathers the results in order.
    pub fn spread<T: Send>(
        &mut self,
        work: impl Fn(Records) -> Result<T> + Sync,
        mut gather: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let (mut done, wave) = (Vec::new(), (16 * rayon::current_num_threads()).min(128));
        loop {
            let mut results: Vec<Option<Result<T>>> = (0..wave).map(|_| None).collect();
            // This thread fetches one wave and gathers the one before, while the others work.
            rayon::in_place_scope(|scope| {
                for (result, stretch) in results.iter_mut().zip(&mut self.stretches) {
                    let (work, is_last) = (&work, stretch.is_err());
                    scope.spawn(move |_| {
                        *result = Some(stretch.and_then(|mut rows| work(&mut rows)))
                    });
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
