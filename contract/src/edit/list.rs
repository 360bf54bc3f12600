//! A world's sites, routes and edits, in order.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::bounds::Bounds;
use super::index::Index;
use super::nearby::Nearby;
use super::prepared::{Plan, PreparedEdit, Work};
use super::site::Pad;
use super::{Edit, SurveyedRoad, SurveyedSite, limit};
use crate::base::Base;
use crate::fingerprint::Fingerprint;
use crate::grid::Grid;
use crate::position::ChunkPos;
use crate::toolbox::math;
use crate::units::{HEIGHT_LIMIT, Height, Pitch};

/// A world's sites, routes and edits, each checked and fitted to one ground. They apply in that order, and those of one
/// sort in the order in which they were added.
#[derive(Clone, Debug, Default)]
pub struct Edits {
    /// By rising id.
    pub(super) entries: Vec<(EditId, Arc<PreparedEdit>)>,
    /// By the ground that each changes.
    index: Index<EditId>,
    /// By the ground that each has read.
    pub(super) readers: Index<EditId>,
    /// Those that are to be surveyed, for the first time or again.
    pub(super) stale: Vec<EditId>,
    /// The most metres by which all the edits that it has ever had could lower and raise one place.
    piled: [f32; 2],
    pub(super) next: u64,
}

/// Names one edit of a list, or a site, or a leg of a route. No later one takes the id of one that was removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EditId(pub(super) Stage, pub(super) u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Stage {
    Site,
    Leg,
    Edit,
}

