//! Heightfields, read back by each engine's own rule.

mod engines;

use std::fs;
use std::io::Cursor;

use seamkit_build::{Build, BuildError};
use seamkit_contract::prelude::*;
use seamkit_contract::{Pitch, Registry};
use seamkit_formats::{Format, HeightfieldError, TileSize};
use seamkit_raster::{ReadOptions, read_heights};
use seamkit_world::World;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::worlds::{coast, contents, dry, patchwork};

const ALL: &[Format] = &[Format::Heightmap, Format::Unity, Format::Unreal, Format::Godot];

/// A hill in the shape of an F, which no flip or turn leaves alone. It declares the reach that it is given.
struct Letter(f32);

impl Kit for Letter {
    fn describe(&self) -> Description {
        Description::new("letter", "An F").reach(self.0, 0.0)
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        let stroke = |point: Point| {
            let [x, z] = point.metres().map(|metres| metres as i32);
            matches!((x, z), (10..20, 10..54) | (10..50, 10..18) | (10..36, 28..36))
        };
        vec![Feature::new("f", move |patch| patch.each(|at| if stroke(at.point()) { 300.0 } else { 0.0 }))]
    }

    fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(0x00ff00)).over(Surface::Snow, rgb(0xffffff), ground.feature("f") * 0.0025)
    }
}

struct Built {
    folder: TempDir,
    manifest: Json,
}

/// Rows of pixels.
type Image<T> = Vec<Vec<T>>;

fn options(formats: &[Format], tile: Option<u32>) -> Build {
    let mut build = Build::default();
    (build.formats, build.preview, build.tile_size) = (formats.into(), None, tile.map(|n| TileSize::new(n).unwrap()));
    build
}

fn run(world: &World, build: &Build) -> Result<Built, BuildError> {
    let folder = TempDir::new().unwrap();
    build.run(world, folder.path(), &|_| {}).inspect_err(|_| assert!(contents(folder.path()).is_empty()))?;
    let manifest = serde_json::from_slice(&fs::read(folder.path().join("manifest.json")).unwrap()).unwrap();
    Ok(Built { folder, manifest })
}

fn build(world: &World, formats: &[Format], tile: Option<u32>) -> Built {
    run(world, &options(formats, tile)).unwrap()
}

fn load(text: &str) -> World {
    World::from_toml(text, "world.toml", &seamkit_kits::bundled()).unwrap()
}

fn numbers<const N: usize>(list: &Json) -> [f64; N] {
    std::array::from_fn(|n| list[n].as_f64().unwrap())
}

/// The height of the vertex at a place: a block's, or else the base's.
fn truth(world: &World) -> impl FnMut(f64, f64) -> f64 {
    let mut chunks = std::collections::HashMap::new();
    move |x, z| {
        let (point, pos) = (Point::new(x, z), Point::new(x, z).chunk());
        let Some(chunk) = chunks.entry(pos).or_insert_with(|| world.chunk(pos).ok()) else {
            return world.base().height_at(point).into();
        };
        let [i, j] = point.relative_to(pos.origin()).map(|metres| (metres / chunk.pitch.metres()) as usize);
        chunk.heights[j * chunk.side() + i].into()
    }
}

impl Built {
    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.folder.path().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn grey(&self, name: &str) -> Image<f32> {
        let image = read_heights(&self.bytes(name), name, &ReadOptions::default()).unwrap();
        image.samples.chunks(image.width as usize).map(Vec::from).collect()
    }

