//! The eroded land and its water, as coefficients of the base.

use std::sync::Arc;

use super::{ErodedLand, shores};
use crate::base::cache::Key;
use crate::base::tile::{LATTICE_PITCH, Lattice, in_metres};
use crate::base::water::{Channels, Hydrography, Repair, RiverPoint, Waters};
use crate::field::Field;
use crate::grid::Grid;
use crate::position::ChunkPos;
use crate::window::WATER_FAR;

use super::view::View;

impl ErodedLand {
    /// The land on a lattice. The distances to its lakes are coefficients already.
    pub(in crate::base) fn view_of(&self, lattice: &Lattice) -> View {
        let mut view = self.view(&lattice.batch(), LATTICE_PITCH, WATER_FAR, 0.0);
        if !view.waters.lakes.is_empty() {
            let wide = lattice.grown(shores::RINGS);
            view.waters.lakes = self.view(&wide.batch(), LATTICE_PITCH, WATER_FAR, 0.0).waters.lakes;
            for (distance, _) in &mut view.waters.lakes {
                let clamped = distance.clamp(-2.0 * WATER_FAR, 2.0 * WATER_FAR);
                *distance = in_metres(&lattice.halve(&shores::true_to_scale(&clamped, wide.width)));
            }
        }
        view
    }
}

impl Hydrography for ErodedLand {
    fn channels(&self) -> Channels {
        Channels { seed: self.natural.seed, rivers: self.rivers, sea: self.natural.waterways.sea, may_average: true }
    }

    fn lines(&self, [x, z]: Key) -> Vec<Vec<RiverPoint>> {
        self.stretches_of(ChunkPos::new(x, z))
    }

    fn waters(&self, nodes: Grid) -> Waters {
        self.view_of(&Lattice::under(nodes)).waters
    }

    fn land(&self, nodes: Grid) -> (Field, Waters) {
        let lattice = Lattice::under(nodes);
        let view = self.view_of(&lattice);
        (in_metres(&lattice.halve(&view.ground)), view.waters)
    }

    fn lot(&self, [x, z]: Key) -> u64 {
        self.natural.seed.at(x, z).bits()
    }

    fn repair(&self, key: Key) -> Option<Arc<Repair>> {
        Option::clone(&self.repairs.get(key, || Repair::of(self, key).map(Arc::new)))
    }
}
