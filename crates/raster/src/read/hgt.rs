//! SRTM tiles: a square degree of big-endian `i16` metres, with the northern row first.

use std::path::Path;

use super::geo::{self, Crs, Georef, Place, Plane};
use super::pixels::Pixels;
use super::{Depth, HeightFormat, HeightImage, ReadError, ReadOptions, raw};

const FORMAT: HeightFormat = HeightFormat::Hgt;
const VOID: i16 = i16::MIN;
/// Samples are a whole number of half arc seconds apart. Any other square is a file that was cut short.
const HALF_SECONDS: u32 = 7200;
/// Beyond 50 degrees of latitude, some tiles have half the columns.
const NARROW: [u32; 2] = [1801, 3601];

pub(super) fn read(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<HeightImage, ReadError> {
    let narrow = (bytes.len() == 2 * (NARROW[0] * NARROW[1]) as usize).then_some(NARROW);
    let size = raw::size(FORMAT, bytes, 16, &ReadOptions { size: options.size.or(narrow), ..*options })?;
    if options.size.is_none() && !HALF_SECONDS.is_multiple_of(size[0] - 1) {
        return Err(ReadError::truncated(FORMAT, bytes));
    }
    let georef = Georef { no_data: Some(VOID.into()), ..Georef::default() };
    let pixels = Pixels::new(FORMAT, size, Depth::I16, georef, options);
    let mut image = raw::decode(bytes, pixels, |pair| i16::from_be_bytes(pair).into())?;
    if let Some([west, south]) = south_west(name) {
        let step = size.map(|side| 1.0 / f64::from(side - 1));
        let crs = Crs { plane: Plane::Geographic(1.0), ..Crs::default() };
        image.spacing = geo::degrees_to_metres(step, south + 0.5);
        image.place = west.is_finite().then_some(Place {
            crs,
            corner: [west - step[0] / 2.0, south + 1.0 + step[1] / 2.0],
            step,
        });
    }
    Ok(image)
}

/// The longitude, which is NaN if it is left out, and the latitude in a name such as `N46E007.hgt`.
fn south_west(name: &str) -> Option<[f64; 2]> {
    let name = Path::new(name).file_name()?.to_string_lossy().to_ascii_uppercase();
    let degrees = |at: usize, digits: usize, [positive, negative]: [&str; 2]| {
        let (side, count) = (name.get(at..=at)?, name.get(at + 1..=at + digits)?.parse::<u8>().ok()?);
        (side == positive || side == negative).then(|| f64::from(count) * if side == positive { 1.0 } else { -1.0 })
    };
    (0..name.len())
        .filter(|at| matches!(name.get(at + 3..at + 4), Some("E" | "W")))
        .find_map(|at| Some([degrees(at + 3, 3, ["E", "W"]).unwrap_or(f64::NAN), degrees(at, 2, ["N", "S"])?]))
}
