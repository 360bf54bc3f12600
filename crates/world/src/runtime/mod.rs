//! A world in a running game.

mod cache;
mod query;
mod ray;
mod stream;
mod terrain;

pub use query::Probe;
pub use ray::{ENDLESS_RAY_METRES, RayHit};
pub use stream::{StreamError, StreamEvent, StreamSettings, Streamed, Streamer};
pub use terrain::{Edited, Terrain};
