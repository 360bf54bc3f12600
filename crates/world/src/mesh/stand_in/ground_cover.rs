//! The low stand-ins of dry land.

use glam::{Vec3, vec3};

use super::sculpt::{Coat, SPIRAL, Sculpt, heading, own, tinted, up};

const STEM: Coat = own(0x5c9440);

pub(super) fn bush(it: &mut Sculpt) {
    it.lump(vec3(-0.1, 0.5, 0.0), vec3(0.72, 0.7, 0.72), 6, tinted(1.06));
    for (turn, size, shade) in [(0.0, 0.52, 1.0), (0.37, 0.46, 0.92), (0.66, 0.42, 0.98)] {
        it.lump(heading(turn) * 0.55 + up(0.45 * size), Vec3::splat(size), 5, tinted(shade));
    }
}

pub(super) fn grass(it: &mut Sculpt) {
    for n in 0..9 {
        let (out, share) = (heading(n as f32 * SPIRAL), n as f32 / 8.0);
        blade(it, out * (0.03 + 0.12 * share), out * (0.08 + 0.26 * share) + up(0.5 - 0.2 * share), 0.045);
    }
}

pub(super) fn reeds(it: &mut Sculpt) {
    for n in 0..13 {
        let (out, share) = (heading(n as f32 * SPIRAL), n as f32 / 12.0);
        let height = 1.36 - 0.45 * share + it.jitter(0.08);
        blade(it, out * (0.06 + 0.34 * share), out * (0.1 + 0.3 * share) + up(height), 0.055);
    }
}

pub(super) fn flowers(it: &mut Sculpt) {
    for (n, height) in [0.48, 0.4, 0.34, 0.28].into_iter().enumerate() {
        let out = heading(n as f32 * SPIRAL);
        let head = out * (0.12 + 0.07 * n as f32) + up(height);
        it.tube(&[((head * 0.4).with_y(-0.08), 0.018), (head, 0.0)], 3, STEM);
        it.leaf([up(-0.04), heading(n as f32 * SPIRAL + 0.1) * 0.2 + up(0.08), out * 0.3 + up(0.17)], STEM);
        for petal in 0..5 {
            let [left, right] = [-0.4, 0.4].map(|side| heading((petal as f32 + side) / 5.0) * 0.115);
            let [left, right] = [left, right].map(|spoke| head + spoke + up(0.03 - 0.3 * spoke.dot(out)));
            it.leaf([head, left, right], tinted(1.0));
        }
        it.tube(&[(head + up(0.005), 0.035), (head + up(0.035), 0.0)], 4, own(0xe8a428));
    }
}

pub(super) fn log(it: &mut Sculpt) {
    const HEARTWOOD: Coat = own(0xd0ac78);
    let at = |x: f32| vec3(x, 0.22, 0.0);
    it.tube(
        &[(at(-1.97), 0.34), (at(-1.2), 0.3), (vec3(0.2, 0.24, 0.07), 0.29), (at(1.2), 0.26), (at(1.97), 0.25)],
        7,
        tinted(1.0),
    );
    it.tube(&[(at(-2.0), 0.0), (at(-1.97), 0.34)], 7, HEARTWOOD);
    it.tube(&[(at(1.97), 0.25), (at(2.0), 0.0)], 7, HEARTWOOD);
    for (root, stub) in [(at(0.6), vec3(0.3, 0.36, 0.3)), (at(-0.7), vec3(0.25, 0.2, -0.55))] {
        it.tube(&[(root, 0.13), (root + stub, 0.08), (root + stub * 1.08, 0.0)], 4, tinted(0.92));
    }
}

pub(super) fn boulder(it: &mut Sculpt) {
    it.lump(vec3(-0.08, 0.3, 0.0), vec3(0.72, 0.66, 0.6), 5, tinted(1.0));
    it.lump(vec3(0.5, 0.08, 0.3), vec3(0.34, 0.32, 0.32), 4, tinted(0.94));
}

/// A blade that rises from `root` and bends over to `root + reach`.
fn blade(it: &mut Sculpt, root: Vec3, reach: Vec3, half_width: f32) {
    let side = reach.cross(Vec3::Y).normalize() * half_width;
    let knee = root + reach * vec3(0.3, 0.5, 0.3);
    it.leaf([root - up(0.2 * reach.y), knee - side, knee + side], tinted(0.94));
    it.leaf([knee - side, root + reach, knee + side], tinted(1.08));
}
