//! Trunks and limbs, and the props that are nothing else.

use glam::{Vec3, vec3};
use seamkit_contract::math::{self, mix, ramp};

use super::dice::{Dice, mottle, share};
use super::draft::{Draft, Path, Spoke, Stuff, Vertex, arc, ball, linear, steps};
use crate::mesh::sculpt::{SPIRAL, heading, up};

/// What moss does to the colour under it.
const MOSS: Vec3 = vec3(0.6, 1.25, 0.4);

#[derive(Clone, Copy)]
pub(super) struct Bark {
    pub stuff: Stuff,
    pub colour: Vec3,
    /// How deep and dark its furrows are, from 0 to 1.
    pub furrows: f32,
    /// How much moss it bears, from 0 to 1.
    pub moss: f32,
}

impl Bark {
    /// The swell and the colour on a ridge or in a furrow. Furrows wander and break off, which leaves plates.
    fn plate(self, spoke: &Spoke, dice: &mut Dice) -> (f32, Vec3) {
        let is_furrow = (spoke.side + usize::from(mottle(spoke.at * 2.6) > 0.0)).is_multiple_of(3);
        let depth = self.furrows * if is_furrow { dice.within(0.5, 1.0) } else { dice.within(-0.7, 0.1) };
        (1.0 - 0.1 * depth, self.colour * (1.0 - 0.8 * depth) * dice.tone(0.1))
    }

    /// A trunk with roots. `line` gives its middle and its radius at each height up to `top`.
    pub(super) fn trunk(self, it: &mut Draft, mut dice: Dice, top: f32, line: impl Fn(f32) -> (Vec3, f32)) {
        let (start, sides) = (dice.unit(), it.pick([36, 6, 3, 3]));
        let heights: &[f32] = match it.level {
            0 => &[-0.5, 0.0, 0.13, 0.3, 0.55, 0.8, 1.1, 1.4, 1.7, 2.0, 2.4, 3.0, 3.8, 5.5],
            1 => &[-0.5, 0.5, 2.0, 4.0],
            2 => &[-0.5, 0.6 * top],
            _ => &[-0.5],
        };
        // A tube of few sides is thinner than its radius, and one that is a single spike is thinner still.
        let (stout, is_near) = (it.pick([1.0, 1.0, 1.15, 1.5]), it.level == 0);
        let below = heights.iter().filter(|&&height| height < top - 0.2).map(|&height| line(height));
        let mut path: Vec<_> = below.map(|(at, radius)| (at, radius * stout)).collect();

        path.push((line(top).0, 0.0));
        let flare = it.pick([1.0, 0.7, 0.0, 0.0]);
        it.tube(self.stuff, &path, sides, |spoke| {
            let height = path[spoke.ring].0.y;
            let foot = ((0.95 - height) / 0.95).clamp(0.0, 1.25);
            let lobe = 0.5 + 0.5 * math::wave(5.0 * spoke.turn + 0.3 * math::wave(spoke.turn + start) + start);
            let root = if is_near { lobe * lobe } else { 0.4 };
            let (swell, colour) = if is_near { self.plate(&spoke, &mut dice) } else { (1.0, self.colour) };
            let knots = if is_near { 0.1 * mottle(spoke.at * 1.1) } else { 0.0 };
            let moss = self.moss * ramp(height - 0.9 * mottle(spoke.at * 1.7) - 0.4 * spoke.out.x, 0.9, 0.0);
            let shade = (1.0 - 0.4 * flare * foot * (1.0 - root)) * mix(1.0, 0.6, ramp(height, 1.8, 4.0));
            let swell = swell + knots + flare * foot * foot * foot * (0.15 + 0.95 * root);
            (swell, colour * Vec3::ONE.lerp(MOSS, moss) * shade)
        });
    }

    /// A limb, which is darker underneath.
    pub(super) fn limb(self, it: &mut Draft, path: &Path, sides: usize) {
        it.tube(self.stuff, path, sides, |spoke| {
            let ridge = if sides >= 8 { 1.0 - 2.0 * (spoke.side % 2) as f32 } else { 0.0 };
            let rough = mottle(spoke.at * 3.1) + 0.6 * ridge;
            (1.0 + 0.12 * rough, self.colour * (0.72 + 0.2 * spoke.out.y + 0.3 * self.furrows * rough))
        });
    }
}

