//! The water in the valleys: centre lines that meander over their flood plains, and lakes.
//!
//! A meander is a twist of the plane round a point on the valley's line. A twist never folds, and it carries every river
//! near it along, so rivers that did not cross still do not, and tributaries still meet them.

use super::ErodedLand;
use super::level::{Kind, valleys_near};
use super::nodes::Nodes;
use super::valley::{Basin, Valley};
use crate::base::batch::Batch;
use crate::base::water::{RiverPoint, Waters};
use crate::field::Field;
use crate::position::{ChunkPos, Point};
use crate::toolbox::math::{self, Segment, mix, ramp};
use crate::units::CHUNK_SIZE;

/// Water lies this many metres under the floor of its valley.
pub(super) const INCISION: f32 = 0.8;
/// A stretch of river has about this many metres.
const STRETCH: f32 = 30.0;
/// Twists and the warp make no piece of a river more than this many times as long.
const MOST_STRETCHED: f32 = 5.0;
/// The straight pieces of a lake's centre line.
const LAKE_PIECES: usize = 16;

/// A turn of the plane that is greatest at its centre, and dies out at its radius.
struct Twist {
    centre: Point,
    radius: f32,
    /// The tangent of half the angle at the centre.
    turn: f32,
}

impl Twist {
    fn apply(&self, point: Point) -> Point {
        let [x, z] = point.relative_to(self.centre);
        let room = 1.0 - (x * x + z * z) / (self.radius * self.radius);
        if room <= 0.0 {
            return point;
        }
        let half = self.turn * room * room;
        let (cos, sin) = ((1.0 - half * half) / (1.0 + half * half), 2.0 * half / (1.0 + half * half));
        self.centre.offset(cos * x - sin * z, sin * x + cos * z)
    }
}

impl Valley {
    /// The metres between the stations of its river, before any twist.
    fn piece(&self) -> f32 {
        math::clamp(0.55 * self.half_widths[0], 3.5, 20.0)
    }

    /// The twists of its river. They keep to its flood plain, and away from any larger river that it joins.
    fn twists(&self) -> impl Iterator<Item = Twist> {
        let (radius, half_width) = (self.breadth(), self.half_widths[1]);
        let strength = if self.lake > 0.0 {
            0.0
        } else {
            ramp(self.plain / half_width, 2.5, 8.0) * ramp(self.gradient(), 0.04, 0.02)
        };
        let count = if strength > 0.0 { (0.85 * self.length / radius) as usize } else { 0 };
        let last = if self.mouth > 0.0 { 1.0 - self.mouth - radius / self.length } else { 1.0 };
        (0..count).filter_map(move |n| {
            let [place, size, turn, way] = self.seed.named("twist").nth(n as u64).units();
            let t = (n as f32 + 0.3 + 0.4 * place) / count as f32;
            let turn = (strength * mix(0.3, 1.15, turn))
                .copysign(if way < 0.2 { -1.0 } else { 1.0 } * (self.seed.unit() - 0.5));
            (t < last).then(|| Twist { centre: self.point(t), radius: radius * mix(0.7, 1.0, size), turn })
        })
    }

