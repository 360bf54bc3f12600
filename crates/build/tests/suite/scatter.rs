//! Scattered objects in a build's files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use seamkit_contract::{Model, Pitch, rgb};
use seamkit_formats::Format;
use seamkit_kits::Forest;
use seamkit_preview::{Preview, View};
use seamkit_world::{StandIn, World};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::worlds::{coast, contents, dry, quick_build};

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

/// The colours of a node's mesh, in linear light.
fn colours(file: &gltf::Gltf, node: &gltf::Node) -> Vec<[f32; 3]> {
    let primitive = node.mesh().unwrap().primitives().next().unwrap();
    assert_eq!(primitive.material().name(), Some("scatter"));
    primitive.reader(|_| file.blob.as_deref()).read_colors(0).unwrap().into_rgb_f32().collect()
}

/// Holds an object to its line of the list: leaves near its tint, and a trunk in its own colour exactly.
fn assert_object(line: &Json, place: [f64; 3], scale: [f32; 3], colours: &[[f32; 3]]) {
    assert!((0..3).all(|axis| (place[axis] - line["position"][axis].as_f64().unwrap()).abs() < 1e-4), "{line}");
    assert_eq!(scale, [line["scale"].as_f64().unwrap() as f32; 3]);
    let model = *Model::ALL.iter().find(|model| line["model"] == model.name()).unwrap();
    let tint = rgb(u32::from_str_radix(&line["tint"].as_str().unwrap()[1..], 16).unwrap());
    let [ours, other] = [tint, rgb(0xff00ff)].map(|tint| StandIn::of(model).mesh(tint).colours);
    assert_eq!(colours.len(), ours.len());
    for ((found, ours), other) in colours.iter().zip(ours).zip(other) {
        let most = if ours == other { 1e-4 } else { 0.12 };
        assert!(found.iter().zip(ours.linear()).all(|(a, b)| (a - b).abs() < most), "{line}: {found:?}, {ours}");
    }
}

fn sum(shifts: [[f32; 3]; 3]) -> [f64; 3] {
    [0, 1, 2].map(|axis| shifts.iter().map(|shift| f64::from(shift[axis])).sum())
}

#[test]
fn the_glb_has_a_node_for_each_object_and_needs_no_extension() {
    let folder = built(&coast(0), false, true);
    let file = gltf::Gltf::from_slice(&file(&folder, "world.glb")).unwrap();
    assert_eq!(file.extensions_used().count(), 0);
    let (mut listed, mut meshes) = (lines(&folder).into_iter(), BTreeMap::<_, BTreeSet<_>>::new());
    for chunk in file.default_scene().unwrap().nodes() {
        for (layer, node) in chunk.children().flat_map(|layer| layer.children().map(move |it| (layer.clone(), it))) {
            let (line, (_, rotation, scale)) = (listed.next().unwrap(), node.transform().decomposed());
            let place = sum([&chunk, &layer, &node].map(|node| node.transform().decomposed().0));
            assert_object(&line, place, scale, &colours(&file, &node));
            assert_eq!(rotation, [0, 1, 2, 3].map(|part| line["rotation"][part].as_f64().unwrap() as f32));
            assert_eq!(node.name().unwrap(), format!("{}_{}", layer.name().unwrap(), line["rank"]));
            let of_layer = meshes.entry([&line["kit"], &line["layer"]].map(Json::to_string)).or_default();
            of_layer.insert(node.mesh().unwrap().index());
        }
    }
    assert_eq!(listed.next(), None);
    assert_eq!(meshes.values().map(BTreeSet::len).max(), Some(5), "a layer's objects share five shades");
}

#[test]
fn gpu_instances_stand_where_the_list_says_and_tint_no_trunk() {
    let (folder, mut build) = (TempDir::new().unwrap(), quick_build(false));
    (build.formats, build.mesh.gpu_instancing) = (vec![Format::Glb, Format::Instances], true);
    build.run(&dry(Forest, [2, 2], Pitch::Four), &folder, &|_| {}).unwrap();
    let bytes = file(&folder, "world.glb");
    let (glb, file) = (gltf::Glb::from_slice(&bytes).unwrap(), gltf::Gltf::from_slice(&bytes).unwrap());
    let raw: Json = serde_json::from_slice(&glb.json).unwrap();
    assert_eq!(json!([raw["extensionsUsed"], raw["extensionsRequired"]]), json!([["EXT_mesh_gpu_instancing"], null]));
    let mut listed = lines(&folder);
    assert!(["conifer", "grass"].iter().all(|&model| listed.iter().any(|line| line["model"] == model)));
    for chunk in file.default_scene().unwrap().nodes() {
        for node in chunk.children() {
            let raw = &raw["nodes"][node.index()];
            let read = |name: &str| {
                let index = raw["extensions"]["EXT_mesh_gpu_instancing"]["attributes"][name].as_u64().unwrap();
                let accessor = file.accessors().nth(index as usize).unwrap();
                gltf::accessor::Iter::<[f32; 3]>::new(accessor, |_| file.blob.as_deref()).unwrap()
            };
            let [outer, inner] = [&chunk, &node].map(|node| node.transform().decomposed().0);
            for ((shift, scale), factor) in read("TRANSLATION").zip(read("SCALE")).zip(read("_COLOR_0")) {
                let place = sum([outer, inner, shift]);
                let is_here = |line: &Json| {
                    [0, 2].iter().all(|&axis| (place[axis] - line["position"][axis].as_f64().unwrap()).abs() < 1e-4)
                };
                let line = listed.remove(listed.iter().position(is_here).unwrap());
                let tinted = colours(&file, &node).into_iter().map(|it| [0, 1, 2].map(|n| it[n] * factor[n]));
                assert_object(&line, place, scale, &Vec::from_iter(tinted));
                assert_eq!([&raw["extras"]["kit"], &raw["extras"]["layer"]], [&line["kit"], &line["layer"]]);
            }
        }
    }
    assert!(listed.is_empty());
}

#[test]
fn scatter_can_be_left_out_and_changes_no_ground() {
    let [with, without] = [true, false].map(|scatter| built(&coast(0), false, scatter));
    assert!(crate::reader::read(&file(&with, "world.glb")) == crate::reader::read(&file(&without, "world.glb")));
    assert!(crate::reader::scatter(&file(&without, "world.glb")).is_empty());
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
