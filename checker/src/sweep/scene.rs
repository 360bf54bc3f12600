//! A small world that is made to be checked.

use std::sync::Arc;

use seamkit_contract::{Base, Blend, ChunkPos, Fault, Pitch, Recipe};
use seamkit_report::seam_checks;
use seamkit_world::{Extent, Placement, Shading, Solid, World, WorldError};

use super::atlas::{Atlas, Place};
use super::setting::Setting;
use crate::checks::{purity, triangle_ceiling, unless_faulty};
use crate::quiet::quietly;
use crate::survey::{Built, Survey, touches_another_block};
use crate::tally::{Context, Tally};

/// One, two or four blocks round a place.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub kind: Kind,
    /// Of the first block, and of those that share a side with it. The fourth of a corner is as the first.
    pub pitches: [Pitch; 2],
    pub place: Place,
    pub blend: Blend,
    pub slots: Vec<Slot>,
}

/// How the blocks of a scene lie, and what is asked of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Two blocks, the first to the west.
    AlongX,
    /// Two blocks, the first to the north.
    AlongZ,
    /// Four blocks round one vertex, row by row.
    Corner,
    /// One block.
    Lone,
    /// One block with sides and an underside, within the budget of triangles.
    Solid,
    /// One block that is built over and over.
    Purity,
}

/// One block of a scene.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub(super) setting: Setting,
    /// The kit at that setting.
    pub(super) recipe: Recipe,
    /// Chunks along x and z.
    pub(super) size: [u32; 2],
}

impl Scene {
    pub(super) fn run(&self, case: &str, atlas: &Atlas) -> Tally {
        let (base, mut tally) = (self.base(atlas), Tally::default());
        let context = self.context(case, &base);
        let worlds = self.joined(&base).and_then(|joined| Ok((joined, self.apart(&base)?)));
        let Some((world, apart)) = unless_faulty(worlds, &context, &mut tally) else { return tally };
        if self.kind == Kind::Purity
            && let Some(flaw) = unless_faulty(purity::inspect(self, &world), &context, &mut tally)
        {
            tally.note(&seam_checks::PURITY, &context, flaw);
        }
        if self.kind == Kind::Solid
            && let Some(solid) = self.solid(&base, world.extent())
        {
            tally.note(
                &seam_checks::TRIANGLE_CEILING,
                &context,
                triangle_ceiling::inspect(context.kits[0].name(), &solid),
            );
            return tally;
        }
        let needed = |&pos: &ChunkPos| apart.is_empty() || touches_another_block(&world, pos);
        let chunks: Vec<ChunkPos> = world.chunks().filter(needed).collect();
        // No kit changes which vertices make a triangle, and corners have every pitch.
        let levels = self.kind == Kind::Corner || self.pitches[0] != self.pitches[1];
        let build = |pos| Built::new(&world, &apart, pos).map(|built| if levels { built.with_levels() } else { built });
        tally.merge(Survey { world: &world, build: &build, case: &|_| case.into() }.run(&chunks, &[]))
    }

    /// A lone block as a closed solid. A kit that breaks the contract has none, and the survey finds out why.
    fn solid(&self, base: &Arc<Base>, Extent { at, size }: Extent) -> Option<Solid> {
        let build =
            || Solid::build(base.clone(), self.slots[0].recipe.clone(), at, size[0], self.pitches[0], Shading::Smooth);
        quietly(|| Ok(build().ok())).ok().flatten()
    }

    pub(super) fn base(&self, atlas: &Atlas) -> Arc<Base> {
        atlas.base(self.place.seed, self.place.sea)
    }

    pub(super) fn context<'a>(&'a self, case: &'a str, base: &'a Base) -> Context<'a> {
        let (kits, pitches) = self.slots.iter().map(|slot| &slot.recipe).zip(self.block_pitches()).unzip();
        Context { case, base, kits, pitches }
    }

    /// The world of all of the blocks.
    pub(crate) fn joined(&self, base: &Arc<Base>) -> Result<World, Fault> {
        Ok(world_of(base, self.placements().collect())?.with_blend(self.blend))
    }

    /// A world of its own for each block, if there are several. All ask for the finest pitch on their edges.
    ///
    /// Only their geometry is compared, so they are not painted or scattered on.
    fn apart(&self, base: &Arc<Base>) -> Result<Vec<World>, Fault> {
        let alone = |block: Placement| {
            let block = Placement::new(block.recipe.geometry_only(), block.extent, block.pitch);
            Ok(world_of(base, vec![block])?.with_edge_pitch(self.pitches[0].min(self.pitches[1])))
        };
        self.placements().filter(|_| self.slots.len() > 1).map(alone).collect()
    }

    fn block_pitches(&self) -> [Pitch; 4] {
        [0, 1, 1, 0].map(|n| self.pitches[n])
    }

    fn placements(&self) -> impl Iterator<Item = Placement> {
        self.slots.iter().zip(self.kind.halves_before()).zip(self.block_pitches()).map(|((slot, halves), pitch)| {
            let [dx, dz] = [0, 1].map(|axis| (slot.size[axis] * halves[axis] / 2) as i32);
            Placement::new(slot.recipe.clone(), Extent::new(self.place.at.offset(-dx, -dz), slot.size), pitch)
        })
    }
}

impl Kind {
    pub(super) const ALL: [Kind; 6] = [Kind::AlongX, Kind::AlongZ, Kind::Corner, Kind::Lone, Kind::Solid, Kind::Purity];

    pub(super) fn name(self) -> &'static str {
        ["x", "z", "corner", "lone", "solid", "purity"][self as usize]
    }

    /// For each block, how many halves of it lie before the scene's place along x and along z.
    pub(super) fn halves_before(self) -> &'static [[u32; 2]] {
        match self {
            Kind::AlongX => &[[2, 1], [0, 1]],
            Kind::AlongZ => &[[1, 2], [1, 0]],
            Kind::Corner => &[[2, 2], [0, 2], [2, 0], [0, 0]],
            Kind::Lone | Kind::Solid | Kind::Purity => &[[1, 1]],
        }
    }
}

impl Slot {
    pub(super) fn new(kit: &Recipe, setting: Setting, size: [u32; 2]) -> Slot {
        Slot { recipe: setting.apply(kit), setting, size }
    }
}

fn world_of(base: &Arc<Base>, blocks: Vec<Placement>) -> Result<World, Fault> {
    quietly(|| {
        World::from_blocks(base.clone(), blocks).map_err(|error| match error {
            WorldError::Kit(fault) => fault,
            error => unreachable!("a scene's blocks always fit together: {error}"),
        })
    })
}
