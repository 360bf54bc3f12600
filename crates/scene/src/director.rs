//! A scene's own thread, which turns a streamer's events into pieces.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use glam::DVec3;
use seamkit_contract::{Chunk, ChunkPos, Instance, Point};
use seamkit_world::{FarPlace, StreamEvent, Streamed, StreamedTile, Streamer, World};

use crate::cells::Cells;
use crate::outbox::{Message, Outbox};
use crate::{GroundPiece, LayerPiece, MaterialTable, Palette, PieceId, SceneError, ScenePiece, SceneSettings};

/// How often it looks for the workers' results, when the viewpoint stands still.
const POLL: Duration = Duration::from_millis(8);

pub(crate) enum Request {
    Look(DVec3),
    Reset(Box<View>),
}

/// What shows of one terrain.
pub(crate) struct View {
    streamer: Streamer,
    settings: SceneSettings,
    chunks: BTreeMap<ChunkPos, PieceId>,
    tiles: BTreeMap<FarPlace, PieceId>,
    /// The game's own layers in each chunk.
    layers: BTreeMap<ChunkPos, Vec<OwnLayer>>,
    cells: Cells,
}

struct OwnLayer {
    name: String,
    instances: Vec<Instance>,
    id: PieceId,
}

struct ShownPalette {
    id: PieceId,
    size: usize,
    table: MaterialTable,
}

/// Serves the requests, which count from 1, until their sender is dropped.
pub(crate) fn run<T>(requests: &Receiver<Request>, mut view: View, mut outbox: Outbox<T>) {
    let (mut served, mut eye, mut palette) = (0, None, None);
    // An old view stays until the new one has come as far as the ground under the eye.
    let (mut is_new, mut is_held, mut is_settled) = (true, false, true);
    loop {
        let first = match requests.recv_timeout(if is_settled { Duration::MAX } else { POLL }) {
            Err(RecvTimeoutError::Disconnected) => return,
            first => first.ok(),
        };
        for request in first.into_iter().chain(requests.try_iter()) {
            served += 1;
            match request {
                Request::Look(viewpoint) => eye = Some(viewpoint),
                Request::Reset(next) => {
                    outbox.remove(std::mem::replace(&mut view, *next).pieces());
                    (is_new, is_held) = (true, palette.is_some());
                }
            }
        }
        let Some(eye) = eye else {
            outbox.send(Message::Settled(served));
            continue;
        };
        let events = view.streamer.update(eye.into());
        if std::mem::take(&mut is_new) {
            palette = Some(view.start(palette, &mut outbox));
        }
        let table = &palette.as_ref().expect("a view starts with its palette").table;
        events.into_iter().for_each(|event| view.apply(event, table, &mut outbox));
        is_settled = view.streamer.is_settled();
        is_held &= !is_settled && !view.has_ground_round(eye);
        if is_held || (view.chunks.is_empty() && view.tiles.is_empty() && !is_settled) {
            outbox.prune();
            continue;
        }
        view.cells.follow(eye, &view.settings, &mut outbox);
        outbox.swap();
        if is_settled {
            outbox.send(Message::Settled(served));
        }
    }
}

impl View {
    pub(crate) fn new(streamer: Streamer, settings: SceneSettings) -> View {
        let (chunks, tiles, layers, cells) = Default::default();
        View { streamer, settings, chunks, tiles, layers, cells }
    }

    /// Gives its palette, which is the old one if that still serves.
    fn start<T>(&self, old: Option<ShownPalette>, outbox: &mut Outbox<T>) -> ShownPalette {
        let world = self.streamer.terrain().world();
        self.report_unknown_layers(&world, outbox);
        let (materials, size) = (Palette::materials_of(&world), self.settings.texture_size);
        match old {
            Some(old) if old.size == size && old.table.materials().eq(&materials) => return old,
            old => outbox.remove(old.map(|old| old.id)),
        }
        let palette = Palette::new(&materials, size, |error| outbox.report(SceneError::Asset(error)));
        ShownPalette { size, table: palette.table.clone(), id: outbox.add(ScenePiece::Palette(palette)) }
    }

