//! What a drawing may hold. The limits bound the work of fitting it to the land.

use std::ops::RangeInclusive;

use self::drawing_limits::*;
use super::{Drawing, DrawingError, DrawnItem, Figure};
use crate::limits::{HEIGHT, POSITION};
use crate::position::Point;
use crate::toolbox::math;

/// The ranges of a [`Drawing`]'s values. Its own checks and those of a world file both read them.
pub mod drawing_limits {
    use std::ops::RangeInclusive;

    /// How many ranges, how many rivers and how many lakes it has.
    pub const ITEMS: RangeInclusive<usize> = 0..=256;
    /// How many dry areas it has, and how many coasts.
    pub const AREAS: RangeInclusive<usize> = 0..=4096;
    /// How many points a range has.
    pub const RANGE_POINTS: RangeInclusive<usize> = 1..=1000;
    /// Metres from one foot of a range to the other.
    pub const RANGE_WIDTH: RangeInclusive<f32> = 50.0..=20_000.0;
    /// How many points a river has.
    pub const RIVER_POINTS: RangeInclusive<usize> = 2..=2000;
    /// Metres from one bank of a river to the other.
    pub const RIVER_WIDTH: RangeInclusive<f32> = 6.0..=200.0;
    /// How many points an outline has.
    pub const OUTLINE_POINTS: RangeInclusive<usize> = 3..=2000;
    /// The radius of a lake, in metres.
    pub const LAKE_RADIUS: RangeInclusive<f32> = 15.0..=10_000.0;
    /// The radius of any other area, in metres.
    pub const RADIUS: RangeInclusive<f32> = 0.25..=25_000.0;
    /// The most metres of crests and rivers in all, and of any one outline.
    pub const LENGTH: f32 = 300_000.0;
    /// The most square metres under ranges, lakes and areas, in all.
    pub const COVER: f32 = 2.5e9;
}

type Checked = Result<(), Box<DrawingError>>;

/// The metres and the square metres that are drawn so far.
#[derive(Default)]
struct Tally {
    length: f32,
    cover: f32,
}

impl Drawing {
    /// Refuses a value that is out of range. `datum` is the sea's level, or 0 in a dry world.
    pub(in crate::base) fn validate(&self, datum: f32) -> Checked {
        let mut tally = Tally::default();
        for (index, range) in self.ranges.iter().enumerate() {
            let (item, places) = (DrawnItem::Range(index), Vec::from_iter(range.points.iter().map(|it| it.0)));
            let length = line(item, "points", &places, RANGE_POINTS, 20.0)?;
            for (point, &(_, height)) in range.points.iter().enumerate() {
                within(item, "height", height, HEIGHT).map_err(|error| error.at(point))?;
            }
            let width = range.width_above(datum);
            within(item, "width", width, RANGE_WIDTH)?;
            tally.add(item, index < *ITEMS.end(), length, width * (length + width))?;
        }
        for (index, river) in self.rivers.iter().enumerate() {
            let item = DrawnItem::River(index);
            within(item, "width", river.width.unwrap_or(*RIVER_WIDTH.start()), RIVER_WIDTH)?;
            tally.add(item, index < *ITEMS.end(), line(item, "points", &river.points, RIVER_POINTS, 1.0)?, 0.0)?;
        }
        for (index, lake) in self.lakes.iter().enumerate() {
            let item = DrawnItem::Lake(index);
            within(item, "level", lake.level.unwrap_or(0.0), HEIGHT)?;
            tally.add(item, index < *ITEMS.end(), 0.0, cover(item, &lake.figure, LAKE_RADIUS)?)?;
        }
        let dry = self.dry.iter().enumerate().map(|(index, it)| (DrawnItem::Dry(index), index, it));
        let coasts = self.coasts.iter().enumerate().map(|(index, it)| (DrawnItem::Coast(index), index, &it.figure));
        dry.chain(coasts).try_for_each(|(item, index, figure)| {
            tally.add(item, index < *AREAS.end(), 0.0, cover(item, figure, RADIUS)?)
        })
    }
}

impl Tally {
    fn add(&mut self, item: DrawnItem, has_room: bool, length: f32, cover: f32) -> Checked {
        (self.length, self.cover) = (self.length + length, self.cover + cover);
        let what = if !has_room {
            "is one too many".into()
        } else if self.length > LENGTH {
            format!("brings the ranges and rivers to {:.0} km, and the limit is {} km", self.length / 1e3, LENGTH / 1e3)
        } else if self.cover > COVER {
            format!("brings the drawn land to {:.0} km², and the limit is {} km²", self.cover / 1e6, COVER / 1e6)
        } else {
            return Ok(());
        };
        Err(DrawingError::new(
            item,
            "",
            what,
            "draw less; places are in metres, and `[elevation]` suits whole continents",
        ))
    }
}

fn within(item: DrawnItem, key: &'static str, value: f32, range: RangeInclusive<f32>) -> Checked {
    if range.contains(&value) {
        return Ok(());
    }
    let help = format!("give a number of metres from {} to {}", range.start(), range.end());
    Err(DrawingError::new(item, key, format!("has a `{key}` of {value}"), &help))
}

/// The metres along some points, which must lie at least `gap` metres apart.
fn line(
    item: DrawnItem,
    key: &'static str,
    points: &[Point],
    count: RangeInclusive<usize>,
    gap: f32,
) -> Result<f32, Box<DrawingError>> {
    if !count.contains(&points.len()) {
        let help = format!("give {} to {}", count.start(), count.end());
        return Err(DrawingError::new(item, key, format!("has {} points", points.len()), &help));
    }
    let mut length = 0.0;
    for (index, &point) in points.iter().enumerate() {
        let refuse = |what: String, help| Err(DrawingError::new(item, key, what, help).at(index));
        if point.metres().iter().any(|metres| metres.abs() > f64::from(*POSITION.end())) {
            return refuse(format!("has a point at {point}"), "keep within 10,000 km of the origin on each axis");
        }
        let [x, z] = point.relative_to(points[index.saturating_sub(1)]);
        if index > 0 && math::length(x, z) < gap {
            let what = format!("has two points within {gap} m of each other, at {point}");
            return refuse(what, "remove one, or move it; places are in metres, not chunks");
        }
        length += math::length(x, z);
        if length > LENGTH {
            let what = format!("is {:.0} km long at {point}, and the limit is {} km", length / 1e3, LENGTH / 1e3);
            return refuse(what, "move that point, or draw less; places are in metres");
        }
    }
    Ok(length)
}

/// About the square metres that a figure has to be looked at over.
fn cover(item: DrawnItem, figure: &Figure, radii: RangeInclusive<f32>) -> Result<f32, Box<DrawingError>> {
    let (points, radius) = figure.parts();
    if !figure.is_closed() {
        within(item, "radius", radius, radii)?;
        let length = line(item, "points", points, 1..=*OUTLINE_POINTS.end(), 0.0)?;
        return Ok(math::max(2.0 * radius, 100.0) * (length + 2.0 * radius));
    }
    let length = line(item, "outline", points, OUTLINE_POINTS, 0.0)?;
    let [low, high] = figure.bounds();
    let [x, z] = high.relative_to(low);
    Ok(math::max(x * z, 100.0 * length))
}
