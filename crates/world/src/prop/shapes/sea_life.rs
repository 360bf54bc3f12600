//! Corals and shells.

use glam::{Vec3, vec3};
use seamkit_contract::math::{self, mix, ramp};

use super::dice::{Dice, mottle, on_ball, share};
use super::draft::{Draft, Stuff, Vertex, arc, steps};
use crate::mesh::sculpt::{SPIRAL, heading, up};

/// From dark at a coral's foot to pale where it grows.
fn coral_colour(growth: f32) -> Vec3 {
    vec3(0.35, 0.28, 0.34).lerp(Vec3::ONE, ramp(growth, 0.0, 0.7)).lerp(vec3(1.3, 2.0, 2.0), ramp(growth, 0.7, 1.15))
}

pub(super) fn branch_coral(it: &mut Draft, dice: &mut Dice) {
    // A staghorn, a bush of stout fingers and a wide thicket.
    let (arms, radius, spread) = [(6, 0.075, 0.55), (8, 0.09, 0.45), (7, 0.065, 0.8)][it.variant];
    let turn = dice.unit();
    for n in 0..arms {
        let out = on_ball(n, arms, turn, 0.25) * vec3(spread, 0.75, spread);
        let line = [out.with_y(-0.5) * 0.25, out * vec3(0.8, 0.35, 0.8), out * vec3(1.15, 1.4, 1.15)];
        antler(it, &mut dice.fork(), line, radius, 0);
    }
}

fn antler(it: &mut Draft, dice: &mut Dice, line: [Vec3; 3], radius: f32, depth: usize) {
    let detail: &[[usize; 2]] = it.pick([&[[7, 4], [5, 2], [4, 1]], &[[4, 2], [3, 1]], &[[3, 0], [3, 0]]]);
    let Some(&[sides, segments]) = detail.get(depth) else { return };
    let stout = radius * it.pick([1.0, 1.25, 1.9]);
    let mut path = steps(segments.max(1), |t| (arc(line, t), stout * mix(1.0, 0.55, t)));
    path.truncate(segments + 1);
    path.push((line[2] + (line[2] - line[1]).normalize() * radius * 0.5, 0.0));
    it.tube(Stuff::Body, &path, sides, |spoke| {
        let growth = 0.45 * spoke.at.length() + 0.6 * ramp(spoke.at.distance(line[2]), 0.25, 0.0);
        (1.0 + 0.2 * mottle(spoke.at * 7.0), coral_colour(growth) * (1.0 + 0.2 * mottle(spoke.at * 11.0)))
    });
    let (length, turn, forks) = (line[0].distance(line[2]), dice.unit(), if depth == 0 { 3 } else { 2 });
    for n in 0..forks {
        let (mut dice, t) = (dice.fork(), mix(0.35, 0.85, share(n, forks)));
        let (root, out) = (arc(line, t), heading(turn + n as f32 * SPIRAL) * length * dice.within(0.2, 0.3));
        let fork =
            [root, root + out * 0.8 + up(0.05 * length), root + out + root.with_y(0.0) * 0.15 + up(0.3 * length)];
        antler(it, &mut dice, fork, radius * 0.72, depth + 1);
    }
}

pub(super) fn fan_coral(it: &mut Draft, dice: &mut Dice) {
    let holdfast = [(up(-0.2), 0.12), (up(0.05), 0.05), (up(0.4), 0.0)];
    it.tube(Stuff::Body, &holdfast, it.pick([7, 4, 3]), |_| (1.0, coral_colour(0.1)));
    let spread = [0.42, 0.3, 0.36][it.variant];
    sea_fan(it, &mut dice.fork(), 0.0, 1.28, spread);
    sea_fan(it, &mut dice.fork(), 0.14 + 0.06 * it.variant as f32, [0.65, 0.95, 0.8][it.variant], 0.3);
}

