//! A chunk's colliders as Avian's shapes. These are made off the main thread.

use avian3d::parry::shape::{HeightField, HeightFieldCellStatus, HeightFieldFlags, SharedShape};
use avian3d::parry::utils::Array2;
use avian3d::prelude::*;
use bevy::prelude::*;
use seamkit::ChunkPos;
use seamkit::colliders::{Colliders, GroundShape, Obstacle, RapierField, Trimesh};

use super::{ColliderPart, TerrainCollider};

pub(super) struct Shape {
    part: ColliderPart,
    collider: Collider,
    from_corner: Vec3,
    friction: f32,
}

impl Shape {
    pub(super) fn body(self, chunk: ChunkPos, corner: Vec3) -> impl Bundle {
        let place = Transform::from_translation(corner + self.from_corner);
        let marker = TerrainCollider { chunk, part: self.part };
        (marker, RigidBody::Static, self.collider, Friction::new(self.friction), place)
    }
}

pub(super) fn of(Colliders { ground, obstacles, bridges, friction, .. }: Colliders) -> Vec<Shape> {
    // Avian's heightfield is Rapier's, since both come from Parry.
    let ground = ground.and_then(|ground| match ground.for_rapier() {
        GroundShape::Heightfield(field) => Some(heightfield(field)),
        GroundShape::Trimesh(mesh) => trimesh(mesh),
    });
    let solids = Vec::from_iter(obstacles.iter().filter_map(solid));
    let obstacles = (!solids.is_empty()).then(|| (Collider::compound(solids), Vec3::ZERO));
    let parts = [ColliderPart::Ground, ColliderPart::Obstacles, ColliderPart::Bridges];
    let shapes = parts.into_iter().zip([ground, obstacles, bridges.and_then(trimesh)]);
    let shape = |(part, made): (_, Option<_>)| {
        made.map(|(collider, from_corner)| Shape { part, collider, from_corner, friction })
    };
    shapes.filter_map(shape).collect()
}

fn heightfield(field: RapierField) -> (Collider, Vec3) {
    let heights = Array2::new(field.side, field.side, field.heights);
    let mut shape = HeightField::with_flags(heights, field.scale.into(), HeightFieldFlags::FIX_INTERNAL_EDGES);
    shape.cells_statuses_mut().data_mut().fill(HeightFieldCellStatus::ZIGZAG_SUBDIVISION);
    for [row, column] in field.holes {
        shape.set_cell_status(row, column, HeightFieldCellStatus::all());
    }
    (SharedShape::new(shape).into(), field.translation.into())
}

fn trimesh(mesh: Trimesh) -> Option<(Collider, Vec3)> {
    let vertices = mesh.vertices.into_iter().map(Vec3::from).collect();
    let collider = Collider::try_trimesh_with_config(vertices, mesh.triangles, TrimeshFlags::FIX_INTERNAL_EDGES);
    Some((collider.ok()?, Vec3::ZERO))
}

fn solid(obstacle: &Obstacle) -> Option<(Vec3, Quat, Collider)> {
    let shape = match obstacle.shape {
        seamkit::Collider::Cylinder { radius, height } => Collider::cylinder(radius, height),
        seamkit::Collider::Box { size: [x, y, z] } => Collider::cuboid(x, y, z),
        _ => return None,
    };
    Some((obstacle.centre.into(), Quat::from_array(obstacle.rotation), shape))
}
