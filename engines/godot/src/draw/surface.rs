//! Triangles in the very bytes of Godot's vertex buffers. Any thread can make them, so the main thread only copies.

use godot::classes::rendering_server::{ArrayCustomFormat, ArrayFormat, PrimitiveType};
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use seamkit::Mesh;
use seamkit::props::PropPart;

/// One surface of a mesh. Each vertex has `NORMAL`, `COLOR` and three floats in `CUSTOM0`.
pub(super) struct Surface {
    /// All the positions, and then all the normals.
    vertices: Vec<u8>,
    attributes: Vec<u8>,
    indices: Vec<u8>,
    vertex_count: usize,
    index_count: usize,
    has_uvs: bool,
    bounds: Aabb,
}

impl Surface {
    pub(super) fn of_mesh(mesh: &Mesh, custom: impl Fn(usize) -> [f32; 3]) -> Option<Surface> {
        let colour = |n: usize| mesh.colours.get(n).map_or([255; 3], |it| it.channels());
        Surface::new(&mesh.positions, &mesh.normals, &[], &mesh.indices, |n| (colour(n), custom(n)))
    }

    /// Its colours are in `CUSTOM0`, since some pass 1.
    pub(super) fn of_part(part: &PropPart) -> Option<Surface> {
        Surface::new(&part.positions, &part.normals, &part.uvs, &part.indices, |n| ([255; 3], part.colours[n]))
    }

    fn new(
        positions: &[[f32; 3]],
        normals: &[[f32; 3]],
        uvs: &[[f32; 2]],
        indices: &[u32],
        colour_and_custom: impl Fn(usize) -> ([u8; 3], [f32; 3]),
    ) -> Option<Surface> {
        let first = Aabb::new(Vector3::from_array(positions[*indices.first()? as usize]), Vector3::ZERO);
        let (mut vertices, mut attributes) =
            (bytemuck::cast_slice(positions).to_vec(), Vec::with_capacity(24 * positions.len()));
        for n in 0..positions.len() {
            let normal = normals.get(n).and_then(|&it| Vector3::from_array(it).try_normalized()).unwrap_or(Vector3::UP);
            vertices.extend(
                normal.octahedron_encode().to_array().into_iter().flat_map(|it| ((it * 65535.0) as u16).to_ne_bytes()),
            );
            let ([r, g, b], custom) = colour_and_custom(n);
            attributes.extend([r, g, b, 255]);
            attributes.extend(uvs.get(n).into_iter().flatten().chain(&custom).flat_map(|it| it.to_ne_bytes()));
        }
        // Godot's front faces are clockwise, and it takes 16-bit indices wherever they will do.
        let clockwise = indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, c, b]);
        Some(Surface {
            vertices,
            attributes,
            indices: match positions.len() <= 1 << 16 {
                true => clockwise.flat_map(|it| (it as u16).to_ne_bytes()).collect(),
                false => clockwise.flat_map(u32::to_ne_bytes).collect(),
            },
            vertex_count: positions.len(),
            index_count: indices.len(),
            has_uvs: !uvs.is_empty(),
            bounds: positions.iter().fold(first, |bounds, &it| bounds.expand(Vector3::from_array(it))),
        })
    }

    /// For a surface whose shader moves its vertices up or down.
    pub(super) fn spanning(mut self, [low, high]: [f32; 2]) -> Surface {
        (self.bounds.position.y, self.bounds.size.y) = (low, high - low);
        self
    }

    /// What `RenderingServer.mesh_add_surface` takes.
    pub(super) fn to_dictionary(&self, material: Rid) -> VarDictionary {
        let always =
            ArrayFormat::VERTEX | ArrayFormat::NORMAL | ArrayFormat::COLOR | ArrayFormat::CUSTOM0 | ArrayFormat::INDEX;
        let format = (always | ArrayFormat::FLAG_FORMAT_VERSION_2).ord()
            | if self.has_uvs { ArrayFormat::TEX_UV.ord() } else { 0 }
            | (ArrayCustomFormat::RGB_FLOAT.ord() as u64) << ArrayFormat::CUSTOM0_SHIFT.ord();
        let bytes = |bytes: &[u8]| PackedByteArray::from(bytes).to_variant();
        let mut surface = VarDictionary::new();
        for (key, value) in [
            ("primitive", PrimitiveType::TRIANGLES.to_variant()),
            ("format", (format as i64).to_variant()),
            ("vertex_data", bytes(&self.vertices)),
            ("vertex_count", (self.vertex_count as i64).to_variant()),
            ("attribute_data", bytes(&self.attributes)),
            ("index_data", bytes(&self.indices)),
            ("index_count", (self.index_count as i64).to_variant()),
            ("aabb", self.bounds.to_variant()),
            ("material", material.to_variant()),
        ] {
            surface.set(key, &value);
        }
        surface
    }
}
