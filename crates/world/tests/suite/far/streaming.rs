//! The far view, as a game that applies a streamer's events sees it.

use std::collections::BTreeMap;
use std::sync::Arc;

use seamkit_contract::prelude::*;
use seamkit_contract::{Brush, ChunkPos, Edit};
use seamkit_world::{
    FarPlace, FarSelection, FarSettings, FarTile, Mesh, StreamEvent, StreamJob, StreamSettings, StreamedTile, Streamer,
    Terrain, World,
};

use super::{Weld, world};

const PLAIN: &str = "pitch = 4\nrivers = 0\nauto = { size = 'endless', kits = ['desert'] }";

#[derive(Default)]
struct Scene {
    chunks: BTreeMap<ChunkPos, Mesh>,
    tiles: BTreeMap<FarPlace, StreamedTile>,
}

impl Scene {
    /// Applies events that must make sense, and says whether there were any.
    fn apply(&mut self, events: Vec<StreamEvent>) -> bool {
        let any = !events.is_empty();
        for event in events {
            let makes_sense = match event {
                StreamEvent::Load(it) => self.chunks.insert(it.chunk.pos, it.ground).is_none(),
                StreamEvent::Switch(it) | StreamEvent::Reload(it) => {
                    self.chunks.insert(it.chunk.pos, it.ground).is_some()
                }
                StreamEvent::Drop(pos) => self.chunks.remove(&pos).is_some(),
                StreamEvent::LoadTile(it) => self.tiles.insert(it.tile.place, it).is_none(),
                StreamEvent::ReloadTile(it) => self.tiles.insert(it.tile.place, it).is_some(),
                StreamEvent::JoinTile(it) => {
                    self.tiles.insert(it.tile.place, it.clone()).is_some_and(|old| Arc::ptr_eq(&old.tile, &it.tile))
                }
                StreamEvent::DropTile(place) => self.tiles.remove(&place).is_some(),
                _ => false,
            };
            assert!(makes_sense);
        }
        any
    }

    fn assert_whole(&self, eye: [f64; 3], distance: f64) {
        let mut weld = Weld::default();
        self.chunks.iter().for_each(|(&pos, mesh)| weld.add_chunk(pos, mesh));
        self.tiles.iter().for_each(|(&place, it)| weld.add_tile(place, &it.mesh));
        weld.assert_whole(eye, distance);
    }
}

fn far() -> FarSettings {
    FarSettings::new(600.0).with_screen_error(0.025).with_tree_distance(0.0)
}

fn streamer(world: World, settings: StreamSettings) -> Streamer {
    Streamer::new(Arc::new(Terrain::new(world)), settings.with_far(far())).unwrap()
}

#[test]
fn a_coarse_whole_view_comes_first_and_is_refined_with_no_hole() {
    let (eye, settings) = ([100.0, 0.0, -30.0], StreamSettings::new(far().chunk_distance()).with_own_threads());
    let (mut streamer, mut scene, mut counts) = (streamer(world(PLAIN), settings), Scene::default(), Vec::new());
    while !streamer.is_settled() {
        if scene.apply(streamer.update(eye)) {
            scene.assert_whole(eye, far().view_distance);
            counts.push((scene.tiles.len(), scene.chunks.len()));
        }
        // Jobs end in any order, and the last of these is given up.
        streamer.take_jobs(5).into_iter().take(4).rev().for_each(StreamJob::run);
    }
    assert!(counts.len() > 3 && counts[0].0 <= 16 && counts[0].1 == 0, "{counts:?}");
    let wanted = FarSelection::new(&streamer.terrain().world(), eye, &far()).unwrap();
    assert!(scene.chunks.keys().eq(&wanted.chunks) && wanted.tiles.iter().all(|it| scene.tiles.contains_key(it)));
    assert!(streamer.tiles().map(|it| &it.place).eq(scene.tiles.keys()));
}

#[test]
fn a_journey_with_edits_shows_no_hole_and_keeps_nothing_behind() {
    for workers in [0, 2] {
        let mut settings = StreamSettings::new(40.0).with_workers(workers);
        settings.chunks_per_update = 4;
        let (mut streamer, mut scene, mut eye) = (streamer(world(PLAIN), settings), Scene::default(), [0.0; 3]);
        scene.apply(streamer.settle(eye));
        let first = Vec::from_iter(scene.tiles.values().map(|it| Arc::downgrade(&it.tile)));
        for step in 0..24 {
            eye[0] += if step % 8 == 7 { -60.0 } else { 30.0 };
            let at = Point::new(eye[0] + f64::from(step % 3) * 170.0, 0.0);
            streamer.terrain().add_edit(Edit::Raise { brush: Brush::circle(at, 30.0), height: 9.0 }).unwrap();
            // However far its workers fall behind, what it shows is whole for a viewpoint that it has had.
            if scene.apply(streamer.update(eye)) {
                scene.assert_whole([300.0, 0.0, 0.0], 250.0);
            }
            assert!(streamer.loaded().map(|(pos, _)| pos).eq(scene.chunks.keys().copied()));
        }
        scene.apply(streamer.settle(eye));
        scene.assert_whole(eye, far().view_distance);
        let edited = streamer.terrain().world();
        assert!(scene.tiles.iter().all(|(&place, it)| *it.tile == FarTile::build(&edited, place, &far()).unwrap()));

        eye[2] = 9e6;
        scene.apply(streamer.settle(eye));
        scene.assert_whole(eye, far().view_distance);
        assert!(first.iter().all(|tile| tile.strong_count() == 0) && scene.chunks.keys().all(|pos| pos.z > 100));
    }
}

/// A kit that fails on any patch but that of a chunk at 4 m, and so in every tile.
struct Myopic;

impl Kit for Myopic {
    fn describe(&self) -> Description {
        Description::new("myopic", "It cannot be seen from afar")
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        vec![Feature::new("flaw", |patch| {
            patch.constant(if patch.constant(0.0).len() == 19 * 19 { 0.0 } else { f32::NAN })
        })]
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Snow, rgb(0xffffff))
    }
}

#[test]
fn each_faulty_tile_is_reported_once_and_the_chunks_still_load() {
    let kits = seamkit_kits::bundled().with(Myopic).unwrap();
    let world = World::from_toml(&PLAIN.replace("desert", "myopic"), "world.toml", &kits).unwrap();
    let (mut streamer, mut faults) = (streamer(world, StreamSettings::new(10.0)), Vec::new());
    for event in streamer.settle([32.0; 3]) {
        match event {
            StreamEvent::TileFault(place, _) if !faults.contains(&place) => faults.push(place),
            other => assert!(matches!(other, StreamEvent::Load(_)), "{other:?}"),
        }
    }
    assert!(faults.len() > 10 && streamer.loaded().count() == 1 && streamer.settle([33.0; 3]).is_empty());
}
