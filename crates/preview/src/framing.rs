//! Where the camera and the sun stand, and what surrounds the world.

use glam::{Vec3, vec2, vec3};
use rayon::prelude::*;
use seamkit_contract::{ChunkPos, Contract, Point, Side};
use seamkit_world::{Extent, FarPlace, World};

use crate::base_heights::{BaseHeights, CHUNK, is_border};
use crate::far;
use crate::lens::Lens;
use crate::{Preview, View};

/// Samples along each side of a pixel.
pub(crate) const SUPERSAMPLING: usize = 2;
/// The camera's distance, in radii of the world. Above 2, all of the world is in front wherever it aims.
const DISTANCE: f32 = 3.3;
/// The share of an oblique picture's width or height that the world fills.
const FILL: f32 = 0.95;
/// The share of the way to the world's middle over which a sunken border needs no room in the frame.
const FADED: f32 = 0.12;
/// The depth of earth under the lowest ground, as a share of the world's side. Of a world so wide that its
/// mountains are lower than that, it is a lesser share and some metres.
const PLINTH: [(f32, f32); 2] = [(0.03, 0.0), (0.006, 100.0)];
/// A picture of more chunks than this is drawn from afar: in contract 2, and of a region in contract 1.
const MOST_BUILT: [usize; 2] = [6400, 1 << 16];
/// The most pixels that a cell of a far tile spans, and the fewest metres of a pixel at which one is fine enough.
const FAR_PIXELS: (f32, f32) = (1.45, 3.0);
/// The sun's height above the horizon in degrees: low enough to model gentle hills.
const SUN_HEIGHT: f32 = 30.0;
/// The sun shines along the camera's bearing turned by so many degrees.
pub(crate) const SUN_ASIDE: f32 = 80.0;
/// The share of the border that must lie under the sea for the sea to go on beyond it. With more land on the
/// border, a low coast would look like paper afloat, so the sea is cut through with the rest.
const SEA_BORDER: f32 = 0.8;

/// Everything about a picture that is settled before the first chunk is drawn.
pub(crate) struct Framing<'a> {
    pub base: BaseHeights<'a>,
    pub view: View,
    pub camera: Lens,
    pub sun: Lens,
    pub overhead: Lens,
    pub surround: Surround,
    /// The height at which the world's cut sides end.
    pub floor: f32,
    /// The chunks that show, or shade one that does, in order.
    pub chunks: Vec<ChunkPos>,
    /// The tiles that show in the place of chunks.
    pub far: Vec<FarPlace>,
}

/// What lies beyond the world's border.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Surround {
    /// Open sea at this level.
    Sea(f32),
    /// A plain table, on which the world stands as a model.
    Table,
    /// More land, which is lost in the haze so many metres from the camera.
    Land(f32),
}

impl<'a> Framing<'a> {
    /// Frames the world as a model or a map. `ground` has the lowest and highest ground of the chunks that are known.
    pub(crate) fn new(preview: &Preview, world: &'a World, ground: &[(ChunkPos, [f32; 2])]) -> Framing<'a> {
        let extent = world.extent();
        let look_at = preview.look_at.map(|[x, z]| Point::new(x, z));
        let middle = extent.at.offset(extent.size[0] as i32 / 2, extent.size[1] as i32 / 2);
        let base = BaseHeights::new(world, look_at.map_or(middle, Point::chunk).origin(), ground);
        let surround = surround(&base);
        let [thick, thin] = PLINTH.map(|(share, metres)| share * CHUNK * (world.chunks().len() as f32).sqrt() + metres);
        let floor = base.lowest() - thick.min(thin);
        let (whole, sun_faces) = match preview.view {
            View::Map => (map(preview, &base, extent), 135.0),
            _ => (oblique(preview, &base, surround, floor), preview.azimuth + SUN_ASIDE),
        };
        let camera = close_up(whole, &base, look_at, preview.zoom);
        let foot = if let Surround::Sea(level) = surround { level } else { floor };
        let boxed = |pos, [low, high]: [f32; 2]| {
            let cut = Side::ALL.iter().any(|&side| is_border(world, pos, side));
            base.corners(pos, [if cut { low.min(foot) } else { low }, high])
        };
        let mut seen: Vec<_> = world.chunks().map(|pos| (pos, base.roughly(pos))).collect();
        seen.retain(|&(pos, heights)| camera.sees(boxed(pos, heights)));
        if (1..world.chunks().len() / 2).contains(&seen.len()) {
            seen.par_iter_mut().for_each(|(pos, heights)| *heights = base.closely(*pos));
            seen.retain(|&(pos, heights)| camera.sees(boxed(pos, heights)));
        }
        // The box round the target keeps the lenses sound when the camera sees no chunk at all.
        let spare = [-1.0, 1.0].into_iter().flat_map(|way| Vec3::AXES.map(|axis| camera.target + axis * way));
        let lit = seen.iter().flat_map(|&(pos, heights)| boxed(pos, heights)).chain(spare);
        let samples = (camera.size[0] * camera.size[1]).clamp(1 << 16, 1 << 24);
        let sun = Lens::facing(sun_faces, SUN_HEIGHT).covering(lit.clone(), samples);
        let overhead = Lens::facing(0.0, 90.0).covering(lit, samples / 4);
        let chunks = world.chunks().filter(|&pos| sun.sees(boxed(pos, base.roughly(pos)))).collect();
        Framing { base, view: preview.view, camera, sun, overhead, surround, floor, chunks, far: Vec::new() }
    }

    /// This framing with far tiles in the place of its chunks, if those are many and too small to tell apart.
    pub(crate) fn sparing(self) -> Framing<'a> {
        let (world, pixel) = (self.base.world, SUPERSAMPLING as f32 / self.camera.scale);
        let is_eroded = world.base().contract() > Contract::One;
        let is_many = self.chunks.len() > MOST_BUILT[usize::from(!is_eroded)] && (is_eroded || world.is_region());
        if !is_many || pixel < FAR_PIXELS.1 {
            return self;
        }
        let pitch = 1 << ((FAR_PIXELS.0 * pixel) as u32).clamp(FarPlace::FINEST_PITCH, CHUNK as u32).ilog2();
        Framing { far: far::under(&self.chunks, pitch), chunks: Vec::new(), ..self }
    }

