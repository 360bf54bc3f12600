//! The `[[block]]` tables.

use seamkit_contract::{ChunkPos, Pitch, Registry};
use toml::Spanned;

use super::grammar::Form;
use super::grammar::read::table;
use super::problem::Problem;
use super::recipe::RecipeTable;
use super::values::{PLACE, Size};
use crate::error::WorldError;
use crate::layout::{Extent, Placement};

table! {
    /// One `[[block]]` as it was written.
    pub(crate) struct BlockTable("this block") {
        /// The block's lowest chunk, as [x, z]
        at: Spanned<ChunkPos> = PLACE;
        /// Chunks a side, or [x, z]
        size: Spanned<Size> = Size::OF_CHUNKS, default 1;
        /// Metres between vertices, if not the world's
        pitch: Option<Pitch> = Form::Pitch;
        ..recipe: RecipeTable
    }
}

impl BlockTable {
    /// The block, with the world's pitch unless it names its own.
    pub(crate) fn placement(&self, world_pitch: Pitch, registry: &Registry) -> Result<Placement, Problem> {
        Ok(Placement::new(self.recipe.resolve(registry)?, self.extent(), self.pitch.unwrap_or(world_pitch)))
    }

    fn extent(&self) -> Extent {
        Extent::new(*self.at.get_ref(), self.size.get_ref().0)
    }
}

/// Points at the tables that keep `blocks` from making a world.
pub(crate) fn explain(error: &WorldError, blocks: &[BlockTable]) -> Problem {
    let problem = Problem::of_file(error);
    let mark_chunks = |problem: Problem, index: usize| {
        let extent = blocks[index].extent();
        problem.mark(blocks[index].at.span(), format!("block {} covers {} to {}", index + 1, extent.at, extent.last()))
    };
    match *error {
        WorldError::Empty => problem
            .help("add a `[[block]]` with a `kit` and an `at`, such as `at = [0, 0]`; or a `[map]` or an `[auto]`"),
        WorldError::EmptyBlock { block } | WorldError::TooLarge { block, .. } => problem
            .mark(blocks[block].size.span(), "")
            .help("make blocks smaller or fewer; `size` counts chunks of 64 m, not metres"),
        WorldError::TooFar { block, .. } => mark_chunks(problem, block).help("move it inwards, or make it smaller"),
        WorldError::Overlap { blocks: [earlier, later], .. } => {
            mark_chunks(mark_chunks(problem, later), earlier).help("move one with `at`, or shrink it with `size`")
        }
        WorldError::Kit(ref fault) => {
            let of_kit = |block: &&BlockTable| block.recipe.kit.get_ref().trim().eq_ignore_ascii_case(&fault.kit);
            // A fault in setting up lies in the middle of its block.
            let holds = |block: &&BlockTable| block.extent().chunks().any(|chunk| chunk == fault.at.chunk());
            blocks
                .iter()
                .filter(of_kit)
                .find(holds)
                .into_iter()
                .fold(problem, |problem, block| problem.mark(block.recipe.kit.span(), ""))
        }
    }
}
