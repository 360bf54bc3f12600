//! How large a heightfield's tiles are.

use std::str::FromStr;

use seamkit_contract::message::printable;

/// The sides that Unreal advises. Each stands for the next power of two.
const UNREAL_SIDES: [u32; 6] = [127, 253, 505, 1009, 2017, 4033];

/// The cells along a heightfield's tile: a power of two from 64 to 4,096. Each engine takes its own size near that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileSize(u32);

/// Text that names no [`TileSize`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{}` is no tile size; use 64, 128, 256, 512, 1024, 2048 or 4096 cells", printable(.0))]
pub struct TileSizeError(String);

impl TileSize {
    /// The size of this many cells. An engine's count of samples, such as 1025 or 1009, names the same size as 1024.
    pub fn new(side: u32) -> Option<TileSize> {
        let names = |cells: &u32| {
            side == *cells || side == cells + 1 || (UNREAL_SIDES.contains(&side) && side.next_power_of_two() == *cells)
        };
        (6..=12).map(|power| 1 << power).find(names).map(TileSize)
    }

    /// The cells along a side.
    pub fn cells(self) -> u32 {
        self.0
    }

    /// The largest size up to 1,024 that fits twice into a world so many cells long, so that little ground is added.
    pub(super) fn suiting(cells: usize) -> TileSize {
        TileSize(1 << (cells / 2).clamp(64, 1024).ilog2())
    }
}

impl FromStr for TileSize {
    type Err = TileSizeError;

    fn from_str(text: &str) -> Result<TileSize, TileSizeError> {
        text.trim().parse().ok().and_then(TileSize::new).ok_or_else(|| TileSizeError(text.into()))
    }
}
