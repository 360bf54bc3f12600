//! Worlds that name images: elevation and density maps.

use std::io;

use seamkit_contract::{ChunkPos, Pitch, Point, math};
use seamkit_world::{Extent, FileError, Warning, World};

/// 512 by 256 m of forest from the origin.
const BLOCK: &str = "block = [{ kit = 'forest', at = [0, 0], size = [8, 4], pitch = 4 }]\n";

/// A world whose one file, under any name but `missing.png`, has these bytes.
fn read(text: &str, bytes: &[u8]) -> Result<World, FileError> {
    let files = |name: &str| if name == "missing.png" { Err(io::ErrorKind::NotFound.into()) } else { Ok(bytes.into()) };
    World::from_toml_with(&format!("{BLOCK}{text}"), "w.toml", &seamkit_kits::bundled(), &files)
}

/// The image alone, with no water and no detail.
fn bare(keys: &str, bytes: &[u8]) -> World {
    read(&format!("rivers = 0\nsea_level = 'none'\n[elevation]\ndetail = 0\n{keys}"), bytes).unwrap()
}

fn image<const N: usize>([width, depth]: [usize; 2], sample: impl Fn(f32, f32) -> [u8; N]) -> Vec<u8> {
    (0..width * depth).flat_map(|n| sample((n % width) as f32, (n / width) as f32)).collect()
}

fn png([width, depth]: [u32; 2], bits: png::BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, depth);
    encoder.set_depth(bits);
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

fn height(world: &World, x: f32, z: f32) -> f32 {
    world.base().height_at(Point::default().offset(x, z)).to_num()
}

#[test]
fn every_encoding_of_a_slope_lies_where_its_size_and_range_say() {
    let size = [33, 9];
    let level = |i: f32, j: f32| (1000.0 * i + 3000.0 * j) as u16;
    let big = image(size, |i, j| level(i, j).to_be_bytes());
    let files = [
        ("file = 'a.png'", png([33, 9], png::BitDepth::Sixteen, &big)),
        ("file = 'a.RAW'\npixels = [33, 9]\nbyte_order = 'Big'", big),
        ("file = 'a.r16'\npixels = [33, 9]", image(size, |i, j| level(i, j).to_le_bytes())),
        ("file = 'a.r16'\npixels = [33, 9]\nfirst_row = 'south'", image(size, |i, j| level(i, 8.0 - j).to_le_bytes())),
        ("file = 'a.r32'\npixels = [33, 9]", image(size, |i, j| (f32::from(level(i, j)) / 65535.0).to_le_bytes())),
    ];
    for (keys, bytes) in files {
        let world = bare(&format!("{keys}\nsize = [512, 256]\nrange = [-100, 555.35]"), &bytes);
        for (x, z) in [(64.0, 96.0), (300.5, 100.0), (440.0, 170.0)] {
            let expected = -100.0 + 10.0 * x / 16.0 + 30.0 * z / 32.0;
            assert!((height(&world, x, z) - expected).abs() < 0.01, "{keys}: {}", height(&world, x, z));
        }
        assert!(world.warnings().iter().all(|warning| matches!(warning, Warning::Unsuited { .. })), "{keys}");
    }
}

#[test]
fn eight_bits_do_not_terrace_and_a_cliff_stays() {
    // A step of 2 m in every 12 or 50 pixels, then a cliff of 200 m.
    for run in [12.0, 50.0] {
        let bytes = image([257, 129], |i, j| [((i + 0.3 * j) / run).round() as u8 + if i > 220.0 { 100 } else { 0 }]);
        let world = bare("file = 'a.r8'\npixels = [257, 129]\nrange = [0, 510]", &bytes);
        for x in (120..320).map(|x| x as f32) {
            let slope = height(&world, x + 1.0, 128.0) - height(&world, x, 128.0);
            assert!((0.7..1.3).contains(&(slope * run)), "the slope is {slope} at {x}, and should be {}", 1.0 / run);
        }
        assert!(height(&world, 455.0, 128.0) - height(&world, 427.0, 128.0) > 198.0);
    }
}

