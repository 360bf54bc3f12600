//! The base on a coarse grid, at a small part of the cost of its tiles.

use super::batch::Batch;
use super::water::RiverPoint;
use super::{Base, Terrain};
use crate::field::Field;
use crate::grid::Grid;
use crate::toolbox::math::{self, Segment};
use crate::window::WATER_FAR;

/// The most metres along a side of the points that are worked out together. The finest noise reaches no further.
pub(super) const WIDEST_PART: f32 = 2048.0;

/// Samples across a band of parts.
const BAND: usize = 400;

/// The base on a grid of 8 m or more. It is near the true ground, and joins nothing exactly.
pub(crate) struct Coarse {
    /// In metres. Rivers are not cut into it.
    pub heights: Field,
    /// Metres to the edge of a river or a lake: negative in it, and at most 32 or two samples.
    pub water_distance: Field,
    /// The same for lakes alone.
    pub lake_distance: Field,
    /// The level of the nearest water.
    pub water_level: Field,
}

impl Base {
    /// The base on a grid of 8 m or more. Contract 1 has no water there.
    pub(crate) fn coarse(&self, grid: Grid) -> Coarse {
        let far = math::max(WATER_FAR, 2.0 * grid.pitch());
        let [heights, water_distance, water_level, lake_distance] = in_parts(grid, &mut |part, batch| {
            let mut water = [far, 0.0].map(|value| Field::constant(part.len(), value));
            let mut lakes = water[0].clone();
            let heights = match &self.terrain {
                Terrain::Valleys(terrain, _) => terrain.broad_height(batch),
                Terrain::Eroded(terrain) => {
                    let view = terrain.view(batch, part.pitch(), far, 0.0);
                    for pair in view.waters.lines.iter().flat_map(|(_, line)| line.windows(2)) {
                        offer(&mut water, part, [pair[0], pair[1]], far);
                    }
                    for (away, level) in &view.waters.lakes {
                        offer_lake(&mut water, away, *level);
                        lakes = lakes.min(away);
                    }
                    view.ground
                }
            };
            let [distance, level] = water;
            [heights, distance, level, lakes]
        });
        Coarse { heights, water_distance, lake_distance, water_level }
    }
}

/// Some fields of a grid of any size, put together from those of its parts.
pub(super) fn in_parts<const N: usize>(grid: Grid, fill: &mut dyn FnMut(Grid, &Batch) -> [Field; N]) -> [Field; N] {
    let mut fields = [(); N].map(|()| Field::scratch(grid.len()));
    let side = (WIDEST_PART / grid.pitch()).clamp(1.0, 80.0) as usize;
    let mut firsts =
        Vec::from_iter((0..grid.depth).step_by(side).flat_map(|j| (0..grid.width).step_by(side).map(move |i| (i, j))));
    // Going down narrow bands keeps the tiles that are in use few enough for their caches.
    crate::sort::by_key(&mut firsts, |&(i, _)| i / BAND);
    for (i, j) in firsts {
        let (width, depth) = (side.min(grid.width - i), side.min(grid.depth - j));
        let part = Grid { width, depth, ..grid.shifted(i as i32 * grid.step, j as i32 * grid.step) };
        let local = Grid { x: 0, z: 0, ..part };
        let parts = fill(part, &Batch::new(part.point(0), Field::of_places(local, 0), Field::of_places(local, 1)));
        paste(&mut fields, grid, parts, [i, j], width);
    }
    fields
}

/// Copies the fields of a part of this width into those of a grid, from a column and a row on.
pub(super) fn paste<const N: usize>(
    fields: &mut [Field; N],
    grid: Grid,
    parts: [Field; N],
    [i, j]: [usize; 2],
    width: usize,
) {
    for (field, values) in fields.iter_mut().zip(parts) {
        for (row, values) in values.chunks_exact(width).enumerate() {
            field[(j + row) * grid.width + i..][..width].copy_from_slice(values);
        }
    }
}

/// Takes a piece of river wherever it is the nearest water so far.
pub(super) fn offer([distances, levels]: &mut [Field; 2], grid: Grid, [from, to]: [RiverPoint; 2], far: f32) {
    let segment = Segment::new(from.point.relative_to(grid.point(0)), to.point.relative_to(grid.point(0)));
    let (columns, rows) = grid.near(from.point, far + 3.0 * from.half_width);
    let (distances, levels) = (&mut distances[..], &mut levels[..]);
    for (i, j) in rows.flat_map(|j| columns.clone().map(move |i| (i, j))) {
        let away = segment.nearest(i as f32 * grid.pitch(), j as f32 * grid.pitch()).0.sqrt() - from.half_width;
        if away < distances[j * grid.width + i] {
            (distances[j * grid.width + i], levels[j * grid.width + i]) = (away, from.level);
        }
    }
}

/// The same for a lake that lies so far `away` from each sample.
pub(super) fn offer_lake([distances, levels]: &mut [Field; 2], away: &Field, level: f32) {
    *levels = away.zip3(distances, levels, |away, least, old| if away < least { level } else { old });
    *distances = distances.min(away);
}
