//! Roads and sites on land that is drawn from afar.

use glam::Vec2;
use seamkit_contract::math::{mix, ramp};
use seamkit_contract::{Colour, FarTile, Point};
use seamkit_world::World;

use crate::far::FarPlace;

const SIDE: usize = FarTile::SIDE;
/// The trodden earth that marks a site.
const CLEARED: Colour = seamkit_contract::rgb(0xb9ad7c);

/// Levels and paints the sites and the roads into a tile, through its canopy. A road is never thinner than a sample.
pub(crate) fn add_roads(tile: &mut FarTile, place: FarPlace, world: &World) {
    // For each sample: how much of it is covered, and by what height and colour.
    let (pitch, mut marks) = (place.pitch as f32, vec![(0.0, 0.0, CLEARED); SIDE * SIDE]);
    let mut mark = |at: Point, [inner, outer]: [f32; 2], height: f32, colour: Colour| {
        let middle = Vec2::from(at.relative_to(place.corner.origin())) / pitch + 1.0;
        let span =
            |middle: f32| (middle - outer / pitch).ceil() as usize..SIDE.min((middle + outer / pitch + 1.0) as usize);
        for (i, j) in span(middle.y).flat_map(|j| span(middle.x).map(move |i| (i, j))) {
            let cover = ramp(middle.distance(Vec2::new(i as f32, j as f32)) * pitch, outer, inner);
            if cover >= marks[j * SIDE + i].0 {
                marks[j * SIDE + i] = (cover, height, colour);
            }
        }
    };
    for site in world.sites() {
        mark(site.at, [site.radius, site.radius + pitch], site.level, CLEARED);
    }
    for road in world.roads() {
        let reach = [0.5 * road.width, 0.5 * road.width + pitch];
        road.line.iter().for_each(|point| mark(point.at, reach, point.height, road.colour));
    }
    for (at, (cover, height, colour)) in marks.into_iter().enumerate() {
        if cover > 0.0 && tile.water_distance[at] > 0.0 {
            (tile.heights[at], tile.colours[at]) =
                (mix(tile.heights[at], height, cover), tile.colours[at].mix(colour, cover));
        }
    }
}
