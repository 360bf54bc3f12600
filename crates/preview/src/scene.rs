//! The colour of each sample of a drawn canvas.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use multiversion::multiversion;
use rayon::prelude::*;
use seamkit_contract::math::{self, ramp};
use seamkit_raster::Picture;

use crate::fragment::{self, Fragment, Solids};
use crate::framing::{Framing, SUPERSAMPLING, Surround};
use crate::layer::{self, Drawn};
use crate::light::{self, Light, PATTERNS};
use crate::open_sea::Fade;
use crate::run::{RUN, Run, Vectors, any, choose, each};
use crate::water::{self, Bed, Water};
use crate::{View, sky, tone};

const HAZE: Vec3 = vec3(0.50, 0.66, 0.86);
const ZENITH: Vec3 = vec3(0.20, 0.42, 0.80);
/// The backdrop at the top of the picture and at the bottom.
const BACKDROP: [Vec3; 2] = [vec3(0.36, 0.52, 0.72), vec3(0.74, 0.76, 0.76)];
/// What a shadow leaves of the backdrop.
const SHADOW: Vec3 = vec3(0.62, 0.66, 0.76);
/// So many rows of pixels are lit together, a run at a time, while what they read of the maps is in the cache.
const BAND: usize = 8;

/// A canvas with all its chunks drawn, ready to be lit.
pub(crate) struct Scene<'a> {
    framing: &'a Framing<'a>,
    solids: Drawn<Fragment>,
    water: Drawn,
    light: Light,
    /// The level of the open sea, and the fade into it.
    open_sea: Option<(f32, Fade)>,
}

/// One sample from each of a run of pixels along a row. What a sample does not show is worked out too, often as NaN,
/// and then passed over.
#[derive(Clone, Copy)]
struct Samples {
    /// The centre of the first.
    first: Vec2,
    /// Their number within a pixel.
    pattern: usize,
}

impl Samples {
    #[inline(always)]
    fn place(self, n: usize) -> Vec2 {
        vec2(self.first.x + (n * SUPERSAMPLING) as i32 as f32, self.first.y)
    }
}

impl<'a> Scene<'a> {
    pub(crate) fn new(
        framing: &'a Framing<'a>,
        solids: Drawn<Fragment>,
        [water, from_sun, from_above]: [Drawn; 3],
    ) -> Scene<'a> {
        let open_sea = match framing.surround {
            Surround::Sea(level) => Some((level, Fade::new(framing))),
            Surround::Table | Surround::Land(_) => None,
        };
        Scene { framing, solids, water, light: Light::new(from_sun, from_above), open_sea }
    }

    pub(crate) fn picture(&self) -> Picture {
        let [width, height] = self.framing.camera.size.map(|samples| samples / SUPERSAMPLING);
        let mut pixels = vec![[0; 3]; width * height];
        pixels.par_chunks_mut(BAND * width).enumerate().for_each(|(n, band)| {
            for x in (0..width).step_by(RUN) {
                for (y, row) in (n * BAND..).zip(band.chunks_mut(width)) {
                    develop(self, x, y, &mut row[x..width.min(x + RUN)]);
                }
            }
        });
        Picture::new(width as u32, height as u32, pixels)
    }
}

/// Fills a run of pixels from `x`, `y` on.
#[multiversion(targets("x86_64+avx2"))]
fn develop(scene: &Scene, x: usize, y: usize, pixels: &mut [[u8; 3]]) {
    let mut mean = Vectors::default();
    for pattern in 0..PATTERNS {
        let (x, y) = (x * SUPERSAMPLING + pattern % SUPERSAMPLING, y * SUPERSAMPLING + pattern / SUPERSAMPLING);
        let light = shade(scene, x, y, pattern);
        for n in 0..RUN {
            mean.set(n, mean.at(n) + tone::compress(light.at(n)) / PATTERNS as f32);
        }
    }
    tone::encode_run(&mean, x, y, pixels);
}

/// The light of the samples from `x`, `y` on.
#[multiversion(targets("x86_64+avx2"))]
fn shade(scene: &Scene, x: usize, y: usize, pattern: usize) -> Vectors {
    let (camera, samples) = (scene.framing.camera, Samples { first: vec2(x as f32, y as f32) + 0.5, pattern });
    let open_sea = scene.open_sea.as_ref().and_then(|(level, _)| camera.nearness_of_level(samples.first, *level));
    let (solids, inland) = (fragment::solids(&scene.solids, x, y), scene.water.run(x, y));
    if solids.is_none() && inland.is_none() && open_sea.is_none() {
        return backdrop(scene, samples);
    }
    let mut ranks = [0; RUN];
    inland.into_iter().for_each(|run| ranks.iter_mut().zip(run).for_each(|(slot, rank)| *slot = rank));
    let level = open_sea.unwrap_or(f32::NEG_INFINITY);
    let water = each(|n| math::max(layer::nearness(ranks[n]), level));
    let (solid, mut light) = match &solids {
        Some(solids) => (solids.nearness, lit(scene, samples, solids)),
        None => ([f32::NEG_INFINITY; RUN], Vectors::default()),
    };
    if any(|n| water[n] > solid[n]) {
        let surface = each(|n| if water[n] > solid[n] { water[n] } else { f32::NAN });
        let wet = wet(scene, samples, &surface, solids.as_ref(), &light);
        light = Vectors::of(|n| choose(water[n] > solid[n], wet.at(n), light.at(n)));
    }
    let nearness = each(|n| math::max(solid[n], water[n]));
    haze(scene, samples, &nearness, &mut light);
    if any(|n| nearness[n] == f32::NEG_INFINITY) {
        let backdrop = backdrop(scene, samples);
        light = Vectors::of(|n| choose(nearness[n] == f32::NEG_INFINITY, backdrop.at(n), light.at(n)));
    }
    light
}

