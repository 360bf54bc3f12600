//! Going back to a kit that was tried before, with the knobs that it had then.

use seamkit_contract::ChunkPos;

use super::pairing::pair_in_place;
use super::{EntryId, WorldText};
use crate::file::FileError;

impl WorldText {
    /// As [`WorldText::set_kit`], with the entry's knobs from the first of the `earlier` versions in which it had that
    /// kit.
    pub fn return_to_kit(&mut self, id: EntryId, kit: &str, earlier: &[&[u8]]) -> Result<(), FileError> {
        let now = self.snapshot(self.bytes())?.entries;
        let place = now.iter().position(|entry| entry.id == id);
        let before = earlier.iter().find_map(|bytes| {
            let mut then = self.snapshot(bytes).ok()?.entries;
            let choice = then.swap_remove(pair_in_place(&now, &then)[place?]?).choice;
            (choice.kit.eq_ignore_ascii_case(kit) && choice.is_valid(&self.registry)).then_some(choice)
        });
        match before {
            Some(choice) => self.set_choice(id, &choice),
            None => self.set_kit(id, kit),
        }
    }

    /// Gives the cell that holds a chunk a kit. It takes the letter that it had in the first of the `earlier` versions
    /// in which it had that kit, or else the legend's first letter for the kit, or else a new one.
    pub fn return_cell_to_kit(&mut self, pos: ChunkPos, kit: &str, earlier: &[&[u8]]) -> Result<(), FileError> {
        let now = self.snapshot(self.bytes())?.entries;
        let letters = Vec::from_iter(now.iter().filter_map(|entry| match entry.id {
            EntryId::Letter(letter) if entry.choice.kit.eq_ignore_ascii_case(kit) => Some(letter),
            _ => None,
        }));
        let before = earlier.iter().find_map(|bytes| {
            let then = self.snapshot(bytes).ok()?;
            let letter = then.drawing.as_ref()?.letter_at(pos)?;
            let choice = then.choice(EntryId::Letter(letter))?;
            (choice.kit.eq_ignore_ascii_case(kit) && choice.is_valid(&self.registry)).then(|| (letter, choice.clone()))
        });
        match (before, letters.first()) {
            (Some((letter, _)), _) if letters.contains(&letter) => self.set_cell(pos, letter),
            (Some((_, choice)), _) => {
                let letter = self.set_cell_to_kit(pos, kit)?;
                self.set_choice(EntryId::Letter(letter), &choice)
            }
            (None, Some(&letter)) => self.set_cell(pos, letter),
            (None, None) => self.set_cell_to_kit(pos, kit).map(drop),
        }
    }
}
