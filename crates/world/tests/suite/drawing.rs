//! The tables of drawn geography, and worlds that are loaded again after a change to them.

use seamkit_contract::{ChunkPos, DrawnItem, Point};
use seamkit_world::{FileError, Warning, World};

const DRAWN: &str = r#"contract = 2
pitch = 4
elevation = { heights = [[30, 34], [-12, -14]], spacing = 900, origin = [0, 0] }
auto = { at = [0, 0], size = 12, kits = ["grassland", "seabed"] }

[[range]]
width = 260
points = [{ at = [150, 120], height = 120 }, { at = [420, 110], height = 90 }]

[[river]]
points = [[260, 270], [280, 400], [260, 760]]

[[lake]]
at = [280, 400]
radius = 40
"#;

fn load(text: &str) -> Result<World, FileError> {
    World::from_toml(text, "w.toml", &seamkit_kits::bundled())
}

#[test]
fn an_error_has_the_line_of_the_point_or_the_table_at_fault() {
    let line_of = |text: &str, part: &str| text[..text.find(part).unwrap()].lines().count().max(1);
    for (text, at, message) in [
        (
            DRAWN.replace("[[260, 270],", "[[140, -60],\n  [150, 120],\n"),
            "[150, 120],\n",
            "river 1 would have to climb",
        ),
        (DRAWN.replace("[280, 400], [260, 760]", "\n  [260, 270.5]"), "[260, 270.5]", "two points within 1 m"),
        (format!("{DRAWN}[[lake]]\nradius = 30\nat = [300, 420]"), "[300, 420]", "lake 2 touches lake 1"),
        (
            format!("{DRAWN}name = 'Mere'\n[[lake]]\nname = 'Tarn'\nradius = 30\nat = [300, 420]"),
            "[300, 420]",
            "the lake \"Tarn\" touches the lake \"Mere\"",
        ),
        (format!("{DRAWN}level = -3"), "-3", "lake 1 has a `level` of -3 m"),
        (format!("{DRAWN}[[site]]\nname = 'mill'\nat = [281, 401]"), "[281, 401]", "clear of lake 1"),
        (DRAWN.replace("radius = 40", "outline = [[0, 0], [9, 0], [9, 9]]"), "[[0, 0], [9", "both"),
    ] {
        let error = load(&text).unwrap_err();
        assert!(error.message().contains(message) && error.help().is_some(), "{error}");
        assert_eq!(error.position().map(|it| it.0), Some(line_of(&text, at)), "{error}");
    }
    let bare = load(&DRAWN.replace("{ at = [420, 110], height = 90 }", "[420, 110]")).unwrap_err();
    assert!(bare.message().contains("such as `{ at = [700, 600], height = 450 }`"), "{bare}");
    let accents = format!("{DRAWN}[[site]]\nname = 'Mühle'\n[[route]]\nbetween = ['Mu\u{308}hle', [9, 9]]");
    assert!(load(&accents).unwrap_err().help().unwrap().contains("an accent"));
    assert!(load(&DRAWN.replace("[[lake]]", "[lake]")).unwrap_err().help().unwrap().contains("`[[lake]]`"));
    assert!(load(&DRAWN.replace("contract = 2", "")).unwrap_err().message().contains("`[[range]]` needs contract 2"));
}

