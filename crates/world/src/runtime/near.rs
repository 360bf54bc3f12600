//! The chunks round a body.

use seamkit_contract::{CHUNK_SIZE, ChunkPos, Point};

use super::Terrain;
use crate::far::FarPlace;

/// The terrain's chunks that have some part within `radius` metres of `[x, z]`, row by row, each with its distance.
pub fn chunks_near(terrain: &Terrain, point: [f64; 2], radius: f64) -> impl Iterator<Item = (ChunkPos, f64)> {
    let (extent, middle) = (terrain.world().extent(), Point::new(point[0], point[1]).chunk());
    let reach = (radius / f64::from(CHUNK_SIZE) + 1.0) as i32;
    let (low, high) = (middle.offset(-reach, -reach), middle.offset(reach, reach));
    let columns = low.x.max(extent.at.x)..=high.x.min(extent.last().x);
    let rows = low.z.max(extent.at.z)..=high.z.min(extent.last().z);
    rows.flat_map(move |z| columns.clone().map(move |x| ChunkPos::new(x, z)))
        .map(move |pos| (pos, FarPlace::holding(pos, 0).distance(point)))
        .filter(move |&(pos, distance)| distance <= radius && terrain.contains(pos))
}
