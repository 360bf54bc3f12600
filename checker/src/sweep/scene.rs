//! A small world that is made to be checked.

use std::sync::Arc;

use seamkit_contract::{Base, Blend, ChunkPos, Content, Fault, OUTLINE_REACH, Pitch, Recipe, with_every_site};
use seamkit_report::seam_checks;
use seamkit_world::{Extent, Placement, Shading, Solid, World, WorldError};

use super::atlas::{Atlas, Place};
use super::setting::Setting;
use crate::checks::{purity, triangle_ceiling, unless_faulty};
use crate::process::within;
use crate::quiet::quietly;
use crate::struck::Struck;
use crate::survey::{Built, Survey, are_kin, touches_another_block};
use crate::tally::{Context, Tally};

/// The chunks by which a block of [`Kind::Inner`] reaches past those that are built: as far as a chunk sees its outline.
const SURROUND: i32 = OUTLINE_REACH;

/// One, two or four blocks round a place.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub kind: Kind,
    /// Of the first block, and of those that share a side with it. The fourth of a corner is as the first.
    pub pitches: [Pitch; 2],
    pub place: Place,
    pub blend: Blend,
    pub slots: Vec<Slot>,
    /// Whether the kits' rare sites are made to appear.
    pub forces_sites: bool,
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
    /// Some chunks in the middle of a wide region.
    Inner,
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
    pub(super) fn new(kind: Kind, pitches: [Pitch; 2], place: Place, blend: Blend, slots: Vec<Slot>) -> Scene {
        Scene { kind, pitches, place, blend, slots, forces_sites: false }
    }

    pub(super) fn lone(kind: Kind, slot: Slot, pitch: Pitch, place: Place) -> Scene {
        Scene::new(kind, [pitch; 2], place, Blend::Straight, vec![slot])
    }

    /// This scene with another form of its kit in each block.
    pub(crate) fn of(&self, kit: &Recipe) -> Scene {
        let slots = self.slots.iter().map(|slot| Slot::new(kit, slot.setting.clone(), slot.size));
        Scene { slots: slots.collect(), ..self.clone() }
    }

    pub(crate) fn kits(&self) -> impl Iterator<Item = &Recipe> {
        self.slots.iter().map(|slot| &slot.recipe)
    }

    /// Only such a kit can keep state: a kit file gets a fresh instance for each chunk.
    pub(crate) fn has_compiled_kit(&self) -> bool {
        self.kits().any(|kit| kit.sha256().is_none())
    }

    pub(super) fn run(&self, case: &str, atlas: &Atlas, struck: &Struck) -> Tally {
        let base = self.base(atlas);
        within(&self.context(case, &base), || self.run_on(&base, case, struck))
    }

    fn run_on(&self, base: &Arc<Base>, case: &str, struck: &Struck) -> Tally {
        let (context, mut tally) = (self.context(case, base), Tally::default());
        let worlds =
            self.joined(base).and_then(|joined| Ok((self.apart(base, |a, b| are_kin(&joined, a, b))?, joined)));
        let Some((apart, world)) = unless_faulty(struck.noting(worlds), &context, &mut tally) else { return tally };
        if self.kind == Kind::Purity
            && let Some(flaw) =
                unless_faulty(struck.noting(purity::inspect(self, &world, base, &context)), &context, &mut tally)
        {
            tally.note(&seam_checks::PURITY, &context, flaw);
        }
        if self.kind == Kind::Solid
            && let Some(solid) = self.solid(base, world.extent())
        {
            tally.note(
                &seam_checks::TRIANGLE_CEILING,
                &context,
                triangle_ceiling::inspect(context.kits[0].name(), &solid),
            );
            return tally;
        }
        // No kit changes which vertices make a triangle, and corners have every pitch.
        let levels = self.kind == Kind::Corner || self.pitches[0] != self.pitches[1];
        let build = |pos| Built::new(&world, &apart, pos).map(|built| if levels { built.with_levels() } else { built });
        tally.merge(
            Survey { world: &world, build: &build, case: &|_| case.into(), struck }.run(&self.chunks(&world), &[]),
        )
    }

    /// The chunks of its world that are built. Of several blocks, those are the ones that touch another.
    pub(crate) fn chunks(&self, world: &World) -> Vec<ChunkPos> {
        match self.slots[..] {
            [_] => self.extents().flat_map(Extent::chunks).collect(),
            _ => world.chunks().filter(|&pos| touches_another_block(world, pos)).collect(),
        }
    }

    /// A lone block as a closed solid. A kit that breaks the contract has none, and the survey finds out why.
    fn solid(&self, base: &Arc<Base>, Extent { at, size }: Extent) -> Option<Solid> {
        let build =
            || Solid::build(base.clone(), self.slots[0].recipe.clone(), at, size[0], self.pitches[0], Shading::Smooth);
        quietly(|| Ok(build().ok())).ok().flatten()
    }

    pub(crate) fn base(&self, atlas: &Atlas) -> Arc<Base> {
        atlas.base(self.place)
    }

    pub(crate) fn context<'a>(&'a self, case: &'a str, base: &'a Base) -> Context<'a> {
        let (kits, pitches) = self.slots.iter().map(|slot| &slot.recipe).zip(self.block_pitches()).unzip();
        Context { case, base, kits, pitches }
    }

    /// The world of all of the blocks.
    pub(crate) fn joined(&self, base: &Arc<Base>) -> Result<World, Fault> {
        Ok(world_of(base, self.placements().collect())?.with_blend(self.blend))
    }

    /// A world of its own for each block with its kin, if there are several blocks. All ask for the finest pitch on their edges.
    ///
    /// Only their geometry is compared, so they are not painted or scattered on.
    pub(super) fn apart(
        &self,
        base: &Arc<Base>,
        are_kin: impl Fn(ChunkPos, ChunkPos) -> bool,
    ) -> Result<Vec<World>, Fault> {
        let mut families: Vec<Vec<Placement>> = Vec::new();
        for block in self.placements().filter(|_| self.slots.len() > 1) {
            let block = Placement::new(block.recipe.geometry_only(), block.extent, block.pitch);
            match families.iter_mut().find(|family| are_kin(family[0].extent.at, block.extent.at)) {
                Some(family) => family.push(block),
                None => families.push(vec![block]),
            }
        }
        let finest = self.pitches[0].min(self.pitches[1]);
        let alone = |family| Ok(world_of(base, family)?.with_edge_pitch(finest).with_content(Content::Heights));
        families.into_iter().map(alone).collect()
    }

    fn block_pitches(&self) -> [Pitch; 4] {
        [0, 1, 1, 0].map(|n| self.pitches[n])
    }

    fn extents(&self) -> impl Iterator<Item = Extent> {
        self.slots.iter().zip(self.kind.halves_before()).map(|(slot, halves)| {
            let [dx, dz] = [0, 1].map(|axis| (slot.size[axis] * halves[axis] / 2) as i32);
            Extent::new(self.place.at.offset(-dx, -dz), slot.size)
        })
    }

    fn placements(&self) -> impl Iterator<Item = Placement> {
        self.slots.iter().zip(self.extents()).zip(self.block_pitches()).map(|((slot, extent), pitch)| {
            let recipe = if self.forces_sites { with_every_site(slot.recipe.clone()) } else { slot.recipe.clone() };
            Placement::new(recipe, if self.kind == Kind::Inner { surrounded(extent) } else { extent }, pitch)
        })
    }
}

