//! A layer's own model, in each format.

use std::fs;
use std::path::Path;

use seamkit_build::{Build, BuildError};
use seamkit_contract::prelude::*;
use seamkit_contract::{Asset, ChunkPos, OwnModel, Pitch};
use seamkit_formats::Format;
use seamkit_raster::encode::png8;
use seamkit_world::{Prop, World};
use serde_json::{Value as Json, json};

use crate::materials::{embedded, pixels};
use crate::worlds::{contents, dry};

struct Flags(Vec<Vec<u8>>);

impl Kit for Flags {
    fn describe(&self) -> Description {
        let files = self.0.iter().zip(1..).map(|(bytes, n)| Asset::new(&format!("art/flag{n}.glb"), bytes.clone()));
        Description::new("flags", "Flags").model(OwnModel::new("flag", files))
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        Vec::new()
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(0x608040))
    }

    fn scatter(&self, _: &Knobs) -> Vec<Layer> {
        vec![
            Layer::new("flags", Model::Boulder, 40.0, 4.0).own_model("flag"),
            Layer::new("rocks", Model::Boulder, 20.0, 4.0),
        ]
    }
}

fn cloth() -> Vec<u8> {
    png8([2, 2], |x, y| [250, 20, 20, 255 * u8::from(x + y > 0)])
}

