//! Colliders come and go with the points that they follow, and with edits.

use seamkit::colliders::Colliders;
use seamkit::rapier::rapier3d::prelude::{ColliderBuilder, Group, InteractionGroups, RigidBodyBuilder, Vector};
use seamkit::rapier::{Changes, TerrainColliders};
use seamkit::{Brush, ChunkPos, Edit, Point, World};

use crate::physics::scene::{Scene, blocks, flatten};

fn crater() -> Edit {
    Edit::Raise { brush: Brush::circle(Point::new(64.0, 30.0), 8.0), height: -3.0 }
}

fn endless() -> World {
    let file = "pitch = 4\nauto = { size = 312500, kits = ['moon'] }";
    World::from_toml(file, "endless.toml", &seamkit::kits::bundled()).unwrap()
}

#[test]
fn an_edit_rebuilds_just_the_chunks_that_it_touches_and_releases_their_colliders() {
    let mut scene = Scene::of(blocks(ChunkPos::new(0, 0), &[2.0, 1.0, 2.0, 2.0]));
    let all: Vec<ChunkPos> = scene.colliders.chunks().collect();
    let handles = |scene: &Scene| {
        all.iter().map(|&pos| [scene.colliders.ground(pos), scene.colliders.obstacles(pos)]).collect::<Vec<_>>()
    };
    let data = |scene: &Scene| all.iter().map(|&pos| Colliders::of(&scene.terrain.chunk(pos).unwrap())).collect();
    let (old, old_data, old_height): (_, Vec<_>, _) = (handles(&scene), data(&scene), scene.drop(64.0, 30.0).unwrap());
    assert_eq!(scene.update(), Changes::default());

    let edited = scene.terrain.add_edit(crater()).unwrap();
    let changes = scene.update();
    assert_eq!((&changes.reloaded[..], changes.loaded.len(), changes.dropped.len()), (&all[..2], 0, 0));
    assert_eq!(changes.reloaded, edited.chunks);
    assert_eq!(handles(&scene)[2..], old[2..]);
    assert!(old[..2].iter().flatten().flatten().all(|&handle| !scene.physics.colliders.contains(handle)));
    assert_eq!(scene.physics.colliders.len(), handles(&scene).iter().flatten().flatten().count());
    assert!((scene.drop(64.0, 30.0).unwrap() - (old_height - 3.0)).abs() < 0.001);
    assert_eq!(data(&scene), data(&Scene::empty(World::clone(&scene.terrain.world()))));
    assert_eq!(scene.update(), Changes::default());

    scene.terrain.remove_edit(edited.id).unwrap();
    assert_eq!(scene.update().reloaded, edited.chunks);
    assert_eq!((data(&scene), scene.drop(64.0, 30.0)), (old_data, Some(old_height)));
}

#[test]
fn a_sleeping_body_falls_into_a_crater_that_is_dug_under_it() {
    let mut world = blocks(ChunkPos::new(0, 0), &[2.0, 2.0]);
    world.add_edit(flatten(Point::new(64.0, 30.0), [30.0, 30.0], Some(0.0))).unwrap();
    let mut scene = Scene::of(world);
    let body = RigidBodyBuilder::dynamic().translation(Vector::new(64.0, 0.5, 30.0));
    let (ball, _) = scene.physics.insert(body, ColliderBuilder::ball(0.5));
    (0..180).for_each(|_| scene.physics.step());
    assert!(scene.physics.bodies[ball].is_sleeping());

    scene.terrain.add_edit(crater()).unwrap();
    scene.update();
    (0..90).for_each(|_| scene.physics.step());
    let at = scene.physics.bodies[ball].translation();
    assert!((at.y + 2.5).abs() < 0.1, "the ball is at {at}");
}

#[test]
fn a_long_way_leaves_only_the_colliders_nearby() {
    let mut scene = Scene::empty(endless());
    scene.colliders = TerrainColliders::new(ChunkPos::new(0, 0));
    let (mut loaded, mut dropped) = (0, 0);
    for n in 0..40 {
        let changes = scene.follow(&[Point::new(-25.0 * f64::from(n), 32.0)], 20.0);
        (loaded, dropped) = (loaded + changes.loaded.len(), dropped + changes.dropped.len());
        assert!(scene.colliders.chunks().len() <= 2 && scene.physics.colliders.len() <= 4);
        assert!([-19.0, 19.0].iter().all(|dx| scene.drop(-25.0 * n as f32 + dx, 32.0).is_some()));
    }
    assert_eq!((loaded, dropped), (17, 15));
    assert_eq!(scene.follow(&[], 20.0).dropped.len(), 2);
    assert!(scene.physics.colliders.is_empty());
}

#[test]
fn pacing_to_and_fro_rebuilds_nothing_and_each_point_has_its_own_chunks() {
    let mut scene = Scene::empty(blocks(ChunkPos::new(0, 0), &[4.0; 4]));
    let other = Point::new(96.0, 96.0);
    assert_eq!(scene.follow(&[Point::new(55.0, 32.0), other], 10.0).loaded.len(), 3);
    for x in [45.0, 55.0, 45.0] {
        assert_eq!(scene.follow(&[Point::new(x, 32.0), other], 10.0), Changes::default());
    }
    assert_eq!(scene.follow(&[Point::new(30.0, 32.0), other], f64::NAN).dropped, [ChunkPos::new(1, 0)]);
    assert_eq!(scene.follow(&[Point::new(-1e12, 1e12)], 100.0).dropped.len(), 2);
}

#[test]
fn moving_the_origin_moves_nothing_in_the_world() {
    let at = ChunkPos::new(-156_000, 156_000);
    let mut world = blocks(at, &[2.0, 2.0]);
    world.add_edit(flatten(at.centre(), [30.0, 30.0], Some(7.0))).unwrap();
    let mut scene = Scene::of(world).without_obstacles();
    let body = RigidBodyBuilder::dynamic().translation(scene.colliders.to_physics(at.centre(), 7.5));
    let (ball, _) = scene.physics.insert(body, ColliderBuilder::ball(0.5));
    (0..5).for_each(|_| scene.physics.step());
    let height = scene.drop(100.0, 20.0);

    assert_eq!(scene.colliders.move_origin(&mut scene.physics, at.offset(3, -1)), Vector::new(-192.0, 0.0, 64.0));
    assert_eq!(scene.update(), Changes::default());
    (0..30).for_each(|_| scene.physics.step());
    assert_eq!(scene.drop(-92.0, 84.0), height);
    let place = scene.physics.bodies[ball].translation();
    assert!((place - scene.colliders.to_physics(at.centre(), 7.5)).length() < 0.01, "the ball is at {place}");
}

#[test]
fn friction_and_groups_reach_every_collider() {
    let mut scene = Scene::empty(blocks(ChunkPos::new(0, 0), &[4.0]));
    let groups = InteractionGroups::all().with_memberships(Group::GROUP_3);
    scene.colliders = scene.colliders.with_friction(0.1).with_groups(groups);
    scene.update();
    let found: Vec<_> = scene.physics.colliders.iter().map(|(_, it)| (it.friction(), it.collision_groups())).collect();
    assert_eq!(found, [(0.1, groups); 2]);
}
