//! What the brushes do to a grid of the far view. Roads and sites are too narrow for it, and are drawn on it instead.

use super::Edits;
use super::bounds::Bounds;
use super::prepared::Work;
use crate::field::Field;
use crate::grid::Grid;
use crate::toolbox::math;
use crate::units::{HEIGHT_LIMIT, metres};

impl Edits {
    /// Raises, levels and smooths the metres of a grid.
    pub(crate) fn shape_afar(&self, grid: Grid, heights: &mut [f32]) {
        for work in self.works_on(grid) {
            let (Work::Add(stroke, ..) | Work::Level(stroke, _) | Work::Smooth(stroke, ..)) = work else { continue };
            stroke.each(grid, &mut |index, weight| {
                let (height, point) = (heights[index], grid.point(index));
                let wanted = match work {
                    Work::Add(_, most, image) => {
                        let across = || stroke.footprint.across(point.relative_to(stroke.footprint.at));
                        height + most * image.as_ref().map_or(1.0, |image| image.grey(across()))
                    }
                    Work::Level(_, level) => metres(*level),
                    Work::Smooth(_, strength, blurred) => {
                        math::mix(height, blurred.height_at(point).map_or(height, metres), *strength)
                    }
                    _ => height,
                };
                heights[index] = math::clamp(math::mix(height, wanted, weight), -HEIGHT_LIMIT, HEIGHT_LIMIT);
            });
        }
    }

    /// The factor on a layer's density at each sample.
    pub(crate) fn density_afar(&self, grid: Grid, layer: &str) -> Field {
        let mut factors = Field::constant(grid.len(), 1.0);
        for work in self.works_on(grid) {
            if let Work::Scatter(stroke, density, only) = work
                && only.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(layer))
            {
                stroke.each(grid, &mut |index, weight| factors[index] = math::mix(factors[index], *density, weight));
            }
        }
        factors
    }

    fn works_on(&self, grid: Grid) -> impl Iterator<Item = &Work> {
        let bounds = Bounds { low: grid.point(0), high: grid.point(grid.len() - 1) };
        self.entries.iter().filter(move |(_, it)| it.bounds.meets(bounds)).map(|(_, it)| &it.work)
    }
}