#[test]
fn a_likely_slip_is_told_what_was_meant() {
    for (text, words) in [
        (format!("{DRAWN}[[road]]\npoints = []"), "write `[[edit]]`, with `kind = \"road\"`"),
        (DRAWN.replace("[[river]]", "[[rivers]]"), "did you mean `[[river]]`?"),
        (DRAWN.replace("width = 260", "height = 90"), "it belongs in each of the `points`"),
        (format!("{DRAWN}[[route]]\nbetween = [[9, 9], [90, 9]]\ngrade = 12"), "0.12 for 12%"),
        (format!("{DRAWN}[[route]]\nbetween = [[9, 9], [90, 9]]\nmaterial = 'cobbles'"), "add a `[[material]]`"),
        (format!("{DRAWN}[river]"), "start each of several with `[[river]]`"),
        (format!("{DRAWN}[[zone]]\nkit = 'forest'\nautumn = 1"), "goes in `knobs = { autumn = ... }`"),
        (format!("{DRAWN}[[zone]]\nkit = 'forest'\nradus = 1"), "help: did you mean `radius`?"),
        (format!("{DRAWN}[[zone]]\nkit = 'forest'\npoints = [[0, 0], [9, 0], [0, 9]]"), "write `outline`"),
    ] {
        let error = load(&text).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let idle = |text: &str| {
        let warnings = load(text).unwrap().warnings().into_iter();
        Vec::from_iter(
            warnings.filter_map(|it| if let Warning::IdleDrawing { item, .. } = it { Some(item) } else { None }),
        )
    };
    assert_eq!(idle(DRAWN), []);
    assert_eq!(idle(&format!("{DRAWN}[[range]]\npoints = [{{ at = [7500, 0], height = 90 }}]")), [DrawnItem::Range(1)]);
}

#[test]
fn a_site_takes_no_peak_from_its_height() {
    let site = |keys: &str| load(&format!("{DRAWN}[[site]]\nname = 'fort'\n{keys}"));
    for (keys, way_out) in [("at = [150, 190]", "narrower `rim`"), ("at = [150, 120]", "give a `level`")] {
        let error = site(keys).unwrap_err().to_string();
        assert!(error.contains("(150, 120) of range 1") && error.contains(way_out), "{error}");
    }
    site("at = [150, 190]\nrim = 25").unwrap();
    site("at = [150, 120]\nlevel = 110").unwrap();
}

#[test]
fn a_world_that_is_loaded_again_has_the_bits_of_a_fresh_one() {
    let (kits, mut world) = (seamkit_kits::bundled(), load(DRAWN).unwrap());
    let no_files = |_: &str| Err::<Vec<u8>, _>(std::io::Error::other("none"));
    let changes = [("pitch = 4", "pitch = 2"), ("radius = 40", "radius = 55"), ("pitch = 4", "seed = 8")];
    for (n, text) in changes.map(|(old, new)| DRAWN.replace(old, new)).iter().enumerate() {
        let (next, fresh) = (world.reloaded(text, "w.toml", &kits, &no_files).unwrap(), load(text).unwrap());
        assert_eq!(std::ptr::eq(next.base(), world.base()), n == 0);
        for pos in [ChunkPos::new(2, 2), ChunkPos::new(4, 6), ChunkPos::new(5, 6)] {
            assert!(next.chunk(pos).unwrap() == fresh.chunk(pos).unwrap(), "{pos} of change {n}");
        }
        world = next;
    }
}

#[test]
fn a_route_is_found_again_only_if_the_ground_has_changed() {
    let (kits, no_files) = (seamkit_kits::bundled(), |_: &str| Err::<Vec<u8>, _>(std::io::Error::other("none")));
    let auto = "auto = { at = [0, 0], size = 4, kits = [{ kit = 'forest', knobs.autumn = 0 }] }";
    let map =
        "map = { cell = 2, rows = \"FF\\nFG\", legend = { F = { kit = 'forest', knobs.autumn = 0 }, G = 'desert' } }";
    for layout in [auto, map] {
        let land = "contract = 2\npitch = 4\nrivers = 0\nelevation = { heights = [[30]] }";
        let text = format!("{land}\n{layout}\nroute = [{{ between = [[30, 30], [220, 200]] }}]");
        let world = load(&text).unwrap();
        for (old, new, is_kept) in [
            ("autumn = 0", "autumn = 1", true),
            ("rivers = 0", "rivers = 0\nblend = 'straight'", true),
            ("'forest', knobs.autumn = 0", "'desert'", false),
            ("[[30]]", "[[31]]", false),
            ("FG", "GF", layout == auto),
            ("size = 4", "size = 5", layout == map),
        ] {
            let text = text.replace(old, new);
            let (next, fresh) = (world.reloaded(&text, "w.toml", &kits, &no_files).unwrap(), load(&text).unwrap());
            let [before, after, anew] = [&world, &next, &fresh].map(|it| it.roads().next().unwrap());
            assert!(std::ptr::eq(before, after) == is_kept && after == anew, "{text}");
        }
    }
}

#[test]
fn on_noise_a_zone_and_a_site_make_their_own_land() {
    let endless = "contract = 2\nseed = 2\npitch = 4\nauto = { size = 'endless', kits = ['seabed', 'forest'] }\n";
    let drawn =
        "zone = [{ kit = 'desert', at = [2000, 3000], radius = 200 }]\nsite = [{ name = 'isle', at = [500, 3000] }]";
    let [plain, drawn] = [endless.into(), format!("{endless}{drawn}")].map(|text| load(&text).unwrap());
    for point in [Point::new(2000.0, 3000.0), Point::new(500.0, 3000.0)] {
        assert!(plain.base().height_at(point) < 0 && drawn.base().height_at(point) > 1, "{point}");
    }
    let far = ChunkPos::new(90, 47);
    assert!(plain.chunk(far).unwrap() == drawn.chunk(far).unwrap());
}

#[test]
fn a_map_has_no_lake_and_no_peak_that_was_not_drawn() {
    let rows = "FFFFFF\\nFAAAAF\\nFAAAAF\\nFFFFFF\\nFFFFFF\\n~~~~~~";
    let map =
        format!("map = {{ cell = 7, rows = \"{rows}\", legend = {{ F = 'forest', A = 'alpine', '~' = 'reef' }} }}");
    let range = "range = [{ width = 700, points = [{ at = [1300, 900], height = 260 }] }]";
    let highest = |text: String| {
        let grid = load(&text).unwrap().derived_elevation().unwrap();
        let rows = Vec::from_iter(grid.rows());
        // No height lies far under all those round it.
        for (i, j) in (2..rows.len() - 2).flat_map(|j| (2..rows[0].len() - 2).map(move |i| (i, j))) {
            let ring = (0..25).filter(|n| n % 5 % 4 == 0 || n / 5 % 4 == 0).map(|n| rows[j + n / 5 - 2][i + n % 5 - 2]);
            assert!(rows[j][i] <= 0.0 || ring.fold(f32::MAX, f32::min) - rows[j][i] < 3.0, "a hollow at {i}, {j}");
        }
        rows.concat().into_iter().fold(0.0, f32::max)
    };
    for seed in 1..4 {
        let own = format!("contract = 2\nseed = {seed}\n{map}\n");
        assert!(highest(own.clone()) > 300.0 && highest(own + range) < 200.0);
    }
}
