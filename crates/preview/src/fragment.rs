//! What the camera's layer keeps of the nearest solid at each sample.

use std::sync::LazyLock;

use glam::{Affine3A, Vec3, Vec3A, vec3};
use multiversion::multiversion;
use seamkit_contract::Colour;
use seamkit_world::{Mesh, PropPart};

use crate::batch::{Batch, Faces};
use crate::layer::{Drawn, Pen, nearness, rank};
use crate::prop_part;
use crate::run::{RUN, Run, Vectors, each, round};

/// The rank of a nearness, the square root of a colour in linear light, and a normal. The root spends a word's ten bits
/// a channel where the eye needs them.
pub(crate) type Fragment = [u32; 3];

/// What a run of samples shows.
pub(crate) struct Solids {
    /// Minus infinity where there is none.
    pub nearness: Run,
    /// In linear light.
    pub colours: Vectors,
    pub normals: Vectors,
}

impl Pen<'_, Fragment> {
    /// Draws a mesh whose origin lies at `offset`, and passes each batch of it on.
    pub(crate) fn draw_mesh(&mut self, mesh: &Mesh, offset: Vec3, mut pass: impl FnMut(&Batch)) {
        let roots = &*ROOTS;
        let colours = Vec::from_iter(mesh.colours.iter().map(|&colour| root(roots, colour)));
        Batch::each_of(&mesh.positions, &mesh.indices, &Affine3A::from_translation(offset), |batch, triangles| {
            self.mark(batch, Faces::Both, |hit| {
                let ([a, b, c], Vec3 { x, y, z }) = (triangles[hit.lane], hit.shares);
                let [a, b, c] = [a as usize, b as usize, c as usize];
                let mix = |a: Vec3A, b: Vec3A, c: Vec3A| a * x + b * y + c * z;
                let normal = mix(mesh.normals[a].into(), mesh.normals[b].into(), mesh.normals[c].into());
                Some([rank(hit.nearness), pack(mix(colours[a], colours[b], colours[c])), pack(normal * 0.5 + 0.5)])
            });
            pass(batch);
        });
    }

    /// Draws a part of a prop, on an instance whose tint is this linear light.
    pub(crate) fn draw_tinted(&mut self, part: &PropPart, pose: &Affine3A, tint: Vec3) {
        Batch::each_of(&part.positions, &part.indices, pose, |batch, triangles| {
            self.mark(batch, Faces::Both, |hit| {
                let corners = triangles[hit.lane].map(|index| index as usize);
                prop_part::is_solid(part, corners, hit.shares).then(|| {
                    let (colour, normal) = prop_part::look(part, corners, hit.shares, tint);
                    let normal = pose.transform_vector3a(normal.into()).normalize_or(Vec3A::Y);
                    [rank(hit.nearness), pack(colour.map(f32::sqrt).into()), pack(normal * 0.5 + 0.5)]
                })
            });
        });
    }

    /// Draws the fronts of triangles that each have one colour and normal, which `look` gives for a lane.
    pub(crate) fn draw_facets(&mut self, batch: &Batch, look: impl Fn(usize) -> (Colour, Vec3A)) {
        let (roots, mut looks) = (&*ROOTS, [None; RUN]);
        self.mark(batch, Faces::Front, |hit| {
            let [colour, normal] = *looks[hit.lane].get_or_insert_with(|| {
                let (colour, normal) = look(hit.lane);
                [pack(root(roots, colour)), pack(normal * 0.5 + 0.5)]
            });
            Some([rank(hit.nearness), colour, normal])
        });
    }
}

/// What a [run](Drawn::run) of samples shows, if any shows a solid.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn solids(drawn: &Drawn<Fragment>, x: usize, y: usize) -> Option<Solids> {
    let [mut ranks, mut colours, mut normals] = [[0; RUN]; 3];
    for (n, fragment) in (0..RUN).zip(drawn.run(x, y)?) {
        [ranks[n], colours[n], normals[n]] = fragment;
    }
    (ranks != [0; RUN]).then(|| Solids {
        nearness: each(|n| nearness(ranks[n])),
        colours: Vectors::of(|n| unpack(colours[n]) * unpack(colours[n])),
        normals: Vectors::of(|n| (unpack(normals[n]) - 0.5).normalize()),
    })
}

/// The square root of the linear light of each sRGB code.
static ROOTS: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|code| Colour { r: code as u8, g: 0, b: 0 }.linear()[0].sqrt()));

#[inline(always)]
fn root(roots: &[f32; 256], Colour { r, g, b }: Colour) -> Vec3A {
    Vec3A::new(roots[usize::from(r)], roots[usize::from(g)], roots[usize::from(b)])
}

/// Three numbers from 0 to 1, in ten bits each.
#[inline(always)]
fn pack(value: Vec3A) -> u32 {
    let steps = value.clamp(Vec3A::ZERO, Vec3A::ONE) * 1023.0;
    round(steps.x) << 20 | round(steps.y) << 10 | round(steps.z)
}

#[inline(always)]
fn unpack(word: u32) -> Vec3 {
    let unit = |shift: u32| (word >> shift & 1023) as f32;
    vec3(unit(20), unit(10), unit(0)) * (1.0 / 1023.0)
}
