//! Scattered objects in a build's files.

use std::collections::BTreeSet;
use std::fs;

use seamkit_export::Format;
use seamkit_export::preview::{Preview, View};
use seamkit_world::World;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::worlds::{coast, contents, quick_build};

fn built(world: &World, split: bool, scatter: bool) -> TempDir {
    let (folder, mut build) = (TempDir::new().unwrap(), quick_build(split));
    (build.formats, build.scatter) = (vec![Format::Glb, Format::Instances], scatter);
    build.run(world, &folder, &|_| {}).unwrap();
    folder
}

fn file(folder: &TempDir, name: &str) -> Vec<u8> {
    fs::read(folder.path().join(name)).unwrap()
}

fn lines(folder: &TempDir) -> Vec<Json> {
    let text = String::from_utf8(file(folder, "instances.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_list_and_the_manifest_hold_every_instance() {
    let world = coast(0);
    let (folder, split) = (built(&world, false, true), built(&world, true, true));
    let mut listed = lines(&folder).into_iter();
    for chunk in world.chunks().map(|pos| world.chunk(pos).unwrap()) {
        for (rank, it) in chunk.scatter.iter().flat_map(|scatter| scatter.instances.iter().enumerate()) {
            let (line, [x, z]) = (listed.next().unwrap(), chunk.pos.origin().metres());
            assert_eq!(json!([line["id"], line["rank"]]), json!([it.id.to_string(), rank]));
            assert_eq!(line["position"][0], x + f64::from(it.position[0]));
            assert_eq!(line["position"][2], z + f64::from(it.position[2]));
        }
    }
    assert_eq!(listed.next(), None);
    let parts = world.chunks().flat_map(|pos| file(&split, &format!("chunk_{}_{}.jsonl", pos.x, pos.z)));
    assert!(parts.eq(file(&folder, "instances.jsonl")));

    let manifest: Json = serde_json::from_slice(&file(&folder, "manifest.json")).unwrap();
    let layers = manifest["blocks"].as_array().unwrap().iter().flat_map(|block| block["layers"].as_array().unwrap());
    let counted: u64 = layers.map(|layer| layer["instances"].as_u64().unwrap()).sum();
    assert!(counted > 100);
    assert_eq!([counted, manifest["instances"].as_u64().unwrap()], [lines(&folder).len() as u64; 2]);
}

#[test]
fn the_glb_places_shared_meshes_where_the_list_says() {
    let folder = built(&coast(0), false, true);
    let bytes = file(&folder, "world.glb");
    let (glb, file) = (gltf::Glb::from_slice(&bytes).unwrap(), gltf::Gltf::from_slice(&bytes).unwrap());
    let raw: Json = serde_json::from_slice(&glb.json).unwrap();
    assert_eq!(json!([raw["extensionsUsed"], raw["extensionsRequired"]]), json!([["EXT_mesh_gpu_instancing"], null]));
    let (mut listed, mut meshes, mut nodes) = (lines(&folder).into_iter(), BTreeSet::new(), 0);
    for chunk in file.default_scene().unwrap().nodes() {
        for node in chunk.children() {
            let raw = &raw["nodes"][node.index()];
            let read = |name: &str| {
                let index = raw["extensions"]["EXT_mesh_gpu_instancing"]["attributes"][name].as_u64().unwrap();
                let accessor = file.accessors().nth(index as usize).unwrap();
                gltf::accessor::Iter::<[f32; 3]>::new(accessor, |_| file.blob.as_deref()).unwrap()
            };
            let [outer, inner] = [&chunk, &node].map(|node| node.transform().decomposed().0);
            for (place, scale) in read("TRANSLATION").zip(read("SCALE")) {
                let line = listed.next().unwrap();
                for axis in 0..3 {
                    let found: f64 = [outer, inner, place].iter().map(|shift| f64::from(shift[axis])).sum();
                    assert!((found - line["position"][axis].as_f64().unwrap()).abs() < 1e-4, "{line}");
                }
                assert_eq!(scale, [line["scale"].as_f64().unwrap() as f32; 3]);
                assert_eq!([&raw["extras"]["kit"], &raw["extras"]["layer"]], [&line["kit"], &line["layer"]]);
            }
            meshes.insert(node.mesh().unwrap().index());
            nodes += 1;
        }
    }
    assert_eq!(listed.next(), None);
    assert!(2 * meshes.len() < nodes, "{} meshes for {nodes} nodes", meshes.len());
}

#[test]
fn scatter_can_be_left_out_and_changes_no_ground() {
    let [with, without] = [true, false].map(|scatter| built(&coast(0), false, scatter));
    assert!(crate::reader::read(&file(&with, "world.glb")) == crate::reader::read(&file(&without, "world.glb")));
    assert_eq!(gltf::Gltf::from_slice(&file(&without, "world.glb")).unwrap().extensions_used().count(), 0);
    assert!(lines(&without).is_empty());
}

#[test]
fn a_preview_shows_scatter_unless_it_is_under_a_pixel() {
    let differs = |view, width| {
        let [with, without] = [true, false].map(|scatter| {
            let mut preview = Preview::new(view);
            (preview.width, preview.scatter) = (Some(width), scatter);
            preview.render(&coast(0), &|| {}).unwrap()
        });
        with.pixels() != without.pixels()
    };
    assert!(differs(View::Oblique, 640) && differs(View::Map, 400));
    assert!(!differs(View::Map, 16));
}

#[test]
fn threads_change_no_byte_of_the_list() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        contents(pool.install(|| built(&coast(0), false, true)).path())
    });
    assert!(one == three);
}
