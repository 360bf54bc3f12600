//! An app that is stepped by hand, with a copy of the proof's world as its assets.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};
use std::{fs, io};

use avian3d::prelude::*;
use bevy::app::{PluginGroupBuilder, PluginsState, TerminalCtrlCHandlerPlugin};
use bevy::ecs::system::{RunSystemOnce, SystemState};
use bevy::log::{Level, LogPlugin, tracing_subscriber};
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_seamkit::{ColliderPart, Seamkit, SeamkitPlugin, SeamkitSettings, TerrainCollider, WorldOrigin};
use tempfile::TempDir;

/// The world's x at the western edge of the proof's world.
pub(crate) const WEST: f64 = 5e6;
/// Bevy's fixed step, so that each frame has one.
pub(crate) const TICK: Duration = Duration::from_micros(15_625);
const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Deref, DerefMut)]
pub(crate) struct Game {
    #[deref]
    app: App,
    assets: TempDir,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Host {
    /// `MinimalPlugins`.
    Server,
    /// `DefaultPlugins` without a GPU, so every mesh stays where a test can read it.
    Undrawn,
    /// `DefaultPlugins`, drawing into images.
    Drawn,
}

/// All that was sent of one message.
#[derive(Resource, Deref, DerefMut)]
pub(crate) struct Heard<M: Message>(Vec<M>);

impl Game {
    pub(crate) fn proof(host: Host) -> Game {
        Game::new(host, SeamkitPlugin::new("world.toml").with_origin(WEST, 0.0), |_| ())
    }

    /// The assets also have the examples' endless world, as `endless.toml`.
    pub(crate) fn new(host: Host, plugin: SeamkitPlugin, set_up: impl FnOnce(&mut App)) -> Game {
        LazyLock::force(&LOG);
        let (assets, here) = (TempDir::new().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
        fs::create_dir(assets.path().join("assets")).unwrap();
        for name in ["world.toml", "assets/painted.png", "assets/ridges.kit", "assets/stone.glb"] {
            fs::copy(here.join("../proof").join(name), assets.path().join(name)).unwrap();
        }
        fs::copy(here.join("assets/world.toml"), assets.path().join("endless.toml")).unwrap();
        let source = AssetPlugin { file_path: assets.path().to_str().unwrap().into(), ..default() };

        let mut app = App::new();
        match host {
            Host::Server => app.add_plugins((MinimalPlugins, source)),
            _ => app.add_plugins(without_window(host).set(source)),
        };
        app.add_plugins((plugin, PhysicsPlugins::default())).insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
        set_up(&mut app);
        while app.plugins_state() == PluginsState::Adding {
            std::thread::yield_now();
        }
        app.finish();
        app.cleanup();
        Game { app, assets }
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.assets.path().join(name)
    }

    pub(crate) fn settings(&mut self) -> Mut<'_, SeamkitSettings> {
        self.world_mut().resource_mut()
    }

    /// A small view, which is quick to build.
    pub(crate) fn near_sighted(mut self) -> Game {
        let mut settings = self.settings();
        (settings.scene.view_distance, settings.scene.chunk_distance) = (0.0, 100.0);
        (settings.scene.cover_distance, settings.scene.texture_size) = (20.0, 16);
        self
    }

    /// The local place of one that counts from the proof's western edge.
    pub(crate) fn at(&self, x: f64, y: f64, z: f64) -> Vec3 {
        self.world().resource::<WorldOrigin>().to_local(DVec3::new(WEST + x, y, z))
    }

    pub(crate) fn place_of(&self, entity: Entity) -> Vec3 {
        self.world().get::<Transform>(entity).unwrap().translation
    }

    pub(crate) fn world_place_of(&self, entity: Entity) -> DVec3 {
        self.world().resource::<WorldOrigin>().to_world(self.place_of(entity))
    }

