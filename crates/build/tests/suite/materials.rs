//! Materials in a build: listed, as textures and weights, and baked.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Cursor;
use std::path::Path;

use glam::{DVec3, Vec3};
use seamkit_build::{Build, BuildError, Merge, Shard};
use seamkit_contract::prelude::*;
use seamkit_contract::{Asset, Base, Brush, Chunk, ChunkPos, Colour, Edit, Pitch, Recipe};
use seamkit_formats::{Bake, Format};
use seamkit_raster::encode::png8;
use seamkit_world::{Extent, GroundPoint, GroundShader, Placement, Shading, World};
use serde_json::{Value as Json, json};
use tempfile::{TempDir, tempdir};

use crate::worlds::contents;

/// A kit of this name, with stripes of four materials on its own `road`, which has this image.
struct Striped(&'static str, Vec<u8>);

impl Kit for Striped {
    fn describe(&self) -> Description {
        let road = Material::new("road", Surface::Dirt).colour_image(Asset::new("art/road.png", self.1.clone()));
        let crop =
            Material::new("hay2", Surface::Dirt).texture(Texture::Grass).cover(Cover::new(CoverKind::Wheat, 9.0));
        let plain = |name| Material::new(name, Surface::Grass).scale(5.0);
        Description::new(self.0, "Stripes").material(road).material(crop).material(plain("a")).material(plain("b"))
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        Vec::new()
    }

    fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
        let over = |paint: Paint, (name, size): (&str, f32)| {
            paint.over(name, rgb(0x6a8a40), ground.noise(Noise::new(size)).ramp(0.1, 0.5))
        };
        [("hay2", 20.0), ("a", 25.0), ("b", 30.0), ("grass", 35.0)]
            .into_iter()
            .fold(Paint::new("road", rgb(0x806040)), over)
    }
}

fn image(red: u8) -> Vec<u8> {
    png8([4, 4], |x, y| [red, 40 * x as u8 + 40, 40 * y as u8 + 40])
}

/// Two chunks side by side, at these pitches, whose kits have unlike roads.
fn world(pitches: [Pitch; 2], east_road: Vec<u8>) -> World {
    let block = |kit, x: usize| {
        Placement::new(Recipe::new(kit).unwrap(), Extent::new(ChunkPos::new(x as i32 - 1, 0), [1; 2]), pitches[x])
    };
    let blocks = vec![block(Striped("west", image(200)), 0), block(Striped("east", east_road), 1)];
    World::from_blocks(Base::from_seed(7), blocks).unwrap()
}

fn build(formats: &[Format], materials: bool, bake: f32) -> Build {
    let mut build = Build::default();
    (build.formats, build.materials, build.bake, build.preview) = (formats.into(), materials, Bake::new(bake), None);
    build
}

fn built(build: &Build, world: &World) -> (TempDir, Json) {
    let dir = tempdir().unwrap();
    build.run(world, dir.path(), &|_| {}).unwrap();
    let manifest = serde_json::from_slice(&fs::read(dir.path().join("manifest.json")).unwrap()).unwrap();
    (dir, manifest)
}

/// A PNG's rows of pixels.
pub(crate) fn pixels(file: &[u8]) -> Vec<Vec<Vec<u8>>> {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    bytes.chunks(frame.line_size).map(|row| row.chunks(frame.color_type.samples()).map(Vec::from).collect()).collect()
}

fn picture(folder: &Path, name: &str) -> Vec<Vec<Vec<u8>>> {
    pixels(&fs::read(folder.join(name)).unwrap())
}

/// The bytes of a buffer view.
pub(crate) fn viewed<'a>(file: &'a gltf::Gltf, view: &gltf::buffer::View) -> &'a [u8] {
    &file.blob.as_ref().unwrap()[view.offset()..][..view.length()]
}

pub(crate) fn embedded<'a>(file: &'a gltf::Gltf, texture: &gltf::Texture) -> &'a [u8] {
    let gltf::image::Source::View { view, .. } = texture.source().source() else { panic!("it is not embedded") };
    viewed(file, &view)
}

