//! The top level of given elevation. A grid has an end, so it is drained whole, by flooding it from its outlets upwards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::given::Given;
use super::network::LEAST_CELLS;
use super::nodes::{Nodes, STEPS};
use super::solve::{Drained, SEA_DEPTH};
use super::sweeps::{self, SINK};
use crate::field::Field;
use crate::toolbox::math::{self, mix, ramp};
use crate::units::quantise;

/// A hollow is a lake from this many nodes and metres of depth. A river cuts its way out of a smaller one.
const LAKE: (f32, f32) = (4.0, 3.0);
/// A lake that would cover more than this share of its catchment dries up first, and so has no outlet.
const MOST_FLOODED: f32 = 0.2;
/// A canyon's slope is this many metres over the root of its catchment.
const CANYON: f32 = 30.0;

/// The drainage of every node that covers the grid.
pub(super) struct Flood {
    drained: Drained,
    /// The grid's rise over run.
    pub slopes: Field,
    /// The metres that a river has cut down into high, level land nearby.
    pub canyons: Field,
}

/// Where each node drains, and an order in which it comes after its receiver.
struct Tree {
    nodes: Nodes,
    receivers: Vec<i32>,
    order: Vec<usize>,
    /// The ground, with every hollow filled to its lowest rim.
    filled: Vec<f32>,
}

impl Flood {
    pub(super) fn of(given: &Given) -> Flood {
        let (nodes, plane) = (given.nodes, |value: f32| Field::constant(given.nodes.len(), value));
        let (heights, strays) = lowest_places(given);
        let mut slopes = sweeps::slopes(nodes, &heights);
        let mut sinks = Vec::from_iter(heights.iter().map(|&height| height < given.sea - SEA_DEPTH));
        for index in (0..nodes.len()).filter(|&index| nodes.is_outer(index)) {
            (sinks[index], slopes[index]) = (true, 0.0);
        }
        let depths = heights.zip(&slopes, |height, slope| given.depth_at(height, slope));
        // Smooth ground would drain in straight lines.
        let swells = nodes.noise(given.seed.named("swells"), &[(7.0, 1.0), (3.0, 1.0)], nodes.spacing, [0.0; 2]);
        let uneven = heights.zip3(&swells, &depths, |height, swell, depth| height + swell * (0.4 * depth + 0.05));

        let drain = |sinks: &[bool]| {
            let tree = Tree::flooding(given, &uneven, sinks);
            let brims = Tree::flooding(given, &heights, sinks).filled;
            (tree.gathered(plane(1.0)), tree.hollows(&heights, &brims), tree)
        };
        let (mut cells, mut hollows, mut tree) = drain(&sinks);
        if close_dry_hollows(&hollows, &cells, &mut sinks) {
            (cells, hollows, tree) = drain(&sinks);
        }
        let flows = tree.gathered(given.runoff(&given.climate(nodes, &heights)[0], &slopes) * nodes.cell());
        let has_lake = |node: usize| {
            let Hollow { count, depth, .. } = hollows.at[hollows.of[node]];
            count >= LAKE.0 && depth >= LAKE.1 && flows[hollows.of[node]] >= given.spring
        };
        let mut lakes = Vec::from_iter((0..nodes.len()).map(|node| hollows.is_under[node] && has_lake(node)));
        let brim = |node: usize| hollows.at[hollows.of[node]].brim;
        let shores = shores_of(nodes, &lakes, &brim);

        // Going upstream, each channel cuts as deep as its catchment lets it, but not under a lake that it runs to or past.
        let level_land = tree.gathered(slopes.ramp(0.12, 0.04));
        let (mut levels, mut canyons, mut least) = (heights.clone(), plane(0.0), plane(given.sea + 0.5));
        for (node, receiver) in tree.edges() {
            lakes[node] &= brim(node) >= least[receiver];
            if lakes[node] {
                (levels[node], least[node]) = (brim(node), brim(node));
                continue;
            }
            let valley = heights[node] - depths[node] * mix(0.25, 1.0, ramp(cells[node].sqrt(), 1.0, 5.0));
            let canyon = math::max(levels[receiver], given.sea) + CANYON / cells[node].sqrt();
            let share = if given.has_canyons { ramp(level_land[node] / cells[node], 0.35, 0.7) } else { 0.0 };
            canyons[node] = if cells[node] >= LEAST_CELLS { share * math::max(valley - canyon, 0.0) } else { 0.0 };
            least[node] = math::max(least[receiver], shores[node]);
            levels[node] = math::max(valley - canyons[node], math::min(least[node], heights[node]));
        }
        // A river or a lake's outflow cuts through whatever is in its way but a lake's shore, and a dry hollow fills.
        let cuts = |&(node, to): &(usize, usize)| (flows[node] >= given.spring || has_lake(node)) && !lakes[to];
        let shores = shores_of(nodes, &lakes, &brim);
        levels = levels.zip(&shores, math::max);
        for (node, receiver) in tree.edges().rev().filter(cuts) {
            levels[receiver] = math::max(math::min(levels[receiver], levels[node]), shores[receiver]);
        }
        tree.edges().for_each(|(node, receiver)| levels[node] = math::max(levels[node], levels[receiver]));

        let canyons = sweeps::repeat(canyons, 1, &mut 0, &|rings, old, new| sweeps::widen(nodes, rings, old, new));
        let drained = Drained { nodes, heights: levels, receivers: tree.receivers, cells, flows, lakes, strays };
        Flood { drained, slopes, canyons }
    }