    pub(crate) fn spawn_at(&mut self, place: Vec3, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn((bundle, Transform::from_translation(place))).id()
    }

    pub(crate) fn move_to(&mut self, entity: Entity, place: Vec3) {
        self.world_mut().get_mut::<Transform>(entity).unwrap().translation = place;
    }

    pub(crate) fn count<C: Component>(&mut self) -> usize {
        self.world_mut().query_filtered::<(), With<C>>().iter(self.world()).count()
    }

    /// It is none until a world has loaded.
    pub(crate) fn try_ask<T>(&mut self, question: impl FnOnce(&Seamkit) -> T) -> Option<T> {
        let mut state = SystemState::<Seamkit>::new(self.world_mut());
        state.get(self.world()).ok().map(|seamkit| question(&seamkit))
    }

    pub(crate) fn ask<T>(&mut self, question: impl FnOnce(&Seamkit) -> T) -> T {
        self.try_ask(question).expect("no world has loaded")
    }

    /// The metres along each ray to Avian's first collider of the ground or of a bridge.
    pub(crate) fn cast(&mut self, rays: &[Ray3d]) -> Vec<Option<f32>> {
        let cast = |InRef(rays): InRef<[Ray3d]>, physics: SpatialQuery, parts: Query<&TerrainCollider>| {
            let is_ground = |entity| parts.get(entity).is_ok_and(|it| it.part != ColliderPart::Obstacles);
            let hit = |ray: &Ray3d| {
                physics.cast_ray_predicate(ray.origin, ray.direction, 300.0, false, &default(), &is_ground)
            };
            Vec::from_iter(rays.iter().map(|ray| hit(ray).map(|hit| hit.distance)))
        };
        self.world_mut().run_system_once_with(cast, rays).unwrap()
    }

    pub(crate) fn solid_height(&mut self, place: Vec3) -> Option<f32> {
        self.cast(&[Ray3d::new(place.with_y(120.0), Dir3::NEG_Y)])[0].map(|distance| 120.0 - distance)
    }

    pub(crate) fn listen<M: Message + Clone>(&mut self) {
        let note = |mut reader: MessageReader<M>, mut heard: ResMut<Heard<M>>| heard.extend(reader.read().cloned());
        self.insert_resource(Heard::<M>(Vec::new())).add_systems(Last, note);
    }

    pub(crate) fn heard<M: Message>(&self) -> &[M] {
        self.world().resource::<Heard<M>>()
    }

    pub(crate) fn run_for(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.update());
    }

    #[track_caller]
    pub(crate) fn run_until(&mut self, patience: Duration, mut is_done: impl FnMut(&mut Game) -> bool) {
        let start = Instant::now();
        self.update();
        while !is_done(self) {
            assert!(start.elapsed() < patience, "this did not happen in {patience:?}");
            // The builders' threads need the processor more.
            std::thread::sleep(Duration::from_millis(10));
            self.update();
        }
    }

    #[track_caller]
    pub(crate) fn settle(&mut self) {
        self.run_until(PATIENCE, Game::is_settled);
    }

    pub(crate) fn is_settled(&mut self) -> bool {
        self.try_ask(|seamkit| seamkit.is_settled()) == Some(true)
    }
}

fn without_window(host: Host) -> PluginGroupBuilder {
    let gpu = WgpuSettings { backends: WgpuSettings::default().backends.filter(|_| host == Host::Drawn), ..default() };
    DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { render_creation: gpu.into(), synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>()
        .disable::<LogPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>()
}

/// The warnings and errors in Bevy's log, from all tests of this process.
pub(crate) static LOG: LazyLock<Mutex<String>> = LazyLock::new(|| {
    tracing_subscriber::fmt().with_max_level(Level::WARN).with_ansi(false).with_writer(|| LogWriter).init();
    default()
});

struct LogWriter;

impl io::Write for LogWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        eprint!("{text}");
        LOG.lock().unwrap().push_str(&text);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
