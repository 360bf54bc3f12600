//! The pyramid of levels, each half the spacing of the one above, kept in tiles.
//!
//! A level drains to the valleys of the levels above, which are never far. So a few sweeps solve it, and a tile needs
//! only an apron of nodes round it. A level that carries water then has the same bits as it would if solved whole.

use std::ops::Range;
use std::sync::Arc;

use super::ErodedLand;
use super::geology::Geology;
use super::network::Network;
use super::nodes::Nodes;
use super::outlets::{FAR_FROM_PLAIN, Outlets, REACH};
use super::solve::{Drained, Effort, Problem};
use super::source::Source;
use super::sweeps;
use super::valley::Valley;
use crate::base::cache::{Cache, Key};
use crate::field::Field;
use crate::position::Point;
use crate::toolbox::math::{self, mix, ramp};

/// The metres above the sea of a flood plain at a river's mouth.
const DELTA: f32 = 1.2;
/// Soil smooths the levels whose spacing is at most this many metres.
const CREEP: f32 = 16.0;
/// The distance to the coast stops at this many metres.
pub(super) const FAR_FROM_COAST: f32 = 2000.0;
/// The sweeps that find it. Further out, the level above knows it well enough.
const COAST_SWEEPS: usize = 4;

pub(super) struct Level {
    /// In metres.
    pub spacing: f32,
    pub effort: Effort,
    /// Nodes along a tile's side.
    pub side: i32,
    /// The first node of tile `[0, 0]` on each axis.
    pub first: i32,
    pub tiles: Cache<Tile>,
}

impl Level {
    fn nodes_of(&self, key: Key) -> Nodes {
        let (first, side) = (key.map(|index| self.first + index * self.side), self.side as usize);
        Nodes { first, width: side, depth: side, spacing: self.spacing }
    }

    /// The tiles that hold some nodes, row by row.
    fn keys(&self, nodes: Nodes) -> impl Iterator<Item = Key> {
        let tile = |node: Key| node.map(|index| (index - self.first).div_euclid(self.side));
        let (first, last) = (tile(nodes.first), tile(nodes.key(nodes.len() - 1)));
        (first[1]..=last[1]).flat_map(move |j| (first[0]..=last[0]).map(move |i| [i, j]))
    }
}

/// One of the quantities that a tile holds at each node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Plane {
    Ground,
    /// The ground less the given heights, if there are any.
    Worn,
    /// The metres that the ceiling was raised, so that no river stands above its land.
    Lift,
    /// As [`Quantity::Flow`](crate::climate::Quantity::Flow).
    Flow,
    /// As [`Outlets::plain`].
    Plain,
    Coast,
    Rock,
    Plateau,
    Moisture,
    Warmth,
}

pub(super) struct Tile {
    /// One that is the same all over has one value.
    planes: [Vec<f32>; 10],
    origin: Point,
    /// The valleys that hold water, and the others. Each has the box round its floor, in metres from the origin.
    valleys: [(Vec<Valley>, Vec<Bounds>); 2],
}

/// `[low, high]` metres on each axis.
type Bounds = [[f32; 2]; 2];

/// Which valleys are wanted.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Watered = 1,
    All = 2,
}

impl ErodedLand {
    /// One plane of a level at some nodes.
    pub(super) fn gather(&self, level: usize, plane: Plane, nodes: Nodes) -> Field {
        let mut values = Field::scratch(nodes.len());
        for key in self.levels[level].keys(nodes) {
            let (tile, own) = (self.tile(level, key), self.levels[level].nodes_of(key));
            let span = |axis: usize, count: usize| {
                own.first[axis].max(nodes.first[axis])
                    ..(own.first[axis] + own.width as i32).min(nodes.first[axis] + count as i32)
            };
            let (columns, source) = (span(0, nodes.width), &tile.planes[plane as usize]);
            for j in span(1, nodes.depth) {
                let row = &mut values[nodes.index([columns.start, j])..][..columns.len()];
                match source[..] {
                    [value] => row.fill(value),
                    _ => row.copy_from_slice(&source[own.index([columns.start, j])..][..columns.len()]),
                }
            }
        }
        values
    }

