//! The solids of a chunk's scatter.

use glam::{Quat, Vec3};
use seamkit_contract::{Chunk, Collider, Instance};

/// One instance's solid, scaled and placed by its middle, as physics engines place theirs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// The [`Instance::id`].
    pub id: u64,
    /// Its shape and whole size. A cylinder's axis is y, before the rotation.
    pub shape: Collider,
    /// Its middle.
    pub centre: [f32; 3],
    /// A unit quaternion, `[x, y, z, w]`.
    pub rotation: [f32; 4],
}

impl Obstacle {
    /// One for each instance of each layer that has a collider.
    pub(crate) fn all_of(chunk: &Chunk) -> Vec<Obstacle> {
        let solid = chunk.scatter.iter().filter_map(|scatter| Some((scatter.layer.collider?, &scatter.instances)));
        solid.flat_map(|(shape, instances)| instances.iter().filter_map(move |it| Obstacle::of(shape, it))).collect()
    }

    fn of(shape: Collider, &Instance { id, position, rotation, scale, .. }: &Instance) -> Option<Obstacle> {
        let (shape, height) = match shape {
            Collider::Cylinder { radius, height } => {
                (Collider::Cylinder { radius: radius * scale, height: height * scale }, height)
            }
            Collider::Box { size } => (Collider::Box { size: size.map(|metres| metres * scale) }, size[1]),
            _ => return None,
        };
        let centre = Vec3::from(position) + Quat::from_array(rotation) * Vec3::new(0.0, 0.5 * height * scale, 0.0);
        Some(Obstacle { id, shape, centre: centre.into(), rotation })
    }
}
