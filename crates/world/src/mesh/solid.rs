//! One block as a closed solid.

use std::fmt;
use std::sync::Arc;

use seamkit_contract::{Base, CHUNK_SIZE, Chunk, ChunkPos, Colour, Lod, Pitch, Recipe, Scatter, Side, rgb};

use crate::error::{ChunkError, WorldError};
use crate::layout::{Extent, Placement};
use crate::mesh::{EdgeWatch, Levels, Mesh, OpenEdge, Shading, thinned};
use crate::world::World;

/// The most triangles that the ground of a [`Solid`] may have, its sides and underside included.
pub const TRIANGLE_BUDGET: usize = 36_000;

/// Metres of topsoil under the rim.
const TOPSOIL_DEPTH: f32 = 1.0;
/// The bedrock's top lies at least this many metres under the lowest ground.
const BEDROCK_DEPTH: f32 = 3.0;
/// Metres from the bedrock's top to the underside.
const BEDROCK_THICKNESS: f32 = 2.0;
const TOPSOIL: Colour = rgb(0x54402e);
const SUBSOIL: Colour = rgb(0x8a6a48);
const BEDROCK: Colour = rgb(0x6b625a);

/// A square block with sides and an underside.
///
/// Welded by exact position, the ground of its pieces is one closed surface that faces outwards. It has a budget of
/// 36,000 triangles, the sides and the underside included.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solid {
    /// A piece for each chunk, row by row.
    pub pieces: Vec<Piece>,
}

/// The meshes of one chunk, with x and z counted from its origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// Which chunk this is.
    pub pos: ChunkPos,
    /// Its ground. In a [`Solid`], its share of the sides and the underside too.
    pub ground: Mesh,
    /// Its ground at levels 1 and 2, with the errors and distances of all three, if it was made with them.
    pub coarser: Option<([Mesh; 2], Levels)>,
    /// The surface of its water, if it has any.
    pub water: Option<Mesh>,
    /// The parts of bridges that lie over it, if any do.
    pub bridges: Option<Mesh>,
    /// What stands on it. It is no part of the ground, or of its budget.
    pub scatter: Vec<Scatter>,
}

/// Why a [`Solid`] cannot be built.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SolidError {
    /// The size, in chunks a side, is not from 1 to [`Solid::LARGEST`].
    Size(u32),
    /// The pitch is too fine for the size.
    #[non_exhaustive]
    OverBudget {
        /// Chunks a side.
        size: u32,
        /// The pitch that was asked for.
        pitch: Pitch,
        /// The triangles that it would make.
        triangles: usize,
        /// The finest pitch that fits.
        finest: Pitch,
    },
    /// The edges were asked to be coarser than the block.
    #[non_exhaustive]
    CoarseEdge {
        /// The block's pitch.
        pitch: Pitch,
        /// The pitch of its edges.
        edge_pitch: Pitch,
    },
    /// The block is too far out, or its kit cannot be set up.
    World(WorldError),
    /// Its kit broke the contract.
    Chunk(ChunkError),
    /// Two of its chunks do not join.
    Edge(Box<OpenEdge>),
}

impl fmt::Display for SolidError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SolidError::Size(it) => write!(
                f,
                "the size is {it}, and must be 1 to {most} chunks; a world file takes any size",
                most = Solid::LARGEST
            ),
            SolidError::OverBudget { size, pitch, triangles, finest } => write!(
                f,
                "size {size} at a pitch of {pitch} m makes {triangles} ground triangles, and the budget is {TRIANGLE_BUDGET}; \
         the finest pitch that fits is {finest} m"
            ),
            SolidError::CoarseEdge { pitch, edge_pitch } => {
                write!(f, "the edge pitch is {edge_pitch} m, and must be no coarser than the pitch of {pitch} m")
            }
            SolidError::World(it) => it.fmt(f),
            SolidError::Chunk(it) => it.fmt(f),
            SolidError::Edge(it) => it.fmt(f),
        }
    }
}

impl std::error::Error for SolidError {}

impl From<WorldError> for SolidError {
    fn from(cause: WorldError) -> SolidError {
        SolidError::World(cause)
    }
}

impl From<ChunkError> for SolidError {
    fn from(cause: ChunkError) -> SolidError {
        SolidError::Chunk(cause)
    }
}

impl From<Box<OpenEdge>> for SolidError {
    fn from(cause: Box<OpenEdge>) -> SolidError {
        SolidError::Edge(cause)
    }
}

impl Solid {
    /// The most chunks along a side.
    pub const LARGEST: u32 = 4;

    /// Builds the block of `size` chunks a side whose lowest chunk is `at`.
    ///
    /// # Errors
    /// If [`Solid::fit`] refuses the size and pitch, the block is too far out, or the kit breaks the contract.
    pub fn build(
        base: impl Into<Arc<Base>>,
        recipe: Recipe,
        at: ChunkPos,
        size: u32,
        pitch: Pitch,
        shading: Shading,
    ) -> Result<Solid, SolidError> {
        Solid::build_stitched(base, recipe, at, size, pitch, pitch, shading)
    }

