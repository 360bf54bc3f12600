//! Triangle meshes of chunks.

mod bridge;
mod edges;
mod flat_rim;
mod flow;
mod levels;
mod solid;
mod stand_in;
mod water;

use std::sync::{Arc, OnceLock};

use seamkit_contract::{CHUNK_SIZE, Chunk, Colour, Height, Lod, Pitch, Side};

pub(crate) use self::edges::Edge;
pub use self::edges::{EdgeWatch, OpenEdge};
pub use self::flow::water_flow;
pub use self::levels::Levels;
pub use self::solid::{Piece, Solid, SolidError, TRIANGLE_BUDGET};
pub(crate) use self::stand_in::sculpt;
pub use self::stand_in::{Facet, StandIn};
pub(crate) use self::water::COLOUR as WATER_COLOUR;

/// How a mesh is lit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shading {
    /// Triangles share their vertices, and normals and colours vary across them.
    #[default]
    Smooth,
    /// Each triangle has three vertices of its own, one normal and one colour: the low-poly look.
    Flat,
}

impl Shading {
    /// Its name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Shading::Smooth => "smooth",
            Shading::Flat => "flat",
        }
    }
}

/// Triangles with a position, a normal and a colour for each vertex.
///
/// ```
/// # use seamkit_contract::{ChunkPos, Lod};
/// # use seamkit_world::{Mesh, Shading, World};
/// # let kits = seamkit_kits::bundled();
/// let world = World::from_toml("auto = { size = 'endless', kits = ['forest'] }", "world.toml", &kits)?;
/// let chunk = world.chunk(ChunkPos::new(2, 0))?;
/// let ground = Mesh::ground(&chunk, Shading::Smooth);
///
/// // Positions count from the chunk's corner, so draw the mesh there.
/// assert_eq!(chunk.pos.origin().metres(), [128.0, 0.0]);
/// assert!(ground.positions.iter().all(|&[x, _, _]| (0.0..=64.0).contains(&x)));
///
/// // A coarser level has fewer triangles, and the same edges.
/// let far = Mesh::lod(&chunk, Lod::ALL[2], Shading::Smooth);
/// assert!(far.triangles().len() < ground.triangles().len());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// `[x, y, z]` in metres. x and z count from the chunk's origin, so they are exact however far out it lies.
    pub positions: Vec<[f32; 3]>,
    /// Unit normals.
    pub normals: Vec<[f32; 3]>,
    /// sRGB colours.
    pub colours: Vec<Colour>,
    /// Three vertices for each triangle, counter-clockwise from outside. Plain grids of one pitch share one list.
    pub indices: Arc<[u32]>,
}

impl Mesh {
    /// The ground of a chunk. Each cell is cut along the diagonal from (x, z) to (x + 1, z + 1).
    ///
    /// With smooth shading, the vertices are the chunk's own, in their order, even those inside a hole.
    pub fn ground(chunk: &Chunk, shading: Shading) -> Mesh {
        Mesh::lod(chunk, Lod::Full, shading)
    }

    /// The ground of a chunk at a level of detail. It joins every level of every neighbour with no crack.
    pub fn lod(chunk: &Chunk, lod: Lod, shading: Shading) -> Mesh {
        if shading == Shading::Flat {
            return faceted(chunk, &chunk.triangles(lod));
        }
        if lod != Lod::Full {
            return thinned(chunk, &chunk.triangles(lod));
        }
        let (side, pitch) = (chunk.side(), chunk.pitch.metres());
        let mut positions = Vec::with_capacity(chunk.heights.len());
        for (j, row) in chunk.heights.chunks_exact(side).take(side).enumerate() {
            let position = |(i, height): (i32, &Height)| [i as f32 * pitch, metres(*height), j as f32 * pitch];
            positions.extend((0..side as i32).zip(row).map(position));
        }
        positions.extend((side * side..chunk.heights.len()).map(|index| position(chunk, index)));
        let indices = match chunk.is_stitched() || chunk.has_holes() {
            true => chunk.triangles(lod).as_flattened().iter().map(|&index| index as u32).collect(),
            false => grid_indices(chunk.pitch),
        };
        Mesh { positions, normals: chunk.normals.clone(), colours: chunk.colours.clone(), indices }
    }

    /// The vertices of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [usize; 3]> {
        self.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| index as usize))
    }
}