/// The weights at a vertex, by label.
fn weights(chunk: &Chunk, place: [f32; 2]) -> BTreeMap<String, u8> {
    let index = (0..chunk.heights.len()).find(|&index| chunk.place(index) == place).unwrap();
    let label = |material: &Material| match &material.colour_image {
        Some(road) => format!("road-{}", if road.bytes() == image(200) { "west" } else { "east" }),
        None => material.name.clone(),
    };
    chunk.materials().map(|it| (label(it.material()), it.at(index))).filter(|it| it.1 > 0).collect()
}

#[test]
fn the_manifest_lists_materials_and_by_default_no_file_has_them() {
    let (dir, manifest) = built(&build(&[Format::Glb], false, 0.0), &world([Pitch::Four; 2], image(90)));
    let listed = manifest["materials"].as_array().unwrap();
    let labels = Vec::from_iter(listed.iter().map(|it| it["label"].as_str().unwrap()));
    assert!(labels[..8].iter().copied().eq(Surface::ALL.iter().map(|surface| surface.name())));
    assert_eq!(labels[8..], ["a", "b", "hay2", "road-east", "road-west"]);
    let hay = ["name", "surface", "texture", "scale", "files"].map(|key| &listed[10][key]);
    assert_eq!(json!(hay), json!(["hay2", "dirt", "grass", 2, null]));
    assert_eq!(listed[10]["cover"][0]["kind"], "wheat");
    assert_eq!(contents(dir.path()).len(), 3);
    assert!(!fs::read(dir.path().join("world.glb")).unwrap().windows(10).any(|word| word == b"_MATERIALS"));
}

#[test]
fn maps_have_the_chunks_weights_and_textures_have_the_images_pixels() {
    let world = world([Pitch::Four; 2], image(90));
    let formats = [Format::Heightmap, Format::Unity, Format::Unreal, Format::Godot];
    let (dir, manifest) = built(&build(&formats, true, 0.0), &world);
    let listed = manifest["materials"].as_array().unwrap();
    let labels = Vec::from_iter(listed.iter().map(|it| it["label"].as_str().unwrap()));
    let fours = |folder| Vec::from_iter((0..4).map(|n| picture(dir.path(), &format!("{folder}/materials{n}.png"))));
    let (plain, unity) = (fours("heightmap"), fours("unity"));
    let layer = |label: &&str| picture(dir.path(), &format!("unreal/material_{}.png", label.replace("y2", "y.2")));
    let layers = Vec::from_iter(labels.iter().map(layer));
    let chunks = [-1, 0].map(|x| world.chunk(ChunkPos::new(x, 0)).unwrap());
    for (x, z) in (0..32).flat_map(|x| (0..16).map(move |z| (x, z))) {
        let wanted = weights(&chunks[x / 16], [x % 16, z].map(|n| 4.0 * n as f32));
        for (n, &label) in labels.iter().enumerate() {
            let weight = wanted.get(label).copied().unwrap_or(0);
            assert_eq!([plain[n / 4][z][x][n % 4], layers[n][z][x][0]], [weight; 2], "{label} at {x}, {z}");
            assert!(x >= 16 || unity[n / 4][31 - z][31 - x][n % 4] == weight);
        }
    }
    let control = fs::read(dir.path().join("godot/materials.exr")).unwrap();
    let control = seamkit_raster::read_heights(&control, "a.exr", &Default::default()).unwrap();
    // Its first region starts 48 samples west of the world.
    for x in 0..32 {
        let base = (control.samples[48 + x].to_bits() >> 27) as usize;
        assert_eq!(layers[base][0][x], *layers.iter().map(|layer| &layer[0][x]).max().unwrap());
    }

    assert_eq!(picture(dir.path(), listed[11]["files"]["colour"].as_str().unwrap()), pixels(&image(90)));
    assert_eq!(listed[10]["files"], listed[0]["files"]);
    let files = listed.iter().flat_map(|it| it["files"].as_object().unwrap().values());
    let files = BTreeSet::from_iter(files.map(|name| name.as_str().unwrap()));
    assert_eq!((files.len(), contents(&dir.path().join("textures")).len()), (41, 41));
    assert!(files.iter().all(|name| manifest["files"].as_array().unwrap().iter().any(|it| it["name"] == *name)));
}

