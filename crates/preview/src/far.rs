//! Drawing the world from afar, with no chunk built.

use std::collections::BTreeSet;

use glam::Vec3;
use seamkit_contract::{Block, CHUNK_SIZE, ChunkPos, Fault, Side};
use seamkit_world::{FarGround, FarLook, FarPlace, Mesh};

use crate::canvas::Canvas;
use crate::cut::Post;

const CELLS: usize = FarPlace::CELLS;
const SIDE: usize = CELLS + 3;

/// The tile of this pitch that holds a chunk.
pub(crate) fn holding(pos: ChunkPos, pitch: u32) -> FarPlace {
    FarPlace::holding(pos, (pitch * CELLS as u32 / CHUNK_SIZE as u32).ilog2() as u8)
}

/// The tiles under some chunks.
pub(crate) fn under(chunks: &[ChunkPos], pitch: u32) -> Vec<FarPlace> {
    BTreeSet::from_iter(chunks.iter().map(|&pos| holding(pos, pitch))).into_iter().collect()
}

/// The chunk under the middle of a cell, which may lie beyond the tile.
fn chunk_of(place: FarPlace, cell: [i32; 2]) -> ChunkPos {
    let [x, z] = cell.map(|cell| (cell * place.pitch() as i32).div_euclid(CHUNK_SIZE));
    place.corner().offset(x, z)
}

impl Canvas<'_> {
    /// Builds and draws a tile. `outside` is the block beyond the world's edge, where the picture goes on there.
    pub(crate) fn draw_far(&self, place: FarPlace, outside: Option<&Block>) -> Result<(), Fault> {
        let (world, offset) = (self.world(), self.framing.base.offset(place.corner()));
        let look = FarLook { woods: f32::from(self.scatter), has_canopy: true, has_roads: true, outside };
        let tile = FarGround::build(world, place, look)?;
        let levels = &tile.levels;
        let shows = |cell: [i32; 2]| outside.is_some() || world.contains(chunk_of(place, cell));
        let cells = Vec::from_iter(
            (0..(CELLS * CELLS) as i32).map(|n| [n % CELLS as i32, n / CELLS as i32]).filter(|&it| shows(it)),
        );
        let mut ground = vertices(&tile);
        let is_wet = |cell: &&[i32; 2]| corners(**cell).iter().any(|&at| levels[at] > tile.heights[at]);
        let mut water = Mesh::default();
        water.positions = ground.positions.iter().zip(levels).map(|(&[x, _, z], &level)| [x, level, z]).collect();
        water.indices = cells.iter().filter(is_wet).flat_map(|&cell| triangles(corners(cell))).collect();
        self.water.draw(&water, offset);
        let mut indices = Vec::from_iter(cells.iter().flat_map(|&cell| triangles(corners(cell))));
        for (&[i, j], side) in cells.iter().flat_map(|cell| Side::ALL.map(|side| (cell, side))) {
            let (next, [a, b, c, d]) = (side.neighbour(ChunkPos::new(i, j)), corners([i, j]));
            let ends = [[a, b], [b, d], [c, d], [a, c]][side as usize];
            if !shows([next.x, next.z]) {
                let [x, z] = place.corner().origin().metres();
                let post = |at: usize| {
                    let [dx, height, dz] = ground.positions[at];
                    let along = (x + z + f64::from(dx + dz)) / f64::from(2 * place.pitch());
                    Post { place: [dx, dz], ground: height, water: levels[at], colour: tile.colours[at], along }
                };
                self.draw_cut(&ends.map(post), side, offset);
            } else if [next.x, next.z].iter().any(|n| !(0..CELLS as i32).contains(n)) {
                let hem = ends.map(|at| lowered(&mut ground, at, 3.0 * place.pitch() as f32));
                indices.extend(triangles([ends[0], ends[1], hem[0], hem[1]]));
            }
        }
        ground.indices = indices.into();
        self.draw_solid(&ground, offset);
        Ok(())
    }
}

/// The samples at a cell's corners, row by row.
fn corners([i, j]: [i32; 2]) -> [usize; 4] {
    [0, 1, SIDE, SIDE + 1].map(|step| (j as usize + 1) * SIDE + i as usize + 1 + step)
}

fn triangles([a, b, c, d]: [usize; 4]) -> [u32; 6] {
    [a, c, d, a, d, b].map(|index| index as u32)
}

/// A copy of a vertex, further down. A hem of such closes the cracks between tiles, which join only roughly.
fn lowered(mesh: &mut Mesh, at: usize, metres: f32) -> usize {
    mesh.positions.push((Vec3::from(mesh.positions[at]) - metres * Vec3::Y).into());
    mesh.normals.push(mesh.normals[at]);
    mesh.colours.push(mesh.colours[at]);
    mesh.positions.len() - 1
}

fn vertices(tile: &FarGround) -> Mesh {
    let mut mesh = Mesh::default();
    for (index, &height) in tile.heights.iter().enumerate() {
        let (i, j) = (index % SIDE, index / SIDE);
        mesh.positions.push([(i as f32 - 1.0) * tile.pitch, height, (j as f32 - 1.0) * tile.pitch]);
        mesh.normals.push(tile.normal(j.clamp(1, SIDE - 2) * SIDE + i.clamp(1, SIDE - 2)));
    }
    mesh.colours.clone_from(&tile.colours);
    mesh
}
