//! A cosmetic knob moves no ground.

use crate::finding::{Flaw, height_reading};
use crate::sweep::Turn;

pub(crate) fn inspect(turn: &Turn) -> Option<Flaw> {
    let [before, after] = turn.chunks;
    let index = before.heights.iter().zip(&after.heights).position(|(a, b)| a != b)?;
    let name = &turn.knob.name;
    let values = [0, 1].map(|n| height_reading(format!("{name} = {}", turn.values[n]), turn.chunks[n].heights[index]));
    let message = format!("the cosmetic knob `{name}` of `{}` moves the ground", before.kit());
    Some(Flaw::new(message, before.point(index), values).part(name))
}
