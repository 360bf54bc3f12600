//! The tiles of one grid.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::index::Style;
use crate::walk::Image;
use crate::{TileError, step};

pub(crate) struct Set {
    /// The files' name, with `*` for what differs.
    pub pattern: String,
    pub style: Style,
    /// Its zoom level or level of detail, if it is one of several.
    pub level: Option<i64>,
    /// The decimal places by which the numbers in the names were moved to make an index.
    pub decimals: u32,
    /// What an index grows by from one tile to the next.
    pub stride: [i64; 2],
    /// Row by row, once it is settled.
    pub tiles: Vec<Tile>,
    /// Why its names give no grid. That is an error only if it is to be checked.
    pub doubt: Option<TileError>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub path: PathBuf,
    /// The path from the folder that is checked.
    pub name: String,
    pub index: [i64; 2],
}

impl Tile {
    pub(crate) fn new(Image { path, name }: Image, index: [i64; 2]) -> Tile {
        Tile { path, name, index }
    }
}

impl Set {
    pub(crate) fn new(pattern: String, style: Style, tiles: Vec<Tile>) -> Set {
        Set { pattern, style, level: None, decimals: 0, stride: [1; 2], tiles, doubt: None }
    }

    pub(crate) fn find(&self, [x, y]: [i64; 2]) -> Option<usize> {
        self.tiles.binary_search_by_key(&[y, x], |tile| [tile.index[1], tile.index[0]]).ok()
    }

    /// A number of an index as a name has it.
    pub(crate) fn written(&self, number: i64) -> f64 {
        number as f64 / f64::from(10_u32.pow(self.decimals))
    }

    /// Whether it is one row or one column of tiles.
    pub(crate) fn is_strip(&self) -> bool {
        let is_fixed = |axis: usize| self.tiles.iter().all(|tile| tile.index[axis] == self.tiles[0].index[axis]);
        is_fixed(0) != is_fixed(1)
    }

    /// Whether it is one tile that covers all of `other`, which is another level with several.
    pub(crate) fn is_top_of(&self, other: &Set) -> bool {
        let depth = self.level.zip(other.level).map(|(own, other)| own.abs_diff(other));
        let ([top], Some(depth @ 1..63)) = (&self.tiles[..], depth) else { return false };
        other.tiles.len() > 1 && other.tiles.iter().all(|tile| tile.index.map(|it| it >> depth) == top.index)
    }

    pub(crate) fn settle(mut self, step: Option<[u32; 2]>) -> Result<Set, TileError> {
        step::settle(&mut self, step)?;
        self.tiles.sort_by_key(|tile| [tile.index[1], tile.index[0]]);
        if let Some([a, b]) = self.tiles.array_windows().find(|[a, b]| a.index == b.index) {
            return Err(TileError::Twice { files: [a.path.clone(), b.path.clone()], index: a.index });
        }
        Ok(self)
    }
}

/// Makes one set of those that lie side by side and have no place in common, as when each tile is named with its date.
pub(crate) fn join(sets: Vec<Set>) -> Vec<Set> {
    let mut parts = Vec::from_iter(sets.into_iter().map(Part::new));
    loop {
        let (count, mut wholes) = (parts.len(), Vec::<Part>::new());
        for part in parts {
            match wholes.iter_mut().find(|whole| whole.adjoins(&part)) {
                Some(whole) => whole.take(part),
                None => wholes.push(part),
            }
        }
        if wholes.len() == count {
            return wholes.into_iter().map(|whole| whole.set).collect();
        }
        parts = wholes;
    }
}

/// A set that may be a part of a larger one.
struct Part {
    set: Set,
    places: HashSet<[i64; 2]>,
    /// For each axis: the lowest number, the highest, and the step, which is 0 while there is one line of tiles.
    axes: [[i64; 3]; 2],
}

impl Part {
    fn new(mut set: Set) -> Part {
        let tiles = std::mem::take(&mut set.tiles);
        let axes = tiles[0].index.map(|number| [number, number, 0]);
        let mut part = Part { set, places: HashSet::new(), axes };
        part.extend(tiles);
        part
    }

    fn adjoins(&self, other: &Part) -> bool {
        let kind = |set: &Set| (set.level, set.decimals, set.style == Style::Degrees);
        let near = |axis: usize| {
            let ([low, high, step], [other_low, other_high, other_step]) = (self.axes[axis], other.axes[axis]);
            step.max(other_step) == 0 || (other_low - high).max(low - other_high) <= step.max(other_step)
        };
        kind(&self.set) == kind(&other.set) && near(0) && near(1) && self.places.is_disjoint(&other.places)
    }

    fn take(&mut self, Part { set, .. }: Part) {
        self.set.pattern = common_pattern(&self.set.pattern, &set.pattern);
        self.extend(set.tiles);
    }

    fn extend(&mut self, tiles: Vec<Tile>) {
        for Tile { index, .. } in &tiles {
            self.places.insert(*index);
            for ([low, high, step], &number) in self.axes.iter_mut().zip(index) {
                (*low, *high, *step) = (number.min(*low), number.max(*high), step::gcd(*step, number - *low));
            }
        }
        self.set.tiles.extend(tiles);
    }
}

/// The words that two patterns start and end with, and a `*` for the rest.
fn common_pattern(a: &str, b: &str) -> String {
    fn words(text: &str) -> Vec<String> {
        let letters = Vec::from_iter(text.chars());
        letters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric()).map(String::from_iter).collect()
    }
    let (a, b) = (words(a), words(b));
    let head = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let tail = a[head..].iter().rev().zip(b[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (head, tail) = (a[..head].concat(), a[a.len() - tail..].concat());
    if a == b || head.ends_with('*') || tail.starts_with('*') { head + &tail } else { format!("{head}*{tail}") }
}
