//! What one site, route or edit finds when it is surveyed: the ground as those before it left it, and the others' plans.

use super::bounds::Bounds;
use super::list::Edits;
use super::prepared::{Plan, PreparedEdit, Work};
use super::road::Road;
use super::roadbed::Roadbed;
use super::site::Pad;
use super::unedited::{ChunkHeights, SURVEY_PITCH, Unedited, between_vertices};
use crate::base::Base;
use crate::grid::Grid;
use crate::position::{ChunkPos, Point};

pub(super) struct Setting<'a> {
    pub unedited: &'a Unedited<'a>,
    pub base: &'a Base,
    edits: &'a Edits,
    /// The place in the list of what is surveyed.
    place: usize,
    chunks: ChunkHeights,
}

impl<'a> Setting<'a> {
    pub(super) fn new(unedited: &'a Unedited<'a>, edits: &'a Edits, place: usize) -> Setting<'a> {
        Setting { unedited, base: unedited.base, edits, place, chunks: ChunkHeights::default() }
    }

    /// The metres of the ground, with its kit and all that comes earlier.
    pub(super) fn height_at(&self, point: Point) -> f32 {
        let edited = |pos: ChunkPos| {
            let earlier = self.edits.near(self.base, pos, SURVEY_PITCH).before(self.place);
            earlier.applied(Grid::of_chunk(pos, SURVEY_PITCH), self.unedited.heights(pos).to_vec())
        };
        between_vertices(point, &|pos| self.chunks.get(pos, || edited(pos)))
    }

    /// Whether an earlier brush moves the ground at a point.
    pub(super) fn is_brushed(&self, point: Point) -> bool {
        let reach = SURVEY_PITCH.metres();
        let mut earlier = self.meeting(Bounds::round(point, [reach; 2])).filter(|&(place, _)| place < self.place);
        earlier.any(|(_, it)| {
            matches!(&it.work, Work::Add(it, ..) | Work::Level(it, _) | Work::Smooth(it, ..) if it.overlaps(point, reach))
        })
    }

    /// The sites that come earlier.
    pub(super) fn sites(&self) -> impl Iterator<Item = &'a Pad> + use<'a> {
        self.edits.pads(self.place)
    }

    /// What the sites that come later ask for.
    pub(super) fn later_sites(&self) -> impl Iterator<Item = &'a super::SitePlan> + use<'a> {
        self.edits.entries[self.place + 1..].iter().map_while(|(_, it)| it.plan.site())
    }

    /// The earlier roads that may reach into some bounds.
    pub(super) fn roads(&self, bounds: Bounds) -> Vec<&'a Roadbed> {
        let earlier = self.meeting(bounds).filter(|&(place, _)| place < self.place);
        earlier.filter_map(|(_, it)| if let Work::Road(road) = &it.work { Some(&**road) } else { None }).collect()
    }

    /// The later roads that may, as they are drawn.
    pub(super) fn later_roads(&self, bounds: Bounds) -> Vec<&'a Road> {
        let drawn = |plan: &'a Plan| plan.road().filter(|road| road.bounds().meets(bounds));
        self.meeting(bounds).filter(|&(place, _)| place > self.place).filter_map(|(_, it)| drawn(&it.plan)).collect()
    }

    fn meeting(&self, bounds: Bounds) -> impl Iterator<Item = (usize, &'a PreparedEdit)> + use<'a> {
        let edits = self.edits;
        edits.places_meeting(bounds).into_iter().map(move |place| (place, &*edits.entries[place].1))
    }
}
