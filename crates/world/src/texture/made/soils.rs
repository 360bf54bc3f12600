//! Earth: packed, wet, dried and ploughed.

use glam::Vec2;
use seamkit_contract::math::{max, min, mix, ramp, smooth_max};

use super::TextureSet;
use super::canvas::{Canvas, Texel, blend, colour};
use super::dice::Dice;
use super::finish::Light;
use super::plane::Plane;
use super::polygon::{Polygon, inside};
use super::shapes::Stroke;

pub(super) fn dirt(dice: &mut Dice) -> TextureSet {
    const STONES: &[u32] = &[0x9c8a72, 0x8e8070, 0xa48c6c, 0x867058];
    let [swell, crust, flakes] = [10, 13, 22].map(|knots| Plane::clouds(dice, [knots; 2]));
    let mut canvas = Canvas::new(|at| {
        // Trodden earth comes away in thin, flat layers.
        let layers = ramp(crust[at], 0.05, 0.17) + 0.6 * ramp(flakes[at], 0.22, 0.34);
        Texel::new(2.5 * swell[at] + 1.3 * layers, blend(colour(0x80634a), colour(0x886a4e), layers), 0.92)
    });
    canvas.brush(dice, 26, 9.0, &[0x785a42, 0x967856, 0x88664a, 0x847054], 0.3);
    for from in dice.spread(7) {
        let heading = dice.direction();
        canvas.crack(dice, [from, heading], 5, |texel, share| texel.height -= 1.3 * share);
    }
    canvas.strew(dice, 40, [1.0, 3.2], &[0x8a6c50, 0x967a5a, 0x7c6048]);
    canvas.wobble(dice, 40, 1.5);
    for middle in dice.spread(8) {
        for n in 0..5 {
            let place = middle + dice.direction() * dice.between(5.0, 24.0);
            let (radius, own) = (dice.mostly_small(2.5, if n == 0 { 14.0 } else { 6.0 }), dice.colour(STONES, 0.07));
            let shape = if dice.chance(0.5) { Canvas::chip } else { Canvas::pebble };
            let foot = canvas.height(place) - 0.08 * radius;
            shape(&mut canvas, dice, place, radius, foot, own);
        }
    }
    canvas.grain(dice, 0.045, 0.18);
    canvas.finish(Light { depth: 1.8, ..Light::USUAL })
}

pub(super) fn mud(dice: &mut Dice) -> TextureSet {
    let [swell, lumps] = [17, 40].map(|knots| Plane::clouds(dice, [knots; 2]));
    let mut canvas = Canvas::new(|at| Texel::new(3.5 * swell[at] + 2.0 * lumps[at].abs(), colour(0x68523e), 0.6));
    canvas.brush(dice, 24, 10.0, &[0x5e4836, 0x745c44, 0x665640], 0.4);
    canvas.wobble(dice, 30, 3.0);
    for middle in dice.spread(12) {
        let (along, depth) = (dice.direction(), dice.between(1.5, 4.0));
        if dice.chance(0.5) {
            // A sole and a heel.
            canvas.pit(middle + along * 7.0, along, Vec2::new(14.0, 8.0), depth, 0.04);
            canvas.pit(middle - along * 12.0, along, Vec2::new(7.0, 6.5), depth, 0.04);
        } else {
            canvas.pit(middle, along, Vec2::new(dice.between(14.0, 34.0), dice.between(5.0, 9.0)), 0.7 * depth, 0.03);
        }
    }
    canvas.strew(dice, 24, [1.5, 5.5], &[0x705a44, 0x786248, 0x64503c]);
    canvas.grain(dice, 0.03, 0.12);
    canvas.each(|_, texel| {
        let (damp, water) = (ramp(texel.height, 1.5, -1.6), ramp(texel.height, -1.3, -1.9));
        texel.colour *= 1.06 - 0.2 * damp;
        texel.stain(colour(0x584c40), 0.8 * water);
        texel.roughness = mix(0.72 - 0.3 * damp, 0.12, water);
        texel.height = smooth_max(texel.height, -1.7, 0.6);
    });
    canvas.finish(Light { shade: 0.3, relief: 1.0, ..Light::USUAL })
}

