//! The JSON of a GLB, written an item at a time.
//!
//! Each accessor has a buffer view of the same index: first those of the index lists, then four for each mesh, then
//! four for each group of GPU instances, and then those that are [`textured`](super::textured). Images come last.

use std::collections::BTreeMap;
use std::io::{self, Write};

use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Asset, Buffer, Index, Material, Mesh};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::scatter::{ATTRIBUTES, Instances, Objects};
use super::{ATTRIBUTE_BYTES, Glb, IndexList, Part};
use crate::files::Spool;
use crate::json::number;
use crate::scene::Kind;

pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const LEVELS: &str = "MSFT_lod";

pub(super) fn write<const FULL: bool>(out: &mut impl Write, glb: &mut Glb<impl Spool>) -> io::Result<()> {
    out.write_all(br#"{"asset":"#)?;
    serde_json::to_writer(&mut *out, &Asset { generator: Some("seamkit".into()), ..Asset::default() })?;
    let extensions = [(INSTANCING, instances(glb).count()), (LEVELS, glb.levels.len())];
    array(out, "extensionsUsed", extensions.into_iter().filter(|&(_, uses)| uses > 0).map(|(name, _)| name))?;
    out.write_all(br#","scene":0"#)?;
    let extras = json!({ "origin": glb.frame.origin.origin().metres().map(number) });
    array(out, "scenes", [json!({ "nodes": Json::from_iter(0..glb.roots.len()), "extras": extras })])?;
    for (n, node) in glb.nodes().enumerate() {
        out.write_all(if n == 0 { br#","nodes":["# } else { b"," })?;
        serde_json::to_writer(&mut *out, &node)?;
    }
    glb.store.pour_nodes(out)?;
    out.write_all(b"]")?;

    let Glb { parts, lists, store, textured, .. } = &*glb;
    let is_used = |&kind: &Kind| (0..parts.len()).any(|n| parts[n].kind == kind && !(FULL && textured.has_material(n)));
    let kinds = Vec::from_iter(Kind::ALL.into_iter().filter(is_used));
    let first_accessor = |part: usize| lists.len() + ATTRIBUTE_BYTES.len() * part;
    let plain = first_accessor(parts.len()) + ATTRIBUTES.len() * instances(glb).count();
    let mut next = 0;
    let meshes = parts.chunk_by(|a, b| a.mesh == b.mesh).map(|own| {
        let (name, extras) = (Some(own[0].name.clone()), if FULL { textured.extras(next) } else { None });
        let mut primitives = Vec::new();
        for part in own {
            let mut primitive = primitive(part, first_accessor(next), &kinds);
            if FULL {
                textured.amend(next, &mut primitive, [plain, kinds.len()]);
            }
            primitives.push(primitive);
            next += 1;
        }
        Mesh { name, primitives, weights: None, extensions: None, extras }
    });
    array(out, "meshes", meshes)?;
    let materials = kinds.iter().map(|&kind| material(kind));
    if FULL {
        let own = textured.materials.iter().map(AnyMaterial::Textured);
        array(out, "materials", materials.map(|it| AnyMaterial::Plain(it.into())).chain(own))?;
        textured.write(out, plain)?;
    } else {
        array(out, "materials", materials)?;
    }
    let accessors = lists.iter().map(index_accessor).chain(parts.iter().flat_map(vertex_accessors));
    let accessors = accessors.chain(instances(glb).flat_map(instance_accessors));
    let viewed = |(n, it): (usize, Accessor)| Accessor { buffer_view: Some(index(n)), ..it };
    let views = lists.iter().map(index_view).chain(parts.iter().flat_map(vertex_views));
    let views = views.chain(instances(glb).flat_map(instance_views));
    if FULL {
        let (attributes, images) = (textured.attributes.iter(), textured.images.iter());
        array(out, "accessors", accessors.chain(attributes.clone().map(|it| it.0.clone())).enumerate().map(viewed))?;
        array(out, "bufferViews", views.chain(attributes.map(|it| &it.1).chain(images.map(|it| &it.0)).cloned()))?;
    } else {
        array(out, "accessors", accessors.enumerate().map(viewed))?;
        array(out, "bufferViews", views)?;
    }
    let length = store.buffer_bytes;
    let buffer = Buffer { byte_length: length.into(), name: None, uri: None, extensions: None, extras: None };
    array(out, "buffers", (length > 0).then_some(buffer))?;
    out.write_all(b"}")
}

#[derive(Serialize)]
#[serde(untagged)]
enum AnyMaterial<'a> {
    Plain(Box<Material>),
    Textured(&'a Json),
}

fn instances<S>(glb: &Glb<S>) -> impl Iterator<Item = &Instances> {
    glb.groups.iter().filter_map(|group| match &group.objects {
        Objects::Instanced(instances) => Some(instances),
        Objects::Nodes(_) => None,
    })
}

/// glTF allows no empty array, so one is left out.
pub(super) fn array(out: &mut impl Write, key: &str, items: impl IntoIterator<Item: Serialize>) -> io::Result<()> {
    let mut items = items.into_iter().peekable();
    if items.peek().is_none() {
        return Ok(());
    }
    write!(out, ",\"{key}\":")?;
    Ok(serde::Serializer::collect_seq(&mut serde_json::Serializer::new(out), items)?)
}

pub(super) fn index<T>(n: usize) -> Index<T> {
    Index::new(n as u32)
}

fn primitive(part: &Part, first_accessor: usize, kinds: &[Kind]) -> Primitive {
    let semantics = [Semantic::Positions, Semantic::Normals, Semantic::Colors(0), Semantic::TexCoords(0)].map(Valid);
    let mut attributes = BTreeMap::new();
    attributes.extend(semantics.into_iter().zip((first_accessor..).map(index)));
    Primitive {
        attributes,
        indices: Some(index(part.list)),
        material: kinds.iter().position(|&kind| kind == part.kind).map(index),
        mode: Valid(Mode::Triangles),
        targets: None,
        extensions: None,
        extras: None,
    }
}

fn material(kind: Kind) -> Material {
    Material {
        name: Some(kind.material().into()),
        alpha_mode: Valid(if kind.opacity() < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque }),
        double_sided: kind == Kind::Water,
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor([1.0, 1.0, 1.0, kind.opacity()]),
            metallic_factor: StrengthFactor(0.0),
            roughness_factor: StrengthFactor(kind.roughness()),
            ..PbrMetallicRoughness::default()
        },
        ..Material::default()
    }
}

fn index_accessor(list: &IndexList) -> Accessor {
    accessor(list.count, if list.width == 2 { ComponentType::U16 } else { ComponentType::U32 }, Type::Scalar)
}

fn vertex_accessors(part: &Part) -> [Accessor; 4] {
    let [min, max] = part.bounds.map(|corner| Some(corner.to_vec().into()));
    let vectors = accessor(part.vertices, ComponentType::F32, Type::Vec3);
    let colours = Accessor { normalized: true, ..accessor(part.vertices, ComponentType::U16, Type::Vec4) };
    [
        Accessor { min, max, ..vectors.clone() },
        vectors,
        colours,
        accessor(part.vertices, ComponentType::F32, Type::Vec2),
    ]
}

fn instance_accessors(group: &Instances) -> [Accessor; 4] {
    let shape = |floats| if floats == 4 { Type::Vec4 } else { Type::Vec3 };
    ATTRIBUTES.map(|(_, floats)| accessor(group.count, ComponentType::F32, shape(floats)))
}

pub(super) fn accessor(count: u64, component: ComponentType, shape: Type) -> Accessor {
    Accessor {
        buffer_view: None,
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(shape),
        min: None,
        max: None,
        normalized: false,
        sparse: None,
        name: None,
        extensions: None,
        extras: None,
    }
}

fn index_view(list: &IndexList) -> View {
    view(list.offset, list.count * list.width, Target::ElementArrayBuffer)
}

fn vertex_views(part: &Part) -> [View; 4] {
    [0, 1, 2, 3].map(|n| {
        let before: u64 = ATTRIBUTE_BYTES[..n].iter().sum();
        view(part.offset + before * part.vertices, ATTRIBUTE_BYTES[n] * part.vertices, Target::ArrayBuffer)
    })
}

fn instance_views(group: &Instances) -> [View; 4] {
    let mut end = group.offset;
    ATTRIBUTES.map(|(_, floats)| {
        let length = 4 * floats * group.count;
        end += length;
        View { target: None, ..view(end - length, length, Target::ArrayBuffer) }
    })
}

pub(super) fn view(offset: u64, length: u64, target: Target) -> View {
    View {
        buffer: index(0),
        byte_offset: Some(offset.into()),
        byte_length: length.into(),
        byte_stride: None,
        target: Some(Valid(target)),
        name: None,
        extensions: None,
        extras: None,
    }
}
