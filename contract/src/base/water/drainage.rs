//! The drainage graph: where each node's water goes, and how much of it there is.
//!
//! Every answer is a pure function of the node, found by a bounded search and then remembered.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::basin::{Basin, FLOOD_REACH};
use super::carve::Waters;
use super::course::RiverPoint;
use super::hydrography::{Channels, Hydrography};
use super::repair::Repair;
use crate::base::batch::Batch;
use crate::base::cache::{Cache, Key, Recent};
use crate::base::elevation::ElevationField;
use crate::base::lattice::{Lattice, neighbours};
use crate::base::settings::{BaseSettings, Rivers};
use crate::base::tile;
use crate::field::Field;
use crate::grid::Grid;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::gradient::Frame;
use crate::toolbox::math;
use crate::units::quantise;

/// Nodes along the side of a cached square.
const SIDE: i32 = 8;
const _: () = assert!(FLOOD_REACH < SIDE, "a basin reaches only the squares next to its pit's");
/// Upstream nodes are counted up to this many, about 0.2 km². A river that has them is as wide as rivers get.
pub(super) const MOST_FLOW: u16 = 192;
/// A node is open sea this many metres under the surface. That is more than the relief, so rivers really get there.
const SEA_DEPTH: f32 = 1.2;
/// A node settles on the lowest of this many places, which puts it on the floor of its valley.
const TRIES: usize = 3;
/// Water lines are pushed sideways by these noises, as (metres, size). The push is too gentle to make any two cross.
const MEANDERS: [(f32, f32); 2] = [(9.0, 52.0), (1.6, 19.0)];

/// A world's drainage, and what has been worked out of it. All threads share it.
pub(in crate::base) struct Watershed {
    pub(super) lattice: Lattice,
    pub(super) rivers: Rivers,
    /// The sea's level, and minus infinity in a dry world.
    pub(super) sea: f32,
    pub(super) terrain: Arc<ElevationField>,
    meanders: [[Frame; 2]; 2],
    /// They do not depend on the sea.
    nodes: Arc<Cache<Vec<Node>>>,
    pits: Cache<Vec<Arc<Basin>>>,
    routes: Cache<Vec<Route>>,
}

/// One thread's reading of a [`Watershed`]. A tile asks about thousands of nodes, too many to take a lock for each.
pub(in crate::base) struct Drainage<'a> {
    watershed: &'a Watershed,
    recent_nodes: Recent<Vec<Node>>,
    recent_routes: Recent<Vec<Route>>,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub point: Point,
    pub height: f32,
    /// Orders nodes by height, with no ties.
    pub rank: (i32, u64),
}

/// What is known of the water at one node.
#[derive(Default)]
struct Route {
    basin: Option<Arc<Basin>>,
    receiver: OnceLock<Option<Key>>,
    flow: OnceLock<u16>,
    repair: OnceLock<Option<Arc<Repair>>>,
}

impl Watershed {
    pub(in crate::base) fn new(seed: Seed, settings: &BaseSettings, terrain: Arc<ElevationField>) -> Watershed {
        let seed = seed.named("water");
        Watershed {
            lattice: Lattice { seed, spacing: 34.0, jitter: 0.225 },
            rivers: settings.rivers,
            sea: settings.sea_level.unwrap_or(f32::NEG_INFINITY),
            terrain,
            meanders: ["x", "z"].map(|axis| [0, 1].map(|n| Frame::new(seed.named(axis).nth(n as u64), MEANDERS[n].1))),
            nodes: Cache::new(4096).into(),
            pits: Cache::new(4096),
            routes: Cache::new(2048),
        }
    }

    /// That of the same land, under another sea.
    pub(in crate::base) fn with_sea_level(&self, sea_level: Option<f32>) -> Watershed {
        Watershed {
            sea: sea_level.unwrap_or(f32::NEG_INFINITY),
            terrain: self.terrain.clone(),
            nodes: self.nodes.clone(),
            pits: Cache::new(4096),
            routes: Cache::new(2048),
            ..*self
        }
    }

