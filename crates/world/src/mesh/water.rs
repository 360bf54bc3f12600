//! The mesh of a chunk's water.

use std::ops::Range;

use seamkit_contract::{Chunk, Colour, Height, Side, rgb};

use crate::mesh::{Mesh, metres};

pub(crate) const COLOUR: Colour = rgb(0x2f86b5);
/// A level square up to this many metres wide is kept whole where it runs under the shore.
const SHORE_SQUARE: f32 = 4.0;

impl Mesh {
    /// The surface of the sea, lakes and rivers in a chunk, if it has any.
    ///
    /// Its vertices are vertices of the ground at their water level, and its rim lies under the ground. Level water is
    /// merged into large triangles, with no T-junction inside the chunk or with its neighbours.
    pub fn water(chunk: &Chunk) -> Option<Mesh> {
        let whole = Square { i: 0, j: 0, size: chunk.side() - 1 };
        let mut pieces = Vec::new();
        let wet = |(water, ground): (&Height, &Height)| u32::from(water.to_bits() > ground.to_bits());
        if Side::ALL.iter().any(|&side| chunk.is_open_sea(side)) {
            pieces.push(whole);
        } else if chunk.water.iter().zip(&chunk.heights).fold(0, |any, vertex| any | wet(vertex)) != 0 {
            divide(
                chunk,
                &Vec::from_iter(chunk.water.iter().zip(&chunk.heights).map(|it| wet(it) as u8)),
                whole,
                &mut pieces,
            );
        }
        if pieces.is_empty() {
            return None;
        }
        let mut surface = Surface::new(chunk, &pieces);
        pieces.iter().for_each(|&piece| surface.cover(piece));
        surface.finish()
    }
}

/// A square of cells, by its lowest vertex.
#[derive(Clone, Copy)]
struct Square {
    i: usize,
    j: usize,
    size: usize,
}

impl Square {
    /// Its corners, counter-clockwise from above.
    fn corners(self, chunk: &Chunk) -> [usize; 4] {
        let Square { i, j, size } = self;
        let (near, far) = (j * chunk.side() + i, (j + size) * chunk.side() + i);
        [near, far, far + size, near + size]
    }

    /// Visits all the vertices round it, counter-clockwise from above, with the extra ones of a stitched side.
    fn rim(self, chunk: &Chunk, mut visit: impl FnMut(usize)) {
        let (Square { i, j, size }, corners, cells) = (self, self.corners(chunk), chunk.pitch.cells());
        let down = chunk.side() as isize;
        let legs = [
            (Side::West, i == 0, j, down),
            (Side::South, j + size == cells, i, 1),
            (Side::East, i + size == cells, j, -down),
            (Side::North, j == 0, i, -1),
        ];
        for (corner, (side, outermost, start, stride)) in corners.into_iter().zip(legs) {
            if outermost && chunk.edge_pitch(side) != chunk.pitch {
                let pieces = chunk.edge_pitch(side).cells() / cells;
                let leg = chunk.edge(side).skip(start * pieces).take(size * pieces + 1);
                if stride > 0 {
                    leg.take(size * pieces).for_each(&mut visit);
                } else {
                    leg.skip(1).rev().for_each(&mut visit);
                }
            } else {
                (0..size as isize).for_each(|along| visit(corner.wrapping_add_signed(along * stride)));
            }
        }
    }
}

