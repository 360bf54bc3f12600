//! The ground's shader, on the CPU. The viewer's `materials.glsl` is the same, but for its noise.

use std::sync::{Arc, LazyLock};

use glam::{DVec2, DVec3, Vec2, Vec3, Vec4, Vec4Swizzles, dvec2, vec2, vec3};
use seamkit_contract::math::{self, ramp};
use seamkit_contract::{Material, Seed, Surface};

use super::TextureSet;
use super::texel::lights;
use crate::error::AssetError;

/// From afar, a texture is laid again at so many times its scale, and rock once more at the square of that.
const ENLARGED: f64 = 6.3;
/// What a texture's height adds to its material's weight, and the lead that takes all of a point.
const HEIGHT_WEIGHT: f32 = 0.6;
const BLEND_DEPTH: f32 = 0.08;

/// A material, ready to be shaded.
#[derive(Debug)]
pub struct GroundShader {
    /// Each is half the size of the last.
    mips: Vec<Arc<TextureSet>>,
    scale: f64,
    tint: f32,
    is_rock: bool,
}

/// A place on the ground.
#[derive(Clone, Copy, Debug)]
pub struct GroundPoint {
    /// In world metres.
    pub position: DVec3,
    /// The unit normal of the mesh.
    pub normal: Vec3,
    /// The kit's paint, in linear light.
    pub paint: Vec3,
    /// The metres of ground that a pixel spans.
    pub footprint: f32,
}

/// What the ground looks like there.
#[derive(Clone, Copy, Debug)]
pub struct GroundLook {
    /// In linear light.
    pub albedo: Vec3,
    /// A unit vector.
    pub normal: Vec3,
    /// From 0 (a mirror) to 1.
    pub roughness: f32,
    /// From 0 to 1, how much of its albedo it gives off as light of its own.
    pub glow: f32,
}

/// What a material's textures hold at one place.
#[derive(Clone, Copy, Default)]
struct Texel {
    /// Linear colour, and height.
    colour: Vec4,
    /// The normal's lean along the image's right and up, roughness, and glow.
    finish: Vec4,
}

impl GroundShader {
    /// # Errors
    /// As for [`TextureSet::of`].
    pub fn new(material: &Material) -> Result<GroundShader, AssetError> {
        Ok(GroundShader {
            mips: std::iter::successors(Some(TextureSet::of(material)?), |it| it.halved().map(Arc::new)).collect(),
            scale: material.scale.into(),
            tint: material.tint,
            is_rock: material.surface == Surface::Rock,
        })
    }

    /// Blends up to four materials by their weights, which need not sum to 1, and by their textures' heights.
    pub fn shade(point: &GroundPoint, materials: &[(&GroundShader, f32)]) -> GroundLook {
        let materials = &materials[..materials.len().min(4)];
        let total: f32 = materials.iter().map(|(_, weight)| weight).sum();
        let (mut found, mut mean) = ([(Texel::default(), Vec3::ZERO, f32::NEG_INFINITY); 4], Vec3::ZERO);
        // From afar the heights average out, and the blend is by weight alone.
        let depth = math::mix(BLEND_DEPTH, 0.6, ramp(point.footprint, 0.05, 2.0));
        let heaviest = materials.iter().map(|(_, weight)| weight / total).fold(0.0, math::max);
        for (found, &(shader, weight)) in found.iter_mut().zip(materials) {
            let weight = weight / total;
            mean += shader.mean() * weight;
            if weight > 0.01 && weight + HEIGHT_WEIGHT + depth > heaviest {
                let (texel, lean) = shader.projected(point);
                *found = (texel, lean, weight + HEIGHT_WEIGHT * texel.colour.w * ramp(weight, 0.0, 0.2));
            }
        }
        let least = found.iter().map(|it| it.2).fold(f32::NEG_INFINITY, math::max) - depth;
        // The paint is a mix of these materials' colours, so dividing by the same mix of their textures' means gives
        // each its own colour back, right up to the line between them.
        let tint = point.paint / mean.max(Vec3::splat(0.002));
        let (mut albedo, mut leans, mut finish, mut sum) = (Vec3::ZERO, Vec3::ZERO, Vec4::ZERO, 0.0);
        for (&(texel, lean, score), (shader, weight)) in found.iter().zip(materials).filter(|(it, _)| it.2 > least) {
            let share = (score - least) * math::mix(1.0, weight / total, ramp(depth, 0.3, 0.6));
            albedo += texel.colour.xyz() * Vec3::ONE.lerp(tint, shader.tint) * share;
            (leans, finish, sum) = (leans + lean * share, finish + texel.finish * share, sum + share);
        }
        if sum <= 0.0 {
            return GroundLook { albedo: point.paint, normal: point.normal, roughness: 1.0, glow: 0.0 };
        }
        let normal = (point.normal + (leans / sum).reject_from_normalized(point.normal)).normalize();
        GroundLook { albedo: (albedo / sum).min(Vec3::ONE), normal, roughness: finish.z / sum, glow: finish.w / sum }
    }

