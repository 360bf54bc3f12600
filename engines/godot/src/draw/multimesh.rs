//! Multimeshes with their instances. Hundreds are replaced each second, so the small ones are used again.

use std::any::Any;
use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::RenderingServer;
use godot::classes::rendering_server::{InstanceFlags, MultimeshTransformFormat, ShadowCastingSetting};
use godot::prelude::*;

use super::resources::Resources;

/// The largest capacity that is used again, and how many of each capacity wait for that.
const LARGEST_SPARE: usize = 256;
const MOST_SPARES: usize = 256;

/// The instances that a multimesh has room for, if it is to show so many.
pub(super) fn capacity_for(count: usize) -> usize {
    if count <= LARGEST_SPARE { count.next_power_of_two().max(8) } else { count }
}

/// A multimesh's capacity, and whether its instances have colours.
type Layout = (usize, bool);

/// What a multimesh is to show.
pub(super) struct Contents<'a> {
    pub(super) mesh: Rid,
    /// What keeps the mesh alive.
    pub(super) owner: Rc<dyn Any>,
    /// Four rows for each instance that there is room for, or five with a colour.
    pub(super) rows: &'a [[f32; 4]],
    pub(super) count: usize,
    pub(super) bounds: Aabb,
    pub(super) has_shadow: bool,
}

pub(super) struct Multimesh {
    pub(super) instance: Rid,
    rid: Rid,
    layout: Layout,
    _resources: Resources,
    owner: Option<Rc<dyn Any>>,
}

impl Multimesh {
    fn new(layout @ (capacity, has_colours): Layout, scenario: Rid) -> Multimesh {
        let (mut server, mut resources) = (RenderingServer::singleton(), Resources::default());
        let rid = resources.keep(server.multimesh_create());
        let data = server.multimesh_allocate_data_ex(rid, capacity as i32, MultimeshTransformFormat::TRANSFORM_3D);
        data.color_format(has_colours).custom_data_format(true).done();
        let instance = resources.instance(rid, scenario);
        // Global illumination takes no heed of layers, and so would see the spares.
        server.instance_geometry_set_flag(instance, InstanceFlags::USE_BAKED_LIGHT, false);
        Multimesh { instance, rid, layout, _resources: resources, owner: None }
    }
}

/// Hidden multimeshes that wait to be filled again.
#[derive(Default)]
pub(super) struct Spares(HashMap<Layout, Vec<Multimesh>>);

impl Spares {
    /// A hidden multimesh with these contents.
    pub(super) fn fill(&mut self, contents: Contents, scenario: Rid) -> Multimesh {
        let (mut server, capacity) = (RenderingServer::singleton(), capacity_for(contents.count));
        let layout = (capacity, contents.rows.len() == 5 * capacity);
        let mut it = self.0.get_mut(&layout).and_then(Vec::pop).unwrap_or_else(|| Multimesh::new(layout, scenario));
        // With bounds of its own, the server does not go through the instances.
        server.multimesh_set_custom_aabb(it.rid, contents.bounds);
        server.multimesh_set_mesh(it.rid, contents.mesh);
        server.multimesh_set_buffer(it.rid, &PackedFloat32Array::from(contents.rows.as_flattened()));
        server.multimesh_set_visible_instances(it.rid, contents.count as i32);
        let shadow = if contents.has_shadow { ShadowCastingSetting::ON } else { ShadowCastingSetting::OFF };
        server.instance_geometry_set_cast_shadows_setting(it.instance, shadow);
        it.owner = Some(contents.owner);
        it
    }

    /// Keeps a hidden multimesh, or frees it.
    pub(super) fn give_back(&mut self, multimesh: Multimesh) {
        if multimesh.layout.0 <= LARGEST_SPARE {
            let spares = self.0.entry(multimesh.layout).or_default();
            spares.extend((spares.len() < MOST_SPARES).then_some(multimesh));
        }
    }
}
