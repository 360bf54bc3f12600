//! The samples of a rectangle of ground, gathered from its chunks.

use std::sync::Arc;

use seamkit_contract::{Chunk, ChunkPos, Height, Instance, Layer, Pitch, Surface};
use seamkit_world::{Extent, Mesh};

use super::tiling::Rect;
use crate::materials::Catalogue;

const SURFACES: usize = Surface::ALL.len();
/// From a cell to each of its corners, in the order of their bits.
const CORNERS: [[i64; 2]; 4] = [[0, 0], [1, 0], [0, 1], [1, 1]];

/// Everything that any map shows of one vertex.
#[derive(Clone, Copy, Default)]
pub(super) struct Texel {
    pub height: Height,
    /// Water stands here if this is above the ground.
    pub water: Height,
    /// In the order of [`Surface::ALL`].
    pub surfaces: [u8; SURFACES],
    pub colour: [u8; 3],
    /// East, north and up, each from 0 (-1) to 255 (1).
    pub normal: [u8; 3],
    /// 0 for the bare base, else a place in the sorted names of the world's kits, counted from 1.
    pub kit: u16,
}

/// The instances of one layer in one chunk.
pub(super) struct Stand {
    pub pos: ChunkPos,
    pub kit: String,
    pub layer: Arc<Layer>,
    pub instances: Vec<Instance>,
}

/// The ground under one or more tiles.
pub struct Patch {
    rect: Rect,
    pitch: Pitch,
    samples: Vec<Texel>,
    /// For each sample, a bit for each of the four cells round it that is a hole; or nothing, if none is.
    holes: Vec<u8>,
    /// For each material, its weight at each sample; or nothing, if it shows nowhere.
    materials: Vec<Vec<u8>>,
    stands: Vec<Stand>,
    water: Vec<(ChunkPos, Mesh)>,
    bridges: Vec<(ChunkPos, Mesh)>,
}

/// The part of a [`Patch`] that one file shows.
#[derive(Clone, Copy)]
pub(super) struct PatchView<'a> {
    pub rect: Rect,
    /// The cells whose instances are this tile's and no other's.
    pub owned: Rect,
    pub pitch: Pitch,
    /// What stands on it and in the chunks round it, row by row.
    pub stands: &'a [Stand],
    /// The surface of the water in those chunks.
    pub water: &'a [(ChunkPos, Mesh)],
    /// The parts of bridges over them.
    pub bridges: &'a [(ChunkPos, Mesh)],
    samples: &'a [Texel],
    holes: &'a [u8],
    /// The whole patch's, with the place there of its first sample.
    materials: (&'a [Vec<u8>], usize),
    stride: usize,
    /// Whether its columns run west and its rows north.
    is_turned: bool,
}

impl Texel {
    pub(super) fn is_wet(&self) -> bool {
        self.water > self.height
    }
}

impl Patch {
    pub(super) fn new(rect: Rect, pitch: Pitch) -> Patch {
        Patch {
            rect,
            pitch,
            samples: vec![Texel::default(); rect.size[0] * rect.size[1]],
            holes: Vec::new(),
            materials: Vec::new(),
            stands: Vec::new(),
            water: Vec::new(),
            bridges: Vec::new(),
        }
    }

    /// Takes the vertices of a chunk's grid. On a chunk line, the later chunk's replace the earlier one's.
    pub(super) fn add(&mut self, chunk: &Chunk, kit: u16, water: Option<Mesh>) {
        let own = Rect::of(Extent::new(chunk.pos, [1; 2]), self.pitch);
        let both = own.overlap(self.rect);
        for z in (both.at[1]..both.end()[1]).filter(|_| both.size[0] > 0) {
            let [from, to] = [own, self.rect].map(|rect| rect.index([both.at[0], z]));
            for (index, sample) in (from..).zip(&mut self.samples[to..to + both.size[0]]) {
                let [east, up, south] = chunk.normals[index];
                *sample = Texel {
                    height: chunk.heights[index],
                    water: chunk.water[index],
                    surfaces: std::array::from_fn(|n| chunk.surfaces[index].get(Surface::ALL[n])),
                    colour: chunk.colours[index].channels(),
                    normal: [east, -south, up].map(|part| (part * 127.5 + 128.0) as u8),
                    kit,
                };
            }
        }
        if chunk.has_holes() {
            self.add_holes(chunk, own.at);
        }
        self.water.extend(water.map(|mesh| (chunk.pos, mesh)));
        self.bridges.extend(Mesh::bridges(chunk).map(|mesh| (chunk.pos, mesh)));
        self.stands.extend(chunk.scatter.iter().map(|scatter| Stand {
            pos: chunk.pos,
            kit: scatter.kit.clone(),
            layer: scatter.layer.clone(),
            instances: scatter.instances.clone(),
        }));
    }

