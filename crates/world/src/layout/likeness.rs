//! Whether two worlds have the same ground before any edit.

use std::sync::Arc;

use seamkit_contract::fingerprint::bytes;

use super::{Candidate, Owners};
use crate::world::World;

impl World {
    /// Takes the sites, routes and edits of another world as they were surveyed, if they fit this one as well.
    pub(crate) fn take_edits_of(&mut self, other: &World) {
        if self.is_shaped_as(other) {
            self.chunk_settings.edits = other.edits().clone();
        }
    }

    /// Whether the two share a base, and have kin blocks in the same places.
    fn is_shaped_as(&self, other: &World) -> bool {
        let (ours, theirs, contract) = (&self.layout, &other.layout, self.base.contract());
        let are_kin = || {
            let mut pairs = ours.blocks.iter().zip(theirs.blocks.iter());
            pairs.all(|((a, _), (b, _))| a.is_kin(b, contract) && a.clearing() == b.clearing())
        };
        let are_placed_alike = || match (&ours.owners, &theirs.owners) {
            (Owners::Listed(a), Owners::Listed(b)) => a == b,
            (Owners::Picked(a, _), Owners::Picked(b, _)) => {
                a == b
                    && ours.candidates().map(claim).eq(theirs.candidates().map(claim))
                    && bytes(&self.zones()) == bytes(&other.zones())
            }
            _ => false,
        };
        Arc::ptr_eq(&self.base, &other.base)
            && ours.region.is_none()
            && theirs.region.is_none()
            && ours.blocks.len() == theirs.blocks.len()
            && are_kin()
            && are_placed_alike()
    }
}

/// What decides where a candidate is picked, besides its kit.
fn claim(Candidate { recipe: _, elevation, climate, biome, landform, weight }: &Candidate) -> impl PartialEq {
    (elevation, climate, biome, landform, weight)
}
