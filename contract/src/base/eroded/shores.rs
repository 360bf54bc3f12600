//! Distances to a lake's shore that grow no faster than real ones.
//!
//! A lake's outline comes from noise or from the slope of the ground, so its distance can leap from one sample to the
//! next. The water's surface is carried under the shore for only a few metres of that distance, and must reach the first
//! dry vertex of any mesh.

use crate::base::tile::LATTICE_PITCH;
use crate::toolbox::math;

/// The rings of points round each that are searched for a shore.
pub(super) const RINGS: usize = 4;
/// The most metres that a distance grows in a metre, across a shore.
const STEEPEST: f32 = 1.25;

/// Rows of `width` distances on the base's lattice, each shrunk as far as it must be, without their outer [`RINGS`].
/// None changes its sign, and true distances stay as they are.
pub(super) fn true_to_scale(distances: &[f32], width: usize) -> Vec<f32> {
    const SIDE: usize = 2 * RINGS + 1;
    let steps = |place: usize| place as f32 - RINGS as f32;
    let room = |n: usize| STEEPEST * LATTICE_PITCH * math::length(steps(n % SIDE), steps(n / SIDE));
    let rooms: [f32; SIDE * SIDE] = std::array::from_fn(room);
    let mut scaled = Vec::new();
    for j in 0..distances.len() / width - 2 * RINGS {
        for i in 0..width - 2 * RINGS {
            let (own, mut share) = (distances[(j + RINGS) * width + i + RINGS], 1.0);
            for (row, rooms) in (j..).zip(rooms.chunks_exact(SIDE)) {
                for (&other, &room) in distances[row * width + i..].iter().zip(rooms) {
                    if (other < 0.0) != (own < 0.0) {
                        share = math::min(share, room / (own - other).abs());
                    }
                }
            }
            scaled.push(own * share);
        }
    }
    scaled
}
