//! How the vertices of a chunk and of its meshes hang together, with stitched sides and holes.

use seamkit_contract::{CHUNK_SIZE, Chunk, Pitch, Side};

/// The index of the chunk's vertex that is nearest to a place, given in metres from its origin.
#[inline]
pub(crate) fn vertex_at(chunk: &Chunk, x: f32, z: f32) -> usize {
    const FAR: f32 = CHUNK_SIZE as f32;
    let nearest = |metres: f32, pitch: Pitch| ((metres / pitch.metres() + 0.5) as u16 as usize).min(pitch.cells());
    let on_grid = nearest(z, chunk.pitch) * chunk.side() + nearest(x, chunk.pitch);
    if x != 0.0 && x != FAR && z != 0.0 && z != FAR {
        return on_grid;
    }
    let sides =
        [(Side::North, z == 0.0, x), (Side::East, x == FAR, z), (Side::South, z == FAR, x), (Side::West, x == 0.0, z)];
    let stitched = sides.into_iter().find(|&(side, on, _)| on && chunk.edge_pitch(side) != chunk.pitch);
    let on_side = stitched.and_then(|(side, _, along)| chunk.edge(side).nth(nearest(along, chunk.edge_pitch(side))));
    on_side.unwrap_or(on_grid)
}

/// For each piece of a side, by rising x or z, whether a hole has taken the ground behind it.
pub(crate) fn gaps(chunk: &Chunk, side: Side) -> impl Iterator<Item = bool> {
    let (cells, pieces) = (chunk.pitch.cells(), chunk.edge_pitch(side).cells());
    (0..pieces).map(move |piece| {
        let along = piece * cells / pieces;
        let (i, j) = [(along, 0), (cells - 1, along), (along, cells - 1), (0, along)][side as usize];
        chunk.is_hole(i, j)
    })
}

/// The edges that are left, sorted, when each has cancelled one that runs the other way. Indices are below `vertices`.
pub(crate) fn unpaired_edges(vertices: usize, triangles: impl Iterator<Item = [usize; 3]>) -> Vec<[usize; 2]> {
    let mut edges = Vec::new();
    for ([low, high], [up, down]) in irregular_edges(vertices, triangles) {
        let edge = if up > down { [low, high] } else { [high, low] };
        edges.extend(std::iter::repeat_n(edge, up.abs_diff(down) as usize));
    }
    edges.sort_unstable();
    edges
}

/// The edges that are not used just once each way, sorted. Each has its lower vertex first, and comes with its uses
/// from that and to it.
pub(super) fn irregular_edges(
    vertices: usize,
    triangles: impl Iterator<Item = [usize; 3]>,
) -> Vec<([usize; 2], [u32; 2])> {
    /// An edge's vertices, its uses, and the next edge of its lower vertex.
    struct Link([u32; 2], [u32; 2], u32);
    const END: u32 = u32::MAX;
    let (mut first, mut links) = (vec![END; vertices], Vec::<Link>::with_capacity(3 * vertices));
    let mut note = |from: usize, to: usize| {
        let (low, high) = (from.min(to), from.max(to) as u32);
        let mut at = first[low];
        while let Some(link) = links.get_mut(at as usize) {
            if link.0[1] == high {
                link.1[usize::from(from > to)] += 1;
                return;
            }
            at = link.2;
        }
        links.push(Link([low as u32, high], [u32::from(from <= to), u32::from(from > to)], first[low]));
        first[low] = links.len() as u32 - 1;
    };
    for [a, b, c] in triangles {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            note(from, to);
        }
    }
    let irregular = links.iter().filter(|link| link.1 != [1, 1]);
    let mut edges = Vec::from_iter(irregular.map(|&Link(ends, uses, _)| (ends.map(|end| end as usize), uses)));
    edges.sort_unstable();
    edges
}
