//! What a build writes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};

use gltf::accessor::DataType;
use gltf::material::AlphaMode;
use seamkit_contract::{Brush, Edit, Pitch, Point, Road};
use seamkit_formats::Format;
use seamkit_kits::Forest;
use seamkit_world::{Shading, World};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::reader::{ground, open_edges, read};
use crate::worlds::{Grey, coast, contents, dry, large_coast, quick_build};

fn built(world: &World, shading: Shading, split: bool) -> TempDir {
    let (folder, mut build) = (TempDir::new().unwrap(), quick_build(split));
    build.shading = shading;
    build.run(world, &folder, &|_| {}).unwrap();
    folder
}

fn file(folder: &TempDir, name: &str) -> Vec<u8> {
    fs::read(folder.path().join(name)).unwrap()
}

fn manifest(folder: &TempDir) -> Json {
    serde_json::from_slice(&file(folder, "manifest.json")).unwrap()
}

#[test]
fn welded_ground_is_open_only_round_the_world() {
    let world = coast(0);
    for shading in [Shading::Smooth, Shading::Flat] {
        let nodes = read(&file(&built(&world, shading, false), "world.glb"));
        assert_eq!(ground(&nodes).count(), 20);
        assert_eq!(open_edges(&nodes).len(), 2 * (5 + 4) * Pitch::Two.cells());
    }
}

#[test]
fn vertices_in_one_place_have_one_height_normal_and_colour() {
    let nodes = read(&file(&built(&coast(0), Shading::Smooth, false), "world.glb"));
    let mut seen = BTreeMap::new();
    for node in ground(&nodes) {
        for (index, &[x, y, z]) in node.positions.iter().enumerate() {
            let vertex = (y, node.normals[index], node.colours[index]);
            assert_eq!(*seen.entry((x, z)).or_insert(vertex), vertex);
        }
    }
    assert_eq!(seen.len(), (5 * 32 + 1) * (4 * 32 + 1));
}

#[test]
fn colours_are_stored_as_linear_light() {
    let nodes = read(&file(&built(&dry(Grey(None), [1, 1], Pitch::Four), Shading::Smooth, false), "world.glb"));
    assert_eq!(nodes[0].colours.len(), 17 * 17);
    assert!(nodes[0].colours.as_flattened().iter().all(|light| format!("{light:.4}") == "0.2159"));
}

#[test]
fn only_a_wet_world_has_the_translucent_water_material() {
    let materials = |world: &World| -> Vec<(String, AlphaMode, bool)> {
        let file = gltf::Gltf::from_slice(&file(&built(world, Shading::Smooth, false), "world.glb")).unwrap();
        let clear = |material: &gltf::Material| material.pbr_metallic_roughness().base_color_factor()[3] < 1.0;
        file.materials().map(|it| (it.name().unwrap().into(), it.alpha_mode(), clear(&it))).collect()
    };
    let both = [("ground".into(), AlphaMode::Opaque, false), ("water".into(), AlphaMode::Blend, true)];
    assert_eq!(materials(&coast(0)), [&both[..], &[("scatter".into(), AlphaMode::Opaque, false)]].concat());
    assert_eq!(materials(&dry(Grey(None), [1, 1], Pitch::Four)), both[..1]);
}

#[test]
fn chunks_share_the_narrowest_indices_that_fit() {
    let world = dry(Grey(None), [2, 1], Pitch::Half);
    for (shading, width) in [(Shading::Smooth, DataType::U16), (Shading::Flat, DataType::U32)] {
        let file = gltf::Gltf::from_slice(&file(&built(&world, shading, false), "world.glb")).unwrap();
        let lists = file.meshes().flat_map(|mesh| mesh.primitives()).map(|it| it.indices().unwrap());
        assert_eq!(lists.map(|list| (list.index(), list.data_type())).collect::<Vec<_>>(), [(0, width); 2]);
    }
}

