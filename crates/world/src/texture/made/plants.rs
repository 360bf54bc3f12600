//! What grows, or once grew.

use glam::Vec2;
use seamkit_contract::math::{min, ramp, wave};

use super::TextureSet;
use super::canvas::{Canvas, Texel, blend, colour};
use super::dice::{Dice, heading};
use super::finish::Light;
use super::plane::Plane;
use super::shapes::Stroke;

fn bed(dice: &mut Dice, dark: u32, light: u32) -> Canvas {
    let clouds = Plane::clouds(dice, [28; 2]);
    Canvas::new(|at| Texel::new(clouds[at], blend(colour(dark), colour(light), 0.5 + 0.5 * clouds[at]), 0.95))
}

pub(super) fn grass(dice: &mut Dice) -> TextureSet {
    let mut canvas = bed(dice, 0x48632f, 0x587538);
    let [lie_x, lie_y, lush] = [9, 9, 14].map(|knots| Plane::noise(dice, [knots; 2]));
    for (across, blades, length, rise) in [(30, 4, 17.0, 2.5), (21, 9, 30.0, 8.0)] {
        for root in dice.spread(across) {
            let lie = (Vec2::new(lie_x.at(root), lie_y.at(root)) + 0.35 * dice.direction()).normalize_or(Vec2::X);
            let vigour = 1.0 + 0.25 * lush.at(root) + dice.within(0.2);
            let tuft = dice.colour(&[0x76a048, 0x80a64a, 0x709c4a, 0x88aa50, 0x74a050], 0.05);
            for _ in 0..blades {
                let (along, length) = (dice.veer(lie, 0.19), length * vigour * dice.between(0.6, 1.15));
                let tip = if dice.chance(0.03) { colour(0xb4b46c) } else { tuft * dice.between(0.95, 1.12) };
                canvas.blade(Stroke {
                    root: root + along * 2.0 + dice.direction() * 3.0,
                    along,
                    length,
                    width: dice.between(1.4, 2.3),
                    bow: dice.within(0.13) * length,
                    heights: [1.0, 1.5 + rise * vigour * dice.between(0.6, 1.0)],
                    colours: [blend(colour(0x4c7038), tuft, 0.25), tip],
                });
            }
        }
    }
    for patch in dice.spread(6) {
        for _ in 0..3 {
            let (root, turn) = (patch + dice.direction() * dice.between(3.0, 18.0), dice.unit());
            let (heights, green) = ([dice.between(5.5, 7.5); 2], dice.colour(&[0x68964a, 0x729e4c], 0.06));
            for along in [0.0, 0.33, 0.67].map(|third| heading(turn + third)) {
                canvas
                    .leaf(Stroke { root, along, length: 7.5, width: 2.7, bow: 0.0, heights, colours: [green; 2] }, 0.0);
            }
        }
    }
    canvas.finish(Light { shade: 0.36, edges: 0.1, relief: 0.4, ..Light::USUAL })
}

pub(super) fn moss(dice: &mut Dice) -> TextureSet {
    let mut canvas = bed(dice, 0x546c36, 0x607c3a);
    canvas.wobble(dice, 26, 8.0);
    for middle in dice.spread(15) {
        let (radius, foot) = (dice.between(17.0, 36.0), dice.within(2.0));
        let green = dice.colour(&[0x6e903c, 0x7a963c, 0x648a42, 0x869a44], 0.05);
        canvas.stamp(middle, Vec2::X, Vec2::splat(radius), |place, _, texel| {
            let within = 1.0 - place.length_squared() / (radius * radius);
            if within > 0.0 {
                let colour = blend(colour(0x587a3a), green, within);
                texel.lay(Texel::new(foot + 0.26 * radius * within, colour, 0.95), within * radius);
            }
        });
    }
    canvas.steady();
    // Each shoot is a small star, in the colour of its cushion.
    let cushions = canvas.texels.clone();
    for middle in dice.spread(84) {
        let under = cushions[super::wrapped(middle.x as i32, middle.y as i32)];
        let (radius, tone) = (dice.between(2.4, 4.2), dice.between(0.95, 1.2));
        canvas.stamp(middle, dice.direction(), Vec2::splat(radius - 0.5), |place, _, texel| {
            let inside = radius - place.length() - 0.9 * min(place.x.abs(), place.y.abs());
            texel.lay(Texel::new(under.height + 0.6 + 0.5 * inside, under.colour * tone, 0.95), inside);
        });
    }
    for root in dice.spread(9) {
        let (heights, colours) = ([canvas.height(root) + 1.0; 2], [dice.colour(&[0x8c7c48, 0x9a9452], 0.1); 2]);
        let (along, length) = (dice.direction(), dice.between(9.0, 18.0));
        canvas.blade(Stroke { root, along, length, width: 0.8, bow: dice.within(1.5), heights, colours });
    }
    canvas.finish(Light { shade: 0.42, edges: 0.16, relief: 0.7, ..Light::USUAL })
}

