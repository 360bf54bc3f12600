//! Says what the checker cannot: whether the grid shows, and whether the land is dull.
//!
//! ```
//! let forest = seamkit_kits::bundled().get("forest").unwrap();
//! let verdict = seamkit_checker::judge::kit(&forest, 0..6)?;
//! assert!(verdict.passed(), "{verdict}");
//! # Ok::<(), seamkit_checker::judge::JudgeError>(())
//! ```
//!
//! For any other world, take the [`Scores`] of each seed and collect them into a [`Verdict`].

mod blur;
mod boxes;
mod dullness;
mod grid;
mod measure;
mod moments;
mod plot;
mod repetition;
mod scores;
mod showcase;
mod verdict;

pub use measure::{Limit, Measure};
pub use scores::Scores;
use seamkit_contract::{Contract, Recipe};
use seamkit_world::{ChunkError, WorldError};
pub use showcase::{showcase, showcase_in};
pub use verdict::{Figure, Verdict};

/// How many seeds the limits are meant for. Single seeds of good and bad land overlap.
pub const SEEDS: u64 = 6;

/// Judges a kit by its [`showcase`] under each of these seeds, in the lowest contract that it works in.
///
/// # Errors
/// If the kit breaks the contract.
pub fn kit(recipe: &Recipe, seeds: impl IntoIterator<Item = u64>) -> Result<Verdict, JudgeError> {
    kit_in(recipe, recipe.description().contract, seeds)
}

/// [`kit`] in this contract.
///
/// # Errors
/// If the kit breaks the contract, or does not work in it.
pub fn kit_in(
    recipe: &Recipe,
    contract: Contract,
    seeds: impl IntoIterator<Item = u64>,
) -> Result<Verdict, JudgeError> {
    seeds.into_iter().map(|seed| Scores::of(&showcase_in(recipe, contract, seed)?)).collect()
}

/// Why there is no land to judge. The checker says more about a kit that breaks the contract.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JudgeError {
    /// The blocks cannot be set up.
    #[error(transparent)]
    World(#[from] WorldError),
    /// The kit does not work in the contract that was asked for.
    #[error("kit `{kit}` needs contract {needs} or a later one; judge it in that, or name no contract")]
    #[non_exhaustive]
    Contract {
        /// The kit's name.
        kit: String,
        /// The lowest contract that it works in.
        needs: Contract,
    },
    /// A chunk cannot be built.
    #[error(transparent)]
    Chunk(#[from] ChunkError),
}
