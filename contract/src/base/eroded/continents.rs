//! Endless geology from the seed: seas, plains, hill country, plateaus and ranges.
//!
//! Lengths and heights are metres at a scale of 1. The constants were tuned by eye, on pictures of 40 km and 4 km.

use super::geology::{Geology, runoff};
use super::nodes::{Nodes, locate};
use crate::base::cache::{Cache, Key};
use crate::base::settings::Land;
use crate::field::Field;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::math::{self, mix, ramp};

/// Each square of this many top nodes a side has a sink, which bounds how far water has to run.
pub(super) const BASIN: i32 = 7;
/// The noises that part land from sea, each as (size, weight).
const MASS: [(f32, f32); 7] = [
    (52_000.0, 1.0),
    (21_000.0, 0.5),
    (8000.0, 0.2),
    (3100.0, 0.075),
    (1200.0, 0.026),
    (430.0, 0.008),
    (150.0, 0.0022),
];
/// These break some coasts into bays and islands.
const ISLANDS: [(f32, f32); 3] = [(2300.0, 0.2), (900.0, 0.09), (330.0, 0.025)];
/// Ranges run along the zeros of these.
const FAULTS: [(f32, f32); 3] = [(40_000.0, 1.0), (14_000.0, 0.3), (5000.0, 0.08)];
/// An inland sea is at least this far under the mass of a coast.
const INLAND_SEA: f32 = 0.14;

/// A middle and a radius in metres, round which there are no ranges or plateaus, and few hills.
pub(super) type Lowland = (Point, f32);

pub(super) struct Continents {
    seed: Seed,
    land: Land,
    /// The spacing of the top level.
    top: f32,
    pub lowlands: Vec<Lowland>,
    /// For each square of [`BASIN`] top nodes, the lowest, and the mass there.
    basins: Cache<(Key, f32)>,
}

impl Continents {
    pub(super) fn new(seed: Seed, land: Land, top: f32, lowlands: Vec<Lowland>) -> Continents {
        Continents { seed, land, top, lowlands, basins: Cache::new(4096) }
    }

    /// What no land passes: `[low, high]` in metres.
    pub(super) fn limits(&self) -> [f32; 2] {
        [-520.0, 3900.0].map(|metres| metres * self.land.scale)
    }

