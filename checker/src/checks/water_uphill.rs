//! Rivers only descend, on the mesh that is exported.

use seamkit_contract::{Base, CHUNK_SIZE, Chunk, RiverPoint};
use seamkit_report::reading;
use seamkit_world::{Extent, Mesh};

use crate::finding::Flaw;

/// Flat triangles cannot follow a level that falls along a bending line exactly, so along the centre line it may come
/// back up by this many metres for each metre of pitch.
const RIPPLE: f32 = 0.01;
/// A river of the usual size has left its spring, where it tapers to nothing, once it is this many metres to each bank.
const FULL_HALF_WIDTH: f32 = 3.0;

pub(crate) fn inspect(chunk: &Chunk, mesh: &Mesh, base: &Base) -> Option<Flaw> {
    let rivers = base.settings().rivers;
    if !rivers.show_at(chunk.pitch) || chunk.water.iter().all(|&level| Some(level) == base.sea_level()) {
        return None;
    }
    let mut lines: Vec<Vec<RiverPoint>> =
        Extent::new(chunk.pos.offset(-1, -1), [3; 2]).chunks().flat_map(|pos| base.rivers(pos)).collect();
    for line in &mut lines {
        line.retain(|it| it.half_width > FULL_HALF_WIDTH * rivers.size && it.point.chunk() == chunk.pos);
    }
    let near = triangles_near(mesh, lines.iter().flatten().map(|it| it.point.relative_to(chunk.pos.origin())));
    lines.iter().find_map(|line| along(line, chunk, &near))
}

fn along(line: &[RiverPoint], chunk: &Chunk, near: &[[[f32; 3]; 3]]) -> Option<Flaw> {
    let (kit, mut lowest) = (chunk.kit(), f32::MAX);
    for station in line {
        let place = station.point.relative_to(chunk.pos.origin());
        let Some(surface) = near.iter().find_map(|&corners| height_over(corners, place)) else {
            let values = [reading("the mesh", "no water"), reading("the river", format!("{} m", station.level))];
            return Some(Flaw::new(format!("a river in `{kit}` runs dry"), station.point, values));
        };
        if surface > lowest + RIPPLE * chunk.pitch.metres() {
            let values = [("here", surface), ("upstream", lowest)].map(|(of, it)| reading(of, format!("{it} m")));
            return Some(Flaw::new(format!("a river in `{kit}` runs uphill"), station.point, values));
        }
        lowest = lowest.min(surface);
    }
    None
}

/// The triangles whose boxes reach into a square metre that holds one of these places.
fn triangles_near(mesh: &Mesh, places: impl Iterator<Item = [f32; 2]>) -> Vec<[[f32; 3]; 3]> {
    const LAST: usize = CHUNK_SIZE as usize - 1;
    let square = |metres: f32| (metres as u8 as usize).min(LAST);
    // A bit for each square of a row.
    let mut rows = [0_u64; LAST + 1];
    places.for_each(|[x, z]| rows[square(z)] |= 1 << square(x));
    if rows == [0; _] {
        return Vec::new();
    }
    let squares = Vec::from_iter(mesh.positions.iter().map(|&[x, _, z]| [square(x), square(z)]));
    let reaches = |&[a, b, c]: &[usize; 3]| {
        let (a, b, c) = (squares[a], squares[b], squares[c]);
        let span = |axis: usize| (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
        let ((west, east), (north, south)) = (span(0), span(1));
        let columns = (u64::MAX << west) & (u64::MAX >> (LAST - east));
        rows[north..=south].iter().any(|row| row & columns != 0)
    };
    mesh.triangles().filter(reaches).map(|corners| corners.map(|index| mesh.positions[index])).collect()
}

fn height_over([a, b, c]: [[f32; 3]; 3], [x, z]: [f32; 2]) -> Option<f32> {
    let area = |p: [f32; 3], q: [f32; 3]| (p[2] - z) * (q[0] - x) - (p[0] - x) * (q[2] - z);
    let [u, v, w] = [area(b, c), area(c, a), area(a, b)];
    (u >= 0.0 && v >= 0.0 && w >= 0.0).then(|| a[1] + (v * (b[1] - a[1]) + w * (c[1] - a[1])) / (u + v + w))
}
