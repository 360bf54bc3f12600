//! The places where a world file names a kit.

use std::fmt;

use seamkit_contract::{ChunkPos, Contract, KnobValue, Recipe, amended, fingerprint};
use toml_edit::{Decor, InlineTable, Item};

use super::{WorldText, put, respace};
use crate::file::FileError;
use crate::file::auto::CandidateTable;
use crate::file::grammar::read::{Read, field};
use crate::file::names::{NameError, find_kit, set_knob};
use crate::file::problem::Problem;
use crate::file::recipe::{self, KnobTable};
use crate::file::source::{Source, number};
use crate::file::syntax::{Tree, entries};
use crate::file::values::Size;
use crate::layout::{Candidate, Extent};
use crate::world::World;

/// A place where a world file names a kit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Which it is.
    pub id: EntryId,
    /// Its kit and knobs, unless it is a letter that stands for no block.
    pub recipe: Option<Recipe>,
}

/// Names an [`Entry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EntryId {
    /// A `[[block]]`, counted from 0.
    Block(usize),
    /// A letter of the map's legend.
    Letter(char),
    /// One of the `kits` of `[auto]`, counted from 0.
    Auto(usize),
    /// A colour in the legend of a map that is an image, counted from 0.
    Colour(usize),
}

impl WorldText {
    /// Its entries, in the order of the file.
    pub fn entries(&self) -> Vec<Entry> {
        listed(&self.tree()).into_iter().map(|(id, entry)| Entry { id, recipe: self.recipe(entry) }).collect()
    }

    /// The entry that a chunk belongs to. `world` is the one that this text describes. A chunk of a `[[zone]]` has none.
    pub fn entry_at(&self, world: &World, pos: ChunkPos) -> Option<EntryId> {
        if world.zone_at(pos).is_some() {
            return None;
        }
        let picked = world.block_index(pos).and_then(|index| world.candidates().nth(index));
        let letter = self.letter_at(pos);
        let holds = |(id, entry): &(EntryId, &Tree<'_>)| match *id {
            EntryId::Block(_) => field("at", entry).is_some_and(|at| {
                Extent::new(at, field("size", entry).map_or([1; 2], |Size(size)| size)).contains(pos)
            }),
            EntryId::Letter(own) => letter == Some(own),
            EntryId::Colour(_) => self.recipe(entry).zip(world.block_at(pos)).is_some_and(|(recipe, block)| {
                fingerprint::bytes(&recipe) == fingerprint::bytes(&amended(block.recipe().clone(), None))
            }),
            EntryId::Auto(_) => picked.is_some_and(|picked| self.describes(entry, picked, world.base().contract())),
        };
        listed(&self.tree()).into_iter().find(holds).map(|(id, _)| id)
    }

    /// Sets one knob of an entry.
    ///
    /// # Errors
    /// If there is no such entry, its kit has no such knob, or the knob does not take the value.
    pub fn set_knob(&mut self, id: EntryId, knob: &str, value: KnobValue) -> Result<(), FileError> {
        let (recipe, written) = self.find(id)?;
        set_knob(self.kit_of(id, recipe)?, knob, value.clone()).map_err(|error| self.misnamed(error))?;
        let key = written.into_iter().find(|key| is_same(key, knob)).unwrap_or_else(|| knob.trim().to_lowercase());
        let value = match value {
            KnobValue::Number(value) => number(value),
            KnobValue::Switch(on) => on.into(),
            other => other.to_string().into(),
        };
        self.adopt(self.source.changed(|root| {
            let entry = item(root, id);
            if let Some(kit) = entry.as_value_mut().filter(|kit| kit.is_str()) {
                let mut table = InlineTable::from_iter([("kit", kit.clone().decorated(" ", ""))]);
                *table.decor_mut() = kit.decor().clone();
                *kit = table.into();
            }
            if entry.get("knobs").is_none() {
                put(entry, "knobs", InlineTable::new().into());
            }
            put(&mut entry["knobs"], &key, value);
        }))
    }

    /// Takes a knob out of an entry, which leaves it at its default.
    ///
    /// # Errors
    /// If there is no such entry, or its kit has no such knob.
    pub fn reset_knob(&mut self, id: EntryId, knob: &str) -> Result<(), FileError> {
        let (recipe, written) = self.find(id)?;
        let recipe = self.kit_of(id, recipe)?;
        if recipe.description().find_knob(knob.trim()).is_none() {
            set_knob(recipe, knob, KnobValue::Switch(false)).map_err(|error| self.misnamed(error))?;
        }
        let Some(key) = written.iter().find(|key| is_same(key, knob)) else { return Ok(()) };
        self.adopt(without_knob(&self.source, id, key))
    }

    /// Gives an entry another kit. The knobs that the new kit does not take are removed.
    ///
    /// # Errors
    /// If there is no such entry or kit.
    pub fn set_kit(&mut self, id: EntryId, kit: &str) -> Result<(), FileError> {
        let (old, written) = self.find(id)?;
        let new = find_kit(&self.registry, kit).map_err(|error| self.misnamed(error))?;
        let takes = |key: &str| {
            let mut knobs = old.iter().flat_map(|old| old.knobs().iter());
            knobs.any(|(knob, value)| is_same(key, &knob.name) && set_knob(new.clone(), key, value.clone()).is_ok())
        };
        let mut lost = written.iter().filter(|key| !takes(key));
        let source = lost.try_fold(self.source.clone(), |source, key| without_knob(&source, id, key));
        self.adopt(source.and_then(|source| {
            source.changed(|root| match item(root, id) {
                Item::Value(name) if name.is_str() => {
                    let decor = name.decor().clone();
                    *name = new.name().into();
                    *name.decor_mut() = decor;
                }
                table => put(table, "kit", new.name().into()),
            })
        }))
    }