    fn mean(&self) -> Vec3 {
        self.mips[0].mean.into()
    }

    /// The textures as they are projected along the three axes, with the normal's lean in the world.
    fn projected(&self, point: &GroundPoint) -> (Texel, Vec3) {
        let (DVec3 { x, y, z }, facing) = (point.position, point.normal.abs());
        let shares = (facing - 0.72 * facing.max_element()).max(Vec3::ZERO);
        let shares = shares * shares / shares.length_squared();
        let planes =
            [(dvec2(z, -y), Vec3::Z, Vec3::Y), (dvec2(x, z), Vec3::X, -Vec3::Z), (dvec2(x, -y), Vec3::X, Vec3::Y)];
        let (mut texel, mut lean) = (Texel::default(), Vec3::ZERO);
        for (axis, (place, right, up)) in planes.into_iter().enumerate().filter(|&(axis, _)| shares[axis] > 0.0) {
            // On a cliff the texture is shifted only sideways, so that its strata run on.
            let shift = vec2(0.381, if axis == 1 { 0.618 } else { 0.0 });
            let own = self.layered(place / self.scale, point.footprint / self.scale as f32, shift);
            texel = Texel {
                colour: texel.colour + own.colour * shares[axis],
                finish: texel.finish + own.finish * shares[axis],
            };
            lean += (right * own.finish.x + up * own.finish.y) * shares[axis];
        }
        (texel, lean)
    }

    /// The texture with larger copies laid over it, which take over as it shrinks to its mean. Both values are in repeats.
    fn layered(&self, mut place: DVec2, mut footprint: f32, shift: Vec2) -> Texel {
        let mut texel = self.shuffled(place, footprint, shift);
        // Rock has large forms and so a large scale, which leaves it no grain for a close look.
        let grain = if self.is_rock { 0.7 * ramp(footprint, 0.002, 0.0005) } else { 0.0 };
        if grain > 0.0 {
            texel = self.overlaid(texel, self.shuffled(place * ENLARGED, footprint * ENLARGED as f32, shift), grain);
        }
        let (copies, most) = if self.is_rock { (2, 0.8) } else { (1, 0.45) };
        for _ in 0..copies {
            let strength = most * ramp(footprint, 0.002, 0.02);
            (place, footprint) = (place / ENLARGED, footprint / ENLARGED as f32);
            if strength > 0.0 {
                // Giant blades or cobbles must not be known for what they are.
                let large =
                    self.shuffled(place, if self.is_rock { footprint } else { math::max(footprint, 0.012) }, shift);
                let height = math::mix(texel.colour.w, large.colour.w, 0.6 * strength);
                texel = self.overlaid(texel, large, strength);
                texel.colour.w = height;
            }
        }
        texel
    }

    /// A texel with the colours and the normal of another laid over its own.
    fn overlaid(&self, under: Texel, over: Texel, strength: f32) -> Texel {
        let (colour, mean) = (over.colour.xyz(), self.mean().max(Vec3::splat(0.002)));
        // A texture that keeps its own colours takes only the other's brightness, since red on red would glare.
        let ratio = Vec3::splat(colour.element_sum() / mean.element_sum()).lerp(colour / mean, self.tint);
        let factor = Vec3::ONE.lerp(ratio, strength);
        Texel {
            colour: under.colour * factor.extend(1.0),
            finish: under.finish + (over.finish.xy() * strength).extend(0.0).extend(0.0),
        }
    }