    /// Its drainage at some nodes. Those beyond the grid are sinks, at these heights.
    pub(super) fn window(&self, nodes: Nodes, beyond: &Field) -> Drained {
        let (all, len) = (&self.drained, nodes.len());
        let [cells, flows] = [1.0, 0.0].map(|value| Field::constant(len, value));
        let (receivers, lakes, strays) =
            (vec![SINK; len], vec![false; len], vec![[0.0; 2]; if all.strays.is_empty() { 0 } else { len }]);
        let mut part = Drained { nodes, heights: beyond.clone(), receivers, cells, flows, lakes, strays };
        for (to, from) in (0..len).filter_map(|index| Some((index, all.nodes.find(nodes.key(index))?))) {
            (part.heights[to], part.cells[to], part.flows[to]) = (all.heights[from], all.cells[from], all.flows[from]);
            (part.receivers[to], part.lakes[to]) = (all.receivers[from], all.lakes[from]);
            if let Some(stray) = all.strays.get(from) {
                part.strays[to] = *stray;
            }
        }
        part
    }
}

/// The height of each node. In a survey each moves to the lowest of a few places, which puts it on its valley's floor.
fn lowest_places(given: &Given) -> (Field, Vec<[f32; 2]>) {
    let (nodes, mut strays) = (given.nodes, Vec::new());
    let mut heights = Field::scratch(nodes.len());
    for (index, height) in heights.iter_mut().enumerate() {
        let (point, mut best) = (nodes.point(nodes.key(index)), [0.0; 2]);
        *height = given.height(point);
        if given.is_survey {
            for way in [[0.3, 0.0], [0.0, 0.3], [-0.3, 0.0], [0.0, -0.3]].map(|way| way.map(|it| it * nodes.spacing)) {
                let there = given.height(point.offset(way[0], way[1]));
                (*height, best) = if there < *height { (there, way) } else { (*height, best) };
            }
            strays.push(best);
        }
    }
    (heights, strays)
}

/// For each node of land beside a lake, the level of that lake.
fn shores_of(nodes: Nodes, lakes: &[bool], brim: &dyn Fn(usize) -> f32) -> Field {
    let mut shores = Field::constant(nodes.len(), f32::MIN);
    for node in (0..nodes.len()).filter(|&node| lakes[node]) {
        for shore in (0..STEPS.len()).map(|step| nodes.beside(node, step)).filter(|&shore| !lakes[shore]) {
            shores[shore] = math::max(shores[shore], brim(node));
        }
    }
    shores
}