/// Splits a square until each wet piece is level or a single cell. `wet` has 1 for each wet vertex, and 0 for the rest.
fn divide(chunk: &Chunk, wet: &[u8], square: Square, pieces: &mut Vec<Square>) {
    let (Square { i, j, size }, side) = (square, chunk.side());
    let first = chunk.water[j * side + i].to_bits();
    let small = size as f32 * chunk.pitch.metres() <= SHORE_SQUARE;
    let (mut any, mut all, mut uneven) = (0, 1, 0);
    let mut look = |run: Range<usize>| {
        for (&wet, water) in wet[run.clone()].iter().zip(&chunk.water[run]) {
            (any, all, uneven) = (any | wet, all & wet, uneven | (water.to_bits() ^ first));
        }
        // Whether the square is sure to be split.
        any == 1 && (uneven != 0 || (!small && all == 0))
    };
    let mut is_split = (j..j + size + 1).any(|j| look(j * side + i..j * side + i + size + 1));
    if chunk.is_stitched() {
        square.rim(chunk, |index| is_split |= look(index..index + 1));
    }
    if any == 0 {
        return;
    }
    if size == 1 || !is_split {
        return pieces.push(square);
    }
    let size = size / 2;
    for (di, dj) in [(0, 0), (size, 0), (0, size), (size, size)] {
        let part = Square { i: i + di, j: j + dj, size };
        if size > 1 || chunk.is_stitched() {
            divide(chunk, wet, part, pieces);
        } else if part.corners(chunk).iter().any(|&index| wet[index] == 1) {
            pieces.push(part);
        }
    }
}

/// A water mesh in the making.
struct Surface<'a> {
    chunk: &'a Chunk,
    /// The ground's vertices that some piece or some neighbour has a corner on.
    needed: Vec<bool>,
    /// For each of the ground's vertices, its place in the mesh, counted from 1, or else 0.
    slots: Vec<u16>,
    /// The ground's vertex under each of the mesh's.
    vertices: Vec<u16>,
    indices: Vec<u32>,
}

impl Surface<'_> {
    fn new<'a>(chunk: &'a Chunk, pieces: &[Square]) -> Surface<'a> {
        let count = chunk.heights.len();
        let mut needed = vec![false; count];
        for piece in pieces {
            for index in piece.corners(chunk) {
                needed[index] = true;
            }
        }
        // What the neighbour needs along a side is unknown, so all of it is kept unless both know it to be open sea.
        for side in Side::ALL.into_iter().filter(|&side| !chunk.is_open_sea(side)) {
            chunk.edge(side).for_each(|index| needed[index] = true);
        }
        let (vertices, indices) = (Vec::with_capacity(2 * pieces.len()), Vec::with_capacity(8 * pieces.len()));
        Surface { chunk, needed, slots: vec![0; count], vertices, indices }
    }

    fn cover(&mut self, piece: Square) {
        let (chunk, side) = (self.chunk, self.chunk.side());
        if piece.size == 1 {
            let mut cover_if_wet = |corners: [usize; 3]| {
                if corners.iter().any(|&index| chunk.is_wet(index)) {
                    self.triangle(corners);
                }
            };
            let [a, b, c, d] = piece.corners(chunk);
            return match chunk.is_stitched() {
                true => chunk.cell(piece.i, piece.j).for_each(cover_if_wet),
                false => [[a, b, c], [a, c, d]].into_iter().for_each(&mut cover_if_wet),
            };
        }
        let mut rim = Vec::with_capacity(16);
        piece.rim(chunk, |index| {
            if self.needed[index] {
                rim.push(index);
            }
        });
        if let [a, b, c, d] = rim[..] {
            self.triangle([a, b, c]);
            self.triangle([a, c, d]);
        } else {
            let middle = (piece.j + piece.size / 2) * side + piece.i + piece.size / 2;
            rim.push(rim[0]);
            rim.windows(2).for_each(|pair| self.triangle([middle, pair[0], pair[1]]));
        }
    }

    #[inline]
    fn triangle(&mut self, corners: [usize; 3]) {
        for index in corners {
            if self.slots[index] == 0 {
                self.vertices.push(index as u16);
                self.slots[index] = self.vertices.len() as u16;
            }
            self.indices.push(u32::from(self.slots[index] - 1));
        }
    }

    fn finish(self) -> Option<Mesh> {
        let (chunk, count) = (self.chunk, self.vertices.len());
        let position = |index: usize| {
            let [x, z] = chunk.place(index);
            [x, metres(chunk.water[index]), z]
        };
        let positions = self.vertices.iter().map(|&index| position(index.into())).collect();
        let (normals, colours) = (vec![[0.0, 1.0, 0.0]; count], vec![COLOUR; count]);
        (count > 0).then(|| Mesh { positions, normals, colours, indices: self.indices.into() })
    }
}
