//! A three-way merge of a world file, key by key.
//!
//! `base` is the version that two writers started from. `ours` differs from it by what a [`WorldText`] can change, and
//! `theirs` by anything. Our changes are made again in their text, so their comments and layout are the result's.

mod cells;
mod entries;
mod tables;

use super::snapshot::Snapshot;
use super::{Setting, TableList, WorldText};
use crate::file::FileError;

/// The outcome of [`merged`].
#[derive(Debug)]
pub struct Merged {
    /// Their text with our changes in it.
    pub text: WorldText,
    /// The changes that could not simply be made.
    pub conflicts: Vec<Conflict>,
}

/// A value that both writers changed, each in their own way.
#[derive(Debug)]
pub struct Conflict {
    /// Which value it is, in words.
    pub key: String,
    /// What we made of it.
    pub ours: String,
    /// What they made of it.
    pub theirs: String,
    /// Why their text cannot take ours, if that was tried and it cannot.
    pub obstacle: Option<String>,
}

/// A text with the changes that lead from the file `base` to the file `ours`. Where it has changed the same
/// value, that is a conflict, and `ours_win` says whose value stands.
pub fn merged(file: &WorldText, base: &[u8], ours: &[u8], ours_win: bool) -> Result<Merged, FileError> {
    let (base, ours, theirs) = (&file.snapshot(base)?, &file.snapshot(ours)?, &file.snapshot(file.bytes())?);
    let merge = |checks: bool| {
        let text = WorldText { checks, ..file.clone() };
        let mut merge = Merge { base, ours, theirs, ours_win, text, conflicts: Vec::new() };
        merge.settings();
        let dropped = merge.entries();
        merge.cells();
        merge.remove(&dropped);
        TableList::ALL.into_iter().for_each(|list| merge.tables(list));
        Merged { text: WorldText { checks: true, ..merge.text }, conflicts: merge.conflicts }
    };
    // Only if the whole is unsound is each change checked, to find the one at fault.
    let quick = merge(false);
    let sound = quick.text.bytes() == file.bytes() || file.check_change(&quick.text.source).is_ok();
    Ok(if sound { quick } else { merge(true) })
}

struct Merge<'a> {
    base: &'a Snapshot,
    ours: &'a Snapshot,
    theirs: &'a Snapshot,
    ours_win: bool,
    /// Their text, with our changes so far.
    text: WorldText,
    conflicts: Vec<Conflict>,
}

impl Merge<'_> {
    fn settings(&mut self) {
        for n in 0..self.base.settings.len() {
            let versions = [self.base, self.ours, self.theirs].map(|version| version.settings[n]);
            let ours = versions[1];
            let key = if matches!(ours, Setting::RiverSize(_)) { "river_size" } else { ours.written().0 };
            let words = |setting: &Setting| setting.written().1.to_string().replace('"', "");
            self.value(key.replace('_', " "), versions, words, |text| text.set(ours));
        }
    }

    /// Merges one value, which is given for the base, ours and theirs. `write` puts ours into a text.
    fn value<T: PartialEq>(
        &mut self,
        key: String,
        [base, ours, theirs]: [T; 3],
        words: impl Fn(&T) -> String,
        write: impl FnOnce(&mut WorldText) -> Result<(), FileError>,
    ) {
        if ours != base && ours != theirs {
            self.change(Conflict::new(key, words(&ours), words(&theirs)), theirs != base, write);
        }
    }

    /// Makes a change of ours, unless it is `disputed` and theirs win. Notes it if it is disputed or fails.
    fn change<T>(
        &mut self,
        mut conflict: Conflict,
        disputed: bool,
        write: impl FnOnce(&mut WorldText) -> Result<T, FileError>,
    ) -> Option<T> {
        let mut written = None;
        if self.ours_win || !disputed {
            let before = self.text.source.clone();
            match write(&mut self.text) {
                Ok(value) => written = Some(value),
                Err(error) => (self.text.source, conflict.obstacle) = (before, Some(error.message().into())),
            }
        }
        if disputed || conflict.obstacle.is_some() {
            self.conflicts.push(conflict);
        }
        written
    }
}

impl Conflict {
    fn new(key: impl ToString, ours: impl ToString, theirs: impl ToString) -> Conflict {
        let key = key.to_string().replace('`', "");
        Conflict { key, ours: ours.to_string(), theirs: theirs.to_string(), obstacle: None }
    }
}