#[test]
fn threads_and_the_order_of_blocks_change_no_byte() {
    for split in [false, true] {
        let [one, others @ ..] = [(1, 0), (2, 1), (5, 2)].map(|(threads, first)| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            contents(pool.install(|| built(&coast(first), Shading::Smooth, split)).path())
        });
        assert!(others.iter().all(|other| *other == one));
    }
}

#[test]
fn split_files_hold_the_nodes_of_the_whole() {
    let world = coast(0);
    let (whole, split) = (built(&world, Shading::Smooth, false), built(&world, Shading::Smooth, true));
    let nodes = world.chunks().flat_map(|pos| read(&file(&split, &format!("chunk_{}_{}.glb", pos.x, pos.z))));
    assert!(nodes.eq(read(&file(&whole, "world.glb"))));
    assert!(!split.path().join("world.glb").exists());
}

#[test]
fn the_manifest_tells_the_truth() {
    let (folder, calls) = (TempDir::new().unwrap(), AtomicUsize::new(0));
    quick_build(false).run(&coast(0), &folder, &|_| _ = calls.fetch_add(1, Ordering::Relaxed)).unwrap();
    let (manifest, nodes) = (manifest(&folder), read(&file(&folder, "world.glb")));
    assert_eq!(calls.into_inner(), 20);

    let count = |of: &str| nodes.iter().filter(|it| it.material == of).map(|it| it.triangles.len()).sum::<usize>();
    assert_eq!(manifest["triangles"], json!({ "ground": count("ground"), "water": count("water") }));
    let heights: BTreeSet<i64> = ground(&nodes).flat_map(|node| &node.positions).map(|point| point[1]).collect();
    let steps = |key: &str| (manifest["ground"][key].as_f64().unwrap() * 65536.0).round() as i64;
    assert_eq!((heights.first(), heights.last()), (Some(&steps("lowest")), Some(&steps("highest"))));
    assert_eq!([&manifest["seed"], &manifest["chunks"], &manifest["edges_compared"]], [7, 20, 4 * 4 + 5 * 3]);

    let reef = &manifest["blocks"][0];
    assert_eq!(json!([reef["kit"], reef["size"], reef["pitch"]]), json!(["reef", [2, 4], 2]));
    assert_eq!(json!([reef["knobs"]["coral"], reef["knobs"]["clearing"]]), json!([0.25, 0]));
    let listed = manifest["files"].as_array().unwrap();
    assert_eq!(listed.len() + 1, contents(folder.path()).len());
    assert!(listed.iter().all(|entry| entry["bytes"] == file(&folder, entry["name"].as_str().unwrap()).len()));
}

/// Keys may be added to version 1 of the manifest, and none may go.
#[test]
fn the_manifest_keeps_its_keys() {
    let (folder, mut build) = (TempDir::new().unwrap(), quick_build(true));
    (build.formats, build.lod, build.preview) = (vec![Format::Unity, Format::Glb], true, None);
    build.run(&dry(Forest, [1, 1], Pitch::Four), &folder, &|_| {}).unwrap();
    let manifest = manifest(&folder);
    let top = "manifest contract seed base imports layout blend formats shading split scatter origin uv_repeat bake \
               chunk_size extent blocks materials edits chunks triangles instances ground height_range edges_compared \
               heightfields owners lod files check";
    let layer = "name model own_model instances density spacing slope altitude surfaces depth scale yaw lean tint \
                 draw_distance shadow collider";
    for (pointer, keys) in [
        ("", top),
        ("/base", "sea_level relief rivers elevation"),
        ("/base/elevation", "kind"),
        ("/origin", "chunk metres"),
        ("/blocks/0", "kit version at size pitch knobs layers"),
        ("/blocks/0/layers/0", layer),
        ("/heightfields/unity", "pitch samples grid shared_edges origin kits maps importer tiles"),
        ("/heightfields/unity/tiles/0", "heights corner importer"),
        ("/materials/0", "name label surface texture scale tint files mean cover"),
        ("/materials/0/cover/0", "kind density height tint drift_size drift_share depth"),
        ("/lod/0", "chunk triangles error distance"),
        ("/files/0", "name bytes xxh3"),
    ] {
        let found = manifest.pointer(pointer).and_then(Json::as_object).unwrap().keys();
        assert_eq!(Vec::from_iter(found), Vec::from_iter(keys.split(' ')), "{pointer}");
    }
    let words = ["/manifest", "/layout", "/blend", "/formats", "/shading", "/base/elevation/kind"];
    let words = words.map(|pointer| manifest.pointer(pointer));
    assert_eq!(json!(words), json!([1, "blocks", "straight", ["glb", "unity"], "smooth", "noise"]));
}

