//! The options that describe one kit on its own, outside any world file.

use std::ops::RangeInclusive;
use std::sync::Arc;

use seamkit_checker::cli::parse_contract;
use seamkit_contract::message::printable;
use seamkit_contract::{
    Base, BaseSettings, ChunkPos, Contract, Description, KnobValue, Land, Landform, Pitch, Recipe, limits,
};
use seamkit_world::{DEFAULT_SEED, set_knob};
use serde::{Serialize, Serializer};

use crate::Error;
use crate::values::{parse_place, parse_seed, parse_setting};

/// What `--help` says above the options, where the subject may be a world file instead.
pub(crate) const HEADING: &str = "Options for a KIT (in contract 1, 3 chunks a side at 0.5 m unless told otherwise)";
/// The `land.scale` under a kit that is only looked at. At it, a landform fits a block, and all lie near the origin.
const SHOWN_SCALE: f32 = 0.25;

/// The block and the base under it, to flatten into a subcommand's arguments.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize)]
pub(crate) struct LoneArgs {
    /// The world's seed [default: 1]
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = parse_seed)]
    seed: Option<u64>,
    /// The block's lowest chunk [default: the nearest place that suits the kit]
    #[arg(long, value_name = "X,Z", allow_hyphen_values = true, value_parser = parse_place)]
    #[serde(serialize_with = "as_pair")]
    at: Option<ChunkPos>,
    /// Chunks a side, from 1 to 4
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    size: Option<String>,
    /// Metres between vertices: 0.5, 1, 2 or 4
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    pitch: Option<String>,
    /// Set a knob, as often as needed; `seamkit kits KIT` lists them
    #[arg(long, value_name = "KNOB=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,
    /// The height of the sea in metres, or `none` for a dry world [default: 0]
    #[arg(long, value_name = "M|none", allow_negative_numbers = true, value_parser = parse_amount)]
    sea_level: Option<Amount>,
    /// How many rivers there are, from 0 (or `none`) to 3 [default: 1, but none in a picture of a waterless kit]
    #[arg(long, value_name = "N|none", allow_negative_numbers = true, value_parser = parse_amount)]
    rivers: Option<Amount>,
    /// Scales the rivers' width, from 0.5 to 2 [default: 1]
    #[arg(long, value_name = "TIMES", allow_negative_numbers = true)]
    river_size: Option<f32>,
    /// Scales the base's small bumps, from 0 to 4 [default: 1]
    #[arg(long, value_name = "TIMES", allow_negative_numbers = true)]
    relief: Option<f32>,
    /// The version of the contract, 1 or 2 [default: the lowest that the kit works in]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_contract)]
    #[serde(serialize_with = "as_number", skip_serializing_if = "Option::is_none")]
    contract: Option<Contract>,
    /// The size of the geography in contract 2, from 0.05 to 4 [default: 1, but 0.25 in a picture]
    #[arg(long, value_name = "TIMES", allow_negative_numbers = true)]
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<f32>,
}

/// A number, or `none`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Amount(#[serde(serialize_with = "as_list")] Option<f32>);

fn as_pair<S: Serializer>(at: &Option<ChunkPos>, to: S) -> Result<S::Ok, S::Error> {
    at.map(|at| [at.x, at.z]).serialize(to)
}

fn as_number<S: Serializer>(contract: &Option<Contract>, to: S) -> Result<S::Ok, S::Error> {
    contract.map(Contract::number).serialize(to)
}

/// So that `none` differs from a flag that was not given.
fn as_list<S: Serializer>(amount: &Option<f32>, to: S) -> Result<S::Ok, S::Error> {
    amount.as_slice().serialize(to)
}

/// A lone kit, as it was asked for.
#[derive(Debug)]
pub(crate) struct Lone {
    pub recipe: Recipe,
    pub base: Arc<Base>,
    /// The lowest chunk, which is within range.
    pub at: Option<ChunkPos>,
    /// Chunks a side, from 1 to 4.
    pub size: Option<u32>,
    pub pitch: Option<Pitch>,
}

