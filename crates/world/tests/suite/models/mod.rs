//! Own models, from GLB files as tools save them.

pub(crate) mod glb;
mod refused;

use std::sync::Arc;

use glam::Vec3;
use seamkit_contract::{Asset, Layer, Model, OwnModel};
use seamkit_world::{AssetError, Prop, PropLevel, PropPart};
use serde_json::json;

use self::glb::{Glb, png_file};

fn read(files: &[Vec<u8>]) -> Result<Arc<Prop>, AssetError> {
    let mut layer = Layer::new("oaks", Model::Broadleaf, 10.0, 5.0);
    let files = files.iter().enumerate().map(|(n, bytes)| Asset::new(&format!("oak{n}.glb"), bytes.clone()));
    layer.own_model = Some(OwnModel::new("oak", files));
    Prop::of(&layer)
}

fn levels(glb: &Glb) -> Vec<PropLevel> {
    read(&[glb.bytes()]).unwrap().variants[0].clone()
}

fn part(glb: &Glb) -> PropPart {
    levels(glb).remove(0).parts.remove(0)
}

fn triangles(level: &PropLevel) -> usize {
    level.parts.iter().map(|part| part.indices.len() / 3).sum()
}

fn faces(part: &PropPart) -> Vec<Vec3> {
    let corners = part.indices.as_chunks::<3>().0.iter().map(|it| it.map(|n| Vec3::from(part.positions[n as usize])));
    corners.map(|[a, b, c]| (b - a).cross(c - a).normalize()).collect()
}

#[test]
fn a_file_is_a_variant_and_is_read_once() {
    let mut tall = Glb::triangle();
    tall.json["nodes"][0]["scale"] = json!([1, 2, 1]);
    let files = [Glb::triangle().bytes(), tall.bytes()];
    let prop = read(&files).unwrap();
    assert_eq!((prop.variants.len(), prop.bounds), (2, [[0.0; 3], [2.0, 6.0, 0.0]]));
    assert_eq!(prop.variants[0][0].parts[0].normals, [[0.0, 0.0, 1.0]; 3]);
    assert!(Arc::ptr_eq(&prop, &read(&files).unwrap()));
}

#[test]
fn parents_move_their_children_and_a_mirror_turns_no_face_inwards() {
    let mut glb = Glb::triangle();
    glb.json["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = glb.floats(&[[0.0, 0.0, 1.0]; 3]).into();
    glb.json["nodes"][0]["translation"] = json!([0, 0, 1]);
    let parent = glb.push("nodes", json!({ "children": [0], "scale": [1, 1, -0.5] }));
    glb.json["scenes"][0]["nodes"] = json!([parent]);
    let part = part(&glb);
    assert!(part.positions.iter().all(|at| at[2] == -0.5));
    assert_eq!((faces(&part), part.normals[0]), (vec![Vec3::NEG_Z], [0.0, 0.0, -1.0]));
}

#[test]
fn strips_and_fans_face_one_way_and_lines_are_left_out() {
    for (mode, order) in [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])] {
        let mut glb = Glb::new();
        let square = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
        let attributes = json!({ "POSITION": glb.floats(&order.map(|n| square[n])) });
        glb.stand("square", json!({ "attributes": attributes, "mode": mode }));
        glb.stand("wire", json!({ "attributes": attributes, "mode": 3 }));
        assert_eq!(faces(&part(&glb)), [Vec3::Z; 2]);
    }
}

#[test]
fn quantised_strided_and_sparse_numbers_are_read() {
    let mut glb = Glb::triangle();
    let colours = glb.accessor(&[255, 0, 51, 9, 255, 0, 51, 9, 0, 255, 0, 9], 5121, "VEC3", 3);
    glb.json["accessors"][colours]["normalized"] = true.into();
    glb.json["bufferViews"][1]["byteStride"] = 4.into();
    let (place, value) = (glb.view(&[2]), glb.view([0.0f32, 5.0, 0.0].map(f32::to_le_bytes).as_flattened()));
    glb.json["accessors"][0]["sparse"] = json!({ "count": 1, "indices": { "bufferView": place, "componentType": 5121 }, "values": { "bufferView": value } });
    glb.push("materials", json!({ "pbrMetallicRoughness": { "baseColorFactor": [0.5, 1, 1, 1] } }));
    glb.json["meshes"][0]["primitives"][0] =
        json!({ "attributes": { "POSITION": 0, "COLOR_0": colours }, "material": 0 });
    let part = part(&glb);
    assert_eq!(part.colours, [[0.5, 0.0, 0.2], [0.5, 0.0, 0.2], [0.0, 1.0, 0.0]]);
    assert_eq!(part.positions[2], [0.0, 5.0, 0.0]);
}

#[test]
fn a_skin_stands_in_its_rest_pose_and_animations_and_colliders_are_left_out() {
    let mut glb = Glb::triangle();
    let joint = glb.stand("UCX_oak", glb.json["meshes"][0]["primitives"][0].clone());
    glb.json["nodes"][joint]["scale"] = json!([4, 4, 4]);
    let binds = glb.floats(&[glam::Mat4::from_scale(Vec3::splat(0.5)).to_cols_array()]);
    glb.push("skins", json!({ "joints": [joint], "inverseBindMatrices": binds }));
    glb.json["nodes"][0] = json!({ "mesh": 0, "skin": 0, "scale": [0.01, 0.01, 0.01] });
    glb.push("animations", json!({ "channels": [{ "target": { "path": "pointer" } }] }));
    assert_eq!(part(&glb).positions, [[0.0; 3], [4.0, 0.0, 0.0], [0.0, 6.0, 0.0]]);
}