    /// The same with vertices `edge_pitch` apart along its outer edge, so that it joins blocks of that finer pitch.
    ///
    /// # Errors
    /// If [`Solid::fit_stitched`] refuses the size and pitches, the block is too far out, or the kit breaks the contract.
    pub fn build_stitched(
        base: impl Into<Arc<Base>>,
        recipe: Recipe,
        at: ChunkPos,
        size: u32,
        pitch: Pitch,
        edge_pitch: Pitch,
        shading: Shading,
    ) -> Result<Solid, SolidError> {
        Solid::fit_stitched(size, Some(pitch), Some(edge_pitch))?;
        let world = World::from_blocks(base, vec![Placement::new(recipe, Extent::new(at, [size; 2]), pitch)])?;
        let world = world.with_edge_pitch(edge_pitch);
        let chunks: Vec<Chunk> = world.chunks().map(|pos| world.chunk(pos)).collect::<Result<_, _>>()?;
        let mut edges = EdgeWatch::new(&world);
        chunks.iter().try_for_each(|chunk| edges.admit(chunk))?;
        let lowest = chunks.iter().flat_map(|chunk| &chunk.heights).min().copied().unwrap_or_default();
        let bedrock = lowest.floor().to_num::<f32>() - BEDROCK_DEPTH;
        Ok(Solid { pieces: chunks.iter().map(|chunk| closed(chunk, shading, bedrock)).collect() })
    }

    /// The pitch for a solid of `size` chunks a side: `wanted`, or else the finest within the budget.
    ///
    /// # Errors
    /// If the size is out of range, or `wanted` is over the budget.
    pub fn fit(size: u32, wanted: Option<Pitch>) -> Result<Pitch, SolidError> {
        Solid::fit_stitched(size, wanted, None)
    }

    /// The same for a solid whose edges may have a pitch of their own. Their extra triangles count too.
    ///
    /// # Errors
    /// If the size is out of range, or `wanted` is over the budget or finer than `edge_pitch`.
    pub fn fit_stitched(size: u32, wanted: Option<Pitch>, edge_pitch: Option<Pitch>) -> Result<Pitch, SolidError> {
        if let Some((pitch, edge_pitch)) = wanted.zip(edge_pitch).filter(|(pitch, edge)| edge > pitch) {
            return Err(SolidError::CoarseEdge { pitch, edge_pitch });
        }
        let triangles = |pitch| cost(size, pitch, edge_pitch.unwrap_or(pitch));
        let fits = |&pitch: &Pitch| {
            (1..=Solid::LARGEST).contains(&size) && Some(pitch) >= edge_pitch && triangles(pitch) <= TRIANGLE_BUDGET
        };
        let finest = Pitch::ALL.into_iter().find(fits).ok_or(SolidError::Size(size))?;
        match wanted.unwrap_or(finest) {
            pitch if pitch < finest => Err(SolidError::OverBudget { size, pitch, triangles: triangles(pitch), finest }),
            pitch => Ok(pitch),
        }
    }

    /// How many triangles its ground has, with the sides and the underside.
    pub fn triangles(&self) -> usize {
        self.pieces.iter().map(|piece| piece.ground.triangles().len()).sum()
    }
}

impl Piece {
    /// The ground, the water and the scatter of a chunk, open underneath. No vertex is left loose inside a hole.
    pub fn of(chunk: &Chunk, shading: Shading) -> Piece {
        let ground = match shading == Shading::Smooth && chunk.has_holes() {
            true => thinned(chunk, &chunk.triangles(Lod::Full)),
            false => Mesh::ground(chunk, shading),
        };
        Piece {
            pos: chunk.pos,
            ground,
            coarser: None,
            water: Mesh::water(chunk),
            bridges: Mesh::bridges(chunk),
            scatter: chunk.scatter.clone(),
        }
    }

    /// The same with the ground's levels of detail, for the formats that can hold them.
    pub fn with_levels(chunk: &Chunk, shading: Shading) -> Piece {
        let meshes = [Lod::Half, Lod::Quarter].map(|lod| Mesh::lod(chunk, lod, shading));
        Piece { coarser: Some((meshes, Levels::of(chunk))), ..Piece::of(chunk, shading) }
    }
}

/// The triangles of a solid's ground: the top and the underside of each chunk, and each chunk's length of wall, with
/// one more on top for each extra vertex of that.
fn cost(size: u32, pitch: Pitch, edge_pitch: Pitch) -> usize {
    let (size, cells, pieces) = (size as usize, pitch.cells(), edge_pitch.cells());
    size * size * (2 * cells * cells + 2) + 4 * size * (5 * pieces + 1 + pieces - cells)
}

