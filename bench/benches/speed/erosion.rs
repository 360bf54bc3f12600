//! Eroded land beside the `fastlem` crate, from cold and on one thread, for the same area and as many nodes.

use std::hint::black_box;

use fastlem::core::parameters::TopographicalParameters;
use fastlem::lem::generator::TerrainGenerator;
use fastlem::models::surface::builder::TerrainModel2DBulider;
use fastlem::models::surface::sites::Site2D;
use seamkit::{Base, BaseSettings, CHUNK_SIZE, ChunkPos, Contract, Extent, Pitch};

use crate::run::{Run, least_seconds};

/// Chunks along the side of each square. The peer's own example has about as many nodes as the first.
const SIDES: [u32; 3] = [20, 32, 64];
/// The square metres for each node of seamkit's finest lattice, whose rows lie 7 m apart and their nodes 8 m.
const CELL: f64 = 8.0 * 7.0;
const SEEDS: u64 = 6;

pub fn beside_peer(run: &mut Run) {
    for side in SIDES {
        let metres = f64::from(side) * CHUNK_SIZE as f64;
        let name = format!("eroded land, a square of {metres} m");
        if !run.wants(&name) {
            continue;
        }
        let ours = least_seconds(3, 1, || (1..=SEEDS).for_each(|seed| own(seed, side))) / SEEDS as f64;
        let theirs = least_seconds(1, 1, || peer(metres));
        run.row(name, ours, format!("{:.1} times as fast as `fastlem`", theirs / ours));
        run.row("  with `fastlem`", theirs, String::new());
    }
}

/// The heights every 4 m, with the rivers cut in. The world is dry, so that no part of the square is spared as sea.
fn own(seed: u64, side: u32) {
    let mut settings = BaseSettings::new(seed);
    (settings.contract, settings.sea_level) = (Contract::Two, None);
    let base = Base::new(settings).unwrap();
    for pos in Extent::new(ChunkPos::new(0, 0), [side; 2]).chunks() {
        black_box(base.heights(pos, Pitch::Four));
    }
}

/// The height at each node, by the steps that the crate's manual gives and with its defaults. None is read between nodes.
fn peer(metres: f64) {
    let (nodes, [first, last]) = ((metres * metres / CELL) as usize, [0.0, metres].map(|it| Site2D { x: it, y: it }));
    let sites = TerrainModel2DBulider::from_random_sites(nodes, first, last).relaxate_sites(1).unwrap();
    let generator = TerrainGenerator::default().set_model(sites.build().unwrap());
    black_box(generator.set_parameters(vec![TopographicalParameters::default(); nodes]).generate().unwrap());
}