    fn pixels(&self, name: &str) -> Image<Vec<u8>> {
        let mut reader = png::Decoder::new(Cursor::new(self.bytes(name))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        let row = |row: &[u8]| row.chunks(frame.line_size / frame.width as usize).map(Vec::from).collect();
        bytes.chunks(frame.line_size).map(row).collect()
    }

    fn sheet(&self, format: &str) -> &Json {
        &self.manifest["heightfields"][format]
    }

    /// A format's tiles put together. A shared edge must be equal in both.
    fn joined<T: PartialEq + Clone>(&self, format: &str, read: impl Fn(usize, usize) -> Image<T>) -> Image<T> {
        let [columns, rows] = numbers(&self.sheet(format)["grid"]).map(|count| count as usize);
        assert!(columns > 1 && rows > 1);
        let shared = usize::from(self.sheet(format)["shared_edges"] == true);
        let append = |mut all: Vec<_>, next: Vec<_>| {
            assert!(all[all.len() - shared..] == next[..shared], "a shared row differs");
            all.extend_from_slice(&next[shared..]);
            all
        };
        let beside = |left: Image<T>, right: Image<T>| {
            assert!(left.iter().zip(&right).all(|(a, b)| a[a.len() - shared..] == b[..shared]), "a column differs");
            left.into_iter().zip(right).map(|(a, b)| [&a[..], &b[shared..]].concat()).collect()
        };
        (0..rows).map(|y| (0..columns).map(|x| read(x, y)).reduce(beside).unwrap()).reduce(append).unwrap()
    }

    fn instances(&self, format: &str) -> Vec<String> {
        let names = self.manifest["files"].as_array().unwrap().iter().map(|file| file["name"].as_str().unwrap());
        let tables = names.filter(|name| name.starts_with(&format!("{format}/instances")));
        let text = String::from_iter(tables.map(|name| String::from_utf8(self.bytes(name)).unwrap()));
        let mut rows = Vec::from_iter(text.lines().filter(|line| !line.starts_with("id,")).map(String::from));
        rows.sort();
        rows
    }
}

fn starts_with<T: PartialEq>(larger: &Image<T>, smaller: &Image<T>) -> bool {
    larger.len() >= smaller.len() && larger.iter().zip(smaller).all(|(long, short)| long.starts_with(short))
}

/// Holds each sample to the nearest step of the ground. `decode` gives its x, height and z in our frame.
fn assert_ground(world: &World, image: &Image<f32>, step: f64, decode: impl Fn(f64, f64, f64) -> [f64; 3]) {
    let mut truth = truth(world);
    for (row, values) in image.iter().enumerate() {
        for (column, &value) in values.iter().enumerate() {
            let [x, y, z] = decode(column as f64, row as f64, value.into());
            assert!((y - truth(x, z)).abs() <= step * 0.500_001, "({x}, {z}) is {y}, not {}", truth(x, z));
        }
    }
}

#[test]
fn a_flat_tile_and_a_mountain_share_one_range_and_their_edges() {
    let world = dry(Letter(300.0), [4, 3], Pitch::Two);
    let built = build(&world, &[Format::Heightmap], Some(64));
    let [low, high] = numbers(&built.manifest["height_range"]);
    assert_eq!(low as f32..=high as f32, world.height_range());
    let image = built.joined("heightmap", |x, y| built.grey(&format!("heightmap/height_x{x}_y{y}.png")));
    let step = (high - low) / 65535.0;
    assert_ground(&world, &image, step, |i, j, value| [2.0 * i, low + value * step, 2.0 * j]);
}

#[test]
fn an_f_decodes_unmirrored_by_unitys_rule() {
    let world = dry(Letter(300.0), [3, 3], Pitch::Two);
    for (tile, side, count) in [(None, 129, 1), (Some(64), 65, 4)] {
        let built = build(&world, &[Format::Unity], tile);
        let sheet = built.sheet("unity");
        let [width, height, length] = numbers(&sheet["importer"]["Terrain Size"]);
        assert_eq!((&sheet["importer"]["Resolution"], sheet["tiles"].as_array().unwrap().len()), (&json!(side), count));
        for entry in sheet["tiles"].as_array().unwrap() {
            let name = entry["heights"].as_str().unwrap().to_owned();
            let ([x, y, z], cells) = (numbers(&entry["importer"]["Position"]), f64::from(side - 1));
            assert_eq!(built.bytes(&name).len(), 2 * (side * side) as usize);
            assert_ground(&world, &built.grey(&name), height / 65536.0, |i, row, value| {
                [-(x + i / cells * width), y + value / 65536.0 * height, z + row / cells * length]
            });
            // Names count up Unity's own axes, from the world's north-east.
            assert!(tile.is_none() || name == format!("unity/height_{}_{}.raw", x / width + 2.0, z / length));
        }
        let note = String::from_utf8(built.bytes("unity/import.txt")).unwrap();
        assert!(note.contains(&format!("{width}, {height}, {length}")), "{note}");
    }
}

#[test]
fn unreals_tiles_side_by_side_are_a_valid_landscape_and_give_back_the_single_file() {
    let world = coast(0);
    let (single, tiled) = (build(&world, &[Format::Unreal], None), build(&world, &[Format::Unreal], Some(64)));
    let whole = single.grey("unreal/height.png");
    let joined = tiled.joined("unreal", |x, y| tiled.grey(&format!("unreal/height_x{x}_y{y}.png")));
    assert!(starts_with(&joined, &whole));
    for (built, image) in [(single, whole), (tiled, joined)] {
        let importer = &built.sheet("unreal")["importer"];
        let first = |key: &str| importer[key].as_str().unwrap().split('x').next().unwrap().parse::<f64>().unwrap();
        let quads = first("Section Size") * first("Sections Per Component");
        let sides = numbers::<2>(&importer["Number of Components"]).map(|count| (count * quads) as usize + 1);
        assert_eq!([image[0].len(), image.len()], sides);
        let (scale, at) = (numbers::<3>(&importer["Scale"]), numbers::<3>(&importer["Actor Location, once imported"]));
        assert_ground(&world, &image, scale[2] / 12_800.0, |i, j, value| {
            let up = at[2] + (value - 32768.0) * scale[2] / 128.0;
            [at[0] + i * scale[0], up, at[1] + j * scale[1]].map(|centimetres| centimetres / 100.0)
        });
    }
}

#[test]
fn godot_gets_whole_regions_of_exact_metres_near_and_far() {
    for at in ["-3, 1", "156249, -156250"] {
        let world = load(&format!("pitch = 2\nblock = [{{ kit = 'forest', at = [{at}], size = [2, 3] }}]"));
        let built = build(&world, ALL, None);
        let (sheet, importer) = (built.sheet("godot"), &built.sheet("godot")["tiles"][0]["importer"]);
        let (image, region) = (built.grey("godot/height.exr"), sheet["importer"]["Region Size"].as_f64().unwrap());
        let ([x, z], origin) =
            (numbers(&importer["Import Position, in Terrain3D 1.0"]), numbers::<2>(&sheet["origin"]));
        // From version 1.1, the importer multiplies the position by the spacing.
        assert_eq!(numbers(&importer["Import Position"]).map(|vertices| 2.0 * vertices), [x, z]);
        for samples in [x / 2.0, z / 2.0, image.len() as f64, image[0].len() as f64] {
            assert!(samples % region == 0.0 && samples.abs() <= 16.0 * region);
        }
        assert_eq!(origin == [0.0; 2], at == "-3, 1");
        let mut truth = truth(&world);
        for (j, row) in image.iter().enumerate() {
            let height = |i| truth(origin[0] + x + 2.0 * i as f64, origin[1] + z + 2.0 * j as f64) as f32;
            assert!(row.iter().copied().eq((0..row.len()).map(height)));
        }
    }
}

#[test]
fn godots_control_map_names_the_two_heaviest_surfaces() {
    let control = build(&dry(Letter(300.0), [1, 1], Pitch::One), &[Format::Godot], None).grey("godot/control.exr");
    let fields = |bits: u32| [bits >> 27, bits >> 22 & 31, bits >> 14 & 255, bits & 0x3fff];
    assert_eq!(fields(control[58][58].to_bits()), [0, 0, 0, 0]);
    assert_eq!(fields(control[14][14].to_bits()), [Surface::Snow as u32, Surface::Grass as u32, 64, 0]);
}

#[test]
fn the_maps_show_each_vertex_of_each_chunk() {
    let world = coast(0);
    let built = build(&world, &[Format::Heightmap], None);
    let map = |name: &str| built.pixels(&format!("heightmap/{name}.png"));
    let [splat, first, second, colour, normal, kit] = ["splat", "blend0", "blend1", "colour", "normal", "kit"].map(map);
    let (water, [low, high]) = (built.grey("heightmap/water.png"), numbers(&built.manifest["height_range"]));
    assert_eq!((kit[0].len(), kit.len()), (161, 129));
    let (corner, mut wet) = (world.extent().at, [0; 2]);
    for chunk in world.chunks().map(|pos| world.chunk(pos).unwrap()) {
        for (i, j) in (0..32).flat_map(|i| (0..32).map(move |j| (i, j))) {
            let (x, z) = ((chunk.pos.x - corner.x) as usize * 32 + i, (chunk.pos.z - corner.z) as usize * 32 + j);
            let index = j * 33 + i;
            let weights = Surface::ALL.iter().map(|&surface| chunk.surfaces[index].get(surface));
            assert!(first[z][x].iter().chain(&second[z][x]).copied().eq(weights));
            assert_eq!(splat[z][x].iter().map(|&weight| u32::from(weight)).sum::<u32>(), 255);
            assert!(splat[z][x].iter().zip(&first[z][x]).all(|(folded, own)| folded >= own));
            assert_eq!(colour[z][x], chunk.colours[index].channels());
            assert_eq!(built.sheet("heightmap")["kits"][usize::from(kit[z][x][0]) - 1], chunk.kit());
            let [east, up, south] = chunk.normals[index];
            let error = |(&code, part): (&u8, f32)| (f32::from(code) / 127.5 - 1.0 - part).abs();
            assert!(normal[z][x].iter().zip([east, -south, up]).all(|pair| error(pair) < 0.004));
            let level = low + f64::from(water[z][x]) / 65535.0 * (high - low);
            assert_eq!(water[z][x] > 0.0, chunk.is_wet(index));
            assert!(!chunk.is_wet(index) || (level - f64::from(chunk.water[index])).abs() < (high - low) / 65535.0);
            wet[usize::from(chunk.is_wet(index))] += 1;
        }
    }
    assert!(wet[0] > 100 && wet[1] > 100);
}

#[test]
fn every_map_is_the_same_in_tiles_and_each_instance_is_in_one_tile() {
    let blocks = "{ kit = 'forest', at = [0, 0], size = [2, 3] }, { kit = 'farm', at = [2, 2] }";
    let world = load(&format!("pitch = 2\nsea_level = 'none'\nblend = 'none'\nblock = [{blocks}]"));
    let (single, tiled) = (build(&world, ALL, None), build(&world, ALL, Some(64)));
    let maps = single.sheet("heightmap")["maps"].as_object().unwrap();
    for name in maps.keys().filter(|&name| name != "instances") {
        let joined = tiled.joined("heightmap", |x, y| tiled.pixels(&format!("heightmap/{name}_x{x}_y{y}.png")));
        assert!(starts_with(&joined, &single.pixels(&format!("heightmap/{name}.png"))), "{name}");
    }
    for format in ["heightmap", "unity", "unreal", "godot"] {
        assert_eq!(tiled.instances(format).len(), single.manifest["instances"]);
        assert!(tiled.instances(format) == single.instances(format));
    }

    // The density adds up to the count, less what is spread outside the image or cut off at white.
    let holds = maps["density_conifer"].as_str().unwrap();
    let white: f32 = holds.split("255 is ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    let sum: f32 = single.grey("heightmap/density_conifer.png").concat().iter().sum();
    let count = single.instances("heightmap").iter().filter(|row| row.contains(",conifer,")).count() as f32;
    assert!(count > 20.0 && (0.75..1.0).contains(&(sum / 255.0 * white * 4.0 / 10_000.0 / count)), "{sum} {count}");
}

#[test]
fn neither_threads_nor_other_formats_change_a_byte() {
    let world = coast(0);
    let on = |threads, formats: &[Format]| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| build(&world, formats, Some(64)))
    };
    let together = on(3, &[ALL, &[Format::Glb]].concat());
    for &format in ALL.iter().chain(&[Format::Glb]) {
        let alone = on(1, &[format]);
        for file in alone.manifest["files"].as_array().unwrap() {
            let name = file["name"].as_str().unwrap();
            assert!(alone.bytes(name) == together.bytes(name), "{name}");
        }
        for key in ["chunks", "instances", "edges_compared", "ground"] {
            assert_eq!(alone.manifest[key], together.manifest[key]);
        }
    }
}

