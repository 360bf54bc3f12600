//! Merging the kits, knobs and places of entries.

use std::collections::{BTreeSet, HashSet};

use seamkit_contract::{ChunkPos, KnobValue};
use toml_edit::{Item, Value};

use super::{Conflict, Merge};
use crate::file::FileError;
use crate::file::problem::Problem;
use crate::file::source::Source;
use crate::file::world_text::entry::item;
use crate::file::world_text::entry::set_place;
use crate::file::world_text::pairing::{pair, pair_in_place};
use crate::file::world_text::snapshot::{KitChoice, Listed};
use crate::file::world_text::{EntryId, WorldText, check, respace};

impl Merge<'_> {
    /// Merges all entries, and gives those of theirs that we have removed and they have not changed.
    pub(crate) fn entries(&mut self) -> Vec<EntryId> {
        let [base, ours, theirs] = [self.base, self.ours, self.theirs].map(|version| &version.entries);
        let (in_ours, in_theirs, mut dropped) = (pair_in_place(base, ours), pair(base, theirs), Vec::new());
        for (n, base) in base.iter().enumerate() {
            match (in_ours[n].map(|n| &ours[n]), in_theirs[n].map(|n| &theirs[n])) {
                (Some(ours), _) if (&ours.choice, ours.at) == (&base.choice, base.at) => {}
                (Some(ours), Some(theirs)) => self.entry([base, ours, theirs]),
                (Some(ours), None) => self.add(ours, true),
                (None, Some(theirs)) if theirs.choice == base.choice => dropped.push(theirs.id),
                (None, _) => {}
            }
        }
        // A new letter comes with the first cell that has it.
        let (kept, their_kept): (HashSet<usize>, HashSet<usize>) =
            (in_ours.into_iter().flatten().collect(), in_theirs.into_iter().flatten().collect());
        let their_new = Vec::from_iter((0..theirs.len()).filter(|n| !their_kept.contains(n)).map(|n| &theirs[n]));
        for new in (0..ours.len()).filter(|n| !kept.contains(n)).map(|n| &ours[n]) {
            let both_added = their_new.iter().any(|it| (&it.choice, it.at) == (&new.choice, new.at));
            if !matches!(new.id, EntryId::Letter(_)) && !both_added {
                self.add(new, false);
            }
        }
        dropped
    }

    /// Removes entries, but for a letter that is still drawn and an entry that would take a comment with it.
    pub(crate) fn remove(&mut self, ids: &[EntryId]) {
        let comments = |source: &Source| source.text().matches('#').count();
        for &id in ids.iter().rev() {
            let Ok(without) = self.text.source.changed(|root| remove(root, id)) else { continue };
            let WorldText { source, name, registry, .. } = &self.text;
            if comments(&without) == comments(source) && check(&without, name, registry).is_ok() {
                self.text.source = without;
            }
        }
    }

    fn entry(&mut self, versions: [&Listed; 3]) {
        let (id, choices) = (versions[2].id, versions.map(|version| &version.choice));
        if let (EntryId::Block(n), Some(at)) = (id, versions[1].at) {
            let words = |at: &Option<ChunkPos>| at.unwrap_or_default().to_string();
            self.value(format!("{id}, place"), versions.map(|version| version.at), words, |text| {
                set_place(text, n, at)
            });
        }
        let [_, ours, theirs] = choices;
        let names: BTreeSet<&String> = choices.iter().flat_map(|choice| choice.knobs.keys()).collect();
        let knobs = names.into_iter().map(|name| (name, choices.map(|choice| choice.knobs.get(name))));
        if ours.kit == theirs.kit {
            for (name, values) in knobs {
                let words = |value: &Option<&KnobValue>| value.map_or("the default".into(), ToString::to_string);
                self.value(format!("{id} ({}), {name}", ours.kit), values, words, |text| match values[1] {
                    Some(value) => text.set_knob(id, name, value.clone()),
                    None => text.reset_knob(id, name),
                });
            }
            return;
        }
        // Knobs mean nothing without their kit, so unless all of them agree, the entry is one value.
        let knobs: Option<Vec<_>> = knobs.map(|(name, values)| Some((name, agreed(values)?))).collect();
        let both = agreed(choices.map(|choice| &choice.kit)).zip(knobs).map(|(kit, knobs)| KitChoice {
            kit: kit.clone(),
            knobs: knobs.into_iter().filter_map(|(name, value)| Some((name.clone(), value?.clone()))).collect(),
        });
        let both = both.filter(|both| both.is_valid(&self.text.registry));
        let wanted = both.as_ref().unwrap_or(ours);
        self.change(Conflict::new(id, ours, theirs), both.is_none(), |text| text.set_choice(id, wanted));
    }

    /// Adds an entry of ours after their others. It is `disputed` if they have removed it.
    fn add(&mut self, entry: &Listed, disputed: bool) {
        let (ours, has_map) = (&self.ours.source, self.theirs.drawing.is_some());
        let key = entry.at.map_or(entry.id.to_string(), |at| format!("the block at {at}"));
        self.change(Conflict::new(key, &entry.choice, "removed"), disputed, |text| match entry.id {
            EntryId::Letter(letter) if has_map => text.add_choice(letter, &entry.choice).map(drop),
            id => text.copy_entry(ours, id),
        });
    }
}

