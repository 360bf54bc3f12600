//! `seamkit block`, as a user runs it.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

/// Runs it in `folder`, expects an exit code, and gives standard output and standard error.
fn block(folder: &TempDir, args: &str, code: i32) -> [String; 2] {
    let run = cargo_bin_cmd!("seamkit").current_dir(folder).arg("block").args(args.split(' ')).assert().code(code);
    [&run.get_output().stdout, &run.get_output().stderr].map(|bytes| String::from_utf8_lossy(bytes).into())
}

#[test]
fn a_clearing_is_placed_clear_of_water_or_else_warned_of() {
    let folder = tempfile::TempDir::new().unwrap();
    let messages = |place: &[&str]| {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_seamkit"));
        command.current_dir(&folder).args(["block", "forest", "--out", "a.glb", "--seed", "0", "--set", "clearing=30"]);
        String::from_utf8(command.args(place).assert().success().get_output().stderr.clone()).unwrap()
    };
    // Two rivers cross the nearest chunk that suits.
    assert!(messages(&["--at", "0,0"]).contains("cuts the clearing of `forest` at (32, 32) m"));
    assert!(!messages(&[]).contains("warning") && !messages(&[]).contains("--at 0,0"));
}

#[test]
fn the_place_that_it_names_gives_the_same_block() {
    let folder = TempDir::new().unwrap();
    let [summary, note] = block(&folder, "reef --seed 7 --size 3 --out found.glb", 0);
    assert!(summary.contains("192 m of reef") && summary.contains("pitch of 2 m"), "{summary}");
    let place = &note.trim()[note.find("--at").unwrap()..];
    assert_eq!(block(&folder, &format!("reef --seed 7 --size 3 {place} --out new/named.GLB"), 0)[1], "");

    let [found, named] = ["found.glb", "new/named.GLB"].map(|name| fs::read(folder.path().join(name)).unwrap());
    assert!(found == named);
    assert_eq!(gltf::Gltf::from_slice(&found).unwrap().default_scene().unwrap().nodes().len(), 2 * 9);
    assert!(block(&folder, &format!("forest --seed 7 {place} --out sunk.glb"), 0)[1].starts_with("warning:"));
}

#[test]
fn each_option_changes_the_file() {
    let folder = TempDir::new().unwrap();
    let mut files = Vec::new();
    for option in [
        "--seed 0",
        "--seed 1",
        "--pitch 2",
        "--shading flat",
        "--set clearing=30",
        "--at -3,-1",
        "--origin -3,-1",
        "--uv-repeat 2.5",
    ] {
        block(&folder, &format!("forest {option} --out a.glb"), 0);
        let file = fs::read(folder.path().join("a.glb")).unwrap();
        assert!(!files.contains(&file), "{option}");
        files.push(file);
    }
}

#[test]
fn bad_requests_name_the_mend_and_write_nothing() {
    let folder = TempDir::new().unwrap();
    for (args, mend) in [
        ("reef --size 2 --pitch 0.5 --out a.glb", "the finest pitch that fits is 1 m"),
        ("reef --size 4 --pitch 1 --out a.glb", "the finest pitch that fits is 2 m"),
        ("reef --out a.stl", "ends in .glb, .obj, .fbx or .usdz"),
        ("reef --out a\nb.obj", "no control character"),
        ("reef --out a.obj --uv-repeat 0", "metres from 0.01"),
        ("reef --out a.obj --uv-repeat nan", "metres from 0.01"),
        ("reef --out a.fbx --origin 0.5,1", "or give `centre`"),
        ("reef --size 2 --at 156250,0 --out a.glb", "lower --at"),
        ("reff --out a.glb", "reef"),
    ] {
        let [result, message] = block(&folder, args, 2);
        assert!(result.is_empty() && message.contains(mend), "{args}: {message}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn an_edge_pitch_shares_the_budget_and_cannot_be_coarser() {
    let folder = TempDir::new().unwrap();
    let run = |flags: &str, code| block(&folder, &format!("moon --at 0,0 --size 2 --out a.glb {flags}"), code);
    assert!(run("--edge-pitch 0.5", 0)[0].contains("a pitch of 2 m (0.5 m on its edge): 14,096 ground triangles"));
    assert!(run("--edge-pitch 0.5 --pitch 1", 2)[1].contains("the finest pitch that fits is 2 m"));
    assert!(run("--edge-pitch 4 --pitch 2", 2)[1].contains("no coarser than the pitch of 2 m"));
    assert!(run("--edge-pitch 3", 2)[1].contains("0.5, 1, 2 or 4"));
}
