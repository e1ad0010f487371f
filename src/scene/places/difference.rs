//! What differs between two results: the fixes that only one keeps, and the places that change.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::shared_fixes;
use crate::analysis::places::NOISE;
use crate::basemap::Tone;
use crate::engine::{Analysis, FoundPlaces, Staged};
use crate::error::Result;
use crate::numbers::{count, counted, length};
use crate::scene::{Colour, Layer, palette};

/// A place that is this many times as far across on one side has shrunk or grown.
const RESIZED: f64 = 2.0;

/// The names of the left and the right side.
pub const SIDES: [&str; 2] = ["A", "B"];

/// From the first result, A, to the second, B.
pub struct Difference {
    pub both: [Staged<FoundPlaces>; 2],
    /// The fixes that A alone keeps, and B alone.
    pub only: [usize; 2],
    pub shared: usize,
    /// From the one with most fixes.
    pub changes: Vec<Change>,
    /// The strips of either side with the other side's places on them, from the largest.
    pub strips: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub kind: ChangeKind,
    /// The numbers of its places in A and in B.
    pub places: [Vec<usize>; 2],
    /// On the side that has more.
    pub fixes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    Splits,
    Merges,
    Shrinks,
    Grows,
    OnlyA,
    OnlyB,
    /// On this side.
    Strip(usize),
}

impl Change {
    /// That of the one place which it is about. The other side has its parts, if any.
    pub fn side(&self) -> usize {
        match self.kind {
            ChangeKind::Splits | ChangeKind::Shrinks | ChangeKind::OnlyA => 0,
            ChangeKind::Merges | ChangeKind::Grows | ChangeKind::OnlyB => 1,
            ChangeKind::Strip(side) => side,
        }
    }
}

impl ChangeKind {
    /// Those of [`Difference::changes`].
    pub const ALL: [Self; 6] =
        [Self::Splits, Self::Merges, Self::Shrinks, Self::Grows, Self::OnlyA, Self::OnlyB];

    pub fn name(self) -> &'static str {
        match self {
            Self::Splits => "Splits",
            Self::Merges => "Merges",
            Self::Shrinks => "Shrinks",
            Self::Grows => "Grows",
            Self::OnlyA => "Only in A",
            Self::OnlyB => "Only in B",
            Self::Strip(_) => "Strip",
        }
    }
}

impl Difference {
    pub fn new(analysis: &Analysis, both: [&Staged<FoundPlaces>; 2]) -> Result<Self> {
        let pairs = shared_fixes(&both[0].clustering.labels, &both[1].clustering.labels);
        analysis.token().check()?;
        let sizes = both.map(|found| &found.clustering.sizes[..]);
        let across_m = |side: usize, place: usize| both[side].places[place].bounds.diagonal_m();
        let (shared, changes) =
            (pairs.iter().map(|pair| pair.1).sum(), changes(&pairs, sizes, across_m));
        let only = both.map(|found| found.clustering.kept() - shared);
        let strips = strips(&pairs, both);
        Ok(Self { both: both.map(Staged::clone), only, shared, changes, strips })
    }

    /// The colours of what A alone keeps, and B alone.
    pub fn colours(tone: Tone) -> [Colour; 2] {
        [palette::hue(1, tone), palette::hue(0, tone)]
    }

    /// What both keep lies on top, so that a colour marks ground which only one side covers.
    pub fn layer(&self, tone: Tone) -> Layer {
        let [a, b] = self.both.each_ref().map(|found| &found.clustering.labels);
        let shades = |shade: fn(bool, bool) -> u8| {
            a.par_iter().zip(b).map(|(&a, &b)| shade(a != NOISE, b != NOISE)).collect()
        };
        let [only_a, only_b, shared, neither] = self.keys(tone).map(|(_, colour)| colour);
        Layer::Stack(vec![
            Layer::Dots {
                shades: shades(|a, b| u8::from(a != b) << u8::from(b)),
                palette: vec![neither, only_a, only_b],
            },
            Layer::Dots {
                shades: shades(|a, b| (a && b).into()),
                palette: vec![Colour::default(), shared],
            },
        ])
    }

    /// The legend of [`Self::layer`].
    pub fn keys(&self, tone: Tone) -> [(String, Colour); 4] {
        let ([a, b], colours) = (self.names(), Self::colours(tone));
        [
            (format!("only {a}: {}", counted(self.only[0], "fix")), colours[0]),
            (format!("only {b}: {}", counted(self.only[1], "fix")), colours[1]),
            (format!("both: {}", counted(self.shared, "fix")), palette::ink(tone)),
            ("neither".into(), palette::grey(tone).with_opacity(0.42)),
        ]
    }

    /// Such as `A (DBSCAN)`. Two runs of one method are told apart by their values.
    pub fn names(&self) -> [String; 2] {
        let methods = self.both.each_ref().map(|found| found.method);
        let is_one_method = methods[0].name() == methods[1].name();
        [0, 1].map(|side| {
            let own =
                if is_one_method { methods[side].values() } else { methods[side].name().into() };
            format!("{} ({own})", SIDES[side])
        })
    }

    pub fn count(&self, kind: ChangeKind) -> usize {
        self.changes.iter().filter(|change| change.kind == kind).count()
    }

