//! The `[[edit]]` tables: reading them, and saving a world's edits back.

mod merge;
mod save;
mod table;
mod written;

use seamkit_contract::{Edit, EditError, HEIGHT_LIMIT};

pub(crate) use self::merge::EditsOnDisk;
pub use self::save::SavedEdits;
pub(crate) use self::table::EditTable;
use super::images::Images;
use super::problem::Problem;
use super::syntax::Tree;
use crate::height_limit::Excess;
use crate::world::World;

/// The value of `site`.
pub(crate) const SITES: super::grammar::Form = super::grammar::Form::Text;
/// The value of `route`.
pub(crate) const ROUTES: super::grammar::Form = super::grammar::Form::Text;

/// Adds the file's edits to its world, in order.
pub(crate) fn apply(tree: &Tree<'_>, text: &str, world: &mut World, images: &mut Images) -> Result<(), Problem> {
    let tables = tables(tree)?;
    for table in tables {
        let edit = table::read(table, text, images)?;
        world.chunk_settings.edits.push(edit, &world.base).map_err(|error| explain(&error, table))?;
    }
    // Once for them all, since each search goes through the edits that lie under one.
    if let Some(excess) = world.excess(None) {
        return Err(explain_excess(&excess, &tables[excess.edit]));
    }
    Ok(())
}

/// The file's edits, which are yet to be fitted to the ground.
fn read(tree: &Tree<'_>, text: &str, images: &mut Images) -> Result<Vec<Edit>, Problem> {
    tables(tree)?.iter().map(|table| table::read(table, text, images)).collect()
}

fn tables<'a>(tree: &'a Tree<'a>) -> Result<&'a [Tree<'a>], Problem> {
    let Some(edits) = tree.get_ref().get("edit") else { return Ok(&[]) };
    let tables = edits.get_ref().as_array().filter(|list| list.iter().all(|edit| edit.get_ref().is_table()));
    tables.map(|tables| &tables[..]).ok_or_else(|| {
        Problem::at(edits.span(), "`edit` must be a list of tables")
            .help("start each edit with `[[edit]]`, in double brackets")
    })
}

fn explain_excess(&Excess { edit, at, height }: &Excess, table: &Tree<'_>) -> Problem {
    let key = if table.get_ref().get("depth").is_some() { "depth" } else { "height" };
    let message =
        format!("edit {} takes the ground at {at} to {height} m, and heights end at ±{HEIGHT_LIMIT} m", edit + 1);
    let over = (height.abs() - HEIGHT_LIMIT).ceil();
    Problem::at(table.get_ref().get(key).unwrap_or(table).span(), message).help(format!(
        "it adds to the elevation and to the edits before it; make this `{key}` or those smaller, by at least {over} m"
    ))
}

/// Points at the value that was refused, or at the table if that is a default.
fn explain(error: &EditError, table: &Tree<'_>) -> Problem {
    let Some(value) = table.get_ref().get(error.name) else {
        return Problem::at(table.span(), error).help(format!("add a line `{} = ...`", error.name));
    };
    let help = match error.name {
        "falloff" => Some("it fades inside the rim; shorten `falloff`, or make the edit larger"),
        "grade" => Some("`grade` is rise over run, so 0.12 is 12%; a longer road needs less"),
        _ => None,
    };
    Problem { help: help.map(Into::into), ..Problem::at(value.span(), error) }
}
