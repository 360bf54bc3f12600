//! Builds of tiles into a folder that an earlier build has used.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use proptest::prelude::*;
use proptest::test_runner::{FileFailurePersistence, RngSeed};
use seamkit_build::{Build, BuildError, Summary};
use seamkit_contract::prelude::{Description, Feature, Ground, Kit, Knobs, Paint, Surface, rgb};
use seamkit_contract::{Brush, Edit, Pitch, Point};
use seamkit_formats::{Format, TileSize};
use seamkit_output::OutputError;
use seamkit_world::World;
use tempfile::TempDir;

use crate::record::rechecked;
use crate::worlds::{Grey, contents, dry, tile_build};

/// Ground of one colour, which counts the chunks that it shapes. Its name and version never change.
struct Counted(u32, Arc<AtomicUsize>);

impl Kit for Counted {
    fn describe(&self) -> Description {
        Description::new("counted", "Bare ground")
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        let calls = self.1.clone();
        vec![Feature::new("none", move |patch| {
            calls.fetch_add(1, Relaxed);
            patch.each(|_| 0.0)
        })]
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Rock, rgb(self.0))
    }
}

fn plain(formats: &[Format]) -> Build {
    let mut build = tile_build(formats);
    build.preview = None;
    build
}

fn run(build: &Build, world: &World, folder: impl AsRef<Path>) -> Summary {
    build.run(world, folder, &|_| {}).unwrap()
}

fn fresh(build: &Build, world: &World) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let folder = TempDir::new().unwrap();
    run(build, world, &folder);
    contents(folder.path())
}

fn grey(size: [u32; 2]) -> World {
    dry(Grey(None), size, Pitch::Four)
}

#[test]
fn only_what_changed_or_went_missing_is_built_again() {
    let (folder, calls, mut build) = (TempDir::new().unwrap(), Arc::new(AtomicUsize::new(0)), plain(&[Format::Glb]));
    build.overwrite = true;
    let mut world = dry(Counted(0x808080, calls.clone()), [4, 3], Pitch::Four);
    let again = |world: &World| {
        calls.store(0, Relaxed);
        let summary = run(&build, world, &folder);
        (calls.load(Relaxed), summary.written, summary.kept)
    };
    assert_eq!(again(&world), (12, 14, 0));
    assert_eq!(again(&world), (0, 0, 14));

    fs::remove_file(folder.path().join("chunk_0_0.glb")).unwrap();
    let mut bytes = fs::read(folder.path().join("chunk_1_2.glb")).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(folder.path().join("chunk_1_2.glb"), bytes).unwrap();
    assert_eq!(again(&world), (2, 3, 11));

    world.add_edit(Edit::Raise { brush: Brush::circle(Point::new(96.0, 96.0), 8.0), height: 2.0 }).unwrap();
    assert_eq!(again(&world), (1, 2, 12));
    assert!(contents(folder.path()) == fresh(&build, &world));
}

#[test]
fn an_unchanged_world_builds_no_chunk_for_its_heightfields_or_its_preview() {
    let (folder, calls) = (TempDir::new().unwrap(), Arc::new(AtomicUsize::new(0)));
    let world = dry(Counted(0x808080, calls.clone()), [6, 2], Pitch::Four);
    let build = tile_build(&[Format::Obj, Format::Heightmap]);
    let first = run(&build, &world, &folder);
    calls.store(0, Relaxed);
    let second = run(&build, &world, &folder);
    assert_eq!((calls.load(Relaxed), second.written, second.kept), (0, 0, first.written));
}

#[test]
fn the_preview_of_a_large_world_builds_only_its_border_again() {
    let (folder, calls, build) = (TempDir::new().unwrap(), Arc::new(AtomicUsize::new(0)), tile_build(&[Format::Glb]));
    let world = dry(Counted(0x808080, calls.clone()), [16, 16], Pitch::Four);
    run(&build, &world, &folder);
    let whole = contents(folder.path());
    fs::remove_file(folder.path().join("preview.png")).unwrap();
    calls.store(0, Relaxed);
    run(&build, &world, &folder);
    assert_eq!(calls.load(Relaxed), 4 * 15);
    assert!(contents(folder.path()) == whole);
}

