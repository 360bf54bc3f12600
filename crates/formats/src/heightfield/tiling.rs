//! Where a heightfield's samples lie, and how they are cut into tiles.

use std::array::from_fn;

use seamkit_contract::{ChunkPos, Pitch};
use seamkit_world::Extent;

/// A rectangle of samples, x then z. Texel `[i, j]` lies `i` and `j` pitches from the world's origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rect {
    pub at: [i64; 2],
    pub size: [usize; 2],
}

/// Tiles of one size, in rows. A single image is one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tiling {
    pub first: Rect,
    pub count: [usize; 2],
    /// Whether a tile's last row and column are its neighbours' first.
    pub shared_edges: bool,
}

impl Rect {
    /// The vertices of these chunks.
    pub(super) fn of(extent: Extent, pitch: Pitch) -> Rect {
        Rect {
            at: [extent.at.x, extent.at.z].map(|index| i64::from(index) * pitch.cells() as i64),
            size: extent.size.map(|chunks| chunks as usize * pitch.cells() + 1),
        }
    }

    /// Every sample within 10,000 km.
    pub(super) fn everywhere(pitch: Pitch) -> Rect {
        let first = ChunkPos::new(-ChunkPos::LIMIT, -ChunkPos::LIMIT);
        Rect::of(Extent::new(first, [2 * ChunkPos::LIMIT as u32 + 1; 2]), pitch)
    }

    /// One past the last sample.
    pub(super) fn end(self) -> [i64; 2] {
        from_fn(|axis| self.at[axis] + self.size[axis] as i64)
    }

    pub(super) fn union(self, other: Rect) -> Rect {
        let at: [i64; 2] = from_fn(|axis| self.at[axis].min(other.at[axis]));
        Rect { at, size: from_fn(|axis| (self.end()[axis].max(other.end()[axis]) - at[axis]) as usize) }
    }

    /// The samples in both, which may be none.
    pub(super) fn overlap(self, other: Rect) -> Rect {
        let at: [i64; 2] = from_fn(|axis| self.at[axis].max(other.at[axis]));
        Rect { at, size: from_fn(|axis| (self.end()[axis].min(other.end()[axis]) - at[axis]).max(0) as usize) }
    }

    pub(super) fn holds(self, other: Rect) -> bool {
        self.union(other) == self
    }

    pub(super) fn grown(self, rings: usize) -> Rect {
        Rect { at: self.at.map(|at| at - rings as i64), size: self.size.map(|size| size + 2 * rings) }
    }

    /// The place of a sample among this rectangle's, row by row.
    pub(super) fn index(self, [x, z]: [i64; 2]) -> usize {
        (z - self.at[1]) as usize * self.size[0] + (x - self.at[0]) as usize
    }

    /// The least chunks that have all of these samples among their vertices.
    pub(super) fn chunks(self, pitch: Pitch) -> Extent {
        let chunk = |sample: i64| sample.div_euclid(pitch.cells() as i64) as i32;
        let (first, last) = (self.at.map(chunk), self.end().map(|end| chunk(end - 2)));
        Extent::new(ChunkPos::new(first[0], first[1]), from_fn(|axis| (last[axis] - first[axis] + 1) as u32))
    }
}

impl Tiling {
    /// From one tile's first sample to the next one's.
    pub(super) fn stride(self) -> [usize; 2] {
        self.first.size.map(|size| size - usize::from(self.shared_edges))
    }

    pub(super) fn tile(self, index: [usize; 2]) -> Rect {
        Rect { at: from_fn(|axis| self.first.at[axis] + (index[axis] * self.stride()[axis]) as i64), ..self.first }
    }

    pub(super) fn indices(self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.count[1]).flat_map(move |j| (0..self.count[0]).map(move |i| [i, j]))
    }

    /// The samples of all tiles.
    pub(super) fn whole(self) -> Rect {
        self.first.union(self.tile(self.count.map(|count| count - 1)))
    }

    /// Moved back as far as keeps it within 10,000 km, so that there the added ground lies before the world.
    pub(super) fn in_range(mut self, pitch: Pitch) -> Tiling {
        let (end, limit) = (self.whole().end(), Rect::everywhere(pitch).end());
        self.first.at = from_fn(|axis| self.first.at[axis] - (end[axis] - limit[axis]).max(0));
        self
    }
}
