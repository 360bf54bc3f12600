//! Rivers and lakes. They are part of the base, so they cross every seam whole, with no look at a neighbour.
//!
//! In contract 1, water runs on a graph ([`drainage`]) in which each node has one way down, so rivers can join and never cross.
//! Hollows fill to their spill ([`basin`]). The graph becomes centre lines ([`course`]) and shorelines ([`shore`]),
//! and the ground is then shaped to those ([`carve`]), so water always has a bed and banks that hold it.
//! Beside a steep fall that shaping can go wrong, which [`profile`] finds and [`repair`] puts right.
//! Contract 2 has lines and shores of its own ([`hydrography`]), and shares those last steps.

mod basin;
mod carve;
mod course;
mod drainage;
mod hydrography;
mod profile;
mod repair;
mod shore;

pub(super) use carve::{Carved, Waters, carve, section};
pub use course::RiverPoint;
pub(super) use course::{between, curve};
pub(super) use drainage::Watershed;
pub(super) use hydrography::{Channels, Hydrography};
pub(super) use repair::Repair;
