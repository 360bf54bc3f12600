//! A parallelogram of nodes on a triangular lattice.

use std::ops::Range;

use crate::base::cache::Key;
use crate::field::Field;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::gradient::{Frame, Located};
use crate::units::Coordinate;

/// The distance between rows, as a share of the spacing. It is near the root of 3/4, and keeps every place exact.
pub(super) const ROW: f32 = 0.875;
/// Noise whose cells are this many spacings across is taken on a coarser lattice, and interpolated.
const SMOOTH: f32 = 32.0;
/// The steps to a node's neighbours, in turning order. The step back is three further on.
pub(super) const STEPS: [Key; 6] = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];

/// Node `[i, j]` lies at `(i + j / 2, ROW * j)` spacings, so each lattice holds the one of twice its spacing.
#[derive(Clone, Copy)]
pub(super) struct Nodes {
    pub first: Key,
    pub width: usize,
    pub depth: usize,
    /// In metres: a power of two, from 8 up.
    pub spacing: f32,
}

impl Nodes {
    /// The least parallelogram that holds a box of metres from `origin`, given as `[low, high]` on each axis.
    pub(super) fn covering(spacing: f32, origin: Point, [xs, zs]: [[f32; 2]; 2]) -> Nodes {
        let [least_i, _] = locate(spacing, origin.offset(xs[0], zs[1]));
        let [most_i, least_j] = locate(spacing, origin.offset(xs[1], zs[0]));
        let [_, most_j] = locate(spacing, origin.offset(xs[0], zs[1]));
        let first = [least_i, least_j].map(|index| index.floor() as i32);
        let count = |most: f64, first: i32| (most.floor() as i32 - first + 2) as usize;
        Nodes { first, width: count(most_i, first[0]), depth: count(most_j, first[1]), spacing }
    }

    pub(super) fn grown(self, rings: usize) -> Nodes {
        let first = self.first.map(|index| index - rings as i32);
        Nodes { first, width: self.width + 2 * rings, depth: self.depth + 2 * rings, ..self }
    }

    pub(super) fn len(self) -> usize {
        self.width * self.depth
    }

    /// The square metres that one node stands for.
    pub(super) fn cell(self) -> f32 {
        ROW * self.spacing * self.spacing
    }

    pub(super) fn key(self, index: usize) -> Key {
        [self.first[0] + (index % self.width) as i32, self.first[1] + (index / self.width) as i32]
    }

    /// Each node, row by row.
    pub(super) fn keys(self) -> impl Iterator<Item = Key> {
        let (mut next, end) = (self.first, self.first[0] + self.width as i32);
        (0..self.len()).map(move |_| {
            let [i, j] = next;
            next = if i + 1 < end { [i + 1, j] } else { [self.first[0], j + 1] };
            [i, j]
        })
    }

    pub(super) fn index(self, [i, j]: Key) -> usize {
        (j - self.first[1]) as usize * self.width + (i - self.first[0]) as usize
    }

    /// The index of a node, if it is one of these.
    pub(super) fn find(self, [i, j]: Key) -> Option<usize> {
        let is_inside = ((i - self.first[0]) as usize) < self.width && ((j - self.first[1]) as usize) < self.depth;
        is_inside.then(|| self.index([i, j]))
    }

    pub(super) fn is_outer(self, index: usize) -> bool {
        (index + 1) % self.width < 2 || !(self.width..self.len() - self.width).contains(&index)
    }

    /// The index of a node's neighbour, by its place in [`STEPS`].
    #[inline(always)]
    pub(super) fn beside(self, index: usize, step: usize) -> usize {
        index.wrapping_add_signed(STEPS[step][1] as isize * self.width as isize + STEPS[step][0] as isize)
    }

    /// The indices that leave out so many rings, and the ends of those rings' rows.
    pub(super) fn inner(self, rings: usize) -> Range<usize> {
        rings * (self.width + 1)..self.len() - rings * (self.width + 1)
    }

