//! The four sides of a chunk: all that its neighbours must agree with.

use std::fmt;
use std::sync::Arc;

use seamkit_contract::{CHUNK_SIZE, Chunk, ChunkPos, Colour, Height, Material, Point, Side, SurfaceWeights};
use seamkit_world::Mesh;

use super::build::Meshed;
use super::{Water, gaps};

/// The vertices and flat faces on each [`Side`] of a chunk, by rising x or z.
pub(crate) struct Rim {
    pub kit: String,
    pub pos: ChunkPos,
    pub sides: [Vec<Vertex>; 4],
    pub faces: [Vec<Face>; 4],
    /// For each piece of a side, whether a hole lies behind it.
    pub gaps: [Vec<bool>; 4],
    pub water: Water,
}

/// All that is known of one vertex.
pub(crate) struct Vertex {
    pub at: Point,
    pub on_outline: bool,
    pub height: Height,
    /// The base's height with the world's edits, computed without the chunk.
    pub base: Height,
    /// The mesh's `f32` position plus the chunk's origin, which an `f64` holds exactly.
    pub position: [f64; 3],
    pub normal: [f32; 3],
    pub colour: Colour,
    pub surfaces: SurfaceWeights,
    /// Each that has any weight, with its id and that weight.
    pub materials: Vec<(u64, u8, Arc<Material>)>,
    pub water: Height,
}

/// A flat-shaded triangle that has an edge on a side of its chunk.
#[derive(PartialEq)]
pub(crate) struct Face {
    /// The ends of that edge in the world, the lower x or z first.
    pub ends: [[f64; 3]; 2],
    colours: [Colour; 2],
}

impl Rim {
    pub(crate) fn new(Meshed { chunk, mesh }: &Meshed, flat: Option<&Mesh>, base: &[Height]) -> Rim {
        let vertex = |index: usize| Vertex {
            on_outline: chunk.on_outline(index),
            base: base[index],
            position: in_world(chunk.pos, mesh.positions[index]),
            normal: mesh.normals[index],
            colour: mesh.colours[index],
            ..Vertex::of(chunk, index)
        };
        let sides = Side::ALL.map(|side| chunk.edge(side).map(vertex).collect());
        let faces = flat.map(|flat| faces(chunk.pos, flat)).unwrap_or_default();
        let gaps = Side::ALL.map(|side| gaps(chunk, side).collect());
        Rim { kit: chunk.kit().into(), pos: chunk.pos, sides, faces, gaps, water: Water::default() }
    }

    pub(crate) fn vertices(&self) -> impl Iterator<Item = &Vertex> {
        self.sides.iter().flatten()
    }
}

impl Vertex {
    /// A vertex as the chunk alone describes it.
    pub(super) fn of(chunk: &Chunk, index: usize) -> Vertex {
        let (at, height) = (chunk.point(index), chunk.heights[index]);
        let [x, z] = at.metres();
        let shown = chunk.materials().filter(|it| it.at(index) > 0);
        Vertex {
            at,
            on_outline: false,
            height,
            base: chunk.base[index],
            position: [x, height.to_num(), z],
            normal: chunk.normals[index],
            colour: chunk.colours[index],
            surfaces: chunk.surfaces[index],
            materials: shown.map(|it| (it.id(), it.at(index), it.material().clone())).collect(),
            water: chunk.water[index],
        }
    }
}

impl Face {
    pub(crate) fn start(&self) -> Point {
        Point::new(self.ends[0][0], self.ends[0][2])
    }
}

/// Finds the faces on each side by their positions, so that it assumes nothing of the mesh's order.
fn faces(pos: ChunkPos, flat: &Mesh) -> [Vec<Face>; 4] {
    const FAR: f32 = CHUNK_SIZE as f32;
    // A bit for each side that a vertex lies on.
    let sides = |index: usize| {
        let [x, _, z] = flat.positions[index];
        u8::from(z == 0.0) | u8::from(x == FAR) << 1 | u8::from(z == FAR) << 2 | u8::from(x == 0.0) << 3
    };
    let along = |[x, _, z]: [f64; 3]| x + z;
    let mut faces: [Vec<Face>; 4] = Default::default();
    for [a, b, c] in flat.triangles() {
        let (on_a, on_b, on_c) = (sides(a), sides(b), sides(c));
        if on_a | on_b == 0 {
            continue;
        }
        for (mut ends, shared) in [([a, b], on_a & on_b), ([b, c], on_b & on_c), ([c, a], on_c & on_a)] {
            if let Some(side) = faces.get_mut(shared.trailing_zeros() as usize) {
                let place = |index: usize| in_world(pos, flat.positions[index]);
                ends.sort_by(|&a, &b| along(place(a)).total_cmp(&along(place(b))));
                side.push(Face { ends: ends.map(place), colours: ends.map(|index| flat.colours[index]) });
            }
        }
    }
    faces.iter_mut().for_each(|side| side.sort_by(|a, b| along(a.ends[0]).total_cmp(&along(b.ends[0]))));
    faces
}

pub(super) fn in_world(pos: ChunkPos, [x, y, z]: [f32; 3]) -> [f64; 3] {
    let [origin_x, origin_z] = pos.origin().metres();
    [origin_x + f64::from(x), y.into(), origin_z + f64::from(z)]
}

impl fmt::Display for Rim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in chunk {}", self.kit, self.pos)
    }
}

impl fmt::Display for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {:?} to {} at {:?}", self.colours[0], self.ends[0], self.colours[1], self.ends[1])
    }
}
