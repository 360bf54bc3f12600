//! World files as people write and save them: the same world, or an error with its place and its mend.

use proptest::prelude::*;
use seamkit_contract::prelude::*;
use seamkit_contract::{BaseSettings, ChunkPos, KnobValue, Pitch, Registry};
use seamkit_world::{Extent, FileError, MOST_FILE_BYTES, World, is_world_path};

const SAMPLE: &str = r#"# A café by the sea
contract = 1
seed = 1234
pitch = 2
sea_level = -3
relief = 2

[[block]]
kit = "reef"
at = [-2, 0]
size = 2
knobs = { clearing = 30 }

[[block]]
kit = "plots"
at = [0, 0]
size = [1, 3]
knobs = { rows = 4, crop = "barley", fenced = true }

[[block]]
kit = "forest"
at = [5, 5]
pitch = 0.5
"#;

/// A kit with every kind of knob, one of which makes it panic.
struct Plots;

impl Kit for Plots {
    fn describe(&self) -> Description {
        Description::new("plots", "Flat fields")
            .knob(Knob::whole("rows", 0..=9, 1, "Rows"))
            .knob(Knob::choice("crop", &["wheat", "barley"], "Crop"))
            .knob(Knob::switch("fenced", false, "Fences"))
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        assert!(knobs.number("rows") > 0.0, "no rows");
        Vec::new()
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(0x7fa650))
    }
}

fn registry() -> Registry {
    seamkit_kits::bundled().with(Plots).unwrap()
}

fn load(bytes: impl AsRef<[u8]>) -> Result<World, FileError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.toml");
    std::fs::write(&path, bytes).unwrap();
    World::load(path, &registry())
}

/// The sample with its first `from` changed.
fn edited(from: &str, to: &str) -> String {
    assert!(SAMPLE.contains(from), "{from}");
    SAMPLE.replacen(from, to, 1)
}

/// Everything that decides a world's ground.
fn summary(world: &World) -> String {
    format!("{:?} {:?}", world.base().settings(), world.blocks().collect::<Vec<_>>())
}

/// Asserts that a file is refused, at `line:column` if that is not empty, and with all of `words`.
#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, place: &str, words: &[&str]) {
    let error = load(bytes).map(|world| summary(&world)).expect_err(words[0]);
    let shown = error.to_string();
    let position = error.position().map(|(line, column)| format!("{line}:{column}")).unwrap_or_default();
    assert_eq!(position, place, "{shown}");
    assert!(shown.contains(&format!("world.toml:{place}")), "{shown}");
    assert!(words.iter().all(|word| shown.contains(word)), "{words:?} are not all in\n{shown}");
    assert!(shown.len() < 1500 && !shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
}

#[test]
fn every_key_reaches_the_world() {
    let world = load(SAMPLE).unwrap();
    let mut settings = BaseSettings::new(1234);
    (settings.sea_level, settings.relief) = (Some(-3.0), 2.0);
    assert_eq!(*world.base().settings(), settings);
    let blocks: Vec<_> = world.blocks().map(|(block, extent)| (block.recipe().name(), extent, block.pitch())).collect();
    let extent = |x, z, size| Extent::new(ChunkPos::new(x, z), size);
    let expected = [
        ("reef", extent(-2, 0, [2, 2]), Pitch::Two),
        ("plots", extent(0, 0, [1, 3]), Pitch::Two),
        ("forest", extent(5, 5, [1, 1]), Pitch::Half),
    ];
    assert_eq!(blocks, expected);
    let changed = world.blocks().flat_map(|(block, _)| block.recipe().knobs().changed());
    let changed: Vec<(&str, KnobValue)> = changed.map(|(knob, value)| (knob.name.as_str(), value.clone())).collect();
    let expected = [("clearing", 30.into()), ("rows", 4.into()), ("crop", "barley".into()), ("fenced", true.into())];
    assert_eq!(changed, expected);
}

