//! Samples with no header.

use super::geo::{Georef, Sidecars};
use super::pixels::Pixels;
use super::{ByteOrder, Depth, HeightFormat, HeightImage, ReadError, ReadOptions, extension};

const FORMAT: HeightFormat = HeightFormat::Raw;

pub(super) fn read(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<HeightImage, ReadError> {
    let (depth, bits) = match extension(name).as_str() {
        "r8" => (Depth::U8, 8),
        "r32" => (Depth::Float, 32),
        _ => (Depth::U16, 16),
    };
    let size = size(FORMAT, bytes, bits, options)?;
    let pixels = Pixels::new(FORMAT, size, depth, Georef::default(), options);
    match (depth, options.byte_order) {
        (Depth::U8, _) => decode(bytes, pixels, |[byte]| byte.into()),
        (Depth::Float, ByteOrder::Little) => decode(bytes, pixels, f32::from_le_bytes),
        (Depth::Float, ByteOrder::Big) => decode(bytes, pixels, f32::from_be_bytes),
        (_, ByteOrder::Little) => decode(bytes, pixels, |pair| u16::from_le_bytes(pair).into()),
        (_, ByteOrder::Big) => decode(bytes, pixels, |pair| u16::from_be_bytes(pair).into()),
    }
}

/// The given size, or else that of a square, if the file has just that many samples.
pub(super) fn size(format: HeightFormat, bytes: &[u8], bits: u8, options: &ReadOptions) -> Result<[u32; 2], ReadError> {
    let (length, step) = (bytes.len() as u64, u64::from(bits / 8));
    let [width, height] = options.size.map_or([(length / step).isqrt(); 2], |size| size.map(u64::from));
    match (options.size, (width * height).saturating_mul(step)) {
        (_, expected) if expected == length => options.admit(format, width, height),
        (Some(size), expected) => Err(ReadError::WrongLength { length, expected, size, bits }),
        (None, _) => Err(ReadError::NotSquare { length, bits }),
    }
}

pub(super) fn decode<const N: usize>(
    bytes: &[u8],
    mut pixels: Pixels,
    sample: impl Fn([u8; N]) -> f32,
) -> Result<HeightImage, ReadError> {
    bytes.as_chunks().0.iter().enumerate().try_for_each(|(at, &bytes)| pixels.grey(at, sample(bytes).into()))?;
    pixels.finish(Sidecars::none(""))
}
