//! A kit and its knobs, as a table of a world file names them.

use std::collections::BTreeMap;

use seamkit_contract::{Recipe, Registry};
use toml::Spanned;

use super::problem::{Problem, Span};
use super::values::KnobSetting;
use crate::names::{NameError, find_kit, set_knob};

/// The value of a `knobs` key.
pub(super) type KnobTable = BTreeMap<Spanned<String>, Spanned<KnobSetting>>;

/// The recipe that the keys `kit` and `knobs` ask for.
pub(super) fn resolve(kit: &Spanned<String>, knobs: &KnobTable, registry: &Registry) -> Result<Recipe, Problem> {
    let mut recipe = find_kit(registry, kit.get_ref()).map_err(|error| place(error, kit.span()))?;
    let mut knobs: Vec<_> = knobs.iter().collect();
    knobs.sort_by_key(|(name, _)| name.span().start);
    let mut set = BTreeMap::new();
    for (name, value) in knobs {
        let knob = recipe.description().find_knob(name.get_ref().trim()).map(|knob| knob.name.clone());
        let at_fault = if knob.is_some() { value.span() } else { name.span() };
        if let Some(knob) = knob
            && let Some(first) = set.insert(knob.clone(), name.span())
        {
            let problem = Problem::at(name.span(), format!("knob `{knob}` is set twice")).mark(first, "first set here");
            return Err(problem.help("letter case makes no difference; remove one of the two"));
        }
        recipe = set_knob(recipe, name.get_ref(), value.get_ref().0.clone()).map_err(|error| place(error, at_fault))?;
    }
    Ok(recipe)
}

fn place(error: NameError, span: Span) -> Problem {
    Problem { help: error.mend, ..Problem::at(span, error.message) }
}
