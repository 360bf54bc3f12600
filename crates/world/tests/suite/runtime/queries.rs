//! Queries against the meshes.

use glam::{DVec3, Vec3};
use seamkit_contract::{Brush, ChunkPos, Edit, Height, Point, Surface};
use seamkit_world::{Mesh, Terrain};

use crate::runtime::{CORNERS, endless, numbers, quartet, rewritten, triangles};

#[test]
fn queries_follow_every_drawn_triangle_up_to_the_worlds_edge() {
    for corner in CORNERS {
        let (terrain, mut next) = (Terrain::new(quartet(corner)), numbers());
        for pos in terrain.world().chunks() {
            let kit = terrain.chunk(pos).unwrap().kit().to_owned();
            for [a, b, c] in triangles(&terrain, pos) {
                let inside = a + (b - a) * (0.25 + 0.2 * next()) + (c - a) * (0.25 + 0.2 * next());
                for point in [inside, a, (a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0] {
                    let height = terrain.height(point.x, point.z).unwrap().unwrap();
                    assert!((height - point.y).abs() < 1e-3, "{height} at {point}");
                }
                let normal = Vec3::from(terrain.normal(inside.x, inside.z).unwrap().unwrap()).as_dvec3();
                assert!(normal.abs_diff_eq((b - a).cross(c - a).normalize(), 1e-3), "{normal} at {inside}");
                assert_eq!(terrain.kit(inside.x, inside.z), Ok(Some(kit.as_str())));
            }
        }
    }
}

#[test]
fn a_probe_at_a_vertex_has_that_vertexs_normal_and_surfaces() {
    let terrain = Terrain::new(quartet(CORNERS[0]));
    let chunk = terrain.chunk(ChunkPos::new(0, 0)).unwrap();
    for index in 0..chunk.heights.len() {
        let [x, z] = chunk.point(index).metres();
        let (probe, weights) = (terrain.probe(x, z).unwrap().unwrap(), chunk.surfaces[index]);
        assert_eq!((probe.height(), probe.kit()), (chunk.heights[index].to_num(), "farm"));
        assert!(Vec3::from(probe.smooth_normal()).abs_diff_eq(chunk.normals[index].into(), 1e-5));
        assert_eq!([Some(probe.surface()), terrain.surface(x, z).unwrap()], [Some(weights.dominant()); 2]);
        assert!(Surface::ALL.iter().all(|&it| probe.share_of(it) == f32::from(weights.get(it)) / 255.0));
    }
}

#[test]
fn a_saddle_has_the_height_of_its_diagonal() {
    let terrain = Terrain::new(rewritten(1, |heights| {
        for index in 0..heights.side() * heights.side() {
            let [x, z] = heights.point(index).metres();
            if [x, z].iter().all(|metres| (30.0..=31.0).contains(metres)) {
                heights.raw_mut()[index] = Height::from_num(if x == z { 0 } else { 10 });
            }
        }
    }));
    assert_eq!([(30.5, 30.5), (30.75, 30.25)].map(|(x, z)| terrain.height(x, z).unwrap()), [Some(0.0), Some(5.0)]);
    let hit = terrain.cast_ray([30.5, 20.0, 30.5], [0.0, -1.0, 0.0], 100.0).unwrap().unwrap();
    assert!((hit.distance - 20.0).abs() < 1e-6);
}

#[test]
fn negative_coordinates_round_down_to_their_chunk() {
    let terrain = Terrain::new(quartet(CORNERS[0]));
    for (x, chunk) in [(-0.25, -1), (-1e-300, -1), (-5e-324, -1), (-0.0, 0), (-64.0, -1), (64.0, 0)] {
        assert_eq!(terrain.probe(x, 5.0).unwrap().unwrap().chunk().pos, ChunkPos::new(chunk, 0), "{x}");
    }
}

#[test]
fn there_is_nothing_off_the_world_or_in_a_hole_but_its_rim_is_ground() {
    let terrain = Terrain::new(quartet(CORNERS[0]));
    terrain.add_edit(Edit::Hole(Brush::rectangle(Point::new(40.0, 40.0), [7.0; 2]))).unwrap();
    for x in [64.001, -64.001, 36.001, 40.0, 43.999, 1e300, f64::MIN, f64::INFINITY, f64::NAN] {
        for (x, z) in [(x, 40.0), (40.0, x)] {
            assert!(terrain.probe(x, z).unwrap().is_none(), "{x} {z}");
            assert_eq!((terrain.height(x, z), terrain.kit(x, z)), (Ok(None), Ok(None)));
        }
    }
    for (x, z) in [(36.0, 40.0), (44.0, 40.0), (40.0, 36.0), (36.0, 36.0), (64.0, 64.0), (-64.0, 64.0)] {
        assert!(terrain.height(x, z).unwrap().is_some(), "{x} {z}");
    }
}

#[test]
fn the_water_level_is_that_of_the_water_mesh_wherever_it_shows() {
    let (terrain, mut counts) = (Terrain::new(endless()), [0; 2]);
    for pos in (0..60).map(|n| ChunkPos::new(n, 0)) {
        let (chunk, [x, z]) = (terrain.chunk(pos).unwrap(), pos.origin().metres());
        let Some(mesh) = Mesh::water(&chunk) else {
            assert_eq!(terrain.water_level(x + 9.3, z + 31.1), Ok(None));
            continue;
        };
        for corners in mesh.triangles() {
            let sum: DVec3 = corners.iter().map(|&index| Vec3::from(mesh.positions[index]).as_dvec3()).sum();
            let point = sum / 3.0 + DVec3::new(x, 0.0, z);
            let depth = point.y - terrain.height(point.x, point.z).unwrap().unwrap();
            match terrain.water_level(point.x, point.z).unwrap() {
                Some(level) => assert!((level - point.y).abs() < 1e-3 && depth > -1e-3, "{level} at {point}"),
                None => assert!(depth < 1e-3, "dry at {point}"),
            }
            counts[usize::from(depth > 0.0)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}

#[test]
fn a_kits_fault_is_an_error_and_not_a_hole() {
    let terrain = Terrain::new(rewritten(1, |heights| heights.raw_mut().fill(Height::ONE)));
    assert_eq!(terrain.height(9.0, 9.0).unwrap_err().kit, "rewriting");
    assert!(terrain.cast_ray([9.0, 99.0, 9.0], [0.0, -1.0, 0.0], 999.0).is_err());
}
