//! `seamkit build`, as a user runs it.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

pub(crate) const SUITED: &str = "elevation = \"map\"\n";
pub(crate) const REEF: &str = "[[block]]\nkit = \"reef\"\nat = [-2, 0]\nsize = 2\npitch = 4\n";
pub(crate) const FOREST: &str = "[[block]]\nkit = \"forest\"\nat = [0, 0]\nsize = [1, 2]\npitch = 4\n";

/// Builds `world` in `folder`, expects an exit code, and gives standard output and standard error.
pub(crate) fn build(folder: &TempDir, world: &str, args: &[&str], code: i32) -> [String; 2] {
    fs::write(folder.path().join("world.toml"), format!("seed = 7\n{world}")).unwrap();
    let run =
        cargo_bin_cmd!("seamkit").current_dir(folder).args(["build", "world.toml"]).args(args).assert().code(code);
    [&run.get_output().stdout, &run.get_output().stderr].map(|bytes| String::from_utf8_lossy(bytes).into())
}

/// The name and the bytes of each file in a folder, by name.
pub(crate) fn files(folder: &TempDir, inner: &str) -> Vec<(String, Vec<u8>)> {
    let file = |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap());
    let mut files: Vec<_> = fs::read_dir(folder.path().join(inner)).unwrap().map(Result::unwrap).map(file).collect();
    files.sort();
    files
}

#[test]
fn it_writes_the_same_four_files_whatever_the_threads_and_the_order() {
    let folder = TempDir::new().unwrap();
    let [summary, messages] = build(&folder, &format!("{SUITED}{REEF}{FOREST}"), &["--threads", "1"], 0);
    assert!(summary.contains("6 chunks in 2 blocks") && summary.contains("7 shared edges"), "{summary}");
    assert_eq!(messages, "");
    let first = files(&folder, "out");
    assert!(first.iter().map(|(name, _)| name).eq(["atlas.json", "manifest.json", "preview.png", "world.glb"]));
    assert!(first[2].1.starts_with(b"\x89PNG"));

    build(&folder, &format!("{SUITED}{FOREST}{REEF}"), &["--threads", "3", "--format", "glb,glb", "--out", "a/b"], 0);
    assert!(files(&folder, "a/b") == first);
}

#[test]
fn split_and_flat_give_a_faceted_file_a_chunk() {
    let folder = TempDir::new().unwrap();
    build(&folder, REEF, &["--split", "--shading", "flat"], 0);
    let files = files(&folder, "out");
    assert_eq!((files.len(), files[2].0.as_str()), (1 + 4 + 3, "chunk_-1_0.glb"));
    let chunk = gltf::Gltf::from_slice(&files[2].1).unwrap();
    let ground = chunk.meshes().next().unwrap().primitives().next().unwrap();
    assert_eq!(ground.get(&gltf::Semantic::Positions).unwrap().count(), 16 * 16 * 6);
}

#[test]
fn refusals_name_the_mend_and_write_nothing() {
    let folder = TempDir::new().unwrap();
    let vast = REEF.replace("size = 2", "size = 100").replace("pitch = 4", "pitch = 0.5");
    for (world, args, mend) in [
        (vast.as_str(), &[][..], "--split"),
        (&REEF.replace("reef", "reff"), &[], "reef"),
        ("[auto]\nsize = 200000\nkits = ['reef']", &["--split"], "choose a smaller part with --region"),
        (REEF, &["--format", "gbl"], "glb"),
        (REEF, &["--threads", "0"], "--threads"),
        (REEF, &["--shard", "0/4"], "counts from 1"),
        (REEF, &["--shard", "5/4"], "counts from 1"),
        (REEF, &["--shard", "-1"], "such as 1/4"),
        (REEF, &["--out", "world.toml"], "not a folder"),
    ] {
        let [result, message] = build(&folder, world, args, 2);
        assert!(result.is_empty() && message.contains(mend), "{args:?}: {message}");
        assert_eq!(files(&folder, "").len(), 1);
    }
}

#[test]
fn a_reef_on_a_hill_is_built_with_a_warning() {
    let [_, message] = build(&TempDir::new().unwrap(), REEF, &[], 0);
    assert!(message.starts_with("warning: `reef` suits") && message.contains("elevation = \"map\""), "{message}");
}

#[test]
fn pinned_elevation_builds_the_same_files_and_the_manifest_says_who_holds_each_chunk() {
    let folder = TempDir::new().unwrap();
    let map = "pitch = 4\nblend = 'none'\n[map]\nrows = '''\nRF.\nRRF'''\nlegend = { R = 'reef', F = 'forest', '.' = 'none' }";
    build(&folder, map, &[], 0);
    let table = cargo_bin_cmd!("seamkit").current_dir(&folder).args(["elevation", "world.toml"]).assert().success();
    let table = String::from_utf8_lossy(&table.get_output().stdout);
    build(&folder, &format!("{map}{table}"), &["--out", "pinned"], 0);
    let derived = files(&folder, "out");
    assert!(derived == files(&folder, "pinned"));

    let manifest: serde_json::Value = serde_json::from_slice(&derived[1].1).unwrap();
    assert_eq!(manifest["owners"], serde_json::json!([[0, 1, null], [0, 0, 2]]));
    assert_eq!([&manifest["layout"], &manifest["blend"], &manifest["blocks"][2]["kit"]], ["map", "none", "forest"]);
    assert_eq!(manifest["base"]["elevation"]["spacing"], serde_json::json!([64, 64]));
    assert_eq!(manifest["base"]["rivers"]["amount"], 1);
}

#[test]
fn a_heightfield_never_replaces_the_image_that_its_world_imports() {
    let folder = TempDir::new().unwrap();
    build(&folder, FOREST, &["--format", "heightmap"], 0);
    fs::remove_file(folder.path().join("out/manifest.json")).unwrap();
    let before = files(&folder, "out/heightmap");
    let world = format!("{FOREST}[elevation]\nfile = 'out/heightmap/height.png'\nrange = [5, 40]");
    let [_, messages] = build(&folder, &world, &["--format", "heightmap"], 2);
    assert!(messages.contains("height.png is the world file or one that the world imports"), "{messages}");
    assert!(files(&folder, "out/heightmap") == before);
}

#[test]
fn it_warns_of_a_changed_old_tile_and_of_places_given_in_metres() {
    let folder = TempDir::new().unwrap();
    let [_, messages] = build(&folder, &format!("{SUITED}{REEF}{FOREST}"), &["--split"], 0);
    assert_eq!(messages, "");
    fs::write(folder.path().join("out/chunk_-1_0.glb"), "mine").unwrap();
    let [summary, messages] =
        build(&folder, &format!("{FOREST}{}", FOREST.replace("[0, 0]", "[640, 0]")), &["--split"], 0);
    assert!(summary.contains("removed 3 old tiles"), "{summary}");
    assert!(messages.contains("left 1 file") && messages.contains("chunk_-1_0.glb"), "{messages}");
    assert!(messages.contains("chunks of 64 m, not metres"), "{messages}");
}
