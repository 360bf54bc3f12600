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
    /// Whether it lies on its block's outer edge, and yet not on the base.
    pub breaks_edge: bool,
    pub height: Height,
    /// The base's height with the world's edits, computed without the chunk.
    pub base: Height,
    /// The mesh's `f32` position plus the chunk's origin, which an `f64` holds exactly.
    pub position: [f64; 3],
    pub normal: [f32; 3],
    pub colour: Colour,
    pub surfaces: SurfaceWeights,
    pub water: Height,
    /// Those of the vertices that it was read with, and its place among them.
    materials: (Arc<Materials>, usize),
}

/// A chunk's materials, each with its id and its weight at each of some vertices.
type Materials = Vec<(u64, Arc<Material>, Vec<u8>)>;

/// A flat-shaded triangle that has an edge on a side of its chunk.
#[derive(PartialEq)]
pub(crate) struct Face {
    /// The ends of that edge in the world, the lower x or z first.
    pub ends: [[f64; 3]; 2],
    colours: [Colour; 2],
}

impl Rim {
    pub(crate) fn new(Meshed { chunk, mesh }: &Meshed, flat: Option<&Mesh>, base: &[Height]) -> Rim {
        let edges = Side::ALL.map(|side| Vec::from_iter(chunk.edge(side)));
        let (materials, mut places) = (materials(chunk, &edges.concat()), 0..);
        let mut vertex = |index: usize| Vertex {
            breaks_edge: chunk.heights[index] != base[index] && chunk.on_outline(index),
            base: base[index],
            position: in_world(chunk.pos, mesh.positions[index]),
            normal: mesh.normals[index],
            colour: mesh.colours[index],
            ..Vertex::with(chunk, index, (materials.clone(), places.next().unwrap_or_default()))
        };
        let sides = edges.map(|edge| edge.into_iter().map(&mut vertex).collect());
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
        Vertex::with(chunk, index, (materials(chunk, &[index]), 0))
    }

    /// Each material that has any weight here, with its id and that weight.
    pub(super) fn materials(&self) -> impl Iterator<Item = (u64, u8, &Material)> {
        let (all, place) = &self.materials;
        all.iter().map(|(id, material, weights)| (*id, weights[*place], &**material)).filter(|it| it.1 > 0)
    }

    #[inline]
    fn with(chunk: &Chunk, index: usize, materials: (Arc<Materials>, usize)) -> Vertex {
        let (at, height) = (chunk.point(index), chunk.heights[index]);
        let [x, z] = at.metres();
        Vertex {
            at,
            breaks_edge: false,
            height,
            base: chunk.base[index],
            position: [x, height.to_num(), z],
            normal: chunk.normals[index],
            colour: chunk.colours[index],
            surfaces: chunk.surfaces[index],
            water: chunk.water[index],
            materials,
        }
    }
}

impl Face {
    pub(crate) fn start(&self) -> Point {
        Point::new(self.ends[0][0], self.ends[0][2])
    }
}

fn materials(chunk: &Chunk, indices: &[usize]) -> Arc<Materials> {
    let all = chunk.materials().map(|it| (it.id(), it.material().clone(), indices.iter().map(|&n| it.at(n)).collect()));
    Arc::new(all.collect())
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