/// A lace of veins that fork as they spread over a cupped, lobed sheet. `spread` is the share of a turn that it spans.
fn sea_fan(it: &mut Draft, dice: &mut Dice, turn: f32, size: f32, spread: f32) {
    let (across, facing, phase) = (heading(turn), heading(turn + 0.25), dice.unit());
    let place = |round: f32, out: f32| {
        let (spoke, side) = (heading(0.25 + spread * (round - 0.5)), 2.0 * round - 1.0);
        let reach = size * out * (1.0 - 0.22 * side * side + 0.07 * out * math::wave(3.3 * round + phase));
        let ripple = math::wave(1.6 * round + phase);
        let cup = facing * (0.1 * ripple + 0.6 * turn + 0.1) * out * out * size;
        let at = up(0.12) + across * spoke.x * reach - up(spoke.z * reach) + cup;
        Vertex {
            at,
            normal: up(1.0) + across * spoke.x * 0.6 + facing * 0.4 * ripple,
            colour: coral_colour(0.1 + 0.85 * out),
        }
    };
    if it.level == 2 {
        let rim = steps(5, |round| place(round, 0.95));
        return it.fan(Stuff::Leaf, &[vec![place(0.5, 0.0)], rim].concat());
    }
    let (rows, width) = it.pick([(13, 0.0095), (5, 0.036), (0, 0.0)]);
    let mut inner = vec![place(0.5, 0.0)];
    for row in 1..=rows {
        let (out, count) = (row as f32 / rows as f32, 1 + (row as f32 * 9.0 * spread * size.sqrt()) as usize);
        let knot = |n| place(share(n, count) + dice.jitter(0.3) / count as f32, out + dice.jitter(0.3) / rows as f32);
        let outer: Vec<Vertex> = (0..count).map(knot).collect();
        for (n, &to) in outer.iter().enumerate() {
            let under = (share(n, count) * inner.len() as f32 - 0.5).max(0.0) as usize;
            for &from in inner.iter().skip(under).take(2) {
                let edge = (to.at - from.at).cross(facing).normalize() * width * mix(1.7, 1.0, out);
                let corner = |of: Vertex, side: f32| Vertex { at: of.at + edge * side, ..of };
                let corners = [corner(from, -1.0), corner(from, 1.0), corner(to, 0.7), corner(to, -0.7)];
                it.fan(Stuff::Leaf, &corners);
            }
        }
        inner = outer;
    }
}

pub(super) fn shell(it: &mut Draft, _: &mut Dice) {
    match it.variant {
        0 => scallop(it, 0.075, 0.36),
        1 => whelk(it),
        _ => scallop(it, 0.1, 0.3),
    }
}

fn scallop(it: &mut Draft, height: f32, spread: f32) {
    let ([ribs, bands], is_near) = (it.pick([[39, 8], [8, 3], [3, 2]]), it.level == 0);
    let band = |out: f32| {
        let vertex = |n: usize| {
            let (round, rib) = (n as f32 / ribs as f32, if is_near && n.is_multiple_of(3) { -1.0 } else { 0.3 });
            let arch = 4.0 * round * (1.0 - round);
            let spoke = heading(0.25 - spread * (round - 0.5)) * (0.185 + 0.085 * arch + 0.004 * rib) * out;
            let dome = math::sin(3.1 * math::pow(out, 0.7)) * arch.sqrt() * height + 0.005 * rib * out;
            let stripes = Vec3::ONE.lerp(vec3(0.85, 0.55, 0.45), ramp(math::wave(2.6 * out), 0.0, 1.0) * 0.8);
            let colour = if is_near { stripes * (0.92 + 0.24 * rib) } else { Vec3::ONE };
            Vertex { at: spoke + vec3(0.0, dome - 0.008, 0.13), normal: Vec3::Y, colour }
        };
        (0..=ribs).map(vertex).collect()
    };
    it.smooth_skin(Stuff::Body, steps(bands, band), false);
    let ears = [
        vec3(0.0, 0.02, 0.115),
        vec3(-0.052, 0.0, 0.09),
        vec3(-0.04, 0.0, 0.13),
        vec3(0.04, 0.0, 0.13),
        vec3(0.052, 0.0, 0.09),
    ];
    it.fan(Stuff::Body, &ears.map(|at| Vertex { at, normal: at.with_y(0.3), colour: vec3(0.85, 0.72, 0.65) }));
}

/// A spire of whorls that lies on its side.
fn whelk(it: &mut Draft) {
    if it.level > 0 {
        let path = [(-0.16, 0.0), (0.04, 0.085), (0.15, 0.0)].map(|(x, radius)| (vec3(x, 0.04, 0.0), radius));
        return it.tube(Stuff::Body, &path, it.pick([0, 8, 4]), |_| (1.0, Vec3::ONE));
    }
    let whorl = |t: f32| {
        let (size, spoke) = (math::exp(2.6 * (t - 1.0)), heading(4.5 * t + 0.1));
        (vec3(0.235 * size - 0.175, 0.04 + 0.036 * size * spoke.x, 0.036 * size * spoke.z), 0.062 * size)
    };
    let mut path = steps(50, whorl);
    let (mouth, inside) = (path[50], path[49].0);
    path.insert(0, (path[0].0 - Vec3::X * 0.004, 0.0));
    let end = path.len();
    path.push((mouth.0.lerp(inside, -0.4), 0.0));
    it.tube(Stuff::Body, &path, 9, |spoke| {
        let stripes = Vec3::ONE.lerp(vec3(0.75, 0.45, 0.32), if spoke.ring % 3 == 0 { 0.8 } else { 0.0 });
        let colour = if spoke.ring == end { vec3(0.3, 0.1, 0.1) } else { stripes };
        (1.0 + 0.45 * ramp(spoke.out.x, 0.6, 1.0) + if spoke.ring % 3 == 0 { 0.07 } else { 0.0 }, colour)
    });
}
