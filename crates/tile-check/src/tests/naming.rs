//! Finding the grid from the names, and leaving no tile out of it in silence.

use proptest::prelude::*;
use proptest::test_runner::{FileFailurePersistence, RngSeed};

use super::*;
use crate::walk::Image;

/// The name of the tile in a column and a row, each from -1 to 1.
type Naming = fn(i64, i64) -> String;

/// Tiles that are named with no extension.
fn named(name: impl Fn(i64, i64) -> String) -> Tiles {
    Tiles::named(SHARED, |x, y| name(x, y) + ".r16")
}

fn refusal(tiles: &Tiles, options: TileOptions) -> TileError {
    check_tiles(tiles.folder.path(), &options).map(|report| report.to_string()).unwrap_err()
}

fn sparse() -> TileOptions {
    TileOptions { sparse: true, ..TileOptions::default() }
}

/// All twelve seams are compared: the set passes, and fails at just the right ones with a column and a row spoilt.
#[track_caller]
fn assert_grid(name: impl Fn(i64, i64) -> String, options: &TileOptions) {
    let (tiles, example) = (named(&name), name(1, -1));
    let check = || check_tiles(tiles.folder.path(), options).unwrap_or_else(|error| panic!("{example}: {error}"));
    let report = check();
    assert!(report.passed() && report.findings.is_empty() && report.cases == 12, "{example}: {report}");
    assert!(report.sets.len() == 1 && report.sets[0].grid == [3, 3], "{example}: {report}");
    let raise = |[x, y]: [i64; 2], grid: &mut Grid| {
        each_sample(grid, |v| v + 9000 * u16::from(x == 1) + 4000 * u16::from(y == 1));
    };
    tiles.add(|x, y| name(x, y) + ".r16", raise);
    let report = check();
    assert!(!report.passed() && report.cases == 12 && report.sets[0].bad_seams == 6, "{example}: {report}");
}

#[track_caller]
fn assert_grids(namings: &[Naming]) {
    namings.iter().for_each(|name| assert_grid(name, &TileOptions::default()));
}

#[test]
fn an_index_is_found_by_its_labels_or_its_place() {
    assert_grids(&[
        |x, y| format!("Höhe_X{x}_Y{:03}", y + 12),
        |x, y| format!("map2_512x512_y{}_x{}_16bit", y + 4, x + 5),
        |x, y| format!("tilex{x}y{y}"),
        |x, y| format!("t_x_{x}_z_{y}"),
        |x, y| format!("t_x={x}_y={y}"),
        |x, y| format!("dem_R{}C{}", y + 2, x + 2),
        |x, y| format!("dem_row{}_col{}", y + 1, x + 1),
        |x, y| format!("t_u{}_v{}", x + 2, y + 2),
        |x, y| format!("max_2024_{x}_{y}"),
        |x, y| format!("{x}_{y}_height_16bit"),
        |x, y| format!("tile-{}-{}", x + 1, y + 1),
        |x, y| format!("tile-{x}-{y}"),
        |x, y| format!("tile.{}.{}", x + 1, y + 1),
        |x, y| format!("Tile ({x}, {y})"),
        |x, y| format!("Terrain_{}x{}", x + 1, y + 1),
        |x, y| format!("t_{x}_{y}").replace('-', "m"),
        |x, y| format!("terrain3d{x:+03}{y:+03}").replace('+', "_"),
    ]);
}

#[test]
fn other_numbers_may_stand_before_and_after_the_index() {
    assert_grids(&[
        |x, y| format!("height_{}_{}_513", x + 1, y + 1),
        |x, y| format!("height_513_{}_{}", x + 1, y + 1),
        |x, y| format!("height_{x}_{y}_0_0"),
        |x, y| format!("7_1_height_{x}_{y}_2_v3"),
        |x, y| format!("h_{x}_{y}_1025x1025_0.5m"),
        |x, y| format!("h_{x}_{y}_lod0"),
        |x, y| format!("h_{x}_{y}_2024-01-31"),
        |x, y| format!("h_{x}_{y}_202401{}", 14 + x * y),
        |x, y| format!("h_{x}_{y}_{}", 2020 + x.abs()),
        |x, y| format!("h_x{x}_y{y}_{}", 2020 + x),
        |x, y| format!("h_{:03}_{x}_{y}", 4 + x + 3 * y),
        |x, y| format!("h_{x}_{y}_{}", 4 + x + 3 * y),
    ]);
}

