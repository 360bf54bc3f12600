//! What the ground is like at a point.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;
use seamkit_contract::{
    CHUNK_SIZE, Chunk, ChunkPos, Crossing, CrossingKind, Fault, Material, MaterialWeights, Surface, TrianglePoint,
};

use super::terrain::Terrain;

const CHUNK: f64 = CHUNK_SIZE as f64;
/// No world reaches further from the origin, in metres.
const FURTHEST: f64 = (ChunkPos::LIMIT + 1) as f64 * CHUNK;

/// One place on the ground's triangles, which answers every query without another search.
///
/// It holds its chunk, and later edits do not change it.
#[derive(Clone)]
pub struct Probe {
    pub(super) chunk: Arc<Chunk>,
    pub(super) triangle_point: TrianglePoint,
}

/// Queries take world metres, and follow the triangles of [`Mesh::ground`](crate::Mesh::ground).
///
/// Each gives `None` off the world, in a hole, and for a coordinate that is not finite. The world's outer edge and a
/// hole's rim are ground. The only error is that of a kit that breaks the contract in the chunk asked for.
impl Terrain {
    /// The height of the ground in metres.
    #[inline]
    pub fn height(&self, x: f64, z: f64) -> Result<Option<f64>, Fault> {
        self.on_ground(x, z, |chunk, triangle_point| triangle_point.metres(&chunk.heights))
    }

    /// The unit normal of the ground's triangle, `[x, y, z]`.
    pub fn normal(&self, x: f64, z: f64) -> Result<Option<[f32; 3]>, Fault> {
        self.on_ground(x, z, |chunk, triangle_point| normal(chunk, &triangle_point))
    }

    /// The name of the block's kit. A point on a seam belongs to the block on its positive side.
    pub fn kit(&self, x: f64, z: f64) -> Result<Option<&str>, Fault> {
        let block = self.on_ground(x, z, |chunk, _| chunk.pos)?.and_then(|pos| self.unedited.block_at(pos));
        Ok(block.map(|block| block.recipe().name()))
    }

    /// The surface that has the most weight.
    pub fn surface(&self, x: f64, z: f64) -> Result<Option<Surface>, Fault> {
        self.on_ground(x, z, |chunk, triangle_point| surface(chunk, &triangle_point))
    }

    /// The material that has the most weight among those of [`Terrain::surface`].
    pub fn material(&self, x: f64, z: f64) -> Result<Option<Arc<Material>>, Fault> {
        self.on_ground(x, z, |chunk, triangle_point| material(chunk, &triangle_point).clone())
    }

    /// The height in metres of the sea, lake or river. Dry ground has none.
    pub fn water_level(&self, x: f64, z: f64) -> Result<Option<f64>, Fault> {
        Ok(self.on_ground(x, z, |chunk, triangle_point| water_level(chunk, &triangle_point))?.flatten())
    }

    /// The height in metres of the deck of a bridge over the point. The other queries give the ground under it.
    pub fn deck_height(&self, x: f64, z: f64) -> Result<Option<f64>, Fault> {
        Ok(self.probe(x, z)?.and_then(|probe| probe.deck_height()))
    }

    /// All of these at once, and from one revision of the chunk.
    pub fn probe(&self, x: f64, z: f64) -> Result<Option<Probe>, Fault> {
        self.on_ground(x, z, |chunk, triangle_point| Probe { chunk: chunk.clone(), triangle_point })
    }

    #[inline]
    fn on_ground<T>(&self, x: f64, z: f64, read: impl Fn(&Arc<Chunk>, TrianglePoint) -> T) -> Result<Option<T>, Fault> {
        if !(x.abs() <= FURTHEST && z.abs() <= FURTHEST) {
            return Ok(None);
        }
        let ((column, x), (row, z)) = (split(x), split(z));
        let pos = ChunkPos::new(column, row);
        match self.cache.read(pos, |built| {
            built.chunk.triangle_point(x, z).map(|triangle_point| read(&built.chunk, triangle_point))
        }) {
            Some(Some(answer)) => Ok(Some(answer)),
            _ => Ok(self.search(pos, x, z)?.map(|probe| read(&probe.chunk, probe.triangle_point))),
        }
    }

    /// Builds the chunk if need be. A point on a line between cells takes the cell before it, if the one after it is
    /// a hole or off the world.
    #[cold]
    fn search(&self, pos: ChunkPos, x: f32, z: f32) -> Result<Option<Probe>, Fault> {
        let sides =
            |metres: f32| [(0, metres), if metres == 0.0 { (-1, CHUNK as f32) } else { (0, metres.next_down()) }];
        for ((dx, x), (dz, z)) in sides(z).into_iter().flat_map(|z| sides(x).map(|x| (x, z))) {
            if let Some(built) = self.built(pos.offset(dx, dz))?
                && let Some(triangle_point) = built.chunk.triangle_point(x, z)
            {
                return Ok(Some(Probe { chunk: built.chunk, triangle_point }));
            }
        }
        Ok(None)
    }
}

impl Probe {
    /// The height of the ground in metres.
    pub fn height(&self) -> f64 {
        self.triangle_point.metres(&self.chunk.heights)
    }