#[test]
fn a_coarse_model_keeps_its_peaks() {
    let hills = |i: f32, j: f32| 300.0 + 40.0 * math::cos(i) * math::cos(j);
    let bytes = image([17, 17], |i, j| hills(i - 8.0, j - 8.0).to_le_bytes());
    let peak = height(&bare("file = 'a.r32'\nspacing = 90", &bytes), 256.0, 128.0);
    // The plain spline has it at 328.7.
    assert!((peak - 340.0).abs() < 1.5, "{peak}");
}

#[test]
fn a_void_is_filled_with_a_warning_and_never_enters_the_range() {
    let void = |i: f32, j: f32| math::length(i - 60.0, j - 60.0) < 20.0;
    let bytes = image([121, 121], |i, j| if void(i, j) { i16::MIN } else { 500 + 2 * i as i16 }.to_be_bytes());
    let world = bare("file = 'N46E007.hgt'\nspacing = 10", &bytes);
    let warning = world.warnings()[0].to_string();
    assert!(warning.contains("`N46E007.hgt` has no value at 1245 of its 14641 samples"), "{warning}");
    for x in [106.0, 256.0, 356.0] {
        assert!((height(&world, x, 128.0) - (620.0 + (x - 256.0) / 5.0)).abs() < 1.0, "{}", height(&world, x, 128.0));
    }
    assert!(*world.base().height_bounds(ChunkPos::new(-99, -99), [200, 200]).start() > 499.0);
}

#[test]
fn a_sea_that_is_only_a_surface_gets_a_floor() {
    let bytes = image([65, 65], |i, _| [(i - 40.0).max(0.0) as u8 * 4]);
    let world = read("[elevation]\nfile = 'a.r8'\nrange = [0, 100]", &bytes).unwrap();
    assert!(height(&world, 50.0, 128.0) < -12.0 && height(&world, 280.0, 128.0) < -2.0);
    assert!(height(&world, 345.0, 128.0) > 0.0);
}

#[test]
fn water_crosses_a_flat_or_pools_on_it() {
    // A hillside with a valley, a level shelf 400 m wide, and a drop.
    let land = |i: f32, j: f32| 100.0 + (20.0 - i).max(0.0) * (2.0 + (j - 32.0).abs() / 8.0) - (i - 45.0).max(0.0);
    let files = [
        ("file = 'a.r8'\nrange = [0, 255]", image([65, 65], |i, j| [land(i, j) as u8])),
        ("file = 'a.r32'", image([65, 65], |i, j| (land(i, j) + 0.25).to_le_bytes())),
    ];
    for (keys, bytes) in files {
        let world = read(&format!("[elevation]\n{keys}\nspacing = 16\norigin = [0, 0]\ndetail = 0"), &bytes).unwrap();
        let area = Extent::new(ChunkPos::new(-2, -2), [20, 20]);
        let lines: Vec<_> = area.chunks().flat_map(|pos| world.base().rivers(pos)).collect();
        let shelf = Extent::new(ChunkPos::new(5, 0), [6, 16]);
        let ends = lines.iter().map(|line| line[line.len() - 1]);
        let ends: Vec<_> = ends.filter(|end| end.half_width > 3.0 && shelf.contains(end.point.chunk())).collect();
        assert!(!ends.is_empty(), "{keys}: no river reaches the shelf");
        for end in ends {
            let goes_on = lines.iter().any(|next| next[..next.len() - 1].iter().any(|it| it.point == end.point));
            let mut near = (0..441).map(|n| end.point.offset((n % 21 - 10) as f32 * 8.0, (n / 21 - 10) as f32 * 8.0));
            assert!(goes_on || near.any(|point| world.base().water_distance_at(point) < -7.0), "{keys}: {end:?}");
        }
    }
}

