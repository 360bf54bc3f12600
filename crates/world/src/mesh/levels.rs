//! How far each level of detail strays from the full ground, and how far away that stops showing.

use seamkit_contract::{Chunk, Lod};

use crate::mesh::position;

/// The angle in radians that a level's error may fill: about a pixel and a half of a 1080p picture.
const ANGLE: f32 = 0.0015;
/// The safety factor on a measured error.
const MARGIN: f32 = 1.25;
/// Level 2 starts at least this many times as far away as level 1.
const SPREAD: f32 = 1.5;

/// The measured error of a chunk's three levels of detail, and the distance from which each may be drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levels {
    errors: [f32; 3],
}

impl Levels {
    /// Measures a chunk.
    pub fn of(chunk: &Chunk) -> Levels {
        Levels { errors: Lod::ALL.map(|lod| if lod == Lod::Full { 0.0 } else { error(chunk, lod) }) }
    }

    /// The greatest height in metres between a level's triangles and the full ground's, anywhere in the chunk.
    pub fn error(&self, lod: Lod) -> f32 {
        self.errors[lod.level()]
    }

    /// The metres from the viewer at which a level takes over. Its error, times 1.25, then fills 0.0015 radians.
    pub fn distance(&self, lod: Lod) -> f32 {
        let own = self.error(lod) * MARGIN / ANGLE;
        if lod == Lod::Quarter { own.max(SPREAD * self.distance(Lod::Half)) } else { own }
    }

    /// The coarsest level that may be drawn so many metres from the viewer.
    pub fn at(&self, distance: f32) -> Lod {
        Lod::ALL.into_iter().rfind(|&lod| distance >= self.distance(lod)).unwrap_or_default()
    }
}

/// Both surfaces are made of flat pieces, so they are furthest apart at a vertex, or where two of their edges cross.
fn error(chunk: &Chunk, lod: Lod) -> f32 {
    let (pitch, last) = (chunk.pitch.metres(), chunk.pitch.cells());
    let mut worst = 0.0_f32;
    for corners in chunk.triangles(lod) {
        let points = corners.map(|index| position(chunk, index));
        let span = |axis: usize| {
            let cells = points.map(|point| point[axis] / pitch);
            cells.iter().fold([last, 0], |[low, high], cell| [low.min(*cell as usize), high.max(cell.ceil() as usize)])
        };
        let ([west, east], [north, south], [dx, dz]) = (span(0), span(2), chunk.gradient(corners));
        let edges = [0, 1, 2].map(|n| [points[n], points[(n + 1) % 3]]);
        for (i, j) in (north..=south).flat_map(|j| (west..=east).map(move |i| (i, j))) {
            let (x, z) = (i as f32 * pitch, j as f32 * pitch);
            if edges.iter().all(|&edge| left_of(edge, [x, 0.0, z]) >= 0.0) {
                let rise: f32 = (chunk.heights[j * chunk.side() + i] - chunk.heights[corners[0]]).to_num();
                worst = worst.max((rise - dx * (x - points[0][0]) - dz * (z - points[0][2])).abs());
            }
        }
        // An edge that two triangles share runs once each way. No other edge crosses any.
        for n in (0..3).filter(|&n| corners[n] < corners[(n + 1) % 3]) {
            worst = worst.max(gap_on_grid(chunk, edges[n]));
        }
        if chunk.is_stitched() && (west == 0 || north == 0 || east == last || south == last) {
            let cells = (north..south).flat_map(|j| (west..east).map(move |i| [i, j]));
            let outermost = cells.filter(|cell| cell.iter().any(|&n| n == 0 || n == last - 1));
            for fine in outermost.flat_map(|[i, j]| chunk.cell(i, j)) {
                let fine = fine.map(|index| position(chunk, index));
                let pairs = (0..9).map(|n| (edges[n / 3], [fine[n % 3], fine[(n + 1) % 3]]));
                worst = pairs.filter_map(|(ours, theirs)| gap(ours, theirs)).fold(worst, f32::max);
            }
        }
    }
    worst
}

/// The greatest height between a fan's edge and the ground, where that crosses the grid's lines and diagonals.
fn gap_on_grid(chunk: &Chunk, [a, b]: [[f32; 3]; 2]) -> f32 {
    let lines = [[a[0], b[0]], [a[2], b[2]], [a[0] - a[2], b[0] - b[2]]];
    if lines.iter().any(|[from, to]| from == to) {
        return 0.0;
    }
    let mut worst = 0.0_f32;
    for [from, to] in lines.map(|ends| ends.map(|metres| metres / chunk.pitch.metres())) {
        for line in from.min(to).floor() as i32 + 1..from.max(to).ceil() as i32 {
            let [x, y, z] = [0, 1, 2].map(|n| a[n] + (b[n] - a[n]) * (line as f32 - from) / (to - from));
            worst = worst.max(chunk.height_at(x, z).map_or(0.0, |ground| (ground - y).abs()));
        }
    }
    worst
}

/// Twice the area, seen from above, between an edge and a point: positive inside a counter-clockwise triangle.
fn left_of([a, b]: [[f32; 3]; 2], point: [f32; 3]) -> f32 {
    (b[2] - a[2]) * (point[0] - a[0]) - (b[0] - a[0]) * (point[2] - a[2])
}

/// The height between two edges where one passes over the other.
fn gap(ours: [[f32; 3]; 2], theirs: [[f32; 3]; 2]) -> Option<f32> {
    let height = |edge: [[f32; 3]; 2], other| {
        let [from, to] = edge.map(|end| left_of(other, end));
        (from * to < 0.0).then(|| edge[0][1] + (edge[1][1] - edge[0][1]) * from / (from - to))
    };
    Some((height(ours, theirs)? - height(theirs, ours)?).abs())
}
