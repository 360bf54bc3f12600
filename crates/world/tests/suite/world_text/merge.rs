//! Merging a program's changes with an editor's, key by key.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use seamkit_contract::ChunkPos;
use seamkit_world::{EntryId, Setting, World, WorldText, editor};

use super::{AUTO, BLOCKS, MAP, assert_changed, open};

const FIELDS: &str =
    "[map]\nrows = '''\n~~~~\n~FD~\n~~~~\n'''\n[map.legend]\n'~' = 'reef'\nF = 'forest'\nD = 'desert'\n";

type Edits<'a> = &'a [(&'a str, &'a str)];

/// Merges what `ours` does to `base` with `theirs`, and asserts the conflicts and what our side then adds to their text.
#[track_caller]
fn assert_merge(base: &str, ours: impl Fn(&mut WorldText), theirs: Edits, conflicts: &[&str], added: Edits) {
    let theirs = theirs.iter().fold(base.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replacen(from, to, 1)
    });
    let (base, mut changed) = (open(base), open(base));
    ours(&mut changed);
    let [won, lost] =
        [true, false].map(|win| editor::merged(&open(&theirs), base.bytes(), changed.bytes(), win).unwrap());
    assert_eq!(Vec::from_iter(won.conflicts.iter().map(|it| &it.key)), conflicts);
    assert_changed(&won.text, &theirs, added);
    assert_changed(&lost.text, &theirs, if conflicts.is_empty() { added } else { &[] });
}

fn knob(id: EntryId, name: &'static str, value: f64) -> impl Fn(&mut WorldText) {
    move |text| text.set_knob(id, name, value.into()).unwrap()
}

fn cell(x: i32, z: i32, kit: &'static str) -> impl Fn(&mut WorldText) {
    move |text| editor::return_cell_to_kit(text, ChunkPos::new(x, z), kit, &[]).unwrap()
}

#[test]
fn different_keys_merge_even_on_one_line() {
    let autumn = knob(EntryId::Letter('F'), "autumn", 0.5);
    assert_merge(MAP, &autumn, &[("autumn = 1", "clearing = 9, autumn = 1.0")], &[], &[("1.0", "0.5")]);
    let rivers = format!("rivers = 2 # wet\n{MAP}");
    let size = |text: &mut WorldText| text.set(Setting::RiverSize(0.5)).unwrap();
    assert_merge(&rivers, size, &[("2 # wet", "3 # wetter")], &[], &[("3", "{ amount = 3, size = 0.5 }")]);
    let clearing = knob(EntryId::Letter('~'), "clearing", 9.0);
    assert_merge(
        MAP,
        clearing,
        &[("'reef'", "'cove'")],
        &[],
        &[("'cove'", "{ kit = 'cove', knobs = { clearing = 9 } }")],
    );
    assert_merge(FIELDS, cell(1, 1, "desert"), &[("FD~", "FDF")], &[], &[("~FDF", "~DDF")]);
}

#[test]
fn one_key_conflicts_only_if_its_values_differ() {
    let seed = |text: &mut WorldText| text.set(Setting::Seed(5)).unwrap();
    assert_merge(BLOCKS, seed, &[("seed = 1", "seed = '5'")], &[], &[]);
    assert_merge(BLOCKS, seed, &[("seed = 1", "seed = 1.0")], &[], &[("1.0", "5")]);
    assert_merge(BLOCKS, seed, &[("seed = 1", "seed = 6")], &["seed"], &[("seed = 6", "seed = 5")]);
    let autumn = knob(EntryId::Block(1), "autumn", 0.25);
    assert_merge(BLOCKS, &autumn, &[("0.5", "0.75")], &["block 2 (forest), autumn"], &[("0.75", "0.25")]);
    let moon = ("'desert'\n", "'desert'\nM = \"moon\"\n");
    assert_merge(
        FIELDS,
        cell(1, 1, "moon"),
        &[("~FD", "~DD")],
        &["row 2, column 2 of the map"],
        &[("~DD", "~MD"), moon],
    );
}

#[test]
fn a_knob_goes_with_its_kit() {
    let desert = ("{ kit = 'forest', knobs = { autumn = 1 } }", "{ kit = 'desert' }");
    let back = ("{ kit = 'desert' }", "{ kit = \"forest\", knobs = { autumn = 0.5 } }");
    assert_merge(MAP, knob(EntryId::Letter('F'), "autumn", 0.5), &[desert], &["letter F"], &[back]);
    let kit = |text: &mut WorldText| text.set_kit(EntryId::Letter('F'), "moon").unwrap();
    assert_merge(
        MAP,
        kit,
        &[("= 1 }", "= 0.5 }")],
        &["letter F"],
        &[("'forest', knobs = { autumn = 0.5 }", "\"moon\"")],
    );
}

#[test]
fn an_entry_is_followed_when_others_come_and_go_or_it_moves() {
    let (autumn, changed) = (knob(EntryId::Block(1), "autumn", 0.25), &[("Autumn = 0.5", "Autumn = 0.25")]);
    let twin = "[[block]]\nkit = 'forest'\nat = [9, 9]\n[[block]]\nkit = 'reef'";
    assert_merge(BLOCKS, &autumn, &[("[[block]]\nkit = 'reef'", twin)], &[], changed);
    assert_merge(
        BLOCKS,
        &autumn,
        &[("[[block]]\nkit = 'reef' # wet\nat = [0, 0]\n", ""), ("[1, 0]", "[5, 5]")],
        &[],
        changed,
    );
    let set = ("  'forest',", "  { kit = 'forest', knobs = { autumn = 1 } },");
    assert_merge(AUTO, knob(EntryId::Auto(2), "autumn", 1.0), &[("  'reef', # wet\n", "")], &[], &[set]);
}

