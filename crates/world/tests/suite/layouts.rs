//! Maps, automatic layouts and elevation, from the world file on.

use seamkit_contract::{Blend, ChunkPos, Elevation, ElevationGrid, Habitat, Pitch, Point, Side};
use seamkit_world::{EdgeWatch, Extent, FileError, Mend, Warning, World, elevation_table};

const LEGEND: &str = "[map.legend]\n'~' = 'reef'\nF = 'forest'\n'.' = 'None'\n";
const ISLAND: &str = "~~~~~~~~~~~
                      ~~~FFF~~~~~
                      ~~FFFFF~~F~
                      ~FFFFFFF~~~
                      ~~FFFFFFFF~
                      ~~~FFF~FFF~
                      ~~FF~~~~F~~
                      ~~~~~~~~~~~";
const KITS: [&str; 3] = ["'reef'", "'forest'", "{ kit = 'forest', knobs = { autumn = 1 }, weight = 3 }"];

pub(crate) fn read(text: &str) -> Result<World, FileError> {
    World::from_toml(text, "world.toml", &seamkit_kits::bundled())
}

fn map(settings: &str, rows: &str) -> String {
    format!("{settings}\n[map]\nrows = \"\"\"\n{rows}\n\"\"\"\n{LEGEND}")
}

fn auto(keys: &str, kits: &[&str]) -> String {
    format!("pitch = 4\n[auto]\n{keys}\nkits = [{}]", kits.join(", "))
}

fn owners(world: &World) -> Vec<Option<usize>> {
    world.extent().chunks().map(|pos| world.block_index(pos)).collect()
}

fn grid(world: &World) -> &ElevationGrid {
    let Elevation::Grid(grid) = &world.base().settings().elevation else { panic!("the elevation is noise") };
    grid
}

#[test]
fn letters_join_by_their_sides_however_they_are_spaced() {
    for rows in ["FF~\nF~F\n.~F", "\n  F F ~  \r\n\r\n\tF\u{a0}~ F\r\n . ~F\n "] {
        let world = read(&map("", rows)).unwrap();
        assert_eq!(owners(&world), [0, 0, 1, 0, 2, 3, -1, 2, 3].map(|block| usize::try_from(block).ok()));
        assert_eq!(world.blend(), Blend::Organic);
    }
    let world = read(&map("", "F~").replace("[map]", "[map]\nat = [-3, 5]\ncell = 2")).unwrap();
    let extents = [-3, -1].map(|x| Extent::new(ChunkPos::new(x, 5), [2, 2]));
    assert!(world.blocks().map(|(_, extent)| extent).eq(extents));
}

#[test]
fn a_clearing_lies_in_the_thick_of_its_block() {
    let text = map("rivers = false", "FF....\nFFFFFF").replace("'forest'", "{ kit = 'forest', knobs.clearing = 40 }");
    let chunk = read(&text).unwrap().chunk(ChunkPos::new(1, 1)).unwrap();
    assert!((0..8).all(|n| chunk.heights[n * chunk.side() + n] == chunk.heights[0]));
}

