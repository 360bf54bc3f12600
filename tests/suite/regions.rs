//! `--region` and the contract's version, end to end.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use seamkit::{ChunkPos, Extent, World, kits};
use serde_json::{Value, json};

const ENDLESS: &str = "contract = 2\npitch = 4\n\n[land]\nscale = 0.5\nsea = 0\n\n\
                       [auto]\nsize = 'endless'\nkits = ['seabed', 'grassland', 'forest', 'alpine']\n";

fn run(folder: &Path, args: &str) -> Assert {
    Command::new(env!("CARGO_BIN_EXE_seamkit")).current_dir(folder).args(args.split(' ')).assert()
}

fn folder_with(world: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("w.toml"), world).unwrap();
    folder
}

fn refusal(folder: &Path, args: &str) -> String {
    String::from_utf8(run(folder, args).code(2).get_output().stderr.clone()).unwrap()
}

#[test]
fn a_region_has_the_whole_worlds_bits_and_only_its_own_chunks() {
    let map = "pitch = 4\n[map]\nrows = '''F F .\nF D D'''\nlegend = { F = 'forest', D = 'desert', '.' = 'none' }";
    let asked = Extent::new(ChunkPos::new(1, 0), [3, 2]);
    for (text, count) in [(ENDLESS, 6), (map, 3)] {
        let whole = World::from_toml(text, "w.toml", &kits::bundled()).unwrap();
        let region = whole.region(asked).unwrap();
        assert_eq!(region.chunk_count(), Ok(count));
        assert!(region.chunks().all(|pos| asked.contains(pos) && region.chunk(pos) == whole.chunk(pos)));
        assert!(whole.contains(ChunkPos::new(0, 0)) && !region.contains(ChunkPos::new(0, 0)));
        assert!(region.region(Extent::new(ChunkPos::new(0, 0), [1, 2])).is_none());
    }
}

#[test]
fn the_shards_of_a_region_merge_into_the_tiles_of_a_larger_one() {
    let folder = folder_with(ENDLESS);
    let (folder, small) = (folder.path(), "--region -64,0,64,64 --no-preview --out small");
    run(folder, "build w.toml --region 256 --split --no-preview --out large").success();
    for shard in ["1/2", "2/2"] {
        run(folder, &format!("build w.toml {small} --shard {shard}")).success();
    }
    assert!(refusal(folder, "merge w.toml --out small").contains("the --region that it was built with"));
    run(folder, &format!("merge w.toml {small}")).success();
    for name in ["chunk_-1_0.glb", "chunk_0_0.glb"] {
        let [small, large] = ["small", "large"].map(|out| fs::read(folder.join(out).join(name)).unwrap());
        assert!(small == large, "{name}");
    }
    let manifest: Value = serde_json::from_slice(&fs::read(folder.join("small/manifest.json")).unwrap()).unwrap();
    assert_eq!((&manifest["contract"], &manifest["chunks"]), (&json!(2), &json!(2)));
    assert_eq!(manifest["extent"], json!({ "at": [-1, 0], "size": [2, 1], "region": true }));
    let land = json!({ "scale": 0.5, "mountains": 0.5, "sea": 0, "temperature": 15, "moisture": 0.5 });
    assert_eq!(manifest["base"]["land"], land);

    // The same file in another version is another world.
    fs::write(folder.join("w.toml"), "pitch = 4\nauto = { size = 'endless', kits = ['forest'] }").unwrap();
    run(folder, &format!("build w.toml {small} --shard 1/1")).success();
    fs::write(folder.join("w.toml"), "contract = 2\npitch = 4\nauto = { size = 'endless', kits = ['forest'] }")
        .unwrap();
    assert!(refusal(folder, &format!("merge w.toml {small}")).contains("another world"));
}

#[test]
fn a_picture_from_afar_follows_the_seed_and_not_the_threads() {
    let folder = folder_with(ENDLESS);
    let picture = |more: &str| {
        run(folder.path(), &format!("preview w.toml --out a.png --region 6km --width 64 {more}")).success();
        fs::read(folder.path().join("a.png")).unwrap()
    };
    let plain = picture("--threads 1");
    assert!(plain == picture("--threads 3") && plain != picture("--seed 2"));
}

#[test]
fn what_a_version_or_a_world_does_not_have_is_refused_with_the_way_out() {
    let block = "[[block]]\nkit = 'forest'\nat = [0, 0]\n";
    for (world, args, words) in [
        (format!("[land]\nscale = 1\n{block}"), "build w.toml", "write `contract = 2` at the top"),
        (block.replace("forest", "alpine"), "build w.toml", "kit `alpine` needs contract 2"),
        (ENDLESS.replace("contract = 2", "contract = 1"), "build w.toml", "this world is of contract 1"),
        (ENDLESS.replace("0.5", "5"), "build w.toml", "from 0.05 to 4"),
        (format!("contract = 2\nscale = 1\n{block}"), "build w.toml", "under `[land]`"),
        (format!("{ENDLESS}\n[elevation]\nheights = [[1, 9]]"), "build w.toml", "over an endless world"),
        (format!("contract = 2\nland.sea = 0.2\nelevation = 'map'\n{block}"), "build w.toml", "2:12: `land.sea` does"),
        (format!("contract = 2\nland.mountains = 1\nelevation.heights = [[9]]\n{block}"), "build w.toml", "remove it"),
        (ENDLESS.into(), "build w.toml --region 70km", "a square of 65 km"),
        (block.into(), "build w.toml --region 64@5km,0", "holds no chunk of the world"),
        (block.into(), "judge w.toml --contract 2", "names its own"),
        (block.into(), "preview forest --region 1km --out a.png", "--region is for a world"),
        (block.into(), "block alpine --contract 1 --out a.glb", "give `--contract 2`"),
    ] {
        let said = refusal(folder_with(&world).path(), args);
        assert!(said.contains(words), "{args}: {said}");
    }
}
