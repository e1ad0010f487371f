//! Grouping hours or weekdays, which wrap around and tie all the time.

pub(super) fn apart(a: u8, b: u8, period: u8) -> u8 {
    a.abs_diff(b).min(period - a.abs_diff(b))
}

/// Complete linkage of the distinct `values` on a circle of `period`, cut at `limit` inclusive.
/// Of equally near pairs the earliest merges first.
pub(super) fn blocks(values: impl Iterator<Item = u8>, period: u8, limit: f64) -> Vec<Vec<u8>> {
    let distinct: std::collections::BTreeSet<_> = values.collect();
    let mut blocks: Vec<_> = distinct.into_iter().map(|value| vec![value]).collect();
    loop {
        let widest = |a: usize, b: usize| {
            let to = |&x| blocks[b].iter().map(move |&y| apart(x, y, period));
            blocks[a].iter().flat_map(to).max()
        };
        let pairs = (0..blocks.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        match pairs.filter_map(|(a, b)| Some((widest(a, b)?, a, b))).min() {
            Some((width, a, b)) if f64::from(width) <= limit => {
                let merged = blocks.remove(b);
                blocks[a].extend(merged);
            }
            _ => return blocks,
        }
    }
}

/// The first and the last value of the shortest stretch of the circle that holds `block`.
pub(super) fn span(block: &[u8], period: u8) -> (u8, u8) {
    let reach =
        |first: u8| block.iter().map(|&value| (value + period - first) % period).max().unwrap_or(0);
    let first = block.iter().copied().min_by_key(|&first| (reach(first), first)).unwrap_or(0);
    (first, (first + reach(first)) % period)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_day_falls_into_blocks_of_four_hours() {
        let spans: Vec<_> = blocks(0..24, 24, 6.0).iter().map(|block| span(block, 24)).collect();
        assert_eq!(spans, [(0, 3), (4, 7), (8, 11), (12, 15), (16, 19), (20, 23)]);
    }

    #[test]
    fn hours_meet_around_midnight() {
        let found = blocks([23, 1, 12, 1].into_iter(), 24, 2.0);
        assert_eq!(found, [vec![1, 23], vec![12]]);
        assert_eq!(span(&found[0], 24), (23, 1));
    }
}
