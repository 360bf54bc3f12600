//! Where a kit belongs in contract 2, and what land it wants under it.

use std::ops::RangeInclusive;

/// The land and the climate that a kit suits in contract 2. Start from [`Biome::new`], which suits all land.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Biome {
    /// Metres above the sea.
    pub elevation: RangeInclusive<f32>,
    /// The year's mean, in °C.
    pub temperature: RangeInclusive<f32>,
    /// From 0 (desert) to 1 (rain forest).
    pub moisture: RangeInclusive<f32>,
    /// The usual steepness within about 200 m, as rise over run.
    pub slope: RangeInclusive<f32>,
    /// From 0 (well drained) to 1 (waterlogged).
    pub wetness: RangeInclusive<f32>,
    /// Metres to the sea's edge, negative at sea. The distance stops at ±2,000.
    pub coast_distance: RangeInclusive<f32>,
}

/// The large landform that a kit wants under it in a drawn map of contract 2. The base makes it, so it crosses seams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Landform {
    /// Land that climbs from the shore at the kit's `climb`.
    #[default]
    Hills,
    /// A wide, gently rolling plain.
    Plain,
    /// A mountain range, as high as the block is wide enough for.
    Range,
    /// A level plateau, which rivers cut into canyons.
    Plateau,
    /// Low, flat, waterlogged land.
    Marsh,
}

impl Biome {
    /// Any land, in any climate.
    pub fn new() -> Biome {
        Biome {
            elevation: -16_000.0..=16_000.0,
            temperature: -100.0..=100.0,
            moisture: 0.0..=1.0,
            slope: 0.0..=100.0,
            wetness: 0.0..=1.0,
            coast_distance: -2000.0..=2000.0,
        }
    }

    /// Sets the metres above the sea.
    #[must_use]
    pub fn elevation(self, elevation: RangeInclusive<f32>) -> Biome {
        Biome { elevation, ..self }
    }

    /// Sets the temperatures, in °C.
    #[must_use]
    pub fn temperature(self, temperature: RangeInclusive<f32>) -> Biome {
        Biome { temperature, ..self }
    }

    /// Sets the moisture, from 0 (desert) to 1 (rain forest).
    #[must_use]
    pub fn moisture(self, moisture: RangeInclusive<f32>) -> Biome {
        Biome { moisture, ..self }
    }

    /// Sets the steepness, as rise over run.
    #[must_use]
    pub fn slope(self, slope: RangeInclusive<f32>) -> Biome {
        Biome { slope, ..self }
    }

    /// Sets the wetness, from 0 (well drained) to 1 (waterlogged).
    #[must_use]
    pub fn wetness(self, wetness: RangeInclusive<f32>) -> Biome {
        Biome { wetness, ..self }
    }

    /// Sets the metres to the sea's edge, which are negative at sea.
    #[must_use]
    pub fn coast_distance(self, coast_distance: RangeInclusive<f32>) -> Biome {
        Biome { coast_distance, ..self }
    }
}

impl Default for Biome {
    fn default() -> Biome {
        Biome::new()
    }
}
