//! One chunk's meshes, for a host that does its own streaming.

use std::mem::MaybeUninit;

use seamkit::{Lod, Shading};

use crate::argument::{owner, within};
use crate::error::{Error, guard};
use crate::owned::{Owned, Storage, first};
use crate::terrain::{Terrain, live};
use crate::vector::{ChunkPos, Float3};

/// The meshes of one chunk. One that the chunk lacks has no vertices.
#[repr(C)]
pub struct Meshes {
    /// The revision of the chunk that they show.
    pub revision: u64,
    /// The ground. Any level of detail joins any other with no crack.
    pub ground: Mesh,
    /// The sea, lakes and rivers.
    pub water: Mesh,
    /// The parts of bridges that lie over the chunk.
    pub bridges: Mesh,
}

/// Coloured triangles.
#[repr(C)]
#[derive(Default)]
pub struct Mesh {
    /// How many vertices it has.
    pub vertex_count: usize,
    /// Metres, with x and z from the corner of the chunk or piece.
    pub positions: *const Float3,
    /// Unit normals.
    pub normals: *const Float3,
    /// Linear light.
    pub colours: *const Float3,
    /// Three times the number of triangles.
    pub index_count: usize,
    /// Three vertices for each triangle, counter-clockwise from outside.
    pub indices: *const u32,
}

/// Meshes one chunk. A `lod` of 0 keeps every vertex, 1 every 2nd, and 2 every 4th. With `is_flat`, each triangle of
/// the ground has vertices of its own, for a low-poly look.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_meshes(
    terrain: Option<&Terrain>,
    pos: ChunkPos,
    lod: u32,
    is_flat: bool,
    meshes: Option<&mut MaybeUninit<*mut Meshes>>,
) -> *mut Error {
    guard(|| {
        let (meshes, lod) = (owner(meshes, "meshes")?, Lod::ALL[within(lod, 0..=2, "lod")? as usize]);
        let (chunk, revision) = live(terrain)?.chunk_and_revision(pos.into())?;
        let shading = if is_flat { Shading::Flat } else { Shading::Smooth };
        *meshes = Owned::new(|storage| Meshes {
            revision,
            ground: Mesh::of(Some(seamkit::Mesh::lod(&chunk, lod, shading)), storage),
            water: Mesh::of(seamkit::Mesh::water(&chunk), storage),
            bridges: Mesh::of(seamkit::Mesh::bridges(&chunk), storage),
        })
        .into_raw();
        Ok(())
    })
}

impl Mesh {
    pub(crate) fn of(mesh: Option<seamkit::Mesh>, storage: &mut Storage) -> Mesh {
        let Some(seamkit::Mesh { positions, normals, colours, indices, .. }) = mesh else { return Mesh::default() };
        let mesh = Mesh {
            vertex_count: positions.len(),
            positions: storage.list(positions).cast(),
            normals: storage.list(normals).cast(),
            colours: storage.list(colours.into_iter().map(Float3::from)),
            index_count: indices.len(),
            indices: first(&indices),
        };
        storage.hold(indices);
        mesh
    }
}
