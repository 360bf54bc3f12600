//! What only the viewer does to a [`WorldText`](crate::WorldText): drawing in it, undoing, merging and reloading.

pub use super::cell::{has_cells, paint_cells};
pub use super::entry::set_place;
pub use super::merge::{Conflict, Merged, merged};
pub use super::recall::{return_cell_to_kit, return_to_kit};
pub use super::reload::{has_ground_of, world_after};
pub use super::save_over;
pub use super::table::{TableList, TextTable, TextValue, add_table, all_tables, remove_table, set_table, tables};
