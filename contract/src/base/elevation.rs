//! The shape of the land: a smooth continent, cut by four nested networks of valleys.
//!
//! Octaves of noise alone give lumpy land full of closed hollows. Valleys that each run down the land left by the
//! larger ones give ridges, bays and branching drainage. The constants were tuned by eye, on maps of 3 km.

use super::ElevationGrid;
use super::batch::Batch;
use super::settings::{BaseSettings, Elevation};
use super::valleys::Valleys;
use crate::field::Field;
use crate::seed::Seed;
use crate::toolbox::math::{self, ramp};

/// One network of valleys.
struct Network {
    /// Metres between its nodes.
    spacing: f32,
    /// Its depth as a share of the spacing, where the ruggedness is 1.
    depth: f32,
    /// The cross-section's value that leaves the land where it was. Less is cut and more is raised.
    balance: f32,
}

const NETWORKS: [Network; 4] = [
    Network { spacing: 520.0, depth: 0.50, balance: 0.22 },
    Network { spacing: 190.0, depth: 0.62, balance: 0.27 },
    Network { spacing: 72.0, depth: 0.56, balance: 0.32 },
    Network { spacing: 29.0, depth: 0.42, balance: 0.36 },
];

/// No octave of noise lies further from 0.
pub(super) const MOST_NOISE: f32 = 2.2;
/// The ruggedness of surveyed ground at a detail of 1, where it is level and where it is steep.
const SURVEYED_RUGGEDNESS: [f32; 2] = [0.02, 0.3];

/// The land at the points of a batch, after some of the networks have cut it.
struct Land {
    height: Field,
    /// How deep valleys cut: about 0.1 in the lowlands and 0.45 in mountains.
    ruggedness: Field,
    /// 0 on the floors of the valleys so far, which smaller ones leave alone, and 1 on the slopes.
    upland: Field,
}

pub(super) struct ElevationField {
    seed: Seed,
    relief: f32,
    /// The given elevation, if any, and the sea level that its ruggedness counts from.
    given: Option<(ElevationGrid, f32)>,
    valleys: [Valleys; 4],
}

impl ElevationField {
    pub(super) fn new(seed: Seed, settings: &BaseSettings) -> ElevationField {
        let seed = seed.named("base");
        let valleys = std::array::from_fn(|n| Valleys::new(seed.named("valleys").nth(n as u64), NETWORKS[n].spacing));
        let given = match &settings.elevation {
            Elevation::Noise => None,
            Elevation::Grid(grid) => Some((grid.clone(), settings.sea_level.unwrap_or(0.0))),
        };
        ElevationField { seed, relief: settings.relief, given, valleys }
    }

    /// The elevation at each point, and the relief that goes on top of it, both in metres.
    pub(super) fn ground(&self, batch: &Batch) -> (Field, Field) {
        let land = self.land(batch, &self.bent(batch), NETWORKS.len());
        let seed = self.seed.named("relief");
        let bumps = batch.noise(seed, 62.0) * 1.2 + batch.noise(seed, 29.0) * 0.5;
        let grain = batch.noise(seed, 13.0).zip(&land.ruggedness, |noise, rugged| noise * (0.15 + 1.6 * rugged));
        let relief = (bumps + grain).zip(&land.upland, |bump, upland| bump * (0.4 + 0.6 * upland));
        (land.height, relief * self.bumpiness())
    }

    /// The elevation without its gullies and relief: what rivers follow, and what layouts pick kits by.
    pub(super) fn broad_height(&self, batch: &Batch) -> Field {
        self.land(batch, &self.bent(batch), NETWORKS.len() - 1).height
    }

    /// What neither [`ElevationField::ground`] nor [`ElevationField::broad_height`] can pass in an area: `[low, high]` metres on each
    /// axis. It takes every term of those at its worst, so it changes with them.
    pub(super) fn limits(&self, area: [[f64; 2]; 2]) -> [f32; 2] {
        /// Metres that cover the bends, and the splines between samples and vertices.
        const STRAY: f64 = 120.0;
        let area = area.map(|[low, high]| [low - STRAY, high + STRAY]);
        let ([mut low, mut high], rugged) = match &self.given {
            None => ([-1.0, 1.0].map(|way| continent_height(way * MOST_NOISE * 1.54 + 0.27)), 0.47),
            Some((grid, _)) => match (grid.limits(area), grid.detail()) {
                (limits, Some(detail)) => (limits, detail * SURVEYED_RUGGEDNESS[1]),
                ([low, high], None) => ([low - 2.0 * MOST_NOISE, high + 2.0 * MOST_NOISE], 0.42),
            },
        };
        for (n, network) in NETWORKS.iter().enumerate() {
            let depth = rugged * network.spacing * network.depth * self.share_of(n);
            (low, high) = (low - depth * network.balance, high + depth * (0.78 - network.balance));
        }
        let bumps = MOST_NOISE * (1.85 + 1.6 * rugged) * self.bumpiness();
        [low - bumps, high + bumps]
    }

