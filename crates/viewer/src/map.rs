//! The squares of the page's map: shaded pictures from above, of one chunk or of a far tile.

use seamkit_contract::math::{self, ramp};
use seamkit_contract::{CHUNK_SIZE, Chunk, ChunkPos, Colour, rgb};
use seamkit_wire::Packet;
use seamkit_world::{FarGround, FarLook, FarPlace, StandIn};
use serde_json::{Value as Json, json};

use crate::scene::Scene;

/// The metres between the pixels of a far tile.
pub(crate) const PITCHES: [u32; 7] = [8, 16, 32, 64, 128, 256, 512];
/// Pixels along a chunk.
const PIXELS: usize = 64;
/// The unit vector towards the light, which comes from the north-west.
const SUN: [f32; 3] = [-0.5, 0.707, -0.5];
const SHALLOWS: Colour = rgb(0x5cc0cf);
const SEA: Colour = rgb(0x2a6ca3);
const DEEP: Colour = rgb(0x1d4a7c);
const FRESH: Colour = rgb(0x3f8fd0);
const HOLE: Colour = rgb(0x0b1016);

/// The packet of a chunk's picture. One that cannot be built has none.
pub(crate) fn of_chunk(scene: &Scene, pos: ChunkPos) -> Vec<u8> {
    let chunk = scene.terrain.chunk(pos).ok();
    let head = if scene.terrain.contains(pos) { scene.keys.head(pos, chunk.as_deref()) } else { json!({}) };
    let Some(chunk) = chunk else { return packet(head, 0, &[]) };
    let (side, cells, sea) = (chunk.side(), chunk.pitch.cells(), scene.world.base().settings().sea_level);
    let vertex = |at: usize| {
        let [height, level] = [chunk.heights[at], chunk.water[at]].map(|height| height.to_num::<f32>());
        seen(chunk.colours[at], chunk.normals[at], height, level, sea)
    };
    let vertices = Vec::from_iter((0..side * side).map(vertex));
    let pixel = |n: usize| {
        let [x, z] = [n % PIXELS, n / PIXELS].map(|pixel| (pixel as f32 + 0.5) * cells as f32 / PIXELS as f32);
        let (i, j) = (x as usize, z as usize);
        let [north, south] =
            [j, j + 1].map(|row| vertices[row * side + i].mix(vertices[row * side + i + 1], x.fract()));
        Some(if chunk.is_hole(i, j) { HOLE } else { north.mix(south, z.fract()) })
    };
    let mut pixels = Vec::from_iter((0..PIXELS * PIXELS).map(pixel));
    add_crowns(&mut pixels, &chunk);
    packet(head, PIXELS, &pixels)
}

/// The packet of the picture of the far tile that holds a chunk, which is clear outside the world.
pub(crate) fn from_afar(scene: &Scene, corner: ChunkPos, pitch: u32) -> Vec<u8> {
    const CELLS: usize = FarPlace::CELLS;
    let place = FarPlace::holding(corner, (pitch * CELLS as u32 / CHUNK_SIZE as u32).ilog2() as u8);
    let look = FarLook { woods: 1.0, has_canopy: true, has_roads: false, outside: None };
    let Ok(tile) = FarGround::build(&scene.world, place, look) else { return packet(json!({}), 0, &[]) };
    let sea = scene.world.base().settings().sea_level;
    let pixel = |n: usize| {
        let cell = [n % CELLS, n / CELLS];
        let ([x, z], at) = (cell.map(|cell| (cell as u32 * pitch) as i32 / CHUNK_SIZE), tile.index(cell));
        let colour = seen(tile.colours[at], tile.normal(at), tile.heights[at], tile.levels[at], sea);
        scene.terrain.contains(place.corner().offset(x, z)).then_some(colour)
    };
    packet(json!({}), CELLS, &Vec::from_iter((0..CELLS * CELLS).map(pixel)))
}

/// Ground of a colour, lit, and under any water.
fn seen(colour: Colour, normal: [f32; 3], height: f32, level: f32, sea: Option<f32>) -> Colour {
    let sunny: f32 = normal.iter().zip(SUN).map(|(part, sun)| part * sun).sum();
    let (ground, depth) = (lit(colour, 0.45 + 0.78 * math::max(sunny, 0.0)), level - height);
    if depth <= 0.0 {
        ground
    } else if sea.is_some_and(|sea| level < sea + 0.1) {
        let water = SHALLOWS.mix(SEA, ramp(depth, 0.0, 14.0)).mix(DEEP, ramp(depth, 14.0, 120.0));
        ground.mix(water, 0.55 + 0.45 * ramp(depth, 0.0, 12.0))
    } else {
        ground.mix(FRESH.mix(SEA, ramp(depth, 1.0, 8.0)), 0.6 + 0.4 * ramp(depth, 0.0, 0.5))
    }
}

fn lit(colour: Colour, light: f32) -> Colour {
    let [r, g, b] = colour.channels().map(|code| (f32::from(code) * light) as u8);
    Colour { r, g, b }
}

/// Draws what is large enough to cast a shadow, on dry land, as a lit disc.
fn add_crowns(pixels: &mut [Option<Colour>], chunk: &Chunk) {
    for scatter in chunk.scatter.iter().filter(|scatter| scatter.layer.shadow && scatter.layer.depth.is_none()) {
        let model = StandIn::of(scatter.layer.model).mesh(HOLE);
        let reach = model.positions.iter().map(|&[x, _, z]| math::length(x, z)).fold(0.0, math::max);
        for instance in &scatter.instances {
            let ([x, _, z], radius) = (instance.position, 0.85 * reach * instance.scale);
            let span = |middle: f32| (middle - radius) as usize..PIXELS.min((middle + radius) as usize + 1);
            for (i, j) in span(z).flat_map(|j| span(x).map(move |i| (i, j))) {
                let (east, south) = (i as f32 + 0.5 - x, j as f32 + 0.5 - z);
                let crown = lit(instance.tint, 0.8 - 0.22 * (east + south) / math::max(radius, 1.0));
                let cover = (radius + 0.5 - math::length(east, south)).clamp(0.0, 1.0);
                pixels[j * PIXELS + i] = pixels[j * PIXELS + i].map(|ground| ground.mix(crown, cover));
            }
        }
    }
}

fn packet(mut head: Json, side: usize, pixels: &[Option<Colour>]) -> Vec<u8> {
    let mut packet = Packet::default();
    let rgba = pixels.iter().flat_map(|pixel| pixel.map_or([0; 4], |Colour { r, g, b }| [r, g, b, u8::MAX]));
    (head["side"], head["pixels"]) = (json!(side), json!(packet.array(rgba)));
    packet.finish(&head)
}