    /// Metres from each point to the shore of its lake, negative in the water. The points are warped already.
    fn lake_distance(&self, batch: &Batch) -> Field {
        let mut nearest = Field::constant(batch.x.count(), 1e6);
        let pieces = if self.length > 0.0 { LAKE_PIECES } else { 1 };
        for n in 0..pieces {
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

/// The stretches of a valley's centre line, each with the chunk that its middle lies in.
fn stretches<'a>(valley: &Valley, line: &'a [RiverPoint]) -> impl Iterator<Item = (ChunkPos, &'a [RiverPoint])> {
    let pieces = ((STRETCH * line.len() as f32 / valley.length) as usize).clamp(1, line.len().max(1));
    let all = (1..line.len()).step_by(pieces).map(move |next| &line[next - 1..line.len().min(next + pieces)]);
    all.map(|stretch| (stretch[stretch.len() / 2].point.chunk(), stretch))
}

impl ErodedLand {
    /// Hands over the centre line of each river that may come within `margin` metres of the box round some warped points.
    pub(super) fn each_river(&self, warped: &Batch, margin: f32, visit: &mut dyn FnMut(&Valley, &[RiverPoint])) {
        // The warp can stretch a margin, and a larger river's twist can carry a stream.
        let bounds = warped.bounds(2.0 * margin + 0.6 * self.widest_twist());
        let nodes = Nodes::covering(self.levels[self.wet_levels - 1].spacing, warped.origin, bounds);
        for level in 1..=self.wet_levels {
            let tiles = self.tiles_near(level - 1..level, nodes, 0.0);
            for valley in valleys_near(&tiles, Kind::Watered, warped.origin, bounds, 0.0) {
                visit(valley, valley.river.get_or_init(|| self.centre_line(valley, level)));
            }
        }
    }

    /// The stretches of river whose middles lie in a chunk.
    pub(in crate::base) fn stretches_of(&self, pos: ChunkPos) -> Vec<Vec<RiverPoint>> {
        let mut own = Vec::new();
        self.each_river(&self.warp.apply(&Batch::of(&[pos.centre()])), CHUNK_SIZE as f32, &mut |valley, line| {
            own.extend(stretches(valley, line).filter(|it| it.0 == pos).map(|it| it.1.to_vec()));
        });
        own
    }

    /// The water within `margin` metres of some points. `ground` is the land there, and gets the lakes' beds.
    pub(super) fn waters_near(&self, batch: &Batch, warped: &Batch, ground: &mut Field, margin: f32) -> Waters {
        let (mut lines, mut lakes) = (Vec::new(), Vec::<(Field, f32, f32)>::new());
        let (bounds, warped_bounds) = (batch.bounds(margin), warped.bounds(2.0 * margin));
        self.each_river(warped, margin, &mut |valley, line| {
            let is_near = |station: &RiverPoint, metres: f32| {
                let (place, reach) = (station.point.relative_to(batch.origin), station.half_width + metres);
                (0..2).all(|axis| place[axis] + reach > bounds[axis][0] && place[axis] - reach < bounds[axis][1])
            };
            let piece = MOST_STRETCHED * valley.piece();
            for (pos, stretch) in stretches(valley, line) {
                if is_near(&stretch[0], piece * stretch.len() as f32) && stretch.iter().any(|it| is_near(it, piece)) {
                    lines.push(([pos.x, pos.z], stretch.to_vec()));
                }
            }
            if valley.lake > 0.0 && valley.is_near(warped.origin, warped_bounds, 1.5 * valley.lake) {
                let (level, distance) = (self.surface_of(valley, 0.5), valley.lake_distance(warped));
                let size = if valley.basin == Basin::Hollow { 0.0 } else { valley.lake };
                let distance = if size > 0.0 { self.ragged(distance, warped, size) } else { distance };
                match lakes.iter_mut().find(|lake| lake.1 == level && (lake.2 == 0.0) == (size == 0.0)) {
                    Some(lake) => lake.0.update(&distance, math::min),
                    None => lakes.push((distance, level, size)),
                }
            }
        });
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

    /// The distance to the shore of a lake of this size, with capes and islands.
    fn ragged(&self, distance: Field, warped: &Batch, size: f32) -> Field {
        let (seed, cell) = (self.seed.named("shores"), math::max(size, 100.0));
        let capes = warped.noise(seed, 1.2 * cell) + warped.noise(seed, 0.4 * cell) * 0.5;
        distance.zip(&capes, |away, cape| away + 0.75 * size * ramp(cape, -0.4, 1.2))
    }

    fn widest_twist(&self) -> f32 {
        1.12 * self.waterways.widest_plain(self.levels[0].spacing) + 20.0
    }

    fn surface_of(&self, valley: &Valley, t: f32) -> f32 {
        math::max(valley.level(t) - INCISION, self.waterways.sea)
    }

    /// The line of a valley on the last of so many levels. The twists of finer levels keep clear of it.
    fn centre_line(&self, valley: &Valley, levels: usize) -> Vec<RiverPoint> {
        if !valley.is_wet() {
            return Vec::new();
        }
        let (origin, margin) = (valley.points[1], 0.5 * self.widest_twist());
        let bounds = Batch::of(&[origin, valley.points[0], valley.points[2]]).bounds(0.0);
        let nodes = Nodes::covering(self.levels[levels - 1].spacing, origin, bounds);
        let tiles = self.tiles_near(0..levels, nodes, margin);
        let near = valleys_near(&tiles, Kind::Watered, origin, bounds, margin).into_iter().filter(|it| it.is_wet());
        let is_near = |it: &Twist| valley.is_near(it.centre, [[0.0; 2]; 2], it.radius + margin);
        let twists = Vec::from_iter(near.flat_map(Valley::twists).filter(is_near));
        let pieces = (valley.length / valley.piece()).ceil().max(1.0);
        let station = |n: usize| {
            let t = n as f32 / pieces;
            let point = twists.iter().rev().fold(valley.point(t), |point, twist| twist.apply(point));
            RiverPoint {
                point: self.warp.undo(point),
                half_width: valley.half_width(t),
                level: self.surface_of(valley, t),
            }
        };
        (0..=pieces as usize).map(station).collect()
    }
}
