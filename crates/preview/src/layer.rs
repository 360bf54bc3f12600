//! A z-buffer that any number of threads draw on at once.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use glam::{Affine3A, Vec2, Vec3, Vec4, vec3};
use seamkit_contract::Colour;
use seamkit_world::{Mesh, PropPart};

use crate::lens::Lens;
use crate::{prop_part, triangle};

/// The nearness of the nearest triangle at each sample of a lens.
///
/// Drawing only ever takes the maximum of two integers, so the order of drawing changes no bit.
pub(crate) struct Layer {
    pub lens: Lens,
    ranks: Vec<AtomicU32>,
}

impl Layer {
    pub(crate) fn new(lens: Lens) -> Layer {
        Layer { lens, ranks: blank(&lens) }
    }

    /// Draws a mesh whose origin lies at `offset`.
    pub(crate) fn draw(&self, mesh: &Mesh, offset: Vec3) {
        each_triangle(&self.lens, mesh, offset, |_, corners| self.fill(corners));
    }

    /// Draws a part of a prop. `points` is room to work in.
    pub(crate) fn draw_part(&self, part: &PropPart, pose: Affine3A, points: &mut Vec<Vec4>) {
        each_solid(&self.lens, part, pose, points, |index, nearness, _, _| self.raise(index, nearness));
    }

    /// Draws a projected triangle.
    #[inline]
    pub(crate) fn fill(&self, corners: [Vec4; 3]) {
        let nearness = vec3(corners[0].z, corners[1].z, corners[2].z);
        triangle::cover(corners, self.lens.size, |index, shares| self.raise(index, nearness.dot(shares)));
    }

    #[inline]
    fn raise(&self, index: usize, nearness: f32) {
        if rank(nearness) > self.ranks[index].load(Relaxed) {
            self.ranks[index].fetch_max(rank(nearness), Relaxed);
        }
    }

    /// The nearness at a sample, or minus infinity where nothing was drawn.
    #[inline]
    pub(crate) fn at(&self, index: usize) -> f32 {
        nearness(self.ranks[index].load(Relaxed))
    }

    /// The nearness of the sample that holds `place` (minus infinity off the grid), and that sample's centre.
    #[inline]
    pub(crate) fn near(&self, place: Vec2) -> (f32, Vec2) {
        let ([width, height], x, y) = (self.lens.size, place.x as i32, place.y as i32);
        let inside = (x as usize) < width && (y as usize) < height;
        let nearness = if inside { self.at(y as usize * width + x as usize) } else { f32::NEG_INFINITY };
        (nearness, Vec2::new(x as f32 + 0.5, y as f32 + 0.5))
    }
}

/// A [`Layer`] that also keeps the colour and the normal of the nearest triangle, each in a word below its rank.
pub(crate) struct Surfaces {
    pub lens: Lens,
    colours: Vec<AtomicU64>,
    normals: Vec<AtomicU64>,
}

/// What one sample of [`Surfaces`] shows.
pub(crate) struct Fragment {
    pub nearness: f32,
    /// In linear light.
    pub colour: Vec3,
    pub normal: Vec3,
}

impl Surfaces {
    pub(crate) fn new(lens: Lens) -> Surfaces {
        Surfaces { lens, colours: blank(&lens), normals: blank(&lens) }
    }

    /// Draws a mesh whose origin lies at `offset`.
    pub(crate) fn draw(&self, mesh: &Mesh, offset: Vec3) {
        let colours: Vec<Vec3> = mesh.colours.iter().map(root).collect();
        each_triangle(&self.lens, mesh, offset, |[a, b, c], corners| {
            let nearness = vec3(corners[0].z, corners[1].z, corners[2].z);
            triangle::cover(corners, self.lens.size, |index, shares| {
                let rank = u64::from(rank(nearness.dot(shares))) << 32;
                if rank | u64::from(u32::MAX) < self.colours[index].load(Relaxed) {
                    return;
                }
                let shares = shares * vec3(corners[0].w, corners[1].w, corners[2].w);
                let shares = shares / shares.element_sum();
                let mix = |a: Vec3, b: Vec3, c: Vec3| a * shares.x + b * shares.y + c * shares.z;
                let normal = mix(mesh.normals[a].into(), mesh.normals[b].into(), mesh.normals[c].into());
                self.colours[index].fetch_max(rank | pack(mix(colours[a], colours[b], colours[c])), Relaxed);
                self.normals[index].fetch_max(rank | pack(normal * 0.5 + 0.5), Relaxed);
            });
        });
    }

