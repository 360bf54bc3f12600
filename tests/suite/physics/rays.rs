//! Rapier's rays hit what is drawn, and what the queries give.

use std::collections::HashMap;

use seamkit::colliders::{Colliders, GroundShape};
use seamkit::rapier::rapier3d::prelude::{Rotation, Vector};
use seamkit::{Brush, ChunkPos, Collider, Edit, Mesh, Pitch, Point, Shading};

use crate::physics::scene::{Scene, blocks, places, ramp, saddles};

const MILLIMETRE: f32 = 0.001;

/// The drawn triangles in Rapier's frame, by the square of 4 m that each lies in.
struct Drawn(HashMap<[i32; 2], Vec<[[f64; 3]; 3]>>);

impl Drawn {
    fn of(scene: &Scene) -> Drawn {
        let mut squares = HashMap::<_, Vec<_>>::new();
        for pos in scene.colliders.chunks() {
            let mesh = Mesh::ground(&scene.terrain.chunk(pos).unwrap(), Shading::Smooth);
            let corner = scene.colliders.to_physics(pos.origin(), 0.0);
            for triangle in mesh.triangles() {
                let [a, b, c] = triangle.map(|n| (corner + Vector::from(mesh.positions[n])).to_array().map(f64::from));
                let square = [0, 2].map(|axis| ((a[axis] + b[axis] + c[axis]) / 12.0) as i32);
                squares.entry(square).or_default().push([a, b, c]);
            }
        }
        Drawn(squares)
    }

    fn height(&self, x: f32, z: f32) -> Option<f32> {
        let (x, z) = (f64::from(x), f64::from(z));
        self.0.get(&[x, z].map(|metres| (metres / 4.0) as i32))?.iter().find_map(|&[a, b, c]| {
            let areas = [(b, c), (c, a), (a, b)].map(|(p, q)| (p[2] - z) * (q[0] - x) - (p[0] - x) * (q[2] - z));
            let height = (areas[0] * a[1] + areas[1] * b[1] + areas[2] * c[1]) / areas.iter().sum::<f64>();
            areas.iter().all(|&area| area >= 0.0).then_some(height as f32)
        })
    }
}

/// Holds the ray to the mesh and to the query, and gives its height.
fn agreed(scene: &Scene, drawn: &Drawn, [x, z]: [f32; 2]) -> Option<f32> {
    let ray = scene.drop(x, z);
    for (name, other) in [("mesh", drawn.height(x, z)), ("query", scene.height(x, z))] {
        let near = ray.zip(other).map_or(ray == other, |(ray, other)| (ray - other).abs() <= MILLIMETRE);
        assert!(near, "at ({x}, {z}) the ray gives {ray:?} and the {name} {other:?}");
    }
    ray
}

#[test]
fn rays_agree_with_mesh_and_query_on_seams_of_every_pitch_near_and_far() {
    let (near, far) = (ChunkPos::new(-1, -1), ChunkPos::new(156_000, -156_000));
    for (at, pitches) in [(near, [1.0; 4]), (near, [0.5, 4.0, 2.0, 1.0]), (far, [4.0, 2.0, 2.0, 2.0])] {
        let scene = Scene::of(blocks(at, &pitches)).without_obstacles();
        let drawn = Drawn::of(&scene);
        let seams =
            places(200, 128.0).flat_map(|[x, z]| [[64.0, z], [x, 64.0], [62.0 + x / 32.0, z], [z, 62.0 + x / 32.0]]);
        let vertices = (0..256).flat_map(|n| [[64.0, n as f32 / 2.0], [n as f32 / 2.0; 2]]);
        for place in places(1000, 128.0).chain(seams).chain(vertices) {
            assert!(agreed(&scene, &drawn, place).is_some());
        }
        for [x, z] in places(200, 100.0).map(|place| place.map(|metres| metres + 14.0)) {
            let from = Vector::new(x, scene.height(x, z).unwrap() + 3.0, z);
            let (_, hit) = scene.cast(from, Vector::new(64.0 - x, -60.0, 64.0 - z).normalize()).unwrap();
            assert!((hit.y - scene.height(hit.x, hit.z).unwrap()).abs() <= MILLIMETRE, "a slanting ray hit {hit}");
        }
        assert_eq!(scene.drop(-0.5, 10.0), None);
    }
}

#[test]
fn no_ray_slips_through_the_ground_after_crossing_a_seam() {
    let scene = Scene::of(blocks(ChunkPos::new(0, 0), &[4.0, 4.0])).without_obstacles();
    for n in 0..8000 {
        let [a, b, c, d] = [0, 1, 2, 3].map(|axis| seamkit::Seed::new(n).nth(axis).unit());
        let at = |x: f32, z: f32, above: f32| Vector::new(x, scene.height(x, z).unwrap() + above, z);
        let (from, to) = (at(2.0 + 60.0 * a, 2.0 + 60.0 * b, 0.5), at(66.0 + 30.0 * c, 2.0 + 60.0 * d, -0.5));
        let hit = scene.cast(from, (to - from).normalize());
        assert!(hit.is_some_and(|(_, hit)| hit.x < to.x), "ray {n} from {from} to {to} gives {hit:?}");
    }
}

