//! A chunk cut down to what a picture of a large world shows of it.
//!
//! A build keeps the sketch of each chunk in its record. So a build that resumes, and a merge, draw the whole world
//! without building it again.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use glam::{Quat, Vec3, Vec3A};
use seamkit_contract::{Chunk, ChunkPos, Colour, Side, math};
use seamkit_world::{ChunkError, Mesh, World};
use serde::{Deserialize, Serialize};

use crate::Preview;
use crate::base_heights::{CHUNK, is_border};
use crate::canvas::Canvas;
use crate::instances::{self, Object};
use crate::layer_place::LayerPlace;

/// A smaller world is built again in a moment.
const FEWEST_CHUNKS: usize = 256;
/// The pixels along a picture whose size is not given.
const USUAL_PIXELS: u32 = 1600;
/// The metres along a sketch's cell. With wider ones, rivers would vanish; narrower ones take too much room.
const CELLS: [f32; 3] = [8.0, 4.0, 2.0];
/// The most pixels that a cell spans.
const CELL_PIXELS: f32 = 1.5;
/// An object under this share of a cell is too small for a picture anywhere in it.
const SMALLEST_OBJECT: f32 = 1.0 / 3.0;

/// A height, a normal and a colour.
const VERTEX_BYTES: usize = 9;
/// A position, a scale, a rotation and a tint.
const OBJECT_BYTES: usize = 17;

/// A coarse grid of a chunk's ground and water, and its larger objects.
#[derive(Debug, Serialize, Deserialize)]
pub struct Sketch {
    ground: Packed,
    /// The level at each vertex, or minus infinity at a dry one. It is empty if all are dry.
    water: Packed,
    objects: Vec<(LayerPlace, Packed)>,
}

/// Little-endian items of one length, as Base64.
#[derive(Debug, Serialize, Deserialize)]
struct Packed(String);

impl Sketch {
    /// The cells along a chunk's sketch, if this world is so large that sketches give nearly as good a picture.
    pub fn cells(preview: &Preview, world: &World) -> Option<usize> {
        let pixels = preview.width.unwrap_or(USUAL_PIXELS).max(preview.height.unwrap_or(0)) as f32 * preview.zoom;
        let widest = CELL_PIXELS * CHUNK * (world.chunks().len() as f32).sqrt() / pixels;
        let cell = CELLS.into_iter().find(|&cell| cell <= widest && world.chunks().len() >= FEWEST_CHUNKS)?;
        // All sketches have one grid, so that they meet.
        Some(world.blocks().map(|(block, _)| block.pitch().cells()).fold((CHUNK / cell) as usize, usize::min))
    }

    /// The sketch of a chunk, unless that has a hole.
    pub fn of(world: &World, chunk: &Chunk, cells: usize) -> Option<Sketch> {
        if chunk.has_holes() {
            return None;
        }
        let step = chunk.pitch.cells() / cells;
        let grid = || (0..=cells).flat_map(|j| (0..=cells).map(move |i| (j * chunk.side() + i) * step));
        let normals = Vec::from_iter(chunk.normals.iter().map(|&normal| Vec3A::from(normal)));
        let colours = Vec::from_iter(chunk.colours.iter().map(|it| Vec3A::new(it.r.into(), it.g.into(), it.b.into())));
        let vertex = |index: usize| {
            let [a, b, c, d] = chunk.heights[index].to_num::<f32>().to_le_bytes();
            let [normal, colour] = [&normals, &colours].map(|values| filtered(values, chunk.side(), index, step));
            let [red, green, blue] = colour.to_array().map(|channel| (channel + 0.5) as u8);
            [a, b, c, d, narrow(normal.x), narrow(normal.z), red, green, blue]
        };
        let level = |index| if chunk.is_wet(index) { chunk.water[index].to_num() } else { f32::NEG_INFINITY };
        let has_water = grid().any(|index| chunk.is_wet(index));
        let objects = chunk.scatter.iter().filter_map(|scatter| {
            let least_scale = SMALLEST_OBJECT * CHUNK / cells as f32 / instances::size(&scatter.layer);
            let large =
                Packed::of(scatter.instances.iter().filter(|it| it.scale >= least_scale).map(|it| pack(it.into())));
            Some((LayerPlace::of(world, chunk.pos, &scatter.layer)?, large)).filter(|(_, large)| !large.0.is_empty())
        });
        Some(Sketch {
            ground: Packed::of(grid().map(vertex)),
            water: Packed::of(grid().filter(|_| has_water).map(|index| f32::to_le_bytes(level(index)))),
            objects: objects.collect(),
        })
    }

    /// Draws a chunk from its sketch of so many cells. It builds the chunk only for what the `known` sketch lacks.
    pub fn draw(canvas: &Canvas, pos: ChunkPos, cells: usize, known: Option<&Sketch>) -> Result<(), ChunkError> {
        let (world, offset) = (canvas.world(), canvas.framing.base.offset(pos));
        let is_drawn = known.is_some_and(|sketch| canvas.draw_sketch(sketch, pos, cells, offset));
        if is_drawn && !Side::ALL.iter().any(|&side| is_border(world, pos, side)) {
            return Ok(());
        }
        let chunk = world.chunk(pos)?;
        if is_drawn || Sketch::of(world, &chunk, cells).is_some_and(|it| canvas.draw_sketch(&it, pos, cells, offset)) {
            canvas.draw_cuts(&chunk, offset);
        } else {
            canvas.draw(&[chunk]);
        }
        Ok(())
    }

