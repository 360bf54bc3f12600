//! What a physics engine needs of a chunk, as plain data.
//!
//! Places are `[x, y, z]` in metres, with x and z from the chunk's origin. The shapes have the very triangles of
//! [`Mesh::ground`](crate::Mesh::ground).

mod heightfield;
mod layouts;
mod obstacle;
mod trimesh;

pub use heightfield::Heightfield;
pub use layouts::{GodotField, JoltField, RapierField};
pub use obstacle::Obstacle;
use seamkit_contract::{Chunk, ChunkPos};
pub use trimesh::Trimesh;

/// The coefficient of friction that colliders start with.
pub const DEFAULT_FRICTION: f32 = 0.8;

/// Everything solid in one chunk.
///
/// ```
/// # use seamkit_contract::ChunkPos;
/// # use seamkit_world::{World, colliders::Colliders};
/// # let kits = seamkit_kits::bundled();
/// # let world = World::from_toml("block = [{ kit = 'forest', at = [0, 0] }]", "world.toml", &kits)?;
/// let colliders = Colliders::of(&world.chunk(ChunkPos::new(0, 0))?);
/// let ground = colliders.ground.expect("the chunk has no hole").trimesh();
/// assert_eq!(ground.triangles.len(), 2 * 64 * 64);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Colliders {
    /// Which chunk this is.
    pub pos: ChunkPos,
    /// Its ground, unless all of it is a hole.
    pub ground: Option<GroundShape>,
    /// Its scatter's solids, to be merged into one compound shape. One near a side can reach into the next chunk.
    pub obstacles: Vec<Obstacle>,
    /// The parts of bridges that lie over it, if any do: the triangles of [`Mesh::bridges`](crate::Mesh::bridges).
    pub bridges: Option<Trimesh>,
    /// The coefficient of friction of all of them.
    pub friction: f32,
}

/// The ground of one chunk. `Field` is the layout of its samples.
///
/// There will be no third kind, so an engine that handles these two handles every chunk.
#[derive(Clone, Debug, PartialEq)]
pub enum GroundShape<Field = Heightfield> {
    /// A grid of heights.
    Heightfield(Field),
    /// Triangles, for what a grid cannot hold.
    Trimesh(Trimesh),
}

impl GroundShape {
    /// The ground as triangles, whichever kind it is. Every engine takes those, holes and all.
    pub fn trimesh(&self) -> Trimesh {
        match self {
            GroundShape::Heightfield(field) => field.trimesh(),
            GroundShape::Trimesh(mesh) => mesh.clone(),
        }
    }
}

impl Colliders {
    /// The colliders of a chunk. Its ground is a heightfield, or a trimesh if it has a stitched side.
    pub fn of(chunk: &Chunk) -> Colliders {
        let ground = match chunk.is_stitched() {
            true => Trimesh::of(chunk).map(GroundShape::Trimesh),
            false => Heightfield::of(chunk).map(GroundShape::Heightfield),
        };
        Colliders {
            pos: chunk.pos,
            ground,
            obstacles: Obstacle::all_of(chunk),
            bridges: Trimesh::of_bridges(chunk),
            friction: DEFAULT_FRICTION,
        }
    }
}