#[test]
fn every_vertex_of_a_glb_has_its_weights_at_each_level() {
    let world = world([Pitch::Two, Pitch::Four], image(90));
    let mut build = build(&[Format::Glb], true, 0.0);
    (build.lod, build.shading) = (true, Shading::Flat);
    let bytes = fs::read(built(&build, &world).0.path().join("world.glb")).unwrap();
    let json: Json = serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap();
    let file = gltf::Gltf::from_slice(&bytes).unwrap();
    let grounds = Vec::from_iter(file.meshes().filter(|mesh| mesh.name().unwrap().starts_with("chunk")));
    assert_eq!(grounds.len(), 6);
    for mesh in grounds {
        let (own, x) = (&json["meshes"][mesh.index()], -i32::from(mesh.name().unwrap().contains('-')));
        let chunk = world.chunk(ChunkPos::new(x, 0)).unwrap();
        let labels = own["extras"]["materials"].as_array().unwrap();
        assert!(labels.len() > 4);
        let four = |n| own["primitives"][0]["attributes"][format!("_MATERIALS_{n}")].as_u64().unwrap() as usize;
        let four = |n| viewed(&file, &file.accessors().nth(four(n)).unwrap().view().unwrap());
        let (fours, primitive) = ([0, 1].map(four), mesh.primitives().next().unwrap());
        let positions = primitive.reader(|_| file.blob.as_deref()).read_positions().unwrap();
        for (vertex, [east, _, south]) in positions.enumerate().step_by(7) {
            let weight =
                |(n, label): (usize, &Json)| (label.as_str().unwrap().into(), fours[n / 4][4 * vertex + n % 4]);
            let found = BTreeMap::from_iter(labels.iter().enumerate().map(weight).filter(|it| it.1 > 0));
            assert_eq!(found, weights(&chunk, [east, south]));
        }
    }
}

#[test]
fn baked_pictures_show_the_shader_and_are_equal_on_a_stitched_seam() {
    let mut world = world([Pitch::One, Pitch::Four], image(90));
    world.add_edit(Edit::Hole(Brush::rectangle(Point::new(0.0, 32.0), [16.0, 8.0]))).unwrap();
    let (dir, _) = built(&build(Format::MESHES, false, 1.5), &world);
    let file = gltf::Gltf::from_slice(&fs::read(dir.path().join("world.glb")).unwrap()).unwrap();
    let ground = |name| file.meshes().find(|mesh| mesh.name() == Some(name)).unwrap().primitives().next().unwrap();
    let [west, east] = ["chunk_-1_0", "chunk_0_0"].map(|name| {
        let material = ground(name).material();
        let colour = material.pbr_metallic_roughness().base_color_texture().unwrap().texture();
        [colour, material.normal_texture().unwrap().texture()].map(|texture| embedded(&file, &texture))
    });
    for (west, east) in west.map(pixels).into_iter().zip(east.map(pixels)) {
        assert_eq!((west.len(), west[0].len()), (96, 96));
        assert!(west.windows(2).any(|rows| rows[0][95] != rows[1][95]));
        // The rows between lie in the hole.
        (0..42).chain(54..96).for_each(|row| assert_eq!(west[row][95], east[row][0], "row {row}"));
    }

    let (chunk, primitive) = (world.chunk(ChunkPos::new(0, 0)).unwrap(), ground("chunk_0_0"));
    let reader = primitive.reader(|_| file.blob.as_deref());
    assert!(reader.read_colors(0).is_none() && reader.read_tangents().is_some());
    let corner = reader.read_positions().unwrap().position(|[x, _, z]| [x, z] == [64.0, 0.0]).unwrap();
    assert_eq!(reader.read_tex_coords(0).unwrap().into_f32().nth(corner), Some([95.5 / 96.0, 0.5 / 96.0]));
    let shaders = Vec::from_iter(chunk.materials().map(|it| (GroundShader::new(it.material()).unwrap(), it.at(16))));
    let shaders = Vec::from_iter(shaders.iter().filter(|it| it.1 > 0).map(|(shader, at)| (shader, f32::from(*at))));
    let (position, normal) = (DVec3::new(64.0, chunk.heights[16].to_num(), 0.0), Vec3::from(chunk.normals[16]));
    let point = GroundPoint { position, normal, paint: chunk.colours[16].linear().into(), footprint: 1.0 / 1.5 };
    let [r, g, b] = pixels(east[0])[0][95][..] else { panic!("it is not RGB") };
    assert!(Vec3::from(Colour { r, g, b }.linear()).distance(GroundShader::shade(&point, &shaders).albedo) < 0.01);

    let holds =
        |name: &str, part: &[u8]| fs::read(dir.path().join(name)).unwrap().windows(part.len()).any(|it| it == part);
    assert!(["world.fbx", "world.usdz"].iter().all(|name| holds(name, east[0]) && holds(name, west[1])));
    assert!(holds("baked/chunk_0_0_colour.png", east[0]) && holds("baked/chunk_-1_0_normal.png", west[1]));
    assert!(holds("world.obj", b"usemtl ground_baked_0_0\n") && holds("world.mtl", b" baked/chunk_0_0_colour.png\n"));
}

