//! A tile's triangles, joined to those of its neighbours.
//!
//! Along its sides a tile takes every vertex that any neighbour has there, and fans its outer triangles out to them.
//! Where several have a vertex at one place, all take that of a chunk, or else of the first tile in order. So two
//! neighbours have the very same vertices along their border, whatever their levels.

use std::collections::BTreeMap;

use seamkit_contract::math::{self, ramp};
use seamkit_contract::{CHUNK_SIZE, Chunk, ChunkPos, Colour, Height, Side, SurfaceWeights};

use super::ground::DEEPEST;
use super::{FarPlace, FarTile};
use crate::mesh::{Edge, Mesh, WATER_COLOUR, metres};

/// The meshes of a [`FarTile`] among its neighbours. Their x and z count from the tile's corner.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FarMesh {
    /// The ground, with smooth shading.
    pub ground: Mesh,
    /// What the ground is made of, at each of its vertices.
    pub surfaces: Vec<SurfaceWeights>,
    /// Where each of its vertices goes with distance. A renderer may leave this out, and still has no crack.
    pub morphs: Vec<Morph>,
    /// The sea, the lakes and the wide rivers, if there are any. Its rim lies under the ground, and it does not morph.
    pub water: Option<Mesh>,
    /// The metres from each vertex of the water down to the ground. They are negative under the shore.
    pub depths: Vec<f32>,
}

/// How a vertex moves onto the next coarser tile, so that nothing pops when that takes over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Morph {
    /// The height that it moves to, in metres.
    pub height: f32,
    /// The metres on the map from the viewpoint at which it is there.
    pub distance: f32,
}

impl Morph {
    /// How far a morph that ends at `end` metres has come at `distance`: `smoothstep(0.75 * end, end, distance)`.
    pub fn amount(distance: f32, end: f32) -> f32 {
        ramp(distance, 0.75 * end, end)
    }

    /// Where a vertex of this height is drawn, so many metres on the map from the viewpoint.
    pub fn apply(self, height: f32, distance: f32) -> f32 {
        math::mix(height, self.height, Morph::amount(distance, self.distance))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub colour: Colour,
    pub surface: SurfaceWeights,
    /// The water's level.
    pub water: f32,
    pub morph: Morph,
}

impl FarTile {
    /// Its meshes, which share every vertex of their rims with these tiles and chunks, at any level of detail. Those
    /// that do not touch it are passed over. It costs little, so make it anew whenever a neighbour changes.
    pub fn mesh<'a>(
        &self,
        tiles: impl IntoIterator<Item = &'a FarTile>,
        chunks: impl IntoIterator<Item = &'a Chunk>,
    ) -> FarMesh {
        let near = chunks.into_iter().filter(|chunk| FarPlace::holding(chunk.pos, 0).touches(self.place));
        let edges = Vec::from_iter(near.map(|chunk| (chunk.pos, Side::ALL.map(|side| Edge::of(chunk, side)))));
        self.joined(tiles.into_iter().collect(), edges.iter().map(|(pos, edges)| (*pos, edges)).collect())
    }

