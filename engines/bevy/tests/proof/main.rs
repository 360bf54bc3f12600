//! The plugin in real Bevy and Avian. `.ci/bevy` runs these, and those that are ignored each in a process of its own.

mod benchmark;
#[path = "../../examples/walk/character.rs"]
mod character;
mod edits;
mod game;
mod memory;
mod origin;
mod pictures;
mod queries;
mod reload;
mod streaming;
mod walk;