#[test]
fn a_place_may_be_in_kilometres_metres_or_degrees() {
    assert_grids(&[
        |x, y| format!("dem_{}_{}", 352 + 2 * x, 5650 - 2 * y),
        |x, y| format!("dgm1_32_{}_{}_2_nw", 352 + 2 * x, 5650 - 2 * y),
        |x, y| format!("swissalti3d_{}_{}-{}_0.5_2056_5728", 2019 + y.abs(), 2600 + x, 1200 - y),
        |x, y| format!("dtm_{}km_{}km", 350 + 5 * x, 5650 - 5 * y),
        |x, y| format!("dem_{}_{}", 350_000 + 2500 * x, 5_650_000 - 2500 * y),
        |x, y| format!("dem_{}_{}_{}_{}", 350 + 2 * x, 5650 + 2 * y, 352 + 2 * x, 5652 + 2 * y),
        |x, y| format!("dem_E{}_N{}", 350 + 10 * x, 5650 - 10 * y),
        |x, y| format!("Terrain_({}.00, 0.00, {}.00)", 1000 * x, 1000 * y),
        |x, y| format!("t_x{}_z{}", 62.5 * x as f64, 62.5 * y as f64),
        |x, y| format!("t_{}_{}", 8 * x, 8 * y),
        |x, y| format!("t_{}_{}", 1000 * x, 500 * y),
        |x, y| format!("t_{}_{}", 1000 * (x + 1) / 3, 1000 * (y + 1) / 3),
        |x, y| format!("{}{}", ["N01", "N00", "S01"][(y + 1) as usize], ["W001", "E000", "E001"][(x + 1) as usize]),
        |x, y| format!("S{}{}", 17 + y, ["E179", "W180", "W179"][(x + 1) as usize]),
        |x, y| format!("DSM_10_N{}_00_E{:03}_00_DEM", 46 - y, 7 + x),
        |x, y| format!("dem_{}N_{:03}E", 40 - 10 * y, 20 + 10 * x),
    ]);
}

#[test]
fn folders_may_hold_the_index() {
    assert_grids(&[
        |x, y| format!("12/{}/{}", 758 + x, 1608 + y),
        |x, y| format!("tiles/12/{}/{}", 1608 - y, 758 + x),
        |x, y| format!("12/{}/{}@2x", 758 + x, 1608 + y),
        |x, y| format!("{}/{}", 758 + x, 1608 + y),
        |x, y| format!("x{x}/y{y}"),
        |x, y| format!("tile_{x}_{y}/height"),
        |x, y| format!("tile_{x}_{y}/height_{x}_{y}"),
        |x, y| format!("{}/t_{x}_{y}", if x < 1 { "west" } else { "east" }),
    ]);
}

#[test]
fn each_zoom_level_is_a_set_and_the_top_has_no_seam() {
    let tiles = named(|x, y| format!("12/{}/{}", 757 + x, 1609 + y));
    tiles.add(|_, _| "10/189/402.r16".into(), |_, _| {});
    let level = |x: i64, y: i64| format!("13/{}/{}.r16", 1513 + x, 3217 + y);
    tiles.add(level, |_, _| {});
    let report = tiles.check();
    assert_causes(&report, &["lone-tile"]);
    assert!(report.passed() && report.cases == 24 && report.sets.len() == 3, "{report}");
    tiles.add(level, |index, grid| grid[9][0] += u16::from(index == [1, 1]));
    assert_causes(&tiles.check(), &["edge-differs", "lone-tile"]);
}

#[test]
fn ambiguous_names_are_refused_until_they_are_spelt_out() {
    let tiles = named(|x, y| format!("t_1_{}_{}", x + 1, y + 1));
    tiles.add(|x, y| format!("t_2_{}_{}.r16", x + 1, y + 1), |_, _| {});
    let TileError::Ambiguous { readings, .. } = refusal(&tiles, TileOptions::default()) else { panic!() };
    assert_eq!(readings, ["t_{x}_{y}_*.r16", "t_*_{x}_{y}.r16"]);
    let spelt = |names: &str| TileOptions { names: Some(names.into()), ..TileOptions::default() };
    let report = tiles.check_with(spelt(&readings[1]));
    assert!(report.passed() && report.cases == 24, "{report}");
    assert!(!tiles.check_with(spelt(&readings[0])).passed());
    for names in ["t_{x}.r16", "{x}_{x}_{y}", "other_{x}_{y}.r16"] {
        assert!(matches!(refusal(&tiles, spelt(names)), TileError::Names { .. }), "{names}");
    }
    assert_grid(|x, y| format!("t_x{y}_y{x}"), &spelt("T_X{y}_Y{x}.*"));

    // The row is a letter, so each row would pass as a set of its own.
    let lettered = named(|x, y| format!("t_{}_{}_513", ["a", "b", "c"][(y + 1) as usize], x + 1));
    assert!(matches!(refusal(&lettered, TileOptions::default()), TileError::Strips { .. }));
}

#[test]
fn a_missing_line_of_tiles_is_not_taken_for_a_longer_step() {
    for step in [1, 2, 512] {
        let name = |x: i64, y: i64| format!("t_{}_{}", step * x, step * y);
        let tiles = named(name);
        (-1..=1).for_each(|y| tiles.remove(&(name(0, y) + ".r16")));
        assert_causes(&tiles.check(), &["missing-tile"]);
        assert_eq!(tiles.check().findings.len(), 3);
        if step > 1 {
            assert!(matches!(refusal(&tiles, sparse()), TileError::Step { .. }));
        }
        let report = tiles.check_with(TileOptions { step: (step > 1).then_some([step as u32; 2]), ..sparse() });
        assert!(report.passed() && report.cases == 4 && report.sets[0].step == [step as f64; 2], "{report}");
    }
    let far_apart = named(|x, y| format!("t_x{}_y{y}", [0, 2, 5][(x + 1) as usize])).check_with(sparse());
    assert!(far_apart.passed() && far_apart.cases == 6, "{far_apart}");
    let uneven = named(|x, y| format!("t_{}_{}", [0, 500, 1100][(x + 1) as usize], 500 * y));
    assert!(refusal(&uneven, sparse()).to_string().contains("lie at 0, 500, 1100"));
}

