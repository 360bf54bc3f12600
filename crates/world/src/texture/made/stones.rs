//! Ground that is in pieces: loose stones, paving, and plates of lava and ice.

use glam::Vec2;
use seamkit_contract::math::{max, min, mix, ramp, wave};

use super::TextureSet;
use super::canvas::{Canvas, Texel, blend, colour};
use super::dice::Dice;
use super::finish::Light;
use super::plane::Plane;
use super::polygon::{Polygon, inside};

/// Soft marks on every stone, so that none is one flat colour.
fn mottle(canvas: &mut Canvas, dice: &mut Dice, share: f32) {
    let marks = Plane::clouds(dice, [40; 2]);
    canvas.each(|at, texel| {
        let mark = ramp(marks[at], 0.1, 0.3) - ramp(marks[at], -0.2, -0.45);
        texel.colour *= 1.0 + share * mark;
        texel.height += 0.25 * mark;
    });
}

pub(super) fn gravel(dice: &mut Dice) -> TextureSet {
    const STONES: &[u32] = &[0x9a958c, 0x8c8c8c, 0xa69c8c, 0x87888c, 0x9c8e80, 0xaca8a0, 0x8c8478];
    let mut canvas = Canvas::new(|_| Texel::new(0.0, colour(0x6c645a), 0.95));
    canvas.grain(dice, 0.15, 0.5);
    canvas.wobble(dice, 26, 1.6);
    for (across, least, most, foot, tone) in [(50, 2.5, 6.0, 0.0, 0.85), (27, 5.5, 11.0, 1.5, 0.95)] {
        for place in dice.spread(across) {
            let (radius, own, foot) = (dice.between(least, most), dice.colour(STONES, 0.07), foot + dice.unit());
            canvas.pebble(dice, place, radius, foot, own * tone);
        }
    }
    for cell in Polygon::cells(dice, 30.0, 1.0, 330) {
        let (radius, own) = (cell.inner_radius() * dice.between(0.55, 0.95), dice.colour(STONES, 0.07));
        canvas.pebble(dice, cell.middle, min(radius, 20.0), 5.5, own * 1.03);
    }
    mottle(&mut canvas, dice, 0.025);
    canvas.grain(dice, 0.03, 0.08);
    canvas.finish(Light { depth: 3.0, shade: 0.55, edges: 0.1, ..Light::USUAL })
}

pub(super) fn cobbles(dice: &mut Dice) -> TextureSet {
    const STONES: &[u32] = &[0x96928a, 0x8e8c8a, 0x9c9488, 0x8a8a8c, 0x968d83, 0xa09c94];
    let moss = Plane::clouds(dice, [14; 2]);
    let joint = |at: usize| blend(colour(0x6e6252), colour(0x5e6a44), ramp(moss[at], 0.0, 0.4));
    let mut canvas = Canvas::new(|at| Texel::new(1.5 + moss[at], joint(at), 1.0));
    canvas.strew(dice, 60, [1.0, 2.8], &[0x7c7468, 0x888074]);
    canvas.wobble(dice, 18, 2.5);
    for stone in Polygon::cells(dice, 43.0, 0.8, 3000) {
        let (sides, own, tilt) = (stone.sides(), dice.colour(STONES, 0.07), dice.direction() * 0.07);
        let (top, gap, radius) = (dice.between(6.0, 9.0), dice.between(0.6, 1.8), stone.half().max_element());
        canvas.stamp(stone.middle, Vec2::X, stone.half(), |place, _, texel| {
            let within = inside(&sides, place, 11.0) - gap;
            if within > 0.0 {
                let (rim, crown) = (max(1.0 - within / 9.0, 0.0), 1.0 - place.length_squared() / (radius * radius));
                let height = 1.0 + (top + 3.0 * crown + tilt.dot(place)) * (1.0 - rim * rim * rim);
                texel.lay(Texel::new(height, own * (0.95 + 0.1 * crown - 0.1 * rim), 0.75 - 0.2 * crown), within);
            }
        });
    }
    for place in dice.spread(17) {
        let radii = Vec2::new(dice.between(2.0, 8.0), dice.between(1.5, 4.0));
        canvas.pit(place, dice.direction(), radii, 0.6, 0.03);
    }
    mottle(&mut canvas, dice, 0.03);
    canvas.grain(dice, 0.03, 0.1);
    canvas.finish(Light { depth: 3.5, edges: 0.16, ..Light::USUAL })
}

pub(super) fn scree(dice: &mut Dice) -> TextureSet {
    const STONES: &[u32] = &[0x8e8c88, 0x868788, 0x989288, 0x8c847c, 0x9c9a96];
    let mut canvas = Canvas::new(|_| Texel::new(0.0, colour(0x625e5a), 0.95));
    canvas.grain(dice, 0.15, 0.5);
    for (across, least, most, foot, tone) in
        [(44, 3.5, 8.0, 0.0, 0.84), (25, 7.0, 16.0, 2.5, 0.94), (12, 11.0, 28.0, 6.0, 1.02)]
    {
        for place in dice.spread(across) {
            let (radius, own) = (dice.mostly_small(least, most), dice.colour(STONES, 0.07));
            let foot = foot + dice.between(0.0, 2.0);
            canvas.chip(dice, place, radius, foot, own * tone);
        }
    }
    mottle(&mut canvas, dice, 0.025);
    canvas.grain(dice, 0.03, 0.1);
    canvas.finish(Light { depth: 3.5, shade: 0.55, edges: 0.14, ..Light::USUAL })
}

