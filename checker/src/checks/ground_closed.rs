//! No open edge and no T-junction in the ground, at any level of detail.

use seamkit_contract::{Chunk, Lod, Side};
use seamkit_report::reading;
use seamkit_world::Mesh;

use crate::finding::Flaw;
use crate::survey::{Contact, Vertex, gaps, unpaired_edges, vertex_at};

/// Triangles that all face up, and whose unpaired edges are just the outline, cover what that encloses exactly once.
/// `full` is level 0, which has the chunk's own vertices.
pub(crate) fn within(chunk: &Chunk, full: &Mesh, coarser: &[Mesh; 2]) -> Option<Flaw> {
    let outline = outline(chunk);
    Lod::ALL.into_iter().zip([full, &coarser[0], &coarser[1]]).find_map(|(lod, mesh)| {
        let flaw = |deed: &str, [x, _, z]: [f32; 3], found: String, wanted: &str| {
            let message = format!("at level {}, the ground of `{}` {deed}", lod.level(), chunk.kit());
            let values = [reading("the mesh", found), reading("expected", wanted)];
            Some(Flaw::new(message, chunk.pos.origin().offset(x, z), values))
        };
        let welded = Vec::from_iter(mesh.positions.iter().map(|&[x, _, z]| vertex_at(chunk, x, z)));
        if let Some((&at, &own)) = mesh.positions.iter().zip(&welded).find(|&(at, &own)| *at != full.positions[own]) {
            return flaw("has a stray vertex", at, format!("{at:?} m"), &format!("{:?} m", full.positions[own]));
        }
        let mut faces = mesh.triangles().map(|corners| corners.map(|index| mesh.positions[index]));
        if let Some(face) = faces.find(|[a, b, c]| (b[2] - a[2]) * (c[0] - a[0]) <= (b[0] - a[0]) * (c[2] - a[2])) {
            return flaw(
                "has a triangle that is flat or faces down",
                face[0],
                format!("{face:?} m"),
                "one that faces up",
            );
        }
        let open = unpaired_edges(full.positions.len(), mesh.triangles().map(|it| it.map(|n| welded[n])));
        let same = open.iter().zip(&outline).take_while(|(a, b)| a == b).count();
        let edge = open.get(same).into_iter().chain(outline.get(same)).min()?;
        let [from, to] = edge.map(|index| full.positions[index]);
        if open.get(same) == Some(edge) {
            flaw("has an open edge", from, format!("ends from {from:?} to {to:?} m"), "a triangle on either side")
        } else {
            flaw("misses its outline", from, format!("has no edge from {from:?} to {to:?} m"), "an edge there")
        }
    })
}

/// Every level runs through all the vertices on a side, so any two join if the chunks have the same ones.
pub(crate) fn between(contact: &Contact) -> Option<Flaw> {
    let sides = contact.shared();
    let same = contact.vertices().take_while(|[a, b]| a.at == b.at).count();
    let next = sides.map(|side| side.get(same));
    let show =
        |vertex: Option<&Vertex>| vertex.map_or("no more vertices".into(), |it| format!("a vertex at {} m", it.at));
    let ([first, second], at) = (contact.kits(), next[0].or(next[1])?.at);
    let values = [0, 1].map(|n| reading(contact.rims[n], show(next[n])));
    Some(Flaw::new(format!("`{first}` and `{second}` meet in a T-junction"), at, values))
}

/// The edges at which a chunk's ground should end, sorted. Each runs counter-clockwise round the ground.
fn outline(chunk: &Chunk) -> Vec<[usize; 2]> {
    let (cells, row, mut edges) = (chunk.pitch.cells(), chunk.side(), Vec::new());
    for side in Side::ALL {
        let vertices = Vec::from_iter(chunk.edge(side));
        for (pair, _) in vertices.windows(2).zip(gaps(chunk, side)).filter(|(_, gap)| !gap) {
            edges.push(if matches!(side, Side::West | Side::South) { [pair[0], pair[1]] } else { [pair[1], pair[0]] });
        }
    }
    for (i, j) in (0..if chunk.has_holes() { cells * cells } else { 0 }).map(|n| (n % cells, n / cells)) {
        let (at, hole) = (j * row + i, chunk.is_hole(i, j));
        if i > 0 && hole != chunk.is_hole(i - 1, j) {
            edges.push(if hole { [at + row, at] } else { [at, at + row] });
        }
        if j > 0 && hole != chunk.is_hole(i, j - 1) {
            edges.push(if hole { [at, at + 1] } else { [at + 1, at] });
        }
    }
    edges.sort_unstable();
    edges
}
