//! All that is solid in one chunk.

use std::mem::MaybeUninit;

use seamkit::Collider;
use seamkit::colliders::GroundShape;

use crate::argument::owner;
use crate::error::{Error, guard};
use crate::owned::{Owned, Storage};
use crate::terrain::{Terrain, live};
use crate::vector::{ChunkPos, Float3, Float4};

/// All that is solid in one chunk. Places have x and z from its corner.
#[repr(C)]
pub struct Colliders {
    /// Which chunk this is.
    pub pos: ChunkPos,
    /// The very triangles that are drawn at full detail, without those in holes.
    pub ground: Trimesh,
    /// The parts of bridges that lie over it.
    pub bridges: Trimesh,
    /// How many obstacles stand on it.
    pub obstacle_count: usize,
    /// Its trees and rocks. One near a side can reach into the next chunk.
    pub obstacles: *const Obstacle,
    /// If this is not 0, the ground is also a heightfield with no hole: the vertex at `z * grid_side + x` is that of
    /// the grid, and each cell is cut from (x, z) to (x + 1, z + 1).
    pub grid_side: u32,
    /// The coefficient of friction of all of them.
    pub friction: f32,
}

/// Solid triangles. There may be none.
#[repr(C)]
#[derive(Default)]
pub struct Trimesh {
    /// How many vertices it has.
    pub vertex_count: usize,
    /// Metres.
    pub positions: *const Float3,
    /// Three times the number of triangles.
    pub index_count: usize,
    /// Three vertices for each triangle, counter-clockwise from above or outside.
    pub indices: *const u32,
}

/// The solid of one tree or rock.
#[repr(C)]
pub struct Obstacle {
    /// The id of its instance.
    pub id: u64,
    /// Its middle.
    pub centre: Float3,
    /// A unit quaternion.
    pub rotation: Float4,
    /// Its whole extent along x, y and z, before the rotation. For a cylinder, x and z are the diameter.
    pub size: Float3,
    /// Whether it is a cylinder round y, and not a box.
    pub is_cylinder: bool,
}

/// Gives the colliders of one chunk. A `SeamkitColliderStream` keeps them round moving bodies for you.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_colliders(
    terrain: Option<&Terrain>,
    pos: ChunkPos,
    colliders: Option<&mut MaybeUninit<*mut Colliders>>,
) -> *mut Error {
    guard(|| {
        let (colliders, chunk) = (owner(colliders, "colliders")?, live(terrain)?.chunk(pos.into())?);
        *colliders = Owned::new(|storage| Colliders::of(seamkit::colliders::Colliders::of(&chunk), storage)).into_raw();
        Ok(())
    })
}

impl Colliders {
    pub(crate) fn of(colliders: seamkit::colliders::Colliders, storage: &mut Storage) -> Colliders {
        let (ground, grid_side) = match colliders.ground {
            Some(GroundShape::Heightfield(it)) => (Some(it.trimesh()), if it.has_holes() { 0 } else { it.side() }),
            Some(GroundShape::Trimesh(mesh)) => (Some(mesh), 0),
            None => (None, 0),
        };
        let obstacles = Vec::from_iter(colliders.obstacles.iter().filter_map(Obstacle::of));
        Colliders {
            pos: colliders.pos.into(),
            ground: Trimesh::of(ground, storage),
            bridges: Trimesh::of(colliders.bridges, storage),
            obstacle_count: obstacles.len(),
            obstacles: storage.list(obstacles),
            grid_side: grid_side as u32,
            friction: colliders.friction,
        }
    }
}

impl Trimesh {
    fn of(mesh: Option<seamkit::colliders::Trimesh>, storage: &mut Storage) -> Trimesh {
        mesh.map_or_else(Trimesh::default, |mesh| Trimesh {
            vertex_count: mesh.vertices.len(),
            positions: storage.list(mesh.vertices).cast(),
            index_count: 3 * mesh.triangles.len(),
            indices: storage.list(mesh.triangles).cast(),
        })
    }
}

impl Obstacle {
    fn of(it: &seamkit::colliders::Obstacle) -> Option<Obstacle> {
        let (size, is_cylinder) = match it.shape {
            Collider::Cylinder { radius, height } => ([2.0 * radius, height, 2.0 * radius], true),
            Collider::Box { size } => (size, false),
            _ => return None,
        };
        let (centre, rotation) = (it.centre.into(), it.rotation.into());
        Some(Obstacle { id: it.id, centre, rotation, size: size.into(), is_cylinder })
    }
}
