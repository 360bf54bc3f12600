//! How a chunk's vertices join into triangles, at each level of detail.
//!
//! A square of cells is two triangles, cut from its lowest corner to its highest. Where its border has more vertices
//! than its corners, each of the two is cut further, so that no vertex ever lies on another triangle's edge.

use std::hint::select_unpredictable;

use super::{Chunk, Side};
use crate::toolbox::math;
use crate::units::{CHUNK_SIZE, Height};

/// One of the three levels of detail. Every level keeps all the vertices on a chunk's sides, so any level joins any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lod {
    /// Level 0: every vertex.
    #[default]
    Full,
    /// Level 1: every 2nd vertex.
    Half,
    /// Level 2: every 4th vertex.
    Quarter,
}

impl Lod {
    /// The three levels, finest first.
    pub const ALL: [Lod; 3] = [Lod::Full, Lod::Half, Lod::Quarter];

    /// 0, 1 or 2.
    pub fn level(self) -> usize {
        self as usize
    }

    /// 1, 2 or 4: how many cells lie between the vertices that it keeps.
    pub fn step(self) -> usize {
        1 << self.level()
    }
}

/// A place on one of a chunk's triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrianglePoint {
    /// The triangle's vertices, counter-clockwise from above.
    pub corners: [usize; 3],
    /// The share of each at the place. They sum to 1.
    pub weights: [f32; 3],
}

impl TrianglePoint {
    /// The metres at this place of something that is given at each vertex, such as [`Chunk::heights`].
    #[inline]
    pub fn metres(&self, values: &[Height]) -> f64 {
        let at = |corner: usize| f64::from(values[self.corners[corner]].to_bits());
        let (a, b, c) = (at(0), at(1), at(2));
        (a + f64::from(self.weights[1]) * (b - a) + f64::from(self.weights[2]) * (c - a)) / 65536.0
    }
}

/// A square of cells, by its lowest vertex.
#[derive(Clone, Copy)]
struct Square {
    i: usize,
    j: usize,
    size: usize,
}

impl Chunk {
    /// The vertices of each of the ground's triangles, counter-clockwise from above.
    ///
    /// A hole has the same outline at every level, so the cells round it stay as they are.
    pub fn triangles(&self, lod: Lod) -> Vec<[usize; 3]> {
        let (size, starts) = (lod.step(), || (0..self.pitch.cells()).step_by(lod.step()));
        let mut triangles = Vec::with_capacity(2 * starts().len().pow(2));
        for square in starts().flat_map(|j| starts().map(move |i| Square { i, j, size })) {
            if self.is_whole(square) {
                triangles.extend(self.cut(square));
            } else {
                triangles
                    .extend(square.cells().filter(|&[i, j]| !self.is_hole(i, j)).flat_map(|[i, j]| self.cell(i, j)));
            }
        }
        triangles
    }

    /// The triangles of the cell in column `i` and row `j`, even if it is a hole: two, or more along a stitched side.
    pub fn cell(&self, i: usize, j: usize) -> impl Iterator<Item = [usize; 3]> + use<> {
        self.cut(Square { i, j, size: 1 })
    }

    /// The ground's triangle at `x` and `z` metres (0 to 64) from the chunk's origin, unless that is in a hole.
    #[inline]
    pub fn triangle_point(&self, x: f32, z: f32) -> Option<TrianglePoint> {
        let split = |metres: f32| {
            let cells = metres * (self.pitch.cells() as i32 as f32 / CHUNK_SIZE as f32);
            let cell = (cells as i32).clamp(0, self.pitch.cells() as i32 - 1);
            (cell as usize, cells - cell as f32)
        };
        let ((i, u), (j, v)) = (split(x), split(z));
        if self.is_hole(i, j) {
            return None;
        }
        let square = Square { i, j, size: 1 };
        if self.is_stitched() && !self.is_plain(square) {
            return self.search(square, [x, z]);
        }
        // Which half it is in cannot be foretold, so this has no branch.
        let ([below, above], is_above) = (self.halves(square), u > v);
        let corner = |n: usize| select_unpredictable(is_above, above[n], below[n]);
        let share = f32::from(is_above);
        Some(TrianglePoint {
            corners: [below[0], corner(1), corner(2)],
            weights: [1.0 - math::max(u, v), v - u * (1.0 - share), u - v * share],
        })
    }

    /// The rise over run of a triangle of the ground, along x and along z.
    pub fn gradient(&self, corners: [usize; 3]) -> [f32; 2] {
        let ([x, z], height) = (self.place(corners[0]), self.heights[corners[0]]);
        let [[ax, ay, az], [bx, by, bz]] = [corners[1], corners[2]].map(|index| {
            let [to_x, to_z] = self.place(index);
            [to_x - x, (self.heights[index] - height).to_num(), to_z - z]
        });
        let area = ax * bz - az * bx;
        [(ay * bz - az * by) / area + 0.0, (ax * by - ay * bx) / area + 0.0]
    }

