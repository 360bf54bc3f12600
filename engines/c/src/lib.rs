//! seamkit's C interface. cbindgen writes `include/seamkit.h` from this crate, and its doc comments are that header's.
//!
//! No exported function lets a panic out: each that could panic is one call of `error::guard` or of `error::contain`.

#![allow(clippy::missing_safety_doc, reason = "all functions share the rules at the top of the header")]

#[cfg(not(panic = "unwind"))]
compile_error!("a panic must unwind to become an error; with `panic = \"abort\"` it would end the host");

mod argument;
pub mod chunk;
pub mod collider_stream;
pub mod colliders;
pub mod edit;
pub mod error;
pub mod files;
pub mod ground;
pub mod mesh;
pub mod origin;
pub mod owned;
pub mod palette;
pub mod places;
pub mod props;
pub mod query;
pub mod scene;
pub mod scene_event;
pub mod scene_settings;
pub mod terrain;
pub mod vector;
pub mod version;
