//! Has cargo build WebAssembly: a kit's crate into a kit file, and the programs of the ES module. It also finds
//! the kits that a command line names, which may be crates.

mod cargo;
mod error;
mod kit;
mod subject;

pub use self::cargo::{Build, Cargo};
pub use self::error::PackError;
pub use self::kit::{KitCrate, SourceTimes, type_name};
pub use self::subject::{Kits, Subject};
