//! The `[map]` table.

use std::collections::BTreeMap;

use seamkit_contract::{Base, ChunkPos, Pitch, Recipe, Registry};
use serde::Deserialize;
use toml::Spanned;

use super::problem::{Problem, Span, span};
use super::reader::ShortOrTable;
use super::recipe::{self, KnobTable};
use super::values::Place;
use crate::layout::{Legend, Map, MapError};
use crate::printable::excerpt;
use crate::world::World;

/// `[map]` as it was written.
#[derive(Debug, Deserialize)]
pub(super) struct MapTable {
    rows: Spanned<String>,
    at: Option<Spanned<Place>>,
    cell: Option<Spanned<u32>>,
    #[serde(default)]
    legend: BTreeMap<Spanned<String>, Entry>,
}

/// What a letter stands for: a kit's name, `"none"`, or a table.
type Entry = ShortOrTable<Spanned<String>, EntryTable>;

#[derive(Debug, Deserialize)]
struct EntryTable {
    kit: Spanned<String>,
    #[serde(default)]
    knobs: KnobTable,
}

impl MapTable {
    /// The world of this map, which is a part of `text`.
    pub(super) fn world(&self, base: Base, pitch: Pitch, registry: &Registry, text: &str) -> Result<World, Problem> {
        let at = self.at.as_ref().map_or(ChunkPos::default(), |at| at.get_ref().0);
        let cell = self.cell.as_ref().map_or(1, |cell| *cell.get_ref());
        let map = Map::new(self.rows.get_ref(), self.legend(registry)?, at, cell);
        World::from_map(base, &map.map_err(|error| self.explain(&error, text))?, pitch).map_err(Problem::of_file)
    }

    fn legend(&self, registry: &Registry) -> Result<Legend, Problem> {
        let mut entries: Vec<_> = self.legend.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        entries.into_iter().map(|(key, entry)| Ok((letter(key)?, resolve(entry, registry)?))).collect()
    }

    fn explain(&self, error: &MapError, text: &str) -> Problem {
        let (problem, rows) = (Problem::of_file(error), self.rows.span());
        match error {
            MapError::Empty => problem.mark(rows, "").help("draw a row a line, in the letters of `[map.legend]`"),
            MapError::Ragged { span, .. } => problem.mark(self.in_file(span, text), "").help(
                "give every row as many letters; spaces do not count, so fill a gap with a letter that is \"none\"",
            ),
            MapError::UnknownLetter { letter, span, .. } => {
                problem.mark(self.in_file(span, text), "").help(self.mend_for(*letter))
            }
            MapError::EmptyCell | MapError::TooLarge(_) => {
                problem.mark(span(&self.cell).unwrap_or(rows), "").help("`cell` counts chunks of 64 m, not metres")
            }
            MapError::TooFar(_) => problem.mark(span(&self.at).unwrap_or(rows), "").help("move it inwards with `at`"),
        }
    }

    fn mend_for(&self, letter: char) -> String {
        let letter = letter.to_string();
        match self.legend.keys().map(Spanned::get_ref).find(|key| key.to_lowercase() == letter.to_lowercase()) {
            Some(key) => format!("letter case counts in a map; did you mean `{key}`?"),
            None => {
                format!("under `[map.legend]`, add `{letter:?} = \"KIT\"`, or `{letter:?} = \"none\"` for no block")
            }
        }
    }

    /// Where a part of the drawing is in the file. Escapes make the two differ, and then it is the whole drawing.
    fn in_file(&self, part: &Span, text: &str) -> Span {
        let whole = self.rows.span();
        match text.get(whole.clone()).and_then(|written| written.rfind(self.rows.get_ref())) {
            Some(start) => whole.start + start + part.start..whole.start + start + part.end,
            None => whole,
        }
    }
}

fn letter(key: &Spanned<String>) -> Result<char, Problem> {
    key.get_ref().parse().ok().filter(|letter: &char| !letter.is_whitespace()).ok_or_else(|| {
        Problem::at(key.span(), format!("`{}` is in the legend, and is not one letter", excerpt(key.get_ref())))
            .help("write `F = \"forest\"` or `\"~\" = \"reef\"`; `rows`, `at` and `cell` go above `[map.legend]`")
    })
}

fn resolve(entry: &Entry, registry: &Registry) -> Result<Option<Recipe>, Problem> {
    match entry {
        Entry::Short(name) if name.get_ref().trim().eq_ignore_ascii_case("none") => Ok(None),
        Entry::Short(name) => recipe::resolve(name, &KnobTable::new(), registry).map(Some),
        Entry::Table(table) => recipe::resolve(&table.kit, &table.knobs, registry).map(Some),
    }
}
