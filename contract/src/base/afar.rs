//! The base as the far view shows it.

use super::batch::Batch;
use super::coarse::{WIDEST_PART, offer, offer_lake, paste};
use super::water::{Hydrography, RiverPoint, Waters, section};
use super::{Base, Terrain};
use crate::field::Field;
use crate::grid::Grid;
use crate::position::Point;
use crate::toolbox::math::{self, Segment};
use crate::units::TICKS_PER_METRE;
use crate::window::WATER_FAR;

/// A river whose half width is this share of the pitch wets an unbroken line of samples.
const OPEN: f32 = 0.75;
/// Up to this pitch every river has its bed and its banks. Further out, those of a narrow one would be speckle.
const BANKED: f32 = 16.0;
/// The coarsest pitch with water in contract 1, whose drainage costs the same at any pitch.
const DRAINED: f32 = 32.0;

/// The base on a grid of 8 m or more. It is near the true ground, and joins nothing exactly.
pub(crate) struct Afar {
    /// In metres, with the beds and the banks of `water`.
    pub heights: Field,
    /// As a chunk's window has it.
    pub relief: Field,
    /// The metres to the edge of the nearest water that has banks here, and its level. The metres are negative in it,
    /// and at most 32 or two samples.
    pub water: [Field; 2],
    /// The same for lakes, and for rivers that are wide enough to have a surface of their own.
    pub open_water: [Field; 2],
    /// About what share of the ground round each sample is a river that is narrower.
    pub brooks: Field,
}

impl Base {
    pub(crate) fn afar(&self, grid: Grid) -> Afar {
        let (pitch, sea) = (grid.pitch(), self.settings.sea_level.unwrap_or(f32::NEG_INFINITY));
        let far = math::max(WATER_FAR, 2.0 * pitch);
        let [heights, relief, distance, level, open_distance, open_level, brooks] =
            in_squares(grid, &mut |part, batch| {
                let (ground, relief, waters) = match &self.terrain {
                    Terrain::Valleys(terrain, watershed) => {
                        let (ground, relief) = match pitch <= BANKED {
                            true => terrain.ground(batch),
                            false => (terrain.broad_height(batch), Field::constant(part.len(), 0.0)),
                        };
                        let mut waters = Waters { lines: Vec::new(), lakes: Vec::new() };
                        if let Some(watershed) = watershed.as_ref().filter(|_| pitch <= DRAINED) {
                            waters = watershed.read().waters(part);
                        }
                        for (away, _) in &mut waters.lakes {
                            *away = away.map(|away| if away < WATER_FAR { away } else { far });
                        }
                        (ground + &relief, relief, waters)
                    }
                    Terrain::Eroded(terrain) => {
                        let view = terrain.view(batch, pitch, far, pitch);
                        (view.ground, view.relief, view.waters)
                    }
                };
                let ([distance, level], [open_distance, open_level], brooks) = measure(&waters, part, far);
                let carved =
                    |ground, away, level| if away < WATER_FAR { section(ground, away, level, sea) } else { ground };
                [ground.zip3(&distance, &level, carved), relief, distance, level, open_distance, open_level, brooks]
            });
        Afar { heights, relief, water: [distance, level], open_water: [open_distance, open_level], brooks }
    }
}

/// Some fields of a grid, put together from its parts in fixed squares of the world. Noise drifts by up to a metre
/// from a batch's origin, so only then does a sample have the same value in every grid.
fn in_squares<const N: usize>(grid: Grid, fill: &mut dyn FnMut(Grid, &Batch) -> [Field; N]) -> [Field; N] {
    let side = (128 * grid.step).min(2 * WIDEST_PART as i32 * TICKS_PER_METRE);
    // Each run of samples along an axis, with the middle of its square. No square ends where a tile does.
    let runs = |first: i32, count: usize| {
        let middle = move |n: usize| (first + n as i32 * grid.step + side / 4).div_euclid(side) * side + side / 4;
        let starts = (0..count).filter(move |&n| n == 0 || middle(n) != middle(n - 1));
        starts.map(move |n| (n, (n..count).take_while(|&next| middle(next) == middle(n)).count(), middle(n)))
    };
    let mut fields = [(); N].map(|()| Field::scratch(grid.len()));
    for (j, depth, z) in runs(grid.z, grid.depth) {
        for (i, width, x) in runs(grid.x, grid.width) {
            let part = Grid { width, depth, ..grid.shifted(i as i32 * grid.step, j as i32 * grid.step) };
            let [xs, zs] = [0, 1].map(|axis| Field::of_places(part.shifted(-x, -z), axis));
            paste(&mut fields, grid, fill(part, &Batch::new(Point::from_ticks(x, z), xs, zs)), [i, j], width);
        }
    }
    fields
}

/// The `water`, the `open_water` and the `brooks` of an [`Afar`].
fn measure(waters: &Waters, grid: Grid, far: f32) -> ([Field; 2], [Field; 2], Field) {
    let mut open = [far, 0.0].map(|value| Field::constant(grid.len(), value));
    let (mut narrow, mut brooks) = (open.clone(), Field::constant(grid.len(), 0.0));
    for pair in waters.lines.iter().flat_map(|(_, line)| line.windows(2)).map(|pair| [pair[0], pair[1]]) {
        if pair[0].half_width >= OPEN * grid.pitch() {
            offer(&mut open, grid, pair, far);
            continue;
        }
        cover(&mut brooks, grid, pair);
        if grid.pitch() <= BANKED {
            offer(&mut narrow, grid, pair, far);
        }
    }
    waters.lakes.iter().for_each(|(away, level)| offer_lake(&mut open, away, *level));
    let level = narrow[0].zip(&open[0], |narrow, open| f32::from(narrow < open));
    let level = level.zip3(&narrow[1], &open[1], |is_narrow, narrow, open| if is_narrow > 0.0 { narrow } else { open });
    ([narrow[0].min(&open[0]), level], open, brooks)
}

fn cover(covers: &mut [f32], grid: Grid, [from, to]: [RiverPoint; 2]) {
    let (pitch, origin) = (grid.pitch(), grid.point(0));
    let segment = Segment::new(from.point.relative_to(origin), to.point.relative_to(origin));
    let (columns, rows) = grid.near(from.point, pitch + 2.0 * from.half_width + 6.0);
    let fullest = math::min(2.0 * from.half_width / pitch, 1.0);
    for (i, j) in rows.flat_map(|j| columns.clone().map(move |i| (i, j))) {
        let away = segment.nearest(i as f32 * pitch, j as f32 * pitch).0.sqrt();
        let cover = fullest * math::clamp(1.0 - (away - 0.5 * from.half_width) / pitch, 0.0, 1.0);
        covers[j * grid.width + i] = math::max(covers[j * grid.width + i], cover);
    }
}
