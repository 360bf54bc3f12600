//! Where a ray meets a bridge.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use seamkit_contract::{Chunk, Crossing};

use crate::mesh::Mesh;

/// The share by which a triangle counts as wider than it is, so that no ray slips between two.
const SLACK: f64 = 1e-6;

/// The stand-in of a bridge that lies over a chunk, with x and z from that chunk's origin.
pub(super) struct Masonry {
    pub crossing: Arc<Crossing>,
    corners: Vec<[f32; 3]>,
    /// The box round them.
    pub bounds: [DVec3; 2],
}

impl Masonry {
    pub(super) fn all_of(chunk: &Chunk) -> Arc<[Masonry]> {
        let masonry = |crossing: &Arc<Crossing>| {
            let corners = Mesh::bridge(crossing, chunk.pos)?.positions;
            let widen = |[low, high]: [Vec3; 2], &at: &[f32; 3]| [low.min(at.into()), high.max(at.into())];
            let bounds = corners.iter().fold([Vec3::MAX, Vec3::MIN], widen).map(|it| it.as_dvec3());
            Some(Masonry { crossing: crossing.clone(), corners, bounds })
        };
        Vec::from_iter(chunk.crossings.iter().filter_map(masonry)).into()
    }

    /// The least metres along a unit direction, from `near` to `far`, at which it is met (Möller and Trumbore).
    pub(super) fn hit(&self, origin: DVec3, direction: DVec3, [near, far]: [f64; 2]) -> Option<f64> {
        let hit = |corners: &[[f32; 3]; 3]| {
            let [a, b, c] = corners.map(|corner| Vec3::from(corner).as_dvec3());
            let (p, q) = (direction.cross(c - a), (origin - a).cross(b - a));
            let [u, v, distance] =
                [(origin - a).dot(p), direction.dot(q), (c - a).dot(q)].map(|it| it / (b - a).dot(p));
            (u >= -SLACK && v >= -SLACK && u + v <= 1.0 + SLACK && (near..=far).contains(&distance)).then_some(distance)
        };
        self.corners.as_chunks().0.iter().filter_map(hit).reduce(f64::min)
    }
}
