//! The squares by which props are batched, and when each is gathered again.
//!
//! A draw for each chunk would be thousands of draws, and one for the whole view would be sent again at every step. So
//! props are batched in cells, which are larger for what is seen from further off.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec3, vec3};
use seamkit_contract::{Chunk, ChunkPos};
use seamkit_world::{CoverPatch, FarPlace, FarTile};

use crate::batch::{Gathering, Props};
use crate::outbox::Outbox;
use crate::settings::FURTHEST_COVER;
use crate::{FloatingOrigin, PieceId, SceneError, ScenePiece, SceneSettings};

/// The levels of the cells of scatter and of far trees: 128 m and 512 m.
const SCATTER_LEVEL: u8 = 1;
const TREES_LEVEL: u8 = 3;
/// The patches along a cell of cover.
const PATCHES: usize = 2;
/// The eye may move by this share of its distance from a cell, and by at least so many metres, before that is gathered again.
const SLACK: f32 = 0.1;
const COVER_STEP: f32 = 4.0;
const SCATTER_STEP: f32 = 8.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cell {
    /// A quarter of a chunk, by its first patch.
    Cover(ChunkPos, [usize; 2]),
    Scatter(FarPlace),
    Trees(FarPlace),
}

#[derive(Default)]
struct Gathered {
    /// The eye that it was gathered for, and how far that may move. It is none once what it holds has changed.
    sight: Option<(DVec3, f32)>,
    /// Each batch's digest and piece.
    pieces: BTreeMap<(u64, usize, usize), (u64, PieceId)>,
    /// Each patch's clumps, and the share of them that it has.
    patches: [(f32, Vec<CoverPatch>); PATCHES * PATCHES],
}

#[derive(Default)]
pub(crate) struct Cells {
    chunks: BTreeMap<ChunkPos, Arc<Chunk>>,
    tiles: BTreeMap<FarPlace, Arc<FarTile>>,
    cells: BTreeMap<Cell, Gathered>,
    props: Props,
}

impl Cells {
    /// Notes the chunk that now shows at a place, if any does.
    pub(crate) fn set_chunk(&mut self, pos: ChunkPos, chunk: Option<Arc<Chunk>>) {
        match chunk {
            Some(chunk) => self.chunks.insert(pos, chunk),
            None => self.chunks.remove(&pos),
        };
        self.cells.entry(Cell::Scatter(FarPlace::holding(pos, SCATTER_LEVEL))).or_default().sight = None;
        for patch in [[0, 0], [PATCHES, 0], [0, PATCHES], [PATCHES, PATCHES]] {
            let cell = self.cells.entry(Cell::Cover(pos, patch)).or_default();
            (cell.sight, cell.patches) = Default::default();
        }
    }

    /// The same for a far tile.
    pub(crate) fn set_tile(&mut self, place: FarPlace, tile: Option<Arc<FarTile>>) {
        let tile = tile.filter(|tile| !tile.scatter.is_empty());
        if self.tiles.remove(&place).is_some() || tile.is_some() {
            self.tiles.extend(tile.map(|tile| (place, tile)));
            self.cells.entry(Cell::Trees(trees_cell(place))).or_default().sight = None;
        }
    }

    /// Replaces the batches that no longer suit the eye, or what their cells hold.
    pub(crate) fn follow<T>(&mut self, eye: DVec3, settings: &SceneSettings, outbox: &mut Outbox<T>) {
        let Cells { chunks, tiles, cells, props } = self;
        cells.retain(|&cell, gathered| {
            // It is gathered a little early, since its pieces take some frames to show.
            if gathered.sight.is_some_and(|(from, slack)| from.distance(eye) < 0.75 * f64::from(slack)) {
                return true;
            }
            let (origin, batches) = (FloatingOrigin(cell.corner()), BTreeMap::new());
            let local = Vec3::from(origin.to_local(eye.into()));
            let mut gathering = Gathering { settings, props, origin, eye: local, slack: 0.0, batches };
            let slack = |place: FarPlace| (SLACK * place.distance([eye.x, eye.z]) as f32).max(SCATTER_STEP);
            let has_source = match cell {
                Cell::Cover(pos, patch) => {
                    chunks.get(&pos).map(|it| gather_cover(&mut gathering, it, patch, &mut gathered.patches)).is_some()
                }
                Cell::Scatter(place) => gather_scatter(&mut gathering, place, slack(place), chunks),
                Cell::Trees(place) => gather_trees(&mut gathering, place, slack(place), tiles),
            };
            gathered.sight = Some((eye, gathering.slack));
            gathered.replace(gathering, outbox);
            has_source
        });
        props.errors.drain(..).for_each(|error| outbox.report(SceneError::Asset(error)));
    }

    /// All of its pieces.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = PieceId> {
        self.cells.values().flat_map(|cell| cell.pieces.values()).map(|&(_, id)| id)
    }
}

