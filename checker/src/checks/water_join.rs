//! No crack in the water between two chunks.

use seamkit_report::reading;

use crate::finding::Flaw;
use crate::survey::{Contact, WaterEdge};

pub(crate) fn inspect(contact: &Contact) -> Option<Flaw> {
    let [ours, theirs] = contact.water_edges();
    let mut pairs = (0..ours.len().max(theirs.len())).map(|n| [ours.get(n).copied(), theirs.get(n).copied()]);
    let edges = pairs.find(|[a, b]| a.map(|edge| edge.ends) != b.map(|edge| edge.ends))?;
    let show = |edge: Option<&WaterEdge>| edge.map_or("no water".into(), ToString::to_string);
    let [first, second] = contact.kits();
    let values = [0, 1].map(|n| reading(contact.rims[n], show(edges[n])));
    let message = format!("the water meshes of `{first}` and `{second}` do not meet");
    Some(Flaw::new(message, edges[0].or(edges[1])?.start(), values))
}
