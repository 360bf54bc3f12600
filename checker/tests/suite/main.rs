//! The checker, on good kits and on broken ones.

mod broken_kits;
mod catalogue;
mod cli;
mod honest_mistakes;
mod kit_files;
mod mistaken_kit;
mod scatter;
mod snapshot;
mod valid_worlds;
#[path = "../../../crates/kit-file/tests/suite/wat_kit.rs"]
mod wat_kit;