/// A chunk's piece, with walls on its outer sides and a floor. `bedrock` is the height of the bedrock's top.
fn closed(chunk: &Chunk, shading: Shading, bedrock: f32) -> Piece {
    let mut piece = Piece::of(chunk, shading);
    let surface = Mesh::ground(chunk, Shading::Smooth).positions;
    let mut shell = Shell { indices: piece.ground.indices.to_vec(), mesh: &mut piece.ground };
    for side in Side::ALL.into_iter().filter(|&side| chunk.is_outer(side)) {
        let mut rim: Vec<[f32; 3]> = chunk.edge(side).map(|index| surface[index]).collect();
        if matches!(side, Side::North | Side::East) {
            rim.reverse();
        }
        let ChunkPos { x, z } = side.neighbour(ChunkPos::default());
        shell.wall(&rim, [x as f32, 0.0, z as f32], bedrock);
    }
    let (floor, far) = (bedrock - BEDROCK_THICKNESS, CHUNK_SIZE as f32);
    let [near_row, far_row] = [0.0, far].map(|z| [[0.0, floor, z], [far, floor, z]]);
    shell.band(&far_row, &near_row, [0.0, -1.0, 0.0], BEDROCK);
    piece.ground.indices = shell.indices.into();
    piece
}

/// A mesh that gains flat faces. Rows of points run from left to right as seen from outside.
struct Shell<'a> {
    mesh: &'a mut Mesh,
    indices: Vec<u32>,
}

impl Shell<'_> {
    /// Topsoil follows the rim, subsoil ends level, and bedrock gathers that level row into the floor's two corners.
    fn wall(&mut self, rim: &[[f32; 3]], normal: [f32; 3], bedrock: f32) {
        let soil: Vec<[f32; 3]> = rim.iter().map(|&[x, y, z]| [x, y - TOPSOIL_DEPTH, z]).collect();
        let rock: Vec<[f32; 3]> = rim.iter().map(|&[x, _, z]| [x, bedrock, z]).collect();
        self.band(rim, &soil, normal, TOPSOIL);
        self.band(&soil, &rock, normal, SUBSOIL);

        let corners = [rock[0], rock[rock.len() - 1]].map(|[x, y, z]| [x, y - BEDROCK_THICKNESS, z]);
        let (top, left) = (self.row(&rock, normal, BEDROCK), self.row(&corners, normal, BEDROCK));
        let (cells, right) = (rock.len() as u32 - 1, left + 1);
        self.indices.extend((0..cells).flat_map(|n| [top + n, if n < cells / 2 { left } else { right }, top + n + 1]));
        self.indices.extend([top + cells / 2, left, right]);
    }

    /// The quads between two rows of one length.
    fn band(&mut self, upper: &[[f32; 3]], lower: &[[f32; 3]], normal: [f32; 3], colour: Colour) {
        let (top, bottom) = (self.row(upper, normal, colour), self.row(lower, normal, colour));
        let quads = (0..upper.len() as u32 - 1).map(|n| (top + n, bottom + n));
        self.indices.extend(quads.flat_map(|(top, bottom)| [top, bottom, bottom + 1, top, bottom + 1, top + 1]));
    }

    /// Adds vertices, and gives the index of the first.
    fn row(&mut self, points: &[[f32; 3]], normal: [f32; 3], colour: Colour) -> u32 {
        let first = self.mesh.positions.len();
        self.mesh.positions.extend(points);
        self.mesh.normals.resize(first + points.len(), normal);
        self.mesh.colours.resize(first + points.len(), colour);
        first as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn size_and_pitch_share_one_budget() {
        let finest = [1, 2, 3, 4].map(|size| Solid::fit(size, None).unwrap());
        assert_eq!(finest, [Pitch::Half, Pitch::One, Pitch::Two, Pitch::Two]);
        assert!(matches!(Solid::fit(3, Some(Pitch::One)), Err(SolidError::OverBudget { finest: Pitch::Two, .. })));
        let stitched = [1, 2, 3, 4].map(|size| Solid::fit_stitched(size, None, Some(Pitch::Half)).unwrap());
        assert_eq!(stitched, [Pitch::Half, Pitch::Two, Pitch::Two, Pitch::Four]);
        let fit = |pitch, edge| Solid::fit_stitched(2, Some(pitch), Some(edge));
        assert!(matches!(fit(Pitch::One, Pitch::Half), Err(SolidError::OverBudget { finest: Pitch::Two, .. })));
        assert!(matches!(fit(Pitch::One, Pitch::Two), Err(SolidError::CoarseEdge { .. })));
        for size in [0, 5, u32::MAX] {
            assert_eq!(Solid::fit(size, None), Err(SolidError::Size(size)));
        }
    }

    #[test]
    fn the_cost_is_the_true_count() {
        let forest = Recipe::new(seamkit_kits::Forest).unwrap();
        let solid = Solid::build(Base::from_seed(1), forest, ChunkPos::new(-1, 2), 3, Pitch::Four, Shading::Smooth);
        assert_eq!(solid.unwrap().triangles(), cost(3, Pitch::Four, Pitch::Four));
        let moon = Recipe::new(seamkit_kits::Moon).unwrap();
        let at = ChunkPos::new(0, 0);
        let solid = Solid::build_stitched(Base::from_seed(1), moon, at, 2, Pitch::Four, Pitch::Half, Shading::Flat);
        assert_eq!(solid.unwrap().triangles(), cost(2, Pitch::Four, Pitch::Half));
    }
}
