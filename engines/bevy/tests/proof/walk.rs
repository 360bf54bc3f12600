use avian3d::prelude::*;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_seamkit::{NeedsGround, OriginShifted, PlaceOnGround, TerrainCollider, teleport};

use crate::character::{Character, HALF_HEIGHT, move_characters};
use crate::game::{Game, Host, TICK, WEST};

const SPEED: f32 = 8.0;

#[test]
fn a_character_walks_a_kilometre_over_seams_and_a_bridge() {
    let mut game = Game::proof(Host::Server);
    game.add_systems(FixedUpdate, move_characters);
    game.listen::<OriginShifted>();
    game.settings().origin_shift_distance = 200.0;
    game.settle();
    let start = game.at(10.0, 0.0, 50.0);
    let start = start.with_y(game.ask(|it| it.height(start)).unwrap() + HALF_HEIGHT + 0.1);
    let walker = game.spawn_at(start, Character::default());
    game.run_for(32);

    let (mut seams, mut bridged, mut most_colliders, mut gaps) = (Vec::new(), 0.0, 0, Vec2::new(f32::MAX, f32::MIN));
    let (mut last, mut last_ground) = (game.world_place_of(walker), None);
    for tick in 0.. {
        assert!(tick < 12_000, "it is stuck at {last}");
        let stride = Vec3::new(1.0, 0.0, 0.5 * (50.0 - last.z as f32)).normalize() * SPEED;
        game.world_mut().get_mut::<Character>(walker).unwrap().stride = stride;
        game.update();
        let (local, place) = (game.place_of(walker), game.world_place_of(walker));
        let ground = game.ask(|it| it.probe(local)).expect("it has left the world");
        let gap = local.y - HALF_HEIGHT - ground.deck_height().unwrap_or(ground.height()) as f32;
        assert!((-0.02..0.5).contains(&gap), "its feet are {gap} m above the ground at {place}");
        let step = place.xz().distance(last.xz()) as f32;
        assert!(step < 1.2 * SPEED * TICK.as_secs_f32(), "it jumped by {step} m at {place}");

        gaps = Vec2::new(gaps.x.min(gap), gaps.y.max(gap));
        bridged += if f64::from(local.y - HALF_HEIGHT) > ground.height() + 2.0 { step } else { 0.0 };
        let here = (ground.kit().to_owned(), ground.chunk().pitch);
        seams.extend(last_ground.replace(here.clone()).filter(|(kit, pitch)| *kit != here.0 && *pitch != here.1));
        most_colliders = most_colliders.max(game.count::<TerrainCollider>());
        last = place;
        if place.x > WEST + 1130.0 {
            break;
        }
    }
    let moves = game.heard::<OriginShifted>().len();
    println!(
        "walked 1,120 m over {} seams and {bridged:.0} m of bridge, while the origin moved {moves} times",
        seams.len()
    );
    println!(
        "its feet were from {:.3} to {:.3} m above the ground, with at most {most_colliders} colliders",
        gaps.x, gaps.y
    );
    assert_eq!(seams.len(), 7);
    assert!(bridged > 10.0 && moves >= 4);
    assert!(most_colliders <= 3 * 16, "those behind it were kept");
}

#[test]
fn only_a_body_that_asks_for_ground_has_it_and_that_one_waits_for_the_world() {
    let mut game = Game::proof(Host::Server);
    let body = || (RigidBody::Dynamic, Collider::cuboid(1.0, 1.0, 1.0));
    let asking = game.spawn_at(game.at(400.0, 60.0, 50.0), (body(), NeedsGround::default()));
    let other = game.spawn_at(game.at(900.0, 60.0, 50.0), body());
    game.update();
    while game.try_ask(|_| ()).is_none() {
        assert_eq!(game.place_of(asking).y, 60.0);
        game.update();
    }
    game.run_for(400);
    let [above, below] =
        [asking, other].map(|it| game.place_of(it)).map(|at| at.y - game.ask(|it| it.height(at)).unwrap());
    assert!((above - 0.5).abs() < 0.05 && below < -10.0, "they are {above} and {below} m above the ground");
}

#[test]
fn a_character_that_is_older_than_the_world_is_placed_on_it_and_can_teleport() {
    let mut game = Game::proof(Host::Server);
    game.add_systems(FixedUpdate, move_characters);
    let walker = game.spawn_at(game.at(400.0, 0.0, 50.0), (Character::default(), PlaceOnGround(HALF_HEIGHT + 0.1)));
    game.settle();
    for x in [400.0, 560.0] {
        game.run_for(128);
        let place = game.place_of(walker);
        let gap = place.y - HALF_HEIGHT - game.ask(|it| it.height(place)).unwrap();
        assert!(gap.abs() < 0.1 && (place.x - game.at(x, 0.0, 0.0).x).abs() < 5.0, "it is at {place}, {gap} m up");
        game.world_mut().commands().entity(walker).queue(teleport(DVec3::new(WEST + 560.0, 50.0, 50.0)));
        game.world_mut().flush();
    }
}
