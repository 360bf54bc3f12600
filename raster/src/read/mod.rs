//! Reading height images, a format a file.

mod error;
mod exr;
mod geo;
mod hgt;
mod image;
mod lzw;
mod png;
mod raw;
#[cfg(test)]
mod tests;
mod tiff;

use std::path::Path;

pub use error::ReadError;
pub use image::{Depth, HeightImage};

/// The most samples that are read by default: 16,385 a side, which is 1 GiB in memory.
pub const MAX_SAMPLES: u64 = 16_385 * 16_385;

/// Reads the heights in the bytes of a file.
///
/// A file with a signature is known by that, whatever it is called. The others are known by the extension of `name`,
/// and the name of an SRTM tile also gives its latitude. A truncated file, or one of more than
/// [`ReadOptions::max_samples`], is refused before memory is taken for its samples.
///
/// ```
/// use seamkit_raster::{ReadOptions, read_heights};
///
/// let image = read_heights(&[1, 0, 0, 1], "a.r16", &ReadOptions { size: Some([2, 1]), ..Default::default() })?;
/// assert_eq!(image.samples, [1.0, 256.0]);
/// # Ok::<(), seamkit_raster::ReadError>(())
/// ```
pub fn read_heights(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<HeightImage, ReadError> {
    if bytes.is_empty() {
        return Err(ReadError::Empty);
    }
    let named = HeightFormat::of_name(name);
    // The first samples of a file without a header may spell anything.
    let format = named.filter(|format| !format.has_header()).or(HeightFormat::of_signature(bytes));
    let read = || match format.ok_or(ReadError::UnknownFormat)? {
        HeightFormat::Png => png::read(bytes, options),
        HeightFormat::Exr => exr::read(bytes, options),
        HeightFormat::Tiff => tiff::read(bytes, options),
        HeightFormat::Raw => raw::read(bytes, name, options),
        HeightFormat::Hgt => hgt::read(bytes, name, options),
    };
    match format {
        // These two decoders do arithmetic on a header's numbers that a damaged file can overflow.
        Some(format @ (HeightFormat::Exr | HeightFormat::Tiff)) => std::panic::catch_unwind(read)
            .unwrap_or_else(|_| Err(ReadError::damaged(format, "its header contradicts its data"))),
        _ => read(),
    }
}

/// What a file cannot say about itself, and how large it may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReadOptions {
    /// Samples across and down, for a file without a header. Without it, such a file must be square.
    pub size: Option<[u32; 2]>,
    /// The byte order of a RAW file.
    pub byte_order: ByteOrder,
    /// The most samples that an image may have.
    pub max_samples: u64,
}

impl Default for ReadOptions {
    fn default() -> ReadOptions {
        ReadOptions { size: None, byte_order: ByteOrder::Little, max_samples: MAX_SAMPLES }
    }
}

impl ReadOptions {
    /// The size that a header claims, if it is within the limit.
    fn admit(&self, format: HeightFormat, width: u64, height: u64) -> Result<[u32; 2], ReadError> {
        match (u32::try_from(width), u32::try_from(height)) {
            (Ok(0), _) | (_, Ok(0)) => Err(ReadError::damaged(format, format!("its size is {width} by {height}"))),
            (Ok(across), Ok(down)) if width * height <= self.max_samples => Ok([across, down]),
            _ => Err(ReadError::TooLarge { width, height, limit: self.max_samples }),
        }
    }
}

/// The order of the bytes of a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ByteOrder {
    /// The low byte first, which Unity calls Windows.
    #[default]
    Little,
    /// The high byte first, which Unity calls Mac.
    Big,
}

/// A kind of file that holds heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeightFormat {
    /// PNG of up to 16 bits, whose pixels are all grey. Alpha and colour chunks are ignored.
    Png,
    /// No header: `.raw` and `.r16` hold `u16`, `.r8` holds `u8` and `.r32` holds `f32`.
    Raw,
    /// OpenEXR.
    Exr,
    /// TIFF and GeoTIFF.
    Tiff,
    /// An SRTM tile.
    Hgt,
}

impl HeightFormat {
    /// The format that a file's extension stands for, in any letter case.
    pub fn of_name(name: &str) -> Option<HeightFormat> {
        match extension(name).as_str() {
            "png" => Some(HeightFormat::Png),
            "raw" | "r8" | "r16" | "r32" => Some(HeightFormat::Raw),
            "exr" => Some(HeightFormat::Exr),
            "tif" | "tiff" | "geotiff" => Some(HeightFormat::Tiff),
            "hgt" => Some(HeightFormat::Hgt),
            _ => None,
        }
    }

    fn of_signature(bytes: &[u8]) -> Option<HeightFormat> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Some(HeightFormat::Png),
            [0x76, 0x2f, 0x31, 0x01, ..] => Some(HeightFormat::Exr),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(HeightFormat::Tiff),
            _ => None,
        }
    }

    fn has_header(self) -> bool {
        !matches!(self, HeightFormat::Raw | HeightFormat::Hgt)
    }
}

impl std::fmt::Display for HeightFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            HeightFormat::Png => "PNG",
            HeightFormat::Raw => "RAW",
            HeightFormat::Exr => "EXR",
            HeightFormat::Tiff => "TIFF",
            HeightFormat::Hgt => "SRTM",
        })
    }
}

fn extension(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
