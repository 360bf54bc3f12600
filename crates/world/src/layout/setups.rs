//! Setting up many blocks, of which most have the same kit and knobs as others.

use std::collections::HashMap;

use seamkit_contract::{Block, ChunkPos, Contract, Fault, Middle, Pitch, Recipe, paint_reach};

use crate::layout::Extent;

/// A block whose rectangle has more chunks than this is set up alone. There is room for few such.
const LARGEST_SHARING: u64 = 1024;

/// Makes a layout's blocks in order. Blocks of one kind share a setup, which takes some kilobytes.
///
/// Two that can scatter on one chunk never share, since a layer's address tells which of them it came from.
#[derive(Default)]
pub(super) struct Setups<'a> {
    contract: Contract,
    /// By the address of the kit's description, its name with the knobs, and the pitch.
    known: HashMap<(usize, Vec<u8>, Pitch), Kind>,
    /// For each kind, its recipe, its pitch and its setups.
    kinds: Vec<(&'a Recipe, Pitch, Vec<usize>)>,
    /// For each setup, the first block to have it, and the last that lay too near one which has it.
    setups: Vec<[usize; 2]>,
    /// The setup of each block.
    chosen: Vec<usize>,
    blocks: Vec<(Block, Extent)>,
}

/// A kit with its knobs and a pitch.
#[derive(Clone, Copy)]
pub(super) struct Kind(usize);

impl<'a> Setups<'a> {
    pub(super) fn for_blocks(count: usize, contract: Contract) -> Setups<'a> {
        Setups { contract, chosen: Vec::with_capacity(count), blocks: Vec::with_capacity(count), ..Setups::default() }
    }

    pub(super) fn kind(&mut self, recipe: &'a Recipe, pitch: Pitch) -> Kind {
        let values = Vec::from_iter(recipe.knobs().iter().map(|(_, value)| value));
        let knobs = seamkit_contract::fingerprint::bytes(&(recipe.name(), values));
        *self.known.entry((std::ptr::from_ref(recipe.description()).addr(), knobs, pitch)).or_insert_with(|| {
            self.kinds.push((recipe, pitch, Vec::new()));
            Kind(self.kinds.len() - 1)
        })
    }

    /// Makes the next block. `owner` gives the index of a chunk's block.
    pub(super) fn add(
        &mut self,
        kind: Kind,
        extent: Extent,
        middle: Option<Middle>,
        owner: impl Fn(ChunkPos) -> Option<usize>,
    ) -> Result<(), Fault> {
        let (index, (recipe, pitch, shared)) = (self.blocks.len(), &mut self.kinds[kind.0]);
        let shares = extent.count() <= LARGEST_SHARING;
        if let Some(&setup) = shared.first().filter(|_| shares) {
            let meeting = 2 * paint_reach(&self.blocks[self.setups[setup][0]].0, self.contract);
            let near = extent.grown(meeting as u32).chunks().filter_map(|pos| self.chosen.get(owner(pos)?));
            near.for_each(|&setup| self.setups[setup][1] = index);
        }
        let (setup, block) = match shared.iter().find(|&&setup| shares && self.setups[setup][1] != index) {
            Some(&setup) => (setup, self.blocks[self.setups[setup][0]].0.twin(middle)),
            None => {
                shared.extend(shares.then_some(self.setups.len()));
                self.setups.push([index; 2]);
                (self.setups.len() - 1, Block::new((*recipe).clone(), *pitch, middle)?)
            }
        };
        self.chosen.push(setup);
        self.blocks.push((block, extent));
        Ok(())
    }

    pub(super) fn into_blocks(self) -> Vec<(Block, Extent)> {
        self.blocks
    }
}
