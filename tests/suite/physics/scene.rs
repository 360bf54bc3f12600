//! A terrain in Rapier, and the worlds that the tests share.

use seamkit::prelude::*;
use seamkit::rapier::rapier3d::prelude::{ColliderHandle, PhysicsWorld, QueryFilter, Ray, Vector};
use seamkit::rapier::{Changes, TerrainColliders};
use seamkit::{Brush, ChunkPos, Edit, Terrain, World};

pub(crate) struct Scene {
    pub terrain: Terrain,
    pub physics: PhysicsWorld,
    pub colliders: TerrainColliders,
}

impl Scene {
    /// With nothing loaded, and the origin at the world's lowest chunk.
    pub(crate) fn empty(world: World) -> Scene {
        let colliders = TerrainColliders::new(world.extent().at);
        Scene { terrain: Terrain::new(world), physics: PhysicsWorld::new(), colliders }
    }

    /// With all of the world loaded.
    pub(crate) fn of(world: World) -> Scene {
        let mut scene = Scene::empty(world);
        scene.update();
        scene
    }

    pub(crate) fn update(&mut self) -> Changes {
        self.follow(&[Point::default()], f64::INFINITY)
    }

    pub(crate) fn follow(&mut self, points: &[Point], radius: f64) -> Changes {
        let changes = self.colliders.update(&self.terrain, &mut self.physics, points, radius).unwrap();
        self.physics.step();
        changes
    }

    pub(crate) fn without_obstacles(mut self) -> Scene {
        for handle in self.colliders.chunks().filter_map(|pos| self.colliders.obstacles(pos)) {
            self.physics.remove_collider(handle);
        }
        self.physics.step();
        self
    }

    /// The height that the terrain's query gives, at a place in Rapier.
    pub(crate) fn height(&self, x: f32, z: f32) -> Option<f32> {
        let [x, z] = self.colliders.to_world(Vector::new(x, 0.0, z)).metres();
        self.terrain.height(x, z).unwrap().map(|metres| metres as f32)
    }

    /// The first thing that a ray hits, and where.
    pub(crate) fn cast(&self, from: Vector, along: Vector) -> Option<(ColliderHandle, Vector)> {
        let ray = Ray::new(from, along);
        let hit = self.physics.query_pipeline_with_filter(QueryFilter::only_fixed()).cast_ray(&ray, 1e5, true);
        hit.map(|(handle, time)| (handle, ray.point_at(time)))
    }

    /// The height that a ray from above hits.
    pub(crate) fn drop(&self, x: f32, z: f32) -> Option<f32> {
        self.cast(Vector::new(x, 500.0, z), Vector::NEG_Y).map(|(_, place)| place.y)
    }
}

/// A dry world of one chunk for each pitch, two to a row, each of another kit.
pub(crate) fn blocks(at: ChunkPos, pitches: &[f32]) -> World {
    let mut file = String::from("seed = 5\nsea_level = 'none'\nrivers = 'none'\n");
    for (n, (kit, pitch)) in (0..).zip(["forest", "desert", "moon", "farm"].into_iter().zip(pitches)) {
        file += &format!("[[block]]\nkit = '{kit}'\nat = {}\npitch = {pitch}\n", at.offset(n % 2, n / 2));
    }
    World::from_toml(&file, "world.toml", &seamkit::kits::bundled()).unwrap()
}

/// Levels a rectangle, with a hard edge.
pub(crate) fn flatten(at: Point, size: [f32; 2], level: Option<f32>) -> Edit {
    Edit::Flatten { brush: Brush::rectangle(at, size).with_falloff(0.0), level }
}

/// Two chunks with a cell of 0, 10, 10 and 0 m on each side of the seam, from z = 32. The cut runs along the valley
/// of the eastern one and the ridge of the western.
pub(crate) fn saddles(pitch: f32) -> World {
    let mut world = blocks(ChunkPos::new(0, 0), &[pitch; 2]);
    world.add_edit(flatten(Point::new(64.0, 32.0), [24.0, 24.0], Some(0.0))).unwrap();
    for [i, j] in [[-1.0, 0.0], [0.0, 1.0], [1.0, 0.0]] {
        let brush = Brush::circle(Point::new(64.0, 32.0).offset(i * pitch, j * pitch), 0.25).with_falloff(0.0);
        world.add_edit(Edit::Raise { brush, height: 10.0 }).unwrap();
    }
    world
}

struct Ramp;

impl Kit for Ramp {
    fn describe(&self) -> Description {
        Description::new("ramp", "The height is x + 100 z")
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        let height = |sample: Sample| {
            let [x, z] = sample.point().relative_to(Point::default());
            x + 100.0 * z - sample.base()
        };
        vec![Feature::per_point("ramp", height)]
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Rock, rgb(0x808080))
    }
}

/// Chunk (0, 0) has the height x + 100 z, so no two of its corners can be swapped unseen.
pub(crate) fn ramp() -> World {
    let file = "sea_level = 'none'\nrivers = 'none'\nblock = [{ kit = 'ramp', at = [-1, -1], size = 3, pitch = 4 }]";
    World::from_toml(file, "ramp.toml", &seamkit::kits::bundled().with(Ramp).unwrap()).unwrap()
}

/// Seeded places in a square from zero, on steps that every `f32` on the way holds exactly.
pub(crate) fn places(count: u64, size: f32) -> impl Iterator<Item = [f32; 2]> {
    let metres = move |n| (seamkit::Seed::new(9).nth(n).unit() * size * 1024.0).floor() / 1024.0;
    (0..count).map(move |n| [metres(2 * n), metres(2 * n + 1)])
}
