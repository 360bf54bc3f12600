//! The `[map]` table.

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::message::excerpt;
use seamkit_contract::{Base, ChunkPos, Pitch, Recipe, Registry};
use toml::Spanned;

use super::grammar::read::{Keys, Named, ShortOrTable, table};
use super::grammar::{Form, Rule};
use super::images::Images;
use super::problem::{Problem, Span};
use super::recipe::{self, KnobTable, RecipeTable};
use super::values::{Lengths, NONE, PLACE};
use crate::layout::{Legend, Map, MapError};
use crate::world::World;

const ENTRY: Form = Form::Either(&[Form::Kit, NONE, Form::Table(RecipeTable::TABLE)]);
const RULES: &[Rule] = &[
    Rule::OneOf {
        keys: &["rows", "file"],
        help_for_both: "a map is drawn in letters or painted in an image; remove one",
        help_for_none: Some("add `rows = ...` with a line of letters for each row, or `file = \"NAME.png\"`"),
    },
    Rule::Needs { keys: &["size"], needed: "file", help: "remove it; `cell` gives the chunks along a letter" },
    Rule::NotBoth { keys: ["size", "cell"], help: "each follows from the other; remove one" },
];

table! {
    /// `[map]` as it was written.
    pub(crate) struct MapTable("`[map]`", RULES) {
        /// A line of letters for each row, from north to south
        rows: Option<Spanned<String>> = Form::Text;
        /// A painting in place of `rows`, by its path from the world file's folder. A pixel is a cell
        file: Option<Spanned<String>> = Form::Text;
        /// The metres that the painting covers, in place of `cell`: along x, or [x, z]
        pub(super) size: Option<Spanned<Lengths>> = Lengths::OF_IMAGE;
        /// For each letter, or each "#rrggbb" of a painting: a kit, a table with `kit` and `knobs`, or "none" for no block
        pub(super) legend: Named<Entry> = Form::Legend(&ENTRY);
        /// The chunk of the first cell, as [x, z]
        pub(super) at: Spanned<ChunkPos> = PLACE, default ChunkPos::default();
        /// Chunks along the side of a letter or a pixel
        pub(super) cell: Spanned<u32> = Form::Count, default 1;
    }
}

/// What a letter stands for: a kit's name, `"none"`, or a table.
pub(super) type Entry = ShortOrTable<Spanned<String>, RecipeTable>;

impl MapTable {
    /// The world of this map, which is a part of `text`.
    pub(crate) fn world(
        &self,
        base: Base,
        pitch: Pitch,
        registry: &Registry,
        text: &str,
        images: Option<&mut Images>,
    ) -> Result<World, Problem> {
        let map = match (&self.rows, &self.file) {
            (Some(rows), _) => {
                Map::new(rows.get_ref(), self.legend(registry)?, *self.at.get_ref(), *self.cell.get_ref())
                    .map_err(|error| self.explain(&error, rows, text))?
            }
            (None, file) => {
                let file = file.as_ref().expect("a rule asks for one of the two");
                in_the_decoders(|| self.painted(file, registry, images))?
            }
        };
        World::from_map(base, &map, pitch).map_err(Problem::of_file)
    }

    fn legend(&self, registry: &Registry) -> Result<Legend, Problem> {
        let mut legend = Legend::new();
        for (key, entry) in &self.legend.0 {
            legend.insert(letter(key)?, resolve(entry, registry)?);
        }
        Ok(legend)
    }

    fn explain(&self, error: &MapError, rows: &Spanned<String>, text: &str) -> Problem {
        let problem = Problem::of_file(error);
        match error {
            MapError::Empty => {
                problem.mark(rows.span(), "").help("draw a row a line, in the letters of `[map.legend]`")
            }
            MapError::Ragged { span, .. } => problem.mark(in_file(rows, span, text), "").help(
                "give every row as many letters; spaces do not count, so fill a gap with a letter that is \"none\"",
            ),
            MapError::UnknownLetter { letter, span, .. } => {
                problem.mark(in_file(rows, span, text), "").help(self.mend_for(*letter))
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
                format!("in the map's `legend`, add `{letter:?} = \"KIT\"`, or `{letter:?} = \"none\"` for no block")
            }
        }
    }
}

/// Where a part of the drawing is in the file. Escapes make the two differ, and then it is the whole drawing.
fn in_file(rows: &Spanned<String>, part: &Span, text: &str) -> Span {
    let whole = rows.span();
    match text.get(whole.clone()).and_then(|written| written.rfind(rows.get_ref())) {
        Some(start) => whole.start + start + part.start..whole.start + start + part.end,
        None => whole,
    }
}

fn letter(key: &Spanned<String>) -> Result<char, Problem> {
    key.get_ref().parse().ok().filter(|letter: &char| !letter.is_whitespace()).ok_or_else(|| {
        Problem::at(key.span(), format!("`{}` is in the legend, and is not one letter", excerpt(key.get_ref())))
            .help("write `F = \"forest\"` or `\"~\" = \"reef\"`; `rows`, `at` and `cell` go above `[map.legend]`")
    })
}

pub(super) fn resolve(entry: &Entry, registry: &Registry) -> Result<Option<Recipe>, Problem> {
    match entry {
        Entry::Short(name) if name.get_ref().trim().eq_ignore_ascii_case("none") => Ok(None),
        Entry::Short(name) => recipe::resolve(name, &KnobTable::default(), registry).map(Some),
        Entry::Table(table) => table.resolve(registry).map(Some),
    }
}
