//! A build replaces only its own unaltered files, and remembers them through any sequence of builds.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use seamkit_build::{Build, BuildError, Merge, Shard, Summary};
use seamkit_contract::{Brush, Edit, Pitch, Point};
use seamkit_formats::Format;
use seamkit_output::{Objection, OutputError};
use seamkit_world::World;
use tempfile::TempDir;

use crate::resume::config;
use crate::worlds::{Grey, contents, dry, quick_build, tile_build};

/// A row of chunks, all of whose files differ with `height`.
fn mound(chunks: u32, height: f32) -> World {
    let mut world = dry(Grey(None), [chunks, 1], Pitch::Four);
    world.add_edit(Edit::Raise { brush: Brush::circle(Point::new(0.0, 0.0), 900.0), height }).unwrap();
    world
}

fn protected(outcome: Result<Summary, BuildError>, folder: &Path) -> Vec<(String, Objection)> {
    let Err(BuildError::Output(OutputError::Protected(files))) = outcome else { panic!("{outcome:?}") };
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    files.iter().map(|file| (name(&file.path), file.objection)).collect()
}

#[test]
fn a_change_of_one_bit_protects_any_output() {
    for split in [false, true] {
        let (folder, mut build) = (TempDir::new().unwrap(), quick_build(split));
        (build.formats, build.force) = (vec![Format::Obj, Format::Unreal], true);
        build.run(&mound(2, 1.0), &folder, &|_| {}).unwrap();
        let mut outputs = contents(folder.path());
        outputs.remove(Path::new("build.seamkit"));
        for (name, bytes) in outputs.into_iter().filter_map(|(name, bytes)| Some((name, bytes?))) {
            // In the manifest this is a digit of the seed, so it stays JSON.
            let mut altered = bytes.clone();
            altered[bytes.len().min(52) - 1] ^= 1;
            fs::write(folder.path().join(&name), altered).unwrap();
            let before = contents(folder.path());
            let files = protected(build.run(&mound(2, 2.0), &folder, &|_| panic!("it began")), folder.path());
            assert_eq!(files, [(name.to_string_lossy().replace('\\', "/"), Objection::Altered)]);
            assert!(contents(folder.path()) == before);
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        build.run(&mound(2, 2.0), &folder, &|_| {}).unwrap();
    }
}

#[test]
fn a_file_that_is_saved_while_the_build_runs_stays() {
    for (split, name) in [(false, "world.glb"), (false, "preview.png"), (true, "chunk_2_0.glb")] {
        let (folder, mut build) = (TempDir::new().unwrap(), quick_build(split));
        let preview = build.preview.take();
        build.run(&mound(3, 1.0), &folder, &|_| {}).unwrap();
        build.preview = preview;
        let path = folder.path().join(name);
        let outcome = build.run(&mound(3, 2.0), &folder, &|_| fs::write(&path, "mine").unwrap());
        assert_eq!(protected(outcome, folder.path())[0].0, name);
        assert_eq!(fs::read(path).unwrap(), b"mine");
    }
}

#[test]
fn overwriting_gives_a_fresh_build_whatever_had_those_names() {
    for split in [false, true] {
        let ([used, fresh], mut build) = ([(); 2].map(|()| TempDir::new().unwrap()), quick_build(split));
        build.run(&mound(2, 1.0), &fresh, &|_| {}).unwrap();
        contents(fresh.path()).keys().for_each(|name| fs::write(used.path().join(name), "mine").unwrap());
        build.overwrite = true;
        build.run(&mound(2, 1.0), &used, &|_| {}).unwrap();
        assert!(contents(used.path()) == contents(fresh.path()));
    }
}

#[test]
fn a_build_that_stops_still_knows_the_files_that_only_the_old_manifest_listed() {
    let folder = TempDir::new().unwrap();
    quick_build(false).run(&mound(2, 1.0), &folder, &|_| {}).unwrap();
    let broken = dry(Grey(Some(Point::new(64.0, 96.0))), [2, 2], Pitch::Four);
    assert!(matches!(quick_build(true).run(&broken, &folder, &|_| {}), Err(BuildError::Edge(_))));
    assert!(!folder.path().join("manifest.json").exists());
    quick_build(false).run(&mound(2, 2.0), &folder, &|_| {}).unwrap();
}

#[test]
fn the_record_of_leftovers_goes_with_the_last_of_them() {
    let (folder, mut build) = (TempDir::new().unwrap(), quick_build(false));
    build.run(&mound(1, 1.0), &folder, &|_| {}).unwrap();
    let whole = contents(folder.path());
    let preview = build.preview.take();
    let summary = build.run(&mound(1, 2.0), &folder, &|_| {}).unwrap();
    assert!(summary.older.iter().map(|output| &output.name).eq(["preview.png"]));
    build.preview = preview;
    assert_eq!(build.run(&mound(1, 1.0), &folder, &|_| {}).unwrap().older, []);
    assert!(contents(folder.path()) == whole);
}

#[test]
fn tiles_still_resume_after_a_build_of_whole_files() {
    let (folder, tiles) = (TempDir::new().unwrap(), tile_build(&[Format::Glb]));
    tiles.run(&mound(2, 1.0), &folder, &|_| {}).unwrap();
    let record = fs::read_to_string(folder.path().join("build.seamkit")).unwrap();
    quick_build(false).run(&mound(2, 1.0), &folder, &|_| {}).unwrap();
    let after = fs::read_to_string(folder.path().join("build.seamkit")).unwrap();
    assert_eq!(record.lines().filter(|line| line.contains("\"chunk\":") && after.contains(line)).count(), 2);
}

/// One build into a shared folder: its formats, its chunks, whether it has a preview, and how it is cut.
type Step = (Vec<Format>, u32, bool, Cut);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cut {
    Whole,
    Tiles,
    Shards(u32),
}

fn step() -> impl Strategy<Value = Step> {
    let formats = prop::sample::subsequence(&[Format::Glb, Format::Obj, Format::Heightmap][..], 1..=3);
    let cut = prop::sample::select(&[Cut::Whole, Cut::Whole, Cut::Tiles, Cut::Shards(2), Cut::Shards(3)][..]);
    (formats, 1..=5_u32, any::<bool>(), cut)
}

fn run((formats, chunks, has_preview, cut): &Step, height: f32, folder: &Path) -> Summary {
    let (world, mut build): (_, Build) = (mound(*chunks, height), tile_build(formats));
    build.split = *cut != Cut::Whole;
    build.preview.take_if(|_| !has_preview);
    let &Cut::Shards(count) = cut else { return build.run(&world, folder, &|_| {}).unwrap() };
    for number in 1..=count {
        build.shard = Shard::new(number, count);
        build.run(&world, folder, &|_| {}).unwrap();
    }
    let mut merge = Merge::default();
    merge.preview = build.preview;
    merge.run(&world, folder, &|_| {}).unwrap()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_sequence_of_builds_needs_a_flag_or_leaves_a_file_unremarked(steps in prop::collection::vec(step(), 6)) {
        let folder = TempDir::new().unwrap();
        for (step, height) in steps.iter().zip(1_u8..) {
            let summary = run(step, height.into(), folder.path());
            let accounted = summary.outputs.iter().chain(&summary.older).map(|it| it.files as usize).sum::<usize>();
            let mut files = contents(folder.path());
            files.retain(|name, bytes| bytes.is_some() && name.extension().unwrap() != "seamkit");
            prop_assert_eq!(files.len(), accounted + summary.strays.len(), "{:?} in {:?}", summary, files.keys());
        }
    }
}
