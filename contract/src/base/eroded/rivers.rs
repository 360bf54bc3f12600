//! The rivers and lakes near a place.

use super::courses::LONGEST_PIECE;
use super::erosion::Erosion;
use super::level::{Kind, valleys_near};
use super::nodes::Nodes;
use super::source::Source;
use super::valley::{Basin, Valley};
use crate::base::batch::Batch;
use crate::base::cache::Key;
use crate::base::water::{RiverPoint, Waters};
use crate::field::Field;
use crate::position::ChunkPos;
use crate::toolbox::math::{self, Segment, mix, ramp};
use crate::units::CHUNK_SIZE;

/// A stretch of river has about this many metres.
const STRETCH: f32 = 30.0;
/// From afar, a river whose half width is under this share of a sample is left out.
const FAINTEST: f32 = 0.06;
/// The straight pieces of a lake's centre line.
const LAKE_PIECES: usize = 16;

/// The rivers and lakes near some points, before they meet the ground.
pub(super) struct NearWaters {
    /// As [`Waters::lines`].
    pub lines: Vec<(Key, Vec<RiverPoint>)>,
    /// Each lake's distance at every point, its level, and half its width. One that fills a given hollow has no width.
    pub lakes: Vec<(Field, f32, f32)>,
}

impl Valley {
    /// Metres from each point to the shore of its lake, negative in the water. The points are warped already.
    fn lake_distance(&self, batch: &Batch) -> Field {
        let mut nearest = Field::constant(batch.x.count(), 1e6);
        let pieces = if self.length > 0.0 { LAKE_PIECES } else { 1 };
        // Above an arm, the river stands higher than the lake.
        for n in if self.basin == Basin::Arm { pieces / 2 } else { 0 }..pieces {
            let ts = [n, n + 1].map(|n| n as f32 / pieces as f32);
            let ([from, to], [first, last]) =
                (ts.map(|t| self.point(t).relative_to(batch.origin)), ts.map(|t| self.water(t)));
            let segment = Segment::new(from, to);
            nearest = nearest.zip3(&batch.x, &batch.z, |nearest, x, z| {
                let (squared, along) = segment.nearest(x, z);
                math::min(nearest, squared.sqrt() - mix(first, last, along))
            });
        }
        nearest
    }
}

/// The stretches of a centre line whose stations lie a `piece` apart, each with the chunk that its middle lies in.
pub(super) fn stretches(piece: f32, line: &[RiverPoint]) -> impl Iterator<Item = (ChunkPos, &[RiverPoint])> {
    let pieces = (STRETCH / piece) as usize;
    let all = (1..line.len()).step_by(pieces).map(move |next| &line[next - 1..line.len().min(next + pieces)]);
    all.map(|stretch| (stretch[stretch.len() / 2].point.chunk(), stretch))
}

impl Erosion {
    /// Hands over the centre line of each river that may come within `margin` metres of the box round some warped points.
    pub(super) fn each_river(&self, warped: &Batch, margin: f32, visit: &mut dyn FnMut(&Valley, &[RiverPoint])) {
        self.each_watered(warped, margin, self.wet_levels, &mut |valley| visit(valley, self.river(valley)));
    }

    /// The same for their valleys alone, whose lines are the costly part, on so many of the coarsest levels.
    fn each_watered(&self, warped: &Batch, margin: f32, levels: usize, visit: &mut dyn FnMut(&Valley)) {
        // The warp can stretch a margin, and a larger river's twist can carry a stream.
        let bounds = warped.bounds(2.0 * margin + 0.6 * self.widest_twist());
        if matches!(&self.source, Source::Given(given) if given.is_untouched(warped.origin, bounds)) {
            return;
        }
        let nodes = Nodes::covering(self.levels[levels - 1].spacing, warped.origin, bounds);
        let tiles = self.tiles_near(0..levels, nodes, 0.0);
        for valley in valleys_near(&tiles, Kind::Watered, warped.origin, bounds, 0.0) {
            visit(valley);
        }
    }

