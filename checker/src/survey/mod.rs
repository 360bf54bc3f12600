//! Building some chunks of a world, and running the checks on each of them and on the places where they touch.

mod attribute;
pub(crate) mod build;
mod contact;
mod footing;
mod rim;
#[cfg(test)]
mod scatter_tests;
mod stand;
pub(crate) mod stream;
#[cfg(test)]
mod tests;
mod topology;
mod water;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use attribute::Attribute;
pub(crate) use build::Built;
pub(crate) use contact::Contact;
pub(crate) use footing::{Footing, ROUNDING};
use rayon::prelude::*;
pub(crate) use rim::{Face, Rim, Vertex};
use seamkit_contract::{
    BLEND_WIDTH, Blend, Block, CHUNK_SIZE, Chunk, ChunkPos, Contract, Fault, FaultKind, MOST_PAINT_REACH, Pitch, Point,
    paint_reach,
};
use seamkit_report::{Check, seam_checks};
use seamkit_world::{Mesh, World};
pub(crate) use stand::Stand;
pub(crate) use topology::{gaps, unpaired_edges, vertex_at};
pub(crate) use water::{Water, WaterEdge};

use crate::checks::{self, *};
use crate::finding::Flaw;
use crate::process::within;
use crate::struck::Struck;
use crate::tally::{Context, Tally};

/// The steps from a chunk to the neighbours that come after it, row by row. So each contact has one owner.
const LATER: [[i32; 2]; 4] = [[1, 0], [-1, 1], [0, 1], [1, 1]];

/// A look at some chunks of one world.
pub(crate) struct Survey<'a> {
    pub world: &'a World,
    /// Makes what is checked of a chunk.
    pub build: &'a (dyn Fn(ChunkPos) -> Result<Built, Fault> + Sync),
    /// The id of the case that a chunk's findings belong to.
    pub case: &'a (dyn Fn(ChunkPos) -> String + Sync),
    pub struck: &'a Struck,
}

/// What is kept of a chunk once its inside has been checked.
struct Kept {
    joined: Rim,
    apart: Option<Rim>,
    stand: Stand,
    /// Whether a cosmetic knob moves its border with another block.
    is_cracked: bool,
}

