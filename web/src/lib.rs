//! seamkit in a browser: the live viewer and the ES module.
//!
//! This crate is the inside of `seamkit view` and `seamkit module`. None of its Rust is part of seamkit's API, and any
//! release may change it. What stays is the ES module's API, which `module/types.d.ts` declares.

#![doc(hidden)]

mod kits;
pub mod module;
mod package;
mod packet;
#[cfg(not(target_family = "wasm"))]
mod view;

pub use kits::kit_json;
pub use module::offer;
pub use package::package;
#[cfg(not(target_family = "wasm"))]
pub use view::{FindPlace, Viewer};