#[test]
fn a_block_alone_is_a_world() {
    let world = load("[[block]]\nkit = 'reef'\nat = [156250, -156250]").unwrap();
    assert_eq!(*world.base().settings(), BaseSettings::new(1));
    assert_eq!(world.blocks().map(|(block, _)| block.pitch()).collect::<Vec<_>>(), [Pitch::One]);
}

#[test]
fn seeds_are_exact_and_a_world_may_be_dry() {
    let seeds = [
        ("\"18446744073709551615\"", u64::MAX),
        ("18446744073709551615", u64::MAX),
        ("9007199254740993.0", 9_007_199_254_740_993),
        ("0xff", 255),
        ("1e3", 1000),
    ];
    for (written, seed) in seeds {
        assert_eq!(load(edited("1234", written)).unwrap().base().settings().seed, seed, "{written}");
    }
    assert_eq!(load(edited("-3", "\"None\"")).unwrap().base().sea_level(), None);
}

#[test]
fn other_spellings_and_encodings_give_the_same_world() {
    let spellings = [
        ("contract = 1\n", ""),
        ("contract = 1", "contract = 1.0"),
        ("1234", "1234.0"),
        ("1234", "\"1234\""),
        ("1234", "1_234"),
        ("pitch = 2", "pitch = 2.0"),
        ("-3", "-3.0"),
        ("relief = 2", "relief = 2.0"),
        ("[-2, 0]", "[-2.0, -0.0]"),
        ("size = 2", "size = 2.0"),
        ("size = 2", "size = [2.0, 2]"),
        ("rows = 4", "ROWS = 4.0"),
        ("\"reef\"", "\"Reef\""),
        ("barley", "BARLEY"),
        ("knobs = { clearing = 30 }", "[block.knobs]\nClearing = 30.0"),
        ("knobs = { clearing = 30 }", "knobs.clearing = 3e1"),
    ];
    let mut files: Vec<Vec<u8>> = spellings.iter().map(|(from, to)| edited(from, to).into()).collect();
    for text in [SAMPLE.into(), format!("\u{feff}{SAMPLE}"), SAMPLE.replace('\n', "\r\n"), SAMPLE.replace('\n', "\r")] {
        let marked = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
        files.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
        files.push(text.into());
    }
    let latin_1 = SAMPLE.chars().map(|c| c as u8).collect();
    let expected = summary(&load(SAMPLE).unwrap());
    for file in files.into_iter().chain([latin_1]) {
        assert_eq!(load(&file).map(|world| summary(&world)), Ok(expected.clone()), "{}", file.escape_ascii());
    }
}

