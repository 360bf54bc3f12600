//! The far view: its joins, how near it is to the chunks, and its streaming.

mod accuracy;
mod joins;
mod streaming;

use std::collections::HashMap;

use seamkit_contract::ChunkPos;
use seamkit_world::{FarMesh, FarPlace, Mesh, World};

/// Small land of contract 2, with ranges, woods and a coast within a few kilometres.
const LAND: &str = "contract = 2\nseed = 4\npitch = 4\nland.scale = 0.25
    auto = { size = 'endless', kits = ['seabed', 'grassland', 'forest', 'alpine'] }";

fn world(text: &str) -> World {
    World::from_toml(text, "world.toml", &seamkit_kits::bundled()).unwrap()
}

/// A vertex in half metres on the map, with the bits of all that a renderer takes from it.
type Exact = ([i64; 2], [u32; 6], [u8; 3]);

/// Some ground as it is drawn.
#[derive(Default)]
struct Weld {
    /// How many more times each edge is run along from its lesser end than back.
    edges: HashMap<[Exact; 2], i32>,
    places: Vec<FarPlace>,
}

impl Weld {
    fn add_chunk(&mut self, pos: ChunkPos, mesh: &Mesh) {
        self.add(FarPlace::holding(pos, 0), mesh, &|_| [0; 2]);
    }

    fn add_tile(&mut self, place: FarPlace, FarMesh { ground, morphs, .. }: &FarMesh) {
        let morph = |at: usize| match morphs[at].height == ground.positions[at][1] {
            true => [0; 2],
            false => [morphs[at].height, morphs[at].distance].map(f32::to_bits),
        };
        self.add(place, ground, &morph);
    }

    /// Its triangles must all face up, and fill the place.
    fn add(&mut self, place: FarPlace, mesh: &Mesh, morph: &dyn Fn(usize) -> [u32; 2]) {
        let (corner, size, mut filled) = (place.corner().origin().metres(), 2 * i64::from(place.size()), 0);
        let local = Vec::from_iter(mesh.positions.iter().map(|&[x, _, z]| [(2.0 * x) as i64, (2.0 * z) as i64]));
        let exact = |at: usize| {
            let (y, [a, b, c], [to, from]) = (mesh.positions[at][1], mesh.normals[at].map(f32::to_bits), morph(at));
            let place = [0, 1].map(|axis| 2 * corner[axis] as i64 + local[at][axis]);
            (place, [y.to_bits(), a, b, c, to, from], mesh.colours[at].channels())
        };
        let is_outer = Vec::from_iter(local.iter().map(|it| it.contains(&0) || it.contains(&size)));
        let mut balance = 0;
        for [a, b, c] in mesh.triangles() {
            let (p, q, r) = (local[a], local[b], local[c]);
            let area = (q[1] - p[1]) * (r[0] - p[0]) - (q[0] - p[0]) * (r[1] - p[1]);
            assert!(area > 0, "a triangle of {place} is flat or turned over");
            filled += area;
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if is_outer[from] && is_outer[to] {
                    let (from, to) = (exact(from), exact(to));
                    *self.edges.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
                } else {
                    // This sums to nothing over edges that are each run along both ways.
                    balance += (from as i64 - to as i64) * (from * to + 1) as i64;
                }
            }
        }
        assert_eq!((filled, balance), (2 * size * size, 0), "{place} is not filled");
        self.places.push(place);
    }

    /// No two pieces overlap, and no edge within so many metres of a viewpoint is open.
    fn assert_whole(&self, [x, _, z]: [f64; 3], distance: f64) {
        let places = std::collections::BTreeSet::from_iter(&self.places);
        for place in &self.places {
            let mut above = (place.level() + 1..=FarPlace::TOP).map(|level| FarPlace::holding(place.corner(), level));
            assert!(!above.any(|it| places.contains(&it)), "{place} lies in another piece");
        }
        assert!(places.len() == self.places.len() && places.iter().any(|it| it.distance([x, z]) == 0.0));
        for ([(from, ..), (to, ..)], _) in self.edges.iter().filter(|(_, count)| **count != 0) {
            let [dx, dz] = [(from[0] + to[0]) as f64 / 4.0 - x, (from[1] + to[1]) as f64 / 4.0 - z];
            assert!(dx * dx + dz * dz > distance * distance, "the edge from {from:?} to {to:?} is open");
        }
    }
}

/// The height of a mesh at `[x, z]`, with each vertex at the height that is given for its index.
fn height_at(mesh: &Mesh, [x, z]: [f32; 2], height: &dyn Fn(usize) -> f32) -> f32 {
    let within = |corners: [usize; 3]| {
        let [a, b, c] = corners.map(|at| [mesh.positions[at][0] - x, mesh.positions[at][2] - z]);
        let areas = [b[1] * c[0] - b[0] * c[1], c[1] * a[0] - c[0] * a[1], a[1] * b[0] - a[0] * b[1]];
        let sum = || (0..3).map(|n| areas[n] * height(corners[n])).sum::<f32>() / areas.iter().sum::<f32>();
        (areas[0] >= 0.0 && areas[1] >= 0.0 && areas[2] >= 0.0).then(sum)
    };
    mesh.triangles().find_map(within).expect("the place is on the mesh")
}