impl Survey<'_> {
    /// Checks `chunks`, and their contacts with each other and with the later of the `margin` chunks.
    pub(crate) fn run(&self, chunks: &[ChunkPos], margin: &[ChunkPos]) -> Tally {
        let visits: Vec<_> = chunks.par_iter().chain(margin).map(|&pos| (pos, self.visit(pos))).collect();
        let (mut tally, mut kept) = (Tally::default(), BTreeMap::new());
        for (n, (pos, (own, rims))) in visits.into_iter().enumerate() {
            if n < chunks.len() {
                tally = tally.merge(own);
            }
            kept.extend(rims.map(|rims| (pos, rims)));
        }
        tally.merge(chunks.par_iter().map(|&pos| self.contacts(pos, &kept)).reduce(Tally::default, Tally::merge))
    }

    /// Builds a chunk and runs the checks that need no other.
    fn visit(&self, pos: ChunkPos) -> (Tally, Option<Kept>) {
        let (mut tally, case, block) = (Tally::default(), (self.case)(pos), self.block(pos));
        if meets_struck(self.world, pos, self.struck) {
            return (tally, None);
        }
        let painters = Vec::from_iter([pos].into_iter().chain(painting(self.world, pos)));
        let built = self.struck.noting(within(&self.context(&case, &painters), || (self.build)(pos)));
        // A neighbour's paint runs in this chunk too, so the fault may be that kit's.
        let stranger = built.as_ref().err().filter(|fault| fault.kit != block.recipe().name()).and_then(|fault| {
            painting(self.world, pos)
                .find(|&near| self.world.block_at(near).is_some_and(|near| near.recipe().name() == fault.kit))
        });
        let context = self.context(&case, &[pos].into_iter().chain(stranger).collect::<Vec<_>>());
        let Some(Built { joined, flat, coarser, water, apart }) = checks::unless_faulty(built, &context, &mut tally)
        else {
            return (tally, None);
        };
        let base = build::base_under(self.world, &joined.chunk);
        let water = self.check_water(&joined.chunk, water.as_ref(), &context, &mut tally);
        let alone = |apart: &build::Meshed| match apart.chunk.is_stitched() || joined.chunk.is_stitched() {
            true => Rim::new(apart, None, &build::base_under(self.world, &apart.chunk)),
            false => Rim::new(apart, None, &base),
        };
        let kept = Kept {
            joined: Rim { water, ..Rim::new(&joined, flat.as_ref(), &base) },
            apart: apart.as_ref().map(alone),
            stand: self.check_scatter(&joined, &context, &mut tally),
            is_cracked: joined.chunk.verify_edge().is_err_and(|it| matches!(it.kind, FaultKind::CosmeticCrack { .. })),
        };
        tally.note(&seam_checks::EDGE_BASE, &context, edge_base::inspect(kept.alone()));
        if let Some(apart) = &apart {
            tally.note(&seam_checks::INDEPENDENCE, &context, independence::inspect(&apart.chunk, &joined.chunk));
        }
        if let Some(coarser) = &coarser {
            tally.note(
                &seam_checks::GROUND_CLOSED,
                &context,
                ground_closed::within(&joined.chunk, &joined.mesh, coarser),
            );
        }
        if block.clearing().is_none() && !is_edited(self.world, pos) {
            tally.note(
                &seam_checks::REACH,
                &context,
                reach::inspect(&joined.chunk, &base, block.recipe().description()),
            );
        }
        (tally, Some(kept))
    }

    /// Runs the checks on one chunk's water, and gives what its neighbours must meet.
    fn check_water(&self, chunk: &Chunk, mesh: Option<&Mesh>, context: &Context, tally: &mut Tally) -> Water {
        let base = self.world.base();
        if !is_edited(self.world, chunk.pos) {
            tally.note(&seam_checks::WATER_BURIED, context, water_buried::inspect(chunk, base));
            tally.note(&seam_checks::WATER_DRAINED, context, water_drained::inspect(chunk, base));
            if let Some(sea) = base.sea_level().filter(|_| !self.block(chunk.pos).may_move_shoreline()) {
                tally.note(&seam_checks::SHORELINE, context, shoreline::inspect(chunk, sea));
            }
            if let Some(mesh) = mesh {
                tally.note(&seam_checks::POOL_LEVEL, context, pool_level::inspect(chunk, base));
                tally.note(&seam_checks::WATER_UPHILL, context, water_uphill::inspect(chunk, mesh, base));
            }
        }
        let Some(mesh) = mesh else { return Water::default() };
        let water = Water::of(chunk, mesh);
        tally.note(&seam_checks::WATER_EDGE, context, water_edge::inspect(chunk, &water));
        water
    }

    /// Runs the checks on one chunk's scatter, and gives what its neighbours must keep clear of.
    fn check_scatter(&self, meshed: &build::Meshed, context: &Context, tally: &mut Tally) -> Stand {
        let (pos, footings) = (meshed.chunk.pos, Footing::all(meshed));
        let stand = Stand::new(pos, &footings);
        tally.note(&seam_checks::SCATTER_OWNER, context, scatter_owner::inspect(&footings));
        tally.note(&seam_checks::SCATTER_GROUND, context, scatter_ground::inspect(&footings));
        tally.note(&seam_checks::SCATTER_PLACE, context, scatter_place::inspect(&footings, self.block(pos).clearing()));
        tally.note(&seam_checks::SCATTER_SPACING, context, scatter_spacing::within(&stand));
        tally.note(&seam_checks::SCATTER_ID, context, scatter_id::within(&stand));
        stand
    }

    /// Checks where a chunk touches its later neighbours.
    fn contacts(&self, pos: ChunkPos, kept: &BTreeMap<ChunkPos, Kept>) -> Tally {
        let (mut tally, case, blend) = (Tally::default(), (self.case)(pos), self.world.blend());
        for [dx, dz] in LATER {
            let other = pos.offset(dx, dz);
            let Some((ours, theirs)) = kept.get(&pos).zip(kept.get(&other)) else { continue };
            let joined = Contact::new([&ours.joined, &theirs.joined])
                .blended(blend != Blend::None || same_block(self.world, pos, other));
            let ours_too = |near| are_kin(self.world, pos, near);
            let verdicts = if [other, pos.offset(dx, 0), pos.offset(0, dz)].into_iter().all(ours_too) {
                if (dx == 0 || dz == 0) && !same_block(self.world, pos, other) {
                    let vertices = joined.vertices().count() as u64;
                    tally.seam(joined.kits().map(String::from), vertices, seam_height::largest_difference(&joined));
                    let crack = cosmetic_knob::on_border(&joined, [pos, other].map(|it| self.block(it).recipe()));
                    tally.note(
                        &seam_checks::COSMETIC_KNOB,
                        &self.context(&case, &[pos, other]),
                        crack.filter(|_| ours.is_cracked),
                    );
                }
                // Whatever else differs near a crack follows from it.
                if ours.is_cracked || theirs.is_cracked {
                    continue;
                }
                // Inside a block, the four chunk lines that meet at a corner already tie it together.
                Vec::from_iter((dx == 0 || dz == 0).then(|| (&seam_checks::CHUNK_LINE, chunk_line::inspect(&joined))))
            } else if dx != 0 && dz != 0 {
                vec![(&seam_checks::CORNER, corner::inspect(&joined))]
            } else {
                let apart = Contact::new([ours.alone(), theirs.alone()]);
                let vertices = apart.vertices().count() as u64;
                tally.seam(apart.kits().map(String::from), vertices, seam_height::largest_difference(&apart));
                seam_verdicts(&apart, &joined)
            };
            let meshes = (dx == 0 || dz == 0).then(|| {
                [
                    (&seam_checks::GROUND_CLOSED, ground_closed::between(&joined)),
                    (&seam_checks::WATER_JOIN, water_join::inspect(&joined)),
                ]
            });
            let scatter = [
                (&seam_checks::SCATTER_SPACING, scatter_spacing::between(&ours.stand, &theirs.stand)),
                (&seam_checks::SCATTER_ID, scatter_id::between(&ours.stand, &theirs.stand)),
            ];
            for (check, flaw) in verdicts.into_iter().chain(meshes.into_iter().flatten()).chain(scatter) {
                let painted = flaw.iter().filter(|flaw| flaw.in_paint).flat_map(|flaw| painters(self.world, flaw.at));
                let involved: Vec<ChunkPos> = [pos, other].into_iter().chain(painted).collect();
                tally.note(check, &self.context(&case, &involved), flaw);
            }
        }
        tally
    }

    fn block(&self, pos: ChunkPos) -> &Block {
        self.world.block_at(pos).expect("only chunks of the world are surveyed")
    }

    fn context<'a>(&'a self, case: &'a str, chunks: &[ChunkPos]) -> Context<'a> {
        Context::of_chunks(case, self.world, chunks)
    }
}

