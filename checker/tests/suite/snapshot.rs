//! A kit held to its snapshot.

use std::fs;
use std::path::Path;

use seamkit_checker::hold_to_snapshot;
use seamkit_contract::Recipe;
use seamkit_contract::prelude::*;

#[derive(Clone, Copy)]
struct Downs {
    version: u32,
    size: f32,
    colour: u32,
    knobs: &'static [&'static str],
}

const FIRST: Downs = Downs { version: 1, size: 40.0, colour: 0x208020, knobs: &["height"] };

impl Kit for Downs {
    fn describe(&self) -> Description {
        let knob = |kit: Description, name: &&str| kit.knob(Knob::number(name, 1.0..=4.0, 2.0, ""));
        self.knobs.iter().fold(Description::new("downs", "").version(self.version), knob)
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let (size, height) = (self.size, self.knobs.iter().map(|name| knobs.number(name) / 2.0).product::<f32>());
        vec![Feature::new("hills", move |patch| patch.noise(Noise::new(size)) * height)]
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(self.colour))
    }
}

fn hold(kit: Downs, path: &Path, may_renew: bool) -> Result<(), String> {
    hold_to_snapshot(&Recipe::new(kit).unwrap(), path, may_renew)
}

#[test]
fn ground_that_moves_needs_a_new_version() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("kit.snapshot");
    hold(FIRST, path, true).unwrap();
    let first = fs::read(path).unwrap();
    // A new knob that does nothing at its default moves no world.
    hold(Downs { knobs: &["height", "lift"], ..FIRST }, path, false).unwrap();
    for moved in
        [Downs { size: 40.01, ..FIRST }, Downs { colour: 0x208021, ..FIRST }, Downs { knobs: &["tall"], ..FIRST }]
    {
        assert!(hold(moved, path, true).unwrap_err().contains("Raise the version, with `.version(2)`"));
    }
    let second = Downs { version: 2, size: 50.0, ..FIRST };
    assert!(
        hold(second, path, false).unwrap_err().contains("no snapshot of version 2") && fs::read(path).unwrap() == first
    );
    hold(second, path, true).and(hold(second, path, false)).unwrap();
    assert!(hold(FIRST, path, true).unwrap_err().contains("a version only goes up"));
}

/// Authors have committed such files, so this one must hold for good.
#[test]
fn a_stored_snapshot_holds_however_it_is_saved_and_a_spoilt_one_is_left_alone() {
    let (folder, stored) = (tempfile::tempdir().unwrap(), include_str!("downs.snapshot"));
    let path = &folder.path().join("kit.snapshot");
    let wide = Vec::from_iter(format!("\u{feff}{stored}").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [stored.into(), stored.replace('\n', " \r\n").into_bytes(), wide] {
        fs::write(path, bytes).unwrap();
        hold(FIRST, path, false).unwrap();
    }
    for (text, words) in
        [(stored.replacen("version 1", "<<<<<<< HEAD", 1), "kit.snapshot:2: `<<<<<<<"), ("".into(), ":1:")]
    {
        fs::write(path, &text).unwrap();
        assert!(hold(Downs { version: 2, ..FIRST }, path, true).unwrap_err().contains(words));
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
}
