//! The cells of a drawn map.

use std::collections::BTreeSet;

use seamkit_contract::ChunkPos;

use super::drawing::{Cell, Drawing};
use super::{EntryId, WorldText, put};
use crate::file::FileError;
use crate::file::names::find_kit;
use crate::file::problem::Problem;

impl WorldText {
    /// Gives the cell of the map that holds a chunk another letter of the legend.
    ///
    /// # Errors
    /// If the chunk is on no map, the letter is not in the legend, or no block would be left.
    pub fn set_cell(&mut self, pos: ChunkPos, letter: char) -> Result<(), FileError> {
        let (drawing, cell) = self.cell(pos).ok_or_else(|| self.off_the_map(pos))?;
        if !self.entries().iter().any(|entry| entry.id == EntryId::Letter(letter)) {
            return Err(self.refuse(Problem::of_file(format!("`{letter}` is not in the legend"))));
        }
        self.redraw(drawing, &[(cell, letter)])
    }

    /// Adds a kit to the legend under a free letter, which it returns, and gives that to the cell that holds a chunk.
    ///
    /// # Errors
    /// If the chunk is on no map, or there is no such kit.
    pub fn set_cell_to_kit(&mut self, pos: ChunkPos, kit: &str) -> Result<char, FileError> {
        self.cell(pos).ok_or_else(|| self.off_the_map(pos))?;
        let mut changed = self.clone();
        let letter = changed.add_letter(None, find_kit(&self.registry, kit).map_err(|it| self.misnamed(it))?.name())?;
        changed.set_cell(pos, letter)?;
        *self = changed;
        Ok(letter)
    }

    /// Adds a kit to the legend of a map, under the `wanted` letter if that is free, and gives its letter.
    pub(crate) fn add_letter(&mut self, wanted: Option<char>, kit: &str) -> Result<char, FileError> {
        let taken: Vec<EntryId> = self.entries().iter().map(|entry| entry.id).collect();
        let own = kit.chars().flat_map(|letter| [letter.to_ascii_uppercase(), letter]);
        let mut letters = wanted.into_iter().chain(own.chain('A'..=char::MAX).filter(|letter| letter.is_alphabetic()));
        let letter = letters.find(|&letter| !taken.contains(&EntryId::Letter(letter)));
        let letter = letter.ok_or_else(|| self.refuse(Problem::of_file("the legend has every letter")))?;
        self.adopt(self.source.changed(|root| put(&mut root["map"]["legend"], &letter.to_string(), kit.into())))?;
        Ok(letter)
    }

    /// Gives other letters to cells of this text's drawing, which are listed row by row.
    pub(crate) fn redraw(&mut self, drawing: Drawing, letters: &[(Cell, char)]) -> Result<(), FileError> {
        let changes: Vec<_> = letters.iter().map(|&(cell, letter)| (drawing.bytes_of(cell), letter)).collect();
        let (span, mut rows) = (drawing.rows.span(), drawing.rows.into_inner());
        // A drawing with escapes, or one that needs them now, is written anew.
        let plain = changes.iter().all(|&(_, letter)| !"\"'\\".contains(letter));
        self.adopt(match self.text()[span.clone()].rfind(&rows).filter(|_| plain).map(|start| span.start + start) {
            Some(start) => {
                let moved = changes.into_iter().map(|(at, letter)| (start + at.start..start + at.end, letter.into()));
                self.source.spliced(&Vec::from_iter(moved))
            }
            None => {
                changes.into_iter().rev().for_each(|(at, letter)| rows.replace_range(at, &letter.to_string()));
                self.source.changed(|root| put(&mut root["map"], "rows", rows.into()))
            }
        })
    }

    pub(crate) fn letter_at(&self, pos: ChunkPos) -> Option<char> {
        self.drawing()?.letter_at(pos)
    }

    pub(crate) fn drawing(&self) -> Option<Drawing> {
        Drawing::of(&self.tree())
    }

    fn cell(&self, pos: ChunkPos) -> Option<(Drawing, Cell)> {
        let drawing = self.drawing()?;
        drawing.cell_at(pos).map(|cell| (drawing, cell))
    }

    fn off_the_map(&self, pos: ChunkPos) -> FileError {
        self.refuse(Problem::of_file(format!("chunk {pos} is in no cell of a `[map]`")))
    }
}

/// Gives a kit to the cells that hold any of these chunks, under the legend's first letter for it or else a new one.
/// A cell that has the kit already keeps its letter, and so its knobs.
///
/// # Errors
/// If the file has no map that is drawn in letters, or there is no such kit.
pub fn paint_cells(file: &mut WorldText, chunks: &[ChunkPos], kit: &str) -> Result<(), FileError> {
    let no_map = |text: &WorldText| text.refuse(Problem::of_file("the file has no `[map]` with `rows`"));
    let (drawing, mut changed) = (file.drawing().ok_or_else(|| no_map(file))?, file.clone());
    let kit = find_kit(&file.registry, kit).map_err(|it| file.misnamed(it))?;
    let letters = Vec::from_iter(file.entries().into_iter().filter_map(|entry| match entry.id {
        EntryId::Letter(letter) if entry.recipe?.name() == kit.name() => Some(letter),
        _ => None,
    }));
    let differs = |cell: &Cell| drawing.letter(*cell).is_some_and(|letter| !letters.contains(&letter));
    let cells = BTreeSet::from_iter(chunks.iter().filter_map(|&pos| drawing.cell_at(pos)).filter(differs));
    if !cells.is_empty() {
        let letter = letters.first().map_or_else(|| changed.add_letter(None, kit.name()), |&letter| Ok(letter))?;
        let drawing = changed.drawing().ok_or_else(|| no_map(file))?;
        changed.redraw(drawing, &Vec::from_iter(cells.into_iter().map(|cell| (cell, letter))))?;
        *file = changed;
    }
    Ok(())
}

/// Whether the layout is a map that is drawn in letters.
pub fn has_cells(file: &WorldText) -> bool {
    file.drawing().is_some()
}
