//! The far view: which tiles a viewpoint needs, and which of the page's tiles a change leaves as they are.
//!
//! A tile has two keys. That of its look stands for its own land, and that of its mesh for its neighbours' too.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock};

use seamkit_contract::{CHUNK_SIZE, ChunkPos, Pitch};
use seamkit_output::Digest;
use seamkit_wire::Packet;
use seamkit_world::{FarPlace, FarSelection, FarSettings, FarTile, World};
use serde_json::{Value as Json, json};

use crate::chunk_keys::{hash, lock};
use crate::far_tile;
use crate::scene::Scene;

/// The metres to the horizon.
const DISTANCE: f64 = 36_000.0;
/// The metres round the viewpoint that have chunks. Edits show exactly only on those, so it is more than a game needs.
const CHUNKS: f64 = 500.0;
/// The most tiles that are kept, for the meshes of their neighbours.
const MOST_KEPT: usize = 1000;
/// A tile reads the ground for no more than so many of its samples round it.
const RING: f64 = 8.0;

type Built = Result<Arc<FarTile>, String>;
/// The turn at which a tile was last used, and the tile.
type Slot = (u64, Arc<OnceLock<Built>>);

/// What scenes hand on to each other of the far view.
#[derive(Default)]
pub(crate) struct FarCache {
    /// The tiles by the keys of their looks, and the turn.
    tiles: Mutex<(HashMap<u64, Slot>, u64)>,
    /// By its digest, the corners in metres of a rectangle round each edit of the last scene.
    spans: Mutex<HashMap<u128, [[f64; 2]; 2]>>,
}

/// The far view from one chunk.
pub(crate) struct View<'a> {
    scene: &'a Scene,
    viewpoint: [f64; 2],
    settings: FarSettings,
    selection: FarSelection,
    edits: Vec<(u128, [[f64; 2]; 2])>,
}

/// The settings of a detail that the page can ask for.
pub(crate) fn settings(detail: &str, is_coarse: bool) -> Option<FarSettings> {
    let settings = match detail {
        "high" => FarSettings::new(DISTANCE),
        "low" => FarSettings::new(DISTANCE / 3.0).with_screen_error(0.016).with_tree_distance(700.0),
        _ => return None,
    };
    Some(if is_coarse { settings.with_screen_error(0.04).with_tree_distance(0.0) } else { settings })
}

/// The chunks of a large world round one of them, at any detail.
pub(crate) fn chunks_round(world: &World, middle: ChunkPos) -> Vec<ChunkPos> {
    let [x, z] = middle.centre().metres();
    // So fine an error asks for chunks all the way.
    let near = FarSettings::new(CHUNKS).with_screen_error(0.001);
    FarSelection::new(world, [x, 0.0, z], &near).unwrap_or_default().chunks
}

