//! A layout that is drawn in letters.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use seamkit_contract::message::printable;
use seamkit_contract::{ChunkPos, Recipe};

use super::MOST_CHUNKS;
use crate::layout::Extent;

/// A drawing of a world, a letter a cell. Cells of one letter that touch side to side are one block.
///
/// ```
/// # use seamkit_contract::{Base, ChunkPos, Elevation, Pitch};
/// # use seamkit_world::{Legend, Map, World};
/// # let kits = seamkit_kits::bundled();
/// let legend = Legend::from([('F', kits.get("forest")), ('~', kits.get("reef"))]);
/// let map = Map::new("~~~~ \n ~FF~ \n ~~~~", legend, ChunkPos::new(0, 0), 2)?;
/// let world = World::from_map(Base::from_seed(1), &map, Pitch::One)?;
/// let island = Elevation::Grid(world.derived_elevation()?);
/// let world = world.with_elevation(island)?;
/// assert!(world.base().rough_altitude(ChunkPos::new(3, 2)) > 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map {
    pub(super) extent: Extent,
    legend: Legend,
    rows: Vec<Vec<char>>,
    pub(super) cell: u32,
}

/// What each letter of a [`Map`] stands for: a kit with its knobs, or no block.
pub type Legend = BTreeMap<char, Option<Recipe>>;

/// Why a drawing is no [`Map`]. Rows count from 1 and leave out blank lines; a span is a range of the drawing's bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapError {
    /// No letter stands for a kit.
    Empty,
    /// A row is longer or shorter than most.
    #[non_exhaustive]
    Ragged {
        /// The row.
        row: usize,
        /// Where it is.
        span: Range<usize>,
        /// Its letters.
        length: usize,
        /// The letters of most rows.
        expected: usize,
    },
    /// A letter is not in the legend.
    #[non_exhaustive]
    UnknownLetter {
        /// The letter.
        letter: char,
        /// Its row.
        row: usize,
        /// Where it is.
        span: Range<usize>,
    },
    /// A cell has no chunks.
    EmptyCell,
    /// The map covers more than 2^20 chunks.
    TooLarge(u64),
    /// The map reaches more than 10,000 km from the origin.
    TooFar(ChunkPos),
}

impl fmt::Display for MapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            MapError::Empty => write!(f, "the map has no letter that stands for a kit"),
            MapError::Ragged { row, length, expected, .. } => {
                write!(f, "row {row} of the map is {length} wide, and other rows are {expected} wide")
            }
            MapError::UnknownLetter { letter, row, .. } => {
                write!(f, "`{}` in row {row} of the map is not in the legend", printable(&letter.to_string()))
            }
            MapError::EmptyCell => write!(f, "`cell` is 0, and must be at least 1 chunk"),
            MapError::TooLarge(it) => write!(f, "the map covers {it} chunks; the limit is {MOST_CHUNKS}"),
            MapError::TooFar(it) => write!(
                f,
                "the map reaches chunk {it}; chunk indices end at ±{limit} (10,000 km)",
                limit = ChunkPos::LIMIT
            ),
        }
    }
}

impl std::error::Error for MapError {}

impl Map {
    /// Reads a drawing whose lines are rows, from north to south. White space and blank lines mean nothing.
    ///
    /// The first letter lies at the chunk `at`, and each letter covers `cell` chunks a side.
    ///
    /// # Errors
    /// If a row is ragged, a letter is unknown, or the map is empty, too large or too far out.
    pub fn new(drawing: &str, legend: Legend, at: ChunkPos, cell: u32) -> Result<Map, MapError> {
        Map::of_rows(read_rows(drawing, &legend)?, legend, at, cell)
    }

    /// The rows are of one length, and each of their letters is in the legend.
    pub(crate) fn of_rows(rows: Vec<Vec<char>>, legend: Legend, at: ChunkPos, cell: u32) -> Result<Map, MapError> {
        if !rows.iter().flatten().any(|letter| legend[letter].is_some()) {
            return Err(MapError::Empty);
        }
        let size = [rows[0].len(), rows.len()].map(|cells| cell.saturating_mul(cells.try_into().unwrap_or(u32::MAX)));
        let extent = Extent::new(at, size);
        match (extent.count(), extent.stray_corner()) {
            (0, _) => Err(MapError::EmptyCell),
            (chunks, _) if chunks > MOST_CHUNKS => Err(MapError::TooLarge(chunks)),
            (_, Some(chunk)) => Err(MapError::TooFar(chunk)),
            _ => Ok(Map { extent, legend, rows, cell }),
        }
    }

    /// The letter of a chunk within the extent.
    pub(super) fn letter_at(&self, pos: ChunkPos) -> char {
        let [i, j] = [pos.x - self.extent.at.x, pos.z - self.extent.at.z].map(|n| n as usize / self.cell as usize);
        self.rows[j][i]
    }

    /// The recipe of a chunk within the extent.
    pub(super) fn recipe_at(&self, pos: ChunkPos) -> Option<&Recipe> {
        self.legend[&self.letter_at(pos)].as_ref()
    }
}

fn read_rows(drawing: &str, legend: &Legend) -> Result<Vec<Vec<char>>, MapError> {
    let (mut rows, mut spans, mut start) = (Vec::<Vec<char>>::new(), Vec::new(), 0);
    for line in drawing.split(['\n', '\r']) {
        let letters = line.char_indices().filter(|(_, letter)| !letter.is_whitespace());
        if let Some((at, letter)) = letters.clone().find(|(_, letter)| !legend.contains_key(letter)) {
            let span = start + at..start + at + letter.len_utf8();
            return Err(MapError::UnknownLetter { letter, row: rows.len() + 1, span });
        }
        if let Some((first, _)) = letters.clone().next() {
            rows.push(letters.map(|(_, letter)| letter).collect());
            spans.push(start + first..start + line.trim_end().len());
        }
        start += line.len() + 1;
    }
    let expected = commonest_length(&rows);
    match rows.iter().position(|row| row.len() != expected) {
        Some(n) => Err(MapError::Ragged { row: n + 1, span: spans[n].clone(), length: rows[n].len(), expected }),
        None => Ok(rows),
    }
}

/// The first row is as likely to be the wrong one as any other. Of two lengths as common, the earlier wins.
fn commonest_length(rows: &[Vec<char>]) -> usize {
    let mut counts = vec![0_usize; rows.iter().map(Vec::len).max().unwrap_or_default() + 1];
    rows.iter().for_each(|row| counts[row.len()] += 1);
    rows.iter().rev().map(Vec::len).max_by_key(|&length| counts[length]).unwrap_or_default()
}
