//! Ground past the height limit is an error, however the edits get there.

use seamkit_contract::{Brush, ChunkPos, Edit, Elevation, ElevationGrid, FaultKind, Point, Stamp};
use seamkit_world::{ChunkError, FileError, Terrain, World};

const FARM: &str = "sea_level = 'none'\nrivers = 0\n[[block]]\nkit = 'farm'\nat = [0, 0]\nsize = [2, 1]\n";

fn read(text: &str) -> Result<World, FileError> {
    World::from_toml(text, "world.toml", &seamkit_kits::bundled())
}

fn table(kind: &str, x: i32, keys: &str) -> String {
    format!("[[edit]]\nkind = '{kind}'\nat = [{x}, 32]\nradius = 30\n{keys}\n")
}

fn raise(height: f32) -> Edit {
    Edit::Raise { brush: Brush::circle(Point::new(32.0, 32.0), 30.0), height }
}

/// The edit that keeps the first chunk from being built, and the height that it gives.
fn overflow(world: &World) -> (usize, f32) {
    match world.chunk(ChunkPos::new(0, 0)).map(drop) {
        Err(ChunkError::Kit(fault)) => match fault.kind {
            FaultKind::EditOverflow { edit, height, .. } => (edit, height),
            _ => panic!("{fault}"),
        },
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_file_is_refused_at_the_edit_with_the_place_and_the_height() {
    let text = include_str!("past-height-limit.toml");
    let plain = read(text.split("[[edit]]").next().unwrap()).unwrap();
    let ground = plain.chunk(ChunkPos::new(0, 0)).unwrap().heights[32 * 65 + 32].to_num::<f64>();
    let error = read(text).unwrap_err();
    let expected = format!("edit 2 takes the ground at (32, 32) to {} m", (ground + 20_000.0) as f32);
    assert!(error.message().starts_with(&expected) && error.help().unwrap().contains("smaller"), "{error}");
    assert_eq!((error.file(), error.position()), ("world.toml", Some((13, 10))));
}

#[test]
fn every_kind_of_pile_is_refused() {
    let (up, down) = (table("raise", 32, "height = 9000"), table("lower", 32, "depth = 9000"));
    let road =
        "[[edit]]\nkind = 'road'\npoints = [{ at = [0, 32], height = 9000 }, { at = [99, 32], height = 9000 }]\n";
    for (edits, culprit) in [
        (down.repeat(2), "edit 2 takes the ground at (32, 32) to -1"),
        (table("flatten", 32, "level = 9000") + &up, "edit 2 takes the ground at (32, 32) to 18000 m"),
        (road.to_owned() + &up, "edit 2 takes the ground at (32, 32) to 18000 m"),
        // The last edit would bring it back, but from a height that cannot be held.
        (up.repeat(2) + &down, "edit 2 "),
        (table("flatten", 64, "level = 0") + &table("raise", 64, "height = 100").repeat(170), "edit 162 "),
    ] {
        let error = read(&format!("{FARM}{edits}")).unwrap_err();
        assert!(error.message().starts_with(culprit), "{error}");
    }
}

#[test]
fn ground_that_stays_within_the_limit_is_never_refused() {
    let (up, down) = (table("raise", 32, "height = 9000"), table("lower", 32, "depth = 9000"));
    for edits in [
        [&up[..], &down, &up, &down, &up].concat(),
        up.clone() + &table("raise", 64, "height = 9000"),
        up.clone() + &table("flatten", 32, "level = 0") + &table("raise", 32, "height = 7500"),
        table("flatten", 32, "level = 7000") + &up,
        table("raise", 900, "height = 9000").repeat(2),
    ] {
        let world = read(&format!("{FARM}{edits}")).unwrap();
        assert!(world.chunks().all(|pos| world.chunk(pos).is_ok()), "{edits}");
    }
}

#[test]
fn a_running_game_is_refused_and_keeps_its_ground() {
    let high = || Elevation::Grid(ElevationGrid::new(Point::default(), 64.0, 1, [9000.0]).unwrap());
    let terrain = Terrain::new(read(FARM).unwrap().with_elevation(high()).unwrap());
    let (home, brush) = (ChunkPos::new(0, 0), Brush::circle(Point::new(32.0, 32.0), 30.0));
    let before = terrain.chunk(home).unwrap();
    for edit in [raise(8000.0), Edit::Stamp { brush, image: Stamp::new(1, [1.0]).unwrap(), height: 8000.0 }] {
        let error = terrain.add_edit(edit).unwrap_err().to_string();
        assert!(error.starts_with("`height` is 8000") && error.contains("heights end at ±16000 m"), "{error}");
    }
    assert!(terrain.world().edits().is_empty() && terrain.revision(home) == Ok(0));
    assert_eq!(terrain.world().chunk(home).unwrap(), *before);
    terrain.add_edit(Edit::Stamp { brush, image: Stamp::new(1, [0.5]).unwrap(), height: 8000.0 }).unwrap();

    let mut world = read(FARM).unwrap();
    world.add_edit(raise(8000.0)).unwrap();
    assert!(matches!(overflow(&world.with_elevation(high()).unwrap()), (0, 16_500.0..17_500.0)));
}

#[test]
fn taking_away_the_edit_that_held_the_ground_down_fails_its_chunk() {
    let mut world = read(FARM).unwrap();
    let ids = [9000.0, -9000.0, 9000.0].map(|height| world.add_edit(raise(height)).unwrap());
    world.remove_edit(ids[1]);
    assert!(matches!(overflow(&world), (1, 17_500.0..18_500.0)));
    let error = world.chunk(ChunkPos::new(0, 0)).unwrap_err().to_string();
    assert!(error.starts_with("edit 2 takes the ground at (32, 32)"), "{error}");
}
