//! A kit with its knobs set.

use std::fmt;
use std::sync::Arc;

use super::description::name_flaw;
use super::{Amendment, Description, Kit, KnobError, KnobValue, Knobs};
use crate::remote::Program;

/// A kit and a setting of its knobs. It is cheap to clone.
#[derive(Clone)]
pub struct Recipe {
    pub(crate) code: Code,
    pub(super) name: Arc<str>,
    pub(super) knobs: Knobs,
    pub(crate) amendment: Option<Arc<dyn Amendment>>,
    pub(crate) is_geometry_only: bool,
    pub(crate) forces_sites: bool,
}

/// Where a kit's code is.
#[derive(Clone)]
pub(crate) enum Code {
    Compiled(Arc<dyn Kit>),
    Packed { program: Arc<dyn Program>, sha256: Arc<str> },
}

/// Why a kit cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KitError {
    /// The kit's name.
    pub kit: String,
    /// What is wrong, and the mend.
    pub reason: String,
}

impl Recipe {
    /// A kit with its knobs at their defaults.
    ///
    /// # Errors
    /// If the kit's description is flawed.
    pub fn new(kit: impl Kit + 'static) -> Result<Recipe, KitError> {
        Recipe::of(kit.describe(), Code::Compiled(Arc::new(kit)))
    }

    pub(crate) fn of(description: Description, code: Code) -> Result<Recipe, KitError> {
        if let Some(reason) = description.flaw() {
            return Err(KitError { kit: description.name, reason });
        }
        let name = description.name.as_str().into();
        Ok(Recipe {
            code,
            name,
            knobs: Knobs::defaults(description.into()),
            amendment: None,
            is_geometry_only: false,
            forces_sites: false,
        })
    }

    pub(super) fn at_defaults(self) -> Recipe {
        Recipe { knobs: Knobs::defaults(self.knobs.description.clone()), ..self }
    }

    /// This recipe with one knob set. Its name may be in any letter case.
    ///
    /// # Errors
    /// If there is no such knob, or it does not take the value.
    pub fn with(mut self, knob: &str, value: impl Into<KnobValue>) -> Result<Recipe, KnobError> {
        self.knobs.set(knob, value.into())?;
        Ok(self)
    }

    /// This recipe under another [name](Recipe::name), so that two kits of one name can meet. It moves no ground: the
    /// name in the kit's description still seeds it.
    ///
    /// # Errors
    /// If `name` is not one that a kit could have.
    pub fn named(self, name: &str) -> Result<Recipe, KitError> {
        match name_flaw(name) {
            Some(reason) => Err(KitError { kit: self.name().into(), reason }),
            None => Ok(Recipe { name: name.into(), ..self }),
        }
    }

    /// The same heights, normals and water under one plain coat, for a check that reads nothing else.
    pub fn geometry_only(&self) -> Recipe {
        Recipe { is_geometry_only: true, ..self.clone() }
    }

    /// What worlds, outputs and messages call the kit. It is the kit's own name unless it was [given](Recipe::named)
    /// another, as by its key in a world file's `[kits]`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the kit says of itself.
    pub fn description(&self) -> &Description {
        &self.knobs.description
    }

    /// The values of the knobs.
    pub fn knobs(&self) -> &Knobs {
        &self.knobs
    }

    /// The SHA-256 of its kit file, in lower-case hexadecimal. A kit that is compiled in has none.
    pub fn sha256(&self) -> Option<&str> {
        match &self.code {
            Code::Compiled(_) => None,
            Code::Packed { sha256, .. } => Some(sha256),
        }
    }
}

/// The recipe with what is rare made common, for a check that must see it: each cell of [`Sites`](crate::Sites) that
/// could have a site has one, and half of a site's random numbers lie near 0 or 1.
pub fn with_every_site(recipe: Recipe) -> Recipe {
    Recipe { forces_sites: true, ..recipe }
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.name(), self.knobs)
    }
}

impl fmt::Display for KitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "kit {:?} cannot be used: {}", self.kit, self.reason)
    }
}

impl std::error::Error for KitError {}
