//! A hollow, filled until it spills.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};
use std::sync::OnceLock;

use super::drainage::{Drainage, Node};
use crate::base::cache::Key;
use crate::base::lattice::neighbours;
use crate::position::Point;

/// A flood gives up this many columns or rows from its pit, which keeps the cost of a chunk bounded.
pub(super) const FLOOD_REACH: i32 = 7;
/// It also gives up after this many nodes: a lake about 350 m across.
const MOST_NODES: usize = 96;
/// A hollow is a lake from this many nodes and metres of depth. A smaller one would look like a disc, so a river
/// crosses it on level ground instead.
const LAKE: (usize, f32) = (4, 1.6);
/// A hollow of this many nodes is a lake however shallow it is.
const WIDE_LAKE: usize = 24;

/// All the nodes that water from one pit covers before it runs over.
pub(super) struct Basin {
    /// The node that it runs over at, and whose height it fills to.
    pub spill: Key,
    pub brim: Node,
    /// The member that hands all of the basin's water to the spill.
    pub outlet: Key,
    /// Whether it is large enough to be a lake.
    pub is_deep: bool,
    /// Each member, with the next node on the way to the spill.
    ways: BTreeMap<Key, Key>,
    pub shoreline: OnceLock<Vec<[Point; 2]>>,
}

impl Basin {
    /// Floods outwards from a pit, lowest node first, until a lower node turns up. The highest met is the spill.
    pub(super) fn flood(drainage: &Drainage, pit: Key) -> Basin {
        let bottom = drainage.node(pit);
        let (mut seen, mut frontier) = (vec![pit], BinaryHeap::new());
        let (mut met, mut highest) = (vec![(bottom.rank, pit)], 0);
        loop {
            let (rank, key) = met[met.len() - 1];
            let far = (key[0] - pit[0]).abs().max((key[1] - pit[1]).abs()) > FLOOD_REACH;
            if rank < bottom.rank || far || met.len() > MOST_NODES {
                break;
            }
            for other in neighbours(key) {
                if let Err(place) = seen.binary_search(&other) {
                    seen.insert(place, other);
                    frontier.push(Reverse((drainage.node(other).rank, other)));
                }
            }
            let Reverse(next) = frontier.pop().expect("the lattice has no end");
            if next > met[highest] {
                highest = met.len();
            }
            met.push(next);
        }
        let (members, spill) = (&met[..highest], met[highest].1);
        let beside_spill = members.iter().filter(|(_, key)| neighbours(spill).contains(key));
        let outlet = beside_spill.min().expect("the flood came to the spill from a member").1;
        let brim = drainage.node(spill);
        let is_deep = (members.len() >= LAKE.0 && brim.height - bottom.height >= LAKE.1) || members.len() >= WIDE_LAKE;
        let ways = ways_out(&Vec::from_iter(members.iter().map(|&(_, key)| key)), outlet, spill);
        Basin { spill, brim, outlet, is_deep, ways, shoreline: OnceLock::new() }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = Key> {
        self.ways.keys().copied()
    }

    /// The next node on a member's way out, and `None` for a node that is no member.
    pub(super) fn downstream(&self, key: Key) -> Option<Key> {
        self.ways.get(&key).copied()
    }
}

/// The shortest way from each member to the outlet, and from there to the spill.
fn ways_out(members: &[Key], outlet: Key, spill: Key) -> BTreeMap<Key, Key> {
    let (mut ways, mut queue) = (BTreeMap::new(), VecDeque::from([outlet]));
    ways.insert(outlet, spill);
    while let Some(key) = queue.pop_front() {
        for other in neighbours(key) {
            if !ways.contains_key(&other) && members.contains(&other) {
                ways.insert(other, key);
                queue.push_back(other);
            }
        }
    }
    ways
}
