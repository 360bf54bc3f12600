//! Merging a map, cell by cell.

use std::collections::HashMap;

use super::{Conflict, Merge};
use crate::file::world_text::EntryId;
use crate::file::world_text::drawing::{Cell, shifted};
use crate::file::world_text::snapshot::Snapshot;

impl Merge<'_> {
    pub(crate) fn cells(&mut self) {
        let Merge { base, ours, theirs, .. } = *self;
        let (Some(old), Some(new)) = (&base.drawing, &ours.drawing) else { return };
        let changed = Vec::from_iter(new.cells().filter(|&(cell, letter)| old.letter(cell) != Some(letter)));
        let shift = theirs.drawing.as_ref().filter(|_| !changed.is_empty()).map(|it| old.shift_to(it));
        let (mut letters, mut redrawn) = (HashMap::new(), Vec::new());
        for (cell, letter) in changed {
            let (shift, words) = (shift.unwrap_or_default(), kit_of(ours, letter));
            let place = shifted(cell, shift);
            let Some((drawing, found)) = theirs.drawing.as_ref().and_then(|it| Some((it, it.letter(place)?))) else {
                let obstacle = Some("the map no longer has this cell".into());
                self.conflicts.push(Conflict { obstacle, ..Conflict::new(name(cell), words, "removed") });
                continue;
            };
            let shared = self.is_shared(letter);
            if found == letter && shared {
                continue;
            }
            let lost = !shared && base.choice(EntryId::Letter(letter)).is_some();
            let disputed = Some(found) != old.letter(cell) || lost || !old.is_found_in(drawing, cell, shift);
            let conflict = Conflict::new(name(place), words, kit_of(theirs, found));
            if disputed && !self.ours_win {
                self.conflicts.push(conflict);
                continue;
            }
            let own = if shared { Some(letter) } else { *letters.entry(letter).or_insert_with(|| self.bring(letter)) };
            redrawn.extend(own.map(|own| (place, own)));
            self.conflicts.extend(disputed.then_some(conflict));
        }
        if let Some(drawing) = self.text.drawing().filter(|_| !redrawn.is_empty()) {
            let conflict = Conflict::new("the map", format!("{} cells changed", redrawn.len()), "as it is drawn");
            self.change(conflict, false, |text| text.redraw(drawing, &redrawn));
        }
    }

    /// Whether a letter of ours is the same letter in their legend. Two that were added apart may not be.
    fn is_shared(&self, letter: char) -> bool {
        let [base, ours, theirs] = [self.base, self.ours, self.theirs].map(|it| it.choice(EntryId::Letter(letter)));
        theirs.is_some() && (base.is_some() || ours == theirs)
    }

    /// Puts a letter of ours into their legend, as another letter if it is taken, and gives that.
    fn bring(&mut self, letter: char) -> Option<char> {
        let id = EntryId::Letter(letter);
        let choice = self.ours.choice(id)?;
        if self.theirs.choice(id).is_none() && self.text.choice(id).is_ok_and(|brought| brought == *choice) {
            return Some(letter);
        }
        self.change(Conflict::new(id, choice, "not in the legend"), false, |text| text.add_choice(letter, choice))
    }
}

fn name([row, column]: Cell) -> String {
    format!("row {}, column {} of the map", row + 1, column + 1)
}

fn kit_of(version: &Snapshot, letter: char) -> String {
    version.choice(EntryId::Letter(letter)).map_or(letter.into(), |choice| format!("{letter} ({})", choice.kit))
}
