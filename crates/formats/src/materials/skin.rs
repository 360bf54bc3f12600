//! What a build adds to a chunk's ground, beyond its mesh.

use std::sync::OnceLock;

use rayon::prelude::*;
use seamkit_contract::{CHUNK_SIZE, Chunk};
use seamkit_world::{AssetError, GroundShader, Mesh, World};

use super::{Bake, Baked, Catalogue};

/// The places along a chunk at which it can have a vertex.
const PLACES: usize = 2 * CHUNK_SIZE as usize + 1;
/// The chunks that are baked to learn the size of all, and the percentage of that which all will very likely need.
const SAMPLE: usize = 8;
const SURE: u64 = 75;

/// Makes the [`Skin`] of any chunk of a world.
pub struct Skins {
    catalogue: Catalogue,
    has_weights: bool,
    bake: Option<Bake>,
    /// One for each material. That of a built-in texture is made when a chunk first shows it.
    shaders: Vec<OnceLock<GroundShader>>,
}

/// The weights of a chunk's materials, and its baked pictures. The default has neither.
#[derive(Default)]
pub struct Skin {
    pub(crate) weights: Option<Weights>,
    pub(crate) baked: Option<Baked>,
}

pub(crate) struct Weights {
    /// Of the materials that show.
    pub labels: Vec<String>,
    /// For each four of them, their weights at each of [`PLACES`] squared.
    fours: Vec<Vec<[u8; 4]>>,
}

impl Skins {
    /// For a build that does or does not write weights, and bake.
    ///
    /// # Errors
    /// If it bakes, and an image cannot be used.
    pub fn new(catalogue: &Catalogue, has_weights: bool, bake: Option<Bake>) -> Result<Skins, AssetError> {
        let mut shaders = Vec::new();
        for listed in catalogue.0.iter() {
            let is_read = bake.is_some() && listed.has_images();
            shaders.push(if is_read { GroundShader::new(&listed.material)?.into() } else { OnceLock::new() });
        }
        Ok(Skins { catalogue: catalogue.clone(), has_weights, bake, shaders })
    }

    /// That of one chunk.
    pub fn of(&self, chunk: &Chunk) -> Skin {
        let shader = |place: usize| {
            let built_in = || GroundShader::new(&self.catalogue.0[place].material).expect("it has no image");
            self.shaders[place].get_or_init(built_in)
        };
        let shaders = || Vec::from_iter(chunk.materials().map(|shown| shader(self.catalogue.place(shown))));
        Skin {
            weights: self.has_weights.then(|| Weights::of(chunk, &self.catalogue)),
            baked: self.bake.map(|bake| Baked::of(chunk, bake, &shaders())),
        }
    }

    /// The bytes that a world's baked pictures will very likely need, if that is over `room`.
    pub fn excess(&self, world: &World, room: u64) -> Option<u64> {
        let (chunks, side) = (world.chunks().len(), self.bake?.side() as u64);
        // Two pictures take no more than three bytes a pixel each.
        if chunks as u64 * side * side * 6 <= room {
            return None;
        }
        let sample = Vec::from_iter(world.chunks().step_by(chunks.div_ceil(SAMPLE)));
        let baked = sample.par_iter().filter_map(|&pos| self.of(&world.chunk(pos).ok()?).baked);
        let bytes: u64 = baked.map(|baked| (baked.colour.len() + baked.normal.len()) as u64).sum();
        Some(bytes / sample.len() as u64 * chunks as u64 * SURE / 100).filter(|&bytes| bytes > room)
    }
}

impl Skin {
    /// The PNGs of its baked colour and normals, if it has them.
    pub fn pictures(&self) -> impl Iterator<Item = &[u8]> {
        self.baked.iter().flat_map(|baked| [&baked.colour[..], &baked.normal])
    }
}

impl Weights {
    fn of(chunk: &Chunk, catalogue: &Catalogue) -> Weights {
        let mut fours = vec![vec![[0; 4]; PLACES * PLACES]; chunk.materials().len().div_ceil(4)];
        for (n, shown) in chunk.materials().enumerate() {
            for index in 0..chunk.heights.len() {
                fours[n / 4][place(chunk.place(index))][n % 4] = shown.at(index);
            }
        }
        let labels = chunk.materials().map(|shown| catalogue.0[catalogue.place(shown)].label.clone()).collect();
        Weights { labels, fours }
    }

    /// For each four materials, their weights at each vertex of any mesh of the chunk's ground.
    pub(crate) fn on(&self, mesh: &Mesh) -> impl Iterator<Item = Vec<[u8; 4]>> {
        self.fours.iter().map(|four| mesh.positions.iter().map(|&[x, _, z]| four[place([x, z])]).collect())
    }
}

fn place([x, z]: [f32; 2]) -> usize {
    (2.0 * z) as usize * PLACES + (2.0 * x) as usize
}
