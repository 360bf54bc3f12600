//! Roads and sites from afar.

use glam::Vec2;
use seamkit_contract::math::{self, mix, ramp};
use seamkit_contract::{Colour, FarSamples, Point, rgb};

use super::FarGround;
use crate::world::World;

/// The trodden earth that marks a site.
const CLEARED: Colour = rgb(0xb9ad7c);
/// The least share of a sample that a road colours, however narrow it is.
const FAINTEST: f32 = 0.45;

/// Levels and paints the sites and the roads, through the canopy.
pub(super) fn add(ground: &mut FarGround, samples: &FarSamples, world: &World) {
    // For each sample: how much of it is covered, and by what height and colour.
    let (pitch, side, origin, mut marks) = (ground.pitch, ground.side, ground.corner.origin(), Vec::new());
    let mut mark = |at: Point, inner: f32, strength: f32, height: f32, colour: Colour| {
        let (middle, reach) = (Vec2::from(at.relative_to(origin)) / pitch + 1.0, inner / pitch + 1.0);
        let span = |middle: f32| (middle - reach).ceil() as usize..side.min((middle + reach + 1.0) as usize);
        for (i, j) in span(middle.y).flat_map(|j| span(middle.x).map(move |i| (i, j))) {
            marks.resize(side * side, (0.0, 0.0, CLEARED));
            let cover = strength * ramp(middle.distance(Vec2::new(i as f32, j as f32)) * pitch, inner + pitch, inner);
            if cover >= marks[j * side + i].0 {
                marks[j * side + i] = (cover, height, colour);
            }
        }
    };
    for site in world.sites() {
        mark(site.at, site.radius, 1.0, site.level, CLEARED);
    }
    for road in world.roads() {
        let strength = math::clamp(2.0 * road.width / pitch, FAINTEST, 1.0);
        // Its points lie 2 m apart.
        for point in road.line.iter().step_by((pitch / 8.0) as usize) {
            mark(point.at, 0.25 * road.width, strength, point.height, road.colour);
        }
    }
    for (at, (cover, height, colour)) in marks.into_iter().enumerate() {
        if cover > 0.0 && samples.water_distance[at] > 0.0 {
            ground.heights[at] = mix(ground.heights[at], height, cover);
            ground.colours[at] = ground.colours[at].mix(colour, cover);
        }
    }
}

/// The circles within so many metres of a point that sites and roads keep clear of trees: the metres from the point to
/// the middle of each, and its radius.
pub(super) fn clearings(world: &World, origin: Point, metres: f32) -> Vec<(Vec2, f32)> {
    let sites = world.sites().map(|site| (site.at, site.radius));
    let roads = world.roads().flat_map(|road| road.line.iter().map(|point| (point.at, 0.5 * road.width + 1.5)));
    let circles = sites.chain(roads).map(|(at, radius)| (Vec2::from(at.relative_to(origin)), radius));
    circles.filter(|(middle, radius)| middle.abs().max_element() < metres + radius).collect()
}