pub(super) fn lava(dice: &mut Dice) -> TextureSet {
    let [heat, ropes] = [22, 16].map(|knots| Plane::clouds(dice, [knots; 2]));
    let swirl = Plane::clouds(dice, [40; 2]);
    let mut canvas = Canvas::new(|at| {
        let molten = blend(colour(0xf0581a), colour(0xffb43c), ramp(heat[at] + 0.6 * swirl[at], -0.4, 0.9));
        Texel { glow: 1.0, ..Texel::new(0.5 * swirl[at], molten, 0.5) }
    });
    canvas.wobble(dice, 18, 6.0);
    for plate in Polygon::cells(dice, 52.0, 1.0, 300) {
        let (sides, tilt, own) =
            (plate.sides(), dice.direction() * 0.05, dice.colour(&[0x483c3a, 0x4c3e3a, 0x463b3b], 0.08));
        let across = dice.direction();
        let cracks = plate.split(dice, across).map(|piece| (piece.middle - plate.middle, piece.sides()));
        canvas.stamp(plate.middle, Vec2::X, plate.half(), |place, at, texel| {
            let within = inside(&sides, place, 7.0) - 1.2 - 1.9 * heat[at];
            if within > 0.0 {
                let [a, b] = cracks.each_ref().map(|(middle, sides)| inside(sides, place - *middle, 1.0));
                let crack = ramp(max(a, b), 1.6, 0.0);
                let rope = wave(3.0 * ropes[at] + place.dot(across) / 11.0);
                let height = 1.0 + (5.0 + tilt.dot(place)) * ramp(within, -2.0, 6.0) + 0.45 * rope - 2.0 * crack;
                let glow = max(ramp(within, 5.0 + 4.0 * heat[at] + 3.0 * swirl[at], -3.0), 0.55 * crack);
                let colour = blend(own * (1.0 + 0.06 * rope), colour(0xd8401a), glow);
                texel.lay(Texel { glow: glow * glow, ..Texel::new(height, colour, 0.85) }, within);
            }
        });
    }
    canvas.grain(dice, 0.06, 0.25);
    canvas.finish(Light { shade: 0.35, edges: 0.25, ..Light::USUAL })
}

pub(super) fn ice(dice: &mut Dice) -> TextureSet {
    let [depth, frost] = [[10, 10], [12, 26]].map(|knots| Plane::clouds(dice, knots));
    let mut canvas = Canvas::new(|at| {
        Texel::new(0.8 * depth[at], blend(colour(0x98c0d6), colour(0xaed2e2), 0.5 + 0.6 * depth[at]), 0.12)
    });
    canvas.wobble(dice, 22, 2.2);
    // Fine cracks lie deep in it, and the large ones break its surface.
    for (apart, strength) in [(30.0, 0.22), (72.0, 0.75)] {
        for cell in Polygon::cells(dice, apart, 1.0, 300) {
            let across = dice.direction();
            for plate in cell.split(dice, across) {
                let (sides, tilt, tone) = (plate.sides(), dice.direction(), 1.0 + strength * dice.within(0.05));
                canvas.stamp(plate.middle, Vec2::X, plate.half(), |place, at, texel| {
                    let within = inside(&sides, place, 1.0);
                    if within > 0.0 {
                        let line = ramp(within, 1.5, 0.0) * ramp(depth[at], -1.0, 0.3);
                        // A crack is a slanting sheet, which shows on one side of its line.
                        let sheet = ramp(within, 11.0, -2.0) * ramp(tilt.dot(place), -4.0, 12.0);
                        texel.colour *= tone;
                        texel.stain(colour(0xecf6fa), strength * max(line, 0.55 * sheet));
                        texel.height += strength * (0.025 * tilt.dot(place) * ramp(within, 0.0, 3.0) - 1.2 * line);
                        texel.roughness += 0.4 * strength * line;
                    }
                });
            }
        }
    }
    canvas.steady();
    for middle in dice.spread(9) {
        for _ in 0..7 {
            let (place, radius) = (middle + dice.direction() * dice.between(0.0, 16.0), dice.mostly_small(0.8, 2.6));
            canvas.dab(place, Vec2::X, Vec2::splat(radius), colour(0xe4f2f8), dice.between(0.2, 0.6));
        }
    }
    canvas.each(|at, texel| {
        let frost = ramp(frost[at], 0.2, 0.9);
        texel.stain(colour(0xe0eef6), 0.4 * frost);
        texel.roughness = mix(texel.roughness, 0.6, frost);
    });
    canvas.finish(Light { shade: 0.06, edges: 0.05, ..Light::USUAL })
}
