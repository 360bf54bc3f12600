//! The world of a text that has just been changed, made from the world before.

use std::sync::Arc;

use super::table::TextTable;
use super::{TableList, WorldText, check};
use crate::file::edit::EditsOnDisk;
use crate::file::images::Images;
use crate::file::source::Source;
use crate::file::syntax::{self, Tree};
use crate::file::{FileError, Files, edit, read};
use crate::world::World;

/// The lists that neither the base nor the layout reads.
const EDITS: [TableList; 2] = [TableList::Route, TableList::Edit];

impl WorldText {
    /// Checks a changed text as a new one is. If this one is checked and has the same ground, that is not laid out again,
    /// which on a large map would hold up a brush.
    pub(super) fn check_change(&self, source: &Source) -> Result<(), FileError> {
        let text = source.text();
        match syntax::parse(text) {
            Ok(tree) if self.checks && ground(&tree, text) == ground(&self.tree(), self.text()) => {
                read(&tree, text, &self.registry).map(drop).map_err(|it| FileError::new(it, &self.name, text))
            }
            _ => check(source, &self.name, &self.registry),
        }
    }
}

/// Whether two texts have the same world but for its routes and edits.
pub fn has_ground_of(file: &WorldText, other: &WorldText) -> bool {
    ground(&file.tree(), file.text()) == ground(&other.tree(), other.text())
}

/// The world of a text, given the `world` of an `earlier` one whose files have not changed since. It keeps what
/// it can of that world, with its caches, and has the same ground as if it were read anew.
///
/// # Errors
/// As [`World::from_toml_with`].
pub fn world_after(
    file: &WorldText,
    earlier: &WorldText,
    world: &World,
    files: &dyn Files,
) -> Result<World, FileError> {
    let (tree, old) = (file.tree(), earlier.tree());
    // A stamp is among the files that the world remembers, so one that comes or goes needs all to be read.
    let stamps = |tree: &Tree<'_>| {
        let stamps = TableList::Edit.trees(tree).iter().filter(|edit| edit.get_ref().get("file").is_some());
        Vec::from_iter(stamps.map(|edit| TextTable::of(edit).get("file").cloned()))
    };
    if ground(&tree, file.text()) != ground(&old, earlier.text()) || stamps(&tree) != stamps(&old) {
        return world.reloaded(file.text(), &file.name, &file.registry, files);
    }
    let mut world = world.clone();
    edit::apply(&tree, file.text(), &mut world, &mut Images::new(files)).map_err(|it| file.refuse(it))?;
    Arc::make_mut(&mut world.provenance).edits = EditsOnDisk::of(world.edits()).into();
    Ok(world)
}

/// A file without its routes and edits; and its seed as it is written, since a table's numbers do not hold every seed.
fn ground<'a>(tree: &Tree<'_>, text: &'a str) -> (TextTable, Option<&'a str>) {
    let table = TextTable::of_keys(tree, &|key| EDITS.iter().all(|list| list.name() != key));
    (table, tree.get_ref().get("seed").map(|seed| &text[seed.span()]))
}
