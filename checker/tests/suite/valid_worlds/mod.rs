//! A valid world of the bundled kits passes the checker, whatever its elevation and whatever is drawn on it.

mod drawn;
mod random;

use proptest::prelude::*;
use proptest::test_runner::{FileFailurePersistence, RngSeed};
use seamkit_checker::Checker;
use seamkit_world::{Mesh, World};

/// Checks a world of this folder, in which the check `id` must have run.
#[track_caller]
fn assert_passes(file: &str, id: &str) {
    let path = format!("{}/tests/suite/valid_worlds/{file}", env!("CARGO_MANIFEST_DIR"));
    let report = Checker::new().world(&World::load(path, &seamkit_kits::bundled()).unwrap());
    assert!(report.passed() && report.checks.iter().any(|(check, _)| check.id == id), "{file}\n{report}");
}

#[test]
fn a_shrine_on_a_cliff_stays_within_reach() {
    assert_passes("reach-on-a-cliff.toml", "reach");
}

#[test]
fn a_river_descends_beside_a_fall() {
    assert_passes("river-uphill.toml", "water-uphill");
}

#[test]
fn a_river_descends_on_a_mountainside() {
    assert_passes("river-uphill-steep.toml", "water-uphill");
}

#[test]
fn the_pond_of_a_wide_river_keeps_out_of_the_site_that_cut_it_off() {
    assert_passes("pond-by-a-site.toml", "water-uphill");
}

#[test]
fn no_lake_stands_over_a_river_on_open_ground() {
    assert_passes("lake-with-no-rim.toml", "water-uphill");
}

#[test]
fn no_river_is_cut_under_the_lake_that_it_leaves() {
    assert_passes("lake-over-its-outflow.toml", "water-uphill");
}

#[test]
fn no_river_cuts_through_the_shore_of_a_lake_that_it_passes() {
    assert_passes("lake-beside-a-lower-river.toml", "water-uphill");
}

#[test]
fn a_lake_meets_a_steep_or_ragged_shore_at_its_own_level() {
    let ragged = "contract = 2\nseed = 2\npitch = 4\nsea_level = 'none'\nland.scale = 0.1
        auto = { size = 32, kits = ['grassland'] }";
    for text in [include_str!("lake-over-its-outflow.toml"), ragged] {
        let world = World::from_toml(text, "world.toml", &seamkit_kits::bundled()).unwrap();
        let meshes = world.chunks().filter_map(|pos| Mesh::water(&world.chunk(pos).unwrap()));
        let lowest = meshes.flat_map(|mesh| mesh.positions).map(|[_, y, _]| y).reduce(f32::min);
        assert!(lowest.is_some_and(|metres| metres > -100.0), "{lowest:?}");
    }
}

#[test]
fn a_river_is_not_led_into_another_far_above_it() {
    let file = include_str!("rivers-at-two-levels.toml");
    let error = World::from_toml(file, "world.toml", &seamkit_kits::bundled()).unwrap_err();
    assert!(error.message().starts_with("the river \"side\" meets the river \"main\" at"), "{error}");
}

/// With one of every so many of the usual cases. It fails if more are refused than pass.
fn config(one_in: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse::<u32>().unwrap()).div_ceil(one_in);
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../proptest-regressions/valid_worlds.txt");
    ProptestConfig {
        cases,
        max_global_rejects: cases,
        failure_persistence: Some(Box::new(FileFailurePersistence::Direct(file))),
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config(1))]

    #[test]
    fn a_random_world_passes(file in random::world_file()) {
        let report = Checker::new().world(&file.world());
        prop_assert!(report.passed(), "{report}");
    }
}

proptest! {
    #![proptest_config(config(12))]

    /// The land of a seed may leave a river or a route no way, and only that may be refused.
    #[test]
    fn a_random_world_passes_with_drawn_geography(text in drawn::world_file()) {
        let world = World::from_toml(&text, "world.toml", &seamkit_kits::bundled()).map_err(|error| {
            let has_no_way = ["the river", "the range", "`at` is (", "`between` is", "`grade` is"];
            if has_no_way.iter().any(|start| error.message().starts_with(start)) {
                TestCaseError::reject(error.to_string())
            } else {
                TestCaseError::fail(error.to_string())
            }
        })?;
        let report = Checker::new().world(&world);
        prop_assert!(report.passed() && report.checks.iter().any(|(check, _)| check.id == "water-uphill"), "{report}");
    }
}
