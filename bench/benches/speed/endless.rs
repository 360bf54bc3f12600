//! Endless worlds with an automatic layout, at 0.5 m, on one thread.

use seamkit::{ChunkPos, Extent, World};

use crate::chunks::finish;
use crate::run::{Run, least_seconds};

const SEEDS: u32 = 6;
/// The kits that both contracts have, so that the two worlds differ only in their version.
const KITS: &str = "['reef', 'cove', 'farm', 'forest', 'medieval', 'terraces', 'desert']";

fn world(contract: u32, seed: u32) -> World {
    let text =
        format!("contract = {contract}\nseed = {seed}\npitch = 0.5\nauto = {{ size = 'endless', kits = {KITS} }}");
    World::from_toml(&text, "world.toml", &seamkit::kits::bundled()).unwrap()
}

pub fn first_chunk(run: &mut Run) {
    let name = "the first chunk of an endless world";
    if !run.wants(name) {
        return;
    }
    for (place, stride) in [("at the origin", 0), ("up to 6,000 km out", 15_013)] {
        let first = |seed: u32| finish(&world(2, seed), ChunkPos::new(stride * seed as i32, -stride / 3 * seed as i32));
        let yardstick = run.yardstick();
        let seconds = run.seconds(&format!("first-{stride}"), || (1..=SEEDS).for_each(first)) / f64::from(SEEDS);
        run.row(format!("{name}, {place}"), seconds, format!("{:.0} N", seconds / yardstick));
    }
}

/// Over a square of 3 km, after its first chunk.
pub fn mean_chunk(run: &mut Run) {
    let name = "the mean chunk of an endless world";
    if !run.wants(name) {
        return;
    }
    let (square, yardstick, mut totals) = (Extent::new(ChunkPos::new(0, 0), [48; 2]), run.yardstick(), [0.0; 2]);
    for seed in 1..=SEEDS {
        for (contract, total) in (1..).zip(&mut totals) {
            let world = world(contract, seed);
            finish(&world, square.at);
            *total += least_seconds(1, 1, || square.chunks().skip(1).for_each(|pos| finish(&world, pos)));
        }
    }
    for (contract, total) in (1..).zip(totals) {
        let seconds = total / f64::from(SEEDS) / (square.count() - 1) as f64;
        let ratios = format!("{:.2} N, {:.2} of contract 1", seconds / yardstick, total / totals[0]);
        run.row(format!("{name}, contract {contract}"), seconds, ratios);
    }
}

/// A strip 4 chunks wide, due east.
pub fn flight(run: &mut Run) {
    /// The chunks of 10 km.
    const LEG: i32 = 157;
    let name = "a flight over an endless world";
    if !run.wants(name) {
        return;
    }
    let world = world(2, 1);
    for leg in 1..=20 {
        let strip = || ((leg - 1) * LEG..leg * LEG).flat_map(|x| (0..4).map(move |z| ChunkPos::new(x, z)));
        let start = std::time::Instant::now();
        strip().for_each(|pos| finish(&world, pos));
        if [1, 5, 10, 20].contains(&leg) {
            let megabytes = memory_stats::memory_stats().expect("the system tells").physical_mem / 1_000_000;
            let seconds = start.elapsed().as_secs_f64() / strip().count() as f64;
            run.row(format!("{name}, a chunk at {leg}0 km"), seconds, format!("{megabytes} MB in memory"));
        }
    }
}
