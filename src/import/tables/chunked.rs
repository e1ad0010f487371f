//! A long list in the parts that it was read in, so that joining two copies nothing.

/// The part that holds a row is noted for every so many rows.
const ROWS_PER_NOTE: usize = 256;

pub(super) struct Chunked<T> {
    /// Each with its first row.
    parts: Vec<(usize, Vec<T>)>,
    notes: Vec<u32>,
}

impl<T> Default for Chunked<T> {
    fn default() -> Self {
        Self { parts: vec![(0, Vec::new())], notes: Vec::new() }
    }
}

impl<T> Chunked<T> {
    pub fn len(&self) -> usize {
        self.parts.last().map_or(0, |(first, items)| first + items.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// New items go into this from now on.
    pub fn add_part(&mut self, items: Vec<T>) {
        let first = self.len();
        self.notes.resize(first.div_ceil(ROWS_PER_NOTE), self.parts.len() as u32 - 1);
        self.parts.push((first, items));
    }

    #[inline]
    pub fn last_part(&mut self) -> &mut Vec<T> {
        let last = self.parts.len() - 1;
        &mut self.parts[last].1
    }

    pub fn into_parts(self) -> impl Iterator<Item = Vec<T>> {
        self.parts.into_iter().map(|(_, items)| items).filter(|items| !items.is_empty())
    }

    /// From an existing `row` to the end of its part.
    #[inline]
    pub fn run_from(&self, row: usize) -> &[T] {
        let noted =
            self.notes.get(row / ROWS_PER_NOTE).map_or(self.parts.len() - 1, |&part| part as usize);
        let holding = self.parts[noted..].iter().find(|(first, items)| row < first + items.len());
        holding.map_or(&[], |(first, items)| &items[row - first..])
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.parts.iter().flat_map(|(_, items)| items)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_whatever_the_parts() {
        let mut list = Chunked::default();
        for size in [0, 3, 253, 0, 1, 700, 5, 0] {
            list.add_part(Vec::from_iter(list.len()..list.len() + size));
        }
        list.last_part().extend(962..1300);
        assert!((0..1300).all(|row| list.run_from(row)[0] == row));
    }
}
