//! The kits that a program knows.

use std::fmt;
use std::sync::Arc;

use super::{Description, Kit, KnobError, KnobValue, Knobs};

/// A set of kits with distinct names, in the order of those names.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    kits: Vec<Recipe>,
}

/// A kit and a setting of its knobs. It is cheap to clone.
#[derive(Clone)]
pub struct Recipe {
    pub(super) kit: Arc<dyn Kit>,
    knobs: Knobs,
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

impl Registry {
    /// A registry with no kits.
    pub fn new() -> Registry {
        Registry::default()
    }

    /// This registry and one kit more.
    ///
    /// # Errors
    /// If the kit's description is flawed, or its name is taken.
    pub fn with(mut self, kit: impl Kit + 'static) -> Result<Registry, KitError> {
        let recipe = Recipe::new(kit)?;
        match self.kits.binary_search_by(|known| known.name().cmp(recipe.name())) {
            Ok(_) => Err(KitError { kit: recipe.name().into(), reason: "the name is taken; choose another".into() }),
            Err(place) => {
                self.kits.insert(place, recipe);
                Ok(self)
            }
        }
    }

    /// The kit of this name, in any letter case, with its knobs at their defaults.
    pub fn get(&self, name: &str) -> Option<Recipe> {
        self.iter().find(|kit| kit.name().eq_ignore_ascii_case(name)).cloned()
    }

    /// Every kit, with its knobs at their defaults.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Recipe> {
        self.kits.iter()
    }
}

impl Recipe {
    /// A kit with its knobs at their defaults.
    ///
    /// # Errors
    /// If the kit's description is flawed.
    pub fn new(kit: impl Kit + 'static) -> Result<Recipe, KitError> {
        let description = kit.describe();
        match description.flaw() {
            Some(reason) => Err(KitError { kit: description.name, reason }),
            None => Ok(Recipe { kit: Arc::new(kit), knobs: Knobs::defaults(description) }),
        }
    }

    /// This recipe with one knob set. Its name may be in any letter case.
    ///
    /// # Errors
    /// If there is no such knob, or it does not take the value.
    pub fn with(mut self, knob: &str, value: impl Into<KnobValue>) -> Result<Recipe, KnobError> {
        self.knobs.set(knob, value.into())?;
        Ok(self)
    }

    /// The kit's name.
    pub fn name(&self) -> &str {
        &self.description().name
    }

    /// What the kit says of itself.
    pub fn description(&self) -> &Description {
        &self.knobs.description
    }

    /// The values of the knobs.
    pub fn knobs(&self) -> &Knobs {
        &self.knobs
    }

    pub(crate) fn kit(&self) -> &dyn Kit {
        &*self.kit
    }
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
