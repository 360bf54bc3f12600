//! Edits in the world file, and saving them back.

use std::{fs, io};

use proptest::prelude::*;
use seamkit_contract::{Brush, CrossingKind, Edit, EditId, Point, Road, Stamp, Surface, Waypoint, rgb};
use seamkit_raster::encode::png8;
use seamkit_world::{FileError, SavedEdits, Setting, Warning, World, WorldText, editor};

use crate::promises::build;
use crate::strategies::{config, edit};

const BLOCKS: &str = "# Café\npitch = 4\n\n[[block]]\nkit = 'forest'\nat = [-1, -1]\nsize = 2\n";
const HILL: &str = "\n[[edit]] # a hill\nkind='Raise'\n  at = [ 1.50, 2 ]\nradius = 2e1\nheight = 5 # m\n";
const PIT: &str = "\n[[edit]]\nkind = \"lower\"\nat = [0.1, -3]\nradius = 9\ndepth = 0.3\n";
const HOLE: &str = "\n[[edit]]\nkind = \"hole\"\nat = [4, 4]\nsize = [2, 3]\n";

fn files(name: &str) -> io::Result<Vec<u8>> {
    (name == "hill.png").then(|| png8([2, 1], |x, _| [255 * x as u8])).ok_or(io::ErrorKind::NotFound.into())
}

fn load(edits: &str) -> Result<World, FileError> {
    World::from_toml_with(&format!("{BLOCKS}{edits}"), "w.toml", &seamkit_kits::bundled(), &files)
}

fn edits(world: &World) -> Vec<Edit> {
    world.edits().iter().map(|(_, edit)| edit.clone()).collect()
}

fn id(world: &World, n: usize) -> EditId {
    world.edits().iter().nth(n).unwrap().0
}

fn pit() -> Edit {
    Edit::Raise { brush: Brush::circle(Point::new(0.1, -3.0), 9.0), height: -0.3 }
}

/// What follows the blocks once the world is saved.
fn save(world: &World, old: &str) -> (String, SavedEdits) {
    let saved = world.edits_to_toml(format!("{BLOCKS}{old}"), "w.toml", &files).unwrap();
    (str::from_utf8(&saved.bytes).unwrap().strip_prefix(BLOCKS).unwrap().into(), saved)
}

#[test]
fn every_key_reaches_its_edit_and_is_written_back() {
    let text = r##"
[[edit]]
kind = "flatten"
at = [1, 2]
size = [30, 20]
turn = 15
falloff = 4
level = 7.5

[[edit]]
kind = "stamp"
at = [1, 2]
size = [40, 20]
file = "hill.png"
height = -6

[[edit]]
kind = "road"
points = [[0, 0], { at = [50, 0], height = 3 }]
width = 4
shoulder = 9
grade = 0.2
surface = "gravel"
material = "rock"
colour = "#102030"
crossing = "ford"

[[edit]]
kind = "smooth"
points = [[1, 2], [9, 2.5]]
radius = 8
strength = 0.25

[[edit]]
kind = "scatter"
at = [1, 2]
radius = 8
density = 3
layer = "bushes"
"##;
    let at = Point::new(1.0, 2.0);
    let mut road = Road::new([Point::default().into(), Waypoint::fixed(Point::new(50.0, 0.0), 3.0)]);
    (road.width, road.shoulder, road.grade, road.surface, road.colour) =
        (4.0, 9.0, 0.2, Surface::Gravel, rgb(0x102030));
    (road.crossing, road.material) = (CrossingKind::Ford, Some("rock".into()));
    let image = Stamp::new(2, [0.0, 1.0]).unwrap().named("hill.png");
    let expected = [
        Edit::Flatten { brush: Brush::rectangle(at, [30.0, 20.0]).with_turn(15.0).with_falloff(4.0), level: Some(7.5) },
        Edit::Stamp { brush: Brush::rectangle(at, [40.0, 20.0]), image, height: -6.0 },
        Edit::Road(road),
        Edit::Smooth { brush: Brush::circle(at, 8.0), strength: 0.25 }.dragged([Point::new(9.0, 2.5)]),
        Edit::Scatter { brush: Brush::circle(at, 8.0), density: 3.0, layer: Some("bushes".into()) },
    ];
    assert_eq!(edits(&load(&text.replace("[40, 20]", "40")).unwrap()), expected);
    let mut world = load("").unwrap();
    for edit in expected {
        world.add_edit(edit).unwrap();
    }
    assert_eq!(save(&world, "").0, text);
}

