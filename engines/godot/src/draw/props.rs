//! Trees, rocks and ground cover, as multimeshes.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::rendering_server::MultimeshTransformFormat;
use godot::classes::{Mesh, RenderingServer, Shader};
use godot::prelude::*;
use seamkit::scene::{Batch, BatchKind, PropInstance};
use seamkit::{PropImage, PropPart};

use super::resources::{Resources, byte_image, shader};
use super::surface::Surface;
use crate::frame;

/// A [`Batch`] that is ready for the server.
pub(super) struct Props {
    pub(super) batch: Batch,
    /// Each instance's three rows of a transform; its `COLOR`, whose alpha is its depth; and its tint and its limit.
    buffer: Vec<[[f32; 4]; 5]>,
}

impl Props {
    pub(super) fn of(mut batch: Batch) -> Props {
        let rows = |PropInstance { position, scale, rotation, tint: [r, g, b], limit, depth }| {
            let basis = frame::transform(position, rotation, scale).basis;
            let [x, y, z] = [0, 1, 2].map(|n| [basis.rows[n].x, basis.rows[n].y, basis.rows[n].z, position[n]]);
            [x, y, z, [1.0, 1.0, 1.0, depth], [r, g, b, limit]]
        };
        Props { buffer: std::mem::take(&mut batch.instances).into_iter().map(rows).collect(), batch }
    }

    /// A multimesh of one of seamkit's own meshes.
    pub(super) fn make(&self, mesh: &PropMesh, resources: &mut Resources) -> Rid {
        let [least, most] = self.batch.bounds.map(Vector3::from_array);
        let bounds = Some(Aabb::new(least, most - least));
        self.multimesh(mesh.rid, bounds, self.buffer.as_flattened(), resources)
    }

    /// A multimesh of the game's mesh. It has no colours, which the game's material might take for its own.
    pub(super) fn make_with(&self, mesh: &Gd<Mesh>, resources: &mut Resources) -> Rid {
        let rows = Vec::from_iter(self.buffer.iter().flat_map(|&[x, y, z, _, custom]| [x, y, z, custom]));
        self.multimesh(mesh.get_rid(), None, &rows, resources)
    }

    fn multimesh(&self, mesh: Rid, bounds: Option<Aabb>, rows: &[[f32; 4]], resources: &mut Resources) -> Rid {
        let (mut server, count) = (RenderingServer::singleton(), self.buffer.len());
        let multimesh = server.multimesh_create();
        (server.multimesh_allocate_data_ex(multimesh, count as i32, MultimeshTransformFormat::TRANSFORM_3D))
            .color_format(rows.len() == 5 * count)
            .custom_data_format(true)
            .done();
        // With bounds of its own, the server does not go through the instances.
        if let Some(bounds) = bounds {
            server.multimesh_set_custom_aabb(multimesh, bounds);
        }
        server.multimesh_set_mesh(multimesh, mesh);
        server.multimesh_set_buffer(multimesh, &PackedFloat32Array::from(rows.as_flattened()));
        resources.keep(multimesh)
    }
}

/// One level of one variant of a prop, with its materials.
pub(super) struct PropMesh {
    rid: Rid,
    _resources: Resources,
    _textures: Vec<Rc<PropTexture>>,
}

struct PropTexture {
    rid: Rid,
    image: Arc<PropImage>,
    _resources: Resources,
}

/// Makes each mesh and each texture once.
pub(super) struct PropMeshes {
    meshes: HashMap<(u64, bool), Rc<PropMesh>>,
    textures: Vec<Rc<PropTexture>>,
    view: Rid,
    /// By whether a part is foliage, and then by whether it has an image.
    shaders: [[Gd<Shader>; 2]; 2],
}

impl PropMeshes {
    /// `view` is the texture of `view.gdshaderinc`.
    pub(super) fn new(view: Rid) -> Result<PropMeshes, String> {
        let shaders = [[shader("prop")?, shader("prop_image")?], [shader("foliage")?, shader("foliage_image")?]];
        Ok(PropMeshes { meshes: HashMap::new(), textures: Vec::new(), view, shaders })
    }

    pub(super) fn of(&mut self, batch: &Batch) -> Rc<PropMesh> {
        let key = (batch.mesh_key, batch.kind == BatchKind::FarTrees);
        if let Some(mesh) = self.meshes.get(&key) {
            return mesh.clone();
        }
        let (mut resources, mut textures) = (Resources::default(), Vec::new());
        let parts = Vec::from_iter(batch.parts().iter().filter_map(|part| {
            let texture = part.image.as_ref().map(|image| self.texture(image));
            textures.extend(texture.clone());
            Some((Surface::of_part(part)?, self.material(batch, part, texture.as_deref(), &mut resources)))
        }));
        let rid = resources.mesh(&Vec::from_iter(parts.iter().map(|(surface, material)| (surface, *material))));
        self.meshes.entry(key).or_insert(Rc::new(PropMesh { rid, _resources: resources, _textures: textures })).clone()
    }

    /// Frees what no piece shows.
    pub(super) fn prune(&mut self) {
        self.meshes.retain(|_, mesh| Rc::strong_count(mesh) > 1);
        self.textures.retain(|texture| Rc::strong_count(texture) > 1);
    }

    fn material(
        &self,
        batch: &Batch,
        part: &PropPart,
        texture: Option<&PropTexture>,
        resources: &mut Resources,
    ) -> Rid {
        let mut parameters = vec![
            ("view", self.view.to_variant()),
            ("is_tinted", part.is_tinted.to_variant()),
            ("is_cover", (batch.kind == BatchKind::Cover).to_variant()),
            ("is_far", (batch.kind == BatchKind::FarTrees).to_variant()),
            ("prop_size", batch.prop.size().to_variant()),
        ];
        if let Some(texture) = texture {
            parameters
                .extend([("image", texture.rid.to_variant()), ("cutout", part.cutout.unwrap_or(0.0).to_variant())]);
        }
        resources.material(&self.shaders[usize::from(part.is_foliage)][usize::from(texture.is_some())], &parameters)
    }

    fn texture(&mut self, image: &Arc<PropImage>) -> Rc<PropTexture> {
        self.textures.iter().find(|it| Arc::ptr_eq(&it.image, image)).cloned().unwrap_or_else(|| {
            let (mut resources, mut pixels) = (Resources::default(), byte_image(image.size, &image.pixels));
            pixels.generate_mipmaps();
            let texture =
                Rc::new(PropTexture { rid: resources.texture(&pixels), image: image.clone(), _resources: resources });
            self.textures.push(texture.clone());
            texture
        })
    }
}
