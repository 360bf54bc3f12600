//! The bundled kits.

mod block;
mod level_ground;
mod level_landforms;
