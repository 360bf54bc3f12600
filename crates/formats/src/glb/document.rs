//! The JSON of a GLB, written an item at a time.
//!
//! Each accessor has a buffer view of the same index: first those of the index lists, then four for each mesh, then
//! four for each group of GPU instances.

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

pub(super) fn write(out: &mut impl Write, glb: &mut Glb<impl Spool>) -> io::Result<()> {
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

    let Glb { parts, lists, store, .. } = &*glb;
    let kinds = Vec::from_iter(Kind::ALL.into_iter().filter(|&kind| parts.iter().any(|part| part.kind == kind)));
    let first_accessors = (lists.len()..).step_by(ATTRIBUTE_BYTES.len());
    array(out, "meshes", parts.iter().zip(first_accessors).map(|(part, first)| mesh(part, first, &kinds)))?;
    array(out, "materials", kinds.iter().map(|&kind| material(kind)))?;
    let accessors = lists.iter().map(index_accessor).chain(parts.iter().flat_map(vertex_accessors));
    let accessors = accessors.chain(instances(glb).flat_map(instance_accessors));
    array(out, "accessors", accessors.enumerate().map(|(n, it)| Accessor { buffer_view: Some(index(n)), ..it }))?;
    let views = lists.iter().map(index_view).chain(parts.iter().flat_map(vertex_views));
    array(out, "bufferViews", views.chain(instances(glb).flat_map(instance_views)))?;
    let length = store.buffer_bytes;
    let buffer = Buffer { byte_length: length.into(), name: None, uri: None, extensions: None, extras: None };
    array(out, "buffers", (length > 0).then_some(buffer))?;
    out.write_all(b"}")
}

fn instances<S>(glb: &Glb<S>) -> impl Iterator<Item = &Instances> {
    glb.groups.iter().filter_map(|group| match &group.objects {
        Objects::Instanced(instances) => Some(instances),
        Objects::Nodes(_) => None,
    })
}

/// glTF allows no empty array, so one is left out.
fn array(out: &mut impl Write, key: &str, items: impl IntoIterator<Item: Serialize>) -> io::Result<()> {
    let mut items = items.into_iter().peekable();
    if items.peek().is_none() {
        return Ok(());
    }
    write!(out, ",\"{key}\":")?;
    Ok(serde::Serializer::collect_seq(&mut serde_json::Serializer::new(out), items)?)
}

fn index<T>(n: usize) -> Index<T> {
    Index::new(n as u32)
}

fn mesh(part: &Part, first_accessor: usize, kinds: &[Kind]) -> Mesh {
    let semantics = [Semantic::Positions, Semantic::Normals, Semantic::Colors(0), Semantic::TexCoords(0)].map(Valid);
    let mut attributes = BTreeMap::new();
    attributes.extend(semantics.into_iter().zip((first_accessor..).map(index)));
    let primitive = Primitive {
        attributes,
        indices: Some(index(part.list)),
        material: kinds.iter().position(|&kind| kind == part.kind).map(index),
        mode: Valid(Mode::Triangles),
        targets: None,
        extensions: None,
        extras: None,
    };
    Mesh { name: Some(part.name.clone()), primitives: vec![primitive], weights: None, extensions: None, extras: None }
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

fn accessor(count: u64, component: ComponentType, shape: Type) -> Accessor {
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

fn view(offset: u64, length: u64, target: Target) -> View {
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