#[test]
fn a_density_map_thins_its_own_layer_and_moves_nothing() {
    let ground = "elevation = { heights = [[40]] }\n";
    let placed = |world: &World, layer: &str, x: i32| -> Vec<u64> {
        let lists = (0..4).flat_map(|z| world.chunk(ChunkPos::new(x, z)).unwrap().scatter);
        lists.filter(|list| list.layer.name == layer).flat_map(|list| list.instances).map(|it| it.id).collect()
    };
    let plain = read(ground, &[]).unwrap();
    // Black, grey and white from west to east.
    let bytes = png([8, 1], png::BitDepth::Eight, &[0, 0, 128, 128, 128, 255, 255, 255]);
    let painted = |keys: &str| read(&format!("{ground}[[density_map]]\nfile = 'a.png'\n{keys}"), &bytes).unwrap();
    let world = painted("layer = 'Grass'\nkit = 'forest'");
    assert!(placed(&world, "grass", 0).is_empty() && !placed(&plain, "grass", 0).is_empty());
    assert_eq!(placed(&world, "grass", 6), placed(&plain, "grass", 6));
    assert_eq!(placed(&world, "bushes", 0), placed(&plain, "bushes", 0));
    let [half, all] = [&world, &plain].map(|world| placed(world, "grass", 3));
    assert!(half.iter().all(|id| all.contains(id)));
    assert!((0.4..0.6).contains(&(half.len() as f32 / all.len() as f32)), "{} of {}", half.len(), all.len());

    assert!(painted("").chunk(ChunkPos::new(0, 1)).unwrap().scatter.is_empty());
    assert!(placed(&painted("range = [2, 0]"), "bushes", 0).len() > placed(&plain, "bushes", 0).len() * 3 / 2);
    assert_eq!(placed(&painted("origin = [64, 0]\nsize = [64, 256]"), "grass", 0), placed(&plain, "grass", 0));
}

#[test]
fn files_are_found_from_the_world_file_under_any_seed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    std::fs::write(folder.path().join("maps/a.r8"), "abcdbcdecdefdefg").unwrap();
    let path = folder.path().join("w.toml");
    let text = format!("{BLOCK}[elevation]\nfile = 'maps\\a.r8'\nrange = [0, 255]\ndetail = 0");
    std::fs::write(&path, &text).unwrap();
    let kits = seamkit_kits::bundled();
    let [first, second] = [World::load(&path, &kits), World::load_with_seed(&path, &kits, 9)].map(Result::unwrap);
    assert_eq!(first.base().settings().elevation, second.base().settings().elevation);
    let [import] = second.imports() else { panic!("{:?}", second.imports()) };
    assert_eq!((import.name.as_str(), import.bytes, &import.sha256[..16]), ("maps\\a.r8", 16, "3df45d1495c5d240"));
    assert!(World::from_toml(&text, "w.toml", &kits).unwrap_err().message().contains("without its files"));
}

#[test]
fn the_wrong_byte_order_and_a_small_image_are_warned_of() {
    let bytes = image([33, 33], |i, j| ((37.0 * i + 11.0 * j) as u16).to_be_bytes());
    let warnings = |keys: &str| bare(&format!("file = 'a.raw'\nrange = [0, 99]\n{keys}"), &bytes).warnings();
    assert!(matches!(warnings("")[..], [Warning::ByteOrder { .. }]));
    assert_eq!(warnings("byte_order = 'big'"), []);
    assert!(matches!(warnings("byte_order = 'big'\nsize = 400")[..], [Warning::BeyondImage { .. }]));
}

#[test]
fn an_automatic_layout_above_all_its_kits_is_warned_of() {
    let warnings = |range: &str| {
        let text =
            format!("auto = {{ size = 4, kits = ['forest'] }}\nelevation = {{ file = 'a.r8', range = {range} }}");
        let files = |_: &str| Ok(vec![128; 4]);
        World::from_toml_with(&text, "w.toml", &seamkit_kits::bundled(), &files).unwrap().warnings()
    };
    assert!(matches!(warnings("[0, 2000]")[..], [Warning::AboveKits { found: 990.0..1020.0, .. }]));
    assert_eq!(warnings("[0, 200]"), []);
}

#[test]
fn kits_keep_every_promise_on_imported_ground() {
    let land = |i: f32, j: f32| 90.0 + 60.0 * math::sin(i / 5.0) * math::cos(j / 7.0) + i;
    let bytes = image([40, 25], |i, j| [land(i, j) as u8]);
    let text = "pitch = 2\nrivers = 3\n[map]\nat = [156000, -156000]\nrows = '''\nRFFM\nRDFM\nRDDF'''\n\
                legend = { R = 'reef', F = 'forest', D = 'desert', M = 'medieval' }\n\
                [elevation]\nfile = 'a.r8'\npixels = [40, 25]\nsize = [700, 600]\nrange = [-60, 90]\n\
                [[density_map]]\nfile = 'a.r8'\npixels = [40, 25]\nrange = [0, 3]";
    let files = |_: &str| Ok(bytes.clone());
    let world = World::from_toml_with(text, "w.toml", &seamkit_kits::bundled(), &files).unwrap();
    let report = seamkit_checker::Checker::new().world(&world);
    assert!(report.passed(), "{report}");
    let pos = ChunkPos::new(156_001, -155_999);
    assert_eq!(world.chunk(pos).unwrap().base, world.base().heights(pos, Pitch::Two));
}

