//! Builds and solids, read back from their files by readers that share no code with the writers.

mod backdrop;
mod bridges;
mod build;
mod failures;
mod formats;
mod heightfields;
mod levels;
mod locality;
mod materials;
mod own_models;
mod preview;
mod protection;
mod reader;
mod readers;
mod record;
mod resume;
mod scatter;
mod shards;
mod solid;
mod worlds;
