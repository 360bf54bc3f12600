//! Rivers only descend, on the mesh that is exported.

use seamkit_contract::{Base, Chunk, RiverPoint};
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
    lines.iter().filter(|line| !line.is_empty()).find_map(|line| along(line, chunk, mesh))
}

fn along(line: &[RiverPoint], chunk: &Chunk, mesh: &Mesh) -> Option<Flaw> {
    let places: Vec<[f32; 2]> = line.iter().map(|it| it.point.relative_to(chunk.pos.origin())).collect();
    let near = triangles_near(mesh, &places);
    let (kit, mut lowest) = (chunk.kit(), f32::MAX);
    for (station, &place) in line.iter().zip(&places) {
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

/// The triangles that reach into the least rectangle round these places.
fn triangles_near(mesh: &Mesh, places: &[[f32; 2]]) -> Vec<[[f32; 3]; 3]> {
    let span = |axis: usize| places.iter().fold((f32::MAX, f32::MIN), |(a, b), it| (a.min(it[axis]), b.max(it[axis])));
    let spans = [(0, span(0)), (2, span(1))];
    let reaches = |corners: &[[f32; 3]; 3]| {
        spans.iter().all(|&(axis, (low, high))| {
            corners.iter().any(|it| it[axis] >= low) && corners.iter().any(|it| it[axis] <= high)
        })
    };
    mesh.triangles().map(|corners| corners.map(|index| mesh.positions[index])).filter(reaches).collect()
}

fn height_over([a, b, c]: [[f32; 3]; 3], [x, z]: [f32; 2]) -> Option<f32> {
    let area = |p: [f32; 3], q: [f32; 3]| (p[2] - z) * (q[0] - x) - (p[0] - x) * (q[2] - z);
    let [u, v, w] = [area(b, c), area(c, a), area(a, b)];
    (u >= 0.0 && v >= 0.0 && w >= 0.0).then(|| a[1] + (v * (b[1] - a[1]) + w * (c[1] - a[1])) / (u + v + w))
}
