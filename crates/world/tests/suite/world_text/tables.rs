//! Listing, adding, changing, removing and merging the tables of a list.

use proptest::prelude::*;
use seamkit_contract::{Chunk, ChunkPos};
use seamkit_world::editor::{self, TableList, TextTable, TextValue};
use seamkit_world::{World, WorldText};

use super::{MAP, assert_changed, open};

const EDIT: TableList = TableList::Edit;
const LAND: &str = "auto = { size = 2, kits = ['forest'] }\n";
const HEADED: &str = "\n# The lane\n[[edit]]\nkind = 'road' # paved\npoints = [\n  [0, 0], # the gate\n  [40, 8], [80, 0],\n\
    \x20 [120.0, 9],\n]\nwidth = 4 # narrow\n\n# The well\n[[edit]]\nkind = 'hole'\nat = [9, 9] # here\nradius = 2";
const INLINE: &str = "edit = [\n  # The lane\n  { kind = 'road', points = [[0, 0], [40, 8]], width = 4 }, # paved\n\
    \x20 { kind = 'hole', at = [9, 9], radius = 2 },\n]\n";
const NESTED: &str = "[[edit]]\nkind = 'road'\n\n[[edit.points]]\nat = [0, 0] # the gate\n\n[rivers]\nsize = 2\n\n\
    [[edit.points]]\nat = [40, 8]\nheight = 3\n";

fn hole(x: f64) -> TextTable {
    TextTable::default().with("radius", 2.0).with("at", [x, 9.0]).with("kind", "hole")
}

fn road(points: impl IntoIterator<Item = [f64; 2]>) -> TextTable {
    TextTable::default().with("kind", "road").with("points", TextValue::from_iter(points))
}

#[test]
fn a_headed_table_changes_only_where_it_differs() {
    let old = format!("{LAND}{HEADED}");
    let mut file = open(&old);
    let lane = road([[0.0, 0.0], [40.0, 8.0], [80.0, 0.0], [120.0, 9.0]]).with("width", 4.0);
    assert_eq!(editor::tables(&file, EDIT), [lane.clone(), hole(9.0)]);
    editor::set_table(&mut file, EDIT, 0, &lane).unwrap();
    assert_changed(&file, &old, &[]);

    let bent = road([[0.0, 0.0], [40.0, 8.0], [60.0, 30.0], [80.0, 0.0], [120.0, 9.0]]).with("grade", 0.5);
    editor::set_table(&mut file, EDIT, 0, &bent).unwrap();
    let changes = [("8], ", "8], [60, 30], "), ("width = 4 # narrow\n", "# narrow\ngrade = 0.5\n")];
    assert_changed(&file, &old, &changes);

    let mut file = open(&old);
    editor::set_table(&mut file, EDIT, 1, &hole(12.0).with("turn", 5.0)).unwrap();
    assert_eq!(editor::add_table(&mut file, EDIT, &hole(30.0)).unwrap(), 2);
    let added = "radius = 2\nturn = 5\n\n[[edit]]\nkind = \"hole\"\nat = [30, 9]\nradius = 2\n";
    assert_changed(&file, &old, &[("[9, 9]", "[12, 9]"), ("radius = 2", added)]);

    let mut file = open(&old);
    editor::remove_table(&mut file, EDIT, 0).unwrap();
    assert_eq!(file.text(), format!("{LAND}\n# The lane\n{}", &HEADED[HEADED.find("\n# The well").unwrap()..]));
}

#[test]
fn an_inline_list_stays_one() {
    let old = format!("{LAND}{INLINE}");
    let mut file = open(&old);
    editor::add_table(&mut file, EDIT, &hole(30.0)).unwrap();
    editor::set_table(&mut file, EDIT, 0, &road([[0.0, 0.0], [41.0, 8.0]])).unwrap();
    editor::remove_table(&mut file, EDIT, 1).unwrap();
    assert_changed(&file, &old, &[("40, 8]], width = 4", "41, 8]]"), ("'hole', at = [9", "\"hole\", at = [30")]);

    let mut file = open(&format!("{LAND}edit = []"));
    editor::add_table(&mut file, EDIT, &hole(1.0)).unwrap();
    assert!(file.text().ends_with("edit = [{ kind = \"hole\", at = [1, 9], radius = 2 }]"));
    (2..4).for_each(|x| _ = editor::add_table(&mut file, EDIT, &hole(x.into())).unwrap());
    assert_eq!(file.text().lines().filter(|line| line.starts_with("  { kind")).count(), 3);
}

