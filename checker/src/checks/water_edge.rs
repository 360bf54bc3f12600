//! No rim of water in the air.

use seamkit_contract::Chunk;
use seamkit_report::reading;

use crate::finding::Flaw;
use crate::survey::Water;

pub(crate) fn inspect(chunk: &Chunk, water: &Water) -> Option<Flaw> {
    let edge = water.open_edges.iter().find(|edge| edge.side.is_none())?;
    let values = [reading("the water", edge), reading("the ground at its ends", format!("{:?} m", edge.ground))];
    Some(Flaw::new(format!("the water of `{}` has a loose edge above the ground", chunk.kit()), edge.start(), values))
}