    /// Draws a part of a prop, on an instance whose tint is this linear light. `points` is room to work in.
    pub(crate) fn draw_part(&self, part: &PropPart, pose: Affine3A, tint: Vec3, points: &mut Vec<Vec4>) {
        each_solid(&self.lens, part, pose, points, |index, nearness, corners, shares| {
            let (rank, (colour, normal)) =
                (u64::from(rank(nearness)) << 32, prop_part::look(part, corners, shares, tint));
            let normal = pose.transform_vector3(normal).normalize_or(Vec3::Y);
            self.colours[index].fetch_max(rank | pack(colour.map(f32::sqrt)), Relaxed);
            self.normals[index].fetch_max(rank | pack(normal * 0.5 + 0.5), Relaxed);
        });
    }

    /// Draws a projected triangle of one colour and normal, which `look` gives if it covers any sample.
    #[inline]
    pub(crate) fn fill(&self, corners: [Vec4; 3], look: impl Fn() -> (Colour, Vec3)) {
        let (nearness, mut words) = (vec3(corners[0].z, corners[1].z, corners[2].z), None);
        triangle::cover(corners, self.lens.size, |index, shares| {
            let (colour, normal) = *words.get_or_insert_with(|| {
                let (colour, normal) = look();
                (pack(root(&colour)), pack(normal * 0.5 + 0.5))
            });
            let rank = u64::from(rank(nearness.dot(shares))) << 32;
            self.colours[index].fetch_max(rank | colour, Relaxed);
            self.normals[index].fetch_max(rank | normal, Relaxed);
        });
    }

    #[inline]
    pub(crate) fn at(&self, index: usize) -> Option<Fragment> {
        let word = self.colours[index].load(Relaxed);
        (word != 0).then(|| Fragment {
            nearness: nearness((word >> 32) as u32),
            colour: unpack(word) * unpack(word),
            normal: (unpack(self.normals[index].load(Relaxed)) - 0.5).normalize(),
        })
    }
}

/// The square root spends a word's ten bits a channel where the eye needs them.
fn root(colour: &Colour) -> Vec3 {
    Vec3::from(colour.linear().map(f32::sqrt))
}

fn blank<T: Default>(lens: &Lens) -> Vec<T> {
    std::iter::repeat_with(T::default).take(lens.size[0] * lens.size[1]).collect()
}

fn each_triangle(lens: &Lens, mesh: &Mesh, offset: Vec3, mut draw: impl FnMut([usize; 3], [Vec4; 3])) {
    let points: Vec<Vec4> = mesh.positions.iter().map(|&point| lens.project(Vec3::from(point) + offset)).collect();
    mesh.triangles().for_each(|[a, b, c]| draw([a, b, c], [points[a], points[b], points[c]]));
}

/// Visits each sample that a part covers and is not cut out at, with its nearness, its triangle and its shares of that.
fn each_solid(
    lens: &Lens,
    part: &PropPart,
    pose: Affine3A,
    points: &mut Vec<Vec4>,
    visit: impl Fn(usize, f32, [usize; 3], Vec3),
) {
    points.clear();
    points.extend(part.positions.iter().map(|&point| lens.project(pose.transform_point3(point.into()))));
    for corners in (0..part.indices.len() / 3).map(|n| prop_part::corners(&part.indices, n)) {
        let [a, b, c] = [points[corners[0]], points[corners[1]], points[corners[2]]];
        triangle::cover([a, b, c], lens.size, |index, shares| {
            if prop_part::is_solid(part, corners, shares) {
                visit(index, vec3(a.z, b.z, c.z).dot(shares), corners, shares);
            }
        });
    }
}

/// An integer that orders as the nearness does. 0 is left for an empty sample.
#[inline]
fn rank(nearness: f32) -> u32 {
    let bits = nearness.to_bits();
    if nearness.is_sign_negative() { !bits } else { bits | 1 << 31 }
}

#[inline]
fn nearness(rank: u32) -> f32 {
    match rank {
        0 => f32::NEG_INFINITY,
        1..0x8000_0000 => f32::from_bits(!rank),
        _ => f32::from_bits(rank ^ 1 << 31),
    }
}

/// Three numbers from 0 to 1, in ten bits each.
#[inline]
fn pack(value: Vec3) -> u64 {
    let bits = |unit: f32| u64::from(((unit * 1023.0 + 0.5) as u32).min(1023));
    bits(value.x) << 20 | bits(value.y) << 10 | bits(value.z)
}

#[inline]
fn unpack(word: u64) -> Vec3 {
    let unit = |shift: u32| (word as u32 >> shift & 1023) as f32;
    vec3(unit(20), unit(10), unit(0)) * (1.0 / 1023.0)
}
