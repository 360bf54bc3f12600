//! Moves a scene's nodes when its origin moves.

use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{AnimatableBody3D, CollisionObject3D, PhysicsBody3D, PhysicsServer3D, Viewport, World3D};
use godot::prelude::*;

/// The group of the nodes that stay where they are, with their children.
const FIXED: &str = "seamkit_fixed";

/// Adds an offset to every node in the terrain's 3D world, except the terrain and its ancestors.
pub(crate) fn shift_scene(terrain: &Gd<Node3D>, offset: Vector3) {
    let (Some(root), Some(world)) = (terrain.get_tree().get_root(), terrain.get_world_3d()) else { return };
    let mut found = Found { terrain: terrain.clone().upcast(), world, moved: Vec::new(), solid: Vec::new() };
    found.search(root.upcast(), false);
    jump(&found.solid, || {
        for node in &mut found.moved {
            let position = node.get_global_position() + offset;
            node.set_global_position(position);
        }
    });
    found.moved.iter_mut().for_each(|node| node.reset_physics_interpolation());
}

/// Puts one node somewhere else, with no motion on the way.
pub(crate) fn place(node: &mut Gd<Node3D>, position: Vector3) {
    jump(node.clone().try_cast().ok().as_slice(), || node.set_global_position(position));
    node.reset_physics_interpolation();
}

/// A kinematic body would sweep to its new place during the next step, and fling what it touches. A static one jumps.
fn jump(solid: &[Gd<CollisionObject3D>], move_nodes: impl FnOnce()) {
    let mut server = PhysicsServer3D::singleton();
    let bodies = solid.iter().filter_map(|it| it.clone().try_cast::<PhysicsBody3D>().ok());
    let kinematic = Vec::from_iter(bodies.filter(|it| server.body_get_mode(it.get_rid()) == BodyMode::KINEMATIC));
    let animated = kinematic.iter().filter_map(|it| it.clone().try_cast::<AnimatableBody3D>().ok());
    let mut synced = Vec::from_iter(animated.filter(|it| it.is_sync_to_physics_enabled()));
    synced.iter_mut().for_each(|body| body.set_sync_to_physics(false));
    kinematic.iter().for_each(|body| server.body_set_mode(body.get_rid(), BodyMode::STATIC));
    move_nodes();
    solid.iter().for_each(|object| object.clone().force_update_transform());
    for body in &kinematic {
        server.body_set_mode(body.get_rid(), BodyMode::KINEMATIC);
        server.body_set_state(body.get_rid(), BodyState::TRANSFORM, &body.get_global_transform().to_variant());
    }
    synced.iter_mut().for_each(|body| body.set_sync_to_physics(true));
}

struct Found {
    terrain: Gd<Node>,
    world: Gd<World3D>,
    /// The nodes that no moved parent takes along.
    moved: Vec<Gd<Node3D>>,
    solid: Vec<Gd<CollisionObject3D>>,
}

impl Found {
    fn search(&mut self, node: Gd<Node>, is_parent_moved: bool) {
        let holds_terrain = node.is_ancestor_of(&self.terrain);
        let has_other_world = |viewport: Gd<Viewport>| viewport.find_world_3d().as_ref() != Some(&self.world);
        if node == self.terrain || !holds_terrain && node.clone().try_cast().is_ok_and(has_other_world) {
            return;
        }
        let spatial = node.clone().try_cast::<Node3D>().ok().filter(|_| !holds_terrain);
        if node.is_in_group(FIXED) && !holds_terrain {
            return;
        }
        if let Some(spatial) = &spatial {
            self.moved.extend((!is_parent_moved || spatial.is_set_as_top_level()).then(|| spatial.clone()));
            self.solid.extend(spatial.clone().try_cast().ok());
        }
        node.get_children().iter_shared().for_each(|child| self.search(child, spatial.is_some()));
    }
}
