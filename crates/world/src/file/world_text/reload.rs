//! The world of a text that has just been changed, made from the world before.

use std::sync::Arc;

use super::table::TextTable;
use super::{TableList, WorldText};
use crate::file::edit::EditsOnDisk;
use crate::file::images::Images;
use crate::file::{FileError, Files, edit};
use crate::world::World;

/// The lists that neither the base nor the layout reads.
const EDITS: [TableList; 2] = [TableList::Route, TableList::Edit];

impl WorldText {
    /// Whether another text has the same world but for its routes and edits.
    pub fn has_ground_of(&self, other: &WorldText) -> bool {
        let ground =
            |text: &WorldText| EDITS.iter().fold(TextTable::of(&text.tree()), |table, list| table.without(list.name()));
        ground(self) == ground(other)
    }

    /// The world of this text, given the `world` of an `earlier` one whose files have not changed since. It keeps what
    /// it can of that world, with its caches, and has the same ground as if it were read anew.
    ///
    /// # Errors
    /// As [`World::from_toml_with`].
    pub fn world_after(&self, earlier: &WorldText, world: &World, files: &dyn Files) -> Result<World, FileError> {
        let tree = self.tree();
        // A stamp is among the files that the world remembers, so one that comes or goes needs all to be read.
        let stamps = |text: &WorldText| {
            Vec::from_iter(text.tables(TableList::Edit).iter().filter_map(|edit| edit.get("file").cloned()))
        };
        if !self.has_ground_of(earlier) || stamps(self) != stamps(earlier) {
            return world.reloaded(self.text(), &self.name, &self.registry, files);
        }
        let mut world = world.clone();
        edit::apply(&tree, self.text(), &mut world, &mut Images::new(files)).map_err(|it| self.refuse(it))?;
        Arc::make_mut(&mut world.provenance).edits = EditsOnDisk::of(world.edits()).into();
        Ok(world)
    }
}
