//! What a base is made from.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Drawing, DrawingError, ElevationGrid};
use crate::fingerprint::{Fingerprint, Sink};
use crate::limits;
use crate::version::Contract;

/// Everything that the base depends on. Start from [`BaseSettings::new`] and change the fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BaseSettings {
    /// The version of the contract. The default is 1.
    pub contract: Contract,
    /// The world's seed.
    pub seed: u64,
    /// The height of the sea's surface in metres, or `None` for a dry world. The default is 0.
    pub sea_level: Option<f32>,
    /// Scales the base's small bumps, from 0 to 4. The default is 1.
    pub relief: f32,
    /// Where the seas, plains and mountains lie.
    pub elevation: Elevation,
    /// How many rivers there are, and how wide.
    pub rivers: Rivers,
    /// The geography and the climate of contract 2. Contract 1 does not read it.
    pub land: Land,
    /// The ranges, rivers and lakes that are drawn on the land of contract 2. Contract 1 does not read it.
    pub drawing: Drawing,
}

/// The geography and the climate of a world of contract 2. Start from the default and change the fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Land {
    /// The size of the geography, from 0.05 to 4. The default is 1. At 0.1, a range, a river and a coast fit in 4 km.
    pub scale: f32,
    /// How mountainous the land is, from 0 (plains) to 1 (ranges everywhere). The default is 0.5.
    pub mountains: f32,
    /// About what share of the world is sea, from 0 to 0.9. The default is 0.35. Even at 0, rivers have inland seas.
    pub sea: f32,
    /// The usual temperature of the lowlands in °C, from -20 to 40. The default is 15.
    pub temperature: f32,
    /// The usual moisture, from 0 (desert) to 1 (rain forest). The default is 0.5.
    pub moisture: f32,
}

impl Default for Land {
    fn default() -> Land {
        Land { scale: 1.0, mountains: 0.5, sea: 0.35, temperature: 15.0, moisture: 0.5 }
    }
}

/// Where the seas, plains and mountains lie.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Elevation {
    /// Endless continents made from the seed: from about -100 to 400 m in contract 1, and -450 to 2,000 m in contract 2.
    #[default]
    Noise,
    /// As these numbers say.
    Grid(ElevationGrid),
}

/// The rivers of a world. Lakes fill where rivers meet a hollow, so without rivers there are none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rivers {
    /// From 0 (none) to 3. The default is 1. With more, rivers rise further upstream and in smaller valleys.
    pub amount: f32,
    /// Scales the width, from 0.5 to 2. At the default of 1, rivers are 6 to 14 m wide, and up to 180 m in contract 2.
    pub size: f32,
}

impl Rivers {
    /// No rivers and no lakes.
    pub const NONE: Rivers = Rivers { amount: 0.0, size: 1.0 };

    /// Whether the narrowest river still wets an unbroken line of vertices at this pitch.
    pub fn show_at(&self, pitch: crate::Pitch) -> bool {
        self.amount == 0.0 || 4.0 * self.size >= pitch.metres()
    }
}

impl Default for Rivers {
    fn default() -> Rivers {
        Rivers { amount: 1.0, size: 1.0 }
    }
}

/// A setting of the base that is out of range, or a drawing that cannot be made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BaseError {
    /// The setting's name, as in a world file.
    pub name: &'static str,
    /// The value that was given.
    pub value: f32,
    /// The values that it takes.
    pub range: RangeInclusive<f32>,
    /// What is wrong, if the setting is `"drawing"`. The value and the range then mean nothing.
    pub drawing: Option<Box<DrawingError>>,
}

impl BaseSettings {
    /// The default settings with this seed.
    pub fn new(seed: u64) -> BaseSettings {
        BaseSettings {
            contract: Contract::One,
            seed,
            sea_level: Some(0.0),
            relief: 1.0,
            elevation: Elevation::Noise,
            rivers: Rivers::default(),
            land: Land::default(),
            drawing: Drawing::default(),
        }
    }

    pub(super) fn validate(&self) -> Result<(), BaseError> {
        within("sea_level", self.sea_level.unwrap_or(0.0), limits::HEIGHT)?;
        within("rivers.amount", self.rivers.amount, limits::RIVER_AMOUNT)?;
        within("rivers.size", self.rivers.size, limits::RIVER_SIZE)?;
        within("land.scale", self.land.scale, limits::LAND_SCALE)?;
        within("land.mountains", self.land.mountains, limits::SHARE)?;
        within("land.sea", self.land.sea, limits::LAND_SEA)?;
        within("land.temperature", self.land.temperature, limits::LAND_TEMPERATURE)?;
        within("land.moisture", self.land.moisture, limits::SHARE)?;
        if let Elevation::Grid(grid) = &self.elevation {
            let finest = if grid.detail().is_some() { *limits::SPACING.start() } else { limits::LEAST_ROUGH_SPACING };
            grid.spacing()
                .into_iter()
                .try_for_each(|step| within("elevation.spacing", step, finest..=*limits::SPACING.end()))?;
            within("elevation.detail", grid.detail().unwrap_or(0.0), limits::DETAIL)?;
            within("elevation.heights", grid.extreme(), limits::HEIGHT)?;
        }
        within("relief", self.relief, limits::RELIEF)
    }
}

fn within(name: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<(), BaseError> {
    if range.contains(&value) { Ok(()) } else { Err(BaseError { name, value, range, drawing: None }) }
}

impl fmt::Display for BaseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let BaseError { name, value, range, drawing } = self;
        if let Some(error) = drawing {
            return error.fmt(f);
        }
        write!(f, "`{name}` is {value}, and must be a number from {} to {}", range.start(), range.end())
    }
}

impl std::error::Error for BaseError {}

impl From<Box<DrawingError>> for BaseError {
    fn from(error: Box<DrawingError>) -> BaseError {
        BaseError { name: "drawing", value: 0.0, range: 0.0..=0.0, drawing: Some(error) }
    }
}

impl Fingerprint for BaseSettings {
    fn feed(&self, sink: Sink) {
        let BaseSettings { contract, seed, sea_level, relief, elevation, rivers, land, drawing } = self;
        (seed, sea_level, relief, elevation, rivers).feed(sink);
        // The ground of contract 1 does not depend on these.
        if *contract != Contract::One {
            (contract.number(), land, drawing).feed(sink);
        }
    }
}

crate::fingerprint_fields!(Land { scale, mountains, sea, temperature, moisture });
crate::fingerprint_fields!(Rivers { amount, size });
