//! The rock of cliffs. Down the image is downhill.

use glam::Vec2;
use seamkit_contract::math::{max, min, ramp, smooth_min, wave};

use super::canvas::{Canvas, Texel, blend, colour, place};
use super::dice::Dice;
use super::finish::Light;
use super::plane::Plane;
use super::polygon::Polygon;
use super::shapes::Cut;
use super::{SIDE, SIZE, TextureSet, whole};

/// Breaks every face into smaller ones, as a chisel would.
fn chisel(canvas: &mut Canvas, dice: &mut Dice, across: usize, depth: f32) {
    let (mut marks, radius) = (Canvas::new(|_| Texel::new(-1.0, colour(0x010101), 1.0)), SIDE / across as f32);
    for middle in dice.spread(across) {
        let along = dice.veer(Vec2::Y, 0.12);
        let outline = Polygon::shard(dice, middle, Vec2::new(1.5, 0.95) * radius, along, 5);
        let (rise, colour) = (dice.between(0.5, 3.0), colour(0x010101) * (1.0 + dice.within(0.035)));
        marks.facets(
            dice,
            &outline,
            Cut { foot: -1.0, rise: rise + 1.0, slopes: [0.25, 1.2], tilt: 0.16, skirt: 0.0, colour },
        );
    }
    canvas.each(|at, texel| {
        texel.height += depth * marks.texels[at].height;
        texel.colour *= 0.55 + 0.45 * marks.texels[at].colour.x;
    });
}

/// Stains that the rain has drawn downhill.
fn streak(canvas: &mut Canvas, dice: &mut Dice, share: f32) {
    let streaks = Plane::clouds(dice, [44, 6]);
    canvas
        .each(|at, texel| texel.colour *= 1.0 + share * (ramp(streaks[at], 0.1, 0.6) - ramp(streaks[at], -0.1, -0.7)));
}

fn cracks(canvas: &mut Canvas, dice: &mut Dice, across: usize, heading: Vec2, depth: f32) {
    for from in dice.spread(across) {
        let (heading, steps) = (dice.veer(heading, 0.06), dice.between(3.0, 9.0) as usize);
        canvas.crack(dice, [from, heading], steps, |texel, share| {
            texel.height -= depth * share;
            texel.colour *= 1.0 - 0.1 * share;
        });
    }
}

pub(super) fn rock(dice: &mut Dice) -> TextureSet {
    const GREYS: &[u32] = &[0x8e8c88, 0x8c8b89, 0x908d87, 0x8d8a85];
    let mut canvas = Canvas::new(|_| Texel::new(-22.0, colour(0x7c7a78), 0.9));
    canvas.wobble(dice, 14, 3.5);
    // Blocks run into each other at unlike heights, so a joint is open here and shut there.
    for block in Polygon::cells(dice, 62.0, 1.5, 200) {
        let (foot, own) = (dice.within(5.5), dice.colour(GREYS, 0.03));
        let across = if dice.chance(0.5) { dice.veer(Vec2::X, 0.05) } else { dice.veer(Vec2::new(0.34, 0.94), 0.04) };
        let pieces = if dice.chance(0.65) { block.split(dice, across).into() } else { vec![block] };
        for piece in pieces {
            let (foot, rise) = (foot + dice.within(3.0), dice.between(5.0, 12.0));
            canvas.facets(dice, &piece, Cut { foot, rise, slopes: [0.6, 2.0], tilt: 0.32, skirt: 22.0, colour: own });
        }
    }
    chisel(&mut canvas, dice, 17, 0.8);
    cracks(&mut canvas, dice, 5, Vec2::Y, 1.8);
    cracks(&mut canvas, dice, 5, Vec2::new(0.94, -0.34), 1.4);
    streak(&mut canvas, dice, 0.04);
    for patch in dice.spread(8) {
        let lichen = dice.colour(&[0xa4a88c, 0xa89c78, 0xacaca4], 0.04);
        for _ in 0..8 {
            let (place, radius) = (patch + dice.direction() * dice.between(0.0, 13.0), dice.mostly_small(1.2, 5.0));
            canvas.dab(place, Vec2::X, Vec2::splat(radius), lichen, 0.35);
        }
    }
    canvas.grain(dice, 0.03, 0.14);
    canvas.finish(Light { depth: 4.0, shade: 0.55, edges: 0.26, sky: 0.1, relief: 0.95 })
}

/// Lengths between two limits that add up to the image's side, as where each starts and how long it is.
fn courses(dice: &mut Dice, least: f32, most: f32) -> Vec<[f32; 2]> {
    let (mut courses, mut end) = (Vec::new(), 0.0);
    while end < SIDE {
        let length = dice.mostly_small(least, most);
        courses.push([end, length]);
        end += length;
    }
    courses.iter().map(|course| course.map(|length| length * (SIDE / end))).collect()
}

/// Which course a place lies in, and how far it is from its start and from its end.
fn course_at(courses: &[[f32; 2]], place: f32) -> (usize, f32, f32) {
    let place = place - SIDE * whole(place / SIDE) as f32;
    let index = courses.partition_point(|course| course[0] <= place).saturating_sub(1);
    (index, place - courses[index][0], courses[index][0] + courses[index][1] - place)
}

