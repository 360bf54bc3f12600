//! What keeps edits from breaching the banks of rivers and lakes.

use crate::base::Base;
use crate::grid::Grid;
use crate::guard::{BANK, embankment};
use crate::toolbox::math;
use crate::units::{Height, metres, quantise};
use crate::window::{WATER_MARGIN, WATER_RIM};

/// The metres to each side of the crest beyond which an edit may dig to any depth.
const FLANK: f32 = 8.0;

/// The lowest that edits may take ground of these heights. It is `None` far from rivers and lakes.
///
/// The crest lies where the water's mesh can end at some pitch. Were it dug away, the water would sag into the gap.
pub(super) fn floor(base: &Base, grid: Grid, heights: &[Height]) -> Option<Vec<Height>> {
    let [distances, levels] = base.inland_water(grid)?;
    let lowest = |((&height, distance), level): ((&Height, Height), Height)| {
        let off = math::max(math::max(WATER_MARGIN - metres(distance), metres(distance) - WATER_RIM), 0.0);
        if off < FLANK - 0.01 { height.min(level + quantise(BANK - embankment(off, FLANK))) } else { Height::MIN }
    };
    Some(heights.iter().zip(distances).zip(levels).map(lowest).collect())
}
