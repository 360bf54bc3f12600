//! The backs of the sheets in a double-sided part.

use std::collections::HashMap;

use glam::Vec3;

use crate::prop::PropPart;

/// A piece is a sheet if its faces' areas, as vectors, add up to this share of their sum. Those of a closed shape or a
/// tube add up to nothing, and those of a dome to a half.
const SHEET: f32 = 0.6;

/// Gives each connected piece that can be seen from behind, such as a sail or a blade, a second winding.
pub(super) fn add_backs(part: &mut PropPart) {
    let mut first_at = HashMap::new();
    let places = part.positions.iter().enumerate();
    let mut parents: Vec<usize> = places.map(|(n, at)| *first_at.entry(at.map(f32::to_bits)).or_insert(n)).collect();
    let triangles = part.indices.as_chunks::<3>().0.to_vec();
    for triangle in &triangles {
        let [a, b, c] = triangle.map(|corner| root(&mut parents, corner as usize));
        (parents[b], parents[c]) = (a, a);
    }
    let mut areas = vec![(Vec3::ZERO, 0.0); parents.len()];
    for triangle in &triangles {
        let [a, b, c] = triangle.map(|corner| Vec3::from(part.positions[corner as usize]));
        let (area, (net, sum)) = ((b - a).cross(c - a), &mut areas[root(&mut parents, triangle[0] as usize)]);
        (*net, *sum) = (*net + area, *sum + area.length());
    }
    for [a, b, c] in triangles {
        let (net, sum) = areas[root(&mut parents, a as usize)];
        if net.length() > SHEET * sum {
            part.indices.extend([a, c, b]);
        }
    }
}

fn root(parents: &mut [usize], mut at: usize) -> usize {
    while parents[at] != at {
        parents[at] = parents[parents[at]];
        at = parents[at];
    }
    at
}
