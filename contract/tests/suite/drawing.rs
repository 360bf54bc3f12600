//! Drawn ranges, rivers and lakes, on any seed and any elevation.

use proptest::prelude::*;
use seamkit_contract::{
    Base, BaseSettings, ChunkPos, Coast, Contract, Drawing, DrawingError, DrawnItem, DrawnLake, DrawnRange, DrawnRiver,
    Elevation, ElevationGrid, Figure, Pitch, Point, Seed, drawn_near, math,
};

use crate::land::{base, config};
use crate::rivers::Network;

const CREST: [(f32, f32, f32); 3] = [(700.0, 750.0, 520.0), (1500.0, 650.0, 230.0), (2200.0, 800.0, 400.0)];
const RIVER: [(f32, f32); 4] = [(900.0, 1350.0), (1300.0, 1900.0), (1900.0, 2400.0), (2000.0, 2900.0)];
const LAKES: [(f32, f32, f32); 2] = [(1300.0, 1900.0, 170.0), (2700.0, 2300.0, 70.0)];
const DRY: (f32, f32, f32) = (700.0, 2600.0, 220.0);

fn drawing(origin: Point) -> Drawing {
    let (mut drawing, circle) = (Drawing::default(), |(x, z, radius)| Figure::Circle(origin.offset(x, z), radius));
    drawing.ranges.push(DrawnRange::new(CREST.map(|(x, z, height)| (origin.offset(x, z), height))));
    drawing.rivers.push(DrawnRiver::new(RIVER.map(|(x, z)| origin.offset(x, z))));
    drawing.lakes.extend(LAKES.map(circle).map(DrawnLake::new));
    drawing.dry.push(circle(DRY));
    drawing
}

/// Land that falls to a sea in the south, 3.5 km from `origin`.
fn slope(origin: Point) -> Elevation {
    let heights = [90.0, 110.0, 80.0, 70.0, 60.0, 75.0, 40.0, 25.0, 35.0, -25.0, -20.0, -30.0];
    Elevation::Grid(ElevationGrid::new(origin, 1300.0, 3, heights).unwrap())
}

fn height(base: &Base, point: Point) -> f32 {
    base.height_at(point).to_num()
}

fn ring(middle: Point, radius: f32) -> impl Iterator<Item = Point> {
    (0..24)
        .map(move |n| n as f32 * 0.2618)
        .map(move |angle| middle.offset(radius * math::cos(angle), radius * math::sin(angle)))
}

fn refusal(change: impl FnOnce(&mut Drawing)) -> DrawingError {
    let mut settings = BaseSettings::new(1);
    (settings.contract, settings.elevation) = (Contract::Two, slope(Point::default()));
    settings.drawing = drawing(Point::default());
    change(&mut settings.drawing);
    *Base::new(settings).unwrap_err().drawing.unwrap()
}

proptest! {
    #![proptest_config(config(4))]

    #[test]
    fn what_is_drawn_holds_on_any_seed(
        seed in any::<u64>(),
        [x, z] in prop::array::uniform2(prop_oneof![-300..300, Just(ChunkPos::LIMIT - 200)]),
        scale in prop_oneof![Just(1.0), 0.05f32..=0.5],
        is_given in any::<bool>(),
    ) {
        let (first, origin) = (ChunkPos::new(x, z), ChunkPos::new(x, z).origin());
        let base = base(seed, |settings| {
            (settings.land.scale, settings.drawing) = (scale, drawing(origin));
            settings.elevation = if is_given { slope(origin) } else { Elevation::Noise };
        });
        for (x, z, wanted) in CREST {
            let point = origin.offset(x, z);
            prop_assert!((height(&base, point) / wanted - 1.0).abs() < 0.02, "{} for {wanted}", height(&base, point));
        }
        let peak = origin.offset(CREST[0].0, CREST[0].1);
        prop_assert!([40.0, 150.0, 400.0].iter().flat_map(|&it| ring(peak, it)).all(|it| height(&base, it) < CREST[0].2));
        // The ground rises from a pass along the crest, and falls across it.
        let beside = |dx: f32, dz: f32| height(&base, origin.offset(CREST[1].0 + dx, CREST[1].1 + dz)) - CREST[1].2;
        let is_saddle = [-1.0, 1.0].iter().all(|way| {
            (-6..=6).any(|n| beside(way * 350.0, 30.0 * n as f32) > 0.0) && (is_given <= (beside(0.0, way * 300.0) < 0.0))
        });
        prop_assert!(is_saddle);

        for (x, z) in RIVER {
            let point = origin.offset(x, z);
            prop_assert!(base.water_distance_at(point) < 0.0 || height(&base, point) < 0.0, "{point} is dry");
        }
        for (x, z, radius) in LAKES {
            prop_assert!(ring(origin.offset(x, z), 0.55 * radius).all(|it| base.water_distance_at(it) < 0.0));
        }
        let mut dry = [0.0, 0.4, 0.7, 1.0].iter().flat_map(|share| ring(origin.offset(DRY.0, DRY.1), share * DRY.2));
        prop_assert_eq!(dry.find(|&it| base.water_distance_at(it) < 8.0), None);
        Network::of(&base, first.offset(-6, -6), 62).holds(&base)?;
    }
}

