//! Maps as the bytes of files.
//!
//! Each function asks for the pixel at `(x, y)`, counted from the top left, so no map is copied before it is encoded.
//! The bytes depend on nothing but the pixels. All of them panic if a side is 0 or over 2^31.

use std::io::{Cursor, Write};

use exr::prelude::{Blocks, Compression, Encoding, Image, LineOrder, SpecificChannels, Vec2, WritableImage};
use png::{BitDepth, ColorType};

const INFALLIBLE: &str = "the image has pixels, and writing to memory cannot fail";

/// A grey PNG of 16 bits. It has no colour chunk, so no reader has cause to bend the values.
pub fn png16(size: [usize; 2], pixel: impl Fn(usize, usize) -> u16) -> Vec<u8> {
    png(size, ColorType::Grayscale, BitDepth::Sixteen, false, |x, y| pixel(x, y).to_be_bytes()).expect(INFALLIBLE)
}

/// A PNG of 8 bits a channel that holds data, and so has no colour chunk. `N` is 1 (grey), 3 (RGB) or 4 (RGBA).
pub fn png8<const N: usize>(size: [usize; 2], pixel: impl Fn(usize, usize) -> [u8; N]) -> Vec<u8> {
    png(size, const { channels(N) }, BitDepth::Eight, false, pixel).expect(INFALLIBLE)
}

/// [`png8`] for colours, marked as sRGB.
pub fn srgb_png<const N: usize>(size: [usize; 2], pixel: impl Fn(usize, usize) -> [u8; N]) -> Vec<u8> {
    png(size, const { channels(N) }, BitDepth::Eight, true, pixel).expect(INFALLIBLE)
}

/// Little-endian samples of 16 bits, row by row, with no header.
pub fn raw16([width, height]: [usize; 2], pixel: impl Fn(usize, usize) -> u16) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(2 * width * height);
    for y in 0..height {
        bytes.extend((0..width).flat_map(|x| pixel(x, y).to_le_bytes()));
    }
    bytes
}

/// An OpenEXR file of 32-bit floats, with every bit of the value in each of R, G and B, and no alpha.
pub fn exr32([width, height]: [usize; 2], pixel: impl Fn(usize, usize) -> f32 + Sync) -> Vec<u8> {
    // Scan lines and ZIP are what the smallest readers support.
    let encoding =
        Encoding { compression: Compression::ZIP16, blocks: Blocks::ScanLines, line_order: LineOrder::Increasing };
    let channels = SpecificChannels::rgb(|Vec2(x, y): Vec2<usize>| {
        let value = pixel(x, y);
        (value, value, value)
    });
    let mut file = Cursor::new(Vec::new());
    let image = Image::from_encoded_channels((width, height), encoding, channels);
    image.write().non_parallel().to_buffered(&mut file).expect(INFALLIBLE);
    file.into_inner()
}

const fn channels(count: usize) -> ColorType {
    match count {
        1 => ColorType::Grayscale,
        3 => ColorType::Rgb,
        4 => ColorType::Rgba,
        _ => panic!("a pixel has 1, 3 or 4 channels"),
    }
}

fn png<const N: usize>(
    [width, height]: [usize; 2],
    colour: ColorType,
    depth: BitDepth,
    srgb: bool,
    pixel: impl Fn(usize, usize) -> [u8; N],
) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let [columns, rows] = [width, height].map(|side| u32::try_from(side).unwrap_or(0));
    let mut encoder = png::Encoder::new(&mut bytes, columns, rows);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    if srgb {
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    }
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    let mut row = vec![[0; N]; width];
    for y in 0..height {
        row.iter_mut().enumerate().for_each(|(x, out)| *out = pixel(x, y));
        stream.write_all(row.as_flattened())?;
    }
    stream.finish()?;
    writer.finish()?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use exr::prelude::{ReadChannels, ReadLayers};

    use super::*;

    #[test]
    fn a_ramp_of_65536_steps_comes_back_whole_and_has_no_colour_chunk() {
        let file = png16([512, 128], |x, y| (y * 512 + x) as u16);
        let mut reader = png::Decoder::new(Cursor::new(&file)).read_info().unwrap();
        let mut bytes = vec![0; 2 << 16];
        reader.next_frame(&mut bytes).unwrap();
        assert!(bytes.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).eq(0..=u16::MAX));

        let mut rest = &file[8..];
        while let Some((length, chunk)) = rest.split_first_chunk() {
            assert!([&b"IHDR"[..], b"IDAT", b"IEND"].contains(&&chunk[..4]), "{:?}", &chunk[..4]);
            rest = &chunk[u32::from_be_bytes(*length) as usize + 8..];
        }
    }

    #[test]
    fn raw_samples_are_little_endian_and_in_rows() {
        assert_eq!(raw16([2, 2], |x, y| 0x100 + (2 * y + x) as u16), [0, 1, 1, 1, 2, 1, 3, 1]);
    }

    #[test]
    fn an_exr_keeps_every_bit_of_metres_outside_0_to_1() {
        let values = [-12.5, 300.25, 0.0, 8848.001, f32::from_bits(1 << 14), -0.0];
        let file = Cursor::new(exr32([3, 2], |x, y| values[3 * y + x]));
        let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
        let layer = reader.first_valid_layer().all_attributes().from_buffered(file).unwrap().layer_data;
        assert_eq!(layer.size, Vec2(3, 2));
        let channels = layer.channel_data.list;
        assert_eq!(Vec::from_iter(channels.iter().map(|channel| channel.name.to_string())), ["B", "G", "R"]);
        assert!(channels[2].sample_data.values_as_f32().map(f32::to_bits).eq(values.map(f32::to_bits)));
    }
}
