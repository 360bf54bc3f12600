//! Reading height images, a format a file.

mod asc;
mod bitmap;
mod error;
mod exr;
mod geo;
mod hgt;
mod image;
mod mosaic;
mod pixels;
mod png;
mod raw;
mod rgba;
mod source;
#[cfg(test)]
mod tests;
mod tiff;
mod tiling;

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

pub use self::error::ReadError;
pub use self::geo::HeightUnit;
use self::geo::Sidecars;
pub use self::image::{Depth, HeightImage, Metres};
pub use self::rgba::read_rgba;
pub use self::source::{Source, names_in, read_elevation};

/// The most samples that are read by default: 16,385 a side, which is 1 GiB in memory.
pub const MAX_SAMPLES: u64 = 16_385 * 16_385;

/// Reads the heights in the bytes of one file, in metres if it states their unit.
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
    let mut image = decode(bytes, options, Sidecars::none(name))?;
    image.convert_to_metres();
    Ok(image)
}

/// The samples are left in the file's unit.
fn decode(bytes: &[u8], options: &ReadOptions, sidecars: Sidecars) -> Result<HeightImage, ReadError> {
    if bytes.is_empty() {
        return Err(ReadError::Empty);
    }
    let (name, named) = (sidecars.name, HeightFormat::of_name(sidecars.name));
    // The first samples of a file without a header may spell anything.
    let format = named.filter(|format| !format.has_header()).or(HeightFormat::of_signature(bytes));
    let unsigned = named.filter(|format| matches!(format, HeightFormat::Tga | HeightFormat::Asc));
    let format = format.or(unsigned).ok_or(ReadError::UnknownFormat)?;
    let read = || match format {
        HeightFormat::Png => png::read(bytes, options, sidecars),
        HeightFormat::Exr => exr::read(bytes, options),
        HeightFormat::Tiff => tiff::read(bytes, options, sidecars),
        HeightFormat::Raw => raw::read(bytes, name, options),
        HeightFormat::Hgt => hgt::read(bytes, name, options),
        HeightFormat::Asc => asc::read(bytes, options, sidecars),
        _ => bitmap::read(format, bytes, options, sidecars),
    };
    // Some decoders do arithmetic on a header's numbers that a damaged file can overflow.
    catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(ReadError::damaged(format, "its header contradicts its data")))
}

/// What a file cannot say about itself, and how large it may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ReadOptions {
    /// Samples across and down, for a file without a header. Without it, such a file must be square.
    pub size: Option<[u32; 2]>,
    /// The byte order of a RAW file.
    pub byte_order: ByteOrder,
    /// The most samples that an image may have.
    pub max_samples: u64,
    /// What the colours of a picture stand for.
    pub colours: Colours,
    /// Whether masks, transparency and the usual untagged values mark voids, as the file's no-data value always does.
    pub finds_voids: bool,
    /// The unit of the heights, in place of what the file says.
    pub height_unit: Option<HeightUnit>,
}

/// What the colours of a picture stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Colours {
    /// Greys, whose channels are equal.
    #[default]
    Grey,
    /// Greys, whose channels may differ a little, as editors leave them. The middle one counts.
    NearlyGrey,
    /// Mapbox's packing: tenths of a metre above -10,000 m.
    TerrainRgb,
    /// Mapzen's packing: 256ths of a metre above -32,768 m.
    Terrarium,
    /// Themselves. A sample is the number `0xRRGGBB`, or a void where the pixel is less than half as opaque as any.
    Painted,
    /// The same whatever the alpha, in which a texture may hold something else.
    Opaque,
}

impl Colours {
    fn is_itself(self) -> bool {
        matches!(self, Colours::Painted | Colours::Opaque)
    }

    fn is_packed(self) -> bool {
        matches!(self, Colours::TerrainRgb | Colours::Terrarium)
    }
}

impl Default for ReadOptions {
    fn default() -> ReadOptions {
        ReadOptions {
            size: None,
            byte_order: ByteOrder::Little,
            max_samples: MAX_SAMPLES,
            colours: Colours::Grey,
            finds_voids: false,
            height_unit: None,
        }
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ByteOrder {
    /// The low byte first, which Unity calls Windows.
    #[default]
    Little,
    /// The high byte first, which Unity calls Mac.
    Big,
}

/// A kind of file that holds heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum HeightFormat {
    /// PNG of up to 16 bits. Gamma and profiles are ignored.
    Png,
    /// No header: `.raw` and `.r16` hold `u16`, `.r8` holds `u8` and `.r32` holds `f32`.
    Raw,
    /// OpenEXR.
    Exr,
    /// TIFF and GeoTIFF.
    Tiff,
    /// An SRTM tile.
    Hgt,
    /// ESRI's ASCII grid.
    Asc,
    /// JPEG.
    Jpeg,
    /// Windows' bitmap.
    Bmp,
    /// Targa.
    Tga,
    /// WebP.
    WebP,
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
            "asc" => Some(HeightFormat::Asc),
            "jpg" | "jpeg" => Some(HeightFormat::Jpeg),
            "bmp" => Some(HeightFormat::Bmp),
            "tga" => Some(HeightFormat::Tga),
            "webp" => Some(HeightFormat::WebP),
            _ => None,
        }
    }

    fn of_signature(bytes: &[u8]) -> Option<HeightFormat> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Some(HeightFormat::Png),
            [0x76, 0x2f, 0x31, 0x01, ..] => Some(HeightFormat::Exr),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(HeightFormat::Tiff),
            [0xff, 0xd8, 0xff, ..] => Some(HeightFormat::Jpeg),
            [b'B', b'M', ..] => Some(HeightFormat::Bmp),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(HeightFormat::WebP),
            _ if bytes.get(..5).is_some_and(|key| key.eq_ignore_ascii_case(b"ncols")) => Some(HeightFormat::Asc),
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
            HeightFormat::Asc => "ASCII grid",
            HeightFormat::Jpeg => "JPEG",
            HeightFormat::Bmp => "BMP",
            HeightFormat::Tga => "TGA",
            HeightFormat::WebP => "WebP",
        })
    }
}

fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The text of a whole file, without the zeros that some tools pad it with.
fn file_text(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    let text = text(bytes);
    if text.trim_end_matches('\0').contains('\0') {
        let why = "it is not text, or it is UTF-16 without a byte order mark; save it as UTF-8";
        return Err(ReadError::Unusable(why.into()));
    }
    Ok(if text.ends_with('\0') { text.trim_end_matches('\0').to_owned().into() } else { text })
}

fn extension(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
