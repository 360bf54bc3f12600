//! Rivers and lakes. They are part of the base, so they cross every seam whole, with no look at a neighbour.
//!
//! Water runs on a graph ([`drainage`]) in which each node has one way down, so rivers can join and never cross.
//! Hollows fill to their spill ([`basin`]). The graph becomes centre lines ([`course`]) and shorelines ([`shore`]),
//! and the ground is then shaped to those ([`carve`]), so water always has a bed and banks that hold it.
//! Beside a steep fall that shaping can go wrong, which [`profile`] finds and [`repair`] puts right.

mod basin;
mod carve;
mod course;
mod drainage;
mod profile;
mod repair;
mod shore;

pub(super) use carve::carve;
pub use course::RiverPoint;
pub(super) use drainage::{Drainage, Watershed};

/// The distance to a river or a lake saturates here, in metres.
pub(crate) const WATER_FAR: f32 = 32.0;
/// No river or lake wets ground further than this many metres from its edge, and no kit moves ground nearer.
pub(crate) const WATER_MARGIN: f32 = 1.5;
/// The water's level is kept out to this many metres from its edge: past the margin and the diagonal of a 4 m cell.
pub(crate) const WATER_RIM: f32 = 9.0;
