//! What keeps edits from breaching the banks of rivers and lakes, and from burying them.

use crate::base::Base;
use crate::grid::Grid;
use crate::guard::{BANK, embankment};
use crate::toolbox::math;
use crate::units::{HEIGHT_LIMIT, Height, metres, quantise};
use crate::window::{WATER_FAR, WATER_MARGIN, WATER_RIM};

/// The metres to each side of the crest beyond which an edit may dig to any depth.
pub(super) const FLANK: f32 = 8.0;

/// The rivers and lakes at the samples of a grid.
pub(super) struct Banks {
    /// The ground before any edit.
    heights: Vec<Height>,
    distances: Vec<Height>,
    levels: Vec<Height>,
}

impl Banks {
    /// It is `None` far from rivers and lakes.
    pub(super) fn of(base: &Base, grid: Grid, heights: &[Height]) -> Option<Banks> {
        let [distances, levels] = base.inland_water(grid)?;
        Some(Banks { heights: heights.to_vec(), distances, levels })
    }

    /// The lowest that edits may take a sample.
    ///
    /// The crest lies where the water's mesh can end at some pitch. Were it dug away, the water would sag into the gap.
    pub(super) fn floor(&self, index: usize) -> Height {
        let distance = metres(self.distances[index]);
        let off = math::max(math::max(WATER_MARGIN - distance, distance - WATER_RIM), 0.0);
        if off < FLANK - 0.01 {
            self.heights[index].min(self.levels[index] + quantise(BANK - embankment(off, FLANK)))
        } else {
            Height::MIN
        }
    }

    /// The highest that an edit which spares the water may take a sample.
    pub(super) fn ceiling(&self, index: usize, steepness: f32) -> Height {
        match headroom(metres(self.distances[index]), steepness) {
            room if room < HEIGHT_LIMIT => self.heights[index] + quantise(room),
            _ => Height::MAX,
        }
    }

    /// The level of the water at a sample that is in it or just beside it.
    pub(super) fn level(&self, index: usize) -> Option<Height> {
        (metres(self.distances[index]) < WATER_RIM).then(|| self.levels[index])
    }
}

/// The metres by which ground may rise at some `distance` from the water. A `steepness` of 1 is a natural bank.
pub(super) fn headroom(distance: f32, steepness: f32) -> f32 {
    steepness * embankment(distance - WATER_MARGIN, WATER_FAR - 2.0 - WATER_MARGIN)
}