/// The light that leaves solids.
#[multiversion(targets("x86_64+avx2"))]
fn lit(scene: &Scene, samples: Samples, solids: &Solids) -> Vectors {
    let (camera, is_map) = (scene.framing.camera, scene.framing.view == View::Map);
    let points = Vectors::of(|n| camera.unproject(samples.place(n), solids.nearness[n]));
    let relief = if is_map { light::relief(&scene.light, &points, samples.pattern) } else { [1.0; RUN] };
    let light = light::on(&scene.light, &points, &solids.normals, samples.pattern);
    Vectors::of(|n| solids.colours.at(n) * light.at(n) * relief[n])
}

/// The light that leaves water of this nearness. `light` is that which leaves the `solids` under it.
#[multiversion(targets("x86_64+avx2"))]
fn wet(scene: &Scene, samples: Samples, nearness: &Run, solids: Option<&Solids>, light: &Vectors) -> Vectors {
    let (camera, sea) = (scene.framing.camera, scene.framing.base.sea_level.unwrap_or(f32::NEG_INFINITY));
    let points = Vectors::of(|n| camera.unproject(samples.place(n), nearness[n]));
    let pixel = each(|n| SUPERSAMPLING as f32 / (camera.scale * (1.0 + nearness[n] * camera.convergence)));
    let water = Water {
        rays: Vectors::of(|n| camera.ray(samples.place(n))),
        inland: each(|n| ramp(points.at(n).y - sea - 0.05 * pixel[n], 0.0, 0.6)),
        sunshine: light::sunshine(&scene.light, &points, &Vectors::of(|_| Vec3::Y), samples.pattern),
        points,
        pixel,
    };
    let Some(Solids { nearness, normals, .. }) = solids else { return water::light(&water, None, scene.light.sun()) };
    let below = Vectors::of(|n| camera.unproject(samples.place(n), nearness[n]));
    let bed = Bed {
        light,
        depth: each(|n| math::max(water.points.at(n).y - below.at(n).y, 0.0)),
        slope: each(|n| normals.at(n).xz().length() / math::max(normals.at(n).y, 0.3)),
        shown: scene.open_sea.as_ref().map_or([1.0; RUN], |(_, fade)| each(|n| fade.at(below.at(n)))),
    };
    water::light(&water, Some(&bed), scene.light.sun())
}

/// Haze grows with distance as a share of the camera's, so it is as light on a large world as on a small one.
#[multiversion(targets("x86_64+avx2"))]
fn haze(scene: &Scene, samples: Samples, nearness: &Run, light: &mut Vectors) {
    let camera = scene.framing.camera;
    if let Surround::Land(reach) = scene.framing.surround {
        for n in (0..RUN).filter(|&n| nearness[n].is_finite()) {
            let sight = camera.unproject(samples.place(n), nearness[n]) - camera.eye();
            light.set(n, sky::through_air(light.at(n), sight, reach, scene.light.sun()));
        }
    } else if scene.framing.view != View::Map {
        for (n, nearness) in nearness.iter().enumerate() {
            let far = math::max(0.2 - nearness * camera.convergence, 0.0) * (1.0 / 1.2);
            light.set(n, light.at(n).lerp(HAZE, far * far * (0.22 + 0.78 * far * far)));
        }
    }
}

/// The sky over the open sea, or else the table with the world's shadow on it.
#[multiversion(targets("x86_64+avx2"))]
fn backdrop(scene: &Scene, samples: Samples) -> Vectors {
    let (framing, camera) = (scene.framing, scene.framing.camera);
    if framing.is_landscape() {
        return Vectors::of(|n| sky::light(camera.ray(samples.place(n)), scene.light.sun()));
    }
    if scene.open_sea.is_some() {
        return Vectors::of(|n| HAZE.lerp(ZENITH, math::clamp(4.0 * camera.ray(samples.place(n)).y, 0.0, 1.0)));
    }
    let plain = BACKDROP[0].lerp(BACKDROP[1], samples.first.y / camera.size[1] as f32);
    let table = camera.nearness_of_level(samples.first, framing.floor).filter(|_| framing.view == View::Oblique);
    let Some(nearness) = table else { return Vectors::of(|_| plain) };
    let points = Vectors::of(|n| camera.unproject(samples.place(n), nearness));
    let sunshine = light::sunshine(&scene.light, &points, &Vectors::of(|_| Vec3::Y), samples.pattern);
    Vectors::of(|n| plain * SHADOW.lerp(Vec3::ONE, sunshine[n]))
}
