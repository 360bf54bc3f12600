//! A GLB as the `gltf` crate sees it.

use std::collections::BTreeMap;

use glam::{DMat4, DVec3, Mat4, Vec3};
use serde_json::Value as Json;

/// A world position in steps of 1/65536 m, which every stored position is a whole number of.
pub(crate) type Exact = [i64; 3];

/// One node's mesh, in the world's frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    pub name: String,
    pub material: String,
    pub positions: Vec<Exact>,
    pub normals: Vec<[f32; 3]>,
    pub colours: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub triangles: Vec<[usize; 3]>,
}

pub(crate) fn read(bytes: &[u8]) -> Vec<Node> {
    let file = gltf::Gltf::from_slice(bytes).unwrap();
    let node = |(root, node): (gltf::Node, gltf::Node)| {
        let [primitive] = &node.mesh().unwrap().primitives().collect::<Vec<_>>()[..] else { panic!("one primitive") };
        let reader = primitive.reader(|_| file.blob.as_deref());
        let shift = root.transform().decomposed().0;
        let place = |point: [f32; 3]| {
            let is_local = [point[0], point[2]].iter().all(|metres| (0.0..=64.0).contains(metres));
            assert!(is_local || node.name() == Some("water"), "only a heightfield's water spans chunks");
            let steps = [0, 1, 2].map(|axis| (f64::from(point[axis]) + f64::from(shift[axis])) * 65536.0);
            assert!(steps.iter().all(|steps| steps.fract() == 0.0));
            steps.map(|steps| steps as i64)
        };
        let indices: Vec<usize> = reader.read_indices().unwrap().into_u32().map(|index| index as usize).collect();
        Node {
            name: node.name().unwrap().into(),
            material: primitive.material().name().unwrap().into(),
            positions: reader.read_positions().unwrap().map(place).collect(),
            normals: reader.read_normals().unwrap().collect(),
            colours: reader.read_colors(0).unwrap().into_rgb_f32().collect(),
            uvs: reader.read_tex_coords(0).unwrap().into_f32().collect(),
            triangles: indices.as_chunks().0.to_vec(),
        }
    };
    let json: Json = serde_json::from_slice(&gltf::Glb::from_slice(bytes).unwrap().json).unwrap();
    // A root's own mesh, or else the levels of a child.
    let meshes = file.default_scene().unwrap().nodes().flat_map(|root| {
        let levels = root.children().flat_map(|child| {
            let coarser = json["nodes"][child.index()]["extensions"]["MSFT_lod"]["ids"].as_array();
            let ids = coarser.into_iter().flatten().map(|id| id.as_u64().unwrap() as usize);
            coarser.map(|_| child.index()).into_iter().chain(ids)
        });
        let own = root.mesh().map(|_| root.index()).into_iter().chain(levels);
        Vec::from_iter(own.map(|index| (root.clone(), file.nodes().nth(index).unwrap())))
    });
    meshes.map(node).collect()
}

/// The first vertex of each scattered triangle that a reader with no extension shows.
pub(crate) fn scatter(bytes: &[u8]) -> Vec<DVec3> {
    fn visit(file: &gltf::Gltf, node: &gltf::Node, parent: DMat4, found: &mut Vec<DVec3>) {
        let place = parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        let primitives = node.mesh().into_iter().flat_map(|mesh| mesh.primitives());
        for primitive in primitives.filter(|it| it.material().name() == Some("scatter")) {
            let corners = primitive.reader(|_| file.blob.as_deref()).read_positions().unwrap().step_by(3);
            found.extend(corners.map(|corner| place.transform_point3(Vec3::from(corner).as_dvec3())));
        }
        node.children().for_each(|child| visit(file, &child, place, found));
    }
    let (file, mut found) = (gltf::Gltf::from_slice(bytes).unwrap(), Vec::new());
    file.default_scene().unwrap().nodes().for_each(|root| visit(&file, &root, DMat4::IDENTITY, &mut found));
    found
}

pub(crate) fn ground(nodes: &[Node]) -> impl Iterator<Item = &Node> {
    nodes.iter().filter(|node| node.material == "ground")
}

/// With the ground welded by exact position, the directed edges that have no opposite. None may occur twice.
pub(crate) fn open_edges(nodes: &[Node]) -> Vec<[Exact; 2]> {
    let mut ids = BTreeMap::new();
    let mut edges = Vec::new();
    for node in ground(nodes) {
        let mut weld = |&point: &Exact| {
            let next = ids.len();
            *ids.entry(point).or_insert(next)
        };
        let welded: Vec<usize> = node.positions.iter().map(&mut weld).collect();
        let corners = node.triangles.iter().map(|triangle| triangle.map(|index| welded[index]));
        edges.extend(corners.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]));
    }
    edges.sort_unstable();
    assert!(edges.windows(2).all(|pair| pair[0] != pair[1]), "two triangles run the same way along an edge");
    let points: BTreeMap<usize, Exact> = ids.into_iter().map(|(point, id)| (id, point)).collect();
    edges.iter().filter(|&&(a, b)| edges.binary_search(&(b, a)).is_err()).map(|(a, b)| [points[a], points[b]]).collect()
}
