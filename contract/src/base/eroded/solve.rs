//! The heights and the drainage of one level.
//!
//! In land that erosion has worn to a balance, a channel's slope is the uplift over the root of its catchment. So heights
//! follow from the drainage by climbing it, and the drainage follows from the heights. A few rounds settle both.

use super::geology::{Geology, runoff};
use super::nodes::Nodes;
use super::outlets::{Outlets, REACH};
use super::sweeps::{self, LEAST_SLOPE, SINK, Terms, UNREACHED, VALLEY};
use crate::field::Field;
use crate::seed::Seed;
use crate::toolbox::gradient::hash;
use crate::toolbox::math::{self, ramp};

/// Land drains to this many metres under the sea's surface, so that its rivers really get there.
pub(super) const SEA_DEPTH: f32 = 1.5;
/// Within this many spacings of a valley, a node is its floor, and takes no water from another.
const FLOOR: f32 = 0.55;
/// Within this many, it drains to that valley and nowhere else. So no new valley crosses the way of another to an old one.
const BANK: f32 = 0.9;
const ROUNDS: usize = 2;

/// How many sweeps each stage of a level takes.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub climb: usize,
    pub gather: usize,
    /// Whether it finds the flow of water too.
    pub is_wet: bool,
}

impl Effort {
    /// The rings round a node that it depends on.
    pub(super) fn apron(self) -> usize {
        ROUNDS * (self.climb + 1 + self.gather) + if self.is_wet { self.climb } else { 0 }
    }
}

/// What a level is solved from.
pub(super) struct Problem<'a> {
    pub nodes: Nodes,
    pub seed: Seed,
    pub effort: Effort,
    pub geology: &'a Geology,
    pub outlets: &'a Outlets<'a>,
    /// The ground of the level above, unless this is the top.
    pub parent: Option<&'a Field>,
    /// The sea's level, and minus infinity in a dry world.
    pub sea: f32,
}

/// A solved level.
pub(super) struct Drained {
    pub nodes: Nodes,
    pub heights: Field,
    /// Each node's place in [`STEPS`](super::nodes::STEPS), or [`VALLEY`] or [`SINK`].
    pub receivers: Vec<i32>,
    /// How many nodes drain through each, itself among them.
    pub cells: Field,
    /// The square metres of rainy land that drain through each. It never falls downstream, and is 0 on a dry level.
    pub flows: Field,
    /// Whether each lies in a lake that fills a given hollow. It may be empty.
    pub lakes: Vec<bool>,
    /// The metres that each has moved along x and z, to lie in a given valley. If it is empty, they stray at random.
    pub strays: Vec<[f32; 2]>,
}

/// How one node meets the sea, or the valleys of the coarser levels.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Free,
    /// It may drain to a valley.
    Near,
    Bank,
    Floor,
    Sink,
}

