//! The far view: a quadtree of tiles that carries a world from its chunks to the horizon.
//!
//! [`selection`] says which tiles a viewpoint needs. A [`tile`] is built alone: the contract's samples get their
//! [`canopy`], [`roads`] and water ([`ground`]), and then as few triangles as hold their shape ([`bintree`]). Only its
//! [`mesh`] knows of its neighbours.

mod bintree;
mod canopy;
mod ground;
mod image;
mod mesh;
mod place;
mod roads;
mod selection;
mod settings;
mod tile;

pub use ground::{FarGround, FarLook};
pub use image::{FarImage, FarTexel};
pub use mesh::{FarMesh, Morph};
pub use place::FarPlace;
pub use selection::FarSelection;
pub(crate) use selection::{ROOT, holders, places_near};
pub use settings::{FarError, FarSettings};
pub use tile::FarTile;
