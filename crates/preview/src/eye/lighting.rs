//! The light of each pixel.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use rayon::prelude::*;
use seamkit_contract::math::{self, ramp};

use super::atmosphere::{Atmosphere, decay};
use super::camera::{Camera, SAMPLES};
use super::film::blurred;
use super::shadows::Shadows;
use super::surface::Surface;
use super::visibility::{Draw, Seen, Visibility};
use super::water::{self, WaterPoint};

/// Light that the ground throws back, and what is left of the sky's under leaves.
const BOUNCE: Vec3 = vec3(0.115, 0.10, 0.07);
const UNDER_LEAVES: Vec3 = vec3(0.70, 0.74, 0.52);
/// Shafts of light are looked for out to so many metres, in so many steps.
const SHAFTS: (f32, usize) = (110.0, 14);

pub(super) struct Lighting<'a> {
    pub camera: &'a Camera,
    pub solids: Visibility<'a>,
    pub waters: Visibility<'a>,
    pub shadows: Shadows,
    pub atmosphere: Atmosphere,
    /// In the world.
    pub eye: DVec3,
    /// The sea's level, in metres above the eye.
    pub sea: Option<f32>,
}

/// A pixel before water mirrors the others in it.
#[derive(Clone, Copy, Default)]
struct Pixel {
    light: Vec3,
    /// How much of each colour it takes from what it mirrors.
    mirrors: Vec3,
    /// The point of the water, and the unit vector along which it mirrors.
    mirror: [Vec3; 2],
}

/// A pixel, with numbers that spread its look-ups among those of its neighbours.
#[derive(Clone, Copy)]
struct Dither {
    x: usize,
    y: usize,
    /// From 0 to 1.
    jitter: f32,
    /// A unit vector.
    turn: Vec2,
}

