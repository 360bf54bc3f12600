//! A chunk's colliders as Avian's shapes. These are made off the main thread.

use avian3d::prelude::*;
use bevy::prelude::*;
use seamkit::ChunkPos;
use seamkit::colliders::{Colliders, Obstacle, Trimesh};

use super::{ColliderPart, TerrainCollider};

pub(super) struct Shape {
    part: ColliderPart,
    collider: Collider,
    friction: f32,
}

impl Shape {
    pub(super) fn body(self, chunk: ChunkPos, corner: Vec3) -> impl Bundle {
        let place = Transform::from_translation(corner);
        let marker = TerrainCollider { chunk, part: self.part };
        (marker, RigidBody::Static, self.collider, Friction::new(self.friction), place)
    }
}

pub(super) fn of(Colliders { ground, obstacles, bridges, friction, .. }: Colliders) -> Vec<Shape> {
    // A heightfield would be smaller, but in Parry 0.27 some rays that enter one from the side pass through its ground.
    let ground = ground.and_then(|ground| trimesh(ground.trimesh()));
    let solids = Vec::from_iter(obstacles.iter().filter_map(solid));
    let obstacles = (!solids.is_empty()).then(|| Collider::compound(solids));
    let parts = [ColliderPart::Ground, ColliderPart::Obstacles, ColliderPart::Bridges];
    let shapes = parts.into_iter().zip([ground, obstacles, bridges.and_then(trimesh)]);
    shapes.filter_map(|(part, collider)| Some(Shape { part, collider: collider?, friction })).collect()
}

fn trimesh(mesh: Trimesh) -> Option<Collider> {
    let vertices = mesh.vertices.into_iter().map(Vec3::from).collect();
    Collider::try_trimesh_with_config(vertices, mesh.triangles, TrimeshFlags::FIX_INTERNAL_EDGES).ok()
}

fn solid(obstacle: &Obstacle) -> Option<(Vec3, Quat, Collider)> {
    let shape = match obstacle.shape {
        seamkit::Collider::Cylinder { radius, height } => Collider::cylinder(radius, height),
        seamkit::Collider::Box { size: [x, y, z] } => Collider::cuboid(x, y, z),
        _ => return None,
    };
    Some((obstacle.centre.into(), Quat::from_array(obstacle.rotation), shape))
}
