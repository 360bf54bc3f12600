//! Each instance lies in the chunk that lists it.

use seamkit_contract::CHUNK_SIZE;
use seamkit_report::reading;

use crate::finding::Flaw;
use crate::survey::Footing;

pub(crate) fn inspect(footings: &[Footing]) -> Option<Flaw> {
    let stray = footings.iter().find(|it| !it.inside)?;
    let [x, _, z] = stray.instance.position;
    let values = [
        reading("from the chunk's origin", format!("{x}, {z} m")),
        reading("the chunk", format!("0 up to {CHUNK_SIZE} m")),
    ];
    Some(stray.flaw("lies outside its chunk", values))
}
