//! The streamer, as a game that applies its events sees it.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Barrier};

use seamkit_contract::{ChunkPos, Height, Lod, Point, Side};
use seamkit_world::{Extent, Levels, Mesh, Shading, StreamEvent, StreamSettings, Streamed, Streamer, Terrain, World};

use crate::edits::roads::{DRAWN_RIVER, loaded};
use crate::runtime::{dig, endless, rewritten};

/// What a game would be drawing.
#[derive(Default)]
struct Scene(BTreeMap<ChunkPos, Streamed>);

impl Scene {
    /// Applies events that must make sense, after which the ground must have no crack.
    fn apply(&mut self, events: Vec<StreamEvent>) {
        for event in events {
            match (self.0.remove(&event.pos()), event) {
                (None, StreamEvent::Load(new)) => self.show(new),
                (Some(old), StreamEvent::Switch(new)) if old.revision == new.revision && old.lod != new.lod => {
                    self.show(new);
                }
                (Some(old), StreamEvent::Reload(new)) if old.revision < new.revision => self.show(new),
                (Some(_), StreamEvent::Drop(_)) => {}
                (old, event) => panic!("a wrong event for {}, which is loaded: {}", event.pos(), old.is_some()),
            }
        }
        let edge = |it: &Streamed, side| Vec::from_iter(it.chunk.edge(side).map(|index| it.chunk.heights[index]));
        for ((&pos, ours), side) in self.0.iter().flat_map(|it| [(it, Side::East), (it, Side::South)]) {
            let theirs = self.0.get(&side.neighbour(pos));
            assert!(theirs.is_none_or(|theirs| edge(ours, side) == edge(theirs, side.opposite())), "a crack at {pos}");
        }
    }

    fn show(&mut self, new: Streamed) {
        assert!(new.ground == Mesh::lod(&new.chunk, new.lod, Shading::Smooth) && new.water == Mesh::water(&new.chunk));
        assert!(new.bridges == Mesh::bridges(&new.chunk));
        self.0.insert(new.chunk.pos, new);
    }
}

fn streamer(world: World, radius: f64, workers: usize) -> Streamer {
    Streamer::new(Arc::new(Terrain::new(world)), StreamSettings::new(radius).with_workers(workers)).unwrap()
}

fn distance(pos: ChunkPos, [x, _, z]: [f64; 3]) -> f64 {
    let [dx, dz] = [x - pos.centre().metres()[0], z - pos.centre().metres()[1]].map(|to| (to.abs() - 32.0).max(0.0));
    (dx * dx + dz * dz).sqrt()
}

#[test]
fn chunks_load_nearest_first_and_a_few_at_a_time() {
    let (mut streamer, eye, mut order) = (streamer(endless(), 150.0, 0), [-0.25, 30.0, 9.0], Vec::new());
    while !streamer.is_settled() {
        let events = streamer.update(eye);
        assert!(events.len() <= 2);
        order.extend(events.iter().map(StreamEvent::pos));
    }
    assert_eq!(order[0], ChunkPos::new(-1, 0));
    assert!(order.is_sorted_by_key(|&pos| distance(pos, eye)));
    let near = Extent::new(ChunkPos::new(-5, -5), [10; 2]).chunks().filter(|&pos| distance(pos, eye) <= 150.0);
    order.sort();
    assert_eq!(order, Vec::from_iter(near));
    streamer.set_radius(0.0).unwrap();
    streamer.update(eye);
    assert_eq!(streamer.loaded().count(), 4);
}

#[test]
fn a_bridge_comes_and_goes_with_its_road() {
    let text = format!("{DRAWN_RIVER}edit = [{{ kind = 'road', points = [[200, 380], [600, 390]], grade = 0.2 }}]");
    let (mut streamer, mut scene) = (streamer(loaded(&text), 60.0, 0), Scene::default());
    let mut parts = |streamer: &mut Streamer| {
        scene.apply(streamer.update([390.0, 40.0, 385.0]));
        while !streamer.is_settled() {
            scene.apply(streamer.update([390.0, 40.0, 385.0]));
        }
        scene.0.values().filter(|it| it.bridges.is_some()).count()
    };
    assert!(parts(&mut streamer) > 0);
    let terrain = streamer.terrain().clone();
    let road = terrain.world().edits().iter().next().unwrap().0;
    terrain.remove_edit(road);
    assert_eq!(parts(&mut streamer), 0);
}

