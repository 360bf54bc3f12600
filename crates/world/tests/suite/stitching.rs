//! Promise 3: any pitch and any level of detail joins any other, with no open edge and no T-junction.

use std::collections::HashMap;

use proptest::prelude::*;
use seamkit_contract::{Base, Brush, Chunk, ChunkPos, Edit, Lod, Pitch, Point, Side};
use seamkit_world::{Extent, Levels, Mesh, Placement, Shading, World};

use crate::promises::build;
use crate::strategies::{config, quartet};

/// A vertex in the world, in steps of 1/65536 m.
type Vertex = [i64; 3];

/// Welds meshes by exact position, and gives each edge that has no twin running the other way.
fn open_edges<'a>(meshes: impl IntoIterator<Item = (ChunkPos, &'a Mesh)>) -> Vec<[Vertex; 2]> {
    let mut edges: HashMap<[Vertex; 2], ()> = HashMap::new();
    for (pos, mesh) in meshes {
        let vertex = |index: usize| {
            let [x, y, z] = mesh.positions[index].map(|metres| (f64::from(metres) * 65536.0) as i64);
            [x + pos.origin().x.to_bits(), y, z + pos.origin().z.to_bits()]
        };
        for [a, b, c] in mesh.triangles().map(|corners| corners.map(vertex)) {
            assert!((b[2] - a[2]) * (c[0] - a[0]) > (b[0] - a[0]) * (c[2] - a[2]), "a triangle is flat or faces down");
            for [from, to] in [[a, b], [b, c], [c, a]] {
                if edges.remove(&[to, from]).is_none() {
                    assert!(edges.insert([from, to], ()).is_none(), "two triangles overlap");
                }
            }
        }
    }
    edges.into_keys().collect()
}

/// Whether there is ground on both sides of an edge.
fn is_inner(world: &World, [a, b]: &[Vertex; 2]) -> bool {
    let [x, z] = [0, 2].map(|axis| (a[axis] + b[axis]) as f64 / 131_072.0);
    [-0.01, 0.01].iter().all(|nudge| world.block_at(Point::new(x + nudge, z + nudge).chunk()).is_some())
}

fn pair(pitches: [Pitch; 2], side: Side) -> World {
    let places = [ChunkPos::new(-1, -1), side.neighbour(ChunkPos::new(-1, -1))];
    let block = |n: usize| {
        let kit = seamkit_kits::bundled().get(["forest", "desert"][n]).unwrap();
        Placement::new(kit, Extent::new(places[n], [1, 1]), pitches[n])
    };
    World::from_blocks(Base::from_seed(5), vec![block(0), block(1)]).unwrap()
}

#[test]
fn all_pairs_of_pitches_and_of_levels_are_closed_with_a_cliff_across_the_seam() {
    for (n, side) in (0..16).flat_map(|n| [(n, Side::East), (n, Side::South)]) {
        let mut world = pair([Pitch::ALL[n / 4], Pitch::ALL[n % 4]], side);
        let brush = Brush::circle(Point::new(-14.0, -14.0), 23.0).with_falloff(0.0);
        world.add_edit(Edit::Raise { brush, height: 50.0 }).unwrap();
        let chunks = build(&world);
        let edge = chunks[0].edge(side).map(|index| chunks[0].heights[index]);
        assert!(edge.collect::<Vec<_>>().windows(2).any(|pair| (pair[0] - pair[1]).abs() > 45));

        // An edge that is open inside a chunk is open beside any neighbour, so the levels can be welded one by one.
        let open = [0, 1].map(|n| {
            Lod::ALL.map(|lod| {
                let mut edges = open_edges([(chunks[n].pos, &Mesh::lod(&chunks[n], lod, Shading::Smooth))]);
                edges.retain(|edge| is_inner(&world, edge));
                edges.iter_mut().filter(|_| n == 1).for_each(|edge| edge.reverse());
                edges.sort_unstable();
                edges
            })
        });
        assert_eq!(open[0][0].len(), Pitch::ALL[(n / 4).min(n % 4)].cells());
        assert!(open[0].iter().all(|ours| open[1].iter().all(|theirs| ours == theirs)), "pair {n}, {side:?}");
    }
}

#[test]
fn a_lone_block_can_have_finer_edges() {
    let block = Placement::new(
        seamkit_kits::bundled().get("moon").unwrap(),
        Extent::new(ChunkPos::new(0, 0), [1, 1]),
        Pitch::Four,
    );
    let world = World::from_blocks(Base::from_seed(1), vec![block]).unwrap().with_edge_pitch(Pitch::Half);
    let chunk = &build(&world)[0];
    assert_eq!(Mesh::ground(chunk, Shading::Smooth).triangles().len(), 960);
    for index in Side::ALL.into_iter().flat_map(|side| chunk.edge(side)) {
        assert_eq!(chunk.heights[index], world.base().height_at(chunk.point(index)));
    }
}