#[test]
fn a_kit_whose_code_changed_is_built_again_though_its_version_is_the_same() {
    let [old, new] = [0x808080, 0x208020].map(|colour| dry(Counted(colour, Arc::default()), [2, 1], Pitch::Four));
    for (programs, force) in [([None, None], false), ([Some("a"), Some("b")], false), ([Some("a"), Some("a")], true)] {
        let (folder, mut build) = (TempDir::new().unwrap(), plain(&[Format::Glb]));
        build.program = programs[0].map(String::from);
        run(&build, &old, &folder);
        (build.program, build.force) = (programs[1].map(String::from), force);
        // The atlas is the same, so only force writes it again.
        assert_eq!(run(&build, &new, &folder).written, 3 + u64::from(force));
        assert!(contents(folder.path()) == fresh(&build, &new));
        assert_eq!(run(&build, &new, &folder).written, if force { 4 } else { 0 });
    }
}

#[test]
fn a_smaller_world_removes_only_our_own_unchanged_tiles_of_its_formats() {
    let folder = TempDir::new().unwrap();
    let exists = |name: &str| folder.path().join(name).exists();
    run(&plain(&[Format::Glb, Format::Obj]), &grey([4, 1]), &folder);
    for mine in ["chunk_2_0.glb", "chunk_9_9.glb"] {
        fs::write(folder.path().join(mine), "mine").unwrap();
    }
    let summary = run(&plain(&[Format::Glb]), &grey([2, 1]), &folder);
    assert_eq!((summary.removed, summary.strays), (1, ["chunk_2_0.glb", "chunk_9_9.glb"].map(String::from).into()));
    assert_eq!(
        ["chunk_2_0.glb", "chunk_3_0.glb", "chunk_9_9.glb", "chunk_3_0.obj"].map(exists),
        [true, false, true, true]
    );

    // The record still knows the other format's tiles.
    assert_eq!(run(&plain(&[Format::Obj]), &grey([2, 1]), &folder).removed, 2);
    assert_eq!(["chunk_1_0.glb", "chunk_1_0.obj", "chunk_3_0.obj"].map(exists), [true, true, false]);
}

#[test]
fn a_record_never_leads_outside_its_folder() {
    let (parent, build) = (TempDir::new().unwrap(), plain(&[Format::Glb]));
    let (folder, outside) = (parent.path().join("out"), parent.path().join("chunk_1_0.glb"));
    run(&build, &grey([2, 1]), &folder);
    fs::copy(folder.join("chunk_1_0.glb"), &outside).unwrap();
    let record = fs::read_to_string(folder.join("build.seamkit")).unwrap();
    fs::write(folder.join("build.seamkit"), rechecked(&record.replace("chunk_1_0.glb", "../chunk_1_0.glb"))).unwrap();
    // The manifest still knows the tile that is inside.
    assert_eq!(run(&build, &grey([1, 1]), &folder).removed, 1);
    assert!(outside.exists() && !folder.join("chunk_1_0.glb").exists());
}

#[test]
fn a_record_that_is_cut_anywhere_gives_the_same_build() {
    let (folder, build, world) = (TempDir::new().unwrap(), plain(&[Format::Glb]), grey([2, 1]));
    run(&build, &world, &folder);
    let (whole, path) = (contents(folder.path()), folder.path().join("build.seamkit"));
    let record = fs::read_to_string(&path).unwrap();
    for end in (record.find('\n').unwrap()..record.len()).step_by(23) {
        fs::write(&path, &record[..end]).unwrap();
        assert_eq!(run(&build, &world, &folder).written, 0);
        assert!(contents(folder.path()) == whole, "cut at {end}");
    }
}

