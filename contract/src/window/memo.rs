//! Fields that several parts of one chunk ask for, worked out once.

use std::cell::RefCell;

use crate::climate::Quantity;
use crate::field::Field;
use crate::grid::Grid;
use crate::seed::Seed;
use crate::toolbox::{Cells, Gullies, Noise, Plots};

/// All that some fields depend on, besides the base and their samples.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pattern {
    Slope,
    Relief,
    Downhill,
    Curvature,
    /// The heights that those two are measured on.
    Smoothed,
    Quantity(Quantity),
    Noise(Seed, Noise),
    Cells(Seed, Cells),
    Plots(Seed, Plots),
    Gullies(Seed, Gullies),
}

/// What a window and its parts have worked out so far.
#[derive(Default)]
pub(super) struct Memo(RefCell<Vec<(Pattern, Grid, Vec<Field>)>>);

impl Memo {
    /// A pattern's fields on `grid`: taken from a grid that holds it, or else from `fill`.
    pub(super) fn get<const N: usize>(
        &self,
        pattern: Pattern,
        grid: Grid,
        fill: impl FnOnce() -> [Field; N],
    ) -> [Field; N] {
        if let Some((_, wide, fields)) = self.0.borrow().iter().find(|(it, wide, _)| *it == pattern && wide.holds(grid))
        {
            return std::array::from_fn(|n| fields[n].pick(*wide, grid));
        }
        let fields = fill();
        self.0.borrow_mut().push((pattern, grid, fields.to_vec()));
        fields
    }
}
