//! A layout of rectangular blocks.

use std::collections::BTreeMap;

use seamkit_contract::{CHUNK_SIZE, ChunkPos, Contract, Middle, Pitch, Recipe, sort};

use super::setups::Setups;
use super::{Layout, LayoutKind, MOST_CHUNKS, Owners};
use crate::error::WorldError;
use crate::layout::Extent;

/// A rectangular block, as a world is asked for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Placement {
    /// The kit and its knobs.
    pub recipe: Recipe,
    /// The chunks that it holds.
    pub extent: Extent,
    /// The distance between its vertices.
    pub pitch: Pitch,
}

impl Placement {
    /// A block of this kit over these chunks.
    pub fn new(recipe: Recipe, extent: Extent, pitch: Pitch) -> Placement {
        Placement { recipe, extent, pitch }
    }
}

impl Layout {
    pub(crate) fn of_rectangles(placements: Vec<Placement>, contract: Contract) -> Result<Layout, WorldError> {
        let mut owners = claim_chunks(&placements)?;
        // Nothing downstream may depend on the order in which the blocks were listed.
        let mut sorted: Vec<(usize, Placement)> = placements.into_iter().enumerate().collect();
        sort::by_key(&mut sorted, |(_, placement)| placement.extent.at);
        let mut ranks = vec![0; sorted.len()];
        sorted.iter().enumerate().for_each(|(rank, &(listed, _))| ranks[listed] = rank);
        owners.values_mut().for_each(|owner| *owner = ranks[*owner]);
        let mut setups = Setups::for_blocks(sorted.len(), contract);
        for (_, Placement { recipe, extent, pitch }) in &sorted {
            let kind = setups.kind(recipe, *pitch);
            setups.add(kind, *extent, Some(middle(*extent)), |pos| owners.get(&pos).copied())?;
        }
        let middles = sorted.iter().map(|(_, placement)| middle(placement.extent)).collect();
        Ok(Layout::new(LayoutKind::Blocks, setups.into_blocks(), middles, Owners::Listed(owners.into())))
    }
}

fn middle(extent: Extent) -> Middle {
    let [x, z] = extent.size.map(|chunks| chunks as f32 * CHUNK_SIZE as f32 / 2.0);
    Middle { point: extent.at.origin().offset(x, z), room: x.min(z) }
}

fn claim_chunks(placements: &[Placement]) -> Result<BTreeMap<ChunkPos, usize>, WorldError> {
    let mut chunks = 0;
    for (block, Placement { extent, .. }) in placements.iter().enumerate() {
        if extent.count() == 0 {
            return Err(WorldError::EmptyBlock { block });
        }
        chunks = extent.count().saturating_add(chunks);
        if chunks > MOST_CHUNKS {
            return Err(WorldError::TooLarge { block, chunks });
        }
        if let Some(chunk) = extent.stray_corner() {
            return Err(WorldError::TooFar { block, chunk });
        }
    }
    let mut owners = BTreeMap::new();
    for (block, placement) in placements.iter().enumerate() {
        for chunk in placement.extent.chunks() {
            if let Some(earlier) = owners.insert(chunk, block) {
                return Err(WorldError::Overlap { blocks: [earlier, block], chunk });
            }
        }
    }
    if owners.is_empty() { Err(WorldError::Empty) } else { Ok(owners) }
}
