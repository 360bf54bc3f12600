//! Changing a world file's text from a program.

mod merge;
mod tables;

use std::fs;

use seamkit_contract::{Blend, ChunkPos, Pitch};
use seamkit_world::{EntryId, Setting, World, WorldText};

const BLOCKS: &str = "# Café\nseed = 1 # lucky\n\n[rivers]\nsize = 2\n\n[[block]]\nkit = 'reef' # wet\nat = [0, 0]\n\n\
    [[block]]\nkit = 'forest'\nat = [1, 0]\nsize = 2\n[block.knobs]\n# Red\nAutumn = 0.5 # half\nclearing = 20\n";
const MAP: &str = "[map]\nat = [-2, 0]\ncell = 2\nrows = '''\n  ~ F\n\n  . F\n'''\n[map.legend]\n\
    '~' = 'reef' # wet\nF = { kit = 'forest', knobs = { autumn = 1 } }\n'.' = 'none'\n";
const AUTO: &str = "[auto]\nsize = 40\nkits = [\n  'reef', # wet\n  { kit = 'forest', weight = 2 },\n  'forest',\n]";

fn open(text: &str) -> WorldText {
    WorldText::new(text.replace('\n', "\r\n"), "w.toml", &seamkit_kits::bundled()).unwrap()
}

/// Asserts that the file is `old` with just these changes.
#[track_caller]
fn assert_changed(file: &WorldText, old: &str, changes: &[(&str, &str)]) {
    let expected = changes.iter().fold(old.to_owned(), |text, (from, to)| text.replacen(from, to, 1));
    assert_eq!(str::from_utf8(file.bytes()).unwrap(), expected.replace('\n', "\r\n"));
}

#[test]
fn settings_change_in_place_or_are_added() {
    let mut file = open(BLOCKS);
    let settings = [Setting::Seed(u64::MAX), Setting::SeaLevel(None), Setting::Relief(0.1), Setting::Rivers(2.0)];
    for setting in settings.into_iter().chain([Setting::Pitch(Pitch::Half), Setting::Blend(Blend::Organic)]) {
        file.set(setting).unwrap();
    }
    assert!(file.set(Setting::Relief(9.0)).unwrap_err().message().contains("relief"));
    let top = "\"18446744073709551615\" # lucky\nsea_level = \"none\"\nrelief = 0.1\npitch = 0.5\nblend = \"organic\"";
    assert_changed(&file, BLOCKS, &[("1 # lucky", top), ("size = 2", "size = 2\namount = 2")]);

    let old = format!("# An island\n\n{MAP}");
    let mut file = open(&old);
    file.set(Setting::Seed(2)).unwrap();
    assert_changed(&file, &old, &[("[map]", "seed = 2\n\n[map]")]);

    let mut file = open(MAP);
    file.set(Setting::RiverSize(1.5)).unwrap();
    assert_changed(&file, MAP, &[("[map]", "rivers = { size = 1.5 }\n\n[map]")]);
}

#[test]
fn knobs_and_kits_change_and_comments_stay() {
    let mut file = open(BLOCKS);
    file.set_knob(EntryId::Block(0), "clearing", 9.0.into()).unwrap();
    file.set_knob(EntryId::Block(1), "autumn", 0.25.into()).unwrap();
    assert!(file.set_knob(EntryId::Block(1), "autum", 1.0.into()).unwrap_err().help().unwrap().contains("autumn"));
    assert!(file.reset_knob(EntryId::Block(1), "autum").is_err() && file.set_kit(EntryId::Block(2), "reef").is_err());
    let knobs = ("[0, 0]", "[0, 0]\nknobs = { clearing = 9 }");
    assert_changed(&file, BLOCKS, &[knobs, ("0.5", "0.25")]);
    file.set_kit(EntryId::Block(1), "Desert").unwrap();
    assert_changed(&file, BLOCKS, &[knobs, ("'forest'", "\"desert\""), ("Autumn = 0.5 ", "")]);

    let mut file = open(MAP);
    file.set_knob(EntryId::Letter('~'), "clearing", 9.0.into()).unwrap();
    file.reset_knob(EntryId::Letter('F'), "autumn").unwrap();
    file.set_kit(EntryId::Letter('.'), "moon").unwrap();
    let table = ("'reef'", "{ kit = 'reef', knobs = { clearing = 9 } }");
    assert_changed(&file, MAP, &[table, (", knobs = { autumn = 1 }", ""), ("'none'", "\"moon\"")]);

    let mut file = open(AUTO);
    file.set_knob(EntryId::Auto(2), "autumn", 1.0.into()).unwrap();
    assert!(file.set_knob(EntryId::Auto(1), "clearing", 9.0.into()).is_err());
    assert_changed(&file, AUTO, &[("  'forest'", "  { kit = 'forest', knobs = { autumn = 1 } }")]);
}