#[test]
fn a_gltf_file_with_its_data_embedded_is_the_same_model() {
    let mut glb = Glb::triangle();
    glb.json["buffers"][0]["uri"] =
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAQAAAAAAAAAAAAAAAAAAAQEAAAAAA".into();
    let text = format!("\u{feff}{:#}", glb.json).into_bytes();
    assert_eq!(read(&[text]).unwrap(), read(&[Glb::triangle().bytes()]).unwrap());
}

/// A thin trunk, and a crown whose image is half green and half holes.
fn tree(rings: u16) -> Glb {
    let mut glb = Glb::new();
    let texture = glb.texture(&png_file([2, 1], &[[0, 255, 0, 255], [255, 0, 0, 0]]));
    let pbr = json!({ "baseColorTexture": { "index": texture } });
    glb.push("materials", json!({ "name": "Bark", "doubleSided": true }));
    glb.push(
        "materials",
        json!({ "name": "Crown_Tinted", "doubleSided": true, "alphaMode": "BLEND", "pbrMetallicRoughness": pbr }),
    );
    for (material, (radius, heights)) in [(0.2, [0.0, 5.0]), (3.0, [3.0, 9.0])].into_iter().enumerate() {
        let mut primitive = glb.spindle(rings, radius, heights);
        primitive["material"] = material.into();
        glb.stand("tree", primitive);
    }
    glb
}

#[test]
fn materials_say_what_is_tinted_cut_out_and_thin() {
    let level = levels(&tree(4)).remove(0);
    let kinds: Vec<_> =
        level.parts.iter().map(|it| (it.is_tinted, it.is_foliage, it.cutout, it.indices.len())).collect();
    assert_eq!(kinds, [(false, false, None, 96), (true, true, Some(0.5), 96)]);
    assert_eq!(level.parts[1].image.as_ref().unwrap().pixels, [[0, 255, 0, 255], [255, 0, 0, 0]]);

    let mut sail = Glb::triangle();
    sail.json["meshes"][0]["primitives"][0]["material"] = sail.push("materials", json!({ "doubleSided": true })).into();
    assert_eq!(faces(&part(&sail)), [Vec3::Z, Vec3::NEG_Z]);
}

#[test]
fn a_jpeg_is_read() {
    let (mut glb, mut jpeg) = (tree(4), Vec::new());
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    encoder.encode(&[90; 64], 8, 8, image::ExtendedColorType::L8).unwrap();
    glb.json["images"][0]["bufferView"] = glb.view(&jpeg).into();
    let crown = levels(&glb).remove(0).parts.remove(1);
    assert_eq!((crown.image.unwrap().pixels[9], crown.cutout), ([90, 90, 90, 255], None));
}

#[test]
fn levels_are_made_down_to_a_few_dozen_triangles_that_keep_the_shape_and_the_colour() {
    let levels = levels(&tree(60));
    let counts: Vec<usize> = levels.iter().map(triangles).collect();
    assert!(counts.len() == 5 && counts[0] == 14_400 && (12..=64).contains(&counts[4]), "{counts:?}");
    assert!(levels.is_sorted_by(|finer, coarser| finer.coverage > coarser.coverage) && levels[4].coverage == 0.0);
    for level in &levels {
        let [trunk, crown] = [0, 1].map(|n| level.parts[n].positions.iter().map(|&at| Vec3::from(at)));
        let (foot, top) = (trunk.fold(Vec3::INFINITY, Vec3::min), crown.fold(Vec3::NEG_INFINITY, Vec3::max));
        assert!(
            foot.abs_diff_eq(Vec3::new(-0.2, 0.0, -0.2), 0.07) && top.abs_diff_eq(Vec3::new(3.0, 9.0, 3.0), 0.5),
            "{foot} {top}"
        );
    }
    let last_leafy = levels.iter().rfind(|level| level.parts[1].cutout.is_some()).unwrap();
    assert_eq!(1.0 / last_leafy.coverage, 16.0, "the leaves should last to 16 times the tree's size");
    let crown = &levels[4].parts[1];
    let outwards = |(face, corners): (Vec3, &[u32])| face.dot(crown.normals[corners[0] as usize].into()) > 0.0;
    assert!(faces(crown).into_iter().zip(crown.indices.chunks(3)).all(outwards));
    assert!(crown.is_tinted && crown.image.is_none() && crown.colours.iter().all(|&colour| colour == [0.0, 1.0, 0.0]));
}

#[test]
fn a_files_own_levels_come_first_wherever_they_stand() {
    let mut glb = Glb::new();
    for (name, rings) in [("Rock_LOD2.001", 3), ("rock_lod0", 5), ("Cube", 4)] {
        let primitive = glb.spindle(rings, 1.0, [0.0, 1.0]);
        glb.stand(name, primitive);
    }
    glb.json["meshes"][2]["name"] = "Rock_LOD1".into();
    glb.json["nodes"][0]["translation"] = json!([20, 0, 0]);
    let counts = |glb: &Glb| levels(glb).iter().map(triangles).collect::<Vec<_>>();
    assert_eq!(counts(&glb), [50, 32, 18]);
    assert!(read(&[glb.bytes()]).unwrap().size() < 2.1);

    glb.json["meshes"][2]["name"] = "b".into();
    glb.json["nodes"] =
        json!([{ "mesh": 1, "extensions": { "MSFT_lod": { "ids": [2, 1] } } }, { "mesh": 0 }, { "mesh": 2 }]);
    glb.json["scenes"][0]["nodes"] = json!([0]);
    assert_eq!(counts(&glb), [50, 32, 18]);
}
