//! What grows in blades: grass, tussocks, reeds and wheat.

use glam::{Vec3, vec3};
use seamkit_contract::math::mix;

use super::dice::{Dice, on_disc};
use super::draft::{Draft, Stuff, Vertex, arc, beside, linear};
use crate::mesh::sculpt::{heading, up};

/// How far blades reach into the ground, so that a clump does not float on a slope.
pub(super) const FOOT: f32 = 0.04;

/// A leaf or a stalk that rises from the ground and bends over.
#[derive(Clone, Copy)]
pub(super) struct Blade {
    pub line: [Vec3; 3],
    /// From its middle to its edge.
    pub edge: Vec3,
    pub tone: Vec3,
    /// The height of the clump, whose top gets the most light.
    pub top: f32,
}

impl Blade {
    /// `lean` is the level step from its root to its tip.
    pub(super) fn new(dice: &mut Dice, root: Vec3, lean: Vec3, height: f32, width: f32, top: f32) -> Blade {
        let bent = (lean.length() / height).min(1.0);
        let line = [root - up(FOOT), root + lean * 0.15 + up(height * (0.6 + 0.65 * bent)), root + lean + up(height)];
        let edge = (beside(lean) + heading(dice.unit()) * 0.8).normalize() * 0.5 * width;
        Blade { line, edge, tone: dice.tone(0.13), top }
    }

    /// Normals lean mostly up, so that it is lit like the ground.
    pub(super) fn vertex(&self, at: Vec3) -> Vertex {
        let colour = vec3(0.52, 0.58, 0.52).lerp(vec3(1.5, 1.4, 1.15), (at.y / self.top).clamp(0.0, 1.0));
        let normal = (self.line[2] - self.line[0]).with_y(0.0).normalize_or_zero() * 0.28 + Vec3::Y;
        Vertex { at, normal, colour: colour * self.tone }
    }

    pub(super) fn grow(&self, it: &mut Draft, stuff: Stuff, segments: usize) {
        it.ribbon(stuff, segments, |t| (self.vertex(arc(self.line, t)), self.edge * (1.0 - 0.55 * t * t)));
    }

    /// An ear or a plume that nods from its tip: a herringbone of so many pairs of grains, or a kite if it has none.
    fn ear(&self, it: &mut Draft, stuff: Stuff, [length, radius]: [f32; 2], grains: usize, colour: Vec3) {
        let along = (self.line[2] - self.line[1]).normalize();
        let (root, across) = (self.line[2] - along * 0.2 * length, self.edge.reject_from(along).normalize());
        let middle = root + along * 0.5 * length;
        let line = [root, middle, middle + (along + along.with_y(-0.25) * 0.6).normalize() * 0.5 * length];
        let place = |t: f32, side: f32, shade: f32| Vertex {
            at: arc(line, t) + across * side * radius,
            normal: Vec3::Y + across * side * 0.35,
            colour: colour * self.tone * shade,
        };
        if grains == 0 {
            return it.fan(
                stuff,
                &[place(0.0, 0.0, 0.75), place(0.45, -1.0, 1.0), place(1.0, 0.0, 1.15), place(0.45, 1.0, 1.0)],
            );
        }
        it.feather(stuff, grains, 2.0, |t, side| {
            place(t + 0.3 * side.abs(), side * (1.25 - 0.7 * t), 0.72 + 0.2 * t + 0.5 * side.abs())
        });
    }
}

pub(super) fn grass(it: &mut Draft, dice: &mut Dice) {
    let (count, width) = it.pick([(32, 0.022), (24, 0.04), (6, 0.135)]);
    let (turn, wind) = (dice.unit(), heading(dice.unit()) * 0.03);
    for n in 0..count {
        let (root, is_tall) = (on_disc(n, count, turn) * 0.26 + dice.nudge(0.025).with_y(0.0), n % 4 == 0);
        let height = if is_tall { dice.within(0.3, 0.35) } else { dice.within(0.16, 0.29) };
        let lean = heading(dice.unit()) * height * dice.within(0.15, 0.7) + wind - root * 0.1;
        let segments = it.pick([if is_tall { 3 } else { 2 }, 1, 1]);
        Blade::new(dice, root, lean, height, width, 0.35).grow(it, Stuff::Leaf, segments);
    }
}

/// Blades that spring from one crown, upright in its middle and arching at its rim.
fn fountain(it: &mut Draft, dice: &mut Dice, [count, segments]: [usize; 2], [height, reach, width]: [f32; 3]) {
    let turn = dice.unit();
    for n in 0..count {
        let spot = on_disc(n, count, turn);
        let tall = height * mix(1.0, 0.5, spot.length_squared()) * dice.within(0.78, 1.0);
        let lean = (spot + dice.nudge(0.25).with_y(0.0)) * reach;
        Blade::new(dice, spot * 0.3 * reach, lean, tall, width, height).grow(it, Stuff::Leaf, segments);
    }
}

