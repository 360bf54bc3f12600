//! What lies on the ground: pebbles, twigs and fallen leaves.

use glam::{Vec3, vec3};
use seamkit_contract::math::mix;

use super::dice::{Dice, on_disc};
use super::draft::{Draft, Stuff, Vertex, ball, beside};
use crate::mesh::sculpt::{heading, up};

pub(super) fn pebbles(it: &mut Draft, dice: &mut Dice) {
    // Fewer stones with fewer faces must be wider, to hide as much ground.
    let (turn, stout) = (dice.unit(), it.pick([1.0, 1.4, 2.0]));
    for (n, size) in [0.07, 0.052, 0.044, 0.036, 0.03, 0.024, 0.02].into_iter().enumerate().take(it.pick([7, 4, 2])) {
        let mut dice = dice.fork();
        let centre = on_disc((3 * n + 2) % 7, 7, turn) * 0.23 + dice.nudge(0.03).with_y(0.25 * size);
        let (long, tone) = (heading(dice.unit()), dice.tone(0.07) * dice.within(0.75, 1.25));
        let facets = it.pick([if n < 2 { [6, 3] } else { [5, 2] }, [5, 1], [3, 1]]);
        let stone = ball(facets, dice.unit(), |out| {
            let step = (out + long * out.dot(long) * 0.35 + dice.nudge(0.13)) * size * stout;
            let at = centre + step.with_y(size * out.y.clamp(-0.6, 0.8) * 0.92);
            Vertex { at, normal: out + up(0.3) + dice.nudge(0.2), colour: tone * (0.8 + 0.35 * out.y) }
        });
        it.skin(Stuff::Body, &stone, true);
    }
}

pub(super) fn twigs(it: &mut Draft, dice: &mut Dice) {
    let turn = dice.unit();
    for n in 0..it.pick([3, 2, 1]) {
        let mut dice = dice.fork();
        let (middle, along) = (on_disc(n, 3, turn) * 0.13, heading(dice.unit()) * (0.21 - 0.04 * n as f32));
        let (knee, tone) = (middle + beside(along) * 0.03 + up(0.014), vec3(0.62, 0.56, 0.52) * dice.tone(0.2));
        let (butt, tip) = (middle - along, middle + along + up(if n == 0 { 0.06 } else { 0.015 }));
        let fork = knee + along * 0.5 + beside(along) * 0.1 + up(0.02);
        let whole = [(butt - along * 0.02, 0.0), (butt, 0.012), (knee, 0.01), (tip, 0.0)];
        let sticks: &[&[(Vec3, f32)]] =
            if it.level == 0 { &[&whole, &[(knee, 0.007), (fork, 0.0)]] } else { &[&[(butt, 0.017), (tip, 0.0)]] };
        for path in sticks {
            it.tube(Stuff::Body, path, it.pick([4, 3, 3]), |spoke| (1.0, tone * (1.0 + 0.3 * spoke.out.y)));
        }
    }
    let (count, length) = it.pick([(14, 0.045), (8, 0.06), (3, 0.09)]);
    for n in 0..count {
        let middle = on_disc(n, count, turn) * 0.23 + dice.nudge(0.03).with_y(0.012);
        let (along, tone) =
            (heading(dice.unit()) * length * dice.within(0.8, 1.2), dice.tone(0.3) * vec3(1.25, 1.1, 0.9));
        let edge = along.cross(Vec3::Y) * 0.58 - along * 0.15;
        let corner = |step: Vec3| {
            let curl = dice.unit();
            Vertex {
                at: middle + step + up(0.02 * curl),
                normal: Vec3::Y - step * 5.0,
                colour: tone * mix(0.85, 1.15, curl),
            }
        };
        it.fan(Stuff::Leaf, &[-along, edge, along, -edge - along * 0.3].map(corner));
    }
}
