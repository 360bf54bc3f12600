//! Drawing the world from afar, with no chunk built.

use std::collections::BTreeSet;

use glam::{Vec3, vec3};
use seamkit_contract::math::{self, ramp};
use seamkit_contract::{Block, CHUNK_SIZE, ChunkPos, Colour, FarTile, Fault, Seed, Side, rgb};
use seamkit_world::{Mesh, World};

use crate::canvas::Canvas;
use crate::cut::Post;
use crate::far_roads::add_roads;
use crate::instances;

const CELLS: usize = FarTile::CELLS;
const SIDE: usize = FarTile::SIDE;
/// A river that is too narrow for a surface of its own.
const BROOK: Colour = rgb(0x35709e);
/// What the shadows among trees leave of their colour. Tuned to match woods that are drawn tree by tree.
const CANOPY_SHADE: Colour = rgb(0x0a140e);
/// The bed of a river or a lake falls by this for each metre from its edge, down to [`DEEPEST`] metres.
const SHELVING: f32 = 0.1;
const DEEPEST: f32 = 6.0;

/// Where a [`FarTile`] lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FarPlace {
    pub corner: ChunkPos,
    /// Metres between its samples.
    pub pitch: u32,
}

impl FarPlace {
    pub(crate) const FINEST: u32 = 8;

    /// The tile of this pitch that holds a chunk.
    pub(crate) fn holding(pos: ChunkPos, pitch: u32) -> FarPlace {
        let side = FarPlace { corner: pos, pitch }.chunks();
        FarPlace { corner: pos.offset(-pos.x.rem_euclid(side), -pos.z.rem_euclid(side)), pitch }
    }

    /// The tiles under some chunks.
    pub(crate) fn under(chunks: &[ChunkPos], pitch: u32) -> Vec<FarPlace> {
        let mut places = BTreeSet::new();
        places.extend(chunks.iter().map(|&pos| FarPlace::holding(pos, pitch)));
        places.into_iter().collect()
    }

    /// Chunks along its side.
    pub(crate) fn chunks(self) -> i32 {
        CELLS as i32 * self.pitch as i32 / CHUNK_SIZE
    }

    fn ground(
        self,
        world: &World,
        outside: Option<&Block>,
        scatter: bool,
        roads: bool,
    ) -> Result<(FarTile, Vec<f32>), Fault> {
        let mut tile = FarTile::build(world.base(), self.corner, self.pitch, &|pos| world.block_at(pos).or(outside))?;
        soften(&mut tile, self);
        if scatter {
            add_canopy(&mut tile, self);
        }
        if roads {
            add_roads(&mut tile, self, world);
        }
        let levels = add_water(&mut tile, self, world.base().settings().sea_level);
        Ok((tile, levels))
    }

    /// The chunk under the middle of a cell, which may lie beyond the tile.
    fn chunk_of(self, [i, j]: [i32; 2]) -> ChunkPos {
        let [x, z] = [i, j].map(|cell| (cell * self.pitch as i32).div_euclid(CHUNK_SIZE));
        self.corner.offset(x, z)
    }
}

/// A tile of a world as pictures show it from afar, with its woods and its beds, and the water's level at each sample.
///
/// # Errors
/// If a kit panics.
pub fn far_ground(world: &World, corner: ChunkPos, pitch: u32) -> Result<(FarTile, Vec<f32>), Fault> {
    FarPlace { corner, pitch }.ground(world, None, true, false)
}

