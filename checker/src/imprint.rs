//! What some chunks came out as, in a form that passes between processes and can be stored.

use seamkit_contract::{CHUNK_SIZE, Chunk, ChunkPos, Fault, Height, Seed, Surface};
use seamkit_report::reading;
use seamkit_world::World;
use serde::{Deserialize, Serialize};

use crate::finding::{Flaw, height_reading};
use crate::process::within;
use crate::survey::build;
use crate::sweep::{Atlas, Scene};
use crate::tally::Context;

/// What a chunk has besides heights.
const LOOKS: [&str; 4] = ["water", "paint", "scatter", "material"];
/// So many of them are in a snapshot.
const STORED: usize = 3;

/// The bits of some chunks. Authors' snapshots store its [digest](Imprint::digest), so that may never change.
#[derive(Serialize, Deserialize)]
pub(crate) struct Imprint(Vec<ChunkImprint>);

#[derive(Serialize, Deserialize)]
struct ChunkImprint {
    kit: String,
    pos: [i32; 2],
    /// Of its square grid.
    heights: Vec<i32>,
    /// A digest for each of [`LOOKS`].
    looks: [u64; LOOKS.len()],
}

impl Imprint {
    pub(crate) fn of_scene(scene: &Scene, case: &str, atlas: &Atlas) -> Result<Imprint, Fault> {
        let base = scene.base(atlas);
        let context = scene.context(case, &base);
        let world = within(&context, || scene.joined(&base))?;
        Imprint::of_chunks(&world, scene.chunks(&world).into_iter(), &context)
    }

    pub(crate) fn of_chunks(
        world: &World,
        chunks: impl Iterator<Item = ChunkPos>,
        context: &Context,
    ) -> Result<Imprint, Fault> {
        within(context, || chunks.map(|pos| Ok(ChunkImprint::of(&build::chunk(world, pos)?))).collect::<Result<_, _>>())
            .map(Imprint)
    }

    pub(crate) fn digest(&self) -> u64 {
        let heights = self.0.iter().flat_map(|chunk| &chunk.heights).map(|&bits| bits as u32);
        digest(heights.chain(self.0.iter().flat_map(|chunk| &chunk.looks[..STORED]).copied().flat_map(halves)))
    }

    /// The first difference between two imprints of the same chunks, each of which was made in its own `way`.
    pub(crate) fn compare([ours, theirs]: [&Imprint; 2], ways: [&str; 2], verdict: &str) -> Option<Flaw> {
        let pairs = || ours.0.iter().zip(&theirs.0).map(<[_; 2]>::from);
        let flaw = |chunk: &ChunkImprint, what: &str, index: usize, values| {
            let side = chunk.heights.len().isqrt();
            let [x, z] = [index % side, index / side].map(|n| (n * CHUNK_SIZE as usize) as f32 / (side - 1) as f32);
            let at = ChunkPos::new(chunk.pos[0], chunk.pos[1]).origin().offset(x, z);
            Flaw::new(format!("the {what} of `{}` {verdict}", chunk.kit), at, values)
        };
        let of_heights = pairs().find_map(|pair| {
            let index = pair[0].heights.iter().zip(&pair[1].heights).position(|(a, b)| a != b)?;
            let values = [0, 1].map(|n| height_reading(ways[n], Height::from_bits(pair[n].heights[index])));
            Some(flaw(pair[0], "height", index, values))
        });
        of_heights.or_else(|| {
            pairs().find_map(|pair| {
                let look = (0..LOOKS.len()).find(|&look| pair[0].looks[look] != pair[1].looks[look])?;
                let values = [0, 1].map(|n| reading(ways[n], format_args!("a digest of {:016x}", pair[n].looks[look])));
                Some(flaw(pair[0], LOOKS[look], 0, values))
            })
        })
    }
}

impl ChunkImprint {
    fn of(chunk: &Chunk) -> ChunkImprint {
        let water = (0..chunk.water.len()).filter(|&index| chunk.is_wet(index));
        let water = water.flat_map(|index| [index as u32, chunk.water[index].to_bits() as u32]);
        let packed = |[r, g, b]: [u8; 3]| u32::from_le_bytes([r, g, b, 0]);
        let paint = chunk.colours.iter().zip(&chunk.surfaces).flat_map(|(colour, weights)| {
            let weights = u64::from_le_bytes(std::array::from_fn(|n| weights.get(Surface::ALL[n])));
            halves(weights).into_iter().chain([packed(colour.channels())])
        });
        let scatter = chunk.scatter.iter().flat_map(|list| {
            let instances = list.instances.iter().flat_map(|it| {
                let floats = it.position.into_iter().chain(it.rotation).chain([it.scale]).map(f32::to_bits);
                floats.chain(halves(it.id)).chain([packed(it.tint.channels())])
            });
            instances.chain(list.layer.model.name().bytes().map(u32::from))
        });
        let materials = chunk.materials().flat_map(|it| {
            halves(it.id()).into_iter().chain((0..chunk.surfaces.len()).map(move |index| it.at(index).into()))
        });
        ChunkImprint {
            kit: chunk.kit().into(),
            pos: [chunk.pos.x, chunk.pos.z],
            heights: chunk.heights[..chunk.side().pow(2)].iter().map(|height| height.to_bits()).collect(),
            looks: [digest(water), digest(paint), digest(scatter), digest(materials)],
        }
    }
}

fn digest(words: impl Iterator<Item = u32>) -> u64 {
    words.fold(Seed::new(0), |digest, word| digest.nth(word.into())).bits()
}

fn halves(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}
