use std::collections::BTreeMap;
use std::sync::Arc;

use seamkit::colliders::Colliders;
use seamkit::prelude::*;
use seamkit::scene::{Body, ColliderEvent, ColliderStream};
use seamkit::{Brush, ChunkPos, Edit, Point, Terrain, World};

use super::{Engine, settings, terrain};

const PLAIN: &str = "pitch = 4\nauto = { size = 'endless', kits = ['desert'] }";

/// What a physics engine would hold.
struct Physics {
    stream: ColliderStream<Colliders>,
    solid: BTreeMap<ChunkPos, Colliders>,
    urgent: usize,
    faults: usize,
}

impl Physics {
    fn new(terrain: &Arc<Terrain>) -> Physics {
        let stream = ColliderStream::new(terrain.clone(), |colliders| colliders).unwrap();
        Physics { stream, solid: BTreeMap::new(), urgent: 0, faults: 0 }
    }

    fn update(&mut self, bodies: &[Body]) {
        for event in self.stream.update(bodies) {
            match event {
                ColliderEvent::Load { pos, colliders, is_urgent } => {
                    self.solid.insert(pos, colliders);
                    self.urgent += usize::from(is_urgent);
                }
                ColliderEvent::Drop(pos) => drop(self.solid.remove(&pos).unwrap()),
                ColliderEvent::Fault(..) => self.faults += 1,
            }
        }
        assert!(self.stream.loaded().eq(self.solid.keys().copied()));
    }

    fn catch_up(&mut self, bodies: &[Body]) {
        self.update(bodies);
        while !self.stream.is_settled() {
            std::thread::yield_now();
            self.update(bodies);
        }
    }

    fn has(&self, terrain: &Terrain, pos: ChunkPos) -> bool {
        self.solid.get(&pos) == Some(&Colliders::of(&terrain.chunk(pos).unwrap()))
    }
}

fn body(x: f64, z: f64) -> Body {
    Body::new([x, 0.0, z], 40.0)
}

#[test]
fn the_ground_under_a_body_is_there_at_once_after_a_jump_an_edit_and_a_reload() {
    let (first, second) = (terrain(PLAIN), terrain(&format!("seed = 2\n{PLAIN}")));
    let (mut physics, on_seam) = (Physics::new(&first), [body(5_000_000.5, 30.0)]);
    let both = [ChunkPos::new(78_124, 0), ChunkPos::new(78_125, 0)];
    physics.update(&[body(30.0, 30.0)]);
    physics.update(&on_seam);
    assert!(both.iter().all(|&pos| physics.has(&first, pos)) && physics.solid.len() == 2);

    physics.catch_up(&on_seam);
    first.add_edit(Edit::Raise { brush: Brush::circle(Point::new(5e6, 30.0), 60.0), height: 3.0 }).unwrap();
    physics.update(&on_seam);
    assert!(both.iter().all(|&pos| physics.has(&first, pos)));

    physics.stream.reset(second.clone());
    physics.update(&on_seam);
    assert!(both.iter().all(|&pos| physics.has(&second, pos)) && physics.solid.len() == 6);
    physics.catch_up(&on_seam);
    assert!(physics.solid.keys().all(|&pos| physics.has(&second, pos)));
    physics.update(&[]);
    assert!(physics.solid.is_empty());
}

#[test]
fn a_walker_finds_its_colliders_built_ahead_and_leaves_none_behind() {
    let mut physics = Physics::new(&terrain(PLAIN));
    let odd = [body(f64::NAN, 0.0), body(1e300, -1e300), Body::new([-3000.0; 3], f64::NAN)];
    for step in 0..100 {
        physics.catch_up(&[&[body(30.0 + 10.0 * f64::from(step), 30.0)], &odd[..]].concat());
        assert!(physics.solid.len() <= 9 + 4);
    }
    assert_eq!(physics.urgent, 2);
    let far = [Body::new([32.0; 3], 100.0)];
    let loads = physics.stream.settle(&far).into_iter().filter(|it| matches!(it, ColliderEvent::Load { .. }));
    assert!(loads.count() == 13 && physics.stream.is_settled());
}

struct Broken;

impl Kit for Broken {
    fn describe(&self) -> Description {
        Description::new("broken", "Heights that are no numbers")
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        vec![Feature::new("void", |patch| patch.noise(Noise::new(9.0)) * f32::NAN)]
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Sand, rgb(0xc0b090))
    }
}

#[test]
fn a_fault_is_reported_once() {
    let kits = seamkit::kits::bundled().with(Broken).unwrap();
    let world = World::from_toml("block = [{ kit = 'broken', at = [0, 0], pitch = 4 }]", "w.toml", &kits).unwrap();
    let terrain = Arc::new(Terrain::new(world));
    let (mut physics, mut engine) = (Physics::new(&terrain), Engine::new(&terrain, settings(0.0, 50.0, 0.0)));
    for x in [20.0, 30.0] {
        physics.catch_up(&[body(x, 30.0)]);
        engine.settle([x, 0.0, 30.0]);
    }
    assert!(physics.faults == 1 && physics.solid.is_empty());
    assert!(engine.errors.len() == 1 && engine.errors[0].contains("`void`"), "{:?}", engine.errors);
}
