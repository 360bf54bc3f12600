//! A grid of heights.

use std::fmt;

use super::HeightFormat;
use super::geo::Place;

/// The heights of a file, with at least one sample.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct HeightImage {
    /// Samples across.
    pub width: u32,
    /// Samples down.
    pub height: u32,
    /// Every sample, at `row * width + column`, with the file's first row first (a GeoTIFF's northern one). A void is
    /// NaN and all others are finite. See [`full_scale`](Self::full_scale) for the unit.
    pub samples: Vec<f32>,
    /// The kind of file.
    pub format: HeightFormat,
    /// How the file stores a sample.
    pub depth: Depth,
    /// The value of white, 255 or 65535, where the samples are grey levels that span a range which the file does not
    /// know. `None` where they are heights: floats, signed integers and anything placed on the Earth.
    pub full_scale: Option<f32>,
    /// Metres between columns and between rows, where the file says. Degrees are converted at the middle latitude.
    pub spacing: Option<[f64; 2]>,
    /// Why that spacing may be in another unit than metres.
    pub spacing_doubt: Option<String>,
    /// The degrees that its rows are turned against the map, unless they run along one of its axes.
    pub turn: Option<f64>,
    /// How a sample becomes metres.
    pub metres: Metres,
    /// Only joining tiles needs it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) place: Option<Place>,
}

/// What is known of the unit of an image's samples.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Metres {
    /// The file does not say, and nothing in it speaks against metres.
    Unstated,
    /// The factor, which is positive, and then the offset.
    Stated([f64; 2]),
    /// It cannot be told, for this reason.
    InDoubt(String),
}

impl HeightImage {
    pub(super) fn new(format: HeightFormat, [width, height]: [u32; 2], depth: Depth, samples: Vec<f32>) -> Self {
        debug_assert_eq!(samples.len(), width as usize * height as usize);
        let full_scale = match depth {
            Depth::U8 => Some(255.0),
            Depth::U16 => Some(65535.0),
            _ => None,
        };
        let (spacing, spacing_doubt, turn, metres, place) = (None, None, None, Metres::Unstated, None);
        HeightImage { width, height, samples, format, depth, full_scale, spacing, spacing_doubt, turn, metres, place }
    }

    /// Reverses the order of its columns, of its rows, or of both.
    pub fn mirror(&mut self, [columns, rows]: [bool; 2]) {
        if rows {
            self.samples.reverse();
        }
        if columns != rows {
            self.samples.chunks_exact_mut(self.width as usize).for_each(<[f32]>::reverse);
        }
    }

    /// Makes rows of its columns.
    pub(super) fn transpose(&mut self) {
        let (width, height) = (self.width as usize, self.height as usize);
        self.samples = (0..width * height).map(|at| self.samples[at % height * width + at / height]).collect();
        (self.width, self.height) = (self.height, self.width);
    }

    /// Applies a unit that is stated to the samples.
    pub(super) fn convert_to_metres(&mut self) {
        if let Metres::Stated([factor, offset]) = &mut self.metres {
            for sample in self.samples.iter_mut().filter(|_| [*factor, *offset] != [1.0, 0.0]) {
                let metres = (f64::from(*sample) * *factor + *offset) as f32;
                *sample = if metres.is_finite() { metres } else { f32::NAN };
            }
            (*factor, *offset, self.full_scale) = (1.0, 0.0, None);
        }
    }

    /// The lowest and highest sample, unless all are voids.
    pub fn range(&self) -> Option<[f32; 2]> {
        let widen = |[low, high]: [f32; 2], &sample: &f32| [low.min(sample), high.max(sample)];
        Some(self.samples.iter().fold([f32::INFINITY, f32::NEG_INFINITY], widen)).filter(|[low, high]| low <= high)
    }
}

impl fmt::Debug for HeightImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HeightImage({} by {}, {} {})", self.width, self.height, self.depth, self.format)
    }
}

/// How a file stores a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Depth {
    /// Unsigned, in 8 bits. Fewer bits and palettes are widened to this.
    U8,
    /// Unsigned, in 16 bits.
    U16,
    /// Signed, in 16 bits.
    I16,
    /// Any other integer, rounded to an `f32`.
    Integer,
    /// A float of 16, 32 or 64 bits, rounded to an `f32`.
    Float,
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Depth::U8 => "8-bit",
            Depth::U16 => "16-bit",
            Depth::I16 => "signed 16-bit",
            Depth::Integer => "integer",
            Depth::Float => "float",
        })
    }
}
