//! A block's heights do not depend on its neighbours.

use seamkit_contract::Chunk;

use crate::finding::{Flaw, height_reading};

pub(crate) fn inspect(apart: &Chunk, joined: &Chunk) -> Option<Flaw> {
    // The extra vertices of stitched sides follow the neighbours, and lie on the base.
    let grid = &apart.heights[..apart.side() * apart.side()];
    let index = grid.iter().zip(&joined.heights).position(|(a, b)| a != b)?;
    let values = [height_reading("alone", apart.heights[index]), height_reading("joined", joined.heights[index])];
    Some(Flaw::new(
        format!("`{}` gives other heights when it has a neighbour", apart.kit()),
        apart.point(index),
        values,
    ))
}