    /// Takes the weights of a chunk's materials, in the same way.
    pub(super) fn add_materials(&mut self, chunk: &Chunk, catalogue: &Catalogue) {
        let own = Rect::of(Extent::new(chunk.pos, [1; 2]), self.pitch);
        let both = own.overlap(self.rect);
        self.materials.resize(catalogue.labels().len(), Vec::new());
        let shown = Vec::from_iter(chunk.materials().map(|shown| (catalogue.place(shown), shown)));
        for z in (both.at[1]..both.end()[1]).filter(|_| both.size[0] > 0) {
            let [from, to] = [own, self.rect].map(|rect| rect.index([both.at[0], z]));
            self.materials
                .iter_mut()
                .filter_map(|plane| plane.get_mut(to..to + both.size[0]))
                .for_each(|row| row.fill(0));
            for &(place, shown) in &shown {
                self.materials[place].resize(self.samples.len(), 0);
                let row = &mut self.materials[place][to..to + both.size[0]];
                (from..).zip(row).for_each(|(index, weight)| *weight += shown.at(index));
            }
        }
    }

    /// `first` is the sample at the chunk's origin.
    fn add_holes(&mut self, chunk: &Chunk, first: [i64; 2]) {
        self.holes.resize(self.samples.len(), 0);
        let cells = self.pitch.cells();
        for (i, j) in (0..cells * cells).map(|n| (n % cells, n / cells)).filter(|&(i, j)| chunk.is_hole(i, j)) {
            for (bit, [di, dj]) in CORNERS.into_iter().enumerate() {
                let at = [first[0] + i as i64 + di, first[1] + j as i64 + dj];
                if self.rect.holds(Rect { at, size: [1; 2] }) {
                    self.holes[self.rect.index(at)] |= 1 << bit;
                }
            }
        }
    }

    /// The samples of `rect`, which must lie in the patch.
    pub(super) fn tile(&self, rect: Rect, owned: [usize; 2]) -> PatchView<'_> {
        PatchView {
            rect,
            owned: Rect { size: owned, ..rect },
            pitch: self.pitch,
            stands: &self.stands,
            water: &self.water,
            bridges: &self.bridges,
            samples: &self.samples[self.rect.index(rect.at)..],
            holes: self.holes.get(self.rect.index(rect.at)..).unwrap_or_default(),
            materials: (&self.materials, self.rect.index(rect.at)),
            stride: self.rect.size[0],
            is_turned: false,
        }
    }
}

impl PatchView<'_> {
    /// The same ground, with its south-east corner as its first sample.
    pub(super) fn turned(self) -> Self {
        PatchView { is_turned: true, ..self }
    }

    /// The sample in column `x` of row `z`.
    pub(super) fn at(&self, x: usize, z: usize) -> &Texel {
        &self.samples[self.index(x, z, self.rect.size)]
    }

    /// The weight there of the material at this place in the catalogue, which is 0 past its end.
    pub(super) fn material(&self, place: usize, x: usize, z: usize) -> u8 {
        let (planes, first) = self.materials;
        planes.get(place).and_then(|plane| plane.get(first + self.index(x, z, self.rect.size))).copied().unwrap_or(0)
    }

    /// Whether the cell in column `x` of row `z` is a hole.
    pub(super) fn is_hole(&self, x: usize, z: usize) -> bool {
        self.holes.get(self.index(x, z, self.rect.size.map(|samples| samples - 1))).is_some_and(|bits| bits & 1 == 1)
    }

    /// Whether all four cells round a sample are holes. An engine that drops such vertices takes no ground too many.
    pub(super) fn is_inside_hole(&self, x: usize, z: usize) -> bool {
        self.holes.get(self.index(x, z, self.rect.size)) == Some(&0b1111)
    }

    /// The place in `samples` of a pixel of a map of this size.
    fn index(&self, x: usize, z: usize, [width, depth]: [usize; 2]) -> usize {
        if self.is_turned { (depth - 1 - z) * self.stride + width - 1 - x } else { z * self.stride + x }
    }
}