#[test]
fn blocks_of_two_pitches_are_rebuilt_at_one_with_bare_base_between() {
    let world = |pitches: [u32; 2]| {
        let first = format!("{{ kit = 'forest', at = [0, 0], pitch = {}, knobs = {{ clearing = 20 }} }}", pitches[0]);
        load(&format!("sea_level = 'none'\nblock = [{first}, {{ kit = 'moon', at = [2, 0], pitch = {} }}]", pitches[1]))
    };
    let heights = |built: &Built| built.bytes("heightmap/height.png");
    let mut options = options(&[Format::Heightmap], None);
    let (mixed, fine) = (run(&world([4, 1]), &options).unwrap(), run(&world([1, 1]), &options).unwrap());
    assert!(heights(&mixed) == heights(&fine));
    assert!(heights(&build(&world([4, 1]), &[Format::Glb, Format::Heightmap], None)) == heights(&fine));
    let kits = &mixed.grey("heightmap/kit.png")[32];
    assert_eq!([63, 64, 65, 127, 128, 192].map(|x| kits[x]), [1.0, 1.0, 0.0, 0.0, 2.0, 2.0]);
    options.pitch = Some(Pitch::Two);
    assert!(heights(&run(&world([4, 1]), &options).unwrap()) == heights(&run(&world([2, 2]), &options).unwrap()));
}