/// Two triangles of this height: a blue one, and a two-sided one with an image that is cut out.
fn flag(height: f32) -> Vec<u8> {
    let numbers = [0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, height, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0];
    let mut binary = [numbers.map(f32::to_le_bytes).concat(), cloth()].concat();
    let primitive = |material: usize| json!({ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": material });
    let floats =
        |at, shape| json!({ "bufferView": 0, "byteOffset": at, "componentType": 5126, "count": 3, "type": shape });
    let json = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [{ "mesh": 0, "translation": [-2, 0, 0] }, { "mesh": 1 }],
        "meshes": [{ "primitives": [primitive(0)] }, { "primitives": [primitive(1)] }],
        "materials": [
            { "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 1, 1] } },
            { "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "alphaMode": "MASK", "doubleSided": true },
        ],
        "textures": [{ "source": 0 }],
        "images": [{ "bufferView": 1, "mimeType": "image/png" }],
        "accessors": [floats(0, "VEC3"), floats(36, "VEC2")],
        "bufferViews": [{ "buffer": 0, "byteLength": 60 }, { "buffer": 0, "byteOffset": 60, "byteLength": cloth().len() }],
        "buffers": [{ "byteLength": binary.len() }],
    });
    binary.resize(binary.len().next_multiple_of(4), 0);
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json: json.to_string().into_bytes().into(), bin: Some(binary.into()) }.to_vec().unwrap()
}

fn run(world: &World, formats: &[Format], gpu_instancing: bool, folder: &Path) -> Result<(), BuildError> {
    let mut build = Build::default();
    (build.formats, build.preview, build.mesh.gpu_instancing) = (formats.into(), None, gpu_instancing);
    build.run(world, folder, &|_| {}).map(drop)
}

#[test]
fn every_format_shows_or_names_the_variant_of_each_object() {
    let (world, dir) = (dry(Flags(vec![flag(3.0), flag(5.0)]), [1, 1], Pitch::Four), tempfile::tempdir().unwrap());
    run(&world, &[Format::MESHES, &[Format::Instances, Format::Heightmap]].concat(), false, dir.path()).unwrap();
    let read = |name: &str| fs::read(dir.path().join(name)).unwrap();
    let text = |name: &str| String::from_utf8_lossy(&read(name)).into_owned();
    let chunk = world.chunk(ChunkPos::new(0, 0)).unwrap();
    let flags = chunk.scatter.iter().find(|it| it.layer.name == "flags").unwrap();
    let variants = Vec::from_iter(flags.instances.iter().map(|it| Prop::of(&flags.layer).unwrap().variant(it.id)));
    assert!(variants.contains(&0) && variants.contains(&1));

    let file = gltf::Gltf::from_slice(&read("world.glb")).unwrap();
    let layer = file.nodes().find(|node| node.name() == Some("flags_flags_scatter_0_0")).unwrap();
    assert_eq!((layer.children().len(), file.images().len()), (variants.len(), 1));
    for (node, &variant) in layer.children().zip(&variants) {
        let [pole, cloth] = &Vec::from_iter(node.mesh().unwrap().primitives())[..] else { panic!("it has two parts") };
        assert_eq!(cloth.bounding_box().max[1], [3.0, 5.0][variant]);
        let colours = pole.reader(|_| file.blob.as_deref()).read_colors(0).unwrap();
        assert_eq!(colours.into_rgb_f32().next(), Some([0.0, 0.0, 1.0]));
        let (material, image) = (cloth.material(), cloth.material().pbr_metallic_roughness().base_color_texture());
        assert!(material.double_sided() && material.alpha_cutoff() == Some(0.5) && !pole.material().double_sided());
        assert_eq!(pixels(embedded(&file, &image.unwrap().texture()))[1], pixels(&self::cloth())[1]);
    }
    let rock = file.nodes().find(|node| node.name() == Some("flags_rocks_scatter_0_0_0")).unwrap();
    assert!(rock.mesh().unwrap().name().unwrap().starts_with("boulder_"));

    let lines = Vec::from_iter(text("instances.jsonl").lines().map(|line| serde_json::from_str::<Json>(line).unwrap()));
    assert!(lines.iter().all(|line| (line["layer"] == "flags") == (line["own_model"] == "flag")));
    assert_eq!(Vec::from_iter(lines.iter().filter_map(|line| Some(line.get("variant")?.as_u64()? as usize))), variants);
    let table = text("heightmap/instances.csv");
    assert!(table.lines().all(|row| row.split(',').count() == 15));
    assert_eq!(
        Vec::from_iter(table.lines().filter_map(|row| row.split_once(",flag,")?.1.parse::<usize>().ok())),
        variants
    );
    let manifest: Json = serde_json::from_str(&text("manifest.json")).unwrap();
    let own = json!({ "name": "flag", "variants": ["flag1.glb", "flag2.glb"] });
    assert_eq!(manifest["blocks"][0]["layers"][0]["own_model"], own);

    let obj = text("world.obj");
    let faces =
        |material: &str| obj.split(material).nth(1).unwrap().lines().take_while(|it| it.starts_with("f ")).count();
    assert_eq!(["usemtl scatter_00f\n", "usemtl scatter_f11\n"].map(faces), [variants.len(); 2]);
    assert_eq!(text("world.usdz").matches("inputs:opacityThreshold").count(), 2);
    assert_eq!(text("world.usdz").matches("class Xform \"flag_").count(), 2);
    assert_eq!(text("world.fbx").matches("_1\0\u{1}Material").count(), 2);

    run(&world, &[Format::Glb], true, dir.path()).unwrap();
    let json: Json = serde_json::from_slice(&gltf::Glb::from_slice(&read("world.glb")).unwrap().json).unwrap();
    for (n, node) in
        json["nodes"].as_array().unwrap()[1..].iter().filter(|it| it["extras"]["own_model"] == "flag").enumerate()
    {
        let accessor = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"].as_u64().unwrap() as usize;
        let count = variants.iter().filter(|&&variant| (variant == variants[0]) == (n == 0)).count();
        assert_eq!(json["accessors"][accessor]["count"], count);
    }
    assert_eq!(json["nodes"].to_string().matches("own_model").count(), 2);
}

#[test]
fn a_damaged_model_stops_the_build_before_anything_is_written() {
    let (world, dir) = (dry(Flags(vec![flag(3.0)[..90].into()]), [1, 1], Pitch::Four), tempfile::tempdir().unwrap());
    let error = run(&world, &[Format::Heightmap], false, dir.path()).unwrap_err();
    assert!(matches!(&error, BuildError::Asset(it) if it.file == "art/flag1.glb"), "{error}");
    assert!(contents(dir.path()).is_empty());
}
