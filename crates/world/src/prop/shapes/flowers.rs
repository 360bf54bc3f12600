//! Flowers: tinted heads on green stems.

use glam::Vec3;
use seamkit_contract::math::mix;

use super::dice::{Dice, on_disc, share};
use super::draft::{Draft, Stuff, Vertex, beside, linear};
use super::grasses::Blade;
use crate::mesh::sculpt::{heading, up};

pub(super) fn flowers(it: &mut Draft, dice: &mut Dice) {
    bed(it, dice, it.pick([6, 6, 3]), 0.43, it.pick([0.042, 0.042, 0.065]));
}

pub(super) fn posy(it: &mut Draft, dice: &mut Dice) {
    bed(it, dice, it.pick([11, 11, 5]), 0.48, it.pick([0.052, 0.052, 0.08]));
}

fn bed(it: &mut Draft, dice: &mut Dice, count: usize, top: f32, radius: f32) {
    let (turn, green) = (dice.unit(), linear(0x5a8a38));
    for n in 0..count {
        let (mut dice, spot) = (dice.fork(), on_disc(n, count, turn));
        let height = top * mix(1.0, 0.62, share(n, count)) * if n == 0 { 1.0 } else { dice.within(0.85, 1.05) };
        let lean = spot * 0.09 + dice.nudge(0.03).with_y(0.0);
        let stem = Blade::new(&mut dice, spot * 0.15, lean, height, it.pick([0.008, 0.016, 0.03]), top);
        let facing = (up(1.0) + spot * 0.5 + heading(dice.unit()) * 0.5).normalize();
        head(it, stem.line[2], facing, radius * dice.within(0.85, 1.15), dice.tone(0.06));
        Blade { tone: green, ..stem }.grow(it, Stuff::Stem, it.pick([2, 1, 1]));
        if it.level == 0 {
            let (lean, height) = (heading(dice.unit()) * 0.11, height * dice.within(0.35, 0.6));
            let leaf = Blade::new(&mut dice, spot * 0.15, lean, height, 0.028, top);
            Blade { tone: green * leaf.tone, ..leaf }.grow(it, Stuff::Stem, 2);
        }
    }
}

fn head(it: &mut Draft, centre: Vec3, facing: Vec3, radius: f32, tone: Vec3) {
    // A daisy, a cup and a star: their petals, how wide those are in turns, and how far they rise.
    let (petals, width, cup, eye) =
        [(8, 0.058, 0.15, 0xe8a820), (5, 0.125, 0.7, 0x4a3818), (6, 0.08, 0.35, 0xf0d060)][it.variant];
    let across = beside(facing);
    let vertex = |turn: f32, out: f32, rise: f32, colour: Vec3| {
        let spoke = (across * heading(turn).x - facing.cross(across) * heading(turn).z) * out;
        Vertex { at: centre + (spoke + facing * rise) * radius, normal: facing * 0.5 + spoke * 0.25 + Vec3::Y, colour }
    };
    let cone = |it: &mut Draft, stuff, sides: usize, [out, rim, tip]: [f32; 3], colour: Vec3| {
        let ring = (0..sides).map(|side| vertex(share(side, sides), out, rim, colour)).collect();
        it.skin(stuff, &[ring, vec![vertex(0.0, 0.0, tip, colour * 0.85); sides]], true);
    };
    if it.level > 0 {
        // A funnel shows from the side as well as from above.
        return cone(it, Stuff::Leaf, it.pick([0, 4, 3]), [1.05, 0.45, -0.4], tone);
    }
    for turn in (0..petals).map(|petal| share(petal, petals)) {
        let side = |side: f32| vertex(turn + side * width, 0.78, 0.75 * cup, tone * (1.0 + 0.07 * side));
        it.fan(
            Stuff::Leaf,
            &[vertex(turn, 0.0, 0.0, tone * 0.6), side(-1.0), vertex(turn, 1.08, cup, tone * 1.1), side(1.0)],
        );
    }
    cone(it, Stuff::Stem, 5, [0.27, 0.3 * cup + 0.03, 0.3 * cup + 0.2], linear(eye));
}
