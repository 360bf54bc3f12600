//! The `seamkit` command as a user runs it, and its colliders in Rapier.

mod block;
mod build;
mod commands;
mod exports;
mod files;
mod gallery;
mod imports;
mod judge;
mod kits;
mod large;
mod new;
mod paths;
#[cfg(feature = "rapier")]
mod physics;
mod preview;
mod query;
mod schema;
mod tiles;
mod view;