impl Problem<'_> {
    pub(super) fn solve(&self) -> Drained {
        let Problem { nodes, effort, geology, outlets, .. } = *self;
        let plane = |value: f32| Field::constant(nodes.len(), value);
        let (lengths, roles, levels) = (self.lengths(), self.roles(), &outlets.levels);
        let beyond_plain =
            outlets.plain.map(|inside| 1.0 - 0.96 * ramp(inside, -0.5 * nodes.spacing - 4.0, 0.5 * nodes.spacing));
        let steepest = geology.slope(&plane(nodes.cell()));
        // Where a valley runs high beside a lower one, this keeps it from being left on a wall.
        let lowest = self.parent.map_or(geology.floor.clone(), |parent| {
            parent.zip3(&steepest, &geology.floor, |parent, slope, floor| {
                math::max(parent - 1.7 * nodes.spacing * slope, floor)
            })
        });
        // Beside a valley, the floor gives way to it.
        let wall =
            steepest.zip3(&outlets.away, &outlets.flats, |slope, away, flat| 1.5 * slope * math::max(away - flat, 0.0));
        let least = lowest.min(&(wall + levels));
        let (mut cells, mut rings) = (plane(2.0), 0);
        let (mut heights, mut receivers) = (plane(0.0), Vec::new());
        for _ in 0..ROUNDS {
            let slopes = geology.slope(&(&cells * nodes.cell()));
            let rise = slopes.zip(&beyond_plain, |slope, share| nodes.spacing * (slope * share + 2.0 * LEAST_SLOPE));
            let Start { ground, starts, floor, costs } = self.start(&roles, &slopes, &least, &lowest);
            let terms = Terms {
                rise: &rise,
                lengths: lengths.each_ref().map(|it| &it[..]),
                ceiling: &geology.ceiling,
                rounding: &geology.rounding,
                floor: &floor,
            };
            let climbed = sweeps::repeat(starts, effort.climb, &mut rings, &|rings, old, new| {
                sweeps::climb(nodes, rings, &terms, old, new);
            });

            rings += 1;
            // A node that has come out under its valley cannot drain there.
            let costs =
                costs.zip3(
                    &climbed,
                    levels,
                    |cost, height, level| if height < level && cost > -UNREACHED { UNREACHED } else { cost },
                );
            receivers = Vec::from_iter(
                costs
                    .iter()
                    .zip(&roles)
                    .map(|(&cost, &role)| if role == Role::Sink || cost >= UNREACHED { SINK } else { VALLEY }),
            );
            sweeps::drain(nodes, rings, &terms, &climbed, &costs, &mut receivers);
            heights =
                climbed.zip3(
                    &ground,
                    &costs,
                    |height, ground, cost| if height >= UNREACHED || cost == -UNREACHED { ground } else { height },
                );
            let one = plane(1.0);
            cells = self.gathered(&receivers, &one, &mut rings);
        }
        let flows = if effort.is_wet { self.flows(&receivers, &roles, rings - effort.gather) } else { plane(0.0) };
        Drained { nodes, heights, receivers, cells, flows, lakes: Vec::new(), strays: Vec::new() }
    }

    fn gathered(&self, receivers: &[i32], own: &Field, rings: &mut usize) -> Field {
        let sweep = |rings, old: &[f32], new: &mut [f32]| sweeps::gather(self.nodes, rings, receivers, own, old, new);
        sweeps::repeat(own.clone(), self.effort.gather, rings, &sweep)
    }

    /// A flow counts only if it is seen to reach a valley or a sink, and is then no more than any on its way.
    fn flows(&self, receivers: &[i32], roles: &[Role], mut rings: usize) -> Field {
        let mut own = self.gathered(receivers, &(runoff(&self.geology.moisture) * self.nodes.cell()), &mut rings);
        let mut ends = Field::constant(own.count(), 0.0);
        for (index, (own, end)) in
            own.iter_mut().zip(&mut ends[..]).enumerate().filter(|&(it, _)| receivers[it] >= VALLEY)
        {
            *own = match self.outlets.of(index).filter(|_| receivers[index] == VALLEY) {
                Some((valley, t)) => math::min(*own, math::mix(valley.flows[0], valley.flows[1], t)),
                None if roles[index] == Role::Sink => *own,
                None => 0.0,
            };
            *end = *own;
        }
        let sweep = |rings, old: &[f32], new: &mut [f32]| sweeps::hold(self.nodes, rings, receivers, &own, old, new);
        sweeps::repeat(ends, self.effort.climb, &mut rings, &sweep)
    }

    /// Random lengths keep the drainage from following the lattice.
    fn lengths(&self) -> [Field; 3] {
        let (nodes, mut bits) = (self.nodes, vec![0; self.nodes.len()]);
        for (j, row) in (nodes.first[1]..).zip(bits.chunks_exact_mut(nodes.width)) {
            let key = self.seed.nth(j as u64).bits() as u32;
            (nodes.first[0]..).zip(row).for_each(|(i, bits)| *bits = hash(0, 0, key ^ i as u32));
        }
        [22, 14, 6]
            .map(|shift| Field::of(&bits, |bits: u32| 0.68 + (bits >> shift & 255) as i32 as f32 * (0.64 / 255.0)))
    }

    /// The sea of the level above is sea still, unless an island is due there. Elsewhere it eats into the land.
    fn roles(&self) -> Vec<Role> {
        let (Geology { ceiling, sinks, .. }, sea) = (self.geology, self.sea);
        let is_sink = ceiling.zip3(self.parent.unwrap_or(ceiling), sinks, |ceiling, parent, sink| {
            f32::from((ceiling < sea - SEA_DEPTH) & (parent < sea - 0.3 * SEA_DEPTH)) + sink
        });
        let role = |(&away, &is_sink): (&f32, &f32)| {
            let nearness = [FLOOR, BANK, REACH].map(|spacings| usize::from(away < spacings * self.nodes.spacing));
            let role = [Role::Free, Role::Near, Role::Bank, Role::Floor][nearness[0] + nearness[1] + nearness[2]];
            if is_sink > 0.0 { Role::Sink } else { role }
        };
        self.outlets.away.iter().zip(&is_sink[..]).map(role).collect()
    }

    /// Each node as it stands before any sweep.
    fn start(&self, roles: &[Role], slopes: &Field, least: &Field, lowest: &Field) -> Start {
        let (Geology { ceiling, rounding, cliff, .. }, Outlets { away, flats, levels, .. }) =
            (self.geology, self.outlets);
        let rise = slopes.zip3(away, flats, |slope, away, flat| {
            slope * math::max(away - flat, 0.0) + (0.04 * slope + LEAST_SLOPE) * math::max(away, 0.0)
        });
        let side =
            (ceiling - levels).zip3(&rise, rounding, |room, rise, rounding| sweeps::eased(0.0, rise, room, rounding));
        let side = side.zip3(levels, least, |side, level, least| math::max(level + side, least));
        let outfall = ceiling.zip(cliff, |ceiling, cliff| math::max(ceiling, self.sea - SEA_DEPTH + cliff));
        let [unreached, settled] = [UNREACHED, -UNREACHED].map(|value| Field::constant(roles.len(), value));
        // In the order of the roles.
        let by_role = |choices: [&Field; 5]| {
            let (choices, mut chosen) = (choices.map(|it| &it[..]), Field::scratch(roles.len()));
            (0..).zip(roles).zip(&mut chosen[..]).for_each(|((n, &role), value)| *value = choices[role as usize][n]);
            chosen
        };
        Start {
            ground: by_role([self.parent.unwrap_or(ceiling), &side, &side, &side, ceiling]),
            starts: by_role([&unreached, &side, &side, &unreached, &outfall]),
            floor: by_role([lowest, least, &side, &unreached, &outfall]),
            costs: by_role([&unreached, &(rise + levels), &settled, &settled, &settled]),
        }
    }
}

struct Start {
    /// Its height, if the sweeps do not decide that.
    ground: Field,
    /// The height that its neighbours see.
    starts: Field,
    floor: Field,
    /// What a neighbour must beat to be its receiver.
    costs: Field,
}
