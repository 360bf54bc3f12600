//! A picture from a walker's eyes, out to the horizon.
//!
//! It draws what an engine would: chunks with their materials, props and ground cover near by, and the far view's tiles
//! beyond them. The scene is gathered first, then each sample finds its triangle, and last each pixel is lit.

mod atmosphere;
mod camera;
mod clouds;
mod film;
mod gather;
mod lighting;
mod scene;
mod shadows;
mod surface;
mod visibility;
mod water;

use glam::{DVec3, Vec2, dvec3};
use seamkit_raster::Picture;
use seamkit_world::{ChunkError, Terrain, World};

use self::atmosphere::Atmosphere;
use self::camera::Camera;
use self::gather::Gathering;
use self::lighting::Lighting;
use self::shadows::Shadows;
use self::visibility::Visibility;
use crate::framing::{SUPERSAMPLING, perspective_size};
use crate::lens::Lens;
use crate::{Preview, PreviewError};

/// The metres of the eye above the ground.
const EYE_HEIGHT: f64 = 1.7;
/// Unless told otherwise, the sun stands so many degrees to the left of the view, and so many high.
const SUN: [f32; 2] = [62.0, 24.0];

pub(crate) fn render(
    preview: &Preview,
    world: &World,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Picture, PreviewError> {
    let (eye, depth) = stand(world, preview.eye)?;
    let [azimuth, tilt] = match preview.look_at {
        Some(target) => aim(stand(world, target)?.0 - eye),
        None => [preview.azimuth, preview.tilt],
    };
    let camera =
        Camera::new(azimuth, tilt, preview.zoom, perspective_size(preview).map(|samples| samples / SUPERSAMPLING));
    let [bearing, height] = preview.sun.unwrap_or([azimuth - SUN[0], SUN[1]]);
    let sun = Lens::facing(bearing + 180.0, height);
    let scene = Gathering::new(world, preview, &camera, eye, sun.back).scene(progress)?;

    let sea = world.base().settings().sea_level.map(|level| level - eye.y as f32);
    let grounds = scene.grounds.iter().map(|it| &it.placed).filter(|it| it.centre.length() < 9000.0);
    let valleys = grounds.map(|it| it.centre.y).fold(0.0, f32::min).max(sea.unwrap_or(f32::MIN));
    let variety = Vec2::from([eye.x, eye.z].map(|metres| (metres * 37.0 % 100_000.0) as f32));
    let lighting = Lighting {
        camera: &camera,
        solids: Visibility::of_solids(&camera, &scene),
        waters: Visibility::of_water(&camera, &scene),
        shadows: Shadows::new(&scene, &camera, sun),
        atmosphere: Atmosphere::new(
            preview.sky,
            variety,
            sun.back,
            atmosphere::horizon(world),
            [-sea.unwrap_or(valleys), -valleys],
            depth,
        ),
        eye,
        sea,
    };
    Ok(film::develop(&lighting.pixels(), camera.size))
}

/// The eye of a walker on the ground or on a bridge, and the metres of water over it if it is under any.
fn stand(world: &World, [x, z]: [f64; 2]) -> Result<(DVec3, Option<f32>), PreviewError> {
    let probe = Terrain::new(world.clone()).probe(x, z).map_err(ChunkError::Kit)?;
    let probe = probe.ok_or(PreviewError::Hole { point: [x, z] })?;
    let mut height = probe.deck_height().unwrap_or(probe.height()) + EYE_HEIGHT;
    // An eye in the very surface would see nothing else, so it swims.
    if let Some(level) = probe.water_level().filter(|level| (level - height).abs() < 0.4) {
        height = level + 0.4;
    }
    Ok((dvec3(x, height, z), probe.water_level().map(|level| (level - height) as f32).filter(|&depth| depth > 0.0)))
}

/// The bearing of a vector, and how far it points down, in degrees.
fn aim(way: DVec3) -> [f32; 2] {
    let way = way.as_vec3();
    [(-way.z, way.x), (way.with_y(0.0).length(), -way.y)].map(|(x, z)| seamkit_contract::math::angle(x, z).to_degrees())
}
