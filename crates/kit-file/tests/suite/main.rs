//! Kit files, from modules that are written by hand. Real ones need Rust's wasm target, and `.ci/kit-files` has those.

mod block;
mod format;
mod interface;
mod sandbox;
mod version_1;
mod wat_kit;
