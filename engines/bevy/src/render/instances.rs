//! The instances of all props, in a few large buffers. Props then share their materials, and Bevy merges their draws.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_asset::{RenderAssets, prepare_assets};
use bevy::render::renderer::RenderQueue;
use bevy::render::storage::{GpuShaderBuffer, ShaderBuffer};
use bevy::render::{ExtractSchedule, Render, RenderApp, RenderSystems};
use offset_allocator::{Allocation, Allocator};
use seamkit::scene::PropInstance;

/// The bits of an instance's index in its page, as in `prop.wgsl`.
pub(super) const PAGE_BITS: u32 = 19;

/// `Instance` in `prop.wgsl`.
type Floats = [f32; 13];

#[derive(Resource, Clone, Default)]
pub(super) struct Instances(Arc<Mutex<Pages>>);

#[derive(Default)]
struct Pages {
    pages: Vec<(Handle<ShaderBuffer>, Allocator)>,
    unsent: Writes,
}

/// By their buffer and their first index in it.
#[derive(Resource, Default)]
struct Writes(BTreeMap<(AssetId<ShaderBuffer>, u32), Vec<Floats>>);

/// Instances that lie one after another in a page, until this is dropped.
pub(super) struct Run {
    pub page: Handle<ShaderBuffer>,
    allocation: Allocation,
    owner: Instances,
}

pub(super) fn plugin(app: &mut App) {
    let instances = Instances::default();
    app.insert_resource(instances.clone());
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        // Taken between frames, so that a run which was just dropped is not overwritten while it is still being drawn.
        let extract = move |mut writes: ResMut<Writes>| writes.0.append(&mut instances.lock().unsent.0);
        let send = send.in_set(RenderSystems::PrepareAssets).after(prepare_assets::<GpuShaderBuffer>);
        render_app.init_resource::<Writes>().add_systems(ExtractSchedule, extract).add_systems(Render, send);
    }
}

fn send(mut writes: ResMut<Writes>, buffers: Res<RenderAssets<GpuShaderBuffer>>, queue: Res<RenderQueue>) {
    writes.0.retain(|&(page, first), floats| {
        let Some(page) = buffers.get(page) else { return true };
        queue.write_buffer(&page.buffer, u64::from(first) * size_of::<Floats>() as u64, bytemuck::cast_slice(floats));
        false
    });
}

impl Instances {
    /// Stores at least one instance, and at most half a page of them.
    pub(super) fn store(&self, instances: &[PropInstance], server: &AssetServer) -> Run {
        let floats = |it: &PropInstance| {
            let ([x, y, z], [i, j, k, w], [r, g, b]) = (it.position, it.rotation, it.tint);
            [x, y, z, it.scale, i, j, k, w, r, g, b, it.limit, it.depth]
        };
        let (floats, count) = (instances.iter().map(floats).collect(), instances.len() as u32);
        let mut all = self.lock();
        let (page, allocation) = loop {
            if let Some(found) = all.pages.iter_mut().find_map(|(page, room)| Some((room.allocate(count)?, page))) {
                break (found.1.clone(), found.0);
            }
            let buffer = ShaderBuffer::with_size(size_of::<Floats>() << PAGE_BITS, RenderAssetUsages::default());
            all.pages.push((server.add(buffer), Allocator::new(1 << PAGE_BITS)));
        };
        all.unsent.0.insert((page.id(), allocation.offset), floats);
        Run { page, allocation, owner: self.clone() }
    }

    fn lock(&self) -> MutexGuard<'_, Pages> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Run {
    /// The index of its first instance in its page.
    pub(super) fn first(&self) -> u32 {
        self.allocation.offset
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let mut all = self.owner.lock();
        all.unsent.0.remove(&(self.page.id(), self.first()));
        if let Some((_, room)) = all.pages.iter_mut().find(|(page, _)| *page == self.page) {
            room.free(self.allocation);
        }
    }
}
