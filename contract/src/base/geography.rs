//! The lie of the land and its climate, from afar.

use super::Base;
use crate::climate::Quantity;
use crate::field::Field;
use crate::grid::Grid;
use crate::position::ChunkPos;
use crate::toolbox::Noise;
use crate::version::Contract;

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
        let [x, z] = pos.centre().ticks();
        let at = |quantity| self.quantity(quantity, Grid { x, z, step: 1, width: 1, depth: 1 }).map(|it| it[0]);
        let altitude = self.rough_altitude(pos);
        let slope = (self.rough_altitude(pos.offset(1, 0)) - altitude).abs() / 64.0;
        Some(Geography {
            altitude,
            slope,
            temperature: at(Quantity::Temperature)?,
            moisture: at(Quantity::Moisture)?,
            wetness: 0.0,
            coast_distance: at(Quantity::CoastDistance)?,
            plateau: 0.0,
        })
    }

    /// A quantity at each sample of a grid. Contract 1 has none.
    pub(crate) fn quantity(&self, quantity: Quantity, grid: Grid) -> Option<Field> {
        let heights = || Field::of(&self.values(super::Plane::Height, grid), crate::units::metres);
        (self.settings.contract == Contract::Two).then(|| match quantity {
            Quantity::Temperature => heights().map(|height| 15.0 - 0.05 * height),
            Quantity::Moisture => Noise::new(9000.0).fill(self.seed, grid).ramp(-1.0, 1.0),
            Quantity::Flow => Field::constant(grid.len(), 0.0),
            Quantity::CoastDistance => (heights() * 20.0).clamp(-2000.0, 2000.0),
        })
    }
}