pub(super) fn sandstone(dice: &mut Dice) -> TextureSet {
    const BEDS: &[u32] = &[0xc08e66, 0xc4966c, 0xbc8862, 0xc69a72, 0xbe8c68];
    let [sag, sway, wear] = [[5, 16], [12, 22], [7, 24]].map(|knots| Plane::clouds(dice, knots));
    let laminae = Plane::noise(dice, [5, 210]);
    let beds = courses(dice, 11.0, 80.0);
    let looks = Vec::from_iter(beds.iter().map(|&[_, thickness]| {
        let joints = courses(dice, 30.0 + thickness, 260.0);
        let blocks = Vec::from_iter(joints.iter().map(|_| [dice.within(3.2), dice.within(0.3), dice.unit()]));
        // Thin beds are the soft ones, and have weathered back.
        (dice.colour(BEDS, 0.02), min(0.2 * thickness, 8.0) + dice.within(1.5), dice.unit() * SIDE, joints, blocks)
    }));
    let mut canvas = Canvas::new(|at| {
        let Vec2 { x, y } = place(at);
        let (bed, under_top, over_foot) = course_at(&beds, y + 9.0 * sag[at]);
        let (own, out, shift, joints, blocks) = &looks[bed];
        let (block, left, right) = course_at(joints, x + shift + 9.0 * sway[at] + (shift / SIDE - 0.5) * under_top);
        let [step, dip, open] = blocks[block];
        let from_joint = min(left + 9.0 * open, right + 9.0 * blocks[(block + 1) % blocks.len()][2]);
        let from_bedding = min(0.7 * under_top, 1.3 * over_foot) + 13.0 * max(wear[at] + 0.1, 0.0);
        let rim = max(1.0 - smooth_min(from_bedding, from_joint, 6.0) / 8.0, 0.0);
        let lamina = laminae
            [(at + SIZE * (SIZE as i32 + whole(9.0 * sag[at] + dip * (left - right) * 0.25)) as usize) % (SIZE * SIZE)];
        let height = (out + step + 2.0 * sway[at]) * (1.0 - 0.6 * rim * rim) - 3.5 * rim * rim + 0.45 * lamina;
        Texel::new(height, blend(*own, colour(0xa8704e), 0.25 * rim) * (1.0 + 0.035 * lamina + 0.01 * step), 0.92)
    });
    chisel(&mut canvas, dice, 13, 1.15);
    canvas.wobble(dice, 30, 1.5);
    for row in dice.spread(5) {
        for _ in 0..4 {
            let (middle, radius) = (row + Vec2::new(dice.within(30.0), dice.within(3.0)), dice.mostly_small(1.2, 4.0));
            canvas.pit(middle, Vec2::X, Vec2::new(1.7, 1.0) * radius, 0.6 * radius, 0.06);
        }
    }
    streak(&mut canvas, dice, 0.035);
    canvas.grain(dice, 0.03, 0.12);
    canvas.finish(Light { depth: 3.5, shade: 0.45, edges: 0.16, sky: 0.09, relief: 0.9 })
}

pub(super) fn basalt(dice: &mut Dice) -> TextureSet {
    const DARKS: &[u32] = &[0x59575a, 0x5b5859, 0x57565a, 0x5c5858];
    let mut canvas = Canvas::new(|_| Texel::new(-10.0, colour(0x403c3e), 0.9));
    canvas.wobble(dice, 20, 4.5);
    for column in Polygon::cells(dice, 46.0, 2.1, 300) {
        let (foot, own, across) = (dice.within(6.0), dice.colour(DARKS, 0.04), dice.veer(Vec2::Y, 0.05));
        for piece in column.split(dice, across) {
            let (foot, rise) = (foot + dice.within(2.5), dice.between(6.0, 12.0));
            canvas.facets(dice, &piece, Cut { foot, rise, slopes: [0.7, 2.2], tilt: 0.3, skirt: 9.0, colour: own });
        }
    }
    chisel(&mut canvas, dice, 22, 0.8);
    canvas.steady();
    let [froth, rust] = [12, 20].map(|knots| Plane::clouds(dice, [knots; 2]));
    for middle in dice.spread(52) {
        if dice.chance(0.35 + 0.8 * froth.at(middle)) {
            let radius = dice.mostly_small(1.0, 4.2);
            canvas.pit(middle, dice.direction(), Vec2::new(1.25, 0.9) * radius, 0.7 * radius, 0.16);
        }
    }
    canvas.each(|at, texel| {
        texel.stain(colour(0x6c5850), 0.3 * ramp(rust[at], 0.2, 0.7));
        texel.height += 0.25 * wave(2.0 * rust[at]);
    });
    canvas.grain(dice, 0.05, 0.28);
    canvas.finish(Light { depth: 4.0, shade: 0.55, edges: 0.36, sky: 0.1, relief: 0.9 })
}
