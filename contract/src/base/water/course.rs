//! The centre lines of rivers, with their widths and levels.
//!
//! Each node owns the curve from the middle of the edge that feeds it to the middle of the edge that drains it.

use std::sync::Arc;

use super::basin::Basin;
use super::drainage::{Drainage, MOST_FLOW};
use crate::base::cache::Key;
use crate::position::{ChunkPos, Point};
use crate::toolbox::math::{self, mix};
use crate::units::CHUNK_SIZE;

/// Water lies this many metres under the land that it drains.
const INCISION: f32 = 0.7;
/// At the default amount, a river rises where this many nodes drain together.
const SPRING_FLOW: f32 = 20.0;
/// The half-widths of the least and the greatest river, in metres. The least still wets an unbroken line of vertices
/// at a pitch of 4 m, which takes half the diagonal of a cell.
pub(super) const HALF_WIDTHS: [f32; 2] = [3.1, 5.2];
/// Straight pieces in one node's curve.
const PIECES: usize = 8;

/// A place on the centre line of a river.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RiverPoint {
    /// Where it is.
    pub point: Point,
    /// Metres from here to each bank.
    pub half_width: f32,
    /// The height of the water's surface, in metres.
    pub level: f32,
}

impl Drainage<'_> {
    /// The lake that a node is in: a basin that a river reaches, and that is deep or has no way out.
    pub(super) fn lake(&self, key: Key) -> Option<Arc<Basin>> {
        let basin = self.basin(key)?;
        ((basin.is_deep || self.receiver(basin.outlet).is_none()) && self.is_river(basin.outlet)).then_some(basin)
    }

    /// The level of the water at a node, before the sea holds it up.
    pub(super) fn level(&self, key: Key) -> f32 {
        self.surface(key).height - INCISION
    }

    /// The lines of the nodes that lie in a chunk.
    pub(in crate::base) fn courses_of(&self, pos: ChunkPos) -> Vec<Vec<RiverPoint>> {
        let mut lines = Vec::new();
        for key in self.lattice.nodes_within(pos.origin(), [[0.0, CHUNK_SIZE as f32]; 2]) {
            if self.node(key).point.chunk() == pos {
                self.courses(key, &mut lines);
            }
        }
        lines
    }

    /// Adds the lines that one node owns to `lines`, each running downstream.
    pub(super) fn courses(&self, key: Key, lines: &mut Vec<Vec<RiverPoint>>) {
        let node = self.node(key);
        let feeders = self.feeders(key);
        if feeders.is_empty() && !self.is_river(key) {
            return;
        }
        let middle = RiverPoint { point: node.point, half_width: self.half_width(key), level: self.level(key) };
        let Some(receiver) = self.receiver(key) else {
            // A river ends at the first node of the sea, or in a lake with no way out.
            lines.extend(feeders.iter().map(|&from| self.tributary(self.crossing(from, key), middle)));
            return;
        };
        let Some(main) = self.donors(key).max_by_key(|&from| (self.is_river(from), self.flow(from))) else { return };
        let (start, end) = (self.crossing(main, key), self.crossing(key, receiver));
        // The water is level round a confluence, so that neither river has to rise to meet the other.
        let [level_from, level_to] = if feeders.len() > 1 { [0.25, 0.75] } else { [0.5, 0.5] };
        let station = |t: f32| RiverPoint {
            point: curve([start.point, node.point, end.point], t),
            half_width: mix(start.half_width, end.half_width, t),
            level: if t < 0.5 {
                mix(start.level, middle.level, math::min(t / level_from, 1.0))
            } else {
                mix(middle.level, end.level, math::max(t - level_to, 0.0) / (1.0 - level_to))
            },
        };
        lines.push(self.winding(PIECES, station));
        let joiners = feeders.into_iter().filter(|&from| from != main);
        lines.extend(joiners.map(|from| self.tributary(self.crossing(from, key), station(0.5))));
    }

    /// Whether a river runs through a node. A spring that would at once join another river is only a stub, and is none.
    pub(super) fn is_river(&self, key: Key) -> bool {
        let flows = |key: Key| f32::from(self.flow(key)) >= self.spring_flow();
        let joins_larger = || {
            let larger = |other: Key| (self.flow(other), other) > (self.flow(key), key);
            self.receiver(key).is_some_and(|to| self.donors(to).any(larger))
        };
        flows(key) && (self.donors(key).any(flows) || self.basin(key).is_some() || !joins_larger())
    }

    fn spring_flow(&self) -> f32 {
        math::min(SPRING_FLOW / self.rivers.amount, f32::from(MOST_FLOW) - 8.0)
    }

    /// The rivers that run into a node.
    fn feeders(&self, key: Key) -> Vec<Key> {
        self.donors(key).filter(|&from| self.is_river(from)).collect()
    }

    /// A river opens from nothing over its first two nodes, and then grows with the root of its flow.
    fn half_width(&self, key: Key) -> f32 {
        let (beyond, span) =
            (f32::from(self.flow(key)) - self.spring_flow(), f32::from(MOST_FLOW) - self.spring_flow());
        if beyond < 0.0 {
            return 0.0;
        }
        let opening = math::min((beyond + 2.0) / 3.0, 1.0);
        self.rivers.size * opening * mix(HALF_WIDTHS[0], HALF_WIDTHS[1], (beyond / span) * (2.0 - beyond / span))
    }

    /// The station in the middle of the edge from one node to its receiver.
    fn crossing(&self, from: Key, to: Key) -> RiverPoint {
        // The share of the edge's fall that is still to come: none into a lake, and little into a confluence.
        let left = match self.lake(to) {
            Some(_) => 0.0,
            None if self.feeders(to).len() > 1 => 0.2,
            None => 0.5,
        };
        let ends = [from, to].map(|key| self.node(key).point);
        RiverPoint {
            point: between(ends[0], ends[1], 0.5),
            half_width: self.half_width(from),
            level: mix(self.level(to), self.level(from), left),
        }
    }

    /// A line that falls to the level of `end` well before it gets there.
    fn tributary(&self, start: RiverPoint, end: RiverPoint) -> Vec<RiverPoint> {
        self.winding(PIECES / 2, |t| RiverPoint {
            point: between(start.point, end.point, t),
            half_width: start.half_width,
            level: mix(start.level, end.level, math::min(2.0 * t, 1.0)),
        })
    }

    fn winding(&self, pieces: usize, station: impl Fn(f32) -> RiverPoint) -> Vec<RiverPoint> {
        let stations = (0..=pieces).map(|n| station(n as f32 / pieces as f32));
        stations
            .map(|it| RiverPoint { point: self.meander(it.point), level: math::max(it.level, self.sea), ..it })
            .collect()
    }
}

/// The point `t` of the way from one to another; exactly each of them at 0 and 1.
pub(in crate::base) fn between(from: Point, to: Point, t: f32) -> Point {
    let [dx, dz] = to.relative_to(from);
    if t == 1.0 { to } else { from.offset(dx * t, dz * t) }
}

/// A quadratic Bezier curve.
pub(in crate::base) fn curve([from, control, to]: [Point; 3], t: f32) -> Point {
    between(between(from, control, t), between(control, to, t), t)
}
