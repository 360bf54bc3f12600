//! Why a world cannot be written as a heightfield.

use std::ops::RangeInclusive;

use seamkit_contract::{Height, Pitch, Point};
use seamkit_world::MOST_CHUNKS;

/// Why a world cannot be written as a heightfield.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum HeightfieldError {
    /// The world does not fit one image.
    #[error(
        "as one `{format}` image the world needs {} by {} samples at a pitch of {pitch} m, and the most is {most} a \
         side; write tiles with --split, or choose a coarser --pitch",
        samples[0], samples[1]
    )]
    #[non_exhaustive]
    TooLargeForImage {
        /// The format's name.
        format: &'static str,
        /// What the world needs along x and z.
        samples: [usize; 2],
        /// The heightfield's pitch.
        pitch: Pitch,
        /// The most samples along an image's side.
        most: usize,
    },
    /// The world does not fit the engine, even as tiles.
    #[error(
        "the world is {cells} cells long at a pitch of {pitch} m, and `{format}` holds {most} with tiles of this size; \
         choose a larger --tile-size or a coarser --pitch, or build a part of the world"
    )]
    #[non_exhaustive]
    TooLargeForEngine {
        /// The format's name.
        format: &'static str,
        /// The cells along the world's longer side.
        cells: usize,
        /// The heightfield's pitch.
        pitch: Pitch,
        /// The most cells along a side.
        most: usize,
    },
    /// The blocks lie so far apart that the ground between them is too much to go through.
    #[error(
        "a heightfield fills the rectangle round all blocks, which is {} by {} chunks, and the limit is {MOST_CHUNKS} \
         in all; move the blocks closer, or give the far ones a world file of their own",
        size[0], size[1]
    )]
    #[non_exhaustive]
    TooSpread {
        /// The chunks along x and z.
        size: [u32; 2],
    },
    /// A height lies outside the world's range.
    #[error(
        "{what} at {at} is at {height:.3} m, outside the height range of {} to {} m; {}",
        range.start(), range.end(), mend(range, enough)
    )]
    #[non_exhaustive]
    OutOfRange {
        /// Whose height it is, in words.
        what: String,
        /// Where.
        at: Point,
        /// The height.
        height: Height,
        /// The range.
        range: RangeInclusive<f32>,
        /// The range that the base's bounds and the kits' declared reach give, if that holds the height.
        enough: Option<RangeInclusive<f32>>,
    },
}

fn mend(range: &RangeInclusive<f32>, enough: &Option<RangeInclusive<f32>>) -> String {
    match enough.as_ref().filter(|&enough| enough != range) {
        Some(enough) => {
            format!("widen `height_range` in the world file: [{}, {}] is enough", enough.start(), enough.end())
        }
        None => "set a wider `height_range` in the world file; if a kit moves the ground further than it declares, \
                 `seamkit check` says so"
            .into(),
    }
}
