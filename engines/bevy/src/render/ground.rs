//! The ground of a chunk or of a far tile, with its water and its bridges.

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::storage::ShaderBuffer;
use seamkit::scene::{FloatingOrigin, GroundPiece, MaterialTable};

use super::materials::{DEPTH, GroundMaterial, MORPH, PAINT, WaterMaterial};
use super::{Uploader, images};
use crate::piece::{Spawner, spawner};
use crate::{FarTileMesh, WorldOrigin};

/// Marks the mesh of a chunk's ground, which is a child of its [`TerrainChunk`](crate::TerrainChunk).
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GroundMesh {
    /// Its level of detail. Another entity takes its place when that changes.
    pub lod: seamkit::Lod,
}

/// The textures of the world's materials. It is an entity for as long as any ground that uses it shows.
#[derive(Component, Clone)]
pub(super) struct Palette {
    table: MaterialTable,
    /// It has no weights, as a bridge has none.
    plain: GroundMaterial,
}

impl Palette {
    pub(super) fn new(palette: seamkit::scene::Palette, Uploader { server, frame, .. }: &Uploader) -> Palette {
        let array = |layers, format| server.add(images::of_palette(palette.size, layers, format));
        let rows = palette.table.texels(FloatingOrigin::default());
        let plain = GroundMaterial {
            frame: frame.clone(),
            table: server.add(ShaderBuffer::new(bytemuck::cast_slice(&rows), RenderAssetUsages::default())),
            colour_height: array(palette.colour_height, TextureFormat::Rgba8UnormSrgb),
            normal_roughness: array(palette.normal_roughness, TextureFormat::Rgba8Unorm),
            weights: None,
            far_image: None,
            morph_image: None,
            size_and_morph: Vec2::ZERO,
        };
        Palette { table: palette.table, plain }
    }

    pub(super) fn spawner(&self) -> Spawner {
        spawner(Transform::IDENTITY, self.clone())
    }
}

/// Keeps the textures where they are on the ground when the origin moves. A palette shows once its buffer has arrived.
pub(super) fn anchor_textures(
    origin: Res<WorldOrigin>,
    palettes: Query<(&Palette, Ref<Visibility>)>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
) {
    for (palette, _) in palettes.iter().filter(|(_, visibility)| visibility.is_changed() || origin.is_changed()) {
        if let Some(mut buffer) = buffers.get_mut(&palette.plain.table) {
            buffer.data = Some(bytemuck::cast_slice(&palette.table.texels(origin.0)).to_vec());
        }
    }
}

pub(super) fn spawners(
    piece: GroundPiece,
    palette: &Palette,
    Uploader { server, frame, .. }: &Uploader,
) -> Vec<Spawner> {
    let GroundPiece { size, span: [low, high], mesh, morphs, weights, water, bridges, chunk, far, .. } = piece;
    let bounds = Aabb::from_min_max(Vec3::Y * low, Vec3::new(size, high, size));
    let image = |image| server.add(images::of_piece(image));
    let mut all = Vec::new();
    if !mesh.indices.is_empty() {
        let size_and_morph = Vec2::new(size, far.as_ref().map_or(0.0, |far| far.morph_distance));
        let (far_image, morph_image) = far.map(|far| (image(far.own), image(far.morph))).unzip();
        let weights = Some(image(weights));
        let material = GroundMaterial { weights, far_image, morph_image, size_and_morph, ..palette.plain.clone() };
        let ground =
            (Mesh3d(server.add(painted(mesh, morphs))), MeshMaterial3d(server.add(material)), bounds, NoAutoAabb);
        all.push(match chunk {
            Some((_, lod)) => spawner(Transform::IDENTITY, (ground, GroundMesh { lod })),
            None => spawner(Transform::IDENTITY, (ground, FarTileMesh { size })),
        });
    }
    if let Some(water) = water {
        let mesh = triangles(water.mesh.positions, &water.mesh.indices).with_inserted_attribute(DEPTH, water.depths);
        let material = server.add(WaterMaterial { frame: frame.clone(), image: water.image.map(image) });
        all.push(spawner(
            Transform::IDENTITY,
            (Mesh3d(server.add(mesh)), MeshMaterial3d(material), bounds, NoAutoAabb),
        ));
    }
    if let Some(bridges) = bridges {
        // It morphs to where it is, and is dry.
        let still = bridges.positions.iter().map(|&[_, y, _]| [y, 1.0, y - 1.0]).collect();
        let (mesh, material) = (server.add(painted(bridges, still)), server.add(palette.plain.clone()));
        all.push(spawner(Transform::IDENTITY, (Mesh3d(mesh), MeshMaterial3d(material), bounds, NoAutoAabb)));
    }
    all
}

fn painted(mesh: seamkit::Mesh, morphs: Vec<[f32; 3]>) -> Mesh {
    let paint = mesh.colours.iter().map(|it| [it.r, it.g, it.b, u8::MAX]).collect();
    triangles(mesh.positions, &mesh.indices)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals)
        .with_inserted_attribute(PAINT, VertexAttributeValues::Unorm8x4(paint))
        .with_inserted_attribute(MORPH, morphs)
}

pub(super) fn triangles(positions: Vec<[f32; 3]>, indices: &[u32]) -> Mesh {
    let indices = match positions.len() <= usize::from(u16::MAX) {
        true => Indices::U16(indices.iter().map(|&index| index as u16).collect()),
        false => Indices::U32(indices.to_vec()),
    };
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_indices(indices)
}
