//! Trees, rocks and ground cover.
//!
//! An entity for each instance would be hundreds of thousands of entities. So a mesh holds many copies of a prop's part,
//! and its entity's `MeshTag` says which instances the vertex stage moves them to.

use std::hash::Hash;
use std::sync::{Arc, Weak};

use bevy::asset::StrongHandle;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;
use seamkit::props::PropPart;
use seamkit::scene::{Batch, BatchKind};

use super::ground::triangles;
use super::instances::{PAGE_BITS, Run};
use super::materials::{COLOUR_AND_COPY, PropMaterial};
use super::{Uploader, images};
use crate::piece::{Spawner, spawner};

/// The most vertices of a mesh that has several copies. More would mean fewer entities, but more memory.
const MOST_VERTICES: usize = 1 << 17;
/// A tag has the count of its instances, less one, above the index of the first.
const MOST_COPIES: usize = 1 << (u32::BITS - PAGE_BITS);

/// Keeps an entity's instances in their page.
#[derive(Component)]
struct Holds {
    _run: Arc<Run>,
}

/// The assets that batches have in common, for as long as any batch has them.
#[derive(Default)]
pub(super) struct SharedAssets {
    /// By the batch's key, the part and the number of copies.
    meshes: Cache<(u64, usize, usize)>,
    /// By the address of the source, which the `Weak` keeps from being used again.
    images: Cache<usize>,
    sources: Vec<Weak<seamkit::props::PropImage>>,
    materials: Cache<(AssetId<ShaderBuffer>, Option<AssetId<Image>>, [u32; 4])>,
}

struct Cache<K>(HashMap<K, Weak<StrongHandle>>);

pub(super) fn spawners(batch: &Batch, shared: &mut SharedAssets, uploader: &Uploader) -> Vec<Spawner> {
    let bounds = Aabb::from_min_max(batch.bounds[0].into(), batch.bounds[1].into());
    let (server, mut all) = (&uploader.server, Vec::new());
    for instances in batch.instances.chunks(MOST_COPIES) {
        let run = Arc::new(uploader.instances.store(instances, server));
        for (number, part) in batch.parts().iter().enumerate().filter(|(_, part)| !part.indices.is_empty()) {
            let material = shared.material(part, batch.kind, &run.page, uploader);
            let most = 1 << (MOST_VERTICES / part.positions.len()).clamp(1, MOST_COPIES).ilog2();
            for first in (0..instances.len()).step_by(most) {
                let count = most.min(instances.len() - first);
                let copies = count.next_power_of_two();
                let mesh = shared.meshes.get((batch.mesh_key, number, copies), || server.add(copies_of(part, copies)));
                let tag = MeshTag((count as u32 - 1) << PAGE_BITS | (run.first() + first as u32));
                let holds = Holds { _run: run.clone() };
                let props = (Mesh3d(mesh), MeshMaterial3d(material.clone()), tag, (bounds, NoAutoAabb), holds);
                all.push(match batch.has_shadow {
                    true => spawner(Transform::IDENTITY, props),
                    false => spawner(Transform::IDENTITY, (props, NotShadowCaster)),
                });
            }
        }
    }
    all
}

impl SharedAssets {
    fn material(
        &mut self,
        part: &PropPart,
        kind: BatchKind,
        page: &Handle<ShaderBuffer>,
        Uploader { server, frame, .. }: &Uploader,
    ) -> Handle<PropMaterial> {
        let image = part.image.as_ref().map(|source| {
            self.images.get(Arc::as_ptr(source).addr(), || {
                if !self.sources.iter().any(|known| known.as_ptr() == Arc::as_ptr(source)) {
                    self.sources.push(Arc::downgrade(source));
                }
                server.add(images::of_prop(source))
            })
        });
        let kind = match kind {
            BatchKind::Scatter => 0.0,
            BatchKind::FarTrees => 1.0,
            BatchKind::Cover => 2.0,
        };
        let look = Vec4::new(kind, part.is_tinted.into(), part.is_foliage.into(), part.cutout.unwrap_or(0.0));
        let key = (page.id(), image.as_ref().map(Handle::id), look.to_array().map(f32::to_bits));
        self.materials
            .get(key, || server.add(PropMaterial { frame: frame.clone(), instances: page.clone(), image, look }))
    }
}

impl<K> Default for Cache<K> {
    fn default() -> Cache<K> {
        Cache(default())
    }
}

impl<K: Eq + Hash> Cache<K> {
    fn get<A: Asset>(&mut self, key: K, make: impl FnOnce() -> Handle<A>) -> Handle<A> {
        if let Some(known) = self.0.get(&key).and_then(Weak::upgrade) {
            return Handle::Strong(known);
        }
        self.0.retain(|_, known| known.strong_count() > 0);
        let handle = make();
        if let Handle::Strong(strong) = &handle {
            self.0.insert(key, Arc::downgrade(strong));
        }
        handle
    }
}

fn copies_of(part: &PropPart, copies: usize) -> Mesh {
    let vertices = part.positions.len() as u32;
    let indices = (0..copies as u32).flat_map(|copy| part.indices.iter().map(move |index| copy * vertices + index));
    let colours = (0..copies).flat_map(|copy| part.colours.iter().map(move |&[r, g, b]| [r, g, b, copy as f32]));
    let mesh = triangles(part.positions.repeat(copies), &Vec::from_iter(indices))
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, part.normals.repeat(copies))
        .with_inserted_attribute(COLOUR_AND_COPY, Vec::from_iter(colours));
    if part.uvs.is_empty() { mesh } else { mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, part.uvs.repeat(copies)) }
}
