//! Room for a drawn range, on a seed whose own mountains would swallow it.

use super::survey::Survey;
use crate::base::drawing::{Drawing, DrawnRange, Figure};
use crate::base::eroded::continents::Lowland;
use crate::base::eroded::erosion::Erosion;
use crate::base::eroded::source::Source;
use crate::position::Point;
use crate::toolbox::math;

/// A range is swallowed if the land under it averages more than this share of its own height.
const SWALLOWED: f32 = 0.7;

/// Where noise is to raise no ranges or plateaus. `natural` is the land without any such places.
///
/// Each is rounded, so that it stays as it is while a range's points move a little.
pub(in crate::base::eroded) fn lowlands(
    drawing: &Drawing,
    natural: &std::sync::Arc<Erosion>,
    datum: f32,
) -> Vec<Lowland> {
    let (survey, step) = (Survey::new(natural), f64::from(natural.proportions.top) / 4.0);
    let is_swallowed = |range: &&DrawnRange| {
        let ground = survey.ground(&Vec::from_iter(range.points.iter().map(|it| it.0)));
        let [under, own] = [ground, range.points.iter().map(|it| it.1).collect()]
            .map(|all| all.iter().map(|it| it - datum).sum::<f32>());
        matches!(natural.source, Source::Continents(_)) && under > SWALLOWED * own
    };
    let lowland = |range: &DrawnRange| {
        let [low, high] =
            Figure::Stroke(range.points.iter().map(|it| it.0).collect(), 0.5 * range.width_above(datum)).bounds();
        let [x, z] = high.relative_to(low).map(|side| 0.5 * side);
        let [east, south] = low.offset(x, z).metres().map(|metres| (metres / step).round() * step);
        (Point::new(east, south), ((f64::from(math::length(x, z)) / step).ceil() * step) as f32)
    };
    drawing.ranges.iter().filter(is_swallowed).map(lowland).collect()
}
