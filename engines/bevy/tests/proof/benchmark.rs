//! The main thread's share of streaming at 30 m/s, with the default settings. It prints, and judges nothing.

use std::time::{Duration, Instant};

use bevy::asset::{AssetEventSystems, handle_internal_asset_events};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::math::DVec3;
use bevy::pbr::update_mesh_previous_global_transforms;
use bevy::prelude::*;
use bevy_seamkit::{ChunkEvent, DaylightPlugin, NeedsGround, SeamkitPlugin, SeamkitSystems, TerrainChunk};
use rustix::time::{ClockId, clock_gettime};

use crate::game::{Game, Host, TICK};

const SPEED: f64 = 30.0;
const FRAMES: usize = 3840;

/// Milliseconds by the wall clock, and of this thread's processor time.
#[derive(Resource, Default)]
struct Stopwatch([f64; 2]);

fn clocks() -> [f64; 2] {
    [ClockId::Monotonic, ClockId::ThreadCPUTime]
        .map(clock_gettime)
        .map(|it| it.tv_sec as f64 * 1e3 + it.tv_nsec as f64 / 1e6)
}

fn add_clocks<const SIGN: i8>(mut watch: ResMut<Stopwatch>) {
    watch.0.iter_mut().zip(clocks()).for_each(|(sum, now)| *sum += f64::from(SIGN) * now);
}

/// Bevy's storing and freeing of assets counts as the plugin's, and so does any system that it runs in between.
fn time_the_plugin(app: &mut App) {
    let (start, stop) = (add_clocks::<-1>, add_clocks::<1>);
    let round = |set| (start.before(set), stop.after(set));
    let first = start.after(update_mesh_previous_global_transforms).before(handle_internal_asset_events);
    let shading = round(SeamkitSystems::Shading).after(TransformSystems::Propagate).before(AssetEventSystems);
    app.add_systems(PreUpdate, (first, stop.after(SeamkitSystems::Stream)))
        .add_systems(FixedPreUpdate, round(SeamkitSystems::Colliders))
        .add_systems(
            RunFixedMainLoop,
            round(SeamkitSystems::Origin).in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        )
        .add_systems(PostUpdate, shading)
        .init_resource::<Stopwatch>();
    // Every system then runs on the thread that is measured.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

fn report(name: &str, frames: &[[f64; 2]]) {
    for (n, clock) in ["wall clock", "thread CPU"].into_iter().enumerate() {
        let mut times = Vec::from_iter(frames.iter().map(|it| it[n]));
        times.sort_by(f64::total_cmp);
        let [median, high, most] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
        println!("{name:<34} {clock}: median {median:6.2} ms, 99th percentile {high:6.2} ms, most {most:6.2} ms");
    }
}

#[test]
#[ignore = "a benchmark"]
fn the_main_threads_share() {
    let mut game = Game::new(Host::Undrawn, SeamkitPlugin::new("endless.toml"), |app| {
        time_the_plugin(app.add_plugins(DaylightPlugin::default()));
    });
    game.listen::<ChunkEvent>();
    game.settle();
    let stride = SPEED * TICK.as_secs_f64();
    let height = |game: &mut Game, x| game.ask(|it| it.terrain().height(x, 20.0)).unwrap().unwrap();
    let path =
        Vec::from_iter((0..FRAMES).map(|n| n as f64 * stride).map(|x| DVec3::new(x, height(&mut game, x) + 2.0, 20.0)));
    // The path's chunks must not be in the cache already.
    game.ask(|it| it.terrain().set_cache_limit(0));
    let budget = std::mem::replace(&mut game.settings().frame_budget, Duration::from_millis(50));
    let camera = game.spawn_at(path[0].as_vec3(), (Camera3d::default(), NeedsGround::default()));
    game.settle();
    game.settings().frame_budget = budget;
    game.insert_resource(Stopwatch::default());

    let fly = |game: &mut Game, path: &[DVec3]| {
        let (mut own, mut whole, mut bare) = (Vec::new(), Vec::new(), 0);
        for &place in path {
            let (start, local) = (Instant::now(), game.ask(|it| it.origin().to_local(place)));
            game.move_to(camera, local);
            let before = clocks();
            game.update();
            let after = clocks();
            whole.push([after[0] - before[0], after[1] - before[1]]);
            own.push(std::mem::take(&mut game.world_mut().resource_mut::<Stopwatch>().0));
            let under = bevy_seamkit::seamkit::Point::new(place.x, place.z).chunk();
            bare += usize::from(game.world_mut().query::<&TerrainChunk>().iter(game.world()).all(|it| it.pos != under));
            std::thread::sleep(TICK.saturating_sub(start.elapsed()));
        }
        (own, whole, bare)
    };
    let (own_still, still, _) = fly(&mut game, &[path[0]; 200]);
    let (known, start) = (game.heard::<ChunkEvent>().len(), Instant::now());
    let (own, whole, bare) = fly(&mut game, &path);
    let loaded = game.heard::<ChunkEvent>()[known..].iter().filter(|it| matches!(it, ChunkEvent::Loaded(..))).count();
    println!(
        "{FRAMES} frames in {:.0} s loaded {loaded} chunks; {bare} had none under the camera",
        start.elapsed().as_secs_f32()
    );
    let end = [path[FRAMES - 1]];
    let lag = (1..).find(|_| {
        fly(&mut game, &end);
        game.is_settled()
    });
    println!("the view was whole {} frames after it stopped, with {} meshes", lag.unwrap(), game.count::<Mesh3d>());
    report("the plugin, at 30 m/s", &own);
    report("the plugin, at rest", &own_still);
    report("Bevy's whole update, at 30 m/s", &whole);
    report("Bevy's whole update, at rest", &still);
}
