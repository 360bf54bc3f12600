//! The lists of tables that say what is drawn on a world, from `[[range]]` to `[[edit]]`.

mod headed;
mod inline;
mod pairing;
mod value;

use std::fmt;

pub(super) use self::pairing::{pair, pair_in_order};
pub use self::value::{TextTable, TextValue};
use super::WorldText;
use crate::file::FileError;
use crate::file::grammar::check::Node;
use crate::file::grammar::read::ReadElsewhere;
use crate::file::grammar::{Form, Table, WORLD};
use crate::file::problem::Problem;
use crate::file::syntax::Tree;

/// A list of tables in a world file. It is written as `[[river]]` tables, or as `river = [{ ... }]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TableList {
    /// `[[range]]`.
    Range,
    /// `[[river]]`.
    River,
    /// `[[lake]]`.
    Lake,
    /// `[[dry]]`.
    Dry,
    /// `[[zone]]`.
    Zone,
    /// `[[site]]`.
    Site,
    /// `[[route]]`.
    Route,
    /// `[[edit]]`.
    Edit,
}

/// An item of a list as it is to be, with the place of the item that it is made from. Those places only ever rise.
pub(super) type Slot<T> = (Option<usize>, T);

impl TableList {
    /// All of them, in the order in which new lists are written.
    pub const ALL: [TableList; 8] = {
        use TableList::*;
        [Range, River, Lake, Dry, Zone, Site, Route, Edit]
    };

    /// Its key at the top of the file.
    pub fn name(self) -> &'static str {
        ["range", "river", "lake", "dry", "zone", "site", "route", "edit"][self as usize]
    }

    /// The keys that its tables can have.
    pub fn grammar(self) -> Option<&'static Table> {
        WORLD.key(self.name())?.form.alternatives().into_iter().find_map(|form| match form {
            Form::List(Form::Table(table), _) => Some(*table),
            _ => None,
        })
    }

    /// Its tables in a file. One that is no table counts as an empty one, so that the others keep their places.
    pub(super) fn read(self, root: &Tree<'_>) -> Vec<TextTable> {
        self.trees(root).iter().map(TextTable::of).collect()
    }

    pub(super) fn trees<'a>(self, root: &'a Tree<'a>) -> &'a [Tree<'a>] {
        root.get_ref().get(self.name()).and_then(|list| list.get_ref().as_array()).map_or(&[], |list| list)
    }
}

impl fmt::Display for TableList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// [`tables`] of every list, at the cost of one.
pub fn all_tables(text: &WorldText) -> impl Iterator<Item = (TableList, Vec<TextTable>)> {
    let tree = text.tree();
    TableList::ALL.into_iter().map(move |list| (list, list.read(&tree)))
}

impl WorldText {
    /// Makes any number of changes to a list, in one pass over the text.
    pub(super) fn set_tables(&mut self, list: TableList, slots: &[Slot<TextTable>]) -> Result<(), FileError> {
        let (root, grammar) = (self.tree(), list.grammar());
        let old = list.read(&root);
        let is_new = |(from, table): &Slot<TextTable>| from.is_none_or(|from| old[from] != *table);
        let sorted = Vec::from_iter(slots.iter().map(|(from, table)| (*from, table.in_order_of(grammar))));
        let mut changed = self.clone();
        changed.adopt(self.source.spliced(&headed::splices(&self.source, &root, list, &sorted)))?;
        let (root, text) = (changed.tree(), changed.text());
        for (tree, _) in list.trees(&root).iter().zip(slots).filter(|(_, slot)| is_new(slot)) {
            let node = Node { key: list.name(), tree, text };
            let checked = grammar.map(|table| node.read::<ReadElsewhere>(&Form::Table(table))).transpose();
            checked.map_err(|problem| changed.refuse(problem))?;
        }
        drop(root);
        *self = changed;
        Ok(())
    }

    fn slots(&self, list: TableList) -> Vec<Slot<TextTable>> {
        (0..).map(Some).zip(tables(self, list)).collect()
    }

    fn no_table(&self, list: TableList, place: usize) -> FileError {
        self.refuse(Problem::of_file(format!("there is no {list} {}", place.saturating_add(1))))
    }
}

/// The tables of a list, in the order of the file, each with the keys that are written in it.
pub fn tables(file: &WorldText, list: TableList) -> Vec<TextTable> {
    list.read(&file.tree())
}

/// Adds a table after the others of its list, and gives its place among them. Long lists in it are wrapped.
///
/// ```
/// use seamkit_world::WorldText;
/// use seamkit_world::editor::{TableList, TextTable, add_table, set_table};
///
/// let mut file = WorldText::new("auto = { size = 4, kits = ['forest'] }\n", "w.toml", &seamkit_kits::bundled())?;
/// let pit = TextTable::default().with("kind", "hole").with("at", [40.0, 25.0]).with("radius", 3.0);
/// let place = add_table(&mut file, TableList::Edit, &pit)?;
/// set_table(&mut file, TableList::Edit, place, &pit.with("radius", 4.5))?;
/// assert!(file.text().ends_with("\n\n[[edit]]\nkind = \"hole\"\nat = [40, 25]\nradius = 4.5\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the table lacks a key, has one that it cannot have, or has a value out of range; or if the list needs a later
/// contract. Whether it suits the ground shows only when the world is read.
pub fn add_table(file: &mut WorldText, list: TableList, table: &TextTable) -> Result<usize, FileError> {
    let mut slots = file.slots(list);
    slots.push((None, table.clone()));
    file.set_tables(list, &slots).map(|()| slots.len() - 1)
}

/// Gives the table at a place of its list, counted from 0, these keys and no others. Only the values that differ
/// are written anew.
///
/// # Errors
/// If there is no such table, or as [`add_table`].
pub fn set_table(file: &mut WorldText, list: TableList, place: usize, table: &TextTable) -> Result<(), FileError> {
    let mut slots = file.slots(list);
    slots.get_mut(place).ok_or_else(|| file.no_table(list, place))?.1 = table.clone();
    file.set_tables(list, &slots)
}

/// Removes a table, with the comments inside it. A comment above it stays.
///
/// # Errors
/// If there is no such table.
pub fn remove_table(file: &mut WorldText, list: TableList, place: usize) -> Result<(), FileError> {
    let mut slots = file.slots(list);
    (place < slots.len()).then(|| slots.remove(place)).ok_or_else(|| file.no_table(list, place))?;
    file.set_tables(list, &slots)
}
