//! Loading the world, and loading it again.

use std::sync::Arc;
use std::time::Instant;

use godot::prelude::*;
use seamkit::Terrain;

use super::SeamkitTerrain;
use crate::load::{Load, Loaded};
use crate::shift;
use crate::watch::Watch;

/// A body at most so many metres under the ground is on it, and not in a cave.
const SUNK: f64 = 0.5;
/// A body that rising ground lifts keeps up to so many metres between that and its own origin.
const CLEARANCE: f64 = 2.0;
/// And it gets this much more, since the new ground may slope under it.
const LIFT: f64 = 0.05;

#[godot_api(secondary)]
impl SeamkitTerrain {
    /// Whether there is a world. Until there is, a query waits for it.
    #[func]
    fn is_loaded(&self) -> bool {
        self.terrain.is_some()
    }

    /// Starts to load the world file again, as saving it does.
    #[func]
    fn reload(&mut self) {
        self.load = (!self.world_file.is_empty()).then(|| Load::start(&self.world_file.to_string()));
    }
}

impl SeamkitTerrain {
    /// The terrain, if there is one. This waits for the first load of a world file, and never for a later one.
    pub(super) fn terrain(&mut self) -> Option<Arc<Terrain>> {
        self.follow_world_file();
        if !self.requested.1 {
            self.finish_load();
        }
        self.terrain.clone()
    }

    pub(super) fn finish_load(&mut self) {
        if let Some(load) = self.load.take() {
            self.accept(load.wait());
        }
    }

    pub(super) fn poll_load(&mut self, deadline: Instant) {
        self.follow_world_file();
        if let Some(loaded) = self.load.as_mut().and_then(|load| load.poll(deadline)) {
            self.load = None;
            self.accept(loaded);
        } else if self.load.is_none() && self.reload_on_save && self.watch.poll() {
            self.reload();
        }
    }

    pub(super) fn follow_world_file(&mut self) {
        if self.requested.0 != self.world_file {
            (self.requested, self.watch) = ((self.world_file.clone(), false), Default::default());
            self.reload();
            if self.world_file.is_empty() {
                (self.view, self.offered, self.physics, self.terrain) = (None, None, None, None);
            }
            self.base_mut().update_configuration_warnings();
        }
    }

    fn accept(&mut self, Loaded { world, warnings, files }: Loaded) {
        (self.requested.1, self.watch) = (true, Watch::new(files));
        warnings.iter().for_each(|warning| godot_warn!("seamkit: {warning}"));
        match world {
            Ok(world) => {
                let terrain = Arc::new(Terrain::new(world));
                self.physics.iter_mut().for_each(|physics| physics.reset(terrain.clone()));
                self.keeping_bodies_above(|this| this.terrain = Some(terrain));
                (self.offered, self.was_settled) = (None, false);
                self.edits.clear();
                self.emit_later("world_loaded", &[]);
            }
            Err(message) => {
                godot_error!("seamkit: {message}");
                self.emit_later("load_failed", &[message.to_variant()]);
            }
        }
    }

    /// A script can then await a signal even if its own query has brought that about.
    pub(super) fn emit_later(&mut self, signal: &str, arguments: &[Variant]) {
        let arguments = [&[signal.to_variant()], arguments].concat();
        self.base_mut().call_deferred("emit_signal", &arguments);
    }

    /// Makes a change to the ground, and lifts the bodies that it would have buried.
    pub(super) fn keeping_bodies_above<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let clearance = |this: &Self, node: &Gd<Node3D>| {
            let [x, y, z] = this.frame.to_world(node.get_global_position());
            Some(y - this.terrain.as_ref()?.height(x, z).ok()??)
        };
        let bodies = self.asking_bodies().into_iter().filter(|node| node.is_class("PhysicsBody3D"));
        let before =
            Vec::from_iter(bodies.filter_map(|node| Some((clearance(self, &node).filter(|&it| it > -SUNK)?, node))));
        let result = change(self);
        for (before, mut node) in before {
            let lift = clearance(self, &node).map_or(0.0, |now| before.min(CLEARANCE) - now);
            if lift > 0.0 {
                let position = node.get_global_position() + Vector3::UP * (lift + LIFT) as f32;
                let _unbound = self.base_mut();
                shift::place(&mut node, position);
            }
        }
        result
    }
}