#[test]
fn the_manifest_lists_the_edits_in_order() {
    let (mut world, at) = (dry(Grey(None), [1, 1], Pitch::Four), Point::new(8.0, 9.5));
    world.add_edit(Edit::Raise { brush: Brush::circle(at, 6.0), height: -0.1 }).unwrap();
    world.add_edit(Edit::Road(Road::new([Point::default(), at]))).unwrap();
    let edits = &manifest(&built(&world, Shading::Flat, false))["edits"];
    let pit = json!({ "kind": "raise", "height": -0.1, "at": [8, 9.5], "radius": 6, "turn": 0, "falloff": null });
    assert_eq!(edits[0], pit);
    assert_eq!(edits[1]["points"][1], json!({ "at": [8, 9.5], "height": null }));
}

#[test]
fn settings_reach_the_manifest_unrounded() {
    let manifest = manifest(&built(&dry(Grey(None), [1, 1], Pitch::Four), Shading::Flat, false));
    assert_eq!(json!([manifest["seed"], manifest["shading"]]), json!(["18446744073709551615", "flat"]));
    assert_eq!(json!([manifest["base"]["sea_level"], manifest["base"]["relief"]]), json!([null, 0.1]));
}

#[test]
fn the_preview_is_the_worlds_own_picture_and_can_be_left_out() {
    let (world, mut build) = (coast(0), quick_build(false));
    let mut preview = build.preview.take().unwrap();
    preview.shading = Shading::Flat;
    assert!(
        file(&built(&world, Shading::Flat, false), "preview.png") == preview.render(&world, &|| {}).unwrap().to_png()
    );

    let folder = TempDir::new().unwrap();
    build.run(&world, &folder, &|_| {}).unwrap();
    assert!(contents(folder.path()).keys().eq(["atlas.json", "manifest.json", "world.glb"]));
}

#[test]
fn a_preview_from_sketches_is_close_to_the_worlds_own_picture() {
    // The first keeps every vertex, the second one in two each way, and the third one in four.
    for (world, width) in [(large_coast(), 320), (large_coast(), 160), (dry(Grey(None), [16, 16], Pitch::Two), 160)] {
        let (folder, mut build) = (TempDir::new().unwrap(), quick_build(false));
        let preview = build.preview.as_mut().unwrap();
        (preview.width, preview.height) = (Some(width), None);
        let truth = preview.render(&world, &|| {}).unwrap();
        build.run(&world, &folder, &|_| {}).unwrap();
        let mut pixels = vec![0; 3 * truth.pixels().len()];
        let png = std::io::Cursor::new(file(&folder, "preview.png"));
        png::Decoder::new(png).read_info().unwrap().next_frame(&mut pixels).unwrap();
        let errors = pixels.iter().zip(truth.pixels().as_flattened()).map(|(a, b)| usize::from(a.abs_diff(*b)));
        let error = errors.sum::<usize>() as f32 / pixels.len() as f32;
        println!("at {width} pixels they differ by {error} of 255 in the mean");
        assert!(0.0 < error && error < 1.5);
    }
}
