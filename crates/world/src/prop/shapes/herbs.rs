//! Leafy ground cover: greens, ferns, heather and seaweed.

use glam::{Vec3, vec3};
use seamkit_contract::math::{self, mix, ramp};

use super::dice::{Dice, on_ball, on_disc, share};
use super::draft::{Draft, Stuff, Vertex, arc, beside, leaf_colour, linear, steps};
use super::grasses::FOOT;
use crate::mesh::sculpt::{SPIRAL, heading, up};

/// The ribs of a rosette's leaves, from the upright ones in its heart to those that arch out to `reach`.
fn rosette(dice: &mut Dice, count: usize, height: f32, reach: f32) -> Vec<([Vec3; 3], Vec3)> {
    let turn = dice.unit();
    let leaf = |n| {
        let (age, out) = (share(n, count), heading(turn + n as f32 * SPIRAL + dice.jitter(0.03)));
        let tip = out * reach * mix(0.4, 1.0, age.sqrt()) * dice.within(0.9, 1.1) + up(height * mix(1.0, 0.25, age));
        ([up(-FOOT), tip * 0.35 + up(height * mix(0.75, 0.6, age)), tip], dice.tone(0.13))
    };
    (0..count).map(leaf).collect()
}

/// A leaf as two triangles, folded along its rib.
fn kite(it: &mut Draft, place: impl Fn(f32, f32) -> Vertex) {
    it.fan(Stuff::Leaf, &[place(0.0, 0.0), place(0.55, -1.0), place(1.0, 0.0), place(0.55, 1.0)]);
}

pub(super) fn greens(it: &mut Draft, dice: &mut Dice) {
    let (count, width) = it.pick([(11, 0.072), (8, 0.085), (5, 0.1)]);
    for (line, tone) in rosette(dice, count, 0.3, 0.28) {
        let (across, out) = (beside(line[2]), line[2].with_y(0.0).normalize());
        let place = |t: f32, side: f32| {
            let wide = width * math::sin(3.1 * t * t.sqrt()) * ramp(t, 0.1, 0.5) * ramp(t, 1.0, 0.9);
            let curl = up(side.abs() * wide * (0.3 + 0.25 * math::wave(2.5 * t + 0.25 * side)));
            let colour = leaf_colour(0.25 + 0.42 * t + 0.28 * (1.0 - side.abs())) * tone;
            Vertex {
                at: arc(line, t) + across * side * wide + curl,
                normal: Vec3::Y + out * (t - 0.4) - across * side * 0.4,
                colour,
            }
        };
        let row = |t: f32, sides: &[f32]| sides.iter().map(|&side| place(t, side)).collect::<Vec<_>>();
        match it.level {
            0 => it.skin(Stuff::Leaf, &[0.0, 0.3, 0.5, 0.7, 0.87, 1.0].map(|t| row(t, &[-1.0, 0.0, 1.0])), false),
            1 => it.skin(Stuff::Leaf, &[0.0, 0.45, 0.82, 1.0].map(|t| row(t, &[-1.0, 1.0])), false),
            _ => kite(it, place),
        }
    }
}

pub(super) fn fern(it: &mut Draft, dice: &mut Dice) {
    for (line, tone) in rosette(dice, it.pick([9, 8, 5]), 0.6, 0.46) {
        let (across, out, width) = (beside(line[2]), line[2].with_y(0.0).normalize(), it.pick([0.115, 0.115, 0.1]));
        let place = |t: f32, side: f32| {
            let wide = width * mix(0.5, 1.0, ramp(t, 0.15, 0.45)) * (1.0 - 0.92 * ramp(t, 0.45, 1.08));
            let leaflet = (across * side + (out * 0.3 - up(0.2)) * side.abs()) * wide;
            let colour = leaf_colour(0.25 + 0.45 * t + 0.2 * side.abs()) * tone;
            Vertex { at: arc(line, t) + leaflet, normal: Vec3::Y + out * 0.4 * t + across * side * 0.25, colour }
        };
        if it.level == 2 {
            kite(it, place);
            continue;
        }
        if it.level == 1 {
            it.ribbon(Stuff::Leaf, 4, |t| {
                (place(t, 0.0), (place(t, 1.0).at - place(t, -1.0).at) * 0.3 * ramp(t, 0.0, 0.35))
            });
            continue;
        }
        it.feather(Stuff::Leaf, 14, 1.1, |t, side| place(mix(0.16, 1.0, t), side));
        let foot = [-0.006, 0.006].map(|side| Vertex { at: line[0] + across * side, ..place(0.0, 0.0) });
        it.fan(Stuff::Leaf, &[foot[0], foot[1], place(0.22, 0.0)]);
    }
}

