//! From a level's drainage to its valleys.

use super::geology::Geology;
use super::nodes::{Nodes, STEPS};
use super::outlets::Outlets;
use super::solve::{Drained, SEA_DEPTH};
use super::sweeps::{SINK, VALLEY};
use super::valley::{Basin, Valley, WIDEST_FLAT, distance};
use crate::base::water::between;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::math::{self, mix, ramp};

/// A node has a valley once this many nodes drain through it.
pub(super) const LEAST_CELLS: f32 = 3.0;
/// The rings round a node that its valleys depend on.
pub(super) const APRON: usize = 3;
/// How far a node strays on each axis, and a valley from its curve, as shares of the spacing.
const JITTER: f32 = 0.19;
const SWAY: f32 = 0.15;
/// Half the width of the least river, which still wets an unbroken line of vertices at a pitch of 4 m.
pub(super) const BROOK: f32 = 3.1;
/// Half the width of the greatest river in metres, at a size of 1.
const GREATEST: f32 = 90.0;
/// The flood plain of a slow river is this many of its half-widths on each side.
const PLAIN: f32 = 9.0;

/// How much water a world's catchments give.
#[derive(Clone, Copy)]
pub(super) struct Waterways {
    /// A river rises where this many square metres of rainy land drain together.
    pub spring: f32,
    /// Half the width of a river, for each metre of the root of its flow.
    pub growth: f32,
    /// The factor on all widths.
    pub size: f32,
    /// Half the width of the largest lake, in metres.
    pub lake: f32,
    /// Whether lakes come by chance. Given elevation has its own hollows.
    pub has_chance_lakes: bool,
    /// The sea's level, and minus infinity in a dry world.
    pub sea: f32,
}

impl Waterways {
    pub(super) fn half_width(&self, flow: f32) -> f32 {
        let grown = BROOK + self.growth * math::max(flow.sqrt() - self.spring.sqrt(), 0.0);
        self.size * math::min(grown, GREATEST)
    }

    /// The flow of a river that has this half width.
    pub(super) fn flow(&self, half: f32) -> f32 {
        let root = math::max(half / self.size - BROOK, 0.0) / self.growth + self.spring.sqrt();
        math::min(math::max(root * root, self.spring), f32::MAX)
    }

    /// The half width of a river that has the water of two. Where no river rises, it is that of the wider.
    pub(super) fn joined(&self, one: f32, other: f32) -> f32 {
        math::max(math::max(one, other), self.half_width(self.flow(one) + self.flow(other)))
    }

    /// The most metres that a valley's floor reaches from its centre line, on a level of this spacing that carries water.
    pub(super) fn breadth(&self, spacing: f32) -> f32 {
        math::max(self.size * GREATEST, 1.2 * math::min(self.lake, spacing)) + WIDEST_FLAT * self.widest_plain(spacing)
    }

    /// The most metres of flood plain beside a river, on a level of this spacing.
    pub(super) fn widest_plain(&self, spacing: f32) -> f32 {
        math::min(0.3 * spacing, PLAIN * self.size * GREATEST)
    }
}

/// Makes the valleys of a solved level.
pub(super) struct Network<'a> {
    pub drained: &'a Drained,
    pub outlets: &'a Outlets<'a>,
    pub waterways: Waterways,
    pub carries_water: bool,
    pub seed: Seed,
    pub geology: &'a Geology,
    /// The height from which valleys start in cirques.
    pub glaciers: f32,
}

