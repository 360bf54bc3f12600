//! Finding the edit that takes a world's ground past the height limit.

use seamkit_contract::{ChunkPos, EditId, Fault, FaultKind, Point, may_pass_limit};

use crate::error::ChunkError;
use crate::layout::Extent;
use crate::world::World;

/// Ground that an edit takes too far from zero.
pub(crate) struct Excess {
    /// The edit's place in the list, from 0.
    pub edit: usize,
    pub at: Point,
    /// The metres that the ground would have.
    pub height: f32,
}

impl World {
    /// Some ground that the edits take past the limit, under one of them or anywhere.
    ///
    /// Only chunks whose edits could add up to the limit are built, which in most worlds is none.
    pub(crate) fn excess(&self, under: Option<EditId>) -> Option<Excess> {
        if self.edits().is_empty() {
            return None;
        }
        let (extent, before) = (self.extent(), *self.unedited_bounds.get_or_init(|| unedited_bounds(self)));
        let suspects = may_pass_limit(self.edits(), under, [extent.at, extent.last()], before);
        suspects.into_iter().find_map(|pos: ChunkPos| match self.unverified_chunk(pos) {
            Err(ChunkError::Kit(Fault { at, kind: FaultKind::EditOverflow { edit, height, .. }, .. })) => {
                Some(Excess { edit, at, height })
            }
            _ => None,
        })
    }
}

/// The loose limits of the base, which take no measuring, with the kits' declared reach.
fn unedited_bounds(world: &World) -> [f32; 2] {
    let (low, high) = world.base().height_bounds(Extent::ENDLESS.at, Extent::ENDLESS.size).into_inner();
    let kits = world.blocks().map(|(block, _)| block.recipe().description());
    kits.fold([low, high], |[least, most], kit| [least.min(low - kit.drop), most.max(high + kit.rise)])
}
