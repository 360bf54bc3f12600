//! Spruces and firs: tiers of drooping boughs round a straight trunk.

use glam::Vec3;
use seamkit_contract::math::{self, mix, ramp};

use super::dice::Dice;
use super::draft::{Draft, Stuff, Vertex, beside, leaf_colour, linear};
use super::wood::{Bark, bough};
use crate::mesh::sculpt::{SPIRAL, heading, up};

const HEIGHT: f32 = 9.0;
/// The height of the top tier.
const CROWN: f32 = 8.6;

#[derive(Clone, Copy)]
struct Form {
    /// The height of the lowest tier.
    hem: f32,
    radius: f32,
    tiers: usize,
    /// How far the lowest boughs fall over their length.
    droop: f32,
    /// How much boughs differ in length.
    ragged: f32,
}

const FORMS: [Form; 4] = [
    Form { hem: 2.3, radius: 2.3, tiers: 12, droop: 0.55, ragged: 0.14 },
    Form { hem: 1.8, radius: 1.85, tiers: 13, droop: 0.75, ragged: 0.14 },
    Form { hem: 3.7, radius: 2.2, tiers: 11, droop: 0.5, ragged: 0.24 },
    Form { hem: 2.8, radius: 2.5, tiers: 11, droop: 0.42, ragged: 0.26 },
];

struct Bough {
    root: Vec3,
    out: Vec3,
    length: f32,
    slope: f32,
    /// The share of the way up the crown.
    rank: f32,
    tone: Vec3,
}

impl Form {
    fn reach(self, rank: f32) -> f32 {
        mix(0.2, self.radius, math::pow(1.0 - rank, 0.86))
    }

    fn slope(self, rank: f32) -> f32 {
        mix(-self.droop, 0.55, rank * rank * rank * rank)
    }
}

impl Bough {
    /// It sags, and then turns up at its tip.
    fn spine(&self, t: f32) -> Vec3 {
        self.root + (self.out * t + up(self.slope * t + 0.25 * t - 0.6 * t * t + 0.35 * t * t * t * t)) * self.length
    }

    /// From the spine to the tip of the spray that hangs from it on one side.
    fn spray(&self, t: f32, side: f32) -> Vec3 {
        let width = (0.2 + 0.25 * self.length).min(0.85 * self.length)
            * mix(0.65, 1.0, ramp(t, 0.1, 0.45))
            * mix(1.0, 0.42, ramp(t, 0.5, 1.05));
        (beside(self.out) * side * 0.75 + self.out * (0.25 + 0.55 * t) - up(0.95 - 0.45 * t)) * width
    }

    /// `tip` is 1 on new growth, which is lighter.
    fn vertex(&self, at: Vec3, tip: f32) -> Vertex {
        let from_trunk = (at - self.root).with_y(0.0);
        let out = from_trunk.length() / self.length;
        let light = (0.62 * out + 0.3 * tip * (0.3 + out)) * mix(0.85, 1.1, self.rank) + 0.16 * self.rank;
        let normal = from_trunk.normalize_or(self.out) + from_trunk.reject_from(self.out) / self.length + up(0.85);
        Vertex { at, normal, colour: leaf_colour(light) * self.tone }
    }

    fn near(&self, it: &mut Draft, dice: &mut Dice) {
        // The boughs that a walker can touch get the finest twigs, and those above a dark backing that hides their gaps.
        let is_low = self.root.y < 3.5;
        let pairs = (1.6 + self.length * if is_low { 2.9 } else { 2.0 }) as usize;
        if is_low {
            let wood =
                |t: f32| Vertex { at: self.spine(0.8 * t) + up(0.01), normal: Vec3::Y, colour: linear(0x4a3a28) };
            it.ribbon(Stuff::Stem, 4, |t| (wood(t), (beside(self.out) + up(0.5)) * mix(0.025, 0.008, t)));
        } else {
            self.feather(it, dice, 2, 0.6, -0.4);
        }
        for (n, side) in (0..pairs).flat_map(|n| [(n, -1.0), (n, 1.0)]) {
            let t = mix(0.15, 0.9, (n as f32 + dice.within(0.2, 0.8)) / pairs as f32);
            let reach = self.spray(t, side) * dice.within(0.9, 1.25) + up(dice.jitter(0.06 * self.length));
            self.sprig(it, dice, self.spine(t), reach, is_low);
        }
        self.sprig(it, dice, self.spine(0.72), self.spine(1.04) - self.spine(0.72), is_low);
    }

