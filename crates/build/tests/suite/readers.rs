//! OBJ, FBX and USDZ, read back with no code of their writers.

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Read};

use fbxcel::low::v7400::AttributeValue as Value;
use fbxcel::pull_parser::any::AnyParser;
use fbxcel::pull_parser::v7400::Event;
use fbxcel::pull_parser::v7400::attribute::loaders::DirectLoader;
use glam::{DQuat, DVec3, EulerRot};
use seamkit_contract::Colour;
use seamkit_formats::Format;

use crate::reader::{self, Exact, Node};

/// A file's ground and water, with UVs as glTF has them, and the first vertex of each of its scattered triangles.
#[derive(Default)]
pub(crate) struct Scene {
    pub nodes: Vec<Node>,
    pub scatter: Vec<DVec3>,
}

pub(crate) fn read(format: Format, bytes: &[u8]) -> Scene {
    match format {
        Format::Glb => Scene { nodes: reader::read(bytes), scatter: reader::scatter(bytes) },
        Format::Obj => obj(str::from_utf8(bytes).unwrap()),
        Format::Fbx => fbx(bytes),
        Format::Usdz => usdz(bytes),
        other => panic!("{other:?} holds no mesh"),
    }
}

/// A height is an `f32`, which text gives by its shortest digits.
fn exact(point: DVec3) -> Exact {
    let steps = point.with_y((point.y as f32).into()) * 65536.0;
    assert_eq!(steps.fract(), DVec3::ZERO, "{point}");
    steps.to_array().map(|steps| steps as i64)
}

fn floats<const N: usize>(values: &[f64]) -> Vec<[f32; N]> {
    values.as_chunks::<N>().0.iter().map(|vector| vector.map(|part| part as f32)).collect()
}

fn points(values: &[f64]) -> Vec<DVec3> {
    values.chunks(3).map(DVec3::from_slice).collect()
}

fn downward(uvs: &[f64]) -> Vec<[f32; 2]> {
    floats(uvs).into_iter().map(|[u, v]| [u, 1.0 - v]).collect()
}

fn linear(srgb: &[f64]) -> [f32; 3] {
    let [r, g, b] = [0, 1, 2].map(|channel| (srgb[channel] * 255.0).round() as u8);
    Colour { r, g, b }.linear()
}

fn numbers(text: &str) -> Vec<f64> {
    text.split([' ', ',', '(', ')', '/']).filter(|word| !word.is_empty()).map(|word| word.parse().unwrap()).collect()
}

fn obj(text: &str) -> Scene {
    let (mut scene, mut before) = (Scene::default(), [0; 3]);
    for object in text.split("\no ").skip(1) {
        let lines = |key: &'static str| object.lines().filter_map(move |line| line.strip_prefix(key));
        let [vertices, uvs, normals, faces] =
            ["v ", "vt ", "vn ", "f "].map(|key| Vec::from_iter(lines(key).flat_map(numbers)));
        let positions = Vec::from_iter(vertices.chunks(6).map(DVec3::from_slice));
        let material = lines("usemtl ").next().unwrap().split('_').next().unwrap();
        let index = |number: f64, list: usize| number as usize - 1 - before[list];
        if material == "scatter" {
            assert!(faces.chunks(2).all(|corner| index(corner[1], 2) < normals.len() / 3));
            scene.scatter.extend(faces.chunks(6).map(|face| positions[index(face[0], 0)]));
        } else {
            assert!(faces.chunks(3).all(|corner| (1..3).all(|n| index(corner[n], n) == index(corner[0], 0))));
            scene.nodes.push(Node {
                name: object.lines().next().unwrap().into(),
                material: material.into(),
                positions: positions.iter().copied().map(exact).collect(),
                normals: floats(&normals),
                colours: vertices.chunks(6).map(|vertex| linear(&vertex[3..])).collect(),
                uvs: downward(&uvs),
                triangles: faces.chunks(9).map(|face| [0, 3, 6].map(|n| index(face[n], 0))).collect(),
            });
        }
        before = [before[0] + positions.len(), before[1] + uvs.len() / 2, before[2] + normals.len() / 3];
    }
    scene
}

