//! The slope of ground that a kit has yet to make.

use super::{math, spline};
use crate::field::Field;
use crate::kit::{Inset, Patch};
use crate::units::TICKS_PER_METRE;
use crate::window::Window;

/// Metres between the samples that the slope is measured on.
const STRIDE: i32 = 4;

impl Patch<'_> {
    /// The steepness of `heights` as rise over run, smoothed over about 8 m. Divide a height by it to get a width,
    /// such as that of a terrace.
    ///
    /// `heights` is given a coarse patch of its own, which has no earlier features.
    pub fn steepness(&self, heights: impl FnOnce(&Patch) -> Field) -> Field {
        let (grid, is_far) = (self.window.grid, self.window.is_far());
        let lattice = if is_far { grid } else { spline::lattice(grid, STRIDE * TICKS_PER_METRE, [0, 0]) };
        let window = Window::new(self.window.base, lattice.grown(1));
        let (mut area, inset) = (self.area, Inset::new(&window, self.outline));
        area.window = &window;
        let heights =
            heights(&Patch { area, outline: self.outline, inset: &inset, features: &[], earlier: &Vec::new() });
        let row = window.grid.width;
        let slopes = Field::from_fn(lattice, |index| {
            let at = (index / lattice.width + 1) * row + index % lattice.width + 1;
            math::length(heights[at + 1] - heights[at - 1], heights[at + row] - heights[at - row])
                / (2.0 * lattice.pitch())
        });
        if is_far { slopes } else { spline::resample(&slopes, lattice, grid) }
    }
}
