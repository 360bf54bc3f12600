//! How much water a river carries, and how fast. Both are estimates from its shape, as a hydrologist would make them.

use seamkit_contract::{RiverPoint, math};

use super::{RiverStation, distance};

/// A natural channel is about so many metres wide for each root of a cubic metre a second.
const WIDTH_PER_ROOT: f32 = 4.5;
/// Manning's roughness of a stony bed.
const ROUGHNESS: f32 = 0.05;
/// The slopes that count. A level reach still flows, and a waterfall does not go on speeding up.
const SLOPES: [f32; 2] = [0.0002, 0.5];
/// The slope at a station is that over so many stations on each side.
const REACH: usize = 4;

/// A centre line with its flow.
pub(super) fn stations(line: &[RiverPoint]) -> Vec<RiverStation> {
    let station = |(n, &RiverPoint { point, half_width, level, .. }): (usize, &RiverPoint)| {
        let near = &line[n.saturating_sub(REACH)..line.len().min(n + REACH + 1)];
        let run: f32 = near.windows(2).map(|pair| distance(pair[0].point, pair[1].point)).sum();
        let slope = math::clamp((near[0].level - near[near.len() - 1].level) / run.max(1.0), SLOPES[0], SLOPES[1]);
        let width = 2.0 * half_width;
        let per_metre = width / (WIDTH_PER_ROOT * WIDTH_PER_ROOT);
        // Manning's formula for a wide channel, solved for a given discharge.
        let speed = math::pow(per_metre.max(0.01), 0.4) * math::pow(slope, 0.3) / math::pow(ROUGHNESS, 0.6);
        RiverStation { at: point, level, width, speed, discharge: per_metre * width }
    };
    line.iter().enumerate().map(station).collect()
}