pub(super) fn tuft(it: &mut Draft, dice: &mut Dice) {
    let (detail, width) = it.pick([([64, 3], 0.018), ([22, 2], 0.042), ([9, 1], 0.11)]);
    fountain(it, dice, detail, [0.52, 0.3, width]);
}

pub(super) fn tussock(it: &mut Draft, dice: &mut Dice) {
    let (detail, width) = it.pick([([32, 3], 0.017), ([11, 2], 0.042), ([7, 1], 0.1)]);
    fountain(it, &mut dice.fork(), detail, [it.pick([0.56, 0.56, 0.68]), 0.27, width]);
    let turn = dice.unit();
    for n in 0..it.pick([6, 3, 0]) {
        let (spot, height) = (on_disc(n, it.pick([6, 3, 0]), turn), 0.6 - 0.025 * n as f32);
        let stalk = Blade::new(dice, spot * 0.04, spot * 0.17, height, it.pick([0.007, 0.014, 0.0]), 0.6);
        stalk.grow(it, Stuff::Leaf, it.pick([2, 1, 1]));
        stalk.ear(it, Stuff::Leaf, [0.14, it.pick([0.014, 0.018, 0.0])], it.pick([3, 0, 0]), vec3(1.8, 1.45, 1.3));
    }
}

/// Stiff leaves, of which a few have bent over.
fn reed_leaves(it: &mut Draft, dice: &mut Dice, [count, segments]: [usize; 2], [height, radius, width]: [f32; 3]) {
    let turn = dice.unit();
    for n in 0..count {
        let (spot, is_bent) = (on_disc(n, count, turn), n % 4 == 3);
        let tall = height * mix(1.0, 0.75, spot.length()) * if is_bent { 0.7 } else { dice.within(0.8, 1.05) };
        let lean = (spot + heading(dice.unit()) * 0.6) * radius * if is_bent { 0.75 } else { 0.4 };
        let mut blade = Blade::new(dice, spot * radius * 0.75, lean, tall, width, height);
        blade.line[1].y += if is_bent { 0.35 * tall } else { 0.0 };
        blade.grow(it, Stuff::Leaf, segments + usize::from(is_bent && segments > 2));
    }
}

pub(super) fn rushes(it: &mut Draft, dice: &mut Dice) {
    let (detail, width) = it.pick([([56, 4], 0.032), ([24, 2], 0.07), ([10, 1], 0.2)]);
    reed_leaves(it, dice, detail, [1.45, 0.45, width]);
}

pub(super) fn reeds(it: &mut Draft, dice: &mut Dice) {
    let (detail, width) = it.pick([([20, 3], 0.03), ([11, 2], 0.052), ([7, 1], 0.11)]);
    reed_leaves(it, &mut dice.fork(), detail, [1.5, 0.25, width]);
    for n in 0..it.pick([3, 2, 0]) {
        let spot = heading(dice.unit()) * 0.12;
        let stalk = Blade::new(dice, spot, spot * 0.6, 1.27 - 0.13 * n as f32, 0.016, 1.5);
        stalk.grow(it, Stuff::Leaf, it.pick([2, 1, 1]));
        let along = (stalk.line[2] - stalk.line[1]).normalize();
        if it.level == 0 {
            let head = [(-0.07, 0.0), (-0.055, 0.018), (0.11, 0.018), (0.125, 0.003), (0.22, 0.0)];
            let path = head.map(|(step, radius)| (stalk.line[2] + along * step, radius));
            it.tube(Stuff::Stem, &path, 4, |_| (1.0, linear(0x60401f)));
        } else {
            stalk.ear(it, Stuff::Stem, [0.22, 0.025], 0, linear(0x60401f));
        }
    }
}

pub(super) fn wheat(it: &mut Draft, dice: &mut Dice) {
    let (count, width, ear) = it.pick([(20, 0.011, 0.02), (14, 0.038, 0.024), (5, 0.14, 0.055)]);
    let turn = dice.unit();
    for n in 0..count {
        let root = on_disc(n, count, turn) * 0.25 + dice.nudge(0.02).with_y(0.0);
        let (out, nod) = (heading(dice.unit()), dice.unit());
        let height = dice.within(0.66, 0.8);
        let mut stalk = Blade::new(dice, root, out * mix(0.02, 0.08, nod), height, width, 0.9);
        stalk.line[1].y = height * mix(0.7, 0.92, nod);
        // Straw in the shade is browner than its ears.
        Blade { tone: stalk.tone * vec3(1.08, 0.88, 0.85), ..stalk }.grow(it, Stuff::Leaf, it.pick([2, 1, 1]));
        stalk.ear(it, Stuff::Leaf, [it.pick([0.15, 0.17, 0.26]), ear], it.pick([4, 0, 0]), vec3(1.55, 1.4, 1.1));
        if it.level == 0 && n % 2 == 0 {
            let (lean, height) = (heading(dice.unit()) * 0.13, dice.within(0.35, 0.62));
            Blade::new(dice, root, lean, height, 0.02, 0.9).grow(it, Stuff::Leaf, 2);
        }
    }
}
