//! The weather: regions that are warmer or wetter than others, and the wind that brings their rain.

use super::nodes::Nodes;
use crate::base::settings::Land;
use crate::field::Field;
use crate::seed::Seed;
use crate::toolbox::math;

/// The °C that it gets colder from the lowlands to the usual snow line.
pub(super) const COOLING: f32 = 15.0;
/// The metres from the lowlands to the usual snow line, at a scale of 1. It is about half of Earth's, as the ranges are.
pub(super) const SNOW_HEIGHT: f32 = 1150.0;

/// The noises that make regions differ, each as (size, weight).
const REGIONS: [(f32, f32); 3] = [(37_000.0, 1.0), (11_000.0, 0.35), (3300.0, 0.12)];

/// The unit vector that a world's wind blows along.
pub(super) fn wind(seed: Seed) -> [f32; 2] {
    let angle = seed.named("wind").unit() * std::f32::consts::TAU;
    [math::cos(angle), math::sin(angle)]
}

/// The moisture, given what the lie of the land adds to it, and the temperature of the lowlands. `variety` scales
/// how regions differ.
pub(super) fn weather(nodes: Nodes, seed: Seed, land: Land, rain: Field, variety: f32) -> [Field; 2] {
    let regions = |name: &str, size: f32| nodes.noise(seed.named(name), &REGIONS, size * land.scale, [0.0; 2]);
    // A desert or a rain forest is so all over.
    let spread = 4.0 * land.moisture * (1.0 - land.moisture);
    let moisture = (regions("moisture", 1.0) * (0.3 * variety) + rain) * spread + land.moisture;
    let warmth = regions("warmth", 1.7) * (5.0 * variety) + land.temperature;
    // Dry country is hotter.
    let moisture = moisture.clamp(0.0, 1.0);
    let warmth = warmth.zip(&moisture, |warmth, moisture| warmth + 6.0 * (land.moisture - moisture));
    [moisture, warmth]
}