#[test]
fn each_fault_gets_its_place_its_value_and_its_mend() {
    let cases: &[(&str, &str, &str, &[&str])] = &[
        // Names.
        ("seed", "sede", "3:1", &["unknown key `sede`", "did you mean `seed`?"]),
        ("seed", "Seed", "3:1", &["did you mean `seed`?"]),
        ("seed", "wobble", "3:1", &["help: the keys here are contract, seed, pitch"]),
        ("[[block]]", "[[blocks]]", "8:3", &["did you mean `block`?"]),
        ("size = 2", "sise = 2", "11:1", &["did you mean `size`?"]),
        ("\"forest\"", "\"forrest\"", "21:7", &["no kit `forrest`", "did you mean `forest`?"]),
        ("clearing", "claering", "12:11", &["kit `reef` has no knob `claering`", "did you mean `clearing`?"]),
        ("barley", "barly", "18:28", &["one of wheat, barley", "did you mean `barley`?"]),
        ("rows = 4", "rows = 4, Rows = 4", "18:21", &["`rows` is set twice", "first set here"]),
        // Keys in the wrong table, or in none.
        ("clearing = 30", "Pitch = 1", "12:11", &["`Pitch` is a key of a block, not a knob", "out of `knobs`"]),
        ("clearing = 30", "size = 1", "12:11", &["`size` is a key of a block"]),
        ("size = 2", "clearing = 9", "11:1", &["is a knob", "knobs = { clearing = ... }"]),
        ("size = 2", "seed = 9", "11:1", &["top of the file"]),
        ("relief = 2", "kit = 'reef'", "6:1", &["below a `[[block]]`"]),
        ("at = [0, 0]\n", "", "14:1", &["this block has no `at`"]),
        ("kit = \"forest\"\n", "", "20:1", &["this block has no `kit`"]),
        // Values.
        ("contract = 1", "contract = '1'", "2:12", &["`contract` is '1'", "without quotes"]),
        ("pitch = 2", "pitch = '2'", "4:9", &["without quotes"]),
        ("contract = 1", "sky = 1\ncontract = 3", "3:12", &["unknown contract version 3", "newer seamkit"]),
        ("contract = 1", "contract = 1.5", "2:12", &["unknown contract version 1.5"]),
        ("1234", "-1", "3:8", &["`seed` is -1", "from 0 to 18446744073709551615"]),
        ("1234", "1.5", "3:8", &["`seed` is 1.5"]),
        ("1234", "1.2e18", "3:8", &["`seed` is 1.2e18"]),
        ("1234", "\"18446744073709551616\"", "3:8", &["from 0 to"]),
        ("1234", "2024-01-02", "3:8", &["`seed` is 2024-01-02"]),
        ("pitch = 2", "pitch = 3", "4:9", &["`pitch` is 3, and must be 0.5, 1, 2 or 4"]),
        ("pitch = 0.5", "pitch = nan", "23:9", &["`pitch` is nan"]),
        ("-3", "\"dry\"", "5:13", &["\"none\" for a dry world"]),
        ("-3", "20000", "5:13", &["`sea_level` is 20000", "-10000 to 10000"]),
        ("relief = 2", "relief = 5", "6:10", &["`relief` is 5", "0 to 4"]),
        ("relief = 2", "relief = inf", "6:10", &["`relief` is inf", "finite"]),
        ("\"reef\"", "7", "9:7", &["`kit` is 7", "in quotes"]),
        ("[-2, 0]", "[0.5, 0]", "10:6", &["`at` is [0.5, 0]", "whole chunks"]),
        ("[-2, 0]", "[1, 2, 3]", "10:6", &["must be [x, z]"]),
        ("[-2, 0]", "[-156251, 0]", "10:6", &["±156250"]),
        ("size = 2", "size = 0", "11:8", &["`size` is 0", "from 1 up"]),
        ("size = 2", "size = [2, -1]", "11:8", &["`size` is [2, -1]"]),
        ("{ clearing = 30 }", "30", "12:9", &["`knobs` is 30, and must be a table"]),
        ("= 30", "= 241", "12:22", &["knob `clearing` is 241", "from 0 to 240"]),
        ("= 30", "= nan", "12:22", &["is NaN", "from 0 to 240"]),
        ("= 30", "= -inf", "12:22", &["is -inf"]),
        ("= 30", "= \"30\"", "12:22", &["is \"30\", and must be a number", "without quotes"]),
        ("= 30", "= [30]", "12:22", &["`clearing` is [30]"]),
        ("rows = 4", "rows = 4.5", "18:18", &["a whole number from 0 to 9"]),
        ("true", "1", "18:47", &["true or false"]),
        // Layouts.
        ("[5, 5]", "[-1, 1]", "22:6", &["overlap at chunk [-1, 1]", "10 | at = [-2, 0]", "covers [-2, 0] to [-1, 1]"]),
        ("[0, 0]", "[0, 156249]", "16:6", &["reaches chunk [0, 156251]", "10,000 km"]),
        ("size = 2", "size = 4000000000", "11:8", &["the limit is 1048576"]),
        ("rows = 4", "rows = 0", "15:7", &["kit `plots`", "no rows"]),
        // Syntax.
        ("size = 2", "size =", "11:7", &["give `size` a value"]),
        ("30 }", "30", "14:1", &["a missing `,`, `}` or `]`"]),
        ("contract = 1", "```toml", "2:8", &["Markdown"]),
        ("\"reef\"", "reef", "9:7", &["not valid TOML", "`kit = \"reef\"`"]),
        ("\"reef\"", "“reef”", "9:7", &["curly quote"]),
        ("-3", "−3", "5:13", &["a dash, U+2212"]),
        ("0.5", "0,5", "23:10", &["with a point"]),
        ("size = 2", "size = 2\nsize = 3", "12:1", &["give each key once"]),
        // Text that would steer a terminal.
        ("reef", "\\u001b[2J\\n\\u009b", "9:7", &["no kit `\\u{1b}[2J\\n\\u{9b}`"]),
        ("reef", "\u{1b}[2J", "9:8", &["U+001B"]),
        ("seed", "\"\u{9b}2J\u{202e}\"", "3:1", &["unknown key `\\u{9b}2J\\u{202e}`"]),
    ];
    for (from, to, place, words) in cases {
        assert_refused(edited(from, to), place, words);
    }
}

