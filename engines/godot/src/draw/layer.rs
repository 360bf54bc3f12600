//! A chunk's instances of a layer, as copies of the game's own scene.

use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;
use seamkit::Instance;

use crate::frame;

/// The parent of the copies. It is hidden and inert until it is shown. Dropping it frees them.
pub(super) struct LayerNodes {
    parent: Gd<Node3D>,
    scene: Gd<PackedScene>,
    missing: Vec<Instance>,
}

impl LayerNodes {
    pub(super) fn new(terrain: &mut Gd<Node3D>, scene: Gd<PackedScene>, instances: Vec<Instance>) -> LayerNodes {
        let mut parent = Node3D::new_alloc();
        parent.set_as_top_level(true);
        terrain.add_child_ex(&parent).internal(InternalMode::BACK).done();
        let mut nodes = LayerNodes { parent, scene, missing: instances };
        nodes.set_shown(false);
        nodes
    }

    /// Makes the next copy, and says whether one was missing.
    pub(super) fn add_next(&mut self) -> bool {
        let Some(instance) = self.missing.pop().filter(|_| self.parent.is_instance_valid()) else { return false };
        if let Some(mut node) = self.scene.try_instantiate_as::<Node3D>() {
            let ([r, g, b], own) = (instance.tint.channels(), node.get_transform());
            node.set_transform(frame::transform(instance.position, instance.rotation, instance.scale) * own);
            node.set_meta("seamkit_id", &(instance.id as i64).to_variant());
            node.set_meta("seamkit_tint", &Color::from_rgba8(r, g, b, 255).to_variant());
            self.parent.add_child(&node);
        }
        true
    }

    pub(super) fn place(&mut self, corner: Transform3D) {
        if self.parent.is_instance_valid() {
            self.parent.set_transform(corner);
            self.parent.reset_physics_interpolation();
        }
    }

    pub(super) fn set_shown(&mut self, is_shown: bool) {
        if self.parent.is_instance_valid() {
            self.parent.set_visible(is_shown);
            self.parent.set_process_mode(if is_shown { ProcessMode::INHERIT } else { ProcessMode::DISABLED });
        }
    }
}

impl Drop for LayerNodes {
    fn drop(&mut self) {
        if self.parent.is_instance_valid() {
            self.parent.queue_free();
        }
    }
}