/// A path along an arc that tapers between two radii, and wanders from it by up to `gnarl` metres.
pub(super) fn bough(line: [Vec3; 3], radii: [f32; 2], gnarl: f32, segments: usize) -> Vec<(Vec3, f32)> {
    steps(segments, |t| (gnarled(line, gnarl, t), mix(radii[0], radii[1], t)))
}

/// A point of a [`bough`].
pub(super) fn gnarled(line: [Vec3; 3], gnarl: f32, t: f32) -> Vec3 {
    let at = arc(line, t);
    at + Vec3::from([0.0, 3.3, 7.1].map(|shift| mottle(at * 0.9 + shift))) * gnarl * 4.0 * t * (1.0 - t)
}

pub(super) fn dead_tree(it: &mut Draft, dice: &mut Dice) {
    // A spreading oak, a fir's spar and a wind-bent thorn.
    let (limbs, lowest, reach, rise, wind, top) =
        [(6, 1.7, 2.1, 0.95, 0.0, 5.0), (9, 1.7, 1.9, 0.1, 0.0, 5.0), (6, 1.6, 1.7, 0.7, 0.5, 4.9)][it.variant];
    let bark = Bark { stuff: Stuff::Body, colour: Vec3::ONE, furrows: 0.9, moss: 0.25 };
    let (start, is_far) = (dice.unit(), it.level >= 2);
    let line = |height: f32| {
        let t = height.max(0.0) / top;
        // A trunk of few rings cannot wind, and its limbs must still meet it.
        let wound = if is_far { 1.0 } else { t };
        let sway = (heading(start + 1.2 * wound) * 0.34 * rise + Vec3::X * wind * 1.6 * wound * wound) * t;
        (sway + up(height), mix(0.26, 0.02, t))
    };
    bark.trunk(it, dice.fork(), top, line);
    for n in 0..limbs {
        let (mut dice, t) = (dice.fork(), share(n, limbs));
        let (root, girth) = line(mix(lowest, 4.0, t));
        let length = reach * mix(1.1, 0.55, t) * dice.within(0.8, 1.15);
        let out = (heading(start + n as f32 * SPIRAL) + Vec3::X * wind) * length;
        let end = root + out + up((rise * length * dice.within(0.8, 1.3)).min(4.7 - root.y));
        if n < it.pick([limbs, limbs, limbs, 4]) {
            let line = [root - up(0.1), root + out * 0.7 + up(0.15 * rise * length), end];
            bare_limb(it, &mut dice, bark, line, girth * (0.38 + 0.3 * rise), 0);
        }
    }
}

/// A limb and all that forks from it.
fn bare_limb(it: &mut Draft, dice: &mut Dice, bark: Bark, line: [Vec3; 3], radius: f32, depth: usize) {
    let detail: &[[usize; 2]] =
        it.pick([&[[8, 8], [5, 4], [3, 3]], &[[4, 4], [3, 2], [3, 1]], &[[3, 2], [3, 1]], &[[3, 1]]]);
    let Some(&[sides, segments]) = detail.get(depth) else { return };
    let (length, stout) = (line[0].distance(line[2]), it.pick([1.0, 1.1, 1.35, 2.0]));
    let bark = Bark { colour: bark.colour * 1.1, ..bark };
    bark.limb(it, &bough(line, [radius * stout, 0.0], 0.11 * length, segments), sides);
    for n in 0..3 {
        let (mut dice, t) = (dice.fork(), 0.3 + 0.2 * n as f32);
        let (root, along) = (gnarled(line, 0.11 * length, t), (arc(line, t + 0.1) - arc(line, t)).normalize());
        let out = dice.nudge(1.0).reject_from(along).normalize() * length * mix(0.46, 0.25, t);
        let end = root + out * 0.75 + along * out.length() * 0.7 + up(0.12 * length);
        let line = [root, root + out * 0.6, end.with_y(end.y.min(4.9))];
        if it.level < 2 || n == 1 {
            bare_limb(it, &mut dice, bark, line, radius * (1.0 - t) * 0.8, depth + 1);
        }
    }
}

