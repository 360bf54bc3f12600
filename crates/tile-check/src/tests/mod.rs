//! Each cause on tiles that have it, and silence on tiles that have none.

mod naming;

use std::fs;

use tempfile::TempDir;

use super::*;

/// Rows of samples.
type Grid = Vec<Vec<u16>>;

/// Hills of several sizes, and some roughness.
fn ground(x: i64, y: i64) -> u16 {
    let lattice = |x: i64, y: i64, seed: i64| {
        let bits = ((x * 7919 + y * 104_729 + seed * 31) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((bits ^ (bits >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f64 / f64::from(1 << 24)
    };
    let octave = |size: i64| {
        let [u, v] = [x, y].map(|at| at.rem_euclid(size) as f64 / size as f64).map(|t| t * t * (3.0 - 2.0 * t));
        let (x, y) = (x.div_euclid(size), y.div_euclid(size));
        let row = |y| lattice(x, y, size) * (1.0 - u) + lattice(x + 1, y, size) * u;
        (row(y) * (1.0 - v) + row(y + 1) * v) * size as f64
    };
    (5000.0 + 300.0 * (octave(53) + octave(23)) + 60.0 * octave(7) + 8.0 * octave(1)) as u16
}

fn cut([left, top]: [i64; 2], size: i64) -> Grid {
    (0..size).map(|y| (0..size).map(|x| ground(left + x, top + y)).collect()).collect()
}

fn transposed(grid: &Grid) -> Grid {
    (0..grid[0].len()).map(|x| grid.iter().map(|row| row[x]).collect()).collect()
}

fn each_sample(grid: &mut Grid, change: impl Fn(u16) -> u16) {
    grid.iter_mut().flatten().for_each(|sample| *sample = change(*sample));
}

/// Three by three tiles round the origin, which start 32 samples apart.
struct Tiles {
    size: i64,
    folder: TempDir,
}

const SHARED: i64 = 33;
const SEPARATE: i64 = 32;

impl Tiles {
    fn new(size: i64, spoil: impl Fn([i64; 2], &mut Grid)) -> Tiles {
        let tiles = Tiles { size, folder: TempDir::new().unwrap() };
        tiles.add(|x, y| format!("t_x{x}_y{y}.r16"), spoil);
        tiles
    }

    fn named(size: i64, name: impl Fn(i64, i64) -> String) -> Tiles {
        let tiles = Tiles { size, folder: TempDir::new().unwrap() };
        tiles.add(name, |_, _| {});
        tiles
    }

    /// With only the middle tile spoilt.
    fn middle(size: i64, spoil: impl Fn(&mut Grid)) -> Tiles {
        Tiles::new(size, |index, grid| {
            if index == [0, 0] {
                spoil(grid);
            }
        })
    }

    fn add(&self, name: impl Fn(i64, i64) -> String, spoil: impl Fn([i64; 2], &mut Grid)) {
        for [x, y] in (0..9).map(|n| [n % 3 - 1, n / 3 - 1]) {
            let mut grid = cut([32 * x, 32 * y], self.size);
            spoil([x, y], &mut grid);
            let bytes: Vec<u8> = grid.iter().flatten().flat_map(|sample| sample.to_le_bytes()).collect();
            let path = self.folder.path().join(name(x, y));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }

    fn remove(&self, name: &str) {
        fs::remove_file(self.folder.path().join(name)).unwrap();
    }

    fn check(&self) -> TileReport {
        self.check_with(TileOptions::default())
    }

    fn check_with(&self, options: TileOptions) -> TileReport {
        check_tiles(self.folder.path(), &options).unwrap()
    }
}

#[track_caller]
fn assert_causes(report: &TileReport, expected: &[&str]) {
    let mut causes: Vec<&str> = report.findings.iter().map(|finding| finding.check.id).collect();
    causes.dedup();
    assert_eq!(causes, expected, "{report}");
}

/// The middle tile alone is blamed, for all four of its seams.
#[track_caller]
fn assert_middle(cause: &str, words: &str, spoil: impl Fn(&mut Grid)) {
    for size in [SHARED, SEPARATE] {
        let report = Tiles::middle(size, &spoil).check();
        assert_causes(&report, &[cause]);
        let [finding] = &report.findings[..] else { panic!("{report}") };
        assert!(finding.tiles == ["t_x0_y0.r16"] && finding.seams.len() == 4, "{report}");
        assert!(finding.message.contains(words) && !report.passed(), "{report}");
    }
}

#[test]
fn clean_sets_are_silent_in_every_convention() {
    for (size, edges) in [(SHARED, Edges::Shared), (SEPARATE, Edges::Separate)] {
        for (tiles, rows, order) in [
            (Tiles::new(size, |_, _| {}), Rows::Down, Order::Xy),
            (Tiles::new(size, |_, grid| grid.reverse()), Rows::Up, Order::Xy),
            (Tiles::named(size, |x, y| format!("T_{y}_{x}.RAW")), Rows::Down, Order::Yx),
            (Tiles::named(size, |x, y| format!("t_X{}_Y{}.raw", 512 * x, -512 * y)), Rows::Up, Order::Xy),
            (Tiles::new(size, |_, grid| each_sample(grid, |v| v / 256 * 257)), Rows::Down, Order::Xy),
            (Tiles::new(size, |_, grid| each_sample(grid, |v| v & 0xff00)), Rows::Down, Order::Xy),
            (Tiles::new(size, |_, grid| each_sample(grid, |v| v.max(16_000))), Rows::Down, Order::Xy),
            (Tiles::new(size, |_, grid| each_sample(grid, |v| v / 3000 * 3000 + v % 3000 / 9)), Rows::Down, Order::Xy),
        ] {
            let report = tiles.check();
            assert_causes(&report, &[]);
            let set = &report.sets[0];
            assert_eq!((report.passed(), set.seams, set.edges, set.rows, set.order), (true, 12, edges, rows, order));
        }
    }
}

#[test]
fn one_step_in_one_shared_sample_fails() {
    let report = Tiles::middle(SHARED, |grid| grid[7][32] += 1).check();
    assert_causes(&report, &["edge-differs"]);
    let values = report.findings[0].values.clone().unwrap().map(|reading| format!("{}: {}", reading.of, reading.value));
    let height = ground(32, 7);
    let expected =
        [format!("t_x0_y0.r16, column 32, row 7: {}", height + 1), format!("t_x1_y0.r16, column 0, row 7: {height}")];
    assert_eq!(values, expected);
}

#[test]
fn a_step_between_separate_tiles_stands_out() {
    let report = Tiles::middle(SEPARATE, |grid| grid[8..20].iter_mut().flatten().for_each(|v| *v += 9000)).check();
    assert_causes(&report, &["step"]);
    assert!(report.sets[0].bad_seams == 2 && report.to_string().contains("not shared"), "{report}");
}

#[test]
fn a_flip_is_named() {
    assert_middle("flip", "top to bottom", |grid| grid.reverse());
    assert_middle("flip", "left to right", |grid| grid.iter_mut().for_each(|row| row.reverse()));
    for size in [SHARED, SEPARATE] {
        assert_causes(&Tiles::new(size, |_, grid| grid.iter_mut().for_each(|row| row.reverse())).check(), &["flip"]);
        let down = TileOptions { rows: Some(Rows::Down), ..TileOptions::default() };
        assert_causes(&Tiles::new(size, |_, grid| grid.reverse()).check_with(down), &["flip"]);
    }
}

#[test]
fn a_transpose_is_named() {
    assert_middle("transpose", "is transposed", |grid| *grid = transposed(grid));
    assert_middle("transpose", "quarter turn", |grid| *grid = transposed(grid).into_iter().rev().collect());
    for size in [SHARED, SEPARATE] {
        assert_causes(&Tiles::new(size, |_, grid| *grid = transposed(grid)).check(), &["transpose"]);
    }
}

#[test]
fn byte_order_is_named_even_where_the_edges_agree() {
    assert_middle("byte-order", "swapped", |grid| each_sample(grid, u16::swap_bytes));
    let big = Tiles::new(SHARED, |_, grid| each_sample(grid, u16::swap_bytes));
    let given = |order| big.check_with(TileOptions { byte_order: Some(order), ..TileOptions::default() });
    assert_causes(&given(ByteOrder::Little), &["byte-order"]);
    assert_causes(&given(ByteOrder::Big), &[]);
    assert_causes(&big.check(), &["big-endian"]);
    assert!(big.check().passed());
}

#[test]
fn a_range_for_each_tile_is_named() {
    assert_middle("tile-range", "another height range", |grid| each_sample(grid, |v| v / 2 + 100));
    let raised = Tiles::new(SEPARATE, |index, grid| each_sample(grid, |v| v + 3000 * u16::from(index == [1, 1])));
    assert_causes(&raised.check(), &["tile-range"]);
    let stretch = |_, grid: &mut Grid| {
        let [low, high] = [grid.iter().flatten().min(), grid.iter().flatten().max()].map(|v| u32::from(*v.unwrap()));
        each_sample(grid, |v| ((u32::from(v) - low) * 65535 / (high - low)) as u16);
    };
    for (size, edges) in [(SHARED, Edges::Shared), (SEPARATE, Edges::Separate)] {
        let report = Tiles::new(size, stretch).check();
        assert_causes(&report, &["tile-range"]);
        assert_eq!((report.findings.len(), report.sets[0].edges), (1, edges));
    }
}

#[test]
fn a_missing_or_doubled_row_is_named() {
    for size in [SHARED, SEPARATE] {
        for (shift, cause) in [(1, "missing-row"), (-1, "doubled-row")] {
            let last_row_moved =
                |[x, y]: [i64; 2], grid: &mut Grid| *grid = cut([32 * x, 32 * y + shift * y.max(0)], size);
            let report = Tiles::new(size, last_row_moved).check();
            assert_causes(&report, &[cause]);
            assert_eq!(report.sets[0].bad_seams, 3, "{report}");
        }
    }
    assert_causes(&Tiles::middle(SHARED, |grid| *grid = cut([0, 0], 32)).check(), &["missing-row"]);
    assert_causes(&Tiles::middle(SHARED, |grid| *grid = cut([0, 0], 17)).check(), &["tile-format"]);
    let pad = |_, grid: &mut Grid| {
        grid.iter_mut().for_each(|row| row.push(row[31]));
        grid.push(grid[31].clone());
    };
    assert_causes(&Tiles::new(SEPARATE, pad).check(), &["doubled-row"]);

    let unshared = Tiles::new(SHARED, |[x, y], grid| *grid = cut([33 * x, 33 * y], 33));
    assert_causes(&unshared.check(), &["unshared-edge"]);
    assert_causes(
        &unshared.check_with(TileOptions { edges: Some(Edges::Shared), ..Default::default() }),
        &["missing-row"],
    );
}

#[test]
fn an_overlap_of_any_width_is_named_and_ground_that_repeats_has_none() {
    for lines in [2, 9, 12, 31] {
        let report = Tiles::new(32 + lines, |_, _| {}).check();
        assert_causes(&report, &["doubled-row"]);
        assert!(report.findings.iter().all(|it| it.message.contains(&format!("overlap by {lines} "))), "{report}");
    }
    let wave = |n: usize| 3000.0 * libm::sinf(std::f32::consts::TAU * (n % 16) as f32 / 16.0 + 0.5);
    let waves = Vec::from_iter((0..32).map(|y| (0..32).map(|x| (9000.0 + wave(x) + wave(y)) as u16).collect()));
    assert_causes(&Tiles::new(SEPARATE, |_, grid| grid.clone_from(&waves)).check(), &[]);
}

#[test]
fn a_blank_border_is_named_though_its_edges_are_equal() {
    for (value, width, words) in [(0, 1, "trench"), (0, 4, "trench"), (u16::MAX, 2, "rim of 65535")] {
        let frame = |grid: &mut Grid| {
            let is_rim = |n: usize, count: usize| n.min(count - 1 - n) < width;
            let count = grid.len();
            for (y, row) in grid.iter_mut().enumerate() {
                (0..count).filter(|&x| is_rim(x, count) || is_rim(y, count)).for_each(|x| row[x] = value);
            }
        };
        assert_middle("blank-border", words, frame);
        let report = Tiles::new(SHARED, |_, grid| frame(grid)).check();
        assert_causes(&report, &["blank-border"]);
        assert!(report.findings.len() == 1 && report.sets[0].bad_seams == 12, "{report}");
    }
    // Ground that meets a sea at zero has no border.
    for sea in [14_000, 17_000, 20_000, 23_000] {
        assert_causes(&Tiles::new(SHARED, |_, grid| each_sample(grid, |v| v.saturating_sub(sea))).check(), &[]);
    }
}

#[test]
fn a_missing_tile_is_named_unless_gaps_are_meant() {
    let tiles = Tiles::new(SHARED, |_, _| {});
    tiles.remove("t_x1_y-1.r16");
    assert_causes(&tiles.check(), &["missing-tile"]);
    assert!(tiles.check().findings[0].message.ends_with("no tile at x 1, y -1"));
    assert!(tiles.check_with(TileOptions { sparse: true, ..TileOptions::default() }).passed());

    tiles.add(|x, y| format!("t_x{}_y{}.r16", x + 2_000_000_000, y - 2_000_000_000), |_, _| {});
    let report = tiles.check();
    assert!(report.findings.len() == 1 && report.map().unwrap().width() < 2000, "{report}");
}

#[test]
fn no_seam_is_no_pass() {
    let report = Tiles::named(SHARED, |_, _| "t_0_0.raw".into()).check();
    assert!(!report.passed() && report.findings.is_empty() && report.to_junit().contains("<failure"));
    let empty = Tiles::named(SHARED, |_, _| "t.raw".into());
    assert!(matches!(check_tiles(empty.folder.path(), &TileOptions::default()), Err(TileError::NoTiles { .. })));
}

#[test]
fn other_maps_are_left_alone_unless_chosen() {
    let tiles = Tiles::named(SHARED, |x, y| format!("waterworld_x{x}_y{y}.r16"));
    tiles
        .add(|x, y| format!("waterworld_SplatMap_x{x}_y{y}.r16"), |[x, _], grid| each_sample(grid, |_| (x + 1) as u16));
    tiles.add(|x, y| format!("._waterworld_x{x}_y{y}.r16"), |_, grid| grid.clear());
    for x in 0..2 {
        let photo = Picture::new(1, 1, vec![[1, 2, 3]]).to_png();
        fs::write(tiles.folder.path().join(format!("waterworld_photo_{x}_0.png")), photo).unwrap();
    }
    let report = tiles.check();
    assert!(report.passed() && report.sets.len() == 1 && report.skipped.len() == 2, "{report}");
    let chosen = |text: &str| TileOptions { set: Some(text.into()), ..TileOptions::default() };
    assert!(!tiles.check_with(chosen("splat*.r16")).passed());
    assert!(matches!(check_tiles(tiles.folder.path(), &chosen("nothing")), Err(TileError::NoHeights { .. })));
}

#[test]
fn a_file_that_cannot_be_a_tile_is_named() {
    let tiles = Tiles::middle(SHARED, |grid| grid.truncate(30));
    let error = || check_tiles(tiles.folder.path(), &TileOptions::default()).unwrap_err().to_string();
    assert!(error().contains("t_x0_y0.r16: its 1980 bytes") && error().contains("--pixels"), "{}", error());
    fs::write(tiles.folder.path().join("t_x01_y1.r16"), [0; 2]).unwrap();
    assert!(error().contains("are both tile [1, 1]"), "{}", error());
}

#[test]
fn rims_stay_within_their_budget() {
    let tiles = Tiles::new(SHARED, |_, _| {});
    let sets = choose::choose(tiles.folder.path(), &TileOptions::default()).unwrap().sets;
    let mut store = store::Store::new(&sets[0], Default::default());
    store.budget = 12_000;
    for tile in (0..9).chain(0..9) {
        let [x, y] = sets[0].tiles[tile].index;
        assert_eq!(store.rim(tile).unwrap().sides[0][0][0][0], f32::from(ground(32 * x, 32 * y)));
        assert!((1..=12_000).contains(&store.bytes_kept()));
    }
}

#[test]
fn the_map_is_red_on_the_bad_seam_alone() {
    let red = |tiles: Tiles| {
        let map = tiles.check().map().unwrap();
        let places = (0..).zip(map.pixels()).filter(|(_, pixel)| **pixel == [235, 40, 45]);
        places.map(|(n, _)| [n % map.width(), n / map.width()]).filter(|[_, y]| *y > 100).collect::<Vec<_>>()
    };
    assert!(red(Tiles::new(SHARED, |_, _| {})).is_empty());
    // Tiles are 320 pixels, from [72, 108].
    let marked = red(Tiles::middle(SHARED, |grid| grid[7][32] += 1));
    assert!(marked.len() > 1000 && marked.iter().all(|[x, y]| x.abs_diff(712) < 90 && (428..748).contains(y)));
}
