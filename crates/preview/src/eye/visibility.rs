//! Which triangle each sample sees. Light is worked out afterwards, so what is hidden costs little.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use glam::{Affine3A, Vec3, Vec4, vec3};
use rayon::prelude::*;
use seamkit_world::PropPart;

use super::camera::{Camera, SAMPLES};
use super::scene::{Ground, Object, Placed, Scene, Water};
use crate::{prop_part, triangle};

/// Nothing shows that is fewer metres ahead.
const NEAREST: f32 = 0.1;

/// One mesh of a scene.
#[derive(Clone, Copy)]
pub(super) enum Draw<'a> {
    Ground(&'a Ground),
    Water(&'a Water),
    Part(&'a Object, &'a PropPart),
}

/// For each sample, the nearness of the nearest triangle above that triangle's number. Drawing only takes the greater of
/// two such words, so its order changes no bit.
pub(super) struct Visibility<'a> {
    camera: &'a Camera,
    /// Each with the number of its first triangle.
    draws: Vec<(u32, Draw<'a>)>,
    words: Vec<AtomicU64>,
}

/// What a sample sees.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Seen(u64);

impl<'a> Visibility<'a> {
    pub(super) fn of_solids(camera: &'a Camera, scene: &'a Scene) -> Visibility<'a> {
        let objects = scene.objects.iter().filter(|it| camera.sees(it.foot, it.radius()));
        let parts = objects.flat_map(|it| it.parts(it.level).iter().map(move |part| Draw::Part(it, part)));
        let grounds = scene.grounds.iter().filter(|it| camera.sees(it.placed.centre, it.placed.radius));
        Visibility::new(camera, grounds.map(Draw::Ground).chain(parts))
    }

    pub(super) fn of_water(camera: &'a Camera, scene: &'a Scene) -> Visibility<'a> {
        let waters = scene.waters.iter().filter(|it| camera.sees(it.placed.centre, it.placed.radius));
        Visibility::new(camera, waters.map(Draw::Water))
    }

    fn new(camera: &'a Camera, draws: impl Iterator<Item = Draw<'a>>) -> Visibility<'a> {
        let mut next = 0_u32;
        let numbered = |draw: Draw<'a>| {
            let after = next.checked_add(u32::try_from(draw.mesh().1.len() / 3).ok()?)?;
            Some((std::mem::replace(&mut next, after), draw))
        };
        let draws = Vec::from_iter(draws.map_while(numbered));
        let samples = if draws.is_empty() { 0 } else { camera.size[0] * camera.size[1] * SAMPLES * SAMPLES };
        let all =
            Visibility { camera, draws, words: std::iter::repeat_with(AtomicU64::default).take(samples).collect() };
        all.draws.par_iter().for_each_init(Vec::new, |points, &(first, draw)| all.draw(first, draw, points));
        all
    }

    /// What the sample in a column and a row sees.
    #[inline]
    pub(super) fn at(&self, x: usize, y: usize) -> Seen {
        Seen(self.words.get(y * self.camera.size[0] * SAMPLES + x).map_or(0, |word| word.load(Relaxed)))
    }

    /// The mesh and the triangle in it.
    pub(super) fn triangle(&self, seen: Seen) -> (Draw<'a>, usize) {
        let (first, draw) = self.draws[self.draws.partition_point(|&(first, _)| first <= seen.number()) - 1];
        (draw, (seen.number() - first) as usize)
    }

    fn draw(&self, first: u32, draw: Draw, points: &mut Vec<(Vec3, Vec4)>) {
        let (camera, (positions, indices), pose) = (self.camera, draw.mesh(), draw.pose());
        points.clear();
        points.extend(positions.iter().map(|&point| {
            let view = camera.view(pose.transform_point3(point.into()));
            (view, camera.project(view))
        }));
        let part = if let Draw::Part(_, part) = draw { Some(part) } else { None };
        let (is_closed, is_cut) = (part.is_some_and(|it| !it.is_foliage), part.filter(|it| it.cutout.is_some()));
        for triangle in 0..indices.len() / 3 {
            let corners = prop_part::corners(indices, triangle);
            let [a, b, c] = [points[corners[0]], points[corners[1]], points[corners[2]]];
            if is_closed && (b.0 - a.0).cross(c.0 - a.0).dot(a.0) > 0.0 {
                continue;
            }
            let number = u64::from(first) + triangle as u64;
            if a.0.z.min(b.0.z).min(c.0.z) >= NEAREST {
                let nearness = vec3(a.1.z, b.1.z, c.1.z);
                self.fill([a.1, b.1, c.1], number, |shares| {
                    is_cut
                        .is_none_or(|part| prop_part::is_solid(part, corners, shares * nearness / shares.dot(nearness)))
                });
            } else if is_cut.is_none() && a.0.z.max(b.0.z).max(c.0.z) > NEAREST {
                let rim = Vec::from_iter(clipped([a.0, b.0, c.0]).map(|view| camera.project(view)));
                (2..rim.len()).for_each(|n| self.fill([rim[0], rim[n - 1], rim[n]], number, |_| true));
            }
        }
    }

    #[inline]
    fn fill(&self, corners: [Vec4; 3], number: u64, is_solid: impl Fn(Vec3) -> bool) {
        let nearness = vec3(corners[0].z, corners[1].z, corners[2].z);
        triangle::cover(corners, [self.camera.size[0] * SAMPLES, self.camera.size[1] * SAMPLES], |index, shares| {
            let word = u64::from(nearness.dot(shares).to_bits()) << 32 | number;
            if word > self.words[index].load(Relaxed) && is_solid(shares) {
                self.words[index].fetch_max(word, Relaxed);
            }
        });
    }
}

/// The outline of the part of a triangle that lies far enough ahead.
fn clipped(corners: [Vec3; 3]) -> impl Iterator<Item = Vec3> {
    (0..3).flat_map(move |n| {
        let (from, to) = (corners[n], corners[(n + 1) % 3]);
        // Two triangles run along their edge in opposite ways, and must cut it at the same point.
        let (near, far) = if from.z < to.z { (from, to) } else { (to, from) };
        let cut = (near.z < NEAREST && far.z >= NEAREST).then(|| near.lerp(far, (NEAREST - near.z) / (far.z - near.z)));
        (from.z >= NEAREST).then_some(from).into_iter().chain(cut)
    })
}

impl<'a> Draw<'a> {
    /// Its positions and its indices.
    pub(super) fn mesh(self) -> (&'a [[f32; 3]], &'a [u32]) {
        match self {
            Draw::Ground(Ground { placed, .. }) | Draw::Water(Water { placed, .. }) => {
                (&placed.mesh.positions, &placed.mesh.indices)
            }
            Draw::Part(_, part) => (&part.positions, &part.indices),
        }
    }

    pub(super) fn pose(self) -> Affine3A {
        match self {
            Draw::Ground(Ground { placed: Placed { offset, .. }, .. })
            | Draw::Water(Water { placed: Placed { offset, .. }, .. }) => Affine3A::from_translation(*offset),
            Draw::Part(object, _) => object.pose(),
        }
    }
}

impl Seen {
    pub(super) fn is_sky(self) -> bool {
        self.0 == 0
    }

    /// Which triangle it is.
    pub(super) fn number(self) -> u32 {
        self.0 as u32
    }

    /// The metres ahead, which are infinite for the sky.
    #[inline]
    pub(super) fn depth(self) -> f32 {
        1.0 / f32::from_bits((self.0 >> 32) as u32)
    }
}
