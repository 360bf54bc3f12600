//! The least and greatest height of the base over a rectangle of chunks.

use std::ops::RangeInclusive;

use super::tile::Plane;
use super::{Base, Terrain, pyramid};
use crate::grid::Grid;
use crate::position::ChunkPos;
use crate::units::{CHUNK_SIZE, Height, Pitch, metres};

/// Up to this many chunks are measured: a square of 4 km.
const MOST_MEASURED: i64 = 4096;
/// The ground takes its height from water whose level is set at most this many metres away: at the far spill of a lake.
const WATER_REACH: f64 = 600.0;
/// A bed lies at most 4.7 m under the land that sets its water's level, and a bank at most 1.3 m over it.
const CARVING: [f32; 2] = [4.7, 1.3];
/// Metres that cover the rounding of an `f32`.
const ROUNDING: f32 = 1.0 / 64.0;

impl Base {
    /// Metres that no height of the base lies outside, over `size` chunks along x and z from `lowest`, edges included.
    /// A size of 0 counts as 1, and chunks out of range are left out.
    ///
    /// Up to 4,096 chunks are measured, and the bounds are then within about a metre of the ground. More cost next to
    /// nothing, and get the limits of the elevation: for a grid, its heights there and the deepest that valleys cut;
    /// for noise, about -240 to 1,310 m in contract 1, and -590 to 3,940 m at a scale of 1 in contract 2.
    pub fn height_bounds(&self, lowest: ChunkPos, size: [u32; 2]) -> RangeInclusive<f32> {
        let limit = i64::from(ChunkPos::LIMIT);
        let [xs, zs] = [(lowest.x, size[0]), (lowest.z, size[1])].map(|(first, count)| {
            [0, count.saturating_sub(1)].map(|n| (i64::from(first) + i64::from(n)).clamp(-limit, limit) as i32)
        });
        let count = |[first, last]: [i32; 2]| i64::from(last - first + 1);
        let [low, high] =
            if count(xs) * count(zs) <= MOST_MEASURED { self.measured(xs, zs) } else { self.limits(xs, zs) };
        low - ROUNDING..=high + ROUNDING
    }

    /// A spline stays between its least and its greatest coefficient.
    fn measured(&self, xs: [i32; 2], zs: [i32; 2]) -> [f32; 2] {
        let chunks = (zs[0]..=zs[1]).flat_map(|z| (xs[0]..=xs[1]).map(move |x| ChunkPos::new(x, z)));
        chunks
            .flat_map(|pos| self.gather(Plane::Height, pyramid::nodes_under(Grid::of_chunk(pos, Pitch::Half))))
            .fold([i32::MAX, i32::MIN], |[low, high], bits| [low.min(bits), high.max(bits)])
            .map(|bits| metres(Height::from_bits(bits)))
    }

    fn limits(&self, xs: [i32; 2], zs: [i32; 2]) -> [f32; 2] {
        let (reach, [bed, bank]) =
            if self.settings.rivers.amount > 0.0 { (WATER_REACH, CARVING) } else { (0.0, [0.0; 2]) };
        let area = [xs, zs]
            .map(|[first, last]| [f64::from(first * CHUNK_SIZE) - reach, f64::from((last + 1) * CHUNK_SIZE) + reach]);
        let [low, high] = match &self.terrain {
            Terrain::Valleys(terrain, _) => terrain.limits(area),
            Terrain::Eroded(terrain) => terrain.limits(area),
        };
        [low - bed, high + bank]
    }
}
