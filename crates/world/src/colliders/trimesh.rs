//! A chunk's ground as triangles.

use seamkit_contract::{Chunk, Lod};

use crate::mesh::position;

/// At least one triangle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trimesh {
    /// The chunk's vertices, in their order, even those inside a hole.
    pub vertices: Vec<[f32; 3]>,
    /// The vertices of each triangle, counter-clockwise from above.
    pub triangles: Vec<[u32; 3]>,
}

impl Trimesh {
    /// The ground of a chunk, unless all of it is a hole.
    pub(super) fn of(chunk: &Chunk) -> Option<Trimesh> {
        let triangles: Vec<_> = chunk.triangles(Lod::Full).iter().map(|it| it.map(|index| index as u32)).collect();
        let vertices = (0..chunk.heights.len()).map(|index| position(chunk, index)).collect();
        (!triangles.is_empty()).then_some(Trimesh { vertices, triangles })
    }

    /// Three places for each triangle, clockwise from above: what Godot's `ConcavePolygonShape3D.set_faces` takes.
    pub fn godot_faces(&self) -> Vec<[f32; 3]> {
        self.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]).map(|index| self.vertices[index as usize]).collect()
    }
}
