//! The land of contract 2: endless, eroded and drained.
//!
//! [`geology`] says what the land would be without erosion. A pyramid of [`level`]s wears it down, coarse to fine: each
//! is [`solve`]d on a lattice, and hands its larger channels on as [`valley`]s, which finer levels drain to and never
//! move. The [`surface`] is read from the finest level through a [`warp`], and the [`rivers`] are cut into it.

mod bays;
mod climate;
mod coefficients;
mod continents;
mod courses;
mod flood;
mod geology;
mod given;
mod level;
mod network;
mod nodes;
mod outlets;
mod rivers;
mod solve;
mod source;
mod surface;
mod sweeps;
mod tile;
mod valley;
mod view;
mod warp;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use self::continents::{BASIN, Continents};
use self::given::Given;
use self::level::Level;
use self::network::Waterways;
use self::solve::Effort;
use self::source::{Proportions, Source};
use self::warp::Warp;
use super::cache::Cache;
use super::settings::{BaseSettings, Elevation, Rivers};
use super::water::Repair;
use crate::seed::Seed;
use crate::toolbox::math;

/// The spacing of the finest level, in metres.
const FINEST: f32 = 8.0;

pub(super) struct ErodedLand {
    seed: Seed,
    relief: f32,
    rivers: Rivers,
    source: Source,
    proportions: Proportions,
    waterways: Waterways,
    warp: Warp,
    /// The coarsest first.
    levels: Vec<Level>,
    /// How many of them carry water: at least one.
    wet_levels: usize,
    /// How many tiles of the finest have been made.
    finest_made: AtomicUsize,
    /// By chunk.
    repairs: Cache<Option<Arc<Repair>>>,
}

/// [`Waterways::spring`] at the usual amount of rivers. In a small geography, rivers are not as small as their catchments.
fn usual_spring(scale: f32) -> f32 {
    500_000.0 * math::pow(scale, 1.2)
}

impl ErodedLand {
    pub(super) fn new(seed: Seed, settings: &BaseSettings) -> ErodedLand {
        let (seed, rivers) = (seed.named("eroded"), settings.rivers);
        let (proportions, source) = match &settings.elevation {
            Elevation::Noise => {
                let proportions = Proportions::of_continents(settings.land.scale);
                (proportions, Source::Continents(Continents::new(seed, settings.land, proportions.top)))
            }
            Elevation::Grid(grid) => {
                let given = Given::new(seed, grid, settings);
                (given.proportions, Source::Given(given.into()))
            }
        };
        let (Proportions { top, scale, .. }, is_given) = (proportions, matches!(source, Source::Given(_)));
        let waterways = Waterways {
            spring: usual_spring(scale) / rivers.amount,
            growth: 0.0026 / scale.sqrt().sqrt(),
            size: rivers.size,
            lake: if is_given { math::max(top, 60.0) } else { 750.0 * scale },
            has_chance_lakes: !is_given,
            sea: settings.sea_level.unwrap_or(f32::NEG_INFINITY),
        };
        let effort = |spacing: f32| {
            let is_wet = spacing == top || 10.0 * spacing * spacing >= usual_spring(scale);
            match (spacing == top, is_given) {
                (true, true) => Effort { climb: 1, gather: 1, is_wet },
                (true, false) => Effort { climb: 2 * BASIN as usize, gather: 10, is_wet },
                _ => Effort { climb: 5, gather: if is_wet { 5 } else { 3 }, is_wet },
            }
        };
        let mut levels = Vec::new();
        for spacing in std::iter::successors(Some(FINEST), |spacing| Some(2.0 * spacing)).take_while(|&it| it <= top) {
            levels.insert(0, Level::new(spacing, effort(spacing), levels.first(), waterways));
        }
        let (warp, wet_levels) =
            (Warp::new(seed.named("warp"), proportions.warp), levels.partition_point(|it| it.effort.is_wet));
        ErodedLand {
            seed,
            relief: settings.relief,
            source,
            proportions,
            waterways,
            warp,
            levels,
            wet_levels,
            rivers,
            finest_made: AtomicUsize::new(0),
            repairs: Cache::new(2048),
        }
    }

    /// The finest level whose spacing is at least so many metres, or else the top.
    fn level_for(&self, metres: f32) -> usize {
        self.levels.iter().rposition(|level| level.spacing >= metres).unwrap_or(0)
    }
}