impl Lighting<'_> {
    pub(super) fn pixels(&self) -> Vec<Vec3> {
        let [width, height] = self.camera.size;
        let each = || (0..width * height).into_par_iter().map(|index| Dither::new(index % width, index / width));
        let (sky, shafts) =
            each().map(|at| (self.atmosphere.background(self.ray(at).normalize(), at.jitter), self.shafts(at))).unzip();
        let [sky, shafts] = [sky, shafts].map(|grainy| blurred(grainy, self.camera.size, 1));
        let first: Vec<Pixel> = each().zip(sky).map(|(at, sky)| self.pixel(at, sky)).collect();
        let mirrored = |(at, it): (Dither, &Pixel)| {
            if it.mirrors == Vec3::ZERO {
                it.light
            } else {
                it.light + it.mirrors * self.mirrored(it.mirror, at, &first)
            }
        };
        each()
            .zip(&first)
            .map(mirrored)
            .zip(blurred(shafts, self.camera.size, 1))
            .map(|(light, shaft)| light + shaft)
            .collect()
    }

    fn ray(&self, at: Dither) -> Vec3 {
        self.camera.ray(vec2(at.x as f32, at.y as f32) + 0.5)
    }

    /// Samples that see the same triangles are lit once.
    fn pixel(&self, at: Dither, sky: Vec3) -> Pixel {
        let mut groups = [([Seen::default(); 2], Vec2::ZERO, 0); SAMPLES * SAMPLES];
        let mut count = 0;
        // The middle sample comes first, and so stands for its group.
        for n in (0..SAMPLES * SAMPLES).map(|n| (n + SAMPLES * SAMPLES / 2) % (SAMPLES * SAMPLES)) {
            let (x, y) = (at.x * SAMPLES + n % SAMPLES, at.y * SAMPLES + n / SAMPLES);
            let (solid, water) = (self.solids.at(x, y), self.waters.at(x, y));
            let seen = [solid, if water > solid { water } else { Seen::default() }];
            let alike = |other: &[Seen; 2]| {
                other[0].number() == solid.number()
                    && other[0].is_sky() == solid.is_sky()
                    && other[1].is_sky() == seen[1].is_sky()
            };
            match groups[..count].iter_mut().find(|group| alike(&group.0)) {
                Some(group) => group.2 += 1,
                None => {
                    (groups[count], count) = ((seen, (vec2(x as f32, y as f32) + 0.5) / SAMPLES as f32, 1), count + 1);
                }
            }
        }
        let (mut pixel, mut total) = (Pixel::default(), 0.0);
        for (n, &(seen, place, samples)) in groups[..count].iter().enumerate() {
            let at = Dither { turn: vec2(-0.737, 0.675).rotate(at.turn).lerp(at.turn, f32::from(n % 2 == 0)), ..at };
            let own = self.sample(seen, self.camera.ray(place), at).unwrap_or(Pixel { light: sky, ..Pixel::default() });
            // A bright sample would otherwise swamp the others, and leave the edge jagged.
            let weight = samples as f32 / (1.0 + own.light.max_element());
            let mirror = if pixel.mirrors == Vec3::ZERO { own.mirror } else { pixel.mirror };
            pixel = Pixel {
                light: pixel.light + own.light * weight,
                mirrors: pixel.mirrors + own.mirrors * weight,
                mirror,
            };
            total += weight;
        }
        Pixel { light: pixel.light / total, mirrors: pixel.mirrors / total, ..pixel }
    }

    /// What one sample sees, unless that is the sky.
    fn sample(&self, [solid, water]: [Seen; 2], ray: Vec3, at: Dither) -> Option<Pixel> {
        let surface = (!solid.is_sky()).then(|| {
            let (draw, triangle) = self.solids.triangle(solid);
            Surface::of(draw, triangle, ray * solid.depth(), 1.0 / self.camera.focal, self.eye)
        });
        let (point, own) = match (water.is_sky(), surface) {
            (true, None) => return None,
            (true, Some(surface)) => {
                let depth = self.atmosphere.depth.map(|depth| depth - surface.point.y);
                (surface.point, Pixel { light: self.lit(&surface, depth, at), ..Pixel::default() })
            }
            (false, bed) => (ray * water.depth(), self.water(water, ray * water.depth(), bed, at)),
        };
        let (clear, air) = self.atmosphere.between(point);
        Some(Pixel { light: own.light * clear + air, mirrors: own.mirrors * clear, ..own })
    }

    /// The light that leaves a surface, which may lie under so many metres of water.
    fn lit(&self, surface: &Surface, depth: Option<f32>, at: Dither) -> Vec3 {
        let (&Surface { point, albedo, normal, smooth, .. }, air) = (surface, &self.atmosphere);
        let (ray, facing) = (point.normalize(), normal.dot(air.sun));
        let (diffuse, lookup) = if surface.is_foliage {
            // Leaves are lit from behind too, most of all against the sun.
            let through = ramp(ray.dot(air.sun), 0.1, 1.0);
            (math::max(0.2 + 0.5 * facing, 0.06) + 0.36 * through * through, air.sun)
        } else {
            (math::max(facing, 0.0) * ramp(smooth.dot(air.sun), -0.08, 0.06), smooth)
        };
        let mut sun =
            if diffuse > 0.0 { self.shadows.sunshine(point, lookup, at.turn) * air.sunshine(point) } else { 0.0 };
        if let Some(depth) = depth.filter(|_| sun > 0.0) {
            sun *= water::caustics(point.xz(), depth, point.length() / self.camera.focal);
        }
        let ([trees, hills], contact) =
            (self.shadows.openness(point, smooth, at.turn), self.unoccluded(point, smooth, at));
        let sky = (air.sunlight * BOUNCE).lerp(air.skylight, 0.55 + 0.45 * normal.y);
        let ambient = sky * UNDER_LEAVES.lerp(Vec3::ONE, trees * trees) * (hills * hills * contact);
        let warm = if surface.is_foliage { vec3(1.0, 0.97, 0.88) } else { Vec3::ONE };
        let direct = air.sunlight * (sun * (0.6 + 0.4 * contact));
        let light = albedo * (direct * warm * diffuse + ambient + 4.0 * surface.glow);
        let light = light + direct * highlight(normal, ray, air.sun, surface.roughness);
        match air.depth.and(depth) {
            Some(depth) => light * decay(vec3(0.03, 0.012, 0.008) * math::clamp(depth, 0.0, 60.0)),
            None => light,
        }
    }

    /// From 0 to 1, how clear a surface is of what lies close before it in the picture.
    fn unoccluded(&self, point: Vec3, normal: Vec3, at: Dither) -> f32 {
        const TAPS: usize = 8;
        let depth = point.dot(self.camera.ahead);
        let (reach, strength) = (0.45 + 0.012 * depth, ramp(depth, 400.0, 100.0));
        let (mut way, mut hidden) =
            (at.turn * math::min(reach * self.camera.focal / depth, 0.08 * self.camera.focal), 0.0);
        for n in 0..if strength > 0.0 { TAPS } else { 0 } {
            way = vec2(-0.737, 0.675).rotate(way);
            let place = vec2(at.x as f32, at.y as f32) + 0.5 + way * ((n as f32 + at.jitter) / TAPS as f32);
            let Some((place, depth)) = self.solid_at(place).filter(|it| it.1.is_finite()) else { continue };
            let towards = self.camera.ray(place) * depth - point;
            let distance = towards.length();
            hidden += math::max(towards.dot(normal) / (distance + 0.02 * reach) - 0.15, 0.0)
                * ramp(distance, 2.5 * reach, reach);
        }
        1.0 / (1.0 + 2.2 * strength * hidden / TAPS as f32)
    }

    /// The middle of the sample at a place in pixels, and the metres ahead of its solid, if it is in the picture.
    fn solid_at(&self, place: Vec2) -> Option<(Vec2, f32)> {
        let [x, y] = [place.x, place.y].map(|pixels| (pixels * SAMPLES as f32) as usize);
        let inside =
            place.min_element() >= 0.0 && x < self.camera.size[0] * SAMPLES && y < self.camera.size[1] * SAMPLES;
        inside.then(|| ((vec2(x as f32, y as f32) + 0.5) / SAMPLES as f32, self.solids.at(x, y).depth()))
    }

    fn water(&self, seen: Seen, point: Vec3, bed: Option<Surface>, at: Dither) -> Pixel {
        let (Draw::Water(water), _) = self.waters.triangle(seen) else { return Pixel::default() };
        let (air, ray, pixel) = (&self.atmosphere, point.normalize(), point.length() / self.camera.focal);
        let depth = bed.as_ref().map_or(100.0, |bed| math::max(point.y - bed.point.y, 0.0));
        let inland = self.sea.map_or(1.0, |sea| ramp(point.y - sea - 0.05 * pixel, 0.0, 0.6));
        let surface = WaterPoint::new(water, point, depth, pixel / ray.y.abs().max(0.01).sqrt(), inland);
        let normal = surface.normal();
        if air.depth.is_some() {
            // From below, the sky shows only through a window overhead.
            let window = ramp(ray.dot(normal) + 2.0 * (normal.x + normal.z), 0.1, 0.75);
            return Pixel { light: vec3(0.03, 0.42, 0.58).lerp(vec3(0.9, 1.5, 1.7), window), ..Pixel::default() };
        }
        let sun = self.shadows.sunshine(point, Vec3::Y, at.turn) * air.sunshine(point);
        let light = air.sunlight * (air.sun.y * (0.3 + 0.7 * sun)) + air.skylight;
        let body = surface.body(bed.map(|bed| (self.lit(&bed, Some(depth), at) * 0.8, depth)), light);
        // Far water is rough with ripples that are too small to draw, so it mirrors less, and more of the high sky.
        let rough = ramp(pixel, 0.05, 6.0) * (1.0 - 0.6 * inland) + 0.25 * (1.0 - inland);
        let grazing = 1.0 - math::clamp(-ray.dot(normal) + 0.13 * rough, 0.0, 1.0);
        let (fresnel, foam) = (0.03 + 0.8 * grazing * grazing * grazing * grazing * grazing, surface.foam());
        let way = ray.reflect(normal);
        let glitter = air.sunlight * (sun * highlight(normal, ray, air.sun, 0.16 + 0.14 * rough));
        Pixel {
            light: (body * (1.0 - fresnel) + glitter).lerp(light * 0.85, foam),
            mirrors: Vec3::splat(fresnel * (1.0 - foam)),
            mirror: [point, way.with_y(way.y.abs() + 0.1 * rough).normalize()],
        }
    }

    /// What a ray from the water meets: something that is in the picture, or else the sky.
    fn mirrored(&self, [point, way]: [Vec3; 2], at: Dither, pixels: &[Pixel]) -> Vec3 {
        const GROWTH: f32 = 1.16;
        let mut along = (0.1 + 0.003 * point.length()) * (1.0 + (GROWTH - 1.0) * at.jitter);
        while along < self.atmosphere.horizon {
            let view = self.camera.view(point + way * along);
            let Some((place, depth)) = self.solid_at(self.camera.place(view)).filter(|_| view.z > 0.1) else { break };
            if depth < view.z && view.z - depth < 0.3 + 2.0 * (GROWTH - 1.0) * along {
                let hit = &pixels[place.y as usize * self.camera.size[0] + place.x as usize];
                if hit.mirrors == Vec3::ZERO {
                    return hit.light;
                }
            }
            along *= GROWTH;
        }
        // Far water is too rough to show a cloud's shape.
        let (air, sharp) = (&self.atmosphere, 0.8 * ramp(point.length(), 1200.0, 100.0));
        if sharp > 0.0 { air.clear_sky(way).lerp(air.sky(way, 16, 0.5), sharp) } else { air.clear_sky(way) }
    }

    /// The sunlight that dust in the near air scatters towards the eye. Shadows cut it into shafts.
    fn shafts(&self, at: Dither) -> Vec3 {
        let (air, [x, y]) = (&self.atmosphere, [at.x, at.y].map(|pixel| pixel * SAMPLES + SAMPLES / 2));
        let ray = self.ray(at);
        let distance = math::min(self.solids.at(x, y).max(self.waters.at(x, y)).depth() * ray.length(), SHAFTS.0);
        let (ray, steps) = (ray.normalize(), SHAFTS.1);
        let (mut lit, mut covered) = (0.0, 0.0);
        for point in (0..steps).map(|n| ray * (distance * (n as f32 + at.jitter) / steps as f32)) {
            if self.shadows.is_lit(point) { lit += 1.0 } else { covered += 1.0 }
        }
        // Only broken light shows, so that open air stays clear.
        let broken = lit / steps as f32 * (0.25 + 0.75 * ramp(covered / steps as f32, 0.0, 0.5));
        air.sunlight * (f32::from(air.has_air) * broken * distance / SHAFTS.0 * 0.034 / (1.18 - ray.dot(air.sun)))
    }
}

