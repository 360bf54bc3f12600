//! A kit that is not the one that the folder was last built with.

use std::collections::BTreeMap;
use std::fmt;

use seamkit_contract::message::printable;
use seamkit_world::World;

/// The digits of a SHA-256 that a message shows.
const DIGITS: usize = 12;

/// A kit that has changed since the folder's manifest was written, so that its ground may have moved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangedKit {
    /// Its name in the world.
    pub kit: String,
    /// What that manifest has.
    pub before: KitPin,
    /// What it is now.
    pub now: KitPin,
}

/// What a manifest records of a kit's code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KitPin {
    /// The version that it says it is.
    pub version: u32,
    /// That of its kit file, unless it is compiled in.
    pub sha256: Option<String>,
}

/// The kits of a world that are not as they were `before`, by their names.
pub(crate) fn changed_kits(world: &World, before: &BTreeMap<String, KitPin>) -> Vec<ChangedKit> {
    let kits = BTreeMap::from_iter(world.blocks().map(|(block, _)| (block.recipe().name(), block.recipe())));
    let changed = kits.into_iter().filter_map(|(name, kit)| {
        let now = KitPin { version: kit.description().version, sha256: kit.sha256().map(String::from) };
        Some(ChangedKit { kit: name.into(), before: before.get(name).filter(|&old| *old != now)?.clone(), now })
    });
    changed.collect()
}

impl fmt::Display for ChangedKit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ChangedKit { kit, before, now } = self;
        write!(
            f,
            "kit `{kit}` has changed since the last build here, from {before} to {now}, so its ground may have moved"
        )
    }
}

impl fmt::Display for KitPin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.sha256 {
            Some(hash) => {
                write!(f, "version {} (sha256 {})", self.version, printable(hash.get(..DIGITS).unwrap_or(hash)))
            }
            None => write!(f, "version {} (compiled in)", self.version),
        }
    }
}
