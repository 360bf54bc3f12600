//! Builds in shards, and their merging.

use std::fs;
use std::path::Path;

use seamkit_build::{Build, BuildError, Merge, MergeError, Shard, Summary};
use seamkit_contract::{Brush, ChunkPos, Edit, Pitch, Point};
use seamkit_formats::{Format, Origin, UvRepeat};
use seamkit_world::{Shading, World};
use tempfile::TempDir;

use crate::record::rechecked;
use crate::worlds::{Grey, coast, contents, dry, large_coast, patchwork, tile_build};

fn shard(build: &Build, world: &World, [number, count]: [u32; 2], folder: &Path) -> Summary {
    let mut build = build.clone();
    (build.shard, build.split) = (Shard::new(number, count), false);
    build.run(world, folder, &|_| {}).unwrap()
}

fn merge(world: &World, from: &[TempDir], folder: &Path) -> Result<Summary, MergeError> {
    let (mut merge, build) = (Merge::default(), tile_build(&[]));
    (merge.preview, merge.program) = (build.preview, build.program);
    merge.from = from.iter().map(|folder| folder.path().into()).collect();
    merge.run(world, folder, &|_| {})
}

/// The error of a merge, having checked that it changed nothing.
fn refusal(world: &World, folder: &TempDir) -> MergeError {
    let before = contents(folder.path());
    let error = merge(world, &[], folder.path()).unwrap_err();
    assert!(contents(folder.path()) == before);
    error
}

/// A folder with both shards of 2 by 2 grey chunks.
fn halves(kits: [Grey; 2]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (number, kit) in (1..).zip(kits) {
        shard(&tile_build(&[Format::Glb]), &dry(kit, [2, 2], Pitch::Four), [number, 2], folder.path());
    }
    folder
}

fn grey() -> World {
    dry(Grey(None), [2, 2], Pitch::Four)
}

#[test]
fn merged_shards_are_the_whole_build_from_one_folder_or_from_many() {
    let mut meshes = tile_build(&[Format::Glb, Format::Instances]);
    (meshes.lod, meshes.shading) = (true, Shading::Flat);
    (meshes.mesh.origin, meshes.mesh.uv_repeat) = (Origin::Centre, UvRepeat::new(0.3).unwrap());
    let mut fields = tile_build(&[Format::Heightmap, Format::Unity, Format::Unreal, Format::Godot]);
    (fields.pitch, fields.mesh.origin) = (Some(Pitch::One), Origin::Chunk(ChunkPos::new(-1, 2)));
    let mut both = tile_build(&[Format::Obj, Format::Unity]);
    both.scatter = false;
    for (world, build, count) in [(coast(0), meshes, 3), (coast(0), fields, 2), (patchwork(), both, 5)] {
        let [whole, shared, gathered] = [(); 3].map(|()| TempDir::new().unwrap());
        let expected = build.run(&world, &whole, &|_| {}).unwrap();
        let apart = Vec::from_iter((0..count).map(|_| TempDir::new().unwrap()));
        std::thread::scope(|scope| {
            for (number, own) in (1..).zip(&apart) {
                let (build, world) = (&build, &world);
                for folder in [shared.path(), own.path()] {
                    scope.spawn(move || shard(build, world, [number, count], folder));
                }
            }
        });
        for (from, folder) in [(&[][..], &shared), (&apart, &gathered)] {
            let summary = merge(&world, from, folder.path()).unwrap();
            assert!(summary.outputs == expected.outputs && summary.edges_between_shards > 0, "{summary:?}");
            let mut merged = contents(folder.path());
            merged.retain(|name, _| !name.to_string_lossy().starts_with("shard_"));
            assert!(merged == contents(whole.path()), "{:?}", build.formats);
        }
    }
}

#[test]
fn the_merged_preview_of_a_large_world_is_the_whole_builds() {
    let (world, build) = (large_coast(), tile_build(&[Format::Instances]));
    let [whole, merged] = [(); 2].map(|()| TempDir::new().unwrap());
    build.run(&world, &whole, &|_| {}).unwrap();
    // A shard for a larger picture leaves the merge to make its sketches.
    let mut larger = build.clone();
    larger.preview = None;
    shard(&build, &world, [1, 2], merged.path());
    shard(&larger, &world, [2, 2], merged.path());
    merge(&world, &[], merged.path()).unwrap();
    let [whole, merged] = [whole, merged].map(|folder| fs::read(folder.path().join("preview.png")).unwrap());
    assert!(whole == merged);
}

