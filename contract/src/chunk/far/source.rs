//! The base from afar, as a window reads it.

use crate::base::{Afar, Base, Sight};
use crate::climate::Quantity;
use crate::field::Field;
use crate::grid::Grid;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::math;
use crate::units::{Height, quantise};
use crate::version::Contract;
use crate::window::{BaseSource, Inland, WATER_FAR};

/// The base [from afar](Base::afar) on one grid. It answers for points between the samples and beyond them too, so that
/// no kit makes the base build its exact tiles.
pub(super) struct FarSource<'a> {
    base: &'a Base,
    pub grid: Grid,
    pub afar: Afar,
}

impl<'a> FarSource<'a> {
    pub(super) fn new(base: &'a Base, grid: Grid) -> FarSource<'a> {
        FarSource { base, grid, afar: base.afar(grid) }
    }

    fn at(&self, values: &[f32], point: Point) -> f32 {
        let place = point.relative_to(self.grid.point(0)).map(|metres| metres / self.grid.pitch());
        bilinear(values, [self.grid.width, self.grid.depth], place)
    }

    fn on(&self, values: &Field, grid: Grid) -> Field {
        if self.grid.holds(grid) {
            return values.pick(self.grid, grid);
        }
        Field::from_fn(grid, |index| self.at(values, grid.point(index)))
    }
}

/// The value at a column and a row, which need not be whole. Beyond the samples it is that of the nearest edge.
#[inline(always)]
pub(super) fn bilinear(values: &[f32], size: [usize; 2], place: [f32; 2]) -> f32 {
    let [(i, x), (j, z)] = [0, 1].map(|axis| {
        let place = math::clamp(place[axis], 0.0, (size[axis] - 1) as f32);
        let first = (place as usize).min(size[axis] - 2);
        (first, place - first as f32)
    });
    let row = |j: usize| math::mix(values[j * size[0] + i], values[j * size[0] + i + 1], x);
    math::mix(row(j), row(j + 1), z)
}

/// The steepness of heights on a coarse grid, made up for what is too fine for the grid.
pub(super) fn slope(heights: &[f32], grid: Grid) -> Field {
    /// The share by which slopes ease each time the pitch doubles from 4 m.
    const EASING: f32 = 0.06;
    let factor = (1.0 + EASING * (grid.step.ilog2() as f32 - 3.0)) / (2.0 * grid.pitch());
    Field::from_fn(grid, |index| {
        let at =
            (index / grid.width).clamp(1, grid.depth - 2) * grid.width + (index % grid.width).clamp(1, grid.width - 2);
        factor * math::length(heights[at + 1] - heights[at - 1], heights[at + grid.width] - heights[at - grid.width])
    })
}

impl BaseSource for FarSource<'_> {
    fn contract(&self) -> Contract {
        self.base.contract()
    }

    fn seed(&self) -> Seed {
        BaseSource::seed(self.base)
    }

    fn sea_level(&self) -> Option<Height> {
        self.base.sea_level()
    }

    fn height_at(&self, point: Point) -> Height {
        quantise(self.at(&self.afar.heights, point))
    }

    fn water_distance_at(&self, point: Point) -> f32 {
        math::clamp(self.at(&self.afar.water[0], point), -WATER_FAR, WATER_FAR)
    }

    fn heights_on(&self, grid: Grid) -> Vec<Height> {
        self.on(&self.afar.heights, grid).iter().copied().map(quantise).collect()
    }

    fn inland_on(&self, grid: Grid) -> Option<Inland> {
        let distance = self.on(&self.afar.water[0], grid).clamp(-WATER_FAR, WATER_FAR);
        let levels = || self.on(&self.afar.water[1], grid).iter().copied().map(quantise).collect();
        distance.iter().any(|&away| away < WATER_FAR).then(|| Inland { distance, levels: levels() })
    }

    fn slope_on(&self, grid: Grid) -> Field {
        self.on(&slope(&self.afar.heights, self.grid), grid)
    }

    fn relief_on(&self, grid: Grid) -> Field {
        self.on(&self.afar.relief, grid)
    }

    fn quantity_on(&self, quantity: Quantity, grid: Grid) -> Option<Field> {
        self.base.quantity(quantity, grid, Sight::Afar)
    }
}