#[test]
fn faults_point_at_their_own_line() {
    let heights = |table: &str| format!("{}[elevation]\n{table}", map("", "F"));
    for (text, line, column, words) in [
        (map("", "FF\n\n  F F F\nFF"), 6, 3, "row 2 of the map is 3 wide"),
        (map("", "F\nFF\nFF"), 4, 1, "row 1 of the map is 1 wide"),
        (map("", "FF\r\n F f"), 5, 4, "did you mean `F`?"),
        (map("", "F\\nX"), 3, 8, "`X` in row 2"),
        (map("", ". ."), 3, 8, "no letter that stands for a kit"),
        (map("", "F").replace("F = ", "FF = "), 8, 1, "not one letter"),
        (map("", "F").replace("'reef'", "{ kit = 'reef', nobs = {} }"), 7, 23, "did you mean `knobs`?"),
        (map("", "F").replace("[map]", "[map]\ncell = 4000000000"), 3, 8, "the limit is 1048576"),
        (map("", "F").replace("[map]", "[map]\ncell = 0"), 3, 8, "from 1 up"),
        (map("", "FF").replace("[map]", "[map]\nat = [156250, 0]"), 3, 6, "±156250"),
        (map("", "F") + "seed = 1", 10, 1, "top of the file"),
        (map("", "F") + "[[block]]\nkit = 'reef'\nat = [0, 0]", 10, 1, "both `[map]` and `[[block]]`"),
        (map("blend = 'orgnic'", "F"), 1, 9, "did you mean `organic`?"),
        (map("rivers = 4", "F"), 1, 10, "from 0 to 3"),
        (map("rivers.size = 9", "F"), 1, 15, "from 0.5 to 2"),
        (heights("heights = [\n[1, 2],\n[3]]"), 13, 1, "as many numbers"),
        (heights("heights = [[]]"), 11, 12, "a list of 1 or more"),
        (heights("heights = [[1], [2e9]]"), 11, 18, "-10000 to 10000"),
        (heights("heights = [[1, 2]]\nspacing = 1e300"), 12, 11, "to 100000"),
        (heights("heights = [[1, 2]]\nspacing = 7"), 12, 11, "from 8 to"),
        (auto("size = 4", &[]), 4, 8, "a list of 1 to 256"),
        (auto("size = 4294967295", &KITS), 3, 8, "±156250"),
        (auto("size = 4", &["{ kit = 'reef', knobs.clearing = 9 }"]), 4, 42, "no middle"),
        (auto("size = 4", &["{ kit = 'reef', climate = [1, 0] }"]), 4, 35, "the lower first"),
        (auto("size = 4", &["{ kit = 'reef', weight = 0 }"]), 4, 34, "above 0"),
        (format!("elevation = 'map'\n{}", auto("size = 4", &KITS)), 1, 13, "cannot follow"),
    ] {
        let error = read(&text).unwrap_err();
        assert!(error.position() == Some((line, column)) && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn rivers_have_short_spellings() {
    let rivers = |line| read(&map(line, "F")).unwrap().base().settings().rivers;
    let amounts =
        ["rivers = 'none'", "rivers = false", "rivers = true", "rivers = 2.5"].map(|line| rivers(line).amount);
    assert_eq!(amounts, [0.0, 0.0, 1.0, 2.5]);
    let table = rivers("[rivers]\namount = 2\nsize = 0.5");
    assert_eq!((table.amount, table.size), (2.0, 0.5));
}

#[test]
fn a_hard_border_passes_the_edge_watch_only_where_it_was_asked_for() {
    let [hard, soft] = ["none", "straight"].map(|blend| read(&map(&format!("blend = '{blend}'"), "F~")).unwrap());
    let passes = |world| {
        let mut watch = EdgeWatch::new(world);
        hard.chunks().all(|pos| watch.admit(&hard.chunk(pos).unwrap()).is_ok())
    };
    assert!(passes(&hard) && !passes(&soft));
}

#[test]
fn a_drawn_island_keeps_its_kits_on_their_own_sides_of_the_sea() {
    for (seed, sea) in [(1, 0.0), (2, 0.0), (3, 250.0), (4, -40.0)] {
        let world = read(&map(&format!("seed = {seed}\nsea_level = {sea}"), ISLAND)).unwrap();
        let (mut wrong, mut all) = (0, 0);
        for pos in world.chunks() {
            let at_sea = world.block_at(pos).unwrap().recipe().description().habitat == Habitat::Sea;
            let heights = world.base().heights(pos, Pitch::Four);
            wrong += heights.iter().filter(|height| (height.to_num::<f32>() < sea) != at_sea).count();
            all += heights.len();
        }
        assert!(100 * wrong < 8 * all, "seed {seed}: {wrong} of {all}");
        assert!((-12.0..=-5.0).contains(&world.base().rough_altitude(ChunkPos::new(0, 0))));
        assert!(world.base().rough_altitude(ChunkPos::new(-9, 4)) < -25.0);
        assert_eq!(world.warnings(), []);
    }
}

#[test]
fn land_stays_within_its_kits_elevations_with_or_without_a_shore() {
    for (settings, rows) in [("", "F"), ("sea_level = 'none'", "F"), ("", "~F")] {
        let world = read(&map(settings, rows).replace("[map]", "[map]\ncell = 120")).unwrap();
        let suits = &world.blocks().last().unwrap().0.recipe().description().elevation;
        let land: Vec<f32> = grid(&world).rows().flatten().copied().filter(|&height| height > 0.0).collect();
        assert!(land.len() >= 124 * 128 && land.iter().all(|height| suits.contains(height)));
        assert!(land.iter().any(|height| (height - land[0]).abs() > 15.0), "the land is flat");
    }
}

#[test]
fn pinned_elevation_is_the_same_and_outlasts_a_redrawing() {
    let far = |rows| map("sea_level = 3.3", rows).replace("[map]", "[map]\nat = [-156250, 150000]");
    let derived = read(&far(ISLAND)).unwrap();
    let table = elevation_table(grid(&derived));
    assert!(
        table.split([',', '[', ']', '\n']).all(|word| word.split('.').nth(1).is_none_or(|tenths| tenths.len() == 1))
    );
    for rows in [ISLAND, "FF"] {
        assert_eq!(read(&(far(rows) + &table)).unwrap().base().settings(), derived.base().settings());
    }
}

#[test]
fn given_heights_are_stretched_over_the_world() {
    let world = read(&(map("", "FFFF\nFFFF") + "[elevation]\nheights = [[0, 10, 20], [0, 10, 20]]")).unwrap();
    assert_eq!((grid(&world).origin(), grid(&world).spacing()), (Point::new(0.0, 0.0), [128.0; 2]));
}

#[test]
fn every_mend_that_a_warning_names_silences_it() {
    let reef = |top: &str, at| read(&format!("seed = 7\n{top}\n[[block]]\nkit = 'reef'\nat = {at}\nsize = 2")).unwrap();
    let hill = ChunkPos::new(-2, 0);
    let [Warning::Unsuited { mends, .. }] = &reef("", hill).warnings()[..] else { panic!("no warning") };
    let [Mend::DeriveElevation, Mend::Move(at), Mend::SeaLevel(level)] = mends[..] else { panic!("{mends:?}") };
    for mended in [reef("elevation = 'map'", hill), reef("", at), reef(&format!("sea_level = {level}"), hill)] {
        assert_eq!(mended.warnings(), []);
    }
    assert!(matches!(reef("sea_level = 'none'", at).warnings()[..], [Warning::NoSea { .. }]));
    assert!(matches!(reef("pitch = 4\nrivers.size = 0.5", at).warnings()[..], [Warning::ThinRivers { .. }]));
}

#[test]
fn an_automatic_chunk_depends_on_neither_the_extent_nor_the_order_nor_the_cache() {
    let small = read(&auto("size = 24", &KITS)).unwrap();
    let vast = read(&auto("size = 200000", &[KITS[2], KITS[1], KITS[0]])).unwrap();
    assert_eq!(vast.chunk_count().unwrap_err().chunks, 200_000 * 200_000);
    assert_eq!(small.extent().at, ChunkPos::new(-12, -12));
    for pos in small.chunks() {
        // This chunk's picks take the other's place in the cache.
        assert!(pos.x % 8 != 0 || vast.block_at(pos.offset(2048, 32)).is_some());
        assert_eq!(small.block_at(pos).unwrap().recipe().knobs(), vast.block_at(pos).unwrap().recipe().knobs());
    }
    let mut watch = EdgeWatch::new(&small);
    for pos in Extent::new(ChunkPos::new(-3, -3), [6, 6]).chunks() {
        let chunk = small.chunk(pos).unwrap();
        assert!(chunk == vast.chunk(pos).unwrap() && watch.admit(&chunk).is_ok());
    }
    assert!(vast.chunk(vast.extent().last()).is_ok());
}

#[test]
fn automatic_regions_follow_the_sea_and_the_weights_and_have_few_specks() {
    let world = read(&auto("size = 160", &KITS)).unwrap();
    let (mut shares, mut specks, mut borders) = ([0_u32; 3], 0, 0);
    for pos in world.chunks() {
        let (own, kit) = (world.block_index(pos).unwrap(), world.block_at(pos).unwrap().recipe().name());
        let altitude = world.base().rough_altitude(pos);
        assert_eq!(kit == "reef", altitude < 0.0, "{kit} at {altitude} m");
        shares[own] += 1;
        specks += u32::from(Side::ALL.iter().all(|side| world.block_index(side.neighbour(pos)) != Some(own)));
        borders += u32::from(kit == "forest" && world.block_index(pos.offset(1, 0)) != Some(own));
    }
    let [plain, autumn, _] = shares;
    assert!((2 * plain..4 * plain).contains(&autumn), "{shares:?}");
    assert!((4..=12).contains(&((plain + autumn) / borders)) && specks < 160 * 160 / 200, "{borders}, {specks}");
}

#[test]
fn climate_parts_kits_that_suit_one_elevation() {
    let kits = ["{ kit = 'forest', climate = [0, 0.25] }", "{ kit = 'forest', climate = [0.25, 1] }"];
    let world = read(&auto("size = [3000, 2]", &kits)).unwrap();
    let cold = owners(&world).into_iter().filter(|&owner| owner == Some(0)).count();
    assert!((1000..2000).contains(&cold), "{cold} of 6000");
}
