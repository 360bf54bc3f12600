//! A bridge carries a character, and queries, rays and colliders agree on it.

use seamkit::rapier::rapier3d::control::KinematicCharacterController;
use seamkit::rapier::rapier3d::prelude::{Capsule, Pose, QueryFilter, Vector};
use seamkit::roads::CrossingKind;
use seamkit::{Mesh, World};

use crate::physics::scene::Scene;

const BRIDGED: &str = include_str!("../../../crates/build/tests/suite/bridged.toml");

fn scene() -> Scene {
    Scene::of(World::from_toml(BRIDGED, "world.toml", &seamkit::kits::bundled()).unwrap())
}

/// Walks a capsule's feet towards a place for so many ticks, and gives where they were at each.
fn walk(scene: &Scene, mut feet: Vector, goal: Vector, ticks: usize) -> Vec<Vector> {
    let (body, controller) = (Capsule::new_y(0.5, 0.4), KinematicCharacterController::default());
    let queries = scene.physics.query_pipeline_with_filter(QueryFilter::only_fixed());
    let mut is_grounded = false;
    let step = |_| {
        let stride = (goal - feet).with_y(0.0).clamp_length_max(0.1).with_y(if is_grounded { 0.0 } else { -0.15 });
        let pose = Pose::from_translation(feet + Vector::Y * 0.9);
        let moved = controller.move_shape(1.0 / 60.0, &queries, &body, &pose, stride, |_| ());
        (feet, is_grounded) = (feet + moved.translation, moved.grounded);
        feet
    };
    (0..ticks).map(step).collect()
}

#[test]
fn a_character_walks_over_a_bridge_and_its_parapet_holds_it() {
    let scene = scene();
    let bridge = scene.terrain.world().crossings().find(|it| it.kind == CrossingKind::Bridge).unwrap().clone();
    let [from, to] = bridge.ends().map(|end| scene.colliders.to_physics(end.at, end.height));
    let (ahead, length) = ((to - from).with_y(0.0).normalize(), from.distance(to));
    let [start, goal] =
        [from - 3.0 * ahead, to + 3.0 * ahead].map(|at| at.with_y(scene.height(at.x, at.z).unwrap() + 0.1));
    let steps = walk(&scene, start, goal, (11.0 * (length + 6.0)) as usize);
    assert!(steps.last().unwrap().distance(goal) < 0.3, "it stopped at {:?}, short of {goal}", steps.last());
    let gaps =
        Vec::from_iter(steps.iter().filter_map(|&at| Some(at.y - bridge.height_at(scene.colliders.to_world(at))?)));
    assert!(gaps.len() as f32 > 9.0 * length && gaps.iter().all(|gap| gap.abs() < 0.15), "{gaps:?}");

    let middle = steps[steps.len() / 2];
    let pressed = *walk(&scene, middle, middle + 20.0 * ahead.cross(Vector::Y), 120).last().unwrap();
    assert!((pressed.distance(middle) - (0.5 * bridge.width - 0.4)).abs() < 0.15, "from {middle} to {pressed}");
}

#[test]
fn queries_give_the_river_and_rays_the_deck() {
    let (scene, mut wet) = (scene(), 0);
    let world = scene.terrain.world();
    let bridge = world.crossings().next().unwrap();
    for point in &bridge.deck[1..bridge.deck.len() - 1] {
        let ([x, z], deck) = (point.at.offset(0.3, 0.7).metres(), bridge.height_at(point.at.offset(0.3, 0.7)).unwrap());
        let probe = scene.terrain.probe(x, z).unwrap().unwrap();
        assert!((probe.deck_height().unwrap() - f64::from(deck)).abs() < 0.001);
        let Some(level) = probe.water_level() else { continue };
        assert!(probe.height() < level && level < f64::from(deck));
        let hit = scene.terrain.cast_ray([x, 500.0, z], [0.0, -1.0, 0.0], 1000.0).unwrap().unwrap();
        assert!(hit.bridge.is_some() && (hit.point[1] - f64::from(deck)).abs() < 0.01, "{hit:?} for {deck}");
        let place = scene.colliders.to_physics(point.at.offset(0.3, 0.7), 0.0);
        assert!((f64::from(scene.drop(place.x, place.z).unwrap()) - hit.point[1]).abs() < 0.001);
        wet += 1;
    }
    assert!(wet > 1);

    // The chunks share its triangles out, and they face outwards.
    let parts = Vec::from_iter(world.chunks().filter_map(|pos| Mesh::bridges(&world.chunk(pos).unwrap())));
    let wholes = Vec::from_iter(world.crossings().filter_map(|it| Mesh::bridge(it, it.owner())));
    let count = |meshes: &[Mesh]| meshes.iter().map(|mesh| mesh.triangles().len()).sum::<usize>();
    assert!(parts.len() > wholes.len() && count(&parts) == count(&wholes));
    let (mesh, foot) = (&wholes[0], wholes[0].positions.iter().copied().min_by(|a, b| a[1].total_cmp(&b[1])).unwrap());
    let volume = |corners: [usize; 3]| {
        let [a, b, c] = corners.map(|index| Vector::from(mesh.positions[index]) - Vector::from(foot));
        a.dot(b.cross(c)) / 6.0
    };
    let deck = 0.5 * bridge.width * 2.0 * (bridge.deck.len() - 2) as f32;
    assert!(foot[1] < bridge.bed && mesh.triangles().map(volume).sum::<f32>() > deck);
}
