//! The base: its two evaluators agree, and it is as detailed far out as at the origin.

use proptest::prelude::*;
use proptest::test_runner::{FileFailurePersistence, RngSeed};
use seamkit_contract::{Base, BaseSettings, ChunkPos, Elevation, ElevationGrid, Pitch, Point, Rivers, with_sea_level};

const REGRESSIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../proptest-regressions/base.txt");

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: Some(Box::new(FileFailurePersistence::Direct(REGRESSIONS))),
        ..Default::default()
    })]

    #[test]
    fn the_kernel_and_the_point_version_give_the_same_bits(
        seed in any::<u64>(),
        [x, z] in prop::array::uniform2(prop_oneof![-3..3, -ChunkPos::LIMIT..=ChunkPos::LIMIT]),
        pitch in prop::sample::select(&Pitch::ALL[..]),
    ) {
        let (pos, side) = (ChunkPos::new(x, z), pitch.cells() + 1);
        let (heights, other) = (Base::from_seed(seed).heights(pos, pitch), Base::from_seed(seed));
        for index in (0..heights.len()).rev().step_by(7) {
            let point = pos.origin().offset((index % side) as f32 * pitch.metres(), (index / side) as f32 * pitch.metres());
            prop_assert_eq!(heights[index], other.height_at(point));
        }
    }
}

/// The summed size of the second differences at 0.5 m, as the median of 40 seeds.
fn fine_detail(pos: ChunkPos) -> f64 {
    let of_seed = |seed| {
        let heights = Base::from_seed(seed).heights(pos, Pitch::Half);
        let bends = heights.chunks(129).flat_map(|row| row.windows(3)).map(|h| ((h[0] - h[1]) + (h[2] - h[1])).abs());
        bends.map(|bend| bend.to_num::<f64>()).sum::<f64>()
    };
    let mut details: Vec<f64> = (0..40).map(of_seed).collect();
    details.sort_by(f64::total_cmp);
    details[20]
}

#[test]
fn there_is_as_much_detail_at_ten_thousand_kilometres_as_at_the_origin() {
    let ratio = fine_detail(ChunkPos::new(ChunkPos::LIMIT, -ChunkPos::LIMIT)) / fine_detail(ChunkPos::new(0, 0));
    assert!((0.6..1.6).contains(&ratio), "{ratio}");
}

#[test]
fn a_setting_out_of_range_is_refused() {
    let mut settings = BaseSettings::new(1);
    settings.relief = f32::NAN;
    assert_eq!(Base::new(settings).unwrap_err().to_string(), "`relief` is NaN, and must be a number from 0 to 4");
}

/// Noise, or a rough grid round the origin as a sketch or as a survey.
fn elevations() -> impl Strategy<Value = Elevation> {
    let grid = (prop::collection::vec(-60f32..400.0, 36), 20f32..400.0, prop::option::of(0f32..=2.0));
    let grid = grid.prop_map(|(heights, spacing, detail)| {
        let grid = ElevationGrid::new(Point::new(-100.0, -100.0), spacing, 6, heights).unwrap();
        Elevation::Grid(detail.into_iter().fold(grid, ElevationGrid::surveyed))
    });
    prop_oneof![1 => Just(Elevation::Noise), 3 => grid]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: Some(Box::new(FileFailurePersistence::Direct(REGRESSIONS))),
        ..Default::default()
    })]

    #[test]
    fn the_bounds_hold_every_height_and_are_tight_where_measured(
        seed in any::<u64>(),
        elevation in elevations(),
        relief in 0f32..=4.0,
        [x, z] in prop::array::uniform2(-6..20),
    ) {
        let mut settings = BaseSettings::new(seed);
        (settings.elevation, settings.relief) = (elevation, relief);
        let (base, first) = (Base::new(settings).unwrap(), ChunkPos::new(x, z));
        let heights = (0..6).flat_map(|n| base.heights(first.offset(n % 3, n / 3), Pitch::Half));
        let [low, high] = heights.map(|h| h.to_num()).fold([f32::MAX, f32::MIN], |[a, b], h: f32| [a.min(h), b.max(h)]);
        for size in [[3, 2], [3, 5000], [u32::MAX; 2]] {
            let bounds = base.height_bounds(first, size);
            prop_assert!(bounds.contains(&low) && bounds.contains(&high), "{low} to {high}, {bounds:?}");
            prop_assert!(*bounds.start() > -300.0 && *bounds.end() < 1400.0, "{bounds:?}");
        }
        let bounds = base.height_bounds(first, [3, 2]);
        prop_assert!(bounds.end() - bounds.start() < 1.2 * (high - low) + 3.0, "{low} to {high}, {bounds:?}");
    }
}

#[test]
fn a_survey_without_detail_is_the_ground_itself() {
    let plane = |x: f32, z: f32| 500.0 + 0.25 * x - 0.125 * z;
    let heights: Vec<f32> = (0..400).map(|n| plane((n % 20) as f32 * 10.0, (n / 20) as f32 * 30.0)).collect();
    let grid = ElevationGrid::new(Point::default(), 1.0, 20, heights).unwrap().with_spacing([10.0, 30.0]).surveyed(0.0);
    let mut settings = BaseSettings::new(1);
    (settings.elevation, settings.rivers) = (Elevation::Grid(grid), Rivers::NONE);
    let base = Base::new(settings).unwrap();
    for (x, z) in [(40.0, 100.0), (99.5, 333.0), (150.0, 480.5)] {
        let height: f32 = base.height_at(Point::default().offset(x, z)).to_num();
        assert!((height - plane(x, z)).abs() < 0.002, "{height} at {x}, {z}");
    }
}

#[test]
fn a_base_that_is_given_another_sea_is_as_one_that_was_made_with_it() {
    let chunks = Vec::from_iter((0..36).map(|n| ChunkPos::new(n % 6, n / 6)));
    let all =
        |base: &Base| Vec::from_iter(chunks.iter().map(|&pos| (base.heights(pos, Pitch::Four), base.rivers(pos))));
    let sketch = ElevationGrid::new(Point::default(), 400.0, 2, [0.0, 40.0, 25.0, 70.0]).unwrap();
    for elevation in [Elevation::Noise, Elevation::Grid(sketch)] {
        let mut settings = BaseSettings::new(1);
        (settings.elevation, settings.sea_level) = (elevation, None);
        let dry = Base::new(settings.clone()).unwrap();
        let before = all(&dry);
        assert!(before.iter().any(|(_, rivers)| !rivers.is_empty()));
        settings.sea_level = Some(400.0);
        let flooded = all(&with_sea_level(&dry, settings.sea_level).unwrap());
        assert!(flooded == all(&Base::new(settings).unwrap()) && flooded != before);
    }
}