impl Edits {
    /// The edits, in order. Sites and routes are not among them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (EditId, &Edit)> {
        let edits = self.entries[self.first(Stage::Edit)..].iter();
        edits.map(|(id, prepared)| (*id, prepared.plan.edit().expect("its id is that of an edit")))
    }

    /// The sites, in order.
    pub fn sites(&self) -> impl Iterator<Item = &SurveyedSite> {
        self.pads(self.entries.len()).map(|pad| &pad.site)
    }

    /// The roads: those of the routes, and then those of the edits.
    pub fn roads(&self) -> impl Iterator<Item = &SurveyedRoad> {
        self.entries.iter().filter_map(|(_, it)| if let Work::Road(it) = &it.work { Some(&it.surveyed) } else { None })
    }

    /// Whether there is no site, no route and no edit.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The sites, routes and edits that reach a chunk of this pitch, or the ring of one vertex round it that its normals read.
    /// No other changes a bit of that chunk.
    pub fn touching(&self, pos: ChunkPos, pitch: Pitch) -> impl Iterator<Item = EditId> {
        self.places_touching(pos, pitch).map(|place| self.entries[place].0)
    }

    /// The chunks that an edit is [touching](Edits::touching), row by row. `pitch_at` is `None` outside the world.
    pub fn chunks_of(&self, id: EditId, pitch_at: impl Fn(ChunkPos) -> Option<Pitch>) -> Vec<ChunkPos> {
        let Some((_, prepared)) = self.index_of(id).map(|index| &self.entries[index]) else { return Vec::new() };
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
        for (_, prepared) in &self.entries {
            // Only edits that overlap pile up.
            let range = prepared.widen(after.meeting(prepared.bounds).fold(before, union), 1.0);
            after.insert(prepared.bounds, range);
            all = union(all, &range);
        }
        let [low, high] = all;
        low..=high
    }

    /// The heights of the base at a chunk's grid, with the edits: what a seam has, and the ground outside every block.
    ///
    /// # Panics
    /// If `pos` is not [in range](ChunkPos::in_range).
    pub fn base_heights(&self, base: &Base, pos: ChunkPos, pitch: Pitch) -> Vec<Height> {
        self.near(base, pos, pitch).applied(Grid::of_chunk(pos, pitch), base.heights(pos, pitch))
    }

    pub(crate) fn near<'a>(&'a self, base: &'a Base, pos: ChunkPos, pitch: Pitch) -> Nearby<'a> {
        let prepared = self.places_touching(pos, pitch).map(|place| (place, &*self.entries[place].1)).collect();
        Nearby { base, pos, prepared, first_edit: self.first(Stage::Edit), excess: OnceCell::new() }
    }

    /// The sites that come before a place in the list.
    pub(super) fn pads(&self, before: usize) -> impl Iterator<Item = &Pad> {
        let sites = self.entries[..before.min(self.first(Stage::Leg))].iter();
        sites.filter_map(|(_, it)| if let Work::Site(pad) = &it.work { Some(pad) } else { None })
    }

    /// Files one more after those of its sort.
    pub(super) fn insert(&mut self, prepared: Arc<PreparedEdit>) -> EditId {
        let stage = match prepared.plan {
            Plan::Site(_) => Stage::Site,
            Plan::Leg(_) => Stage::Leg,
            Plan::Edit(_) => Stage::Edit,
        };
        let id = EditId(stage, self.next);
        self.next += 1;
        self.file(id, &prepared);
        self.entries.insert(self.entries.partition_point(|(other, _)| *other < id), (id, prepared));
        id
    }

    /// Puts another in the place of one, or nothing, and gives what was there.
    pub(super) fn replace(&mut self, place: usize, new: Option<Arc<PreparedEdit>>) -> Arc<PreparedEdit> {
        let (id, old) = self.entries[place].clone();
        self.index.remove(old.bounds, &id);
        old.reads.into_iter().for_each(|reads| self.readers.remove(reads, &id));
        match new {
            Some(new) => {
                self.file(id, &new);
                self.entries[place].1 = new;
            }
            None => drop(self.entries.remove(place)),
        }
        old
    }

    fn file(&mut self, id: EditId, prepared: &PreparedEdit) {
        self.index.insert(prepared.bounds, id);
        prepared.reads.into_iter().for_each(|reads| self.readers.insert(reads, id));
        self.piled = prepared.widen(self.piled, 1.0);
    }

    /// The place in the list at which a sort starts.
    pub(super) fn first(&self, stage: Stage) -> usize {
        self.entries.partition_point(|(id, _)| id.0 < stage)
    }

    /// Places in the list, in order.
    fn places_touching(&self, pos: ChunkPos, pitch: Pitch) -> impl Iterator<Item = usize> {
        let near = self.places_meeting(Bounds::of_chunk(pos));
        near.into_iter().filter(move |&place| self.entries[place].1.touches(pos, pitch))
    }

    pub(super) fn places_meeting(&self, bounds: Bounds) -> Vec<usize> {
        let mut places = Vec::from_iter(self.index.meeting(bounds).filter_map(|&id| self.index_of(id)));
        crate::sort::by(&mut places, usize::cmp);
        places
    }

    pub(super) fn index_of(&self, id: EditId) -> Option<usize> {
        self.entries.binary_search_by_key(&id, |(id, _)| *id).ok()
    }
}

/// All that decides what each site, route and edit does to a chunk, as it was surveyed. The ids are those of
/// [`Edits::touching`].
pub fn edit_fingerprints(list: &Edits) -> impl Iterator<Item = (EditId, impl Fingerprint)> {
    list.entries.iter().map(|(id, prepared)| (*id, &**prepared))
}

/// The chunks in which the edits may take ground that lay within the metres `before` past the height limit, with the
/// likeliest first. It looks `under` one edit, or else between two `corners`.
pub fn may_pass_limit(list: &Edits, under: Option<EditId>, corners: [ChunkPos; 2], before: [f32; 2]) -> Vec<ChunkPos> {
    if limit::extreme(before) + limit::extreme(list.piled) <= HEIGHT_LIMIT {
        return Vec::new();
    }
    let (area, edits): (_, Vec<&PreparedEdit>) = match under.and_then(|id| list.index_of(id)) {
        Some(place) => {
            let area = list.entries[place].1.bounds;
            (area, list.places_meeting(area).into_iter().map(|place| &*list.entries[place].1).collect())
        }
        None => {
            let area = Bounds::round(corners[0].origin(), [0.0; 2]).with(corners[1].offset(1, 1).origin());
            (area, list.entries.iter().map(|(_, prepared)| &**prepared).collect())
        }
    };
    limit::suspects(&edits, area, before)
}
