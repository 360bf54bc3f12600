//! The roads that are there already, which a route would rather follow than run beside.

use crate::edit::setting::Setting;
use crate::edit::sheet::Sheet;
use crate::position::Point;
use crate::toolbox::math;

/// What a metre along such a road costs, in metres of new, level road.
pub(super) const COST: f32 = 0.55;
/// A junction keeps so many marks from the end of a deck.
const APPROACH: usize = 3;

pub(super) struct Beaten {
    /// Those of one road follow one another, about 2 m apart.
    pub marks: Vec<Mark>,
    /// The nearest to each sample of the sheet, if one is near.
    pub nearest: Vec<Option<u32>>,
}

/// A point of the centre line of a road.
pub(super) struct Mark {
    pub place: [f32; 2],
    /// A road that is drawn is surveyed after the routes, and takes its height from them.
    pub height: Option<f32>,
    /// A route that comes within so many metres has met this road.
    pub reach: f32,
    /// Whether it is on a bridge or a ford, or so near one that no road can branch off.
    pub is_crossing: bool,
    road: usize,
}

impl Beaten {
    /// `half` is the metres from the route's centre line to its edge.
    pub(super) fn new(sheet: &Sheet, half: f32, setting: &Setting) -> Beaten {
        let mut beaten = Beaten { marks: Vec::new(), nearest: vec![None; sheet.grid.len()] };
        let mut least = vec![f32::MAX; sheet.grid.len()];
        let mut add = |road: usize, width: f32, at: Point, height: Option<f32>, is_crossing: bool| {
            let reach = half + width / 2.0 + 2.0;
            for index in sheet.grid.within(at, reach + 12.0 + sheet.grid.pitch()) {
                let distance = sheet.distance(index, at);
                if distance < least[index] {
                    (least[index], beaten.nearest[index]) = (distance, Some(beaten.marks.len() as u32));
                }
            }
            beaten.marks.push(Mark { place: sheet.place(at), height, reach, is_crossing, road });
        };
        let routes = setting.roads(sheet.bounds());
        for (n, road) in routes.iter().enumerate() {
            for (station, point) in road.surveyed.line.iter().enumerate() {
                let is_crossing = road.has_deck(station.saturating_sub(APPROACH)..station + APPROACH);
                add(n, road.surveyed.width, point.at, Some(point.height), is_crossing);
            }
        }
        for (n, road) in setting.later_roads(sheet.bounds()).into_iter().enumerate() {
            let (line, marks) = road.trace();
            for (station, height) in line.iter().zip(road.given_heights(&line, &marks)) {
                add(routes.len() + n, road.width, station.at, height.map(|metres| metres as f32), false);
            }
        }
        beaten
    }

    /// The nearest mark to a place among these samples, and the metres to it.
    pub(super) fn near(&self, place: [f32; 2], samples: [usize; 4]) -> Option<(usize, f32)> {
        let distance = |n: usize| math::length(self.marks[n].place[0] - place[0], self.marks[n].place[1] - place[1]);
        let found = samples.iter().filter_map(|&index| self.nearest[index]).map(|n| (n as usize, distance(n as usize)));
        let mut best = found.min_by(|a, b| a.1.total_cmp(&b.1))?;
        for way in [-1, 1] {
            while let Some(next) = self.along(best.0, way).filter(|&next| distance(next) < best.1) {
                best = (next, distance(next));
            }
        }
        Some(best)
    }

    /// The mark so many further along the same road.
    pub(super) fn along(&self, mark: usize, by: isize) -> Option<usize> {
        let next = mark.checked_add_signed(by)?;
        (self.marks.get(next)?.road == self.marks[mark].road).then_some(next)
    }
}