#[test]
fn shards_resuming_and_protection_hold_for_textures_and_baked_tiles() {
    let (world, folder) = (world([Pitch::Four; 2], image(90)), tempdir().unwrap());
    let mut build = build(&[Format::Glb, Format::Obj], true, 0.25);
    (build.split, build.program) = (true, Some("tests".into()));
    let (whole, _) = built(&build, &world);
    for number in 1..=2 {
        build.shard = Shard::new(number, 2);
        build.run(&world, folder.path(), &|_| {}).unwrap();
    }
    let mut merge = Merge::default();
    (merge.preview, merge.program, build.shard) = (None, build.program.clone(), None);
    merge.run(&world, folder.path(), &|_| {}).unwrap();
    assert!(contents(whole.path()).iter().all(|(name, bytes)| fs::read(folder.path().join(name)).ok() == *bytes));

    let run = |build: &Build, world: &World| build.run(world, whole.path(), &|_| {});
    // With one road, its label and its textures' names change, also in the chunk whose kit is the same.
    let summary = run(&build, &self::world([Pitch::Four; 2], image(200))).unwrap();
    assert_eq!((summary.removed, summary.older.len()), (8, 0));
    let tile = fs::read(whole.path().join("chunk_-1_0.glb")).unwrap();
    assert!(tile.windows(6).any(|word| word == b"\"road\""));
    build.bake = None;
    fs::write(whole.path().join("textures/rock_colour.png"), "mine").unwrap();
    assert!(matches!(run(&build, &world), Err(BuildError::Output(_))));
    build.materials = false;
    assert_eq!(run(&build, &world).unwrap().removed, 4);
    assert_eq!(fs::read(whole.path().join("textures/rock_colour.png")).unwrap(), b"mine");
}

#[test]
fn a_bad_image_stops_a_build_that_needs_it_before_anything_is_written() {
    let (world, dir) = (world([Pitch::Four; 2], b"no image".into()), tempdir().unwrap());
    for (materials, bake) in [(true, 0.0), (false, 1.0)] {
        let error = build(&[Format::Glb], materials, bake).run(&world, dir.path(), &|_| {}).unwrap_err();
        assert!(matches!(&error, BuildError::Asset(it) if it.file == "art/road.png"), "{error}");
        assert!(contents(dir.path()).is_empty());
    }
}
