//! Blocks that are one block for heights, and differ only in their looks.
//!
//! Each still paints by its own features, which a cosmetic knob may change if they are masks. So a chunk near their
//! border is shaped once for each of them, and they must agree on the heights of the vertices that they share.

use super::heights::{self, Shaped};
use super::neighbours::Neighbours;
use crate::base::Base;
use crate::block::Block;
use crate::clearing::Clearing;
use crate::fault::{Fault, FaultKind};
use crate::grid::Grid;
use crate::outline::Outline;
use crate::window::Window;

/// A chunk as its own block shapes it, and as each of its kin that paints it would.
pub(super) struct Shapes<'a> {
    /// The chunk's own block is first. No two have the same knobs.
    all: Vec<(&'a Block, Shaped)>,
    base: &'a Base,
}

impl<'a> Shapes<'a> {
    /// `wide` is the window over the [working grid](heights::working_grid) of `own`.
    pub(super) fn of(
        base: &'a Base,
        own: &'a Block,
        neighbours: &Neighbours<'a>,
        outline: &Outline,
        wide: &Window,
    ) -> Result<Shapes<'a>, Fault> {
        let kin = || neighbours.painters.iter().copied().filter(|other| own.is_kin(other, base.contract()));
        // The ring beyond a border can lie on the rim of the next block's clearing.
        let clearings: Vec<Clearing> = kin().filter_map(Block::clearing).collect();
        let mut shapes = Shapes { all: vec![(own, heights::shape(own, &clearings, outline, wide)?)], base };
        for block in kin() {
            if shapes.of_block(block).is_none() {
                let window = wide.beside(heights::working_grid(block, outline.centre));
                shapes.all.push((block, heights::shape(block, &clearings, outline, &window)?));
            }
        }
        Ok(shapes)
    }

    pub(super) fn own(&self) -> &Shaped {
        &self.all[0].1
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Shaped> {
        self.all.iter().map(|(_, shaped)| shaped)
    }

    /// The place in [`Shapes::iter`] of the shape that a block paints by. Other blocks have no features here.
    pub(super) fn of_block(&self, block: &Block) -> Option<usize> {
        let is_alike = |other: &Block| {
            other.recipe().knobs().iter().map(|it| it.1).eq(block.recipe().knobs().iter().map(|it| it.1))
        };
        self.all.iter().position(|(other, _)| other.is_kin(block, self.base.contract()) && is_alike(other))
    }

    /// The fault of a cosmetic knob that moves a vertex which the chunk shares with a block of its kin.
    pub(super) fn crack(&self, neighbours: &Neighbours, grid: Grid) -> Option<Fault> {
        let (own, last) = (&self.all[0], grid.width as i32 - 1);
        neighbours.adjacent.iter().enumerate().filter(|_| self.all.len() > 1).find_map(|(n, block)| {
            let theirs = &self.all[self.of_block((*block)?)?].1;
            let [(x, width), (z, depth)] = [n % 3, n / 3].map(|n| [(0, 1), (0, grid.width), (last, 1)][n]);
            let shared = Grid { width, depth, ..grid.shifted(x * grid.step, z * grid.step) };
            let [ours, theirs] = [&own.1, theirs].map(|shaped| shaped.heights_on(shared));
            let index = ours.iter().zip(&theirs).position(|(a, b)| a != b)?;
            let kind = FaultKind::CosmeticCrack { heights: [ours[index], theirs[index]] };
            Some(Fault::new(own.0.recipe().name(), "a cosmetic knob", shared.point(index), kind))
        })
    }
}