#[derive(Default)]
pub(crate) struct Record {
    pub name: String,
    pub values: Vec<Value>,
    pub children: Vec<Record>,
}

impl Record {
    pub(crate) fn at(&self, path: &str) -> &Record {
        path.split('/').fold(self, |record, name| record.children.iter().find(|child| child.name == name).unwrap())
    }

    pub(crate) fn reals(&self, path: &str) -> &[f64] {
        self.at(path).values[0].get_arr_f64().unwrap()
    }

    pub(crate) fn title(&self) -> String {
        self.values[1].get_string().unwrap().split('\0').next().unwrap().into()
    }

    pub(crate) fn property(&self, name: &str) -> Vec<f64> {
        let found = self.at("Properties70").children.iter().find(|it| it.values[0].get_string() == Some(name));
        found.unwrap().values[4..].iter().map(|it| it.get_f64().or(it.get_i32().map(f64::from)).unwrap()).collect()
    }
}

pub(crate) fn records(bytes: &[u8]) -> Record {
    let AnyParser::V7400(mut parser) = AnyParser::from_seekable_reader(Cursor::new(bytes)).unwrap() else {
        panic!("FBX 7")
    };
    parser.set_warning_handler(|warning, _| panic!("{warning}"));
    let mut open = vec![Record::default()];
    loop {
        match parser.next_event().unwrap() {
            Event::StartNode(start) => {
                let (name, mut values) = (start.name().to_owned(), start.attributes());
                let values = std::iter::from_fn(|| values.load_next(DirectLoader).unwrap()).collect();
                open.push(Record { name, values, children: Vec::new() });
            }
            Event::EndNode => {
                let record = open.pop().unwrap();
                open.last_mut().unwrap().children.push(record);
            }
            Event::EndFbx(footer) => return footer.map(|_| open.remove(0)).unwrap(),
        }
    }
}

fn fbx(bytes: &[u8]) -> Scene {
    let (file, mut scene) = (records(bytes), Scene::default());
    let settings = ["UnitScaleFactor", "UpAxis", "FrontAxis"].map(|name| file.at("GlobalSettings").property(name)[0]);
    assert_eq!(settings, [100.0, 1.0, 2.0]);
    let objects = &file.at("Objects").children;
    for class in file.at("Definitions").children.iter().skip(3) {
        let count = objects.iter().filter(|object| class.values[0].get_string() == Some(&object.name)).count();
        assert_eq!(class.at("Count").values[0].get_i32(), Some(count as i32));
    }
    let id = |record: &Record, n: usize| record.values[n].get_i64().unwrap();
    let by_id = BTreeMap::from_iter(objects.iter().map(|object| (id(object, 0), object)));
    let (mut parents, mut parts) = (HashMap::new(), HashMap::new());
    for link in &file.at("Connections").children {
        let child = by_id[&id(link, 1)];
        parents.insert(id(link, 1), id(link, 2));
        parts.entry((id(link, 2), child.name.as_str())).or_insert(child);
    }
    let placed = |mut point: DVec3, mut node: i64| {
        while node != 0 {
            let [shift, turn, scale] =
                ["Lcl Translation", "Lcl Rotation", "Lcl Scaling"].map(|name| points(&by_id[&node].property(name))[0]);
            let turn = turn * std::f64::consts::PI / 180.0;
            point = shift + DQuat::from_euler(EulerRot::ZYX, turn.z, turn.y, turn.x) * (scale * point);
            node = parents[&node];
        }
        point
    };
    for model in objects {
        let Some(geometry) = parts.get(&(id(model, 0), "Geometry")) else { continue };
        let (material, positions) = (parts[&(id(model, 0), "Material")].title(), points(geometry.reals("Vertices")));
        let polygons = geometry.at("PolygonVertexIndex").values[0].get_arr_i32().unwrap();
        let triangles = Vec::from_iter(polygons.chunks(3).map(|it| [it[0], it[1], !it[2]].map(|n| n as usize)));
        if material == "scatter" {
            scene.scatter.extend(triangles.iter().map(|corners| placed(positions[corners[0]], id(model, 0))));
            continue;
        }
        for path in ["LayerElementUV/UVIndex", "LayerElementColor/ColorIndex"] {
            let indices = geometry.at(path).values[0].get_arr_i32().unwrap();
            assert!(indices.iter().map(|&n| n as usize).eq(triangles.iter().flatten().copied()));
        }
        scene.nodes.push(Node {
            name: model.title(),
            material,
            positions: positions.into_iter().map(|point| exact(placed(point, id(model, 0)))).collect(),
            normals: floats(geometry.reals("LayerElementNormal/Normals")),
            colours: geometry.reals("LayerElementColor/Colors").chunks(4).map(linear).collect(),
            uvs: downward(geometry.reals("LayerElementUV/UV")),
            triangles,
        });
    }
    scene
}

