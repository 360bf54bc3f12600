//! The checker, on good kits and on broken ones.

mod broken_kits;
mod cli;
mod scatter;
mod valid_worlds;
