//! A world's edits, in order.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::laid::{Laid, Work};
use super::roadbed::Roadbed;
use super::{Edit, EditError, banks};
use crate::base::Base;
use crate::grid::Grid;
use crate::kit::Paint;
use crate::position::{ChunkPos, Point};
use crate::toolbox::math;
use crate::units::{Height, Pitch};

/// A world's edits, each checked and made ready for one base. They apply in the order in which they were added.
#[derive(Clone, Debug, Default)]
pub struct Edits {
    /// By rising id.
    laid: Vec<(EditId, Arc<Laid>)>,
    next: u64,
}

/// Names one edit of a list. No later edit takes the id of one that was removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EditId(u64);

impl Edits {
    /// Adds an edit after the others. A road, and a flatten with no level, take their heights from `base`.
    ///
    /// # Errors
    /// If a value is out of range. The list is then as it was.
    #[doc(hidden)]
    pub fn push(&mut self, edit: Edit, base: &Base) -> Result<EditId, EditError> {
        let id = EditId(self.next);
        self.laid.push((id, Arc::new(Laid::new(edit, base)?)));
        self.next += 1;
        Ok(id)
    }

    /// Takes an edit away, if it is there.
    #[doc(hidden)]
    pub fn remove(&mut self, id: EditId) -> Option<Edit> {
        self.index_of(id).map(|index| self.laid.remove(index).1.edit.clone())
    }

    /// The edits, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (EditId, &Edit)> {
        self.laid.iter().map(|(id, laid)| (*id, &laid.edit))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.laid.is_empty()
    }

    /// The same edits, with the same ids, made ready for another base.
    #[must_use]
    #[doc(hidden)]
    pub fn on(&self, base: &Base) -> Edits {
        let again = |laid: &Laid| Laid::new(laid.edit.clone(), base).expect("no check depends on the base");
        Edits { laid: self.laid.iter().map(|(id, laid)| (*id, Arc::new(again(laid)))).collect(), next: self.next }
    }

    /// The edits that reach a chunk of this pitch, or the ring of one vertex round it that its normals read.
    /// No other edit changes a bit of that chunk.
    #[doc(hidden)]
    pub fn touching(&self, pos: ChunkPos, pitch: Pitch) -> impl Iterator<Item = EditId> {
        self.laid.iter().filter(move |(_, laid)| laid.touches(pos, pitch)).map(|(id, _)| *id)
    }

    /// The chunks that an edit is [touching](Edits::touching), row by row. `pitch_at` is `None` outside the world.
    #[doc(hidden)]
    pub fn chunks_of(&self, id: EditId, pitch_at: impl Fn(ChunkPos) -> Option<Pitch>) -> Vec<ChunkPos> {
        let Some((_, laid)) = self.index_of(id).map(|index| &self.laid[index]) else { return Vec::new() };
        laid.chunks().into_iter().filter(|&pos| pitch_at(pos).is_some_and(|pitch| laid.touches(pos, pitch))).collect()
    }

    /// Bounds in metres on ground that lay within `before`, once every edit is made.
    #[doc(hidden)]
    pub fn height_bounds(&self, before: RangeInclusive<f32>) -> RangeInclusive<f32> {
        let before = [*before.start(), *before.end()];
        let union = |a: [f32; 2], b: &[f32; 2]| [math::min(a[0], b[0]), math::max(a[1], b[1])];
        let mut after: Vec<[f32; 2]> = Vec::with_capacity(self.laid.len());
        for (_, laid) in &self.laid {
            // Only edits that overlap pile up.
            let under = after.iter().zip(&self.laid).filter(|(_, (_, earlier))| earlier.bounds.meets(laid.bounds));
            after.push(laid.widen(under.map(|(range, _)| range).fold(before, union)));
        }
        let [low, high] = after.iter().fold(before, union);
        low..=high
    }

    /// The heights of the base at a chunk's grid, with the edits: what a seam has, and the ground outside every block.
    ///
    /// # Panics
    /// If `pos` is not [in range](ChunkPos::in_range).
    #[doc(hidden)]
    pub fn base_heights(&self, base: &Base, pos: ChunkPos, pitch: Pitch) -> Vec<Height> {
        self.near(base, pos, pitch).applied(Grid::of_chunk(pos, pitch), base.heights(pos, pitch))
    }

    pub(crate) fn near<'a>(&'a self, base: &'a Base, pos: ChunkPos, pitch: Pitch) -> Nearby<'a> {
        Nearby {
            base,
            pos,
            laid: self.laid.iter().map(|(_, laid)| &**laid).filter(|laid| laid.touches(pos, pitch)).collect(),
        }
    }

    fn index_of(&self, id: EditId) -> Option<usize> {
        self.laid.binary_search_by_key(&id, |(id, _)| *id).ok()
    }
}

/// The edits that touch one chunk.
pub(crate) struct Nearby<'a> {
    base: &'a Base,
    pos: ChunkPos,
    laid: Vec<&'a Laid>,
}

impl Nearby<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        self.laid.is_empty()
    }

    /// The heights of a grid within the chunk and its ring, after the edits.
    pub(crate) fn applied(&self, grid: Grid, mut heights: Vec<Height>) -> Vec<Height> {
        if self.is_empty() {
            return heights;
        }
        let floor = banks::floor(self.base, grid, &heights);
        self.laid.iter().for_each(|laid| laid.apply(self.pos, grid, &mut heights));
        heights.iter_mut().zip(floor.into_iter().flatten()).for_each(|(height, floor)| *height = floor.max(*height));
        heights
    }

    /// A block's paint of a grid within the chunk, with the roads on top.
    pub(crate) fn paved(&self, grid: Grid, paint: Paint) -> Paint {
        self.roads().fold(paint, |paint, road| road.coat(self.pos, grid, paint))
    }

    /// Whether a point of the chunk lies on a road or its verge.
    pub(crate) fn on_road(&self, point: Point) -> bool {
        self.roads().any(|road| road.covers(self.pos, point))
    }

    /// Whether each cell is in a hole, row by row; or nothing, if none is.
    pub(crate) fn holes(&self, pitch: Pitch) -> Vec<bool> {
        let (cells, half) = (
            Grid { width: pitch.cells(), depth: pitch.cells(), ..Grid::of_chunk(self.pos, pitch) },
            pitch.metres() / 2.0,
        );
        let mut holes = Vec::new();
        for laid in &self.laid {
            let Work::Hole(footprint) = &laid.work else { continue };
            let middle = |index: usize| cells.point(index).offset(half, half).relative_to(footprint.at);
            let reach = math::max(footprint.reach()[0], footprint.reach()[1]) + pitch.metres();
            for index in cells.within(footprint.at, reach).filter(|&index| footprint.overlaps(middle(index), half)) {
                holes.resize(cells.len(), false);
                holes[index] = true;
            }
        }
        holes
    }

    fn roads(&self) -> impl Iterator<Item = &Roadbed> {
        self.laid.iter().filter_map(|laid| if let Work::Road(road) = &laid.work { Some(road) } else { None })
    }
}
