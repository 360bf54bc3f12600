//! Showing new pieces in the place of old ones.

use std::collections::HashMap;

use seamkit::scene::PieceId;

use super::piece::{Drawn, Placing};

/// A swap of more pieces takes a good part of a frame's time.
const SMALL: usize = 128;

/// The pieces that are in the engine.
///
/// Ground and trees are swapped in one go, so that no crack shows. Ground cover is about half of all pieces, and may
/// follow a frame later.
#[derive(Default)]
pub(super) struct Pieces {
    /// All but the ground cover, and then that.
    sets: [HashMap<PieceId, Drawn>; 2],
    /// The set that is to be swapped next, the pieces to show, and those to remove.
    swap: Option<(usize, Vec<PieceId>, Vec<PieceId>)>,
    /// Pieces that have been removed, and are freed as there is time.
    pub(super) hidden: Vec<Drawn>,
}

impl Pieces {
    pub(super) fn insert(&mut self, id: PieceId, piece: Drawn, is_cover: bool) {
        self.sets[usize::from(is_cover)].insert(id, piece);
    }

    pub(super) fn get_mut(&mut self, id: PieceId) -> Option<&mut Drawn> {
        self.sets.iter_mut().find_map(|set| set.get_mut(&id))
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Drawn> {
        self.sets.iter_mut().flat_map(HashMap::values_mut)
    }

    pub(super) fn len(&self) -> usize {
        self.sets.iter().map(HashMap::len).sum::<usize>() + self.hidden.len()
    }

    pub(super) fn begin_swap(&mut self, shown: Vec<PieceId>, removed: Vec<PieceId>) {
        self.swap = Some((0, shown, removed));
    }

    /// Whether the rest of the swap is large, if one is under way.
    pub(super) fn is_swap_large(&self) -> Option<bool> {
        self.swap.as_ref().map(|(_, shown, removed)| shown.len() + removed.len() > SMALL)
    }

    /// Swaps one set.
    pub(super) fn continue_swap(&mut self, placing: Placing) {
        let Some((index, mut shown, mut removed)) = self.swap.take() else { return };
        let set = &mut self.sets[index];
        removed.retain(|id| {
            let Some(mut piece) = set.remove(id) else { return true };
            piece.set_shown(false, placing);
            self.hidden.push(piece);
            false
        });
        shown.retain(|id| set.get_mut(id).map(|piece| piece.set_shown(true, placing)).is_none());
        self.swap = (index + 1 < self.sets.len()).then_some((index + 1, shown, removed));
    }
}
