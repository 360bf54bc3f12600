//! The squares of the far view's quadtree.

use std::fmt;

use seamkit_contract::{CHUNK_SIZE, ChunkPos};

use crate::layout::Extent;

/// Where a [`FarTile`](crate::FarTile) lies: a square of 2^level chunks a side, whose corner is a multiple of that.
///
/// Places order by level, the finest first, and then by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FarPlace {
    level: u8,
    corner: ChunkPos,
}

impl FarPlace {
    /// The highest level, whose tiles are 32,768 m wide.
    pub const TOP: u8 = 9;
    /// The least metres between a tile's samples.
    pub const FINEST_PITCH: u32 = 8;
    /// The most cells along a tile's side. Tiles under 512 m have fewer.
    pub const CELLS: usize = 64;
    /// Tiles go on for so many chunks past the last one that is in range, which is further than any view reaches.
    const MARGIN: i32 = 4096;

    /// The place of this level that holds a chunk. A level is at most [`FarPlace::TOP`], and a chunk at most 262 km
    /// out of [range](ChunkPos::in_range); others are taken as the nearest that is.
    pub fn holding(pos: ChunkPos, level: u8) -> FarPlace {
        let (level, limit) = (level.min(FarPlace::TOP), ChunkPos::LIMIT + FarPlace::MARGIN);
        let [x, z] = [pos.x, pos.z].map(|index| index.clamp(-limit, limit) >> level << level);
        FarPlace { level, corner: ChunkPos::new(x, z) }
    }

    /// 0 for a tile of one chunk, and one more each time that its side doubles.
    pub fn level(self) -> u8 {
        self.level
    }

    /// The chunk with the lowest x and z. A tile's positions count from this chunk's [origin](ChunkPos::origin).
    pub fn corner(self) -> ChunkPos {
        self.corner
    }

    /// Its chunks.
    pub fn extent(self) -> Extent {
        Extent::new(self.corner, [1 << self.level; 2])
    }

    /// The metres along its side.
    pub fn size(self) -> u32 {
        (CHUNK_SIZE as u32) << self.level
    }

    /// The metres between its samples.
    pub fn pitch(self) -> u32 {
        (self.size() / FarPlace::CELLS as u32).max(FarPlace::FINEST_PITCH)
    }

    /// The cells along its side.
    pub fn cells(self) -> usize {
        (self.size() / self.pitch()) as usize
    }

    /// The place one level up that holds it. At the top, that is itself.
    #[must_use]
    pub fn parent(self) -> FarPlace {
        FarPlace::holding(self.corner, self.level + 1)
    }

    /// Its four quarters, row by row. A place of level 0 has none.
    pub fn children(self) -> impl Iterator<Item = FarPlace> {
        let quarter = move |n: i32| {
            let level = self.level - 1;
            FarPlace { level, corner: self.corner.offset((n % 2) << level, (n / 2) << level) }
        };
        (0..if self.level > 0 { 4 } else { 0 }).map(quarter)
    }

    /// Whether the two share any point, even a corner.
    pub fn touches(self, other: FarPlace) -> bool {
        let reaches = |a: FarPlace, b: FarPlace| {
            a.corner.x <= b.corner.x + (1 << b.level) && a.corner.z <= b.corner.z + (1 << b.level)
        };
        reaches(self, other) && reaches(other, self)
    }

    /// The metres on the map from `[x, z]` to its nearest point.
    pub fn distance(self, point: [f64; 2]) -> f64 {
        self.gap([point, point])
    }

    /// The metres on the map to the rectangle between two corners.
    pub(crate) fn gap(self, [low, high]: [[f64; 2]; 2]) -> f64 {
        let (corner, size) = (self.corner.origin().metres(), f64::from(self.size()));
        let [x, z] = [0, 1].map(|axis| (corner[axis] - high[axis]).max(low[axis] - corner[axis] - size).max(0.0));
        (x * x + z * z).sqrt()
    }
}

impl fmt::Display for FarPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} m from chunk {}", self.size(), self.corner)
    }
}
