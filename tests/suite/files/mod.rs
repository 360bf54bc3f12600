//! No command loses a file of the user's.
//!
//! `released/` holds what version 0.1.0 wrote for [`MOON`]: all of a build of tiles, and of a whole build the files
//! whose bytes matter.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value as Json;
use tempfile::TempDir;

const MOON: &str = "pitch = 4\n[[block]]\nkit = 'moon'\nat = [0, 0]\n";
const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/files/released");

/// A folder with `world.toml` in it.
struct Project(TempDir);

impl Project {
    fn new() -> Project {
        let project = Project(TempDir::new().unwrap());
        project.put("world.toml", MOON);
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn get(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Changes one bit, which keeps the length.
    fn alter(&self, name: &str) {
        let mut bytes = self.get(name);
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        self.put(name, bytes);
    }

    fn copy_released(&self, build: &str) {
        for entry in fs::read_dir(Path::new(RELEASED).join(build)).unwrap().map(Result::unwrap) {
            self.put(&format!("out/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
        }
    }

    /// Expects an exit code, and gives standard error.
    fn run(&self, args: &str, code: i32) -> String {
        let mut command = cargo_bin_cmd!("seamkit");
        let run = command.current_dir(&self.0).args(args.split(' ')).assert().code(code);
        String::from_utf8_lossy(&run.get_output().stderr).replace('\\', "/")
    }

    /// Checks that the command changes nothing, and names just these files and the way out.
    fn refuses(&self, args: &str, files: &[&str]) -> String {
        let before = contents(self.0.path());
        let message = self.run(args, 2);
        let named = message.lines().filter_map(|line| Some(line.strip_prefix("  ")?.split_once(": ")?.0));
        assert_eq!(Vec::from_iter(named), files, "{args}: {message}");
        assert!(message.contains("give --overwrite") && contents(self.0.path()) == before, "{args}: {message}");
        message
    }
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(contents(&path));
        }
        found.insert(path.clone(), fs::read(path).ok());
    }
    found
}

#[test]
fn a_named_file_is_replaced_only_if_it_is_of_the_outputs_kind() {
    let project = Project::new();
    project.run("build world.toml --format heightmap --tile-size 64 --pitch 0.5 --no-preview", 0);
    let block = "block moon --pitch 4 --at 0,0 --out";
    for (command, name) in [
        ("check --case knob/reef/coral --junit", "notes.toml"),
        ("check world.toml --junit", "pom.xml"),
        ("check-tiles out/heightmap --junit", "tiles.xml"),
        ("check-tiles out/heightmap --map", "map.png"),
        ("schema --out", "package.json"),
        ("preview world.toml --width 16 --out", "picture.png"),
        (block, "hill.glb"),
        (block, "hill.obj"),
        (block, "hill.fbx"),
        (block, "hill.usdz"),
    ] {
        let args = format!("{command} {name}");
        project.put(name, "{ \"mine\": true }\n");
        project.refuses(&args, &[name]);
        project.run(&format!("{args} --overwrite"), 0);
        let written = project.get(name);
        assert!(!written.starts_with(b"{ \"mine"), "{args}");
        project.run(&args, 0);
        project.put(name, "");
        project.run(&args, 0);
        assert!(project.get(name) == written, "{args}");
    }
    project.put("sheet.png", "mine");
    project.refuses("judge moon --sheet sheet.png", &["sheet.png"]);
    project.refuses("judge world.toml --sheet sheet.png", &["sheet.png"]);
    project.refuses("check --junit world.toml", &["world.toml"]);
    project.refuses("check-tiles out/heightmap --map sheet.png --junit world.toml", &["sheet.png", "world.toml"]);
    assert!(project.run("check-tiles out/heightmap --map one.png --junit ./one.png", 2).contains("two outputs"));
    assert!(!project.path("one.png").exists());
    project.refuses("preview moon --out out/heightmap/height_x0_y0.png", &["out/heightmap/height_x0_y0.png"]);
}

#[test]
fn an_input_is_never_replaced() {
    let project = Project::new();
    project.run("build world.toml --format heightmap --tile-size 64 --pitch 0.5 --no-preview", 0);
    let tile = "out/heightmap/height_x0_y0.png";
    project.put("world.toml", format!("{MOON}[elevation]\nfile = '{tile}'\nrange = [5, 40]"));
    let before = contents(project.0.path());
    for args in [
        "check world.toml --junit world.toml".into(),
        "build world.toml --format heightmap --tile-size 64 --pitch 0.5".into(),
        format!("preview world.toml --out {tile}"),
        format!("check-tiles out/heightmap --map {tile}"),
    ] {
        let message = project.run(&format!("{args} --overwrite"), 2);
        assert!(message.contains("the world imports") || message.contains("one of the tiles"), "{args}: {message}");
    }
    assert!(contents(project.0.path()) == before);
}

#[test]
fn an_obj_replaces_only_seamkits_own_mtl() {
    let (project, args) = (Project::new(), "block moon --pitch 4 --at 0,0 --out hill.obj");
    project.put("hill.mtl", "newmtl mine\n");
    project.refuses(args, &["hill.mtl"]);
    project.run(&format!("{args} --overwrite"), 0);
    project.run(args, 0);
    project.alter("hill.mtl");
    project.refuses(args, &["hill.mtl"]);
    project.put("hill.mtl", fs::read(format!("{RELEASED}/whole/world.mtl")).unwrap());
    project.run(args, 0);
}

#[test]
fn a_build_replaces_no_strangers_file_even_with_force() {
    let (project, files) = (Project::new(), ["site/world.glb", "site/preview.png", "site/manifest.json"]);
    project.put(files[0], "glTF of my own");
    project.put(files[1], "");
    project.put(files[2], r#"{ "name": "My site", "files": [{ "name": "world.glb", "bytes": 14 }] }"#);
    project.refuses("build world.toml --out site", &files);
    project.refuses("build world.toml --out site --force", &files);
    project.refuses("build world.toml --out site --split", &files[1..]);
    project.run("build world.toml --out site --shard 1/1", 0);
    project.refuses("merge world.toml --out site", &files[1..]);
    project.run("merge world.toml --out site --overwrite --no-preview", 0);
    project.refuses("build world.toml --out site", &files[..2]);
}

#[test]
fn a_folder_of_whole_files_from_before_hashes_goes_by_their_lengths() {
    let (project, args) = (Project::new(), "build world.toml --format glb,heightmap --no-preview");
    project.copy_released("whole");
    let manifest = project.get("out/manifest.json");
    for file in serde_json::from_slice::<Json>(&manifest).unwrap()["files"].as_array().unwrap() {
        project.put(&format!("out/{}", file["name"].as_str().unwrap()), vec![0; file["bytes"].as_u64().unwrap() as _]);
    }
    let glb = project.get("out/world.glb");
    project.put("out/world.glb", &glb[1..]);
    project.put("out/manifest.json", [&b"{ \"mine\": 1,"[..], &manifest[1..]].concat());
    assert!(project.refuses(args, &["out/world.glb", "out/manifest.json"]).contains("has changed since"));

    project.put("out/world.glb", glb);
    project.put("out/manifest.json", manifest);
    let warning = project.run(args, 0);
    assert!(warning.contains("older world: out/preview.png, out/world.mtl, out/world.obj;"), "{warning}");
    // From here on they go by their hashes.
    project.alter("out/preview.png");
    project.refuses("build world.toml --format obj", &["out/preview.png"]);
    project.run("build world.toml --format obj --no-preview", 0);
}

#[test]
fn shards_from_before_merge_into_the_build_of_the_world_as_it_is() {
    for world in [MOON.into(), format!("seed = 9\n{MOON}")] {
        let project = Project::new();
        project.put("world.toml", world);
        project.copy_released("tiles");
        fs::rename(project.path("out/build.seamkit"), project.path("out/shard_1_of_1.seamkit")).unwrap();
        project.run("merge world.toml --no-preview", 0);
        project.run("build world.toml --split --no-preview --no-scatter --gpu-instancing --origin 0,0 --out new", 0);
        for name in ["chunk_0_0.glb", "manifest.json"] {
            assert!(project.get(&format!("out/{name}")) == project.get(&format!("new/{name}")), "{name}");
        }
    }
}

#[test]
fn a_folder_of_tiles_from_before_goes_by_its_record() {
    let (project, args) = (Project::new(), "build world.toml --split --no-preview");
    project.put("world.toml", format!("seed = 9\n{MOON}"));
    project.copy_released("tiles");
    project.alter("out/chunk_0_0.glb");
    project.refuses(args, &["out/chunk_0_0.glb"]);
    project.alter("out/chunk_0_0.glb");
    assert!(!project.run(args, 0).contains("left"));

    // A game ships without the record.
    fs::remove_dir_all(project.path("out")).unwrap();
    project.copy_released("tiles");
    fs::remove_file(project.path("out/build.seamkit")).unwrap();
    project.run(args, 0);
}

#[test]
#[cfg(unix)]
fn a_link_stays_a_link() {
    let project = Project::new();
    project.run("build world.toml --no-preview", 0);
    fs::rename(project.path("out/world.glb"), project.path("moved.glb")).unwrap();
    std::os::unix::fs::symlink("../moved.glb", project.path("out/world.glb")).unwrap();
    project.refuses("build world.toml --no-preview", &["out/world.glb"]);

    let before = project.get("moved.glb");
    project.run("block moon --pitch 4 --at 0,0 --out out/world.glb", 0);
    assert!(project.path("out/world.glb").is_symlink() && project.get("moved.glb") != before);
}

/// `module` asks cargo for the WebAssembly, so a script stands in for cargo.
#[test]
#[cfg(unix)]
fn the_module_replaces_only_its_own_unaltered_files() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new();
    project.put("built.wasm", b"\0asm\x01\0\0\0");
    project.put("cargo", "#!/bin/sh\necho '{\"reason\": \"compiler-artifact\", \"executable\": \"built.wasm\"}'\n");
    fs::set_permissions(project.path("cargo"), fs::Permissions::from_mode(0o755)).unwrap();
    let module = |flags: &[&str], code| {
        let mut command = cargo_bin_cmd!("seamkit");
        command.current_dir(&project.0).env("CARGO", project.path("cargo")).env("CARGO_MANIFEST_DIR", project.path(""));
        let run = command.env("RUSTC", "false").args(["module", "--out", "site"]).args(flags).assert().code(code);
        String::from_utf8_lossy(&run.get_output().stderr).into_owned()
    };
    project.put("site/seamkit.wasm", b"\0asm");
    project.put("site/package.json", "{ \"name\": \"mine\" }");
    assert!(module(&[], 2).contains("site/package.json: seamkit has no record"));
    module(&["--overwrite"], 0);
    module(&[], 0);
    project.alter("site/index.js");
    assert!(module(&[], 2).contains("a file that may hold your work:\n  site/index.js: it has changed"));

    // As it was written before there was a list.
    for name in ["module.seamkit", "decoders.wasm", "decoders.js", "instance.js", "kits.js"] {
        fs::remove_file(project.path(&format!("site/{name}"))).unwrap();
    }
    for (name, bytes) in [("index.js", 5497), ("index.d.ts", 6911), ("packet.js", 872)] {
        project.put(&format!("site/{name}"), vec![b' '; bytes]);
    }
    module(&[], 0);
}
