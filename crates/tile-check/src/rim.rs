//! The outer rows and columns of a tile, which are all that a seam depends on, and a hash of each of the others.

use seamkit_raster::{Depth, HeightImage};

/// Lines kept of each side. Eight show the steps of an image that was enlarged four times.
const LINES: usize = 8;

/// Lines of samples from the edge inwards, each in the order of the file.
pub(crate) type Side = Vec<Vec<f32>>;

#[derive(Clone)]
pub(crate) struct Rim {
    /// The first and last columns, then the first and last rows.
    pub sides: [[Side; 2]; 2],
    /// A hash of each column, and of each row. They show an overlap of any width. A corrected rim has none.
    hashes: [Vec<u64>; 2],
    depth: Depth,
}

/// Something that can be done to a tile, to see whether it then fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Correction {
    SwapBytes,
    /// Transposes, and then mirrors the columns and the rows.
    Turn {
        transpose: bool,
        mirror: [bool; 2],
    },
}

impl Correction {
    /// With the likeliest first.
    pub(crate) fn all() -> impl Iterator<Item = Correction> {
        let turn = |bits: u8| Correction::Turn { transpose: bits & 4 != 0, mirror: [bits & 1 != 0, bits & 2 != 0] };
        [2, 1, 4, 3, 5, 6, 7].map(turn).into_iter().chain([Correction::SwapBytes])
    }
}

impl Rim {
    pub(crate) fn of(image: &HeightImage) -> Rim {
        let size = [image.width as usize, image.height as usize];
        let strides = [1, size[0]];
        let side = |axis: usize, last: bool| -> Side {
            let line = |inward: usize| {
                let start = if last { size[axis] - 1 - inward } else { inward } * strides[axis];
                (0..size[1 - axis]).map(|along| image.samples[start + along * strides[1 - axis]]).collect()
            };
            (0..LINES.min(size[axis])).map(line).collect()
        };
        let mut hashes = size.map(|lines| vec![0; lines]);
        let [columns, rows] = &mut hashes;
        for (row, samples) in rows.iter_mut().zip(image.samples.chunks(size[0])) {
            for (column, &sample) in columns.iter_mut().zip(samples) {
                (*column, *row) = (hashed(*column, sample), hashed(*row, sample));
            }
        }
        Rim { sides: [0, 1].map(|axis| [side(axis, false), side(axis, true)]), hashes, depth: image.depth }
    }

    /// How many of its last lines along an axis are the first lines of the next tile, if that is two or more.
    pub(crate) fn overlap(&self, next: &Rim, axis: usize) -> Option<usize> {
        let (own, next) = (&self.hashes[axis], &next.hashes[axis]);
        // In ground that repeats, the next tile starts as these lines do and still goes on from the last.
        let repeats = |lines: usize| own[own.len() - 1 - lines] == own[own.len() - 1];
        (2..own.len().min(next.len())).find(|&lines| own.ends_with(&next[..lines]) && !repeats(lines))
    }

    pub(crate) fn bytes(&self) -> usize {
        self.sides.iter().flatten().flatten().map(|line| size_of_val(line) + size_of_val(&line[..])).sum::<usize>()
            + self.hashes.iter().map(|hashes| size_of_val(&hashes[..])).sum::<usize>()
    }

    pub(crate) fn corrected(&self, correction: Correction) -> Rim {
        let (mut sides, depth) = (self.sides.clone(), self.depth);
        match correction {
            Correction::SwapBytes => {
                sides.iter_mut().flatten().flatten().flatten().for_each(|v| *v = swapped(*v, depth));
            }
            Correction::Turn { transpose, mirror } => {
                if transpose {
                    sides.reverse();
                }
                for axis in (0..2).filter(|&axis| mirror[axis]) {
                    sides[axis].reverse();
                    sides[1 - axis].iter_mut().flatten().for_each(|line| line.reverse());
                }
            }
        }
        Rim { sides, hashes: Default::default(), depth }
    }
}

/// A hash with one more sample in it. All voids count as one value, and so do the two zeros.
fn hashed(hash: u64, sample: f32) -> u64 {
    let bits = if sample.is_nan() { u32::MAX } else { (sample + 0.0).to_bits() };
    (hash.rotate_left(29) ^ u64::from(bits)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// A sample of 16 bits with its bytes the other way round.
pub(crate) fn swapped(sample: f32, depth: Depth) -> f32 {
    match depth {
        Depth::U16 if !sample.is_nan() => (sample as u16).swap_bytes().into(),
        Depth::I16 if !sample.is_nan() => (sample as i16).swap_bytes().into(),
        _ => sample,
    }
}
