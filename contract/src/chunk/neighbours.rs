//! The blocks round a chunk.

use super::Blend;
use crate::block::Block;
use crate::position::ChunkPos;
use crate::version::Contract;

/// The most chunks that a block's paint and scatter reach beyond it. See [`paint_reach`].
pub const MOST_PAINT_REACH: i32 = 5;

/// How many chunks beyond a block its paint and scatter can lie.
pub fn paint_reach(block: &Block, contract: Contract) -> i32 {
    if contract == Contract::One { 1 } else { super::transition::reach(block) }
}

/// Which block holds each chunk of a square round one.
pub(super) struct Neighbours<'a> {
    /// The chunks on each side of the middle one.
    pub rings: i32,
    /// Row by row.
    pub blocks: Vec<Option<&'a Block>>,
    /// Those of the 3x3 chunks, row by row.
    pub adjacent: [Option<&'a Block>; 9],
    /// Each block whose paint can reach the middle chunk, once.
    pub painters: Vec<&'a Block>,
}

impl<'a> Neighbours<'a> {
    pub(super) fn of(
        pos: ChunkPos,
        contract: Contract,
        blend: Blend,
        block_at: &dyn Fn(ChunkPos) -> Option<&'a Block>,
    ) -> Neighbours<'a> {
        let rings = if contract != Contract::One && blend == Blend::Organic { MOST_PAINT_REACH } else { 1 };
        let side = 2 * rings + 1;
        let steps = (0..side * side).map(|n| [n % side - rings, n / side - rings]);
        let blocks = Vec::from_iter(steps.clone().map(|[dx, dz]| block_at(pos.offset(dx, dz))));
        let adjacent =
            std::array::from_fn(|n| blocks[(n / 3 + rings as usize - 1) * side as usize + n % 3 + rings as usize - 1]);
        let mut painters: Vec<&Block> = Vec::new();
        for ([dx, dz], &block) in steps.zip(&blocks).filter_map(|(step, block)| Some((step, block.as_ref()?))) {
            let is_new = !painters.iter().any(|&known| std::ptr::eq(known, block));
            if is_new && dx.abs().max(dz.abs()) <= paint_reach(block, contract) {
                painters.push(block);
            }
        }
        Neighbours { rings, blocks, adjacent, painters }
    }
}
