//! Leafy trees and bushes. A crown is a few lobes, each on a limb; a lobe is a few clumps, each on a branch.

use glam::{Vec3, vec3};
use seamkit_contract::math::{mix, ramp};

use super::dice::{Dice, on_ball};
use super::draft::{Draft, Stuff, Vertex, ball, beside, leaf_colour, linear};
use super::wood::{Bark, bough, gnarled};
use crate::mesh::sculpt::{heading, up};

/// Clumps are flatter than balls.
const SQUASH: Vec3 = vec3(1.0, 0.72, 1.0);

struct Crown {
    centre: Vec3,
    radii: Vec3,
    lobes: usize,
    /// How far down the crown its lobes reach, from 1 at its top to -1 at its bottom.
    lowest: f32,
    /// The clumps of a lobe.
    clumps: usize,
    lobe_radius: f32,
    /// The sprays of a clump, at the near level.
    sprays: usize,
    /// The metres that a leaf is long.
    leaf: f32,
}

struct Clump {
    centre: Vec3,
    radius: f32,
    tone: Vec3,
}

pub(super) fn broadleaf(it: &mut Draft, dice: &mut Dice) {
    // An oak, a tall lime, a spreading tree and a birch.
    let (middle, radii, fork, girth, colour, furrows) = [
        (4.4, vec3(2.95, 2.55, 2.95), 2.1, 0.32, 0x6e5942, 1.0),
        (4.1, vec3(2.2, 3.05, 2.2), 1.8, 0.29, 0x6a5c4a, 0.8),
        (5.0, vec3(3.25, 2.0, 3.0), 2.3, 0.33, 0x75593e, 1.0),
        (4.6, vec3(2.3, 2.5, 2.6), 2.6, 0.25, 0xa09888, 0.6),
    ][it.variant];
    let centre = up(middle) + heading(dice.unit()) * 0.25;
    let crown = Crown { centre, radii, lobes: 7, lowest: -0.85, clumps: 5, lobe_radius: 1.45, sprays: 14, leaf: 0.33 };
    let (bark, start) = (Bark { stuff: Stuff::Bark, colour: linear(colour), furrows, moss: 0.7 }, dice.unit());
    let line = |height: f32| {
        let t = height.max(0.0) / middle;
        let radius = girth * (1.0 - 0.25 * t) * mix(1.0, 0.4, ramp(height, fork - 0.2, middle));
        (heading(start + 0.8 * t) * 0.28 * t + up(height), radius)
    };
    bark.trunk(it, dice.fork(), middle + 0.3, line);
    crown.grow(it, dice, bark, |lobe| {
        let (root, radius) = line(mix(fork - 0.3, middle - 0.3, ramp(lobe.y, middle - 1.0, middle + 2.2)));
        (root, radius * 0.62)
    });
}

pub(super) fn bush(it: &mut Draft, dice: &mut Dice) {
    let (radii, leaf, sprays) =
        [(vec3(1.05, 0.9, 1.0), 0.14, 13), (vec3(1.15, 0.85, 0.9), 0.12, 15), (vec3(0.95, 0.9, 1.0), 0.17, 11)]
            [it.variant];
    let crown = Crown { centre: up(0.3), radii, lobes: 6, lowest: -0.2, clumps: 4, lobe_radius: 0.55, sprays, leaf };
    let bark = Bark { stuff: Stuff::Bark, colour: linear(0x5c4a36), furrows: 0.5, moss: 0.0 };
    crown.grow(it, dice, bark, |lobe| (lobe.with_y(0.0) * 0.15 - up(0.15), 0.03));
}

impl Crown {
    fn is_on_ground(&self) -> bool {
        self.centre.y < self.radii.y
    }

    /// `root` gives the place where the limb to a lobe begins, and its radius there.
    fn grow(&self, it: &mut Draft, dice: &mut Dice, bark: Bark, root: impl Fn(Vec3) -> (Vec3, f32)) {
        let (start, mut all) = (dice.unit(), Vec::new());
        for n in 0..self.lobes {
            let out = on_ball(n, self.lobes, start, self.lowest) + dice.nudge(0.12);
            let size = self.lobe_radius * dice.within(0.85, 1.1);
            let centre = self.centre + out * (self.radii - size * SQUASH * 0.85);
            let (from, radius) = root(centre);
            let limb = [from, from.lerp(centre, 0.55).with_y(mix(from.y, centre.y, 0.3)), centre];
            if let Some([sides, segments]) = it.pick([Some([10, 5]), Some([3, 2]), None, None]) {
                bark.limb(it, &bough(limb, [radius, radius * 0.25], 0.12 * size, segments), sides);
            }
            let turn = dice.unit();
            let clump = |k| Clump {
                centre: centre + (on_ball(k, self.clumps, turn, -0.8) + dice.nudge(0.2)) * SQUASH * size * 0.66,
                radius: size * dice.within(0.44, 0.58),
                tone: dice.tone(0.13),
            };
            let clumps: Vec<Clump> = (0..self.clumps).map(clump).collect();
            let mut dice = dice.fork();
            for clump in &clumps {
                match it.level {
                    0 => {
                        let from = gnarled(limb, 0.12 * size, dice.within(0.55, 0.95));
                        let branch =
                            [from, from.midpoint(clump.centre) - up(0.1 * size), clump.centre + up(0.2 * size)];
                        bark.limb(it, &bough(branch, [radius * 0.3, 0.0], 0.06 * size, 2), 3);

                        self.leaves(it, &mut dice, clump);
                    }
                    1 => {
                        self.hull(it, &mut dice, std::slice::from_ref(clump), [3, 1], 0.85);
                        self.flakes(it, &mut dice, clump, self.sprays, 0.44);
                    }
                    2 => self.flakes(it, &mut dice, clump, 1, 0.95),
                    _ => {}
                }
            }
            if it.level == 2 {
                self.hull(it, &mut dice, &clumps, [if self.is_on_ground() { 4 } else { 5 }, 2], 0.92);
            }
            all.extend(clumps);
        }
        if it.level == 3 {
            self.hull(it, dice, &all, [if self.is_on_ground() { 5 } else { 3 }, 2], 1.0);
        }
    }