impl Canvas<'_> {
    /// Builds and draws a tile. `outside` is the block beyond the world's edge, where the picture goes on there.
    pub(crate) fn draw_far(&self, place: FarPlace, outside: Option<&Block>) -> Result<(), Fault> {
        let (world, offset) = (self.world(), self.framing.base.offset(place.corner));
        let (tile, levels) = place.ground(world, outside, self.scatter, true)?;
        let shows = |cell: [i32; 2]| outside.is_some() || world.contains(place.chunk_of(cell));
        let cells = Vec::from_iter(
            (0..(CELLS * CELLS) as i32).map(|n| [n % CELLS as i32, n / CELLS as i32]).filter(|&it| shows(it)),
        );
        let mut ground = vertices(&tile, place);
        let is_wet = |cell: &&[i32; 2]| corners(**cell).iter().any(|&at| levels[at] > tile.heights[at]);
        let mut water = Mesh::default();
        water.positions = ground.positions.iter().zip(&levels).map(|(&[x, _, z], &level)| [x, level, z]).collect();
        water.indices = cells.iter().filter(is_wet).flat_map(|&cell| triangles(corners(cell))).collect();
        self.water.draw(&water, offset);
        let mut indices = Vec::from_iter(cells.iter().flat_map(|&cell| triangles(corners(cell))));
        for (&[i, j], side) in cells.iter().flat_map(|cell| Side::ALL.map(|side| (cell, side))) {
            let (next, [a, b, c, d]) = (side.neighbour(ChunkPos::new(i, j)), corners([i, j]));
            let ends = [[a, b], [b, d], [c, d], [a, c]][side as usize];
            if !shows([next.x, next.z]) {
                let [x, z] = place.corner.origin().metres();
                let post = |at: usize| {
                    let [dx, height, dz] = ground.positions[at];
                    let along = (x + z + f64::from(dx + dz)) / f64::from(2 * place.pitch);
                    Post { place: [dx, dz], ground: height, water: levels[at], colour: tile.colours[at], along }
                };
                self.draw_cut(&ends.map(post), side, offset);
            } else if [next.x, next.z].iter().any(|n| !(0..CELLS as i32).contains(n)) {
                let hem = ends.map(|at| lowered(&mut ground, at, 3.0 * place.pitch as f32));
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

fn vertices(tile: &FarTile, place: FarPlace) -> Mesh {
    let (mut mesh, pitch, heights) = (Mesh::default(), place.pitch as f32, &tile.heights);
    for (index, &height) in heights.iter().enumerate() {
        let (i, j) = (index % SIDE, index / SIDE);
        let at = j.clamp(1, SIDE - 2) * SIDE + i.clamp(1, SIDE - 2);
        mesh.positions.push([(i as f32 - 1.0) * pitch, height, (j as f32 - 1.0) * pitch]);
        let normal = vec3(heights[at - 1] - heights[at + 1], 2.0 * pitch, heights[at - SIDE] - heights[at + SIDE]);
        mesh.normals.push(normal.normalize().into());
    }
    mesh.colours.clone_from(&tile.colours);
    mesh
}

/// Blurs the paint of gentle land where its fields are no wider than the cells, and so come out as speckle.
fn soften(tile: &mut FarTile, place: FarPlace) {
    let (sharp, pitch, heights) = (tile.colours.clone(), place.pitch as f32, &tile.heights);
    for at in (1..SIDE - 1).flat_map(|j| (1..SIDE - 1).map(move |i| j * SIDE + i)) {
        let slope =
            math::length(heights[at + 1] - heights[at - 1], heights[at + SIDE] - heights[at - SIDE]) / (2.0 * pitch);
        let [across, down] = [1, SIDE].map(|step| sharp[at - step].mix(sharp[at + step], 0.5));
        tile.colours[at] = sharp[at].mix(across.mix(down, 0.5), 0.7 * ramp(pitch, 12.0, 32.0) * ramp(slope, 0.3, 0.15));
    }
}

/// Turns the layers into the colour and the height of a canopy, which is as uneven as its cells are small.
fn add_canopy(tile: &mut FarTile, place: FarPlace) {
    let crowns = Vec::from_iter(tile.layers.iter().map(|(layer, density)| {
        let ([least, most], scale) = (instances::bounds(layer), layer.scale.start().midpoint(*layer.scale.end()));
        let size = (most - least) * scale;
        // The hectares that one hides from above and from the side.
        (0.6 * size.x * (size.z + 0.5 * size.y) / 10_000.0, most.y * scale, layer.tint, density)
    }));
    let [x, z] = place.corner.origin().metres().map(|metres| (metres / f64::from(place.pitch)) as i32);
    for at in 0..tile.heights.len() {
        let seed = Seed::new(0).at(x + (at % SIDE) as i32, z + (at / SIDE) as i32);
        let (grain, hue) = (seed.unit(), seed.nth(1).unit());
        let (mut hidden, mut height, mut colour) = (0.0, 0.0, tile.colours[at]);
        for (area, tall, [one, other], density) in crowns.iter().filter(|crown| crown.3[at] > 0.0) {
            hidden += area * density[at];
            let share = area * density[at] / hidden;
            (height, colour) = (math::mix(height, *tall, share), colour.mix(one.mix(*other, 0.25 + 0.5 * hue), share));
        }
        if hidden > 0.0 {
            let grain = (grain - 0.5) * math::min(16.0 / place.pitch as f32, 1.0);
            let cover = (1.0 - math::exp(-hidden * (1.0 + grain))) * ramp(tile.water_distance[at], 0.0, 6.0);
            tile.colours[at] = tile.colours[at].mix(colour.mix(CANOPY_SHADE, 0.33 - 0.3 * grain), cover);
            tile.heights[at] += cover * height * (0.6 + 0.5 * grain);
        }
    }
}

/// Digs the beds of rivers and lakes, tints the brooks, and gives the water's level at each sample. Beside water, the
/// level lies as far under the ground as puts the shore where it belongs.
fn add_water(tile: &mut FarTile, place: FarPlace, sea: Option<f32>) -> Vec<f32> {
    let level = |at: usize| {
        let (away, level, ground) = (tile.water_distance[at], tile.water_level[at], &mut tile.heights[at]);
        if sea.is_none_or(|sea| *ground > sea) {
            tile.colours[at] = tile.colours[at].mix(BROOK, math::min(1.5 * tile.water_cover[at], 1.0));
        }
        let inland = if away < 0.0 {
            *ground = math::min(*ground, level + math::max(SHELVING * away, -DEEPEST));
            level
        } else if away < 1.5 * place.pitch as f32 {
            math::min(level, *ground - SHELVING * away)
        } else {
            *ground - DEEPEST
        };
        // Dry ground beside the sea carries its level on.
        sea.filter(|&sea| away >= 1.5 * place.pitch as f32 || sea > inland).unwrap_or(inland)
    };
    (0..SIDE * SIDE).map(level).collect()
}
