//! All that a [`WorldText`] can change in one version of a file, as values that do not depend on their spelling.

use std::collections::BTreeMap;
use std::fmt;

use seamkit_contract::{BaseSettings, Blend, ChunkPos, KnobValue, Registry};

use super::drawing::Drawing;
use super::entry::{item, listed};
use super::{EntryId, Setting, TableList, TextTable, WorldText};
use crate::file::grammar::read::{Read, field};
use crate::file::kits::NO_KIT;
use crate::file::names::{find_kit, set_knob};
use crate::file::problem::Problem;
use crate::file::recipe::KnobTable;
use crate::file::source::Source;
use crate::file::syntax::{self, Tree};
use crate::file::values::{OrWord, RiverAmount, SeedValue};
use crate::file::{DEFAULT_SEED, FileError};

/// One version of a file. It may name kits and knobs that the program no longer has.
pub(crate) struct Snapshot {
    pub source: Source,
    /// Every setting, at its default if the file leaves it out.
    pub settings: [Setting; 7],
    pub entries: Vec<Listed>,
    pub drawing: Option<Drawing>,
    /// Those of each of [`TableList::ALL`].
    pub tables: [Vec<TextTable>; 8],
}

/// An entry of a [`Snapshot`].
pub(crate) struct Listed {
    pub id: EntryId,
    pub choice: KitChoice,
    /// The place of a block.
    pub at: Option<ChunkPos>,
    /// Its other values as they are written, which help to tell it from entries like it.
    pub others: String,
}

/// A kit's name, and those of its knobs that are not at their defaults.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KitChoice {
    pub kit: String,
    pub knobs: BTreeMap<String, KnobValue>,
}

impl Snapshot {
    pub(crate) fn of(bytes: &[u8], registry: &Registry) -> Result<Snapshot, Problem> {
        let source = Source::new(bytes)?;
        let (text, tree) = (source.text(), syntax::parse(source.text())?);
        let entry = |(id, entry): (EntryId, &Tree<'_>)| {
            let others = ["size", "pitch", "weight", "elevation", "climate"];
            let others = others.map(|key| entry.get_ref().get(key).and_then(|value| text.get(value.span())));
            let at = field("at", entry);
            Listed {
                id,
                choice: KitChoice::of(entry, registry),
                at,
                others: others.map(Option::unwrap_or_default).join("\n"),
            }
        };
        let entries = listed(&tree).into_iter().map(entry).collect();
        let (settings, drawing) = (settings(&tree), Drawing::of(&tree));
        let tables = TableList::ALL.map(|list| list.read(&tree));
        Ok(Snapshot { source, settings, entries, drawing, tables })
    }

    pub(crate) fn choice(&self, id: EntryId) -> Option<&KitChoice> {
        self.entries.iter().find(|entry| entry.id == id).map(|entry| &entry.choice)
    }
}

impl KitChoice {
    fn of(entry: &Tree<'_>, registry: &Registry) -> KitChoice {
        let name: String = field("kit", entry).or(Read::read(entry)).unwrap_or_default();
        let recipe = find_kit(registry, &name).ok();
        let written: KnobTable = field("knobs", entry).unwrap_or_default();
        let knobs = written.0.into_iter().filter_map(|(name, value)| {
            let (name, value) = (name.get_ref().trim().to_lowercase(), value.into_inner());
            let knob = recipe.as_ref().and_then(|recipe| recipe.description().find_knob(&name));
            let value = knob.and_then(|knob| knob.accept(&value)).unwrap_or(value);
            knob.is_none_or(|knob| knob.default != value).then_some((name, value))
        });
        KitChoice { knobs: knobs.collect(), kit: name.trim().to_lowercase() }
    }

    /// Whether the program has this kit, and the kit takes these knobs.
    pub(crate) fn is_valid(&self, registry: &Registry) -> bool {
        let Ok(recipe) = find_kit(registry, &self.kit) else { return self.kit == NO_KIT && self.knobs.is_empty() };
        self.knobs.iter().try_fold(recipe, |recipe, (name, value)| set_knob(recipe, name, value.clone())).is_ok()
    }
}

impl WorldText {
    /// Reads another version of this file, or this one.
    pub(crate) fn snapshot(&self, bytes: &[u8]) -> Result<Snapshot, FileError> {
        Snapshot::of(bytes, &self.registry).map_err(|problem| FileError::new(problem, &self.name, ""))
    }

    /// Gives an entry this kit and these knobs, and touches only the values that differ.
    pub(crate) fn set_choice(&mut self, id: EntryId, wanted: &KitChoice) -> Result<(), FileError> {
        if self.choice(id)?.kit != wanted.kit {
            match wanted.kit.as_str() {
                NO_KIT => self.adopt(self.source.changed(|root| *item(root, id) = toml_edit::value(NO_KIT)))?,
                kit => self.set_kit(id, kit)?,
            }
        }
        let now = self.choice(id)?.knobs;
        for name in now.keys().filter(|name| !wanted.knobs.contains_key(*name)) {
            self.reset_knob(id, name)?;
        }
        let mut differing = wanted.knobs.iter().filter(|(name, value)| now.get(*name) != Some(value));
        differing.try_for_each(|(name, value)| self.set_knob(id, name, value.clone()))
    }

    pub(crate) fn choice(&self, id: EntryId) -> Result<KitChoice, FileError> {
        let tree = self.tree();
        let found = listed(&tree).into_iter().find(|(other, _)| *other == id);
        let (_, entry) = found.ok_or_else(|| self.refuse(Problem::of_file(format!("there is no {id}"))))?;
        Ok(KitChoice::of(entry, &self.registry))
    }
}

impl fmt::Display for KitChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.kit)?;
        self.knobs.iter().try_for_each(|(name, value)| write!(f, ", {name} = {value}"))
    }
}

fn settings(tree: &Tree<'_>) -> [Setting; 7] {
    let (usual, rivers) = (BaseSettings::new(DEFAULT_SEED), tree.get_ref().get("rivers"));
    let amount = rivers.and_then(|table| field("amount", table)).or_else(|| field("rivers", tree));
    let usual_blend = if tree.get_ref().get("block").is_some() { Blend::Straight } else { Blend::Organic };
    [
        Setting::Seed(field("seed", tree).map_or(usual.seed, |SeedValue(seed)| seed)),
        Setting::SeaLevel(field("sea_level", tree).map_or(usual.sea_level, |OrWord(level)| level)),
        Setting::Relief(field("relief", tree).unwrap_or(usual.relief)),
        Setting::Rivers(amount.map_or(usual.rivers.amount, |RiverAmount(amount)| amount)),
        Setting::RiverSize(rivers.and_then(|table| field("size", table)).unwrap_or(usual.rivers.size)),
        Setting::Pitch(field("pitch", tree).unwrap_or_default()),
        Setting::Blend(field("blend", tree).unwrap_or(usual_blend)),
    ]
}