#[test]
fn a_bad_edit_is_refused_with_its_line_and_its_mend() {
    for (keys, line, words) in [
        ("at = [0, 0]", 0, "no `kind`"),
        ("kind = 'rase'", 1, "did you mean `raise`"),
        ("kind = 'raise'\nwidth = 3", 2, "another kind of edit (road), not of a raise"),
        ("kind = 'raise'\nraduis = 3", 2, "did you mean `radius`"),
        ("kind = 'hole'\nseed = 3", 2, "top of the file"),
        ("kind = 'hole'\nat = [0, 0]", 0, "`size = [40, 20]`"),
        ("kind = 'hole'\nat = [0, 0]\nradius = 1\nsize = 2", 4, "both"),
        ("kind = 'hole'\nat = [0, 0]\nradius = 0", 3, "is 0, and must be a number from 0.25"),
        ("kind = 'lower'\nat = [0, 0]\nradius = 4\ndepth = -2", 4, "`depth` is -2"),
        ("kind = 'flatten'\nat = [0, 0]\nradius = 4\nfalloff = 5", 4, "shorten"),
        ("kind = 'hole'\npoints = [[0, 0], [9, 0]]\nsize = 2", 3, "a stroke is round"),
        ("kind = 'hole'\nradius = 2\npoints = [{ at = [0, 0], height = 1 }]", 3, "must be [x, z] in metres"),
        ("kind = 'scatter'\nat = [0, 0]\nradius = 2\ndensity = 0\nlayer = 'bushs'", 5, "did you mean `bushes`"),
        ("kind = 'road'\npoints = [[0, 0]]", 2, "a list of 2 to"),
        ("kind = 'stamp'\nfile = 'gone.png'\nat = [0, 0]\nsize = 9\nheight = 1", 2, "check the path"),
        ("kind = 'road'\npoints = [\n[0, 0],\n[1, 2, 3]]", 4, "height = 12"),
        ("kind = 'road'\npoints = [{ at = [0, 0], height = 0 }, { at = [9, 0], height = 9 }]", 0, "`grade = ...`"),
        ("kind = 'road'\npoints = [[0, 0], [9, 0]]\nsurface = 'gravl'", 3, "did you mean `gravel`"),
        ("kind = 'road'\npoints = [[0, 0], [9, 0]]\ncolour = 'red'", 3, "#b39a74"),
    ] {
        let error = load(&format!("[[edit]]\n{keys}")).unwrap_err();
        assert!(error.to_string().contains(words) && error.position().unwrap().0 == 8 + line, "{error}");
    }
    assert!(load("[edit]\nkind = 'hole'").unwrap_err().to_string().contains("double brackets"));
}

#[test]
fn an_edit_off_the_world_is_warned_of() {
    let warnings = load(&format!("{PIT}{}", HOLE.replace("[4, 4]", "[400, 4]"))).unwrap().warnings();
    let idle = Vec::from_iter(warnings.iter().filter(|warning| matches!(warning, Warning::IdleEdit { .. })));
    assert!(matches!(idle[..], [Warning::IdleEdit { edit: 1, .. }]), "{warnings:?}");
}

