//! The pyramid of levels, each half the spacing of the one above, kept in tiles.
//!
//! A level drains to the valleys of the levels above, which are never far. So a few sweeps solve it, and a tile needs
//! only an apron of nodes round it. A level that carries water then has the same bits as it would if solved whole.
//!
//! Such a level's aprons are wide. If its tiles only abutted, each would need several of the level above, and those more
//! still. So they nest and overlap, and each is solved from just one tile of every coarser level.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::erosion::Erosion;
use super::network::Waterways;
use super::nodes::Nodes;
use super::outlets::REACH;
use super::solve::Effort;
use super::source::Source;
use super::tile::{self, Bounds, Plane, Tile};
use super::valley::Valley;
use crate::base::cache::{Cache, Key};
use crate::field::Field;
use crate::position::Point;

/// Nodes along the core of a tile that carries water, and of one that does not.
const WET_SIDE: i32 = 48;
const DRY_SIDE: i32 = 64;
/// So many tiles of the finest level are always kept, and the coarser ones that were used with them.
const FINEST_KEPT: usize = 48;

pub(super) struct Level {
    /// In metres.
    pub spacing: f32,
    pub effort: Effort,
    /// Nodes along the side of a tile's core. The cores fill the level, and each node belongs to one.
    side: i32,
    /// The first node of the core of tile `[0, 0]`, on each axis.
    first: i32,
    /// The rings that a tile holds round its core.
    overlap: usize,
    /// The most metres that a valley's floor reaches from its centre line.
    breadth: f32,
    tiles: Cache<Tile>,
}

impl Level {
    /// `finer` is the next level down, if there is one.
    pub(super) fn new(spacing: f32, effort: Effort, finer: Option<&Level>, waterways: Waterways) -> Level {
        if !effort.is_wet {
            let tiles = Cache::new(2 * FINEST_KEPT);
            return Level { spacing, effort, side: DRY_SIDE, first: 0, overlap: 0, breadth: 0.0, tiles };
        }
        // The origin lies a third of the way into a tile on every level, and so near the edge of none.
        let first = -WET_SIDE / 3 * (1 + (spacing as i32).ilog2() as i32 % 2);
        let breadth = waterways.breadth(spacing);
        let level = Level { spacing, effort, side: WET_SIDE, first, overlap: 0, breadth, tiles: Cache::new(40) };
        // Tiles of dry levels do not nest in these, so the middle of one can lie at the very edge of a core.
        let beyond_core = |finer: &Level| if finer.effort.is_wet { finer.overlap } else { finer.side as usize / 2 };
        let solved = finer.map_or(0, |finer| beyond_core(finer) + finer.effort.apron());
        Level { overlap: solved / 2 + level.rings(tile::margin(spacing / 2.0)) + 2, ..level }
    }

    fn core(&self, key: Key) -> Nodes {
        let (first, side) = (key.map(|index| self.first + index * self.side), self.side as usize);
        Nodes { first, width: side, depth: side, spacing: self.spacing }
    }

    /// The rings of nodes whose valleys' floors can come within `margin` metres of a node.
    fn rings(&self, margin: f32) -> usize {
        // A step in any direction is at most 1.15 columns or rows.
        (1.15 * (REACH + 0.6 + (margin + self.breadth) / self.spacing)).ceil() as usize
    }

    /// One tile that holds all of some nodes, or else those whose cores hold any, row by row.
    fn keys(&self, nodes: Nodes) -> Vec<Key> {
        let tile = |node: Key| node.map(|index| (index - self.first).div_euclid(self.side));
        let (first, last) = (nodes.first, nodes.key(nodes.len() - 1));
        let middle = tile([0, 1].map(|axis| (first[axis] + last[axis]) >> 1));
        let held = self.core(middle).grown(self.overlap);
        if held.find(first).and(held.find(last)).is_some() {
            return vec![middle];
        }
        let (first, last) = (tile(first), tile(last));
        (first[1]..=last[1]).flat_map(|j| (first[0]..=last[0]).map(move |i| [i, j])).collect()
    }
}

/// A tile, and whether it stands for its overlap too.
pub(super) type Part = (Arc<Tile>, bool);

/// Which valleys are wanted.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Watered = 1,
    All = 2,
}

impl Erosion {
    /// One plane of a level at some nodes.
    pub(super) fn gather(&self, index: usize, plane: Plane, nodes: Nodes) -> Field {
        let (level, mut values) = (&self.levels[index], Field::scratch(nodes.len()));
        for key in level.keys(nodes) {
            let (tile, held) = (self.tile(index, key), level.core(key).grown(level.overlap));
            let span = |axis: usize, count: usize| {
                let end = (held.first[axis] + held.width as i32).min(nodes.first[axis] + count as i32);
                held.first[axis].max(nodes.first[axis])..end
            };
            let (columns, source) = (span(0, nodes.width), &tile.planes[plane as usize]);
            for j in span(1, nodes.depth) {
                let row = &mut values[nodes.index([columns.start, j])..][..columns.len()];
                match source[..] {
                    [value] => row.fill(value),
                    _ => row.copy_from_slice(&source[held.index([columns.start, j])..][..columns.len()]),
                }
            }
        }
        values
    }

    /// The tiles of some levels whose valleys' floors can reach these nodes, or come within `margin` metres.
    pub(super) fn tiles_near(&self, levels: Range<usize>, nodes: Nodes, margin: f32) -> Vec<Part> {
        let mut tiles = Vec::new();
        if let Source::Drawn(ground) = &self.source {
            tiles.push((ground.outlets.clone(), true));
        }
        for (index, level) in levels.map(|index| (index, &self.levels[index])) {
            let place = |index: i32| (f64::from(index) * f64::from(nodes.spacing / level.spacing)).floor() as i32;
            let (first, last) = (nodes.first.map(place), nodes.key(nodes.len() - 1).map(place));
            let [width, depth] = [0, 1].map(|axis| (last[axis] - first[axis] + 2) as usize);
            let keys = level.keys(Nodes { first, width, depth, spacing: level.spacing }.grown(level.rings(margin)));
            tiles.extend(keys.iter().map(|&key| (self.tile(index, key), keys.len() == 1)));
        }
        tiles
    }

    fn tile(&self, index: usize, key: Key) -> Arc<Tile> {
        let (level, core) = (&self.levels[index], self.levels[index].core(key));
        level.tiles.get(key, || {
            // Coarse tiles are made seldom, so on a long journey their caches would go on filling for hours.
            if index + 1 == self.levels.len() && self.finest_made.fetch_add(1, Relaxed).is_multiple_of(FINEST_KEPT) {
                self.levels[..index].iter().for_each(|level| level.tiles.age());
            }
            self.solve(index, core.grown(level.overlap), core)
        })
    }
}

/// The valleys of some tiles whose floors come within `margin` metres of a box of metres from `origin`.
pub(super) fn valleys_near(tiles: &[Part], kind: Kind, origin: Point, bounds: Bounds, margin: f32) -> Vec<&Valley> {
    let mut near = Vec::new();
    for (tile, is_whole) in tiles {
        // A metre more covers the rounding across a large tile.
        let (shift, margin) = (origin.relative_to(tile.origin), margin + 1.0);
        let within =
            [0, 1].map(|axis| [shift[axis] + bounds[axis][0] - margin, shift[axis] + bounds[axis][1] + margin]);
        for valleys in &tile.valleys[..kind as usize] {
            valleys.meeting(within).filter(|it| *is_whole || it.is_in_core).for_each(|it| near.push(it));
        }
    }
    near
}
