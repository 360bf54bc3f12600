//! From rules to a mask whose edges are frayed.
//!
//! Every noise here is the world's, so an edge runs on from one kit into the next.

use std::ops::RangeInclusive;

use seamkit_contract::math::{self, ramp};
use seamkit_contract::{Field, Figure, Ground, Noise, Point, Seed};

/// Bays and tongues of some paces, with a ragged rim.
const FRAY: Noise = Noise::new(16.0).octaves(4).gain(0.7).named("fray");
/// The climate changes so slowly that its edges need larger ones.
const WIDE_FRAY: Noise = Noise::new(110.0).octaves(7).gain(0.7).named("fray");
/// An edge fades over this share of how far it strays.
const SOFTNESS: f32 = 0.35;
/// The most metres that the edge of a place strays.
const PLACE_FRAY: f32 = 9.0;

#[derive(Clone, Default)]
pub(super) struct Mask {
    pub ranges: Vec<(Quantity, RangeInclusive<f32>)>,
    pub patches: Option<Patches>,
    pub place: Option<Figure>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quantity {
    Altitude,
    Slope,
    WaterDistance,
    CoastDistance,
    Temperature,
    Moisture,
}

#[derive(Clone)]
pub(super) struct Patches {
    noise: Noise,
    /// The noise is above this on their share of the ground.
    level: f32,
}

impl Mask {
    /// Whether it is 1 everywhere.
    pub(super) fn is_empty(&self) -> bool {
        self.ranges.is_empty() && self.patches.is_none() && self.place.is_none()
    }

    /// Takes the range of a quantity out of it.
    pub(super) fn take(&mut self, quantity: Quantity) -> Option<RangeInclusive<f32>> {
        let place = self.ranges.iter().position(|(it, _)| *it == quantity)?;
        Some(self.ranges.remove(place).1)
    }

    pub(super) fn on(&self, ground: &Ground) -> Field {
        let mut mask = self.place.as_ref().map_or_else(|| ground.constant(1.0), |place| inside(place, ground));
        for (quantity, range) in &self.ranges {
            mask = mask.times(|| quantity.within(range, ground));
        }
        let Some(Patches { noise, level }) = self.patches else { return mask };
        mask.times(|| ground.world_noise(noise).ramp(level - 0.1, level + 0.1))
    }
}

impl Patches {
    pub(super) fn new(size: f32, share: f32, seed: Seed) -> Patches {
        // A noise is seeded from its size, so one that is larger by a hair is another.
        let size = size * (1.0 + seed.unit() / 64.0);
        let octaves = (size as u32).ilog2().clamp(2, 9);
        // The noise is nearly normal, with a spread of 0.37. This is Tukey's formula for such a quantile.
        let level = 0.37 * 4.91 * (math::pow(1.0 - share, 0.14) - math::pow(share, 0.14));
        Patches { noise: Noise::new(size).octaves(octaves).gain(0.55).warp(0.3 * size).named("patches"), level }
    }
}

impl Quantity {
    pub(super) const WATER_DISTANCES: RangeInclusive<f32> = -32.0..=32.0;
    pub(super) const COAST_DISTANCES: RangeInclusive<f32> = -2000.0..=2000.0;

    fn within(self, range: &RangeInclusive<f32>, ground: &Ground) -> Field {
        const ANY: RangeInclusive<f32> = f32::MIN..=f32::MAX;
        let even = |amount: f32| ground.constant(amount);
        // Its values, all that they can be, how far an edge strays in them, and by which noise.
        let (values, all, strays, noise) = match self {
            // On any slope, that is some metres sideways.
            Quantity::Altitude => {
                (ground.altitude(), ANY, ground.slope().map(|slope| 0.2 + 12.0 * math::min(slope, 1.0)), FRAY)
            }
            Quantity::Slope => {
                (ground.slope().clone(), 0.0..=f32::MAX, ground.slope().map(|slope| 0.01 + 0.35 * slope), FRAY)
            }
            Quantity::WaterDistance => (ground.water_distance(), Quantity::WATER_DISTANCES, even(6.0), FRAY),
            Quantity::CoastDistance => {
                (ground.coast_distance().clone(), Quantity::COAST_DISTANCES, even(40.0), WIDE_FRAY)
            }
            Quantity::Temperature => (ground.temperature().clone(), ANY, even(0.8), WIDE_FRAY),
            Quantity::Moisture => (ground.moisture().clone(), 0.0..=1.0, even(0.05), WIDE_FRAY),
        };
        let (low, high) = (*range.start(), *range.end());
        // An end at which the values stop is no edge. Any other must not stray to there, or all ground beyond is speckled.
        let rooms = [low - all.start(), all.end() - high];
        let most = rooms
            .into_iter()
            .filter(|&room| room > 0.0)
            .fold(0.5 * (high - low), |most, room| math::min(most, 0.8 * room));
        let [low, high] = [if rooms[0] > 0.0 { low } else { -1e9 }, if rooms[1] > 0.0 { high } else { 1e9 }];
        values.zip3(&strays, &ground.world_noise(noise), |value, strays, fray| {
            frayed(math::min(value - low, high - value), math::min(strays, most), fray)
        })
    }
}

fn inside(place: &Figure, ground: &Ground) -> Field {
    let [least, most] = place.bounds();
    let [width, depth] = most.relative_to(least);
    let half_width = match *place {
        Figure::Circle(_, radius) | Figure::Stroke(_, radius) => radius,
        _ => math::min(width, depth) / 4.0,
    };
    let strays = math::min(0.5 * half_width, PLACE_FRAY);
    // No edge strays so far, so a sample that lies further out need not be measured.
    let beyond = 2.0 * strays + 1.0;
    let (least, most) = (least.offset(-beyond, -beyond), most.offset(beyond, beyond));
    let is_near = |at: Point| (least.x..=most.x).contains(&at.x) && (least.z..=most.z).contains(&at.z);
    let depths = ground.each(|it| if is_near(it.point()) { -place.distance(it.point()) } else { -beyond });
    let reached = depths.map(|depth| f32::from(depth > -beyond));
    reached.times(|| depths.zip(&ground.world_noise(FRAY), |depth, fray| frayed(depth, strays, fray)))
}

/// The mask at a sample that lies so far inside an edge.
#[inline(always)]
fn frayed(inside: f32, strays: f32, fray: f32) -> f32 {
    ramp(inside / math::max(strays, 1e-6) + fray, -SOFTNESS, SOFTNESS)
}
