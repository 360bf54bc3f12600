//! The `seamkit` command as a user runs it, and its colliders in Rapier.

mod block;
mod build;
mod commands;
mod exports;
mod far;
mod files;
mod gallery;
mod imports;
mod judge;
mod kit_files;
mod kit_text;
mod kits;
mod large;
mod limits;
mod new;
mod paths;
#[cfg(feature = "rapier")]
mod physics;
mod preview;
mod query;
mod regions;
#[cfg(feature = "scene")]
mod scene;
mod schema;
mod tiles;
mod view;
#[path = "../../crates/kit-file/tests/suite/wat_kit.rs"]
mod wat_kit;
