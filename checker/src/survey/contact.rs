//! Where two chunks touch.

use seamkit_contract::Side;
use seamkit_report::reading;

use super::{Attribute, Face, Rim, Vertex, WaterEdge};
use crate::finding::Flaw;

/// The side or the corner that two chunks share.
pub(crate) struct Contact<'a> {
    /// The chunks, in row order.
    pub rims: [&'a Rim; 2],
    /// Whether paint blends across it, and so must agree.
    pub blended: bool,
    /// The side of the first chunk on which the contact lies.
    side: Side,
    shared: [&'a [Vertex]; 2],
}

impl<'a> Contact<'a> {
    pub(crate) fn new(rims: [&'a Rim; 2]) -> Contact<'a> {
        let [first, second] = rims;
        let side = if first.pos.z == second.pos.z { Side::East } else { Side::South };
        let (ours, theirs) = (&first.sides[side as usize][..], &second.sides[side.opposite() as usize][..]);
        let shared = match (side, second.pos.x - first.pos.x) {
            (Side::South, 1) => [&ours[ours.len() - 1..], &theirs[..1]],
            (Side::South, -1) => [&ours[..1], &theirs[theirs.len() - 1..]],
            _ => [ours, theirs],
        };
        Contact { rims, blended: true, side, shared }
    }

    pub(super) fn blended(self, blended: bool) -> Contact<'a> {
        Contact { blended, ..self }
    }

    pub(crate) fn kits(&self) -> [&'a str; 2] {
        self.rims.map(|rim| rim.kit.as_str())
    }

    /// Each shared vertex, as the two chunks have it.
    pub(crate) fn vertices(&self) -> impl Iterator<Item = [&'a Vertex; 2]> {
        self.shared[0].iter().zip(self.shared[1]).map(<[_; 2]>::from)
    }

    /// The vertices that each chunk has on it.
    pub(crate) fn shared(&self) -> [&'a [Vertex]; 2] {
        self.shared
    }

    /// The flat faces that each chunk has along a seam, but for those that look into a hole of the other.
    pub(crate) fn faces(&self) -> [Vec<&'a Face>; 2] {
        let sides = [self.side as usize, self.side.opposite() as usize];
        [(0, 1), (1, 0)].map(|(own, other)| {
            let pieces = self.shared[other].iter().zip(&self.rims[other].gaps[sides[other]]);
            let gaps = Vec::from_iter(pieces.filter(|(_, gap)| **gap).map(|(start, _)| start.at));
            self.rims[own].faces[sides[own]].iter().filter(|face| !gaps.contains(&face.start())).collect()
        })
    }

    /// The edges of water that each chunk shows along a side.
    pub(crate) fn water_edges(&self) -> [Vec<&'a WaterEdge>; 2] {
        [(self.rims[0], self.side), (self.rims[1], self.side.opposite())]
            .map(|(rim, side)| rim.water.open_edges.iter().filter(|edge| edge.side == Some(side)).collect())
    }

    /// The kit of the one side that is `wrong`, unless both or neither are.
    pub(crate) fn culprit(&self, wrong: [bool; 2]) -> Option<&'a str> {
        (wrong[0] != wrong[1]).then(|| self.kits()[usize::from(wrong[1])])
    }

    /// The first vertex at which the chunks differ in the first of these attributes that they differ in.
    pub(crate) fn first_unequal(&self, attributes: &[Attribute]) -> Option<Flaw> {
        let mut shared = attributes.iter().filter(|attribute| self.blended || !attribute.painted);
        shared.find_map(|attribute| self.vertices().find_map(|pair| self.unequal(pair, attribute)))
    }

    pub(crate) fn unequal(&self, pair: [&Vertex; 2], attribute: &Attribute) -> Option<Flaw> {
        if (attribute.same)(pair[0], pair[1]) {
            return None;
        }
        let who = match self.kits() {
            [first, second] if first == second => format!("two chunks of `{first}`"),
            [first, second] => format!("`{first}` and `{second}`"),
        };
        let values = [0, 1].map(|n| reading(self.rims[n], (attribute.show)(pair[n])));
        let message = format!("{who} disagree on the {} of a shared vertex", attribute.name);
        Some(Flaw::new(message, pair[0].at, values).in_paint(attribute.painted))
    }
}
