//! The scene and the collider stream, as a plugin uses them.

mod colliders;
mod ground;
mod loading;
mod props;

use std::collections::BTreeMap;
use std::sync::Arc;

use seamkit::scene::{GroundPiece, PieceId, Scene, SceneEvent, ScenePiece, SceneSettings};
use seamkit::{Terrain, World};

/// Unlike kits and pitches, 5,000 km out, with a bridge, a hole, a kit file, an image and a model.
const PROOF: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/engines/proof/world.toml");
const FAR: f64 = 5_000_000.0;

fn proof() -> Arc<Terrain> {
    Terrain::new(World::load(PROOF, &seamkit::kits::bundled()).unwrap()).into()
}

fn terrain(file: &str) -> Arc<Terrain> {
    Terrain::new(World::from_toml(file, "world.toml", &seamkit::kits::bundled()).unwrap()).into()
}

fn settings(view: f64, chunks: f64, cover: f64) -> SceneSettings {
    let mut settings = SceneSettings::new(view);
    (settings.chunk_distance, settings.cover_distance, settings.texture_size) = (chunks, cover, 16);
    settings
}

/// What an engine would hold. It refuses any event that breaks the protocol.
struct Engine {
    scene: Scene<ScenePiece>,
    hidden: BTreeMap<PieceId, ScenePiece>,
    shown: BTreeMap<PieceId, ScenePiece>,
    errors: Vec<String>,
}

impl Engine {
    fn new(terrain: &Arc<Terrain>, settings: SceneSettings) -> Engine {
        let scene = Scene::new(terrain.clone(), settings, |piece| piece).unwrap();
        Engine { scene, hidden: BTreeMap::new(), shown: BTreeMap::new(), errors: Vec::new() }
    }

    fn settle(&mut self, eye: [f64; 3]) {
        self.watch(eye, |_| {});
    }

    /// Settles, and looks at what shows after each swap.
    fn watch(&mut self, eye: [f64; 3], mut look: impl FnMut(&Engine)) {
        self.scene.update(eye);
        while let Some(event) = self.scene.wait_for_event() {
            match event {
                SceneEvent::Add(id, piece) => {
                    assert!(self.hidden.insert(id, piece).is_none() && !self.shown.contains_key(&id));
                }
                SceneEvent::Swap { shown, removed } => {
                    self.shown.extend(shown.into_iter().map(|id| (id, self.hidden.remove(&id).unwrap())));
                    removed.iter().for_each(|id| drop(self.shown.remove(id).or(self.hidden.remove(id)).unwrap()));
                    look(self);
                }
                SceneEvent::Error(error) => self.errors.push(error.to_string()),
            }
        }
        assert!(self.scene.is_settled() && self.hidden.is_empty());
    }

    fn grounds(&self) -> impl Iterator<Item = &GroundPiece> {
        self.shown
            .values()
            .filter_map(|piece| if let ScenePiece::Ground(ground) = piece { Some(&**ground) } else { None })
    }

    fn ids(&self, of: impl Fn(&ScenePiece) -> bool) -> Vec<PieceId> {
        self.shown.iter().filter(|(_, piece)| of(piece)).map(|(&id, _)| id).collect()
    }

    /// How many pieces of ground show at a place.
    fn layers_at(&self, [x, z]: [f64; 2]) -> usize {
        let holds = |ground: &&GroundPiece| {
            let [west, north] = ground.corner.origin().metres();
            [x - west, z - north].iter().all(|within| (0.0..f64::from(ground.size)).contains(within))
        };
        self.grounds().filter(holds).count()
    }
}
