//! The base's coefficients over a 128 m square.

use std::sync::OnceLock;

use super::batch::Batch;
use super::cache::Key;
use super::elevation::ElevationField;
use super::pyramid::{self, OFFSET, STEP};
use super::water::{self, Carved, Hydrography};
use super::{Base, Terrain};
use crate::climate::Quantity;
use crate::field::{Field, map_into};
use crate::grid::Grid;
use crate::position::Point;
use crate::units::{Height, metres, quantise};
use crate::window::WATER_FAR;

/// Coefficients along a tile's side.
const SIDE: usize = 64;
/// Metres between the points that the land is worked out at.
pub(super) const LATTICE_PITCH: f32 = 4.0;

/// One of the quantities that a tile holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Plane {
    Height,
    Relief,
    /// Metres to the edge of a river or a lake.
    WaterDistance,
    /// The level of that river or lake.
    WaterLevel,
    Quantity(Quantity),
}

/// Each coefficient belongs to one tile and is computed in that tile's own frame, so it has one value whoever asks.
pub(super) struct BaseTile {
    nodes: Grid,
    height: Vec<i32>,
    relief: Vec<i32>,
    /// The water's distance and level, if any is near.
    water: Option<[Vec<i32>; 2]>,
    /// In contract 2, each [`Quantity`].
    quantities: Option<[Unread; 4]>,
}

/// Values on the [`Lattice`], and their coefficients once a kit has read them.
type Unread = (Vec<f32>, OnceLock<Vec<i32>>);

impl BaseTile {
    pub(super) fn new(base: &Base, key: Key) -> BaseTile {
        let (nodes, mut quantities) = (nodes_of(key), None);
        let ([height, relief], carved) = match &base.terrain {
            Terrain::Valleys(terrain, watershed) => {
                let (land, drainage) = (land(terrain, nodes), watershed.as_ref().map(|it| it.read()));
                let carved = drainage.and_then(|it| water::carve(&it, &it.waters(nodes), nodes, &in_metres(&land[0])));
                (land, carved)
            }
            Terrain::Eroded(terrain) => {
                let lattice = Lattice::under(nodes);
                let view = terrain.view_of(&lattice);
                quantities = Some(terrain.quantities(&view).map(|values| (values.to_vec(), OnceLock::new())));
                let land = [&view.ground, &view.relief].map(|coarse| lattice.halve(coarse));
                let carved = water::carve(&**terrain, &view.waters, nodes, &in_metres(&land[0]));
                (land, carved.map(|it| Carved { distance: it.distance.clamp(-WATER_FAR, WATER_FAR), ..it }))
            }
        };
        let water = carved.as_ref().map(|carved| [fixed(&carved.distance), fixed(&carved.level)]);
        let height = carved.map_or(height, |carved| fixed(&carved.ground));
        BaseTile { nodes, height, relief, water, quantities }
    }

    /// `None` is a plane of [`Plane::elsewhere`].
    fn plane(&self, plane: Plane) -> Option<&[i32]> {
        match plane {
            Plane::Height => Some(&self.height),
            Plane::Relief => Some(&self.relief),
            Plane::WaterDistance => self.water.as_ref().map(|[distance, _]| &distance[..]),
            Plane::WaterLevel => self.water.as_ref().map(|[_, level]| &level[..]),
            Plane::Quantity(quantity) => {
                let (values, coefficients) = &self.quantities.as_ref()?[quantity as usize];
                Some(coefficients.get_or_init(|| Lattice::under(self.nodes).halve(values)))
            }
        }
    }
}

impl Plane {
    /// The coefficient where a tile holds none.
    pub(super) fn elsewhere(self) -> i32 {
        if matches!(self, Plane::WaterDistance) { quantise(WATER_FAR).to_bits() } else { 0 }
    }
}

fn fixed(values: &[f32]) -> Vec<i32> {
    let mut bits = vec![0; values.len()];
    map_into(&mut bits, values, |metres| quantise(metres).to_bits());
    bits
}

pub(super) fn in_metres(values: &[i32]) -> Field {
    Field::of(values, |bits| metres(Height::from_bits(bits)))
}

fn nodes_of(key: Key) -> Grid {
    let [x, z] = key.map(|index| index * SIDE as i32 * STEP + OFFSET);
    Grid { x, z, step: STEP, width: SIDE, depth: SIDE }
}

/// The coefficients at `nodes` of the height before any water is cut into it, and of the relief, in contract 1.
pub(super) fn land(terrain: &ElevationField, nodes: Grid) -> [Vec<i32>; 2] {
    let lattice = Lattice::under(nodes);
    let (elevation, relief) = terrain.ground(&lattice.batch());
    [elevation + &relief, relief].map(|coarse| lattice.halve(&coarse))
}

/// The points of the 4 m lattice that some coefficients come from.
pub(super) struct Lattice {
    nodes: Grid,
    /// The columns and rows of children that come before the coefficients.
    skip: [usize; 2],
    pub width: usize,
}

impl Lattice {
    pub(super) fn under(nodes: Grid) -> Lattice {
        // Halving starts half a coarse step in, which is one fine step. Every other coefficient can start a row.
        let skip = [nodes.x, nodes.z].map(|ticks| ((ticks - OFFSET) / STEP).rem_euclid(2) as usize);
        Lattice { nodes, skip, width: (skip[0] + nodes.width) / 2 + 2 }
    }

    /// With so many more points on every side.
    pub(super) fn grown(&self, rings: usize) -> Lattice {
        Lattice::under(self.nodes.grown(2 * rings))
    }

    pub(super) fn batch(&self) -> Batch {
        let Lattice { nodes, skip: [left, top], width } = *self;
        let origin = Point::from_ticks(nodes.x - (left as i32 + 1) * STEP, nodes.z - (top as i32 + 1) * STEP);
        let local = Grid { x: 0, z: 0, step: 2 * STEP, width, depth: (top + nodes.depth) / 2 + 2 };
        Batch::new(origin, Field::of_places(local, 0), Field::of_places(local, 1))
    }

    /// The coefficients, from a value at each point.
    pub(super) fn halve(&self, coarse: &[f32]) -> Vec<i32> {
        let Lattice { nodes, skip: [left, top], width } = *self;
        let fine = pyramid::halve(&fixed(coarse), width);
        let rows = fine.chunks_exact(2 * width).skip(top).take(nodes.depth);
        Vec::from_iter(rows.map(|row| &row[left..][..nodes.width])).concat()
    }
}

/// Writes one plane's coefficients at `nodes` into `values`, from the tiles that hold any.
pub(super) fn gather(plane: Plane, nodes: Grid, values: &mut [i32], base: &Base) {
    base.watch().inspect(|watch| watch.note(plane, nodes));
    for (tile_z, from_row, to_row, rows) in pieces(nodes.z, nodes.depth) {
        for (tile_x, from_column, to_column, columns) in pieces(nodes.x, nodes.width) {
            let tile = base.tile([tile_x, tile_z]);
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
