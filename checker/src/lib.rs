//! Proves that seamkit kits join with a height difference of exactly zero.
//!
//! The checker builds real chunks and meshes, and compares their bits. In a kit's own tests it is one call:
//!
//! ```no_run
//! # let registry = seamkit_kits::bundled();
//! seamkit_checker::assert_kit(&registry, "forest");
//! ```
//!
//! A [`Checker`] returns a [`Report`] as data, for kits or for a whole world. [`Check::ALL`] lists what it looks for.

mod assert;
mod checker;
mod checks;
#[cfg(feature = "cli")]
pub mod cli;
mod error;
mod finding;
mod imprint;
mod job;
pub mod judge;
mod process;
mod quiet;
mod report;
pub mod reproduce;
mod sample;
mod snapshot;
mod struck;
mod survey;
mod sweep;
mod tally;

pub use assert::assert_kit;
#[cfg(feature = "kit-files")]
pub use assert::assert_packs_alike;
pub use checker::Checker;
pub use error::CheckError;
pub use finding::Finding;
pub use report::{Pair, Report};
pub use seamkit_report::{Check, Reading, Severity};
pub use seamkit_world::NameError;
pub use snapshot::{assert_snapshot, compare_with_snapshot, hold_to_snapshot};
