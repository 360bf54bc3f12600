//! A camera that stands in the land and sees it out to the horizon.

use glam::{Vec2, Vec3, vec2, vec3};
use seamkit_contract::{ChunkPos, Point};
use seamkit_world::{Extent, FarPlace, World};

use crate::Preview;
use crate::base_heights::{BaseHeights, CHUNK};
use crate::far;
use crate::framing::{self, Framing, SUN_ASIDE, SUPERSAMPLING, Surround};
use crate::lens::Lens;

/// Half of the picture's width, for each metre ahead: a field of view of 62 degrees.
const SPREAD: f32 = 0.6;
/// The camera's distance from its target, in sides of the world.
const DISTANCE: f32 = 0.7;
/// The target lies this share of the way down the picture, or higher if the sky would take more than the next.
const TARGET_ROW: f32 = 0.58;
const MOST_SKY: f32 = 0.27;
/// The land beyond the target that shows: this share of the world's side, and at least so many metres.
const BEYOND: (f32, f32) = (0.9, 20_000.0);
/// The most pixels that a cell of a far tile spans, until the finest is reached.
const CELL_PIXELS: f32 = 2.4;
/// The sun's height in degrees. It is low, so that plains show their swell.
const SUN_HEIGHT: f32 = 23.0;
const COARSEST: u32 = 256;
/// Chunks are built out to so many of the camera's distances, and no further than so many metres.
const NEAR: (f32, f32) = (6.0, 3600.0);
/// Metres above the target that ground may lie, to find what can show and cast shadows.
const RELIEF: f32 = 700.0;

/// Frames the land round the middle of a world, or round the point to look at.
pub(crate) fn framing<'a>(preview: &Preview, world: &'a World) -> Framing<'a> {
    let Extent { at, size } = world.extent();
    let middle = at.origin().offset(size[0] as f32 * CHUNK / 2.0, size[1] as f32 * CHUNK / 2.0);
    let point = preview.look_at.map_or(middle, |[x, z]| Point::new(x, z));
    let base = BaseHeights::unmeasured(world, point.chunk().origin());
    let side = CHUNK * size[0].max(size[1]) as f32 / preview.zoom;
    let distance = (DISTANCE * side).clamp(20.0, 50_000.0);
    let mut camera = camera(preview, &base, point, distance);
    let reach = distance + (BEYOND.0 * distance / DISTANCE).max(BEYOND.1);
    let ahead = flat(-camera.back).normalize_or(flat(-camera.down));
    let end = camera.project(camera.target + vec3(ahead.x, 0.0, ahead.y) * (0.85 * reach - distance));
    camera.centre.y -= (end.y - MOST_SKY * camera.size[1] as f32).max(0.0);
    let sight = Sight { base: &base, camera: &camera, reach, near: (NEAR.0 * distance).min(NEAR.1) };

    let (mut far, mut chunks) = (Vec::new(), Vec::new());
    let eye = camera.eye();
    let first = far::holding(base.origin.offset(eye.x - reach, eye.z - reach).chunk(), COARSEST);
    let (count, stride) = ((2.0 * reach) as i32 / first.size() as i32 + 2, 1 << first.level());
    for n in 0..count * count {
        let corner = first.corner().offset(n % count * stride, n / count * stride);
        sight.divide(FarPlace::holding(corner, first.level()), &mut far, &mut chunks);
    }
    chunks.sort_unstable();

    // Shadows are cast out to where they are too hazy or too small to matter.
    let shaded = (4.0 * distance).min(reach);
    let rim = [-SPREAD, SPREAD].map(|way| flat(eye) + (ahead + way * flat(camera.right)) * shaded);
    let height = RELIEF.min(distance);
    let lit = [flat(eye), rim[0], rim[1]]
        .into_iter()
        .flat_map(|at| [-height, height].map(|up| vec3(at.x, camera.target.y + up, at.y)));
    let samples = (2 * camera.size[0] * camera.size[1]).clamp(1 << 16, 1 << 24);
    let sun = Lens::facing(preview.azimuth + SUN_ASIDE, SUN_HEIGHT).covering(lit.clone(), samples);
    let overhead = Lens::facing(0.0, 90.0).covering(lit, samples / 4);
    Framing {
        base,
        view: preview.view,
        camera,
        sun,
        overhead,
        surround: Surround::Land(reach),
        floor: 0.0,
        chunks,
        far,
    }
}