    pub(super) fn geology(&self, nodes: Nodes, is_wet: bool) -> Geology {
        let Land { scale, mountains, .. } = self.land;
        let noise = |name: &str, octaves: &[(f32, f32)]| self.noise(nodes, name, octaves, 0.0);
        let (fault, activity) = (noise("faults", &FAULTS), self.activity(nodes, 0.0));
        let range = self.range(&fault, &activity);
        let (mass, sinks) = self.with_inland_seas(nodes, self.mass(nodes, &range));
        // The coasts stay where they were.
        let lowland = self.lowland(nodes);
        let (range, activity) = (&range - &range * &lowland, &activity - &activity * &lowland);
        let (country, swell) =
            (noise("country", &[(11_000.0, 1.0), (3700.0, 0.4)]), noise("swell", &[(1900.0, 1.0), (700.0, 0.3)]));
        let hardness = noise("hardness", &[(2600.0, 1.0)]);

        let foothills = fault.zip(&activity, |fault, activity| activity * ramp(fault.abs(), 0.62, 0.2));
        let hills =
            country.zip(&foothills, |country, foot| ramp(country + 0.55 * foot + 0.8 * (mountains - 0.5), 0.1, 0.85));
        let tableland = noise("plateaus", &[(27_000.0, 1.0), (7000.0, 0.24), (2300.0, 0.08)]) + &swell * 0.05;
        let (hills, tableland) = (&hills - &hills * &lowland * 0.8, tableland - lowland * 1.5);
        let tableland = tableland.zip3(&range, &mass, |it, range, mass| {
            it - 1.2 * range - 0.6 * ramp(mass, 0.22, 0.0) - 0.5 * ramp(mountains, 0.2, 0.0)
        });
        let plateau = tableland.ramp(0.41, 0.46);
        let hills = hills.zip(&plateau, |hills, plateau| hills * (1.0 - plateau));
        let cliffs = hardness.zip3(&hills, &range, |hard, hills, range| ramp(0.6 * hard + hills + range, 0.3, 0.6));

        let lowland = mass.zip3(&swell, &plateau, |mass, swell, plateau| {
            16.0 + 90.0 * ramp(mass, -0.2, 1.3) + swell * mix(10.0 + 14.0 * ramp(mass, 0.0, 0.4), 5.0, plateau)
        });
        let upland =
            hills.zip3(&swell, &range, |hills, swell, range| hills * (270.0 + 80.0 * swell) + 3000.0 * range * range);
        let table = tableland.map(|it| 190.0 * ramp(it, 0.46, 0.475) + 130.0 * ramp(it, 0.55, 0.56));
        let shore = mass.zip(&cliffs, |mass, cliffs| {
            let (beach, cliff) = (math::min(mass / 0.12, 1.0), math::min(mass / 0.002, 1.0));
            beach * (2.0 - beach) + cliffs * 0.14 * cliff * (1.0 - beach)
        });
        let land = (lowland + upland + table).zip(&shore, |height, shore| math::max(height, 5.0) * shore);
        let seabed = mass.zip3(&swell, &cliffs, |mass, swell, cliffs| {
            let shelf = mix(170.0, 420.0, cliffs) * math::max(mass, -0.1) - 2.0 * cliffs * ramp(mass, 0.0, -0.001);
            shelf - ramp(mass, -0.08, -0.6) * (360.0 + 35.0 * swell)
        });
        let ceiling = mass.zip3(&land, &seabed, |mass, land, seabed| scale * if mass > 0.0 { land } else { seabed });

        let uplift = hills.zip3(&range, &country, |hills, range, country| {
            13.0 + 75.0 * hills * hills + 470.0 * range * range * (1.0 + 0.3 * country)
        });
        let uplift = uplift.zip(&plateau, |uplift, plateau| mix(uplift, 85.0, plateau));
        let hillside = uplift.zip3(&hardness, &plateau, |uplift, hard, plateau| {
            (1.0 - plateau) * (12.0 + 70.0 * ramp(hard, -0.2, 0.7) + 190.0 * ramp(uplift, 170.0, 20.0))
        });
        let talus = uplift.zip3(&hardness, &plateau, |uplift, hard, plateau| {
            mix(0.42 + ramp(uplift, 30.0, 330.0) * (0.72 + 0.3 * hard), 1.7, plateau)
        });
        let edged =
            cliffs.zip3(&mass, &plateau, |cliffs, mass, plateau| math::max(plateau, cliffs * ramp(mass, 0.02, 0.003)));
        let [moisture, warmth] = if is_wet {
            self.climate(nodes, &range, &mass, &plateau)
        } else {
            [0.0; 2].map(|it| Field::constant(nodes.len(), it))
        };
        Geology {
            ceiling,
            rounding: hills.zip(&edged, |hills, edged| scale * mix(22.0 + 110.0 * hills, 2.0, edged)),
            floor: Field::constant(nodes.len(), f32::MIN),
            soil: uplift.zip(&edged, |uplift, edged| (1.0 - edged) * ramp(uplift, 260.0, 70.0)),
            uplift: uplift * scale,
            hillside: hillside * scale,
            talus,
            cliff: if nodes.spacing <= 64.0 * scale.max(0.25) {
                cliffs * (70.0 * scale)
            } else {
                Field::constant(nodes.len(), 0.0)
            },
            sinks,
            dry: Field::constant(nodes.len(), 0.0),
            rock: range.zip3(&plateau, &hardness, |range, plateau, hard| {
                math::max(plateau, ramp(range + 0.5 * hard, -0.3, 0.9))
            }),
            plateau,
            runoff: runoff(&moisture),
            moisture,
            warmth,
            given: None,
            change: Field::constant(nodes.len(), 0.0),
            coast: None,
        }
    }

    /// 1 on a [`Lowland`], falling to 0 over a spacing of the top level, whose valleys must lie low there too.
    fn lowland(&self, nodes: Nodes) -> Field {
        let mut shares = Field::constant(nodes.len(), 0.0);
        for &(middle, radius) in &self.lowlands {
            for (index, share) in shares.iter_mut().enumerate() {
                let [x, z] = nodes.point(nodes.key(index)).relative_to(middle);
                *share = math::max(*share, ramp(math::length(x, z) - radius, 1.3 * self.top, 0.3 * self.top));
            }
        }
        shares
    }

    /// A sum of octaves, taken so many metres upwind.
    fn noise(&self, nodes: Nodes, name: &str, octaves: &[(f32, f32)], upwind: f32) -> Field {
        let (seed, scale) = (self.seed.named(name), self.land.scale);
        let offset = super::climate::wind(self.seed).map(|part| -part * upwind * scale);
        nodes.noise(seed, octaves, scale, offset)
    }

    /// 1 where faults raise ranges, and 0 where they lie quiet.
    fn activity(&self, nodes: Nodes, upwind: f32) -> Field {
        let bias = 2.6 * (self.land.mountains - 0.5) - ramp(self.land.mountains, 0.1, 0.0);
        self.noise(nodes, "activity", &[(33_000.0, 1.0)], upwind).ramp(-0.75 - bias, 0.25 - bias)
    }