#[test]
fn a_journey_with_edits_shows_no_crack_and_keeps_nothing_behind() {
    for (workers, start) in [(0, 0.0), (2, -9.999e6)] {
        let (mut streamer, mut scene) = (streamer(endless(), 100.0, workers), Scene::default());
        let terrain = streamer.terrain().clone();
        terrain.set_cache_limit(200_000);
        scene.apply(streamer.settle([start, 0.0, 0.0]));
        let first: Vec<_> = scene.0.values().map(|it| Arc::downgrade(&it.chunk)).collect();
        for step in 0..120 {
            let eye = [start + f64::from(step) * 9.0, 0.0, 0.0];
            terrain.add_edit(dig((eye[0] / 64.0).round() * 64.0, 0.0, 5.0)).unwrap();
            scene.apply(streamer.update(eye));
            if step % 17 == 0 {
                scene.apply(streamer.settle(eye));
                let near = Extent::new(Point::new(eye[0], 0.0).chunk().offset(-3, -3), [7; 2]).chunks();
                assert!(near.filter(|&pos| distance(pos, eye) <= 100.0).all(|pos| scene.0.contains_key(&pos)));
                assert!(scene.0.iter().all(|(&pos, it)| *it.chunk == terrain.world().chunk(pos).unwrap()));
            }
            assert!(scene.0.keys().all(|&pos| distance(pos, eye) <= 132.0));
            assert!(streamer.loaded().eq(scene.0.iter().map(|(&pos, it)| (pos, it.lod))));
        }
        assert!(first.iter().all(|chunk| chunk.strong_count() == 0));
    }
}

#[test]
fn an_edit_reloads_just_its_chunks_in_one_update_even_if_more_keep_coming() {
    let (mut streamer, eye) = (streamer(endless(), 100.0, 0), [0.0; 3]);
    streamer.settle(eye);
    let mut reloads = Vec::new();
    for _ in 0..4 {
        let touched = streamer.terrain().add_edit(dig(0.0, 0.0, 5.0)).unwrap().chunks;
        assert!(!streamer.is_settled());
        let events = streamer.update(eye);
        assert!(events.iter().all(|event| matches!(event, StreamEvent::Reload(_)) && touched.contains(&event.pos())));
        reloads.push(events.len());
    }
    assert_eq!(reloads, [0, 4, 0, 4]);
}

#[test]
fn levels_switch_at_their_distances_and_nothing_flickers() {
    let (mut streamer, mut scene) = (streamer(rewritten(1, |_| {}), 100.0, 1), Scene::default());
    streamer.terrain().add_edit(dig(30.0, 30.0, 6.0)).unwrap();
    let chunk = streamer.terrain().chunk(ChunkPos::new(0, 0)).unwrap();
    let (levels, top) = (Levels::of(&chunk), chunk.heights.iter().max().unwrap().to_num::<f64>());
    let [half, quarter] = [Lod::Half, Lod::Quarter].map(|lod| f64::from(levels.distance(lod)));
    assert!(half > 64.0);
    let mut level = |x: f64, height: f64| {
        scene.apply(streamer.settle([x, top + height, 30.0]));
        scene.0.get(&chunk.pos).map(|it| it.lod.level())
    };
    let climb = [0.0, half * 1.05, half * 1.15, half * 1.01, half * 0.99, quarter * 1.15, quarter * 0.99, 0.0];
    assert_eq!(climb.map(|height| level(30.0, height).unwrap()), [0, 0, 1, 1, 0, 2, 1, 0]);
    let walk = [-131.0, -133.0, -101.0, -100.0, -131.0];
    assert_eq!(walk.map(|x| level(x, 0.0).is_some()), [true, false, false, true, true]);
}

