//! The mesh of a chunk's water.

use std::num::NonZeroU32;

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
        if Side::ALL.iter().any(|&side| chunk.is_open_sea(side)) {
            pieces.push(whole);
        } else {
            let wet = |(water, ground): (&Height, &Height)| u8::from(water.to_bits() > ground.to_bits());
            divide(chunk, &Vec::from_iter(chunk.water.iter().zip(&chunk.heights).map(wet)), whole, &mut pieces);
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

    /// All the vertices round it, counter-clockwise from above, with the extra ones of a stitched side.
    fn rim(self, chunk: &Chunk) -> Vec<usize> {
        let (Square { i, j, size }, corners, cells) = (self, self.corners(chunk), chunk.pitch.cells());
        let legs = [(Side::West, i == 0, j), (Side::South, j + size == cells, i)];
        let legs = legs.into_iter().chain([(Side::East, i + size == cells, j), (Side::North, j == 0, i)]);
        let mut rim = Vec::with_capacity(4 * size);
        for (n, (side, outermost, start)) in legs.enumerate() {
            let pieces = chunk.edge_pitch(side).cells() / cells;
            if outermost && pieces > 1 {
                let leg = chunk.edge(side).skip(start * pieces).take(size * pieces + 1);
                if n < 2 { rim.extend(leg.take(size * pieces)) } else { rim.extend(leg.skip(1).rev()) }
            } else {
                let (from, to) = (corners[n], corners[(n + 1) % 4]);
                rim.extend((0..size).map(|along| (from * (size - along) + to * along) / size));
            }
        }
        rim
    }
}

/// Splits a square until each wet piece is level or a single cell. `wet` has 1 for each wet vertex, and 0 for the rest.
fn divide(chunk: &Chunk, wet: &[u8], square: Square, pieces: &mut Vec<Square>) {
    let Square { i, j, size } = square;
    let rim = if chunk.is_stitched() { square.rim(chunk) } else { Vec::new() };
    let extras = || rim.iter().filter(|&&index| index >= chunk.side() * chunk.side()).map(|&index| index..index + 1);
    let rows = || (j..j + size + 1).map(|j| j * chunk.side() + i).map(|row| row..row + size + 1).chain(extras());
    let has = |state: u8| rows().any(|row| wet[row].contains(&state));
    if !has(1) {
        return;
    }
    let first = chunk.water[j * chunk.side() + i].to_bits();
    let level = || rows().all(|row| chunk.water[row].iter().fold(0, |any, water| any | (water.to_bits() ^ first)) == 0);
    let small = size as f32 * chunk.pitch.metres() <= SHORE_SQUARE;
    if size == 1 || ((small || !has(0)) && level()) {
        pieces.push(square);
    } else {
        let size = size / 2;
        for (di, dj) in [(0, 0), (size, 0), (0, size), (size, size)] {
            divide(chunk, wet, Square { i: i + di, j: j + dj, size }, pieces);
        }
    }
}

/// A water mesh in the making.
struct Surface<'a> {
    chunk: &'a Chunk,
    /// The ground's vertices that some piece or some neighbour has a corner on.
    needed: Vec<bool>,
    /// For each of the ground's vertices, its place in the mesh, counted from 1.
    slots: Vec<Option<NonZeroU32>>,
    positions: Vec<[f32; 3]>,
    indices: Vec<u32>,
}

impl Surface<'_> {
    fn new<'a>(chunk: &'a Chunk, pieces: &[Square]) -> Surface<'a> {
        let count = if pieces.is_empty() { 0 } else { chunk.heights.len() };
        let mut needed = vec![false; count];
        let corners = pieces.iter().flat_map(|piece| piece.corners(chunk));
        // What the neighbour needs along a side is unknown, so all of it is kept unless both know it to be open sea.
        let sides = Side::ALL.into_iter().filter(|&side| count > 0 && !chunk.is_open_sea(side));
        corners.chain(sides.flat_map(|side| chunk.edge(side))).for_each(|index| needed[index] = true);
        Surface { chunk, needed, slots: vec![None; count], positions: Vec::new(), indices: Vec::new() }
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
        let rim: Vec<usize> = piece.rim(chunk).into_iter().filter(|&index| self.needed[index]).collect();
        if let [a, b, c, d] = rim[..] {
            self.triangle([a, b, c]);
            self.triangle([a, c, d]);
        } else {
            let middle = (piece.j + piece.size / 2) * side + piece.i + piece.size / 2;
            (0..rim.len()).for_each(|n| self.triangle([middle, rim[n], rim[(n + 1) % rim.len()]]));
        }
    }

    fn triangle(&mut self, corners: [usize; 3]) {
        for index in corners {
            let slot = *self.slots[index].get_or_insert_with(|| {
                let [x, z] = self.chunk.place(index);
                self.positions.push([x, metres(self.chunk.water[index]), z]);
                NonZeroU32::MIN.saturating_add(self.positions.len() as u32 - 1)
            });
            self.indices.push(slot.get() - 1);
        }
    }

    fn finish(self) -> Option<Mesh> {
        let count = self.positions.len();
        let (normals, colours) = (vec![[0.0, 1.0, 0.0]; count], vec![COLOUR; count]);
        (count > 0).then(|| Mesh { positions: self.positions, normals, colours, indices: self.indices.into() })
    }
}
