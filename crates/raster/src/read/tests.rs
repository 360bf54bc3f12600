//! Each format read back, and damaged.

use std::io::Cursor;

use ::exr::prelude::{self as openexr, WritableImage};
use ::png::{BitDepth, ColorType};
use ::tiff::encoder::{Compression, TiffEncoder, colortype};
use ::tiff::tags::Tag;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read(bytes: &[u8], name: &str) -> Result<HeightImage, ReadError> {
    read_heights(bytes, name, &ReadOptions::default())
}

fn png_file([width, height]: [u32; 2], colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = ::png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_source_gamma(::png::ScaledFloat::new(0.45));
    if colour == ColorType::Indexed {
        encoder.set_palette((0..=255).rev().flat_map(|grey| [grey; 3]).collect::<Vec<u8>>());
    }
    let mut writer = encoder.write_header().unwrap();
    if data.is_empty() {
        writer.write_chunk(::png::chunk::IDAT, &[0; 20]).unwrap();
    } else {
        writer.write_image_data(data).unwrap();
    }
    drop(writer);
    bytes
}

fn exr_file(encoding: openexr::Encoding) -> Vec<u8> {
    let pixel = |openexr::Vec2(x, y): openexr::Vec2<usize>| (-12.5 + 312.75 * x as f32 + y as f32, 0.0f32, 0.0f32);
    let channels = openexr::SpecificChannels::rgb(pixel);
    let mut bytes = Cursor::new(Vec::new());
    openexr::Image::from_encoded_channels((5, 20), encoding, channels).write().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

/// Three by two samples at 60 degrees north, with one void.
fn geotiff(keys: &[u16], scale: [f64; 2], compression: Compression) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new(&mut bytes).unwrap().with_compression(compression);
    let mut image = file.new_image::<colortype::GrayI16>(3, 2).unwrap();
    image.rows_per_strip(1).unwrap();
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[scale[0], scale[1], 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 7.0, 60.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &[&[1, 1, 0, keys.len() as u16 / 4], keys].concat()[..]).unwrap();
    tags.write_tag(Tag::GdalNodata, "-9999").unwrap();
    image.write_data(&[-5, 0, 100, 200, -9999, 4000]).unwrap();
    bytes.into_inner()
}

/// A small file of each kind, under its name.
fn files() -> Vec<(&'static str, Vec<u8>)> {
    let ramp: Vec<u8> = (0..72).collect();
    vec![
        ("a.png", png_file([6, 6], ColorType::Grayscale, BitDepth::Sixteen, &ramp)),
        ("a.png", png_file([9, 8], ColorType::Indexed, BitDepth::Eight, &ramp)),
        ("a.exr", exr_file(openexr::Encoding::UNCOMPRESSED)),
        ("a.exr", exr_file(openexr::Encoding::SMALL_LOSSLESS)),
        ("a.exr", exr_file(openexr::Encoding::FAST_LOSSLESS)),
        ("a.tif", geotiff(&[1024, 0, 1, 2], [0.001; 2], Compression::Uncompressed)),
        ("a.tif", geotiff(&[3076, 0, 1, 9002], [10.0; 2], Compression::Lzw)),
        ("a.r16", ramp.clone()),
        ("N46E007.hgt", ramp),
    ]
}

#[test]
fn a_ramp_of_65536_steps_comes_back_whole_whatever_its_gamma() {
    let data: Vec<u8> = (0..=u16::MAX).flat_map(u16::to_be_bytes).collect();
    let image = read(&png_file([512, 128], ColorType::Grayscale, BitDepth::Sixteen, &data), "a.png").unwrap();
    assert_eq!((image.width, image.height, image.depth, image.full_scale), (512, 128, Depth::U16, Some(65535.0)));
    assert!(image.samples.into_iter().eq((0..=u16::MAX).map(f32::from)));
}

#[test]
fn grey_reads_the_same_however_it_is_saved() {
    let same = |colour, pixel: fn(u8) -> Vec<u8>| {
        let data: Vec<u8> = [0, 7, 128, 255].into_iter().flat_map(pixel).collect();
        let image = read(&png_file([2, 2], colour, BitDepth::Eight, &data), "wrong.tif").unwrap();
        assert_eq!((image.samples, image.depth), (vec![0.0, 7.0, 128.0, 255.0], Depth::U8), "{colour:?}");
    };
    same(ColorType::Grayscale, |grey| vec![grey]);
    same(ColorType::GrayscaleAlpha, |grey| vec![grey, 9]);
    same(ColorType::Rgb, |grey| vec![grey; 3]);
    same(ColorType::Rgba, |grey| vec![grey, grey, grey, 0]);
    same(ColorType::Indexed, |grey| vec![255 - grey]);
}

#[test]
fn a_colour_is_refused_with_its_place() {
    let file = png_file([2, 1], ColorType::Rgb, BitDepth::Eight, &[1, 1, 1, 2, 2, 3]);
    assert_eq!(read(&file, "a.png").unwrap_err(), ReadError::Colour { at: [1, 0], rgb: [2.0, 2.0, 3.0] });
}