impl Kept {
    /// The rim as built without neighbours, where there is such a build.
    fn alone(&self) -> &Rim {
        self.apart.as_ref().unwrap_or(&self.joined)
    }
}

/// Geometry must match without either side knowing of the other. Paint blends, so it is compared in the joined world.
fn seam_verdicts(apart: &Contact, joined: &Contact) -> Vec<(&'static Check, Option<Flaw>)> {
    let mut verdicts = vec![
        (&seam_checks::SEAM_HEIGHT, seam_height::inspect(apart)),
        (&seam_checks::SEAM_MESH, seam_mesh::inspect(apart)),
        (&seam_checks::SEAM_NORMAL, seam_normal::inspect(joined)),
        (&seam_checks::SEAM_FACES, seam_faces::inspect(joined)),
        (&seam_checks::SEAM_WATER, seam_water::inspect(joined)),
    ];
    verdicts.extend(joined.blended.then(|| (&seam_checks::SEAM_COLOUR, seam_colour::inspect(joined))));
    verdicts
}

/// The chunks whose paint reaches a vertex, or the far end of a face that starts there.
fn painters(world: &World, at: Point) -> impl Iterator<Item = ChunkPos> {
    let reach = match world.blend() {
        Blend::None => 0.0,
        Blend::Straight => BLEND_WIDTH as f32 + Pitch::Four.metres(),
        _ => CHUNK_SIZE as f32 - Pitch::Half.metres(),
    };
    let near =
        around(ChunkPos::default()).map(move |way| at.offset(way.x as f32 * reach, way.z as f32 * reach).chunk());
    near.chain(painting(world, at.chunk()).skip(9))
}

