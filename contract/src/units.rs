//! The contract's fixed numbers and number types.

use std::fmt;

/// The number of the latest version of the contract. A world has its own: see [`Contract`](crate::Contract).
pub const CONTRACT_VERSION: u32 = crate::version::Contract::LATEST.number();
/// The side of a chunk, in metres.
pub const CHUNK_SIZE: i32 = 64;
/// The metres inside a block's outer edge over which its kit's weight rises from 0 to 1.
pub const SKIRT_WIDTH: i32 = 4;
/// The metres on each side of a seam that the straight colour blend covers.
pub const BLEND_WIDTH: i32 = 14;
/// No height lies further from zero than this many metres, so the difference of any two fits a [`Height`].
pub const HEIGHT_LIMIT: f32 = 16_000.0;

/// A height in metres, in steps of 1/65536 m. `height.to_num::<f32>()` gives the metres, and `Height::from_num` takes them.
pub type Height = fixed::types::I16F16;
/// A horizontal world coordinate in metres, in steps of 1/65536 m.
pub type Coordinate = fixed::types::I48F16;

/// Every vertex lies on a lattice of half metres. One step of it is a tick.
pub(crate) const TICKS_PER_METRE: i32 = 2;
pub(crate) const CHUNK_TICKS: i32 = CHUNK_SIZE * TICKS_PER_METRE;

/// Rounds metres within [`HEIGHT_LIMIT`] to the nearest height.
#[inline(always)]
pub(crate) fn quantise(metres: f32) -> Height {
    // Adding 1.5 * 2^52 leaves the rounded integer in the low bits. Unlike `as`, this vectorises.
    Height::from_bits((f64::from(metres) * 65536.0 + 6_755_399_441_055_744.0).to_bits() as i32)
}

/// [`quantise`], for metres that started as `old`. High up, an `f32` is coarser than a [`Height`], and ground that was
/// left alone must keep all of its bits.
#[inline(always)]
pub(crate) fn quantise_from(old: Height, new: f32) -> Height {
    if new == metres(old) { old } else { quantise(new) }
}

/// The `f32` nearest to a height.
#[inline(always)]
pub(crate) fn metres(height: Height) -> f32 {
    height.to_bits() as f32 / 65536.0
}

/// The distance between neighbouring vertices. Finer pitches order first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pitch {
    /// 0.5 m: 129 vertices along a chunk's side.
    Half,
    /// 1 m: 65 vertices along a chunk's side.
    #[default]
    One,
    /// 2 m: 33 vertices along a chunk's side.
    Two,
    /// 4 m: 17 vertices along a chunk's side.
    Four,
}

impl Pitch {
    /// The four pitches, finest first.
    pub const ALL: [Pitch; 4] = [Pitch::Half, Pitch::One, Pitch::Two, Pitch::Four];

    /// The pitch of exactly this many metres, if there is one.
    pub fn from_metres(metres: f64) -> Option<Pitch> {
        Pitch::ALL.into_iter().find(|pitch| f64::from(pitch.metres()) == metres)
    }

    /// Metres between vertices.
    #[inline]
    pub fn metres(self) -> f32 {
        self.ticks() as f32 / TICKS_PER_METRE as f32
    }

    /// Cells along a chunk's side. There is one vertex more.
    #[inline]
    pub fn cells(self) -> usize {
        CHUNK_TICKS as usize >> self as usize
    }

    #[inline]
    pub(crate) fn ticks(self) -> i32 {
        1 << self as i32
    }
}

/// Prints the metres, without a unit.
impl fmt::Display for Pitch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.metres().fmt(f)
    }
}
