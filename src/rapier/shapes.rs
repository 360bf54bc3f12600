//! One chunk's colliders as Rapier's shapes.

use rapier3d::parry::shape::TriMeshFlags;
use rapier3d::prelude::{ColliderBuilder, Pose, Rotation, SharedShape, Vector};

use crate::colliders::{Colliders, Obstacle, Trimesh};
use crate::{ChunkPos, Collider};

/// A chunk's ground, unless all of it is a hole. The corner of the chunk `origin` is at Rapier's zero.
///
/// It is always a trimesh. Rapier's heightfield lets a ray through if rounding puts its entry just outside a side.
pub fn ground(colliders: &Colliders, origin: ChunkPos) -> Option<ColliderBuilder> {
    let mesh = colliders.ground.as_ref()?.trimesh();
    Some(ColliderBuilder::new(trimesh(mesh)?).translation(corner(colliders.pos, origin)).friction(colliders.friction))
}

/// A chunk's obstacles as one compound shape, in their order, if it has any. `origin` is as for [`ground`].
pub fn obstacles(colliders: &Colliders, origin: ChunkPos) -> Option<ColliderBuilder> {
    let parts: Vec<_> = colliders.obstacles.iter().filter_map(part).collect();
    let compound = (!parts.is_empty()).then(|| ColliderBuilder::compound(parts))?;
    Some(compound.translation(corner(colliders.pos, origin)).friction(colliders.friction))
}

/// The parts of bridges that lie over a chunk, if any do. `origin` is as for [`ground`].
pub fn bridges(colliders: &Colliders, origin: ChunkPos) -> Option<ColliderBuilder> {
    let builder = ColliderBuilder::new(trimesh(colliders.bridges.clone()?)?);
    Some(builder.translation(corner(colliders.pos, origin)).friction(colliders.friction))
}

/// The corner of a chunk, from that of `origin`. It is a multiple of 64, so an `f32` holds it exactly.
pub(super) fn corner(pos: ChunkPos, origin: ChunkPos) -> Vector {
    let [x, z] = pos.origin().relative_to(origin.origin());
    Vector::new(x, 0.0, z)
}

/// Rapier refuses only a mesh with no triangles.
fn trimesh(mesh: Trimesh) -> Option<SharedShape> {
    let vertices = mesh.vertices.into_iter().map(Vector::from).collect();
    SharedShape::trimesh_with_flags(vertices, mesh.triangles, TriMeshFlags::FIX_INTERNAL_EDGES).ok()
}

fn part(obstacle: &Obstacle) -> Option<(Pose, SharedShape)> {
    let shape = match obstacle.shape {
        Collider::Cylinder { radius, height } => SharedShape::cylinder(height / 2.0, radius),
        Collider::Box { size: [x, y, z] } => SharedShape::cuboid(x / 2.0, y / 2.0, z / 2.0),
        _ => return None,
    };
    Some((Pose::from_parts(obstacle.centre.into(), Rotation::from_array(obstacle.rotation)), shape))
}
