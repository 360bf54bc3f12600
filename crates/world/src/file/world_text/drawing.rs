//! The drawing of a map as a grid of letters, and where its cells lie once it has gained or lost rows or columns.

use std::cmp::Reverse;
use std::ops::Range;

use seamkit_contract::ChunkPos;
use toml::Spanned;

use crate::file::grammar::read::field;
use crate::file::syntax::Tree;

/// The most letters that are compared in looking for one drawing in another.
const MOST_COMPARED: usize = 20_000_000;

/// A row and a column, counted from 0.
pub(crate) type Cell = [i64; 2];

pub(crate) struct Drawing {
    pub rows: Spanned<String>,
    /// The chunk of the first letter.
    first: ChunkPos,
    /// Chunks along the side of a letter.
    side: i64,
    /// Each letter, with its first byte in `rows`.
    grid: Vec<Vec<(u32, char)>>,
}

impl Drawing {
    pub(crate) fn of(tree: &Tree<'_>) -> Option<Drawing> {
        let map = tree.get_ref().get("map")?;
        let rows: Spanned<String> = field("rows", map)?;
        let mut next = 0;
        let lines = rows.get_ref().split(['\n', '\r']).map(|line| {
            let start = next;
            next += line.len() + 1;
            let letters = line.char_indices().filter(|(_, letter)| !letter.is_whitespace());
            Vec::from_iter(letters.map(|(at, letter)| ((start + at) as u32, letter)))
        });
        let grid = lines.filter(|line| !line.is_empty()).collect();
        let first = field("at", map).unwrap_or_default();
        Some(Drawing { rows, first, side: field("cell", map).unwrap_or(1_u32).max(1).into(), grid })
    }

    /// Every cell with its letter, row by row.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (Cell, char)> {
        let rows = (0..).zip(&self.grid);
        rows.flat_map(|(row, letters)| (0..).zip(letters).map(move |(column, &(_, letter))| ([row, column], letter)))
    }

    pub(crate) fn letter(&self, cell: Cell) -> Option<char> {
        self.get(cell).map(|(_, letter)| letter)
    }

    pub(crate) fn letter_at(&self, pos: ChunkPos) -> Option<char> {
        self.letter(self.cell_at(pos)?)
    }

    pub(crate) fn cell_at(&self, pos: ChunkPos) -> Option<Cell> {
        Some(self.cell_towards(pos)).filter(|&cell| self.get(cell).is_some())
    }

    /// Where the letter of a cell, which must be there, is in `rows`.
    pub(crate) fn bytes_of(&self, cell: Cell) -> Range<usize> {
        let (at, letter) = self.get(cell).expect("the cell is on the map");
        at as usize..at as usize + letter.len_utf8()
    }

    /// The rows and columns by which this drawing's letters lie further on in a later one. That is the shift at which
    /// most letters agree, and of several such the nearest to that which keeps them on the same ground.
    pub(crate) fn shift_to(&self, later: &Drawing) -> Cell {
        let [rows, columns] = [0, 1].map(|axis| later.size()[axis] - self.size()[axis]).map(|by| by.min(0)..=by.max(0));
        let mut shifts: Vec<Cell> =
            rows.flat_map(|down| columns.clone().map(move |across| [down, across])).take(MOST_COMPARED / 16).collect();
        let ground = later.cell_towards(self.first);
        shifts.sort_by_key(|shift| (shift[0] - ground[0]).abs() + (shift[1] - ground[1]).abs());
        shifts.truncate((MOST_COMPARED / self.cells().count().max(1)).max(1));
        let agreeing =
            |shift| self.cells().filter(|&(cell, it)| later.letter(shifted(cell, shift)) == Some(it)).count();
        shifts.into_iter().min_by_key(|&shift| Reverse(agreeing(shift))).unwrap_or_default()
    }

    /// Whether a cell is surely the one that lies `shift` further on in a later drawing: the two drawings are of one
    /// size, or the letters round it agree.
    pub(crate) fn is_found_in(&self, later: &Drawing, cell: Cell, shift: Cell) -> bool {
        let agrees = |near: Cell| self.letter(near).zip(later.letter(shifted(near, shift))).is_none_or(|(a, b)| a == b);
        let mut ring = (0..9).filter(|&n| n != 4).map(|n| shifted(cell, [n / 3 - 1, n % 3 - 1]));
        self.size() == later.size() || ring.all(agrees)
    }

    fn size(&self) -> Cell {
        [self.grid.len() as i64, self.grid.first().map_or(0, Vec::len) as i64]
    }

    /// The cell that would hold a chunk if the map had no end.
    fn cell_towards(&self, pos: ChunkPos) -> Cell {
        let index = |chunk: i32, first: i32| (i64::from(chunk) - i64::from(first)).div_euclid(self.side);
        [index(pos.z, self.first.z), index(pos.x, self.first.x)]
    }

    fn get(&self, [row, column]: Cell) -> Option<(u32, char)> {
        self.grid.get(usize::try_from(row).ok()?)?.get(usize::try_from(column).ok()?).copied()
    }
}

pub(crate) fn shifted(cell: Cell, shift: Cell) -> Cell {
    [cell[0] + shift[0], cell[1] + shift[1]]
}