impl Network<'_> {
    /// The valleys that these nodes own, in a tile with this core.
    pub(super) fn valleys(&self, own: Nodes, core: Nodes) -> Vec<Valley> {
        let Drained { heights, cells, lakes, .. } = self.drained;
        let mut valleys = Vec::with_capacity(own.len() / 4);
        for row in 0..own.depth {
            let first = self.drained.nodes.index(own.key(row * own.width));
            for node in first..first + own.width {
                let known = valleys.len();
                if cells[node] >= LEAST_CELLS {
                    self.add(node, &mut valleys);
                }
                if lakes.get(node) == Some(&true) {
                    let pool = Valley::pool(self.point(node), heights[node], 1.2 * own.spacing, f32::MAX, self.seed);
                    valleys.push(Valley { basin: Basin::Hollow, ..pool });
                }
                for valley in &mut valleys[known..] {
                    valley.is_in_core = core.find(self.drained.nodes.key(node)).is_some();
                }
            }
        }
        valleys
    }

    fn add(&self, node: usize, valleys: &mut Vec<Valley>) {
        let Drained { heights, receivers, cells, flows, nodes, .. } = self.drained;
        let (point, seed) = (self.point(node), self.seed_of(node));
        let feeders = || self.donors(node).filter(|&donor| cells[donor] >= LEAST_CELLS);
        let stub = |from: usize, to: Point, level: f32, mouth: f32| {
            let (start, high) = self.crossing(from, node);
            let valley = Valley { mouth, ..Valley::straight([start, to], [high, level], self.seed_of(from).nth(1)) };
            self.watered(valley, [flows[from]; 2])
        };
        if receivers[node] == SINK {
            let is_dry_land = heights[node] > self.waterways.sea - SEA_DEPTH;
            let level = math::max(heights[node], self.waterways.sea - SEA_DEPTH);
            valleys.extend(
                feeders().filter(|_| self.geology.cliff[node] <= 0.0).map(|from| stub(from, point, level, 0.1)),
            );
            if is_dry_land && feeders().any(|from| self.is_wet(from)) {
                let radius = math::max(0.3 * nodes.spacing, 4.0 * self.waterways.half_width(flows[node]));
                valleys.push(Valley::pool(
                    point,
                    level,
                    math::min(math::min(radius, nodes.spacing), self.waterways.lake),
                    flows[node],
                    seed,
                ));
            }
            return;
        }
        let heavier = |a: usize, b: usize| {
            if (cells[b] >= LEAST_CELLS, flows[b], cells[b]) > (cells[a] >= LEAST_CELLS, flows[a], cells[a]) {
                b
            } else {
                a
            }
        };
        let Some(main) = self.donors(node).reduce(heavier) else { return };
        let (start, high) = self.crossing(main, node);
        let trunk = self.outlets.of(node).filter(|_| receivers[node] == VALLEY);
        let (end, low, mouth) = match trunk {
            Some((trunk, t)) => self.mouth(node, point, trunk, t),
            None => {
                let (end, low) = self.crossing(node, nodes.beside(node, receivers[node] as usize));
                (end, low, 0.0)
            }
        };
        let is_head = cells[main] < LEAST_CELLS;
        let mut valley =
            Valley { mouth, is_head, ..Valley::new([start, point, end], [high, heights[node], low], seed) };
        if feeders().any(|from| from != main && self.is_wet(from)) {
            let calm = 6.0 + 2.5 * self.waterways.half_width(flows[node]);
            valley.confluence = math::min(calm / valley.length, math::min(0.3, 0.45 - mouth));
        }
        let [size, tarn, ..] = seed.nth(2).units();
        let is_drowned = |(trunk, t): (&Valley, f32)| {
            trunk.basin != Basin::Hollow
                && trunk.water(t) > 2.0 * trunk.half_width(t)
                && heights[node] - low < 0.12 * nodes.spacing
        };
        if self.is_lake(node) {
            valley.lake = math::min(nodes.spacing * mix(0.13, 0.28, size), self.waterways.lake);
        } else if self.carries_water && trunk.is_some_and(is_drowned) {
            (valley.basin, valley.levels[1], valley.confluence) = (Basin::Arm, low, 0.1);
            valley.lake = math::min(nodes.spacing * mix(0.2, 0.4, size), trunk.map_or(0.0, |it| it.0.lake));
        } else if self.is_cirque(node, main) {
            (valley.levels[0], valley.plain) = (heights[node], nodes.spacing * mix(0.07, 0.16, size));
            if tarn < 0.5 && self.is_wet(node) {
                valleys.push(Valley::pool(valley.point(0.15), heights[node], 1.2 * valley.plain, flows[node], seed));
            }
        }
        let (middle, level) = (valley.point(0.5), valley.levels[1]);
        valleys.push(self.watered(valley, [flows[main], flows[node]]));
        valleys.extend(feeders().filter(|&from| from != main).map(|from| stub(from, middle, level, 0.4)));
    }

    /// Where a node's valley ends in an older one, the level there, and the share of it that lies on that one's floor.
    fn mouth(&self, node: usize, point: Point, trunk: &Valley, t: f32) -> (Point, f32, f32) {
        let (middle, water) = (trunk.point(t), trunk.water(t));
        let away = math::max(distance(point, middle), 1.0);
        if self.is_wet(node) {
            (middle, trunk.level(t), math::min((water + 0.8 * trunk.plain + 8.0) / (2.0 * away), 0.42))
        } else {
            let edge = between(middle, point, math::min(water / away, 1.0));
            (edge, trunk.level(t), math::min(0.4 * trunk.plain / away, 0.42))
        }
    }

    /// A valley with its flows, and its river and flood plain if they are enough for one.
    fn watered(&self, valley: Valley, flows: [f32; 2]) -> Valley {
        let spacing = self.drained.nodes.spacing;
        let sway = if spacing > 32.0 && self.drained.strays.is_empty() {
            SWAY * math::min(valley.length, spacing)
        } else {
            0.0
        };
        let sway = sway * math::max(1.0 - 2.0 * valley.mouth, 0.4);
        if flows[1] < self.waterways.spring {
            return Valley { flows, sway, ..valley };
        }
        let half_widths = flows.map(|flow| self.waterways.half_width(flow));
        let widest = math::min(PLAIN * half_widths[1], 0.3 * spacing);
        let slowness = 0.25 * ramp(valley.gradient(), 0.12, 0.01)
            + 0.75 * ramp(valley.gradient() * half_widths[1].sqrt(), 0.05, 0.012);
        let plain = if valley.lake > 0.0 { 0.0 } else { math::max(widest * slowness, valley.plain) };
        Valley { flows, half_widths, plain, sway, spacing, river: Some(Box::default()), ..valley }
    }

    /// The middle of the edge from a node to its receiver, and the level there.
    fn crossing(&self, from: usize, to: usize) -> (Point, f32) {
        let (high, low, sea) = (self.drained.heights[from], self.drained.heights[to], self.waterways.sea - SEA_DEPTH);
        let is_still = |node: usize| self.is_lake(node) || self.drained.lakes.get(node) == Some(&true);
        let level = if is_still(from) {
            high
        } else if is_still(to) {
            low
        } else {
            math::min(math::max(0.5 * (high + low), sea), high)
        };
        (between(self.point(from), self.point(to), 0.5), level)
    }

    /// A lake fills the valley of a slow river here and there. No two touch.
    fn is_lake(&self, node: usize) -> bool {
        let Drained { heights, receivers, cells, nodes, .. } = self.drained;
        let is_lucky = |node: usize| {
            self.seed_of(node).nth(3).unit() < 0.02 + 0.09 * ramp(nodes.spacing / self.waterways.lake, 0.5, 4.0)
        };
        if !(self.is_wet(node)
            && self.waterways.has_chance_lakes
            && receivers[node] < VALLEY
            && cells[node] >= LEAST_CELLS
            && is_lucky(node))
        {
            return false;
        }
        let next = nodes.beside(node, receivers[node] as usize);
        let is_slow = heights[node] - heights[next] < 0.25 * nodes.spacing;
        is_slow && !is_lucky(next) && receivers[next] != SINK && heights[node] > self.waterways.sea + 2.0
    }

    /// High in a range, ice has left the head of a valley with a level floor.
    fn is_cirque(&self, node: usize, main: usize) -> bool {
        let Drained { heights, cells, nodes, .. } = self.drained;
        let is_high = heights[node] > self.glaciers && self.geology.plateau[node] == 0.0;
        self.carries_water && is_high && cells[main] < LEAST_CELLS && nodes.spacing < 2.0 * self.waterways.lake
    }

    fn is_wet(&self, node: usize) -> bool {
        self.drained.flows[node] >= self.waterways.spring
    }

    fn donors(&self, node: usize) -> impl Iterator<Item = usize> {
        let Drained { nodes, receivers, .. } = self.drained;
        let donor =
            move |step: usize| Some(nodes.beside(node, step)).filter(|&it| receivers[it] as usize == (step + 3) % 6);
        (0..STEPS.len()).filter_map(donor)
    }

    fn seed_of(&self, node: usize) -> Seed {
        let [i, j] = self.drained.nodes.key(node);
        self.seed.at(i, j)
    }

    fn point(&self, node: usize) -> Point {
        let (nodes, [x, z, ..]) = (self.drained.nodes, self.seed_of(node).units());
        let at_random = [x - 0.5, z - 0.5].map(|share| 2.0 * share * JITTER * nodes.spacing);
        let [x, z] = self.drained.strays.get(node).copied().unwrap_or(at_random);
        nodes.point(nodes.key(node)).offset(x, z)
    }
}
