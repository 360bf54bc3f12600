//! The one range of heights that all of a world's heightfields use.

use std::fmt;
use std::ops::RangeInclusive;

use seamkit_contract::{Base, HEIGHT_LIMIT};

use crate::layout::Extent;
use crate::world::World;

/// The metres that a clearing, which a kit's reach leaves out, can lie beyond the base.
const CLEARING: f32 = 1.0;
/// The chunks along the largest square that an engine takes as one image: 4,096 cells of 4 m.
const LARGEST_SQUARE: u32 = 256;
/// The rings of chunks that cover an engine's usual rounding to its regions or components.
const SURROUND: u32 = 4;
/// The most chunks whose base is worth measuring.
const MOST_MEASURED: u64 = 8000;

/// Two heights that do not make a range.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeightRangeError {
    /// The metres that were asked for.
    pub range: RangeInclusive<f32>,
}

impl fmt::Display for HeightRangeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let HeightRangeError { range } = self;
        write!(
            f,
            "`height_range` is [{}, {}], and must be two heights in metres within ±{HEIGHT_LIMIT}, the lower first",
            range.start(),
            range.end()
        )
    }
}

impl std::error::Error for HeightRangeError {}

impl World {
    /// This world with a height range of its own, in metres. It stays as it is when the world grows or its kits change.
    ///
    /// # Errors
    /// If the range is empty, or passes [`HEIGHT_LIMIT`].
    pub fn with_height_range(mut self, range: RangeInclusive<f32>) -> Result<World, HeightRangeError> {
        let (low, high) = (*range.start(), *range.end());
        if !(-HEIGHT_LIMIT <= low && low < high && high <= HEIGHT_LIMIT) {
            return Err(HeightRangeError { range });
        }
        self.height_range = Some(range);
        Ok(self)
    }

    /// The range that was set, in the world file or with [`World::with_height_range`].
    pub fn given_height_range(&self) -> Option<RangeInclusive<f32>> {
        self.height_range.clone()
    }

    /// The metres that the lowest and the highest value of a heightfield stand for: the range that was set, or else
    /// whole metres that hold the sea, the base, the kits' declared reach and the edits. No chunk is built to find them.
    pub fn height_range(&self) -> RangeInclusive<f32> {
        self.given_height_range().unwrap_or_else(|| self.height_bounds(self.extent()))
    }

    /// Whole metres that hold the sea, the base under the world with its kits' declared reach, the bare base of
    /// `ground`, and the edits. They always cover the ground that engines' sizes usually add, so that formats agree on them.
    pub fn height_bounds(&self, ground: Extent) -> RangeInclusive<f32> {
        let kits = || self.blocks().map(|(block, _)| block.recipe().description());
        let rise = kits().map(|kit| kit.rise).fold(CLEARING, f32::max);
        let drop = kits().map(|kit| kit.drop).fold(CLEARING, f32::max);
        let own = of_base(self.base(), self.extent());
        let bare = of_base(self.base(), surround(self.extent()).union(ground));
        // What lies round a region is not bare.
        let own = if self.is_region() { [own[0].min(bare[0]), own[1].max(bare[1])] } else { own };
        let low = (own[0] - drop).min(bare[0]);
        let (low, high) = self.edits().height_bounds(low..=(own[1] + rise).max(bare[1])).into_inner();
        let high = high.max(self.base().settings().sea_level.unwrap_or(low));
        low.floor().max(-HEIGHT_LIMIT)..=high.ceil().min(HEIGHT_LIMIT)
    }
}

/// The base measures only so much at once, and gives loose limits for more. A world of 4 km and its surround are worth
/// measuring, so they are asked for in parts.
fn of_base(base: &Base, Extent { at, size: [width, depth] }: Extent) -> [f32; 2] {
    let rows = if u64::from(width) * u64::from(depth) <= MOST_MEASURED { depth.div_ceil(2) } else { depth };
    let part = |first: u32| base.height_bounds(at.offset(0, first as i32), [width, rows.min(depth - first)]);
    let parts = (0..depth).step_by(rows as usize).map(part);
    parts.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], part| [low.min(*part.start()), high.max(*part.end())])
}

fn surround(extent: Extent) -> Extent {
    let side = extent.size[0].max(extent.size[1]).next_power_of_two();
    Extent::new(extent.at, if side <= LARGEST_SQUARE { [side; 2] } else { extent.size }).grown(SURROUND)
}
