//! TIFF and GeoTIFF: the first band of the first image, or its colours.

mod bands;
mod chunk;
mod tags;

use std::io::{Cursor, ErrorKind};

use tiff::TiffError;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use self::bands::Bands;
use super::geo::Sidecars;
use super::pixels::Pixels;
use super::{Colours, Depth, HeightFormat, HeightImage, ReadError, ReadOptions};

const FORMAT: HeightFormat = HeightFormat::Tiff;

// What the values of an image stand for.
const WHITE_IS_ZERO: u32 = 0;
const BLACK_IS_ZERO: u32 = 1;
const RGB: u32 = 2;
const PALETTE: u32 = 3;
/// The kind of image that is the mask of the first, at its full size.
const MASK: u32 = 4;
/// A mask comes no later than after every smaller copy of the image.
const MOST_IMAGES: usize = 64;
/// A float below this marks a void, even in a file that does not declare it.
const FLOAT_VOID: f64 = -1e30;

type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

pub(super) fn read(bytes: &[u8], options: &ReadOptions, sidecars: Sidecars) -> Result<HeightImage, ReadError> {
    let mut tiff = open(bytes)?;
    let bands = Bands::of(&mut tiff, options)?;
    let mut georef = sidecars.complete(tags::georef(&mut tiff))?;
    let is_placed = georef.holds_heights || georef.transform.is_some();

    let extras: Vec<u16> = tiff.find_tag_unsigned_vec(Tag::ExtraSamples).ok().flatten().unwrap_or_default();
    let alpha =
        extras.iter().position(|kind| matches!(kind, 1 | 2)).and_then(|n| (bands.count + n).checked_sub(extras.len()));
    let photometric = tiff.get_tag_u32(Tag::PhotometricInterpretation).unwrap_or(BLACK_IS_ZERO);
    let palette: Vec<u16> = tiff.find_tag_unsigned_vec(Tag::ColorMap).ok().flatten().unwrap_or_default();
    let has_three = bands.count - usize::from(alpha.is_some()) >= 3;
    let is_colour = match photometric {
        RGB => has_three && bands.depth != Depth::Float,
        WHITE_IS_ZERO | BLACK_IS_ZERO => false,
        PALETTE if bands.bits <= 16 && palette.len() == 3 << bands.bits => false,
        other => return Err(ReadError::unsupported(FORMAT, format!("its colours are in model number {other}"))),
    };
    let has_bands = has_three && !is_colour && options.colours != Colours::Grey;
    if is_placed && (photometric == PALETTE || is_colour && bands.depth == Depth::U8) {
        georef.doubt = Some("it is a picture, whose greys need not be heights".into());
    }
    // GDAL takes heights as they are stored, and only a picture is turned over or widened to 8 bits.
    let is_picture = !is_placed && matches!(bands.depth, Depth::U8 | Depth::U16);
    let white = f64::from((1u32 << bands.bits.min(16)) - 1);
    let grey = |value: f64| match value {
        _ if !is_picture => value,
        _ => (if photometric == WHITE_IS_ZERO { white - value } else { value }) * (255.0 / white).max(1.0),
    };

    let depth = if photometric == PALETTE { Depth::U8 } else { bands.depth };
    let wanted = Vec::from_iter((0..if is_colour || has_bands { 3 } else { 1 }).chain(alpha));
    let omitted = georef.no_data.unwrap_or(0.0);
    let mut pixels = Pixels::new(FORMAT, bands.size, depth, georef, options);
    bands.visit(bytes, &wanted, omitted, |at, values| {
        if let (Some(_), Some(&alpha)) = (alpha, values.last()) {
            pixels.alpha(at, alpha);
        }
        match *values {
            [red, green, blue, ..] if is_colour => pixels.colour(at, [red, green, blue]),
            [first, second, third, ..] if has_bands => pixels.bands(at, [first, second, third]),
            [value, ..] if photometric == PALETTE && !pixels.is_void(value) => {
                let channel = |n: usize| palette.get((n << bands.bits) + value as usize).map_or(0, |level| level >> 8);
                pixels.colour(at, [0, 1, 2].map(|n| channel(n).into()))
            }
            [value, ..] if value >= FLOAT_VOID && !pixels.is_void(value) => pixels.grey(at, grey(value)),
            _ => pixels.grey(at, f64::NAN),
        }
    })?;
    if options.finds_voids {
        for _ in 0..MOST_IMAGES {
            if tiff.get_tag_u32(Tag::NewSubfileType).is_ok_and(|kind| kind == MASK) {
                hide_masked(&mut tiff, bytes, &mut pixels, options)?;
            }
            if !tiff.more_images() || tiff.next_image().is_err() {
                break;
            }
        }
    }
    pixels.finish(sidecars)
}

/// Hides the pixels that are 0 in a TIFF of their own.
pub(super) fn read_mask(bytes: &[u8], pixels: &mut Pixels, options: &ReadOptions) -> Result<(), ReadError> {
    hide_masked(&mut open(bytes)?, bytes, pixels, options)
}

fn hide_masked(tiff: &mut Tiff, bytes: &[u8], pixels: &mut Pixels, options: &ReadOptions) -> Result<(), ReadError> {
    let mask = Bands::of(tiff, options)?;
    if mask.size != pixels.size {
        return Err(ReadError::damaged(FORMAT, "the mask is not of the image's size"));
    }
    mask.visit(bytes, &[0], 0.0, |at, values| {
        if values[0] == 0.0 {
            pixels.mask(at);
        }
        Ok(())
    })
}

fn open(bytes: &[u8]) -> Result<Tiff<'_>, ReadError> {
    Decoder::new(Cursor::new(bytes)).map_err(|error| failure(error, bytes))
}

fn failure(error: TiffError, bytes: &[u8]) -> ReadError {
    match error {
        TiffError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => ReadError::truncated(FORMAT, bytes),
        TiffError::UnsupportedError(what) => ReadError::unsupported(FORMAT, what),
        other => ReadError::damaged(FORMAT, other),
    }
}
