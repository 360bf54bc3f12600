//! Colliders, held to the mesh and the queries in a real Rapier.

mod bridges;
mod crossing;
mod following;
mod layouts;
mod rays;
mod scene;
