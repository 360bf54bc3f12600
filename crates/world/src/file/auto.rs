//! The `[auto]` table.

use std::ops::RangeInclusive;

use seamkit_contract::{Base, ChunkPos, Contract, Landform, Pitch, Recipe, Registry};
use toml::Spanned;

use super::grammar::Form;
use super::grammar::read::{Keys, ShortOrTable, choice, table};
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

/// A range that may be left out.
type Written = Option<Spanned<RangeInclusive<f32>>>;

choice! {
    enum LandformName { Hills = "hills", Plain = "plain", Range = "range", Plateau = "plateau", Marsh = "marsh" }
}

table! {
    pub(super) struct CandidateTable("this entry") {
        /// The metres above the sea that it suits, as [low, high]
        elevation: Written = Form::Pair(&NUMBER);
        /// The climates that it suits, from {least} (cold and wet) to {most} (hot and dry)
        climate: Written = Form::Pair(&Form::Number(CLIMATES));
        /// In contract 2: the year's mean temperatures that it suits, in °C
        temperature: Written = Form::Pair(&Form::Number(-100.0..=100.0));
        /// In contract 2: the moisture that it suits, from {least} (desert) to {most} (rain forest)
        moisture: Written = Form::Pair(&Form::Number(0.0..=1.0));
        /// In contract 2: the usual steepness that it suits, as rise over run
        slope: Written = Form::Pair(&Form::Number(0.0..=100.0));
        /// In contract 2: the wetness that it suits, from {least} (well drained) to {most} (waterlogged)
        wetness: Written = Form::Pair(&Form::Number(0.0..=1.0));
        /// In contract 2: the metres from the sea's edge that it suits, which are negative at sea and stop at ±{most}
        coast_distance: Written = Form::Pair(&Form::Number(-2000.0..=2000.0));
        /// In contract 2: the landform that it follows
        landform: Option<Spanned<LandformName>> = LandformName::FORM;
        /// Its share of the ground that several kits suit
        weight: Spanned<f32> = Form::Positive(f32::INFINITY), default USUAL_WEIGHT;
        ..recipe: RecipeTable
    }
}

impl AutoTable {
    pub(crate) fn world(&self, base: Base, pitch: Pitch, registry: &Registry) -> Result<World, Problem> {
        let extent = self.extent()?;
        let resolve = |entry| resolve(entry, registry, base.contract());
        let candidates = self.kits.get_ref().iter().map(resolve).collect::<Result<_, _>>()?;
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
    /// The candidate that it makes of its kit.
    pub(super) fn candidate(&self, recipe: Recipe, contract: Contract) -> Candidate {
        let mut it = Candidate { weight: *self.weight.get_ref(), ..Candidate::new(recipe) };
        let elevation = if contract == Contract::One { &None } else { &self.elevation };
        for (written, range) in [
            (&self.elevation, &mut it.elevation),
            (&self.climate, &mut it.climate),
            (elevation, &mut it.biome.elevation),
            (&self.temperature, &mut it.biome.temperature),
            (&self.moisture, &mut it.biome.moisture),
            (&self.slope, &mut it.biome.slope),
            (&self.wetness, &mut it.biome.wetness),
            (&self.coast_distance, &mut it.biome.coast_distance),
        ] {
            written.iter().for_each(|written| *range = written.get_ref().clone());
        }
        it.landform = match self.landform.as_ref().map(Spanned::get_ref) {
            None => it.landform,
            Some(LandformName::Hills) => Landform::Hills,
            Some(LandformName::Plain) => Landform::Plain,
            Some(LandformName::Range) => Landform::Range,
            Some(LandformName::Plateau) => Landform::Plateau,
            Some(LandformName::Marsh) => Landform::Marsh,
        };
        it
    }

    /// Refuses a key that would do nothing.
    fn refuse_idle_keys(&self, contract: Contract) -> Result<(), Problem> {
        let keys = ["temperature", "moisture", "slope", "wetness", "coast_distance", "landform"];
        match keys.into_iter().find_map(|key| Some((key, self.span_of(key)?))) {
            Some((key, span)) if contract == Contract::One => {
                Err(Problem::at(span, format!("`{key}` needs contract 2, and this world has contract 1"))
                    .help("write `contract = 2` at the top of the file, or use `elevation` and `climate`"))
            }
            Some((key @ ("temperature" | "moisture"), span)) if self.climate.is_some() => {
                Err(Problem::at(span, format!("this entry has both `climate` and `{key}`"))
                    .help("`climate` stands for a temperature and a moisture; remove it"))
            }
            _ => Ok(()),
        }
    }

    /// No land is usually as steep as this, so the kit would never be picked.
    fn refuse_degrees(&self) -> Result<(), Problem> {
        const SHEER: f32 = 3.0;
        let Some(slope) = self.slope.as_ref().filter(|slope| *slope.get_ref().start() >= SHEER) else { return Ok(()) };
        Err(Problem::at(
            slope.span(),
            format!("`slope` starts at {}, and no land is that steep", slope.get_ref().start()),
        )
        .help("write rise over run, not degrees or per cent: 30° is 0.58, and 45° is 1"))
    }

    /// Where a key or a knob was written.
    fn span_of(&self, name: &str) -> Option<Span> {
        let is_named = |knob: &Spanned<String>| knob.get_ref().trim().eq_ignore_ascii_case(name);
        match name {
            "elevation" => span(&self.elevation),
            "climate" => span(&self.climate),
            "temperature" => span(&self.temperature),
            "moisture" => span(&self.moisture),
            "slope" => span(&self.slope),
            "wetness" => span(&self.wetness),
            "coast_distance" => span(&self.coast_distance),
            "landform" => span(&self.landform),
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

fn resolve(entry: &Entry, registry: &Registry, contract: Contract) -> Result<Candidate, Problem> {
    let table = match entry {
        Entry::Short(kit) => return recipe::resolve(kit, &KnobTable::default(), registry).map(Candidate::new),
        Entry::Table(table) => table,
    };
    table.refuse_idle_keys(contract)?;
    table.refuse_degrees()?;
    Ok(table.candidate(table.recipe.resolve(registry)?, contract))
}
