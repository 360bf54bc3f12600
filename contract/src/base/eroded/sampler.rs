//! From the nodes of a level to values at any point.

use std::sync::Arc;

use super::erosion::Erosion;
use super::nodes::{Nodes, ROW};
use super::source::Source;
use super::sweeps;
use super::tile::Plane;
use crate::base::batch::Batch;
use crate::field::Field;
use crate::toolbox::math;

/// Some points, as places among the nodes of one level.
pub(super) struct Sampler {
    land: Arc<Erosion>,
    level: usize,
    nodes: Nodes,
    places: Vec<Place>,
    /// Whether the nodes are of no level, and hold the uneroded land beyond a given grid.
    is_outlying: bool,
}

/// What some points are read for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sight {
    /// Chunks, whose bits follow from it.
    Near,
    /// The far view, which need only be close.
    Afar,
}

impl Sampler {
    pub(super) fn new(land: &Arc<Erosion>, level: usize, warped: &Batch) -> Sampler {
        Sampler::on(land, level, land.levels[level].spacing, warped)
    }

    /// As that, for points that lie `pitch` metres apart. A small grid has only fine levels, and the far view would
    /// solve them over thousands of square kilometres in which nothing is eroded.
    pub(super) fn seen(land: &Arc<Erosion>, level: usize, warped: &Batch, pitch: f32, sight: Sight) -> Sampler {
        match &land.source {
            Source::Given(given) if sight == Sight::Afar && given.is_untouched(warped.origin, warped.bounds(1.0)) => {
                let spacing = math::max(land.levels[level].spacing, (pitch as u32).next_power_of_two() as f32);
                Sampler { is_outlying: true, ..Sampler::on(land, level, spacing, warped) }
            }
            _ => Sampler::new(land, level, warped),
        }
    }

    fn on(land: &Arc<Erosion>, level: usize, spacing: f32, warped: &Batch) -> Sampler {
        let nodes = Nodes::covering(spacing, warped.origin, warped.bounds(1.0));
        let [first_x, first_z] = nodes.point(nodes.first).relative_to(warped.origin);
        let place = |(x, z): (&f32, &f32)| {
            let j = (z - first_z) / (ROW * spacing);
            place(nodes, [(x - first_x) / spacing - 0.5 * j, j])
        };
        let places = warped.x.iter().zip(warped.z.iter()).map(place).collect();
        Sampler { land: land.clone(), level, nodes, places, is_outlying: false }
    }

    pub(super) fn plane(&self, plane: Plane) -> Field {
        self.between(self.gather(plane, self.nodes))
    }

    /// The eroded ground before any detail. `batch` has the points unwarped. Given heights keep all of their own,
    /// however fine.
    pub(super) fn ground(&self, batch: &Batch) -> Field {
        match &self.land.source {
            Source::Given(given) => given.heights(batch) + self.plane(Plane::Worn),
            _ => self.plane(Plane::Ground),
        }
    }

    /// The factor on cliffs, crags and bumps.
    pub(super) fn detail(&self) -> Field {
        Field::constant(self.places.len(), self.land.proportions.detail)
    }

    /// The ground's rise over run, across the nodes round each point.
    pub(super) fn slope(&self) -> Field {
        let wide = self.nodes.grown(1);
        self.between(wide.pick(&self.slopes(wide), self.nodes))
    }

    /// The mean of [`Sampler::slope`] over a few nodes each way.
    pub(super) fn usual_slope(&self) -> Field {
        const BLURS: usize = 6;
        let wide = self.nodes.grown(1 + BLURS);
        let slopes =
            sweeps::repeat(self.slopes(wide), BLURS, &mut 1, &|rings, old, new| sweeps::blur(wide, rings, old, new));
        self.between(wide.pick(&slopes, self.nodes))
    }

    fn slopes(&self, wide: Nodes) -> Field {
        sweeps::slopes(wide, &self.gather(Plane::Ground, wide))
    }

    fn gather(&self, plane: Plane, nodes: Nodes) -> Field {
        match &self.land.source {
            Source::Given(given) if self.is_outlying => given.outlying(plane, nodes),
            _ => self.land.gather(self.level, plane, nodes),
        }
    }

    #[inline(never)]
    fn between(&self, values: Field) -> Field {
        let values = values.settled();
        if let Some(value) = values.even() {
            return Field::constant(self.places.len(), value);
        }
        let all = &values[..];
        Field::of(&self.places, |place| between(self.nodes, all, place))
    }
}

/// Some points on the natural land, and on each inset that is drawn near them.
pub(super) struct Reading {
    pub natural: Sampler,
    /// Each with its [`Plane::Change`].
    pub insets: Vec<(Sampler, Field)>,
}

impl Reading {
    /// As [`Sampler::ground`].
    pub(super) fn ground(&self, batch: &Batch) -> Field {
        self.insets.iter().fold(self.natural.ground(batch), |ground, (inset, _)| ground + inset.plane(Plane::Worn))
    }

    pub(super) fn plane(&self, plane: Plane) -> Field {
        self.of(&|sampler| sampler.plane(plane))
    }

    /// What is read of the natural land, giving way to each inset where that has changed it.
    pub(super) fn of(&self, read: &dyn Fn(&Sampler) -> Field) -> Field {
        self.insets.iter().fold(read(&self.natural), |values, (inset, change)| values.mix(&read(inset), change))
    }
}

/// The first node of a cell, and a place in that along both axes.
type Place = (usize, [f32; 2]);

/// The place so many columns and rows from the first of some nodes.
#[inline(always)]
pub(super) fn place(nodes: Nodes, [i, j]: [f32; 2]) -> Place {
    let (column, row) = (i as i32, j as i32);
    (row as usize * nodes.width + column as usize, [i - column as f32, j - row as f32])
}

/// The value at a place, on the plane through the three nodes round it.
#[inline(always)]
pub(super) fn between(nodes: Nodes, values: &[f32], (first, [u, v]): Place) -> f32 {
    let (east, south) = (values[first + 1], values[first + nodes.width]);
    let (corner, [u, v]) = if u + v < 1.0 { (first, [u, v]) } else { (first + nodes.width + 1, [1.0 - v, 1.0 - u]) };
    values[corner] + u * (east - values[corner]) + v * (south - values[corner])
}
