//! What the node does in each frame and each tick of physics.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use godot::classes::{DisplayServer, EditorInterface, Engine};
use godot::prelude::*;
use seamkit::Terrain;
use seamkit::scene::SceneSettings;

use super::SeamkitTerrain;
use crate::draw::{Look, Placing, View};
use crate::navigation::{Parser, WADING_DEPTH};
use crate::physics::{Bodies, Layers, Physics};

/// The node ticks before the bodies, and draws after the camera has moved.
const PRIORITY: i32 = 1000;
/// The least milliseconds a frame in the editor, which has few frames while a world file is edited in another window.
const EDITOR_BUDGET: f64 = 8.0;

#[godot_api(secondary)]
impl SeamkitTerrain {
    /// Whether the world is loaded, and all that the viewpoint and the bodies need has been streamed in.
    #[func]
    fn is_settled(&self) -> bool {
        let is_drawn = self.view.as_ref().is_none_or(|view| self.offered.is_some() && view.is_settled());
        self.was_settled && self.load.is_none() && is_drawn && self.physics.as_ref().is_none_or(Physics::is_settled)
    }

    /// Blocks until the terrain is settled, as behind a loading screen. Physics then sees every edit so far.
    #[func]
    fn finish_streaming(&mut self) {
        self.follow_world_file();
        self.finish_load();
        if self.base().is_inside_tree() {
            self.update_colliders(None);
            self.update_view(None);
            self.note_settling();
        }
    }

    /// Counts for a profiler: the `pieces` that are drawn, the `collider_chunks`, and the `cached_bytes` of chunks.
    /// `usec` is all the main thread's time on streaming so far, and `cpu_usec` is that by the thread's own clock.
    #[func]
    fn get_stats(&self) -> Dictionary<GString, i64> {
        let mut stats = Dictionary::new();
        for (name, count) in [
            ("pieces", self.view.as_ref().map_or(0, View::piece_count) as i64),
            ("collider_chunks", self.physics.as_ref().map_or(0, Physics::chunk_count) as i64),
            ("cached_bytes", self.terrain.as_ref().map_or(0, |it| it.cached_bytes()) as i64),
            ("usec", self.busy.as_micros() as i64),
            ("cpu_usec", self.busy_on_cpu.as_micros() as i64),
        ] {
            stats.set(name, count);
        }
        stats
    }
}

impl SeamkitTerrain {
    pub(super) fn start(&mut self) {
        let (is_game, mut base) = (!Engine::singleton().is_editor_hint(), self.base_mut());
        base.add_to_group("seamkit_terrains");
        base.set_process_internal(true);
        base.set_physics_process_internal(is_game);
        if !is_game {
            base.set_notify_transform(true);
        }
        if is_game && (base.get_process_priority(), base.get_physics_process_priority()) == (0, 0) {
            base.set_process_priority(PRIORITY);
            base.set_physics_process_priority(-PRIORITY);
        }
        let bodies = base.get_world_3d().filter(|_| is_game).map(|world| Bodies::new(base.get_tree(), world));
        drop(base);
        self.bodies = bodies;
        let id = self.base().instance_id();
        self.navigation_parser = Parser::new(id, move |source, area| {
            Gd::<Self>::from_instance_id(id).bind_mut().add_navigation_geometry(source, area, WADING_DEPTH);
        });
        self.follow_world_file();
    }

    /// The world and its edits stay, for when the node comes back.
    pub(super) fn stop(&mut self) {
        (self.view, self.offered, self.physics, self.bodies, self.was_settled) = (None, None, None, None, false);
        self.navigation_parser = None;
    }

    pub(super) fn timed(&mut self, work: fn(&mut Self)) {
        let (start, own_start) = (Instant::now(), ThreadTime::now());
        work(self);
        let (wall, own) = (start.elapsed(), own_start.elapsed());
        (self.busy, self.busy_on_cpu) = (self.busy + wall, self.busy_on_cpu + own);
    }

    fn budget(&self) -> Duration {
        let least = if Engine::singleton().is_editor_hint() { EDITOR_BUDGET } else { 0.0 };
        Duration::from_secs_f64(self.frame_budget.max(least).min(1e6) / 1000.0)
    }

    pub(super) fn on_frame(&mut self) {
        let deadline = Instant::now() + self.budget().saturating_sub(std::mem::take(&mut self.ticks_of_frame));
        self.viewpoint.take_if(|it| !it.is_instance_valid());
        self.poll_load(deadline);
        self.terrain.iter().for_each(|it| it.set_cache_limit((self.cache_limit as usize) << 20));
        self.update_view(Some(deadline));
        self.note_settling();
    }

    pub(super) fn on_tick(&mut self) {
        let start = Instant::now();
        self.follow_viewpoint();
        self.update_colliders(Some(start + (self.budget() / 2).saturating_sub(self.ticks_of_frame)));
        self.ticks_of_frame += start.elapsed();
    }

    fn note_settling(&mut self) {
        let was_settled = std::mem::replace(&mut self.was_settled, self.terrain.is_some());
        self.was_settled = self.is_settled();
        if self.was_settled && !was_settled {
            self.emit_later("settled", &[]);
        }
    }

    pub(super) fn asking_bodies(&self) -> Vec<Gd<Node3D>> {
        let layers = if self.collide_with_all_bodies { self.collision_layer | self.obstacle_layer } else { 0 };
        self.bodies.as_ref().map(|bodies| bodies.asking(layers)).unwrap_or_default()
    }