/// A cushion of sprigs, which are green and end in tinted spikes of bloom.
pub(super) fn heather(it: &mut Draft, dice: &mut Dice) {
    let ((count, width), turn) = (it.pick([(42, 0.011), (21, 0.035), (6, 0.09)]), dice.unit());
    for n in 0..count {
        let out = on_ball(n, count, turn, 0.2) + dice.nudge(0.1);
        let (tip, tone) = (out * vec3(0.29, 0.27, 0.29) * dice.within(0.85, 1.1) + up(0.11), dice.tone(0.18));
        let root = tip.with_y(0.0) * 0.35 - up(FOOT);
        let mut spike = |it: &mut Draft, stuff, [from, to]: [Vec3; 2], width: f32, [low, high]: [f32; 2]| {
            let tone = if stuff == Stuff::Stem { tone * linear(0x5c7040) } else { tone };
            let vertex = |at, light| Vertex { at, normal: out * 0.6 + Vec3::Y, colour: leaf_colour(light) * tone };
            let edge = (to - from).cross(heading(dice.unit())).normalize() * width;
            let waist = |side: f32| vertex(from.lerp(to, 0.55) + edge * side, mix(low, high, 0.6));
            it.fan(stuff, &[vertex(from, low), waist(-1.0), vertex(to, high), waist(1.0)]);
        };
        let fork = root.lerp(tip, 0.72) - up(0.02);
        if it.level == 0 {
            spike(it, Stuff::Stem, [root, root.lerp(fork, 1.15)], 2.0 * width, [0.3, 0.85]);
            for side in [0.0, 0.5] {
                let splay = heading(n as f32 * SPIRAL + side + 0.25) * 0.03;
                spike(
                    it,
                    Stuff::Leaf,
                    [root.lerp(fork, 1.0 - 0.3 * side), tip + splay - up(0.05 * side)],
                    width,
                    [0.5, 1.0],
                );
            }
        } else if n % 3 == 2 {
            spike(it, Stuff::Stem, [root, tip * 0.85], 1.5 * width, [0.3, 0.85]);
        } else {
            spike(it, Stuff::Leaf, [root.lerp(tip, 0.3), tip], width, [0.5, 1.0]);
        }
    }
}

pub(super) fn seaweed(it: &mut Draft, dice: &mut Dice) {
    let ((count, segments, width), turn) = (it.pick([(9, 8, 0.028), (6, 3, 0.042), (5, 1, 0.075)]), dice.unit());
    for n in 0..count {
        let (spot, height) = (on_disc(n, count, turn), 0.8 * mix(1.0, 0.55, share(n, count)));
        let (phase, sway, tone) = (dice.unit(), heading(dice.unit()), dice.tone(0.16));
        let row = |t: f32| {
            let at = spot * (0.13 + 0.12 * t)
                + sway * 0.06 * t.sqrt() * math::wave(1.5 * t + phase)
                + up(mix(-FOOT, height, t));
            let taper = if segments > 1 { mix(0.35, 1.0, ramp(t, 0.0, 0.3)) } else { 1.0 } * ramp(t, 1.0, 0.75);
            let edge = heading(phase + 0.45 * t) * width * taper;
            let light = 0.3 + 0.65 * at.y + 0.08 * math::wave(1.5 * t + phase + 0.25);
            [-1.0, 1.0]
                .map(|side| Vertex {
                    at: at + edge * side,
                    normal: Vec3::Y + spot * 0.4,
                    colour: leaf_colour(light) * tone,
                })
                .to_vec()
        };
        it.skin(Stuff::Leaf, &steps(segments, row), false);
    }
}