    /// How much of the `n`th network's depth is cut.
    fn share_of(&self, n: usize) -> f32 {
        match &self.given {
            // The largest valleys would undo given elevation.
            Some(_) if n == 0 => 0.0,
            Some((grid, _)) if grid.detail() == Some(0.0) => 0.0,
            Some((grid, _)) if grid.detail().is_some() => missing_from(grid, NETWORKS[n].spacing),
            _ => 1.0,
        }
    }

    /// The factor on the small bumps.
    fn bumpiness(&self) -> f32 {
        let share = |(grid, _): &(ElevationGrid, f32)| Some(math::min(grid.detail()?, 1.0) * missing_from(grid, 20.0));
        self.relief * self.given.as_ref().and_then(share).unwrap_or(1.0)
    }

    /// Bends the straight valleys. Given elevation has to stay where it was put, so it gets only the small bends.
    fn bent(&self, batch: &Batch) -> Batch {
        const BENDS: [(f32, f32); 4] = [(130.0, 900.0), (38.0, 260.0), (11.0, 85.0), (2.0, 27.0)];
        batch.warped(self.seed, if self.given.is_some() { &BENDS[2..] } else { &BENDS })
    }

    /// `batch` is the points of `straight`, bent.
    fn land(&self, straight: &Batch, batch: &Batch, networks: usize) -> Land {
        let mut land = match &self.given {
            Some((grid, sea)) => match grid.detail() {
                Some(detail) => surveyed_land(straight, grid, detail),
                None => self.given_land(batch, grid, *sea),
            },
            None => self.continent(batch),
        };
        for (n, (network, valleys)) in NETWORKS.iter().zip(&self.valleys).enumerate().take(networks) {
            let share = self.share_of(n);
            if share == 0.0 {
                continue;
            }
            let distance = valleys.distance(batch, |nodes| self.land(nodes, nodes, n).height);
            let cut = distance.zip3(&land.ruggedness, &land.upland, |d, rugged, upland| {
                upland * rugged * network.spacing * network.depth * (d * (1.0 - 0.22 * d) - network.balance)
            });
            land.height = land.height + cut * share;
            land.upland = land.upland.zip(&distance, |upland, d| (0.25 + 0.75 * upland) * ramp(d, 0.04, 0.42));
        }
        land
    }

    fn given_land(&self, batch: &Batch, grid: &ElevationGrid, sea: f32) -> Land {
        let seed = self.seed.named("given");
        let height = grid.sample(&batch.warped(seed, &[(30.0, 150.0)])) + batch.noise(seed, 190.0) * 2.0;
        let ruggedness =
            height.map(|h| (0.08 + 0.34 * ramp(h - sea, 6.0, 50.0)) * (0.2 + 0.8 * ramp(h - sea, -4.0, 8.0)));
        Land { upland: Field::constant(height.len(), 1.0), height, ruggedness }
    }

    /// Seas, plains and the bulk of the mountains.
    fn continent(&self, batch: &Batch) -> Land {
        let seed = self.seed.named("continent");
        let bent = batch.warped(seed, &[(220.0, 1100.0)]);
        let mass = bent.noise(seed, 3400.0) + bent.noise(seed, 1500.0) * 0.42 + bent.noise(seed, 620.0) * 0.12 + 0.27;
        let height = mass.map(continent_height);
        let ruggedness = height.map(|h| (0.12 + 0.35 * ramp(h, 18.0, 128.0)) * (0.25 + 0.75 * ramp(h, -14.0, 12.0)));
        Land { upland: Field::constant(height.len(), 1.0), height, ruggedness }
    }
}

#[inline(always)]
fn continent_height(mass: f32) -> f32 {
    let mountain = math::max(mass - 0.35, 0.0);
    // A shelf of shallow water runs along the coasts.
    let shelf = 1.0 - 0.45 * ramp(mass, 0.15, -0.05) * ramp(mass, -0.9, -0.3);
    55.0 * shelf * mass + 330.0 * mountain * mountain / (mountain + 0.35)
}

/// Gullies follow the slope here, not the altitude, so that a high plain stays a plain.
fn surveyed_land(batch: &Batch, grid: &ElevationGrid, detail: f32) -> Land {
    let [level, steep] = SURVEYED_RUGGEDNESS;
    let ruggedness = grid.slope(batch).map(|slope| detail * math::mix(level, steep, ramp(slope, 0.0, 0.5)));
    Land { upland: Field::constant(ruggedness.len(), 1.0), height: grid.sample(batch), ruggedness }
}

/// 1 for landforms `size` metres across that are too small for a grid to hold, and 0 for those that it holds well.
fn missing_from(grid: &ElevationGrid, size: f32) -> f32 {
    let [x, z] = grid.spacing();
    ramp(math::max(x, z) / size, 0.3, 1.0)
}
