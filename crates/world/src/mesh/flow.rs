//! Which way water runs.

use glam::{Vec2, vec2};
use seamkit_contract::Chunk;

use crate::mesh::metres;

/// The speed of a river is this many metres a second, times the root of its fall over run.
const RUSH: f32 = 14.0;
const FASTEST: f32 = 3.0;
/// The level is read up to so many metres to each side.
const REACH: f32 = 3.0;

/// The velocity of the water's surface at the vertex of a chunk's grid with this index, as `[x, z]` in metres a second.
///
/// A river runs down the slope of its own level. The sea, lakes, pools and dry ground have none. It is for drawing: two
/// chunks can differ a little on their shared edge.
pub fn water_flow(chunk: &Chunk, index: usize) -> [f32; 2] {
    let (side, pitch) = (chunk.side(), chunk.pitch.metres());
    if index >= side * side || !chunk.is_wet(index) {
        return [0.0; 2];
    }
    let fall = |along: usize, stride: usize| {
        let wet = |room: usize, at: &dyn Fn(usize) -> usize| {
            (1..=room.min((REACH / pitch).max(1.0) as usize)).take_while(|&n| chunk.is_wet(at(n))).count()
        };
        let (back, on) = (wet(along, &|n| index - n * stride), wet(side - 1 - along, &|n| index + n * stride));
        metres(chunk.water[index - back * stride] - chunk.water[index + on * stride])
            / ((back + on).max(1) as f32 * pitch)
    };
    let fall = vec2(fall(index % side, 1), fall(index / side, side));
    fall.try_normalize().map_or(Vec2::ZERO, |way| way * (RUSH * fall.length().sqrt()).min(FASTEST)).into()
}
