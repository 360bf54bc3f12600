//! Files that are no models, or too much of one.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};

use super::glb::{Glb, png_file};
use super::{read, tree};

fn changed(change: impl FnOnce(&mut Glb)) -> Vec<u8> {
    let mut glb = tree(4);
    change(&mut glb);
    glb.bytes()
}

fn with(pointer: &str, key: &str, value: Value) -> Vec<u8> {
    changed(|glb| glb.json.pointer_mut(pointer).unwrap()[key] = value)
}

#[test]
fn each_bad_file_is_named_with_its_cause_and_the_way_out() {
    let needs = |extension: &str| with("", "extensionsRequired", json!([extension]));
    let image = |file: &[u8]| changed(|glb| glb.json["images"][0]["bufferView"] = glb.view(file).into());
    let copies = changed(|glb| {
        glb.json["nodes"] = vec![json!({ "mesh": 0 }); 7000].into();
        glb.json["scenes"] = json!([]);
    });
    let cases = [
        (Vec::new(), "is empty"),
        (b"version https://git-lfs.github.com/spec/v1\n".into(), "git lfs pull"),
        (b"Kaydara FBX Binary".into(), "not a GLB file"),
        (tree(4).bytes()[..900].into(), "cut short at 900 bytes"),
        (vec![0; 33 << 20], "has 33 MiB, and the limit is 32"),
        (needs("KHR_draco_mesh_compression"), "Draco"),
        (needs("EXT_meshopt_compression"), "meshopt"),
        (needs("KHR_texture_basisu"), "KTX2"),
        (needs("\u{1b}[2J"), "\\u{1b}[2J"),
        (with("/buffers/0", "uri", json!("oak.bin")), "outside file `oak.bin`"),
        (with("", "images", json!([{ "uri": "bark.png" }])), "outside file `bark.png`"),
        (
            changed(|glb| glb.json["meshes"][0]["primitives"][0]["indices"] = glb.indices(&[0, 1, 99]).into()),
            "vertex 99",
        ),
        (changed(|glb| glb.json["accessors"][0]["bufferView"] = glb.view(&[0xff; 300]).into()), "not a number"),
        (with("/accessors/0", "byteOffset", json!(u64::MAX)), "reaches past"),
        (with("/accessors/0", "count", json!(u64::MAX)), "2000000 vertices"),
        (with("/nodes/0", "children", json!([0])), "node 0 has two parents, or is its own"),
        (copies, "200000 triangles"),
        (with("/nodes/1", "scale", json!([100, 100, 100])), "centimetres"),
        (with("/scenes/0", "nodes", json!([])), "no triangles"),
        (changed(|glb| glb.json["nodes"] = vec![json!({ "mesh": 0, "translation": [40, 0, 0] }); 2].into()), "origin"),
        (image(&png_file([8192, 8192], &[])), "8192 by 8192"),
        (image(&png_file([8, 8], &[])), "PNG file is damaged"),
        (image(b"\xabKTX 20\xbb"), "PNG or JPEG"),
    ];
    for (file, cause) in cases {
        let error = read(&[Glb::triangle().bytes(), file]).unwrap_err().to_string();
        assert!(error.starts_with("oak1.glb: ") && error.contains(cause) && error.contains("; "), "{cause}: {error}");
    }
}

fn leaves<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| leaves(item, found)),
        Value::Object(items) => items.values_mut().for_each(|item| leaves(item, found)),
        leaf => found.push(leaf),
    }
}

#[test]
fn a_mangled_file_gives_an_error_or_a_sound_model() {
    let values =
        json!([0, 1, 2, 3, 5, 6, 255, -1, 5120, 5125, 5126, 1e30, u32::MAX, u64::MAX, "MAT4", "SCALAR", null, [], {}]);
    let values = prop::sample::select(values.as_array().unwrap().clone());
    let changes =
        (prop::collection::vec((any::<Index>(), values), 0..3), prop::collection::vec(any::<(Index, u8)>(), 0..3));
    let config = ProptestConfig { cases: 600, failure_persistence: None, ..ProptestConfig::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let sound = std::cell::Cell::new(0);
    let run = runner.run(&changes, |(values, bytes)| {
        let (mut glb, mut found) = (tree(6), Vec::new());
        glb.json["nodes"][0]["scale"] = json!([1, 1, 1]);
        leaves(&mut glb.json, &mut found);
        values.into_iter().for_each(|(at, value)| **at.get_mut(&mut found) = value);
        let mut file = glb.bytes();
        bytes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut file) = byte);
        let Ok(prop) = read(&[file]) else { return Ok(()) };
        sound.set(sound.get() + 1);
        for part in prop.variants[0].iter().flat_map(|level| &level.parts) {
            prop_assert!(part.indices.iter().all(|&index| (index as usize) < part.positions.len()));
            prop_assert_eq!(part.uvs.len(), part.image.as_ref().map_or(0, |_| part.positions.len()));
            let numbers = [&part.positions, &part.normals, &part.colours].map(|all| all.as_flattened());
            prop_assert!(numbers.concat().iter().all(|number| number.is_finite()));
        }
        Ok(())
    });
    run.unwrap();
    assert!((60..540).contains(&sound.get()), "{} were sound", sound.get());
}
