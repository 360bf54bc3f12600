//! A world in a running game.

mod bridge_ray;
mod cache;
mod near;
mod query;
mod ray;
mod spawn;
mod stream;
mod terrain;

pub use near::chunks_near;
pub use query::Probe;
pub use ray::{ENDLESS_RAY_METRES, RayHit};
pub use spawn::Footing;
pub use stream::{StreamError, StreamEvent, StreamJob, StreamSettings, Streamed, StreamedTile, Streamer};
pub use terrain::{Edited, Terrain};