#[test]
fn a_tile_that_was_compared_with_nothing_is_a_finding() {
    let check = |other: &str, options| {
        let tiles = named(|x, y| format!("height_x{x}_y{y}"));
        tiles.add(|_, _| format!("{other}.r16"), |_, _| {});
        tiles.check_with(options)
    };
    for other in ["height_x2_yO", "height_x1_y1 copy", "height_7"] {
        let report = check(other, TileOptions::default());
        assert_causes(&report, &["not-compared"]);
        assert!(!report.passed() && report.files().count() == 10, "{report}");
        assert!(check(other, TileOptions { set: Some("height_x*_y*.r16".into()), ..Default::default() }).passed());
    }
    for other in ["overview", "mask_7"] {
        let report = check(other, TileOptions::default());
        assert!(report.passed() && report.skipped == [format!("{other}.r16")], "{report}");
    }
    let island = check("height_x5_y5", sparse());
    assert_causes(&island, &["lone-tile"]);
    assert!(island.passed());

    let tiles = named(|x, y| format!("a_x{x}_y{y}"));
    tiles.add(|x, _| format!("b_x{x}_y{x}.r16"), |_, _| {});
    assert_causes(&tiles.check_with(sparse()), &["not-compared"]);
}

#[test]
fn only_a_layer_of_the_heights_is_left_out() {
    let with = |name: Naming| {
        let tiles = named(|x, y| format!("height_x{x}_y{y}"));
        tiles.add(|x, y| name(x, y) + ".r16", |[x, _], grid| each_sample(grid, |v| v + u16::from(x == 1)));
        tiles.check()
    };
    let layers: [Naming; 3] = [
        |x, y| format!("grass_x{x}_y{y}"),
        |x, y| format!("water_height_x{x}_y{y}"),
        |x, y| format!("height_mask_x{x}_y{y}"),
    ];
    for report in layers.map(with) {
        assert!(report.passed() && report.skipped.len() == 1 && report.files().count() == 18, "{report}");
    }
    let grounds: [Naming; 3] = [
        |x, y| format!("island_x{}_y{y}", x + 20),
        |x, y| format!("dem_x{x}_y{y}"),
        |x, y| format!("more/height_x{x}_y{y}"),
    ];
    for report in grounds.map(with) {
        assert!(!report.passed() && report.cases == 24, "{report}");
    }
}

/// The sets that these names make, with no file read.
fn sets_of(names: impl Iterator<Item = String>) -> Vec<Set> {
    let (sets, _) = family::sort(names.map(|name| Image { path: name.clone().into(), name }).collect());
    set::join(sets.into_iter().filter(|set| set.doubt.is_none()).collect())
}

const REGRESSIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../proptest-regressions/tile_names.txt");

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: Some(Box::new(FileFailurePersistence::Direct(REGRESSIONS))),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_names_make_sets_that_fit_their_patterns(
        parts in prop::collection::vec("([-+_ .,=/xyzXYnsewmrcuvéİ]|[0-9]{1,12}|terrain3d){0,4}", 4),
        numbers in prop::collection::vec([-3..3, 0..3, 0..2000], 1..6),
    ) {
        let name = |[a, b, c]: &[i32; 3]| format!("{}{a}{}{b}{}{c}{}.png", parts[0], parts[1], parts[2], parts[3]);
        for set in sets_of(numbers.iter().map(name)).into_iter().flat_map(|set| set.settle(None)) {
            prop_assert!(set.tiles.iter().any(|tile| choose::matches(&set.pattern, &tile.name)), "{}", set.pattern);
        }
    }

    #[test]
    fn a_grid_survives_any_numbers_round_its_index(
        before in "([a-z]{1,6}_|[0-9]{1,4}_){0,3}",
        after in "(_[a-z]{1,6}|_[0-9]{1,4}){0,3}",
        [left, top] in [-999..6000i64, -999..6000i64],
        [columns, rows] in [1..5i64, 2..5i64],
        step in prop::sample::select(&[1, 2, 5, 64, 1000][..]),
    ) {
        let name = |n| format!("{before}{}_{}{after}.png", left + step * (n % columns), top + step * (n / columns));
        let mut sets = sets_of((0..columns * rows).map(name));
        prop_assert_eq!(sets.len(), 1, "{}", name(0));
        let seams = layout::Pair::all(&sets.remove(0).settle(None).unwrap()).len() as i64;
        prop_assert_eq!(seams, 2 * columns * rows - columns - rows, "{}", name(0));
    }
}