pub(super) fn clay(dice: &mut Dice) -> TextureSet {
    let [width, blotches] = [16, 26].map(|knots| Plane::clouds(dice, [knots; 2]));
    let mut canvas = Canvas::new(|_| Texel::new(0.0, colour(0x7c6048), 1.0));
    canvas.wobble(dice, 20, 4.0);
    for plate in Polygon::cells(dice, 48.0, 1.0, 500) {
        let (outer, own) = (plate.sides(), dice.colour(&[0xbc9c78, 0xc0a27e, 0xb89672], 0.025));
        // Later cracks are finer, and meet the first ones squarely.
        let mut pieces = vec![plate];
        for share in [0.8, 0.35] {
            for piece in std::mem::take(&mut pieces) {
                match dice.chance(share) && piece.inner_radius() > 13.0 {
                    true => pieces.extend(piece.split(dice, piece.longest())),
                    false => pieces.push(piece),
                }
            }
        }
        for piece in pieces {
            let (sides, tilt, own) = (piece.sides(), dice.direction() * 0.035, own * (1.0 + dice.within(0.025)));
            let is_first = |out: Vec2| outer.iter().any(|side| side.out.dot(out) > 0.9999);
            let sides: Vec<_> =
                sides.into_iter().map(|side| side.moved(if is_first(side.out) { -1.4 } else { -0.1 })).collect();
            canvas.stamp(piece.middle, Vec2::X, piece.half(), |place, at, texel| {
                let within = inside(&sides, place, 3.0) - 0.8 * width[at];
                let curl = ramp(within, 12.0, 0.0);
                let height = 2.5 + 1.5 * ramp(within, 0.0, 2.0) + 1.3 * curl + tilt.dot(place) + 0.4 * blotches[at];
                texel.lay(Texel::new(height, own * (0.98 + 0.05 * curl + 0.03 * blotches[at]), 0.9), within);
            });
        }
    }
    canvas.steady();
    for from in dice.spread(11) {
        let heading = dice.direction();
        canvas.crack(dice, [from, heading], 3, |texel, share| texel.height -= 0.7 * share);
    }
    canvas.grain(dice, 0.025, 0.1);
    canvas.finish(Light { shade: 0.36, edges: 0.1, ..Light::USUAL })
}

pub(super) fn clods(dice: &mut Dice) -> TextureSet {
    const SOIL: &[u32] = &[0x70543c, 0x785a40, 0x684e3a, 0x7c6248];
    let [swell, crumbs] = [12, 56].map(|knots| Plane::clouds(dice, [knots; 2]));
    let mut canvas = Canvas::new(|at| Texel::new(3.0 * swell[at], colour(0x664c38), 0.95));
    canvas.strew(dice, 46, [2.0, 6.5], SOIL);
    canvas.wobble(dice, 36, 3.5);
    for (across, least, most) in [(24, 6.0, 15.0), (12, 11.0, 26.0)] {
        for place in dice.spread(across) {
            let (radius, own) = (dice.mostly_small(least, most), dice.colour(SOIL, 0.05));
            let shape = if dice.chance(0.35) { Canvas::chip } else { Canvas::pebble };
            shape(&mut canvas, dice, place, radius, 3.0 * swell.at(place), own);
        }
    }
    canvas.steady();
    canvas.each(|at, texel| texel.height += 2.6 * min(crumbs[at].abs(), 0.6));
    canvas.strew(dice, 30, [1.2, 3.0], SOIL);
    for root in dice.spread(6) {
        let (heights, colours) = ([max(canvas.height(root), 3.0); 2], [dice.colour(&[0x9c8458], 0.1); 2]);
        let (along, length) = (dice.direction(), dice.between(12.0, 28.0));
        canvas.stalk(Stroke { root, along, length, width: 0.9, bow: dice.within(2.0), heights, colours });
    }
    canvas.grain(dice, 0.05, 0.25);
    canvas.finish(Light { depth: 3.0, ..Light::USUAL })
}
