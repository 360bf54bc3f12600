//! The few solids that stand-ins are made of.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};
use seamkit_contract::{Colour, Seed, math, rgb};

use super::Facet;

/// The share of a turn between one shoot and the next: the golden angle, which never lines two up.
pub(crate) const SPIRAL: f32 = 0.382;
/// How much lighter or darker than its part a facet may be.
const MOTTLE: f32 = 0.045;

/// A stand-in in the making.
pub(super) struct Sculpt {
    pub facets: Vec<Facet>,
    seed: Seed,
}

/// The colour of a part: its own or else the instance's tint, times a shade.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Coat {
    pub own: Option<Colour>,
    pub shade: f32,
}

pub(super) const fn tinted(shade: f32) -> Coat {
    Coat { own: None, shade }
}

pub(super) const fn own(hex: u32) -> Coat {
    Coat { own: Some(rgb(hex)), shade: 1.0 }
}

/// The level unit vector at a share of a whole turn.
pub(crate) fn heading(turns: f32) -> Vec3 {
    vec3(math::cos(turns * TAU), 0.0, -math::sin(turns * TAU))
}

/// The point at a height on the up axis.
pub(crate) fn up(height: f32) -> Vec3 {
    Vec3::Y * height
}

/// A ring round each point of a path, of the radius there. Each is counter-clockwise as seen from the next.
pub(crate) fn rings(path: &[(Vec3, f32)], sides: usize) -> Vec<Vec<Vec3>> {
    let mut across = (path[1].0 - path[0].0).normalize().any_orthonormal_vector();
    let ring = |(n, &(centre, radius)): (usize, &(Vec3, f32))| {
        let along = (path[(n + 1).min(path.len() - 1)].0 - path[n.saturating_sub(1)].0).normalize();
        across = across.reject_from_normalized(along).normalize();
        let spokes = (0..sides).map(|side| heading(side as f32 / sides as f32));
        spokes.map(|spoke| centre + (across * spoke.x - along.cross(across) * spoke.z) * radius).collect()
    };
    path.iter().enumerate().map(ring).collect()
}

impl Sculpt {
    pub(super) fn new(seed: Seed) -> Sculpt {
        Sculpt { facets: Vec::new(), seed }
    }

    /// The next random number, within `spread` of 0.
    pub(super) fn jitter(&mut self, spread: f32) -> f32 {
        self.seed = self.seed.nth(0);
        spread * (2.0 * self.seed.unit() - 1.0)
    }

    /// One face, counter-clockwise from outside. One with no area is left out.
    pub(super) fn face(&mut self, [a, b, c]: [Vec3; 3], coat: Coat) {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return };
        let coat = Coat { shade: coat.shade * (1.0 + self.jitter(MOTTLE)), ..coat };
        self.facets.push(Facet { corners: [a, b, c].map(Vec3::into), normal: normal.into(), coat });
    }

    /// A thin triangle that shows from both sides. Light passes through a leaf, so both normals lean upwards.
    pub(super) fn leaf(&mut self, [a, b, c]: [Vec3; 3], coat: Coat) {
        let first = self.facets.len();
        self.face([a, b, c], coat);
        self.face([a, c, b], coat);
        for facet in &mut self.facets[first..] {
            let normal = Vec3::from(facet.normal);
            facet.normal = normal.with_y(normal.y.abs() + 0.8).normalize().into();
        }
    }

    /// Joins rings of equally many points, each counter-clockwise as seen from the next.
    pub(super) fn skin(&mut self, rings: &[Vec<Vec3>], coat: Coat) {
        for (from, to) in rings.iter().zip(&rings[1..]) {
            for (n, next) in (0..from.len()).map(|n| (n, (n + 1) % from.len())) {
                self.face([from[n], from[next], to[n]], coat);
                self.face([from[next], to[next], to[n]], coat);
            }
        }
    }

    /// A limb through points, with a radius at each. A radius of 0 closes an end.
    pub(super) fn tube(&mut self, path: &[(Vec3, f32)], sides: usize, coat: Coat) {
        self.skin(&rings(path, sides), coat);
    }

    /// A rough ball of `6 * sides` faces, lighter on top than below.
    pub(super) fn lump(&mut self, centre: Vec3, radii: Vec3, sides: usize, coat: Coat) {
        const PROFILE: [(f32, f32); 5] = [(-0.9, 0.0), (-0.55, 0.78), (0.1, 1.0), (0.72, 0.66), (1.0, 0.0)];
        let start = self.jitter(0.5);
        let ring = |(level, (height, radius)): (usize, (f32, f32))| {
            let point = |side: usize| {
                let turn = start + (side as f32 + 0.5 * level as f32 + self.jitter(0.14)) / sides as f32;
                let rough = heading(turn) * (1.0 + self.jitter(0.13)) + up(self.jitter(0.13));
                centre + (rough * radius + up(height)) * radii
            };
            (0..sides).map(point).collect()
        };
        let rings: Vec<_> = PROFILE.into_iter().enumerate().map(ring).collect();
        for (band, shade) in rings.windows(2).zip([0.84, 0.93, 1.0, 1.06]) {
            self.skin(band, Coat { shade: coat.shade * shade, ..coat });
        }
    }
}
