//! Trees, rocks and ground cover, as multimeshes.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::{Mesh, Shader};
use godot::prelude::*;
use seamkit::props::{PropImage, PropPart};
use seamkit::scene::{Batch, BatchKind, PropInstance};

use super::multimesh::{Contents, Multimesh, Spares, capacity_for};
use super::resources::{Resources, byte_image, shader};
use super::surface::Surface;
use crate::frame;

/// A [`Batch`] that is ready for the server.
pub(super) struct Props {
    pub(super) batch: Batch,
    /// Each instance's three rows of a transform; its `COLOR`, whose alpha is its depth; and its tint and its limit.
    buffer: Vec<[[f32; 4]; 5]>,
    count: usize,
    /// Those of its parts, if it is the first batch of its mesh.
    pub(super) surfaces: Option<Vec<Option<Surface>>>,
}

impl Props {
    pub(super) fn of(mut batch: Batch, is_new: bool) -> Props {
        let rows = |PropInstance { position, scale, rotation, tint: [r, g, b], limit, depth }| {
            let basis = frame::transform(position, rotation, scale).basis;
            let [x, y, z] = [0, 1, 2].map(|n| [basis.rows[n].x, basis.rows[n].y, basis.rows[n].z, position[n]]);
            [x, y, z, [1.0, 1.0, 1.0, depth], [r, g, b, limit]]
        };
        let count = batch.instances.len();
        let mut buffer = Vec::from_iter(std::mem::take(&mut batch.instances).into_iter().map(rows));
        buffer.resize(capacity_for(count), Default::default());
        Props { surfaces: is_new.then(|| surfaces_of(&batch)), batch, buffer, count }
    }

    /// A multimesh of one of seamkit's own meshes.
    pub(super) fn make(&self, mesh: Rc<PropMesh>, spares: &mut Spares, scenario: Rid) -> Multimesh {
        let [least, most] = self.batch.bounds.map(Vector3::from_array);
        let (rows, count, has_shadow) = (self.buffer.as_flattened(), self.count, self.batch.has_shadow);
        let bounds = Aabb::new(least, most - least);
        spares.fill(Contents { mesh: mesh.rid, owner: mesh, rows, count, bounds, has_shadow }, scenario)
    }

    /// A multimesh of the game's mesh. It has no colours, which the game's material might take for its own.
    pub(super) fn make_with(&self, mesh: &Gd<Mesh>, spares: &mut Spares, scenario: Rid) -> Multimesh {
        let rows = &Vec::from_iter(self.buffer.iter().flat_map(|&[x, y, z, _, custom]| [x, y, z, custom]));
        let (count, has_shadow, own) = (self.count, self.batch.has_shadow, mesh.get_aabb());
        let reach = own.position.abs().coord_max(own.end().abs()).length();
        let around = |&[x, y, z, ..]: &[[f32; 4]; 5]| {
            Aabb::new(Vector3::new(x[3], y[3], z[3]), Vector3::ZERO)
                .grow(reach * Vector3::new(x[0], y[0], z[0]).length())
        };
        let bounds = self.buffer[..count].iter().map(around).reduce(Aabb::merge).unwrap_or_default();
        spares.fill(
            Contents { mesh: mesh.get_rid(), owner: Rc::new(mesh.clone()), rows, count, bounds, has_shadow },
            scenario,
        )
    }
}

fn surfaces_of(batch: &Batch) -> Vec<Option<Surface>> {
    batch.parts().iter().map(Surface::of_part).collect()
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

    pub(super) fn of(&mut self, batch: &Batch, surfaces: Option<Vec<Option<Surface>>>) -> Rc<PropMesh> {
        let key = (batch.mesh_key, batch.kind == BatchKind::FarTrees);
        if let Some(mesh) = self.meshes.get(&key) {
            return mesh.clone();
        }
        let (mut resources, mut textures) = (Resources::default(), Vec::new());
        let surfaces = surfaces.unwrap_or_else(|| surfaces_of(batch));
        let parts = Vec::from_iter(batch.parts().iter().zip(surfaces).filter_map(|(part, surface)| {
            let texture = part.image.as_ref().map(|image| self.texture(image));
            textures.extend(texture.clone());
            Some((surface?, self.material(batch, part, texture.as_deref(), &mut resources)))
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