    /// The same, from the chunks' edges alone.
    pub(crate) fn joined(&self, tiles: Vec<&FarTile>, chunks: Vec<(ChunkPos, &[Edge; 4])>) -> FarMesh {
        let size = self.place.size() as f32;
        let (mut rim, mut vertices) = (self.rim_among(tiles, chunks), self.vertices.clone());
        for &index in &self.rim {
            let vertex = &mut vertices[usize::from(index)];
            *vertex = round_rim(vertex.position, size).and_then(|key| rim.remove(&key)).unwrap_or(*vertex);
        }
        let (first, added) = (vertices.len(), Vec::from_iter(rim.keys().copied()));
        vertices.extend(rim.into_values());

        let mut indices = Vec::with_capacity(3 * (self.triangles.len() + added.len()));
        let keys = Vec::from_iter(self.vertices.iter().map(|it| round_rim(it.position, size)));
        for &[a, b, c] in &self.triangles {
            let outer = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[a, b, apex]| {
                let (from, to) = (keys[usize::from(a)]?, keys[usize::from(b)]?);
                Some(([a, b, apex], from, if to == 0 { u32::MAX } else { to }))
            });
            let ([a, b, apex], from, to) = outer.unwrap_or(([a, b, c], 0, 0));
            let mut last = u32::from(a);
            for between in added.partition_point(|&key| key < from)..added.partition_point(|&key| key < to) {
                indices.extend([last, (first + between) as u32, apex.into()]);
                last = (first + between) as u32;
            }
            indices.extend([last, b.into(), apex.into()]);
        }
        let (water, depths) = water(&vertices, &indices);
        FarMesh {
            ground: Mesh {
                positions: vertices.iter().map(|it| it.position).collect(),
                normals: vertices.iter().map(|it| it.normal).collect(),
                colours: vertices.iter().map(|it| it.colour).collect(),
                indices: indices.into(),
            },
            surfaces: vertices.iter().map(|it| it.surface).collect(),
            morphs: vertices.iter().map(|it| it.morph).collect(),
            water,
            depths,
        }
    }

    /// The vertex that counts at each place on its rim, by [`round_rim`].
    fn rim_among(&self, tiles: Vec<&FarTile>, mut chunks: Vec<(ChunkPos, &[Edge; 4])>) -> BTreeMap<u32, Vertex> {
        let (size, mut rim) = (self.place.size() as f32, BTreeMap::new());
        let mut offer = |corner: ChunkPos, vertex: Vertex| {
            let ([dx, dz], [x, y, z]) = (corner.origin().relative_to(self.place.corner().origin()), vertex.position);
            let position = [x + dx, y, z + dz];
            if let Some(key) = round_rim(position, size) {
                rim.entry(key).or_insert(Vertex { position, ..vertex });
            }
        };
        chunks.sort_unstable_by_key(|&(pos, _)| pos);
        for (pos, edges) in chunks {
            Side::ALL.into_iter().zip(edges).flat_map(|(side, edge)| along(edge, side)).for_each(|it| offer(pos, it));
        }
        let mut tiles = Vec::from_iter(tiles.into_iter().filter(|it| it.place.touches(self.place)).chain([self]));
        tiles.sort_unstable_by_key(|tile| tile.place);
        for tile in tiles {
            tile.rim.iter().for_each(|&index| offer(tile.place.corner(), tile.vertices[usize::from(index)]));
        }
        rim
    }
}

/// The half metres counter-clockwise round a square from its first corner to a position, if that lies on its rim.
fn round_rim([x, _, z]: [f32; 3], size: f32) -> Option<u32> {
    let metres = if x < 0.0 || z < 0.0 || x > size || z > size {
        return None;
    } else if x == 0.0 {
        z
    } else if z == size {
        size + x
    } else if x == size {
        3.0 * size - z
    } else if z == 0.0 {
        4.0 * size - x
    } else {
        return None;
    };
    Some((2.0 * metres) as u32)
}

/// The vertices on one side of a chunk. They never morph.
fn along(edge: &Edge, side: Side) -> impl Iterator<Item = Vertex> {
    const FAR: f32 = CHUNK_SIZE as f32;
    let pitch = FAR / (edge.vertices().len() - 1) as f32;
    edge.vertices().iter().enumerate().map(move |(n, it)| {
        let (along, height) = (n as f32 * pitch, metres(it.height));
        let [x, z] = [[along, 0.0], [FAR, along], [along, FAR], [0.0, along]][side as usize];
        Vertex {
            position: [x, height, z],
            normal: it.normal,
            colour: it.colour,
            surface: it.surface,
            water: if it.water == Height::MIN { height - DEEPEST } else { metres(it.water) },
            morph: Morph { height, distance: 1e9 },
        }
    })
}

/// The ground's triangles that have a wet corner, at the water's level, and the depth at each of their vertices.
fn water(vertices: &[Vertex], indices: &[u32]) -> (Option<Mesh>, Vec<f32>) {
    let is_wet = Vec::from_iter(vertices.iter().map(|it| it.water > it.position[1].min(it.morph.height)));
    let (mut slots, mut positions, mut depths) = (vec![None; vertices.len()], Vec::new(), Vec::new());
    let wet = indices.as_chunks::<3>().0.iter().filter(|corners| corners.iter().any(|&at| is_wet[at as usize]));
    let slot = |&index: &u32| {
        *slots[index as usize].get_or_insert_with(|| {
            let Vertex { position: [x, ground, z], water, .. } = vertices[index as usize];
            positions.push([x, water, z]);
            depths.push(water - ground);
            depths.len() as u32 - 1
        })
    };
    let (indices, count) = (wet.flatten().map(slot).collect(), depths.len());
    let mesh = Mesh { positions, normals: vec![[0.0, 1.0, 0.0]; count], colours: vec![WATER_COLOUR; count], indices };
    ((count > 0).then_some(mesh), depths)
}
