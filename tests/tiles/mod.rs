//! `seamkit check-tiles` as a command.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use seamkit::check::tiles::Picture;
use seamkit::export::{Build, Format, TileSize};
use serde_json::Value;

fn check_tiles(folder: &Path, args: &[&str]) -> Assert {
    Command::new(env!("CARGO_BIN_EXE_seamkit")).current_dir(folder).args(["check-tiles", "."]).args(args).assert()
}

#[test]
fn check_tiles_has_the_exit_codes_and_json_of_check() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let write = |name: &str, greys: [u8; 3]| {
        let png = Picture::new(3, 3, greys.map(|grey| [grey; 3]).repeat(3)).to_png();
        fs::write(folder.join(name), png).unwrap();
    };
    let json = |code: i32| {
        let run = check_tiles(folder, &["--json", "--map", "map.png", "--junit", "tiles.xml"]).code(code);
        let report: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
        (report["passed"].as_bool().unwrap(), report["cases"].as_u64().unwrap(), report["findings"].clone())
    };
    check_tiles(folder, &[]).code(2);
    write("t_x0_y0.png", [10, 20, 30]);
    assert_eq!(json(1), (false, 0, Value::Array(vec![])));
    write("t_x1_y0.png", [30, 40, 50]);
    assert_eq!(json(0), (true, 1, Value::Array(vec![])));
    write("t_x1_y0.png", [31, 40, 50]);
    assert_eq!(json(1).2[0]["check"], "edge-differs");
    assert!(fs::read(folder.join("map.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(fs::read_to_string(folder.join("tiles.xml")).unwrap().contains("<failure"));

    let tile = fs::read(folder.join("t_x0_y0.png")).unwrap();
    check_tiles(folder, &["--map", "t_x0_y0.png"]).code(2);
    assert_eq!(fs::read(folder.join("t_x0_y0.png")).unwrap(), tile);
}

#[test]
fn our_own_tiles_pass_in_all_four_formats() {
    let folder = tempfile::tempdir().unwrap();
    let blocks = "[[block]]\nkit = 'forest'\nat = [0, 0]\nsize = [2, 4]\npitch = 2\n\
                  [[block]]\nkit = 'desert'\nat = [2, 0]\nsize = [2, 4]\npitch = 4\n";
    let world = seamkit::World::from_toml(blocks, "world.toml", &seamkit::kits::bundled()).unwrap();
    let mut build = Build::default();
    build.formats = vec![Format::Heightmap, Format::Unity, Format::Unreal, Format::Godot];
    (build.tile_size, build.preview, build.scatter) = (TileSize::new(64), None, false);
    build.run(&world, &folder, &|_| {}).unwrap();
    for (format, edges) in [("heightmap", "shared"), ("unity", "shared"), ("unreal", "separate"), ("godot", "separate")]
    {
        let run = check_tiles(&folder.path().join(format), &["--json", "--edges", edges, "--rows", "down"]).success();
        let report: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
        assert!(report["cases"].as_u64() >= Some(4) && report["findings"] == Value::Array(vec![]), "{report}");
    }
}
