//! The pictures that colour an FBX in programs whose materials do not read vertex colours, such as Blender.

use glam::{Vec2, Vec3};
use seamkit_contract::{CHUNK_SIZE, ChunkPos, Colour};
use seamkit_raster::encode;
use seamkit_world::Mesh;

use crate::frame::Frame;
use crate::scene::{self, Kind, WATER};

/// The pixels along a chunk in a small world: one for each cell of the finest pitch.
const FINEST: usize = 128;
/// The pixels that carry on each edge of a colour map, so that its repeat does not bleed into the ground.
const MARGIN: usize = 2;
/// The most pixels along a colour map, less its margins, which bounds its memory. A larger world gets fewer a chunk.
const LARGEST: usize = 4096;
/// The palette has so many levels of each channel: a square of red and green for each blue.
const LEVELS: usize = 32;
/// The palette's squares along its width.
const SQUARES_ACROSS: usize = 8;
const PALETTE_SIZE: [usize; 2] = [LEVELS * SQUARES_ACROSS, LEVELS * LEVELS / SQUARES_ACROSS];

/// A PNG, and how it lies on its meshes: it repeats, and is read at `uv * scale`.
///
/// It has no offset, because importers disagree on whether that applies before the scale or after it.
pub(super) struct Texture {
    pub png: Vec<u8>,
    pub scale: [f64; 2],
}

/// The ground's colour from above, over chunks whose UVs run on without a jump.
pub(super) struct ColourMap {
    /// What [`Frame::whole_repeats`] gives for each of its chunks.
    pub whole_repeats: [f64; 2],
    /// The least and the greatest x and z of its chunks.
    corners: [ChunkPos; 2],
    /// The pixels along a chunk.
    side: usize,
    chunks: Vec<(ChunkPos, Vec<Colour>)>,
}

impl ColourMap {
    /// An empty map that will hold the chunk at `pos`.
    pub(super) fn new(frame: &Frame, pos: ChunkPos) -> ColourMap {
        ColourMap { whole_repeats: frame.whole_repeats(pos), corners: [pos; 2], side: FINEST, chunks: Vec::new() }
    }

    pub(super) fn add(&mut self, pos: ChunkPos, ground: &Mesh) {
        let [low, high] = self.corners;
        self.corners =
            [ChunkPos::new(low.x.min(pos.x), low.z.min(pos.z)), ChunkPos::new(high.x.max(pos.x), high.z.max(pos.z))];
        while self.size().into_iter().any(|pixels| pixels > LARGEST) {
            self.chunks.iter_mut().for_each(|(_, pixels)| *pixels = halved(pixels, self.side));
            self.side /= 2;
        }
        self.chunks.push((pos, from_above(ground, self.side)));
    }

    fn size(&self) -> [usize; 2] {
        let [low, high] = self.corners;
        [high.x - low.x, high.z - low.z].map(|chunks| (chunks as usize + 1) * self.side)
    }

    /// Where there is no chunk it has the mean colour, so that a smaller copy has no dark fringe.
    pub(super) fn texture(&self, frame: &Frame) -> Texture {
        let (low, side, size) = (self.corners[0], self.side, self.size());
        let (columns, filler) = (size[0] / side, scene::mean(self.chunks.iter().flat_map(|it| &it.1).copied()));
        let mut grid = vec![None; columns * (size[1] / side)];
        for (pos, pixels) in &self.chunks {
            grid[(pos.z - low.z) as usize * columns + (pos.x - low.x) as usize] = Some(pixels);
        }
        let period = size.map(|pixels| pixels + 2 * MARGIN);
        let pixels_a_repeat = frame.uv_repeat * side as f64 / f64::from(CHUNK_SIZE);
        // The picture is rolled round until the map's top left corner lies at that corner's UV, where v runs down.
        let [u, v] = [0, 1].map(|axis| low.origin().metres()[axis] / frame.uv_repeat - self.whole_repeats[axis]);
        let corner = [u, v - 1.0].map(|repeats| (repeats * pixels_a_repeat).round() as i64);
        let unrolled = |axis: usize, pixel: usize| {
            let from_margin = (pixel as i64 - corner[axis] + MARGIN as i64).rem_euclid(period[axis] as i64);
            (from_margin as usize).saturating_sub(MARGIN).min(size[axis] - 1)
        };
        let png = encode::srgb_png(period, |x, z| {
            let (x, z) = (unrolled(0, x), unrolled(1, z));
            let chunk = grid[z / side * columns + x / side];
            chunk.map_or(filler, |pixels| pixels[z % side * side + x % side]).channels()
        });
        Texture { png, scale: period.map(|pixels| pixels_a_repeat / pixels as f64) }
    }
}

