//! The `[map]` table.

use seamkit_contract::message::excerpt;
use seamkit_contract::{Base, ChunkPos, Pitch, Recipe, Registry};
use toml::Spanned;

use super::grammar::Form;
use super::grammar::read::{Keys, Named, ShortOrTable, table};
use super::problem::{Problem, Span};
use super::recipe::{self, KnobTable, RecipeTable};
use super::values::{NONE, PLACE};
use crate::layout::{Legend, Map, MapError};
use crate::world::World;

const ENTRY: Form = Form::Either(&[Form::Kit, NONE, Form::Table(RecipeTable::TABLE)]);

table! {
    /// `[map]` as it was written.
    pub(crate) struct MapTable("`[map]`") {
        /// A line of letters for each row, from north to south
        rows: Spanned<String> = Form::Text;
        /// For each letter: a kit, a table with `kit` and `knobs`, or "none" for no block
        legend: Named<Entry> = Form::Legend(&ENTRY);
        /// The chunk of the first letter, as [x, z]
        at: Spanned<ChunkPos> = PLACE, default ChunkPos::default();
        /// Chunks along the side of a letter
        cell: Spanned<u32> = Form::Count, default 1;
    }
}

/// What a letter stands for: a kit's name, `"none"`, or a table.
type Entry = ShortOrTable<Spanned<String>, RecipeTable>;

impl MapTable {
    /// The world of this map, which is a part of `text`.
    pub(crate) fn world(&self, base: Base, pitch: Pitch, registry: &Registry, text: &str) -> Result<World, Problem> {
        let map = Map::new(self.rows.get_ref(), self.legend(registry)?, *self.at.get_ref(), *self.cell.get_ref());
        World::from_map(base, &map.map_err(|error| self.explain(&error, text))?, pitch).map_err(Problem::of_file)
    }

    fn legend(&self, registry: &Registry) -> Result<Legend, Problem> {
        let mut legend = Legend::new();
        for (key, entry) in &self.legend.0 {
            legend.insert(letter(key)?, resolve(entry, registry)?);
        }
        Ok(legend)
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
                problem.mark(self.cell.span(), "").help("`cell` counts chunks of 64 m, not metres")
            }
            MapError::TooFar(_) => problem.mark(self.at.span(), "").help("move it inwards with `at`"),
        }
    }

    fn mend_for(&self, letter: char) -> String {
        let letter = letter.to_string();
        match self.legend.0.iter().map(|(key, _)| key.get_ref()).find(|key| key.eq_ignore_ascii_case(&letter)) {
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
        Entry::Short(name) => recipe::resolve(name, &KnobTable::default(), registry).map(Some),
        Entry::Table(table) => table.resolve(registry).map(Some),
    }
}
