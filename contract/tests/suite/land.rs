//! The endless land of contract 2: what it holds, its climate, and what its settings do.

use proptest::prelude::*;
use proptest::test_runner::{FileFailurePersistence, RngSeed};
use seamkit_contract::{Base, BaseSettings, ChunkPos, Contract, Geography, Land, Pitch, math};

const REGRESSIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../proptest-regressions/land.txt");

pub(crate) fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let failure_persistence = Some(Box::new(FileFailurePersistence::Direct(REGRESSIONS)) as _);
    ProptestConfig {
        cases,
        failure_persistence,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        ..Default::default()
    }
}

pub(crate) fn base(seed: u64, change: impl FnOnce(&mut BaseSettings)) -> Base {
    let mut settings = BaseSettings::new(seed);
    settings.contract = Contract::Two;
    change(&mut settings);
    Base::new(settings).unwrap()
}

/// So many chunks a side round the origin, `step` apart, row by row.
fn survey(base: &Base, side: i32, step: i32) -> Vec<Geography> {
    let pos = |n: i32| ChunkPos::new((n % side - side / 2) * step, (n / side - side / 2) * step);
    (0..side * side).map(|n| base.geography(pos(n)).unwrap()).collect()
}

/// Surveys of two small geographies.
fn small(change: impl Fn(&mut Land)) -> Vec<Geography> {
    let of_seed = |seed| {
        let base = base(seed, |settings| {
            settings.land.scale = 0.05;
            change(&mut settings.land);
        });
        survey(&base, 36, 3)
    };
    (1..3).flat_map(of_seed).collect()
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    assert!(count > 0.0);
    sum / count
}

#[test]
fn forty_kilometres_hold_a_high_peak_and_room_to_build() {
    /// 40 km, in steps of 256 m.
    const SIDE: usize = 156;
    let (mut peaks, mut gentle, mut deepest, mut cooling) = (Vec::new(), Vec::new(), 0.0, Vec::new());
    for seed in 101..105 {
        let all = survey(&base(seed, |_| {}), SIDE as i32, 4);
        let height = |n: usize| all[n].altitude;
        let inner = (SIDE..all.len() - SIDE).filter(|&n| (1..SIDE - 1).contains(&(n % SIDE)) && height(n) > 0.0);
        let slope = |n: usize| math::length(height(n + 1) - height(n - 1), height(n + SIDE) - height(n - SIDE)) / 512.0;
        gentle.push(mean(inner.map(|n| f32::from(slope(n) < 0.04))));
        peaks.push((0..all.len()).map(height).fold(0.0, f32::max));
        deepest = (0..all.len()).map(height).fold(deepest, f32::min);
        let warmth = |low: f32, high: f32| {
            mean(all.iter().filter(|it| (low..high).contains(&it.altitude)).map(|it| it.temperature))
        };
        cooling.push(warmth(0.0, 200.0) - warmth(700.0, 5000.0));
    }
    assert!(mean(peaks.iter().copied()) > 1000.0, "{peaks:?}");
    assert!(mean(gentle.iter().copied()) > 0.25, "{gentle:?}");
    assert!(deepest < -250.0, "{deepest}");
    assert!(cooling.iter().all(|&it| it > 5.0), "{cooling:?}");
}

#[test]
fn each_setting_does_what_its_name_says() {
    let sea = |share| mean(small(|land| land.sea = share).iter().map(|it| f32::from(it.altitude < 0.0)));
    for share in [0.1, 0.35, 0.8] {
        assert!((sea(share) - share).abs() < 0.15, "{} for {share}", sea(share));
    }
    let peak = |change: &dyn Fn(&mut Land)| small(change).iter().map(|it| it.altitude).fold(0.0, f32::max);
    let usual = peak(&|_| {});
    assert!(peak(&|land| land.mountains = 0.0) < 0.3 * usual);
    assert!(peak(&|land| land.scale = 0.15) > 2.0 * usual);
    let steep = |share| mean(small(|land| land.mountains = share).iter().map(|it| it.slope));
    assert!(steep(1.0) > 1.5 * steep(0.5));
    let weather = |change: &dyn Fn(&mut Land)| {
        let all = small(change);
        [mean(all.iter().map(|it| it.temperature)), mean(all.iter().map(|it| it.moisture))]
    };
    let [warmth, moisture] = weather(&|_| {});
    assert!((weather(&|land| land.temperature = 5.0)[0] - (warmth - 10.0)).abs() < 0.01);
    assert!(weather(&|land| land.moisture = 0.2)[1] < moisture - 0.2);
}

/// Along the wind, the moisture drops across a range. Across the wind, it does not.
#[test]
fn ranges_cast_rain_shadows() {
    const SIDE: usize = 96;
    const AWAY: usize = 7;
    let all = survey(&base(1, |settings| settings.land.scale = 0.1), SIDE as i32, 1);
    let inner = |n: &usize| [n % SIDE, n / SIDE].iter().all(|it| (AWAY..SIDE - AWAY).contains(it));
    let high = || (0..all.len()).filter(inner).filter(|&n| all[n].altitude > 70.0);
    let [x, z] = [AWAY, AWAY * SIDE].map(|way| mean(high().map(|n| all[n + way].moisture - all[n - way].moisture)));
    assert!(math::length(x, z) > 0.1, "{x}, {z}");
}

proptest! {
    #![proptest_config(config(6))]

    #[test]
    fn a_chunk_has_the_same_bits_whatever_was_built_before_and_keeps_its_bounds(
        seed in any::<u64>(),
        [x, z] in prop::array::uniform2(prop_oneof![-99..99, Just(ChunkPos::LIMIT - 40), Just(40 - ChunkPos::LIMIT)]),
        scale in prop_oneof![Just(1.0), 0.05f32..=4.0],
    ) {
        let [cold, warm] = [(); 2].map(|()| base(seed, |settings| settings.land.scale = scale));
        let pos = ChunkPos::new(x, z);
        for (dx, dz) in [(30, -17), (-9, 2), (1, 1)] {
            warm.heights(pos.offset(dx, dz), Pitch::Four);
        }
        let heights = cold.heights(pos, Pitch::Half);
        prop_assert_eq!(&heights, &warm.heights(pos, Pitch::Half));
        prop_assert_eq!(heights[129 * 40 + 6], warm.height_at(pos.origin().offset(3.0, 20.0)));
        prop_assert_eq!(cold.rivers(pos), warm.rivers(pos));
        for size in [[1, 1], [u32::MAX; 2]] {
            let bounds = cold.height_bounds(pos, size);
            prop_assert!(heights.iter().all(|height| bounds.contains(&height.to_num::<f32>())), "{bounds:?}");
        }
    }
}
