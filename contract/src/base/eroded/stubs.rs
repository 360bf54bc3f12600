//! Scraps of river that are left out: a thumb on the bank of another, or a creek that rises at the sea's level.

use super::erosion::Erosion;
use super::level::{Kind, valleys_near};
use super::nodes::Nodes;
use super::valley::{Valley, distance, nearest_piece};
use crate::base::batch::Batch;
use crate::base::water::RiverPoint;

/// A tributary of one valley is a stub if it is shorter than this many of its half widths.
const SHORT: f32 = 20.0;
/// A creek has at most so many valleys in a row, each of at most so many metres.
const CREEK: (u32, f32) = (4, 600.0);
/// A river ends on a line within this many metres.
const TOUCH: f32 = 1.0;

impl Erosion {
    /// The [course](Erosion::course) of a valley's river, or nothing if it is a stub.
    pub(super) fn river<'a>(&self, valley: &'a Valley) -> &'a [RiverPoint] {
        let is_stub = valley.river.as_ref().is_some_and(|it| *it.is_stub.get_or_init(|| self.is_stub(valley, CREEK.0)));
        if is_stub { &[] } else { self.course(valley) }
    }

    /// Only stubs run into a stub. `depth` is how many valleys may be followed upstream to see that.
    fn is_stub(&self, valley: &Valley, depth: u32) -> bool {
        let line @ [first, .., last] = self.course(valley) else { return false };
        let is_last = valley.mouth > 0.0 || self.meanders(valley).last().is_some_and(|it| it.point != last.point);
        let length: f32 = line.array_windows().map(|[from, to]| distance(from.point, to.point)).sum();
        let is_thumb = is_last && length < SHORT * last.half_width;
        let is_creek = first.level <= self.waterways.sea && valley.length < CREEK.1;
        if depth == 0 || valley.lake > 0.0 || !(is_thumb || is_creek) {
            return false;
        }
        let feeds = |other: &&Valley| {
            let is_on = |end: &RiverPoint| end.point != last.point && nearest_piece(line, end.point).1 < TOUCH;
            self.course(other).last().is_some_and(is_on) && !self.is_stub(other, depth - 1)
        };
        // Most are fed by the valley before them, which is quick to find.
        let mut is_fed = false;
        self.each_neighbour(valley, &mut |near| {
            is_fed = near.iter().filter(|it| it.points[2] == valley.points[0]).any(feeds);
        });
        !is_fed && {
            let batch = Batch::of(&valley.points);
            let bounds = batch.bounds(valley.sway + valley.breadth() + 0.6 * self.widest_twist());
            let nodes = Nodes::covering(self.levels[self.wet_levels - 1].spacing, batch.origin, bounds);
            let tiles = self.tiles_near(0..self.wet_levels, nodes, 0.0);
            !valleys_near(&tiles, Kind::Watered, batch.origin, bounds, 0.0).iter().any(feeds)
        }
    }
}