/// The colour of a chunk's ground at the middle of each of `side` by `side` pixels. A hole has the mean colour.
fn from_above(ground: &Mesh, side: usize) -> Vec<Colour> {
    let mut pixels = vec![scene::mean(ground.colours.iter().copied()); side * side];
    let place = |[x, _, z]: [f32; 3]| Vec2::new(x, z) * (side as f32 / CHUNK_SIZE as f32) - 0.5;
    for corners in ground.triangles().filter(|&corners| faces_up(ground, corners)) {
        let [a, b, c] = corners.map(|index| place(ground.positions[index]));
        let colours = corners.map(|index| Vec3::from(ground.colours[index].channels().map(f32::from)));
        let (first, end) = (a.min(b).min(c).ceil().as_usizevec2(), (a.max(b).max(c) + 1.0).as_usizevec2());
        for (x, z) in (first.y..end.y.min(side)).flat_map(|z| (first.x..end.x.min(side)).map(move |x| (x, z))) {
            let at = Vec2::new(x as f32, z as f32);
            let areas = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - at).perp_dot(from - at));
            if areas.iter().all(|&area| area >= 0.0) {
                let sum = colours[0] * areas[0] + colours[1] * areas[1] + colours[2] * areas[2];
                let [r, g, b] = (sum / areas.iter().sum::<f32>() + 0.5).to_array().map(|code| code as u8);
                pixels[z * side + x] = Colour { r, g, b };
            }
        }
    }
    pixels
}

/// Whether a triangle is part of the surface, and not of a block's sides or underside.
pub(super) fn faces_up(ground: &Mesh, corners: [usize; 3]) -> bool {
    ground.normals[corners[0]][1] > 0.0
}

fn halved(pixels: &[Colour], side: usize) -> Vec<Colour> {
    let corners = (0..side).step_by(2).flat_map(|z| (0..side).step_by(2).map(move |x| z * side + x));
    corners.map(|at| scene::mean([at, at + 1, at + side, at + side + 1].map(|index| pixels[index]))).collect()
}

/// The water's colour and opacity. Blender takes an FBX's opacity from such a picture alone.
pub(super) fn water() -> Texture {
    let [r, g, b] = WATER.channels();
    Texture { png: encode::srgb_png([4; 2], |_, _| [r, g, b, (Kind::Water.opacity() * 255.0) as u8]), scale: [1.0; 2] }
}

/// The picture in which each facet of a stand-in finds its colour.
pub(super) fn palette() -> Texture {
    let png = encode::srgb_png(PALETTE_SIZE, |x, y| {
        let levels = [x % LEVELS, y % LEVELS, y / LEVELS * SQUARES_ACROSS + x / LEVELS];
        levels.map(|level| (level * 256 / LEVELS + 128 / LEVELS) as u8)
    });
    Texture { png, scale: [1.0; 2] }
}

/// The UV of the middle of the [`palette`]'s pixel that is nearest to a colour, with v running up.
pub(super) fn palette_uv(colour: Colour) -> [f32; 2] {
    let [r, g, b] = colour.channels().map(|code| usize::from(code) * LEVELS / 256);
    let pixel = [b % SQUARES_ACROSS * LEVELS + r, b / SQUARES_ACROSS * LEVELS + g];
    let [u, v] = [0, 1].map(|axis| (pixel[axis] as f32 + 0.5) / PALETTE_SIZE[axis] as f32);
    [u, 1.0 - v]
}
