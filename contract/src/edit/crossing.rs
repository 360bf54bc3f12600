//! Where a road crosses a river or a lake.

use super::surveyed::RoadPoint;
use crate::colour::Colour;
use crate::position::{ChunkPos, Point};
use crate::surface::Surface;
use crate::toolbox::math::{self, Segment};

/// A bridge or a ford. The ground under a bridge is the river's own bed, so the deck is all that carries the road.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing {
    /// Whether the road goes over the water or through it.
    pub kind: CrossingKind,
    /// The centre line of the top of its deck, from bank to bank: 2 or more points, about 2 m apart. It curves and
    /// climbs as the road does, and is level from side to side. Both ends lie on the road.
    pub deck: Vec<RoadPoint>,
    /// Metres across the deck.
    pub width: f32,
    /// The height of the water at it, in metres.
    pub water_level: f32,
    /// The height of the lowest ground under it, in metres. A pier that reaches so far down stands on the bed.
    pub bed: f32,
    /// What its road is made of.
    pub surface: Surface,
    /// The colour of its road.
    pub colour: Colour,
}

/// How a road crosses a river or a lake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CrossingKind {
    /// On a deck above the water.
    #[default]
    Bridge,
    /// On the bed, which is built up to just under the water.
    Ford,
}

impl CrossingKind {
    /// Every kind.
    pub const ALL: &[CrossingKind] = &[CrossingKind::Bridge, CrossingKind::Ford];

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        ["bridge", "ford"][self as usize]
    }
}

impl Crossing {
    /// The first point of its deck, and the last.
    pub fn ends(&self) -> [RoadPoint; 2] {
        [self.deck[0], self.deck[self.deck.len() - 1]]
    }

    /// The one chunk that it belongs to: that of the middle point of its deck. It may reach into others.
    pub fn owner(&self) -> ChunkPos {
        self.deck[self.deck.len() / 2].at.chunk()
    }

    /// The height of the top of its deck in metres, if a point is on it.
    pub fn height_at(&self, point: Point) -> Option<f32> {
        let (mut least, mut height) = (self.width * self.width / 4.0, None);
        for (n, pair) in self.deck.windows(2).enumerate() {
            let ([x, z], run) = (point.relative_to(pair[0].at), pair[1].at.relative_to(pair[0].at));
            let (squared, along) = Segment::new([0.0; 2], run).nearest(x, z);
            if squared <= least {
                // The ends are square.
                let before = n == 0 && x * run[0] + z * run[1] < 0.0;
                let beyond = n + 2 == self.deck.len() && (x - run[0]) * run[0] + (z - run[1]) * run[1] > 0.0;
                let on = !(before || beyond);
                (least, height) = (squared, on.then(|| math::mix(pair[0].height, pair[1].height, along)));
            }
        }
        height
    }

    /// Whether its deck may lie over a chunk.
    pub(super) fn overlaps(&self, pos: ChunkPos) -> bool {
        let reach = (crate::units::CHUNK_SIZE as f32 + self.width) / 2.0 + 2.0;
        self.deck.iter().any(|it| it.at.relative_to(pos.centre()).iter().all(|metres| metres.abs() <= reach))
    }
}

impl crate::fingerprint::Fingerprint for CrossingKind {
    fn feed(&self, sink: crate::fingerprint::Sink) {
        self.name().feed(sink);
    }
}

crate::fingerprint_fields!(Crossing { kind, deck, width, water_level, bed, surface, colour });
