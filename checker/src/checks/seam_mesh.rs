//! No crack in the final `f32` meshes.

use seamkit_report::reading;

use crate::finding::Flaw;
use crate::survey::{Attribute, Contact, Vertex};

pub(crate) fn inspect(seam: &Contact) -> Option<Flaw> {
    let strays = |vertex: &Vertex| vertex.position != on_base(vertex);
    let [a, b] = seam.vertices().find(|[a, b]| strays(a) || strays(b))?;
    let [first, second] = seam.kits();
    let flaw = seam.unequal([a, b], &Attribute::POSITION).unwrap_or_else(|| {
        let values =
            [reading("both meshes", format!("{:?} m", a.position)), reading("the base", format!("{:?} m", on_base(a)))];
        Flaw::new(format!("the meshes of `{first}` and `{second}` meet, but off the base"), a.at, values)
    });
    Some(flaw.blame(seam.culprit([a, b].map(strays))))
}

fn on_base(vertex: &Vertex) -> [f64; 3] {
    let [x, z] = vertex.at.metres();
    [x, vertex.base.to_num::<f32>().into(), z]
}
