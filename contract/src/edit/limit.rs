//! Where edits may take the ground past the height limit, found without building any.

use super::bounds::{Bounds, WIDEST_RING};
use super::prepared::PreparedEdit;
use crate::position::{ChunkPos, Point};
use crate::sort;
use crate::toolbox::math;
use crate::units::{CHUNK_SIZE, HEIGHT_LIMIT};

/// Metres along the first square, which holds every chunk, and along the last.
const SIDES: [i32; 2] = [1 << 25, 8];

/// The chunks round `area` in which `edits` may take ground that lay within `before` too far, the likeliest first.
pub(super) fn suspects(edits: &[&PreparedEdit], area: Bounds, before: [f32; 2]) -> Vec<ChunkPos> {
    let mut search = Search { area, before, found: Vec::new() };
    search.square(Point::default(), SIDES[0], edits);
    sort::by(&mut search.found, |a, b| b.0.total_cmp(&a.0));
    search.found.into_iter().map(|(_, pos)| pos).collect()
}

/// How far from zero a range of metres reaches.
pub(super) fn extreme([low, high]: [f32; 2]) -> f32 {
    math::max(-low, high)
}

/// Quarters the world, and drops each square whose edits cannot add up to the limit.
struct Search {
    area: Bounds,
    before: [f32; 2],
    /// Each chunk, with how far from zero its ground may get.
    found: Vec<(f32, ChunkPos)>,
}

impl Search {
    /// Whether any of a square may pass the limit.
    fn square(&mut self, middle: Point, side: i32, edits: &[&PreparedEdit]) -> bool {
        let half = side as f32 / 2.0 + WIDEST_RING;
        let bounds = Bounds::round(middle, [half; 2]);
        if !bounds.meets(self.area) {
            return false;
        }
        let edits = Vec::from_iter(edits.iter().copied().filter(|prepared| prepared.bounds.meets(bounds)));
        let reach = extreme(
            edits.iter().fold(self.before, |range, prepared| prepared.widen(range, prepared.strength(middle, half))),
        );
        if edits.is_empty() || reach <= HEIGHT_LIMIT {
            return false;
        }
        let step = side as f32 / 4.0;
        let corners = [(-step, -step), (step, -step), (-step, step), (step, step)].into_iter();
        let mut quarters = corners.map(|(x, z)| self.square(middle.offset(x, z), side / 2, &edits));
        let suspect = if side > CHUNK_SIZE {
            quarters.filter(|&suspect| suspect).count() > 0
        } else {
            side == SIDES[1] || quarters.any(|suspect| suspect)
        };
        self.found.extend((suspect && side == CHUNK_SIZE).then(|| (reach, middle.chunk())));
        suspect
    }
}
