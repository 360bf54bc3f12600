//! Textures, materials and meshes in the rendering server.

use godot::classes::image::Format;
use godot::classes::rendering_server::TextureLayeredType;
use godot::classes::{Image, RenderingServer, Shader};
use godot::prelude::*;
use seamkit::scene;

use super::surface::Surface;

/// The folder of the addon's shaders.
pub(crate) const SHADERS: &str = "res://addons/seamkit/shaders";

pub(super) fn shader(name: &str) -> Result<Gd<Shader>, String> {
    let path = format!("{SHADERS}/{name}.gdshader");
    try_load(&path).map_err(|_| format!("{path} is missing; the whole addon must be in res://addons/seamkit"))
}

/// What one piece has made in the server. Dropping it frees them, the last first.
#[derive(Default)]
pub(super) struct Resources(Vec<Rid>);

impl Resources {
    pub(super) fn keep(&mut self, rid: Rid) -> Rid {
        self.0.push(rid);
        rid
    }

    pub(super) fn texture(&mut self, image: &Gd<Image>) -> Rid {
        self.keep(RenderingServer::singleton().texture_2d_create(image))
    }

    pub(super) fn texture_array(&mut self, layers: impl Iterator<Item = Gd<Image>>) -> Rid {
        let layers = Array::from_iter(layers);
        self.keep(RenderingServer::singleton().texture_2d_layered_create(&layers, TextureLayeredType::LAYERED_2D_ARRAY))
    }

    pub(super) fn layers_of(&mut self, it: &scene::Image) -> Rid {
        let layers = it.texels.chunks(it.width * it.height);
        self.texture_array(layers.map(|texels| byte_image([it.width, it.height], texels)))
    }

    pub(super) fn material(&mut self, shader: &Gd<Shader>, parameters: &[(&str, Variant)]) -> Rid {
        let mut server = RenderingServer::singleton();
        let material = server.material_create();
        server.material_set_shader(material, shader.get_rid());
        parameters.iter().for_each(|(name, value)| server.material_set_param(material, *name, value));
        self.keep(material)
    }

    /// A hidden instance of a mesh or a multimesh.
    pub(super) fn instance(&mut self, base: Rid, scenario: Rid) -> Rid {
        let mut server = RenderingServer::singleton();
        let instance = server.instance_create2(base, scenario);
        server.instance_set_layer_mask(instance, 0);
        self.keep(instance)
    }

    pub(super) fn mesh(&mut self, surfaces: &[(&Surface, Rid)]) -> Rid {
        let mut server = RenderingServer::singleton();
        let mesh = server.mesh_create();
        surfaces
            .iter()
            .for_each(|(surface, material)| server.mesh_add_surface(mesh, &surface.to_dictionary(*material)));
        self.keep(mesh)
    }
}

impl Drop for Resources {
    fn drop(&mut self) {
        let mut server = RenderingServer::singleton();
        self.0.iter().rev().for_each(|&rid| server.free_rid(rid));
    }
}

/// Any texels beyond the size are its mip levels.
pub(super) fn byte_image(size: [usize; 2], texels: &[[u8; 4]]) -> Gd<Image> {
    image(size, texels.len() > size[0] * size[1], Format::RGBA8, texels.as_flattened())
}

/// Rows of four texels.
pub(super) fn float_image(texels: &[[f32; 4]]) -> Gd<Image> {
    image([4, texels.len() / 4], false, Format::RGBAF, bytemuck::cast_slice(texels))
}

fn image([width, height]: [usize; 2], has_mips: bool, format: Format, bytes: &[u8]) -> Gd<Image> {
    Image::create_from_data(width as i32, height as i32, has_mips, format, &PackedByteArray::from(bytes))
        .expect("Godot gives an image even for data that it refuses")
}