#[test]
fn each_chunk_belongs_to_the_entry_that_made_it() {
    for text in [BLOCKS, MAP, AUTO] {
        let (file, world) = (open(text), World::from_toml(text, "w.toml", &seamkit_kits::bundled()).unwrap());
        let entries = file.entries();
        for pos in world.extent().chunks().chain([ChunkPos::new(-30, 0)]).step_by(world.chunks().len() / 200 + 1) {
            let entry = entries.iter().find(|entry| Some(entry.id) == file.entry_at(&world, pos));
            let kit = entry.and_then(|entry| entry.recipe.as_ref()).map(|recipe| recipe.name());
            assert_eq!(kit, world.block_at(pos).map(|block| block.recipe().name()));
            if let Some(picked) = world.block_index(pos).and_then(|index| world.candidates().nth(index)) {
                assert_eq!(picked.weight == 2.0, entry.unwrap().id == EntryId::Auto(1));
            }
        }
    }
}

#[test]
fn a_cell_takes_another_letter_or_a_new_one() {
    let mut file = open(MAP);
    file.set_cell(ChunkPos::new(1, 1), '~').unwrap();
    assert_eq!(file.set_cell_to_kit(ChunkPos::new(-1, 3), "farm"), Ok('f'));
    assert!(file.set_cell(ChunkPos::new(-3, 0), 'F').is_err() && file.set_cell(ChunkPos::new(0, 0), ' ').is_err());
    assert_changed(&file, MAP, &[("~ F", "~ ~"), (". F", "f F"), ("'none'", "'none'\nf = \"farm\"")]);

    let mut file = open("map = { rows = \"FF\\nFF\", legend = { F = 'forest', '\"' = 'reef' } }");
    file.set_cell(ChunkPos::new(0, 1), '"').unwrap();
    let world = World::from_toml(file.text(), "w.toml", &seamkit_kits::bundled()).unwrap();
    assert_eq!(world.block_at(ChunkPos::new(0, 1)).unwrap().recipe().name(), "reef");
}

#[test]
fn a_file_that_someone_else_changed_is_not_saved_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w.toml");
    fs::write(&path, BLOCKS).unwrap();
    let mut file = WorldText::load(&path, &seamkit_kits::bundled()).unwrap();
    for seed in [2, 3] {
        file.set(Setting::Seed(seed)).unwrap();
        file.save(&path).unwrap();
        assert_eq!(fs::read(&path).unwrap(), file.bytes());
    }
    fs::write(&path, MAP).unwrap();
    assert!(file.save(&path).unwrap_err().message().contains("has changed"));
    assert_eq!(fs::read_to_string(&path).unwrap(), MAP);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn the_line_that_names_a_schema_stays_first() {
    let text = "#:schema world.schema.json\n# The wood.\n[[block]]\nkit = 'forest'\nat = [0, 0]\n";
    let mut file = WorldText::new(text, "w.toml", &seamkit_kits::bundled()).unwrap();
    file.set(Setting::Seed(7)).unwrap();
    assert_eq!(file.text(), text.replace("# The", "seed = 7\n\n# The"));
}