/// The place and the height of one of a chunk's vertices.
pub(crate) fn position(chunk: &Chunk, index: usize) -> [f32; 3] {
    let [x, z] = chunk.place(index);
    [x, metres(chunk.heights[index]), z]
}

pub(crate) fn metres(height: Height) -> f32 {
    height.to_bits() as f32 / 65536.0
}

/// These triangles of a chunk, with only the vertices that they use.
pub(crate) fn thinned(chunk: &Chunk, triangles: &[[usize; 3]]) -> Mesh {
    let (mut mesh, mut slots) = (Mesh::default(), vec![None; chunk.heights.len()]);
    let mut slot = |index: usize| {
        *slots[index].get_or_insert_with(|| {
            mesh.positions.push(position(chunk, index));
            mesh.normals.push(chunk.normals[index]);
            mesh.colours.push(chunk.colours[index]);
            mesh.positions.len() as u32 - 1
        })
    };
    let indices = triangles.as_flattened().iter().map(|&index| slot(index)).collect();
    Mesh { indices, ..mesh }
}

/// These triangles of a chunk, each with vertices of its own.
pub(crate) fn faceted(chunk: &Chunk, triangles: &[[usize; 3]]) -> Mesh {
    let positions: Vec<[f32; 3]> = (0..chunk.heights.len()).map(|index| position(chunk, index)).collect();
    let mut flat = Mesh { indices: (0..3 * triangles.len() as u32).collect(), ..Mesh::default() };
    for &corners in triangles {
        let points = corners.map(|index| positions[index]);
        flat.positions.extend(points);
        flat.normals.extend([face_normal(points); 3]);
        flat.colours.extend([face_colour(chunk, corners, &positions); 3]);
    }
    flat
}

fn grid_indices(pitch: Pitch) -> Arc<[u32]> {
    static LISTS: [OnceLock<Arc<[u32]>>; 4] = [const { OnceLock::new() }; 4];
    let (cells, side) = (pitch.cells() as u32, pitch.cells() as u32 + 1);
    let corners = (0..cells * cells).map(|cell| cell / cells * side + cell % cells);
    let list = || corners.flat_map(|at| [at, at + side, at + side + 1, at, at + side + 1, at + 1]).collect();
    LISTS[pitch as usize].get_or_init(list).clone()
}

/// The unit normal of a counter-clockwise triangle.
pub(crate) fn face_normal([a, b, c]: [[f32; 3]; 3]) -> [f32; 3] {
    let [u, v] = [b, c].map(|to| [to[0] - a[0], to[1] - a[1], to[2] - a[2]]);
    let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
    let length = normal.iter().map(|axis| axis * axis).sum::<f32>().sqrt();
    normal.map(|axis| axis / length + 0.0)
}

/// The one colour of a flat face: the mean of its vertices.
///
/// The faces on the two sides of a seam must agree, so one that owns a piece of a seam takes only that piece's ends.
/// At a chunk's corner a face can own two pieces, so there it takes only the corner.
fn face_colour(chunk: &Chunk, corners: [usize; 3], positions: &[[f32; 3]]) -> Colour {
    const FAR: f32 = CHUNK_SIZE as f32;
    let on = |edge: Side, index: usize| {
        let (axis, metres) = [(2, 0.0), (0, FAR), (2, FAR), (0, 0.0)][edge as usize];
        positions[index][axis] == metres
    };
    let mean = |indices: &[usize]| {
        let channel = |pick: fn(Colour) -> u8| {
            let sum: usize = indices.iter().map(|&index| usize::from(pick(chunk.colours[index]))).sum();
            ((sum + indices.len() / 2) / indices.len()) as u8
        };
        Colour { r: channel(|c| c.r), g: channel(|c| c.g), b: channel(|c| c.b) }
    };
    let pieces = [0, 1, 2].map(|n| [corners[n], corners[(n + 1) % 3]]);
    let on_seam =
        |[a, b]: &[usize; 2]| Side::ALL.iter().any(|&edge| on(edge, *a) && on(edge, *b) && chunk.is_outer(edge));
    let Some(piece) = pieces.into_iter().find(on_seam) else { return mean(&corners) };
    match piece.into_iter().find(|&index| Side::ALL.iter().filter(|&&edge| on(edge, index)).count() == 2) {
        Some(corner) => chunk.colours[corner],
        None => mean(&piece),
    }
}
