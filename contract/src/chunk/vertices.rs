//! How a chunk's vertices are numbered: its grid, and then the extra vertices of each stitched side.

use super::Side;
use crate::units::{CHUNK_TICKS, Pitch};

/// The pitch of a chunk, and that of each of its sides, which is no coarser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Vertices {
    pub pitch: Pitch,
    pub edges: [Pitch; 4],
}

impl Vertices {
    /// Grid vertices along a side.
    #[inline]
    pub(super) fn side(self) -> usize {
        self.pitch.cells() + 1
    }

    /// How many pieces a side cuts each cell's edge into.
    pub(super) fn pieces(self, side: Side) -> usize {
        1 << (self.pitch as usize - self.edges[side as usize] as usize)
    }

    /// The index of the `n`th vertex along a side, by rising x or z.
    pub(super) fn on_edge(self, side: Side, n: usize) -> usize {
        let (pieces, (first, stride)) = (self.pieces(side), side.in_square(self.side()));
        match (n / pieces, n % pieces) {
            (cell, 0) => first + cell * stride,
            (cell, piece) => self.first_extra(side) + cell * (pieces - 1) + piece - 1,
        }
    }

    /// The ticks from the chunk's origin to a vertex.
    #[inline]
    pub(super) fn ticks(self, index: usize) -> [i32; 2] {
        let count = self.side();
        if index < count * count {
            let (index, count) = (index as u32, count as u32);
            return [(index % count) as i32 * self.pitch.ticks(), (index / count) as i32 * self.pitch.ticks()];
        }
        self.extra_ticks(index)
    }

    fn extra_ticks(self, index: usize) -> [i32; 2] {
        let side = Side::ALL.into_iter().find(|&side| index < self.first_extra(side) + self.extras(side));
        let side = side.expect("the index is of a vertex");
        let (extra, in_cell) = (index - self.first_extra(side), self.pieces(side) - 1);
        let along = (extra + extra / in_cell + 1) as i32 * self.edges[side as usize].ticks();
        [[along, 0], [CHUNK_TICKS, along], [along, CHUNK_TICKS], [0, along]][side as usize]
    }

    /// Of a value for each vertex along a side, those of the extra vertices.
    pub(super) fn extra<T>(self, side: Side, line: Vec<T>) -> impl Iterator<Item = T> {
        let pieces = self.pieces(side);
        line.into_iter().enumerate().filter(move |(n, _)| n % pieces != 0).map(|(_, value)| value)
    }

    fn extras(self, side: Side) -> usize {
        self.edges[side as usize].cells() - self.pitch.cells()
    }

    fn first_extra(self, side: Side) -> usize {
        self.side() * self.side() + Side::ALL[..side as usize].iter().map(|&side| self.extras(side)).sum::<usize>()
    }
}
