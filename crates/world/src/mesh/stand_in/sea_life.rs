//! The stand-ins of the sea floor and the shore.

use glam::{Vec3, vec3};

use super::sculpt::{Sculpt, heading, tinted, up};

pub(super) fn branch_coral(it: &mut Sculpt) {
    let arms = [(0.1, 0.12, 1.3), (0.0, 0.66, 0.95), (0.26, 0.58, 1.08), (0.5, 0.7, 0.85), (0.76, 0.55, 1.1)];
    for (turn, reach, height) in arms {
        let out = heading(turn) * reach;
        let (elbow, tip) = (out * 0.7 + up(0.4 * height), out + up(height));
        it.tube(&[(up(-0.2), 0.15), (elbow, 0.12), (elbow.lerp(tip, 0.88), 0.09), (tip, 0.0)], 4, tinted(1.0));
        let twig = heading(turn + 0.17) * 0.36 + up(0.3);
        it.tube(&[(elbow, 0.09), (elbow + twig, 0.07), (elbow + twig * 1.2, 0.0)], 3, tinted(1.12));
    }
}

pub(super) fn fan_coral(it: &mut Sculpt) {
    it.tube(&[(up(-0.2), 0.1), (up(0.3), 0.04)], 4, tinted(0.7));
    fan(it, up(0.15), Vec3::X * 0.95, up(1.25), Vec3::Z * 0.05);
    fan(it, up(0.05), vec3(0.35, 0.0, 0.5), vec3(-0.25, 0.75, 0.2), vec3(0.03, 0.0, -0.02));
}

pub(super) fn shell(it: &mut Sculpt) {
    const RIBS: usize = 8;
    let hinge = vec3(0.0, 0.01, 0.13);
    let rim = |n: usize| hinge + heading(0.1 + 0.3 * n as f32 / RIBS as f32) * vec3(0.19, 0.0, 0.27) - up(0.03);
    let ridge = |n: usize| {
        let arch = (n * (RIBS - n)) as f32 / (RIBS * RIBS / 4) as f32;
        hinge.lerp(rim(n), 0.55) + up(arch * if n.is_multiple_of(2) { 0.1 } else { 0.085 })
    };
    for n in 0..RIBS {
        let coat = tinted(if n % 2 == 0 { 1.0 } else { 0.88 });
        it.face([hinge, ridge(n), ridge(n + 1)], coat);
        it.face([ridge(n), rim(n), rim(n + 1)], coat);
        it.face([ridge(n), rim(n + 1), ridge(n + 1)], coat);
    }
    it.leaf(
        [hinge + vec3(0.0, 0.02, -0.06), hinge + vec3(-0.06, 0.0, 0.02), hinge + vec3(0.06, 0.0, 0.02)],
        tinted(0.9),
    );
}

/// A pleated fan with a lobed, paler rim, which spreads from `root` by `across` and `along`.
fn fan(it: &mut Sculpt, root: Vec3, across: Vec3, along: Vec3, pleat: Vec3) {
    const PLEATS: usize = 8;
    let spoke = |n: f32| heading(0.08 + 0.34 * n / PLEATS as f32);
    let at = |n: f32, out: f32| root + (across * spoke(n).x - along * spoke(n).z) * out;
    let fold = |n: usize| at(n as f32, 0.8) + if n.is_multiple_of(2) { pleat } else { -pleat };
    for n in 0..PLEATS {
        let lobe = at(n as f32 + 0.5, 0.97 + it.jitter(0.05));
        it.leaf([root, fold(n), fold(n + 1)], tinted(if n % 2 == 0 { 1.0 } else { 0.88 }));
        it.leaf([fold(n), lobe, fold(n + 1)], tinted(1.15));
    }
}
