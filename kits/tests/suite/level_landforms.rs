//! The mottes and moats of `medieval`, the flats of `moon` and the lava pools of `volcanic` are exactly level.

use std::collections::{BTreeMap, BTreeSet};

use seamkit_contract::{Base, BaseSettings, Block, Chunk, ChunkPos, ChunkSettings, Height, Pitch, Rivers, Surface};

use crate::block::chunks;

/// The first corners of a chunk's exactly level cells.
fn level_cells(chunk: &Chunk) -> impl Iterator<Item = usize> {
    let level = |&index: &usize| [1, 129, 130].iter().all(|step| chunk.heights[index + step] == chunk.heights[index]);
    (0..128 * 129).filter(|index| index % 129 < 128).filter(level)
}

fn is_multiple(height: Height, module: f64) -> bool {
    height.to_num::<f64>() % module == 0.0
}

#[test]
fn a_motte_has_a_top_of_whole_tiles_and_a_level_moat() {
    for seed in 0..3 {
        let (mut cells, mut trodden) = (BTreeMap::new(), BTreeSet::new());
        let mut wet = 0;
        for chunk in chunks("medieval", seed, 5) {
            for index in level_cells(&chunk).filter(|&index| !chunk.is_wet(index)) {
                let at = chunk.point(index).metres().map(|axis| (2.0 * axis) as i64);
                cells.insert(at, chunk.heights[index]);
                trodden.extend((chunk.surfaces[index].dominant() == Surface::Dirt).then_some(at));
            }
            for index in (0..chunk.heights.len()).filter(|&index| chunk.is_wet(index)) {
                assert!(is_multiple(chunk.water[index], 2.0), "seed {seed}: a moat is at {}", chunk.water[index]);
                wet += 1;
            }
        }
        // A top is level, trodden ground that has other level ground far below it, and none above it, within 25 m.
        let top = |&(&[x, z], &height): &(&[i64; 2], &Height)| {
            let near = || (-50..=50).flat_map(|d| [[x + d, z], [x, z + d]]).filter_map(|at| cells.get(&at));
            trodden.contains(&[x, z])
                && near().all(|&other| other <= height)
                && near().any(|&other| height - other >= 8)
        };
        let tops: Vec<_> = cells.iter().filter(top).collect();
        assert!(tops.len() >= 64 && wet > 1000, "seed {seed}: {} cells of top, {wet} wet vertices", tops.len());
        for (at, height) in tops {
            let [x, z] = at.map(|axis| axis.div_euclid(4) * 4);
            let whole = (0..16).all(|n| cells.get(&[x + n % 4, z + n / 4]) == Some(height));
            assert!(whole && is_multiple(*height, 2.0), "seed {seed}: the tile at {at:?} half metres, {height} m up");
        }
    }
}

/// Whether a chunk of the square block of `side` chunks at `at` holds any of a moat.
fn has_moat(base: &Base, block: &Block, at: ChunkPos, side: i32, pos: ChunkPos) -> bool {
    let block_at = |pos: ChunkPos| [pos.x - at.x, pos.z - at.z].iter().all(|n| (0..side).contains(n)).then_some(block);
    let chunk = Chunk::build(base, pos, &ChunkSettings::default(), block_at).unwrap().unwrap();
    let inland =
        |index: usize| Some(chunk.water[index]) > base.sea_level() && base.water_distance_at(chunk.point(index)) > 16.0;
    (0..chunk.heights.len()).any(|index| chunk.is_wet(index) && inland(index))
}

#[test]
fn most_blocks_of_three_chunks_have_a_motte() {
    let (base, kit) = (Base::from_seed(1), seamkit_kits::bundled().get("medieval").unwrap());
    let block = Block::new(kit, Pitch::Two, None).unwrap();
    let square = |at: ChunkPos| (0..9).map(move |n| at.offset(n % 3, n / 3));
    let suits = |at: &ChunkPos| square(*at).all(|pos| (10.0..=150.0).contains(&base.rough_altitude(pos)));
    let places = (0..900).map(|n| ChunkPos::new(n % 30 * 3 - 45, n / 30 * 3 - 45)).filter(suits).take(100);
    let count = places.filter(|&at| square(at).any(|pos| has_moat(&base, &block, at, 3, pos))).count();
    assert!(count > 55, "{count} of 100");
}

#[test]
fn mottes_do_not_line_the_edge_of_a_wide_region() {
    let mut settings = BaseSettings::new(1);
    (settings.sea_level, settings.rivers) = (None, Rivers::NONE);
    let (base, at) = (Base::new(settings).unwrap(), ChunkPos::new(0, 0));
    let [usual, crowded] = [0.5, 1.0].map(|mottes| {
        let kit = seamkit_kits::bundled().get("medieval").unwrap().with("mottes", mottes).unwrap();
        let block = Block::new(kit, Pitch::Two, None).unwrap();
        (0..150).filter(|&x| has_moat(&base, &block, at, 150, at.offset(x, 0))).count()
    });
    assert!(2 * usual < crowded, "{usual} and {crowded} of 150 chunks");
}

/// The square metres of `surface` that lie level at a whole number of metres, over three seeds.
fn level_area(kit: &str, surface: Surface) -> usize {
    let count = |chunk: Chunk| {
        let wanted = |&at: &usize| chunk.surfaces[at].dominant() == surface && is_multiple(chunk.heights[at], 1.0);
        level_cells(&chunk).filter(wanted).count()
    };
    (0..3).flat_map(|seed| chunks(kit, seed, 5)).map(count).sum::<usize>() / 4
}

#[test]
fn the_moon_has_level_landing_flats() {
    assert!(level_area("moon", Surface::Sand) > 1000);
}

#[test]
fn lava_lies_in_level_pools() {
    assert!(level_area("volcanic", Surface::Lava) > 300);
}
