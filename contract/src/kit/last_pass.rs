//! The optional free rewrite of finished heights.

use std::ops::Deref;

use super::Area;
use crate::fault::Fault;
use crate::field::Field;
use crate::position::Point;
use crate::rule;
use crate::units::{HEIGHT_LIMIT, Height, metres, quantise_from};

type Rewrite = dyn Fn(&mut Heights) + Send + Sync;

/// A rewrite of each chunk's finished heights, for what cannot be done sample by sample: smoothing, erosion, a ported
/// generator.
///
/// The framework does not repair what it does. It must leave the block's edge on the base, and give a sample the same
/// height whichever chunk it is computing. The checker holds it to that, and a build stops on a broken edge.
#[must_use]
pub struct LastPass {
    pub(crate) apron: u32,
    pub(crate) rewrite: Box<Rewrite>,
}

impl LastPass {
    /// The widest apron, in metres.
    pub const WIDEST_APRON: u32 = 8;

    /// A pass in which a sample's new height depends on heights up to `apron` metres away.
    ///
    /// # Panics
    /// If `apron` is over [`LastPass::WIDEST_APRON`].
    pub fn new(apron: u32, rewrite: impl Fn(&mut Heights) + Send + Sync + 'static) -> LastPass {
        assert!(apron <= LastPass::WIDEST_APRON, "a last pass asks for an apron of {apron} m; the most is 8 m");
        LastPass { apron, rewrite: Box::new(rewrite) }
    }
}

/// The finished heights of one chunk at 0.5 m, whatever the block's pitch, as an [`Area`].
///
/// They reach past the chunk by the declared apron and 4 m more, which the normals need. Outside the block they are
/// the base.
pub struct Heights<'a> {
    pub(crate) area: Area<'a>,
    pub(crate) kit: &'a str,
    pub(crate) skirt: &'a [Height],
    pub(crate) values: &'a mut [Height],
    /// Given the old heights and the wanted ones, gives what the water allows.
    pub(crate) spare_water: &'a dyn Fn(&Field, &Field) -> Field,
    pub(crate) fault: Option<Fault>,
}

impl Heights<'_> {
    /// Samples in a row, and rows: the patch is square.
    pub fn side(&self) -> usize {
        self.area.window.grid.width
    }

    /// Where the sample at `index` is in the world.
    pub fn point(&self, index: usize) -> Point {
        self.area.window.grid.point(index)
    }

    /// The heights in metres.
    pub fn metres(&self) -> Field {
        Field::of(self.values, metres)
    }

    /// The skirt's weight at each sample: 0 on the block's edge and outside it, 1 from 4 m inside.
    pub fn skirt(&self) -> &[Height] {
        self.skirt
    }

    /// Moves the heights to `new` metres as far as the skirt and the water let them. That keeps the edge whole, and
    /// rivers, lakes and the shoreline where they are.
    pub fn set_under_skirt(&mut self, new: &Field) {
        new.assert_of(self.area.window.grid);
        if let Err(fault) = Fault::check(self.kit, "last pass", self.area.window.grid, new, HEIGHT_LIMIT) {
            self.fault.get_or_insert(fault);
            return;
        }
        let allowed = (self.spare_water)(&self.metres(), new);
        for ((height, &new), &skirt) in self.values.iter_mut().zip(allowed.iter()).zip(self.skirt) {
            *height = rule::height(*height, quantise_from(*height, new), skirt);
        }
    }

    /// The fixed-point heights themselves, with nothing to protect the edge.
    pub fn raw_mut(&mut self) -> &mut [Height] {
        self.values
    }
}

impl<'a> Deref for Heights<'a> {
    type Target = Area<'a>;

    fn deref(&self) -> &Area<'a> {
        &self.area
    }
}
