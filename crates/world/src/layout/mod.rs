//! Which block holds each chunk.

mod afar;
mod auto;
mod biomes;
mod candidate;
mod elevation;
mod extent;
mod likeness;
mod lone;
mod map;
mod middle;
mod namesakes;
mod one_pitch;
mod picker;
mod rectangles;
mod region;
mod regions;
mod setups;
mod winding;
mod zone;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use seamkit_contract::{Base, Block, ChunkPos, Fault, Middle, Pitch, Recipe};

pub use self::auto::AutoError;
pub use self::biomes::suitability;
pub use self::candidate::Candidate;
pub(crate) use self::candidate::{CLIMATES, USUAL_WEIGHT};
pub use self::elevation::ElevationError;
pub use self::extent::Extent;
pub(crate) use self::lone::suited_elevations;
pub use self::lone::{SEARCH_RADIUS, elevation_under, suitable_place, suitable_places};
pub use self::map::{Legend, Map, MapError};
pub(crate) use self::picker::MOST_CANDIDATES;
use self::picker::Picker;
pub use self::rectangles::Placement;
use self::zone::Zones;
pub use self::zone::{Zone, ZoneError};

/// The most chunks that blocks or a map may hold, and that a command goes through: a square of 65 km.
pub const MOST_CHUNKS: u64 = 1 << 20;

/// The blocks of a world, and their chunks.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub kind: LayoutKind,
    /// Each block with a rectangle round it.
    pub blocks: Arc<Vec<(Block, Extent)>>,
    /// The rectangle round them all.
    pub extent: Extent,
    /// The middle of each block, or of none.
    middles: Arc<Vec<Middle>>,
    owners: Owners,
    zones: Arc<Zones>,
    /// Those of its chunks that are gone through, if not all are.
    region: Option<Owners>,
    /// How listed blocks go on beyond the edge, once the far view has asked.
    beyond: Arc<OnceLock<afar::Beyond>>,
}

/// The ways to say which block holds each chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LayoutKind {
    /// A list of rectangles.
    Blocks,
    /// A drawn [`Map`].
    Map,
    /// A pick among [`Candidate`]s for each chunk.
    Auto,
}

impl LayoutKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            LayoutKind::Blocks => "blocks",
            LayoutKind::Map => "map",
            LayoutKind::Auto => "auto",
        }
    }
}

/// Each chunk's block, as an index.
#[derive(Clone, Debug)]
enum Owners {
    Listed(Arc<BTreeMap<ChunkPos, usize>>),
    Picked(Extent, Arc<Picker>),
}

impl Layout {
    fn new(kind: LayoutKind, blocks: Vec<(Block, Extent)>, middles: Vec<Middle>, owners: Owners) -> Layout {
        let extent = blocks.iter().map(|&(_, extent)| extent).reduce(Extent::union).expect("a layout has a block");
        let (zones, beyond) = Default::default();
        Layout { kind, blocks: blocks.into(), extent, middles: middles.into(), owners, zones, region: None, beyond }
    }

    pub(crate) fn owner(&self, base: &Base, pos: ChunkPos) -> Option<usize> {
        match &self.owners {
            Owners::Listed(owners) => owners.get(&pos).copied(),
            Owners::Picked(extent, picker) => {
                extent.contains(pos).then(|| self.zones.block_at(pos).unwrap_or_else(|| picker.pick(base, pos)))
            }
        }
    }

    fn members(&self) -> &Owners {
        self.region.as_ref().unwrap_or(&self.owners)
    }

    /// Whether a chunk is among [`Layout::chunks`]. Unlike [`Layout::owner`], this picks no kit.
    pub(crate) fn contains(&self, pos: ChunkPos) -> bool {
        match self.members() {
            Owners::Listed(owners) => owners.contains_key(&pos),
            Owners::Picked(extent, _) => extent.contains(pos),
        }
    }

    pub(crate) fn count(&self) -> u64 {
        match self.members() {
            Owners::Listed(owners) => owners.len() as u64,
            Owners::Picked(extent, _) => extent.count(),
        }
    }

    pub(crate) fn chunks(&self) -> Box<dyn ExactSizeIterator<Item = ChunkPos> + Send + Sync + '_> {
        match self.members() {
            Owners::Listed(owners) => Box::new(owners.keys().copied()),
            Owners::Picked(extent, _) => {
                Box::new((0..extent.count().try_into().unwrap_or(usize::MAX)).map(|index| extent.chunk_at(index)))
            }
        }
    }

    pub(crate) fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        match &self.owners {
            Owners::Listed(_) => [].iter(),
            Owners::Picked(_, picker) => picker.candidates().iter(),
        }
    }

    /// The same layout, with its blocks set up anew at one pitch.
    pub(crate) fn at_pitch(&self, pitch: Pitch) -> Result<Layout, Fault> {
        self.set_up_anew(&|old| (old.recipe().clone(), pitch))
    }

    /// The same layout, with another recipe and pitch for each block.
    pub(crate) fn set_up_anew(&self, change: &dyn Fn(&Block) -> (Recipe, Pitch)) -> Result<Layout, Fault> {
        let (mut blocks, mut firsts) = (Vec::<(Block, Extent)>::with_capacity(self.blocks.len()), HashMap::new());
        for (index, (old, extent)) in self.blocks.iter().enumerate() {
            // Blocks that shared a setup, and so have one recipe in memory, share again.
            let first = *firsts.entry(std::ptr::from_ref(old.recipe())).or_insert(index);
            let block = match (blocks.get(first), self.middles.get(index).copied()) {
                (Some((first, _)), middle) => first.twin(middle),
                (None, middle) => {
                    let (recipe, pitch) = change(old);
                    Block::new(recipe, pitch, middle)?
                }
            };
            blocks.push((block, *extent));
        }
        Ok(Layout { blocks: blocks.into(), ..self.clone() })
    }

    /// Drops what was worked out from a base, before the layout is put on another.
    pub(crate) fn forget_base(&mut self) {
        self.beyond = Arc::default();
        if let Owners::Picked(_, picker) = &mut self.owners {
            *picker = Picker::new(picker.candidates().to_vec()).into();
        }
    }
}
