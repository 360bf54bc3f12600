//! Going back to a kit that was tried before, with the knobs that it had then.

use seamkit_contract::ChunkPos;

use super::pairing::pair_in_place;
use super::{EntryId, WorldText};
use crate::file::FileError;

/// As [`WorldText::set_kit`], with the entry's knobs from the first of the `earlier` versions in which it had that
/// kit.
pub fn return_to_kit(file: &mut WorldText, id: EntryId, kit: &str, earlier: &[&[u8]]) -> Result<(), FileError> {
    let now = file.snapshot(file.bytes())?.entries;
    let place = now.iter().position(|entry| entry.id == id);
    let before = earlier.iter().find_map(|bytes| {
        let mut then = file.snapshot(bytes).ok()?.entries;
        let choice = then.swap_remove(pair_in_place(&now, &then)[place?]?).choice;
        (choice.kit.eq_ignore_ascii_case(kit) && choice.is_valid(&file.registry)).then_some(choice)
    });
    match before {
        Some(choice) => file.set_choice(id, &choice),
        None => file.set_kit(id, kit),
    }
}

/// Gives the cell that holds a chunk a kit. It takes the letter that it had in the first of the `earlier` versions
/// in which it had that kit, or else the legend's first letter for the kit, or else a new one.
pub fn return_cell_to_kit(file: &mut WorldText, pos: ChunkPos, kit: &str, earlier: &[&[u8]]) -> Result<(), FileError> {
    let now = file.snapshot(file.bytes())?.entries;
    let letters = Vec::from_iter(now.iter().filter_map(|entry| match entry.id {
        EntryId::Letter(letter) if entry.choice.kit.eq_ignore_ascii_case(kit) => Some(letter),
        _ => None,
    }));
    let before = earlier.iter().find_map(|bytes| {
        let then = file.snapshot(bytes).ok()?;
        let letter = then.drawing.as_ref()?.letter_at(pos)?;
        let choice = then.choice(EntryId::Letter(letter))?;
        (choice.kit.eq_ignore_ascii_case(kit) && choice.is_valid(&file.registry)).then(|| (letter, choice.clone()))
    });
    match (before, letters.first()) {
        (Some((letter, _)), _) if letters.contains(&letter) => file.set_cell(pos, letter),
        (Some((_, choice)), _) => {
            let letter = file.set_cell_to_kit(pos, kit)?;
            file.set_choice(EntryId::Letter(letter), &choice)
        }
        (None, Some(&letter)) => file.set_cell(pos, letter),
        (None, None) => file.set_cell_to_kit(pos, kit).map(drop),
    }
}
