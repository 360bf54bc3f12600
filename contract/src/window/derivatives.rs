//! Which way the base falls and how it bends, with its small bumps smoothed away.

use super::{Pattern, Window};
use crate::field::Field;
use crate::grid::Grid;
use crate::toolbox::spline;
use crate::units::{TICKS_PER_METRE, metres};

/// Metres between the heights that both are measured on.
const STRIDE: f32 = 8.0;

impl Window<'_> {
    /// Ticks between those heights.
    pub(crate) const SMOOTHED_STEP: i32 = STRIDE as i32 * TICKS_PER_METRE;

    pub(crate) fn downhill(&self) -> &[Field; 2] {
        self.derived.downhill.get_or_init(|| self.once(Pattern::Downhill, || self.downhill_on(self.grid)))
    }

    /// The fall over run along x and z, on this window's grid or one about it.
    pub(crate) fn downhill_on(&self, grid: Grid) -> [Field; 2] {
        [0, 1].map(|axis| self.smoothed(grid, &|_, beside, run| (beside[axis][0] - beside[axis][1]) / (2.0 * run)))
    }

    pub(crate) fn curvature(&self) -> &Field {
        // Wider samples blunt a crease. From afar half of that is made up for, so that ridges keep their paint.
        let bend = |here: f32, [x, z]: [[f32; 2]; 2], run: f32| {
            ((here - x[0]) + (here - x[1]) + (here - z[0]) + (here - z[1])) / (run * (run * STRIDE).sqrt())
        };
        self.derived.curvature.get_or_init(|| {
            let [values] = self.once(Pattern::Curvature, || [self.smoothed(self.grid, &bend)]);
            values
        })
    }

    /// The spline through `measure` of each node's height, those before and after it on each axis, and their distance.
    fn smoothed(&self, grid: Grid, measure: &dyn Fn(f32, [[f32; 2]; 2], f32) -> f32) -> Field {
        let lattice = if self.is_far() { grid } else { spline::lattice(grid, Window::SMOOTHED_STEP, [0, 0]) };
        let wide = lattice.grown(1);
        let [heights] = self.memo.get(Pattern::Smoothed, wide, || [Field::of(&self.base.heights_on(wide), metres)]);
        let (heights, row) = (&*heights, wide.width);
        let nodes = Field::from_fn(lattice, |index| {
            let at = (index / lattice.width + 1) * row + index % lattice.width + 1;
            let beside = [[heights[at - 1], heights[at + 1]], [heights[at - row], heights[at + row]]];
            measure(heights[at], beside, lattice.pitch())
        });
        if self.is_far() { nodes } else { spline::resample(&nodes, lattice, grid) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Base;
    use crate::seed::Seed;
    use crate::toolbox::Gullies;

    #[test]
    fn from_afar_a_sample_does_not_depend_on_its_patch() {
        let base = Base::from_seed(2);
        for step in [16, 256] {
            let grid = Grid { x: -512, z: 256, step, width: 4, depth: 3 };
            let read = |grid| {
                let window = Window::new(&base, grid);
                let gullies = Gullies::new(600.0).octaves(8).fill(Seed::new(1), &window);
                [window.downhill()[0].clone(), window.downhill()[1].clone(), window.curvature().clone(), gullies]
            };
            let part = Grid { width: 2, depth: 1, ..grid.shifted(2 * step, step) };
            assert_eq!(read(grid).map(|values| values.pick(grid, part)), read(part));
            assert!(read(grid).iter().all(|values| !values.is_zero() && values.first_beyond(3.0).is_none()));
        }
    }
}