    pub(in crate::base) fn read(&self) -> Drainage<'_> {
        Drainage { watershed: self, recent_nodes: Recent::new(), recent_routes: Recent::new() }
    }
}

impl Deref for Drainage<'_> {
    type Target = Watershed;

    fn deref(&self) -> &Watershed {
        self.watershed
    }
}

impl Hydrography for Drainage<'_> {
    fn channels(&self) -> Channels {
        Channels { seed: self.lattice.seed, rivers: self.rivers, sea: self.sea, may_average: false }
    }

    fn lines(&self, key: Key) -> Vec<Vec<RiverPoint>> {
        let mut lines = Vec::new();
        self.courses(key, &mut lines);
        lines
    }

    fn waters(&self, nodes: Grid) -> Waters {
        Waters::near(self, nodes)
    }

    fn land(&self, nodes: Grid) -> (Field, Waters) {
        (tile::in_metres(&tile::land(&self.terrain, nodes)[0]), self.waters(nodes))
    }

    fn lot(&self, key: Key) -> u64 {
        self.node(key).rank.1
    }

    fn repair(&self, key: Key) -> Option<Arc<Repair>> {
        self.route(key, |route| route.repair.get_or_init(|| Repair::of(self, key).map(Arc::new)).clone())
    }
}

impl Drainage<'_> {
    pub(super) fn node(&self, key: Key) -> Node {
        let (square, index) = split(key);
        self.recent_nodes.get(&self.nodes, square, || self.survey(square))[index]
    }

    pub(super) fn is_sea(&self, node: Node) -> bool {
        node.height < self.sea - SEA_DEPTH
    }

    /// The largest filled hollow that holds a node.
    pub(super) fn basin(&self, key: Key) -> Option<Arc<Basin>> {
        self.route(key, |route| route.basin.clone())
    }

    /// The node that gives this one its water level: its basin's spill, or itself.
    pub(super) fn surface(&self, key: Key) -> Node {
        self.basin(key).map_or_else(|| self.node(key), |basin| basin.brim)
    }

    /// Where a node's water goes. The sea, and the outlet of a basin with no way out, send it nowhere.
    pub(super) fn receiver(&self, key: Key) -> Option<Key> {
        self.route(key, |route| {
            *route.receiver.get_or_init(|| match &route.basin {
                Some(basin) if key == basin.outlet && self.backflow(basin.spill) == Some(key) => None,
                Some(basin) => basin.downstream(key),
                None => self.steepest_descent(key).or_else(|| self.backflow(key)),
            })
        })
    }

    /// The nodes that send their water to this one.
    pub(super) fn donors(&self, key: Key) -> impl Iterator<Item = Key> {
        neighbours(key).into_iter().filter(move |&other| self.receiver(other) == Some(key))
    }

    /// How many nodes drain through this one, itself included, up to [`MOST_FLOW`].
    pub(super) fn flow(&self, key: Key) -> u16 {
        self.route(key, |route| {
            let flow = self.count(key, MOST_FLOW).min(MOST_FLOW);
            *route.flow.get_or_init(|| flow)
        })
    }

    /// A point of a water line, moved so that the line winds.
    pub(super) fn meander(&self, point: Point) -> Point {
        let push = |[wide, tight]: &[Frame; 2]| wide.at(point) * MEANDERS[0].0 + tight.at(point) * MEANDERS[1].0;
        point.offset(push(&self.meanders[0]), push(&self.meanders[1]))
    }

    /// The true flow if it is under `enough`, and otherwise some number that is not.
    fn count(&self, key: Key, enough: u16) -> u16 {
        self.route(key, |route| {
            if let Some(&known) = route.flow.get() {
                return known;
            }
            let (mut total, mut donors) = (1, self.donors(key));
            while total < enough {
                let Some(donor) = donors.next() else { return *route.flow.get_or_init(|| total) };
                total += self.count(donor, enough - total);
            }
            total
        })
    }

    /// A lake or the sea takes the water of every node on its shore, so no river runs past one at another level.
    fn steepest_descent(&self, key: Key) -> Option<Key> {
        let node = self.node(key);
        let options = neighbours(key).into_iter().filter(|_| !self.is_sea(node)).filter_map(|other| {
            let (there, surface) = (self.node(other), self.surface(other));
            let open = self.is_sea(there) || self.basin(other).is_some_and(|basin| basin.is_deep);
            let [dx, dz] = there.point.relative_to(node.point);
            (surface.rank < node.rank).then(|| (open, (node.height - surface.height) / math::length(dx, dz), other))
        });
        options.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., other)| other)
    }

    /// A spill with nothing lower beside it sends its water back, to the outlet of one of the basins that fill to it.
    fn backflow(&self, spill: Key) -> Option<Key> {
        let basins = neighbours(spill).into_iter().filter_map(|other| self.basin(other));
        let outlet = basins.filter(|basin| basin.spill == spill).map(|basin| basin.outlet).min()?;
        self.steepest_descent(spill).is_none().then_some(outlet)
    }

    fn route<T>(&self, key: Key, read: impl FnOnce(&Route) -> T) -> T {
        let (square, index) = split(key);
        read(&self.recent_routes.get(&self.routes, square, || self.fill(square))[index])
    }

    fn survey(&self, square: Key) -> Vec<Node> {
        let (mut points, mut lots) = (Vec::new(), Vec::new());
        for key in keys(square) {
            let luck = self.lattice.seed.at(key[0], key[1]);
            for n in 0..TRIES {
                let [x, z, ..] = luck.nth(n as u64).units();
                points.push(self.lattice.displaced(key, [2.0 * x - 1.0, 2.0 * z - 1.0]));
            }
            lots.push(luck.nth(TRIES as u64).bits());
        }
        let heights = self.terrain.broad_height(&Batch::of(&points));
        let lowest = |(index, lot): (usize, u64)| {
            let lower = |best: usize, next: usize| if heights[next] < heights[best] { next } else { best };
            let best = (index * TRIES..(index + 1) * TRIES).fold(index * TRIES, lower);
            let rank = (quantise(heights[best]).to_bits(), lot);
            Node { point: points[best], height: heights[best], rank }
        };
        lots.into_iter().enumerate().map(lowest).collect()
    }

    /// The basins of one square's pits.
    fn flood(&self, square: Key) -> Vec<Arc<Basin>> {
        let is_pit = |&key: &Key| {
            let node = self.node(key);
            !self.is_sea(node) && neighbours(key).into_iter().all(|other| self.node(other).rank > node.rank)
        };
        keys(square).filter(is_pit).map(|pit| Arc::new(Basin::flood(self, pit))).collect()
    }

    /// Gives each node of a square its basin. Two basins are apart or one holds the other, so the highest is the one.
    fn fill(&self, square: Key) -> Vec<Route> {
        let mut routes: Vec<Route> = keys(square).map(|_| Route::default()).collect();
        for near in (0..9).map(|n| [square[0] + n % 3 - 1, square[1] + n / 3 - 1]) {
            for basin in self.pits.get(near, || self.flood(near)).iter() {
                for (_, index) in basin.members().map(split).filter(|(at, _)| *at == square) {
                    let known = &mut routes[index].basin;
                    if known.as_ref().is_none_or(|known| known.brim.rank < basin.brim.rank) {
                        *known = Some(basin.clone());
                    }
                }
            }
        }
        routes
    }
}

/// A node's square, and its place in that.
fn split([i, j]: Key) -> (Key, usize) {
    ([i.div_euclid(SIDE), j.div_euclid(SIDE)], (j.rem_euclid(SIDE) * SIDE + i.rem_euclid(SIDE)) as usize)
}

fn keys(square: Key) -> impl Iterator<Item = Key> {
    (0..SIDE * SIDE).map(move |n| [square[0] * SIDE + n % SIDE, square[1] * SIDE + n / SIDE])
}
