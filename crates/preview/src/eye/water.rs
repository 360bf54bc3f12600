//! Water from eye level: its colour by depth, its ripples and their flow, and its foam.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use seamkit_contract::math::{self, ramp};
use seamkit_world::water_flow;

use super::atmosphere::decay;
use super::scene::Water;
use crate::water::swell;

/// For the sea and then for fresh water: what a metre takes of each colour, and the colour of its depths.
const ABSORBED: [Vec3; 2] = [vec3(0.30, 0.055, 0.04), vec3(0.55, 0.26, 0.30)];
const DEPTHS: [Vec3; 2] = [vec3(0.004, 0.075, 0.16), vec3(0.012, 0.075, 0.095)];

/// One point of a water's surface.
pub(super) struct WaterPoint {
    /// Its place on the map, in metres from somewhere near the eye.
    place: Vec2,
    /// Metres down to the bed.
    depth: f32,
    /// The bed's rise over run.
    slope: f32,
    /// In metres a second.
    flow: Vec2,
    /// The metres that a pixel spans.
    footprint: f32,
    /// 0 for the sea, and 1 for fresh water.
    inland: f32,
}

impl WaterPoint {
    /// `depth` is a guess, for water that has no chunk.
    pub(super) fn new(water: &Water, point: Vec3, depth: f32, footprint: f32, inland: f32) -> WaterPoint {
        let local = (point - water.placed.offset).clamp(Vec3::new(0.0, f32::MIN, 0.0), Vec3::new(64.0, f32::MAX, 64.0));
        let under = water.chunk.as_ref().and_then(|chunk| {
            let on = chunk.triangle_point(local.x, local.z)?;
            let flow = (0..3).map(|n| Vec2::from(water_flow(chunk, on.corners[n])) * on.weights[n]).sum();
            let slope = Vec2::from(chunk.gradient(on.corners)).length();
            Some((local.y - on.metres(&chunk.heights) as f32, slope, flow))
        });
        let (depth, slope, flow) = under.unwrap_or((depth, 0.0, Vec2::ZERO));
        WaterPoint { place: point.xz(), depth, slope, flow, footprint, inland }
    }

    /// The unit normal, with each size of ripple left out where it is too small for the pixels.
    pub(super) fn normal(&self) -> Vec3 {
        let stir = math::mix(0.35 + 0.65 * ramp(self.depth, 0.0, 3.0), 0.3 + 0.5 * self.flow.length(), self.inland);
        // Wind ruffles some stretches, and leaves others glassy.
        let stir = stir * (0.8 + 0.45 * swell(self.place * vec2(0.021, 0.047)));
        let (mut lean, mut way) = (Vec2::ZERO, vec2(0.8, 0.6));
        for (metres, steepness) in [(0.16, 0.05), (0.45, 0.07), (1.3, 0.08), (4.1, 0.06), (14.0, 0.035), (60.0, 0.02)] {
            let strength = steepness
                * ramp(metres / self.footprint, 1.0, 4.0)
                * if metres > 2.0 { 1.0 - 0.7 * self.inland } else { 1.0 };
            if strength > 0.0 {
                let height = |place: Vec2| swell(way.rotate(self.carried(place)) * vec2(1.0, 0.55) / metres);
                let (here, step) = (height(self.place), 0.1 * metres);
                lean += (vec2(height(self.place + step * Vec2::X), height(self.place + step * Vec2::Y)) - here)
                    * (10.0 * strength);
            }
            way = vec2(0.92, -0.39).rotate(way);
        }
        vec3(-lean.x * stir, 1.0, -lean.y * stir).normalize()
    }

    /// The light that comes up through the surface, from a bed that lies so many metres down. `light` falls on it.
    pub(super) fn body(&self, bed: Option<(Vec3, f32)>, light: Vec3) -> Vec3 {
        let own = DEPTHS[0].lerp(DEPTHS[1], self.inland) * light;
        let Some((bed, depth)) = bed else { return own };
        let clear = decay(ABSORBED[0].lerp(ABSORBED[1], self.inland) * (2.3 * depth));
        let shallows = vec3(0.0, 0.10, 0.09) * light * ((1.0 - self.inland) * clear.y * (1.0 - clear.x));
        bed * clear + own * (1.0 - clear) + shallows
    }

    /// From 0 to 1: lace along a shore, lines of surf off the sea's, and white water in rapids.
    pub(super) fn foam(&self) -> f32 {
        let rapids = 0.42 * ramp(self.flow.length(), 1.6, 3.0);
        if self.depth > 1.2 && rapids == 0.0 {
            return 0.0;
        }
        let place = self.carried(self.place);
        // A flat beach would else be white far out.
        let depth = self.depth * 0.12 / self.slope.clamp(0.02, 0.12)
            + 0.07 * swell(self.place / 3.1)
            + 0.03 * swell(self.place / 0.9);
        let surf = ramp(math::wave(depth / 0.42), 0.3, 1.0) * ramp(depth, 1.1, 0.2) * 0.6;
        let amount = (math::max(ramp(depth, 0.2, 0.0), surf) * (1.0 - 0.75 * self.inland)).max(rapids);
        let lace = 0.55 * swell(place / 0.37).abs() + 0.45 * swell(vec2(0.6, 0.8).rotate(place) / 0.13).abs();
        let sharp = ramp(0.75 * amount - lace, -0.05, 0.12) * ramp(amount, 0.0, 0.2);
        math::mix(sharp, 0.6 * amount, ramp(self.footprint, 0.05, 0.4)) * ramp(self.footprint, 30.0, 2.0)
    }

    /// A place, moved so that patterns are drawn out along the flow.
    fn carried(&self, place: Vec2) -> Vec2 {
        place - self.flow * (0.35 * swell(place / 1.7))
    }
}

/// The net of light that ripples throw on a floor, as a factor near 1.
pub(super) fn caustics(place: Vec2, depth: f32, footprint: f32) -> f32 {
    let strength = ramp(footprint, 0.25, 0.02) * ramp(depth, 0.0, 0.5) * ramp(depth, 30.0, 4.0);
    if strength == 0.0 {
        return 1.0;
    }
    let place = place / 0.7;
    let threads = [place, vec2(0.9, 1.1).rotate(place)]
        .map(|it| ramp((swell(it) + 0.5 * swell(it * 1.9 + 7.0)).abs(), 0.25, 0.0));
    1.0 + strength * (0.7 * (threads[0] + threads[1]) + threads[0] * threads[1] - 0.3)
}
