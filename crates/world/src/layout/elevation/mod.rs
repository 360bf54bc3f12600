//! Elevation that is derived from a layout, so that a reef drawn round a forest is an island.

mod coast;
mod heights;
mod landforms;
mod sheet;

use std::fmt;

use seamkit_contract::{Base, BaseSettings, CHUNK_SIZE, Contract, DrawnRange, Elevation, ElevationGrid, Seed};

use self::sheet::Sheet;
use crate::layout::{LayoutKind, MOST_CHUNKS};
use crate::world::World;

/// The base takes no height further from zero, in metres.
const HIGHEST: f32 = 10_000.0;

/// Why a world's elevation cannot be derived from its layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ElevationError {
    /// The layout is automatic.
    Automatic,
    /// The rectangle round the blocks has more than 2^20 chunks.
    TooWide(u64),
}

impl fmt::Display for ElevationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ElevationError::Automatic => {
                write!(f, "an automatic layout follows the elevation, so the elevation cannot follow it")
            }
            ElevationError::TooWide(it) => write!(
                f,
                "the blocks lie too far apart to derive elevation: they span {it} chunks, and the limit is {MOST_CHUNKS}"
            ),
        }
    }
}

impl std::error::Error for ElevationError {}

impl World {
    /// Heights that suit the kits where they stand, for [`World::with_elevation`]: one a chunk, in tenths of a metre.
    ///
    /// Land climbs from the shore by each kit's `climb`, and the sea deepens away from it. A margin round the world
    /// carries the land on, and lets the sea floor fall away. In contract 2, each kit also gets its
    /// [`Landform`](seamkit_contract::Landform), but a kit of ranges gets none where a range is drawn.
    ///
    /// # Errors
    /// If the layout is automatic, or its blocks lie too far apart.
    pub fn derived_elevation(&self) -> Result<ElevationGrid, ElevationError> {
        self.elevation_under(&self.base().settings().drawing.ranges)
    }

    /// [`World::derived_elevation`], for these drawn ranges.
    pub(crate) fn elevation_under(&self, ranges: &[DrawnRange]) -> Result<ElevationGrid, ElevationError> {
        if self.layout() == LayoutKind::Auto {
            return Err(ElevationError::Automatic);
        }
        if self.extent().count() > MOST_CHUNKS {
            return Err(ElevationError::TooWide(self.extent().count()));
        }
        let (mut sheet, settings) = (Sheet::of(self), self.base().settings());
        if settings.contract != Contract::One {
            landforms::mark_drawn(&mut sheet, ranges);
            let wanted = landforms::of(&sheet, Seed::new(settings.seed).named("landforms"));
            let grid = grid(&sheet, &coast::held_when_smoothed(&sheet, &wanted), settings);
            return Ok(grid.with_canyons(landforms::has_plateau(&sheet)));
        }
        let wanted = heights::of(&sheet, Seed::new(settings.seed));
        let heights = coast::held(&sheet, &wanted, 5.0, |heights, cells| {
            let mut trial = settings.clone();
            trial.elevation = Elevation::Grid(grid(&sheet, heights, settings));
            let base = Base::new(trial).expect("the grid is within range");
            cells.iter().map(|&index| base.rough_altitude(sheet.extent.chunk_at(index))).collect()
        });
        Ok(grid(&sheet, &heights, settings))
    }
}

/// The grid of these heights above the sea, rounded so that they print short.
fn grid(sheet: &Sheet, heights: &[f32], settings: &BaseSettings) -> ElevationGrid {
    let sea = settings.sea_level.unwrap_or(0.0);
    // Adding zero turns -0 into 0.
    let rounded = |height: &f32| ((sea + height).clamp(-HIGHEST, HIGHEST) * 10.0).round() / 10.0 + 0.0;
    let heights: Vec<f32> = heights.iter().map(rounded).collect();
    let (origin, width) = (sheet.extent.at.centre(), sheet.extent.size[0] as usize);
    ElevationGrid::new(origin, CHUNK_SIZE as f32, width, heights).expect("a sheet is whole rows")
}
