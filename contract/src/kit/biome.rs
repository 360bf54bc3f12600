//! Where a kit belongs in contract 2, and what land it wants under it.

use std::ops::RangeInclusive;

use super::{Description, Habitat};
use crate::climate::TREE_LINE;
use crate::toolbox::math::{self, mix};

/// The land of contract 2 is about so many times as high as that of contract 1, and its sea as deep.
const TALLER: f32 = 4.0;
/// Within so many metres of the sea's surface, an elevation means the same in both.
const COASTAL: f32 = 16.0;
/// A kit that suits no ground above so many metres in contract 1 was not written for mountains.
const LOWLAND: f32 = 200.0;

/// The land and the climate that a kit suits in contract 2. Start from [`Biome::new`], which suits all land.
///
/// ```
/// # use seamkit_contract::prelude::*;
/// Description::new("fells", "Bare, cold mountains").biome(Biome::new().temperature(-20.0..=6.0).slope(0.2..=2.0));
/// ```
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

impl Landform {
    /// Its name in a world file and in JSON.
    pub fn name(self) -> &'static str {
        ["hills", "plain", "range", "plateau", "marsh"][self as usize]
    }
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

    /// The biome of a kit that was described for contract 1.
    pub(super) fn implied_by(kit: &Description) -> Biome {
        let stretch = |metres: f32| TALLER * metres - (TALLER - 1.0) * math::clamp(metres, -COASTAL, COASTAL);
        let (top, cold, hot) = (*kit.elevation.end(), *kit.climate.start(), *kit.climate.end());
        let (any, is_lowland) = (Biome::new(), kit.habitat == Habitat::Land && top <= LOWLAND);
        let coldest = if cold > 0.0 { mix(-2.0, 20.0, cold) } else { *any.temperature.start() };
        let hottest = if hot < 1.0 { mix(8.0, 40.0, hot) } else { *any.temperature.end() };
        // A lowland kit has no snow of its own, and its trees would climb on to the peaks.
        let coldest = if is_lowland { math::max(coldest, TREE_LINE) } else { coldest };
        let biome = any.elevation(stretch(*kit.elevation.start())..=stretch(top)).temperature(coldest..=hottest);
        let moisture = 0.7 * (1.0 - hot)..=1.0 - 0.85 * cold;
        match kit.habitat {
            Habitat::Sea => biome,
            Habitat::Shore => biome.moisture(moisture).coast_distance(-200.0..=200.0),
            Habitat::Land if is_lowland => biome.moisture(moisture).slope(0.0..=0.45),
            Habitat::Land => biome.moisture(moisture),
        }
    }

    /// What is wrong with the ranges, if anything.
    pub(super) fn flaw(&self) -> Option<String> {
        let any = Biome::new();
        let ranges = [
            ("elevation", &self.elevation, any.elevation),
            ("temperature", &self.temperature, any.temperature),
            ("moisture", &self.moisture, any.moisture),
            ("slope", &self.slope, any.slope),
            ("wetness", &self.wetness, any.wetness),
            ("coast_distance", &self.coast_distance, any.coast_distance),
        ];
        let (name, range, widest) = ranges.iter().find(|(_, it, widest)| {
            !(it.start() < it.end() && widest.contains(it.start()) && widest.contains(it.end()))
        })?;
        let (low, high, least, most) = (range.start(), range.end(), widest.start(), widest.end());
        Some(format!("its biome's {name}, {low} to {high}, must lie from {least} to {most}, the lower first"))
    }
}

impl Default for Biome {
    fn default() -> Biome {
        Biome::new()
    }
}
