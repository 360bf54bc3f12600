//! Places in the world.

use std::fmt;

use crate::units::{CHUNK_SIZE, Coordinate};

/// A horizontal world position. It is fixed point because an `f32` steps by a metre at 10,000 km.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// Metres along x.
    pub x: Coordinate,
    /// Metres along z.
    pub z: Coordinate,
}

impl Point {
    /// The point nearest to these metres.
    ///
    /// # Panics
    /// If either is not finite.
    pub fn new(x: f64, z: f64) -> Point {
        Point { x: nearest_coordinate(x), z: nearest_coordinate(z) }
    }

    /// `[x, z]` in metres. This is exact anywhere in the world.
    pub fn metres(self) -> [f64; 2] {
        [self.x, self.z].map(|axis| axis.to_bits() as f64 / 65536.0)
    }

    /// This point moved by so many metres.
    pub fn offset(self, dx: f32, dz: f32) -> Point {
        let step = |metres: f32| Coordinate::from_bits((metres * 65536.0) as i64);
        Point { x: self.x.saturating_add(step(dx)), z: self.z.saturating_add(step(dz)) }
    }

    /// The metres from `origin` to this point, as `[x, z]`.
    #[inline]
    pub fn relative_to(self, origin: Point) -> [f32; 2] {
        [(self.x - origin.x).to_bits() as f32 / 65536.0, (self.z - origin.z).to_bits() as f32 / 65536.0]
    }

    /// The chunk that holds this point. A point on a chunk line belongs to the chunk on its positive side.
    pub fn chunk(self) -> ChunkPos {
        let index = |axis: Coordinate| (axis.to_bits() >> 22).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        ChunkPos::new(index(self.x), index(self.z))
    }

    pub(crate) fn from_ticks(x: i32, z: i32) -> Point {
        Point { x: Coordinate::from_bits(i64::from(x) << 15), z: Coordinate::from_bits(i64::from(z) << 15) }
    }

    /// The nearest place on the half-metre lattice.
    pub(crate) fn ticks(self) -> [i32; 2] {
        const FAR: i64 = 1 << 30;
        [self.x, self.z].map(|axis| (((axis.to_bits() >> 14) + 1) >> 1).clamp(-FAR, FAR) as i32)
    }
}

#[inline]
fn nearest_coordinate(metres: f64) -> Coordinate {
    // Adding 1.5 * 2^36 leaves the rounded 65,536ths in the low bits, many times faster than the general way.
    const SHIFT: f64 = 103_079_215_104.0;
    if metres.abs() < 1e10 {
        Coordinate::from_bits((metres + SHIFT).to_bits() as i64 - SHIFT.to_bits() as i64)
    } else {
        Coordinate::saturating_from_num(metres)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // To the millimetre, since 0.1 is held as 0.100006103515625.
        let [x, z] = self.metres().map(|metres| (metres * 1000.0 + 0.5).floor() / 1000.0);
        write!(f, "({x}, {z})")
    }
}

/// The index of a chunk. Chunk (0, 0) spans x and z from 0 to 64 m. Chunks order by row: z first, then x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ChunkPos {
    /// Chunks along x.
    pub x: i32,
    /// Chunks along z.
    pub z: i32,
}

impl ChunkPos {
    /// The largest index on either axis, positive or negative: 10,000 km.
    pub const LIMIT: i32 = 156_250;

    /// The chunk with these indices.
    pub const fn new(x: i32, z: i32) -> ChunkPos {
        ChunkPos { x, z }
    }

    /// Whether both indices are within [`ChunkPos::LIMIT`].
    pub fn in_range(self) -> bool {
        self.x.unsigned_abs().max(self.z.unsigned_abs()) <= ChunkPos::LIMIT as u32
    }

    /// The chunk that lies so many chunks away.
    pub fn offset(self, dx: i32, dz: i32) -> ChunkPos {
        ChunkPos::new(self.x.saturating_add(dx), self.z.saturating_add(dz))
    }

    /// The corner with the lowest x and z.
    pub fn origin(self) -> Point {
        let corner = |index: i32| Coordinate::from_bits((i64::from(index) * i64::from(CHUNK_SIZE)) << 16);
        Point { x: corner(self.x), z: corner(self.z) }
    }

    /// The middle of the chunk.
    pub fn centre(self) -> Point {
        let half = CHUNK_SIZE as f32 / 2.0;
        self.origin().offset(half, half)
    }
}

impl Ord for ChunkPos {
    fn cmp(&self, other: &ChunkPos) -> std::cmp::Ordering {
        (self.z, self.x).cmp(&(other.z, other.x))
    }
}

impl PartialOrd for ChunkPos {
    fn partial_cmp(&self, other: &ChunkPos) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for ChunkPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.x, self.z)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negative_positions_round_down_to_their_chunk() {
        assert_eq!(Point::new(-0.25, 63.75).chunk(), ChunkPos::new(-1, 0));
        assert_eq!(Point::new(-64.0, 64.0).chunk(), ChunkPos::new(-1, 1));
    }

    #[test]
    fn metres_round_to_the_nearest_coordinate() {
        for metres in
            [0.0, 0.1, -0.1, 1.5 / 65536.0, 2.5 / 65536.0, -2.5 / 65536.0, 9_999_999.123, -9.9e9, 1e10, -1e300]
        {
            assert_eq!(nearest_coordinate(metres), Coordinate::saturating_from_num(metres), "{metres}");
        }
    }

    #[test]
    fn the_range_ends_at_ten_thousand_kilometres() {
        let last = ChunkPos::new(ChunkPos::LIMIT, -ChunkPos::LIMIT);
        assert_eq!(last.origin().metres(), [1e7, -1e7]);
        assert!(last.in_range());
        assert!(!last.offset(1, 0).in_range() && !last.offset(0, -1).in_range());
        assert!(!ChunkPos::new(i32::MIN, 0).in_range());
    }
}