impl<'a> View<'a> {
    /// Without chunks, tiles cover their place too.
    pub(crate) fn new(scene: &'a Scene, middle: ChunkPos, settings: FarSettings, has_chunks: bool) -> View<'a> {
        let (viewpoint, chunks) = (middle.centre().metres(), if has_chunks { scene.near(middle) } else { Vec::new() });
        let selection = FarSelection::with_chunks(chunks, [viewpoint[0], 0.0, viewpoint[1]], &settings);
        View { scene, viewpoint, settings, selection: selection.unwrap_or_default(), edits: edit_spans(scene) }
    }

    /// Its chunks, and its tiles with their keys, nearest first.
    pub(crate) fn plan(&self) -> Json {
        let looks = BTreeMap::from_iter(self.selection.tiles.iter().map(|&place| (place, self.look_key(place))));
        let mut places = self.selection.tiles.clone();
        places.sort_by_cached_key(|place| place.distance(self.viewpoint) as u64);
        let tile = |place: FarPlace| {
            let mesh = self.mesh_key(place, &self.selection.neighbours(place), |it| looks[&it]);
            let (corner, look) = (place.corner(), format!("{:x}", looks[&place]));
            json!({ "x": corner.x, "z": corner.z, "level": place.level(), "look": look, "mesh": mesh })
        };
        let chunks = Json::from_iter(self.selection.chunks.iter().map(|pos| json!([pos.x, pos.z])));
        let tiles = Json::from_iter(places.into_iter().map(tile));
        json!({ "distance": self.settings.view_distance, "tiles": tiles, "chunks": chunks })
    }

    /// The packet of one of its tiles, which builds that and what touches it. It is empty for any other place.
    pub(crate) fn tile(&self, place: FarPlace, with_look: bool) -> Vec<u8> {
        let (mut packet, scene) = (Packet::default(), self.scene);
        if !self.selection.tiles.contains(&place) {
            return packet.finish(&json!({}));
        }
        let beside = self.selection.neighbours(place);
        let mut head = json!({ "key": self.mesh_key(place, &beside, |it| self.look_key(it)) });
        match self.built(place) {
            Ok(tile) => {
                // A neighbour that fails says so itself.
                let tiles = Vec::from_iter(beside.tiles.iter().filter_map(|&it| self.built(it).ok()));
                let chunks = Vec::from_iter(beside.chunks.iter().filter_map(|&pos| scene.drawn_chunk(pos).0));
                let mesh = tile.mesh(tiles.iter().map(Arc::as_ref), chunks.iter().map(Arc::as_ref));
                head["mesh"] = far_tile::mesh(&mut packet, &tile, &mesh);
                if with_look {
                    head["look"] = far_tile::look(&mut packet, &tile, &self.settings);
                }
            }
            Err(error) => head["error"] = json!(error),
        }
        packet.finish(&head)
    }

    fn look_key(&self, place: FarPlace) -> u64 {
        let (corner, ring) = (place.corner().origin().metres(), RING * f64::from(place.pitch()));
        let reaches = |[low, high]: [[f64; 2]; 2]| {
            (0..2).all(|n| low[n] - ring <= corner[n] + f64::from(place.size()) && high[n] + ring >= corner[n])
        };
        let edits = Vec::from_iter(self.edits.iter().filter(|it| reaches(it.1)).map(|it| it.0));
        hash((self.scene.keys.unedited_world(), place, self.settings.screen_error.to_bits(), edits))
    }

    fn mesh_key(&self, place: FarPlace, beside: &FarSelection, look_key: impl Fn(FarPlace) -> u64) -> String {
        let mut looks = Vec::from_iter(beside.tiles.iter().map(|&it| look_key(it)));
        looks.sort_unstable();
        let chunks = Vec::from_iter(beside.chunks.iter().map(|&pos| (pos, self.scene.keys.cache_key(pos))));
        format!("{:x}", hash((look_key(place), looks, chunks)))
    }

    /// Requests that want one tile at once wait for the first of them to build it.
    fn built(&self, place: FarPlace) -> Built {
        let key = self.look_key(place);
        let slot = {
            let (tiles, turn) = &mut *lock(&self.scene.far.tiles);
            *turn += 1;
            if tiles.len() >= MOST_KEPT {
                let oldest = tiles.iter().min_by_key(|(_, (used, _))| *used).map(|(&key, _)| key);
                tiles.retain(|&key, _| Some(key) != oldest);
            }
            let (used, slot) = tiles.entry(key).or_default();
            *used = *turn;
            slot.clone()
        };
        let build = || FarTile::build(&self.scene.world, place, &self.settings);
        slot.get_or_init(|| build().map(Arc::new).map_err(|fault| fault.to_string())).clone()
    }
}

/// The digest of each site, route and edit in order, and a rectangle round it.
fn edit_spans(scene: &Scene) -> Vec<(u128, [[f64; 2]; 2])> {
    let mut known = lock(&scene.far.spans);
    let spans = Vec::from_iter(scene.keys.edit_digests().map(|(id, Digest(digest))| {
        let span = known.get(&digest).copied().unwrap_or_else(|| {
            let corners = scene.world.edits().chunks_of(id, |_| Some(Pitch::Four));
            let widen = |[low, high]: [[f64; 2]; 2], at: [f64; 2]| {
                [[0, 1].map(|n| low[n].min(at[n])), [0, 1].map(|n| high[n].max(at[n] + f64::from(CHUNK_SIZE)))]
            };
            corners.into_iter().map(|pos| pos.origin().metres()).fold([[f64::MAX; 2], [f64::MIN; 2]], widen)
        });
        (digest, span)
    }));
    *known = spans.iter().copied().collect();
    spans
}
