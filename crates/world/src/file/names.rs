//! Kits and knobs by the names that people type.

use std::fmt;

use seamkit_contract::message::excerpt;
use seamkit_contract::{KnobError, KnobKind, KnobValue, Recipe, Registry};

/// The kit of this name, in any letter case, with its knobs at their defaults.
///
/// # Errors
/// If there is none. The error names the kit that was likely meant, or else all.
pub fn find_kit(registry: &Registry, name: &str) -> Result<Recipe, NameError> {
    registry.get(name.trim()).ok_or_else(|| NameError {
        message: format!("there is no kit `{}`", excerpt(name)),
        mend: Some(suggest(name, "kits", registry.iter().map(Recipe::name))),
    })
}

/// `recipe` with one knob set. The knob's name, and the name of a choice, may be in any letter case.
///
/// # Errors
/// If the kit has no such knob, or the knob does not take the value. The error names the knob or the choice that was likely meant.
pub fn set_knob(recipe: Recipe, name: &str, value: KnobValue) -> Result<Recipe, NameError> {
    recipe.clone().with(name.trim(), value).map_err(|error| match error {
        KnobError::Unknown { kit, .. } => {
            let knobs = recipe.description().knobs.iter().map(|knob| knob.name.as_str());
            let message = format!("kit `{kit}` has no knob `{}`", excerpt(name));
            NameError { message, mend: Some(suggest(name, "knobs", knobs)) }
        }
        KnobError::Refused { name, value, kind, .. } => {
            let (shown, mend) = match (&value, &kind) {
                (KnobValue::Choice(text), KnobKind::Choice(options)) => {
                    (format!("\"{}\"", excerpt(text)), did_you_mean(text, options.iter().map(String::as_str)))
                }
                (KnobValue::Choice(text), _) => (format!("\"{}\"", excerpt(text)), unquote(text)),
                _ => (excerpt(&value.to_string()), None),
            };
            NameError { message: format!("knob `{name}` is {shown}, and must be {kind}"), mend }
        }
        other => NameError { message: other.to_string(), mend: None },
    })
}

/// Whether an argument that may be either names a world file and not a kit.
///
/// A kit's name has no dot and no slash, so the spelling alone decides: a file called `reef` is `./reef`.
pub fn is_world_path(argument: &str) -> bool {
    argument.contains(['.', '/', '\\'])
}

/// Why a kit was not found, or a knob not set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameError {
    pub(crate) message: String,
    pub(crate) mend: Option<String>,
}

impl fmt::Display for NameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.mend.iter().try_for_each(|mend| write!(f, "; {mend}"))
    }
}

impl std::error::Error for NameError {}

/// The mend for an unknown name: the one of `valid` that it is a likely slip for, or else all of them.
pub(crate) fn suggest<'a>(name: &str, plural: &str, valid: impl Iterator<Item = &'a str>) -> String {
    let valid: Vec<&str> = valid.collect();
    did_you_mean(name, valid.iter().copied()).unwrap_or_else(|| match valid[..] {
        [] => format!("there are no {plural}"),
        _ => format!("the {plural} are {}", valid.join(", ")),
    })
}

/// The mend for text that was refused, if it spells a number or a switch.
pub(crate) fn unquote(text: &str) -> Option<String> {
    (!matches!(KnobValue::parse(text), KnobValue::Choice(_)))
        .then(|| "a number, true or false is written without quotes".into())
}

pub(crate) fn did_you_mean<'a>(name: &str, valid: impl Iterator<Item = &'a str>) -> Option<String> {
    /// The Jaro similarity from which two names pass for a slip of the hand.
    const ALIKE: f64 = 0.75;
    nearest(name, valid).filter(|&(_, likeness)| likeness >= ALIKE).map(|(name, _)| format!("did you mean `{name}`?"))
}

/// The first of the names most like `name`, and how alike they are, from 0 to 1.
#[cfg(feature = "diagnostics")]
fn nearest<'a>(name: &str, valid: impl Iterator<Item = &'a str>) -> Option<(&'a str, f64)> {
    let name = excerpt(name).to_ascii_lowercase();
    // Jaro forgives a missing ending, and Damerau-Levenshtein a swap in a short name.
    let likeness = |other: &str| {
        // Jaro would also take any long name with an `a` and a `t` for `at`.
        let jaro = if other.len() > 2 || name.len() <= 4 { strsim::jaro(&name, other) } else { 0.0 };
        jaro.max(strsim::normalized_damerau_levenshtein(&name, other))
    };
    valid.map(|other| (other, likeness(other))).reduce(|best, next| if next.1 > best.1 { next } else { best })
}

#[cfg(not(feature = "diagnostics"))]
fn nearest<'a>(_: &str, _: impl Iterator<Item = &'a str>) -> Option<(&'a str, f64)> {
    None
}