    pub(super) fn layers(&self) -> Layers {
        Layers { ground: self.collision_layer, obstacles: self.obstacle_layer }
    }

    pub(super) fn update_colliders(&mut self, deadline: Option<Instant>) {
        let (nodes, layers) = (self.asking_bodies(), self.layers());
        // A body would fall while the world loads, so physics waits for it.
        let terrain = if nodes.is_empty() { None } else { self.terrain() };
        if let (None, Some(terrain), Some(world)) = (&self.physics, terrain, self.base().get_world_3d()) {
            let physics = Physics::new(terrain, world.get_space(), self.base().instance_id(), self.frame, layers);
            self.physics = physics.inspect_err(|error| godot_error!("seamkit: {error}")).ok();
        }
        if let Some(physics) = &mut self.physics {
            physics.place(self.frame, layers);
            physics.update(&nodes, self.collision_radius, deadline);
        }
    }

    /// Where the editor's camera is, or else the viewpoint, or else the current camera.
    pub(super) fn eye(&self) -> Option<Vector3> {
        let node = if Engine::singleton().is_editor_hint() {
            EditorInterface::singleton().get_editor_viewport_3d()?.get_camera_3d()?.upcast()
        } else {
            let viewpoint = self.viewpoint.as_ref().filter(|it| it.is_instance_valid() && it.is_inside_tree()).cloned();
            viewpoint.or_else(|| Some(self.base().get_viewport()?.get_camera_3d()?.upcast::<Node3D>()))?
        };
        Some(node.get_global_position()).filter(|it| it.is_finite())
    }

    pub(super) fn placing(&self) -> Placing {
        Placing {
            frame: self.frame,
            render_layers: if self.base().is_visible_in_tree() { self.render_layers } else { 0 },
        }
    }

    fn update_view(&mut self, deadline: Option<Instant>) {
        if DisplayServer::singleton().get_name() == "headless" {
            return;
        }
        let (Some(terrain), Some(viewpoint), Some(world)) =
            (self.terrain.clone(), self.eye(), self.base().get_world_3d())
        else {
            return;
        };
        let (look, placing) = (self.look(), self.placing());
        if self.offered.as_ref() != Some(&look) {
            self.offered = Some(look.clone());
            let look = checked(look, &terrain);
            let result = match &mut self.view {
                Some(view) => view.reset(terrain, look),
                None => View::new(terrain, look, placing, world.get_scenario()).map(|view| self.view = Some(view)),
            };
            result.unwrap_or_else(|error| godot_error!("seamkit: {error}"));
        }
        self.with_view(|view, node| {
            view.place(placing);
            view.update(node, viewpoint, deadline);
        });
    }

    /// The game's own scenes may call this node while the view adds or moves them.
    pub(super) fn with_view(&mut self, work: impl FnOnce(&mut View, &mut Gd<Node3D>)) {
        let Some(mut view) = self.view.take() else { return };
        work(&mut view, &mut self.base_mut());
        self.view = self.offered.is_some().then_some(view);
    }

    fn look(&self) -> Look {
        fn by_layer<T>(entries: impl Iterator<Item = (GString, Option<T>)>) -> BTreeMap<String, T> {
            entries.filter_map(|(name, value)| Some((name.to_string().trim().to_lowercase(), value?))).collect()
        }
        thread_local!(static DEFAULTS: SceneSettings = SceneSettings::new(0.0));
        let mut settings = DEFAULTS.with(Clone::clone);
        settings.view_distance = self.view_distance;
        settings.chunk_distance = self.chunk_distance;
        settings.tree_distance = self.tree_distance;
        settings.cover_distance = self.cover_distance;
        settings.screen_error = self.screen_error;
        settings.prop_detail = self.prop_detail;
        settings.texture_size = self.texture_size as usize;
        Look {
            settings,
            meshes: by_layer(self.layer_meshes.iter_shared()),
            scenes: by_layer(self.layer_scenes.iter_shared()),
        }
    }
}

pub(super) fn layer_names(terrain: &Terrain) -> BTreeSet<String> {
    terrain.world().blocks().flat_map(|(block, _)| block.layers()).map(|layer| layer.name.to_lowercase()).collect()
}

/// Reports the layers that cannot be shown as they were given, and leaves those as they are built in.
fn checked(mut look: Look, terrain: &Terrain) -> Look {
    let known = layer_names(terrain);
    let is_known = |name: &String| {
        if !known.contains(name) {
            let names = Vec::from_iter(known.iter().map(String::as_str)).join(", ");
            godot_error!("seamkit: this world has no scatter layer `{name}`; its layers are: {names}");
        }
        known.contains(name)
    };
    look.meshes.retain(|name, _| is_known(name));
    look.scenes.retain(|name, scene| {
        let root = scene.instantiate();
        let is_3d = root.as_ref().is_some_and(|root| root.is_class("Node3D"));
        root.into_iter().for_each(Gd::free);
        if !is_3d {
            godot_error!(
                "seamkit: the scene of the layer `{name}` must have a Node3D as its root: {}",
                scene.get_path()
            );
        }
        is_3d && is_known(name)
    });
    look.settings.own_layers = look.scenes.keys().cloned().collect();
    look
}