#[test]
fn a_record_with_any_byte_changed_gives_the_same_build() {
    let (folder, build, world) = (TempDir::new().unwrap(), plain(&[Format::Glb]), grey([2, 1]));
    run(&build, &world, &folder);
    let (whole, path) = (contents(folder.path()), folder.path().join("build.seamkit"));
    let record = fs::read(&path).unwrap();
    for at in (record.iter().position(|&byte| byte == b'\n').unwrap() + 1..record.len()).step_by(7) {
        fs::write(&path, [&record[..at], &[record[at] ^ 1], &record[at + 1..]].concat()).unwrap();
        run(&build, &world, &folder);
        assert!(contents(folder.path()) == whole, "changed at {at}");
    }
}

#[test]
fn old_files_of_the_same_format_are_named_with_or_without_tiles() {
    let (folder, mut build, mut world) = (TempDir::new().unwrap(), plain(&[Format::Glb, Format::Unity]), grey([1, 1]));
    (build.split, build.tile_size) = (false, None);
    world.add_edit(Edit::Hole(Brush::circle(Point::new(9.0, 9.0), 4.0))).unwrap();
    assert_eq!(run(&build, &world, &folder).strays, [""; 0]);
    for mine in ["unity/holes.png.meta", "notes.glb"] {
        fs::write(folder.path().join(mine), "mine").unwrap();
    }
    assert_eq!(run(&build, &grey([1, 1]), &folder).strays, ["unity/holes.png"]);
    assert_eq!(run(&plain(&[Format::Glb]), &world, &folder).strays, ["world.glb"]);
    assert_eq!(run(&build, &world, &folder).strays, ["chunk_0_0.glb"]);
}

#[test]
fn a_record_of_another_version_or_another_file_of_its_name_is_left_alone() {
    for (text, flaw) in [("{\"seamkit_record\":2}\n", "version 2"), ("mine", "does not start as a record")] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("build.seamkit"), text).unwrap();
        let error = plain(&[Format::Glb]).run(&grey([1, 1]), &folder, &|_| {}).unwrap_err().to_string();
        assert!(error.contains(flaw) && error.contains("move it away"), "{error}");
        assert_eq!(Vec::from_iter(contents(folder.path()).into_values()), [Some(text.into())]);
    }
}

/// A folder's record from this version must be understood for good.
#[test]
fn a_record_of_version_1_still_names_our_files() {
    let folder = TempDir::new().unwrap();
    let entry = r#"{"check":"","unit":{"chunk":[5,5]},"stamp":"0","files":[{"name":"chunk_5_5.glb","bytes":0,"xxh3":"99aa06d3014798d86001c324468d497f"}]}"#;
    fs::write(folder.path().join("build.seamkit"), rechecked(&format!("{{\"seamkit_record\":1}}\n{entry}\n"))).unwrap();
    fs::write(folder.path().join("chunk_5_5.glb"), "").unwrap();
    assert_eq!(run(&plain(&[Format::Glb]), &grey([1, 1]), &folder).removed, 1);
}

#[test]
fn a_build_that_stops_has_no_manifest_and_its_tiles_stay_ours() {
    let (folder, build) = (TempDir::new().unwrap(), plain(&[Format::Glb]));
    run(&build, &grey([2, 1]), &folder);
    let broken = dry(Grey(Some(Point::new(64.0, 64.0 * 3.0 + 32.0))), [2, 4], Pitch::Four);
    assert!(matches!(build.run(&broken, &folder, &|_| {}), Err(BuildError::Edge(_))));
    assert!(folder.path().join("chunk_1_2.glb").exists() && !folder.path().join("manifest.json").exists());
    run(&build, &grey([2, 1]), &folder);
    assert!(contents(folder.path()) == fresh(&build, &grey([2, 1])));
}

