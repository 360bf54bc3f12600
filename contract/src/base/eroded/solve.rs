//! The heights and the drainage of one level.
//!
//! In land that erosion has worn to a balance, a channel's slope is the uplift over the root of its catchment. So heights
//! follow from the drainage by climbing it, and the drainage follows from the heights. A few rounds settle both.

use super::geology::Geology;
use super::network;
use super::nodes::Nodes;
use super::outlets::{Outlets, REACH};
use super::sweeps::{self, LEAST_SLOPE, SINK, Terms, UNREACHED, VALLEY};
use crate::field::{Field, zip_into};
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
/// A node is seldom moved by one further off than this. Where it is, dry tiles differ by a gully, and no river breaks.
const DRY_APRON: usize = 7;

/// How many sweeps each stage of a level takes.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub climb: usize,
    pub gather: usize,
    /// Whether it finds the flow of water too.
    pub is_wet: bool,
}

impl Effort {
    /// The rings round a tile that are solved with it. On a level that carries water, they are all that it depends on.
    pub(super) fn apron(self) -> usize {
        if self.is_wet { ROUNDS * (self.climb + 1 + self.gather) + self.climb + network::APRON } else { DRY_APRON }
    }

    /// The outer rings that a sweep leaves out, when so many no longer count on a level that carries water.
    fn skipped(self, rings: usize) -> usize {
        if self.is_wet { rings } else { 1 }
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

/// How one node meets the sea, or the valleys of the coarser levels. One that is free of both is 0.
#[derive(Clone, Copy)]
enum Role {
    /// It may drain to a valley.
    Near = 1,
    Bank,
    Floor,
    Sink,
}

impl Role {
    /// As a field holds it.
    const fn number(self) -> f32 {
        self as u8 as f32
    }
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
        let (mut heights, mut receivers) = (plane(0.0), vec![SINK; nodes.len()]);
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
                sweeps::climb(nodes, effort.skipped(rings), &terms, old, new);
            });

            rings += 1;
            // A node that has come out under its valley cannot drain there.
            let costs =
                costs.zip3(
                    &climbed,
                    levels,
                    |cost, height, level| if height < level && cost > -UNREACHED { UNREACHED } else { cost },
                );
            let end = |cost, role, _| if (role == Role::Sink.number()) | (cost >= UNREACHED) { SINK } else { VALLEY };
            zip_into(&mut receivers, &costs, &roles, &roles, end);
            sweeps::drain(nodes, effort.skipped(rings), &terms, &climbed, &costs, &mut receivers);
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
        let sweep = |rings, old: &[f32], new: &mut [f32]| {
            sweeps::gather(self.nodes, self.effort.skipped(rings), receivers, own, old, new);
        };
        sweeps::repeat(own.clone(), self.effort.gather, rings, &sweep)
    }

    /// A flow counts only if it is seen to reach a valley or a sink, and is then no more than any on its way.
    fn flows(&self, receivers: &[i32], roles: &[f32], mut rings: usize) -> Field {
        let mut own = self.gathered(receivers, &(&self.geology.runoff * self.nodes.cell()), &mut rings);
        own.update(&self.geology.dry, |own, dry| if dry > 0.0 { 0.0 } else { own });
        let mut ends = Field::constant(own.count(), 0.0);
        for (index, (own, end)) in
            own.iter_mut().zip(&mut ends[..]).enumerate().filter(|&(it, _)| receivers[it] >= VALLEY)
        {
            *own = match self.outlets.of(index).filter(|_| receivers[index] == VALLEY) {
                Some((valley, t)) => math::min(*own, math::mix(valley.flows[0], valley.flows[1], t)),
                None if roles[index] == Role::Sink.number() => *own,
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
    fn roles(&self) -> Field {
        let (Geology { ceiling, sinks, .. }, sea) = (self.geology, self.sea);
        let is_sink = ceiling.zip3(self.parent.unwrap_or(ceiling), sinks, |ceiling, parent, sink| {
            f32::from((ceiling < sea - SEA_DEPTH) & (parent < sea - 0.3 * SEA_DEPTH)) + sink
        });
        let (nodes, [floor, bank, near]) = (self.nodes, [FLOOR, BANK, REACH].map(|it| it * self.nodes.spacing));
        let mut roles = self.outlets.away.zip(&is_sink, |away, is_sink| {
            let nearness = f32::from(away < floor) + f32::from(away < bank) + f32::from(away < near);
            if is_sink > 0.0 { Role::Sink.number() } else { nearness }
        });
        // A sweep takes the end of one row for a neighbour of the next row's start, so those take no part.
        for row in roles.chunks_exact_mut(nodes.width) {
            for end in [0, nodes.width - 1] {
                row[end] = math::max(row[end], Role::Floor.number());
            }
        }
        roles
    }

    /// Each node as it stands before any sweep.
    fn start(&self, roles: &Field, slopes: &Field, least: &Field, lowest: &Field) -> Start {
        let (Geology { ceiling, rounding, cliff, .. }, Outlets { away, flats, levels, .. }) =
            (self.geology, self.outlets);
        let rise = slopes.zip3(away, flats, |slope, away, flat| {
            slope * math::max(away - flat, 0.0) + (0.04 * slope + LEAST_SLOPE) * math::max(away, 0.0)
        });
        let side =
            (ceiling - levels).zip3(&rise, rounding, |room, rise, rounding| sweeps::eased(0.0, rise, room, rounding));
        let side = side.zip3(levels, least, |side, level, least| math::max(level + side, least));
        let outfall = ceiling.zip(cliff, |ceiling, cliff| math::max(ceiling, self.sea - SEA_DEPTH + cliff));
        let [unreached, settled] = [UNREACHED, -UNREACHED].map(|value| Field::constant(roles.count(), value));
        // Each choice holds from its role on.
        let by_role = |free: &Field, choices: &[(Role, &Field)]| {
            choices.iter().fold(free.clone(), |so_far, &(from, choice)| {
                let from = from.number();
                roles.zip3(&so_far, choice, |role, so_far, choice| if role >= from { choice } else { so_far })
            })
        };
        let (floor, sink) = ((Role::Floor, &unreached), (Role::Sink, &outfall));
        Start {
            ground: by_role(self.parent.unwrap_or(ceiling), &[(Role::Near, &side), (Role::Sink, ceiling)]),
            starts: by_role(&unreached, &[(Role::Near, &side), floor, sink]),
            floor: by_role(lowest, &[(Role::Near, least), (Role::Bank, &side), floor, sink]),
            costs: by_role(&unreached, &[(Role::Near, &(rise + levels)), (Role::Bank, &settled)]),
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
