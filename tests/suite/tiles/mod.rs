//! `seamkit check-tiles` as a command.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use seamkit::check::tiles::Picture;
use seamkit::export::{Build, Format, TileSize};
use serde_json::{Value, json};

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

/// The report on one of the folders in `cases`, which holds one set.
fn case(name: &str, code: i32) -> Value {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/tiles/cases").join(name);
    let report: Value =
        serde_json::from_slice(&check_tiles(&folder, &["--json"]).code(code).get_output().stdout).unwrap();
    assert_eq!(report["sets"].as_array().unwrap().len(), 1, "{report}");
    report
}

#[track_caller]
fn assert_findings(report: &Value, count: usize, check: &str, words: &str) {
    let findings = report["findings"].as_array().unwrap();
    let fits = |finding: &Value| finding["check"] == check && finding["message"].as_str().unwrap().contains(words);
    assert!(findings.len() == count && findings.iter().all(fits), "{report:#}");
}

#[test]
fn a_size_after_the_index_hides_no_seam() {
    let set = &case("false-pass-size-suffix", 1)["sets"][0];
    assert_eq!(json!([set["grid"], set["seams"], set["bad_seams"]]), json!([[2, 2], 4, 2]));
}

#[test]
fn tiles_named_by_kilometre_or_in_zoom_folders_pass() {
    for name in ["step-of-2", "xyz-folders"] {
        let report = case(name, 0);
        assert_eq!(json!([report["cases"], report["findings"]]), json!([4, []]), "{name}");
    }
}

#[test]
fn a_wide_overlap_a_step_in_the_sea_and_a_rim_of_zeros_get_their_own_cause() {
    assert_findings(&case("overlap-12", 1), 4, "doubled-row", "overlap by 12");
    assert_findings(&case("sea-step", 1), 1, "step", "a step of 0.1 ");
    assert_findings(&case("zero-border", 1), 1, "blank-border", "every tile has a rim of zeros, so a trench");
}

#[test]
fn ambiguous_names_exit_with_2_and_the_flag_that_settles_them() {
    let folder = tempfile::tempdir().unwrap();
    for [level, x, y] in (0..8).map(|n| [1 + n / 4, n % 2, n / 2 % 2]) {
        let grey = |n: u8| [10 * (2 * x + n % 3) + 30 * (2 * y + n / 3); 3];
        let png = Picture::new(3, 3, (0..9).map(grey).collect()).to_png();
        fs::write(folder.path().join(format!("t_{level}_{x}_{y}.png")), png).unwrap();
    }
    let refusal = check_tiles(folder.path(), &[]).code(2);
    assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains("--names \"t_*_{x}_{y}.png\""));
    check_tiles(folder.path(), &["--names", "t_*_{x}_{y}.png", "--step", "1"]).success();
    check_tiles(folder.path(), &["--names", "t_*_{x}_{y}.png", "--step", "2"]).code(2);
}