impl LoneArgs {
    /// Refuses all of the options, since the subject is this world file.
    pub(crate) fn refuse_for(&self, file: &str) -> Result<(), Error> {
        if *self == LoneArgs::default() {
            return Ok(());
        }
        Err(Error::new(format!("--seed, --at, --size, --scale, --set and the like are for a kit; edit {file} instead")))
    }

    /// The seed that takes the place of this world file's own. It refuses the other options.
    pub(crate) fn seed_for(&self, file: &str) -> Result<Option<u64>, Error> {
        if (LoneArgs { seed: None, ..self.clone() }) == LoneArgs::default() {
            return Ok(self.seed);
        }
        Err(Error::new(format!("--at, --size, --scale, --set and the like are for a kit; edit {file} instead")))
    }

    /// Sets a kit's knobs. Of two values for one knob the later counts, and `--size` and `--pitch` last.
    pub(crate) fn resolve(&self, recipe: Recipe) -> Result<Lone, Error> {
        self.resolve_on(Land::default(), recipe)
    }

    fn resolve_on(&self, land: Land, mut recipe: Recipe) -> Result<Lone, Error> {
        let (mut size, mut pitch) = (None, None);
        let flags = [("size", &self.size), ("pitch", &self.pitch)];
        let flags = flags.into_iter().filter_map(|(name, text)| Some((name, text.as_ref()?)));
        for (name, text) in self.set.iter().map(|(name, text)| (name.as_str(), text)).chain(flags) {
            let value = KnobValue::parse(text);
            let Some(knob) = recipe.description().find_knob(name).filter(|knob| knob.is_block_key()) else {
                recipe = set_knob(recipe, name, value)?;
                continue;
            };
            let Some(KnobValue::Number(number)) = knob.accept(&value) else {
                return Err(Error::new(format!("`{}` is `{}`, and must be {}", knob.name, printable(text), knob.kind)));
            };
            if knob.name == "size" { size = Some(number as u32) } else { pitch = Pitch::from_metres(number) }
        }
        Ok(Lone {
            base: self.base(contract_for(&recipe, self.contract)?, land)?.into(),
            recipe,
            at: self.at,
            size,
            pitch,
        })
    }

    /// As [`LoneArgs::resolve`], for a block that is only looked at, and so need share its base with no other.
    pub(crate) fn resolve_to_show(&self, kit: Recipe) -> Result<Lone, Error> {
        let none = kit.description().waterless.then_some(Amount(None));
        LoneArgs { rivers: self.rivers.or(none), ..self.clone() }.resolve_on(land_to_show(kit.description()), kit)
    }

    fn base(&self, contract: Contract, land: Land) -> Result<Base, Error> {
        if self.scale.is_some() && contract == Contract::One {
            return Err(Error::new("--scale is for the land of contract 2; add `--contract 2`, or leave it out"));
        }
        let mut settings = BaseSettings::new(self.seed.unwrap_or(DEFAULT_SEED));
        (settings.contract, settings.land) = (contract, land);
        settings.land.scale = self.scale.unwrap_or(land.scale);
        settings.sea_level = self.sea_level.map_or(settings.sea_level, |level| level.0);
        settings.rivers.amount = self.rivers.map_or(settings.rivers.amount, |amount| amount.0.unwrap_or(0.0));
        settings.rivers.size = self.river_size.unwrap_or(settings.rivers.size);
        settings.relief = self.relief.unwrap_or(settings.relief);
        Base::new(settings).map_err(|mut error| {
            error.name = match error.name {
                "sea_level" => "--sea-level",
                "rivers.amount" => "--rivers",
                "rivers.size" => "--river-size",
                "relief" => "--relief",
                "land.scale" => "--scale",
                other => other,
            };
            error.into()
        })
    }
}

/// Small land, with the usual climate moved as far as brings it well within the kit's biome.
fn land_to_show(kit: &Description) -> Land {
    let (biome, mut land) = (kit.effective_biome(), Land::default());
    let within = |usual: f32, range: RangeInclusive<f32>, margin: f32| {
        let margin = margin.min((range.end() - range.start()) / 2.0);
        (usual.max(range.start() + margin).min(range.end() - margin) * 100.0).round() / 100.0
    };
    // Mountains are cold by their height.
    if kit.landform != Landform::Range {
        let (coldest, hottest) = limits::LAND_TEMPERATURE.into_inner();
        land.temperature = within(land.temperature, biome.temperature, 5.0).clamp(coldest, hottest);
    }
    (land.scale, land.moisture) = (SHOWN_SCALE, within(land.moisture, biome.moisture, 0.12));
    land
}

