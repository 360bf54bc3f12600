//! `seamkit kits`: what kits there are, and their knobs.

use seamkit_contract::message::printable;
use seamkit_contract::{Description, Knob, KnobKind, Recipe, Registry};
use seamkit_wire::kit_json;
use seamkit_world::find_kit;
use serde_json::Value as Json;

use crate::{Error, terminal};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The kit whose knobs to show
    kit: Option<String>,
    /// Print an array of kits with their knobs, as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<(), Error> {
    let named = args.kit.map(|name| find_kit(registry, &name)).transpose()?;
    let kits: Vec<&Description> = match &named {
        Some(recipe) => vec![recipe.description()],
        None => registry.iter().map(Recipe::description).collect(),
    };
    match &named {
        _ if args.json => terminal::print(format_args!("{:#}", Json::from_iter(kits.into_iter().map(kit_json)))),
        Some(recipe) => terminal::print(kit_page(recipe.description())),
        None => terminal::print(kit_list(&kits)),
    }
}

fn kit_list(kits: &[&Description]) -> String {
    let row = |kit: &&Description| {
        let (version, knobs) = (kit.version.to_string(), kit.knobs.len().to_string());
        [kit.name.clone(), version, habitat(kit), elevation(kit), knobs, printable(&kit.summary)]
    };
    let table = table(["KIT", "VERSION", "HABITAT", "ELEVATION", "KNOBS", "SUMMARY"], kits.iter().map(row));
    format!("{table}\n\n`seamkit kits KIT` shows a kit's knobs.")
}

fn kit_page(kit: &Description) -> String {
    let row = |knob: &Knob| {
        let changes = if knob.geometry { "ground" } else { "looks" };
        let (unit, help) = (printable(&knob.unit), printable(&knob.help));
        [knob.name.clone(), knob.default.to_string(), values(&knob.kind), unit, changes.into(), help]
    };
    let Description { name, version, rise, drop, .. } = kit;
    format!(
        "{name}, version {version}: {}\nA {} kit for {} above the sea. It lifts the base by up to {rise} m and lowers \
         it by up to {drop} m.\n\n{}",
        printable(&kit.summary),
        habitat(kit),
        elevation(kit),
        table(["KNOB", "DEFAULT", "VALUES", "UNIT", "CHANGES", "HELP"], kit.knobs.iter().map(row)),
    )
}

/// Left-aligned columns, two spaces apart.
fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> = std::iter::once(header.map(String::from)).chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        cells.trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn values(kind: &KnobKind) -> String {
    match kind {
        KnobKind::Number(range) => format!("{} to {}", range.start(), range.end()),
        KnobKind::Whole(range) => format!("{} to {}, whole", range.start(), range.end()),
        KnobKind::Choice(options) => options.join(", "),
        other => other.to_string(),
    }
}

fn elevation(kit: &Description) -> String {
    format!("{} to {} m", kit.elevation.start(), kit.elevation.end())
}

fn habitat(kit: &Description) -> String {
    kit.habitat.name().into()
}
