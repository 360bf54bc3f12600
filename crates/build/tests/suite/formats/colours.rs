//! What a program shows of an OBJ or an FBX if it reads their materials, and not their vertices' colours.

use std::collections::HashMap;
use std::fs;
use std::io::Cursor;

use seamkit_build::write_pieces;
use seamkit_contract::{Base, ChunkPos, Colour, Pitch, Recipe};
use seamkit_formats::{Format, MeshOptions, UvRepeat};
use seamkit_kits::Forest;
use seamkit_world::{Shading, Solid, World};
use tempfile::TempDir;

use super::built;
use crate::readers::{Record, records};
use crate::worlds::coast;

fn code(light: f64) -> f64 {
    let nearest = |code: &u8| (f64::from(Colour { r: *code, g: 0, b: 0 }.linear()[0]) - light).abs();
    (0..=u8::MAX).min_by(|a, b| nearest(a).total_cmp(&nearest(b))).unwrap().into()
}

#[test]
fn each_face_of_an_obj_has_a_material_of_its_own_colour() {
    let folder = built(&coast(0), |it| (it.formats, it.scatter) = (vec![Format::Obj], true));
    let [obj, mtl] = ["world.obj", "world.mtl"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    let materials: HashMap<&str, &str> =
        mtl.split("newmtl ").skip(1).map(|text| text.split_once("\nKd ").unwrap()).collect();
    let (mut vertices, mut material, mut errors) = (Vec::new(), ("", Vec::new()), HashMap::new());
    for (key, rest) in obj.lines().map(|line| line.split_once(' ').unwrap()) {
        let numbers = |text: &str| Vec::from_iter(text.split(' ').map(|word| word.parse::<f64>().unwrap()));
        match key {
            "v" => vertices.push(numbers(rest)),
            "usemtl" => {
                let lights = numbers(materials[rest].lines().next().unwrap());
                material = (rest.split('_').next().unwrap(), lights.into_iter().map(code).collect());
            }
            "f" => {
                let corners = rest.split(' ').map(|it| it.split('/').next().unwrap().parse::<usize>().unwrap() - 1);
                let mean = |channel: usize| corners.clone().map(|n| vertices[n][3 + channel] * 85.0).sum::<f64>();
                let error = (0..3).map(|channel| (mean(channel) - material.1[channel]).abs()).fold(0.0, f64::max);
                errors.entry(material.0).and_modify(|worst: &mut f64| *worst = worst.max(error)).or_insert(error);
            }
            _ => {}
        }
    }
    // A stand-in's facets share corners whose colours are a little apart.
    assert!(errors["water"] < 0.5 && errors["ground"] < 9.0 && errors["scatter"] < 48.0, "{errors:?}");
}

/// For each material with a texture, how far that is from the colour at the middle of a triangle, on average.
fn texture_errors(bytes: &[u8]) -> HashMap<String, f64> {
    let file = records(bytes);
    let id = |record: &Record, n: usize| record.values[n].get_i64().unwrap();
    let objects: HashMap<i64, &Record> = file.at("Objects").children.iter().map(|it| (id(it, 0), it)).collect();
    let mut parts = HashMap::new();
    for link in &file.at("Connections").children {
        let part = objects[&id(link, 1)];
        parts.entry((id(link, 2), part.name.as_str())).or_insert(part);
    }
    let (mut errors, mut pictures) = (HashMap::<String, Vec<f64>>::new(), HashMap::new());
    for (&(model, _), geometry) in parts.iter().filter(|((_, class), _)| *class == "Geometry") {
        let material = parts[&(model, "Material")];
        let Some(texture) = parts.get(&(id(material, 0), "Texture")) else { continue };
        let (pixels, [width, height]) = pictures.entry(id(texture, 0)).or_insert_with(|| {
            let png = parts[&(id(texture, 0), "Video")].at("Content").values[0].get_binary().unwrap();
            let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
            let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
            let frame = reader.next_frame(&mut pixels).unwrap();
            (pixels, [frame.width, frame.height].map(f64::from))
        });
        let (scale, channels) = (texture.property("Scaling"), pixels.len() / (*width * *height) as usize);
        let [uvs, colours] = ["LayerElementUV/UV", "LayerElementColor/Colors"].map(|path| geometry.reals(path));
        let [corners, slots] = ["LayerElementUV/UVIndex", "LayerElementMaterial/Materials"]
            .map(|path| geometry.at(path).values[0].get_arr_i32().unwrap());
        for (corners, _) in corners.chunks(3).zip(slots.iter().cycle()).filter(|&(_, &slot)| slot == 0) {
            let mean =
                |all: &[f64], each, part| corners.iter().map(|&n| all[n as usize * each + part] / 3.0).sum::<f64>();
            let [u, v] = [0, 1].map(|axis| mean(uvs, 2, axis) * scale[axis]);
            let [u, v] = [u, 1.0 - v].map(|along| along.rem_euclid(1.0) % 1.0);
            let pixel = (v * *height) as usize * *width as usize + (u * *width) as usize;
            let error =
                |channel| (f64::from(pixels[channels * pixel + channel]) - 255.0 * mean(colours, 4, channel)).abs();
            errors.entry(material.title()).or_default().extend((0..3).map(error));
        }
    }
    errors.into_iter().map(|(name, all)| (name, all.iter().sum::<f64>() / all.len() as f64)).collect()
}

#[test]
fn the_textures_of_an_fbx_show_the_colours_of_its_vertices() {
    let errors = |world: &World| {
        let repeat = UvRepeat::new(2.7).unwrap();
        let folder = built(world, |it| (it.formats, it.scatter, it.mesh.uv_repeat) = (vec![Format::Fbx], true, repeat));
        texture_errors(&fs::read(folder.path().join("world.fbx")).unwrap())
    };
    let near = errors(&coast(0));
    assert!(near["ground"] < 1.5 && near["scatter"] < 3.0 && near["water"] < 0.5, "{near:?}");

    // The first two are too far apart for the finest pixels, and the third lies beyond a jump in the UVs.
    let blocks = [-9000, -8960, 9000].map(|x| format!("{{ kit = 'forest', at = [{x}, 77] }}")).join(", ");
    let text = format!("pitch = 4\nsea_level = 'none'\nblock = [{blocks}]");
    let spread = errors(&World::from_toml(&text, "world.toml", &seamkit_kits::bundled()).unwrap());
    assert!(spread["ground"] < 1.5 && spread["ground_1"] < 1.5, "{spread:?}");

    let forest = Recipe::new(Forest).unwrap();
    let solid = Solid::build(Base::from_seed(1), forest, ChunkPos::new(-1, 2), 1, Pitch::Two, Shading::Flat).unwrap();
    let folder = TempDir::new().unwrap();
    write_pieces(folder.path().join("a.fbx"), Format::Fbx, &solid.pieces, MeshOptions::default()).unwrap();
    let block = texture_errors(&fs::read(folder.path().join("a.fbx")).unwrap());
    assert!(block["ground"] < 1.5, "{block:?}");
}
