//! What kits build their ground from. Every tool is a pure function of world position and seed.

mod cells;
pub(crate) mod gradient;
mod gullies;
mod lots;
pub mod math;
pub(crate) mod noise;
mod plots;
pub mod profile;
mod sites;
pub(crate) mod spline;
mod steepness;

pub use cells::{CellFields, Cells};
pub use gullies::Gullies;
pub use lots::{Lot, LotFields};
pub use noise::Noise;
pub use plots::{Plot, PlotFields, Plots};
pub use sites::{Site, Sites, Spot};
