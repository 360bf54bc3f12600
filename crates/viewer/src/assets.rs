//! The textures of materials and the meshes of props, which the page asks for by the ids that chunks give them.

use std::sync::Arc;

use seamkit_contract::{CoverKind, Layer, Material, Surface};
use seamkit_output::Digest;
use seamkit_scene::weights_image;
use seamkit_wire::Packet;
use seamkit_world::{Prop, PropImage, PropPart, TextureSet, World};
use serde_json::{Value as Json, json};

/// Pixels along each layer of the page's texture arrays.
const TEXTURE_SIZE: usize = 512;

pub(crate) fn material_id(id: u64) -> String {
    format!("{id:x}")
}

/// It differs if what a layer shows does.
pub(crate) fn prop_id(layer: &Layer) -> String {
    let Some(own) = &layer.own_model else { return layer.model.name().into() };
    let files = own.variants.iter().map(|file| Digest::of_value(&(file.name(), file.digest())));
    format!("{}-{:x}", layer.model.name(), Digest::of_all(files).0)
}

pub(crate) fn cover_id(kind: CoverKind) -> String {
    format!("cover-{}", kind.name().replace(' ', "-"))
}

/// What a layer shows. The stand-in takes the place of a model that cannot be read, and then the reason comes too.
pub(crate) fn prop_of(layer: &Layer) -> (Arc<Prop>, Option<String>) {
    Prop::of(layer).map_or_else(|error| (Prop::stand_in(layer.model), Some(error.to_string())), |prop| (prop, None))
}

/// The weights of some materials at each index of a square grid, as `materials.glsl` reads them. The page fills in the
/// row that names their layers.
pub(crate) fn weights(
    packet: &mut Packet,
    side: usize,
    all: impl ExactSizeIterator<Item = impl Fn(usize) -> u8>,
) -> Json {
    packet.slice(weights_image(side, all.map(|weight| (0, weight))).texels.as_flattened())
}

/// A material's packet, with all its mip levels. It is empty if the world has no such material.
pub(crate) fn material(world: &World, id: &str) -> Vec<u8> {
    let mut packet = Packet::default();
    let plain = Surface::ALL.iter().map(|&surface| Arc::new(Material::of(surface)));
    let Some(material) = world.materials().into_iter().chain(plain).find(|it| material_id(it.id()) == id) else {
        return packet.finish(&json!({}));
    };
    let (textures, error) = match TextureSet::of(&material) {
        Ok(textures) => (textures, None),
        Err(error) => (TextureSet::built_in(material.texture), Some(error.to_string())),
    };
    let mips = std::iter::successors(Some(textures.resized(TEXTURE_SIZE)), TextureSet::halved);
    let images =
        |it: TextureSet| json!([it.colour_height, it.normal_roughness].map(|it| packet.slice(it.as_flattened())));
    let material = json!({
        "size": TEXTURE_SIZE,
        "mips": Json::from_iter(mips.map(images)),
        "mean": textures.mean,
        "scale": material.scale,
        "tint": material.tint,
        "isRock": material.surface == Surface::Rock,
    });
    packet.finish(&json!({ "material": material, "error": error }))
}

/// A prop's packet. It is empty if the world has no such prop.
pub(crate) fn prop(world: &World, id: &str) -> Vec<u8> {
    let cover = CoverKind::ALL.iter().find(|&&kind| cover_id(kind) == id).map(|&kind| (Prop::cover(kind), None));
    let mut layers = world.blocks().flat_map(|(block, _)| block.layers());
    let (mut packet, mut images) = (Packet::default(), Vec::new());
    let Some((prop, error)) = cover.or_else(|| layers.find(|it| prop_id(it) == id).map(|it| prop_of(it))) else {
        return packet.finish(&json!({}));
    };
    let variants = Json::from_iter(prop.variants.iter().map(|levels| {
        Json::from_iter(levels.iter().map(|level| {
            let parts = Json::from_iter(level.parts.iter().map(|it| part(&mut packet, it, &mut images)));
            json!({ "coverage": level.coverage, "parts": parts })
        }))
    }));
    let image = |it: &Arc<PropImage>| json!({ "size": it.size, "pixels": packet.slice(it.pixels.as_flattened()) });
    let prop =
        json!({ "size": prop.size(), "variants": variants, "images": Json::from_iter(images.iter().map(image)) });
    packet.finish(&json!({ "prop": prop, "error": error }))
}

/// Parts share the `images`, to which this adds its own if that is new.
fn part(packet: &mut Packet, part: &PropPart, images: &mut Vec<Arc<PropImage>>) -> Json {
    let vertices = (0..part.positions.len()).flat_map(|n| {
        let uv = part.uvs.get(n).copied().unwrap_or_default();
        [part.positions[n], part.normals[n], part.colours[n]].into_iter().flatten().chain(uv)
    });
    let image = part.image.as_ref().map(|image| {
        images.iter().position(|it| Arc::ptr_eq(it, image)).unwrap_or_else(|| {
            images.push(image.clone());
            images.len() - 1
        })
    });
    json!({
        "vertices": packet.array(vertices),
        "indices": packet.slice(&part.indices),
        "image": image,
        "cutout": part.cutout.unwrap_or(0.0),
        "tinted": part.is_tinted,
        "foliage": part.is_foliage,
    })
}
