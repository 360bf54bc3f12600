//! The middles of blocks of any shape.
//!
//! They are sought on a lattice of half chunks. Outlines run along that lattice, so its distances to them are exact.

use std::cmp::Reverse;

use seamkit_contract::{CHUNK_SIZE, Middle};

use crate::layout::Extent;

/// Metres between the lattice's nodes.
const STEP: f32 = CHUNK_SIZE as f32 / 2.0;

/// For each block, the node that is farthest from its outline; of several, the one nearest to its centroid.
///
/// `owners` has the block, from 0 up to `blocks`, of each chunk of `extent`.
pub(super) fn of_blocks(extent: Extent, owners: &[Option<usize>], blocks: usize) -> Vec<Middle> {
    let [width, depth] = extent.size.map(|chunks| 2 * chunks as usize + 1);
    let block_of = |node: usize| holder(extent, owners, node % width, node / width);
    let mut squares = row_distances((0..width * depth).map(|node| block_of(node).is_some()));
    for i in 0..width {
        let column = Vec::from_iter(squares[i..].iter().step_by(width).map(|&steps| i64::from(steps).pow(2)));
        let least = lower_envelope(depth, |j| column[j]);
        squares[i..].iter_mut().step_by(width).zip(least).for_each(|(square, least)| *square = least as u32);
    }
    let centroids = centroids(extent, owners, blocks);
    let mut best = vec![None; blocks];
    for (node, block) in (0..width * depth).filter_map(|node| Some((node, block_of(node)?))) {
        let (count, sums) = centroids[block];
        let gap = |at: usize, sum: u64| u128::from((at as u64 * count).abs_diff(sum)).pow(2);
        let off_centre = gap(node % width, sums[0]) + gap(node / width, sums[1]);
        let merit = (squares[node], Reverse(off_centre), Reverse(node));
        best[block] = best[block].max(Some(merit));
    }
    let middle = |(squared, _, Reverse(node)): (u32, _, Reverse<usize>)| Middle {
        point: extent.at.origin().offset((node % width) as f32 * STEP, (node / width) as f32 * STEP),
        room: (squared as f32).sqrt() * STEP,
    };
    best.into_iter().map(|best| middle(best.expect("a chunk's centre is inside its block"))).collect()
}

/// The block that holds all of the chunks which a node touches. A node on an outline has none.
fn holder(extent: Extent, owners: &[Option<usize>], i: usize, j: usize) -> Option<usize> {
    let [xs, zs] = [i as i32, j as i32].map(|node| [(node - 1) >> 1, node >> 1]);
    let owner = |x, z| owners[extent.index_of(extent.at.offset(x, z))?];
    owner(xs[0], zs[0]).filter(|&block| xs.iter().all(|&x| zs.iter().all(|&z| owner(x, z) == Some(block))))
}

/// The steps from each node to an outline in its own row. Every row starts and ends on one.
fn row_distances(inside: impl Iterator<Item = bool>) -> Vec<u32> {
    let from_the_left = |steps: &mut u32, inside: bool| {
        *steps = if inside { *steps + 1 } else { 0 };
        Some(*steps)
    };
    let mut steps = Vec::from_iter(inside.scan(0, from_the_left));
    for node in (1..steps.len()).rev() {
        steps[node - 1] = steps[node - 1].min(steps[node] + 1);
    }
    steps
}

/// For each `j` below `count`, the least of `square(k) + (j - k)²` over every `k`.
///
/// This is the second phase of Meijster's distance transform, whose work is linear in `count`.
fn lower_envelope(count: usize, square: impl Fn(usize) -> i64) -> Vec<i64> {
    let value = |k: usize, j: usize| square(k) + (j as i64 - k as i64).pow(2);
    // The parabolas that are lowest somewhere, each with the first `j` at which it is.
    let mut lowest: Vec<(usize, usize)> = Vec::new();
    for k in 0..count {
        while lowest.pop_if(|&mut (last, from)| value(last, from) > value(k, from)).is_some() {}
        let overtakes = |&(last, _): &(usize, usize)| (value(k, 0) - value(last, 0)) / (2 * (k - last) as i64) + 1;
        let from = lowest.last().map_or(0, overtakes) as usize;
        lowest.extend((from < count).then_some((k, from)));
    }
    let ends = lowest.iter().skip(1).map(|&(_, from)| from).chain([count]);
    lowest.iter().zip(ends).flat_map(|(&(k, from), end)| (from..end).map(move |j| value(k, j))).collect()
}

/// For each block, how many chunks it has and the sums of their centres, in steps.
fn centroids(extent: Extent, owners: &[Option<usize>], blocks: usize) -> Vec<(u64, [u64; 2])> {
    let (mut centroids, width) = (vec![(0, [0, 0]); blocks], u64::from(extent.size[0]));
    for (index, block) in (0..).zip(owners).filter_map(|(index, block)| Some((index, (*block)?))) {
        let (count, [x, z]) = centroids[block];
        centroids[block] = (count + 1, [x + 2 * (index % width) + 1, z + 2 * (index / width) + 1]);
    }
    centroids
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use seamkit_contract::{ChunkPos, Seed};

    use super::*;

    fn middle(rows: &[&str]) -> ([f64; 2], f32) {
        let extent = Extent::new(ChunkPos::new(0, 0), [rows[0].len() as u32, rows.len() as u32]);
        let owners: Vec<_> = rows.concat().chars().map(|letter| (letter == '#').then_some(0)).collect();
        let Middle { point, room } = of_blocks(extent, &owners, 1)[0];
        (point.metres(), room)
    }

    #[test]
    fn the_envelope_is_exact_and_its_work_is_linear() {
        for (seed, count) in (0..200).map(|n| (Seed::new(n), 1 + n as usize)) {
            let square = |k: usize| (seed.nth(k as u64 / 3).bits() % 40).pow(2) as i64;
            let plain = |j: usize| (0..count).map(|k| square(k) + (j as i64 - k as i64).pow(2)).min().unwrap();
            assert_eq!(lower_envelope(count, square), Vec::from_iter((0..count).map(plain)));
        }
        // A column through the middle of one large block.
        let (count, reads) = (2001, Cell::new(0));
        lower_envelope(count, |k| {
            reads.set(reads.get() + 1);
            if k % (count - 1) == 0 { 0 } else { 1000 * 1000 }
        });
        assert!(reads.get() <= 7 * count, "{reads:?}");
    }

    #[test]
    fn the_middle_has_the_most_room_and_then_is_nearest_the_centroid() {
        assert_eq!(middle(&["#####", "#####"]), ([160.0, 64.0], 64.0));
        assert_eq!(middle(&["##....", "######"]), ([64.0, 64.0], 64.0));
        assert_eq!(middle(&[".#.", "###", ".#."]), ([96.0, 96.0], 2.0_f32.sqrt() * 32.0));
        assert_eq!(middle(&["###", "#.#", "###"]), ([96.0, 32.0], 32.0));
    }
}