    fn report_unknown_layers<T>(&self, world: &World, outbox: &mut Outbox<T>) {
        for name in &self.settings.own_layers {
            let known = BTreeSet::from_iter(world.blocks().flat_map(|(block, _)| block.layers()).map(|it| &it.name));
            if !known.iter().any(|it| it.eq_ignore_ascii_case(name.trim())) {
                let known = known.into_iter().cloned().collect();
                outbox.report(SceneError::UnknownLayer { name: name.clone(), known });
            }
        }
    }

    fn apply<T>(&mut self, event: StreamEvent, table: &MaterialTable, outbox: &mut Outbox<T>) {
        match event {
            StreamEvent::Load(it) | StreamEvent::Reload(it) => {
                self.set_chunk(it.chunk.pos, Some(it.chunk.clone()), outbox);
                self.draw_chunk(it, table, outbox);
            }
            StreamEvent::Switch(it) => self.draw_chunk(it, table, outbox),
            StreamEvent::Drop(pos) => {
                self.set_chunk(pos, None, outbox);
                outbox.remove(self.chunks.remove(&pos));
            }
            StreamEvent::LoadTile(it) | StreamEvent::ReloadTile(it) => {
                self.cells.set_tile(it.tile.place, Some(it.tile.clone()));
                self.draw_tile(it, outbox);
            }
            StreamEvent::JoinTile(it) => self.draw_tile(it, outbox),
            StreamEvent::DropTile(place) => {
                self.cells.set_tile(place, None);
                outbox.remove(self.tiles.remove(&place));
            }
            StreamEvent::Fault(pos, fault) => outbox.report(SceneError::Chunk(pos, fault)),
            StreamEvent::TileFault(place, fault) => outbox.report(SceneError::Tile(place, fault)),
            _ => {}
        }
    }

    fn draw_chunk<T>(&mut self, streamed: Streamed, table: &MaterialTable, outbox: &mut Outbox<T>) {
        let (pos, piece) = (streamed.chunk.pos, GroundPiece::of_chunk(streamed, table));
        let old = self.chunks.insert(pos, outbox.add(ScenePiece::Ground(piece.into())));
        outbox.remove(old);
    }

    fn draw_tile<T>(&mut self, streamed: StreamedTile, outbox: &mut Outbox<T>) {
        let (place, piece) = (streamed.tile.place, GroundPiece::of_tile(streamed));
        let old = self.tiles.insert(place, outbox.add(ScenePiece::Ground(piece.into())));
        outbox.remove(old);
    }

    /// An own layer that an edit has left as it was keeps its piece, and so whatever state the game has given it.
    fn set_chunk<T>(&mut self, pos: ChunkPos, chunk: Option<Arc<Chunk>>, outbox: &mut Outbox<T>) {
        let mut old = self.layers.remove(&pos).unwrap_or_default();
        let layers = chunk.iter().flat_map(|chunk| &chunk.scatter);
        for scatter in layers.filter(|it| self.settings.is_own(&it.layer.name) && !it.instances.is_empty()) {
            let is_same = |it: &mut OwnLayer| it.name == scatter.layer.name && it.instances == scatter.instances;
            let layer = old.extract_if(.., is_same).next().unwrap_or_else(|| OwnLayer {
                name: scatter.layer.name.clone(),
                instances: scatter.instances.clone(),
                id: outbox.add(ScenePiece::Layer(LayerPiece { corner: pos, scatter: scatter.clone() })),
            });
            self.layers.entry(pos).or_default().push(layer);
        }
        outbox.remove(old.into_iter().map(|it| it.id));
        self.cells.set_chunk(pos, chunk);
    }

    /// Whether the chunk under the eye and the eight round it show.
    fn has_ground_round(&self, eye: DVec3) -> bool {
        let mut near = FarPlace::holding(Point::new(eye.x, eye.z).chunk(), 0).extent().grown(1).chunks();
        near.all(|pos| self.chunks.contains_key(&pos))
    }

    fn pieces(&self) -> Vec<PieceId> {
        let (ground, layers) = (self.chunks.values().chain(self.tiles.values()), self.layers.values().flatten());
        ground.copied().chain(layers.map(|it| it.id)).chain(self.cells.pieces()).collect()
    }
}
