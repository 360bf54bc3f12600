//! A square of ground, with its water and its bridges.

use godot::classes::{RenderingServer, Shader};
use godot::prelude::*;
use seamkit::ChunkPos;
use seamkit::scene::{FarImages, GroundPiece, Image, MaterialTable, Palette};

use super::resources::{Resources, byte_image, float_image, shader};
use super::surface::Surface;
use crate::frame::Frame;

/// A [`GroundPiece`] that is ready for the server.
pub(super) struct Ground {
    pub(super) corner: ChunkPos,
    size: f32,
    ground: Option<Surface>,
    bridges: Option<Surface>,
    water: Option<(Surface, Option<Image>)>,
    weights: Image,
    far: Option<FarImages>,
}

impl Ground {
    pub(super) fn of(piece: GroundPiece) -> Ground {
        let GroundPiece { corner, size, span, mesh, morphs, weights, water, bridges, far, chunk, .. } = piece;
        let ground = Surface::of_mesh(&mesh, |n| morphs[n]).map(|it| it.spanning(span));
        let water_level = |[x, y, z]: [f32; 3]| {
            let level = chunk.as_ref().and_then(|(chunk, _)| chunk.water_level(&chunk.triangle_point(x, z)?));
            level.map_or(y - 1.0, |it| it as f32)
        };
        let bridges = bridges.and_then(|it| Surface::of_mesh(&it, |n| [0.0, 0.0, water_level(it.positions[n])]));
        let water = water.and_then(|it| Some((Surface::of_mesh(&it.mesh, |n| [it.depths[n], 0.0, 0.0])?, it.image)));
        Ground { corner, size, ground, bridges, water, weights, far }
    }
}

/// The textures of a world's materials.
pub(super) struct PaletteTextures {
    colour_height: Rid,
    normal_roughness: Rid,
    table_texture: Rid,
    table: MaterialTable,
    _resources: Resources,
}

impl PaletteTextures {
    pub(super) fn new(palette: Palette, frame: Frame) -> PaletteTextures {
        let mut resources = Resources::default();
        let [colour_height, normal_roughness] = [palette.colour_height, palette.normal_roughness]
            .map(|layers| resources.texture_array(layers.into_iter().map(|it| byte_image([palette.size; 2], &it))));
        let table_texture = resources.texture(&float_image(&palette.table.texels(frame.0)));
        PaletteTextures { colour_height, normal_roughness, table_texture, table: palette.table, _resources: resources }
    }

    pub(super) fn follow(&self, frame: Frame) {
        RenderingServer::singleton().texture_2d_update(
            self.table_texture,
            &float_image(&self.table.texels(frame.0)),
            0,
        );
    }
}

/// Makes the meshes of ground.
pub(super) struct GroundMeshes {
    bridge_material: Rid,
    view: Rid,
    _resources: Resources,
    chunk: Gd<Shader>,
    far: Gd<Shader>,
    water: Gd<Shader>,
    _bridge: Gd<Shader>,
}

impl GroundMeshes {
    /// `view` is the texture of `view.gdshaderinc`.
    pub(super) fn new(view: Rid) -> Result<GroundMeshes, String> {
        let (mut resources, bridge) = (Resources::default(), shader("bridge")?);
        let bridge_material = resources.material(&bridge, &[("view", view.to_variant())]);
        let (chunk, far, water) = (shader("chunk")?, shader("far")?, shader("water")?);
        Ok(GroundMeshes { bridge_material, view, _resources: resources, chunk, far, water, _bridge: bridge })
    }

    /// The ground with its bridges, and the water.
    pub(super) fn make(
        &self,
        piece: &Ground,
        palette: &PaletteTextures,
        resources: &mut Resources,
    ) -> [Option<Rid>; 2] {
        let view = ("view", self.view.to_variant());
        let ground = piece.ground.as_ref().map(|surface| {
            let mut parameters = vec![
                view.clone(),
                ("colour_height", palette.colour_height.to_variant()),
                ("normal_roughness", palette.normal_roughness.to_variant()),
                ("material_table", palette.table_texture.to_variant()),
                ("weights", resources.layers_of(&piece.weights).to_variant()),
                ("size", piece.size.to_variant()),
            ];
            if let Some(far) = &piece.far {
                parameters.extend([
                    ("far_image", resources.layers_of(&far.own).to_variant()),
                    ("morph_image", resources.layers_of(&far.morph).to_variant()),
                    ("morph_distance", far.morph_distance.to_variant()),
                ]);
            }
            (surface, resources.material(if piece.far.is_some() { &self.far } else { &self.chunk }, &parameters))
        });
        let land =
            Vec::from_iter(ground.into_iter().chain(piece.bridges.as_ref().map(|it| (it, self.bridge_material))));
        let water = piece.water.as_ref().map(|(surface, image)| {
            let mut parameters = vec![view, ("has_image", image.is_some().to_variant())];
            let image = image.as_ref().map(|it| resources.texture(&byte_image([it.width, it.height], &it.texels)));
            parameters.extend(image.map(|it| ("image", it.to_variant())));
            let material = resources.material(&self.water, &parameters);
            resources.mesh(&[(surface, material)])
        });
        [(!land.is_empty()).then(|| resources.mesh(&land)), water]
    }
}