    /// The texture shifted by another amount in each band of a slow noise, so that it never repeats on a grid.
    fn shuffled(&self, place: DVec2, footprint: f32, shift: Vec2) -> Texel {
        if footprint > 0.25 {
            return self.filtered(Vec2::ZERO, 1.0);
        }
        let bands = 5.0 * noise(place * 0.37);
        let (band, within) = (bands as u32 as f32, vec2(fraction(place.x).1, fraction(place.y).1));
        let at = |band: f32| self.filtered(within + shift * band, footprint);
        let across = (bands - band - 0.5) * 4.0;
        if across.abs() >= 1.0 {
            return at(band + f32::from(across > 0.0));
        }
        let (one, other) = (at(band), at(band + 1.0));
        let lead = across + (other.colour.w - one.colour.w) * (1.0 - across.abs());
        one.lerp(other, ramp(lead, -0.2, 0.2))
    }

    /// A trilinear look-up. Both values are in repeats, and the place is not negative.
    fn filtered(&self, place: Vec2, footprint: f32) -> Texel {
        // The bits of a float are its logarithm, straight between the powers of two.
        let level =
            (math::max(footprint * self.mips[0].size as f32, 1.0).to_bits() - (127 << 23)) as f32 / (1 << 23) as f32;
        let at = |level: usize| bilinear(&self.mips[level.min(self.mips.len() - 1)], place);
        let (finer, coarser) = (level as usize, ramp(level - level as u32 as f32, 0.3, 1.0));
        if coarser > 0.0 { at(finer).lerp(at(finer + 1), coarser) } else { at(finer) }
    }
}

impl Texel {
    fn lerp(self, other: Texel, amount: f32) -> Texel {
        Texel { colour: self.colour.lerp(other.colour, amount), finish: self.finish.lerp(other.finish, amount) }
    }
}

fn bilinear(textures: &TextureSet, place: Vec2) -> Texel {
    let (size, linear) = (textures.size, lights());
    let place = (place + 1.0) * size as f32 - 0.5;
    let (i, j) = (place.x as usize, place.y as usize);
    let at = |i: usize, j: usize| {
        let index = (j & (size - 1)) * size + (i & (size - 1));
        let ([r, g, b, height], [x, y, roughness, glow]) =
            (textures.colour_height[index], textures.normal_roughness[index]);
        Texel {
            colour: vec3(linear[usize::from(r)], linear[usize::from(g)], linear[usize::from(b)])
                .extend(f32::from(height) / 255.0),
            finish: (Vec4::new(x.into(), y.into(), roughness.into(), glow.into()) - Vec4::new(128.0, 128.0, 0.0, 0.0))
                * Vec4::new(1.0 / 127.0, 1.0 / 127.0, 1.0 / 255.0, 1.0 / 255.0),
        }
    };
    let (u, v) = (place.x - i as f32, place.y - j as f32);
    at(i, j).lerp(at(i + 1, j), u).lerp(at(i, j + 1).lerp(at(i + 1, j + 1), u), v)
}

/// The whole number under a value, and the rest.
fn fraction(value: f64) -> (i64, f32) {
    let whole = value as i64 - i64::from(value < 0.0);
    (whole, (value - whole as f64) as f32)
}

/// Value noise from 0 to 1, with a bump to each unit.
fn noise(place: DVec2) -> f32 {
    static VALUES: LazyLock<Vec<f32>> = LazyLock::new(|| (0..64 * 64).map(|n| Seed::new(n).unit()).collect());
    let ((i, u), (j, v)) = (fraction(place.x), fraction(place.y));
    let at = |i: i64, j: i64| VALUES[((j & 63) * 64 + (i & 63)) as usize];
    let row = |j: i64| math::mix(at(i, j), at(i + 1, j), ramp(u, 0.0, 1.0));
    math::mix(row(j), row(j + 1), ramp(v, 0.0, 1.0))
}
