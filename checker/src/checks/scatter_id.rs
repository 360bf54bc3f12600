//! No two instances share an id.

use seamkit_contract::Point;
use seamkit_report::reading;

use crate::finding::Flaw;
use crate::survey::Stand;

pub(crate) fn within(stand: &Stand) -> Option<Flaw> {
    stand.ids.iter().zip(stand.ids.iter().skip(1)).find(|(a, b)| a.0 == b.0).map(|(a, b)| repeated(a.0, [a.1, b.1]))
}

pub(crate) fn between(ours: &Stand, theirs: &Stand) -> Option<Flaw> {
    let mut others = theirs.ids.iter().peekable();
    ours.ids.iter().find_map(|&(id, at)| {
        while others.next_if(|other| other.0 < id).is_some() {}
        others.next_if(|other| other.0 == id).map(|other| repeated(id, [at, other.1]))
    })
}

fn repeated(id: u64, places: [Point; 2]) -> Flaw {
    let values = places.map(|at| reading(format!("the instance at {:?}", at.metres()), id));
    Flaw::new("two instances have the same id", places[0], values)
}
