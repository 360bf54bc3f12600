//! A layer keeps its spacing, inside a chunk and across its edges.

use std::sync::Arc;

use seamkit_contract::{CHUNK_SIZE, Layer, Point};
use seamkit_report::reading;

use crate::finding::Flaw;
use crate::survey::Stand;
use crate::sweep::Turn;

pub(crate) fn within(stand: &Stand) -> Option<Flaw> {
    stand.layers.iter().find_map(|(names, (spacing, places))| {
        (0..places.len()).find_map(|n| crowded(names, *spacing, places[n], &places[n + 1..]))
    })
}

pub(crate) fn between(ours: &Stand, theirs: &Stand) -> Option<Flaw> {
    let centre = theirs.pos.centre().metres();
    ours.layers.iter().find_map(|(names, (spacing, places))| {
        let (their_spacing, others) = theirs.layers.get(names)?;
        let spacing = spacing.min(*their_spacing);
        let reach = f64::from(spacing) + f64::from(CHUNK_SIZE) / 2.0;
        let mut near = places.iter().filter(|place| (0..2).all(|axis| (place[axis] - centre[axis]).abs() <= reach));
        near.find_map(|&place| {
            let first = others.partition_point(|other| other[0] < place[0] - f64::from(spacing));
            crowded(names, spacing, place, &others[first..])
        })
    })
}

/// A layer whose spacing follows a knob has other candidates in each block, so nothing keeps them apart on a seam.
pub(crate) fn under_knob(turn: &Turn) -> Option<Flaw> {
    let namesake = |layer: &Arc<Layer>| turn.layers[1].iter().find(|other| other.name == layer.name);
    let mut pairs = turn.layers[0].iter().filter_map(|layer| Some([layer, namesake(layer)?]));
    let pair = pairs.find(|[before, after]| before.spacing != after.spacing)?;
    let (knob, chunk) = (&turn.knob.name, turn.chunks[0]);
    let values = [0, 1].map(|n| reading(format!("{knob} = {}", turn.values[n]), format!("{} m", pair[n].spacing)));
    let message = format!("the knob `{knob}` of `{}` changes the spacing of the layer `{}`", chunk.kit(), pair[0].name);
    Some(Flaw::new(message, chunk.pos.origin(), values).part(knob))
}

/// Looks for one of `others`, which are sorted by x, that is too near a place.
fn crowded([kit, layer]: &[String; 2], spacing: f32, [x, z]: [f64; 2], others: &[[f64; 2]]) -> Option<Flaw> {
    let least = f64::from(spacing);
    let steps = others.iter().map(|other| [other[0] - x, other[1] - z]).take_while(|[dx, _]| *dx < least);
    let square = steps.map(|[dx, dz]| dx * dx + dz * dz).find(|&square| square < least * least)?;
    let values = [reading("apart", format!("{} m", square.sqrt())), reading("spacing", format!("{spacing} m"))];
    let message = format!("two instances of the layer `{layer}` of `{kit}` are too close");
    Some(Flaw::new(message, Point::new(x, z), values).blame(Some(kit)).part(layer))
}
