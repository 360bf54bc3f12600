//! What wind and water lay down: sand, dust and snow.

use std::f32::consts::TAU;

use glam::Vec2;
use seamkit_contract::math::{angle, length, max, min, ramp};

use super::canvas::{Canvas, Texel, blend, colour, place};
use super::dice::Dice;
use super::finish::Light;
use super::plane::Plane;
use super::{SIDE, TextureSet, whole};

/// Ridges from 0 to 1 that fork and end, with so many `crests` across and down, and the share `lee` of each steep.
fn ridges(dice: &mut Dice, crests: Vec2, knots: [usize; 2], lee: f32) -> Plane {
    // A wave is shifted by the angle of a random vector. Where that vector is zero, a crest forks.
    let [x, y] = [(); 2].map(|()| Plane::noise(dice, knots));
    let sway = Plane::noise(dice, knots.map(|knots| knots * 5 / 2));
    let ridge = |at: usize| {
        let (x, y) = (x[at] + 0.25, y[at]);
        let turns = place(at).dot(crests) / SIDE + angle(x, y) / TAU + 0.22 * sway[at];
        let way = turns - whole(turns) as f32;
        let rise = max(min(way / (1.0 - lee), (1.0 - way) / lee), 0.0);
        0.45 + (rise * rise * (2.0 - rise) - 0.45) * ramp(length(x, y), -0.05, 0.3)
    };
    Plane((0..x.len()).map(ridge).collect())
}

pub(super) fn sand(dice: &mut Dice) -> TextureSet {
    let [swell, fade] = [11, 13].map(|knots| Plane::clouds(dice, [knots; 2]));
    let ridges = ridges(dice, Vec2::new(5.0, 13.0), [8, 9], 0.4);
    let mut canvas = Canvas::new(|at| {
        let ridge = (ridges[at] - 0.45) * ramp(fade[at], -0.9, 0.6);
        Texel::new(2.2 * swell[at] + 2.6 * ridge, blend(colour(0xd0b88a), colour(0xdec89a), 0.5 + ridge), 0.9)
    });
    canvas.brush(dice, 22, 10.0, &[0xd0b484, 0xe0cca0, 0xd4c09a], 0.22);
    for middle in dice.spread(11) {
        let radii = Vec2::new(dice.between(8.0, 18.0), dice.between(6.0, 11.0));
        canvas.pit(middle, dice.direction(), radii, dice.mostly_small(0.3, 2.0), 0.01);
    }
    canvas.strew(dice, 28, [0.7, 1.7], &[0xb09870, 0xece0c0, 0xc4a87c]);
    canvas.strew(dice, 7, [1.6, 4.6], &[0xe8dcc4, 0xc0ac8c, 0xdcc0a4]);
    canvas.grain(dice, 0.04, 0.14);
    canvas.finish(Light { depth: 1.5, shade: 0.26, edges: 0.08, relief: 1.0, ..Light::USUAL })
}

pub(super) fn ripples(dice: &mut Dice) -> TextureSet {
    let swell = Plane::clouds(dice, [8; 2]);
    let ridges = ridges(dice, Vec2::new(6.0, 19.0), [8, 9], 0.3);
    let mut canvas = Canvas::new(|at| {
        let height = ridges[at] * (4.0 + 1.2 * swell[at]) + swell[at];
        Texel::new(height, blend(colour(0xcca872), colour(0xe0c08a), ridges[at]), 0.9)
    });
    canvas.brush(dice, 20, 11.0, &[0xd4ac74, 0xe0c490], 0.15);
    // Coarse, dark grains gather in the troughs.
    for place in dice.spread(70).into_iter().filter(|&place| ridges.at(place) < 0.15) {
        canvas.dab(place, Vec2::X, Vec2::splat(dice.between(0.7, 1.3)), colour(0xa48458), 0.45);
    }
    canvas.grain(dice, 0.03, 0.08);
    canvas.finish(Light { shade: 0.2, edges: 0.12, relief: 0.9, ..Light::USUAL })
}

pub(super) fn dust(dice: &mut Dice) -> TextureSet {
    const GRIT: &[u32] = &[0x8a8580, 0x9c968e, 0x7a7672];
    let [swell, drifts] = [[10, 10], [17, 24]].map(|knots| Plane::clouds(dice, knots));
    let mut canvas = Canvas::new(|at| {
        let drift = ramp(drifts[at], -0.1, 0.35);
        Texel::new(2.6 * swell[at] + 0.9 * drift, blend(colour(0x908b85), colour(0x99948c), drift), 0.97)
    });
    canvas.brush(dice, 24, 9.0, &[0x8a8682, 0xa09890, 0x948c82], 0.25);
    canvas.wobble(dice, 44, 1.2);
    for (across, least, most) in [(7, 5.0, 15.0), (19, 1.8, 6.0)] {
        for middle in dice.spread(across) {
            let radius = dice.mostly_small(least, most);
            canvas.pit(middle, Vec2::X, Vec2::splat(radius), radius * dice.between(0.1, 0.28), 0.04);
        }
    }
    canvas.strew(dice, 38, [0.7, 2.0], GRIT);
    for place in dice.spread(13) {
        let (radius, own) = (dice.mostly_small(1.8, 6.5), dice.colour(GRIT, 0.06));
        canvas.chip(dice, place, radius, canvas.height(place), own);
    }
    canvas.grain(dice, 0.04, 0.13);
    canvas.finish(Light { depth: 1.6, shade: 0.36, edges: 0.16, relief: 1.0, ..Light::USUAL })
}

pub(super) fn snow(dice: &mut Dice) -> TextureSet {
    let [swell, crust] = [[7, 10], [9, 30]].map(|knots| Plane::clouds(dice, knots));
    let [drifts, ripples] =
        [(2.0, 7.0, 7), (7.0, 24.0, 13)].map(|(x, y, n)| ridges(dice, Vec2::new(x, y), [n; 2], 0.25));
    let mut canvas = Canvas::new(|at| {
        let ripple = ripples[at] * ramp(swell[at], 0.4, -0.5);
        let layers = ramp(crust[at], 0.1, 0.3);
        let height = 3.5 * swell[at] + 4.2 * drifts[at] + 1.0 * ripple + 0.6 * layers;
        let share = 0.2 + 0.55 * drifts[at] + 0.15 * ripple + 0.15 * layers;
        Texel::new(height, blend(colour(0xd8e1ee), colour(0xeef1f5), share), 0.7 - 0.15 * layers)
    });
    canvas.strew(dice, 14, [0.9, 2.4], &[0xf4f6fa]);
    canvas.grain(dice, 0.012, 0.1);
    // Crystals that catch the sun.
    for place in dice.spread(44) {
        canvas.stamp(place, Vec2::X, Vec2::splat(-0.4), |_, _, texel| {
            (texel.colour, texel.roughness) = (colour(0xfafcff), 0.2);
        });
    }
    canvas.finish(Light { shade: 0.14, edges: 0.04, relief: 0.9, ..Light::USUAL })
}
