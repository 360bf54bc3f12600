//! One chunk's samples.

mod blend;
mod build;
mod chunk_settings;
mod composite;
mod density;
mod division;
mod dominant_blocks;
mod far;
mod heights;
mod interpolate;
mod kin;
mod materials;
mod neighbours;
mod normals;
mod organic;
mod paint_and_scatter;
mod painted;
mod pools;
mod scatter;
mod transition;
mod triangles;
mod vertices;

use std::sync::Arc;

pub use blend::Blend;
pub use chunk_settings::{ChunkSettings, Content};
pub use density::DensityMap;
pub use far::{FarLayer, FarNodes, FarOwner, FarRequest, FarSamples};
pub(crate) use heights::kit_heights;
use materials::Materials;
pub use materials::{MaterialWeights, material_bytes};
pub use neighbours::{MOST_PAINT_REACH, paint_reach};
pub use scatter::{Instance, Scatter};
pub(crate) use triangles::zip;
pub use triangles::{Lod, TrianglePoint};
use vertices::Vertices;

use crate::base::BaseReads;
use crate::colour::Colour;
use crate::edit::Crossing;
use crate::fault::{Fault, FaultKind};
use crate::grid::Grid;
use crate::outline::Outline;
use crate::position::{ChunkPos, Point};
use crate::surface::SurfaceWeights;
use crate::units::{Height, Pitch, TICKS_PER_METRE};

/// The finished samples of one chunk. Each list but the scatter and the crossings has an entry for each vertex.
///
/// The grid comes first, at `z * side + x`. A [stitched](Chunk::is_stitched) chunk has more vertices after those.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chunk {
    /// Which chunk this is.
    pub pos: ChunkPos,
    /// The distance between its vertices.
    pub pitch: Pitch,
    /// The height of the ground.
    pub heights: Vec<Height>,
    /// The height of the base, with the world's edits: the ground as it would be with no kit.
    pub base: Vec<Height>,
    /// The unit normal of the ground, `[x, y, z]`.
    pub normals: Vec<[f32; 3]>,
    /// The colour of the ground.
    pub colours: Vec<Colour>,
    /// What the ground is made of, broadly. [`Chunk::materials`] divides these further.
    pub surfaces: Vec<SurfaceWeights>,
    /// The level of the water. A vertex is wet where this is above the ground. At a dry vertex next to a wet one it
    /// carries the surface on under the shore; at other dry vertices it means nothing.
    pub water: Vec<Height>,
    /// What stands on it: each layer that has an instance here.
    pub scatter: Vec<Scatter>,
    /// The bridges and fords that may lie over it, whichever chunk [owns](Chunk::own_crossings) them.
    pub crossings: Vec<Arc<Crossing>>,
    materials: Materials,
    vertices: Vertices,
    /// Whether each cell is a hole, or nothing if none is.
    holes: Vec<bool>,
    open_sea: [bool; 4],
    /// Whether each side has another block beyond it, or none.
    borders: [bool; 4],
    /// What is wrong with a border that has no skirt.
    crack: Option<Box<Fault>>,
    outline: Outline,
    kit: String,
    reads: Reads,
}

/// How a chunk was made is no part of what it is, so any two are equal.
#[derive(Clone, Debug)]
struct Reads(Option<BaseReads>);

impl PartialEq for Reads {
    fn eq(&self, _: &Reads) -> bool {
        true
    }
}

/// Which of the base a chunk was built from. That is not known in contract 1, or if its kit read over 500 m away.
pub fn base_reads(chunk: &Chunk) -> Option<BaseReads> {
    chunk.reads.0
}

/// One of a chunk's four sides. North is towards -z, as on a map with x to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// The side with the lowest z.
    North,
    /// The side with the highest x.
    East,
    /// The side with the highest z.
    South,
    /// The side with the lowest x.
    West,
}

