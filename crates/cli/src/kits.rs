//! `seamkit kits`: what kits there are, and their knobs.

use seamkit_contract::message::printable;
use seamkit_contract::{Asset, Biome, Contract, Description, Knob, KnobKind, Material, OwnModel, Recipe, Registry};
use seamkit_pack::{Kits, Subject};
use seamkit_wire::kit_json;
use seamkit_world::kits_of_world;
use serde_json::Value as Json;

use crate::{Error, terminal};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The kit whose knobs to show: a name, a kit file or a crate. A folder or a world file lists its kits
    #[arg(value_name = "KIT|WORLD")]
    kit: Option<String>,
    /// Print an array of kits with their knobs, as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<(), Error> {
    let subject = args.kit.as_ref().map(|word| Subject::of(word, registry));
    let mut known = Kits::new(registry);
    let kits = args.kit.map_or_else(|| Ok(registry.iter().cloned().collect()), |word| named(&word, &mut known))?;
    match (subject, &kits[..]) {
        _ if args.json => terminal::print(format_args!("{:#}", Json::from_iter(kits.iter().map(kit_json)))),
        (Some(Subject::Name | Subject::KitFile | Subject::Crate), [kit]) => terminal::print(kit_page(kit)),
        (Some(Subject::Folder), _) => terminal::print(file_list(&kits, &known)),
        _ => terminal::print(kit_list(&kits)),
    }
}

/// The kits that an argument stands for. Those of a world file are all that it can name.
pub(crate) fn named(word: &str, known: &mut Kits) -> Result<Vec<Recipe>, Error> {
    match Subject::of(word, known.registry()) {
        Subject::World => Ok(kits_of_world(word.as_ref(), known.registry())?.iter().cloned().collect()),
        _ => Ok(known.add(word)?),
    }
}

fn kit_list(kits: &[Recipe]) -> String {
    let row = |recipe: &Recipe| {
        let kit = recipe.description();
        let (version, knobs) = (kit.version.to_string(), kit.knobs.len().to_string());
        [recipe.name().into(), version, contracts(kit), habitat(kit), elevation(kit), knobs, printable(&kit.summary)]
    };
    let table =
        table(["KIT", "VERSION", "CONTRACTS", "HABITAT", "ELEVATION", "KNOBS", "SUMMARY"], kits.iter().map(row));
    format!("{table}\n\n`seamkit kits KIT` shows a kit's knobs.")
}

fn file_list(kits: &[Recipe], known: &Kits) -> String {
    let row = |recipe: &Recipe| {
        let (kit, file) = (recipe.description(), terminal::path(&known.files()[recipe.name()]));
        [recipe.name().into(), kit.version.to_string(), file, printable(&kit.summary)]
    };
    let table = table(["KIT", "VERSION", "FILE", "SUMMARY"], kits.iter().map(row));
    format!("{table}\n\n`seamkit kits FILE` shows a kit's knobs.")
}

fn kit_page(recipe: &Recipe) -> String {
    let (kit, file) =
        (recipe.description(), recipe.sha256().map(|hash| format!("\nsha256 {hash}")).unwrap_or_default());
    let row = |knob: &Knob| {
        let changes = if knob.geometry { "ground" } else { "looks" };
        let (unit, help) = (printable(&knob.unit), printable(&knob.help));
        [knob.name.clone(), knob.default.to_string(), values(&knob.kind), unit, changes.into(), help]
    };
    let Description { name, version, rise, drop, .. } = kit;
    format!(
        "{name}, version {version}: {}\nA {} kit for {} above the sea. It lifts the base by up to {rise} m and lowers \
         it by up to {drop} m.\nContracts: {}. In contract 2, its landform is {}, and it suits {}.{file}\n\n{}{}",
        printable(&kit.summary),
        habitat(kit),
        elevation(kit),
        contracts(kit),
        kit.landform.name(),
        biome(kit),
        table(["KNOB", "DEFAULT", "VALUES", "UNIT", "CHANGES", "HELP"], kit.knobs.iter().map(row)),
        looks(kit),
    )
}

/// A table of its materials and one of its models, each after a blank line, as far as it has any.
fn looks(kit: &Description) -> String {
    let names = |files: Vec<&Asset>| Vec::from_iter(files.iter().map(|file| printable(file.name()))).join(", ");
    let material = |it: &Material| {
        let images = Vec::from_iter(it.images().into_iter().flatten());
        let textures = if images.is_empty() { it.texture.name().into() } else { names(images) };
        let cover = Vec::from_iter(it.cover.iter().map(|cover| cover.kind.name())).join(", ");
        [it.name.clone(), it.surface.name().into(), textures, cover]
    };
    let model = |it: &OwnModel| [it.name.clone(), names(it.variants.iter().collect())];
    let materials = table(["MATERIAL", "SURFACE", "TEXTURES", "COVER"], kit.materials.iter().map(material));
    let tables =
        [(materials, kit.materials.len()), (table(["MODEL", "FILES"], kit.models.iter().map(model)), kit.models.len())];
    tables.into_iter().filter(|&(_, rows)| rows > 0).map(|(table, _)| format!("\n\n{table}")).collect()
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

/// The versions that it works in.
fn contracts(kit: &Description) -> String {
    Vec::from_iter(Contract::ALL.iter().filter(|&&it| it >= kit.contract).map(Contract::to_string)).join(", ")
}

/// Each limit of its biome, in the words of a world file's keys.
fn biome(kit: &Description) -> String {
    let (own, any) = (kit.effective_biome(), Biome::new());
    let ranges = [
        ("elevation", own.elevation, any.elevation, " m"),
        ("temperature", own.temperature, any.temperature, " °C"),
        ("moisture", own.moisture, any.moisture, ""),
        ("slope", own.slope, any.slope, ""),
        ("wetness", own.wetness, any.wetness, ""),
        ("coast_distance", own.coast_distance, any.coast_distance, " m"),
    ];
    let limits = ranges.into_iter().filter_map(|(name, own, any, unit)| {
        let [low, high] = [own.start(), own.end()].map(|value| (value * 1000.0).round() / 1000.0);
        match (own.start() > any.start(), own.end() < any.end()) {
            (true, true) => Some(format!("{name} {low} to {high}{unit}")),
            (true, false) => Some(format!("{name} from {low}{unit}")),
            (false, true) => Some(format!("{name} up to {high}{unit}")),
            (false, false) => None,
        }
    });
    limits.reduce(|all, next| format!("{all}, {next}")).unwrap_or_else(|| "any land".into())
}

fn elevation(kit: &Description) -> String {
    format!("{} to {} m", kit.elevation.start(), kit.elevation.end())
}

fn habitat(kit: &Description) -> String {
    kit.habitat.name().into()
}