    /// The stretches of river whose middles lie in a chunk.
    pub(super) fn stretches_of(&self, pos: ChunkPos) -> Vec<Vec<RiverPoint>> {
        let mut own = Vec::new();
        self.each_river(&self.warp.apply(&Batch::of(&[pos.centre()])), CHUNK_SIZE as f32, &mut |valley, line| {
            own.extend(stretches(valley.piece(), line).filter(|it| it.0 == pos).map(|it| it.1.to_vec()));
        });
        own
    }

    /// The water within `margin` metres of some points, but for what samples `grain` metres apart would not show.
    pub(super) fn waters_near(&self, batch: &Batch, warped: &Batch, margin: f32, grain: f32) -> NearWaters {
        let (mut lines, mut lakes) = (Vec::new(), Vec::<(Field, f32, f32)>::new());
        let (bounds, warped_bounds) = (batch.bounds(margin), warped.bounds(2.0 * margin));
        self.each_watered(warped, margin, self.wet_levels.min(self.level_for(grain) + 1), &mut |valley| {
            let line = if valley.half_widths[1] < FAINTEST * grain { &[] } else { self.river(valley) };
            let is_near = |station: &RiverPoint, metres: f32| {
                let (place, reach) = (station.point.relative_to(batch.origin), station.half_width + metres);
                (0..2).all(|axis| place[axis] + reach > bounds[axis][0] && place[axis] - reach < bounds[axis][1])
            };
            let piece = LONGEST_PIECE * valley.piece();
            for (pos, stretch) in stretches(valley.piece(), line) {
                if is_near(&stretch[0], piece * stretch.len() as f32) && stretch.iter().any(|it| is_near(it, piece)) {
                    lines.push(([pos.x, pos.z], stretch.to_vec()));
                }
            }
            if valley.lake > 0.0 && valley.is_near(warped.origin, warped_bounds, 1.5 * valley.lake) {
                let (level, distance) = (self.surface_of(valley, 0.5), valley.lake_distance(warped));
                let size = if valley.basin == Basin::Hollow { 0.0 } else { valley.lake };
                let distance = if size > 0.0 { self.ragged(distance, warped, valley) } else { distance };
                match lakes.iter_mut().find(|lake| lake.1 == level && (lake.2 == 0.0) == (size == 0.0)) {
                    Some(lake) => lake.0.update(&distance, math::min),
                    None => lakes.push((distance, level, size)),
                }
            }
        });
        NearWaters { lines, lakes }
    }

    /// Those waters on the land at their points, which gets the lakes' beds.
    pub(super) fn fill(&self, NearWaters { lines, lakes }: NearWaters, ground: &mut Field) -> Waters {
        let lake = |(distance, level, size): (Field, f32, f32)| {
            let distance = if size > 0.0 {
                // Its bed shelves, and stays above the sea.
                let deepest = math::min(3.0 + 0.03 * self.waterways.lake, level - self.waterways.sea - 0.5);
                ground.update(&distance, |ground, away| {
                    if away < 0.0 { math::min(ground, level + 1.0 + deepest * away / (120.0 - away)) } else { ground }
                });
                distance
            } else {
                distance.zip(ground, |away, ground| math::max(away, (ground - level) / 0.25))
            };
            (distance, level)
        };
        Waters { lines, lakes: lakes.into_iter().map(lake).collect() }
    }

    /// The distance to the shore of a valley's lake, with capes and islands.
    fn ragged(&self, distance: Field, warped: &Batch, valley: &Valley) -> Field {
        let (seed, size, cell) = (self.seed.named("shores"), valley.lake, math::max(valley.lake, 100.0));
        // They leave room in the middle of a pool for a river to end in.
        let room = if valley.length == 0.0 { 2.0 * self.waterways.half_width(valley.flows[0]) + 5.0 } else { 0.0 };
        let longest = math::max(size - room, 0.0);
        let capes = warped.noise(seed, 1.2 * cell) + warped.noise(seed, 0.4 * cell) * 0.5;
        distance.zip(&capes, |away, cape| away + math::min(0.75 * size * ramp(cape, -0.4, 1.2), longest))
    }
}
