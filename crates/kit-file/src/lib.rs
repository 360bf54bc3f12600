//! Kit files: a kit as one WebAssembly module, which any seamkit can run and none has to trust.
//!
//! The calls between a host and a kit are [`seamkit_contract::remote`]. This crate carries them over WebAssembly, and
//! knows nothing of worlds. `docs/kit-files.md` describes the format.

#[cfg(feature = "format")]
mod error;
#[cfg(feature = "format")]
mod format;
#[cfg(target_family = "wasm")]
pub mod guest;
#[cfg(all(feature = "host", not(target_family = "wasm")))]
mod host;
pub mod limits;
#[cfg(feature = "format")]
mod meter;
#[cfg(feature = "format")]
mod validate;

#[cfg(feature = "format")]
pub use self::{
    error::KitFileError,
    format::{Contents, is_kit_file, seal},
    meter::metered,
};
#[cfg(all(feature = "host", not(target_family = "wasm")))]
pub use host::{from_bytes, load, of_module};

/// The module and the name of a kit's one import: `(question, its length, room for the answer, its length)`.
pub const ASK: [&str; 2] = ["seamkit", "ask"];
/// The name of a kit's exported function, which takes the length of a call.
pub const SERVE: &str = "seamkit_serve";
