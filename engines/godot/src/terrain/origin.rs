//! The moving origin.

use godot::prelude::*;
use seamkit::Footing;

use super::SeamkitTerrain;
use crate::frame::Frame;
use crate::shift;

/// A teleported node starts so many metres above the ground.
const DROP: f64 = 0.05;

#[godot_api(secondary)]
impl SeamkitTerrain {
    /// The position in the scene of a place in the world, in metres.
    #[func]
    fn to_scene(&self, world_x: f64, world_z: f64, #[opt(default = 0.0)] height: f64) -> Vector3 {
        self.frame.to_scene([world_x, height, world_z])
    }

    /// The world's x, in metres, of a position in the scene. It is what a saved game should hold.
    #[func]
    fn get_world_x(&self, position: Vector3) -> f64 {
        self.frame.to_world(position)[0]
    }

    /// The world's z, in metres, of a position in the scene. It is what a saved game should hold.
    #[func]
    fn get_world_z(&self, position: Vector3) -> f64 {
        self.frame.to_world(position)[2]
    }

    /// Moves the origin to within 32 m of a position in the scene, and moves the scene's nodes so that each stays where
    /// it is in the world. The terrain's ancestors and the group `seamkit_fixed` are not moved.
    #[func]
    fn shift_origin(&mut self, position: Vector3) {
        if position.is_finite() {
            self.shift_to(Frame::near(self.frame.to_world(position)));
        } else {
            godot_error!("seamkit: cannot shift the origin to {position}");
        }
    }

    /// Shifts the origin to a place in the world, and stands a node on the nearest dry, level ground there, or failing
    /// that on the ground or the water. It does nothing and returns false if there is no ground.
    #[func]
    fn teleport(&mut self, mut node: Gd<Node3D>, world_x: f64, world_z: f64) -> bool {
        let place = self.ask(|terrain| match terrain.spawn_point(world_x, world_z, Footing::default())? {
            None => Ok(terrain
                .probe(world_x, world_z)?
                .map(|it| [world_x, it.water_level().unwrap_or(it.height()), world_z])),
            place => Ok(place),
        });
        let Some([x, y, z]) = place.filter(|_| node.is_inside_tree()) else { return false };
        self.shift_to(Frame::near([x, y, z]));
        let position = self.frame.to_scene([x, y + DROP, z]);
        let unbound = self.base_mut();
        shift::place(&mut node, position);
        drop(unbound);
        self.update_colliders(Some(std::time::Instant::now()));
        true
    }
}

impl SeamkitTerrain {
    pub(super) fn follow_viewpoint(&mut self) {
        let viewpoint = self.eye().filter(|_| self.origin_shift_distance > 0.0);
        let next = viewpoint.and_then(|it| self.frame.0.following(it.to_array(), self.origin_shift_distance));
        // Peers that each moved their own origin would misplace the positions that they send each other.
        let peer = || self.base().get_multiplayer()?.get_multiplayer_peer();
        if let Some(next) = next.filter(|_| peer().is_none_or(|it| it.is_class("OfflineMultiplayerPeer"))) {
            self.shift_to(Frame(next));
        }
    }

    fn shift_to(&mut self, next: Frame) {
        let shift = Vector3::from_array(self.frame.0.shift_to(next.0));
        if shift != Vector3::ZERO {
            self.set_frame(next);
            let mut base = self.base_mut();
            if base.is_inside_tree() {
                shift::shift_scene(&base, shift);
            }
            base.emit_signal("origin_shifted", &[shift.to_variant()]);
        }
    }

    pub(super) fn set_frame(&mut self, frame: Frame) {
        let ([x, _, z], layers) = (frame.0.metres(), self.layers());
        (self.frame, self.origin) = (frame, Vector2i::new(x as i32, z as i32));
        self.physics.iter_mut().for_each(|physics| physics.place(frame, layers));
        if self.view.is_some() {
            let placing = self.placing();
            self.with_view(|view, _| view.place(placing));
        }
    }
}
