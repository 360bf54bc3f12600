//! The shorelines of lakes.
//!
//! A contour of the ground itself can leak between two nodes. This line cannot: it crosses every edge that leads from
//! a member of the basin to a node outside it, about where the land there reaches the lake's level.

use super::basin::Basin;
use super::course::{between, curve};
use super::drainage::Drainage;
use crate::base::cache::Key;
use crate::base::lattice::neighbours;
use crate::position::Point;
use crate::toolbox::math;

/// Straight pieces for each edge crossed.
const PIECES: usize = 4;
/// How far along an edge the shore may lie.
const SHARE: [f32; 2] = [0.12, 0.72];
/// Where it lies on an edge with a river, which then has room to reach the lake's level.
const RIVER_SHARE: f32 = 0.3;

/// An edge from a member of a basin to a node outside it, as that member and a turn round it.
type Edge = (Key, usize);

impl Drainage<'_> {
    /// The pieces of a lake's shore, in no order. They close up into loops exactly.
    pub(super) fn shoreline<'a>(&self, lake: &'a Basin) -> &'a [[Point; 2]] {
        lake.shoreline.get_or_init(|| {
            let edges = lake.members().flat_map(|key| (0..6).map(move |turn| (key, turn)));
            let outward = edges.filter(|&(key, turn)| lake.downstream(neighbours(key)[turn]).is_none());
            let pieces = outward.flat_map(|first| {
                let second = next_edge(lake, first);
                let [a, b, c] = [first, second, next_edge(lake, second)].map(|edge| self.shore_point(lake, edge));
                let bend = [between(a, b, 0.5), b, between(b, c, 0.5)];
                (0..PIECES).map(move |n| [n, n + 1].map(|n| self.meander(curve(bend, n as f32 / PIECES as f32))))
            });
            pieces.collect()
        })
    }

    fn shore_point(&self, lake: &Basin, (key, turn): Edge) -> Point {
        let beyond = neighbours(key)[turn];
        let (wet, dry) = (self.node(key), self.node(beyond));
        let contour = (lake.brim.height - wet.height) / math::max(dry.height - wet.height, 0.01);
        let flows = (self.receiver(beyond) == Some(key) && self.is_river(beyond)) || beyond == lake.spill;
        // Some chance makes bays and points, where the contour of 34 m nodes alone would be a smooth oval.
        let chance = self.lattice.seed.at(key[0], key[1]).named("shore").nth(turn as u64).unit();
        let share = math::mix(SHARE[0], SHARE[1], math::mix(math::min(contour, 1.0), chance, 0.55));
        between(wet.point, dry.point, if flows { RIVER_SHARE } else { share })
    }
}

/// The next outward edge along the shore.
fn next_edge(lake: &Basin, (key, turn): Edge) -> Edge {
    let ahead = neighbours(key)[(turn + 1) % 6];
    if lake.downstream(ahead).is_some() { (ahead, (turn + 5) % 6) } else { (key, (turn + 1) % 6) }
}
