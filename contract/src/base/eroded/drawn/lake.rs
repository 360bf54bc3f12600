//! The shore and the level of a drawn lake.

use super::curve;
use super::form::{Form, Kind, Station};
use super::survey::Survey;
use crate::base::drawing::{DrawingError, DrawnItem, DrawnLake, Figure};
use crate::base::eroded::courses::INCISION;
use crate::position::Point;
use crate::toolbox::gradient::Frame;
use crate::toolbox::math;

/// A lake lies at least this many metres above the sea, unless it is told otherwise.
const ABOVE_SEA: f32 = 2.5;

/// A drawn lake while its level is settled.
pub(super) struct Lake {
    pub item: DrawnItem,
    pub shore: Figure,
    /// The height of the land along its shore.
    ground: Vec<f32>,
    pub level: f32,
    /// Whether the level was given, so that no river may change it.
    pub is_fixed: bool,
    /// The lowest that a river may take it.
    pub least: f32,
}

impl Lake {
    pub(super) fn new(index: usize, drawn: &DrawnLake, survey: &mut Survey) -> Result<Lake, Box<DrawingError>> {
        let (item, sea, shore) = (DrawnItem::Lake(index), survey.setting.sea, shore(&drawn.figure, survey));
        if let Some(level) = drawn.level.filter(|&level| level < sea + 1.0) {
            let what = format!("has a `level` of {level} m, and the sea's is {sea} m");
            return Err(DrawingError::new(
                item,
                "level",
                what,
                "put it at least 1 m above the sea, or leave `level` out",
            ));
        }
        let ground = survey.ground(&shore);
        let mut sorted = ground.clone();
        crate::sort::by(&mut sorted, f32::total_cmp);
        // Most of the shore is cut into the land, and the rest is banked up.
        let beds = survey.bed(&shore).into_iter().zip(&ground).filter(|(bed, ground)| bed < *ground);
        let usual = beds.fold(sorted[sorted.len() / 6], |level, (bed, _)| math::min(level, bed));
        let usual = math::max(usual - 2.0 * INCISION, sea + ABOVE_SEA);
        let (level, least) = (drawn.level.unwrap_or(usual), sea + ABOVE_SEA);
        Ok(Lake { item, shore: Figure::Outline(shore), ground, level, is_fixed: drawn.level.is_some(), least })
    }

    /// The metres from a point to its shore, negative in the water. Far outside, it is only known to be large.
    pub(super) fn distance(&self, [low, high]: [Point; 2], point: Point) -> f32 {
        let (before, after) = (point.relative_to(low), high.relative_to(point));
        if before.iter().chain(&after).all(|&metres| metres > -300.0) { self.shore.distance(point) } else { 300.0 }
    }

    /// The place in it that is furthest from the shore, near enough.
    pub(super) fn middle(&self) -> Point {
        let [low, high] = self.shore.bounds();
        let [x, z] = high.relative_to(low).map(|side| side / 16.0);
        let places = (0..256).map(|n| low.offset(x * (0.5 + (n % 16) as f32), z * (0.5 + (n / 16) as f32)));
        let deeper = |a: (Point, f32), b: (Point, f32)| if b.1 < a.1 { b } else { a };
        places.map(|point| (point, self.shore.distance(point))).fold((low, f32::MAX), deeper).0
    }

    pub(super) fn form(&self) -> Form {
        let need = |&ground: &f32| {
            50.0 + math::max(2.4 * (ground - self.level), math::min(9.0 * (self.level - ground), 400.0))
        };
        // Round and round, so that the ends meet.
        let needs = Vec::from_iter(self.ground.iter().cycle().take(3 * self.ground.len()).map(need));
        let spreads = curve::blurred(&needs, self.ground.len() / 12);
        let station = |(&point, &spread)| Station { point, level: self.level, half: 0.0, spread };
        let stations = self.shore.parts().0.iter().zip(&spreads[self.ground.len()..]).map(station);
        Form::new(Kind::Lake, Some(self.item), stations.collect(), true)
    }
}

/// The points round a lake.
pub(super) fn shore(figure: &Figure, survey: &Survey) -> Vec<Point> {
    let ([low, high], seed) = (figure.bounds(), survey.setting.seed.named("lakes"));
    let [x, z] = high.relative_to(low);
    let (radius, mut corners) = (0.25 * (x + z), figure.parts().0.to_vec());
    if !figure.is_closed() {
        const CORNERS: usize = 13;
        let (middle, lobes) = (low.offset(0.5 * x, 0.5 * z), [1.25, 0.5].map(|it| Frame::new(seed, it * radius)));
        let corner = |n: usize| {
            let angle = n as f32 * (std::f32::consts::TAU / CORNERS as f32);
            let at = |scale: f32| middle.offset(scale * 0.5 * x * math::cos(angle), scale * 0.5 * z * math::sin(angle));
            at(1.0 + math::clamp(0.5 * lobes[0].at(at(1.0)) + 0.3 * lobes[1].at(at(1.0)), -0.32, 0.36))
        };
        corners = (0..CORNERS).map(corner).collect();
    }
    let places =
        curve::through(&corners, true, math::clamp(radius / 24.0, 4.0, 40.0), seed, math::min(0.6 * radius, 300.0));
    places.iter().map(|place| place.point).collect()
}
