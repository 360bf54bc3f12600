//! What hides the sun and the sky from a point: nested maps of the scene from the sun, and from overhead.

use glam::{Vec2, Vec3, vec2, vec3};
use rayon::prelude::*;
use seamkit_contract::math::{self, ramp};

use super::camera::Camera;
use super::scene::{Object, Scene};
use crate::layer::{Drawn, Layer};
use crate::lens::Lens;

/// Half the metres across each map from the sun, the nearest first.
const CASCADES: [f32; 6] = [12.0, 48.0, 200.0, 900.0, 4500.0, 26_000.0];
/// The same from overhead: two that have trees and rocks, and two of the ground alone.
const OVERHEAD: [[f32; 2]; 2] = [[70.0, 600.0], [3000.0, 24_000.0]];
/// A shadow's edge spreads by this share of its distance from what casts it.
const SOFTNESS: f32 = 0.006;
const TAPS: usize = 10;

pub(super) struct Shadows {
    from_sun: Vec<Drawn>,
    from_above: [[Drawn; 2]; 2],
    /// A sunflower spiral in the unit disc.
    disc: [Vec2; TAPS],
}

impl Shadows {
    /// `sun` faces the way that the light goes.
    pub(super) fn new(scene: &Scene, camera: &Camera, sun: Lens) -> Shadows {
        let side = (camera.size[0].max(camera.size[1]) * 3 / 2).clamp(256, 3072);
        let map = |lens: Lens, half: f32, side: usize, ahead: Vec3, has_objects: bool| {
            let (scale, centre) = (side as f32 / (2.0 * half), Vec2::splat(side as f32 / 2.0));
            let layer = Layer::new(Lens { target: ahead * (0.85 * half), scale, centre, size: [side; 2], ..lens });
            draw(&layer, scene, has_objects, half == CASCADES[0]);
            layer.finish()
        };
        let (down, ahead) = (Lens::facing(0.0, 90.0), camera.ahead.with_y(0.0));
        let overhead = |n: usize| OVERHEAD[n].map(|half| map(down, half, side / 2, ahead, n == 0));
        let spiral = |n: usize| {
            let angle = 2.399_963 * n as f32;
            vec2(math::cos(angle), math::sin(angle)) * ((n as f32 + 0.5) / TAPS as f32).sqrt()
        };
        Shadows {
            from_sun: CASCADES.iter().map(|&half| map(sun, half, side, ahead, true)).collect(),
            from_above: [overhead(0), overhead(1)],
            disc: std::array::from_fn(spiral),
        }
    }

    /// The share of the sun that a surface sees. `turn` is a unit vector that differs from pixel to pixel.
    pub(super) fn sunshine(&self, point: Vec3, normal: Vec3, turn: Vec2) -> f32 {
        let Some(map) = holding(&self.from_sun, point, 0.9 + 0.06 * turn.x) else { return 1.0 };
        let (lens, sample) = (&map.lens, 1.0 / map.lens.scale);
        let seen = lens.project(point + normal * (1.2 * sample));
        // Each look-up is compared with the surface's own plane, so that a slope does not shade itself.
        let slope = vec2(normal.dot(lens.right), normal.dot(lens.down)) * (-sample / normal.dot(lens.back).max(0.15));
        let gap = |step: Vec2| {
            let (nearness, centre) = map.near(seen.truncate().truncate() + step);
            let step = centre - seen.truncate().truncate();
            nearness - seen.z - slope.dot(step).max(0.0) - 0.5 * sample * step.abs().element_sum()
        };
        let near = self.disc.iter().step_by(2).map(|step| gap(turn.rotate(*step) * 5.0));
        let farthest = near.fold(math::max(gap(Vec2::ZERO), 0.0), math::max);
        if farthest == 0.0 {
            return 1.0;
        }
        let radius = math::clamp(farthest * SOFTNESS * lens.scale, 1.1, 5.0);
        self.disc.iter().filter(|step| gap(turn.rotate(**step) * radius) <= 0.0).count() as f32 / TAPS as f32
    }

    /// Whether the sun reaches a point in the air.
    pub(super) fn is_lit(&self, point: Vec3) -> bool {
        holding(&self.from_sun[1..], point, 0.98).is_none_or(|map| {
            let seen = map.lens.project(point);
            map.near(vec2(seen.x, seen.y)).0 < seen.z
        })
    }

    /// The shares of the sky that trees and rocks leave a surface, and that the hills do.
    pub(super) fn openness(&self, point: Vec3, normal: Vec3, turn: Vec2) -> [f32; 2] {
        let of = |maps: &[Drawn; 2], least: f32, samples: f32| {
            let Some(map) = holding(maps, point, 0.8 + 0.1 * turn.y) else { return 1.0 };
            let (lens, place) = (&map.lens, map.lens.project(point).truncate().truncate());
            let reach = math::max(least * lens.scale, samples);
            let hidden = |&step: &Vec2| {
                let (height, centre) = map.near(place + turn.rotate(step) * (reach * step.length() + 1.5));
                let across = (centre - place) / lens.scale;
                let towards = vec3(across.x, math::max(height - point.y, -1e6), across.y);
                math::max(towards.dot(normal).min(towards.y) / towards.length(), 0.0)
            };
            let fading = ramp(point.length(), 1.5 / maps[1].lens.scale * maps[1].lens.centre.x, 0.0).min(0.3) / 0.3;
            1.0 - fading * self.disc.iter().map(hidden).sum::<f32>() / TAPS as f32
        };
        [of(&self.from_above[0], 7.0, 0.0), of(&self.from_above[1], 250.0, 16.0)]
    }
}

/// The first map that has a point within this share of the way from its middle to its edge.
fn holding(maps: &[Drawn], point: Vec3, share: f32) -> Option<&Drawn> {
    maps.iter().find(|Drawn { lens, .. }| {
        let offset = point - lens.target;
        math::max(offset.dot(lens.right).abs(), offset.dot(lens.down).abs()) * lens.scale < share * lens.centre.x
    })
}

fn draw(layer: &Layer, scene: &Scene, has_objects: bool, has_low: bool) {
    let lens = &layer.lens;
    let shows = |centre: Vec3, radius: f32| {
        (lens.project(centre).truncate().truncate() - lens.centre).abs().max_element()
            < lens.centre.x + radius * lens.scale
    };
    let grounds = scene.grounds.par_iter().map(|it| &it.placed).filter(|it| shows(it.centre, it.radius));
    grounds.for_each(|it| layer.draw(&it.mesh, it.offset));
    let casts = |it: &&Object| has_objects && (has_low || !it.is_low) && it.radius() * lens.scale > 1.5;
    let objects = scene.objects.par_iter().filter(casts).filter(|it| shows(it.foot, it.radius()));
    objects.for_each_init(
        || layer.pen(),
        |pen, object| {
            // As far away as a pixel of a usual picture spans half a sample.
            let level = object.prop.level(object.variant, object.scale.y, 600.0 / lens.scale).max(object.level);
            object.parts(level).iter().for_each(|part| pen.draw_part(part, &object.pose()));
        },
    );
}
