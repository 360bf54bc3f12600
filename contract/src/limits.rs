//! The ranges of a base's settings and of an edit's values. The checks here and those of a world file both read them.

use std::ops::RangeInclusive;

use crate::position::ChunkPos;
use crate::units::CHUNK_SIZE;

/// Metres of a given height, or of a change of height: the sea's level, an elevation, an edit.
pub const HEIGHT: RangeInclusive<f32> = -10_000.0..=10_000.0;
/// [`BaseSettings::relief`](crate::BaseSettings::relief).
pub const RELIEF: RangeInclusive<f32> = 0.0..=4.0;
/// [`Rivers::amount`](crate::Rivers::amount).
pub const RIVER_AMOUNT: RangeInclusive<f32> = 0.0..=3.0;
/// [`Rivers::size`](crate::Rivers::size).
pub const RIVER_SIZE: RangeInclusive<f32> = 0.5..=2.0;
/// [`Land::scale`](crate::Land::scale).
pub const LAND_SCALE: RangeInclusive<f32> = 0.05..=4.0;
/// [`Land::sea`](crate::Land::sea).
pub const LAND_SEA: RangeInclusive<f32> = 0.0..=0.9;
/// [`Land::temperature`](crate::Land::temperature).
pub const LAND_TEMPERATURE: RangeInclusive<f32> = -20.0..=40.0;
/// [`Land::mountains`](crate::Land::mountains) and [`Land::moisture`](crate::Land::moisture).
pub const SHARE: RangeInclusive<f32> = 0.0..=1.0;
/// Metres between the heights of an [`ElevationGrid`](crate::ElevationGrid).
pub const SPACING: RangeInclusive<f32> = 0.01..=100_000.0;
/// The least of those in a grid that has no detail, and so is only a rough guide to the ground.
pub const LEAST_ROUGH_SPACING: f32 = 8.0;
/// The detail of an [`ElevationGrid`](crate::ElevationGrid).
pub const DETAIL: RangeInclusive<f32> = 0.0..=2.0;

/// Metres along either axis at which an edit can lie: as far as any chunk reaches.
pub const POSITION: RangeInclusive<f32> = -FURTHEST..=FURTHEST;
const FURTHEST: f32 = ((ChunkPos::LIMIT + 1) * CHUNK_SIZE) as f32;
/// Metres from the middle of a round [`Brush`](crate::Brush) to its rim.
pub const BRUSH_RADIUS: RangeInclusive<f32> = 0.25..=4096.0;
/// Metres along a side of a rectangular brush.
pub const BRUSH_SIDE: RangeInclusive<f32> = 2.0 * *BRUSH_RADIUS.start()..=2.0 * *BRUSH_RADIUS.end();
/// [`Brush::turn`](crate::Brush::turn).
pub const BRUSH_TURN: RangeInclusive<f32> = -360.0..=360.0;
/// How many points a stroke of a brush has.
pub const STROKE_POINTS: RangeInclusive<usize> = 1..=10_000;
/// The factor of [`Edit::Scatter`](crate::Edit::Scatter).
pub const SCATTER_DENSITY: RangeInclusive<f32> = 0.0..=16.0;
/// [`SitePlan::radius`](crate::SitePlan::radius).
pub const SITE_RADIUS: RangeInclusive<f32> = 2.0..=500.0;
/// [`SitePlan::rim`](crate::SitePlan::rim).
pub const SITE_RIM: RangeInclusive<f32> = 1.0..=500.0;
/// How many sites a world has, and how many routes.
pub const SITES_OR_ROUTES: RangeInclusive<usize> = 0..=1000;
/// How many stops a [`Route`](crate::Route) has.
pub const ROUTE_STOPS: RangeInclusive<usize> = 2..=100;
/// How many points a [`Road`](crate::Road) has.
pub const ROAD_POINTS: RangeInclusive<usize> = 2..=10_000;
/// [`Road::width`](crate::Road::width).
pub const ROAD_WIDTH: RangeInclusive<f32> = 1.0..=100.0;
/// [`Road::shoulder`](crate::Road::shoulder).
pub const ROAD_SHOULDER: RangeInclusive<f32> = 0.5..=100.0;
/// [`Road::grade`](crate::Road::grade).
pub const ROAD_GRADE: RangeInclusive<f32> = 0.001..=2.0;
/// The bytes of a kit file.
pub const KIT_FILE_BYTES: u64 = 16 << 20;