#[test]
fn a_hole_has_one_outline_at_every_level() {
    let mut world = pair([Pitch::One, Pitch::Two], Side::East);
    world.add_edit(Edit::Hole(Brush::rectangle(Point::new(1.0, -31.0), [10.0, 6.0]))).unwrap();
    let chunks = build(&world);
    for lod in Lod::ALL {
        let meshes: Vec<Mesh> = chunks.iter().map(|chunk| Mesh::lod(chunk, lod, Shading::Flat)).collect();
        let edges = open_edges(chunks.iter().map(|chunk| chunk.pos).zip(&meshes));
        let length = |[a, b]: &[Vertex; 2]| ((a[0] - b[0]).abs() + (a[2] - b[2]).abs()) >> 16;
        assert_eq!(edges.iter().filter(|edge| is_inner(&world, edge)).map(length).sum::<i64>(), 2 * (10 + 6));
    }
    assert_eq!(chunks[1].height_at(5.9, 33.0), None);
    assert!(chunks[1].height_at(6.1, 33.0).is_some());
}

#[test]
fn a_level_has_its_true_error_and_a_distance_from_it() {
    for beside in [Pitch::One, Pitch::Four] {
        has_true_levels(&build(&pair([Pitch::Four, beside], Side::East))[0]);
    }
}

fn has_true_levels(chunk: &Chunk) {
    let levels = Levels::of(chunk);
    for lod in Lod::ALL {
        let (mesh, mut sampled) = (Mesh::lod(chunk, lod, Shading::Smooth), 0.0_f32);
        for [a, b, c] in mesh.triangles().map(|corners| corners.map(|index| mesh.positions[index])) {
            for (u, v) in (0..=32).flat_map(|u| (0..=32 - u).map(move |v| (u as f32 / 32.0, v as f32 / 32.0))) {
                let [x, y, z] = [0, 1, 2].map(|n| a[n] + u * (b[n] - a[n]) + v * (c[n] - a[n]));
                sampled = sampled.max((chunk.height_at(x, z).unwrap() - y).abs());
            }
        }
        assert!((sampled - 0.001..sampled * 1.05 + 0.001).contains(&levels.error(lod)), "{levels:?}, {sampled}");
    }
    let [near, far] = [Lod::Half, Lod::Quarter].map(|lod| levels.distance(lod));
    assert!(near > 0.0 && (near * 0.0015 - levels.error(Lod::Half) * 1.25).abs() < 1e-4 && far >= 1.5 * near);
    assert_eq!([0.0, near - 0.1, near, far].map(|metres| levels.at(metres).level()), [0, 0, 1, 2]);
}

fn ground_at(chunks: &[Chunk], [x, _, z]: Vertex) -> i64 {
    let point = Point::new(x as f64 / 65536.0, z as f64 / 65536.0);
    let mut heights = chunks.iter().filter_map(|chunk| {
        let [x, z] = point.relative_to(chunk.pos.origin());
        [x, z].iter().all(|metres| (0.0..=64.0).contains(metres)).then(|| chunk.height_at(x, z).unwrap())
    });
    (f64::from(heights.next().unwrap()) * 65536.0) as i64
}

proptest! {
    #![proptest_config(config(24, "stitching"))]

    #[test]
    fn ground_and_water_are_closed_where_four_pitches_meet(quartet in quartet(), level in 0..3_usize) {
        let world = quartet.world();
        let corner = quartet.blocks[3].extent.at;
        let chunks = [(-1, -1), (0, -1), (-1, 0), (0, 0)].map(|(dx, dz)| world.chunk(corner.offset(dx, dz)).unwrap());
        let within = |[a, b]: &[Vertex; 2]| {
            let centre = [corner.origin().x, corner.origin().z].map(|metres| metres.to_bits());
            (0..2).all(|n| (a[2 * n] + b[2 * n] - 2 * centre[n]).abs() < 128 << 16)
        };
        let lod = |n: usize| Lod::ALL[(level + n) % 3];
        let ground: Vec<Mesh> = (0..4).map(|n| Mesh::lod(&chunks[n], lod(n), Shading::Smooth)).collect();
        prop_assert!(!open_edges(chunks.iter().map(|chunk| chunk.pos).zip(&ground)).iter().any(within));

        let water: Vec<_> = chunks.iter().filter_map(|chunk| Some((chunk.pos, Mesh::water(chunk)?))).collect();
        for edge in open_edges(water.iter().map(|(pos, mesh)| (*pos, mesh))).into_iter().filter(within) {
            prop_assert!(edge.iter().all(|&end| end[1] <= ground_at(&chunks, end)), "water ends in the air: {:?}", edge);
        }
    }

    #[test]
    fn a_height_lies_on_the_triangles_that_are_drawn(quartet in quartet()) {
        let chunk = quartet.world().chunk(quartet.blocks[3].extent.at).unwrap();
        let mesh = Mesh::ground(&chunk, Shading::Smooth);
        for corners in mesh.triangles() {
            let [a, b, c] = corners.map(|index| mesh.positions[index]);
            let [x, y, z] = [0, 1, 2].map(|axis| 0.5 * a[axis] + 0.25 * b[axis] + 0.25 * c[axis]);
            prop_assert!((chunk.height_at(x, z).unwrap() - y).abs() < 0.001);
        }
    }
}
