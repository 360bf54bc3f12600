//! The flags that shape a mesh file, and what the command says of them.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

use crate::build::{FOREST, SUITED, build};

/// Expects an exit code, and gives standard error.
fn merge(folder: &TempDir, out: &str, code: i32) -> String {
    let args = ["merge", "world.toml", "--no-preview", "--out", out];
    let run = cargo_bin_cmd!("seamkit").current_dir(folder).args(args).assert().code(code);
    String::from_utf8_lossy(&run.get_output().stderr).into()
}

#[test]
fn a_far_world_or_block_is_told_its_origin_unless_it_named_one() {
    let (folder, far) = (TempDir::new().unwrap(), format!("{SUITED}{}", FOREST.replace("[0, 0]", "[150000, -9]")));
    let said = "x = 9601024 m, z = 0 m; give `--origin 150016,0`";
    let [_, messages] = build(&folder, &far, &["--no-preview"], 0);
    assert!(messages.contains(said), "{messages}");
    assert_eq!(build(&folder, &far, &["--no-preview", "--origin", "0,0"], 0)[1], "");
    assert!(build(&folder, &far, &["--shard", "1/1", "--out", "tiles"], 0)[1].contains(said));
    assert!(merge(&folder, "tiles", 0).contains("origin is the world's x = 9601024 m, z = 0 m"));

    let args = ["block", "moon", "--at", "150000,-9", "--pitch", "4", "--out", "far.obj"];
    let run = cargo_bin_cmd!("seamkit").current_dir(&folder).args(args).assert().success();
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains(said));
    assert!(fs::read_to_string(folder.path().join("far.obj")).unwrap().contains("\nv -1024 "));
}

#[test]
fn only_a_glb_that_asks_for_it_has_gpu_instances() {
    let (folder, world) = (TempDir::new().unwrap(), format!("{SUITED}{FOREST}"));
    for flags in [&["--no-preview"][..], &["--no-preview", "--gpu-instancing"]] {
        build(&folder, &world, flags, 0);
        let glb = fs::read(folder.path().join("out/world.glb")).unwrap();
        assert_eq!(String::from_utf8_lossy(&glb).contains("EXT_mesh_gpu_instancing"), flags.len() == 2);
    }
    assert!(build(&folder, &world, &["--format", "fbx", "--gpu-instancing"], 2)[1].contains("is for GLB"));
}