    /// The unit normal of the triangle, which is what a collider and flat shading have.
    pub fn normal(&self) -> [f32; 3] {
        normal(&self.chunk, &self.triangle_point)
    }

    /// The unit normal that smooth shading has. It does not jump from one triangle to the next.
    pub fn smooth_normal(&self) -> [f32; 3] {
        let TrianglePoint { corners, weights, .. } = self.triangle_point;
        (0..3).map(|n| Vec3::from(self.chunk.normals[corners[n]]) * weights[n]).sum::<Vec3>().normalize().into()
    }

    /// The name of the block's kit.
    pub fn kit(&self) -> &str {
        self.chunk.kit()
    }

    /// The surface that has the most weight.
    pub fn surface(&self) -> Surface {
        surface(&self.chunk, &self.triangle_point)
    }

    /// The share of one surface, from 0 to 1. The shares of all sum to 1.
    pub fn share_of(&self, surface: Surface) -> f32 {
        share_of(&self.chunk, &self.triangle_point, surface)
    }

    /// The material that has the most weight among those of [`Probe::surface`].
    pub fn material(&self) -> &Arc<Material> {
        material(&self.chunk, &self.triangle_point)
    }

    /// Each material that shows here with its share, by surface and then by name. The shares sum to 1.
    pub fn materials(&self) -> impl Iterator<Item = (&Arc<Material>, f32)> {
        let shares = self.chunk.materials().map(|it| (it.material(), share_of_material(it, &self.triangle_point)));
        shares.filter(|&(_, share)| share > 0.0)
    }

    /// The height in metres of the sea, lake or river. Dry ground has none.
    pub fn water_level(&self) -> Option<f64> {
        water_level(&self.chunk, &self.triangle_point)
    }

    /// The height in metres of the deck of a bridge over it. Of two, it is the higher.
    pub fn deck_height(&self) -> Option<f64> {
        self.deck().map(|(height, _)| height.into())
    }

    /// That bridge.
    pub fn bridge(&self) -> Option<&Arc<Crossing>> {
        self.deck().map(|(_, bridge)| bridge)
    }

    fn deck(&self) -> Option<(f32, &Arc<Crossing>)> {
        let TrianglePoint { corners, weights, .. } = self.triangle_point;
        let along = |axis: usize| (0..3).map(|n| self.chunk.place(corners[n])[axis] * weights[n]).sum();
        let bridges = self.chunk.crossings.iter().filter(|it| it.kind == CrossingKind::Bridge);
        let decks =
            bridges.filter_map(|it| Some((it.height_at(self.chunk.pos.origin().offset(along(0), along(1)))?, it)));
        decks.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The chunk that it lies in.
    pub fn chunk(&self) -> &Arc<Chunk> {
        &self.chunk
    }
}

impl fmt::Debug for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Probe").field("chunk", &self.chunk.pos).field("triangle_point", &self.triangle_point).finish()
    }
}

/// A coordinate as a chunk's index and the metres from its origin. Without SSE4.1, `floor` would be a call.
#[inline]
fn split(metres: f64) -> (i32, f32) {
    let towards_zero = (metres / CHUNK) as i32;
    let index = towards_zero - i32::from(metres < f64::from(towards_zero) * CHUNK);
    (index, (metres - f64::from(index) * CHUNK) as f32)
}

fn normal(chunk: &Chunk, triangle_point: &TrianglePoint) -> [f32; 3] {
    let [dx, dz] = chunk.gradient(triangle_point.corners);
    Vec3::new(0.0 - dx, 1.0, 0.0 - dz).normalize().into()
}

fn share_of(chunk: &Chunk, triangle_point: &TrianglePoint, surface: Surface) -> f32 {
    let part = |n: usize| f32::from(chunk.surfaces[triangle_point.corners[n]].get(surface)) * triangle_point.weights[n];
    (0..3).map(part).sum::<f32>() / 255.0
}

/// Of equals, the first in [`Surface::ALL`].
fn surface(chunk: &Chunk, triangle_point: &TrianglePoint) -> Surface {
    let shares = Surface::ALL.iter().rev().map(|&surface| (surface, share_of(chunk, triangle_point, surface)));
    shares.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are surfaces").0
}

fn share_of_material(weights: MaterialWeights, triangle_point: &TrianglePoint) -> f32 {
    (0..3).map(|n| f32::from(weights.at(triangle_point.corners[n])) * triangle_point.weights[n]).sum::<f32>() / 255.0
}

/// Of equals, the first by name.
fn material<'a>(chunk: &'a Chunk, triangle_point: &TrianglePoint) -> &'a Arc<Material> {
    let surface = surface(chunk, triangle_point);
    let rivals = chunk.materials().rev().filter(|it| it.material().surface == surface);
    let shares = rivals.map(|it| (it.material(), share_of_material(it, triangle_point)));
    shares.max_by(|a, b| a.1.total_cmp(&b.1)).expect("a surface that shows has a material").0
}

fn water_level(chunk: &Chunk, triangle_point: &TrianglePoint) -> Option<f64> {
    chunk.water_level(triangle_point).filter(|&level| level > triangle_point.metres(&chunk.heights))
}