    /// A twig with needles: a small feather with a point.
    fn sprig(&self, it: &mut Draft, dice: &mut Dice, root: Vec3, reach: Vec3, is_fine: bool) {
        let (length, tone) = (reach.length(), dice.jitter(0.3));
        let across = (beside(reach) + up(dice.jitter(0.5))) * (0.045 + 0.13 * length);
        let line = |t: f32| root + reach * t + up(0.4 * length * t * (1.0 - t));
        let teeth = if is_fine { 6 } else { 2 + usize::from(length > 0.6) };
        it.feather(Stuff::Leaf, teeth, 1.8, |t, side| {
            let barb = (across * side + (reach * 0.24 - up(0.03 * length)) * side.abs()) * (1.25 - 0.7 * t);
            self.vertex(line(0.85 * t) + barb, tone - 0.3 + 1.2 * side.abs())
        });
        let corners = [(line(0.72) - across * 0.25, 0.0), (line(0.72) + across * 0.25, 0.0), (line(1.02), 1.1)];
        it.fan(Stuff::Leaf, &corners.map(|(at, tip)| self.vertex(at, tone + tip)));
    }

    /// The whole bough as one feather.
    fn feather(&self, it: &mut Draft, dice: &mut Dice, teeth: usize, width: f32, tip: f32) {
        it.feather(Stuff::Leaf, teeth, 1.9, |t, side| {
            let t = mix(0.05, 1.0, t);
            let spray = self.spray(t, side) * side.abs() * width * dice.within(0.85, 1.15);
            self.vertex(self.spine(t) + spray, tip * side.abs())
        });
    }

    fn kite(&self, it: &mut Draft) {
        let edge = |side| self.spine(0.5) + self.spray(0.5, side) * 1.05;
        let corners = [(self.root + up(0.15), 0.0), (edge(-1.0), 0.2), (self.spine(1.04), 0.6), (edge(1.0), 0.2)];
        it.fan(Stuff::Leaf, &corners.map(|(at, tip)| self.vertex(at, tip)));
    }
}

pub(super) fn conifer(it: &mut Draft, dice: &mut Dice) {
    let (form, start) = (FORMS[it.variant], dice.unit());
    let bark = Bark { stuff: Stuff::Bark, colour: linear(0x70543e), furrows: 0.85, moss: 0.6 };
    let line = |height: f32| {
        let t = height.max(0.0) / HEIGHT;
        (heading(start + 0.7 * t) * 0.14 * t + up(height), mix(0.27, 0.01, t))
    };
    bark.trunk(it, dice.fork(), CROWN, line);
    if it.level == 3 {
        return cones(it, form, start);
    }
    for tier in 0..form.tiers {
        let t = tier as f32 / (form.tiers - 1) as f32;
        let (rank, count) = (t * (1.35 - 0.35 * t), mix(6.9, 4.2, t) as usize);
        for n in 0..count {
            let mut dice = dice.fork();
            let bough = Bough {
                root: line(mix(form.hem, CROWN, rank) + dice.jitter(0.24 - 0.14 * t)).0,
                out: heading(start + tier as f32 * SPIRAL + (n as f32 + dice.jitter(0.22)) / count as f32),
                length: form.reach(rank) * (1.0 + dice.jitter(form.ragged)),
                slope: form.slope(rank) + dice.jitter(0.08),
                rank,
                tone: dice.tone(0.12),
            };
            match it.level {
                0 => bough.near(it, &mut dice),
                1 => bough.feather(it, &mut dice, (3.3 + 2.2 * bough.length) as usize, 1.15, 0.7),
                _ => bough.kite(it),
            }
        }
    }
    // A dark core stands for the inner twigs, and ends in the leading shoot.
    let core = [(line(mix(form.hem, CROWN, 0.3)).0, 0.34), (line(HEIGHT).0, 0.0)];
    it.tube(Stuff::Leaf, &core, it.pick([5, 4, 3, 0]), |spoke| (1.0, leaf_colour(0.6 * spoke.ring as f32)));
    // The boughs that the tree has shed leave stubs.
    for n in 0..it.pick([(3.0 * form.hem) as usize, 0, 0, 0]) {
        let root = line(dice.within(0.55, 1.0) * form.hem).0;
        let out = heading(n as f32 * SPIRAL) * dice.within(0.45, 1.0);
        let line = [root, root + out * 0.6, root + out - up(0.25 * out.length())];
        bark.limb(it, &bough(line, [0.04, 0.0], 0.05, 2), 3);
    }
}

/// The crown as three cones.
fn cones(it: &mut Draft, form: Form, start: f32) {
    for (rank, top, sides) in [(0.04, 0.55, 5), (0.36, 0.84, 4), (0.66, 1.08, 4)] {
        let (reach, height) = (form.reach(rank), |rank| mix(form.hem, CROWN, rank));
        let hem = height(rank) + form.slope(rank) * reach - 0.15;
        let ring = |radius: f32, height: f32, light: f32| {
            let vertex = |side| {
                let out = heading(start + rank + side as f32 / sides as f32);
                Vertex {
                    at: out * radius + up(height),
                    normal: out + up(0.85),
                    colour: leaf_colour(light + 0.2 * rank),
                }
            };
            (0..sides).map(vertex).collect()
        };
        let apex = if top > 1.0 { (HEIGHT, 0.6) } else { (height(top), 0.25) };
        it.skin(Stuff::Leaf, &[ring(reach * 0.88, hem, 0.65), ring(0.0, apex.0, apex.1)], true);
    }
}
