//! Surveying a whole world, a square of chunks at a time.

use std::collections::BTreeMap;

use seamkit_contract::ChunkPos;
use seamkit_world::{Extent, World};

use super::{Built, LATER, Survey, is_edited, margin};
use crate::error::CheckError;
use crate::sample;
use crate::struck::Struck;
use crate::sweep::parse_pos;
use crate::tally::Tally;

/// Chunks along the side of a square. Its rims take about 40 MB at 0.5 m, and its margin adds an eighth to the work.
const SQUARE: i32 = 24;

/// The squares that stand for an endless world.
const ENDLESS_SQUARES: usize = 24;

pub(crate) fn is_endless(world: &World) -> bool {
    world.extent() == Extent::ENDLESS && world.chunk_count().is_err()
}

/// The chunks that a check of a world goes through, row by row: all of them, or a sample of an endless world.
pub(crate) fn chunks(world: &World) -> Box<dyn ExactSizeIterator<Item = ChunkPos> + '_> {
    if !is_endless(world) {
        return Box::new(world.chunks());
    }
    let squares = sample::extents(world, ENDLESS_SQUARES).into_iter();
    let mut chunks = Vec::from_iter(squares.flat_map(Extent::chunks).filter(|pos| pos.in_range()));
    chunks.sort_unstable();
    Box::new(chunks.into_iter())
}

pub(crate) fn whole(world: &World, struck: &Struck, progress: &(dyn Fn(u64, u64) + Sync)) -> Tally {
    let mut chunks = chunks(world).peekable();
    let (total, mut done, mut tally) = (chunks.len() as u64, 0, Tally::default());
    tally.is_sample = is_endless(world);
    let west = world.extent().at.x;
    while let Some(top) = chunks.peek().map(|pos| pos.z) {
        let mut squares: BTreeMap<i32, Vec<ChunkPos>> = BTreeMap::new();
        while let Some(pos) = chunks.next_if(|pos| pos.z < top + SQUARE) {
            squares.entry((pos.x - west) / SQUARE).or_default().push(pos);
        }
        for square in squares.values() {
            tally = tally.merge(survey(world, square, struck));
            done += square.len() as u64;
            progress(done, total);
        }
    }
    tally
}

/// The chunk of a case whose id is `chunk/X_Z`.
pub(crate) fn chunk_of(world: &World, id: &str) -> Result<ChunkPos, CheckError> {
    let reason = match id.strip_prefix("chunk/").and_then(parse_pos) {
        Some(pos) if world.block_at(pos).is_some() => return Ok(pos),
        Some(pos) => format!("chunk {pos} is not in the world"),
        None => "a world's cases are named as `chunk/3_-1` is".into(),
    };
    Err(CheckError::Case { id: id.into(), reason })
}

/// Checks the chunks as their kits make them. Those that have or meet an edit are then checked again with the edits.
pub(crate) fn survey(world: &World, chunks: &[ChunkPos], struck: &Struck) -> Tally {
    let run = |world: &World, chunks: &[ChunkPos]| {
        let build = |pos| Built::new(world, &[], pos).map(Built::with_levels);
        let case = |pos: ChunkPos| format!("chunk/{}_{}", pos.x, pos.z);
        Survey { world, build: &build, case: &case, struck }.run(chunks, &margin(world, chunks))
    };
    let tally = Tally::of_cases(chunks.len());
    if world.edits().is_empty() {
        return tally.merge(run(world, chunks));
    }
    let meets_edit =
        |pos: &ChunkPos| [[0, 0]].iter().chain(&LATER).any(|&[dx, dz]| is_edited(world, pos.offset(dx, dz)));
    let edited = Vec::from_iter(chunks.iter().copied().filter(meets_edit));
    tally.merge(run(&world.clone().without_edits(), chunks)).merge(run(world, &edited))
}
