//! Keys that are right, but in the wrong table. "Unknown key" would send their writer the wrong way.

use seamkit_contract::message::excerpt;
use seamkit_contract::{Recipe, Registry};
use toml::Spanned;
use toml::de::DeValue;

use super::block::BlockTable;
use super::document::Document;
use super::grammar::read::Keys;
use super::problem::Problem;
use super::syntax::{Tree, entries};

/// The three tables that a key can stray between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Home {
    Knobs,
    Block,
    Top,
}

pub(crate) fn refuse(tree: &Tree<'_>, registry: &Registry) -> Result<(), Problem> {
    refuse_strays(tree, Home::Top, &registry.iter().cloned().collect::<Vec<_>>())?;
    refuse_late_settings(tree)?;
    refuse_pitch_of_entry(tree)?;
    refuse_elevation_as_value(tree)?;
    refuse_single_brackets(tree)?;
    refuse_file_as_model(tree)?;
    if let Some((key, _)) = entries(tree).into_iter().find(|(key, _)| *key.get_ref() == "legend") {
        return Err(Problem::at(key.span(), "`legend` belongs to the map").help("write its heading as `[map.legend]`"));
    }
    let Some(blocks) = tree.get_ref().get("block") else { return Ok(()) };
    for block in blocks.get_ref().as_array().into_iter().flatten() {
        let name = block.get_ref().get("kit").and_then(|kit| kit.get_ref().as_str());
        // Without its kit there is no telling what a knob is, and the kit is the first thing to mend.
        let Some(kit) = name.and_then(|name| registry.get(name.trim())) else { continue };
        refuse_strays(block, Home::Block, std::slice::from_ref(&kit))?;
        if let Some(knobs) = block.get_ref().get("knobs") {
            refuse_strays(knobs, Home::Knobs, &[kit])?;
        }
    }
    Ok(())
}

/// `[block]`, where `[[block]]` was meant.
fn refuse_single_brackets(tree: &Tree<'_>) -> Result<(), Problem> {
    for name in ["block", "density_map", "zone", "material", "layer"] {
        if let Some(table) = tree.get_ref().get(name).filter(|value| value.get_ref().is_table()) {
            let problem = Problem::at(table.span(), format!("`{name}` is one table, and must be a list of them"));
            return Err(problem.help(format!("start each with `[[{name}]]`, in double brackets")));
        }
    }
    Ok(())
}

/// `model = "oak.glb"`, where `file` was meant.
fn refuse_file_as_model(tree: &Tree<'_>) -> Result<(), Problem> {
    let layers = tree.get_ref().get("layer").and_then(|layers| layers.get_ref().as_array()).into_iter().flatten();
    let mut models = layers.filter_map(|layer| layer.get_ref().get("model"));
    let file = models.find(|model| model.get_ref().as_str().is_some_and(|name| name.contains('.')));
    file.map_or(Ok(()), |file| {
        Err(Problem::at(file.span(), "`model` names a stand-in, and not a file").help("write `file` for `model`"))
    })
}

/// In TOML, a setting that is written below a table's heading belongs to that table.
fn refuse_late_settings(tree: &Tree<'_>) -> Result<(), Problem> {
    let tables = ["rivers", "land", "elevation", "map", "auto"].map(|name| tree.get_ref().get(name));
    let legend = tree.get_ref().get("map").and_then(|map| map.get_ref().get("legend"));
    let lists = ["density_map", "edit", "zone", "material", "layer"]
        .into_iter()
        .filter_map(|name| tree.get_ref().get(name)?.get_ref().as_array());
    let mut keys =
        tables.into_iter().chain([legend]).flatten().chain(lists.flatten()).flat_map(entries).map(|(key, _)| key);
    // Some tables have keys of their own by these names.
    keys.find(|key| !["kits", "range", "material", "layer"].contains(key.get_ref()) && is_setting(key))
        .map_or(Ok(()), |key| Err(late(&key)))
}

/// The same below `[kits]`, where a table is a kit whatever its key.
pub(crate) fn refuse_settings_among_kits(tree: &Tree<'_>) -> Result<(), Problem> {
    let mut kits = tree.get_ref().get("kits").into_iter().flat_map(entries);
    kits.find(|(key, value)| is_setting(key) && !value.get_ref().is_table()).map_or(Ok(()), |(key, _)| Err(late(&key)))
}