#[test]
fn a_height_outside_the_range_is_an_error_that_leaves_nothing() {
    let refusal = |world: World| run(&world, &options(ALL, None)).err().unwrap().to_string();
    let honest = || dry(Letter(300.0), [1, 1], Pitch::Two);
    let (low, high) = honest().height_range().into_inner();
    let narrow = refusal(honest().with_height_range(low..=high - 250.0).unwrap());
    assert!(narrow.contains("kit `letter`") && narrow.contains(&format!("[{low}, {high}] is enough")), "{narrow}");
    let lying = refusal(dry(Letter(1.0), [1, 1], Pitch::Two));
    assert!(lying.contains("outside the height range") && lying.contains("seamkit check"), "{lying}");
}

#[test]
fn the_world_file_sets_the_range() {
    let text = |range: &str| format!("height_range = {range}\npitch = 4\nblock = [{{ kit = 'letter', at = [0, 0] }}]");
    let registry = Registry::new().with(Letter(300.0)).unwrap();
    let read = |range| World::from_toml(&text(range), "world.toml", &registry);
    let built = build(&read("[-500.5, 2000]").unwrap(), &[Format::Heightmap], None);
    assert_eq!(built.manifest["height_range"], json!([-500.5, 2000]));
    for range in ["[5, 5]", "[9, 1]", "[0, 1e9]", "[nan, 1]", "100", "[1, 2, 3]"] {
        let error = read(range).unwrap_err().to_string();
        assert!(error.contains("world.toml:1") && error.contains("height_range"), "{error}");
    }
}

