//! The tables of drawn geography.

use super::problem::Problem;
use super::syntax::Tree;
use crate::world::World;

/// `world` on a base that has the file's drawn geography.
pub(crate) fn apply(_: &Tree<'_>, _: &str, world: World) -> Result<World, Problem> {
    Ok(world)
}

/// The value of `range`.
pub(crate) const RANGES: super::grammar::Form = super::grammar::Form::Text;

/// The value of `river`.
pub(crate) const RIVERS: super::grammar::Form = super::grammar::Form::Text;

/// The value of `lake`.
pub(crate) const LAKES: super::grammar::Form = super::grammar::Form::Text;

/// The value of `dry`.
pub(crate) const DRY: super::grammar::Form = super::grammar::Form::Text;