/// The camera at the tilt that was asked for, or as much steeper as lets it see the target over the land between.
fn camera(preview: &Preview, base: &BaseHeights, point: Point, distance: f32) -> Lens {
    let surface = |ground: Vec3| ground.with_y(base.sea_level.map_or(ground.y, |sea| ground.y.max(sea)));
    let (target, size) = (surface(base.on_base(point)), framing::perspective_size(preview));
    let lens = |tilt: f32| Lens {
        target,
        convergence: 1.0 / distance,
        scale: size[0] as f32 / (2.0 * SPREAD * distance),
        centre: vec2(size[0] as f32 / 2.0, size[1] as f32 * TARGET_ROW),
        size,
        ..Lens::facing(preview.azimuth, tilt)
    };
    let is_clear = |lens: &Lens| {
        (4..=12).all(|step| {
            let at = target + lens.back * (distance * step as f32 / 12.0);
            surface(base.near_base(base.origin.offset(at.x, at.z))).y + 0.04 * distance + 10.0 < at.y
        })
    };
    let tilts = (0..45).map(|step| (preview.tilt + 2.0 * step as f32).min(90.0));
    tilts.map(lens).find(is_clear).unwrap_or_else(|| lens(90.0))
}

/// What a camera sees, and how finely.
struct Sight<'a> {
    base: &'a BaseHeights<'a>,
    camera: &'a Lens,
    /// The metres out to which land is drawn, and out to which it is drawn from chunks.
    reach: f32,
    near: f32,
}

impl Sight<'_> {
    /// Adds a tile if it shows, or else the finer tiles or the chunks that it needs in its place.
    fn divide(&self, place: FarPlace, far: &mut Vec<FarPlace>, chunks: &mut Vec<ChunkPos>) {
        let Some(away) = self.distance(place.corner(), 1 << place.level()) else { return };
        let is_finest = place.pitch() == FarPlace::FINEST_PITCH;
        let pixel = away * SUPERSAMPLING as f32 * self.camera.convergence / self.camera.scale;
        if is_finest && away < self.near {
            chunks.extend(place.extent().chunks().filter(|&pos| pos.in_range() && self.distance(pos, 1).is_some()));
        } else if !is_finest && (away < self.near || place.pitch() as f32 > CELL_PIXELS * pixel) {
            place.children().for_each(|child| self.divide(child, far, chunks));
        } else {
            far.push(place);
        }
    }

    /// The least metres from the camera to a square of chunks, unless none of that can show.
    fn distance(&self, corner: ChunkPos, chunks: i32) -> Option<f32> {
        let (Lens { right, down, back, target, size, centre, scale, convergence }, eye) =
            (*self.camera, self.camera.eye());
        let (least, side) = (self.base.offset(corner), chunks as f32 * CHUNK);
        let nearest = flat(eye).clamp(flat(least), flat(least) + side);
        let relief = RELIEF.min(0.5 * nearest.distance(flat(target)) + 60.0);
        let away = vec3(nearest.x, (target.y + relief).min(eye.y), nearest.y).distance(eye);
        // The margin holds ground that only casts a shadow into the picture.
        let (margin, below) = (0.1 / convergence, (size[1] as f32 - centre.y) * convergence / scale);
        let points = (0..8).map(|n| {
            least
                + vec3(
                    (n & 1) as f32 * side,
                    target.y + relief * ((n >> 2) as f32 * 2.0 - 1.0),
                    (n >> 1 & 1) as f32 * side,
                )
                - eye
        });
        let outwards = [right + back * SPREAD, back * SPREAD - right, down + back * below];
        let is_beyond = |way: &Vec3| points.clone().all(|point| point.dot(*way) > margin);
        (nearest.distance(flat(eye)) < self.reach && !outwards.iter().any(is_beyond)).then_some(away)
    }
}

fn flat(point: Vec3) -> Vec2 {
    vec2(point.x, point.z)
}
