//! Rectangles that hold what an edit changes or reads.

use crate::position::{ChunkPos, Point};
use crate::units::CHUNK_SIZE;

/// Metres allowed for rounding in telling what an edit touches, and what heights it can give.
pub(super) const SLACK: f32 = 0.01;
/// No chunk reads a height further outside it than this many metres.
pub(super) const WIDEST_RING: f32 = 4.0 + SLACK;

/// An upright rectangle of the world, with its edges.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    pub(super) fn round(middle: Point, [x, z]: [f32; 2]) -> Bounds {
        Bounds { low: middle.offset(-x, -z), high: middle.offset(x, z) }
    }

    /// The least that holds some points, of which there is at least one.
    pub(super) fn of(mut points: impl Iterator<Item = Point>) -> Bounds {
        let first = Bounds::round(points.next().unwrap_or_default(), [0.0; 2]);
        points.fold(first, Bounds::with)
    }

    /// A chunk, and the most round it that any pitch reads.
    pub(super) fn of_chunk(pos: ChunkPos) -> Bounds {
        Bounds::round(pos.centre(), [CHUNK_SIZE as f32 / 2.0 + WIDEST_RING + SLACK; 2])
    }

    /// The least that also holds a point.
    pub(super) fn with(self, Point { x, z }: Point) -> Bounds {
        let Bounds { low, high } = self;
        Bounds { low: Point { x: low.x.min(x), z: low.z.min(z) }, high: Point { x: high.x.max(x), z: high.z.max(z) } }
    }

    pub(super) fn grown(self, metres: f32) -> Bounds {
        Bounds { low: self.low.offset(-metres, -metres), high: self.high.offset(metres, metres) }
    }

    pub(super) fn meets(self, other: Bounds) -> bool {
        let reaches = |a: Bounds, b: Bounds| a.low.x <= b.high.x && a.low.z <= b.high.z;
        reaches(self, other) && reaches(other, self)
    }

    /// The lowest of its chunks, and the highest.
    pub(super) fn corner_chunks(self) -> [ChunkPos; 2] {
        [self.low.chunk(), self.high.chunk()]
    }

    pub(super) fn chunks(self) -> impl Iterator<Item = ChunkPos> {
        let [low, high] = self.corner_chunks();
        (low.z..=high.z).flat_map(move |z| (low.x..=high.x).map(move |x| ChunkPos::new(x, z)))
    }
}