#[test]
fn shards_share_the_chunks_evenly_and_may_be_empty() {
    let folder = TempDir::new().unwrap();
    let chunks = [1, 2, 3, 4, 5].map(|n| shard(&tile_build(&[Format::Glb]), &grey(), [n, 5], folder.path()).chunks);
    assert_eq!(chunks, [0, 1, 1, 1, 1]);
    assert!(!folder.path().join("manifest.json").exists());
    assert_eq!(merge(&grey(), &[], folder.path()).unwrap().edges_between_shards, 4);
}

#[test]
fn shards_are_squares_and_not_strips() {
    let (world, folder) = (dry(Grey(None), [8, 8], Pitch::Four), TempDir::new().unwrap());
    for number in 1..=16 {
        assert_eq!(shard(&tile_build(&[Format::Glb]), &world, [number, 16], folder.path()).edges_compared, 4);
    }
    assert_eq!(merge(&world, &[], folder.path()).unwrap().edges_between_shards, 2 * 3 * 8);
}

#[test]
fn a_shard_reads_the_records_of_others_only_for_a_tile_that_it_does_not_know() {
    let (folder, build) = (halves([Grey(None), Grey(None)]), tile_build(&[Format::Glb]));
    // In a taller world, the first shard takes over the second's tiles.
    assert_eq!(shard(&build, &dry(Grey(None), [2, 4], Pitch::Four), [1, 2], folder.path()).chunks, 4);
    fs::write(folder.path().join("shard_2_of_2.seamkit"), "unreadable").unwrap();
    assert_eq!(shard(&build, &dry(Grey(None), [2, 4], Pitch::Four), [1, 2], folder.path()).written, 0);
}

#[test]
fn one_step_on_the_line_between_two_shards_fails_the_merge() {
    let at = Point::new(32.0, 64.0);
    let folder = halves([Grey(Some(at)), Grey(Some(at))]);
    let error = refusal(&dry(Grey(Some(at)), [2, 2], Pitch::Four), &folder);
    let MergeError::Build(BuildError::Edge(edge)) = error else { panic!("{error}") };
    assert_eq!((edge.at, edge.quantity), (at, "height"));

    // Here only one machine had the faulty kit, and the one that merges does not.
    let error = refusal(&grey(), &halves([Grey(None), Grey(Some(at))]));
    assert!(matches!(error, MergeError::Build(BuildError::Mismatch { .. })), "{error}");
}

#[test]
fn the_shared_row_of_two_heightfield_tiles_is_compared_too() {
    let (folder, mut build) = (TempDir::new().unwrap(), tile_build(&[Format::Glb, Format::Heightmap]));
    build.tile_size = seamkit_formats::TileSize::new(64);
    let world = dry(Grey(None), [8, 1], Pitch::Four);
    for number in [1, 2] {
        shard(&build, &world, [number, 2], folder.path());
    }
    let path = folder.path().join("shard_2_of_2.seamkit");
    let mut record = fs::read_to_string(&path).unwrap();
    let digest = record.find("[[1,1,0,1],\"").unwrap() + 12;
    record.replace_range(digest..digest + 32, "0");
    fs::write(path, rechecked(&record)).unwrap();
    let error = refusal(&world, &folder).to_string();
    assert!(error.starts_with("heightmap/height_x0_y0.png and heightmap/height_x1_y0.png do not join"), "{error}");
}