#[test]
fn saving_keeps_all_other_text_and_its_line_ends_and_writes_utf_8() {
    let old = format!("{BLOCKS}\n# Caves{HOLE}{HILL}\n[rivers]\nsize = 2\n# The end");
    let new = format!("{BLOCKS}\n# Caves\n{HILL}\n[rivers]\nsize = 2\n# The end\n{PIT}");
    type Spelling = fn(&str) -> Vec<u8>;
    let (plain, windows): (Spelling, Spelling) = (|text| text.into(), |text| text.replace('\n', "\r\n").into());
    let marked: Spelling = |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into();
    let old_mac: Spelling = |text| text.replace('\n', "\r").into();
    let spellings: [(Spelling, Spelling); 6] = [
        (plain, plain),
        (marked, marked),
        (old_mac, old_mac),
        (|text| text.replace("# m\n", "# m\r\n").into(), plain),
        (
            |text| {
                format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
            },
            windows,
        ),
        (
            |text| format!("\u{feff}{}", text.replace('é', "🌋")).encode_utf16().flat_map(u16::to_be_bytes).collect(),
            |text| text.replace('é', "🌋").into(),
        ),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w.toml");
    for (spell, saved) in spellings {
        fs::write(&path, spell(&old)).unwrap();
        let mut world = World::load(&path, &seamkit_kits::bundled()).unwrap();
        assert_eq!(world.save_edits(&path).unwrap().bytes, spell(&old));
        world.remove_edit(id(&world, 0));
        world.add_edit(pit()).unwrap();
        assert!(!world.save_edits(&path).unwrap().differs);
        assert_eq!(fs::read(&path).unwrap(), saved(&new));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_file_with_a_comment_in_another_encoding_is_read_and_never_saved() {
    let (folder, kits) = (tempfile::tempdir().unwrap(), seamkit_kits::bundled());
    let (path, latin_1) = (folder.path().join("w.toml"), Vec::from_iter(BLOCKS.chars().map(|c| c as u8)));
    fs::write(&path, &latin_1).unwrap();
    let mut world = World::load(&path, &kits).unwrap();
    assert_eq!(world.save_edits(&path).unwrap().bytes, latin_1, "there is nothing to write");
    world.add_edit(pit()).unwrap();
    let mut text = WorldText::load(&path, &kits).unwrap();
    text.set(Setting::Relief(2.0)).unwrap();
    // The viewer keeps versions as bytes, which no longer show what was lost.
    let copy = WorldText::new(text.bytes(), "w.toml", &kits).unwrap();
    for error in [world.save_edits(&path).map(drop), text.save(&path), editor::save_over(&copy, &path, &latin_1)] {
        let error = error.unwrap_err();
        assert!(error.position() == Some((1, 6)) && error.help().unwrap().contains("save it as UTF-8"), "{error}");
    }
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (latin_1, 1));
}

#[test]
fn a_saved_file_has_its_old_permissions_and_a_new_one_the_usual() {
    let (folder, kits) = (tempfile::tempdir().unwrap(), seamkit_kits::bundled());
    let [path, plain] = ["w.toml", "plain"].map(|name| folder.path().join(name));
    let permissions = |path: &std::path::Path| path.metadata().unwrap().permissions();
    let mut text = WorldText::new(BLOCKS, "w.toml", &kits).unwrap();
    text.save(&path).unwrap();
    fs::write(&plain, "").unwrap();
    assert_eq!(permissions(&path), permissions(&plain));
    #[cfg(unix)]
    {
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o100_600);
        fs::set_permissions(&path, std::fs::Permissions::clone(&private)).unwrap();
        text.set(Setting::Relief(2.0)).unwrap();
        text.save(&path).unwrap();
        assert_eq!(permissions(&path), private);
    }
}

#[test]
fn what_was_changed_in_the_file_meanwhile_is_kept() {
    let mut world = load(HILL).unwrap();
    let dug = world.add_edit(pit()).unwrap();
    let theirs = HILL.replace("height = 5", "height = 6") + HOLE;
    let (text, saved) = save(&world, &theirs);
    assert_eq!((&text, saved.differs), (&format!("{theirs}{PIT}"), true));
    saved.confirm();
    assert_eq!(save(&world, &text).0, text);
    world.remove_edit(dug);
    assert_eq!(save(&world, &text).0, theirs);
}

#[test]
fn a_file_that_cannot_be_read_or_written_stays_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut world) = (folder.path().join("w.toml"), load("").unwrap());
    world.add_edit(pit()).unwrap();
    for (text, words) in [("[[edit]]\nkind = 'ro", "not valid TOML"), (BLOCKS, "read-only")] {
        fs::write(&path, text).unwrap();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(text == BLOCKS);
        fs::set_permissions(&path, permissions).unwrap();
        assert!(world.save_edits(&path).unwrap_err().message().contains(words));
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_saved_stamp_that_was_edited_since_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut world) = (folder.path().join("w.toml"), load("").unwrap());
    let stamp = (0..5).map(|kind| edit(Point::default(), kind, [0.5; 8])).find(|it| matches!(it, Edit::Stamp { .. }));
    world.add_edit(stamp.unwrap()).unwrap();
    fs::write(&path, BLOCKS).unwrap();
    let image = folder.path().join(&world.save_edits(&path).unwrap().images[0].0);
    fs::write(&image, "painted over").unwrap();

    let other = folder.path().join("other.toml");
    fs::write(&other, BLOCKS).unwrap();
    world.save_edits(&other).unwrap();
    assert_eq!(fs::read(&image).unwrap(), b"painted over");
    assert!(build(&World::load(&other, &seamkit_kits::bundled()).unwrap()) == build(&world));
}

