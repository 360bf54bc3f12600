use std::io;

use seamkit::scene::{Scene, SceneError, SceneEvent};
use seamkit::{Brush, ChunkPos, Edit, Folder, Point, World};

use super::{PROOF, proof, settings, terrain};

#[test]
fn bytes_as_windows_saves_them_give_the_same_world() {
    let (kits, text) = (seamkit::kits::bundled(), std::fs::read_to_string(PROOF).unwrap().replace('\n', "\r\n"));
    let marked = format!("\u{feff}{text}");
    let (pos, read) =
        (ChunkPos::new(78_136, 0), |bytes: &[u8]| World::from_bytes(bytes, "res://w.toml", &kits, &Folder::of(PROOF)));
    let heights = proof().chunk(pos).unwrap().heights.clone();
    for bytes in [marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.clone().into_bytes()] {
        assert_eq!(read(&bytes).unwrap().chunk(pos).unwrap().heights, heights);
    }
    let error = read(b"s\0e\0e\0d\0").unwrap_err().to_string();
    assert!(error.contains("res://w.toml") && error.contains("UTF-16"), "{error}");
}

#[test]
fn an_edit_is_read_as_a_world_files_is() {
    let world = terrain("block = [{ kit = 'forest', at = [0, 0] }]").world();
    let read = |text: &str| world.read_edit(text, "the edit", &|_: &str| Err(io::Error::other("it is not there")));
    let pit = Edit::Raise { brush: Brush::circle(Point::new(9.0, 8.0), 5.0), height: -2.0 };
    for heading in ["", "[[edit]]\r\n"] {
        assert_eq!(read(&format!("{heading}kind = 'lower'\r\nat = [9, 8]\r\nradius = 5\r\ndepth = 2")).unwrap(), pit);
    }
    for (text, words) in [
        ("", "`kind`"),
        ("[[edit]]\nkind = 'hole'\n[[edit]]", "one edit at a time"),
        ("seed = 1\n[[edit]]\nkind = 'hole'", "one edit at a time"),
        ("kind = 'hole'\nat = [0, 0]\nradius = -1", "the edit:3:"),
        ("kind = 'scatter'\nat = [0, 0]\nradius = 9\ndensity = 0\nlayer = 'tres'", "no scatter layer `tres`"),
        ("kind = 'road'\npoints = [[0, 0], [50, 0]]\nmaterial = 'tar'", "`tar`"),
        ("kind = 'stamp'\nat = [0, 0]\nsize = 9\nheight = 1\nfile = 'a.png'", "it is not there"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_bad_setting_is_refused_and_changes_nothing() {
    let terrain = terrain("block = [{ kit = 'desert', at = [0, 0], pitch = 4 }]");
    let mut scene = Scene::new(terrain.clone(), settings(0.0, 50.0, 0.0), drop).unwrap();
    let error = scene.reset(terrain.clone(), settings(0.0, 50.0, 900.0)).unwrap_err();
    assert_eq!(error.to_string(), "`cover_distance` is 900, and must be from 0 to 200");
    assert_eq!(scene.settings().cover_distance, 0.0);
    assert!(Scene::new(terrain, settings(f64::NAN, 50.0, 0.0), drop).is_err());

    scene.update([f64::NAN; 3]);
    assert!(scene.wait_for_event().is_none() && !scene.is_settled());
}

#[test]
fn a_panic_on_the_scenes_thread_is_an_error_and_no_hang() {
    let terrain = terrain("block = [{ kit = 'desert', at = [0, 0], pitch = 4 }]");
    let mut scene = Scene::<()>::new(terrain, settings(0.0, 50.0, 0.0), |_| panic!("on purpose")).unwrap();
    scene.update([0.0; 3]);
    assert!(matches!(scene.wait_for_event(), Some(SceneEvent::Error(SceneError::Stopped))));
    assert!(scene.wait_for_event().is_none());
}

#[test]
fn a_scene_waits_for_a_slow_engine_and_can_be_dropped_meanwhile() {
    let (made, counter) = std::sync::mpsc::channel();
    let terrain = terrain("pitch = 4\nauto = { size = 'endless', kits = ['desert'] }");
    let mut scene = Scene::new(terrain, settings(0.0, 2000.0, 0.0), move |_| made.send(()).unwrap()).unwrap();
    scene.update([0.0; 3]);
    assert_eq!(counter.iter().take(100).count(), 100);
    drop(scene);
    assert!(counter.iter().count() < 200, "some 3,000 chunks are in range, and few were prepared");
}
