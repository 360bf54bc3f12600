//! A base and the blocks on it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use seamkit_contract::{
    Base, BaseError, Blend, Block, Blocks, Chunk, ChunkPos, ChunkSettings, Content, Contract, Crossing, DensityMap,
    Edit, EditError, EditId, Edits, Elevation, Fault, Material, Pitch, Route, SitePlan, SurveyedRoad, SurveyedSite,
    Unedited, add_edit, add_route, add_site, chunks_changed_by, past_limit, refit, resurvey, unknown_material,
};

use crate::error::{ChunkError, TooManyChunks, WorldError};
use crate::file::{Looks, Provenance};
use crate::layout::{AutoError, Candidate, Extent, Layout, LayoutKind, MOST_CHUNKS, Map, Placement};

/// Everything that decides a world's ground. Chunks are built on demand, in any order and from any thread.
///
/// A clone shares the base and the blocks, and has edits of its own.
///
/// ```
/// # use seamkit_contract::ChunkPos;
/// # use seamkit_world::World;
/// # let kits = seamkit_kits::bundled();
/// let file = "seed = 7\nblock = [{ kit = 'forest', at = [0, 0] }, { kit = 'desert', at = [1, 0] }]";
/// let world = World::from_toml(file, "world.toml", &kits)?;
/// let (west, east) = (world.chunk(ChunkPos::new(0, 0))?, world.chunk(ChunkPos::new(1, 0))?);
///
/// // Each was built alone, and the corner that they share has one height.
/// assert_eq!(west.heights[west.side() - 1], east.heights[0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) base: Arc<Base>,
    pub(crate) layout: Layout,
    pub(crate) chunk_settings: ChunkSettings,
    /// The range that was set, if any.
    pub(crate) height_range: Option<RangeInclusive<f32>>,
    /// Loose bounds in metres on its ground without the edits, once they are needed.
    pub(crate) unedited_bounds: OnceLock<[f32; 2]>,
    /// What it changes about the materials and the layers of its kits. Its blocks have these changes already.
    pub(crate) looks: Option<Arc<Looks>>,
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
            looks: None,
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
        self.provenance = self.provenance.without_elevation().into();
        Ok(self.on(Base::new(settings)?.into()))
    }

    /// This world on another base.
    pub(crate) fn on(mut self, base: Arc<Base>) -> World {
        self.layout.forget_base();
        self.unedited_bounds.take();
        self.base = base;
        self.resurvey();
        self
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

    /// This world with less worked out in each chunk, for a server.
    ///
    /// ```
    /// use seamkit_contract::Content;
    /// use seamkit_world::World;
    /// use seamkit_world::colliders::Colliders;
    ///
    /// let client = World::from_toml("auto = { size = 4, kits = ['forest'] }", "w.toml", &seamkit_kits::bundled())?;
    /// let server = client.clone().with_content(Content::Colliders);
    /// let pos = client.extent().at;
    /// assert_eq!(Colliders::of(&server.chunk(pos)?), Colliders::of(&client.chunk(pos)?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_content(mut self, content: Content) -> World {
        self.chunk_settings.content = content;
        self
    }

    /// This world as its kits alone make it: with no site, route or edit.
    pub fn without_edits(mut self) -> World {
        self.chunk_settings.edits = Edits::default();
        self
    }

    /// Adds an edit after the others.
    ///
    /// # Errors
    /// If one of its values is out of range, or it takes the ground past the [height limit](seamkit_contract::HEIGHT_LIMIT),
    /// or, from contract 2 on, a road cannot keep its grade. The world is then as it was.
    pub fn add_edit(&mut self, edit: Edit) -> Result<EditId, EditError> {
        if let Edit::Road(road) = &edit {
            self.check_road_material(road.material.as_deref())?;
        }
        let (place, added) = (self.edits().iter().len(), added_height(&edit));
        let id = self.with_edits(|edits, ground| add_edit(edits, edit, ground))?;
        let excess = added.and_then(|added| Some((added, self.excess(Some(id)).filter(|it| it.edit == place)?)));
        let Some((added, excess)) = excess else { return Ok(id) };
        self.remove_edit(id);
        Err(past_limit(added, excess.at, excess.height))
    }

    /// Takes an edit away, if the world has it. Every chunk then has the bits that it would have had without it.
    ///
    /// If it was all that kept later edits within the height limit, their chunks fail to build.
    pub fn remove_edit(&mut self, id: EditId) -> Option<Edit> {
        self.with_edits(|edits, ground| edits.remove(id).inspect(|_| resurvey(edits, ground)))
    }

    /// Adds a site after the others, and gives it as it lies. Sites need contract 2.
    ///
    /// ```
    /// # use seamkit_contract::{Route, SitePlan};
    /// # use seamkit_world::World;
    /// let text = "contract = 2\nland.scale = 0.2\nauto = { size = 24, kits = ['forest'] }";
    /// # let kits = seamkit_kits::bundled();
    /// let mut world = World::from_toml(text, "w.toml", &kits)?;
    /// for name in ["mill", "market"] {
    ///     world.add_site(SitePlan::new(name))?;
    /// }
    /// world.add_route(&Route::new(["mill", "market"]))?;
    /// let (road, mill) = (world.roads().next().unwrap(), world.sites().next().unwrap());
    /// assert_eq!((road.line[0].at, road.line[0].height), (mill.at, mill.level));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If one of its values is out of range, its name is taken, or it cannot be level and dry. The world is then as it was.
    pub fn add_site(&mut self, site: SitePlan) -> Result<&SurveyedSite, EditError> {
        self.with_edits(|edits, ground| add_site(edits, site, ground))?;
        Ok(self.sites().last().expect("it has just been added"))
    }

    /// Adds a route after the others. Its roads are then among [`World::roads`]. Routes need contract 2.
    ///
    /// # Errors
    /// If one of its values is out of range, a stop is unknown, or there is no way. The world is then as it was.
    pub fn add_route(&mut self, route: &Route) -> Result<(), EditError> {
        self.check_road_material(route.material.as_deref())?;
        self.with_edits(|edits, ground| add_route(edits, route, ground))
    }

    /// Any kit may have to paint a road, so each must have its material.
    pub(crate) fn check_road_material(&self, name: Option<&str>) -> Result<(), EditError> {
        let Some(name) = name else { return Ok(()) };
        let lacking = self.blocks().find(|(block, _)| block.materials().all(|material| material.name != name));
        lacking.map_or(Ok(()), |(block, _)| Err(unknown_material(name, block.recipe().name())))
    }

    /// Fits its sites, routes and edits to its ground again, after the base or the layout has changed.
    pub(crate) fn resurvey(&mut self) {
        self.with_edits(refit);
    }

    /// Its ground without any edit.
    pub(crate) fn unedited(&self) -> Unedited<'_> {
        Unedited::new(&self.base, self)
    }

    fn with_edits<T>(&mut self, change: impl FnOnce(&mut Edits, &Unedited) -> T) -> T {
        let mut edits = std::mem::take(&mut self.chunk_settings.edits);
        let result = change(&mut edits, &self.unedited());
        self.chunk_settings.edits = edits;
        result
    }

    /// The name of each scatter layer of each block.
    pub(crate) fn layer_names(&self) -> impl Iterator<Item = &str> {
        self.blocks().flat_map(|(block, _)| block.layers()).map(|layer| layer.name.as_str())
    }

    /// Every material that its kits can paint with, each once: those named after the surfaces, in their order, and
    /// then the rest. Two kits may give one name to unlike materials.
    pub fn materials(&self) -> Vec<Arc<Material>> {
        let (mut all, mut seen) = (Vec::<Arc<Material>>::new(), BTreeSet::new());
        for material in self.blocks().flat_map(|(block, _)| block.materials()) {
            if seen.insert(Arc::as_ptr(material)) && !all.contains(material) {
                all.push(material.clone());
            }
        }
        all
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

    /// The chunks that an edit can change, row by row: its own, and those of the roads and the smoothing that rest on it.
    pub fn chunks_touched_by(&self, id: EditId) -> Vec<ChunkPos> {
        chunks_changed_by(self.edits(), id, &self.unedited(), &|pos| self.block_at(pos).map(Block::pitch))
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

impl Blocks for World {
    fn block_at(&self, pos: ChunkPos) -> Option<&Block> {
        World::block_at(self, pos)
    }

    fn contains(&self, pos: ChunkPos) -> bool {
        World::contains(self, pos)
    }

    fn corners(&self) -> [ChunkPos; 2] {
        [self.extent().at, self.extent().last()]
    }
}

/// The most metres that an edit adds. One that only levels the ground, or cuts a hole, cannot pass the height limit.
fn added_height(edit: &Edit) -> Option<f32> {
    match edit {
        Edit::Raise { height, .. } | Edit::Stamp { height, .. } => Some(*height),
        Edit::Stroke { edit, .. } => added_height(edit),
        _ => None,
    }
}