#[test]
fn a_second_build_of_the_same_tiles_is_turned_away_while_the_first_works() {
    let (folder, build, world) = (TempDir::new().unwrap(), plain(&[Format::Glb]), grey([1, 1]));
    let refusals = AtomicUsize::new(0);
    let intrude = |_| {
        let is_busy = matches!(build.run(&world, &folder, &|_| {}), Err(BuildError::Output(OutputError::Busy(_))));
        refusals.fetch_add(is_busy.into(), Relaxed);
    };
    build.run(&world, &folder, &intrude).unwrap();
    assert_eq!(refusals.into_inner(), 1);
}

/// One change to a world file, or to the options of its build.
#[derive(Clone, Debug)]
enum Change {
    Seed(u8),
    Blend(&'static str),
    /// The row, the column and the new letter of a place on the map.
    Letter(usize, usize, char),
    Clearing(u8),
    Pitch(u8),
    /// A kind of edit, and where it lies. It goes before the others.
    Edit(&'static str, [i32; 2]),
    Undo,
    Lod,
    Origin,
}

/// A world file in parts, and its build.
struct Draft {
    seed: u8,
    blend: &'static str,
    rows: [[char; 6]; 2],
    clearing: u8,
    pitch: u8,
    edits: Vec<String>,
    build: Build,
}

impl Draft {
    fn change(&mut self, change: &Change) {
        match *change {
            Change::Seed(seed) => self.seed = seed,
            Change::Blend(blend) => self.blend = blend,
            Change::Letter(row, column, letter) => self.rows[row][column] = letter,
            Change::Clearing(clearing) => self.clearing = clearing,
            Change::Pitch(pitch) => self.pitch = pitch,
            Change::Edit(kind, at) => self.edits.insert(0, format!("[[edit]]\n{kind}\nat = {at:?}\nradius = 14\n")),
            Change::Undo => drop(self.edits.pop()),
            Change::Lod => self.build.lod ^= true,
            Change::Origin => self.build.mesh.origin = seamkit_formats::Origin::Centre,
        }
    }

    /// Each run of one letter along a row is a block, so a change moves outlines, pitches and clearings.
    fn world(&self) -> World {
        let Draft { seed, blend, clearing, pitch, .. } = self;
        let mut text = format!("seed = {seed}\nblend = '{blend}'\nsea_level = 'none'\nheight_range = [-500, 1500]\n");
        for (z, row) in self.rows.iter().enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let place = format!("[[block]]\nat = [{x}, {z}]\nsize = [{}, 1]\n", run.len());
                match run[0] {
                    'F' => text += &format!("{place}kit = 'forest'\npitch = 4\nknobs = {{ clearing = {clearing} }}\n"),
                    'M' => text += &format!("{place}kit = 'moon'\npitch = {pitch}\n"),
                    _ => {}
                }
                x += run.len();
            }
        }
        World::from_toml(&(text + &self.edits.concat()), "world.toml", &seamkit_kits::bundled()).unwrap()
    }
}

fn change() -> impl Strategy<Value = Change> {
    use prop::sample::select;
    let kinds = select(&["kind = 'raise'\nheight = 5", "kind = 'flatten'", "kind = 'hole'"][..]);
    prop_oneof![
        1 => (2..9_u8).prop_map(Change::Seed),
        1 => select(&["none", "organic"][..]).prop_map(Change::Blend),
        6 => (0..2_usize, 0..6_usize, select(&['F', 'M', '.'][..])).prop_map(|(z, x, it)| Change::Letter(z, x, it)),
        1 => (20..40_u8).prop_map(Change::Clearing),
        2 => select(&[2, 4][..]).prop_map(Change::Pitch),
        5 => (kinds, 0..400, 0..200).prop_map(|(kind, x, z)| Change::Edit(kind, [x, z])),
        1 => Just(Change::Undo),
        1 => Just(Change::Lod),
        1 => Just(Change::Origin),
    ]
}

