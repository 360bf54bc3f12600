//! A ball and a character cross the seam between two kits, at all 16 pairs of pitches.
//!
//! Each goes along two lanes. One is the kits' own ground. The other is levelled, so any jolt there is the seam's.

use seamkit::rapier::rapier3d::control::KinematicCharacterController;
use seamkit::rapier::rapier3d::prelude::{Capsule, ColliderBuilder, Pose, RigidBodyBuilder, Vector};
use seamkit::{Brush, ChunkPos, Edit, Pitch, Point};

use crate::physics::scene::{Scene, blocks, flatten};

const LEVEL_LANE: f32 = 12.3;
const ROUGH_LANE: f32 = 44.7;
const SPEED: f32 = 6.0;
const RADIUS: f32 = 0.4;

fn scenes() -> impl Iterator<Item = ([f32; 2], Scene)> {
    (0..16).map(|n| {
        let pitches = [Pitch::ALL[n / 4], Pitch::ALL[n % 4]].map(Pitch::metres);
        let mut world = blocks(ChunkPos::new(0, 0), &pitches);
        world.add_edit(flatten(Point::new(64.0, 12.0), [40.0, 20.0], None)).unwrap();
        (pitches, Scene::of(world).without_obstacles())
    })
}

#[test]
fn a_ball_rolls_over_every_seam() {
    for (pitches, mut scene) in scenes() {
        let [level, rough] = [LEVEL_LANE, ROUGH_LANE].map(|z| {
            let start = Vector::new(58.0, scene.height(58.0, z).unwrap() + RADIUS, z);
            let body = RigidBodyBuilder::dynamic().translation(start).linvel(Vector::X * SPEED);
            scene.physics.insert(body.angvel(Vector::NEG_Z * SPEED / RADIUS), ColliderBuilder::ball(RADIUS)).0
        });
        // They settle on the ground over the first 2 m.
        (0..20).for_each(|_| scene.physics.step());
        for _ in 0..80 {
            let before = scene.physics.bodies[rough].linvel().x;
            scene.physics.step();
            let [level, rough] = [level, rough].map(|ball| &scene.physics.bodies[ball]);
            let gap = |at: Vector| at.y - RADIUS - scene.height(at.x, at.z).unwrap();
            let (at, velocity) = (level.translation(), level.linvel());
            assert!(gap(at).abs() < 0.005, "{pitches:?}: the ball is {} m off the ground at {at}", gap(at));
            // On any floor, Rapier lets a fast ball bob by less than the speed that it gains in one tick's fall.
            let slack = Vector::new(0.01 * SPEED, 9.81 / 60.0, 0.01 * SPEED);
            let steady = (velocity - Vector::X * SPEED).abs().cmplt(slack).all();
            assert!(steady, "{pitches:?}: it caught at {at}: {velocity}");
            let (at, velocity) = (rough.translation(), rough.linvel());
            assert!(gap(at) > -0.05, "{pitches:?}: the ball sank at {at}");
            assert!(velocity.x > 0.8 * before, "{pitches:?}: it caught at {at}: from {before} to {velocity}");
        }
        assert!([level, rough].iter().all(|&ball| scene.physics.bodies[ball].translation().x > 65.0), "{pitches:?}");
    }
}

#[test]
fn a_character_walks_over_every_seam() {
    const FEET: f32 = 0.9;
    const TICK: f32 = 1.0 / 30.0;
    let (body, controller) = (Capsule::new_y(FEET - RADIUS, RADIUS), KinematicCharacterController::default());
    for (pitches, scene) in scenes() {
        for (z, least, most_gap) in [(LEVEL_LANE, 0.98, 0.03), (ROUGH_LANE, 0.5, 0.2)] {
            let step = |from: Vector, wish: Vector| {
                let pose = Pose::from_translation(from);
                controller.move_shape(TICK, &scene.physics.query_pipeline(), &body, &pose, wish, |_| {})
            };
            let mut at = Vector::new(60.0, scene.height(60.0, z).unwrap() + FEET + 0.5, z);
            at += step(at, Vector::NEG_Y).translation;
            let mut grounded = true;
            while at.x < 68.0 {
                // Rapier's controller stalls now and then if it is pressed into a floor, even one that is a box.
                let wish = Vector::new(SPEED, if grounded { 0.0 } else { -3.0 }, 0.0) * TICK;
                let moved = step(at, wish);
                (at, grounded) = (at + moved.translation, moved.grounded);
                let gap = at.y - FEET - scene.height(at.x, at.z).unwrap();
                assert!((0.0..most_gap).contains(&gap), "{pitches:?}: its feet are {gap} m off the ground at {at}");
                assert!(moved.translation.x > least * wish.x, "{pitches:?}: it caught at {at}: {moved:?}");
            }
        }
    }
}

/// Fixing internal edges bends a contact's normal, most of all on a sharp edge.
#[test]
fn balls_that_rain_on_a_cliff_across_a_seam_stay_above_ground() {
    for pitches in [[1.0, 1.0], [2.0, 1.0]] {
        let mut world = blocks(ChunkPos::new(0, 0), &pitches);
        let middle = Point::new(64.0, 32.0);
        world.add_edit(flatten(middle, [60.0, 60.0], Some(0.0))).unwrap();
        world.add_edit(Edit::Raise { brush: Brush::circle(middle, 3.5).with_falloff(0.0), height: 3.0 }).unwrap();
        let mut scene = Scene::of(world).without_obstacles();
        for n in 0..64 {
            let start = Vector::new(59.7 + (n % 8) as f32 * 1.23, 4.0, 27.8 + (n / 8) as f32 * 1.19);
            scene.physics.insert(RigidBodyBuilder::dynamic().translation(start), ColliderBuilder::ball(RADIUS));
        }
        for _ in 0..120 {
            scene.physics.step();
            for at in scene.physics.bodies.iter().map(|(_, ball)| ball.translation()) {
                assert!(at.y > scene.height(at.x, at.z).unwrap(), "{pitches:?}: a ball went under at {at}");
            }
        }
    }
}
