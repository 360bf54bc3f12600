//! Whether a unit of an earlier build is still that of this one.

use rayon::prelude::*;
use seamkit_contract::Chunk;
use seamkit_output::Digest;
use seamkit_world::World;

use crate::cache_key::CacheKeys;
use crate::entry::Entry;
use crate::foundation::Foundation;

/// What one unit is made from.
pub(crate) struct UnitKeys<'a> {
    pub world: &'a World,
    pub keys: &'a CacheKeys,
    /// A hash of all of that but the land.
    pub landless: Digest,
}

impl UnitKeys<'_> {
    pub(crate) fn cache_key(&self) -> Digest {
        Digest::of_all([self.landless, Digest(self.keys.land())])
    }

    /// That of one of the chunks that it is made from.
    pub(crate) fn foundation(&self, chunk: &Chunk) -> Option<Foundation> {
        Foundation::of(chunk, self.world, self.keys, self.landless.0)
    }

    /// An earlier entry as this build would make it, if its files would be the same.
    pub(crate) fn kept(&self, entry: Entry) -> Option<Entry> {
        let cache_key = self.cache_key();
        if entry.cache_key == cache_key {
            return Some(entry);
        }
        let foundations = entry.foundations.par_iter().map(|it| it.kept_in(self.world, self.keys, self.landless.0));
        let foundations = foundations.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())?;
        Some(Entry { cache_key, foundations, ..entry })
    }
}
