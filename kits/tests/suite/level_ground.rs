//! The lots, yards, paddies and platforms of `city`, `farm` and `terraces` lie on their modules.

use std::collections::{BTreeMap, BTreeSet};

use seamkit_contract::{Chunk, Height, Surface};

use crate::block::chunks;

/// The height of each exactly level half-metre cell whose first corner is `wanted`, by its place in half metres.
fn level_cells(chunks: &[Chunk], wanted: impl Fn(&Chunk, usize) -> bool) -> BTreeMap<[i64; 2], Height> {
    let mut cells = BTreeMap::new();
    for chunk in chunks {
        for index in (0..128 * 129).filter(|index| index % 129 < 128) {
            let height = chunk.heights[index];
            if [1, 129, 130].iter().all(|step| chunk.heights[index + step] == height) && wanted(chunk, index) {
                cells.insert(chunk.point(index).metres().map(|axis| (2.0 * axis) as i64), height);
            }
        }
    }
    cells
}

/// The floor tiles of `module` metres that hold level cells. Each must be wholly level, at a multiple of the module.
fn whole_tiles(cells: &BTreeMap<[i64; 2], Height>, module: i64) -> usize {
    let side = 2 * module;
    let tiles: BTreeSet<_> = cells.iter().map(|(at, height)| (at.map(|axis| axis.div_euclid(side)), *height)).collect();
    for ([x, z], height) in &tiles {
        assert_eq!(height.to_num::<f64>() % module as f64, 0.0, "tile {x}, {z} is at {height}");
        let whole = (0..side * side).all(|n| cells.get(&[x * side + n % side, z * side + n / side]) == Some(height));
        assert!(whole, "tile {x}, {z} is only partly level");
    }
    tiles.len()
}

#[test]
fn city_lots_are_whole_tiles_of_four_metres() {
    for seed in 0..3 {
        let cells = level_cells(&chunks("city", seed, 4), |_, _| true);
        assert!(whole_tiles(&cells, 4) > 800, "seed {seed}");
    }
}

#[test]
fn farm_yards_are_whole_tiles_of_one_metre() {
    let tiles: usize = (0..3).map(|seed| whole_tiles(&level_cells(&chunks("farm", seed, 4), |_, _| true), 1)).sum();
    assert!(tiles > 500);
}

#[test]
fn shrine_platforms_are_whole_tiles_of_four_metres() {
    let gravel = |chunk: &Chunk, index: usize| chunk.surfaces[index].dominant() == Surface::Gravel;
    let tiles: usize = (0..3).map(|seed| whole_tiles(&level_cells(&chunks("terraces", seed, 4), gravel), 4)).sum();
    assert!(tiles >= 32);
}

#[test]
fn paddies_hold_level_water_on_the_module() {
    let mut levels = BTreeSet::new();
    for chunk in chunks("terraces", 1, 4) {
        levels.extend((0..chunk.heights.len()).filter(|&index| chunk.is_wet(index)).map(|index| chunk.water[index]));
    }
    assert!(levels.len() >= 4);
    assert!(levels.iter().all(|level| level.to_num::<f64>() % 4.0 == 0.0), "{levels:?}");
}

/// A shore that always falls on a vertex has a saw's teeth. A smooth one falls anywhere between two.
#[test]
fn the_shores_of_paddies_and_moats_fall_between_vertices() {
    for kit in ["terraces", "medieval"] {
        let mut crossings = Vec::new();
        for chunk in chunks(kit, 1, 4) {
            let shore = |&at: &usize| at % 129 < 128 && chunk.is_wet(at) && !chunk.is_wet(at + 1);
            for at in (0..chunk.heights.len()).filter(shore) {
                let [level, bed, bank] =
                    [chunk.water[at], chunk.heights[at], chunk.heights[at + 1]].map(Height::to_num::<f32>);
                crossings.push((level - bed) / (bank - bed));
            }
        }
        let between = crossings.iter().filter(|share| (0.2..0.8).contains(*share)).count();
        assert!(crossings.len() > 100 && 2 * between > crossings.len(), "{kit}: {between} of {}", crossings.len());
    }
}
