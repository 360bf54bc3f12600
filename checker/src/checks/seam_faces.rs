//! No crack and no line of colour on a flat-shaded seam.

use seamkit_report::reading;

use crate::finding::Flaw;
use crate::survey::{Contact, Face};

pub(crate) fn inspect(seam: &Contact) -> Option<Flaw> {
    let [ours, theirs] = seam.faces();
    let mut pairs = (0..ours.len().max(theirs.len())).map(|n| [ours.get(n).copied(), theirs.get(n).copied()]);
    let faces = pairs.find(|[a, b]| if seam.blended { a != b } else { a.map(|it| it.ends) != b.map(|it| it.ends) })?;
    let show = |face: Option<&Face>| face.map_or("no face".into(), ToString::to_string);
    let [first, second] = seam.kits();
    let message = format!("the flat faces of `{first}` and `{second}` do not match");
    let values = [0, 1].map(|n| reading(seam.rims[n], show(faces[n])));
    Some(Flaw::new(message, faces[0].or(faces[1])?.start(), values).in_paint(true))
}
