//! One chunk's colliders, which are built a little at a time.
//!
//! The ground is triangles and never a `HeightMapShape3D`, which cannot hold a hole or a stitched side, and which Jolt
//! rounds. Each engine builds a tree over a shape's triangles in one go, so a chunk's are divided among several shapes.

use std::collections::BTreeMap;

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::prelude::*;
use seamkit::colliders::{Colliders, Obstacle, Trimesh};
use seamkit::{CHUNK_SIZE, Collider};

use super::Layers;
use crate::frame;

/// The most triangles of one shape: a square of 16 by 16 cells.
const TRIANGLES: usize = 512;

/// A triangle, clockwise from outside.
type Face = [Vector3; 3];

/// The faces of a chunk's ground, and those of its bridges.
pub(crate) fn ground_faces(colliders: &Colliders) -> (Vec<Face>, Vec<Face>) {
    let faces =
        |mesh: &Trimesh| Vec::from_iter(mesh.godot_faces().as_chunks().0.iter().map(|it| it.map(Vector3::from_array)));
    let ground = colliders.ground.as_ref().map(|ground| faces(&ground.trimesh()));
    (ground.unwrap_or_default(), colliders.bridges.as_ref().map(faces).unwrap_or_default())
}

/// The shapes that a chunk still lacks.
pub(super) struct Plan {
    parts: Vec<Vec<Face>>,
    obstacles: Vec<Obstacle>,
    friction: f32,
}

impl Plan {
    pub(super) fn of(colliders: Colliders) -> Plan {
        let (ground, bridges) = ground_faces(&colliders);
        let across =
            (1..).map(|n: usize| n.next_power_of_two()).find(|n| n * n * TRIANGLES >= ground.len()).unwrap_or(1);
        let mut squares = BTreeMap::<_, Vec<Face>>::new();
        for face in ground {
            let middle = (face[0] + face[1] + face[2]) * (across as f32 / (3.0 * CHUNK_SIZE as f32));
            squares.entry((middle.z as u32, middle.x as u32)).or_default().push(face);
        }
        let parts =
            squares.values().chain([&bridges]).flat_map(|faces| faces.chunks(TRIANGLES)).map(<[_]>::to_vec).collect();
        Plan { parts, obstacles: colliders.obstacles, friction: colliders.friction }
    }
}

/// Two static bodies: the ground with its bridges, and the obstacles. Dropping it frees them.
pub(super) struct Solid {
    ground: Rid,
    obstacles: Rid,
    shapes: Vec<Rid>,
}

impl Solid {
    /// Its bodies have no shape and are in no space. Rays and contacts will name `owner` as their collider.
    pub(super) fn new(plan: &Plan, owner: InstanceId) -> Solid {
        let [ground, obstacles] = [(); 2].map(|()| {
            let (body, mut server) = (static_body(), PhysicsServer3D::singleton());
            server.body_attach_object_instance_id(body, owner.to_i64() as u64);
            server.body_set_param(body, BodyParameter::FRICTION, &plan.friction.to_variant());
            body
        });
        Solid { ground, obstacles, shapes: Vec::new() }
    }

    /// Adds the plan's next shape, and says whether there was one.
    pub(super) fn build_next(&mut self, plan: &mut Plan, space: Rid) -> bool {
        let mut server = PhysicsServer3D::singleton();
        if let Some(faces) = plan.parts.pop() {
            let (shape, mut data) = (server.concave_polygon_shape_create(), VarDictionary::new());
            data.set("faces", &PackedVector3Array::from(faces.as_flattened()).to_variant());
            data.set("backface_collision", false);
            server.shape_set_data(shape, &data.to_variant());
            // Jolt builds a shape when it first enters a space, and keeps it.
            let scratch = static_body();
            server.body_add_shape(scratch, shape);
            server.body_set_space(scratch, space);
            server.free_rid(scratch);
            server.body_add_shape(self.ground, shape);
            self.shapes.push(shape);
        } else if let Some(obstacle) = plan.obstacles.pop() {
            let (shape, data) = match obstacle.shape {
                Collider::Cylinder { radius, height } => {
                    let mut data = VarDictionary::new();
                    data.set("radius", radius);
                    data.set("height", height);
                    (server.cylinder_shape_create(), data.to_variant())
                }
                Collider::Box { size } => (server.box_shape_create(), (Vector3::from_array(size) / 2.0).to_variant()),
                _ => return true,
            };
            server.shape_set_data(shape, &data);
            let placed = frame::transform(obstacle.centre, obstacle.rotation, 1.0);
            server.body_add_shape_ex(self.obstacles, shape).transform(placed).done();
            self.shapes.push(shape);
        } else {
            return false;
        }
        true
    }

    pub(super) fn place(&self, corner: Transform3D, layers: Layers) {
        let mut server = PhysicsServer3D::singleton();
        for (body, layer) in [(self.ground, layers.ground), (self.obstacles, layers.obstacles)] {
            server.body_set_state(body, BodyState::TRANSFORM, &corner.to_variant());
            server.body_set_collision_layer(body, layer);
        }
    }

    pub(super) fn enter(&self, space: Rid) {
        let mut server = PhysicsServer3D::singleton();
        for body in [self.ground, self.obstacles] {
            if server.body_get_shape_count(body) > 0 {
                server.body_set_space(body, space);
            }
        }
    }
}

impl Drop for Solid {
    fn drop(&mut self) {
        let mut server = PhysicsServer3D::singleton();
        [self.ground, self.obstacles].iter().chain(&self.shapes).for_each(|&rid| server.free_rid(rid));
    }
}

fn static_body() -> Rid {
    let mut server = PhysicsServer3D::singleton();
    let body = server.body_create();
    server.body_set_mode(body, BodyMode::STATIC);
    server.body_set_collision_layer(body, 0);
    server.body_set_collision_mask(body, 0);
    body
}
