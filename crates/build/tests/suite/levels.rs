//! Levels of detail, with mixed pitch and holes, in every mesh format.

use std::collections::BTreeSet;
use std::fs;

use seamkit_contract::Lod;
use seamkit_formats::Format;
use seamkit_world::Levels;
use serde_json::{Value as Json, json};

use crate::formats::{built, scene};
use crate::reader::{Node, ground, open_edges};
use crate::worlds::patchwork;

#[test]
fn any_two_levels_weld_exactly_in_every_format() {
    let world = patchwork();
    let [plain, whole, split] =
        [(false, false), (true, false), (true, true)].map(|it| built(&world, |build| (build.lod, build.split) = it));
    for &format in Format::MESHES {
        let full = scene(&plain, "world", format).nodes;
        let mut outline = open_edges(&full);
        outline.sort_unstable();
        // Three chunks in an L, and the small hole.
        let length: i64 = outline.iter().map(|[a, b]| ((a[0] - b[0]).abs() + (a[2] - b[2]).abs()) >> 16).sum();
        assert_eq!(length, 8 * 64 + 2 * (16 + 8), "{format:?}");
        assert!(
            ground(&full).all(|node| (0..node.positions.len()).all(|n| node.triangles.as_flattened().contains(&n)))
        );

        let nodes = scene(&whole, "world", format).nodes;
        let parts = world.chunks().flat_map(|pos| scene(&split, &format!("chunk_{}_{}", pos.x, pos.z), format).nodes);
        assert!(parts.eq(nodes.iter().cloned()), "{format:?}");
        assert_eq!(ground(&nodes).count(), 3 * 3);
        let level =
            |chunk: &str, level| ground(&nodes).find(|it| it.name == format!("chunk_{chunk}_LOD{level}")).unwrap();
        for n in 0..9 {
            let chosen: [Node; 3] = [level("0_0", n / 3), level("0_-1", n % 3), level("-1_0", n % 3)].map(Node::clone);
            let mut open = open_edges(&chosen);
            open.sort_unstable();
            assert!(open == outline, "{format:?}, levels {} and {}", n / 3, n % 3);
        }
    }
}

#[test]
fn a_reader_that_loads_nodes_outside_the_scene_gets_the_coarser_levels_at_a_scale_of_zero() {
    let folder =
        built(&patchwork(), |build| (build.lod, build.scatter, build.formats) = (true, true, vec![Format::Glb]));
    let file = gltf::Gltf::open(folder.path().join("world.glb")).unwrap();
    let placed = file.nodes().flat_map(|node| node.children()).chain(file.default_scene().unwrap().nodes());
    let placed = BTreeSet::from_iter(placed.map(|node| node.index()));
    let [stray] = &Vec::from_iter(file.nodes().filter(|node| !placed.contains(&node.index())))[..] else { panic!() };
    assert_eq!((stray.transform().decomposed().2, stray.children().len()), ([0.0; 3], 3 * 2));
    assert!(stray.children().all(|node| ["_LOD1", "_LOD2"].iter().any(|end| node.name().unwrap().ends_with(end))));
}

#[test]
fn the_manifest_has_the_triangles_errors_and_distances_of_each_chunk() {
    let world = patchwork();
    let folder = built(&world, |build| (build.lod, build.formats) = (true, vec![Format::Glb]));
    let manifest: Json = serde_json::from_slice(&fs::read(folder.path().join("manifest.json")).unwrap()).unwrap();
    let nodes = scene(&folder, "world", Format::Glb).nodes;
    assert_eq!(manifest["lod"].as_array().unwrap().len(), 4);
    assert_eq!(manifest["lod"][0]["triangles"], json!([0, 0, 0]));
    for (pos, entry) in world.chunks().zip(manifest["lod"].as_array().unwrap()).skip(1) {
        let levels = Levels::of(&world.chunk(pos).unwrap());
        assert_eq!(entry["chunk"], json!([pos.x, pos.z]));
        for (n, lod) in Lod::ALL.into_iter().enumerate() {
            let node = nodes.iter().find(|node| node.name == format!("chunk_{}_{}_LOD{n}", pos.x, pos.z)).unwrap();
            assert_eq!(entry["triangles"][n], node.triangles.len());
            let listed = ["error", "distance"].map(|key| entry[key][n].as_f64().unwrap() as f32);
            assert_eq!(listed, [levels.error(lod), levels.distance(lod)]);
        }
        assert!(levels.error(Lod::Half) > 0.0);
    }
}
