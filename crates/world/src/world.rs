//! A base and the blocks on it.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use seamkit_contract::{
    Base, BaseError, Blend, Block, Chunk, ChunkPos, ChunkSettings, Contract, Crossing, DensityMap, Edit, EditError,
    EditId, Edits, Elevation, Fault, Pitch, SurveyedRoad, SurveyedSite,
};

use crate::error::{ChunkError, TooManyChunks, WorldError};
use crate::file::Provenance;
use crate::layout::{AutoError, Candidate, Extent, Layout, LayoutKind, MOST_CHUNKS, Map, Placement};

/// Everything that decides a world's ground. Chunks are built on demand, in any order and from any thread.
///
/// A clone shares the base and the blocks, and has edits of its own.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) base: Arc<Base>,
    pub(crate) layout: Layout,
    pub(crate) chunk_settings: ChunkSettings,
    /// The range that was set, if any.
    pub(crate) height_range: Option<RangeInclusive<f32>>,
    /// Loose bounds in metres on its ground without the edits, once they are needed.
    pub(crate) unedited_bounds: OnceLock<[f32; 2]>,
    /// Where it came from, which only [`crate::file`] knows about.
    pub(crate) provenance: Arc<Provenance>,
}

impl World {
    /// A world of rectangular blocks, whose order changes nothing. Worlds can share one base, and so its cache.
    ///
    /// It has the straight blend in contract 1, and the organic one in contract 2.
    ///
    /// # Errors
    /// If the blocks overlap, or are too many or too far out.
    pub fn from_blocks(base: impl Into<Arc<Base>>, blocks: Vec<Placement>) -> Result<World, WorldError> {
        let base = base.into();
        let layout = Layout::of_rectangles(blocks, base.contract())?;
        let blend = if base.contract() == Contract::One { Blend::Straight } else { Blend::Organic };
        Ok(World::new(base, layout, blend))
    }

    /// A world that is drawn as a map, with the organic blend. In contract 2, the borders between cells of more than a
    /// chunk wind.
    ///
    /// It stands on `base` as that is. For land and sea that follow the drawing, see [`World::derived_elevation`].
    ///
    /// # Errors
    /// If a kit panics while it is set up.
    pub fn from_map(base: impl Into<Arc<Base>>, map: &Map, pitch: Pitch) -> Result<World, Fault> {
        let base = base.into();
        let layout = Layout::of_map(map, pitch, base.settings())?;
        Ok(World::new(base, layout, Blend::Organic))
    }

    /// A world of any extent that picks a candidate for each chunk by the land and its climate, with the organic blend.
    ///
    /// Neither the extent nor the candidates' order changes a chunk's pick, or what a chunk costs.
    ///
    /// # Errors
    /// If the extent is empty or too far out, or a candidate cannot be used.
    pub fn from_candidates(
        base: impl Into<Arc<Base>>,
        extent: Extent,
        candidates: Vec<Candidate>,
        pitch: Pitch,
    ) -> Result<World, AutoError> {
        Ok(World::new(base.into(), Layout::automatic(extent, candidates, pitch)?, Blend::Organic))
    }

    fn new(base: Arc<Base>, layout: Layout, blend: Blend) -> World {
        let mut chunk_settings = ChunkSettings::new(blend);
        chunk_settings.namesakes = layout.namesakes();
        World {
            base,
            layout,
            chunk_settings,
            height_range: None,
            unedited_bounds: OnceLock::new(),
            provenance: Arc::default(),
        }
    }

    /// This world on a base with another elevation. A chunk that its edits then take past the height limit fails to build.
    ///
    /// # Errors
    /// If a grid's heights or spacing are out of range.
    pub fn with_elevation(mut self, elevation: Elevation) -> Result<World, BaseError> {
        let mut settings = self.base.settings().clone();
        settings.elevation = elevation;
        self.layout.forget_base();
        self.unedited_bounds.take();
        self.provenance = self.provenance.without_elevation().into();
        self.base = Base::new(settings)?.into();
        self.chunk_settings.edits = self.chunk_settings.edits.on(&self.base);
        Ok(self)
    }

    /// This world with another way for its colours to meet.
    pub fn with_blend(mut self, blend: Blend) -> World {
        self.chunk_settings.blend = blend;
        self
    }

    /// This world with one more painted factor on its scatter.
    pub fn with_density(mut self, map: DensityMap) -> World {
        self.chunk_settings.densities.push(map);
        self
    }

    /// This world with vertices at most `pitch` apart along its outer edge, to join ground that is built elsewhere.
    pub fn with_edge_pitch(mut self, pitch: Pitch) -> World {
        self.chunk_settings.edge_pitch = Some(pitch);
        self
    }

    /// This world as its kits alone make it.
    pub fn without_edits(mut self) -> World {
        self.chunk_settings.edits = Edits::default();
        self
    }