    /// The tiles of some levels whose valleys' floors can reach these nodes, or come within `margin` metres.
    pub(super) fn tiles_near(&self, levels: Range<usize>, nodes: Nodes, margin: f32) -> Vec<Arc<Tile>> {
        let mut tiles = Vec::new();
        for (index, level) in levels.map(|index| (index, &self.levels[index])) {
            let floor = if level.effort.is_wet { self.waterways.breadth(level.spacing) } else { 0.0 };
            // A step along x or z is at most 1.3 columns or rows.
            let rings = (1.3 * (REACH + 0.6 + (margin + floor) / level.spacing)).ceil() as usize;
            let place = |index: i32| (f64::from(index) * f64::from(nodes.spacing / level.spacing)).floor() as i32;
            let (first, last) = (nodes.first.map(place), nodes.key(nodes.len() - 1).map(place));
            let [width, depth] = [0, 1].map(|axis| (last[axis] - first[axis] + 2) as usize);
            tiles.extend(
                level
                    .keys(Nodes { first, width, depth, spacing: level.spacing }.grown(rings))
                    .map(|key| self.tile(index, key)),
            );
        }
        tiles
    }

    fn tile(&self, level: usize, key: Key) -> Arc<Tile> {
        self.levels[level].tiles.get(key, || self.solve(level, self.levels[level].nodes_of(key)))
    }

    fn solve(&self, level: usize, own: Nodes) -> Tile {
        let (effort, seed, sea) =
            (self.levels[level].effort, self.seed.named("level").nth(own.spacing as u64), self.waterways.sea);
        let nodes = own.grown(effort.apron());
        let margin = (REACH + 1.0) * nodes.spacing + FAR_FROM_PLAIN;
        let tiles = self.tiles_near(0..level, nodes, margin);
        let origin = nodes.point(nodes.first);
        let bounds = nodes.point(nodes.key(nodes.len() - 1)).relative_to(origin).map(|far| [0.0, far]);
        let outlets = Outlets::new(nodes, valleys_near(&tiles, Kind::All, origin, bounds, margin), effort.is_wet);
        let inherited =
            |plane: Plane| (level > 0).then(|| nodes.halved(&self.gather(level - 1, plane, nodes.parents())));

        let mut geology = self.geology(nodes, effort.is_wet);
        let uneroded = geology.ceiling.clone();
        let lift = lift(&outlets, &uneroded, nodes.spacing, sea);
        let lift = inherited(Plane::Lift).map_or(lift.clone(), |inherited| inherited.max(&lift));
        geology.ceiling = geology.ceiling + &lift;
        let parent = inherited(Plane::Ground);
        let mut drained = match &self.source {
            Source::Given(given) if level == 0 => given.flood().window(nodes, &uneroded),
            _ => Problem { nodes, seed, effort, geology: &geology, outlets: &outlets, parent: parent.as_ref(), sea }
                .solve(),
        };

        let glaciers = if geology.given.is_some() { f32::INFINITY } else { 0.55 * self.proportions.climate[1] };
        let network = Network {
            drained: &drained,
            outlets: &outlets,
            waterways: self.waterways,
            carries_water: effort.is_wet,
            seed,
            geology: &geology,
            glaciers,
        };
        let mut valleys =
            if level + 1 < self.levels.len() || effort.is_wet { network.valleys(own) } else { Vec::new() };
        // A river builds its flood plain up out of the sea, as far as the coast.
        drained.heights = drained.heights.zip3(&outlets.plain, &uneroded, |height, inside, ceiling| {
            height + ramp(inside, -FAR_FROM_PLAIN, 0.0) * math::max(math::min(ceiling, sea + DELTA) - height, 0.0)
        });
        if !effort.is_wet && nodes.spacing <= CREEP {
            let blur = |rings, old: &[f32], new: &mut [f32]| sweeps::blur(nodes, rings, old, new);
            let blurred =
                sweeps::repeat(drained.heights.clone(), (2.0 * CREEP / nodes.spacing) as usize - 1, &mut 0, &blur);
            drained.heights = drained.heights.mix(&blurred, &geology.soil);
        }
        let coast = coast(&drained, sea, inherited(Plane::Coast));
        let flow = flow(&drained, &outlets, inherited(Plane::Flow));
        let worn = match &geology.given {
            Some(given) => drained.heights.zip3(&geology.floor, &uneroded, math::clamp) - given,
            None => Field::constant(nodes.len(), 0.0),
        };
        let Geology { rock, plateau, moisture, warmth, .. } = &geology;
        let planes = [&drained.heights, &worn, &lift, &flow, &outlets.plain, &coast, rock, plateau, moisture, warmth];
        let kept = |plane: &Field| {
            let plane = nodes.pick(plane, own);
            plane.even().map_or_else(|| plane.to_vec(), |value| vec![value])
        };
        let watered = Vec::from_iter(valleys.extract_if(.., |it| it.is_wet() || it.lake > 0.0));
        let valleys = [watered, valleys].map(|mut valleys| {
            valleys.shrink_to_fit();
            let boxes = valleys.iter().map(|it| it.bounds(origin, it.breadth())).collect();
            (valleys, boxes)
        });
        Tile { planes: planes.map(kept), origin, valleys }
    }
}