#[test]
fn missing_unfinished_and_mixed_shards_are_named() {
    let (folder, build) = (TempDir::new().unwrap(), tile_build(&[Format::Glb]));
    assert!(matches!(refusal(&grey(), &folder), MergeError::NoShards(_)));
    for number in [1, 3] {
        shard(&build, &grey(), [number, 4], folder.path());
    }
    let path = folder.path().join("shard_3_of_4.seamkit");
    let record = fs::read(&path).unwrap();
    fs::write(path, &record[..record.len() - 9]).unwrap();
    let error = refusal(&grey(), &folder).to_string();
    assert!(error.starts_with("3 of 4 shards are missing or unfinished: 2, 3, 4; build each"), "{error}");

    let folder = halves([Grey(None), Grey(None)]);
    for number in [1, 2] {
        let old = fs::File::options().append(true).open(folder.path().join(format!("shard_{number}_of_2.seamkit")));
        old.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    shard(&build, &grey(), [1, 3], folder.path());
    assert!(refusal(&grey(), &folder).to_string().contains("shards of 2 do not mix"));
    for number in [2, 3] {
        assert_eq!(shard(&build, &grey(), [number, 3], folder.path()).written, 0);
    }
    merge(&grey(), &[], folder.path()).unwrap();
    assert!(!folder.path().join("shard_1_of_2.seamkit").exists());
}

#[test]
fn shards_of_another_world_or_other_options_are_refused() {
    let (folder, mut edited, mut build) = (halves([Grey(None), Grey(None)]), grey(), tile_build(&[Format::Glb]));
    edited.add_edit(Edit::Hole(Brush::circle(Point::new(9.0, 9.0), 4.0))).unwrap();
    for other in [edited, dry(Grey(None), [2, 3], Pitch::Four), dry(Grey(None), [2, 2], Pitch::Two)] {
        assert!(matches!(refusal(&other, &folder), MergeError::OtherWorld { .. }));
    }
    build.lod = true;
    shard(&build, &grey(), [2, 2], folder.path());
    assert!(refusal(&grey(), &folder).to_string().contains("a different --lod (not given and given)"));
}

#[test]
fn later_shards_of_another_world_do_not_hide_a_whole_set() {
    let (folder, other, build) =
        (halves([Grey(None), Grey(None)]), TempDir::new().unwrap(), tile_build(&[Format::Glb]));
    for number in [1, 2, 3] {
        shard(&build, &dry(Grey(None), [3, 1], Pitch::Four), [number, 3], other.path());
    }
    let mut merge = Merge::default();
    (merge.from, merge.preview) = (vec![other.path().into()], None);
    assert_eq!(merge.run(&grey(), &folder, &|_| {}).unwrap().chunks, 4);
}

#[test]
fn a_damaged_tile_or_record_is_refused_and_its_shard_mends_it() {
    let folder = halves([Grey(None), Grey(None)]);
    let flip = |mut bytes: Vec<u8>| {
        bytes[700] ^= 1;
        bytes
    };
    let drop_a_line = |bytes: Vec<u8>| {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n').enumerate();
        lines.filter(|&(n, _)| n != 1).flat_map(|(_, line)| line.to_vec()).collect()
    };
    let rename_a_key = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap().replacen("\"facts\"", "\"factz\"", 1).into();
    let record = "shard_2_of_2.seamkit";
    for (name, damage) in
        [("chunk_1_1.glb", flip as fn(Vec<u8>) -> Vec<u8>), (record, drop_a_line), (record, rename_a_key)]
    {
        let file = folder.path().join(name);
        fs::write(&file, damage(fs::read(&file).unwrap())).unwrap();
        let error = refusal(&grey(), &folder);
        assert!(
            matches!(&error, MergeError::Damaged { shard, path, .. } if *path == file && shard.number() == 2),
            "{error}"
        );
        let mut build = tile_build(&[Format::Glb]);
        build.overwrite = name != record;
        shard(&build, &grey(), [2, 2], folder.path());
        merge(&grey(), &[], folder.path()).unwrap();
    }
}

#[test]
fn the_merge_removes_what_the_shards_of_a_larger_world_left() {
    let (folder, small) = (halves([Grey(None), Grey(None)]), dry(Grey(None), [2, 1], Pitch::Four));
    for number in [1, 2] {
        assert_eq!(shard(&tile_build(&[Format::Glb]), &small, [number, 2], folder.path()).removed, 0);
    }
    assert_eq!(merge(&small, &[], folder.path()).unwrap().removed, 2);
    assert!(!folder.path().join("chunk_0_1.glb").exists());
}
