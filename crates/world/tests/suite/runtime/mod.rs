//! A world in a running game: the cache and revisions, queries, rays and streaming.

mod queries;
mod rays;
mod spawning;
mod streaming;
mod terrain;

use seamkit_contract::prelude::*;
use seamkit_contract::{Base, BaseSettings, Brush, ChunkPos, Edit, Pitch, Recipe};
use seamkit_world::{Extent, Mesh, Placement, Shading, Terrain, World};

/// The origin, and a corner between chunks 10,000 km out.
const CORNERS: [ChunkPos; 2] = [ChunkPos::new(0, 0), ChunkPos::new(ChunkPos::LIMIT, 1 - ChunkPos::LIMIT)];

fn dry_base() -> Base {
    let mut settings = BaseSettings::new(3);
    (settings.sea_level, settings.rivers.amount) = (None, 0.0);
    Base::new(settings).unwrap()
}

/// Four kits at the four pitches round the origin of `corner`, with a 50 m cliff over their seams.
fn quartet(corner: ChunkPos) -> World {
    let kits = ["forest", "desert", "moon", "farm"].map(|kit| seamkit_kits::bundled().get(kit).unwrap());
    let places = Extent::new(corner.offset(-1, -1), [2, 2]).chunks().zip(kits).zip(Pitch::ALL);
    let blocks = places.map(|((at, kit), pitch)| Placement::new(kit, Extent::new(at, [1, 1]), pitch));
    let mut world = World::from_blocks(dry_base(), blocks.collect()).unwrap();
    world
        .add_edit(Edit::Raise { brush: Brush::circle(corner.origin(), 21.3).with_falloff(0.0), height: 50.0 })
        .unwrap();
    world
}

fn endless() -> World {
    let text = "pitch = 4\n[auto]\nsize = 'endless'\nkits = ['forest', 'desert', 'reef']";
    World::from_toml(text, "world.toml", &seamkit_kits::bundled()).unwrap()
}

fn dig(x: f64, z: f64, radius: f32) -> Edit {
    Edit::Raise { brush: Brush::circle(Point::new(x, z), radius), height: -3.0 }
}

/// A kit that rewrites the finished heights of each chunk.
struct Rewriting<F>(F);

impl<F: Fn(&mut seamkit_contract::Heights) + Clone + Send + Sync + 'static> Kit for Rewriting<F> {
    fn describe(&self) -> Description {
        Description::new("rewriting", "Ground that a test shapes")
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        Vec::new()
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Snow, rgb(0xffffff))
    }

    fn last_pass(&self, _: &Knobs) -> Option<LastPass> {
        Some(LastPass::new(0, self.0.clone()))
    }
}

/// One block of such a kit at 1 m, with so many chunks along x from the origin.
fn rewritten(chunks: u32, rewrite: impl Fn(&mut seamkit_contract::Heights) + Clone + Send + Sync + 'static) -> World {
    let extent = Extent::new(ChunkPos::new(0, 0), [chunks, 1]);
    let block = Placement::new(Recipe::new(Rewriting(rewrite)).unwrap(), extent, Pitch::One);
    World::from_blocks(dry_base(), vec![block]).unwrap()
}

/// The drawn triangles of one chunk, in world metres.
fn triangles(terrain: &Terrain, pos: ChunkPos) -> Vec<[glam::DVec3; 3]> {
    let (mesh, [x, z]) = (Mesh::ground(&terrain.chunk(pos).unwrap(), Shading::Smooth), pos.origin().metres());
    let point = |index: usize| glam::Vec3::from(mesh.positions[index]).as_dvec3() + glam::DVec3::new(x, 0.0, z);
    mesh.triangles().map(|corners| corners.map(point)).collect()
}

/// Evenly spread numbers from -1 to 1.
fn numbers() -> impl FnMut() -> f64 {
    let mut state = 1_u64;
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    }
}
