//! Bridges and the atlas, in a build's files.

use std::fs;

use seamkit_build::{Merge, Shard};
use seamkit_formats::Format;
use seamkit_world::{Mesh, World};
use serde_json::Value as Json;
use tempfile::TempDir;

use crate::worlds::{contents, quick_build, tile_build};

fn bridged() -> World {
    World::from_toml(include_str!("bridged.toml"), "world.toml", &seamkit_kits::bundled()).unwrap()
}

/// The corners of a GLB's bridges, in the world's frame.
fn corners(glb: &[u8]) -> Vec<[f32; 3]> {
    let file = gltf::Gltf::from_slice(glb).unwrap();
    let bridges = file.nodes().filter(|node| node.name().is_some_and(|name| name.starts_with("bridges")));
    let placed = bridges.filter_map(|node| Some((node.transform().decomposed().0, node.mesh()?.primitives().next()?)));
    let corners = placed.flat_map(|([dx, _, dz], primitive)| {
        let positions = Vec::from_iter(primitive.reader(|_| file.blob.as_deref()).read_positions().unwrap());
        positions.into_iter().map(move |[x, y, z]| [x + dx, y, z + dz])
    });
    corners.collect()
}

fn count(text: &[u8], name: &str) -> usize {
    text.windows(name.len()).filter(|part| *part == name.as_bytes()).count()
}

#[test]
fn every_format_has_the_bridges() {
    let (world, folder, mut build) = (bridged(), TempDir::new().unwrap(), quick_build(false));
    (build.formats, build.scatter) = (Format::ALL.to_vec(), false);
    build.run(&world, folder.path(), &|_| {}).unwrap();
    let file = |name: &str| fs::read(folder.path().join(name)).unwrap();
    let parts =
        Vec::from_iter(world.chunks().filter_map(|pos| Some((pos, Mesh::bridges(&world.chunk(pos).unwrap())?))));
    let expected = Vec::from_iter(parts.iter().flat_map(|(pos, mesh)| {
        let [dx, dz] = pos.origin().metres().map(|metres| metres as f32);
        mesh.positions.iter().map(move |&[x, y, z]| [x + dx, y, z + dz])
    }));
    assert!(expected.len() > 300);
    for name in ["world.glb", "godot/bridge_mesh.glb", "heightmap/bridge_mesh.glb"] {
        assert!(corners(&file(name)) == expected, "{name}");
    }
    assert_eq!(count(&file("world.glb"), r#""collider":{"shape":"mesh"}"#), parts.len());
    assert_eq!(count(&file("world.obj"), "\no bridges_"), parts.len());
    assert_eq!(count(&file("world.usdz"), "def Mesh \"masonry\""), parts.len());
    // A geometry and a model each.
    assert_eq!(count(&file("world.fbx"), "bridges_"), 2 * parts.len());
    for name in ["unity/bridge_mesh.fbx", "unreal/bridge_mesh.fbx"] {
        assert!(count(&file(name), "bridges") == 2 && file(name).len() > 12 * expected.len() / 6, "{name}");
    }

    let atlas: Json = serde_json::from_slice(&file("atlas.json")).unwrap();
    let (bridge, listed) = (world.crossings().next().unwrap(), &atlas["crossings"][0]);
    assert_eq!((&listed["kind"], &listed["road"]), (&"bridge".into(), &0.into()));
    assert!((listed["ends"][1][1].as_f64().unwrap() - f64::from(bridge.ends()[1].height)).abs() < 0.001);
    let river = &atlas["rivers"][0];
    assert_eq!(river["points"].as_array().unwrap().len(), river["speeds"].as_array().unwrap().len());
    assert_eq!(count(&file("manifest.json"), "\"atlas.json\""), 1);
}

#[test]
fn a_ford_is_in_the_atlas_and_is_no_bridge() {
    let text = format!("{}crossing = 'ford'", include_str!("bridged.toml"));
    let (world, folder) =
        (World::from_toml(&text, "w.toml", &seamkit_kits::bundled()).unwrap(), TempDir::new().unwrap());
    quick_build(false).run(&world, folder.path(), &|_| {}).unwrap();
    let file = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    let ford = &serde_json::from_slice::<Json>(&file("atlas.json")).unwrap()["crossings"][0];
    let lowest = ford["deck"].as_array().unwrap().iter().map(|it| it[1].as_f64().unwrap()).fold(f64::MAX, f64::min);
    assert!(ford["kind"] == "ford" && lowest < ford["water"].as_f64().unwrap(), "{ford}");
    assert!(corners(&file("world.glb")).is_empty());
}

#[test]
fn shards_and_a_resumed_build_have_the_same_bridges_and_atlas() {
    let (world, [whole, merged, resumed]) = (bridged(), [(); 3].map(|()| TempDir::new().unwrap()));
    let build = tile_build(&[Format::Glb]);
    build.run(&world, whole.path(), &|_| {}).unwrap();
    for number in 1..=2 {
        let mut shard = build.clone();
        shard.shard = Shard::new(number, 2);
        shard.run(&world, merged.path(), &|_| {}).unwrap();
    }
    let mut merge = Merge::default();
    (merge.preview, merge.program) = (build.preview.clone(), build.program.clone());
    merge.run(&world, merged.path(), &|_| {}).unwrap();
    build.run(&world.clone().without_edits(), resumed.path(), &|_| {}).unwrap();
    build.run(&world, resumed.path(), &|_| {}).unwrap();
    let files = |folder: &TempDir| {
        Vec::from_iter(contents(folder.path()).into_iter().filter(|(name, _)| name.extension().unwrap() != "seamkit"))
    };
    assert!(files(&merged) == files(&whole) && files(&resumed) == files(&whole));
    assert!(files(&whole).iter().any(|(_, bytes)| count(bytes.as_ref().unwrap(), "bridges_") > 0));
}