/// The 3x3 chunks round one, and then a chunk of each further block whose transition reaches it.
fn painting(world: &World, pos: ChunkPos) -> impl Iterator<Item = ChunkPos> + use<> {
    let (contract, mut chunks) = (world.base().contract(), Vec::from_iter(around(pos)));
    let rings = if contract != Contract::One && world.blend() == Blend::Organic { MOST_PAINT_REACH } else { 0 };
    let mut known = Vec::from_iter(chunks.iter().filter(|_| rings > 0).filter_map(|&near| world.block_at(near)));
    for [dx, dz] in (-rings..=rings).flat_map(|dz| (-rings..=rings).map(move |dx| [dx, dz])).filter(|_| rings > 0) {
        if let Some(block) = world.block_at(pos.offset(dx, dz))
            && dx.abs().max(dz.abs()) <= paint_reach(block, contract)
            && !known.iter().any(|&other| std::ptr::eq(other, block))
        {
            known.push(block);
            chunks.push(pos.offset(dx, dz));
        }
    }
    chunks.into_iter()
}

/// The chunks of the world that are not among `chunks`, and that those own a contact with.
fn margin(world: &World, chunks: &[ChunkPos]) -> Vec<ChunkPos> {
    let inside: BTreeSet<ChunkPos> = chunks.iter().copied().collect();
    let later: BTreeSet<ChunkPos> = chunks.iter().flat_map(|pos| LATER.map(|[dx, dz]| pos.offset(dx, dz))).collect();
    later.difference(&inside).copied().filter(|&pos| world.block_at(pos).is_some()).collect()
}

/// Whether an edit can change a chunk. No kit answers for what such a chunk does to water, or for its reach.
fn is_edited(world: &World, pos: ChunkPos) -> bool {
    world.block_at(pos).is_some_and(|block| world.edits().touching(pos, block.pitch()).next().is_some())
}

/// Whether a kit that has been struck off would shape or paint a chunk.
pub(crate) fn meets_struck(world: &World, pos: ChunkPos, struck: &Struck) -> bool {
    painting(world, pos).filter_map(|near| world.block_at(near)).any(|block| struck.has(block.recipe().name()))
}

/// Whether a chunk shares a side or a corner with another block.
pub(crate) fn touches_another_block(world: &World, pos: ChunkPos) -> bool {
    around(pos).any(|near| world.block_at(near).is_some() && !same_block(world, pos, near))
}

pub(crate) fn same_block(world: &World, a: ChunkPos, b: ChunkPos) -> bool {
    world.block_at(a).zip(world.block_at(b)).is_some_and(|(a, b)| std::ptr::eq(a, b))
}

/// Whether two chunks are in one block for heights, so that there is no seam between them.
pub(crate) fn are_kin(world: &World, a: ChunkPos, b: ChunkPos) -> bool {
    world.block_at(a).zip(world.block_at(b)).is_some_and(|(a, b)| a.is_kin(b, world.base().contract()))
}

fn around(pos: ChunkPos) -> impl Iterator<Item = ChunkPos> {
    (0..9).map(move |n| pos.offset(n % 3 - 1, n / 3 - 1))
}