/// An extent with [`SURROUND`] chunks round it, as far as the world goes.
fn surrounded(extent: Extent) -> Extent {
    let moved =
        |pos: ChunkPos, by: i32| [pos.x, pos.z].map(|index| (index + by).clamp(-ChunkPos::LIMIT, ChunkPos::LIMIT));
    let (first, last) = (moved(extent.at, -SURROUND), moved(extent.last(), SURROUND));
    Extent::new(ChunkPos::new(first[0], first[1]), [0, 1].map(|axis| (last[axis] - first[axis] + 1) as u32))
}

impl Kind {
    pub(super) const ALL: [Kind; 7] =
        [Kind::AlongX, Kind::AlongZ, Kind::Corner, Kind::Lone, Kind::Solid, Kind::Purity, Kind::Inner];

    pub(super) fn name(self) -> &'static str {
        ["x", "z", "corner", "lone", "solid", "purity", "inner"][self as usize]
    }

    /// For each block, how many halves of it lie before the scene's place along x and along z.
    pub(super) fn halves_before(self) -> &'static [[u32; 2]] {
        match self {
            Kind::AlongX => &[[2, 1], [0, 1]],
            Kind::AlongZ => &[[1, 2], [1, 0]],
            Kind::Corner => &[[2, 2], [0, 2], [2, 0], [0, 0]],
            Kind::Lone | Kind::Solid | Kind::Purity | Kind::Inner => &[[1, 1]],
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