/// The valleys of some tiles whose floors come within `margin` metres of a box of metres from `origin`.
pub(super) fn valleys_near(
    tiles: &[Arc<Tile>],
    kind: Kind,
    origin: Point,
    bounds: Bounds,
    margin: f32,
) -> Vec<&Valley> {
    let mut near = Vec::new();
    for tile in tiles {
        // A metre more covers the rounding across a large tile.
        let (shift, margin) = (origin.relative_to(tile.origin), margin + 1.0);
        let [xs, zs] =
            [0, 1].map(|axis| [shift[axis] + bounds[axis][0] - margin, shift[axis] + bounds[axis][1] + margin]);
        let meets = |[x, z]: &Bounds| z[0] <= zs[1] && z[1] >= zs[0] && x[0] <= xs[1] && x[1] >= xs[0];
        for (valleys, boxes) in &tile.valleys[..kind as usize] {
            near.extend(valleys.iter().zip(boxes).filter(|it| meets(it.1)).map(|it| it.0));
        }
    }
    near
}

/// A coarse level does not see every hollow or bay that its valleys cross. The land is raised to carry them.
fn lift(outlets: &Outlets, ceiling: &Field, spacing: f32, sea: f32) -> Field {
    let near = outlets.away.zip(&outlets.flats, |away, flat| ramp(away, REACH * spacing, math::min(flat, spacing)));
    near.zip3(
        &outlets.levels,
        ceiling,
        |near, level, ceiling| if level > sea { near * math::max(level + 1.0 - ceiling, 0.0) } else { 0.0 },
    )
}

/// Metres to the sea's edge, negative at sea.
fn coast(Drained { nodes, heights, .. }: &Drained, sea: f32, inherited: Option<Field>) -> Field {
    let mut near = Field::constant(nodes.len(), 1e6);
    if heights.map(|height| f32::from(height < sea)).settled().even().is_none() {
        sweeps::shore(*nodes, sea, heights, &mut near);
        near = sweeps::repeat(near, COAST_SWEEPS, &mut 1, &|rings, old, new| sweeps::spread(*nodes, rings, old, new));
    }
    let known = COAST_SWEEPS as f32 * nodes.spacing;
    let inherited = inherited.unwrap_or_else(|| Field::constant(nodes.len(), FAR_FROM_COAST));
    near.zip3(&inherited, heights, |near, inherited, height| {
        let away = mix(near, math::max(inherited.abs(), known), ramp(near, 0.5 * known, known));
        math::min(away, FAR_FROM_COAST).copysign(height - sea)
    })
}

/// As [`Quantity::Flow`](crate::climate::Quantity::Flow): it grows with the logarithm of the catchment.
fn flow(drained: &Drained, outlets: &Outlets, inherited: Option<Field>) -> Field {
    let spacing = drained.nodes.spacing;
    let own = drained.cells.ramp(1.0, 9.0) * math::min(0.3 * (spacing / 8.0).sqrt(), 1.0);
    let beside = outlets.away.zip(&outlets.lengths, |away, length| {
        ramp(away, 1.1 * spacing, 0.0) * math::min(0.23 * length.sqrt().sqrt(), 1.0)
    });
    let flow = own.max(&beside).max(&outlets.plain.ramp(-8.0 - spacing, 4.0));
    inherited
        .map_or(flow.clone(), |inherited| flow.zip(&inherited, |flow, inherited| math::max(flow, 0.55 * inherited)))
}
