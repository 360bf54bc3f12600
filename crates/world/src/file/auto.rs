//! The `[auto]` table.

use std::ops::RangeInclusive;

use seamkit_contract::{Base, ChunkPos, Pitch, Registry};
use toml::Spanned;

use super::grammar::Form;
use super::grammar::read::{Keys, ShortOrTable, table};
use super::problem::{Problem, Span, span};
use super::recipe::{self, KnobTable, RecipeTable};
use super::values::{NUMBER, OrWord, PLACE, Size};
use crate::layout::{AutoError, CLIMATES, Candidate, Extent, MOST_CANDIDATES, USUAL_WEIGHT};
use crate::world::World;

const ENTRY: Form = Form::Either(&[Form::Kit, Form::Table(CandidateTable::TABLE)]);

table! {
    /// `[auto]` as it was written.
    pub(crate) struct AutoTable("`[auto]`") {
        /// Chunks a side, [x, z], or "endless"
        size: Spanned<OrWord<Size>> = Form::Either(&[Size::OF_CHUNKS, Form::Choice(&["endless"])]);
        /// The lowest chunk, as [x, z], if the layout is not to be centred on the origin
        at: Option<Spanned<ChunkPos>> = PLACE;
        /// The kits to pick from
        kits: Spanned<Vec<Entry>> = Form::List(&ENTRY, 1..=MOST_CANDIDATES);
    }
}

/// A kit's name, or a table.
type Entry = ShortOrTable<Spanned<String>, CandidateTable>;

table! {
    struct CandidateTable("this entry") {
        /// The metres above the sea that it suits, as [low, high]
        elevation: Option<Spanned<RangeInclusive<f32>>> = Form::Pair(&NUMBER);
        /// The climates that it suits, from {least} (cold and wet) to {most} (hot and dry)
        climate: Option<Spanned<RangeInclusive<f32>>> = Form::Pair(&Form::Number(CLIMATES));
        /// Its share of the ground that several kits suit
        weight: Spanned<f32> = Form::Positive(f32::INFINITY), default USUAL_WEIGHT;
        ..recipe: RecipeTable
    }
}

impl AutoTable {
    pub(crate) fn world(&self, base: Base, pitch: Pitch, registry: &Registry) -> Result<World, Problem> {
        let extent = self.extent()?;
        let candidates = self.kits.get_ref().iter().map(|entry| resolve(entry, registry)).collect::<Result<_, _>>()?;
        World::from_candidates(base, extent, candidates, pitch).map_err(|error| self.explain(&error))
    }

    fn extent(&self) -> Result<Extent, Problem> {
        match (self.size.get_ref().0.map(|size| size.0), &self.at) {
            (Some(size), Some(at)) => Ok(Extent::new(*at.get_ref(), size)),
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
            AutoError::Candidate { index, name, .. } => match &self.kits.get_ref()[index] {
                Entry::Short(kit) => problem.mark(kit.span(), ""),
                Entry::Table(table) => problem.mark_any(table.span_of(name)),
            },
            AutoError::Count(_) | AutoError::Kit(_) => problem.mark(self.kits.span(), ""),
        }
    }
}

impl CandidateTable {
    /// Where a key or a knob was written.
    fn span_of(&self, name: &str) -> Option<Span> {
        let is_named = |knob: &Spanned<String>| knob.get_ref().trim().eq_ignore_ascii_case(name);
        match name {
            "elevation" => span(&self.elevation),
            "climate" => span(&self.climate),
            "weight" => Some(self.weight.span()),
            _ => self
                .recipe
                .knobs
                .iter()
                .flat_map(|knobs| &knobs.0)
                .find(|(knob, _)| is_named(knob))
                .map(|(_, value)| value.span()),
        }
    }
}

fn resolve(entry: &Entry, registry: &Registry) -> Result<Candidate, Problem> {
    let table = match entry {
        Entry::Short(kit) => return recipe::resolve(kit, &KnobTable::default(), registry).map(Candidate::new),
        Entry::Table(table) => table,
    };
    let usual = Candidate::new(table.recipe.resolve(registry)?);
    Ok(Candidate {
        elevation: table.elevation.clone().map_or(usual.elevation, Spanned::into_inner),
        climate: table.climate.clone().map_or(usual.climate, Spanned::into_inner),
        weight: *table.weight.get_ref(),
        recipe: usual.recipe,
    })
}