pub(crate) fn config() -> ProptestConfig {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../proptest-regressions/resume.txt");
    ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(12, |cases| cases.parse().unwrap()),
        failure_persistence: Some(Box::new(FileFailurePersistence::Direct(file))),
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 16,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_changed_world_gives_the_bytes_of_a_fresh_build(changes in prop::collection::vec(change(), 4), fields: bool) {
        let mut build = plain(&[Format::Glb, if fields { Format::Heightmap } else { Format::Instances }]);
        build.tile_size = TileSize::new(64);
        let rows = [['F', 'F', 'F', 'F', 'F', 'M'], ['F', 'M', 'M', '.', 'F', 'F']];
        let mut draft = Draft { seed: 1, blend: "straight", rows, clearing: 30, pitch: 4, edits: Vec::new(), build };
        let folder = TempDir::new().unwrap();
        run(&draft.build, &draft.world(), &folder);
        for change in &changes {
            draft.change(change);
            let (before, world) = (contents(folder.path()), draft.world());
            let summary = run(&draft.build, &world, &folder);
            let after = contents(folder.path());
            prop_assert!(after == fresh(&draft.build, &world), "after {change:?}");
            let is_tile = |name: &PathBuf| !["build.seamkit", "manifest.json"].map(PathBuf::from).contains(name);
            let differing = after.iter().filter(|&(name, bytes)| is_tile(name) && before.get(name) != Some(bytes));
            // The manifest is the one more.
            prop_assert!(summary.written <= differing.count() as u64 + 1, "after {change:?}");
        }
    }
}

#[test]
fn a_cache_key_knows_of_kin_and_of_far_transitions() {
    let world = |letter: char| {
        let legend = "{ F = 'forest', A = { kit = 'forest', knobs.autumn = 1 }, D = 'desert', C = 'city' }";
        let rows = format!("{}FFFFFFFF\\n", letter.to_string().repeat(4)).repeat(4);
        let map = format!("map = {{ rows = \"{rows}\", legend = {legend} }}");
        let text = format!("contract = 2\npitch = 4\nelevation = {{ heights = [[30]] }}\n{map}");
        let world = World::from_toml(&text, "w.toml", &seamkit_kits::bundled()).unwrap();
        let keys = seamkit_build::CacheKeys::new(&world, None);
        Vec::from_iter(world.chunks().map(|pos| ((keys.landless(&world, pos), keys.land()), world.chunk(pos).unwrap())))
    };
    let [own, kin, wide, narrow] = ['F', 'A', 'D', 'C'].map(world);
    for (before, after) in [(&own, &kin), (&kin, &narrow), (&wide, &narrow)] {
        assert!(before.iter().zip(after).all(|(a, b)| a.0 != b.0 || a.1 == b.1));
    }
    assert!((0..4).any(|row| wide[12 * row + 5].1 != narrow[12 * row + 5].1));
    assert_eq!(own[11].0, kin[11].0);
}

#[test]
fn an_editors_key_changes_wherever_a_drawing_does_and_not_far_from_it() {
    let world = |x: u32| {
        let land = "elevation = { heights = [[60, 70], [-9, -9]], spacing = 3000 }\nauto = { size = [48, 6], kits = ['forest'] }";
        let text =
            format!("contract = 2\npitch = 4\n{land}\nrange = [{{ points = [{{ at = [{x}, 0], height = 130 }}] }}]");
        let world = World::from_toml(&text, "w.toml", &seamkit_kits::bundled()).unwrap();
        let keys = seamkit_build::CacheKeys::new(&world, None);
        let key = |pos| (keys.landless(&world, pos), keys.land_near(&world, pos, 200.0));
        Vec::from_iter(world.chunks().map(|pos| (key(pos), world.chunk(pos).unwrap())))
    };
    let (before, after) = (world(900), world(960));
    assert!(before.iter().zip(&after).all(|(a, b)| a.0 != b.0 || a.1 == b.1));
    assert!(before.iter().zip(&after).any(|(a, b)| a.1 != b.1));
    assert!(before.iter().zip(&after).filter(|(a, b)| a.0 == b.0).count() > before.len() / 3);
}
