//! The stand-ins with a trunk.

use glam::{Vec3, vec3};

use super::sculpt::{Coat, Sculpt, heading, own, tinted, up};

const BARK: Coat = own(0x6e573c);

pub(super) fn conifer(it: &mut Sculpt) {
    const POINTS: usize = 10;
    it.tube(&[(up(-0.6), 0.34), (up(2.4), 0.2)], 5, BARK);
    let tiers = [(1.5, 2.25, 5.0, 0.98), (3.2, 1.8, 6.5, 1.06), (4.9, 1.35, 7.8, 1.14), (6.5, 0.88, 9.0, 1.24)];
    for (hem, radius, top, shade) in tiers {
        let start = it.jitter(0.5);
        // Every other point of the hem is a drooping bough.
        let point = |n: usize| {
            let (out, lift) = if n.is_multiple_of(2) { (1.0, -0.06) } else { (0.8, 0.1) };
            (heading(start + n as f32 / POINTS as f32) * (out + it.jitter(0.06)) + up(lift)) * radius + up(hem)
        };
        let ring: Vec<Vec3> = (0..POINTS).map(point).collect();
        it.skin(&[vec![up(hem + 0.5); POINTS], ring.clone()], tinted(0.75));
        it.skin(&[ring, vec![up(top); POINTS]], tinted(shade));
    }
}

pub(super) fn broadleaf(it: &mut Sculpt) {
    it.tube(&[(up(-0.6), 0.48), (vec3(0.08, 1.2, 0.0), 0.28), (vec3(-0.1, 4.0, 0.1), 0.2)], 5, BARK);
    it.lump(vec3(-0.2, 5.1, 0.0), vec3(2.15, 1.9, 2.15), 7, tinted(1.04));
    for (turn, height, size, shade) in [(0.0, 3.9, 1.55, 0.98), (0.36, 3.6, 1.4, 0.92), (0.66, 4.2, 1.45, 1.0)] {
        it.lump(heading(turn) * 1.55 + up(height), vec3(1.0, 0.82, 1.0) * size, 5, tinted(shade));
    }
}

pub(super) fn palm(it: &mut Sculpt) {
    let crown = vec3(1.1, 6.0, 0.0);
    let trunk = [(up(-0.5), 0.34), (vec3(0.45, 1.8, 0.0), 0.22), (vec3(0.9, 4.0, 0.0), 0.18), (crown, 0.16)];
    it.tube(&trunk, 5, own(0x9c7c54));
    for n in 0..10 {
        let out = heading(n as f32 / 10.0 + it.jitter(0.02));
        let (rise, reach, shade) = if n % 2 == 0 { (1.0, 2.6, 1.1) } else { (0.35, 3.0, 0.94) };
        let [knee, bend, tip] = [(0.36, rise), (0.72, rise - 0.15), (1.0, 1.5 * rise - 1.75)]
            .map(|(share, height)| crown + out * (share * reach) + up(height));
        for side in [-0.5, 0.5] {
            let edge = knee.lerp(bend, 0.45) + out.cross(Vec3::Y) * side - up(0.3);
            for piece in [[crown, knee, edge], [knee, bend, edge], [bend, tip, edge]] {
                it.leaf(piece, tinted(shade));
            }
        }
    }
}

pub(super) fn dead_tree(it: &mut Sculpt) {
    let trunk = [up(-0.5), vec3(0.05, 0.7, 0.0), vec3(0.25, 2.2, 0.1), vec3(-0.1, 3.5, -0.05), vec3(0.2, 5.0, 0.1)];
    let path: Vec<_> = trunk.into_iter().zip([0.45, 0.26, 0.2, 0.13, 0.0]).collect();
    it.tube(&path, 5, tinted(1.0));
    for (turn, share, reach) in [(0.05, 0.0, 1.6), (0.45, 0.2, 1.5), (0.75, 0.6, 1.2), (0.27, 0.95, 0.9)] {
        let (root, out) = (trunk[2].lerp(trunk[3], share), heading(turn) * reach);
        let elbow = root + out * 0.65 + up(0.35 * reach);
        it.tube(&[(root - up(0.2), 0.13), (elbow, 0.08), (root + out + up(1.1 * reach), 0.0)], 4, tinted(1.05));
        it.tube(&[(elbow, 0.06), (elbow + heading(turn + 0.14) * 0.6 * reach + up(0.2), 0.0)], 3, tinted(1.1));
    }
}

pub(super) fn cactus(it: &mut Sculpt) {
    it.tube(&[(up(-0.4), 0.3), (up(3.0), 0.36), (up(3.36), 0.25), (up(3.5), 0.0)], 7, tinted(1.0));
    for (turn, root, top) in [(0.0, 1.2, 2.7), (0.46, 1.7, 2.95)] {
        let at = |out: f32, height: f32| heading(turn) * out + up(height);
        let bent = [(at(0.1, root), 0.19), (at(0.68, root + 0.06), 0.21), (at(0.92, root + 0.4), 0.23)];
        let upright = [(at(0.93, top - 0.17), 0.22), (at(0.93, top), 0.0)];
        it.tube(&[&bent[..], &upright].concat(), 6, tinted(1.05));
    }
}
