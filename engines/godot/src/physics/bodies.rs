//! The nodes that ask for colliders.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::{CharacterBody3D, PhysicalBone3D, PhysicsBody3D, RigidBody3D, World3D};
use godot::prelude::*;

/// The group of the nodes that ask by name.
const GROUP: &str = "seamkit_colliders";

/// Keeps a list of a tree's moving bodies, so that no tick has to search the tree.
pub(crate) struct Bodies {
    tree: Gd<SceneTree>,
    world: Gd<World3D>,
    moving: Rc<RefCell<BTreeSet<InstanceId>>>,
    on_added: Callable,
}

impl Bodies {
    pub(crate) fn new(mut tree: Gd<SceneTree>, world: Gd<World3D>) -> Bodies {
        let all = tree.get_root().map(|root| root.find_children_ex("*").type_("PhysicsBody3D").owned(false).done());
        let moving = Rc::new(RefCell::new(
            all.iter().flat_map(Array::iter_shared).filter_map(moving_id).collect::<BTreeSet<_>>(),
        ));
        let list = moving.clone();
        let on_added = Callable::from_fn("seamkit_node_added", move |arguments| {
            list.borrow_mut().extend(arguments.first().and_then(|node| moving_id(node.try_to().ok()?)));
        });
        tree.connect("node_added", &on_added);
        Bodies { tree, world, moving, on_added }
    }

    /// The members of the group, and the moving bodies whose mask has one of these layers.
    pub(crate) fn asking(&self, layers: u32) -> Vec<Gd<Node3D>> {
        let mut nodes = Vec::from_iter(
            self.tree.get_nodes_in_group(GROUP).iter_shared().filter_map(|it| it.try_cast::<Node3D>().ok()),
        );
        self.moving.borrow_mut().retain(|&id| {
            let body = Gd::<PhysicsBody3D>::try_from_instance_id(id).ok().filter(|body| body.is_inside_tree());
            let is_asking =
                |body: &Gd<PhysicsBody3D>| body.get_collision_mask() & layers != 0 && !body.is_in_group(GROUP);
            nodes.extend(body.clone().filter(is_asking).map(Gd::upcast));
            body.is_some()
        });
        nodes.retain(|node| node.get_world_3d().as_ref() == Some(&self.world));
        nodes
    }
}

impl Drop for Bodies {
    fn drop(&mut self) {
        if self.tree.is_instance_valid() {
            self.tree.disconnect("node_added", &self.on_added);
        }
    }
}

fn moving_id(node: Gd<Node>) -> Option<InstanceId> {
    let id = node.instance_id();
    let other = node.try_cast::<CharacterBody3D>().err().and_then(|it| it.try_cast::<RigidBody3D>().err());
    other.and_then(|it| it.try_cast::<PhysicalBone3D>().err()).is_none().then_some(id)
}
