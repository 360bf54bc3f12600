//! PNG.

use std::io::Cursor;

use super::geo::Sidecars;
use super::pixels::Pixels;
use super::{Depth, HeightFormat, HeightImage, ReadError, ReadOptions};

const FORMAT: HeightFormat = HeightFormat::Png;
/// Deflate makes no more bytes than this of one.
const BEST_RATIO: u64 = 1032;

pub(super) fn read(bytes: &[u8], options: &ReadOptions, sidecars: Sidecars) -> Result<HeightImage, ReadError> {
    let damaged = |error| ReadError::damaged(FORMAT, error);
    let packed = packed_length(bytes).ok_or(ReadError::truncated(FORMAT, bytes))?;
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let size @ [width, height] = options.admit(FORMAT, header.width.into(), header.height.into())?;
    let count = u64::from(width) * u64::from(height);
    if count.saturating_mul(header.bits_per_pixel() as u64) / 8 > packed * BEST_RATIO {
        return Err(ReadError::damaged(FORMAT, format!("{packed} bytes cannot hold {width} by {height} pixels")));
    }

    let mut reader = decoder.read_info().map_err(damaged)?;
    let (colour, bits) = reader.output_color_type();
    let (depth, step) = if bits == png::BitDepth::Sixteen { (Depth::U16, 2) } else { (Depth::U8, 1) };
    let (mut image, mut taken) = (Pixels::new(FORMAT, size, depth, sidecars.georef()?, options), 0);
    let mut take = |pixels: &[u8]| {
        let mut channels = [0.0; 4];
        for pixel in pixels.chunks_exact(step * colour.samples()) {
            for (channel, bytes) in channels.iter_mut().zip(pixel.chunks_exact(step)) {
                *channel = bytes.iter().fold(0, |high, &low| high << 8 | u32::from(low)).into();
            }
            image.channels(taken, &channels[..colour.samples()])?;
            taken += 1;
        }
        Ok::<(), ReadError>(())
    };
    if reader.info().interlaced {
        let mut pixels = vec![0; count as usize * step * colour.samples()];
        let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
        take(&pixels[..frame.buffer_size()])?;
    } else {
        while let Some(row) = reader.next_row().map_err(damaged)? {
            take(row.data())?;
        }
    }
    if taken as u64 != count {
        return Err(ReadError::damaged(FORMAT, "its first frame is smaller than the image"));
    }
    image.finish(sidecars)
}

/// The bytes of compressed pixels, if every chunk up to the last is whole.
fn packed_length(bytes: &[u8]) -> Option<u64> {
    let (mut rest, mut packed) = (bytes.get(8..)?, 0);
    loop {
        let length = u32::from_be_bytes(*rest.first_chunk()?);
        let kind = rest.get(4..8)?;
        rest = rest.get(12..)?.get(length as usize..)?;
        match kind {
            b"IDAT" => packed += u64::from(length),
            b"IEND" => return Some(packed),
            _ => {}
        }
    }
}