#[test]
fn a_drawn_river_gathers_streams_and_runs_through_its_lake_to_the_sea() {
    let origin = Point::default();
    let base = base(2, |settings| (settings.elevation, settings.drawing) = (slope(origin), drawing(origin)));
    let network = Network::of(&base, ChunkPos::new(0, 0), 62);
    for (x, z) in [RIVER[0], (LAKES[1].0, LAKES[1].1)] {
        let mouth = network.mouth(network.nearest_spring(origin.offset(x, z)));
        assert!(mouth.level == 0.0 && height(&base, mouth.point) < 0.0, "{mouth:?}");
    }
    let mouth = network.mouth(network.nearest_spring(origin.offset(RIVER[0].0, RIVER[0].1))).point;
    assert!(network.springs().filter(|&spring| network.mouth(spring).point == mouth).count() >= 4);
}

#[test]
fn a_drawing_changes_no_bit_beyond_its_reach() {
    let (origin, plain) = (Point::default(), base(5, |settings| settings.land.scale = 0.1));
    let mut lake = Drawing::default();
    lake.lakes.push(DrawnLake::new(Figure::Circle(origin, 120.0)));
    let drawn = plain.redrawn(lake).unwrap();
    let (mut same, mut other) = (0, 0);
    for pos in (0..900).map(|n| ChunkPos::new(2 * (n % 30) - 30, 2 * (n / 30) - 30)) {
        if drawn_near(&drawn, pos, 8.0) == drawn_near(&plain, pos, 8.0) {
            assert_eq!(drawn.heights(pos, Pitch::Four), plain.heights(pos, Pitch::Four), "{pos}");
            assert_eq!(drawn.rivers(pos), plain.rivers(pos));
            same += 1;
        } else {
            other += usize::from(drawn.heights(pos, Pitch::Four) != plain.heights(pos, Pitch::Four));
        }
    }
    assert!(same > 600 && other > 4, "{same} and {other}");
}

#[test]
fn an_area_is_land_or_sea_whatever_the_noise() {
    for (seed, is_sea) in [(2, false), (4, true)] {
        let (middle, plain) = (Point::new(2000.0, 3000.0), base(seed, |_| {}));
        assert_eq!(height(&plain, middle) < 0.0, !is_sea);
        let mut drawing = Drawing::default();
        drawing.coasts.push(Coast { figure: Figure::Outline(ring(middle, 500.0).collect()), is_sea });
        let drawn = plain.redrawn(drawing).unwrap();
        assert!(
            [0.0, 250.0, 480.0].iter().flat_map(|&it| ring(middle, it)).all(|it| (height(&drawn, it) < 0.0) == is_sea)
        );
    }
}

#[test]
fn what_cannot_be_made_names_what_is_in_its_way() {
    let river = |points: &[(f64, f64)]| DrawnRiver::new(points.iter().map(|&(x, z)| Point::new(x, z)));
    let lake = |x, z, level| {
        let mut lake = DrawnLake::new(Figure::Circle(Point::new(x, z), 60.0));
        lake.level = level;
        lake
    };
    let says = |error: DrawingError, item, other, words: &str| {
        assert!((error.item, error.other) == (item, other) && error.message.contains(words), "{error:?}");
    };
    let (second, third) = (DrawnItem::River(1), DrawnItem::Lake(2));
    let over_the_peak = refusal(|it| it.rivers.push(river(&[(100.0, 100.0), (700.0, 750.0), (300.0, 1600.0)])));
    assert_eq!(over_the_peak.point, Some(1));
    says(over_the_peak, second, Some(DrawnItem::Range(0)), "would have to climb");
    says(
        refusal(|it| it.rivers[0].points = vec![Point::new(2000.0, 3900.0), Point::new(1900.0, 2400.0)]),
        DrawnItem::River(0),
        None,
        "starts in the sea",
    );
    says(
        refusal(|it| it.rivers.push(river(&[(2400.0, 2000.0), (1300.0, 2900.0)]))),
        second,
        Some(DrawnItem::River(0)),
        "crosses",
    );
    let knot = river(&[(100.0, 1500.0), (500.0, 1900.0), (500.0, 1500.0), (100.0, 1900.0)]);
    says(refusal(|it| it.rivers.push(knot)), second, None, "runs into itself");
    says(refusal(|it| it.lakes.push(lake(1400.0, 1950.0, None))), third, Some(DrawnItem::Lake(0)), "touches");
    says(refusal(|it| it.lakes.push(lake(1000.0, 3900.0, None))), third, None, "in the sea");
    says(refusal(|it| it.lakes.push(lake(300.0, 2000.0, Some(-5.0)))), third, None, "`level` of -5");
    says(refusal(|it| it.lakes.push(lake(700.0, 750.0, Some(200.0)))), DrawnItem::Range(0), Some(third), "takes to");
    let uphill = refusal(|it| {
        it.lakes[0].level = Some(30.0);
        it.lakes.push(lake(1900.0, 2400.0, Some(50.0)));
    });
    says(uphill, DrawnItem::River(0), Some(DrawnItem::Lake(0)), "would climb");
    says(refusal(|it| it.rivers.push(river(&[(0.0, 0.0), (9e6, 0.0)]))), second, None, "limit is 300 km");
}

