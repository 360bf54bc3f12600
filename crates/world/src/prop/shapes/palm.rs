//! Palms: a ringed trunk, and a head of arching fronds.

use glam::Vec3;
use seamkit_contract::math::{self, mix, ramp};

use super::dice::{Dice, mottle, share};
use super::draft::{Draft, Stuff, Vertex, arc, ball, beside, leaf_colour, linear, steps};
use crate::mesh::sculpt::{SPIRAL, heading, up};

struct Frond {
    line: [Vec3; 3],
    /// From 0 for the youngest, which stands up, to 1 for the oldest, which hangs.
    age: f32,
    /// How far it is rolled to one side.
    roll: f32,
    tone: Vec3,
}

pub(super) fn palm(it: &mut Draft, dice: &mut Dice) {
    let (height, bend, fronds, length) =
        [(5.6, 0.75, 20, 3.0), (5.75, 0.25, 22, 2.6), (5.45, 1.1, 17, 3.3)][it.variant];
    let line = |t: f32| {
        let radius = mix(0.22, 0.14, t) + 0.15 * ramp(t, 0.22, 0.02) + 0.06 * ramp(t, 0.88, 1.0);
        (Vec3::X * bend * t * t * t + up(mix(-0.4, height, t)), radius)
    };
    trunk(it, line);
    let (head, start) = (line(1.0).0, dice.unit());
    let count = it.pick([fronds, fronds, fronds, 6]);
    for n in 0..count {
        let (mut dice, age) = (dice.fork(), share(n, count));
        let out = heading(start + n as f32 * SPIRAL + dice.jitter(0.02));
        let (length, rise) = (
            length * dice.within(0.9, 1.08) * it.pick([1.0, 1.0, 1.0, 0.88]) * mix(0.7, 1.0, ramp(age, 0.0, 0.35)),
            0.22 - 0.25 * age,
        );
        let towards = |turns: f32| out * heading(turns).x - up(heading(turns).z);
        let knee = head + towards(rise) * length * 0.58;
        let line = [head, knee, knee + towards(rise - mix(0.17, 0.22, ramp(age, 0.0, 0.4))) * length * 0.6];
        Frond { line, age, roll: dice.jitter(0.35), tone: dice.tone(0.22) }.grow(it, &mut dice);
    }
    for n in 0..it.pick([[5, 0, 4][it.variant], 0, 0, 0]) {
        let centre = head + heading(n as f32 * SPIRAL) * 0.27 - up(dice.within(0.15, 0.4));
        let colour = linear(0x6a6a2c) * dice.tone(0.3);
        it.skin(Stuff::Bark, &ball([6, 3], 0.0, |out| Vertex { at: centre + out * 0.14, normal: out, colour }), true);
    }
}

fn trunk(it: &mut Draft, line: impl Fn(f32) -> (Vec3, f32)) {
    const RINGS: usize = 30;
    let (is_near, stout) = (it.level == 0, it.pick([1.0, 1.0, 1.0, 1.3]));
    let mut path = match it.level {
        0 => {
            let uneven = |t: f32| line(t + 0.012 * math::sin(19.0 * t));
            (0..RINGS).flat_map(|n| [0.0, 0.86].map(|part| uneven((n as f32 + part) / RINGS as f32))).collect()
        }
        3 => vec![line(0.0)],
        _ => steps(it.pick([0, 6, 2, 0]), &line),
    };
    path.push((line(1.0).0 + up(0.3), 0.0));
    it.tube(Stuff::Bark, &path, it.pick([9, 5, 3, 3]), |spoke| {
        let (swell, shade) = if is_near { [(0.975, 1.2), (1.025, 0.68)][spoke.ring % 2] } else { (stout, 0.95) };
        let (rough, husk) = (mottle(spoke.at * 2.3), ramp(spoke.at.y, 4.7, 5.4));
        (swell + 0.05 * rough, linear(0x8e7c62).lerp(linear(0x5e4426), husk) * shade * (1.0 + 0.5 * rough))
    });
}

impl Frond {
    /// From the rib to the tip of a leaflet. Young leaflets stand out, and old ones hang.
    fn leaflet(&self, t: f32, side: f32) -> Vec3 {
        let along = (arc(self.line, t + 0.02) - arc(self.line, t)).normalize();
        let across = beside(self.line[2] - self.line[0]) + up(self.roll * t);
        let length = 0.3 + 0.5 * math::sin(2.9 * math::pow(t, 0.75));
        (across * side * (1.0 - 0.5 * t * t) + along * (0.25 + 0.6 * t) - up(0.3 + 0.55 * self.age)).normalize()
            * length
    }

    fn vertex(&self, t: f32, step: Vec3, tip: f32) -> Vertex {
        let at = arc(self.line, t) + step;
        let light = 0.14 + 0.42 * ramp(t, 0.05, 0.75) + 0.3 * tip - 0.15 * self.age;
        let sere = Vec3::ONE.lerp(Vec3::new(2.3, 1.0, 0.7), ramp(self.age + 0.1 * tip, 0.8, 1.1));
        let normal = (at - self.line[0]).normalize_or_zero() * 0.7 + step * 1.2 + up(0.8);
        Vertex { at, normal, colour: leaf_colour(light) * self.tone * sere }
    }

    fn grow(&self, it: &mut Draft, dice: &mut Dice) {
        let place = |t: f32, side: f32| self.vertex(t, self.leaflet(t, side) * side.abs(), side.abs());
        match it.level {
            0 => self.leaflets(it, dice),
            1 => it.feather(Stuff::Leaf, 17, 1.25, |t, side| place(mix(0.1, 1.0, t), side)),
            2 => {
                for side in [-0.85, 0.85] {
                    it.fan(
                        Stuff::Leaf,
                        &[place(0.55, side), place(0.05, 0.0), place(0.4, 0.0), place(0.72, 0.0), place(1.0, 0.0)],
                    );
                }
            }
            _ => {
                let hem = self.vertex(0.5, self.leaflet(0.5, -1.0).with_y(-0.95), 0.5);
                it.fan(
                    Stuff::Leaf,
                    &[
                        place(0.0, 0.0),
                        self.vertex(0.5, (self.leaflet(0.5, 1.0) * 1.7).with_y(0.1), 0.5),
                        place(1.0, 0.0),
                        hem,
                    ],
                );
            }
        }
    }

    fn leaflets(&self, it: &mut Draft, dice: &mut Dice) {
        const LEAFLETS: usize = 26;
        let across = beside(self.line[2] - self.line[0]);
        it.ribbon(Stuff::Leaf, 8, |t| (self.vertex(t, up(0.01), 1.3), across * mix(0.045, 0.008, t)));
        for (n, side) in (0..LEAFLETS).flat_map(|n| [(n, -1.0), (n, 1.0)]) {
            let t = mix(0.13, 1.0, share(n, LEAFLETS)) + dice.jitter(0.006);
            let (reach, gleam) = (self.leaflet(t, side) * dice.within(0.9, 1.1) + dice.nudge(0.04), dice.jitter(0.25));
            let along = (arc(self.line, t + 0.02) - arc(self.line, t)).reject_from(reach).normalize();
            it.ribbon(Stuff::Leaf, 2, |s| {
                (self.vertex(t, reach * s + up(0.35 * s * (1.0 - s)), s + gleam), along * (0.02 + 0.035 * s))
            });
        }
    }
}
