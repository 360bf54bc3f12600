use avian3d::prelude::*;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_seamkit::{IgnoresOrigin, NeedsGround, OriginShifted, SeamkitPlugin, Viewpoint, teleport};

use crate::game::{Game, Host, WEST};

#[test]
fn bodies_and_rays_do_not_notice_the_origin_moving() {
    let mut game = Game::proof(Host::Server).near_sighted();
    game.listen::<OriginShifted>();
    let eye = game.spawn_at(Vec3::ZERO, Viewpoint);
    let body = (RigidBody::Dynamic, Collider::cuboid(1.0, 1.0, 1.0), NeedsGround::default());
    let resting = game.spawn_at(game.at(400.0, 55.0, 50.0), body);
    let [fixed, sent] = [(); 2].map(|()| game.spawn_at(Vec3::Y * 90.0, RigidBody::Kinematic));
    game.world_mut().entity_mut(fixed).insert(IgnoresOrigin);
    game.settle();
    game.run_for(400);
    let (before, ground) = (game.world_place_of(resting), game.solid_height(game.at(405.3, 0.0, 50.2)).unwrap());

    // With time stopped, no step of physics comes between the game's own changes, the origin's move and the ray.
    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.move_to(sent, game.at(700.0, 90.0, 0.0));
    game.move_to(eye, game.at(1100.0, 60.0, 0.0));
    game.update();
    assert_eq!(Vec::from_iter(game.heard::<OriginShifted>().iter().map(|it| it.shift)), [Vec3::X * -1088.0]);
    assert!((game.solid_height(game.at(405.3, 0.0, 50.2)).unwrap() - ground).abs() < 0.001);

    game.world_mut().resource_mut::<Time<Virtual>>().unpause();
    for _ in 0..10 {
        game.update();
        assert!(
            game.world().entity(resting).contains::<Sleeping>()
                && game.world_place_of(resting).distance(before) < 0.001
        );
    }
    let position = |entity| game.world().get::<Position>(entity).unwrap().0;
    assert_eq!([position(sent), position(fixed)], [game.at(700.0, 90.0, 0.0), Vec3::Y * 90.0]);
    assert!(position(resting).distance(game.place_of(resting)) < 0.001);
}

#[test]
fn a_millimetre_counts_after_a_teleport_of_5000_km() {
    let mut game = Game::new(Host::Server, SeamkitPlugin::new("world.toml"), |_| ());
    let body = (
        RigidBody::Kinematic,
        Collider::sphere(0.5),
        NeedsGround::default(),
        LinearVelocity(Vec3::X * 0.064),
        SleepingDisabled,
    );
    let (body, goal) = (game.spawn_at(Vec3::ZERO, body), DVec3::new(WEST + 400.123, 80.0, 50.0));
    game.settle();
    game.world_mut().commands().entity(body).queue(teleport(goal));
    game.world_mut().flush();
    for tick in 1..=20 {
        game.update();
        let (place, expected) = (game.world_place_of(body), goal + DVec3::X * 0.001 * f64::from(tick));
        assert!(place.distance(expected) < 1e-4, "it is at {place}, and should be at {expected}");
    }
    assert!(game.solid_height(game.place_of(body)).is_some());
}
