//! A picture's colours and alpha, at 8 bits a channel.

use std::io::Cursor;
use std::panic::catch_unwind;

use super::{HeightFormat, ReadError, ReadOptions, bitmap};

/// Reads a PNG, JPEG or WebP file of at most `max_pixels`: its size, and its pixels row by row from the top.
pub fn read_rgba(bytes: &[u8], max_pixels: u64) -> Result<([u32; 2], Vec<[u8; 4]>), ReadError> {
    let options = ReadOptions { max_samples: max_pixels, ..ReadOptions::default() };
    let format = HeightFormat::of_signature(bytes).ok_or(ReadError::UnknownFormat)?;
    let read = || match format {
        HeightFormat::Png => png_channels(bytes, &options),
        HeightFormat::Jpeg | HeightFormat::WebP => bitmap::channels(format, bytes, &options),
        _ => Err(ReadError::UnknownFormat),
    };
    let (size, count, all) =
        catch_unwind(read).unwrap_or_else(|_| Err(ReadError::damaged(format, "its header contradicts its data")))?;
    let pixels = all.chunks_exact(count).map(|pixel| match *pixel {
        [red, green, blue, alpha] => [red, green, blue, alpha],
        [red, green, blue] => [red, green, blue, 255],
        _ => [pixel[0], pixel[0], pixel[0], pixel.get(1).map_or(255, |&alpha| alpha)],
    });
    Ok((size, pixels.collect()))
}

fn png_channels(bytes: &[u8], options: &ReadOptions) -> Result<([u32; 2], usize, Vec<u8>), ReadError> {
    let damaged = |error| ReadError::damaged(HeightFormat::Png, error);
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let size = options.admit(HeightFormat::Png, header.width.into(), header.height.into())?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let count = reader.output_color_type().0.samples();
    let mut all = vec![0; size[0] as usize * size[1] as usize * count];
    reader.next_frame(&mut all).map_err(damaged)?;
    Ok((size, count, all))
}