    pub(crate) fn is_landscape(&self) -> bool {
        matches!(self.surround, Surround::Land(_))
    }
}

fn surround(base: &BaseHeights) -> Surround {
    let wet = |level: &f32| base.border.iter().filter(|point| point.y < *level).count() as f32;
    let open = base.sea_level.filter(|level| wet(level) >= SEA_BORDER * base.border.len() as f32);
    open.map_or(Surround::Table, Surround::Sea)
}

/// The samples across and down a picture in perspective.
pub(crate) fn perspective_size(preview: &Preview) -> [usize; 2] {
    let pixels = match (preview.width, preview.height) {
        (Some(width), Some(height)) => [width, height],
        (Some(width), None) => [width, width * 9 / 16],
        (None, Some(height)) => [(height * 16 / 9).min(*Preview::PIXELS.end()), height],
        (None, None) => [1600, 900],
    };
    pixels.map(|pixels| pixels as usize * SUPERSAMPLING)
}

/// The camera that just holds the whole world in perspective.
fn oblique(preview: &Preview, base: &BaseHeights, surround: Surround, floor: f32) -> Lens {
    let foot = if let Surround::Sea(level) = surround { level } else { floor };
    // A border under the open sea has faded away, so the frame can close in on it.
    let middle = base.border.iter().sum::<Vec3>() / base.border.len() as f32;
    let border = base.border.iter().map(|&point| if point.y < foot { point.lerp(middle, FADED) } else { point });
    let sides = border.flat_map(|point| [point.with_y(point.y.max(foot)), point.with_y(foot)]);
    let points = sides.chain(base.summits());
    let [least, most] = [Vec3::min, Vec3::max].map(|pick| points.clone().reduce(pick).unwrap_or_default());
    let (target, convergence) = (least.midpoint(most), 2.0 / (DISTANCE * least.distance(most)));
    let size = perspective_size(preview);
    Lens { target, convergence, ..Lens::facing(preview.azimuth, preview.tilt) }.framing(points, size, FILL)
}

/// The camera whose picture is the world's extent.
fn map(preview: &Preview, base: &BaseHeights, extent: Extent) -> Lens {
    let span = vec2(extent.size[0] as f32, extent.size[1] as f32) * CHUNK;
    let unasked = if preview.width.or(preview.height).is_some() { *Preview::PIXELS.end() } else { 1280 };
    let room = vec2(preview.width.unwrap_or(unasked) as f32, preview.height.unwrap_or(unasked) as f32);
    let scale = (room / span).min_element();
    let size = (span * scale).to_array().map(|pixels| (pixels.round() as usize).max(1) * SUPERSAMPLING);
    let target = base.offset(extent.at) + vec3(span.x / 2.0, base.lowest(), span.y / 2.0);
    let centre = vec2(size[0] as f32, size[1] as f32) / 2.0;
    Lens { target, scale: scale * SUPERSAMPLING as f32, centre, size, ..Lens::facing(0.0, 90.0) }
}

/// Aims and magnifies the camera that holds the whole world. It comes no closer, so it never ends up underground.
fn close_up(whole: Lens, base: &BaseHeights, look_at: Option<Point>, zoom: f32) -> Lens {
    let middle = || base.origin.offset(whole.target.x, whole.target.z);
    let centre = vec2(whole.size[0] as f32, whole.size[1] as f32) / 2.0;
    let Some(point) = look_at.or_else(|| (zoom > 1.0).then(middle)) else {
        return Lens { scale: whole.scale * zoom, centre: centre.lerp(whole.centre, zoom), ..whole };
    };
    Lens { target: base.on_base(point), scale: whole.scale * zoom, centre, ..whole }
}