    pub(super) fn point(self, [i, j]: Key) -> Point {
        let eighth = self.spacing as i64 * 8192;
        let [x, z] = [8 * i64::from(i) + 4 * i64::from(j), 7 * i64::from(j)].map(|n| Coordinate::from_bits(n * eighth));
        Point { x, z }
    }

    /// A sum of octaves of noise, taken `offset` metres from each node. Each is (size, weight), the largest first, and its
    /// size is multiplied by `scale`. A node has the same bits in every parallelogram.
    pub(super) fn noise(self, seed: Seed, octaves: &[(f32, f32)], scale: f32, offset: [f32; 2]) -> Field {
        let broad = octaves.partition_point(|(size, _)| size * scale >= SMOOTH * self.spacing);
        let mut sums = match broad {
            0 => Field::constant(self.len(), 0.0),
            _ => self.halved(&self.parents().noise(seed, &octaves[..broad], scale, offset)),
        };
        for (n, &(size, weight)) in octaves.iter().enumerate().skip(broad) {
            self.add_noise(&mut sums, weight, seed.nth(n as u64), size * scale, offset);
        }
        sums
    }

    #[inline(never)]
    fn add_noise(self, sums: &mut Field, weight: f32, seed: Seed, size: f32, [x, z]: [f32; 2]) {
        let frame = Frame::new(seed, size);
        let zero = frame.locate(Point::default());
        let [u, v] = [0, 1].map(|axis| {
            let of = |point: Point| frame.locate(point)[axis];
            let columns =
                (0..self.width as i32).map(|i| of(self.point([self.first[0] + i, 0])).wrapping_sub(zero[axis]));
            let (columns, mut places) = (Vec::from_iter(columns), Field::scratch(self.len()));
            for (j, row) in (self.first[1]..).zip(places.chunks_exact_mut(self.width)) {
                let start = of(self.point([0, j]).offset(x, z));
                row.iter_mut().zip(&columns).for_each(|(to, column)| *to = f32::from_bits(start.wrapping_add(*column)));
            }
            places
        });
        frame.add_at(sums, weight, &Located { u, v });
    }

    /// Those of these nodes' `values` that lie on `part`.
    pub(super) fn pick(self, values: &Field, part: Nodes) -> Field {
        if let Some(value) = values.even() {
            return Field::constant(part.len(), value);
        }
        let mut out = Field::scratch(part.len());
        for (j, row) in (part.first[1]..).zip(out.chunks_exact_mut(part.width)) {
            row.copy_from_slice(&values[self.index([part.first[0], j])..][..part.width]);
        }
        out.settled()
    }

    /// The nodes of twice the spacing that [`Nodes::halved`] reads.
    pub(super) fn parents(self) -> Nodes {
        let first = self.first.map(|index| index >> 1);
        Nodes { first, width: self.width / 2 + 2, depth: self.depth / 2 + 2, spacing: 2.0 * self.spacing }
    }

    /// The value at each node, from those at its [parents](Nodes::parents). Each lies on one, or between two.
    pub(super) fn halved(self, values: &[f32]) -> Field {
        let (parents, mut out) = (self.parents(), Field::scratch(self.len()));
        let mut pairs = vec![[0.0; 2]; parents.width - 1];
        for (j, row) in (self.first[1]..).zip(out.chunks_exact_mut(self.width)) {
            let [near, far] = [j >> 1, (j + 1) >> 1].map(|j| &values[parents.index([parents.first[0], j])..]);
            for (pair, ((near, next), far)) in pairs.iter_mut().zip(near.iter().zip(&near[1..]).zip(far)) {
                *pair = [0.5 * (near + far), 0.5 * (next + far)];
            }
            row.copy_from_slice(&pairs.as_flattened()[(self.first[0] & 1) as usize..][..self.width]);
        }
        out
    }
}

/// A point's place in columns and rows.
pub(super) fn locate(spacing: f32, point: Point) -> [f64; 2] {
    let [x, z] = point.metres().map(|metres| metres / f64::from(spacing));
    let j = z / f64::from(ROW);
    [x - 0.5 * j, j]
}