#[test]
fn an_entry_that_they_removed_returns_if_there_is_room() {
    let (reef, clearing) = ("[[block]]\nkit = 'reef' # wet\nat = [0, 0]\n", knob(EntryId::Block(0), "clearing", 9.0));
    let back = ("= 20\n", "= 20\n\n[[block]]\nkit = 'reef'\nat = [0, 0]\nknobs = { clearing = 9 }\n");
    assert_merge(BLOCKS, &clearing, &[(reef, "")], &["the block at [0, 0]"], &[back]);
    assert_merge(BLOCKS, &clearing, &[(reef, ""), ("[1, 0]", "[-1, 0]")], &["the block at [0, 0]"], &[]);
    assert_merge(BLOCKS, &clearing, &[(&BLOCKS[BLOCKS.find("[[").unwrap()..], AUTO)], &["the block at [0, 0]"], &[]);
}

#[test]
fn a_cell_is_followed_when_the_map_grows() {
    let ring = ("~~~~\n~FD~\n~~~~", "~~~~~~\n~~~~~~\n~~FD~~\n~~~~~~\n~~~~~~");
    assert_merge(FIELDS, cell(2, 1, "forest"), &[ring], &[], &[("FD", "FF")]);
    assert_merge(FIELDS, cell(0, 2, "forest"), &[("~~~~\n'''", "'''")], &["row 3, column 1 of the map"], &[]);
}

#[test]
fn a_letter_that_both_added_keeps_both_kits() {
    let theirs = [("~FD~", "~FDM"), ("'desert'\n", "'desert'\nM = 'farm'\n")];
    assert_merge(FIELDS, cell(0, 0, "moon"), &theirs, &[], &[("~~~~", "m~~~"), ("'farm'\n", "'farm'\nm = \"moon\"\n")]);
}

#[test]
fn a_knob_that_the_kit_has_lost_costs_no_other_change() {
    let ours = BLOCKS.replace("Autumn = 0.5", "Autumn = 1\ngone = 3");
    let merged = editor::merged(&open(BLOCKS), BLOCKS.as_bytes(), ours.as_bytes(), true).unwrap();
    assert_changed(&merged.text, BLOCKS, &[("0.5", "1")]);
    assert!(matches!(&merged.conflicts[..], [lost] if lost.obstacle.as_ref().unwrap().contains("no knob `gone`")));
}

/// A file after what a page's controls can do to it. Each step is a kind of change and two numbers that choose its parts.
fn after(file: &WorldText, steps: &[[u8; 3]]) -> WorldText {
    let mut file = file.clone();
    for &[kind, which, what] in steps {
        let (entries, amount) = (file.entries(), f32::from(what % 3) / 2.0);
        let (id, kit) =
            (entries[usize::from(which) % entries.len()].id, ["forest", "desert", "moon"][usize::from(what % 3)]);
        // A change that is refused, such as a knob of another kit, is none.
        let _ = match kind % 8 {
            0 => file.set(
                [Setting::Relief(amount), Setting::Rivers(amount), Setting::RiverSize(amount + 0.5)]
                    [usize::from(which % 3)],
            ),
            1 => file.set_kit(id, kit),
            2 => file.set_knob(id, "autumn", f64::from(amount).into()),
            3 => file.set_knob(id, "mesas", f64::from(amount).into()),
            4 => file.set_knob(id, "clearing", f64::from(amount * 20.0).into()),
            5 => file.reset_knob(id, "autumn"),
            _ => editor::return_cell_to_kit(
                &mut file,
                ChunkPos::new(i32::from(which % 4) - 1, i32::from(which / 4 % 3)),
                kit,
                &[],
            ),
        };
    }
    file
}

/// A world's settings, and the kit and the knobs of each chunk near its middle.
fn meaning(file: &WorldText) -> Vec<String> {
    let world = World::from_toml(file.text(), "w.toml", &seamkit_kits::bundled()).unwrap();
    let (base, places) = (world.base().settings(), (0..36).map(|n| ChunkPos::new(n % 6 - 2, n / 6)));
    let recipes = places.map(|pos| world.block_at(pos).map(|block| block.recipe().clone()));
    let kits = recipes.map(|it| {
        format!("{:?}", it.as_ref().map(|it| (it.name(), Vec::from_iter(it.knobs().iter().map(|(_, value)| value)))))
    });
    kits.chain([format!("{} {:?}", base.relief, base.rivers)]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_changes_can_be_redone_undone_and_merged_in_either_order(
        text in prop::sample::select(&[BLOCKS, MAP, AUTO, FIELDS][..]),
        steps in prop::array::uniform2(prop::collection::vec(any::<[u8; 3]>(), 1..6)),
    ) {
        let base = open(text);
        let [ours, theirs] = steps.map(|steps| after(&base, &steps));
        for (from, to) in [(&base, &ours), (&ours, &base)] {
            let merged = editor::merged(from, from.bytes(), to.bytes(), true).unwrap();
            prop_assert!(merged.conflicts.is_empty(), "{:?}", merged.conflicts);
            prop_assert_eq!(meaning(&merged.text), meaning(to), "{}", to.text());
        }
        let [one, other] = [(&ours, &theirs), (&theirs, &ours)].map(|(a, b)| editor::merged(b, base.bytes(), a.bytes(), true).unwrap());
        prop_assert_eq!(one.text.text().matches('#').count(), text.matches('#').count());
        if one.conflicts.is_empty() && other.conflicts.is_empty() {
            prop_assert_eq!(meaning(&one.text), meaning(&other.text), "{}\n{}", ours.text(), theirs.text());
        }
    }
}
