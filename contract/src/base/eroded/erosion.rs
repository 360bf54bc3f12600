//! The land of one source, and the levels that wear it down.

use std::sync::atomic::AtomicUsize;

use super::continents::{BASIN, Continents, Lowland};
use super::given::Given;
use super::level::Level;
use super::network::Waterways;
use super::solve::Effort;
use super::source::{Proportions, Source};
use super::warp::Warp;
use crate::base::settings::{BaseSettings, Elevation};
use crate::seed::Seed;
use crate::toolbox::math;

/// The spacing of the finest level, in metres.
pub(super) const FINEST: f32 = 8.0;

pub(super) struct Erosion {
    pub seed: Seed,
    pub source: Source,
    pub proportions: Proportions,
    pub waterways: Waterways,
    pub warp: Warp,
    /// The coarsest first.
    pub levels: Vec<Level>,
    /// How many of them carry water: at least one.
    pub wet_levels: usize,
    /// How many tiles of the finest have been made.
    pub finest_made: AtomicUsize,
}

/// [`Waterways::spring`] at the usual amount of rivers. In a small geography, rivers are not as small as their catchments.
pub(super) fn usual_spring(scale: f32) -> f32 {
    500_000.0 * math::pow(scale, 1.2)
}

impl Erosion {
    /// That of a world's elevation.
    pub(super) fn natural(seed: Seed, settings: &BaseSettings, lowlands: Vec<Lowland>) -> Erosion {
        let (seed, rivers) = (seed.named("eroded"), settings.rivers);
        let (proportions, source) = match &settings.elevation {
            Elevation::Noise => {
                let proportions = Proportions::of_continents(settings.land.scale);
                (proportions, Source::Continents(Continents::new(seed, settings.land, proportions.top, lowlands)))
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
        Erosion::new(seed, source, proportions, waterways)
    }

    pub(super) fn new(seed: Seed, source: Source, proportions: Proportions, waterways: Waterways) -> Erosion {
        let Proportions { top, scale, .. } = proportions;
        let effort = |spacing: f32| {
            let is_wet = spacing == top || 10.0 * spacing * spacing >= usual_spring(scale);
            match (spacing == top, &source) {
                (true, Source::Given(_)) => Effort { climb: 1, gather: 1, is_wet },
                (true, _) => Effort { climb: 2 * BASIN as usize, gather: 10, is_wet },
                _ => Effort { climb: 5, gather: if is_wet { 5 } else { 3 }, is_wet },
            }
        };
        let mut levels = Vec::new();
        for spacing in std::iter::successors(Some(FINEST), |spacing| Some(2.0 * spacing)).take_while(|&it| it <= top) {
            levels.insert(0, Level::new(spacing, effort(spacing), levels.first(), waterways));
        }
        let (warp, wet_levels) =
            (Warp::new(seed.named("warp"), proportions.warp), levels.partition_point(|it| it.effort.is_wet));
        Erosion { seed, source, proportions, waterways, warp, levels, wet_levels, finest_made: AtomicUsize::new(0) }
    }

    pub(super) fn lowlands(&self) -> &[Lowland] {
        if let Source::Continents(continents) = &self.source { &continents.lowlands } else { &[] }
    }

    /// The finest level whose spacing is at least so many metres, or else the top.
    pub(super) fn level_for(&self, metres: f32) -> usize {
        self.levels.iter().rposition(|level| level.spacing >= metres).unwrap_or(0)
    }
}
