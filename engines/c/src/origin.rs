//! The floating origin. These are sums of floats, which cannot fail or panic.

use seamkit::scene::FloatingOrigin;

use crate::vector::{ChunkPos, Double3, Float3};

/// The origin nearest to a place in world metres. An origin is the chunk whose corner lies at your engine's zero. A
/// float steps by half a metre at 5,000 km, so keep the origin near the player. Heights are the same in both.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_origin_near(world: Double3) -> ChunkPos {
    FloatingOrigin::near(world.into()).0.into()
}

/// The origin to use next: one near a place in the engine if that is over `reach` metres from zero along x or z, and
/// else the same. When it changes, add `seamkit_origin_place(next, origin)` to every place in the engine.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_origin_following(origin: ChunkPos, local: Float3, reach: f32) -> ChunkPos {
    FloatingOrigin(origin.into()).following(local.into(), reach).map_or(origin, |next| next.0.into())
}

/// Where a chunk's corner lies in the engine. Put a piece or a chunk's colliders there.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_origin_place(origin: ChunkPos, corner: ChunkPos) -> Float3 {
    FloatingOrigin(origin.into()).place(corner.into()).into()
}

/// The world metres of a place in the engine.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_origin_to_world(origin: ChunkPos, local: Float3) -> Double3 {
    FloatingOrigin(origin.into()).to_world(local.into()).into()
}

/// The place in the engine of world metres.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_origin_to_local(origin: ChunkPos, world: Double3) -> Float3 {
    FloatingOrigin(origin.into()).to_local(world.into()).into()
}
