//! Walks a character 2 km over an endless world with Rapier, and digs a crater on a seam in its way.
//!
//! `cargo run --example walk --features rapier`. It fails if the character falls through the ground or is stuck.

use std::error::Error;

use seamkit::rapier::TerrainColliders;
use seamkit::rapier::rapier3d::control::KinematicCharacterController;
use seamkit::rapier::rapier3d::prelude::{Capsule, PhysicsWorld, Pose, Vector};
use seamkit::{Brush, Edit, Point, Terrain, World};

const WORLD: &str = "
sea_level = 'none'
auto = { size = 'endless', kits = ['farm', 'forest', 'desert'] }";

/// Seconds a tick, metres a second, and the metres from the character's middle to its feet.
const TICK: f32 = 1.0 / 30.0;
const SPEED: f32 = 6.0;
const FEET: f32 = 0.9;

fn main() -> Result<(), Box<dyn Error>> {
    let terrain = Terrain::new(World::from_toml(WORLD, "walk.toml", &seamkit::kits::bundled())?);
    let world = terrain.world();
    let height = |at: Point| -> Result<f32, Box<dyn Error>> {
        let [x, z] = at.metres();
        Ok(terrain.height(x, z)?.ok_or("there is no ground")? as f32)
    };

    // 5,000 km out, where an `f32` steps by half a metre. Rapier sees only the offset from a chunk nearby.
    let start = Point::new(5e6, 32.0);
    let (mut physics, mut colliders) = (PhysicsWorld::new(), TerrainColliders::new(start.chunk()));
    let body = Capsule::new_y(FEET - 0.4, 0.4);
    let controller = KinematicCharacterController { max_slope_climb_angle: 1.1, ..Default::default() };
    let mut place = colliders.to_physics(start, height(start)? + FEET + 0.2);
    let (mut walked, mut falling, mut blocked) = (0.0, 0.0, 0);
    let (mut loaded, mut rebuilt, mut dug) = (0, 0, false);

    while walked < 2000.0 {
        let here = colliders.to_world(place);
        if place.y < height(here)? + FEET - 0.1 {
            return Err(format!("the character fell through the ground at {here}").into());
        }
        if place.x > 512.0 {
            place += colliders.move_origin(&mut physics, here.chunk());
        }

        let ahead = here.offset(20.0, 0.0).chunk();
        if !dug && world.block_index(ahead) != world.block_index(here.chunk()) {
            let seam = Point { x: ahead.origin().x, z: here.z };
            terrain.add_edit(Edit::Raise { brush: Brush::circle(seam, 12.0), height: -4.0 })?;
            let [from, to] = [terrain.chunk(here.chunk())?, terrain.chunk(ahead)?];
            println!("dug a crater at {seam}, on the seam between {} and {}", from.kit(), to.kit());
            dug = true;
        }

        let changes = colliders.update(&terrain, &mut physics, &[here], 48.0)?;
        (loaded, rebuilt) = (loaded + changes.loaded.len(), rebuilt + changes.reloaded.len());
        physics.step();

        // East, or round whatever is in the way: first by the south, then by the north.
        let heading = match blocked % 80 {
            10..30 => Vector::Z,
            40..80 => Vector::NEG_Z,
            _ => Vector::X,
        };
        let wish = (heading * SPEED + Vector::NEG_Y * falling) * TICK;
        let pose = Pose::from_translation(place);
        let moved = controller.move_shape(TICK, &physics.query_pipeline(), &body, &pose, wish, |_| {});
        place += moved.translation;
        falling = if moved.grounded { 0.0 } else { falling + 9.81 * TICK };

        let east = colliders.to_world(place).relative_to(start)[0];
        (walked, blocked) = if east > walked + 0.1 { (east, 0) } else { (walked, blocked + 1) };
        if blocked > 300 {
            return Err(format!("the character is stuck at {here}").into());
        }
    }
    println!("walked {walked:.0} m; {loaded} chunks were loaded, and {} are left", colliders.chunks().len());
    println!("{rebuilt} chunks were rebuilt");
    if rebuilt == 0 { Err("no crater was dug".into()) } else { Ok(()) }
}
