//! Rays against the meshes.

use glam::DVec3;
use seamkit_contract::{Brush, ChunkPos, Edit, Point};
use seamkit_world::{ENDLESS_RAY_METRES, RayHit, Terrain};

use crate::runtime::{CORNERS, endless, numbers, quartet, triangles};

fn cast(terrain: &Terrain, origin: DVec3, direction: DVec3) -> Option<RayHit> {
    terrain.cast_ray(origin.into(), direction.into(), f64::INFINITY).unwrap()
}

/// The plain test of one triangle, by Cramer's rule.
fn distance_to(&[a, b, c]: &[DVec3; 3], origin: DVec3, direction: DVec3) -> Option<f64> {
    let (across, from) = (direction.cross(c - a), origin - a);
    let (volume, up) = ((b - a).dot(across), from.cross(b - a));
    let [u, v, distance] = [from.dot(across), direction.dot(up), (c - a).dot(up)].map(|part| part / volume);
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then_some(distance)
}

#[test]
fn a_ray_meets_what_a_search_of_every_triangle_finds() {
    for corner in CORNERS {
        let (terrain, mut next, [x, z]) = (Terrain::new(quartet(corner)), numbers(), corner.origin().metres());
        terrain.add_edit(Edit::Hole(Brush::circle(corner.origin().offset(30.0, 0.0), 14.0))).unwrap();
        let all: Vec<_> = terrain.world().chunks().flat_map(|pos| triangles(&terrain, pos)).collect();
        let (middle, mut hits) = (DVec3::new(x, terrain.height(x, z).unwrap().unwrap() - 40.0, z), 0);
        for _ in 0..120 {
            let [origin, target] = [90.0, 50.0].map(|span| middle + DVec3::new(next(), next() * 0.6, next()) * span);
            let direction = (target - origin).normalize();
            let expected = all.iter().filter_map(|it| distance_to(it, origin, direction)).reduce(f64::min);
            let hit = cast(&terrain, origin, target - origin);
            assert_eq!(hit.is_some(), expected.is_some(), "from {origin} to {target}");
            let Some((hit, expected)) = hit.zip(expected) else { continue };
            assert!((hit.distance - expected).abs() < 1e-3 && (hit.ground.height() - hit.point[1]).abs() < 1e-3);
            assert!(DVec3::from(hit.point).abs_diff_eq(origin + direction * expected, 1e-3));
            let within = |reach| terrain.cast_ray(origin.into(), direction.into(), reach).unwrap().is_some();
            assert!(within(expected + 0.001) && !within(expected - 0.001));
            hits += 1;
        }
        assert!((30..115).contains(&hits), "{hits}");
    }
}

#[test]
fn no_ray_slips_through_a_vertex_or_an_edge_on_a_seam_or_the_worlds_rim() {
    for corner in CORNERS {
        let terrain = Terrain::new(quartet(corner));
        let on_line = |point: &DVec3| point.x % 64.0 == 0.0 || point.z % 64.0 == 0.0;
        let all = terrain.world().chunks().flat_map(|pos| triangles(&terrain, pos)).collect::<Vec<_>>();
        for &[a, b, c] in all.iter().filter(|corners| corners.iter().any(on_line)) {
            for target in [a, (a + b) / 2.0, (b + c) / 2.0] {
                let down = cast(&terrain, target + DVec3::Y * 100.0, DVec3::NEG_Y).expect("straight down");
                assert!((down.distance - 100.0).abs() < 1e-3, "{down:?} for {target}");
                // Along each of the grid's lines, and along none. Other ground may come first.
                for back in [[8.0, 3.0, 0.0], [0.0, 3.0, -8.0], [8.0, 5.0, 8.0], [-3.7, 2.9, 6.1]].map(DVec3::from) {
                    let hit = cast(&terrain, target + back, -back);
                    assert!(hit.is_some_and(|hit| hit.distance < back.length() + 1e-3), "{back} from {target}");
                }
            }
        }
    }
}

#[test]
fn a_ray_falls_through_a_hole_and_meets_level_ground_that_it_lies_in() {
    let terrain = Terrain::new(quartet(CORNERS[0]));
    let brush = Brush::rectangle(Point::new(0.0, 0.0), [200.0; 2]).with_falloff(0.0);
    terrain.add_edit(Edit::Flatten { brush, level: Some(7.0) }).unwrap();
    terrain.add_edit(Edit::Hole(Brush::rectangle(Point::new(40.0, 40.0), [7.0; 2]))).unwrap();
    assert!(cast(&terrain, DVec3::new(40.0, 50.0, 40.0), DVec3::NEG_Y).is_none());
    for (origin, direction, distance) in [
        ([44.0, 50.0, 40.0], DVec3::NEG_Y, 43.0),
        ([40.0, 7.0, 40.0], DVec3::X, 4.0),
        ([-1e6, 7.0, 0.0], DVec3::X * 1e-300, 1e6 - 64.0),
        ([5.0, 1e9, 5.0], DVec3::NEG_Y * 1e300, 1e9 - 7.0),
        ([5.0, -3.0, 5.0], DVec3::Y, 10.0),
        ([5.0, 7.0, 5.0], DVec3::ONE, 0.0),
    ] {
        let hit = cast(&terrain, origin.into(), direction).unwrap_or_else(|| panic!("nothing from {origin:?}"));
        assert!((hit.distance - distance).abs() < 1e-3 && hit.ground.normal() == [0.0, 1.0, 0.0], "{hit:?}");
    }
}

#[test]
fn no_input_panics_and_what_is_not_finite_meets_nothing() {
    let terrain = Terrain::new(quartet(CORNERS[0]));
    let odd = [0.0, 5e-324, -1.0, 1e19, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN];
    for n in 0..odd.len().pow(5) {
        let [x, y, dx, dy, reach] = [0, 1, 2, 3, 4].map(|place| odd[n / odd.len().pow(place) % odd.len()]);
        if let Some(hit) = terrain.cast_ray([x, y, 3.0], [dx, dy, 0.0], reach).unwrap() {
            assert!([x, y, dx, dy].iter().all(|value| value.is_finite()) && (dx, dy) != (0.0, 0.0));
            assert!(reach >= 0.0 && (hit.ground.height() - hit.point[1]).abs() < 1e-3, "{hit:?}");
        }
    }
}

#[test]
fn a_ray_over_an_endless_world_ends() {
    let terrain = Terrain::new(endless());
    let wall = |x: f64| Edit::Raise { brush: Brush::circle(Point::new(x, 32.0), 20.0), height: 9000.0 };
    let along = || cast(&terrain, DVec3::new(1.0, 5000.0, 32.0), DVec3::X);
    terrain.add_edit(wall(ENDLESS_RAY_METRES + 32.0)).unwrap();
    assert!(along().is_none());
    terrain.add_edit(wall(ENDLESS_RAY_METRES - 32.0)).unwrap();
    assert_eq!(along().unwrap().ground.chunk().pos, ChunkPos::new(255, 0));
}
