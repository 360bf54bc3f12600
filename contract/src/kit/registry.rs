//! The kits that a program knows.

use super::{Kit, KitError, Recipe};

/// A set of kits with distinct names, in the order of those names.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    kits: Vec<Recipe>,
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
        match self.insert(Recipe::new(kit)?) {
            Some(old) => Err(KitError { kit: old.name().into(), reason: "the name is taken; choose another".into() }),
            None => Ok(self),
        }
    }

    /// Adds a kit, such as that of a kit file, with its knobs at their defaults. It takes the place of any kit of the
    /// same name, which is returned.
    pub fn insert(&mut self, kit: Recipe) -> Option<Recipe> {
        let kit = kit.at_defaults();
        match self.kits.binary_search_by(|known| known.name().cmp(kit.name())) {
            Ok(place) => Some(std::mem::replace(&mut self.kits[place], kit)),
            Err(place) => {
                self.kits.insert(place, kit);
                None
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
