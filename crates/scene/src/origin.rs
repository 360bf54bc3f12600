//! The place in the world of an engine's zero.

use seamkit_contract::{CHUNK_SIZE, ChunkPos};

const CHUNK: f64 = CHUNK_SIZE as f64;

/// The chunk whose corner lies at an engine's zero. Heights are the same in both.
///
/// An `f32` steps by half a metre at 5,000 km, so a game moves its origin along with the player. Pieces lie whole chunks
/// from it, so two of them give a vertex that they share the very same place.
///
/// ```
/// # use seamkit_scene::FloatingOrigin;
/// let (origin, player) = (FloatingOrigin::near([5_000_000.0, 0.0, 0.0]), [1030.0, 12.0, 0.0]);
/// let next = origin.following(player, 1024.0).expect("the player is out of reach");
/// assert_eq!(origin.shift_to(next), [-1024.0, 0.0, 0.0]);
/// assert_eq!(next.to_local(origin.to_world(player)), [6.0, 12.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatingOrigin(pub ChunkPos);

impl FloatingOrigin {
    /// The origin nearest to `[x, y, z]` in world metres. Beyond the range of chunks, it is the last that is in range.
    pub fn near([x, _, z]: [f64; 3]) -> FloatingOrigin {
        let [x, z] = [x, z].map(|metres| ((metres / CHUNK).round() as i32).clamp(-ChunkPos::LIMIT, ChunkPos::LIMIT));
        FloatingOrigin(ChunkPos::new(x, z))
    }

    /// A new origin near a place in the engine, if that is over `reach` metres from zero along x or z.
    pub fn following(self, local: [f32; 3], reach: f32) -> Option<FloatingOrigin> {
        let is_far = local.iter().all(|it| it.is_finite()) && local[0].abs().max(local[2].abs()) > reach;
        is_far.then(|| FloatingOrigin::near(self.to_world(local))).filter(|&next| next != self)
    }

    /// What to add to every place in the engine when the origin moves from this one to `next`.
    pub fn shift_to(self, next: FloatingOrigin) -> [f32; 3] {
        next.place(self.0)
    }

    /// Where a chunk's corner lies in the engine.
    pub fn place(self, pos: ChunkPos) -> [f32; 3] {
        self.to_local(FloatingOrigin(pos).metres())
    }

    /// The world's metres at the engine's zero.
    pub fn metres(self) -> [f64; 3] {
        [f64::from(self.0.x) * CHUNK, 0.0, f64::from(self.0.z) * CHUNK]
    }

    /// Its x and z modulo a period. A shader adds that to a place in the engine for noise that repeats after the period,
    /// which then stays put when the origin moves.
    pub fn within(self, period: f64) -> [f32; 2] {
        let [x, _, z] = self.metres();
        [x, z].map(|metres| metres.rem_euclid(period) as f32)
    }

    /// The world's metres of a place in the engine.
    pub fn to_world(self, local: [f32; 3]) -> [f64; 3] {
        let zero = self.metres();
        [0, 1, 2].map(|axis| zero[axis] + f64::from(local[axis]))
    }

    /// The place in the engine of the world's metres.
    pub fn to_local(self, world: [f64; 3]) -> [f32; 3] {
        let zero = self.metres();
        [0, 1, 2].map(|axis| (world[axis] - zero[axis]) as f32)
    }
}
