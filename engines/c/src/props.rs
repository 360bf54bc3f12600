//! Instances that share a mesh.

use std::ffi::c_char;
use std::ptr;

use seamkit::scene::{self, Batch, BatchKind};

use crate::ground::Image;
use crate::mesh::Mesh;
use crate::owned::{Storage, first};
use crate::vector::{Float2, Float3, Float4};

/// Trees, rocks or ground cover that share a model and its level of detail: an instanced draw for each part.
#[repr(C)]
pub struct Props {
    /// It is the same for props with the same parts, so you need upload those only once. It may differ in another run.
    pub mesh_key: u64,
    /// The name of the scatter layer. For ground cover it is null.
    pub layer: *const c_char,
    /// How many parts the model has.
    pub part_count: usize,
    /// The triangles to draw for each instance, by what they are made of.
    pub parts: *const PropPart,
    /// How many instances there are: at least one.
    pub instance_count: usize,
    /// The instances.
    pub instances: *const PropInstance,
    /// The least corner of a box round all that it draws.
    pub least: Float3,
    /// The greatest corner of that box.
    pub greatest: Float3,
    /// How its instances shrink away with distance.
    pub kind: PropsKind,
    /// Whether it casts shadows.
    pub has_shadow: bool,
}

/// What an instance's `limit` means. Scale each by the distance from the camera to its foot, and none pops.
#[repr(u32)]
pub enum PropsKind {
    /// A chunk's scatter. Scale it by `1 - smoothstep(0.9 * limit, limit, distance)`.
    Scatter = 0,
    /// A far tile's trees. Scale them so too, with the distance on the map.
    FarTrees = 1,
    /// Ground cover. The limit is its rank, from 0 to 1: the higher that is, the nearer it vanishes.
    Cover = 2,
}

/// Triangles of one material. Their colour is the vertices', times the image's, times the tint if they take it.
#[repr(C)]
pub struct PropPart {
    /// Metres from the foot, with y up.
    pub mesh: Mesh,
    /// The place in the image of each vertex, with y down it. It is null without an image.
    pub uvs: *const Float2,
    /// sRGB and alpha, from the top row. It repeats.
    pub image: Image,
    /// The alpha, from 0 to 1, under which the image is a hole. With 0 it has none.
    pub cutout: f32,
    /// Whether an instance's tint colours it.
    pub is_tinted: bool,
    /// Whether it is thin, as leaves are: it shows from both sides, and wind may sway it.
    pub is_foliage: bool,
}

/// One instance, as 13 floats.
#[repr(C)]
pub struct PropInstance {
    /// Its foot, in metres.
    pub position: Float3,
    /// The factor on its size.
    pub scale: f32,
    /// A unit quaternion.
    pub rotation: Float4,
    /// Linear light.
    pub tint: Float3,
    /// See `SeamkitPropsKind`.
    pub limit: f32,
    /// The metres of water over its foot, or -1,000 on dry ground.
    pub depth: f32,
}

impl Props {
    pub(crate) fn of(batch: Batch, storage: &mut Storage) -> Props {
        // The parts are the model's own, which all of its batches share.
        storage.hold(batch.prop.clone());
        Props {
            mesh_key: batch.mesh_key,
            layer: batch.layer.as_ref().map_or(ptr::null(), |layer| storage.text(&layer.name)),
            part_count: batch.parts().len(),
            parts: storage.list(batch.parts().iter().map(PropPart::of)),
            instance_count: batch.instances.len(),
            instances: storage.list(batch.instances.into_iter().map(PropInstance::of)),
            least: batch.bounds[0].into(),
            greatest: batch.bounds[1].into(),
            kind: match batch.kind {
                BatchKind::Scatter => PropsKind::Scatter,
                BatchKind::FarTrees => PropsKind::FarTrees,
                BatchKind::Cover => PropsKind::Cover,
            },
            has_shadow: batch.has_shadow,
        }
    }
}

impl PropPart {
    fn of(part: &seamkit::props::PropPart) -> PropPart {
        PropPart {
            mesh: Mesh {
                vertex_count: part.positions.len(),
                positions: first(&part.positions).cast(),
                normals: first(&part.normals).cast(),
                colours: first(&part.colours).cast(),
                index_count: part.indices.len(),
                indices: first(&part.indices),
            },
            uvs: first(&part.uvs).cast(),
            image: part.image.as_ref().map_or_else(Image::default, |image| Image {
                width: image.size[0] as u32,
                height: image.size[1] as u32,
                layer_count: 1,
                bytes: first(&image.pixels).cast(),
            }),
            cutout: part.cutout.unwrap_or_default(),
            is_tinted: part.is_tinted,
            is_foliage: part.is_foliage,
        }
    }
}

impl PropInstance {
    fn of(scene::PropInstance { position, scale, rotation, tint, limit, depth }: scene::PropInstance) -> PropInstance {
        PropInstance { position: position.into(), scale, rotation: rotation.into(), tint: tint.into(), limit, depth }
    }
}
