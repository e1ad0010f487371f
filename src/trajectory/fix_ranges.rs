//! Some of the fixes of a data set, as ranges of their numbers.

use std::ops::Range;

/// In order, and with no two that touch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FixRanges(Vec<Range<usize>>);

impl FixRanges {
    /// It must not start before the end of the last.
    pub fn push(&mut self, fixes: Range<usize>) {
        match self.0.last_mut() {
            _ if fixes.is_empty() => {}
            Some(last) if last.end == fixes.start => last.end = fixes.end,
            _ => self.0.push(fixes),
        }
    }

    pub fn ranges(&self) -> &[Range<usize>] {
        &self.0
    }

    /// The number of fixes.
    pub fn count(&self) -> usize {
        self.0.iter().map(Range::len).sum()
    }

    pub fn contains(&self, fix: usize) -> bool {
        self.within(fix..fix + 1).next().is_some()
    }

    /// The parts of `fixes` that it holds.
    pub fn within(&self, fixes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let later = &self.0[self.0.partition_point(|own| own.end <= fixes.start)..];
        let Range { start, end } = fixes;
        let meeting = later.iter().take_while(move |own| own.start < end);
        meeting.map(move |own| own.start.max(start)..own.end.min(end))
    }
}

impl FromIterator<Range<usize>> for FixRanges {
    fn from_iter<Ranges: IntoIterator<Item = Range<usize>>>(ranges: Ranges) -> Self {
        let mut all = Self::default();
        ranges.into_iter().for_each(|fixes| all.push(fixes));
        all
    }
}
