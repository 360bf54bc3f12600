//! Saguaros: ribbed columns with arms.

use glam::{Vec3, vec3};
use seamkit_contract::math::{self, mix, ramp};

use super::dice::{Dice, mottle};
use super::draft::{Draft, Stuff, Vertex, arc, linear, steps};
use crate::mesh::sculpt::{heading, up};

pub(super) fn cactus(it: &mut Draft, dice: &mut Dice) {
    // Each arm's turn, and the heights of its root and its top.
    let arms: &[(f32, f32, f32)] = [
        &[(0.0, 1.2, 2.65), (0.47, 1.65, 2.95)][..],
        &[(0.1, 1.1, 2.3), (0.42, 1.5, 3.05), (0.75, 1.9, 2.7)],
        &[(0.2, 1.55, 2.75)],
        &[(0.0, 1.0, 2.85), (0.3, 1.8, 2.5), (0.52, 1.3, 2.2), (0.78, 1.6, 3.1)],
    ][it.variant];
    let lean = heading(dice.unit()) * 0.07;
    let line = |t: f32| (lean * t * t + up(mix(-0.3, 3.24, t)), 0.27 + 0.06 * math::sin(2.9 * t));
    column(it, dice, steps(it.pick([11, 3, 1]), line), 12);
    for &(turn, root, top) in arms {
        let out = heading(turn) * (0.76 + 0.1 * math::wave(3.0 * root));
        let line = [out * 0.15 + up(root), out * 1.08 + up(root - 0.12), out + up(root + 0.55)];
        let mut path = steps(it.pick([5, 2, 1]), |t| (arc(line, t), mix(0.14, 0.205, ramp(t, 0.0, 0.7))));
        let upright = steps(it.pick([3, 1, 1]), |t| (out + up(mix(root + 0.55, top - 0.14, t)), mix(0.205, 0.19, t)));
        if it.level == 2 {
            path[1].0.y -= 0.4;
        }
        path.extend(&upright[1..]);
        column(it, dice, path, 9);
    }
}

/// A ribbed limb with a domed end, and spines along its ribs.
fn column(it: &mut Draft, dice: &mut Dice, mut path: Vec<(Vec3, f32)>, ribs: usize) {
    let (end, radius) = path[path.len() - 1];
    let dome: &[(f32, f32)] =
        it.pick([&[(0.45, 0.88), (0.8, 0.55), (0.95, 0.0)], &[(0.65, 0.7), (0.95, 0.0)], &[(0.95, 0.0)]]);
    path.extend(dome.iter().map(|&(rise, width)| (end + up(rise * radius), width * radius)));
    let (level, sides, mut ridges) = (it.level, it.pick([3 * ribs, ribs + ribs % 2, 4]), Vec::new());
    it.tube(Stuff::Body, &path, sides, |spoke| {
        let (swell, shade) = match level {
            0 => [(1.07, 1.4), (0.9, 0.62), (0.9, 0.62)][spoke.side % 3],
            1 => [(1.05, 1.2), (0.93, 0.75)][spoke.side % 2],
            _ => (1.1, 1.0),
        };
        let (centre, height) = (path[spoke.ring].0, spoke.at.y);
        let swell = swell + 0.04 * mottle(centre * 1.5);
        if level == 0 && spoke.side % 3 == 0 {
            ridges.push((centre + (spoke.at - centre) * swell, spoke.out));
        }
        let cork = ramp(height + 0.4 * mottle(spoke.at * 2.0), 0.7, 0.0);
        let growth = Vec3::ONE.lerp(vec3(1.35, 1.25, 0.95), ramp(height, end.y - 0.7, end.y + 0.2));
        (swell, growth.lerp(vec3(1.25, 0.62, 0.6), cork) * shade * (1.0 + 0.12 * mottle(spoke.at * 1.3)))
    });
    for (&(from, out), &(to, _)) in ridges.iter().zip(ridges.iter().skip(ribs)) {
        for _ in 0..(from.distance(to) / 0.09) as usize {
            let (root, colour) = (from.lerp(to, dice.unit()), linear(0xe6dab0));
            let corners = [root - up(0.005), root + up(0.005), root + (out + dice.nudge(0.7)) * 0.05];
            it.fan(Stuff::Stem, &corners.map(|at| Vertex { at, normal: out + up(0.5), colour }));
        }
    }
}
