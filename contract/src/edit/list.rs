//! A world's edits, in order.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::index::Index;
use super::prepared::{Bounds, PreparedEdit, Work};
use super::roadbed::Roadbed;
use super::{Crossing, Edit, EditError, SurveyedRoad, SurveyedSite, banks, limit};
use crate::base::Base;
use crate::fault::{Fault, FaultKind};
use crate::fingerprint::Fingerprint;
use crate::grid::Grid;
use crate::kit::Paint;
use crate::position::{ChunkPos, Point};
use crate::toolbox::math;
use crate::units::{HEIGHT_LIMIT, Height, Pitch, metres};

/// A world's edits, each checked and made ready for one base. They apply in the order in which they were added.
#[derive(Clone, Debug, Default)]
pub struct Edits {
    /// By rising id.
    prepared: Vec<(EditId, Arc<PreparedEdit>)>,
    index: Index<EditId>,
    /// The most metres by which all the edits that it has ever had could lower and raise one place.
    piled: [f32; 2],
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
    pub fn push(&mut self, edit: Edit, base: &Base) -> Result<EditId, EditError> {
        let id = EditId(self.next);
        self.insert(id, PreparedEdit::new(edit, base)?);
        self.next += 1;
        Ok(id)
    }

    /// Takes an edit away, if it is there.
    pub fn remove(&mut self, id: EditId) -> Option<Edit> {
        let (_, prepared) = self.prepared.remove(self.index_of(id)?);
        self.index.remove(prepared.bounds, &id);
        Some(prepared.edit.clone())
    }

    /// The edits, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (EditId, &Edit)> {
        self.prepared.iter().map(|(id, prepared)| (*id, &prepared.edit))
    }

    /// The sites, in order.
    pub fn sites(&self) -> impl Iterator<Item = &SurveyedSite> {
        std::iter::empty()
    }

    /// The roads: those of the routes, and then those of the edits.
    pub fn roads(&self) -> impl Iterator<Item = &SurveyedRoad> {
        self.prepared.iter().filter_map(|(_, it)| if let Work::Road(it) = &it.work { Some(&it.surveyed) } else { None })
    }

    /// All that decides what each site, route and edit does to a chunk, as it was surveyed. The ids are those of
    /// [`Edits::touching`].
    pub fn fingerprints(&self) -> impl Iterator<Item = (EditId, impl Fingerprint)> {
        self.iter()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.prepared.is_empty()
    }

    /// The same edits, with the same ids, made ready for another base.
    #[must_use]
    pub fn on(&self, base: &Base) -> Edits {
        let mut edits = Edits { next: self.next, ..Edits::default() };
        for (id, edit) in self.iter() {
            edits.insert(id, PreparedEdit::new(edit.clone(), base).expect("no check depends on the base"));
        }
        edits
    }

    /// The edits that reach a chunk of this pitch, or the ring of one vertex round it that its normals read.
    /// No other edit changes a bit of that chunk.
    pub fn touching(&self, pos: ChunkPos, pitch: Pitch) -> impl Iterator<Item = EditId> {
        self.places_touching(pos, pitch).map(|place| self.prepared[place].0)
    }

    /// The chunks that an edit is [touching](Edits::touching), row by row. `pitch_at` is `None` outside the world.
    pub fn chunks_of(&self, id: EditId, pitch_at: impl Fn(ChunkPos) -> Option<Pitch>) -> Vec<ChunkPos> {
        let Some((_, prepared)) = self.index_of(id).map(|index| &self.prepared[index]) else { return Vec::new() };
        prepared
            .chunks()
            .into_iter()
            .filter(|&pos| pitch_at(pos).is_some_and(|pitch| prepared.touches(pos, pitch)))
            .collect()
    }

    /// Bounds in metres on ground that lay within `before`, once every edit is made.
    pub fn height_bounds(&self, before: RangeInclusive<f32>) -> RangeInclusive<f32> {
        let before = [*before.start(), *before.end()];
        let union = |a: [f32; 2], b: &[f32; 2]| [math::min(a[0], b[0]), math::max(a[1], b[1])];
        let (mut after, mut all) = (Index::default(), before);
        for (_, prepared) in &self.prepared {
            // Only edits that overlap pile up.
            let range = prepared.widen(after.meeting(prepared.bounds).fold(before, union), 1.0);
            after.insert(prepared.bounds, range);
            all = union(all, &range);
        }
        let [low, high] = all;
        low..=high
    }

    /// The chunks in which the edits may take ground that lay within the metres `before` past the height limit, with the
    /// likeliest first. It looks `under` one edit, or else between two `corners`.
    pub fn may_pass_limit(&self, under: Option<EditId>, corners: [ChunkPos; 2], before: [f32; 2]) -> Vec<ChunkPos> {
        if limit::extreme(before) + limit::extreme(self.piled) <= HEIGHT_LIMIT {
            return Vec::new();
        }
        let (area, edits): (_, Vec<&PreparedEdit>) = match under.and_then(|id| self.index_of(id)) {
            Some(place) => {
                let area = self.prepared[place].1.bounds;
                (area, self.places_meeting(area).into_iter().map(|place| &*self.prepared[place].1).collect())
            }
            None => {
                let area = Bounds::round(corners[0].origin(), [0.0; 2]).with(corners[1].offset(1, 1).origin());
                (area, self.prepared.iter().map(|(_, prepared)| &**prepared).collect())
            }
        };
        limit::suspects(&edits, area, before)
    }

    /// The heights of the base at a chunk's grid, with the edits: what a seam has, and the ground outside every block.
    ///
    /// # Panics
    /// If `pos` is not [in range](ChunkPos::in_range).
    pub fn base_heights(&self, base: &Base, pos: ChunkPos, pitch: Pitch) -> Vec<Height> {
        self.near(base, pos, pitch).applied(Grid::of_chunk(pos, pitch), base.heights(pos, pitch))
    }

    pub(crate) fn near<'a>(&'a self, base: &'a Base, pos: ChunkPos, pitch: Pitch) -> Nearby<'a> {
        let prepared = self.places_touching(pos, pitch).map(|place| (place, &*self.prepared[place].1)).collect();
        Nearby { base, pos, prepared, excess: OnceCell::new() }
    }

    fn insert(&mut self, id: EditId, prepared: PreparedEdit) {
        self.index.insert(prepared.bounds, id);
        self.piled = prepared.widen(self.piled, 1.0);
        self.prepared.push((id, Arc::new(prepared)));
    }

    /// Places in the list, in order.
    fn places_touching(&self, pos: ChunkPos, pitch: Pitch) -> impl Iterator<Item = usize> {
        let near = self.places_meeting(Bounds::of_chunk(pos));
        near.into_iter().filter(move |&place| self.prepared[place].1.touches(pos, pitch))
    }

    fn places_meeting(&self, bounds: Bounds) -> Vec<usize> {
        let mut places = Vec::from_iter(self.index.meeting(bounds).filter_map(|&id| self.index_of(id)));
        crate::sort::by(&mut places, usize::cmp);
        places
    }

    fn index_of(&self, id: EditId) -> Option<usize> {
        self.prepared.binary_search_by_key(&id, |(id, _)| *id).ok()
    }
}

