//! A valid world of the bundled kits passes the checker, whatever its elevation.

mod random;

use proptest::prelude::*;
use proptest::test_runner::{FileFailurePersistence, RngSeed};
use seamkit_checker::Checker;
use seamkit_world::World;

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

fn config() -> ProptestConfig {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../proptest-regressions/valid_worlds.txt");
    ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap()),
        failure_persistence: Some(Box::new(FileFailurePersistence::Direct(file))),
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_random_world_passes(file in random::world_file()) {
        let report = Checker::new().world(&file.world());
        prop_assert!(report.passed(), "{report}");
    }
}
