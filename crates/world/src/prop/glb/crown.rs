//! Foliage from afar, as one closed, lumpy shape. Clustering would make a box of a heap of leaves.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use seamkit_contract::math::{cos, sin};

use super::{bounds, like};
use crate::prop::PropPart;

/// The outline lies so many standard deviations beyond the mean of the leaves in its direction.
const REACH: f32 = 1.3;
/// Where there are no leaves, it lies at this share of the usual radius.
const HOLLOW: f32 = 0.5;

/// What lies in one direction from the middle.
#[derive(Clone, Copy, Default)]
struct Sums {
    count: f32,
    radii: f32,
    squares: f32,
    colours: Vec3,
}

/// A shape of at most `most` triangles, which is 12 or more, round a part that has no image.
pub(super) fn round(leaves: &PropPart, most: usize) -> PropPart {
    let rings = (most / 4).isqrt().max(1);
    let steps = most / 2 / rings;
    let on_ring = |n: usize| {
        // Every other ring is turned by half a step.
        let (ring, step) = (n / steps, n % steps);
        let (up, round) =
            (PI * (ring + 1) as f32 / (rings + 1) as f32, TAU * (step as f32 + 0.5 * ring as f32) / steps as f32);
        Vec3::new(sin(up) * sin(round), -cos(up), sin(up) * cos(round))
    };
    let ways: Vec<Vec3> = (0..rings * steps).map(on_ring).chain([Vec3::NEG_Y, Vec3::Y]).collect();

    // Directions and radii count in a space in which the part's box is a cube.
    let [least, greatest] = bounds(std::slice::from_ref(leaves));
    let size = (greatest - least).max(Vec3::splat(1e-6));
    let middle = leaves.positions.iter().map(|&at| Vec3::from(at)).sum::<Vec3>() / leaves.positions.len() as f32;
    let (mut sums, mut all) = (vec![Sums::default(); ways.len()], Sums::default());
    for (&at, &colour) in leaves.positions.iter().zip(&leaves.colours) {
        let away = (Vec3::from(at) - middle) / size;
        let nearest = (0..ways.len()).max_by(|&a, &b| ways[a].dot(away).total_cmp(&ways[b].dot(away))).unwrap_or(0);
        for sums in [&mut sums[nearest], &mut all] {
            (sums.count, sums.colours) = (sums.count + 1.0, sums.colours + Vec3::from(colour));
            (sums.radii, sums.squares) = (sums.radii + away.length(), sums.squares + away.length_squared());
        }
    }

    let mut part = like(leaves);
    for (way, own) in ways.iter().zip(sums) {
        let (sums, share) = if own.count > 0.0 { (own, 1.0) } else { (all, HOLLOW) };
        let mean = sums.radii / sums.count;
        let radius = share * (mean + REACH * (sums.squares / sums.count - mean * mean).max(0.0).sqrt());
        part.positions.push((middle + way * radius * size).max(least).min(greatest).into());
        part.normals.push((way / size).normalize_or(Vec3::Y).into());
        part.colours.push((sums.colours / sums.count).into());
    }
    let at = |ring: usize, step: usize| (ring * steps + step % steps) as u32;
    for step in 0..steps {
        part.indices.extend([at(rings, 0), at(0, step + 1), at(0, step)]);
        part.indices.extend([at(rings, 1), at(rings - 1, step), at(rings - 1, step + 1)]);
        for ring in 1..rings {
            let [left, right] = [step, step + 1].map(|step| at(ring - 1, step));
            part.indices.extend([left, right, at(ring, step), right, at(ring, step + 1), at(ring, step)]);
        }
    }
    part
}