    /// Its ground, if that has so many cells a side.
    fn ground(&self, cells: usize) -> Option<Mesh> {
        let (side, cell, mut mesh) = (cells + 1, CHUNK / cells as f32, Mesh::default());
        for (n, [a, b, c, d, x, z, red, green, blue]) in self.ground.items::<VERTEX_BYTES>().into_iter().enumerate() {
            let [x, z] = [x, z].map(widen);
            mesh.positions.push([(n % side) as f32 * cell, f32::from_le_bytes([a, b, c, d]), (n / side) as f32 * cell]);
            mesh.normals.push([x, math::max(1.0 - x * x - z * z, 0.0).sqrt(), z]);
            mesh.colours.push(Colour { r: red, g: green, b: blue });
        }
        let (side, corners) = (side as u32, (0..cells * cells).map(|cell| (cell + cell / cells) as u32));
        mesh.indices = corners.flat_map(|at| [at, at + side, at + side + 1, at, at + side + 1, at + 1]).collect();
        (mesh.positions.len() == (cells + 1) * (cells + 1)).then_some(mesh)
    }

    /// The water over each triangle of its ground that has a wet corner. At a dry corner it stays under the ground.
    fn water(&self, ground: &Mesh) -> Mesh {
        let (levels, mut mesh) =
            (Vec::from_iter(self.water.items().into_iter().map(f32::from_le_bytes)), Mesh::default());
        for corners in ground.triangles().take_while(|_| levels.len() == ground.positions.len()) {
            let highest = corners.iter().map(|&index| levels[index]).fold(f32::NEG_INFINITY, math::max);
            if highest.is_finite() {
                mesh.positions.extend(corners.map(|index| {
                    let [x, y, z] = ground.positions[index];
                    [x, if levels[index].is_finite() { levels[index] } else { math::min(highest, y) }, z]
                }));
            }
        }
        mesh.indices = (0..mesh.positions.len() as u32).collect();
        mesh
    }
}

impl Canvas<'_> {
    /// Draws a sketch if it has so many cells, and says whether it has.
    fn draw_sketch(&self, sketch: &Sketch, pos: ChunkPos, cells: usize, offset: Vec3) -> bool {
        let Some(ground) = sketch.ground(cells) else { return false };
        self.draw_solid(&ground, offset);
        self.water.draw(&sketch.water(&ground), offset);
        for (place, objects) in sketch.objects.iter().filter(|_| self.scatter) {
            if let Some(layer) = place.layer(self.world(), pos) {
                instances::draw_objects(self, layer, objects.items().into_iter().map(unpack), offset);
            }
        }
        true
    }
}

impl Packed {
    fn of<const N: usize>(items: impl Iterator<Item = [u8; N]>) -> Packed {
        Packed(BASE64.encode(Vec::from_iter(items).as_flattened()))
    }

    fn items<const N: usize>(&self) -> Vec<[u8; N]> {
        BASE64.decode(&self.0).unwrap_or_default().as_chunks().0.to_vec()
    }
}

/// The value that a vertex of a sketch takes, where it stands for `step` of the chunk's cells each way.
///
/// The vertex's own would turn a fine pattern, such as coral, into speckle. The mean round it would come out dull,
/// since triangles blur it again. So the mean is sharpened against that of a square twice as wide.
fn filtered(values: &[Vec3A], side: usize, index: usize, step: usize) -> Vec3A {
    let mean = |reach: usize| {
        let row = |j: usize| mean_along(index % side, reach, side, |i| values[j * side + i]);
        mean_along(index / side, reach, side, row)
    };
    if step == 1 { values[index] } else { 2.0 * mean(step / 2) - mean(step) }
}

/// The mean within `reach` of the middle, on a line of so many vertices. One at that very reach counts half, since it is
/// shared with the next stretch.
#[inline]
fn mean_along(middle: usize, reach: usize, vertices: usize, value: impl Fn(usize) -> Vec3A) -> Vec3A {
    let inner = (middle + 1).saturating_sub(reach)..vertices.min(middle + reach);
    let (mut weight, mut sum) = (inner.len() as f32, inner.map(&value).sum::<Vec3A>());
    for end in [middle.wrapping_sub(reach), middle + reach] {
        if end < vertices {
            (weight, sum) = (weight + 0.5, sum + 0.5 * value(end));
        }
    }
    sum / weight
}

fn pack(Object { position: [x, y, z], rotation, scale, tint, .. }: Object) -> [u8; OBJECT_BYTES] {
    let mut bytes = [0; OBJECT_BYTES];
    bytes[..8].copy_from_slice([y, scale].map(f32::to_le_bytes).as_flattened());
    bytes[8..10].copy_from_slice(&[x, z].map(|metres| (metres * 256.0 / CHUNK) as u8));
    bytes[10..14].copy_from_slice(&rotation.map(narrow));
    bytes[14..].copy_from_slice(&tint.channels());
    bytes
}

fn unpack(bytes: [u8; OBJECT_BYTES]) -> Object {
    let [y0, y1, y2, y3, s0, s1, s2, s3, x, z, rotation @ .., r, g, b] = bytes;
    let [x, z] = [x, z].map(|steps| (f32::from(steps) + 0.5) * CHUNK / 256.0);
    Object {
        id: 0,
        position: [x, f32::from_le_bytes([y0, y1, y2, y3]), z],
        rotation: Quat::from_array(rotation.map(widen)).normalize().into(),
        scale: f32::from_le_bytes([s0, s1, s2, s3]),
        tint: Colour { r, g, b },
    }
}

/// A number from -1 to 1 as a byte.
fn narrow(part: f32) -> u8 {
    (part * 127.0 + 127.5) as u8
}

fn widen(byte: u8) -> f32 {
    f32::from(byte) / 127.0 - 1.0
}
