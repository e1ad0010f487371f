//! The outline of the ground on which a function is positive, by marching squares.

use std::collections::{HashMap, HashSet};

type Node = [i32; 2];

/// A connected area: its outer ring, anticlockwise, and then its holes. Rings are closed.
pub(super) type Part = Vec<Vec<[f32; 2]>>;

const SIDES: [Node; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

const MOST_NODES: usize = 20_000;

fn beside([x, y]: Node, side: usize) -> Node {
    [x + SIDES[side % 4][0], y + SIDES[side % 4][1]]
}

/// The parts that hold one of the `seeds`, on the lattice of whole numbers. Only their own nodes and
/// those around them are looked at, so parts may lie any distance apart. `None` if they are too many.
pub(super) fn parts(
    seeds: impl Iterator<Item = [f32; 2]>,
    function: impl Fn([f32; 2]) -> f32,
) -> Option<Vec<Part>> {
    let (mut values, mut parts) = (HashMap::<Node, f32>::new(), Vec::new());
    let near = seeds.filter(|seed| seed.iter().all(|part| part.abs() < 1e7));
    for seed in near.map(|seed| seed.map(|part| part.round() as i32)) {
        let (mut inside, mut open) = (Vec::new(), vec![seed]);
        let mut next = 0;
        while let Some(&node) = open.get(next) {
            if values.len() > MOST_NODES {
                return None;
            }
            next += 1;
            values.entry(node).or_insert_with(|| {
                let value = function(node.map(|part| part as f32));
                if value > 0.0 {
                    inside.push(node);
                    open.extend((0..4).map(|side| beside(node, side)));
                }
                value
            });
        }
        parts.extend((!inside.is_empty()).then(|| rings(inside, &values)));
    }
    Some(parts)
}

fn rings(mut nodes: Vec<Node>, values: &HashMap<Node, f32>) -> Part {
    // The first side of the easternmost node lies on the outer ring.
    nodes.sort_unstable_by(|a, b| b.cmp(a));
    let (inside, mut seen) = (HashSet::<&Node>::from_iter(&nodes), HashSet::new());
    let crossing = |node: Node, side: usize| {
        let (own, other) = (values[&node], values[&beside(node, side)]);
        // Kept off the nodes, so that no two rings touch.
        let share = if other <= 0.0 { (own / (own - other)).clamp(0.05, 0.95) } else { 0.5 };
        [0, 1].map(|axis| node[axis] as f32 + share * SIDES[side][axis] as f32)
    };
    let mut rings = Vec::new();
    for (mut node, mut side) in nodes.iter().flat_map(|&node| (0..4).map(move |side| (node, side)))
    {
        let mut ring = Vec::new();
        while !inside.contains(&beside(node, side)) && seen.insert((node, side)) {
            ring.push(crossing(node, side));
            let ahead = beside(node, side + 1);
            (node, side) = match [ahead, beside(ahead, side)].map(|next| inside.contains(&next)) {
                [false, _] => (node, (side + 1) % 4),
                [true, false] => (ahead, side),
                [true, true] => (beside(ahead, side), (side + 3) % 4),
            };
        }
        if let Some(&first) = ring.first() {
            ring.push(first);
            rings.push(ring);
        }
    }
    rings
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    #[test]
    fn a_ring_with_an_island_and_a_far_disc_are_three_parts() {
        let function = |[x, y]: [f32; 2]| {
            let radius = x.hypot(y);
            (3.0 - (radius - 15.0).abs()).max(5.0 - radius).max(8.0 - (x - 2000.0).hypot(y))
        };
        let seeds = [[15.0, 0.0], [0.0, 15.0], [0.0, 0.0], [9.0, 0.0], [2001.0, 0.0]];
        let radius = |ring: &Vec<[f32; 2]>| {
            let twice: f32 = ring.array_windows().map(|[a, b]| (a[0] - b[0]) * (a[1] + b[1])).sum();
            (twice.abs() / 2.0 / PI).sqrt().round().copysign(twice)
        };
        let found = parts(seeds.into_iter(), function).unwrap();
        let radii: Vec<Vec<_>> =
            found.iter().map(|part| part.iter().map(radius).collect()).collect();
        assert_eq!(radii, [vec![18.0, -12.0], vec![5.0], vec![8.0]]);
    }
}