pub(super) fn log(it: &mut Draft, dice: &mut Dice) {
    let (bend, moss, stubs) = [(0.06, 0.9, 3), (-0.08, 0.0, 4), (0.02, 0.7, 2)][it.variant];
    let bark = Bark { stuff: Stuff::Body, colour: Vec3::ONE, furrows: 0.9, moss };
    let line = |t: f32| {
        let radius = mix(0.3, 0.24, t) + 0.06 * ramp(t, 0.2, 0.0);
        (vec3(mix(-1.9, 1.9, t), 0.23, bend * math::wave(0.8 * t + 0.1)), radius)
    };
    let (sides, path, mut grain) = (it.pick([36, 8, 4]), steps(it.pick([16, 3, 1]), line), dice.fork());
    let (is_near, mut rims) = (it.level == 0, [Vec::new(), Vec::new()]);
    let stout = it.pick([1.0, 1.03, 1.12]);
    it.tube(Stuff::Body, &path, sides, |spoke| {
        let (swell, colour) = if is_near { bark.plate(&spoke, &mut grain) } else { (stout, bark.colour) };
        let (swell, centre) = (swell + 0.07 * mottle(spoke.at * 1.3), path[spoke.ring].0);
        if spoke.ring == 0 || spoke.ring == path.len() - 1 {
            rims[spoke.ring.min(1)].push(centre + (spoke.at - centre) * swell);
        }
        let mossy = moss * ramp(spoke.out.y + 1.3 * mottle(spoke.at * 1.2), 0.6, 0.85);
        (swell, (colour * grain.tone(0.1)).lerp(vec3(0.95, 1.55, 0.6), mossy) * (0.8 + 0.35 * spoke.out.y))
    });
    rims[0].reverse();
    for (end, rim) in rims.iter().enumerate() {
        let (outwards, is_hollow) = (Vec3::X * (2.0 * end as f32 - 1.0), it.variant == 2);
        log_end(it, &mut grain, rim, line(end as f32).0, outwards, is_hollow);
    }
    for n in 0..it.pick([stubs, stubs, 0]) {
        let (root, lean) = (line(share(n, stubs) * 0.8 + dice.within(0.05, 0.15)).0, dice.within(0.5, 1.3));
        let out = vec3(0.5, 0.7, if n % 2 == 0 { lean } else { -lean }).normalize() * dice.within(0.45, 0.62);
        let path = [(root, 0.14), (root + out * 0.6, 0.075), (root + out, 0.05), (root + out * 1.1 + up(0.02), 0.0)];
        Bark { colour: Vec3::splat(1.3), ..bark }.limb(it, &path, it.pick([7, 3, 3]));
    }
    for n in 0..it.pick([[5, 0, 3][it.variant], 0, 0]) {
        let (root, radius) = line(0.3 + 0.035 * n as f32 + dice.jitter(0.02));
        let (centre, size) = (root + vec3(0.0, dice.within(-0.04, 0.13), radius * 0.97), dice.within(0.06, 0.11));
        let fungus = ball([7, 2], 0.0, |out| {
            let colour = linear(0xe0cfa4).lerp(linear(0x9a5426), ramp(out.y, 0.2, 1.0));
            Vertex { at: centre + out * vec3(size, 0.022, size), normal: out + up(0.4), colour }
        });
        it.skin(Stuff::Bark, &fungus, true);
    }
}

/// The splintered end of a log, with its growth rings.
fn log_end(it: &mut Draft, dice: &mut Dice, rim: &[Vec3], centre: Vec3, outwards: Vec3, is_hollow: bool) {
    let bands: &[(f32, f32)] = match it.level {
        0 => &[(1.0, 0.2), (0.88, 0.35), (0.84, 1.1), (0.66, 0.7), (0.55, 1.0), (0.36, 0.55), (0.22, 0.8), (0.0, 0.3)],
        _ => &[(1.0, 0.7), (0.0, 0.7)],
    };
    let splinters: Vec<f32> = rim.iter().map(|_| dice.unit() * dice.unit()).collect();
    let ring = |&(radius, shade): &(f32, f32)| {
        let hollow = if is_hollow { ramp(radius, 0.8, 0.5) } else { 0.0 };
        let vertex = |(&at, splinter): (&Vec3, &f32)| {
            let jut = if radius < 1.0 { 0.02 + 0.17 * splinter * radius - 0.55 * hollow } else { 0.0 };
            let colour = linear(0xa88c66) * shade * (1.0 - 0.93 * hollow) * (0.85 + 0.4 * splinter);
            Vertex { at: centre.lerp(at, radius) + outwards * jut, normal: outwards, colour }
        };
        rim.iter().zip(&splinters).map(vertex).collect()
    };
    it.skin(Stuff::Bark, &bands.iter().map(ring).collect::<Vec<_>>(), true);
}