fn usdz(bytes: &[u8]) -> Scene {
    let (mut zip, mut text) = (zip::ZipArchive::new(Cursor::new(bytes)).unwrap(), String::new());
    let mut layer = zip.by_index(0).unwrap();
    assert_eq!((layer.compression(), layer.data_start().unwrap() % 64), (zip::CompressionMethod::Stored, 0));
    layer.read_to_string(&mut text).unwrap();
    assert!(text.contains("metersPerUnit = 1\n") && text.contains("upAxis = \"Y\""));

    let between =
        |text: &str, from: &str, to: char| text.split_once(from).unwrap().1.split(to).next().unwrap().to_owned();
    let array = |prim: &str, key: &str| numbers(&between(prim, &format!(" {key} = ["), ']'));
    let mut scene = Scene::default();
    for chunk in text.split("\ndef Xform \"chunk_").skip(1).map(|rest| rest.split("\n}").next().unwrap()) {
        let shift = points(&numbers(&between(chunk, "translate = ", '\n')))[0];
        for prim in chunk.split("\n    def ").skip(1).filter(|prim| !prim.starts_with("Xform")) {
            if prim.starts_with("Mesh") {
                assert!(array(prim, "faceVertexCounts").iter().all(|&count| count == 3.0));
                let indices = array(prim, "faceVertexIndices");
                scene.nodes.push(Node {
                    name: between(prim, "\"", '"').replace("_n", "_-").replace("ground", "chunk"),
                    material: between(prim, "/Materials/", '>'),
                    positions: points(&array(prim, "points")).into_iter().map(|it| exact(it + shift)).collect(),
                    normals: floats(&array(prim, "normals")),
                    colours: floats(&array(prim, "primvars:displayColor")),
                    uvs: downward(&array(prim, "primvars:st")),
                    triangles: indices.chunks(3).map(|it| [0, 1, 2].map(|n| it[n] as usize)).collect(),
                });
                continue;
            }
            let shapes = Vec::from_iter(prim.split("references = </World/").skip(1).map(|rest| {
                let class = format!("class Xform \"{}\"", rest.split('>').next().unwrap());
                points(&array(text.split_once(&class).unwrap().1, "points"))
            }));
            let [feet, scales] = ["positions", "scales"].map(|key| points(&array(prim, key)));
            let (turns, choices) = (array(prim, "orientations"), array(prim, "protoIndices"));
            for (n, turn) in turns.chunks(4).enumerate() {
                let turn = DQuat::from_xyzw(turn[1], turn[2], turn[3], turn[0]);
                let corners = shapes[choices[n] as usize].iter().step_by(3);
                scene.scatter.extend(corners.map(|&corner| shift + feet[n] + turn * (scales[n] * corner)));
            }
        }
    }
    scene
}
