//! What carving and repair need to know of a base's rivers and lakes.

use std::sync::Arc;

use super::carve::Waters;
use super::course::RiverPoint;
use super::repair::Repair;
use crate::base::cache::Key;
use crate::base::settings::Rivers;
use crate::field::Field;
use crate::grid::Grid;
use crate::seed::Seed;

/// Where the rivers and lakes lie. Each version of the contract finds them in its own way.
///
/// Every centre line has one owner, named by a key: a node of the drainage in contract 1, and a chunk in contract 2.
pub(in crate::base) trait Hydrography {
    fn channels(&self) -> Channels;

    /// The centre lines that a key owns.
    fn lines(&self, key: Key) -> Vec<Vec<RiverPoint>>;

    /// The water near some of the base's coefficients.
    fn waters(&self, nodes: Grid) -> Waters;

    /// The ground there before any water is cut into it, and that water.
    fn land(&self, nodes: Grid) -> (Field, Waters);

    /// A random number for each key.
    fn lot(&self, key: Key) -> u64;

    /// [`Repair::of`] a key, which it remembers. Nearly always there is none.
    fn repair(&self, key: Key) -> Option<Arc<Repair>>;
}

/// What shapes every bed and bank of a world.
#[derive(Clone, Copy)]
pub(in crate::base) struct Channels {
    pub seed: Seed,
    pub rivers: Rivers,
    /// The sea's level, and minus infinity in a dry world.
    pub sea: f32,
    /// Whether a repair may take water away from its rivers' own levels, if it must. Two can share a wide bed.
    pub may_average: bool,
}