/// The edits that touch one chunk.
pub(crate) struct Nearby<'a> {
    base: &'a Base,
    pos: ChunkPos,
    /// Each with its place in the list.
    prepared: Vec<(usize, &'a PreparedEdit)>,
    /// The first edit that took a height past the limit, where, and how far.
    excess: OnceCell<(usize, Point, Height)>,
}

impl Nearby<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        self.prepared.is_empty()
    }

    /// The heights of a grid within the chunk and its ring, after the edits.
    pub(crate) fn applied(&self, grid: Grid, mut heights: Vec<Height>) -> Vec<Height> {
        if self.is_empty() {
            return heights;
        }
        let floor = banks::floor(self.base, grid, &heights);
        for &(edit, prepared) in &self.prepared {
            if let Some((at, height)) = prepared.apply(self.pos, grid, &mut heights) {
                self.excess.get_or_init(|| (edit, at, height));
            }
        }
        heights.iter_mut().zip(floor.into_iter().flatten()).for_each(|(height, floor)| *height = floor.max(*height));
        heights
    }

    /// Fails if any height that they were [applied](Nearby::applied) to has passed the limit.
    pub(crate) fn verify(&self, kit: &str) -> Result<(), Fault> {
        let Some(&(edit, at, height)) = self.excess.get() else { return Ok(()) };
        Err(Fault::new(
            kit,
            &format!("edit {}", edit + 1),
            at,
            FaultKind::EditOverflow { edit, height: metres(height) },
        ))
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
        for (_, prepared) in &self.prepared {
            let Work::Hole(footprint) = &prepared.work else { continue };
            let middle = |index: usize| cells.point(index).offset(half, half).relative_to(footprint.at);
            let reach = math::max(footprint.reach()[0], footprint.reach()[1]) + pitch.metres();
            for index in cells.within(footprint.at, reach).filter(|&index| footprint.overlaps(middle(index), half)) {
                holes.resize(cells.len(), false);
                holes[index] = true;
            }
        }
        holes
    }

    /// The crossings that may lie over the chunk.
    pub(crate) fn crossings(&self) -> Vec<Arc<Crossing>> {
        self.roads().flat_map(|road| &road.surveyed.crossings).filter(|it| it.overlaps(self.pos)).cloned().collect()
    }

    fn roads(&self) -> impl Iterator<Item = &Roadbed> {
        self.prepared
            .iter()
            .filter_map(|(_, prepared)| if let Work::Road(road) = &prepared.work { Some(road) } else { None })
    }
}