impl WorldText {
    /// Adds a kit and its knobs to the legend of a map, under the `wanted` letter if that is free. Gives its letter.
    pub(crate) fn add_choice(&mut self, wanted: char, choice: &KitChoice) -> Result<char, FileError> {
        let letter = self.add_letter(Some(wanted), &choice.kit)?;
        self.set_choice(EntryId::Letter(letter), choice).map(|()| letter)
    }

    /// Copies a block, or a kit of `[auto]`, from another version to the end of this one's list.
    fn copy_entry(&mut self, from: &Source, id: EntryId) -> Result<(), FileError> {
        let mut other = from.document().map_err(|problem| self.refuse(problem))?.into_mut();
        let entry = item(other.as_item_mut(), id).clone().into_value();
        let mut copied = true;
        let changed = self.source.changed(|root| match (list(root, id), entry) {
            (Some(Item::ArrayOfTables(list)), Ok(Value::InlineTable(entry))) => list.push(entry.into_table()),
            (Some(Item::Value(Value::Array(list))), Ok(entry)) => list.push(entry),
            _ => copied = false,
        });
        self.adopt(if copied { changed } else { Err(Problem::of_file("the file has another layout now")) })
    }
}

/// The value that the base, ours and theirs merge to, unless both have changed it and differently.
fn agreed<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if ours == base || ours == theirs { Some(theirs) } else { (theirs == base).then_some(ours) }
}

/// The list or the table that holds such an entry, if the file has one.
fn list(root: &mut Item, id: EntryId) -> Option<&mut Item> {
    let path: &[&str] = match id {
        EntryId::Block(_) => &["block"],
        EntryId::Letter(_) | EntryId::Colour(_) => &["map", "legend"],
        EntryId::Auto(_) => &["auto", "kits"],
    };
    path.iter().try_fold(root, |table, key| table.as_table_like_mut()?.get_mut(key))
}

fn remove(root: &mut Item, id: EntryId) {
    match (list(root, id), id) {
        (Some(legend), EntryId::Letter(letter)) => {
            legend.as_table_like_mut().and_then(|legend| legend.remove(&letter.to_string()));
            respace(legend);
        }
        (Some(Item::ArrayOfTables(list)), EntryId::Block(n) | EntryId::Auto(n)) => drop(list.remove(n)),
        (Some(Item::Value(Value::Array(list))), EntryId::Block(n) | EntryId::Auto(n)) => drop(list.remove(n)),
        _ => {}
    }
}