#[test]
fn files_that_hold_no_world_are_refused() {
    assert_refused("", "", &["no blocks", "add a `[[block]]`"]);
    assert_refused("seed = 1\nblock = []", "2:9", &["`block` is [], and must be a list of 1 or more"]);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let unmarked = Vec::from_iter(SAMPLE.encode_utf16().flat_map(order));
        assert_refused(unmarked, "", &["UTF-16 without a byte order mark", "save it as UTF-8"]);
    }
    assert_refused("[block]\nkit = 'reef'\nat = [0, 0]", "1:1", &["double brackets"]);
    assert_refused("block = [1]", "1:10", &["must be a table"]);
    assert_refused(b"glTF\x02\0\0\0", "", &["not a text file"]);
    assert_refused(b"[[block]]\nkit = 'r\xe9ef'", "2:7", &["save it as UTF-8"]);
    assert_refused(vec![b' '; MOST_FILE_BYTES as usize + 1], "", &["16 MiB"]);
    assert_refused(edited("reef", &"界".repeat(100_000)), "9:7", &["no kit `界"]);
    assert_refused(format!("seed = {}", "[".repeat(100_000)), "1:88", &["not valid TOML"]);

    let folder = tempfile::tempdir().unwrap();
    let error = World::load(folder.path().join("no\u{1b}ne.toml"), &registry()).unwrap_err().to_string();
    assert!(error.contains("no\\u{1b}ne.toml: there is no such file"), "{error}");
    let error = World::load(folder.path(), &registry()).unwrap_err();
    assert_eq!((error.position(), error.message()), (None, "this is a folder"));
}

#[test]
fn every_truncation_is_read_or_refused_within_the_file() {
    let registry = registry();
    for (end, _) in SAMPLE.char_indices() {
        if let Err(error) = World::from_toml(&SAMPLE[..end], "cut.toml", &registry) {
            assert!(error.to_string().starts_with("cut.toml:"));
            assert!(error.position().is_none_or(|(line, _)| line <= SAMPLE[..end].split('\n').count()), "{error}");
        }
    }
}

#[test]
fn a_world_is_told_from_a_kit_by_its_spelling() {
    assert!(["coast.toml", "./reef", "worlds/coast", "worlds\\coast"].into_iter().all(is_world_path));
    assert!(!["reef", "Salt-flat_2"].into_iter().any(is_world_path));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damage_never_panics_or_shows_a_control_character(
        start in 0..SAMPLE.len(),
        length in 0..12usize,
        damage in "[\\[\\]{}\"'=,.#\\\\a-e0-9 \t\r\n\u{0}\u{1b}\u{9b}\u{301}界-]{0,6}",
    ) {
        let mut text = SAMPLE.to_owned();
        text.replace_range(SAMPLE.floor_char_boundary(start)..SAMPLE.floor_char_boundary(start + length), &damage);
        if let Err(error) = World::from_toml(&text, "damaged.toml", &registry()) {
            prop_assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'), "{error:?}");
        }
    }
}
