//! An FBX's geometries and nodes.

use std::io::{self, Seek, Write};

use glam::{DMat3, Quat};
use seamkit_contract::Instance;
use seamkit_world::Mesh;

use super::Role;
use super::head::INTEGER;
use super::node::Tree;
use super::node::Value::{Id, Int, Ints, Real, Reals, Text};

pub(super) const UV_SET: &str = "UVMap";
const LOD_GROUP: &str = "LodGroup";

/// A node's place within its parent.
#[derive(Clone, Copy)]
pub(super) struct Place {
    translation: [f64; 3],
    /// Degrees about x, then y, then z.
    rotation: [f64; 3],
    scale: f64,
}

impl Place {
    pub(super) fn at(translation: [f64; 3]) -> Place {
        Place { translation, rotation: [0.0; 3], scale: 1.0 }
    }

    pub(super) fn of(instance: &Instance) -> Place {
        let turn = DMat3::from_quat(Quat::from_array(instance.rotation).as_dquat().normalize());
        let [a, b, c] = turn.to_cols_array_2d();
        let x = libm::atan2(b[2], c[2]);
        let y = libm::atan2(-a[2], (a[0] * a[0] + a[1] * a[1]).sqrt());
        // z is found from x, so that the two still agree at a quarter turn about y, where neither is fixed alone.
        let (sin, cos) = libm::sincos(x);
        let z = libm::atan2(sin * c[0] - cos * b[0], cos * b[1] - sin * c[1]);
        let rotation = [x, y, z].map(|radians| radians * (180.0 / std::f64::consts::PI));
        Place { translation: instance.position.map(f64::from), rotation, scale: instance.scale.into() }
    }
}

/// `slots` has each triangle's place among the materials of the mesh's node, or one place for them all.
pub(super) fn geometry(
    tree: &mut Tree<impl Write + Seek>,
    id: i64,
    name: &str,
    mesh: &Mesh,
    uvs: &[[f32; 2]],
    slots: &[i32],
) -> io::Result<()> {
    let wide = |values: &[f32]| Vec::from_iter(values.iter().copied().map(f64::from));
    let corners = Vec::from_iter(mesh.indices.iter().map(|&index| index as i32));
    // A polygon's last index is stored inverted.
    let polygons = Vec::from_iter(corners.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, !c]));
    let rgba = mesh.colours.iter().flat_map(|colour| [colour.r, colour.g, colour.b, u8::MAX]);
    let colours = Vec::from_iter(rgba.map(|code| f64::from(code) / 255.0));
    let (normals, uvs) = (wide(mesh.normals.as_flattened()), wide(uvs.as_flattened()));

    tree.open("Geometry", &[Id(id), Text(&titled(name, "Geometry")), Text("Mesh")])?;
    tree.fields(&[
        ("GeometryVersion", Int(124)),
        ("Vertices", Reals(&wide(mesh.positions.as_flattened()))),
        ("PolygonVertexIndex", Ints(&polygons)),
    ])?;
    let indexed = ["ByPolygonVertex", "IndexToDirect"];
    let slot_mapping = if slots.len() == 1 { "AllSame" } else { "ByPolygon" };
    let elements = [
        ("LayerElementNormal", "", ["ByVertice", "Direct"], &[("Normals", Reals(&normals))][..]),
        ("LayerElementColor", "Color", indexed, &[("Colors", Reals(&colours)), ("ColorIndex", Ints(&corners))]),
        ("LayerElementUV", UV_SET, indexed, &[("UV", Reals(&uvs)), ("UVIndex", Ints(&corners))]),
        ("LayerElementMaterial", "", [slot_mapping, "IndexToDirect"], &[("Materials", Ints(slots))]),
    ];
    for (element, name, [mapping, reference], data) in elements {
        let layout = [
            ("Version", Int(101)),
            ("Name", Text(name)),
            ("MappingInformationType", Text(mapping)),
            ("ReferenceInformationType", Text(reference)),
        ];
        tree.group(element, &[Int(0)], &[&layout[..], data].concat())?;
    }
    tree.open("Layer", &[Int(0)])?;
    tree.fields(&[("Version", Int(100))])?;
    for (element, ..) in elements {
        tree.group("LayerElement", &[], &[("Type", Text(element)), ("TypedIndex", Int(0))])?;
    }
    tree.close()?;
    tree.close()
}

pub(super) fn model(
    tree: &mut Tree<impl Write + Seek>,
    id: i64,
    name: &str,
    place: Place,
    role: Role,
) -> io::Result<()> {
    let class = match role {
        Role::Group => "Null",
        Role::Levels => LOD_GROUP,
        Role::Mesh(_) => "Mesh",
    };
    tree.open("Model", &[Id(id), Text(&titled(name, "Model")), Text(class)])?;
    tree.fields(&[("Version", Int(232))])?;
    tree.properties(&[
        ("Lcl Translation", ["Lcl Translation", "", "A"], &place.translation.map(Real)),
        ("Lcl Rotation", ["Lcl Rotation", "", "A"], &place.rotation.map(Real)),
        ("Lcl Scaling", ["Lcl Scaling", "", "A"], &[Real(place.scale); 3]),
        // Without it, Autodesk's reader gives the node no mesh.
        ("DefaultAttributeIndex", INTEGER, &[Int(if role == Role::Group { -1 } else { 0 })]),
    ])?;
    tree.close()
}

/// What makes a node's children the levels of one mesh.
pub(super) fn lod_group(tree: &mut Tree<impl Write + Seek>, id: i64) -> io::Result<()> {
    tree.open("NodeAttribute", &[Id(id), Text(&titled("", "NodeAttribute")), Text(LOD_GROUP)])?;
    tree.properties(&[("WorldSpace", ["bool", "", ""], &[Int(1)])])?;
    tree.close()
}

/// An object's name with its class, as a binary file joins them.
pub(super) fn titled(name: &str, class: &str) -> String {
    format!("{name}\0\u{1}{class}")
}