#[test]
fn each_fault_gets_its_line_and_its_mend() {
    let grey = png([4, 4], png::BitDepth::Eight, &[7; 16]);
    let elevation = |keys: &str| format!("[elevation]\n{keys}");
    let density = |keys: &str| format!("[[density_map]]\nfile = 'a.png'\n{keys}");
    let ranged = |keys: &str| elevation(&format!("file = 'a.png'\nrange = [0, 9]\n{keys}"));
    let cases: &[(String, &[u8], usize, &str)] = &[
        (elevation("file = 'missing.png'"), &grey, 3, "the world file's folder"),
        (elevation("file = 'a.png'"), &grey, 3, "`range = [0, 600]`"),
        (elevation("file = 'a.png'\nrange = [9, 0]"), &grey, 4, "must rise"),
        (elevation("file = 'a.png'\nrange = [0, 1e30]"), &grey, 4, "from -10000 to 10000"),
        (elevation("file = 'a.r16'"), &[0; 12], 3, "`pixels = [across, down]`"),
        (elevation("file = 'a.r16'\npixels = [9, 9]"), &[0; 12], 3, "correct `pixels`"),
        (elevation("file = 'a.r16'"), &[0; 2], 3, "at least 2 by 2"),
        (elevation("file = 'a.r32'"), &f32::NAN.to_le_bytes().repeat(4), 3, "every sample is a void"),
        (elevation("file = 'a.r32'"), &(-3e38_f32).to_le_bytes().repeat(4), 3, "every sample is a void"),
        (elevation("file = 'a.r32'"), &(-54_321_f32).to_le_bytes().repeat(4), 3, "no-data value"),
        (elevation("spacing = 9"), &grey, 2, "no `heights` and no `file`"),
        (elevation("heights = [[1]]\nrange = [0, 9]"), &grey, 4, "goes with `file`"),
        (ranged(""), &grey[..40], 3, "cut short"),
        (ranged("heights = [[1]]"), &grey, 5, "both `file` and `heights`"),
        (ranged("size = 9\nspacing = 9"), &grey, 6, "both `size` and `spacing`"),
        (ranged("size = 0"), &grey, 5, "above 0"),
        (ranged("spacing = -1"), &grey, 5, "`spacing` is -1, and must be a number from 0.01"),
        (ranged("size = 0.003"), &grey, 5, "0.001 m apart"),
        (ranged("detail = 3"), &grey, 5, "from 0 to 2"),
        (ranged("pixels = [4, 5]"), &grey, 5, "4 by 4"),
        (ranged("byte_order = 'big'"), &grey, 5, "is for RAW files"),
        (density("layer = 'conifer'"), &grey, 4, "did you mean `conifers`?"),
        (density("kit = 'reef'"), &grey, 4, "this world has no kit `reef`"),
        (density("range = [-1, 1]"), &grey, 4, "from 0 to 16"),
        (density("seed = 1"), &grey, 4, "top of the file"),
        ("[density_map]\nfile = 'a.png'".into(), &grey, 2, "double brackets"),
        ("elevation = 20".into(), &grey, 2, "`elevation = { heights = [[20]] }`"),
        ("elevation = 'a.png'".into(), &grey, 2, "`elevation = { file = \"a.png\""),
        ("[map.legend]\nF = { kit = 'forest', pitch = 2 }".into(), &grey, 3, "the same for all kits of a map"),
    ];
    for (text, bytes, line, words) in cases {
        let error = read(text, bytes).map(drop).expect_err(text);
        assert!(error.to_string().contains(words) && error.position().unwrap().0 == *line, "{text}\n{error}");
    }
}
