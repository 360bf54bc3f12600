//! Given elevation in contract 2: it is eroded, and keeps its heights.

use seamkit_contract::{Base, ChunkPos, Elevation, ElevationGrid, LakeSamples, Point, math};

use crate::land::base;
use crate::rivers::Network;

/// A grid over 2,048 m, with samples so many metres apart.
fn grid(spacing: usize, height: impl Fn(f32, f32) -> f32) -> ElevationGrid {
    let side = 2048 / spacing + 1;
    let heights = (0..side * side).map(|n| height((n % side * spacing) as f32, (n / side * spacing) as f32));
    ElevationGrid::new(Point::default(), spacing as f32, side, Vec::from_iter(heights)).unwrap()
}

fn on(grid: ElevationGrid) -> Base {
    base(1, |settings| settings.elevation = Elevation::Grid(grid))
}

/// The place and the height of the ground every 16 m, from and to these metres on each axis.
fn ground(base: &Base, from: usize, to: usize) -> Vec<[f32; 3]> {
    let places = (from..to).step_by(16).flat_map(|z| (from..to).step_by(16).map(move |x| [x as f32, z as f32]));
    places.map(|[x, z]| [x, z, base.height_at(Point::default().offset(x, z)).to_num()]).collect()
}

fn peak(x: f32, z: f32) -> f32 {
    20.0 + 500.0 * math::ramp(math::length(x - 1024.0, z - 1024.0), 1000.0, 0.0)
}

fn table(x: f32, z: f32) -> f32 {
    if [x, z].iter().all(|it| (512.0..=1536.0).contains(it)) { 140.0 } else { 10.0 }
}

#[test]
fn a_sketch_or_a_smooth_image_gets_valleys_and_keeps_its_peak() {
    let in_8_bits = |x, z| 2.0 * (peak(x, z) / 2.0).round();
    for grid in [grid(128, peak), grid(16, peak).surveyed(1.0), grid(8, in_8_bits).surveyed(1.0)] {
        let all = ground(&on(grid), 200, 1848);
        let top = all.iter().map(|it| it[2]).fold(0.0, f32::max);
        assert!((top - 520.0).abs() < 26.0, "{top}");
        let worn = Vec::from_iter(all.iter().map(|&[x, z, height]| peak(x, z) - height));
        let cut = worn.iter().filter(|&&it| it > 30.0).count();
        assert!(cut > worn.len() / 20, "{cut} of {}", worn.len());
        let mean = worn.iter().sum::<f32>() / worn.len() as f32;
        assert!(mean.abs() < 26.0, "{mean}");
    }
}

#[test]
fn level_ground_stays_level_unless_it_is_to_have_canyons() {
    assert!(ground(&on(grid(1024, |_, _| 60.0)), 0, 1024).iter().all(|it| it[2] == 60.0));
    let worst = |grid| ground(&on(grid), 592, 1456).iter().map(|it| (it[2] - 140.0).abs()).fold(0.0, f32::max);
    assert!(worst(grid(128, table)) < 0.05, "{}", worst(grid(128, table)));
    assert!(worst(grid(128, table).with_canyons(true)) > 50.0);
}

#[test]
fn the_coast_of_a_sketch_winds_between_heights_that_stay() {
    let row = [-30.0, -30.0, 12.0, 12.0, 500.0];
    let base = on(grid(512, |x, _| row[x as usize / 512]));
    let at = |x: usize, z: usize| base.height_at(Point::default().offset(x as f32, z as f32)).to_num::<f32>();
    let coast = Vec::from_iter((0..2048).step_by(32).map(|z| (0..1100).step_by(8).find(|&x| at(x, z) > 0.0).unwrap()));
    assert!(coast.iter().max().unwrap() - coast.iter().min().unwrap() > 100, "{coast:?}");
    assert!((1..4).all(|n| (at(512, 512 * n) + 30.0).abs() < 1.0));
    // Rivers cross the terrace, so it is only no higher than it was given.
    assert!((0..2048).step_by(32).all(|z| at(1200, z) < 12.5 && at(1200, z) > 0.0));
}

#[test]
fn a_survey_keeps_its_shape_and_its_river_follows_its_valley() {
    let floor = |x: f32| 1024.0 + 260.0 * math::sin(x / 230.0);
    let land = |x: f32, z: f32| {
        let spurs = 7.0 * math::sin(x / 13.0) * math::sin(z / 17.0) * math::ramp((z - floor(x)).abs(), 30.0, 150.0);
        30.0 + 0.03 * x + 0.3 * (z - floor(x)).abs() + spurs
    };
    let base = on(grid(16, land).surveyed(1.0));
    let [found, plain] = [&base, &on(grid(16, land).surveyed(0.0))].map(|it| ground(it, 200, 1848));
    let strays = Vec::from_iter(found.iter().zip(plain).map(|(found, plain)| (found[2] - plain[2]).abs()));
    let mean = strays.iter().sum::<f32>() / strays.len() as f32;
    assert!(mean < 1.5, "{mean}");

    let network = Network::of(&base, ChunkPos::new(2, 2), 28);
    network.holds(&base).unwrap();
    for x in (200..1200).step_by(100).map(|x| x as f32) {
        let across = (-20..=20).map(|dz| base.water_distance_at(Point::default().offset(x, floor(x) + dz as f32)));
        assert!(across.fold(f32::MAX, f32::min) < 0.0, "no river at {x}");
    }
}

/// The levels of the lakes on a grid, from this seed.
fn lake_levels(seed: u64, grid: &ElevationGrid) -> Vec<f32> {
    let base = base(seed, |settings| (settings.elevation, settings.sea_level) = (Elevation::Grid(grid.clone()), None));
    let lakes = (0..16 * 16).flat_map(|n| LakeSamples::of(&base, [n % 16, n / 16]));
    lakes.map(|lake| lake.level).collect()
}

#[test]
fn a_lake_fills_a_hollow_to_its_lowest_rim() {
    // A valley falls eastwards through a bowl, whose rim is 72 m high on the valley's floor.
    let bowl = grid(64, |x, z| {
        let bowl = 25.0 * math::ramp(math::length(x - 1408.0, z - 1024.0), 192.0, 0.0);
        120.0 - 0.03 * x + 0.15 * (z - 1024.0).abs() - bowl
    });
    for seed in 1..3 {
        let levels = lake_levels(seed, &bowl);
        assert!(!levels.is_empty() && levels.iter().all(|level| (level - 72.0).abs() < 1.0), "{seed}: {levels:?}");
    }
}

#[test]
fn an_open_plain_between_steep_hills_has_no_lake() {
    let hills = grid(64, |x, z| 40.0 + 90.0 * math::ramp(math::sin(x / 70.0) + math::sin(z / 70.0), 0.8, 2.0));
    for seed in 1..3 {
        assert_eq!(lake_levels(seed, &hills), [0.0; 0], "{seed}");
    }
}