#[test]
fn edits_in_other_spellings_of_toml_are_saved_too() {
    let hole = "{ kind = 'hole', at = [4, 4], radius = 2 }";
    let points = "[[edit]]\nkind = 'road'\n[[edit.points]]\nat = [0, 0]\n[[edit.points]]\nat = [9, 0]";
    for old in [
        format!("edit = [{hole}]\n{BLOCKS}"),
        format!("edit = [\n  {hole} # one, two\n  , {hole},\n]\n{BLOCKS}"),
        format!("{BLOCKS}{points}"),
    ] {
        let read = |text: &str| World::from_toml(text, "w.toml", &seamkit_kits::bundled()).unwrap();
        let mut world = read(&old);
        world.remove_edit(id(&world, 0));
        world.add_edit(pit()).unwrap();
        let new = String::from_utf8(world.edits_to_toml(&old, "w.toml", &files).unwrap().bytes).unwrap();
        assert_eq!(edits(&read(&new)), edits(&world));
        assert_eq!(new.matches('#').count(), old.matches('#').count(), "{new}");
    }
}

proptest! {
    #![proptest_config(config(32, "saving"))]

    #[test]
    fn a_saved_world_reloads_with_the_same_bits(
        steps in prop::collection::vec((0..10, prop::array::uniform8(-1.0_f32..1.0), any::<bool>()), 1..10),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("w.toml");
        fs::write(&path, format!("{BLOCKS}{HILL}{PIT}{HILL}")).unwrap();
        let mut world = World::load(&path, &seamkit_kits::bundled()).unwrap();
        let first = world.clone();
        for (step, dice, save) in steps {
            let some = world.edits().iter().nth((dice[0].abs() * world.edits().iter().len() as f32) as usize);
            match (step, some.map(|(id, edit)| (id, edit.clone()))) {
                (5 | 6, Some((id, _))) => drop(world.remove_edit(id)),
                (7 | 8, Some((_, again))) => drop(world.add_edit(again).unwrap()),
                (9, _) => world = first.clone(),
                _ => drop(world.add_edit(edit(Point::default(), step, dice)).unwrap()),
            }
            prop_assert!(!save || !world.save_edits(&path).unwrap().differs);
        }
        prop_assert!(!world.save_edits(&path).unwrap().differs);
        let again = World::load(&path, &seamkit_kits::bundled()).unwrap();
        prop_assert_eq!(again.edits().iter().len(), world.edits().iter().len());
        prop_assert!(build(&again) == build(&world));
    }
}
