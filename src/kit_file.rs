//! Kits that are files, which run in a sandbox on wasmtime.
//!
//! A world file loads its own through `[kits]`. These are for a program that makes its worlds in code, or offers a
//! folder of kits to every world.
//!
//! ```no_run
//! let mut kits = seamkit::kits::bundled();
//! kits.insert(seamkit::kit_file::load("kits/alpine.kit")?.named("peaks")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use seamkit_kit_file::{KitFileError, from_bytes, load};
