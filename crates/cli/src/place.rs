//! Where a kit on its own is put.

use std::sync::Arc;

use seamkit_contract::{Base, CHUNK_SIZE, ChunkPos, Contract, Habitat, Landform, Pitch};
use seamkit_world::{
    Candidate, Extent, Placement, SEARCH_RADIUS, Warning, World, WorldError, elevation_under, suitable_places,
};

use crate::lone::Lone;
use crate::{Error, terminal};

/// So many suitable places are tried for one where no water cuts the clearing.
const TRIES: usize = 400;

/// [`settle`] for a block that is looked at. Unless told otherwise, it is as wide as the kit's landform needs, up to
/// `largest` chunks.
pub(crate) fn show(lone: &Lone, largest: u32) -> Result<World, Error> {
    let kit = lone.recipe.description();
    let usual = match (lone.base.contract(), kit.habitat, kit.landform) {
        (Contract::One, ..) => 3,
        (_, Habitat::Land, Landform::Range | Landform::Plateau) => 12,
        _ => 5,
    };
    let size = lone.size.unwrap_or(largest.min(usual));
    settle(lone, size, lone.pitch.unwrap_or(if size > 5 { Pitch::One } else { Pitch::Half }))
}

/// An endless world of the kit alone.
pub(crate) fn everywhere(lone: Lone) -> Result<World, Error> {
    let (kits, pitch) = (vec![Candidate::new(lone.recipe)], lone.pitch.unwrap_or(Pitch::Half));
    World::from_candidates(lone.base, Extent::ENDLESS, kits, pitch)
        .map_err(|why| Error::new(format!("{why}; or give --size")))
}

/// The world of one block, at the place that was asked for or else the nearest that suits. It prints any warnings.
pub(crate) fn settle(lone: &Lone, size: u32, pitch: Pitch) -> Result<World, Error> {
    let kit = lone.recipe.description();
    let (low, high) = kit.elevation.clone().into_inner();
    let by_biome = lone.base.contract() > Contract::One;
    let suits = format!("`{}` suits {low} to {high} m above the sea", kit.name);
    let at = match lone.at {
        Some(at) => {
            let extent = Extent::new(at, [size; 2]);
            if !extent.last().in_range() {
                let (last, limit) = (extent.last(), ChunkPos::LIMIT);
                return Err(Error::new(format!(
                    "the block reaches chunk {last}, and indices end at ±{limit}; lower --at"
                )));
            }
            let under = (!by_biome).then(|| elevation_under(&lone.base, extent).into_inner());
            if let Some((lowest, highest)) = under.filter(|&(lowest, highest)| lowest < low || highest > high) {
                terminal::note(format_args!(
                    "warning: {suits}, and the base at chunk {at} lies at {lowest:.1} to {highest:.1} m, \
                     so it may look bare or wrong; without --at, the nearest place that suits is taken"
                ));
            }
            at
        }
        None if by_biome => {
            let at = nearest(lone, size, pitch).ok_or_else(|| {
                Error::new(format!(
                    "`{}` is a {} kit, and no block of size {size} near the origin lies wholly there; name a place with \
                     --at X,Z, or try a smaller --size or --scale, or another --seed or --sea-level",
                    kit.name,
                    kit.habitat.name(),
                ))
            })?;
            terminal::note(format_args!(
                "the land near the origin that suits `{}` best is --at {},{}",
                kit.name, at.x, at.z
            ));
            at
        }
        None => {
            let at = nearest(lone, size, pitch).ok_or_else(|| {
                let metres = SEARCH_RADIUS * CHUNK_SIZE as u32;
                Error::new(format!(
                    "{suits}, and no block of size {size} within {metres} m of the origin lies wholly there; \
                     name a place with --at X,Z, or try a smaller --size, or another --seed or --sea-level"
                ))
            })?;
            terminal::note(format_args!("{suits}; the nearest such place is --at {},{}", at.x, at.z));
            at
        }
    };
    let world = world_at(lone, at, size, pitch)?;
    // In contract 1, the elevation has been spoken of above, in terms of the flags.
    let mut warnings = world.warnings();
    warnings.retain(|warning| by_biome || !matches!(warning, Warning::Unsuited { .. }));
    terminal::warn(&warnings);
    Ok(world)
}

/// The place that [`settle`] finds for the first block of a world, on that world's base.
pub(crate) fn anew(world: &World) -> Option<ChunkPos> {
    let (block, extent) = world.blocks().next()?;
    let base = Arc::new(Base::new(world.base().settings().clone()).ok()?);
    let lone = Lone { recipe: block.recipe().clone(), base, at: None, size: None, pitch: None };
    nearest(&lone, extent.size[0].max(extent.size[1]), block.pitch())
}

fn world_at(lone: &Lone, at: ChunkPos, size: u32, pitch: Pitch) -> Result<World, WorldError> {
    World::from_blocks(lone.base.clone(), vec![Placement::new(lone.recipe.clone(), Extent::new(at, [size; 2]), pitch)])
}

/// The nearest suitable place where no water cuts the clearing and no land a sea kit, or failing that the nearest of all.
fn nearest(lone: &Lone, size: u32, pitch: Pitch) -> Option<ChunkPos> {
    let spoilt = |at| world_at(lone, at, size, pitch).is_ok_and(|world| has_cut_clearing(&world) || is_aground(&world));
    let mut places = suitable_places(&lone.base, lone.recipe.description(), size).take(TRIES).peekable();
    let first = *places.peek()?;
    Some(places.find(|&at| !spoilt(at)).unwrap_or(first))
}

fn has_cut_clearing(world: &World) -> bool {
    world.blocks().filter_map(|(block, _)| block.clearing()).any(|clearing| !clearing.is_whole(world.base()))
}

/// Whether a sea kit of contract 2 has land in the chunks round it, which may reach into its block.
fn is_aground(world: &World) -> bool {
    let (around, base) = (world.extent().grown(1), world.base());
    base.contract() > Contract::One
        && world.blocks().all(|(block, _)| block.recipe().description().habitat == Habitat::Sea)
        && around.chunks().any(|pos| pos.in_range() && base.rough_altitude(pos) > 0.0)
}
