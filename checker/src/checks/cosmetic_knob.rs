//! A cosmetic knob moves no ground.

use seamkit_contract::Recipe;

use crate::finding::{Flaw, height_reading};
use crate::survey::Contact;
use crate::sweep::Turn;

pub(crate) fn inspect(turn: &Turn) -> Option<Flaw> {
    let [before, after] = turn.chunks;
    let index = before.heights.iter().zip(&after.heights).position(|(a, b)| a != b)?;
    let name = &turn.knob.name;
    let values = [0, 1].map(|n| height_reading(format!("{name} = {}", turn.values[n]), turn.chunks[n].heights[index]));
    let message = format!("the cosmetic knob `{name}` of `{}` moves the ground", before.kit());
    Some(Flaw::new(message, before.point(index), values).part(name))
}

/// Looks along the border of two blocks that differ only in cosmetic knobs, and so have no skirt between them.
pub(crate) fn on_border(border: &Contact, kits: [&Recipe; 2]) -> Option<Flaw> {
    let pair = border.vertices().find(|[a, b]| a.height != b.height)?;
    let knobs = kits[0].knobs().iter().zip(kits[1].knobs().iter()).filter(|(a, b)| a.1 != b.1);
    let names = Vec::from_iter(knobs.map(|((knob, _), _)| knob.name.as_str()));
    let values = [0, 1].map(|n| height_reading(border.rims[n], pair[n].height));
    let (kit, listed) = (kits[0].name(), names.join("` or `"));
    let message =
        format!("the cosmetic knob `{listed}` of `{kit}` moves the ground, which cracks a border with no skirt");
    Some(Flaw::new(message, pair[0].at, values).part(if let [name] = names[..] { name } else { "" }))
}