    /// An entry's recipe, and its knobs' names as they are written.
    fn find(&self, id: EntryId) -> Result<(Option<Recipe>, Vec<String>), FileError> {
        let tree = self.tree();
        let found = listed(&tree).into_iter().find(|(other, _)| *other == id);
        let (_, entry) = found.ok_or_else(|| self.refuse(Problem::of_file(format!("there is no {id}"))))?;
        let knobs: KnobTable = field("knobs", entry).unwrap_or_default();
        Ok((self.recipe(entry), knobs.0.into_iter().map(|(name, _)| name.into_inner()).collect()))
    }

    fn kit_of(&self, id: EntryId, recipe: Option<Recipe>) -> Result<Recipe, FileError> {
        recipe.ok_or_else(|| self.refuse(Problem::of_file(format!("{id} has no kit")).help("give it one first")))
    }

    fn recipe(&self, entry: &Tree<'_>) -> Option<Recipe> {
        let kit = field("kit", entry).or_else(|| Read::read(entry))?;
        recipe::resolve(&kit, &field("knobs", entry).unwrap_or_default(), &self.registry).ok()
    }

    /// A world sorts its candidates, so each is known by its values.
    fn describes(&self, entry: &Tree<'_>, picked: &Candidate, contract: Contract) -> bool {
        let candidate = |recipe| match CandidateTable::read(entry) {
            Some(table) => table.candidate(recipe, contract),
            None => Candidate::new(recipe),
        };
        self.recipe(entry).map(candidate).is_some_and(|it| fingerprint::bytes(&it) == fingerprint::bytes(picked))
    }

    pub(crate) fn misnamed(&self, error: NameError) -> FileError {
        self.refuse(Problem { help: error.mend, ..Problem::of_file(error.message) })
    }
}

/// Moves a `[[block]]`, counted from 0, so that this is its lowest chunk.
pub fn set_place(file: &mut WorldText, block: usize, at: ChunkPos) -> Result<(), FileError> {
    let id = EntryId::Block(block);
    file.find(id)?;
    let place = [at.x, at.z].into_iter().map(i64::from).collect();
    file.adopt(file.source.changed(|root| put(item(root, id), "at", place)))
}

fn is_same(a: &str, b: &str) -> bool {
    a.trim().eq_ignore_ascii_case(b.trim())
}

pub(crate) fn listed<'a>(tree: &'a Tree<'a>) -> Vec<(EntryId, &'a Tree<'a>)> {
    let inner = |outer: &str, key: &str| tree.get_ref().get(outer)?.get_ref().get(key);
    let list = |list: Option<&'a Tree<'a>>| list.and_then(|it| it.get_ref().as_array()).into_iter().flatten();
    let blocks = list(tree.get_ref().get("block")).enumerate().map(|(n, entry)| (EntryId::Block(n), entry));
    let kits = list(inner("auto", "kits")).enumerate().map(|(n, entry)| (EntryId::Auto(n), entry));
    let legend = inner("map", "legend").into_iter().flat_map(entries);
    let letters = legend
        .enumerate()
        .map(|(n, (key, it))| (key.get_ref().parse().map_or(EntryId::Colour(n), EntryId::Letter), it));
    blocks.chain(letters).chain(kits).collect()
}

/// An entry that is known to be there.
pub(crate) fn item(root: &mut Item, id: EntryId) -> &mut Item {
    match id {
        EntryId::Block(n) => &mut root["block"][n],
        EntryId::Letter(letter) => &mut root["map"]["legend"][letter.to_string()],
        EntryId::Colour(n) => {
            let legend = root["map"]["legend"].as_table_like_mut();
            legend.and_then(|legend| legend.iter_mut().nth(n)).expect("the legend has this colour").1
        }
        EntryId::Auto(n) => &mut root["auto"]["kits"][n],
    }
}

fn without_knob(source: &Source, id: EntryId, key: &str) -> Result<Source, Problem> {
    let mut root = source.document()?.into_item();
    if let Some(span) = item(&mut root, id)["knobs"].as_table().and_then(|knobs| knobs.get(key)?.span()) {
        // It has a line of its own, and `toml_edit` would take the comments above and beside it too.
        let line = source.lines_of(span.clone());
        let rest = source.text()[span.end..line.end].trim_start();
        return source.spliced(&[(line.start..line.end - rest.len(), String::new())]);
    }
    source.changed(|root| {
        let knobs = &mut item(root, id)["knobs"];
        knobs.as_table_like_mut().and_then(|knobs| knobs.remove(key));
        respace(knobs);
        // An empty `knobs = {}` goes too, unless a comment would go with it.
        let entry = item(root, id);
        let commented = |decor: &Decor| {
            let spans = [decor.prefix(), decor.suffix()].into_iter().flatten();
            spans
                .map(|raw| raw.as_str().or_else(|| source.text().get(raw.span()?)))
                .any(|text| text.is_none_or(|text| text.contains('#')))
        };
        let idle = entry.as_table_like().and_then(|table| table.get_key_value("knobs")).is_some_and(|(key, knobs)| {
            knobs
                .as_inline_table()
                .is_some_and(|it| it.is_empty() && !commented(it.decor()) && !commented(key.leaf_decor()))
        });
        if let Some(table) = entry.as_table_like_mut().filter(|_| idle) {
            table.remove("knobs");
            respace(entry);
        }
    })
}

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            EntryId::Block(n) => write!(f, "block {}", n.saturating_add(1)),
            EntryId::Letter(letter) => write!(f, "letter `{letter}`"),
            EntryId::Colour(n) => write!(f, "colour {} of the legend", n.saturating_add(1)),
            EntryId::Auto(n) => write!(f, "kit {} of `[auto]`", n.saturating_add(1)),
        }
    }
}