#[test]
fn what_cannot_fit_is_refused_with_the_way_out() {
    let refusal = |world: &World, format, tile| match run(world, &options(&[format], tile)) {
        Err(BuildError::Heightfield(error)) => error,
        _ => panic!("{format:?} was not refused"),
    };
    let wide = load("[auto]\nsize = 200\nkits = ['forest']");
    assert!(ALL.iter().all(|&format| refusal(&wide, format, None).to_string().contains("--split")));
    assert!(refusal(&wide, Format::Godot, Some(64)).to_string().contains("--tile-size"));
    let apart = load("block = [{ kit = 'moon', at = [0, 0] }, { kit = 'moon', at = [9000, 9000] }]");
    assert!(matches!(refusal(&apart, Format::Unity, Some(64)), HeightfieldError::TooSpread { .. }));
}

#[test]
fn a_file_in_the_place_of_a_formats_folder_is_kept() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("unity"), b"mine").unwrap();
    let error = options(ALL, None).run(&coast(0), folder.path(), &|_| panic!("a chunk was built")).unwrap_err();
    assert!(error.to_string().contains("not a folder"), "{error}");
    assert_eq!(Vec::from_iter(contents(folder.path()).into_values()), [Some(b"mine".to_vec())]);
}

#[test]
fn a_world_of_mixed_pitch_has_its_edits_and_its_holes_in_every_format() {
    let world = patchwork();
    let built = build(&world, &[ALL, &[Format::Glb]].concat(), None);
    let even = world.at_pitch(Pitch::One).unwrap();
    let mut truth = truth(&even);
    let hole = |x: i32, z: i32| {
        (-80..0).contains(&x) && (-80..0).contains(&z) || (-8..8).contains(&x) && (28..36).contains(&z)
    };
    let inside = |x, z| hole(x, z) && hole(x - 1, z) && hole(x, z - 1) && hole(x - 1, z - 1);
    let [west, north] = numbers(&built.manifest["heightfields"]["godot"]["tiles"][0]["corner"]).map(|it| it as i32);
    let [heights, control] = ["godot/height.exr", "godot/control.exr"].map(|name| built.grey(name));
    let [plain, unity, unreal] =
        ["heightmap/holes.png", "unity/holes.png", "unreal/visibility.png"].map(|name| built.pixels(name));
    let turned = Vec::from_iter(unity.into_iter().rev().map(|row| Vec::from_iter(row.into_iter().rev())));
    assert!(plain == turned && plain.len() == 128 && plain[0].len() == 128);
    for (x, z) in (0..128 * 128).map(|n| (n % 128 - 64, n / 128 - 64)) {
        let [i, j, column, row] = [x + 64, z + 64, x - west, z - north].map(|it| it as usize);
        assert_eq!(heights[row][column], truth(x.into(), z.into()) as f32);
        assert_eq!(control[row][column].to_bits() & 4 == 4, inside(x, z), "{x}, {z}");
        assert_eq!(
            [plain[j][i][0], unreal[j][i][0]],
            [hole(x, z), inside(x, z)].map(|it| 255 * u8::from(it)),
            "{x}, {z}"
        );
    }
    assert_eq!(
        build(&world, &[Format::Heightmap], Some(64)).pixels("heightmap/holes_x1_y1.png")[30][7..9],
        [[255], [0]]
    );
    assert!(
        build(&world.without_edits(), &[Format::Unity], None).manifest["heightfields"]["unity"]["maps"]["holes"]
            .is_null()
    );
}
