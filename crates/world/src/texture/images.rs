//! Textures from a material's own images.

use std::sync::{Arc, Mutex, PoisonError};

use glam::{Vec3, Vec4};
use seamkit_contract::{Asset, Material};
use seamkit_raster::{Colours, Depth, HeightFormat, HeightImage, ReadError, ReadOptions, read_heights};

use super::TextureSet;
use super::resample::resample;
use super::texel::{byte, lights, normal_bytes, spread_heights, srgb_code};
use crate::error::AssetError;

/// The bytes of textures that are kept for the next call.
const CACHE_BYTES: usize = 128 << 20;
/// The colour of a material that has no image of it.
const GREY: u8 = 188;
const ROUGHNESS: u8 = 217;
/// The mean slope of normals that are made from heights, whose true scale no image states.
const MEAN_SLOPE: f32 = 0.25;

type Key = [Option<u64>; 4];

pub(super) fn textures(material: &Material) -> Result<Arc<TextureSet>, AssetError> {
    /// The last used comes last.
    static CACHE: Mutex<Vec<(Key, Arc<TextureSet>)>> = Mutex::new(Vec::new());
    let key = material.images().map(|image| image.map(Asset::digest));
    // It is held throughout, so that threads which want the same images decode them once.
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let textures = match cache.iter().position(|entry| entry.0 == key) {
        Some(at) => cache.remove(at).1,
        None => Arc::new(decode(material)?),
    };
    cache.push((key, textures.clone()));
    while cache.iter().map(|entry| 8 * entry.1.colour_height.len() + 1024).sum::<usize>() > CACHE_BYTES {
        cache.remove(0);
    }
    Ok(textures)
}

fn decode(material: &Material) -> Result<TextureSet, AssetError> {
    let [colour, normal, roughness, height] = material.images();
    let [colour, normal] = [colour, normal].map(|asset| asset.map(colours).transpose());
    let (colour, normal) = (colour?, normal?);
    let (roughness, height) = (roughness.map(greys).transpose()?, height.map(greys).transpose()?);
    let sides = [&colour, &normal, &roughness, &height].into_iter().flatten().map(|it| it.width.max(it.height));
    let size = (sides.max().unwrap_or(1) as usize).next_power_of_two().min(TextureSet::MOST_SIZE);
    let fit = |image: HeightImage, value: &dyn Fn(f32) -> Vec4| {
        resample([image.width as usize, image.height as usize], size, |at| value(image.samples[at]))
    };
    let grey = |image| Vec::from_iter(fit(image, &Vec4::splat).iter().map(|pixel| pixel.x));
    let channels = |sample: f32| (sample as u32).to_be_bytes();

    let (mut colour_height, mut heights) = (vec![[GREY; 4]; size * size], height.map(grey));
    if let Some(image) = colour {
        let lights = lights();
        let colours = fit(image, &|sample| Vec4::from(channels(sample).map(|code| lights[usize::from(code)])));
        colour_height = colours.iter().map(|it| [srgb_code(it.y), srgb_code(it.z), srgb_code(it.w), 0]).collect();
        let brightness = |&[r, g, b, _]: &[u8; 4]| 0.3 * f32::from(r) + 0.6 * f32::from(g) + 0.1 * f32::from(b);
        heights = heights.or_else(|| Some(colour_height.iter().map(brightness).collect()));
    }
    let heights = heights.unwrap_or_else(|| vec![0.0; size * size]);
    colour_height.iter_mut().zip(spread_heights(&heights)).for_each(|(pixel, height)| pixel[3] = height);

    let normals = match normal {
        Some(image) => {
            let parts =
                fit(image, &|sample| Vec4::from(channels(sample).map(|code| (f32::from(code) - 128.0) / 127.0)));
            let mean = parts.iter().map(|it| it.as_dvec4()).sum::<glam::DVec4>() / parts.len() as f64;
            if mean.y.abs().max(mean.z.abs()) > 0.3 || (mean.w - mean.y).abs() < 0.1 {
                let reason = "it is not a normal map, which is mostly the pale blue #8080ff; name a grey bump map as the height image";
                return Err(error(material.normal_image.as_ref().expect("it was read"), reason.into()));
            }
            // Some maps leave blue out, so it follows from the others.
            let whole = |it: &Vec4| Vec3::new(it.y, it.z, (1.0 - it.y * it.y - it.z * it.z).max(0.0).sqrt());
            parts.iter().map(|it| normal_bytes(whole(it))).collect()
        }
        None => normals_of(&heights, size),
    };
    let roughness = roughness.map(grey);
    let pack = |(at, [right, up]): (usize, [u8; 2])| {
        [right, up, roughness.as_ref().map_or(ROUGHNESS, |roughness| byte(roughness[at] * 255.0)), 0]
    };
    Ok(TextureSet::new(size, colour_height, normals.into_iter().enumerate().map(pack).collect()))
}

