//! The base's coefficients over a 128 m square.

use std::sync::Arc;

use super::Base;
use super::batch::Batch;
use super::cache::Key;
use super::elevation::ElevationField;
use super::pyramid::{self, OFFSET, STEP};
use super::water::{self, Drainage};
use crate::field::{Field, map_into};
use crate::grid::Grid;
use crate::position::Point;
use crate::units::{Height, metres, quantise};
use crate::window::WATER_FAR;

/// Coefficients along a tile's side.
const SIDE: usize = 64;

/// One of the quantities that a tile holds.
#[derive(Clone, Copy)]
pub(super) enum Plane {
    Height,
    Relief,
    /// Metres to the edge of a river or a lake.
    WaterDistance,
    /// The level of that river or lake.
    WaterLevel,
}

/// Each coefficient belongs to one tile and is computed in that tile's own frame, so it has one value whoever asks.
pub(super) struct BaseTile {
    height: Vec<i32>,
    relief: Vec<i32>,
    /// The water's distance and level, if any is near.
    water: Option<[Vec<i32>; 2]>,
}

impl BaseTile {
    pub(super) fn new(base: &Base, key: Key) -> BaseTile {
        let [x, z] = key.map(|index| index * SIDE as i32 * STEP + OFFSET);
        let nodes = Grid { x, z, step: STEP, width: SIDE, depth: SIDE };
        let [height, relief] = land(&base.terrain, nodes);
        let mut tile = BaseTile { height, relief, water: None };
        if let Some(drainage) = &base.drainage {
            tile.add_water(&drainage.read(), nodes);
        }
        tile
    }

    fn add_water(&mut self, drainage: &Drainage, nodes: Grid) {
        let dry = Field::of(&self.height, |bits| metres(Height::from_bits(bits)));
        let Some(carved) = water::carve(drainage, nodes, &dry) else { return };
        self.height = fixed(&carved.ground);
        self.water = Some([fixed(&carved.distance), fixed(&carved.level)]);
    }

    /// `None` is a plane of [`Plane::elsewhere`].
    fn plane(&self, plane: Plane) -> Option<&[i32]> {
        match plane {
            Plane::Height => Some(&self.height),
            Plane::Relief => Some(&self.relief),
            Plane::WaterDistance => self.water.as_ref().map(|[distance, _]| &distance[..]),
            Plane::WaterLevel => self.water.as_ref().map(|[_, level]| &level[..]),
        }
    }
}

impl Plane {
    /// The coefficient where a tile holds none.
    pub(super) fn elsewhere(self) -> i32 {
        if matches!(self, Plane::WaterDistance) { quantise(WATER_FAR).to_bits() } else { 0 }
    }
}

fn fixed(values: &Field) -> Vec<i32> {
    let mut bits = vec![0; values.count()];
    map_into(&mut bits, values, |metres| quantise(metres).to_bits());
    bits
}

/// The coefficients at `nodes` of the height before any water is cut into it, and of the relief.
pub(super) fn land(terrain: &ElevationField, nodes: Grid) -> [Vec<i32>; 2] {
    // Halving starts half a coarse step in, which is one fine step. Every other coefficient can start a row.
    let skip = [nodes.x, nodes.z].map(|ticks| ((ticks - OFFSET) / STEP).rem_euclid(2));
    let [x, z] = [nodes.x - (skip[0] + 1) * STEP, nodes.z - (skip[1] + 1) * STEP];
    let [left, top] = skip.map(|skip| skip as usize);
    let local =
        Grid { x: 0, z: 0, step: 2 * STEP, width: (left + nodes.width) / 2 + 2, depth: (top + nodes.depth) / 2 + 2 };
    let batch = Batch::new(Point::from_ticks(x, z), Field::of_places(local, 0), Field::of_places(local, 1));
    let (elevation, relief) = terrain.ground(&batch);
    [elevation + &relief, relief].map(|coarse| {
        let fine = pyramid::halve(&fixed(&coarse), local.width);
        let rows = fine.chunks_exact(2 * local.width).skip(top).take(nodes.depth);
        Vec::from_iter(rows.map(|row| &row[left..][..nodes.width])).concat()
    })
}

/// Writes one plane's coefficients at `nodes` into `values`, from the tiles that hold any.
pub(super) fn gather(plane: Plane, nodes: Grid, values: &mut [i32], tile: impl Fn(Key) -> Arc<BaseTile>) {
    for (tile_z, from_row, to_row, rows) in pieces(nodes.z, nodes.depth) {
        for (tile_x, from_column, to_column, columns) in pieces(nodes.x, nodes.width) {
            let tile = tile([tile_x, tile_z]);
            let Some(source) = tile.plane(plane) else { continue };
            for row in 0..rows {
                let source = &source[(from_row + row) * SIDE + from_column..][..columns];
                values[(to_row + row) * nodes.width + to_column..][..columns].copy_from_slice(source);
            }
        }
    }
}

/// Cuts a run of coefficients at tile borders, into (tile, start in the tile, start in the run, length).
fn pieces(first_tick: i32, count: usize) -> impl Iterator<Item = (i32, usize, usize, usize)> {
    let (first, side) = ((first_tick - OFFSET).div_euclid(STEP), SIDE as i32);
    let end = first + count as i32;
    (first.div_euclid(side)..=(end - 1).div_euclid(side)).map(move |tile| {
        let (from, to) = (first.max(tile * side), end.min((tile + 1) * side));
        (tile, (from - tile * side) as usize, (from - first) as usize, (to - from) as usize)
    })
}
