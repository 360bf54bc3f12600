//! What the sites, roads and edits that touch one chunk do to it.

use std::cell::OnceCell;
use std::sync::Arc;

use super::Crossing;
use super::earthworks::Earthworks;
use super::prepared::{PreparedEdit, Work};
use super::roadbed::Roadbed;
use crate::base::Base;
use crate::fault::{Fault, FaultKind};
use crate::grid::Grid;
use crate::kit::Paint;
use crate::position::{ChunkPos, Point};
use crate::toolbox::math;
use crate::units::{Height, Pitch, metres};
use crate::version::Contract;

pub(crate) struct Nearby<'a> {
    pub(super) base: &'a Base,
    pub(super) pos: ChunkPos,
    /// Each with its place in the list.
    pub(super) prepared: Vec<(usize, &'a PreparedEdit)>,
    /// The place of the first edit, after the sites and the routes.
    pub(super) first_edit: usize,
    /// The first edit that took a height past the limit, where, and how far.
    pub(super) excess: OnceCell<(usize, Point, Height)>,
}

impl Nearby<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        self.prepared.is_empty()
    }

    /// Those that come before a place in the list.
    pub(super) fn before(mut self, place: usize) -> Self {
        self.prepared.retain(|&(other, _)| other < place);
        self
    }

    /// The heights of a grid within the chunk and its ring, after the edits.
    pub(crate) fn applied(&self, grid: Grid, heights: Vec<Height>) -> Vec<Height> {
        if self.is_empty() {
            return heights;
        }
        let mut ground = Earthworks::new(self.base, grid, heights);
        for &(place, prepared) in &self.prepared {
            if let Some((at, height)) = prepared.apply(self.pos, self.base.contract(), &mut ground) {
                self.excess.get_or_init(|| (place - self.first_edit, at, height));
            }
        }
        ground.finish()
    }

    /// Fails if any height that they were [applied](Nearby::applied) to has passed the limit.
    pub(crate) fn verify(&self, kit: &str) -> Result<(), Fault> {
        let Some(&(edit, at, height)) = self.excess.get() else { return Ok(()) };
        let kind = FaultKind::EditOverflow { edit, height: metres(height) };
        Err(Fault::new(kit, &format!("edit {}", edit + 1), at, kind))
    }

    /// A block's paint of a grid within the chunk, with the sites and the roads on top.
    pub(crate) fn paved(&self, grid: Grid, paint: Paint) -> Paint {
        self.works().fold(paint, |paint, work| match work {
            Work::Site(pad) => pad.coat(grid, paint),
            Work::Road(road) => road.coat(self.pos, grid, paint),
            _ => paint,
        })
    }

    /// Whether a point of the chunk lies on a site, a road or its verge.
    pub(crate) fn is_built_on(&self, point: Point) -> bool {
        self.works().any(|work| match work {
            Work::Site(pad) => pad.covers(point),
            Work::Road(road) => road.covers(self.pos, point),
            _ => false,
        })
    }

    /// Whether a kit's pool is drained at a point.
    pub(crate) fn drains(&self, point: Point) -> bool {
        self.base.contract() != Contract::One && self.is_built_on(point)
    }

    /// Whether any of them changes the density of a layer.
    pub(crate) fn scales(&self, layer: &str) -> bool {
        self.works().any(|work| matches!(work, Work::Scatter(.., only) if only.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(layer))))
    }

    /// The factor on a layer's density at a point. A later brush paints over an earlier one.
    pub(crate) fn density(&self, layer: &str, point: Point) -> f32 {
        self.works().fold(1.0, |factor, work| match work {
            Work::Scatter(stroke, density, only) if only.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(layer)) => {
                math::mix(factor, *density, stroke.weight_at(point))
            }
            _ => factor,
        })
    }

    /// Whether each cell is in a hole, row by row; or nothing, if none is.
    pub(crate) fn holes(&self, pitch: Pitch) -> Vec<bool> {
        let cells = Grid { width: pitch.cells(), depth: pitch.cells(), ..Grid::of_chunk(self.pos, pitch) };
        let (mut holes, half) = (Vec::new(), pitch.metres() / 2.0);
        for work in self.works() {
            let Work::Hole(stroke) = work else { continue };
            for index in stroke.candidates(cells, pitch.metres()) {
                if stroke.overlaps(cells.point(index).offset(half, half), half) {
                    holes.resize(cells.len(), false);
                    holes[index] = true;
                }
            }
        }
        holes
    }

    /// The crossings that may lie over the chunk.
    pub(crate) fn crossings(&self) -> Vec<Arc<Crossing>> {
        let roads = self.works().filter_map(|work| if let Work::Road(road) = work { Some(&**road) } else { None });
        let all = roads.flat_map(|road: &Roadbed| &road.surveyed.crossings);
        all.filter(|crossing| crossing.overlaps(self.pos)).cloned().collect()
    }

    fn works(&self) -> impl Iterator<Item = &Work> {
        self.prepared.iter().map(|(_, prepared)| &prepared.work)
    }
}