#[test]
fn work_is_off_the_calling_thread_and_is_cancelled_when_the_viewpoint_leaves() {
    let (gate, builds, caller) =
        (Arc::new(Barrier::new(2)), Arc::new(AtomicUsize::new(0)), std::thread::current().id());
    let (inside, count) = (gate.clone(), builds.clone());
    let world = rewritten(40, move |_| {
        assert_ne!(std::thread::current().id(), caller);
        if count.fetch_add(1, SeqCst) == 0 {
            inside.wait();
            inside.wait();
        }
    });
    let (mut streamer, away) = (streamer(world, 500.0, 1), [0.0, 0.0, 5000.0]);
    assert!(streamer.update([0.0; 3]).is_empty());
    gate.wait();
    assert!(streamer.update(away).is_empty());
    gate.wait();
    // Only the last chunk is in range here.
    let events = streamer.settle([40.0 * 64.0 + 490.0, 0.0, 30.0]);
    assert_eq!(Vec::from_iter(events.iter().map(StreamEvent::pos)), [ChunkPos::new(39, 0)]);
    assert_eq!(builds.load(SeqCst), 2);

    let terrain = Arc::downgrade(streamer.terrain());
    streamer.update([0.0; 3]);
    drop(streamer);
    assert_eq!(terrain.strong_count(), 0, "a worker is still running");
}

#[test]
fn a_fault_is_reported_once_and_the_other_chunks_load() {
    for workers in [0, 1] {
        let world = rewritten(3, |heights| {
            if heights.point(0).x > 100 {
                heights.raw_mut().fill(Height::ONE);
            }
        });
        let mut streamer = streamer(world, 300.0, workers);
        let events = streamer.settle([-1.0, 0.0, 0.0]);
        let [StreamEvent::Load(_), StreamEvent::Load(_), StreamEvent::Fault(pos, fault)] = &events[..] else {
            panic!()
        };
        assert_eq!((pos.x, fault.kit.as_str(), streamer.loaded().count()), (2, "rewriting", 2));
        assert!(streamer.settle([-2.0, 0.0, 0.0]).is_empty());
    }
}

#[test]
fn bad_settings_are_refused_and_no_viewpoint_panics() {
    let mut streamer = streamer(endless(), 10.0, 0);
    for radius in [f64::NAN, -1.0, 1e9] {
        let error = Streamer::new(streamer.terrain().clone(), StreamSettings::new(radius)).unwrap_err();
        assert_eq!(error.to_string(), format!("`radius` is {radius}, and must be from 0 to 8192 m"));
        assert!(streamer.set_radius(radius).is_err());
    }
    assert!(streamer.settle([f64::NAN; 3]).is_empty());
    assert_eq!(streamer.settle([30.0, f64::MAX, 30.0]).len(), 1);
    assert!(streamer.settle([f64::INFINITY; 3]).is_empty());
    assert!(matches!(streamer.settle([f64::MAX, 0.0, f64::MIN])[..], [StreamEvent::Drop(_)]));
}

#[test]
fn a_chunk_that_does_not_join_a_loaded_neighbour_is_a_fault() {
    // The second chunk lies a metre higher than the others.
    let stepped = || {
        rewritten(3, |heights| {
            let lifted = heights.metres() + f32::from(heights.point(0).x == 60);
            heights.set_under_skirt(&lifted);
        })
    };
    let terrain = Terrain::new(stepped());
    terrain.height(10.0, 10.0).unwrap();
    let fault = terrain.height(100.0, 10.0).unwrap_err();
    assert!(matches!(fault.kind, seamkit_contract::FaultKind::OpenEdge { quantity: "height", .. }));
    assert!(
        fault.to_string().starts_with("kit `rewriting`: chunk [1, 0] does not join chunk [0, 0]: the height at (64, ")
    );
    // A streamer knows what it shows, even if the terrain keeps nothing.
    for workers in [0, 1] {
        let mut streamer = streamer(stepped(), 300.0, workers);
        streamer.terrain().set_cache_limit(0);
        let events = streamer.settle([-1.0, 0.0, 0.0]);
        let [StreamEvent::Load(_), StreamEvent::Fault(_, found), StreamEvent::Load(_)] = &events[..] else { panic!() };
        assert_eq!(*found, fault);
    }
}