/// The hollows that water would fill on its way down a [`Tree`].
struct Hollows {
    /// For each node, the node downstream that it spills over: itself, unless it is in a hollow.
    of: Vec<usize>,
    /// The hollow behind each node.
    at: Vec<Hollow>,
    /// Whether each node lies under the brim of its hollow.
    is_under: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
struct Hollow {
    count: f32,
    depth: f32,
    bottom: usize,
    /// The height of its lowest rim.
    brim: f32,
}

/// Makes the bottom of each hollow a sink, if it is too large for its catchment to fill. Says whether any was.
fn close_dry_hollows(hollows: &Hollows, cells: &[f32], sinks: &mut [bool]) -> bool {
    let mut is_any = false;
    for (hollow, cells) in hollows.at.iter().zip(cells) {
        if hollow.depth >= 3.0 * LAKE.1 && hollow.count >= math::max(MOST_FLOODED * cells, 40.0) {
            (sinks[hollow.bottom], is_any) = (true, true);
        }
    }
    is_any
}

impl Tree {
    /// The priority flood of Barnes, Lehman and Mulla. A node drains to a lower neighbour if it has one, and else to
    /// the one that the flood came from.
    fn flooding(given: &Given, heights: &[f32], sinks: &[bool]) -> Tree {
        let (nodes, mut filled) = (given.nodes, heights.to_vec());
        let (mut receivers, mut order, mut is_seen) = (vec![SINK; nodes.len()], Vec::new(), sinks.to_vec());
        // Under a flood's surface, the lower ground is taken first.
        let entry =
            |node: usize, filled: f32| Reverse((quantise(filled).to_bits(), quantise(heights[node]).to_bits(), node));
        let mut open =
            BinaryHeap::from_iter((0..nodes.len()).filter(|&node| sinks[node]).map(|it| entry(it, heights[it])));
        while let Some(Reverse((_, _, node))) = open.pop() {
            order.push(node);
            let ([i, j], mut steepest) = (nodes.key(node), 0.0);
            for (step, other) in
                (0..).zip(STEPS).filter_map(|(step, [di, dj])| Some((step, nodes.find([i + di, j + dj])?)))
            {
                if !std::mem::replace(&mut is_seen[other], true) {
                    (filled[other], receivers[other]) = (math::max(filled[other], filled[node]), (step + 3) % 6);
                    open.push(entry(other, filled[other]));
                }
                let luck = if given.is_survey { 1.0 } else { 0.4 + given.seed.at(i, j).nth(step as u64).unit() };
                let fall = (quantise(filled[node]) - quantise(filled[other])).to_bits() as f32 * luck;
                if fall > steepest && !sinks[node] {
                    (steepest, receivers[node]) = (fall, step);
                }
            }
        }
        Tree { nodes, receivers, order, filled }
    }

    /// Each node that has a receiver with that receiver, going upstream.
    fn edges(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        let edge = |&node: &usize| {
            (self.receivers[node] != SINK).then(|| (node, self.nodes.beside(node, self.receivers[node] as usize)))
        };
        self.order.iter().filter_map(edge)
    }

    /// Each node's share, and those of all the nodes upstream.
    fn gathered(&self, mut shares: Field) -> Field {
        let sums = &mut shares[..];
        self.edges().rev().for_each(|(node, receiver)| sums[receiver] += sums[node]);
        shares
    }

    /// The tree may leave a hollow over higher ground than it need, or climb a bump that water would go round. So a
    /// hollow holds only what the ground holds, which is up to its `brims`.
    fn hollows(&self, heights: &[f32], brims: &[f32]) -> Hollows {
        let (mut of, mut at) = (Vec::from_iter(0..heights.len()), vec![Hollow::default(); heights.len()]);
        for (node, receiver) in self.edges() {
            let (spill, depth) = (of[receiver], brims[node] - heights[node]);
            if heights[spill] > heights[node] {
                of[node] = spill;
                if depth > at[spill].depth {
                    at[spill] = Hollow { count: 0.0, depth, bottom: node, brim: brims[node] };
                }
            }
        }
        let mut is_under = vec![false; heights.len()];
        for (node, &spill) in of.iter().enumerate() {
            let hollow = &mut at[spill];
            is_under[node] = heights[node] < hollow.brim && hollow.brim <= brims[node];
            hollow.count += f32::from(is_under[node]);
        }
        Hollows { of, at, is_under }
    }
}