    /// Of a square's triangles, the one that a place lies deepest in.
    fn search(&self, square: Square, [x, z]: [f32; 2]) -> Option<TrianglePoint> {
        let triangle_point = |corners: [usize; 3]| {
            let [a, b, c] = corners.map(|index| self.place(index)).map(|[to_x, to_z]| [to_x - x, to_z - z]);
            let areas = [(b, c), (c, a), (a, b)].map(|(p, q)| p[1] * q[0] - p[0] * q[1]);
            TrianglePoint { corners, weights: areas.map(|area| area / (areas[0] + areas[1] + areas[2])) }
        };
        let depth = |it: &TrianglePoint| it.weights.into_iter().fold(1.0, math::min);
        self.cut(square).map(triangle_point).max_by(|a, b| depth(a).total_cmp(&depth(b)))
    }

    fn cut(&self, square: Square) -> impl Iterator<Item = [usize; 3]> + use<> {
        let (plain, mut zipped) = (self.is_plain(square), Vec::new());
        if !plain {
            let [mut north, east, south, mut west] = Side::ALL.map(|side| self.border(square, side));
            north.reverse();
            west.reverse();
            zip(&west, &south, &mut zipped);
            zip(&east, &north, &mut zipped);
        }
        self.halves(square).into_iter().take(if plain { 2 } else { 0 }).chain(zipped)
    }

    #[inline]
    fn halves(&self, Square { i, j, size }: Square) -> [[usize; 3]; 2] {
        let (at, down) = (j * self.side() + i, size * self.side());
        [[at, at + down, at + down + size], [at, at + down + size, at + size]]
    }

    fn is_whole(&self, square: Square) -> bool {
        !self.has_holes() || square.cells().all(|[i, j]| !self.is_hole(i, j))
    }

    fn is_plain(&self, square: Square) -> bool {
        Side::ALL.into_iter().all(|side| self.pieces(square, side) == 1)
    }

    /// How many pieces one side of a square is in.
    fn pieces(&self, square: Square, side: Side) -> usize {
        match square.beside(side, self.pitch.cells()) {
            None => square.size * self.vertices.pieces(side),
            Some(other) if self.is_whole(other) => 1,
            Some(_) => square.size,
        }
    }

    /// The vertices on one side of a square, by rising x or z.
    fn border(&self, square: Square, side: Side) -> Vec<usize> {
        let (Square { i, j, size }, pieces) = (square, self.pieces(square, side));
        let along_x = matches!(side, Side::North | Side::South);
        if square.beside(side, self.pitch.cells()).is_none() {
            let first = if along_x { i } else { j } * self.vertices.pieces(side);
            return (first..=first + pieces).map(|n| self.vertices.on_edge(side, n)).collect();
        }
        let [di, dj] = [[0, 0], [size, 0], [0, size], [0, 0]][side as usize];
        let (first, stride) = ((j + dj) * self.side() + i + di, if along_x { 1 } else { self.side() });
        (0..=pieces).map(|n| first + n * size / pieces * stride).collect()
    }
}

impl Square {
    fn cells(self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.size * self.size).map(move |n| [self.i + n % self.size, self.j + n / self.size])
    }

    /// The square across one side, unless the chunk of so many `cells` ends there.
    fn beside(self, side: Side, cells: usize) -> Option<Square> {
        let (before, after) =
            (|at: usize| at.checked_sub(self.size), |at| Some(at + self.size).filter(|&at| at < cells));
        match side {
            Side::North => before(self.j).map(|j| Square { j, ..self }),
            Side::East => after(self.i).map(|i| Square { i, ..self }),
            Side::South => after(self.j).map(|j| Square { j, ..self }),
            Side::West => before(self.i).map(|i| Square { i, ..self }),
        }
    }
}

/// Fills the triangle between two rows of vertices that start at one corner. A row of one piece makes a fan.
pub(crate) fn zip<T: Copy>(a: &[T], b: &[T], triangles: &mut Vec<[T; 3]>) {
    let (last_a, last_b) = (a.len() - 1, b.len() - 1);
    triangles.push([a[1], a[0], b[1]]);
    let (mut p, mut q) = (1, 1);
    while p < last_a || q < last_b {
        // The row whose next vertex is nearer the corner moves on.
        if p < last_a && (p + 1) * last_b <= (q + 1) * last_a {
            triangles.push([a[p + 1], a[p], b[q]]);
            p += 1;
        } else {
            triangles.push([a[p], b[q], b[q + 1]]);
            q += 1;
        }
    }
}