impl Cell {
    fn corner(self) -> ChunkPos {
        match self {
            Cell::Cover(pos, _) => pos,
            Cell::Scatter(place) | Cell::Trees(place) => place.corner(),
        }
    }
}

impl Gathered {
    /// A batch that is as it was keeps its piece.
    fn replace<T>(&mut self, gathering: Gathering, outbox: &mut Outbox<T>) {
        let mut old = std::mem::take(&mut self.pieces);
        for (key, batch) in gathering.finish() {
            let digest = batch.digest();
            let kept = old.extract_if(key..=key, |_, old| old.0 == digest).next();
            self.pieces
                .insert(key, kept.map_or_else(|| (digest, outbox.add(ScenePiece::Props(batch))), |(_, kept)| kept));
        }
        outbox.remove(old.into_values().map(|(_, id)| id));
    }
}

fn trees_cell(tile: FarPlace) -> FarPlace {
    FarPlace::holding(tile.corner(), tile.level().max(TREES_LEVEL))
}

/// This and the next say whether the cell holds anything.
fn gather_trees(
    gathering: &mut Gathering,
    cell: FarPlace,
    slack: f32,
    tiles: &BTreeMap<FarPlace, Arc<FarTile>>,
) -> bool {
    let within = Vec::from_iter(tiles.values().filter(|tile| trees_cell(tile.place) == cell));
    // Seen from inside so large a cell, the nearest trees still vanish only hundreds of metres away.
    gathering.slack = slack.max(SLACK * 0.25 * gathering.settings.tree_distance as f32);
    for tile in &within {
        tile.scatter.iter().for_each(|scatter| gathering.add_scatter(tile.place.corner(), scatter, None));
    }
    !within.is_empty()
}

fn gather_scatter(
    gathering: &mut Gathering,
    cell: FarPlace,
    slack: f32,
    chunks: &BTreeMap<ChunkPos, Arc<Chunk>>,
) -> bool {
    gathering.slack = slack;
    let (within, settings) =
        (Vec::from_iter(cell.extent().chunks().filter_map(|pos| chunks.get(&pos))), gathering.settings);
    for chunk in &within {
        let layers = chunk.scatter.iter().filter(|scatter| !settings.is_own(&scatter.layer.name));
        layers.for_each(|scatter| gathering.add_scatter(chunk.pos, scatter, Some(chunk)));
    }
    !within.is_empty()
}

fn gather_cover(gathering: &mut Gathering, chunk: &Chunk, first: [usize; 2], patches: &mut [(f32, Vec<CoverPatch>)]) {
    let places = Vec::from_iter((0..patches.len()).map(|n| [first[0] + n % PATCHES, first[1] + n / PATCHES]));
    let distances = Vec::from_iter(places.iter().map(|&place| patch_distance(chunk, place, gathering.eye)));
    let (range, nearest) = (gathering.settings.cover_range(), distances.iter().copied().fold(f32::MAX, f32::min));
    gathering.slack = (SLACK * nearest).max(COVER_STEP);
    for ((place, distance), patch) in places.into_iter().zip(distances).zip(patches) {
        let distance = (distance - gathering.slack).max(0.0);
        if distance >= range.end {
            *patch = Default::default();
            continue;
        }
        // Shares go in steps, so that a patch is made only a few times as the eye comes nearer.
        let needed = range.share(distance);
        let share = [0.0625, 0.25, 0.5].into_iter().find(|&step| step >= needed).unwrap_or(1.0);
        if share > patch.0 {
            *patch = (share, CoverPatch::of(chunk, place, share));
        }
        patch.1.iter().for_each(|cover| gathering.add_cover(cover, chunk));
    }
}

/// The metres from the eye to the box round a patch's ground.
fn patch_distance(chunk: &Chunk, patch: [usize; 2], eye: Vec3) -> f32 {
    let [x, z] = patch.map(|n| n as f32 * CoverPatch::PATCH);
    let to_box =
        |low, high| eye.distance(eye.clamp(vec3(x, low, z), vec3(x + CoverPatch::PATCH, high, z + CoverPatch::PATCH)));
    let on_map = to_box(eye.y, eye.y);
    // The heights are not worth reading for a patch that no cover can reach.
    if on_map > FURTHEST_COVER as f32 {
        return on_map;
    }
    let (side, cells) = (chunk.side(), chunk.pitch.cells() / CoverPatch::PATCHES);
    let rows = (0..=cells).map(|j| (patch[1] * cells + j) * side + patch[0] * cells);
    let heights = || rows.clone().flat_map(|first| &chunk.heights[first..=first + cells]);
    let [low, high] = [heights().min(), heights().max()].map(|it| it.map_or(0.0, |it| it.to_num()));
    to_box(low, high)
}
