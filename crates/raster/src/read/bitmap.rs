//! JPEG, BMP, TGA and WebP, all of 8 bits a channel.

use std::io::{Cursor, ErrorKind};

use image::codecs::bmp::BmpDecoder;
use image::codecs::jpeg::JpegDecoder;
use image::codecs::tga::TgaDecoder;
use image::codecs::webp::WebPDecoder;
use image::{ImageDecoder, ImageError, ImageResult};

use super::geo::Sidecars;
use super::pixels::Pixels;
use super::{Depth, HeightFormat, HeightImage, ReadError, ReadOptions};

pub(super) fn read(
    format: HeightFormat,
    bytes: &[u8],
    options: &ReadOptions,
    sidecars: Sidecars,
) -> Result<HeightImage, ReadError> {
    let (size, count, all) = channels(format, bytes, options)?;
    let mut pixels = Pixels::new(format, size, Depth::U8, sidecars.georef()?, options);
    for (at, pixel) in all.chunks_exact(count).enumerate() {
        pixels.channels(at, &[0, 1, 2, 3].map(|n| pixel.get(n).map_or(0.0, |&byte| byte.into()))[..count])?;
    }
    pixels.finish(sidecars)
}

/// The size, the channels of a pixel, and those of all pixels.
pub(super) fn channels(
    format: HeightFormat,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<([u32; 2], usize, Vec<u8>), ReadError> {
    let failed = |error| match error {
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => ReadError::truncated(format, bytes),
        ImageError::Unsupported(what) => ReadError::unsupported(format, what),
        other => ReadError::damaged(format, other),
    };
    if is_cut_short(format, bytes) {
        return Err(ReadError::truncated(format, bytes));
    }
    if options.colours.is_packed() && is_lossy(format, bytes) {
        return Err(ReadError::NotPacked("its lossy compression has changed its colours".into()));
    }
    let decoder = decoder(format, Cursor::new(bytes)).map_err(failed)?;
    let ((width, height), count) = (decoder.dimensions(), usize::from(decoder.color_type().bytes_per_pixel()));
    let size = options.admit(format, width.into(), height.into())?;
    let mut all = vec![0; decoder.total_bytes() as usize];
    decoder.read_image_boxed(&mut all).map_err(failed)?;
    Ok((size, count, all))
}

fn decoder(format: HeightFormat, file: Cursor<&[u8]>) -> ImageResult<Box<dyn ImageDecoder + '_>> {
    Ok(match format {
        HeightFormat::Jpeg => Box::new(JpegDecoder::new(file)?),
        HeightFormat::Bmp => Box::new(BmpDecoder::new(file)?),
        HeightFormat::Tga => Box::new(TgaDecoder::new(file)?),
        _ => Box::new(WebPDecoder::new(file)?),
    })
}

/// These two decoders make up what is missing.
fn is_cut_short(format: HeightFormat, bytes: &[u8]) -> bool {
    // A JPEG's segments have their lengths, up to its first scan. In a scan, no data looks like the mark of its end.
    let mut rest = bytes.get(2..).unwrap_or_default();
    match (format, bytes) {
        (HeightFormat::Jpeg, _) => {
            while let &[0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] = rest {
                rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
            }
            !rest.windows(2).any(|mark| mark == [0xff, 0xd9])
        }
        (HeightFormat::WebP, &[_, _, _, _, a, b, c, d, ..]) => {
            u32::from_le_bytes([a, b, c, d]) as usize > bytes.len() - 8
        }
        _ => false,
    }
}

fn is_lossy(format: HeightFormat, bytes: &[u8]) -> bool {
    let first_frame = || bytes.windows(4).find(|chunk| matches!(*chunk, b"VP8 " | b"VP8L"));
    format == HeightFormat::Jpeg || format == HeightFormat::WebP && first_frame() == Some(b"VP8 ")
}
