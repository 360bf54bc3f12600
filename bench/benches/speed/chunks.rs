//! Finished chunks at 0.5 m, and queries on them, on one thread.

use std::hint::black_box;

use seamkit::colliders::Colliders;
use seamkit::{
    Base, BaseSettings, ChunkPos, Content, Contract, Elevation, ElevationGrid, Extent, Habitat, Mesh, Pitch, Placement,
    Recipe, Shading, Terrain, World,
};

use crate::fractal::SAMPLES;
use crate::run::Run;

/// Chunks along the side of the world that a kit is timed over.
pub const WORLD: u32 = 16;

pub fn finished(run: &mut Run) {
    for kit in seamkit::kits::bundled().iter() {
        for &contract in Contract::ALL.iter().filter(|&&contract| contract >= kit.description().contract) {
            let name = format!("a finished {} chunk, contract {}", kit.name(), contract.number());
            mean_chunk(run, &name, &|| world_of(kit, contract), finish);
        }
    }
}

pub fn for_a_server(run: &mut Run) {
    let forest = seamkit::kits::bundled().get("forest").unwrap();
    for &contract in Contract::ALL {
        for content in [Content::Heights, Content::Colliders] {
            let name = format!("a forest chunk for a server, {content:?}, contract {}", contract.number());
            let colliders = |world: &World, pos| drop(black_box(Colliders::of(&world.chunk(pos).unwrap())));
            mean_chunk(run, &name, &|| world_of(&forest, contract).with_content(content), colliders);
        }
    }
}

/// Adds a row for the mean of a fresh world's chunks. From contract 2 on, the first is left out: it erodes the land.
fn mean_chunk(run: &mut Run, name: &str, world: &dyn Fn() -> World, make: fn(&World, ChunkPos)) {
    if !run.wants(name) {
        return;
    }
    let (yardstick, count) = (run.yardstick(), WORLD * WORLD);
    let left_out = u32::from(world().base().contract() != Contract::One);
    let prepare = || {
        let world = world();
        world.chunks().take(left_out as usize).for_each(|pos| make(&world, pos));
        world
    };
    let rest = |world: &mut World| world.chunks().skip(left_out as usize).for_each(|pos| make(world, pos));
    let seconds = run.seconds_after(&name.replace([' ', ','], "-"), prepare, rest) / f64::from(count - left_out);
    run.row(name, seconds, format!("{:.2} N", seconds / yardstick));
}

/// Points that hop about 16 loaded chunks, and rays from 2 m above them that sink 1 m in 10.
pub fn queries(run: &mut Run) {
    if !run.wants("a height query, and a ray") {
        return;
    }
    let terrain = Terrain::new(world_of(&seamkit::kits::bundled().get("forest").unwrap(), Contract::One));
    let points = (0..4096).map(|n| [37.31, 91.73].map(|step| f64::from(n) * step % 256.0 - 128.0));
    let points: Vec<_> = points.map(|[x, z]| [x, terrain.height(x, z).unwrap().unwrap() + 2.0, z]).collect();
    let (mut points, sample) = (points.iter().copied().cycle(), run.yardstick() / SAMPLES as f64);
    let height = run.seconds("height", || points.next().map(|[x, _, z]| terrain.height(x, z).unwrap()));
    let ray = run.seconds("ray", || points.next().map(|from| terrain.cast_ray(from, [0.8, -0.1, 0.6], 100.0).unwrap()));
    for (name, seconds) in [("a height query", height), ("a ray of up to 100 m", ray)] {
        run.row(name, seconds, format!("{:.2} five-octave samples of `noise`", seconds / sample));
    }
}

/// One block of a kit on empty caches, with the sea moved so that the kit is at work all over it.
pub fn world_of(kit: &Recipe, contract: Contract) -> World {
    let extent = Extent::new(ChunkPos::new(-8, -8), [WORLD; 2]);
    let mut settings = BaseSettings::new(1);
    settings.sea_level = Some(if kit.description().habitat == Habitat::Sea { 80.0 } else { -10.0 });
    settings.contract = contract;
    if contract != Contract::One {
        // Endless land may have sea or a peak there.
        let slope = ElevationGrid::new(extent.at.origin(), 1024.0, 2, [10.0, 40.0, 25.0, 70.0]).unwrap();
        settings.elevation = Elevation::Grid(slope);
    }
    World::from_blocks(Base::new(settings).unwrap(), vec![Placement::new(kit.clone(), extent, Pitch::Half)]).unwrap()
}

pub fn finish(world: &World, pos: ChunkPos) {
    let chunk = world.chunk(pos).unwrap();
    black_box((Mesh::ground(&chunk, Shading::Smooth), Mesh::water(&chunk)));
}