fn normals_of(heights: &[f32], size: usize) -> Vec<[u8; 2]> {
    let height = |x: usize, y: usize| heights[y % size * size + x % size];
    let slope = |at: usize| {
        let (x, y) = (at % size + size, at / size + size);
        glam::Vec2::new(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1))
    };
    let mean = (0..heights.len()).map(|at| f64::from(slope(at).length())).sum::<f64>() / heights.len() as f64;
    let scale = if mean > 0.0 { MEAN_SLOPE / mean as f32 } else { 0.0 };
    (0..heights.len()).map(|at| normal_bytes((slope(at) * scale).clamp_length_max(1.5).extend(1.0))).collect()
}

/// Samples of `0xRRGGBB`.
fn colours(asset: &Asset) -> Result<HeightImage, AssetError> {
    let image = read(asset, Colours::Opaque).map_err(|why| unreadable(asset, why))?;
    if !matches!(image.depth, Depth::U8 | Depth::U16) {
        let (format, depth) = (image.format, image.depth);
        return Err(error(asset, format!("colours are not read from a {depth} {format} file; save it as a PNG")));
    }
    Ok(image)
}

/// Samples from 0 to 1. Of an image in colour they are the green, where glTF packs roughness.
fn greys(asset: &Asset) -> Result<HeightImage, AssetError> {
    let (mut image, is_packed) = match read(asset, Colours::NearlyGrey) {
        Err(ReadError::Colour { .. }) => (colours(asset)?, true),
        other => (other.map_err(|why| unreadable(asset, why))?, false),
    };
    let white = image.full_scale.unwrap_or(1.0);
    for sample in &mut image.samples {
        let grey = if is_packed { f32::from((*sample as u32 >> 8) as u8) / 255.0 } else { *sample / white };
        *sample = if grey.is_nan() { 0.0 } else { grey.clamp(-1e6, 1e6) };
    }
    Ok(image)
}

fn read(asset: &Asset, colours: Colours) -> Result<HeightImage, ReadError> {
    if matches!(HeightFormat::of_name(asset.name()), Some(HeightFormat::Hgt | HeightFormat::Asc | HeightFormat::Raw)) {
        return Err(ReadError::UnknownFormat);
    }
    let options = ReadOptions { colours, max_samples: TextureSet::MOST_IMAGE_PIXELS, ..ReadOptions::default() };
    let image = read_heights(asset.bytes(), asset.name(), &options)?;
    super::side_flaw([image.width, image.height]).map_or(Ok(image), |flaw| Err(ReadError::Unusable(flaw)))
}

/// The reader's own advice is about elevation.
fn unreadable(asset: &Asset, why: ReadError) -> AssetError {
    let reason = match why {
        ReadError::UnknownFormat if asset.bytes().starts_with(b"version https://git-lfs") => {
            "it is a Git LFS pointer, and not the image; run `git lfs pull`".into()
        }
        ReadError::UnknownFormat => "it is not a PNG, JPEG, WebP, TGA, BMP, TIFF or EXR image; save it as a PNG".into(),
        ReadError::Unsupported { format, what } => {
            format!("this kind of {format} file is not read ({what}); save it as a PNG")
        }
        ReadError::TooLarge { width, height, limit } => {
            let side = limit.isqrt();
            format!(
                "it is {width} by {height} pixels, and a texture may have as many as {side} by {side}; scale it down"
            )
        }
        other => other.to_string(),
    };
    error(asset, reason)
}

fn error(asset: &Asset, reason: String) -> AssetError {
    AssetError { file: asset.name().into(), reason }
}
