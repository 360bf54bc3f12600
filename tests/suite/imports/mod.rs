//! Elevation files as GIS and terrain tools write them. Each folder of `cases` was made from a formula.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::cargo::cargo_bin_cmd;
use seamkit::{Elevation, Point, Warning, World};
use serde_json::Value;
use tempfile::TempDir;

fn folder(case: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/imports/cases").join(case)
}

fn world(case: &str) -> World {
    World::load(folder(case).join("world.toml"), &seamkit::kits::bundled()).unwrap_or_else(|error| panic!("{error}"))
}

/// A copy of a case with one file, under the name `file`, and with more keys for its `[elevation]`.
fn changed(case: &str, [old, file]: [&str; 2], keys: &str) -> (TempDir, PathBuf) {
    let copy = TempDir::new().unwrap();
    let (text, path) = (fs::read_to_string(folder(case).join("world.toml")).unwrap(), copy.path().join("world.toml"));
    fs::copy(folder(case).join(old), copy.path().join(file)).unwrap();
    fs::write(&path, format!("{}\n{keys}\n", text.replace(old, file))).unwrap();
    (copy, path)
}

fn changed_world(case: &str, names: [&str; 2], keys: &str) -> World {
    World::load(changed(case, names, keys).1, &seamkit::kits::bundled()).unwrap_or_else(|error| panic!("{error}"))
}

fn height(world: &World, x: f64, z: f64) -> f32 {
    world.base().height_at(Point::new(x, z)).to_num()
}

/// `base.elevation` of the manifest of a build.
fn recorded(world: &Path) -> Value {
    let out = TempDir::new().unwrap();
    cargo_bin_cmd!("seamkit").args(["build", "--no-preview", "--out"]).arg(out.path()).arg(world).assert().success();
    let mut manifest: Value = serde_json::from_slice(&fs::read(out.path().join("manifest.json")).unwrap()).unwrap();
    manifest["base"]["elevation"].take()
}

fn refusal(case: &str) -> String {
    let run = cargo_bin_cmd!("seamkit").current_dir(folder(case)).args(["query", "world.toml", "0", "0"]).assert();
    String::from_utf8_lossy(&run.code(2).get_output().stderr).into()
}

fn has_voids(world: &World) -> bool {
    world.warnings().iter().any(|warning| matches!(warning, Warning::Voids { .. }))
}

#[test]
fn every_kind_of_file_gives_the_same_slope() {
    for (case, within) in [
        ("elevation-from-tiles", 0.01),
        ("esri-ascii", 0.01),
        ("feet-vertical-crs", 0.01),
        ("grey-jpg", 1.0),
        ("nearly-grey-png", 0.01),
        ("terrain-rgb-png", 0.01),
        ("tiff-lerc", 0.01),
        ("tiff-lzma", 0.01),
        ("tiff-zstd", 0.01),
        ("void-alpha-tiff", 0.01),
        ("void-untagged-9999", 0.01),
    ] {
        let (world, plain) = (world(case), world("tiff-zstd"));
        assert!((height(&world, 0.0, 0.0) - 140.0).abs() < within, "{case}: {}", height(&world, 0.0, 0.0));
        for (x, z) in [(-96.0, 32.0), (64.0, -100.0), (120.0, 120.0)] {
            let [own, wanted] = [&world, &plain].map(|world| height(world, x, z));
            assert!((own - wanted).abs() < 5.0 * within, "{case} has {own} at {x}, {z}, and not {wanted}");
        }
        assert_eq!(has_voids(&world), case.starts_with("void"), "{case}");
    }
}

#[test]
fn units_scales_and_layers_give_the_true_spacing_and_range() {
    for (case, key, wanted) in [
        ("exr-with-layers", "range", [100.0, 316.0]),
        ("feet-compound-crs", "spacing", [3.048; 2]),
        ("feet-compound-crs", "range", [30.48, 96.32]),
        ("mercator-by-esri-code", "spacing", [5.0; 2]),
        ("scale-of-second-band", "range", [100.0, 316.0]),
        ("scale-with-vertical-crs", "range", [50.0, 266.0]),
    ] {
        let found = &recorded(&folder(case).join("world.toml"))[key];
        let is_near = |n: usize| (found[n].as_f64().unwrap() / wanted[n] - 1.0).abs() < 0.002;
        assert!(is_near(0) && is_near(1), "the {key} of {case} is {found}, and not {wanted:?}");
    }
}

#[test]
fn a_tile_that_is_left_out_is_zero_and_no_void() {
    let world = world("tiff-omitted-tiles");
    let Elevation::Grid(grid) = &world.base().settings().elevation else { panic!("it has no grid") };
    assert!(grid.rows().flatten().filter(|height| height.abs() < 0.01).count() > 100 && !has_voids(&world));
}

#[test]
fn reversed_and_exchanged_axes_lie_as_on_the_map() {
    // As stored, both rise by 1 m a column and by 3 m a row, and their samples are 10 m apart.
    for (case, [east, south]) in [("columns-run-west", [-1.0, 3.0]), ("turned-quarter", [3.0, -1.0])] {
        let world = world(case);
        let rise = |x, z| height(&world, x, z) - height(&world, 0.0, 0.0);
        let found = [rise(10.0, 0.0), rise(0.0, 10.0)];
        assert!((found[0] - east).abs() < 0.01 && (found[1] - south).abs() < 0.01, "{case} rises by {found:?}");
    }
}

#[test]
fn a_sea_that_is_a_surface_or_a_void_gets_a_floor() {
    for case in ["sea-just-under-zero", "void-is-the-sea"] {
        let world = world(case);
        assert!(height(&world, 0.0, 0.0) < -5.0 && !has_voids(&world), "{case}: {}", height(&world, 0.0, 0.0));
    }
}

#[test]
fn a_file_in_doubt_is_refused_with_a_way_out_that_works() {
    let colours = refusal("terrain-rgb-tiff");
    assert!(colours.contains("dem.tif") && colours.contains("encoding = \"terrain-rgb\""), "{colours}");
    let unpacked = changed_world("terrain-rgb-tiff", ["dem.tif"; 2], "encoding = 'terrain-rgb'");
    assert!((height(&unpacked, 0.0, 0.0) - 140.0).abs() < 0.01);

    assert!(refusal("greys-just-over-1").contains("`range = [0, 600]`"));
    assert!(height(&changed_world("greys-just-over-1", ["dem.r32"; 2], "range = [0, 600]"), 0.0, 0.0) > 100.0);

    for (case, depth, name) in [("raw-32-bit", "`.r32` for 32-bit floats", "dem.r32"), ("raw-8-bit", "`.r8`", "dem.r8")]
    {
        let message = refusal(case);
        assert!(message.contains(depth) && !message.contains("cut short"), "{message}");
        assert!(height(&changed_world(case, ["dem.raw", name], ""), 0.0, 0.0) > 50.0);
    }
}

#[test]
fn level_heights_with_no_detail_are_level_and_stand_in_the_manifest() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("world.toml");
    fs::write(&path, format!("{}detail = 0\n", include_str!("level-heights.toml"))).unwrap();
    let world = World::load(&path, &seamkit::kits::bundled()).unwrap();
    for (x, z) in [(476.0, 356.0), (0.0, 0.0), (700.0, 33.0)] {
        assert_eq!(height(&world, x, z), 60.0);
    }
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("size = 12", "size = 1")).unwrap();
    assert_eq!(recorded(&path)["heights"], serde_json::json!([[60, 60], [60, 60]]));
}