fn is_setting(key: &Spanned<&str>) -> bool {
    Document::TABLE.key(key.get_ref()).is_some()
}

fn late(key: &Spanned<&str>) -> Problem {
    let message = format!("`{}` is a setting of the world, not a key of this table", key.get_ref());
    Problem::at(key.span(), message).help("move it to the top of the file, above the first line in brackets")
}

/// A block has a `pitch`, so people give one to an entry of a legend or of an automatic layout too.
fn refuse_pitch_of_entry(tree: &Tree<'_>) -> Result<(), Problem> {
    let inner = |outer: &str, key: &str| tree.get_ref().get(outer)?.get_ref().get(key);
    let legend = inner("map", "legend").into_iter().flat_map(entries).map(|(_, entry)| (entry, "a map"));
    let kits = inner("auto", "kits").and_then(|kits| kits.get_ref().as_array()).into_iter().flatten();
    for (entry, layout) in legend.chain(kits.map(|entry| (entry, "an automatic layout"))) {
        let mut keys = [Some(entry), entry.get_ref().get("knobs")].into_iter().flatten().flat_map(entries);
        if let Some((key, _)) = keys.find(|(key, _)| key.get_ref().eq_ignore_ascii_case("pitch")) {
            let problem = Problem::at(key.span(), format!("`pitch` is the same for all kits of {layout}"));
            return Err(problem.help("move it to the top of the file, above the first line in brackets"));
        }
    }
    Ok(())
}

/// A height or a file's name, where the table that holds one belongs.
fn refuse_elevation_as_value(tree: &Tree<'_>) -> Result<(), Problem> {
    let Some(value) = tree.get_ref().get("elevation") else { return Ok(()) };
    let (what, help) = match value.get_ref() {
        DeValue::Integer(number) => ("a number", level_ground(number)),
        DeValue::Float(number) => ("a number", level_ground(number)),
        DeValue::Array(_) => {
            ("a list", "write rows of heights as `elevation = { heights = [[-9, 5], [5, 40]] }`".into())
        }
        DeValue::String(name) if name.contains('.') => {
            ("a file's name", format!("write `elevation = {{ file = {:?}, range = [0, 600] }}`", excerpt(name)))
        }
        _ => return Ok(()),
    };
    let message = format!("`elevation` is {what}, and must be \"noise\", \"map\" or a table");
    Err(Problem::at(value.span(), message).help(help))
}

fn level_ground(height: impl ToString) -> String {
    let height = excerpt(&height.to_string());
    format!("for land at about {height} m, write `elevation = {{ heights = [[{height}]] }}`; `sea_level` moves the sea")
}

fn refuse_strays(table: &Tree<'_>, here: Home, kits: &[Recipe]) -> Result<(), Problem> {
    for (key, _) in entries(table) {
        let name = key.get_ref().to_ascii_lowercase();
        if !here.has(&name, kits)
            && let Some(home) = [Home::Knobs, Home::Block, Home::Top].into_iter().find(|home| home.has(&name, kits))
        {
            return Err(home.recall(&key, &name, here));
        }
    }
    Ok(())
}

impl Home {
    fn has(self, name: &str, kits: &[Recipe]) -> bool {
        match self {
            Home::Knobs => kits.iter().any(|kit| kit.knobs().get(name).is_some()),
            Home::Block => BlockTable::TABLE.key(name).is_some(),
            Home::Top => Document::TABLE.key(name).is_some(),
        }
    }

    /// Tells a key in the table `found` to come here.
    fn recall(self, key: &Spanned<&str>, name: &str, found: Home) -> Problem {
        let help = match (self, found) {
            (Home::Knobs, _) => format!("set it in a block as `knobs = {{ {name} = ... }}`"),
            (Home::Block, Home::Knobs) => format!("move it out of `knobs`, to a line `{name} = ...` beside `kit`"),
            (Home::Block, _) => "move it below a `[[block]]` line".into(),
            (Home::Top, _) => "move it to the top of the file, above the first `[[block]]`".into(),
        };
        let message = format!("`{}` is {}, not {}", excerpt(key.get_ref()), self.member(), found.member());
        Problem::at(key.span(), message).help(help)
    }

    fn member(self) -> &'static str {
        match self {
            Home::Knobs => "a knob",
            Home::Block => "a key of a block",
            Home::Top => "a setting of the world",
        }
    }
}
