//! A kit and its knobs, as a table of a world file names them.

use seamkit_contract::{KnobValue, Recipe, Registry};
use toml::Spanned;

use super::grammar::Form;
use super::grammar::read::{Named, table};
use super::problem::{Problem, Span};
use crate::file::names::{NameError, find_kit, set_knob};

/// The value of a `knobs` key.
pub(crate) type KnobTable = Named<Spanned<KnobValue>>;

table! {
    /// The keys that blocks, a map's letters and the kits of `[auto]` all have.
    pub(crate) struct RecipeTable("this entry") {
        /// The name of the kit
        pub(crate) kit: Spanned<String> = Form::Kit;
        /// Settings of the kit
        pub(crate) knobs: Option<KnobTable> = Form::Knobs;
    }
}

impl RecipeTable {
    pub(crate) fn resolve(&self, registry: &Registry) -> Result<Recipe, Problem> {
        resolve(&self.kit, self.knobs.as_ref().unwrap_or(&KnobTable::default()), registry)
    }
}

/// The recipe that the keys `kit` and `knobs` ask for.
pub(crate) fn resolve(kit: &Spanned<String>, knobs: &KnobTable, registry: &Registry) -> Result<Recipe, Problem> {
    let mut recipe = find_kit(registry, kit.get_ref()).map_err(|error| {
        let mend = error.mend.map(|mend| format!("for a kit file, first run `seamkit add`; or else, {mend}"));
        place(NameError { mend, ..error }, kit.span())
    })?;
    for (index, (name, value)) in knobs.0.iter().enumerate() {
        let knob_of = |name: &Spanned<String>| Some(&recipe.description().find_knob(name.get_ref().trim())?.name);
        let knob = knob_of(name);
        let at_fault = if knob.is_some() { value.span() } else { name.span() };
        if let Some(knob) = knob
            && let Some((first, _)) = knobs.0[..index].iter().find(|(earlier, _)| knob_of(earlier) == Some(knob))
        {
            let problem =
                Problem::at(name.span(), format!("knob `{knob}` is set twice")).mark(first.span(), "first set here");
            return Err(problem.help("letter case makes no difference; remove one of the two"));
        }
        recipe = set_knob(recipe, name.get_ref(), value.get_ref().clone()).map_err(|error| place(error, at_fault))?;
    }
    Ok(recipe)
}

fn place(error: NameError, span: Span) -> Problem {
    Problem { help: error.mend, ..Problem::at(span, error.message) }
}