/// The version that `--contract` asked for, or else the lowest that the kit works in.
pub(crate) fn contract_for(kit: &Recipe, asked: Option<Contract>) -> Result<Contract, Error> {
    let (name, needs) = (kit.name(), kit.description().contract);
    match asked {
        Some(asked) if asked < needs => Err(Error::new(format!(
            "--contract is {asked}, and kit `{name}` needs contract {needs}; give `--contract {needs}`, or leave it out"
        ))),
        _ => Ok(asked.unwrap_or(needs)),
    }
}

fn parse_amount(text: &str) -> Result<Amount, &'static str> {
    match text.trim() {
        word if word.eq_ignore_ascii_case("none") => Ok(Amount(None)),
        number => number.parse().map(|number| Amount(Some(number))).map_err(|_| "give a number, or `none`"),
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;

    fn resolve(line: &str) -> Result<Lone, String> {
        let command = LoneArgs::augment_args(Command::new("lone").no_binary_name(true));
        let matches = command.try_get_matches_from(line.split_whitespace()).map_err(|error| error.to_string())?;
        let args = LoneArgs::from_arg_matches(&matches).unwrap();
        args.resolve(seamkit_kits::bundled().get("reef").unwrap()).map_err(|error| format!("{error:?}"))
    }

    #[test]
    fn every_spelling_gives_the_same_block() {
        for line in [
            "--seed 7 --at -3,-1 --size 2 --pitch 0.5 --set clearing=30",
            "--seed 7.0 --at=[-3.0,-1] --set SIZE=2.0 --set pitch=.5 --set Clearing=1 --set clearing=30.0",
        ] {
            let Lone { recipe, base, at, size, pitch } = resolve(line).unwrap();
            assert_eq!(base.settings().seed, 7);
            assert_eq!((at, size, pitch), (Some(ChunkPos::new(-3, -1)), Some(2), Some(Pitch::Half)));
            assert_eq!(recipe.knobs().number("clearing"), 30.0);
        }
    }

    #[test]
    fn the_flags_set_the_base() {
        let water = |line| {
            let settings = resolve(line).unwrap().base.settings().clone();
            (settings.sea_level, settings.rivers.amount, settings.rivers.size, settings.relief)
        };
        assert_eq!(water("--sea-level -4.5 --rivers 2 --river-size 0.5 --relief 3"), (Some(-4.5), 2.0, 0.5, 3.0));
        assert_eq!(water("--sea-level None --rivers none"), (None, 0.0, 1.0, 1.0));
    }

    #[test]
    fn a_bad_value_is_told_what_it_must_be() {
        for (line, words) in [
            ("--seed -1", "from 0 to"),
            ("--sea-level dry", "a number, or `none`"),
            ("--sea-level nan", "`--sea-level` is NaN"),
            ("--rivers -1", "`--rivers` is -1, and must be a number from 0 to 3"),
            ("--river-size 9", "`--river-size` is 9"),
            ("--relief 5", "`--relief` is 5"),
            ("--contract 3", "from 1 to 2"),
            ("--scale 0.5", "add `--contract 2`"),
            ("--contract 2 --scale 9", "`--scale` is 9"),
            ("--at 3", "two whole chunk indices"),
            ("--at 0,156251", "±156250"),
            ("--size 5", "from 1 to 4"),
            ("--set pitch=3", "0.5, 1, 2 or 4"),
            ("--set clearing", "such as clearing=30"),
            ("--set clearing=nan", "from 0 to 240"),
            ("--set claering=3", "did you mean `clearing`?"),
            ("--set pich=1", "did you mean `pitch`?"),
        ] {
            let error = resolve(line).unwrap_err();
            assert!(error.contains(words), "{line}: {error}");
        }
    }
}
