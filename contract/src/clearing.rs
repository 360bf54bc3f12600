//! The level area in the middle of a block.

use crate::base::Base;
use crate::block::Middle;
use crate::field::Field;
use crate::grid::Grid;
use crate::guard::Guard;
use crate::kit::Habitat;
use crate::position::Point;
use crate::toolbox::math;
use crate::units::{Pitch, metres};
use crate::window::{BaseSource, Window};

/// The rim stops this many metres short of the block's edge.
const MARGIN: f32 = 2.0;
/// The narrowest rim, in metres: a clearing shrinks sooner than have less.
const LEAST_RIM: f32 = 6.0;
/// A clearing lies at least this many metres above the sea or below it.
const FREEBOARD: f32 = 0.6;

/// A level disc with a soft rim, on which neither the base nor the kit's features show.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clearing {
    /// The middle of the disc.
    pub centre: Point,
    /// Metres from the centre to where the ground stops being level.
    pub radius: f32,
    /// Metres from the centre to where the ground is untouched.
    pub outer_radius: f32,
}

impl Clearing {
    /// A clearing `width` metres across, or as wide as fits.
    pub(crate) fn fit(width: f32, middle: Middle) -> Option<Clearing> {
        let room = middle.room - MARGIN;
        let radius = math::min(width / 2.0, room - LEAST_RIM);
        let outer_radius = math::min(1.6 * radius + 10.0, room);
        (radius > 0.0).then_some(Clearing { centre: middle.point, radius, outer_radius })
    }

    /// 1 on the level area, 0 beyond the rim.
    pub(crate) fn weight_at(&self, point: Point) -> f32 {
        let [dx, dz] = point.relative_to(self.centre);
        1.0 - math::ramp(math::length(dx, dz), self.radius, self.outer_radius)
    }

    /// Whether all of the disc comes out level. A river, a lake or the sea's shore in it or beside it takes precedence.
    pub fn is_whole(&self, base: &Base) -> bool {
        let [x, z] = self.centre.ticks();
        let grid = Grid { x, z, step: Pitch::Two.ticks(), width: 1, depth: 1 }.grown((self.radius / 2.0) as usize);
        let (window, level) = (Window::new(base, grid), self.level(base));
        let guard = Guard::new(&window, Habitat::Shore);
        let ground = guard.keep_banks(guard.level_towards(level));
        ground.iter().enumerate().all(|(index, &height)| height == level || self.weight_at(grid.point(index)) < 1.0)
    }

    /// The weight for each sample of a grid, unless the clearing is nowhere near.
    pub(crate) fn weights(&self, grid: Grid) -> Option<Field> {
        let (columns, rows) = grid.near(self.centre, self.outer_radius);
        (!columns.is_empty() && !rows.is_empty()).then(|| Field::from_fn(grid, |at| self.weight_at(grid.point(at))))
    }

    /// The height of the level area: the mean of the base under it, so that cut and fill balance.
    pub(crate) fn level(&self, base: &dyn BaseSource) -> f32 {
        let spread = 0.6 * self.radius;
        let probes = (0..9).map(|n| self.centre.offset((n % 3 - 1) as f32 * spread, (n / 3 - 1) as f32 * spread));
        let mean = probes.map(|point| metres(base.height_at(point))).sum::<f32>() / 9.0;
        match base.sea_level().map(metres) {
            Some(sea) if mean >= sea => math::max(mean, sea + FREEBOARD),
            Some(sea) => math::min(mean, sea - FREEBOARD),
            None => mean,
        }
    }
}

crate::fingerprint_fields!(Clearing { centre, radius, outer_radius });