/// The share of the sun that a surface mirrors along a ray: GGX, with a dielectric's Fresnel term.
fn highlight(normal: Vec3, ray: Vec3, sun: Vec3, roughness: f32) -> f32 {
    let (half, facing) = ((sun - ray).normalize_or(normal), normal.dot(sun));
    if roughness > 0.85 || facing <= 0.0 {
        return 0.0;
    }
    let (spread, aligned, square) = ((roughness * roughness).max(0.01), normal.dot(half), half.dot(sun).max(0.1));
    let lobe = spread / (aligned * aligned * (spread * spread - 1.0) + 1.0);
    let grazing = (1.0 - square) * (1.0 - square);
    let fresnel = 0.03 + 0.97 * grazing * grazing * (1.0 - square);
    math::min(lobe * lobe * fresnel * facing / (4.0 * square * square), 6.0) * ramp(roughness, 0.85, 0.5)
}

impl Dither {
    fn new(x: usize, y: usize) -> Dither {
        // Interleaved gradient noise, and the R2 sequence: neighbours differ as much as they can.
        let jitter = (52.982_92 * (0.067_110_56 * x as f32 + 0.005_837_15 * y as f32).fract()).fract();
        let angle = std::f32::consts::TAU * (0.754_877_7 * x as f32 + 0.569_840_3 * y as f32).fract();
        Dither { x, y, jitter, turn: vec2(math::cos(angle), math::sin(angle)) }
    }
}
