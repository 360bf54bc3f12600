//! The land round a world.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use seamkit_build::{Build, BuildError, Merge, Shard};
use seamkit_world::World;
use serde_json::Value as Json;

/// Blocks of two pitches, in an outline with a bay and a lone corner.
fn world() -> World {
    let text = "block = [{ kit = 'forest', at = [0, 0], size = [3, 1], pitch = 4 },
        { kit = 'desert', at = [0, 1], pitch = 2 }, { kit = 'reef', at = [3, 1], pitch = 4 }]";
    World::from_toml(text, "world.toml", &seamkit_kits::bundled()).unwrap()
}

fn build() -> Build {
    let mut build = Build::default();
    (build.backdrop, build.preview, build.scatter) = (Some(200.0), None, false);
    build
}

/// Counts each edge of a file's ground up when it is run along one way, and down the other.
fn count_edges(path: &Path, prefix: &str, edges: &mut BTreeMap<[[u32; 3]; 2], i32>) {
    let file = gltf::Gltf::open(path).unwrap();
    for node in file.nodes().filter(|it| it.name().is_some_and(|it| it.starts_with(prefix) && !it.contains("water"))) {
        let (primitive, shift) = (node.mesh().unwrap().primitives().next().unwrap(), node.transform().decomposed().0);
        let reader = primitive.reader(|_| file.blob.as_deref());
        let place = |point: [f32; 3]| [0, 1, 2].map(|axis| (point[axis] + shift[axis]).to_bits());
        let points = Vec::from_iter(reader.read_positions().unwrap().map(place));
        let corners = Vec::from_iter(reader.read_indices().unwrap().into_u32().map(|index| points[index as usize]));
        for (from, to) in corners.as_chunks().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
            *edges.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
        }
    }
}

#[test]
fn a_backdrop_closes_the_worlds_edge_exactly_and_is_in_the_manifest() {
    let (folder, mut edges) = (tempfile::tempdir().unwrap(), BTreeMap::new());
    build().run(&world(), &folder, &|_| {}).unwrap();
    count_edges(&folder.path().join("world.glb"), "chunk_", &mut edges);
    let is_near = |[x, _, z]: [u32; 3]| {
        (-140.0..396.0).contains(&f32::from_bits(x)) && (-140.0..268.0).contains(&f32::from_bits(z))
    };
    let open = |edges: &BTreeMap<[[u32; 3]; 2], i32>| {
        edges.iter().filter(|(it, count)| **count != 0 && is_near(it[0])).count()
    };
    assert!(open(&edges) > 200);
    count_edges(&folder.path().join("backdrop.glb"), "backdrop_", &mut edges);
    assert_eq!(open(&edges), 0);

    let manifest: Json = serde_json::from_slice(&fs::read(folder.path().join("manifest.json")).unwrap()).unwrap();
    assert_eq!(
        (&manifest["backdrop"]["file"], &manifest["backdrop"]["distance"]),
        (&"backdrop.glb".into(), &200.into())
    );
    assert!(manifest["files"].as_array().unwrap().iter().any(|it| it["name"] == "backdrop.glb"));
}

#[test]
fn a_merge_writes_the_same_backdrop_and_an_altered_one_is_kept() {
    let (world, [whole, shards]) = (world(), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    let (mut build, mut merge) = (build(), Merge::default());
    (build.split, merge.preview, merge.backdrop) = (true, None, build.backdrop);
    build.run(&world, &whole, &|_| {}).unwrap();
    assert_eq!(build.run(&world, &whole, &|_| {}).unwrap().written, 0);
    let path = whole.path().join("backdrop.glb");
    let first = fs::read(&path).unwrap();
    fs::write(&path, "mine").unwrap();
    assert!(matches!(build.run(&world, &whole, &|_| {}), Err(BuildError::Output(_))));
    assert_eq!(fs::read(&path).unwrap(), b"mine");

    for number in 1..=2 {
        build.shard = Shard::new(number, 2);
        build.run(&world, &shards, &|_| {}).unwrap();
    }
    assert!(!shards.path().join("backdrop.glb").exists());
    merge.run(&world, &shards, &|_| {}).unwrap();
    assert!(fs::read(shards.path().join("backdrop.glb")).unwrap() == first);

    (build.shard, build.backdrop) = (None, Some(1e6));
    assert!(matches!(build.run(&world, &shards, &|_| {}), Err(BuildError::Backdrop(_))));
}