    /// Foliage is lit as part of its clump and of the crown, and is dark inside and under both.
    fn vertex(&self, clump: &Clump, at: Vec3, facing: Vec3, gleam: f32) -> Vertex {
        let (in_crown, in_clump) = ((at - self.centre) / self.radii, (at - clump.centre) / (clump.radius * SQUASH));
        let light = 0.14 + 0.45 * ramp(in_crown.length(), 0.3, 1.05) + 0.16 * in_crown.y + 0.17 * in_clump.y + gleam;
        let normal = in_crown.normalize_or_zero() * 0.8 + in_clump * 0.5 + facing * 0.3 + up(0.45);
        Vertex { at, normal, colour: leaf_colour(light.max(0.12)) * clump.tone }
    }

    /// Sprays of leaves, which lie over the clump like shingles, round two large dark ones that fill it.
    fn leaves(&self, it: &mut Draft, dice: &mut Dice, clump: &Clump) {
        let turn = dice.unit();
        for n in 0..self.sprays {
            let out = (on_ball(n, self.sprays, turn, -0.75) + dice.nudge(0.25)).normalize();
            let (depth, size, shade) =
                if n == 2 || n == 7 { (0.15, 1.55, 0.15) } else { (dice.within(0.55, 0.95), 1.0, 0.0) };
            let stalk = clump.centre + out * SQUASH * clump.radius * depth;
            let facing = (out + up(0.35) + dice.nudge(0.4)).normalize();
            let (across, start, gleam) = (beside(facing), dice.unit(), dice.jitter(0.08) - shade);
            for leaf in 0..4 {
                let spoke = heading(start + 0.21 * leaf as f32 + dice.jitter(0.04));
                let along = across * spoke.x + facing.cross(across) * spoke.z + dice.nudge(0.3) - up(0.2);
                let along = along.normalize() * self.leaf * size * dice.within(0.8, 1.15);
                let facing = (facing + dice.nudge(0.45)).normalize();
                let (edge, fold) = (along.cross(facing) * 0.3, facing * 0.08 * self.leaf);
                let (base, gleam) = (stalk + along * 0.12, gleam + dice.jitter(0.07));
                let corners = [
                    (Vec3::ZERO, -0.1),
                    (along * 0.36 + edge + fold, 0.04),
                    (along, 0.1),
                    (along * 0.44 - edge + fold, -0.02),
                ];
                it.fan(Stuff::Leaf, &corners.map(|(step, tip)| self.vertex(clump, base + step, facing, gleam + tip)));
            }
        }
    }

    /// Triangles that each stand for a spray or more, and keep the outline ragged.
    fn flakes(&self, it: &mut Draft, dice: &mut Dice, clump: &Clump, count: usize, size: f32) {
        let (turn, outwards) = (dice.unit(), (clump.centre - self.centre).normalize());
        for n in 0..count {
            let out = if count == 1 {
                outwards * 0.5 + dice.nudge(0.4)
            } else {
                on_ball(n, count, turn, -0.8) + dice.nudge(0.2)
            };
            let middle = clump.centre + out * SQUASH * clump.radius * 0.88;
            let facing = (out + dice.nudge(0.8)).normalize();
            let (across, start, gleam) = (beside(facing), dice.unit(), dice.jitter(0.1));
            let corner = |n: f32| {
                let spoke = heading(start + n / 3.0) * size * clump.radius;
                self.vertex(clump, middle + across * spoke.x + facing.cross(across) * spoke.z, facing, gleam)
            };
            it.fan(Stuff::Leaf, &[0.0, 1.0, 2.0].map(corner));
        }
    }

    /// One shape round some clumps. It is left open where it faces the ground that it rests on, or the crown's inside.
    fn hull(&self, it: &mut Draft, dice: &mut Dice, clumps: &[Clump], facets: [usize; 2], swell: f32) {
        let centre = clumps.iter().map(|clump| clump.centre).sum::<Vec3>() / clumps.len() as f32;
        let (is_lobe, turn) = (it.level == 2, dice.unit());
        let axis = if is_lobe { (centre - self.centre).normalize() } else { Vec3::Y };
        let (across, lift) = (beside(axis), if it.level == 3 && self.is_on_ground() { 0.2 } else { 0.0 });
        let rings = ball(facets, turn, |out| {
            let out = (across * out.x + axis * (out.y + lift) + across.cross(axis) * out.z).normalize();
            let reach = |clump: &Clump| (clump.centre - centre).dot(out) + clump.radius * (out * SQUASH).length();
            let outermost = clumps.iter().max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or(&clumps[0]);
            let at = centre + out * reach(outermost) * (swell + dice.jitter(if is_lobe { 0.14 } else { 0.0 }));
            let at = if self.is_on_ground() && it.level > 1 && at.y < 0.25 { at.with_y(-0.06) } else { at };
            let whole = Clump { centre, radius: reach(outermost) * 1.3, ..*outermost };
            self.vertex(&whole, at, out + dice.nudge(0.9), dice.jitter(0.14) - 0.8 * (1.0 - swell))
        });
        it.skin(Stuff::Leaf, &rings[usize::from(is_lobe || lift > 0.0)..], true);
    }
}