#[test]
fn all_colliders_have_the_default_friction() {
    let scene = Scene::of(blocks(ChunkPos::new(0, 0), &[4.0, 2.0]));
    assert!(scene.physics.colliders.len() >= 2);
    assert!(scene.physics.colliders.iter().all(|(_, collider)| collider.friction() == 0.8));
}

#[test]
fn a_saddle_is_cut_as_the_mesh_is() {
    for pitch in Pitch::ALL.map(Pitch::metres) {
        let scene = Scene::of(saddles(pitch)).without_obstacles();
        let drawn = Drawn::of(&scene);
        for (cells, expected) in [(-0.5, 10.0), (0.5, 0.0)] {
            let height = agreed(&scene, &drawn, [64.0 + cells * pitch, 32.0 + pitch / 2.0]).unwrap();
            assert!((height - expected).abs() <= MILLIMETRE, "{height} at pitch {pitch}");
        }
        for [x, z] in places(100, 4.0) {
            agreed(&scene, &drawn, [64.0 + (x - 2.0) * pitch, 32.0 + (z - 2.0) * pitch]);
        }
    }
}

#[test]
fn the_ground_is_not_transposed() {
    let mut scene = Scene::empty(ramp());
    // A vertical ray exactly on a trimesh's east or south side meets only the neighbour there.
    assert_eq!(scene.follow(&[Point::new(32.0, 32.0)], 46.0).loaded.len(), 9);
    let corners = |low, high| [[low, low], [high, low], [low, high], [high, high]];
    for [x, z] in [corners(0.0, 64.0), corners(1.0, 63.0)].concat() {
        let expected = x + 100.0 * z;
        let from = scene.colliders.to_physics(Point::default().offset(x, z), expected + 500.0);
        let (_, hit) = scene.cast(from, Vector::NEG_Y).unwrap();
        assert!((hit.y - expected).abs() <= MILLIMETRE, "{hit} at ({x}, {z})");
    }
}

#[test]
fn a_hole_across_a_seam_lets_rays_through_just_where_nothing_is_drawn() {
    for pitches in [[1.0, 1.0], [4.0, 1.0]] {
        let mut world = blocks(ChunkPos::new(0, 0), &pitches);
        world.add_edit(Edit::Hole(Brush::rectangle(Point::new(63.0, 20.0), [17.0, 5.0]).with_turn(30.0))).unwrap();
        let scene = Scene::of(world).without_obstacles();
        let drawn = Drawn::of(&scene);
        // A hole's very rim belongs to neither side, so these keep off the cells' borders.
        let places = places(600, 24.0).map(|[x, z]| [x + 52.0, z + 8.0].map(|metres| metres + 1.0 / 2048.0));
        let misses = places.filter(|&place| agreed(&scene, &drawn, place).is_none()).count();
        assert!((80..400).contains(&misses), "{misses} rays went through");
    }
}

#[test]
fn a_chunk_that_is_all_hole_has_no_collider() {
    let mut world = blocks(ChunkPos::new(0, 0), &[4.0, 2.0]);
    world.add_edit(Edit::Hole(Brush::circle(Point::new(64.0, 32.0), 100.0))).unwrap();
    let scene = Scene::of(world);
    assert_eq!((scene.colliders.chunks().len(), scene.physics.colliders.len()), (2, 0));
}

#[test]
fn each_solid_instance_is_a_part_of_its_chunks_one_compound() {
    let pos = ChunkPos::new(1, -3);
    let mut scene = Scene::of(blocks(pos, &[2.0]));
    scene.colliders.move_origin(&mut scene.physics, pos.offset(-1, 2));
    let chunk = scene.terrain.chunk(pos).unwrap();
    let data = Colliders::of(&chunk);
    assert!(matches!(data.ground, Some(GroundShape::Heightfield(_))));
    assert_eq!(scene.physics.colliders.len(), 2);

    let collider = &scene.physics.colliders[scene.colliders.obstacles(pos).unwrap()];
    let mut parts = collider.shape().as_compound().unwrap().shapes().iter().zip(&data.obstacles);
    let (mut cylinders, mut boxes) = (0, 0);
    for (solid, instance) in chunk.scatter.iter().flat_map(|it| it.instances.iter().map(|one| (it.layer.collider, one)))
    {
        let (reach, count) = match solid {
            Some(Collider::Cylinder { radius, height }) => (Vector::new(radius, height, 0.0), &mut cylinders),
            Some(Collider::Box { size: [x, y, z] }) => (Vector::new(x / 2.0, y, z / 2.0), &mut boxes),
            _ => continue,
        };
        *count += 1;
        let ((pose, shape), obstacle) = parts.next().unwrap();
        assert_eq!(obstacle.id, instance.id);
        let foot = scene.colliders.to_physics(pos.origin(), 0.0) + Vector::from(instance.position);
        let holds = |shares: [f32; 3]| {
            let offset = Rotation::from_array(instance.rotation) * (reach * Vector::from(shares) * instance.scale);
            shape.contains_point(&(*collider.position() * *pose), foot + offset)
        };
        assert!(holds([0.98, 0.98, 0.98]) && holds([-0.98, 0.02, -0.98]));
        assert!(!holds([1.02, 0.5, 0.0]) && !holds([0.0, 1.02, 0.0]) && !holds([0.0, -0.02, 0.0]));
    }
    assert!(parts.next().is_none() && cylinders > 0 && boxes > 0, "{cylinders} cylinders and {boxes} boxes");
}
