//! The `[auto]` table.

use seamkit_contract::{Base, ChunkPos, Pitch, Registry};
use serde::Deserialize;
use toml::Spanned;

use super::problem::{Problem, Span, span};
use super::reader::ShortOrTable;
use super::recipe::{self, KnobTable};
use super::values::{Interval, Place, Raw, Size};
use crate::extent::Extent;
use crate::layout::{AutoError, Candidate};
use crate::world::World;

/// `[auto]` as it was written.
#[derive(Debug, Deserialize)]
pub(super) struct AutoTable {
    size: Spanned<AutoSize>,
    at: Option<Spanned<Place>>,
    kits: Spanned<Vec<Entry>>,
}

/// A size, or none for `"endless"`.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Raw")]
struct AutoSize(Option<[u32; 2]>);

impl TryFrom<Raw> for AutoSize {
    type Error = String;

    fn try_from(raw: Raw) -> Result<AutoSize, String> {
        if matches!(&raw, Raw::Text(text) if text.trim().eq_ignore_ascii_case("endless")) {
            return Ok(AutoSize(None));
        }
        Size::try_from(raw).map(|size| AutoSize(Some(size.0))).map_err(|expected| format!("{expected}, or \"endless\""))
    }
}

/// A kit's name, or a table.
type Entry = ShortOrTable<Spanned<String>, EntryTable>;

#[derive(Debug, Deserialize)]
struct EntryTable {
    kit: Spanned<String>,
    #[serde(default)]
    knobs: KnobTable,
    elevation: Option<Spanned<Interval>>,
    climate: Option<Spanned<Interval>>,
    weight: Option<Spanned<f32>>,
}

impl AutoTable {
    pub(super) fn world(&self, base: Base, pitch: Pitch, registry: &Registry) -> Result<World, Problem> {
        let extent = self.extent()?;
        let candidates = self.kits.get_ref().iter().map(|entry| resolve(entry, registry)).collect::<Result<_, _>>()?;
        World::from_candidates(base, extent, candidates, pitch).map_err(|error| self.explain(&error))
    }

    fn extent(&self) -> Result<Extent, Problem> {
        match (self.size.get_ref().0, &self.at) {
            (Some(size), Some(at)) => Ok(Extent::new(at.get_ref().0, size)),
            (Some(size), None) => {
                Ok(Extent::new(ChunkPos::new(-((size[0] / 2) as i32), -((size[1] / 2) as i32)), size))
            }
            (None, None) => Ok(Extent::ENDLESS),
            (None, Some(at)) => Err(Problem::at(at.span(), "an endless layout has no lowest chunk")
                .help("remove `at`, or give `size` in chunks")),
        }
    }

    fn explain(&self, error: &AutoError) -> Problem {
        let problem = Problem::of_file(error);
        match *error {
            AutoError::EmptyExtent | AutoError::TooFar(_) => problem
                .mark(self.size.span(), "")
                .help("move it inwards with `at`, or make it smaller; `size` counts chunks of 64 m, not metres"),
            AutoError::Count(_) => problem.mark(self.kits.span(), "").help("write `kits = [\"forest\", \"reef\"]`"),
            AutoError::Candidate { index, name, .. } => match &self.kits.get_ref()[index] {
                Entry::Short(kit) => problem.mark(kit.span(), ""),
                Entry::Table(table) => problem.mark_any(table.span_of(name)),
            },
            AutoError::Kit(_) => problem.mark(self.kits.span(), ""),
        }
    }
}

impl EntryTable {
    /// Where a key or a knob was written.
    fn span_of(&self, name: &str) -> Option<Span> {
        let is_named = |knob: &Spanned<String>| knob.get_ref().trim().eq_ignore_ascii_case(name);
        match name {
            "elevation" => span(&self.elevation),
            "climate" => span(&self.climate),
            "weight" => span(&self.weight),
            _ => self.knobs.iter().find(|(knob, _)| is_named(knob)).map(|(_, value)| value.span()),
        }
    }
}

fn resolve(entry: &Entry, registry: &Registry) -> Result<Candidate, Problem> {
    let table = match entry {
        Entry::Short(kit) => return recipe::resolve(kit, &KnobTable::new(), registry).map(Candidate::new),
        Entry::Table(table) => table,
    };
    let usual = Candidate::new(recipe::resolve(&table.kit, &table.knobs, registry)?);
    Ok(Candidate {
        elevation: table.elevation.clone().map_or(usual.elevation, |range| range.into_inner().0),
        climate: table.climate.clone().map_or(usual.climate, |range| range.into_inner().0),
        weight: table.weight.clone().map_or(usual.weight, Spanned::into_inner),
        recipe: usual.recipe,
    })
}
