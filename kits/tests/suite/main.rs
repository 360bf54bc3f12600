//! The bundled kits.

mod arid;
mod block;
mod level_ground;
mod level_landforms;
mod settled;
