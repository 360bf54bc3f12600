//! The heights of one grid while edits are applied to them.

use super::banks::Banks;
use crate::base::Base;
use crate::grid::Grid;
use crate::rule;
use crate::toolbox::math;
use crate::units::{Height, quantise};

pub(super) struct Earthworks {
    pub grid: Grid,
    pub heights: Vec<Height>,
    pub banks: Option<Banks>,
    /// The sites and roads so far, or nothing until there is one. At each sample: how much it belongs to one, from 0 to
    /// 1, and how far the surface of that one, carried on, lies above the ground.
    built: Vec<(f32, Height)>,
}

/// What a site or a road asks of one sample.
pub(super) struct Grading {
    pub level: Height,
    /// How far the ground goes to that level, from 0 to 1.
    pub weight: f32,
    /// 1 on its own surface, and 0 a few metres away.
    pub claim: f32,
    /// Whether it leaves earlier sites and roads as they are.
    pub yields: bool,
    /// It raises no ground above this.
    pub ceiling: Height,
}

impl Earthworks {
    pub(super) fn new(base: &Base, grid: Grid, heights: Vec<Height>) -> Earthworks {
        Earthworks { grid, banks: Banks::of(base, grid, &heights), heights, built: Vec::new() }
    }

    /// The highest that an edit which spares the water may take a sample.
    pub(super) fn ceiling(&self, index: usize, steepness: f32) -> Height {
        self.banks.as_ref().map_or(Height::MAX, |banks| banks.ceiling(index, steepness))
    }

    /// Moves a sample to a height, or as near as a ceiling lets it rise.
    pub(super) fn set(&mut self, index: usize, height: Height, ceiling: Height) {
        self.heights[index] = height.min(ceiling.max(self.heights[index]));
    }

    pub(super) fn grade(&mut self, index: usize, Grading { level, weight, claim, yields, ceiling }: Grading) {
        if self.built.is_empty() {
            self.built = vec![(0.0, Height::ZERO); self.heights.len()];
        }
        let (before, (claimed, above)) = (self.heights[index], self.built[index]);
        let surface = before.saturating_add(above);
        let level = if yields { towards(level, surface, claimed) } else { level };
        self.set(index, towards(before, level, weight), ceiling);
        // A shoulder or a rim that passes over an earlier surface does not move that.
        let surface = if claimed > 0.0 { towards(surface, level, claim / (claim + claimed)) } else { level };
        let claim = math::max(claim, claimed);
        // Under a bridge the ground is not the road, and stays where it is.
        self.built[index] = (claim, if claim < 1.0 { surface - self.heights[index] } else { Height::ZERO });
    }

    /// The heights, with every bank whole.
    pub(super) fn finish(mut self) -> Vec<Height> {
        if let Some(banks) = &self.banks {
            self.heights.iter_mut().enumerate().for_each(|(index, height)| *height = banks.floor(index).max(*height));
        }
        self.heights
    }
}

/// `height` at a weight of 0 and `level` at 1, both exactly.
pub(super) fn towards(height: Height, level: Height, weight: f32) -> Height {
    rule::height(height, level, quantise(weight))
}