    /// A sentence. `name` words a place, given its side and its number.
    pub fn describe(&self, change: &Change, name: impl Fn(usize, usize) -> String) -> String {
        let first = |side: usize| name(side, change.places[side][0]);
        let across = |side: usize| {
            length(self.both[side].places[change.places[side][0]].bounds.diagonal_m())
        };
        let [in_a, in_b] = change.places.each_ref().map(|places| count(places.len()));
        match change.kind {
            ChangeKind::Splits => format!("{} of A splits into {in_b} places in B", first(0)),
            ChangeKind::Merges => format!("{in_a} places of A merge into {} of B", first(1)),
            ChangeKind::Shrinks | ChangeKind::Grows => {
                let verb = change.kind.name().to_lowercase();
                format!("{} of A {verb} from {} to {} in B", first(0), across(0), across(1))
            }
            ChangeKind::Strip(side) => {
                let ([own, other], there) =
                    ([SIDES[side], SIDES[1 - side]], &change.places[1 - side]);
                let places = &self.both[1 - side].places;
                let widest_m =
                    there.iter().map(|&one| places[one].bounds.diagonal_m()).reduce(f64::max);
                let there = widest_m.map_or("no place there".into(), |metres| {
                    let up_to = if there.len() > 1 { "up to " } else { "" };
                    format!(
                        "{} there, {up_to}{} across",
                        counted(there.len(), "place"),
                        length(metres)
                    )
                });
                format!("{} of {own} is {} across. {other} has {there}", first(side), across(side))
            }
            ChangeKind::OnlyA => format!("{} of A is no place in B", first(0)),
            ChangeKind::OnlyB => format!("{} of B is no place in A", first(1)),
        }
    }
}

/// A strip of B that lies on one of A is left out, as it would show the same ground again.
fn strips(pairs: &[([usize; 2], usize)], both: [&Staged<FoundPlaces>; 2]) -> Vec<Change> {
    let mut all = Vec::new();
    for (side, other) in [(0, 1), (1, 0)] {
        let places = both[side].places.iter().enumerate().filter(|(_, place)| place.is_strip());
        let mut on_strips: BTreeMap<_, _> = places.map(|(place, _)| (place, Vec::new())).collect();
        for (places, _) in pairs {
            on_strips.entry(places[side]).and_modify(|there| there.push(places[other]));
        }
        for (place, there) in on_strips {
            if side == 0 || !there.iter().any(|&one| both[0].places[one].is_strip()) {
                let mut places = [vec![place], there];
                places.rotate_left(side);
                let fixes = both[side].places[place].fixes;
                all.push(Change { kind: ChangeKind::Strip(side), places, fixes });
            }
        }
    }
    all.sort_by_key(|strip| Reverse(strip.fixes));
    all
}

/// A place is a part of one on the other side that holds most of its fixes.
fn changes(
    pairs: &[([usize; 2], usize)],
    sizes: [&[usize]; 2],
    across_m: impl Fn(usize, usize) -> f64,
) -> Vec<Change> {
    let mut parts = sizes.map(|sizes| vec![Vec::new(); sizes.len()]);
    let mut is_shared = sizes.map(|sizes| vec![false; sizes.len()]);
    for &(places, fixes) in pairs {
        for (side, other) in [(0, 1), (1, 0)] {
            is_shared[side][places[side]] = true;
            if 2 * fixes > sizes[other][places[other]] {
                parts[side][places[side]].push(places[other]);
            }
        }
    }
    let mut changes = Vec::new();
    use ChangeKind::*;
    for (side, [divided, resized, lone]) in
        [[Splits, Shrinks, OnlyA], [Merges, Grows, OnlyB]].into_iter().enumerate()
    {
        let other = 1 - side;
        for (place, own) in parts[side].iter().enumerate() {
            let kind = match own[..] {
                [] if !is_shared[side][place] => lone,
                // A part that has others beside it on this side belongs to their change.
                [part]
                    if parts[other][part].len() < 2
                        && across_m(side, place) > RESIZED * across_m(other, part) =>
                {
                    resized
                }
                [] | [_] => continue,
                _ => divided,
            };
            let in_parts: usize = own.iter().map(|&part| sizes[other][part]).sum();
            let mut places = [vec![place], own.clone()];
            places.rotate_left(side);
            changes.push(Change { kind, places, fixes: sizes[side][place].max(in_parts) });
        }
    }
    changes.sort_by_key(|change| Reverse(change.fixes));
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_change_is_told_and_a_place_that_stays_is_none() {
        let sizes: [&[usize]; 2] = [&[100, 30, 20, 60, 9, 7, 5], &[40, 30, 55, 10, 9, 8, 45]];
        let pairs = [
            ([0, 0], 40),
            ([0, 1], 29),
            ([1, 2], 30),
            ([2, 2], 20),
            ([3, 3], 10),
            ([4, 4], 9),
            ([6, 6], 5),
        ];
        let found = changes(&pairs, sizes, |side, place| sizes[side][place] as f64);
        let found: Vec<_> =
            found.into_iter().map(|one| (one.kind, one.places, one.fixes)).collect();
        use ChangeKind::*;
        let expected = [
            (Splits, [vec![0], vec![0, 1]], 100),
            (Shrinks, [vec![3], vec![3]], 60),
            (Merges, [vec![1, 2], vec![2]], 55),
            (Grows, [vec![6], vec![6]], 45),
            (OnlyB, [vec![], vec![5]], 8),
            (OnlyA, [vec![5], vec![]], 7),
        ];
        assert_eq!(found, expected);
    }
}
