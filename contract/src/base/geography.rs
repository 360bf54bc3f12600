//! The lie of the land and its climate, from afar.

use super::batch::Batch;
use super::coarse::in_parts;
use super::tile::Plane;
use super::{Base, Sight, Terrain};
use crate::climate::Quantity;
use crate::field::Field;
use crate::grid::Grid;
use crate::position::ChunkPos;
use crate::units::{CHUNK_TICKS, Pitch, metres};

/// Chunks along the side of a square whose geography is worked out together.
const SIDE: i32 = 16;

/// What the land round a chunk is like, in contract 2. An automatic layout picks kits by it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Geography {
    /// Metres above the sea; in a dry world, the height itself.
    pub altitude: f32,
    /// The usual steepness of the ground within about 200 m, as rise over run.
    pub slope: f32,
    /// The year's mean, in °C. It falls with height.
    pub temperature: f32,
    /// From 0 (desert) to 1 (rain forest). Ranges cast rain shadows.
    pub moisture: f32,
    /// How waterlogged the ground is: 0 where it drains well, and 1 on a flood plain or other wet, flat land.
    pub wetness: f32,
    /// Metres to the sea's edge: negative at sea, and within ±2,000.
    pub coast_distance: f32,
    /// 1 on a plateau and in its canyons, and 0 away from any.
    pub plateau: f32,
}

impl Base {
    /// What the land round a chunk is like. It costs far less than any exact height. Contract 1 has none.
    pub fn geography(&self, pos: ChunkPos) -> Option<Geography> {
        let Terrain::Eroded(terrain) = &self.terrain else { return None };
        let square = [pos.x, pos.z].map(|index| index.div_euclid(SIDE));
        let all = self.geographies.get(square, || {
            let local = Grid { x: 0, z: 0, step: CHUNK_TICKS, width: SIDE as usize, depth: SIDE as usize };
            let first = ChunkPos::new(square[0] * SIDE, square[1] * SIDE).centre();
            let batch = Batch::new(first, Field::of_places(local, 0), Field::of_places(local, 1));
            terrain.geography(&batch, self.settings.sea_level.unwrap_or(0.0), 0, Sight::Near)
        });
        Some(all[(pos.z.rem_euclid(SIDE) * SIDE + pos.x.rem_euclid(SIDE)) as usize])
    }

    /// About the same at each sample of a grid whose samples are two chunks or more apart.
    pub(crate) fn rough_geography(&self, grid: Grid) -> Option<Vec<Geography>> {
        let (terrain, datum) = (self.eroded()?, self.settings.sea_level.unwrap_or(0.0));
        let doublings = (grid.step / (2 * CHUNK_TICKS)).max(1).ilog2();
        let parts = |it: &Geography| {
            [it.altitude, it.slope, it.temperature, it.moisture, it.wetness, it.coast_distance, it.plateau]
        };
        let fields: [Field; 7] = in_parts(grid, &mut |_, batch| {
            let lands = terrain.geography(batch, datum, doublings, Sight::Afar);
            std::array::from_fn(|part| Field::of(&lands, |land| parts(&land)[part]))
        });
        let land = |at: usize| {
            let [altitude, slope, temperature, moisture, wetness, coast_distance, plateau] =
                fields.each_ref().map(|field| field[at]);
            Geography { altitude, slope, temperature, moisture, wetness, coast_distance, plateau }
        };
        Some((0..grid.len()).map(land).collect())
    }

    /// A quantity at each sample of a grid. Contract 1 has none. On a [coarse](Base::coarse) grid it is as rough as that.
    pub(crate) fn quantity(&self, quantity: Quantity, grid: Grid, sight: Sight) -> Option<Field> {
        let Terrain::Eroded(terrain) = &self.terrain else { return None };
        Some(if grid.step > Pitch::Four.ticks() {
            self.watch().inspect(|watch| watch.lose_track());
            in_parts(grid, &mut |part, batch| [terrain.quantity(quantity, batch, part.pitch(), sight)])
                .into_iter()
                .next()?
        } else {
            Field::of(&self.values(Plane::Quantity(quantity), grid), metres)
        })
    }
}
