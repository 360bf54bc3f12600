//! A build that fails leaves its folder as it was, but for the tiles that it finished.

use std::fs;
use std::path::Path;

use seamkit_build::{Build, BuildError};
use seamkit_contract::{Brush, ChunkPos, Edit, Pitch, Point};
use seamkit_output::OutputError;
use seamkit_world::World;
use tempfile::TempDir;

use crate::worlds::{Grey, contents, dry, quick_build};

/// A folder with the outputs of an earlier build, and a file of the user's.
fn used_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in ["world.glb", "chunk_0_0.glb", "preview.png", "notes.txt"] {
        fs::write(folder.path().join(name), name).unwrap();
    }
    folder
}

/// The error of a build into `inner` that may replace any file, having checked that nothing under `folder` changed.
fn refusal(world: &World, split: bool, folder: &Path, inner: &str) -> BuildError {
    let before = contents(folder);
    let mut build = quick_build(split);
    build.overwrite = true;
    let error = build.run(world, folder.join(inner), &|_| {}).unwrap_err();
    assert_eq!(contents(folder), before);
    error
}

#[test]
fn one_step_on_a_chunk_line_stops_the_build() {
    let at = Point::new(64.0, 64.0 * 20.0 + 32.0);
    let world = dry(Grey(Some(at)), [2, 21], Pitch::Four);
    let tiles = TempDir::new().unwrap();
    let errors = ["", "new/folder"].map(|inner| refusal(&world, false, used_folder().path(), inner));
    for error in errors.into_iter().chain(quick_build(true).run(&world, &tiles, &|_| {}).err()) {
        let BuildError::Edge(edge) = error else { panic!("an edge") };
        assert_eq!((edge.at, edge.quantity), (at, "height"));
        assert_eq!(edge.chunks, [ChunkPos::new(0, 20), ChunkPos::new(1, 20)]);
    }
    let exists = |name| tiles.path().join(name).exists();
    assert_eq!(["chunk_0_20.glb", "chunk_1_20.glb", "manifest.json"].map(exists), [true, false, false]);
}

#[test]
fn one_step_on_the_outer_edge_stops_the_build() {
    let world = dry(Grey(Some(Point::new(0.0, 32.0))), [1, 1], Pitch::Four);
    assert!(matches!(refusal(&world, false, used_folder().path(), ""), BuildError::Chunk(_)));
}

#[test]
fn a_folder_in_an_outputs_place_is_left_alone() {
    let world = dry(Grey(None), [2, 1], Pitch::Four);
    for (split, name) in [(false, "manifest.json"), (true, "chunk_1_0.glb")] {
        let folder = used_folder();
        fs::create_dir_all(folder.path().join(name).join("mine")).unwrap();
        let error = refusal(&world, split, folder.path(), "");
        assert!(matches!(error, BuildError::Output(OutputError::NotAFile(path)) if path.ends_with(name)));
    }
    let error = refusal(&world, false, used_folder().path(), "notes.txt");
    assert!(matches!(error, BuildError::Output(OutputError::NotAFolder(_))));
}

#[test]
fn a_world_past_4_gb_is_refused_before_any_chunk_is_built() {
    let (mut world, folder) = (dry(Grey(None), [90, 90], Pitch::Half), TempDir::new().unwrap());
    // Only a hole takes room away.
    let everywhere = Brush::rectangle(Point::new(2880.0, 2880.0), [4000.0; 2]);
    world.add_edit(Edit::Raise { brush: everywhere, height: 1.0 }).unwrap();
    let error = Build::default().run(&world, folder.path().join("new"), &|_| panic!("a chunk was built")).unwrap_err();
    assert!(matches!(error, BuildError::TooLarge { least_bytes: Some(_), .. }));
    assert!(error.to_string().contains("--split"));
    assert!(contents(folder.path()).is_empty());
}

#[cfg(unix)]
#[test]
fn an_unwritable_folder_is_an_error() {
    use std::os::unix::fs::PermissionsExt;

    let folder = used_folder();
    let set_mode = |mode| fs::set_permissions(&folder, fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o555);
    // Permissions do not bind the superuser, who cannot run this test.
    if tempfile::tempfile_in(&folder).is_err() {
        let error = refusal(&dry(Grey(None), [1, 1], Pitch::Four), false, folder.path(), "");
        assert!(matches!(error, BuildError::Output(OutputError::Io { .. })));
    }
    set_mode(0o755);
}
