//! A model as an OBJ repeats it for each object.

use std::collections::HashMap;

use glam::Vec3;
use seamkit_contract::Colour;
use seamkit_world::{Facet, Mesh};

/// A model whose faces share corners, which halves the file.
pub(super) struct Shape {
    pub corners: Vec<([f32; 3], Paint)>,
    /// The corners and the normal of each.
    pub faces: Vec<([usize; 3], [f32; 3], Paint)>,
}

/// What gives a corner or a face its colour.
#[derive(Clone, Copy)]
pub(super) enum Paint {
    Facet(Facet),
    Fixed(Colour),
}

impl Paint {
    pub(super) fn colour(&self, tint: Colour) -> Colour {
        match self {
            Paint::Facet(facet) => facet.colour(tint),
            Paint::Fixed(colour) => *colour,
        }
    }
}

impl Shape {
    /// Facets share a corner if their colours are alike. The two sides of a leaf do not: importers would drop one.
    pub(super) fn of(facets: &[Facet]) -> Shape {
        const PROBE: Colour = Colour { r: 200, g: 0, b: 200 };
        const ALIKE: u8 = 32;
        let mut shape = Shape { corners: Vec::new(), faces: Vec::new() };
        for (n, facet) in facets.iter().enumerate() {
            let back = facets[..n].iter().any(|front| facet.corners.iter().all(|at| front.corners.contains(at)));
            let alike = |other: &Paint| {
                let [ours, theirs] = [facet.colour(PROBE), other.colour(PROBE)].map(Colour::channels);
                ours.into_iter().zip(theirs).all(|(a, b)| a.abs_diff(b) <= ALIKE)
            };
            let face = facet.corners.map(|corner| {
                let shared = shape.corners.iter().position(|(at, other)| !back && *at == corner && alike(other));
                shared.unwrap_or_else(|| {
                    shape.corners.push((corner, Paint::Facet(*facet)));
                    shape.corners.len() - 1
                })
            });
            shape.faces.push((face, facet.normal, Paint::Facet(*facet)));
        }
        shape
    }

    /// Vertices that are alike in all but their colour become one corner.
    pub(super) fn of_mesh(mesh: &Mesh) -> Shape {
        let (mut shape, mut known) = (Shape { corners: Vec::new(), faces: Vec::new() }, HashMap::new());
        for corners in mesh.triangles() {
            let paint = Paint::Fixed(mesh.colours[corners[0]]);
            let face = corners.map(|index| {
                let key = [mesh.positions[index], mesh.normals[index]].map(|vector| vector.map(f32::to_bits));
                *known.entry(key).or_insert_with(|| {
                    shape.corners.push((mesh.positions[index], paint));
                    shape.corners.len() - 1
                })
            });
            let normal: Vec3 = corners.iter().map(|&index| Vec3::from(mesh.normals[index])).sum();
            shape.faces.push((face, normal.normalize_or(Vec3::Y).into(), paint));
        }
        shape
    }
}
