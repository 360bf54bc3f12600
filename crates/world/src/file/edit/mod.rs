//! The `[[site]]`, `[[route]]` and `[[edit]]` tables: reading them, and saving a world's edits back.

mod merge;
mod places;
mod save;
mod table;
mod written;

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::message::excerpt;
use seamkit_contract::{Edit, HEIGHT_LIMIT, Subject, Unmet, replan, sort};

pub(crate) use self::merge::EditsOnDisk;
pub(crate) use self::places::{ROUTES, SITES, site_discs};
pub use self::save::SavedEdits;
pub(crate) use self::table::EditTable;
use super::images::Images;
use super::names::suggest;
use super::problem::Problem;
use super::syntax::Tree;
use crate::height_limit::Excess;
use crate::world::World;

/// Makes the world's sites, routes and edits those of the file. What it has surveyed already is kept, where that holds.
pub(crate) fn apply(tree: &Tree<'_>, text: &str, world: &mut World, images: &mut Images) -> Result<(), Problem> {
    let (mut sites, mut routes) = (Vec::new(), Vec::new());
    if ["site", "route"].iter().any(|key| tree.get_ref().get(*key).is_some()) {
        sites = in_the_decoders(|| places::sites(tree, text))?;
        routes = in_the_decoders(|| places::routes(tree, text, &sites))?;
    }
    let (edits, tables) = (read(tree, text, images)?, tables(tree, "edit")?);
    edits.iter().zip(tables).try_for_each(|(edit, table)| refuse_unknown_layer(edit, table, world))?;
    let roads = tables.iter().chain(self::tables(tree, "route")?);
    for material in roads.filter_map(|table| table.get_ref().get("material")) {
        in_the_decoders(|| refuse_unknown_material(material, world))?;
    }
    let planned = replan(world.edits(), (sites, routes, edits), &world.unedited());
    world.chunk_settings.edits = planned.map_err(|unmet| explain(&unmet, tree))?;
    // Once for them all, since each search goes through the edits that lie under one.
    if let Some(excess) = world.excess(None) {
        return Err(explain_excess(&excess, &tables[excess.edit]));
    }
    Ok(())
}

/// The edit of a table that stands alone, with its heading or without.
pub(crate) fn read_one(tree: &Tree<'_>, text: &str, world: &World, images: &mut Images) -> Result<Edit, Problem> {
    let table = match (tables(tree, "edit")?, tree.get_ref().as_table().map_or(0, |keys| keys.len())) {
        ([], _) => tree,
        ([table], 1) => table,
        ([.., last], _) => {
            let problem = Problem::at(last.span(), "this text holds more than one `[[edit]]` and its keys");
            return Err(problem.help("give one edit at a time"));
        }
    };
    let edit = table::read(table, text, images)?;
    refuse_unknown_layer(&edit, table, world)?;
    table.get_ref().get("material").map_or(Ok(()), |material| refuse_unknown_material(material, world))?;
    Ok(edit)
}

/// The file's edits, which are yet to be fitted to the ground.
fn read(tree: &Tree<'_>, text: &str, images: &mut Images) -> Result<Vec<Edit>, Problem> {
    tables(tree, "edit")?.iter().map(|table| table::read(table, text, images)).collect()
}

fn tables<'a>(tree: &'a Tree<'a>, key: &str) -> Result<&'a [Tree<'a>], Problem> {
    let Some(value) = tree.get_ref().get(key) else { return Ok(&[]) };
    let tables = value.get_ref().as_array().filter(|list| list.iter().all(|table| table.get_ref().is_table()));
    tables.map(|tables| &tables[..]).ok_or_else(|| {
        Problem::at(value.span(), format!("`{key}` must be a list of tables"))
            .help(format!("start each {key} with `[[{key}]]`, in double brackets"))
    })
}

fn refuse_unknown_layer(edit: &Edit, table: &Tree<'_>, world: &World) -> Result<(), Problem> {
    let Some((name, written)) = edit.layer().zip(table.get_ref().get("layer")) else { return Ok(()) };
    if world.layer_names().any(|known| known.eq_ignore_ascii_case(name)) {
        return Ok(());
    }
    let help = suggest(name, "layers", sort::each_once(world.layer_names().collect()).into_iter());
    Err(Problem::at(written.span(), format!("this world has no scatter layer `{}`", excerpt(name))).help(help))
}

fn refuse_unknown_material(written: &Tree<'_>, world: &World) -> Result<(), Problem> {
    let name = table::material_name(written.get_ref().as_str()).unwrap_or_default();
    let Err(error) = world.check_road_material(Some(&name)) else { return Ok(()) };
    let known = world.materials();
    Err(if known.iter().any(|material| material.name == name) {
        Problem::at(written.span(), error)
            .help(format!("add a `[[material]]` with `name = \"{name}\"`, which lends it to all"))
    } else {
        let help = suggest(&name, "materials", sort::each_once(known.iter().map(|it| &*it.name).collect()).into_iter());
        Problem::at(written.span(), format!("this world has no material `{}`", excerpt(&name)))
            .help(format!("for a new one, add a `[[material]]`; or else, {help}"))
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
fn explain(Unmet { subject, error, .. }: &Unmet, tree: &Tree<'_>) -> Problem {
    let (key, place) = match *subject {
        Subject::Site(place) => ("site", place),
        Subject::Route(place, _) => ("route", place),
        Subject::Edit(place) => ("edit", place),
    };
    let table = &tables(tree, key).unwrap_or_default()[place];
    let name = if error.name == "at" && table.get_ref().get("points").is_some() { "points" } else { error.name };
    let help = match (key, name) {
        (_, "falloff") => Some("it fades inside the rim; shorten `falloff`, or make the edit larger"),
        ("edit", "grade") => Some(
            "`grade` is rise over run, so 0.12 is 12%; a longer road needs less, and from contract 2 on a `[[route]]` \
             finds its own switchbacks",
        ),
        ("route", "grade") => {
            Some("`grade` is rise over run, so 0.12 is 12%; raise it, or move a stop off the steepest ground")
        }
        ("route", "between") => Some(
            "move a stop, or join them with an `[[edit]]` of `kind = \"road\"`, which also crosses lakes and the sea",
        ),
        ("site", "at") if table.get_ref().get("at").is_some() => {
            Some("move the site, make its `radius` smaller, or leave `at` out to have a good place found")
        }
        ("site", "at") => Some("or make its `radius` smaller, or the world larger"),
        _ => None,
    };
    match table.get_ref().get(name) {
        Some(value) => Problem { help: help.map(Into::into), ..Problem::at(value.span(), error) },
        None => {
            let more = help.map_or(String::new(), |help| format!("; {help}"));
            Problem::at(table.span(), error).help(format!("add a line `{name} = ...`{more}"))
        }
    }
}
