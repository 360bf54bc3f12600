//! What a solid is like where a ray meets it.

use std::sync::Arc;

use glam::{DVec3, USizeVec2, Vec2, Vec3, Vec3Swizzles, vec3};
use seamkit_contract::math;
use seamkit_world::{GroundPoint, GroundShader};

use super::scene::{Ground, Placed, Source};
use super::visibility::Draw;
use crate::prop_part;

pub(super) struct Surface {
    /// Metres from the eye.
    pub point: Vec3,
    /// In linear light.
    pub albedo: Vec3,
    /// The unit normal to light it by.
    pub normal: Vec3,
    /// That of the mesh, along which shadows are looked up.
    pub smooth: Vec3,
    pub roughness: f32,
    pub glow: f32,
    pub is_foliage: bool,
}

impl Surface {
    /// The surface of a triangle at a point on it. `pixel` is the radians that a pixel spans, and `eye` is in the world.
    pub(super) fn of(draw: Draw, triangle: usize, point: Vec3, pixel: f32, eye: DVec3) -> Surface {
        let ((positions, indices), pose) = (draw.mesh(), draw.pose());
        let corners = prop_part::corners(indices, triangle);
        let shares = shares(corners.map(|index| pose.transform_point3(positions[index].into())), point);
        let mix =
            |value: &dyn Fn(usize) -> [f32; 3]| (0..3).map(|n| Vec3::from(value(corners[n])) * shares[n]).sum::<Vec3>();
        let plain = |albedo: Vec3, normal: Vec3| {
            let normal = normal.normalize_or(Vec3::Y);
            Surface { point, albedo, normal, smooth: normal, roughness: 1.0, glow: 0.0, is_foliage: false }
        };
        match draw {
            Draw::Part(object, part) => {
                let (albedo, normal) = prop_part::look(part, corners, shares, object.tint);
                Surface { is_foliage: part.is_foliage, ..plain(albedo, object.rotation * normal) }
            }
            Draw::Ground(Ground { source: Source::Tile(tile), placed, shaders }) => {
                let place = (point - placed.offset).xz();
                let texel = tile.texel(place.into(), point.xz().length());
                let (side, cells) = (tile.image.side, place.max(Vec2::ZERO) / tile.place.pitch() as f32);
                let first = cells.as_usizevec2().min(USizeVec2::splat(side - 2));
                let (at, within) = (first.y * side + first.x, cells - first.as_vec2());
                let weights = seamkit_contract::Surface::ALL.iter().map(|&surface| {
                    let weight = |index: usize| f32::from(tile.image.surfaces[index].get(surface));
                    let row = |at: usize| math::mix(weight(at), weight(at + 1), within.x);
                    math::mix(row(at), row(at + side), within.y)
                });
                plain(texel.colour.into(), texel.normal.into()).textured(shaders, weights, pixel, eye)
            }
            Draw::Ground(Ground { source, placed: Placed { mesh, .. }, shaders }) => {
                let painted = plain(mix(&|index| mesh.colours[index].linear()), mix(&|index| mesh.normals[index]));
                let Source::Chunk(chunk) = source else { return painted };
                let weights =
                    chunk.materials().map(|it| (0..3).map(|n| f32::from(it.at(corners[n])) * shares[n]).sum());
                painted.textured(shaders, weights, pixel, eye)
            }
            Draw::Water(_) => plain(Vec3::ZERO, Vec3::Y),
        }
    }

    fn textured(
        self,
        shaders: &[Arc<GroundShader>],
        weights: impl Iterator<Item = f32>,
        pixel: f32,
        eye: DVec3,
    ) -> Surface {
        let Some(first) = shaders.first() else { return self };
        let mut heaviest: [(&GroundShader, f32); 4] = [(first, 0.0); 4];
        for (shader, weight) in shaders.iter().zip(weights) {
            if let Some(place) = heaviest.iter().position(|it| it.1 < weight) {
                heaviest[place..].rotate_right(1);
                heaviest[place] = (shader, weight);
            }
        }
        // A pixel is a long oval on ground that is seen at a slant. This lies between its two widths.
        let (distance, slant) = (self.point.length(), self.normal.dot(self.point).abs() / self.point.length());
        let footprint = 0.7 * distance * pixel / slant.max(0.03).sqrt();
        let point =
            GroundPoint { position: eye + self.point.as_dvec3(), normal: self.normal, paint: self.albedo, footprint };
        let look = GroundShader::shade(&point, &heaviest);
        Surface { albedo: look.albedo, normal: look.normal, roughness: look.roughness, glow: look.glow, ..self }
    }
}

/// The three corners' shares of the point of a triangle that is about nearest to `point`.
fn shares([a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let (normal, [a, b, c]) = ((b - a).cross(c - a), [a - point, b - point, c - point]);
    let areas = vec3(b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal)).max(Vec3::splat(1e-20));
    areas / areas.element_sum()
}