#[test]
fn raw_has_either_byte_order_and_any_shape() {
    let bytes = [1, 0, 0, 1, 255, 255];
    let sized =
        |size, byte_order| read_heights(&bytes, "A.RAW", &ReadOptions { size, byte_order, ..Default::default() });
    assert_eq!(sized(Some([3, 1]), ByteOrder::Little).unwrap().samples, [1.0, 256.0, 65535.0]);
    assert_eq!(sized(Some([1, 3]), ByteOrder::Big).unwrap().samples, [256.0, 1.0, 65535.0]);
    assert_eq!(sized(None, ByteOrder::Big).unwrap_err(), ReadError::NotSquare { length: 6, bits: 16 });
    let wrong = ReadError::WrongLength { length: 6, expected: 8, size: [2, 2], bits: 16 };
    assert_eq!(sized(Some([2, 2]), ByteOrder::Big).unwrap_err(), wrong);
    assert_eq!(read(&300.25f32.to_le_bytes(), "a.r32").unwrap().samples, [300.25]);
}

#[test]
fn exr_heights_are_exact() {
    for (_, file) in files().iter().filter(|(name, _)| *name == "a.exr") {
        let image = read(file, "a.exr").unwrap();
        assert_eq!((image.width, image.height, image.full_scale), (5, 20, None));
        assert_eq!([image.samples[0], image.samples[1], image.samples[95]], [-12.5, 300.25, 6.5]);
    }
}

#[test]
fn a_geotiff_has_voids_units_and_a_pixel_size() {
    let image = read(&geotiff(&[1024, 0, 1, 2], [0.001; 2], Compression::Lzw), "a.tif").unwrap();
    assert!(image.samples[4].is_nan());
    assert_eq!((image.range(), image.depth), (Some([-5.0, 4000.0]), Depth::I16));
    // At 60 degrees, a degree is 55,800 m of longitude and 111,412 m of latitude.
    assert_eq!(image.spacing.unwrap().map(|step| (step * 100.0).round()), [5580.0, 11141.0]);

    let feet = geotiff(&[3076, 0, 1, 9002, 4099, 0, 1, 9002], [10.0, -20.0], Compression::Uncompressed);
    let image = read(&feet, "a.tif").unwrap();
    assert_eq!((image.spacing, image.samples[0]), (Some([3.048, 6.096]), 60.96), "the northern row is first");
}

#[test]
fn a_text_file_may_be_utf_16_if_it_has_its_mark() {
    let grid = "ncols 2\nnrows 1\ncellsize 5\n3 4\n";
    let utf_16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [utf_16(&format!("\u{feff}{grid}")), format!("\u{feff}{grid}\0\0").into()] {
        assert_eq!(read(&bytes, "a.asc").unwrap().samples, [3.0, 4.0]);
    }
    assert!(read(&utf_16(grid), "a.asc").unwrap_err().to_string().contains("UTF-16 without a byte order mark"));
}

#[test]
fn an_srtm_void_never_enters_the_range() {
    let mut bytes = 1500i16.to_be_bytes().repeat(1201 * 1201);
    bytes[..4].copy_from_slice(&[0x80, 0, 0xff, 0xfe]);
    let image = read(&bytes, "tiles/s61w007.HGT").unwrap();
    assert_eq!((image.width, image.range()), (1201, Some([-2.0, 1500.0])));
    assert_eq!(image.spacing.unwrap().map(f64::round), [46.0, 93.0]);
    assert!(matches!(read(&bytes[..2 << 20], "a.hgt"), Err(ReadError::Truncated { .. })), "1024 squared is no tile");
}

#[test]
fn a_header_that_claims_too_much_is_refused() {
    let claim = |side| read(&png_file([side; 2], ColorType::Grayscale, BitDepth::Sixteen, &[]), "a.png").unwrap_err();
    assert_eq!(claim(100_000), ReadError::TooLarge { width: 100_000, height: 100_000, limit: MAX_SAMPLES });
    assert!(claim(16_000).to_string().contains("20 bytes cannot hold 16000 by 16000 pixels"));
    for (name, file) in files() {
        let result = read_heights(&file, name, &ReadOptions { max_samples: 5, ..Default::default() });
        assert!(matches!(result, Err(ReadError::TooLarge { limit: 5, .. })), "{name}: {result:?}");
    }
}

#[test]
fn every_truncation_is_refused() {
    for (name, file) in files() {
        let whole = read(&file, name).unwrap();
        let options = ReadOptions { size: Some([whole.width, whole.height]), ..Default::default() };
        for length in 0..file.len() {
            let error = read_heights(&file[..length], name, &options).expect_err(name);
            let says_so = matches!(error, ReadError::Truncated { .. } | ReadError::WrongLength { .. });
            assert!(says_so || length < 4, "{name} at {length}: {error}");
        }
    }
}

proptest! {
    // `PROPTEST_CASES` makes a longer run of it.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_is_an_error_or_a_whole_image(
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), 0..4u8, Just(255)]), 1..5),
    ) {
        static FILES: std::sync::LazyLock<Vec<(&str, Vec<u8>)>> = std::sync::LazyLock::new(files);
        for (name, mut file) in FILES.iter().cloned() {
            edits.iter().for_each(|(at, byte)| *at.get_mut(&mut file) = *byte);
            if let Ok(image) = read(&file, name) {
                prop_assert_eq!(image.samples.len(), image.width as usize * image.height as usize);
                prop_assert!(image.samples.iter().all(|sample| !sample.is_infinite()));
                prop_assert!(image.spacing.is_none_or(|steps| steps.iter().all(|&step| step > 0.0)));
            }
        }
    }
}
