//! Places in the scene, which have 32 bits, and places in the world, which have 64.

use godot::prelude::*;
use seamkit::ChunkPos;
use seamkit::scene::FloatingOrigin;

/// Where the scene lies in the world.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Frame(pub(crate) FloatingOrigin);

impl Frame {
    pub(crate) fn near(world: [f64; 3]) -> Frame {
        Frame(FloatingOrigin::near(world))
    }

    pub(crate) fn to_world(self, position: Vector3) -> [f64; 3] {
        self.0.to_world(position.to_array())
    }

    pub(crate) fn to_scene(self, world: [f64; 3]) -> Vector3 {
        Vector3::from_array(self.0.to_local(world))
    }

    /// The transform of what counts from a chunk's corner.
    pub(crate) fn corner(self, pos: ChunkPos) -> Transform3D {
        Transform3D::new(Basis::IDENTITY, Vector3::from_array(self.0.place(pos)))
    }
}

/// The transform of a place, a unit quaternion and a scale.
pub(crate) fn transform(position: [f32; 3], [x, y, z, w]: [f32; 4], scale: f32) -> Transform3D {
    Transform3D::new(Basis::from_quaternion(Quaternion::new(x, y, z, w)) * scale, Vector3::from_array(position))
}