pub(super) fn straw(dice: &mut Dice) -> TextureSet {
    const STRAW: &[u32] = &[0xcdb070, 0xd8be7e, 0xbfa062, 0xc4ae78, 0xb69a62];
    let mut canvas = bed(dice, 0x7c6642, 0x947c4e);
    let [lie_x, lie_y] = [8; 2].map(|knots| Plane::noise(dice, [knots; 2]));
    for (across, height, tone) in [(22, 1.0, 0.82), (15, 3.0, 0.94), (9, 5.0, 1.02)] {
        for middle in dice.spread(across) {
            let lie = (Vec2::new(lie_x.at(middle), lie_y.at(middle)) + 0.4 * dice.direction()).normalize_or(Vec2::X);
            for _ in 0..4 {
                let (along, length, straw) = (dice.veer(lie, 0.06), dice.between(26.0, 72.0), dice.colour(STRAW, 0.05));
                canvas.stalk(Stroke {
                    root: middle - along * (0.5 * length) + dice.direction() * 7.0,
                    along,
                    length,
                    width: dice.between(0.9, 1.8),
                    bow: dice.within(3.0),
                    heights: [height + dice.within(1.0), height + dice.between(0.0, 2.5)],
                    colours: [straw * (0.92 * tone), straw * tone],
                });
            }
        }
    }
    for root in dice.spread(12) {
        for _ in 0..6 {
            let (along, length, straw) = (dice.direction(), dice.between(7.0, 15.0), dice.colour(STRAW, 0.05));
            let (root, colours) = (root + dice.direction() * 2.5, [straw * 0.72, straw * 1.08]);
            canvas.stalk(Stroke { root, along, length, width: 1.5, bow: 0.0, heights: [5.0, 10.0], colours });
        }
    }
    canvas.finish(Light { shade: 0.4, edges: 0.1, relief: 0.45, ..Light::USUAL })
}

pub(super) fn litter(dice: &mut Dice) -> TextureSet {
    const LEAVES: &[u32] = &[0x94683c, 0xa07a42, 0x86583a, 0x7c6440, 0xa06c3c, 0x8a7c46, 0x785638];
    let mut canvas = bed(dice, 0x483828, 0x584430);
    for (across, height, tone) in [(26, 1.0, 0.72), (20, 3.5, 0.88), (13, 6.0, 1.03)] {
        for root in dice.spread(across) {
            let (length, own) = (dice.between(22.0, 40.0), dice.colour(LEAVES, 0.07) * tone);
            let leaf = Stroke {
                root,
                along: dice.direction(),
                length,
                width: length * dice.between(0.2, 0.3),
                bow: dice.within(3.0),
                heights: [height + dice.within(1.0), height + dice.between(0.0, 2.5)],
                colours: [own * 0.92, blend(own, dice.colour(LEAVES, 0.0) * tone, 0.5) * 1.06],
            };
            canvas.stalk(Stroke { along: -leaf.along, length: 6.0, width: 0.6, bow: 0.5, ..leaf });
            canvas.leaf(leaf, if dice.chance(0.35) { 0.2 } else { 0.0 });
        }
    }
    for root in dice.spread(6) {
        let (width, height, bark) =
            (dice.between(1.1, 1.9), dice.between(6.0, 9.0), dice.colour(&[0x6a5440, 0x806c54], 0.1));
        canvas.twig(dice, root, width, height, bark);
    }
    canvas.grain(dice, 0.04, 0.1);
    canvas.finish(Light { edges: 0.14, relief: 0.55, ..Light::USUAL })
}

pub(super) fn coral(dice: &mut Dice) -> TextureSet {
    const HEADS: &[u32] = &[0xd49088, 0xd49c84, 0xc48c98, 0xd0a48c, 0xc88884, 0xbc949c];
    let mut canvas = bed(dice, 0x8a6c70, 0xa88c84);
    canvas.strew(dice, 34, [2.5, 7.0], &[0xb08884, 0xbc9c8c, 0x9c7c84]);
    let [maze, polyps] = [64, 190].map(|knots| Plane::noise(dice, [knots; 2]));
    canvas.wobble(dice, 24, 4.0);
    for middle in dice.spread(12) {
        let (radius, own, kind) = (dice.between(20.0, 37.0), dice.colour(HEADS, 0.06), dice.unit());
        if kind < 0.3 {
            for _ in 0..56 {
                let (out, size) = (dice.unit().sqrt(), dice.between(3.5, 5.5));
                let (place, foot) = (middle + dice.direction() * out * radius, 4.0 + 0.5 * radius * (1.0 - out * out));
                canvas.pebble(dice, place, size, foot, own * (1.12 - 0.2 * out));
            }
            continue;
        }
        canvas.stamp(middle, Vec2::X, Vec2::splat(radius), |place, at, texel| {
            let out = place.length() / radius;
            if out < 1.0 {
                let dome = (1.0 - out * out).sqrt();
                let (height, pattern) = match kind {
                    ..0.65 => (0.6 * radius * dome, wave(maze[at] * 1.1)),
                    ..0.88 => (0.55 * radius * dome, 1.0 - 2.0 * ramp(polyps[at], 0.0, 0.6)),
                    _ => (7.0 + 5.0 * out, 0.6 * wave(out * radius / 6.5) + 2.0 * ramp(out, 0.8, 1.0)),
                };
                let colour = own * (0.84 + 0.16 * dome + 0.08 * pattern);
                texel.lay(Texel::new(1.0 + height + 0.6 * pattern, colour, 0.75), (1.0 - out) * radius);
            }
        });
    }
    canvas.finish(Light { depth: 3.5, ..Light::USUAL })
}