#[test]
fn a_long_list_is_wrapped() {
    let mut file = open(LAND);
    let long = road((0..40).map(|n| [f64::from(n * 100), 1000.0]));
    editor::add_table(&mut file, EDIT, &long).unwrap();
    assert_eq!(editor::tables(&file, EDIT), [long]);
    assert!(file.text().lines().all(|line| line.len() <= 100) && file.text().lines().count() < 14, "{}", file.text());
}

#[test]
fn a_bad_table_is_refused_and_changes_nothing() {
    let mut file = open(LAND);
    assert!(
        editor::add_table(&mut file, EDIT, &hole(0.0).with("radius", -1.0))
            .unwrap_err()
            .message()
            .contains("`radius` is -1")
    );
    assert!(editor::add_table(&mut file, EDIT, &hole(0.0).without("radius")).is_err());
    assert!(
        editor::set_table(&mut file, EDIT, 0, &hole(0.0)).is_err() && editor::remove_table(&mut file, EDIT, 0).is_err()
    );
    let lake = TextTable::default().with("at", [0.0, 0.0]).with("radius", 50.0);
    assert!(editor::add_table(&mut file, TableList::Lake, &lake).unwrap_err().message().contains("needs contract 2"));
    assert_changed(&file, LAND, &[]);
}

#[test]
fn a_brush_paints_cells_with_one_letter() {
    let mut file = open(MAP);
    editor::paint_cells(&mut file, &[(-2, 0), (-1, 1), (0, 2), (50, 50)].map(|(x, z)| ChunkPos::new(x, z)), "desert")
        .unwrap();
    editor::paint_cells(&mut file, &[ChunkPos::new(0, 0), ChunkPos::new(-2, 2)], "forest").unwrap();
    assert_changed(&file, MAP, &[("~ F", "D F"), (". F", "F D"), ("'none'\n", "'none'\nD = \"desert\"\n")]);
}

/// Their text with the changes from `base` to `ours`, and the conflicts' keys.
fn merged(base: &str, ours: &WorldText, theirs: &str, ours_win: bool) -> (WorldText, Vec<String>) {
    let merged = editor::merged(&open(theirs), base.as_bytes(), ours.bytes(), ours_win).unwrap();
    (merged.text, merged.conflicts.into_iter().map(|conflict| conflict.key).collect())
}

#[test]
fn both_sides_changes_are_merged_key_by_key() {
    let base = format!("{LAND}{HEADED}\n");
    let mut ours = open(&base);
    editor::set_table(&mut ours, EDIT, 1, &hole(12.0)).unwrap();
    editor::add_table(&mut ours, EDIT, &hole(30.0)).unwrap();
    // They add an edit at the start, and change another key of the same table.
    let theirs = base.replace("\n# The lane", "[[edit]]\nkind = 'hole'\nat = [50, 9]\nradius = 2\n# The lane");
    let theirs = theirs.replace("here\nradius = 2", "here\nradius = 3");
    let (text, conflicts) = merged(&base, &ours, &theirs, true);
    assert!(conflicts.is_empty(), "{conflicts:?}");
    assert_eq!(editor::tables(&text, EDIT)[2..], [hole(12.0).with("radius", 3.0), hole(30.0)]);
    assert!(text.text().starts_with(&theirs.replace("[9, 9]", "[12, 9]")));
}

