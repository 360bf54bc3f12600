//! Rows of numbers that a caller hands over: heights, densities, the pixels of a stamp.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use wyhash::v1::wyhash;

use crate::fingerprint::{Fingerprint, Sink};

/// Pixels that many stamps or density maps may share. They are hashed once, for all the cache keys that hold them.
#[derive(Clone)]
pub(crate) struct Pixels {
    pub values: Arc<[f32]>,
    hash: u64,
}

impl Pixels {
    pub(crate) fn new(values: Arc<[f32]>) -> Pixels {
        let bytes = |part: &[f32]| Vec::from_iter(part.iter().map(|value| value.to_le_bytes()));
        let hash = values.chunks(4096).fold(0, |hash, part| wyhash(bytes(part).as_flattened(), hash));
        Pixels { values, hash }
    }
}

impl PartialEq for Pixels {
    fn eq(&self, other: &Pixels) -> bool {
        Arc::ptr_eq(&self.values, &other.values) || self.values == other.values
    }
}

impl Fingerprint for Pixels {
    fn feed(&self, sink: Sink) {
        (self.values.len(), self.hash).feed(sink);
    }
}

impl fmt::Debug for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} pixels with the hash {:016x}", self.values.len(), self.hash)
    }
}

/// Why some numbers make no [`ElevationGrid`](crate::ElevationGrid), [`DensityMap`](crate::DensityMap) or
/// [`Stamp`](crate::Stamp).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RowsError {
    /// They are not one or more whole rows.
    #[non_exhaustive]
    Ragged {
        /// How many there are.
        count: usize,
        /// How many make a row.
        width: usize,
    },
    /// One of them is out of range.
    #[non_exhaustive]
    OutOfRange {
        /// Its place in the list, counted from 0.
        index: usize,
        /// What it is.
        value: f32,
        /// What it must be within.
        range: RangeInclusive<f32>,
    },
    /// The metres that they cover along x and z are not both finite and above 0.
    #[non_exhaustive]
    NoArea {
        /// Those metres.
        size: [f64; 2],
    },
}

pub(crate) fn whole(values: &[f32], width: usize) -> Result<(), RowsError> {
    let count = values.len();
    if count > 0 && count.is_multiple_of(width) { Ok(()) } else { Err(RowsError::Ragged { count, width }) }
}

pub(crate) fn within(values: &[f32], range: RangeInclusive<f32>) -> Result<(), RowsError> {
    match values.iter().position(|value| !range.contains(value)) {
        Some(index) => Err(RowsError::OutOfRange { index, value: values[index], range }),
        None => Ok(()),
    }
}

impl fmt::Display for RowsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RowsError::Ragged { count, width } => write!(f, "{count} values are not one or more whole rows of {width}"),
            RowsError::OutOfRange { index, value, range } => {
                write!(f, "value {index} is {value}, and must be from {:?} to {:?}", range.start(), range.end())
            }
            RowsError::NoArea { size: [x, z] } => write!(f, "it covers {x} by {z} m, and both must be above 0"),
        }
    }
}

impl std::error::Error for RowsError {}

#[cfg(test)]
mod tests {
    use crate::{DensityMap, ElevationGrid, Point, Stamp};

    #[test]
    fn each_fault_says_what_was_given_and_what_is_needed() {
        let at = Point::default();
        let messages = [
            ElevationGrid::new(at, 8.0, 2, [1.0; 3]).unwrap_err().to_string(),
            Stamp::new(0, []).unwrap_err().to_string(),
            Stamp::new(2, [0.5, 1.5]).unwrap_err().to_string(),
            DensityMap::new(at, [9.0, 9.0], 1, [f32::NAN]).unwrap_err().to_string(),
            DensityMap::new(at, [9.0, 0.0], 1, [2.0]).unwrap_err().to_string(),
        ];
        let expected = [
            "3 values are not one or more whole rows of 2",
            "0 values are not one or more whole rows of 0",
            "value 1 is 1.5, and must be from 0.0 to 1.0",
            "value 0 is NaN, and must be from 0.0 to 3.4028235e38",
            "it covers 9 by 0 m, and both must be above 0",
        ];
        assert_eq!(messages, expected);
    }
}
