//! Where the mesh of a chunk's water ends.

use std::fmt;

use seamkit_contract::{CHUNK_SIZE, Chunk, Point, Side};
use seamkit_world::Mesh;

use super::rim::in_world;
use super::topology::irregular_edges;
use super::vertex_at;

/// What the checks need of a chunk's water.
#[derive(Default)]
pub(crate) struct Water {
    /// The edges that show above the ground and lack one triangle on either side, by rising x and z.
    pub open_edges: Vec<WaterEdge>,
}

/// An edge of the water's mesh.
pub(crate) struct WaterEdge {
    /// Its ends in the world, the lower x or z first.
    pub ends: [[f64; 3]; 2],
    /// The height of the ground at those, in metres.
    pub ground: [f32; 2],
    /// The side of the chunk that it lies on.
    pub side: Option<Side>,
}

impl Water {
    pub(crate) fn of(chunk: &Chunk, mesh: &Mesh) -> Water {
        let open = irregular_edges(mesh.positions.len(), mesh.triangles());
        let ends = open.into_iter().map(|(ends, _)| ends.map(|index| mesh.positions[index]));
        let mut open_edges: Vec<WaterEdge> = ends.filter_map(|ends| WaterEdge::showing(chunk, ends)).collect();
        let order = |edge: &WaterEdge| edge.ends[0][0] + edge.ends[0][2];
        open_edges.sort_by(|a, b| order(a).total_cmp(&order(b)));
        Water { open_edges }
    }
}

impl WaterEdge {
    /// The edge between two vertices of the mesh, unless both lie on or under the ground.
    fn showing(chunk: &Chunk, mut ends: [[f32; 3]; 2]) -> Option<WaterEdge> {
        const FAR: f32 = CHUNK_SIZE as f32;
        ends.sort_by(|a, b| (a[0] + a[2]).total_cmp(&(b[0] + b[2])));
        let ground: [f32; 2] = ends.map(|[x, _, z]| chunk.heights[vertex_at(chunk, x, z)].to_num());
        let sides = Side::ALL.into_iter().zip([(2, 0.0), (0, FAR), (2, FAR), (0, 0.0)]);
        let side = sides.into_iter().find(|&(_, (axis, at))| ends.iter().all(|end| end[axis] == at)).map(|it| it.0);
        let shows = ends[0][1] > ground[0] || ends[1][1] > ground[1];
        shows.then(|| WaterEdge { ends: ends.map(|end| in_world(chunk.pos, end)), ground, side })
    }

    pub(crate) fn start(&self) -> Point {
        Point::new(self.ends[0][0], self.ends[0][2])
    }
}

impl fmt::Display for WaterEdge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an edge from {:?} to {:?}", self.ends[0], self.ends[1])
    }
}
