//! The kits that a program knows.

use super::{Kit, KitError, Recipe};

/// A set of kits with distinct names, in the order of those names.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    kits: Vec<Recipe>,
    /// The names of those that give way to another kit of the same name.
    replaceable: Vec<String>,
}

impl Registry {
    /// A registry with no kits.
    pub fn new() -> Registry {
        Registry::default()
    }

    /// This registry and one kit more. It takes the place of a bundled kit of the same name.
    ///
    /// # Errors
    /// If the kit's description is flawed, or its name is taken by a kit that is not bundled.
    pub fn with(mut self, kit: impl Kit + 'static) -> Result<Registry, KitError> {
        let kit = Recipe::new(kit)?;
        let gives_way = self.replaceable.iter().any(|name| name == kit.name());
        match self.insert(kit).filter(|_| !gives_way) {
            Some(old) => Err(KitError { kit: old.name().into(), reason: "the name is taken; choose another".into() }),
            None => Ok(self),
        }
    }

    /// Adds a kit, such as that of a kit file, with its knobs at their defaults. It takes the place of any kit of the
    /// same name, which is returned.
    pub fn insert(&mut self, kit: Recipe) -> Option<Recipe> {
        let kit = kit.at_defaults();
        self.replaceable.retain(|name| name != kit.name());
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

/// The registry with each of its kits ready to give way to another of the same name, as the bundled ones are.
pub fn replaceable(registry: Registry) -> Registry {
    Registry { replaceable: registry.iter().map(|kit| kit.name().into()).collect(), ..registry }
}
