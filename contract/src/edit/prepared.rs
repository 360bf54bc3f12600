//! One edit, checked and made ready for the ground.

use super::brush::Footprint;
use super::error::{EditError, sane_height};
use super::roadbed::Roadbed;
use super::{Edit, Stamp};
use crate::base::Base;
use crate::grid::Grid;
use crate::position::{ChunkPos, Point};
use crate::rule;
use crate::toolbox::math;
use crate::units::{CHUNK_SIZE, HEIGHT_LIMIT, Height, Pitch, metres, quantise};

/// Metres allowed for rounding in telling what an edit touches, and what heights it can give.
const SLACK: f32 = 0.01;
/// No chunk reads a height further outside it than this many metres.
pub(super) const WIDEST_RING: f32 = 4.0 + SLACK;

#[derive(Debug)]
pub(super) struct PreparedEdit {
    pub edit: Edit,
    pub work: Work,
    /// It changes no height outside these.
    pub bounds: Bounds,
}

#[derive(Debug)]
pub(super) enum Work {
    /// The metres to add, times the image if there is one.
    Add(Footprint, f32, Option<Stamp>),
    Level(Footprint, Height),
    Road(Roadbed),
    Hole(Footprint),
}

impl PreparedEdit {
    pub(super) fn new(edit: Edit, base: &Base) -> Result<PreparedEdit, EditError> {
        let work = match &edit {
            Edit::Raise { brush, height } => {
                sane_height("height", *height)?;
                Work::Add(Footprint::new(brush, 1.0)?, *height, None)
            }
            Edit::Stamp { brush, image, height } => {
                sane_height("height", *height)?;
                Work::Add(Footprint::new(brush, 0.25)?, *height, Some(image.clone()))
            }
            Edit::Flatten { brush, level } => {
                sane_height("level", level.unwrap_or(0.0))?;
                Work::Level(Footprint::new(brush, 0.5)?, level.map_or_else(|| base.height_at(brush.at), quantise))
            }
            Edit::Road(road) => Work::Road(Roadbed::new(road, base)?),
            Edit::Hole(brush) => Work::Hole(Footprint::new(brush, 0.0)?),
        };
        let bounds = match &work {
            Work::Add(it, ..) | Work::Level(it, _) | Work::Hole(it) => Bounds::round(it.at, it.reach()),
            Work::Road(road) => road.bounds(),
        };
        Ok(PreparedEdit { edit, work, bounds })
    }

    /// Whether it reaches a chunk, or the ring of samples round it that the normals read.
    pub(super) fn touches(&self, pos: ChunkPos, pitch: Pitch) -> bool {
        let (inner, ring) = (CHUNK_SIZE as f32 / 2.0, pitch.metres() + SLACK);
        Bounds::round(pos.centre(), [inner + ring; 2]).meets(self.bounds)
            && match &self.work {
                Work::Add(it, ..) | Work::Level(it, _) => it.overlaps(pos.centre().relative_to(it.at), inner + ring),
                Work::Hole(it) => it.overlaps(pos.centre().relative_to(it.at), inner),
                Work::Road(road) => road.overlaps(pos, inner + ring),
            }
    }

    /// The chunks that it may touch at some pitch.
    pub(super) fn chunks(&self) -> Vec<ChunkPos> {
        match &self.work {
            Work::Road(road) => road.chunks().collect(),
            _ => self.bounds.grown(WIDEST_RING).chunks().collect(),
        }
    }

    /// Changes the heights of a grid of the chunk at `pos`, and gives the furthest that would pass the limit, if any.
    /// The heights are then of no use, and are held at the limit only so that later sums cannot overflow.
    pub(super) fn apply(&self, pos: ChunkPos, grid: Grid, heights: &mut [Height]) -> Option<(Point, Height)> {
        let (limit, mut excess) = (quantise(HEIGHT_LIMIT), None::<(Point, Height)>);
        let mut each = |footprint: &Footprint, change: &dyn Fn(Height, [f32; 2], f32) -> Height| {
            for index in grid.within(footprint.at, math::max(footprint.reach()[0], footprint.reach()[1])) {
                let place = grid.point(index).relative_to(footprint.at);
                let height = change(heights[index], place, footprint.weight(place));
                if height.abs() > excess.map_or(limit, |(_, furthest)| furthest.abs()) {
                    excess = Some((grid.point(index), height));
                }
                heights[index] = height.clamp(-limit, limit);
            }
        };
        match &self.work {
            Work::Add(footprint, most, image) => each(footprint, &|height, place, weight| {
                let grey = image.as_ref().map_or(1.0, |image| image.grey(footprint.across(place)));
                height + quantise(most * grey * weight)
            }),
            Work::Level(footprint, level) => each(footprint, &|height, _, weight| towards(height, *level, weight)),
            Work::Road(road) => road.grade(pos, grid, heights),
            Work::Hole(_) => {}
        }
        excess
    }

    /// The most of its height that it adds in the upright square that reaches `half` metres round a point, from 0 to 1.
    pub(super) fn strength(&self, middle: Point, half: f32) -> f32 {
        match &self.work {
            Work::Add(footprint, ..) => footprint.most_weight(middle.relative_to(footprint.at), half),
            _ => 1.0,
        }
    }

    /// The lowest and the highest that ground between these metres can be afterwards, where it has this strength.
    pub(super) fn widen(&self, [low, high]: [f32; 2], strength: f32) -> [f32; 2] {
        let with = |[low, high]: [f32; 2], level: f32| [math::min(low, level), math::max(high, level)];
        let [low, high] = match &self.work {
            Work::Add(_, most, _) => [low + math::min(most * strength, 0.0), high + math::max(most * strength, 0.0)],
            Work::Level(_, level) => with([low, high], metres(*level)),
            Work::Road(road) => road.levels.into_iter().fold([low, high], with),
            Work::Hole(_) => return [low, high],
        };
        [low - SLACK, high + SLACK]
    }
}

/// `height` at a weight of 0 and `level` at 1, both exactly.
pub(super) fn towards(height: Height, level: Height, weight: f32) -> Height {
    rule::height(height, level, quantise(weight))
}

/// An upright rectangle of the world, with its edges.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    low: Point,
    high: Point,
}

impl Bounds {
    pub(super) fn round(middle: Point, [x, z]: [f32; 2]) -> Bounds {
        Bounds { low: middle.offset(-x, -z), high: middle.offset(x, z) }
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