impl Chunk {
    /// The height of the ground's mesh, `x` and `z` metres (0 to 64) from the chunk's origin. A hole has none.
    pub fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        self.triangle_point(x, z).map(|triangle_point| triangle_point.metres(&self.heights) as f32)
    }

    /// The level of the water on a triangle that has a wet corner. It may lie under the ground there.
    pub fn water_level(&self, triangle_point: &TrianglePoint) -> Option<f64> {
        triangle_point.corners.iter().any(|&index| self.is_wet(index)).then(|| triangle_point.metres(&self.water))
    }

    /// The bridges and fords that belong to it. Each belongs to one chunk, so make meshes and colliders of these.
    pub fn own_crossings(&self) -> impl Iterator<Item = &Arc<Crossing>> {
        self.crossings.iter().filter(|crossing| crossing.owner() == self.pos)
    }

    /// The name of the kit that made it.
    pub fn kit(&self) -> &str {
        &self.kit
    }

    /// How many vertices lie along a side of its grid.
    #[inline]
    pub fn side(&self) -> usize {
        self.vertices.side()
    }

    /// Where the vertex at `index` is in the world.
    pub fn point(&self, index: usize) -> Point {
        let [x, z] = self.place(index);
        self.pos.origin().offset(x, z)
    }

    /// The metres along x and z from the chunk's origin to the vertex at `index`.
    #[inline]
    pub fn place(&self, index: usize) -> [f32; 2] {
        let [x, z] = self.vertices.ticks(index);
        [x as f32 / TICKS_PER_METRE as f32, z as f32 / TICKS_PER_METRE as f32]
    }

    /// The indices of all the vertices on one side, by rising x or z.
    pub fn edge(&self, side: Side) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + use<> {
        let vertices = self.vertices;
        (0..self.edge_pitch(side).cells() + 1).map(move |n| vertices.on_edge(side, n))
    }

    /// The distance between the vertices on one side: the finer pitch of the two chunks that share it.
    pub fn edge_pitch(&self, side: Side) -> Pitch {
        self.vertices.edges[side as usize]
    }

    /// Whether any side is finer than the chunk, and so has extra vertices.
    #[inline]
    pub fn is_stitched(&self) -> bool {
        self.vertices.edges != [self.pitch; 4]
    }

    /// Whether the cell in column `i` and row `j` has no ground.
    #[inline]
    pub fn is_hole(&self, i: usize, j: usize) -> bool {
        self.has_holes() && self.holes[j * self.pitch.cells() + i]
    }

    /// Whether any cell is a hole.
    #[inline]
    pub fn has_holes(&self) -> bool {
        !self.holes.is_empty()
    }

    /// Whether the block ends at this side. Unlike [`Chunk::is_outer`], this holds beside its [kin](crate::Block::is_kin) too.
    pub fn is_border(&self, side: Side) -> bool {
        self.borders[side as usize]
    }

    /// Whether this side is part of the block's outer edge, which lies on the base. A border with its
    /// [kin](crate::Block::is_kin) is not.
    pub fn is_outer(&self, side: Side) -> bool {
        !self.outline.contains(side.neighbour(self.pos))
    }

    /// Whether the vertex at `index` lies on the block's outer edge. A lone corner can, where the outline is concave.
    pub fn on_outline(&self, index: usize) -> bool {
        let [x, z] = self.point(index).ticks();
        self.outline.skirt_at(x, z) == Height::ZERO
    }

    /// Whether water stands above the vertex at `index`.
    #[inline]
    pub fn is_wet(&self, index: usize) -> bool {
        self.water[index] > self.heights[index]
    }

    /// Whether the base of this chunk and of the one across `side` lies wholly under the sea. Both chunks agree on it.
    pub fn is_open_sea(&self, side: Side) -> bool {
        self.open_sea[side as usize]
    }

    /// Checks that the block's outer edge lies on the base (and any edit). Only a last pass can move it off. Also
    /// checks that no cosmetic knob moves a border with the block's [kin](crate::Block::is_kin).
    ///
    /// # Errors
    /// With the first vertex that does not.
    pub fn verify_edge(&self) -> Result<(), Fault> {
        let near_outline = Side::ALL.into_iter().filter(|_| !self.outline.surrounds(1));
        let mut edges = near_outline.flat_map(|side| self.edge(side));
        let Some(index) = edges.find(|&at| self.heights[at] != self.base[at] && self.on_outline(at)) else {
            return self.crack.as_deref().cloned().map_or(Ok(()), Err);
        };
        let kind = FaultKind::BrokenEdge { height: self.heights[index], base: self.base[index] };
        Err(Fault::new(&self.kit, "last pass", self.point(index), kind))
    }
}

impl Side {
    /// The four sides, clockwise on a map.
    pub const ALL: [Side; 4] = [Side::North, Side::East, Side::South, Side::West];

    /// The side that faces this one.
    pub fn opposite(self) -> Side {
        Side::ALL[(self as usize + 2) % 4]
    }

    /// The chunk across this side of `pos`.
    pub fn neighbour(self, pos: ChunkPos) -> ChunkPos {
        let (dx, dz) = [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize];
        pos.offset(dx, dz)
    }

    /// The first index along this side of a square with `count` samples a side, and the stride to the next.
    fn in_square(self, count: usize) -> (usize, usize) {
        [(0, 1), (count - 1, count), (count * (count - 1), 1), (0, count)][self as usize]
    }

    /// The samples along this side of a square grid.
    fn line(self, grid: Grid) -> Grid {
        let [x, z] = grid.point(self.in_square(grid.width).0).ticks();
        match self {
            Side::North | Side::South => Grid { x, z, depth: 1, ..grid },
            Side::East | Side::West => Grid { x, z, width: 1, ..grid },
        }
    }
}
