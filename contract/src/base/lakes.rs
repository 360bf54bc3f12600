//! The lakes of a base, as data.

use super::pyramid::{OFFSET, STEP};
use super::water::Hydrography;
use super::{Base, Terrain};
use crate::grid::Grid;
use crate::position::Point;
use crate::units::CHUNK_TICKS;

/// The lakes of one level, in a square of two chunks a side.
#[derive(Clone, Debug)]
pub struct LakeSamples {
    /// The height of their surface, in metres.
    pub level: f32,
    /// The metres from each sample to a shore, row by row. They are negative in the water.
    pub distances: Vec<f32>,
}

impl LakeSamples {
    /// Samples along a square's side. Squares share none.
    pub const SIDE: i32 = 32;
    /// Ticks between them: 4 m.
    const STEP: i32 = 2 * CHUNK_TICKS / LakeSamples::SIDE;

    /// Where the sample in a column and a row of the whole world lies.
    pub fn point(sample: [i32; 2]) -> Point {
        let [x, z] = sample.map(|index| index * LakeSamples::STEP + OFFSET);
        Point::from_ticks(x, z)
    }

    /// Those of the lakes that have water in a square, or within a few samples of it. Square [0, 0] starts at the origin.
    pub fn of(base: &Base, square: [i32; 2]) -> Vec<LakeSamples> {
        const NEAR: f32 = 16.0;
        // These are the coefficients of a tile, so the distances are the very ones that its ground is shaped by.
        let ([x, z], side) =
            (LakeSamples::point(square.map(|it| it * LakeSamples::SIDE)).ticks(), 2 * CHUNK_TICKS / STEP);
        let nodes = Grid { x, z, step: STEP, width: side as usize, depth: side as usize };
        let lakes = match &base.terrain {
            Terrain::Valleys(_, None) => Vec::new(),
            Terrain::Valleys(_, Some(watershed)) => watershed.read().waters(nodes).lakes,
            Terrain::Eroded(terrain) => terrain.waters(nodes).lakes,
        };
        let (stride, mut all) = ((LakeSamples::STEP / STEP) as usize, Vec::<LakeSamples>::new());
        for (field, level) in lakes.into_iter().filter(|(field, _)| field.iter().any(|&away| away < NEAR)) {
            let distances = field.chunks_exact(nodes.width).step_by(stride).flat_map(|row| row.iter().step_by(stride));
            match all.iter_mut().find(|known| known.level == level) {
                Some(known) => known.distances.iter_mut().zip(distances).for_each(|(old, new)| *old = old.min(*new)),
                None => all.push(LakeSamples { level, distances: distances.copied().collect() }),
            }
        }
        all
    }
}