/// A range, two rivers, two lakes and a dry area, at random in 3 km.
fn scribble(seed: u64) -> Drawing {
    let mut n = 0;
    let mut any = |low: f32, high: f32| {
        n += 1;
        math::mix(low, high, Seed::new(seed).nth(n).unit())
    };
    let mut drawing = Drawing::default();
    let mut walk = |count: usize, step: f32| {
        let (mut point, mut angle) = (Point::default().offset(any(300.0, 2700.0), any(300.0, 2700.0)), any(0.0, 6.3));
        let mut next = || {
            (angle, point) = (angle + any(-0.9, 0.9), point.offset(step * math::cos(angle), step * math::sin(angle)));
            (point, any(0.0, 1.0))
        };
        Vec::from_iter((0..count).map(|_| next()))
    };
    drawing.ranges.push(DrawnRange::new(walk(3, 450.0).into_iter().map(|(at, it)| (at, 160.0 + 200.0 * it))));
    drawing.rivers.extend([4, 2].map(|count| DrawnRiver::new(walk(count, 380.0).into_iter().map(|it| it.0))));
    drawing
        .lakes
        .extend(walk(2, 900.0).into_iter().map(|(at, it)| DrawnLake::new(Figure::Circle(at, 20.0 + 200.0 * it))));
    drawing.dry.extend(walk(1, 1.0).into_iter().map(|(at, it)| Figure::Circle(at, 30.0 + 250.0 * it)));
    drawing
}

proptest! {
    #![proptest_config(config(2))]

    #[test]
    fn any_drawing_that_is_not_refused_has_whole_rivers(seed in any::<u64>(), scale in prop_oneof![Just(1.0), Just(0.2)]) {
        let base = base(seed, |settings| settings.land.scale = scale).redrawn(scribble(seed));
        prop_assume!(base.is_ok());
        let base = base.unwrap();
        Network::of(&base, ChunkPos::new(-4, -4), 56).holds(&base)?;
    }
}

#[test]
fn streams_reach_other_water_in_awkward_places() {
    for (what, seed, scale, place) in [
        ("a tributary ends just where its river is cut off", 19, 0.2, [2494.0, 2480.0]),
        ("a river is cut off at a hairpin bend", 67, 0.2, [391.0, 2284.0]),
        ("a river is cut off in a lake", 115, 0.2, [91.0, 2781.0]),
        ("a scrap is left between two cuts", 97, 0.2, [2792.0, 1018.0]),
        ("a pond has a narrow bay", 151, 0.2, [684.0, 2648.0]),
        ("a range stands in the sea", 315, 0.2, [2367.0, 2342.0]),
    ] {
        let base = base(seed, |settings| (settings.land.scale, settings.drawing) = (scale, scribble(seed)));
        Network::round(&base, place).holds(&base).expect(what);
    }
}

#[test]
fn capes_leave_room_in_the_pool_that_a_river_ends_in() {
    let base = base(1007, |settings| (settings.land.scale, settings.elevation) = (0.2, slope(Point::default())));
    Network::round(&base, [3185.0, -82.0]).holds(&base).unwrap();
}

#[test]
fn a_river_that_is_cut_off_rises_again_as_a_brook() {
    for (seed, scale) in [(19, 0.2), (58, 1.0)] {
        let plain = base(seed, |settings| settings.land.scale = scale);
        let (drawn, first) = (plain.redrawn(scribble(seed)).unwrap(), ChunkPos::new(-4, -4));
        let network = Network::of(&drawn, first, 56);
        network.rises_in_brooks(&drawn);
        network.widens_at_each_mouth();
        network.holds(&drawn).unwrap();
        // It may be narrower a long way downstream, and builds must know.
        for pos in (0..120 * 120).map(|n| first.offset(n % 120 - 32, n / 120 - 32)) {
            assert!(
                drawn_near(&drawn, pos, 0.0) != drawn_near(&plain, pos, 0.0) || drawn.rivers(pos) == plain.rivers(pos)
            );
        }
    }
}
