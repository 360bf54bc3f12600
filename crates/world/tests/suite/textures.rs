//! The textures of materials: built in, from images, and resampled.

use seamkit_contract::{Asset, Material, Surface, Texture};
use seamkit_world::TextureSet;

/// The sum of the steps from each column to the next, or from each row.
fn steps(pixels: &[[u8; 4]], size: usize, is_down: bool) -> Vec<u32> {
    let at = |line: usize, n: usize| pixels[if is_down { line % size * size + n } else { n * size + line % size }];
    let step = |a: [u8; 4], b: [u8; 4]| u32::from(a[1].abs_diff(b[1])) + u32::from(a[3].abs_diff(b[3]));
    (0..size).map(|line| (0..size).map(|n| step(at(line, n), at(line + 1, n))).sum()).collect()
}

#[test]
fn built_in_textures_tile_and_are_the_same_everywhere() {
    let mut digests = Vec::new();
    for &texture in Texture::ALL {
        let it = TextureSet::built_in(texture);
        assert_eq!((it.size, it.colour_height.len(), it.normal_roughness.len()), (512, 512 * 512, 512 * 512));
        for is_down in [false, true] {
            let mut steps = steps(&it.colour_height, it.size, is_down);
            let over_the_edge = steps.pop().unwrap();
            assert!(over_the_edge <= *steps.iter().max().unwrap(), "{texture:?} has a line at its edge");
        }
        let heights = || it.colour_height.iter().map(|pixel| u32::from(pixel[3]));
        assert_eq!((heights().min(), heights().max()), (Some(0), Some(255)), "{texture:?}");
        assert!((96..160).contains(&(heights().sum::<u32>() >> 18)), "{texture:?} would lose or win every blend");
        assert_eq!(it.normal_roughness.iter().any(|pixel| pixel[3] > 0), texture == Texture::Lava);
        let bytes = [it.colour_height.as_flattened(), it.normal_roughness.as_flattened()].concat();
        digests.extend(Asset::new("", bytes).digest().to_le_bytes());
    }
    let digest = Asset::new("", digests).digest();
    assert_eq!(digest, 13374665792470475325, "if a recipe was changed on purpose, put the new digest here");
}

#[test]
fn a_mip_chain_ends_in_the_mean_colour() {
    let lava = TextureSet::built_in(Texture::Lava);
    let last = (0..9).fold(TextureSet::clone(&lava), |level, _| level.halved().unwrap());
    assert_eq!((last.size, last.halved()), (1, None));
    let [r, g, b, _] = last.colour_height[0];
    for (light, mean) in (seamkit_contract::Colour { r, g, b }).linear().into_iter().zip(lava.mean) {
        assert!((light / mean - 1.0).abs() < 0.03, "{light} is not {mean}");
    }
}

#[cfg(not(feature = "images"))]
#[test]
fn an_image_without_the_feature_names_it() {
    let material = Material::new("own", Surface::Dirt).height_image(Asset::new("a.png", vec![1]));
    assert!(TextureSet::of(&material).unwrap_err().to_string().contains("a.png: this program cannot read images"));
}

#[cfg(feature = "images")]
mod images {
    use std::io::Cursor;
    use std::sync::Arc;

    use glam::{Vec3, dvec3};
    use image::{ImageFormat, RgbImage};
    use seamkit_raster::encode::{exr32, png8, png16};
    use seamkit_world::{GroundPoint, GroundShader};

    use super::*;

    fn own() -> Material {
        Material::new("own", Surface::Dirt)
    }

    fn coloured(name: &str, bytes: Vec<u8>) -> Arc<TextureSet> {
        TextureSet::of(&own().colour_image(Asset::new(name, bytes))).unwrap()
    }

    fn png(colour: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        if colour == png::ColorType::Indexed {
            encoder.set_palette(&[40, 40, 40, 200, 200, 200][..]);
        }
        encoder.write_header().unwrap().write_image_data(data).unwrap();
        bytes
    }

    #[test]
    fn every_kind_of_png_gives_the_same_textures() {
        use png::{BitDepth::*, ColorType::*};
        let plain = coloured("a.png", png8([2, 2], |x, _| [[40; 3], [200; 3]][x]));
        assert_eq!(plain.colour_height[..2], [[40, 40, 40, 0], [200, 200, 200, 255]]);
        for (colour, depth, row) in [
            (Grayscale, Eight, &[40, 200][..]),
            (Grayscale, Sixteen, &[40, 40, 200, 200]),
            (GrayscaleAlpha, Eight, &[40, 0, 200, 255]),
            (Indexed, One, &[0b0100_0000]),
            (Rgba, Eight, &[40, 40, 40, 255, 200, 200, 200, 3]),
            (Rgb, Sixteen, &[[40; 6], [200; 6]].concat()),
        ] {
            assert_eq!(coloured("wrong.jpg", png(colour, depth, &row.repeat(2))), plain, "{colour:?} {depth:?}");
        }
    }