    /// 1 along the crest of a range, falling to 0 at its foot.
    fn range(&self, fault: &Field, activity: &Field) -> Field {
        let width = 0.24 + 0.24 * self.land.mountains;
        fault.zip(activity, |fault, activity| activity * ramp(fault.abs(), width, 0.0))
    }

    /// Above 0 on land, and below it at sea. Ranges run out to sea as capes.
    fn mass(&self, nodes: Nodes, range: &Field) -> Field {
        let sea = self.land.sea.max(0.005);
        let bias = 0.31 * math::ln((1.0 - sea) / sea) - 0.04;
        let mass = self.noise(nodes, "mass", &MASS, 0.0).zip(range, |mass, range| mass + bias + 0.2 * range);
        let shelf = mass.map(|mass| ramp(mass, 0.06, -0.05) * ramp(mass, -0.5, -0.2));
        let broken = shelf.times(|| self.noise(nodes, "archipelagos", &[(19_000.0, 1.0)], 0.0).ramp(-0.15, 0.4));
        mass + broken.times(|| self.noise(nodes, "islands", &ISLANDS, 0.0))
    }

    /// The mass with a sea in each basin that has none, and the basins' lowest nodes if these are the top level's.
    fn with_inland_seas(&self, nodes: Nodes, mut mass: Field) -> (Field, Field) {
        let mut sinks = Field::constant(nodes.len(), 0.0);
        let (origin, radius) = (nodes.point(nodes.first), 1.6 * self.top);
        let last = nodes.point(nodes.key(nodes.len() - 1));
        let [low, high] = [(origin, -3.0), (last, 3.0)].map(|(point, margin)| {
            locate(self.top, point).map(|index| ((index + margin).floor() as i32).div_euclid(BASIN))
        });
        for square in (low[1]..=high[1]).flat_map(|j| (low[0]..=high[0]).map(move |i| [i, j])) {
            let (key, least) = *self.basins.get(square, || self.lowest(square));
            let [x, z] = Nodes { spacing: self.top, ..nodes }.point(key).relative_to(origin);
            let around = Nodes::covering(nodes.spacing, origin, [[x - radius, x + radius], [z - radius, z + radius]]);
            let span = |axis: usize, own: usize, other: usize| {
                around.first[axis].max(nodes.first[axis])
                    ..(around.first[axis] + other as i32).min(nodes.first[axis] + own as i32)
            };
            let (columns, rows) = (span(0, nodes.width, around.width), span(1, nodes.depth, around.depth));
            if nodes.spacing == self.top && columns.contains(&key[0]) && rows.contains(&key[1]) {
                sinks[nodes.index(key)] = 1.0;
            }
            for node in rows.filter(|_| least > -INLAND_SEA).flat_map(|j| columns.clone().map(move |i| [i, j])) {
                let [dx, dz] = nodes.point(node).relative_to(origin);
                mass[nodes.index(node)] -= (least + INLAND_SEA) * ramp(math::length(dx - x, dz - z), radius, 0.0);
            }
        }
        (mass, sinks)
    }

    fn lowest(&self, square: Key) -> (Key, f32) {
        let nodes = Nodes {
            first: square.map(|it| it * BASIN),
            width: BASIN as usize,
            depth: BASIN as usize,
            spacing: self.top,
        };
        let range = self.range(&self.noise(nodes, "faults", &FAULTS, 0.0), &self.activity(nodes, 0.0));
        let mass = self.mass(nodes, &range);
        let lowest = (0..nodes.len()).fold(0, |lowest, index| if mass[index] < mass[lowest] { index } else { lowest });
        (nodes.key(lowest), mass[lowest])
    }

    /// The moisture and the warmth. The wind drops its rain as it climbs a range, and leaves the far side dry.
    fn climate(&self, nodes: Nodes, range: &Field, mass: &Field, plateau: &Field) -> [Field; 2] {
        let range_at =
            |upwind: f32| self.range(&self.noise(nodes, "faults", &FAULTS[..2], upwind), &self.activity(nodes, upwind));
        let shadow = range_at(5000.0)
            .zip3(&range_at(11_000.0), range, |near, far, own| math::max(math::max(near, 0.8 * far) - 0.6 * own, 0.0));
        let rain =
            range_at(-4500.0).zip3(&shadow, range, |ahead, shadow, own| 0.2 * ahead + 0.12 * own - 0.42 * shadow);
        let inland = mass.zip(plateau, |mass, plateau| 0.1 - 0.14 * ramp(mass, 0.0, 0.7) - 0.3 * plateau);
        super::climate::weather(nodes, self.seed, self.land, rain + inland, 1.0)
    }
}
