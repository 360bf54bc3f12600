//! The scene's texels as Bevy's images.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};
use seamkit::props::PropImage;

/// The weights, the water or the far colours of one piece of ground.
pub(super) fn of_piece(image: seamkit::scene::Image) -> Image {
    let made = new([image.width, image.height, image.layers], TextureFormat::Rgba8Unorm, image.texels);
    Image { sampler: ImageSampler::linear(), ..viewed_as(TextureViewDimension::D2Array, made) }
}

/// Square layers, each of which has all its mip levels.
pub(super) fn of_palette(size: usize, layers: Vec<Vec<[u8; 4]>>, format: TextureFormat) -> Image {
    repeating(viewed_as(TextureViewDimension::D2Array, new([size, size, layers.len()], format, layers.concat())))
}

pub(super) fn of_prop(image: &PropImage) -> Image {
    let first = Some((UVec2::from(image.size.map(|it| it as u32)), image.pixels.clone()));
    let mips = std::iter::successors(first, |(size, pixels)| (*size != UVec2::ONE).then(|| halved(*size, pixels)));
    let texels = mips.flat_map(|(_, pixels)| pixels).collect();
    repeating(new([image.size[0], image.size[1], 1], TextureFormat::Rgba8UnormSrgb, texels))
}

pub(super) fn new<T: bytemuck::Pod>(size: [usize; 3], format: TextureFormat, texels: Vec<T>) -> Image {
    let [width, height, depth_or_array_layers] = size.map(|it| it as u32);
    let size = Extent3d { width, height, depth_or_array_layers };
    let empty = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    Image { data: Some(bytemuck::cast_slice(&texels).to_vec()), ..empty }
}

pub(super) fn viewed_as(dimension: TextureViewDimension, image: Image) -> Image {
    Image { texture_view_descriptor: Some(TextureViewDescriptor { dimension: Some(dimension), ..default() }), ..image }
}

fn repeating(mut image: Image) -> Image {
    image.texture_descriptor.mip_level_count = image.size().max_element().ilog2() + 1;
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        anisotropy_clamp: 8,
        ..ImageSamplerDescriptor::linear()
    });
    image
}

/// Colours count by their alpha, so that what lies under a cutout's holes does not bleed into its leaves.
fn halved(size: UVec2, pixels: &[[u8; 4]]) -> (UVec2, Vec<[u8; 4]>) {
    let half = (size / 2).max(UVec2::ONE);
    let pixel = |index: u32| {
        let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| {
            let at = (2 * UVec2::new(index % half.x, index / half.x) + step).min(size - 1);
            let own = LinearRgba::from(Srgba::from_u8_array(pixels[(at.y * size.x + at.x) as usize]));
            own.to_vec3().extend(1.0) * own.alpha.max(1e-3)
        });
        let sum = four.iter().sum::<Vec4>();
        Srgba::from(LinearRgba::from_vec4((sum.truncate() / sum.w).extend(sum.w / 4.0))).to_u8_array()
    };
    (half, (0..half.element_product()).map(pixel).collect())
}
