//! A chunk's ground or bridges as triangles.

use std::collections::BTreeMap;

use seamkit_contract::{Chunk, Lod};

use crate::mesh::{Mesh, position};

/// At least one triangle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trimesh {
    /// Of the ground, they are the chunk's vertices, in their order, even those inside a hole.
    pub vertices: Vec<[f32; 3]>,
    /// The vertices of each triangle, counter-clockwise from above or outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Trimesh {
    /// The ground of a chunk, unless all of it is a hole.
    pub(super) fn of(chunk: &Chunk) -> Option<Trimesh> {
        let triangles: Vec<_> = chunk.triangles(Lod::Full).iter().map(|it| it.map(|index| index as u32)).collect();
        let vertices = (0..chunk.heights.len()).map(|index| position(chunk, index)).collect();
        (!triangles.is_empty()).then_some(Trimesh { vertices, triangles })
    }

    /// The bridges over a chunk. Triangles share their corners, so that an engine can tell which edges are inside a face.
    pub(super) fn of_bridges(chunk: &Chunk) -> Option<Trimesh> {
        let (mesh, mut vertices, mut known) = (Mesh::bridges(chunk)?, Vec::new(), BTreeMap::new());
        let mut shared = |index: usize| {
            *known.entry(mesh.positions[index].map(f32::to_bits)).or_insert_with(|| {
                vertices.push(mesh.positions[index]);
                vertices.len() as u32 - 1
            })
        };
        let triangles = mesh.triangles().map(|corners| corners.map(&mut shared)).collect();
        Some(Trimesh { vertices, triangles })
    }

    /// Three places for each triangle, clockwise from above: what Godot's `ConcavePolygonShape3D.set_faces` takes.
    pub fn godot_faces(&self) -> Vec<[f32; 3]> {
        self.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]).map(|index| self.vertices[index as usize]).collect()
    }
}
