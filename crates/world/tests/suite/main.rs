//! Worlds: their files, layouts, meshes and runtime.

mod atlas;
mod content;
mod cost;
mod cover;
mod drawing;
mod edits;
mod far;
mod imported;
mod layouts;
mod looks;
mod materials;
mod models;
mod painted;
mod promises;
mod regions;
mod runtime;
mod scatter;
mod stand_ins;
mod stitching;
mod strategies;
mod textures;
mod water;
mod world_file;
mod world_text;
mod zones;