    /// Adds an edit after the others.
    ///
    /// # Errors
    /// If one of its values is out of range, or it takes the ground past the [height limit](seamkit_contract::HEIGHT_LIMIT).
    /// The world is then as it was.
    pub fn add_edit(&mut self, edit: Edit) -> Result<EditId, EditError> {
        let (place, added) = (self.edits().iter().len(), added_height(&edit));
        let id = self.chunk_settings.edits.push(edit, &self.base)?;
        let excess = added.and_then(|added| Some((added, self.excess(Some(id)).filter(|it| it.edit == place)?)));
        let Some((added, excess)) = excess else { return Ok(id) };
        self.remove_edit(id);
        Err(EditError::past_limit(added, excess.at, excess.height))
    }

    /// Takes an edit away, if the world has it. Every chunk then has the bits that it would have had without it.
    ///
    /// If it was all that kept later edits within the height limit, their chunks fail to build.
    pub fn remove_edit(&mut self, id: EditId) -> Option<Edit> {
        self.chunk_settings.edits.remove(id)
    }

    /// Its edits.
    pub fn edits(&self) -> &Edits {
        &self.chunk_settings.edits
    }

    /// Its sites, in order.
    pub fn sites(&self) -> impl Iterator<Item = &SurveyedSite> {
        self.edits().sites()
    }

    /// Its roads: those of its routes, and then those of its edits.
    pub fn roads(&self) -> impl Iterator<Item = &SurveyedRoad> {
        self.edits().roads()
    }

    /// The bridges and fords of all its roads, each once.
    pub fn crossings(&self) -> impl Iterator<Item = &Arc<Crossing>> {
        self.roads().flat_map(|road| &road.crossings)
    }

    /// The chunks that an edit can change, row by row.
    pub fn chunks_touched_by(&self, id: EditId) -> Vec<ChunkPos> {
        self.edits().chunks_of(id, |pos| self.block_at(pos).map(Block::pitch))
    }

    /// What it says of all its chunks.
    pub fn chunk_settings(&self) -> &ChunkSettings {
        &self.chunk_settings
    }

    /// The ground that all of its kits share.
    pub fn base(&self) -> &Base {
        &self.base
    }

    /// How the colours of its blocks meet.
    pub fn blend(&self) -> Blend {
        self.chunk_settings.blend
    }

    /// How its blocks were laid out.
    pub fn layout(&self) -> LayoutKind {
        self.layout.kind
    }

    /// What an automatic layout picks among, in the order of [`World::blocks`]. Other layouts have none.
    pub fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.layout.candidates()
    }

    /// The least rectangle that holds every chunk.
    pub fn extent(&self) -> Extent {
        self.layout.extent
    }

    /// Each block with the least rectangle that holds it, in the order of their first chunks.
    ///
    /// An automatic layout has a block for each candidate, by the kits' names, and each has the whole extent.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = (&Block, Extent)> {
        self.layout.blocks.iter().map(|(block, extent)| (block, *extent))
    }

    /// The block that holds a chunk.
    pub fn block_at(&self, pos: ChunkPos) -> Option<&Block> {
        self.block_index(pos).map(|index| &self.layout.blocks[index].0)
    }

    /// The place among [`World::blocks`] of the block that holds a chunk.
    pub fn block_index(&self, pos: ChunkPos) -> Option<usize> {
        self.layout.owner(&self.base, pos)
    }

    /// How many chunks there are, if they are few enough to go through. Ask this before visiting all of them.
    ///
    /// # Errors
    /// If there are more than 2^20, as only an automatic layout can have.
    pub fn chunk_count(&self) -> Result<usize, TooManyChunks> {
        let chunks = self.layout.count();
        if chunks > MOST_CHUNKS { Err(TooManyChunks { chunks }) } else { Ok(chunks as usize) }
    }

    /// Every chunk's position, row by row. An endless world has some 10^11: see [`World::chunk_count`].
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = ChunkPos> {
        self.layout.chunks()
    }

    /// Builds one chunk.
    ///
    /// # Errors
    /// If the chunk is not in the world, its kit breaks the contract, or an edit takes it past the height limit.
    pub fn chunk(&self, pos: ChunkPos) -> Result<Chunk, ChunkError> {
        let chunk = self.unverified_chunk(pos)?;
        chunk.verify_edge()?;
        Ok(chunk)
    }

    /// Builds one chunk, and hands it over even if its kit broke the block's edge. This is for checkers.
    ///
    /// # Errors
    /// If the chunk is not in the world, or its kit gives no usable ground.
    pub fn unverified_chunk(&self, pos: ChunkPos) -> Result<Chunk, ChunkError> {
        Chunk::build(&self.base, pos, &self.chunk_settings, |pos| self.block_at(pos))?.ok_or(ChunkError::Outside(pos))
    }
}

/// The most metres that an edit adds. One that only levels the ground, or cuts a hole, cannot pass the height limit.
fn added_height(edit: &Edit) -> Option<f32> {
    match edit {
        Edit::Raise { height, .. } | Edit::Stamp { height, .. } => Some(*height),
        _ => None,
    }
}