    #[test]
    fn other_formats_and_shapes_become_a_square_of_a_power_of_two() {
        for format in [ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::WebP] {
            let mut file = Cursor::new(Vec::new());
            RgbImage::from_pixel(24, 10, [180, 90, 30].into()).write_to(&mut file, format).unwrap();
            let textures = coloured(&format!("a.{}", format.extensions_str()[0]), file.into_inner());
            assert_eq!((textures.size, textures.colour_height.len()), (32, 1024));
            let is_near = |pixel: &[u8; 4]| pixel.iter().zip([180, 90, 30, 128]).all(|(a, b)| a.abs_diff(b) <= 2);
            assert!(textures.colour_height.iter().all(is_near), "{format:?}");
        }
    }

    #[test]
    fn resampling_mixes_light_and_wraps_round() {
        let stripes = coloured("a.png", png8([2, 2], |x, _| [255 * x as u8]));
        assert_eq!(stripes.halved().unwrap().colour_height[0][0], 188);
        let row = Vec::from_iter(stripes.resized(3).colour_height[..4].iter().map(|pixel| pixel[0]));
        assert_eq!(row, [137, 137, 225, 225]);
    }

    #[test]
    fn normals_lean_away_from_what_is_high() {
        let bump = |x: usize, y: usize| u16::from([x, y] == [2, 2]);
        // A 16-bit map of a narrow range would be level in 8 bits.
        for file in [png16([4, 4], |x, y| 30_000 + bump(x, y)), exr32([4, 4], |x, y| bump(x, y).into())] {
            let textures = TextureSet::of(&own().height_image(Asset::new("h", file))).unwrap();
            let normal = |x: usize, y: usize| [0, 1].map(|n| textures.normal_roughness[4 * y + x][n].cmp(&128) as i8);
            assert_eq!([normal(3, 2), normal(1, 2), normal(2, 1), normal(2, 3)], [[1, 0], [-1, 0], [0, 1], [0, -1]]);
            assert_eq!([10, 0].map(|at| textures.colour_height[at][3]), [255, 0]);
        }
    }

    #[test]
    fn images_of_unlike_sizes_are_packed_together_and_decoded_once() {
        let material = |name| {
            own()
                .normal_image(Asset::new(name, png8([4, 4], |x, _| [[100, 140, 250], [156, 116, 250]][x % 2])))
                .roughness_image(Asset::new(name, png8([1, 1], |_, _| [255, 77, 0])))
        };
        let textures = TextureSet::of(&material("a.png")).unwrap();
        assert_eq!(textures.normal_roughness[..2], [[100, 140, 77, 0], [156, 116, 77, 0]]);
        assert!(Arc::ptr_eq(&textures, &TextureSet::of(&material("b.png").scale(9.0)).unwrap()));
    }

    #[test]
    fn strata_run_level_along_a_cliff_and_keep_their_own_colours() {
        let [red, cream] = [[150, 60, 30], [200, 180, 140]];
        let image = Asset::new("a.png", png8([64, 64], |_, y| if y < 32 { red } else { cream }));
        let strata = Material::new("strata", Surface::Rock).colour_image(image).scale(8.0).tint(0.0);
        let (shader, [r, g, b]) = (GroundShader::new(&strata).unwrap(), red);
        let hue = Vec3::from(seamkit_contract::Colour { r, g, b }.linear()).normalize();
        for (footprint, normal) in [(0.001, Vec3::X), (0.001, Vec3::Z), (0.1, Vec3::X)] {
            for along in (0..300).map(f64::from) {
                let point = GroundPoint { position: dvec3(along, 6.0, along), normal, paint: Vec3::ONE, footprint };
                let albedo = GroundShader::shade(&point, &[(&shader, 1.0)]).albedo;
                assert!(albedo.normalize().abs_diff_eq(hue, 0.01), "{albedo} at {point:?}");
            }
        }
    }

    #[test]
    fn a_bad_image_is_named_with_the_way_out() {
        let good = png8([8, 8], |x, y| [(x * y) as u8]);
        let mut huge = Vec::new();
        let mut writer = png::Encoder::new(&mut huge, 5000, 4000).write_header().unwrap();
        writer.write_chunk(png::chunk::IDAT, &[0; 8]).unwrap();
        drop(writer);
        for (bytes, words) in [
            (Vec::new(), "empty"),
            (good[..good.len() - 20].to_vec(), "cut short"),
            (b"DDS |".to_vec(), "save it as a PNG"),
            (b"version https://git-lfs.github.com/spec/v1".to_vec(), "git lfs pull"),
            (exr32([2, 2], |_, _| 0.5), "save it as a PNG"),
            (huge, "5000 by 4000 pixels, and a texture may have as many as 4096 by 4096"),
            (good, "not a normal map"),
        ] {
            let error = TextureSet::of(&own().normal_image(Asset::new("art/n.png", bytes))).unwrap_err().to_string();
            assert!(error.starts_with("art/n.png: ") && error.contains(words), "{error}");
        }
    }
}