#[test]
fn a_table_that_both_changed_or_one_removed_is_a_conflict() {
    let base = format!("{LAND}{HEADED}\n");
    let (mut moved, mut removed) = (open(&base), open(&base));
    editor::set_table(&mut moved, EDIT, 1, &hole(12.0)).unwrap();
    editor::remove_table(&mut removed, EDIT, 1).unwrap();
    let elsewhere = base.replace("[9, 9]", "[20, 9]");
    let cases = [
        (&moved, elsewhere.as_str(), "edit 2 (hole), at", [Some(hole(12.0)), Some(hole(20.0))]),
        (&moved, removed.text(), "edit 2 (hole)", [Some(hole(12.0)), None]),
        (&removed, elsewhere.as_str(), "edit 2 (hole)", [None, Some(hole(20.0))]),
    ];
    for (ours, theirs, key, outcomes) in cases {
        for (ours_win, outcome) in [true, false].into_iter().zip(outcomes) {
            let (text, conflicts) = merged(&base, ours, theirs, ours_win);
            assert_eq!((editor::tables(&text, EDIT).get(1), conflicts), (outcome.as_ref(), vec![key.into()]));
        }
    }
}

#[test]
fn the_world_after_a_stroke_keeps_its_base_and_has_the_ground_of_its_text() {
    let (kits, before) = (seamkit_kits::bundled(), open(&format!("pitch = 4\n{LAND}{HEADED}")));
    let world = World::from_toml(before.text(), "w.toml", &kits).unwrap();
    let mut after = before.clone();
    editor::set_table(&mut after, EDIT, 1, &hole(20.0).with("kind", "raise").with("radius", 30.0).with("height", 8.0))
        .unwrap();
    let next = editor::world_after(&after, &before, &world, &|_: &str| unreachable!("it names no file")).unwrap();
    assert!(std::ptr::eq(next.base(), world.base()));
    let heights = |world: &World| world.chunk(ChunkPos::new(0, 0)).map(|Chunk { heights, .. }| heights).unwrap();
    assert_eq!(heights(&next), heights(&World::from_toml(after.text(), "w.toml", &kits).unwrap()));
    assert_ne!(heights(&next), heights(&world));
}

fn any_table() -> impl Strategy<Value = TextTable> {
    let point = (0..4, any::<bool>()).prop_map(|(x, fixed)| match [f64::from(x * 40), 8.0] {
        at if fixed => TextTable::default().with("at", at).with("height", 3.0).into(),
        at => TextValue::from(at),
    });
    let roads = (prop::collection::vec(point, 2..12), any::<bool>()).prop_map(|(points, wide)| {
        let road = road([]).with("points", TextValue::List(points));
        if wide { road.with("width", 4.0) } else { road }
    });
    prop_oneof![roads, (8..11_u8).prop_map(|x| hole(x.into()))]
}

proptest! {
    #![proptest_config(crate::strategies::config(48, "world_text"))]

    /// However a list is written, it reads back as it was changed. So does the first text with those changes merged in.
    #[test]
    fn any_changes_read_back(layout in 0..3_usize, steps in prop::collection::vec((0..3, 0..4_usize, any_table()), 1..6)) {
        let old = format!("{LAND}{}", [HEADED, INLINE, NESTED][layout]);
        let mut file = open(&old);
        let mut tables = editor::tables(&file, EDIT);
        for (step, place, table) in steps {
            if step == 0 || place >= tables.len() {
                editor::add_table(&mut file, EDIT, &table).unwrap();
                tables.push(table);
            } else if step == 1 {
                editor::set_table(&mut file, EDIT, place, &table).unwrap();
                tables[place] = table;
            } else {
                editor::remove_table(&mut file, EDIT, place).unwrap();
                tables.remove(place);
            }
            prop_assert_eq!(&editor::tables(&file, EDIT), &tables, "{}", file.text());
        }
        let (again, conflicts) = merged(&old, &file, &old, true);
        prop_assert_eq!((editor::tables(&again, EDIT), conflicts), (tables, vec![]));
        for kept in ["# The lane", "# The well", "[rivers]\nsize = 2"].into_iter().filter(|it| old.contains(it)) {
            prop_assert!(file.text().contains(kept) && again.text().contains(kept));
        }
    }
}
