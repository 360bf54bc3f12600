//! Builds that are killed, run out of room, or come in shards.

#[path = "../../crates/build/tests/suite/record.rs"]
mod record;

use std::fs;
use std::process::{Command, Stdio};

use assert_cmd::cargo::{cargo_bin, cargo_bin_cmd};
use tempfile::TempDir;

use crate::build::{FOREST, REEF, build, files};

const TILES: [&str; 2] = ["--split", "--no-preview"];

/// The tiles in `out`, having checked that each is one of the finished build in `whole`.
fn whole_tiles(folder: &TempDir) -> usize {
    let names = fs::read_dir(folder.path().join("out")).unwrap().map(|entry| entry.unwrap().file_name());
    let tiles = Vec::from_iter(names.filter(|name| name.to_string_lossy().starts_with("chunk_")));
    for name in &tiles {
        let [ours, whole] = ["out", "whole"].map(|inner| fs::read(folder.path().join(inner).join(name)).unwrap());
        assert!(ours == whole, "{name:?} is torn");
    }
    assert!(!folder.path().join("out/manifest.json").exists());
    tiles.len()
}

/// Builds again, and checks that this keeps so many tiles and leaves nothing but the whole build.
fn resume(folder: &TempDir, world: &str, kept: usize) {
    let [summary, _] = build(folder, world, &TILES, 0);
    assert!(summary.contains(&format!("kept {kept} unchanged")), "{kept}: {summary}");
    assert!(files(folder, "out") == files(folder, "whole"));
}

/// Merges, expects an exit code, and gives standard output and standard error as one.
fn merge(folder: &TempDir, args: &[&str], code: i32) -> String {
    let mut command = cargo_bin_cmd!("seamkit");
    let run = command.current_dir(folder).args(["merge", "world.toml", "--no-preview"]).args(args).assert().code(code);
    String::from_utf8_lossy(&[&run.get_output().stdout[..], &run.get_output().stderr].concat()).into()
}

#[test]
fn a_killed_build_leaves_no_torn_tile_and_resumes() {
    let (folder, world) = (TempDir::new().unwrap(), FOREST.replace("[1, 2]", "32"));
    build(&folder, &world, &[&TILES[..], &["--out", "whole"]].concat(), 0);
    let mut command = Command::new(cargo_bin!("seamkit"));
    command.current_dir(&folder).args(["build", "world.toml", "--threads", "1"]).args(TILES).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    while !folder.path().join("out/chunk_3_1.glb").exists() {
        assert!(child.try_wait().unwrap().is_none(), "it ended before it was killed");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
    let mut names = fs::read_dir(folder.path().join("out")).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(names.any(|name| name.to_string_lossy().starts_with(".seamkit-")), "it left nothing to clear away");
    resume(&folder, &world, whole_tiles(&folder));
}

#[cfg(unix)]
#[test]
fn a_build_that_runs_out_of_room_says_so_and_resumes() {
    // The last tile is the only one over the limit, which shells count in blocks of 512 or 1024 bytes.
    let fine = FOREST.replace("[0, 0]", "[0, 2]").replace("[1, 2]", "1").replace("pitch = 4", "pitch = 0.5");
    let (folder, world) = (TempDir::new().unwrap(), format!("{REEF}{fine}"));
    build(&folder, &world, &[&TILES[..], &["--out", "whole"]].concat(), 0);
    let limited = "trap '' XFSZ; ulimit -f 500; exec \"$0\" build world.toml --split --no-preview";
    let run =
        Command::new("sh").current_dir(&folder).args(["-c", limited]).arg(cargo_bin!("seamkit")).output().unwrap();
    let message = String::from_utf8_lossy(&run.stderr);
    assert!(message.contains("chunk_0_2.glb") && message.contains("enough room"), "{message}");
    assert_eq!((run.status.code(), whole_tiles(&folder), files(&folder, "out").len()), (Some(2), 4, 4 + 1));
    resume(&folder, &world, 4);
}

#[test]
fn a_merge_exits_with_2_for_a_missing_shard_1_for_an_open_seam_and_0_for_the_whole() {
    let folder = TempDir::new().unwrap();
    build(&folder, REEF, &[&TILES[..], &["--out", "whole"]].concat(), 0);
    let [summary, _] = build(&folder, REEF, &["--shard", "1/2", "--out", "a"], 0);
    assert!(summary.starts_with("Built shard 1/2, with 2 chunks"), "{summary}");
    assert!(
        merge(&folder, &["a"], 2).contains("1 of 2 shards is missing or unfinished: 2; build it with `--shard 2/2`")
    );
    assert!(merge(&folder, &["a", "b"], 2).contains("cannot look for shards in b"));
    build(&folder, REEF, &["--shard", "2/2", "--out", "b"], 0);

    let path = folder.path().join("b/shard_2_of_2.seamkit");
    let record = fs::read_to_string(&path).unwrap();
    let digest = record.find("[[0,-2,1,0],\"").unwrap() + 13;
    let changed = format!("{}0{}", &record[..digest], &record[digest + 32..]);
    fs::write(&path, &changed).unwrap();
    assert!(merge(&folder, &["a", "b"], 2).contains("not as shard 2/2 wrote it"));
    fs::write(&path, record::rechecked(&changed)).unwrap();
    assert!(merge(&folder, &["a", "b"], 1).contains("do not join"));
    assert!(!folder.path().join("out").exists());

    fs::write(&path, record).unwrap();
    assert!(merge(&folder, &["a", "b"], 0).contains("4 shared edges, 2 between shards"));
    assert!(files(&folder, "out") == files(&folder, "whole"));
}
