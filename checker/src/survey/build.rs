//! What the kits and the mesher really produce for a chunk.

use seamkit_contract::{Chunk, ChunkPos, Fault, Height, Lod, Pitch, Side};
use seamkit_world::{ChunkError, Mesh, Shading, World};

use super::{Rim, are_kin};
use crate::quiet::quietly;

/// Every form of one chunk that the checks look at.
pub(crate) struct Built {
    /// The chunk among its neighbours.
    pub joined: Meshed,
    /// The flat-shaded faces along its sides, if it lies on a seam.
    pub flat: Option<Mesh>,
    /// Its smooth meshes at levels 1 and 2, if its triangles are to be checked.
    pub coarser: Option<[Mesh; 2]>,
    /// The mesh of its water, if it has any.
    pub water: Option<Mesh>,
    /// The chunk in a world that holds only its block.
    pub apart: Option<Meshed>,
}

/// A chunk and its smooth mesh.
pub(crate) struct Meshed {
    pub chunk: Chunk,
    pub mesh: Mesh,
}

impl Built {
    /// Builds a chunk of `world`, and again in whichever of the worlds `apart` holds it.
    pub(crate) fn new(world: &World, apart: &[World], pos: ChunkPos) -> Result<Built, Fault> {
        let meshed = |world| meshed(world, pos);
        let apart = apart.iter().find(|world| world.block_at(pos).is_some()).map(meshed).transpose()?;
        let joined = meshed(world)?;
        let across = Side::ALL.map(|side| side.neighbour(pos));
        let on_seam = across.into_iter().any(|near| world.block_at(near).is_some() && !are_kin(world, pos, near));
        let flat = on_seam.then(|| Mesh::flat_rim(&joined.chunk));
        Ok(Built { water: Mesh::water(&joined.chunk), joined, flat, coarser: None, apart })
    }

    /// This with its levels of detail.
    pub(crate) fn with_levels(self) -> Built {
        let coarser = [Lod::Half, Lod::Quarter].map(|lod| Mesh::lod(&self.joined.chunk, lod, Shading::Smooth));
        Built { coarser: Some(coarser), ..self }
    }
}

/// The sides of a chunk, without its flat faces or its water's mesh.
pub(crate) fn rim(world: &World, pos: ChunkPos) -> Result<Rim, Fault> {
    meshed(world, pos).map(|meshed| Rim::new(&meshed, None, &base_under(world, &meshed.chunk)))
}

fn meshed(world: &World, pos: ChunkPos) -> Result<Meshed, Fault> {
    chunk(world, pos).map(|chunk| Meshed { mesh: Mesh::ground(&chunk, Shading::Smooth), chunk })
}

/// A chunk of the world as its kit made it, a broken edge included.
pub(crate) fn chunk(world: &World, pos: ChunkPos) -> Result<Chunk, Fault> {
    quietly(|| {
        world.unverified_chunk(pos).map_err(|error| match error {
            ChunkError::Kit(fault) => fault,
            error => unreachable!("only chunks of the world are built: {error}"),
        })
    })
}

/// The height of the edited base at each vertex of a chunk, computed without the chunk's own lists.
pub(super) fn base_under(world: &World, chunk: &Chunk) -> Vec<Height> {
    let finest = Side::ALL.into_iter().map(|side| chunk.edge_pitch(side)).fold(chunk.pitch, Pitch::min);
    let grid = world.edits().base_heights(world.base(), chunk.pos, finest);
    if finest == chunk.pitch {
        return grid;
    }
    let places = (0..chunk.heights.len()).map(|index| chunk.place(index).map(|it| (it / finest.metres()) as usize));
    places.map(|[i, j]| grid[j * (finest.cells() + 1) + i]).collect()
}
