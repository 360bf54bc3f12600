//! Proves that kits join with a height difference of exactly zero.
//!
//! The checker builds real chunks and meshes, and compares their bits. In a kit's own tests it is one call,
//! [`assert_kit`]. A [`Checker`] returns a [`Report`] as data, for kits or for a whole world, and [`Check::ALL`] lists
//! what it looks for. [`assert_snapshot`] holds a kit to its version. [`judge`] says how the ground looks, and [`tiles`] checks height tiles from any tool.

#[cfg(feature = "kit-files")]
pub use seamkit_checker::assert_packs_alike;
pub use seamkit_checker::{
    Check, CheckError, Checker, Finding, NameError, Pair, Reading, Report, Severity, assert_kit, assert_snapshot, judge,
};
#[doc(inline)]
pub use seamkit_tile_check as tiles;

/// The `checker` program, as a function of a kit registry.
#[cfg(feature = "cli")]
pub mod cli {
    pub use seamkit_checker::cli::main;
}
